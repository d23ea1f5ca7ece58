"""The public side of the envelopes: commitments in the log, their codes, and the check of a reveal."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any, Literal

import msgspec

from companion.battle.battle import Battle
from companion.battle.envelope import SLOTS, Contents, Opening, Slot
from companion.battle.events import Event
from companion.battle.report import clock_time
from companion.rules.building.force import Stored
from companion.rules.playing import stored as common
from companion.rules.playing.secrets import SEALED, SETTLED, Round
from companion.rules.words import listed, tr

_DIGEST = 16
_CODE_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # without I, L, O and U, which are misread


class Commitments(Stored, frozen=True):
    """One salted hash for each slot, full or empty. The nonce makes all of them change every time.

    A `seal` and an `amendment` bind the sealed slots. A `look` dates whatever is under no seal.
    """

    kind: Literal["seal", "amendment", "look"]
    seat: int
    at: float
    nonce: bytes
    hashes: bytes
    rounds: dict[str, str] = {}  # those that a seal closes, by id, with their names

    def matches(self, number: int, salt: bytes, slot: Slot | None) -> bool:
        return self.hashes[number * _DIGEST : (number + 1) * _DIGEST] == _hash(self.nonce, salt, slot)

    def covers(self, contents: Contents) -> bool:
        return self.hashes == _hashes(self.nonce, contents, self.kind != "look")

    @property
    def record(self) -> dict[str, Any]:
        return dict(common.Committed(commitments=msgspec.to_builtins(self)))


def commit(
    kind: Literal["seal", "amendment", "look"],
    seat: int,
    at: float,
    contents: Contents,
    rounds: Sequence[Round] = (),
) -> Commitments:
    nonce = os.urandom(16)
    hashes = _hashes(nonce, contents, kind != "look")
    return Commitments(kind, seat, at, nonce, hashes, {each.id: each.name for each in rounds})


def published(battle: Battle, seat: int) -> list[Commitments]:
    found = (msgspec.convert(each, Commitments) for each in recorded(battle.log, "commitments"))
    return [each for each in found if each.seat == seat]


def binding(battle: Battle, seat: int) -> list[Commitments]:
    return [each for each in published(battle, seat) if each.kind != "look"]


def recorded(events: Iterable[Event], name: str) -> list[Any]:
    return [record[name] for event in events for record in event.records if name in record]


def seal_code(commitments: Commitments) -> str:
    """Short enough to note on paper, which is what shows that the log itself was not rewritten."""
    digest = hashlib.blake2b(commitments.nonce + commitments.hashes, digest_size=8).digest()
    code = "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest)
    return f"{code[:4]}-{code[4:]}"


def check(battle: Battle, seat: int, opening: Opening) -> tuple[bool, str]:
    """Whether a slot is as it was sealed, and the sentence that says so."""
    slot = opening.slot
    history = [each for each in published(battle, seat) if (each.kind != "look") == slot.sealed]
    same = list(takewhile(lambda each: each.matches(slot.number, opening.salt, slot), reversed(history)))
    since = same[-1] if same else None
    if not slot.sealed:
        if since is None:
            return False, tr("Unverified: it was never sealed.")
        return False, tr("It is under no seal, but unchanged since {time}.", time=clock_time(since.at))
    if since is None or (since.kind == "seal" and slot.secret.round not in since.rounds):
        return False, tr("Warning: this does not match what was sealed.")
    facts = {"time": clock_time(since.at), "code": seal_code(since)}
    if since.kind == "amendment":
        return True, tr("Checked: changed with both players' consent at {time} (seal {code}).", **facts)
    return True, tr("Checked: unchanged since {time} (seal {code}).", **facts)


def unsealed_rounds(battle: Battle, seat: int) -> list[Round]:
    sealed = battle.table.seats[seat].words(SEALED)
    return [each for each in battle.game.secrets.rounds(battle.table) if each.id not in sealed]


def settled(battle: Battle, seat: int) -> bool:
    """Whether a seat has unlocked or declared at the end. The score is provisional until both have."""
    return battle.table.seats[seat].flag(SETTLED)


def seal_summary(battle: Battle, seat: int) -> str:
    """A line for each of a seat's seals."""
    lines = [
        tr(
            "{what} at {time}: seal {code}",
            what=listed(each.rounds.values()) or tr("Amended"),
            time=clock_time(each.at),
            code=seal_code(each),
        )
        for each in binding(battle, seat)
    ]
    return "\n".join(lines) or tr("No seal yet")


def _hashes(nonce: bytes, contents: Contents, only_sealed: bool) -> bytes:
    slots = {slot.number: slot for slot in contents.slots if slot.sealed or not only_sealed}
    return b"".join(_hash(nonce, contents.salt(number), slots.get(number)) for number in range(SLOTS))


def _hash(nonce: bytes, salt: bytes, slot: Slot | None) -> bytes:
    text = slot.text.encode() if slot else b""
    return hashlib.blake2b(text, key=salt, salt=nonce, digest_size=_DIGEST).digest()
