"""A player's corrections, kept apart from the data that they correct so that they outlast a re-import."""

from collections.abc import Sequence
from pathlib import Path

from companion.forces import shelves
from companion.forces.checks import check_force
from companion.rules.building.changes import differences, fitted, steps
from companion.rules.building.force import Force
from companion.rules.building.pack import Change
from companion.rules.words import plural, tr
from companion.storage.formats import VERSIONS


def read_changes(path: Path, game: str = "") -> tuple[Change, ...]:
    return shelves.read(path, shelves.Corrections, game).changes if path.exists() else ()


def changes_file(changes: Sequence[Change]) -> bytes | None:
    return shelves.encoded(shelves.Corrections(VERSIONS["corrections"], tuple(changes))) if changes else None


def together(waiting: Sequence[Change], newer: Sequence[Change]) -> list[Change]:
    paths = {change.path for change in newer}
    return [*newer, *(change for change in waiting if change.path not in paths)]


def reimported(folder: Path, fresh: Force) -> tuple[Force, list[str], shelves.Writes]:
    """An imported roster with all that the player changed since its last import, and what to tell them."""
    saved, original, waiting = (
        shelves.place(folder, shelf, fresh.id)
        for shelf in (shelves.FORCES, shelves.AS_IMPORTED, shelves.FORCE_CORRECTIONS)
    )
    changes: list[Change] = []
    if saved.exists() and original.exists():
        made = differences(shelves.read(original, Force), shelves.read(saved, Force))
        changes = together(read_changes(waiting, fresh.game), made)
    force, misfits = fitted(fresh, changes, check_force)
    writes = {saved: shelves.encoded(force), original: shelves.encoded(fresh), waiting: changes_file(misfits)}
    return force, report(force.name, changes, misfits), writes


def report(name: str, changes: Sequence[Change], misfits: Sequence[Change]) -> list[str]:
    lines = [
        tr("{name}: your correction “{what}” no longer fits. It is set aside.", name=name, what=told(change))
        for change in misfits
    ]
    if kept := len(changes) - len(misfits):
        lines.insert(
            0,
            plural(
                kept,
                "{name}: your correction was kept.",
                "{name}: your {n} corrections were kept.",
                name=name,
            ),
        )
    return lines


def told(change: Change) -> str:
    """ "exarch › Wounds: 10" """
    where = " › ".join(step for step in steps(change)[1:] if step not in ("stats", "profiles")) or change.path
    if change.value is None:
        return tr("{where}: removed", where=where)
    if isinstance(change.value, dict):
        return tr("{where}: written by you", where=where)
    value = ", ".join(map(str, change.value)) if isinstance(change.value, list) else change.value
    return f"{where}: {value}"
