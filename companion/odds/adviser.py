"""What a game's odds give the rest of the app. Each game's module has one adviser, as `ADVISER`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from companion.rules.errors import CompanionError
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table, Value
from companion.rules.showing.panel import Control, Option
from companion.rules.words import listed, tr

Kind = Literal["ranged", "melee"]
KINDS: tuple[Kind, ...] = ("ranged", "melee")
DIGITS = 9  # a smaller difference is rounding


class Measure(Struct, frozen=True):
    label: str
    value: float
    chance: bool = True  # or else a mean
    unit: str = ""  # a word to follow it where there is no room for the label
    their_unit: str = ""  # that word as the target's player would say it, if it differs
    key: str = ""  # its name in the command line's JSON

    @property
    def text(self) -> str:
        return percent(self.value) if self.chance else f"{self.value:.1f}"

    @property
    def precise(self) -> str:
        return percent(self.value, 1) if self.chance else f"{self.value:.2f}"

    @property
    def brief(self) -> str:
        return f"{self.text} {self.unit}".strip()


class Spread(Struct, frozen=True):
    """The chance of each result from 0 up, and the results from which something follows."""

    name: str
    chances: tuple[float, ...]
    thresholds: tuple[tuple[int, str], ...] = ()


class Forecast(Struct, frozen=True):
    across: str  # what the spreads count
    spreads: tuple[Spread, ...]  # what befalls the target, then the attacker if it can be hurt
    measures: tuple[Measure, ...]  # the headline first
    # What the attacker plays for, and what the target does. More is better, and later ones settle ties.
    stakes: tuple[tuple[float, ...], tuple[float, ...]]
    notes: tuple[str, ...] = ()  # what is left out or assumed
    names: tuple[str, ...] = ()  # of the results, where they are not numbers
    optional: tuple[str, ...] = ()  # rules that would change the odds, and that nobody has taken

    def worth_to(self, side: int) -> tuple[float, ...]:
        """Its stakes, with those that differ by rounding alone made equal."""
        return tuple(round(stake, DIGITS) for stake in self.stakes[side])

    @property
    def remarks(self) -> tuple[str, ...]:
        unused = tr("Without {rules}.", rules=listed(self.optional))
        return (*self.notes, unused) if self.optional else self.notes

    @property
    def text(self) -> str:
        return "\n".join([*(f"{each.label}: {each.text}" for each in self.measures), *self.remarks])


class Standing(Struct, frozen=True):
    """The odds of an action under way."""

    forecast: Forecast
    seat: int  # the attacker's
    target: str
    outlooks: tuple[str, str] = ("", "")  # each side's, in a few words, for the option that leads here
    steps: int = 0  # how far the dice have come
    chooses: bool = False  # the question being asked is a player's to decide

    def has_passed(self, other: "Standing") -> bool:
        """Whether going there would take back more than the dice that it re-rolls."""
        return other.steps < self.steps


class Matchup(Struct, frozen=True):
    attacker: str
    target: str
    kind: Kind
    weapon: str = ""  # the id of one of `Adviser.weapons`, or the first
    reply: str = ""  # the target's weapon
    conditions: dict[str, Value] = {}  # by the keys of `Adviser.conditions`

    def has(self, condition: str) -> bool:
        return bool(self.conditions.get(condition))


class Profiles(Struct, frozen=True):
    """Blows told by figures alone: WS, S and A against WS, T, W and Sv."""

    attacker: Mapping[str, int]
    target: Mapping[str, int]
    rules: tuple[str, ...] = ()
    target_rules: tuple[str, ...] = ()
    piercing: int = 0
    ward: int = 7


class Luck(Struct, frozen=True):
    seat: int
    expected: float
    dealt: int


class Adviser(ABC):
    """Everything here is pure, so it can run on any thread."""

    def kind_name(self, kind: Kind) -> str:
        return tr("Shooting") if kind == "ranged" else tr("Close combat")

    def is_mutual(self, kind: Kind) -> bool:
        """Whether the target strikes back, with a weapon of that kind."""
        return kind == "melee"

    @abstractmethod
    def weapons(self, table: Table, piece: Piece, kind: Kind) -> Sequence[Option]:
        """The default first. One that cannot be used at will has a detail. A piece that is gone has none."""

    def usual_weapons(self, table: Table, piece: Piece, kind: Kind) -> Sequence[Option]:
        return [weapon for weapon in self.weapons(table, piece, kind) if not weapon.detail]

    def in_reach(self, piece: Piece) -> bool:
        """Whether one that is not gone could be attacked now."""
        return True

    @abstractmethod
    def conditions(self, kind: Kind) -> Sequence[Control]: ...

    def extras(self, table: Table, matchup: Matchup) -> Sequence[Control]:
        """Further conditions, all toggles, for the optional rules that these two could use."""
        return ()

    @abstractmethod
    def forecast(self, table: Table, matchup: Matchup) -> Forecast:
        """Before any dice, for an attacker with a weapon of that kind."""

    def between_profiles(self, game_id: str, asked: Profiles) -> Forecast:
        """The first spread is of wounds, and any others are named as in the command line's JSON."""
        raise CompanionError(tr("For this game use “odds shoot” or “odds fight”."))

    @abstractmethod
    def standing(self, table: Table, play: Play) -> Standing | None:
        """`table` is as the action found it."""

    @abstractmethod
    def luck(self, record: Mapping[str, Any]) -> Sequence[Luck]:
        """Of one of an event's records. Most hold none."""


def percent(chance: float, places: int = 0) -> str:
    """Only what is certain reads 0% or 100%."""
    step = 0.01 / 10**places
    if 1e-12 < chance < step / 2:
        return f"<{step:.{places}%}"
    return f">{1 - step:.{places}%}" if 1 - step / 2 <= chance < 1 - 1e-12 else f"{abs(chance):.{places}%}"


def toggle(key: str, label: str) -> Control:
    return Control("toggle", key, label, False)


def left_out(names: Iterable[str]) -> tuple[str, ...]:
    unique = dict.fromkeys(names)
    return (tr("Left out: {rules}.", rules=listed(unique)),) if unique else ()
