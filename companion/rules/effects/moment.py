"""What a window is about, and what its clauses have made of it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from companion.rules.building.force import Weapon
from companion.rules.effects.clauses import Book, Clause
from companion.rules.effects.operations import Op
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.panel import Row

if TYPE_CHECKING:
    from companion.rules.effects.running import Run
    from companion.rules.effects.vocabulary import Vocabulary


class Party(Struct, eq=False):
    """A model or unit, with its part in the attack if there is one."""

    piece: Piece
    role: str = ""
    weapon: Weapon | None = None
    having: set[str] = set()  # the ids of its weapon's rules
    own: list[Book] = []  # those of them that are its pack's
    treated: dict[str, int] = {}  # counters that it only counts as having
    states: dict[str, bool] = {}  # that stay as they were when the attack began
    part: str | None = None  # of a unit that has several; none for all of it


class Held(Struct, frozen=True):
    """One clause, and who holds it."""

    book: Book
    index: int
    seat: int
    owner: Piece | None = None  # none for a rule of the whole team
    bearer: int = -1  # the seat that it was applied to
    part: str | None = None  # the only part of its bearer that it was applied to

    @property
    def clause(self) -> Clause:
        return self.book.clauses[self.index]

    @property
    def name(self) -> str:
        title = self.clause.title
        return f"{self.book.name}: {title}" if title else self.book.name


class Boon(Struct, frozen=True):
    """A standing operation that holds, with its amounts worked out."""

    held: Held
    op: Op

    @property
    def name(self) -> str:
        return self.held.book.name


class Moment(Struct, eq=False):
    words: "Vocabulary"
    table: Table
    subject: Party | None = None
    other: Party | None = None
    play: Play | None = None  # without one, nothing is asked
    key: str = ""  # starts the key of each answer
    step: str = ""  # ends it, in a window that opens more than once
    seat: int | None = None  # whose window it is, if it has no subject
    action: str = ""
    tags: tuple[str, ...] = ()  # the action's
    values: dict[str, int] = {}
    picked: Party | None = None
    marker: str = ""  # the objective marker in hand
    optional: bool = False  # even what must happen is only offered
    loose: bool = False  # its values are not known yet, so conditions on them are taken to hold
    assumed: str = ""  # the question that is taken as answered yes where none can be asked
    questions: list[str] = []  # those that could not be asked
    answers: dict[str, bool] = {}  # and what was taken for each
    rows: dict[str, Row] | None = None  # by rule, where the rolls of several openings share one
    handler: "Callable[[Run, Op], bool] | None" = None  # for operations on the dice in hand

    # What came of it
    taken: list[Boon] = []
    fired: list[Held] = []
    outcome: dict[str, str] = {}  # by operation: "prevent", "end" or "redirect"
