"""Letting a long solve stop once nobody is waiting for its answer."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

_T = TypeVar("_T")
_abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


class Abandoned(Exception):
    pass


def check() -> None:
    """Long loops call this now and then."""
    if (abandoned := _abandoned.get()) and abandoned.is_set():
        raise Abandoned


def unless(abandoned: Event, job: Callable[[], _T]) -> _T:
    """Run a job, which raises `Abandoned` soon after the event is set."""
    token = _abandoned.set(abandoned)
    try:
        check()
        return job()
    finally:
        _abandoned.reset(token)
