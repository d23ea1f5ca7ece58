"""A pack or force being edited: it saves itself, and every change can be undone."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFileDialog, QLayout, QLineEdit, QPlainTextEdit, QWidget

from companion.forces.library import Kept
from companion.rules.building.changes import rebased
from companion.rules.building.force import Stored
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.ui import forms
from companion.ui.keys import Shortcuts
from companion.ui.library.fields import Fields
from companion.ui.library.widgets import button, icon_button, note, say

T = TypeVar("T", bound=Stored)

_PAUSE = 500  # ms without a key before typing is saved


class Draft(QObject, Generic[T]):
    changed = Signal()  # the value, or whether it is saved
    restored = Signal()  # by undo or redo, so fields must be filled in again

    def __init__(self, value: T, save: Callable[[T, T], Kept[T]]) -> None:
        super().__init__()
        self.value = self._saved = value
        self.problem = ""
        self.notice = ""  # of changes made elsewhere
        self.past: list[T] = []
        self.undone: list[T] = []
        self._save = save
        self._typing_in: QWidget | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE)
        self._timer.timeout.connect(self.save)

    @property
    def unsaved(self) -> bool:
        return self.value != self._saved

    def change(self, value: T) -> None:
        """All that is typed into one field is one step to undo."""
        if value == self.value:
            return
        focus = QApplication.focusWidget()
        typed = isinstance(focus, QLineEdit | QPlainTextEdit) and not isinstance(focus.window(), QFileDialog)
        field = focus if typed else None
        if field is None or field is not self._typing_in:
            self.past.append(self.value)
        self.value, self._typing_in = value, field
        self.undone.clear()
        self._timer.start(_PAUSE if field else 0)
        self.changed.emit()

    def fields(self) -> Fields[T]:
        return Fields(lambda: self.value, lambda _, new: self.change(new or self.value))

    def undo(self) -> None:
        self._step(self.past, self.undone)

    def redo(self) -> None:
        self._step(self.undone, self.past)

    def _step(self, source: list[T], target: list[T]) -> None:
        if source:
            target.append(self.value)
            self.value, self._typing_in = source.pop(), None
            self.restored.emit()
            self.save()

    def save(self) -> bool:
        self._timer.stop()
        try:
            if self.unsaved:
                self._take(self._save(self.value, self._saved))
            self._saved, self.problem = self.value, ""
        except CompanionError as error:
            self.problem = str(error)
        self.changed.emit()
        return not self.problem

    def _take(self, kept: Kept[T]) -> None:
        self.notice = kept.notice or self.notice
        if kept.notice and kept.value != self.value:
            # Undo must not take back what the other window did.
            for steps in (self.past, self.undone):
                steps[:] = [rebased(step, self.value, kept.value) for step in steps]
            self.value = kept.value
            self.restored.emit()


class Workbench(QWidget, Generic[T]):
    """A page that edits a draft."""

    left = Signal()

    def __init__(self, draft: Draft[T]) -> None:
        super().__init__()
        self.draft = draft
        self.status, self.problem = forms.label(role="quiet"), note(role="warning")
        self._undo = icon_button("undo-2", tr("Undo"), draft.undo)
        self._redo = icon_button("redo-2", tr("Redo"), draft.redo)
        steps = {"Ctrl+Z": draft.undo, "Ctrl+Y": draft.redo, "Ctrl+Shift+Z": draft.redo}
        Shortcuts(self, steps)
        for keys, step in steps.items():
            shortcut = QShortcut(QKeySequence(keys), self)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(step)
        draft.changed.connect(self._show_state)

    def lay_out(self, heading: list[forms.Part], body: QLayout) -> None:
        done = button(tr("Done"), self.left.emit, "check", primary=True)
        top = forms.row(*heading, self.status, self._undo, self._redo, done)
        layout = forms.column(top, self.problem, body, margin=14, spacing=10)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self._show_state()

    def retire(self) -> None:
        self.hide()
        self.deleteLater()

    def _show_state(self) -> None:
        draft = self.draft
        self._undo.setEnabled(bool(draft.past))
        self._redo.setEnabled(bool(draft.undone))
        self.status.setText(tr("Not saved") if draft.problem else tr("Saves as you go"))
        say(self.problem, draft.problem or draft.notice)
