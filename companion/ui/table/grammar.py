"""The table's keys, for every game: what each one means, and which question or button gets it.

Digits are dice and counts, or a model's number while one is being picked. A letter goes to a question by its
kind and stored name, and keeps that meaning until the action ends.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from companion.rules.playing.play import Play
from companion.rules.showing.panel import Offer, Prompt
from companion.rules.showing.views import Button
from companion.rules.words import later, tr


class Key(NamedTuple):
    letters: str  # the first that is free
    kind: str  # "button", "control", "offer" or "option"; "table" and "action" are the window's own
    names: str = ""  # a pattern for a button's action, a question's stored name or an option's id
    means: str = ""  # set for a common key, which no game can put to another use
    passes_on: bool = False  # to the next target or step, once there is one


KEYS = (
    # Between actions. A game names the letters of its other buttons.
    Key("S", "button", "shoot|dirge", later("Shoot")),
    Key("F", "button", "fight", later("Fight")),
    Key("C", "button", "charge", later("Charge")),
    Key("N", "button", "next|next-phase|next-turn|begin|end", later("The next phase or turn")),
    Key("W", "table", means=later("Set its wounds, or a unit's models")),
    Key("L", "table", means=later("The log")),
    Key("H", "table", means=later("Look up a rule")),
    Key("P", "table", means=later("Print cards")),
    # In an action
    Key("D", "action", means=later("Faces, counts or damage only")),
    Key("R", "action", means=later("Re-roll the picked die, or the misses if that is free")),
    Key("C", "control", r"(.*\.)?cover", later("Cover"), True),
    Key("W", "control", r"weapon|hands|missile", later("The attacker's weapon")),
    Key("S", "option", "strike-normal", later("Strike"), True),
    Key("X", "option", "strike-critical", later("Strike with a critical"), True),
    Key("B", "option", "block-normal-0-.*", later("Block"), True),
    Key("T", "offer", r"(.*\.)?(more\.?|joins\.)\d+", later("Another target or unit"), True),
    Key("K", "offer", r"(.*\.)?skip|waive|no-pursuit|none\..*", later("Skip this step"), True),
    # These give way if their letter has been used for something else.
    Key("Y", "option", "yes", passes_on=True),
    Key("N", "option", "no", passes_on=True),
    Key("G", "option", "block-critical-1-0", passes_on=True),
    Key("VON", "option", "block-.*"),
    Key("WE", "control", r"weapon\..*"),
    Key("E", "control", r"their\.weapon|.*guard", passes_on=True),
    Key("A", "control", "assists|charged"),
    Key("Z", "control", r"their\.assists"),
    Key("AZ", "control", r"charged\..*"),
    Key("O", "control", r"obscured|obstacle"),
    Key("V", "control", "vantage"),
    Key("L", "control", r"long|long-range"),
    Key("M", "control", "moved"),
    Key("G", "control", r"general\..*|.*\.leader|cover-save", passes_on=True),
    Key("P", "control", ".*parries", passes_on=True),
    Key("N", "offer", r"(.*\.)?(splash|nearby\.\d)\.\d+", passes_on=True),
    Key("", "offer", r".*\.command\..*", passes_on=True),
)
# A player's rules take their letters from these alone, so that no key can spend both players' CP.
OWN = ("QFYHAZ", "PIUJNML")
_SPARE = "NHJMLFYIEGVOZAUPQ"

_AT_TABLE = {key.letters: key for key in KEYS if key.kind in ("button", "table")}
_FURTHER_TARGET = re.compile(r"^[01]\.\d+\.")


def common(*kinds: str) -> list[tuple[str, str]]:
    return [(key.letters, tr(key.means)) for key in KEYS if key.means and key.kind in kinds]


@lru_cache(4096)
def _listed(kind: str, name: str) -> Key | None:
    if "use." in name:  # a pack's rule, whatever it is called
        return None
    return next((key for key in KEYS if key.kind == kind and re.fullmatch(key.names, name)), None)


def button_keys(button: Button) -> str:
    """The letters that would press it, the one to show first."""
    action, own = str(button.call.args.get("which", button.call.action)), button.hotkey
    key = _listed("button", action)
    if action == "next-turn":  # B skips to it from any phase, the last included
        return own + "B" * (own != "B")
    if key and key.letters != "N":
        return key.letters
    return own if own not in _AT_TABLE or _AT_TABLE[own] is key else ""


class _Wish(NamedTuple):
    control: str  # the key of its chip
    meaning: Hashable
    letters: str
    listed: bool


@lru_cache(4096)
def _wish(
    kind: str, key: str, label: str, seat: int | None = None, within: str = "", first: int = 0
) -> _Wish:
    name = _FURTHER_TARGET.sub("", key)
    listed = _listed(kind, name)
    if seat is None:
        initials = "".join(word[0] for word in label.upper().split() if len(word) > 2)
        rest = "".join(letter for letter in initials if letter in _SPARE) + _SPARE
    else:
        rest = OWN[seat][first:]
    meaning: Hashable = (kind, name, seat) if listed else (kind, within, name, seat)
    if listed and listed.passes_on:
        meaning = listed if listed.letters else (listed, seat)
    own = listed.letters if listed else ""
    return _Wish(f"{kind}:{key}", meaning, own + rest, bool(own))


def _options(play: Play, prompt: Prompt, digits: dict[str, str]) -> Iterator[_Wish]:
    players = {(seat.id, seat.name): seat.index for seat in play.table.seats}
    for option in prompt.options:
        # A special die's face, or a count, is typed like any other.
        if option.label.isdecimal() and option.label[0] not in digits.values():
            digits[f"option:{option.id}"] = option.label[0]
        elif (seat := players.get((option.id, option.label))) is not None:
            yield _Wish(f"option:{option.id}", ("player", seat), OWN[seat], True)
        else:
            yield _wish("option", option.id, option.label, within=prompt.key)


class Letters:
    """Those of one action. A letter that has been shown is never dealt to anything else."""

    def __init__(self) -> None:
        self._given: dict[Hashable, str] = {}

    def deal(self, play: Play, sections: Iterable[int], offers: Sequence[Offer]) -> dict[str, str]:
        """By "control:KEY", "offer:KEY" or "option:ID", for these sections and offers, best offer first."""
        dealt: dict[str, str] = {}
        wishes = [
            _wish("control", control.key, control.label)
            for n in sections
            for control in play.sections[n].controls
            if control.kind != "text"
        ]
        if play.prompt and play.prompt.kind == "choice":
            wishes += _options(play, play.prompt, dealt)
        latest = {wish.meaning: wish for wish in wishes}
        made = {offer.key: n for n, offer in enumerate(play.offers)}
        able = [offer for offer in offers if not offer.why_not and (offer.listed or offer.taken)]
        # Where no model acts, each player's first letter is kept for naming them, as for initiative.
        first = int("piece" not in play.args)
        wanted = {o.key: _wish("offer", o.key, o.label, o.seat, first=first) for o in able}
        last = {wanted[key].meaning: wanted[key] for key in sorted(wanted, key=made.__getitem__)}
        latest |= {wish.meaning: last[wish.meaning] for wish in wanted.values()}
        for wish in sorted(latest.values(), key=lambda wish: not wish.listed):
            if wish.meaning not in self._given:
                used = self._given.values()
                if free := next((letter for letter in wish.letters if letter not in used), ""):
                    self._given[wish.meaning] = free
            if wish.meaning in self._given:
                dealt[wish.control] = self._given[wish.meaning]
        return dealt
