"""What a game's odds give the rest of the app. Each game's module has one adviser, as `ADVISER`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from companion.rules.panel import Control, Offer, Option
from companion.rules.play import Play
from companion.rules.table import Piece, Table, Value
from companion.rules.words import listed, tr

Kind = Literal["ranged", "melee"]
KINDS: tuple[Kind, ...] = ("ranged", "melee")


class Measure(Struct, frozen=True):
    label: str
    value: float
    chance: bool = True  # or else a mean
    unit: str = ""  # a word to follow it where there is no room for the label

    @property
    def text(self) -> str:
        return percent(self.value) if self.chance else f"{self.value:.1f}"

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
    stakes: tuple[tuple[Measure, ...], tuple[Measure, ...]]
    notes: tuple[str, ...] = ()  # what is left out or assumed
    names: tuple[str, ...] = ()  # of the results, where they are not numbers


class Standing(Struct, frozen=True):
    """The odds of an action under way."""

    forecast: Forecast
    attacker: str
    target: str
    outlook: str = ""  # in a few words, for the option that leads here; or else the headline


class Matchup(Struct, frozen=True):
    attacker: str
    target: str
    kind: Kind
    weapon: str = ""  # the id of one of `Adviser.weapons`, or the first
    reply: str = ""  # the target's weapon
    conditions: dict[str, Value] = {}  # by the keys of `Adviser.conditions`


class Luck(Struct, frozen=True):
    seat: int
    expected: float
    dealt: int


class Adviser(ABC):
    """Everything here is pure, so it can run on any thread."""

    @abstractmethod
    def kind_name(self, kind: Kind) -> str: ...

    @abstractmethod
    def weapons(self, table: Table, piece: Piece, kind: Kind) -> Sequence[Option]:
        """The default first. A piece that is gone has none."""

    @abstractmethod
    def conditions(self, kind: Kind) -> Sequence[Control]: ...

    @abstractmethod
    def forecast(self, table: Table, matchup: Matchup) -> Forecast:
        """Before any dice, for an attacker with a weapon of that kind."""

    @abstractmethod
    def standing(self, play: Play, rerolling: bool = True) -> Standing | None:
        """Without `rerolling`, a roll whose dice have all landed stays as it is."""

    def is_free_reroll(self, offer: Offer) -> bool:
        """Such an offer is part of best play already, so it is weighed against keeping the dice."""
        return False

    @abstractmethod
    def luck(self, record: Mapping[str, Any]) -> Sequence[Luck]:
        """Of one of an event's records. Most hold none."""


def percent(chance: float) -> str:
    """Only what is certain reads 0% or 100%."""
    if 1e-12 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{abs(chance):.0%}"


def opposed(stake: Measure) -> tuple[tuple[Measure, ...], tuple[Measure, ...]]:
    """The stakes where the target wants less of a mean and the attacker more."""
    return (stake,), (Measure(stake.label, -stake.value, stake.chance, tr("saved")),)


def left_out(names: Iterable[str]) -> tuple[str, ...]:
    unique = dict.fromkeys(names)
    return (tr("Left out: {rules}.", rules=listed(unique)),) if unique else ()
