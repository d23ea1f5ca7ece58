"""What a battle's file holds."""

from typing import Any, Literal

from companion.rules.building.force import Force, Stored
from companion.rules.playing.play import Call
from companion.rules.playing.table import Delta, Value
from companion.rules.words import tr


class Header(Stored, frozen=True):
    format: int
    id: str
    game: str
    players: tuple[str, str]
    forces: tuple[Force, Force]  # their public parts
    started: float
    opening: Delta  # the table as it was set up
    title: str = ""
    demo: bool = False

    @property
    def name(self) -> str:
        return self.title or self.match

    @property
    def match(self) -> str:
        return tr("{first} against {second}", first=self.players[0], second=self.players[1])


class Event(Stored, frozen=True):
    """`do` can be undone. `undo` and `redo` say that it was. `fixed` is logged and stands for good."""

    kind: Literal["do", "undo", "redo", "fixed"]
    at: float
    label: str = ""
    lines: tuple[str, ...] = ()
    delta: Delta = Delta()
    call: Call | None = None
    answers: dict[str, Value] = {}
    records: tuple[dict[str, Any], ...] = ()
    reveal: bool = False  # undoing it takes both players


class Draft(Stored, frozen=True):
    """The action under way, as the answers given in order, so that each can be undone."""

    call: Call
    given: dict[str, Value] = {}  # what it started with
    edits: tuple[tuple[str, Value], ...] = ()
    undone: tuple[tuple[str, Value], ...] = ()
    after: int = 0  # how many undoable events stood at its last edit
    due: bool = False  # the rules started it, not a player
    left: bool = False  # a player left it, and it is kept only for Undo

    @property
    def answers(self) -> dict[str, Value]:
        return {key: value for key, value in (self.given | dict(self.edits)).items() if value is not None}
