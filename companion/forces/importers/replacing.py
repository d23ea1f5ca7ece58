"""What an import takes the place of: only an earlier import of the same list, and never unsaid."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from companion.forces import shelves
from companion.forces.backup import binned
from companion.forces.importers.report import Report
from companion.rules.building.force import Force
from companion.rules.errors import CompanionError
from companion.rules.words import listed, slug, tr


def apart(force: Force, read: Mapping[str, Force], folder: Path) -> Force:
    """Under an id that no other list has. A builder's "save as" keeps the id, and changes only the name."""
    for n in count(1):
        force_id = force.id if n == 1 else f"{force.id}-{n}"
        if force_id in read:
            if (read[force_id].name, read[force_id].units) == (force.name, force.units):
                break
        elif (earlier := _as_imported(force_id, folder)) is None or slug(earlier.name) == slug(force.name):
            break
    return replace(force, id=force_id)


def replaced(report: Report, folder: Path) -> tuple[list[str], shelves.Writes]:
    """The lines that tell of it, and copies of the earlier forces for the bin."""
    lines: list[str] = []
    writes: shelves.Writes = {}
    for force in report.forces:
        if (earlier := _as_imported(force.id, folder)) and earlier.units != force.units:
            places = (shelves.FORCES, *shelves.BESIDE[shelves.FORCES])
            writes |= binned(folder, [shelves.place(folder, shelf, force.id) for shelf in places], force.name)
            text = tr("{name} replaced your earlier import of this list, which is now under Deleted.")
            lines.append(text.format(name=force.name))
    if packs := [p.name for p in report.packs if shelves.place(folder, shelves.PACKS, p.id).exists()]:
        lines.append(
            tr("These were in the library, and are brought up to date: {names}.", names=listed(packs))
        )
    return lines, writes


def _as_imported(force_id: str, folder: Path) -> Force | None:
    with suppress(CompanionError):
        return shelves.read(shelves.place(folder, shelves.AS_IMPORTED, force_id), Force)
    return None
