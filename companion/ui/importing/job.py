"""An import on a thread of its own, so that the window stays alive."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from companion.forces.importers import batch
from companion.forces.importers.report import Report
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.ui.threads import hold_collection

_LOOK = 30  # milliseconds between looks at the thread


class _Cancelled(Exception):
    pass


class Work:
    """What the thread shares with the window. It holds no Qt object, so it can outlive its dialog."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.state = (0, 0, "")
        self.outcome: Report | Exception | None = None
        self._lock = threading.Lock()
        self._cancelled = self._saving = False

    def progress(self, done: int, total: int, text: str) -> None:
        if self._cancelled:
            raise _Cancelled
        self.state = (done, total, text)

    def cancel(self) -> bool:
        """False once saving has begun, which is all or nothing."""
        with self._lock:
            self._cancelled = not self._saving
            return self._cancelled

    def bring_in(self, paths: Sequence[Path], published: bool = False) -> Report:
        def reading(done: int, total: int, name: str) -> None:
            self.progress(done, total if total > 1 else 0, tr("Reading {name}", name=name))

        library = Library(self.home)
        report = batch.read(paths, library, reading, published=published)
        with self._lock:
            self.progress(0, 0, tr("Saving to the library"))
            self._saving = True
        return batch.keep(report, library)

    def run(self, task: Callable[["Work"], Report]) -> None:
        try:
            self.outcome = task(self)
        except Exception as error:  # told, or raised again, on the window's thread
            self.outcome = error


class Job(QObject):
    moved = Signal(int, int, str)
    succeeded = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject, library: Library, task: Callable[[Work], Report]) -> None:
        super().__init__(parent)
        self._work = Work(library.home)
        self._timer = QTimer(self, interval=_LOOK)
        self._timer.timeout.connect(self._look)
        self._timer.start()
        # A download that waits for a silent server must not keep the app from closing.
        self._thread = thread = threading.Thread(
            target=self._work.run, args=(task,), daemon=True, name="import"
        )
        hold_collection(lambda: not thread.is_alive())
        thread.start()

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def cancel(self) -> bool:
        """Once saving has begun it is seen through, and its outcome told."""
        if not self._work.cancel():
            self._thread.join()
            self._look()
            return False
        self._timer.stop()
        return True

    def _look(self) -> None:
        outcome = self._work.outcome
        if outcome is None:
            self.moved.emit(*self._work.state)
            return
        self._timer.stop()
        if isinstance(outcome, Report):
            self.succeeded.emit(outcome)
        elif isinstance(outcome, CompanionError):
            self.failed.emit(str(outcome))
        else:
            self.failed.emit(tr("The import stopped on a fault in the app."))
            raise outcome
