"""The public state of a battle. Rules change a copy, and the difference is what gets saved."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, overload

from companion.rules.building.force import Force, Stored, Unit
from companion.rules.errors import CompanionError
from companion.rules.playing.names import Count, Datum, Flag, House, Mark, Word, Words
from companion.rules.words import tr

Value = bool | int | float | str | tuple[str, ...] | None


class Marked:
    """Something with named marks on it, as tokens lie beside a model. Marks are part of the save format."""

    __slots__ = ("marks",)

    def __init__(self, marks: Mapping[str, Value] | None = None) -> None:
        self.marks: dict[str, Value] = dict(marks or {})

    def count(self, key: Count, default: int = 0) -> int:
        value = self.marks.get(key)
        return int(value) if isinstance(value, int | float) else default

    def flag(self, key: Flag) -> bool:
        return bool(self.marks.get(key))

    def word(self, key: Word, default: str = "") -> str:
        value = self.marks.get(key)
        return value if isinstance(value, str) else default

    def words(self, key: Words) -> tuple[str, ...]:
        value = self.marks.get(key)
        return value if isinstance(value, tuple) else ()

    def has(self, key: Mark) -> bool:
        return key in self.marks

    @overload
    def set(self, key: Count, value: int | None) -> None: ...
    @overload
    def set(self, key: Flag, value: bool | None) -> None: ...
    @overload
    def set(self, key: Word, value: str | None) -> None: ...
    @overload
    def set(self, key: Words, value: tuple[str, ...] | None) -> None: ...
    @overload
    def set(self, key: Mark, value: None) -> None: ...
    def set(self, key: Mark, value: Value) -> None:
        """None takes the mark away. Zero is a value like any other."""
        if value is None:
            self.marks.pop(key, None)
        else:
            self.marks[key] = value

    def add(self, key: Count, amount: int = 1) -> None:
        self.marks[key] = self.count(key) + amount


class Placed(Stored, frozen=True):
    seat: int
    number: int
    unit: Unit


class Piece(Marked):
    """A unit in the battle. Its id is its seat and number, as "0.3"."""

    __slots__ = ("id", "number", "placed", "seat", "unit")

    def __init__(self, placed: Placed, marks: Mapping[str, Value] | None = None) -> None:
        super().__init__(marks)
        self.placed = placed
        self.seat, self.number, self.unit = placed.seat, placed.number, placed.unit
        self.id = f"{placed.seat}.{placed.number}"

    def copy(self) -> "Piece":
        """Every input copies every piece, so this skips what `__init__` works out."""
        twin = Piece.__new__(Piece)
        twin.marks, twin.placed, twin.id = self.marks.copy(), self.placed, self.id
        twin.seat, twin.number, twin.unit = self.seat, self.number, self.unit
        return twin

    @property
    def name(self) -> str:
        return self.unit.nickname or f"{self.unit.title} #{self.number}"


class Seat(Marked):
    """A player. `force` has the force-wide rules; its units are the table's pieces."""

    __slots__ = ("force", "id", "index", "name")

    def __init__(self, index: int, name: str, force: Force, marks: Mapping[str, Value] | None = None) -> None:
        super().__init__(marks)
        self.index, self.name, self.force, self.id = index, name, force, str(index)


class Effect(Stored, frozen=True):
    """Something that holds for a while. Current stats are derived from these, never edited in place."""

    name: str
    on: str  # the id of a piece or a seat
    until: str = "battle"  # one of the game's own moments
    stat: str = ""
    amount: int = 0
    data: dict[Datum, Value] = {}


class Delta(Stored, frozen=True):
    """The outcome of an event. Replaying deltas needs no rules, so a later fix rewrites no old game."""

    pieces: dict[str, Placed | None] = {}
    marks: dict[str, dict[str, Value]] = {}  # by the id of a piece or seat, or "" for the table
    effects: dict[int, Effect | None] = {}


