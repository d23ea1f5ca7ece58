"""Two windows have edited one force or pack: their changes together, where they do not cross."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from companion.rules.building.changes import differences, fitted, steps
from companion.rules.building.force import Force
from companion.rules.building.pack import Change, Pack

_T = TypeVar("_T", Force, Pack)


def merged(base: _T, ours: _T, theirs: _T, check: Callable[[_T], None]) -> tuple[_T, bool]:
    """Ours with each of their changes that crosses none of ours, and whether that is all of them."""
    if theirs in (base, ours):
        return ours, True
    own = differences(base, ours)
    wanted = differences(base, theirs)
    clear = [change for change in wanted if not _near(change, own)]
    result, misfits = fitted(ours, clear, check)
    return result, not misfits and all(_near(change, own) in ([], _near(change, wanted)) for change in wanted)


def _near(change: Change, others: Sequence[Change]) -> list[Change]:
    here = _reach(change)
    return [each for each in others if all(a == b for a, b in zip(here, _reach(each), strict=False))]


def _reach(change: Change) -> list[str]:
    """The changes to one unit hang together, as its kit and its points do."""
    path = steps(change)
    return path[:2] if path[0] == "units" else path
