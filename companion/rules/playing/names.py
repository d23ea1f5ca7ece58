"""The kinds of name that a battle stores, and how one is declared.

A declared name is a plain string when the app runs. Its kind is for the type check, which refuses a name
that nobody declared and a value of the wrong type, and for the list that a migration works from.
"""

import re
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, NewType, Protocol, TypedDict, TypeVar, cast

# Marks, on a piece, a seat or the table.
Mark = NewType("Mark", str)
Count = NewType("Count", Mark)
Flag = NewType("Flag", Mark)
Word = NewType("Word", Mark)
Words = NewType("Words", Mark)
House = NewType("House", str)  # the id of a house rule, which is the table's mark "house.ID"

# Answers, by the question that `Play` asks.
Answer = NewType("Answer", str)
Dice = NewType("Dice", Answer)  # roll, die, d3: the faces, or else a count of each band under "KEY#BAND"
Toggle = NewType("Toggle", Answer)
Offered = NewType("Offered", Answer)
Choice = NewType("Choice", Answer)  # select, choose, pick
Number = NewType("Number", Answer)  # figure, count, bearing
Text = NewType("Text", Answer)  # text, point

Datum = NewType("Datum", str)  # a key of `Effect.data`
Trait = NewType("Trait", str)  # a key of `Unit.traits`

_KINDS: dict[object, tuple[str, type]] = {
    Count: ("mark", int),
    Flag: ("mark", bool),
    Word: ("mark", str),
    Words: ("mark", tuple),
    House: ("house rule", bool),
    Dice: ("answer", str),
    Toggle: ("answer", bool),
    Offered: ("answer", bool),
    Choice: ("answer", str),
    Number: ("answer", int),
    Text: ("answer", str),
    Datum: ("effect", bool),
    Trait: ("trait", str),
}
_PART = re.compile(r"\{\w+\}")

K = TypeVar("K", bound=str)
T = TypeVar("T")


class Record(TypedDict):
    """Plain data that is saved with an event. Each kind is a subclass."""


class Fact(str, Generic[T]):
    """The name of a live object that an action leaves for the odds. It is never saved."""


class Facts(Protocol):
    """A dict in which each name has its own type."""

    def __setitem__(self, fact: Fact[T], value: T) -> None: ...
    def __getitem__(self, fact: Fact[T]) -> T: ...
    def __delitem__(self, fact: Fact[T]) -> None: ...
    def __contains__(self, fact: Fact[T]) -> bool: ...
    def get(self, fact: Fact[T]) -> T | None: ...
    def pop(self, fact: Fact[T], default: None) -> T | None: ...


class Family(Generic[K]):
    """Names with variable parts: of "limited.{weapon}", `of("krak")` is "limited.krak"."""

    def __init__(self, pattern: str) -> None:
        self._template = _PART.sub("%s", pattern)

    def of(self, *parts: str | float) -> K:
        return cast(K, self._template % parts)


class Declared(NamedTuple):
    place: str  # "mark", "house rule", "answer", "effect" or "trait"
    name: str  # with each variable part in braces
    kind: object
    holds: type

    def covers(self, name: str) -> bool:
        return bool(re.fullmatch(".*".join(map(re.escape, _PART.split(self.name))), name))


class Names:
    """All that one module declares. `base` is the names of the rules that its game shares with another."""

    def __init__(self, base: "Names | None" = None) -> None:
        self.base = base
        self.declared: list[Declared] = []
        self.records: list[Any] = []
        self._taken: set[tuple[str, str]] = set()

    def __call__(
        self, kind: Callable[[Any], K], name: str, holds: type | None = None, *, again: bool = False
    ) -> K:
        """`again` allows a name that has another kind too, where no action or owner has both."""
        place, usual = _KINDS[kind]
        shape = place, _PART.sub("{}", name)
        if shape in self._taken and not again:
            raise ValueError(f"The {place} {name!r} is declared twice.")
        self._taken.add(shape)
        self.declared.append(Declared(place, name, kind, holds or usual))
        return kind(name)

    def family(self, kind: Callable[[Any], K], pattern: str, *, again: bool = False) -> Family[K]:
        return Family(self(kind, pattern, again=again))

    def record(self, kind: T) -> T:
        self.records.append(kind)
        return kind
