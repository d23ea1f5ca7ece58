"""A garbage collection runs on whichever thread sets it off, and would destroy widgets there."""

import gc
from collections.abc import Callable

from PySide6.QtCore import QTimer

_POLL_MS = 30
_awaited: list[Callable[[], bool]] = []


def hold_collection(done: Callable[[], bool]) -> None:
    """Call it before a thread starts its work. Nothing is collected until every such thread is `done`."""
    if not _awaited:
        was_on = gc.isenabled()
        QTimer.singleShot(_POLL_MS, lambda: _look(was_on))
        gc.disable()
    _awaited.append(done)


def _look(was_on: bool) -> None:
    _awaited[:] = [done for done in _awaited if not done()]
    if _awaited:
        QTimer.singleShot(_POLL_MS, lambda: _look(was_on))
    elif was_on:
        gc.enable()
