"""Passing the laptop. The main window shows this in place of the table."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from companion.battle.battle import Battle
from companion.battle.opened import Opened, Outcome, reason_for
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.ui import forms
from companion.ui.secrets import parts
from companion.ui.secrets.cover import Cover
from companion.ui.secrets.outcome import OutcomeView
from companion.ui.secrets.private_view import PrivateView
from companion.ui.secrets.traces import Traces

IDLE_SECONDS = 60

_INPUTS = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.Wheel)


class HandOver(QWidget):
    """Shows one `page` at a time, and destroys each as it goes."""

    finished = Signal()
    changed = Signal()  # the page, or something on it

    def __init__(self, battle: Battle, library: Library, seat: int, reason: str = "") -> None:
        super().__init__()
        self.battle, self.library, self.seat = battle, library, seat
        self.reason = reason_for(battle, seat, reason)
        self.page = QWidget()
        self._traces: Traces | None = None
        self._box = forms.column(self.page)
        self.setLayout(self._box)
        self.setStyleSheet(parts.style_sheet())
        self.idle = QTimer(self, singleShot=True, interval=IDLE_SECONDS * 1000)
        self.idle.timeout.connect(self.leave)
        # The focus passes through no window at all on its way to the next, so look a moment later.
        self._focus_moved = QTimer(self, singleShot=True, interval=0)
        self._focus_moved.timeout.connect(self._check_focus)
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.focusWindowChanged.connect(self._follow_focus)
            app.screenAdded.connect(self._display_added)
        self._show_cover()

    def leave(self) -> None:
        """Seal the envelope if it is open, and bring the cover back."""
        if not isinstance(view := self.page, PrivateView):
            return
        try:
            outcome = view.opened.leave()
        except CompanionError as error:
            self._show_cover(str(error))
            return
        if outcome.is_news:
            self._show_outcome(outcome)
        else:
            self._show_cover()

    def event(self, event: QEvent) -> bool:
        # The window's own shortcuts, such as Undo, would change the table behind the player's back.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(not event.matches(QKeySequence.StandardKey.Quit))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        view = self.page if isinstance(self.page, PrivateView) else None
        if event.key() == Qt.Key.Key_Escape:
            if view:
                self.leave()
            else:
                self.finished.emit()
        elif parts.is_go(event):
            if view:
                view.go_on()
            elif isinstance(self.page, OutcomeView):
                self.finished.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.page.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if event.spontaneous():  # minimised
            self.leave()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUTS and self.idle.isActive():
            self.idle.start()
        return False

    def _show(self, page: QWidget) -> None:
        self.idle.stop()
        old, self.page = self.page, page
        for child in old.findChildren(QWidget):
            if child.isWindow():  # the owner's cards
                child.close()
        self._box.addWidget(page)
        parts.discard(old)
        if self._traces and not isinstance(page, PrivateView):
            self._traces.wipe()
            self._traces = None
        page.show()
        self.setFocusProxy(page)
        page.setFocus()
        self.changed.emit()

    def _show_cover(self, notice: str = "") -> None:
        cover = Cover(self.battle, self.library, self.seat, self.reason, notice)
        cover.opened.connect(self._show_private)
        cover.replaced.connect(self._show_cover)
        cover.settled.connect(self._show_outcome)
        cover.left.connect(self.finished)
        self._show(cover)

    def _show_private(self, opened: Opened) -> None:
        view = PrivateView(opened, self.library)
        view.shut.connect(self._show_outcome)
        view.changed.connect(self.changed)
        view.went_on.connect(self._show_private)
        self._show(view)
        if not opened.aloud:
            self._traces = self._traces or Traces(self.window())
            self.idle.start()
            if window := self.window().windowHandle():
                window.installEventFilter(self)

    def _show_outcome(self, outcome: Outcome) -> None:
        if outcome.is_news:
            view = OutcomeView(self.battle.table, self.seat, outcome)
            view.left.connect(self.finished)
            self._show(view)
        else:
            self._show_cover()
            self.finished.emit()

    def _follow_focus(self) -> None:
        self._focus_moved.start()

    def _check_focus(self) -> None:
        if not self.idle.isActive():
            return
        # The system's file and print dialogs are no windows of ours, but they are modal.
        active, modal = QApplication.activeWindow(), QApplication.activeModalWidget()
        if active is None and modal and (modal.inherits("QFileDialog") or modal.inherits("QPrintDialog")):
            active = modal
        owner: QObject | None = active
        while owner and owner is not self.page:
            owner = owner.parent()
        if active is None or not (owner or active is self.window()):
            self.leave()
        elif window := active.windowHandle():
            window.installEventFilter(self)

    def _display_added(self) -> None:
        self.leave()