class Table(Marked):
    __slots__ = ("_effects", "_pieces", "game", "in_force", "line_up", "seats")

    def __init__(self, game: str, seats: Iterable[Seat], marks: Mapping[str, Value] | None = None) -> None:
        super().__init__(marks)
        self.game = game
        self.seats = tuple(seats)
        self._pieces: dict[str, Piece] = {}
        self._effects: dict[int, Effect] = {}
        # What has been worked out from the units alone. Copies share it until a unit comes, goes or changes.
        self.line_up: dict[object, Any] = {}
        self.in_force: Any = None  # the rules engine's index of this one table, until its effects change

    def pieces(self, seat: int | None = None) -> list[Piece]:
        return [piece for piece in self._pieces.values() if seat is None or piece.seat == seat]

    def find(self, piece_id: str) -> Piece | None:
        return self._pieces.get(piece_id)

    def piece(self, piece_id: str) -> Piece:
        if piece_id not in self._pieces:
            raise CompanionError(tr("That model is not in the battle."))
        return self._pieces[piece_id]

    def marked(self, owner: str) -> Marked:
        return self if not owner else self.seats[int(owner)] if owner in ("0", "1") else self.piece(owner)

    def place(self, seat: int, unit: Unit) -> Piece:
        """Numbers follow the order of arrival, so a hidden model leaves no gap."""
        piece = Piece(Placed(seat, 1 + max((p.number for p in self.pieces(seat)), default=0), unit))
        self._pieces[piece.id] = piece
        self._sort()
        return piece

    def swap(self, piece: Piece, unit: Unit) -> None:
        """It keeps its number and its marks."""
        piece.placed, piece.unit = Placed(piece.seat, piece.number, unit), unit
        self.line_up, self.in_force = {}, None

    def remove(self, piece: Piece) -> None:
        """For a model that was never there. Casualties stay, with a mark."""
        del self._pieces[piece.id]
        self.line_up, self.in_force = {}, None
        self.end_effects(lambda effect: effect.on == piece.id)

    def effects(self, on: str | None = None) -> list[Effect]:
        return [effect for _, effect in sorted(self._effects.items()) if on is None or effect.on == on]

    def begin_effect(self, effect: Effect) -> None:
        self._effects[1 + max(self._effects, default=0)] = effect
        self.in_force = None

    def end_effects(self, ends: Callable[[Effect], bool]) -> list[Effect]:
        ended = [self._effects.pop(key) for key, effect in sorted(self._effects.items()) if ends(effect)]
        if ended:
            self.in_force = None
        return ended

    def house_rule(self, rule_id: House) -> Value:
        return self.marks.get("house." + rule_id)

    def agree(self, rule_id: str, value: Value) -> None:
        """Set a house rule."""
        self.apply(Delta(marks={"": {"house." + rule_id: value}}))

    def copy(self) -> "Table":
        twin = Table(self.game, (Seat(s.index, s.name, s.force, s.marks) for s in self.seats), self.marks)
        twin._pieces = {key: piece.copy() for key, piece in self._pieces.items()}
        twin._effects, twin.line_up = dict(self._effects), self.line_up
        return twin

    def changes_to(self, after: "Table") -> Delta:
        delta = Delta({}, {}, {})
        for key in sorted(self._pieces.keys() | after._pieces.keys()):
            old, new = self._pieces.get(key), after._pieces.get(key)
            if old is None or new is None or old.placed != new.placed:
                delta.pieces[key] = new.placed if new else None
        for owner in ("", "0", "1", *after._pieces):
            was = {} if owner in delta.pieces else self.marked(owner).marks
            now = after.marked(owner).marks
            if was != now:
                delta.marks[owner] = {k: now.get(k) for k in (was | now) if was.get(k) != now.get(k)}
        for number in sorted(self._effects.keys() | after._effects.keys()):
            if self._effects.get(number) != after._effects.get(number):
                delta.effects[number] = after._effects.get(number)
        return delta

    def apply(self, delta: Delta) -> Delta:
        """Returns the delta that undoes this one."""
        back, self.in_force = Delta({}, {}, {}), None
        for key, placed in delta.pieces.items():
            old = self._pieces.pop(key, None)
            back.pieces[key] = old.placed if old else None
            if old:
                back.marks[key] = old.marks
            if placed:
                self._pieces[key] = Piece(placed)
        if delta.pieces:
            self._sort()
        for owner, marks in delta.marks.items():
            marked = self.marked(owner)
            if owner not in delta.pieces:
                back.marks[owner] = {key: marked.marks.get(key) for key in marks}
            for key, value in marks.items():
                if value is None:
                    marked.marks.pop(key, None)
                else:
                    marked.marks[key] = value
        for number, effect in delta.effects.items():
            back.effects[number] = self._effects.pop(number, None)
            if effect:
                self._effects[number] = effect
        return back

    def _sort(self) -> None:
        self.line_up, self.in_force = {}, None
        self._pieces = dict(sorted(self._pieces.items(), key=lambda item: (item[1].seat, item[1].number)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.changes_to(other) == Delta()
