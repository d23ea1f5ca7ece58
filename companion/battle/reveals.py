"""Carrying secrets out of their envelopes and into the public game."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from companion.battle.battle import Battle
from companion.battle.envelope import Opening, under_flap
from companion.battle.events import Event
from companion.battle.seals import check, recorded
from companion.rules.errors import CompanionError
from companion.rules.playing.play import Play
from companion.rules.playing.secrets import SEALED
from companion.rules.words import listed, tr


class Shown(Struct, frozen=True):
    """A reveal, for both players to read."""

    seat: int
    summary: str
    verified: bool
    check: str
    lines: tuple[str, ...]  # what follows from it


class Revealing:
    """One event that reveals any number of slots, of either seat."""

    def __init__(self, battle: Battle, reason: str = "") -> None:
        self.battle = battle
        self.play = Play(battle.table.copy(), {"reason": reason}, {})
        self.shown: list[Shown] = []

    def add(self, seat: int, opening: Opening, aloud: bool = False) -> None:
        play, summary = self.play, opening.summary.rstrip(".")
        player = play.table.seats[seat].name
        if aloud:
            verified, sentence = False, tr("Unverified: the envelope stayed shut.")
            play.say(tr("{player} declares aloud: {secret}.", player=player, secret=summary))
        else:
            verified, sentence = check(self.battle, seat, opening)
            play.say(tr("{player} reveals: {secret}.", player=player, secret=summary))
        play.say(sentence)
        said = len(play.lines)
        self.battle.game.secrets.reveal(play, seat, opening.slot.secret)
        play.records.append({"revealed": opening.slot.token})
        if aloud:
            play.records.append(
                {"declared": {"seat": seat, "kind": opening.slot.secret.kind, "summary": summary}}
            )
        self.shown.append(Shown(seat, summary, verified, sentence, tuple(play.lines[said:])))

    def record(self, label: str = "") -> list[Shown]:
        battle, play = self.battle, self.play
        label = label or tr("the reveal of {what}", what=listed(each.summary for each in self.shown))
        delta = battle.table.changes_to(play.table)
        lines, records = tuple(play.lines), tuple(play.records)
        battle.record(
            Event("do", battle.clock(), label, lines, delta, records=records, reveal=bool(self.shown))
        )
        return self.shown


def revealed_tokens(battle: Battle) -> set[str]:
    return set(recorded(battle.log, "revealed"))


def seen_tokens(battle: Battle) -> set[str]:
    """Those of undone reveals too: what the opponent has seen cannot be unseen."""
    return set(recorded(battle.file.events(), "revealed"))


def reveal_together(battle: Battle) -> list[Shown]:
    """Open what waits under the flaps for a round that both seats have now sealed."""
    first, second = (set(seat.words(SEALED)) for seat in battle.table.seats)
    waiting = [
        (seat, opening)
        for seat in (0, 1)
        for opening in _flap(battle, seat)
        if opening.slot.secret.round in first & second
    ]
    seen = seen_tokens(battle) if waiting else set()
    revealing = Revealing(battle)
    for seat, opening in waiting:
        if opening.slot.token not in seen:
            revealing.add(seat, opening)
    return revealing.record(tr("the reveal of both players' choices")) if revealing.shown else []


def _flap(battle: Battle, seat: int) -> Sequence[Opening]:
    with suppress(CompanionError):  # a damaged envelope is reported to its owner, and holds nobody else up
        return under_flap(battle.file.envelope(seat))
    return ()
