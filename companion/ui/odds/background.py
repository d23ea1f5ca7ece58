"""Solving off the window's thread."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from companion.odds.waiting import unless
from companion.rules.errors import CompanionError
from companion.ui.threads import hold_collection

_T = TypeVar("_T")
# The window repaints first: a solver that held the interpreter meanwhile would slow that down.
_DELAY_MS = 20
_POLL_MS = 8
_TURN_SECONDS = 0.0002  # the longest that the window waits for the interpreter while a solver runs


class _Workers:
    """Results are collected by a timer, so no Qt object is ever touched from another thread."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(2, "odds")
        self._running: dict[Future[Any], Callable[[Future[Any]], None]] = {}
        self._usual_turn = sys.getswitchinterval()

    def start(self, job: Callable[[], object], finished: Callable[[Future[Any]], None]) -> None:
        if not self._running:
            hold_collection(lambda: not self._running)
            sys.setswitchinterval(_TURN_SECONDS)
            QTimer.singleShot(_POLL_MS, self._poll)
        self._running[self._pool.submit(job)] = finished

    def _poll(self) -> None:
        done = [(future, self._running.pop(future)) for future in list(self._running) if future.done()]
        if self._running:
            QTimer.singleShot(_POLL_MS, self._poll)
        else:
            sys.setswitchinterval(self._usual_turn)
        for future, finished in done:
            finished(future)


_workers = cache(_Workers)


class Background(QObject):
    """One question at a time: a newer one abandons the older, whose answer is never delivered."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        # In a list, so that it can still be reached as this object is destroyed.
        self._abandoned = latest = [Event()]
        self.destroyed.connect(lambda: latest[0].set())
        self._start: Callable[[], None] = lambda: None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._begin)

    def ask(
        self, job: Callable[[], _T], answered: Callable[[_T], None], refused: Callable[[str], None]
    ) -> None:
        self.stop()
        self._abandoned[0] = abandoned = Event()

        def finished(future: Future[_T]) -> None:
            if abandoned.is_set():
                return
            self.busy = False
            if isinstance(error := future.exception(), CompanionError):
                refused(str(error))
            else:
                answered(future.result())

        self.busy = True
        self._start = lambda: _workers().start(lambda: unless(abandoned, job), finished)
        self._timer.start()

    def stop(self) -> None:
        self.busy = False
        self._abandoned[0].set()
        self._timer.stop()

    def _begin(self) -> None:
        self._start()
