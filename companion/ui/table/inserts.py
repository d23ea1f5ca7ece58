"""Real widgets inside an action: the map, the dial and lines of text. Each is made on first use."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from companion.rules.playing.table import Value
from companion.rules.showing.panel import Control, Plan

if TYPE_CHECKING:
    from companion.ui.dial import Dial
    from companion.ui.map import TableMap


class _Line(QLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        # Only Enter and Esc go on to the table: a letter must never act as a hotkey as well.
        event.setAccepted(event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape))


class Inserts:
    def __init__(self, parent: QWidget, answer: Callable[[str, Value], None]) -> None:
        self._parent, self._answer = parent, answer
        self._map: TableMap | None = None
        self._plan: Plan | None = None
        self._dial: Dial | None = None
        self._dial_key = ""
        self._lines: dict[str, _Line] = {}

    def map(self, plan: Plan) -> QWidget:
        if self._map is None:
            from companion.ui.map import TableMap

            self._map = TableMap(self._parent)
            self._map.placed.connect(self._placed)
        if plan != self._plan:
            self._plan = plan
            self._map.show_plan(plan)
        return self._map

    def dial(self, key: str) -> QWidget:
        if self._dial is None:
            from companion.ui.dial import Dial

            self._dial = Dial(self._parent)
            self._dial.turned.connect(self._turned)
        self._dial_key = key
        return self._dial

    def steered(self) -> QWidget | None:
        """The dial or the map that arrow keys reach without a Tab first."""
        movable = (self._dial, self._map if self._plan and self._plan.key else None)
        return next((widget for widget in movable if widget and widget.isVisible()), None)

    def line(self, control: Control) -> QWidget:
        if control.key not in self._lines:
            self._lines[control.key] = _Line(self._parent)
            self._lines[control.key].setMaxLength(200)
            self._lines[control.key].textEdited.connect(partial(self._answer, control.key))
        line = self._lines[control.key]
        line.setAccessibleName(control.label)
        if not line.hasFocus():
            line.clear()
            line.setPlaceholderText(str(control.value or ""))
        return line

    def _placed(self, x: float, y: float) -> None:
        if self._plan and self._plan.key:
            self._answer(self._plan.key, f"{x:g},{y:g}")

    def _turned(self, degrees: int) -> None:
        self._answer(self._dial_key, degrees)
