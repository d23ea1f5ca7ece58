"""What a command's FORCE argument names."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.forces.library import Library
from companion.forces.packs import with_includes
from companion.rules.building.force import FORCE_FORMAT, Force
from companion.rules.building.recruit import catalogue
from companion.rules.errors import CompanionError
from companion.rules.spelling import closest
from companion.rules.words import listed, slug, tr

if TYPE_CHECKING:
    from companion.forces.importers.report import Reading


def find_force(library: Library, name: str) -> Force:
    """A pack, a saved force, or a file, which is read and not stored. A pack has a unit for each datacard."""
    if os.path.isfile(name):  # noqa: PTH113  (Path.is_file raises for an overlong name)
        return _from_files(library, Path(name), "")
    if found := _in_library(library, name):
        return found
    # A folder's name and a list's may both have a # of their own.
    for cut in (len(name), *(at for at in range(len(name) - 1, 0, -1) if name[at] == "#")):
        if os.path.lexists(name[:cut]):
            return _from_files(library, Path(name[:cut]), name[cut + 1 :])
    raise CompanionError(tr("There is no pack, saved force or file called “{name}”.", name=name))


def _in_library(library: Library, name: str) -> Force | None:
    entries = [*library.packs(), *library.forces()]
    found = [entry for entry in entries if slug(entry.id) == slug(name)]
    found = found or [entry for entry in entries if slug(entry.name) == slug(name)]
    # The player's own list or import comes before ours of the same name.
    found = [entry for entry in found if not entry.built_in] or found
    if len(found) > 1:
        ids = listed(entry.id for entry in found)
        raise CompanionError(tr("Several are called “{name}”. Give one of these: {ids}.", name=name, ids=ids))
    if not found:
        return None
    return catalogue(library.pack(found[0].id)) if found[0].kind == "pack" else library.force(found[0].id)


def _from_files(library: Library, path: Path, part: str) -> Force:
    """A file of several teams gives all their units, unless `part` names one."""
    from companion.forces.importers.batch import read

    report = read([path], library, joining=False)
    readings = [each for each in report.readings if each.force or (each.pack and each.pack.datacards)]
    readings = readings or list(report.readings[:1])
    names = listed(each.name for each in readings)
    if part:
        if found := _named(readings, part):
            return _as_force(found)
        text = tr("{path} has no “{part}”. It has {names}.", path=path, part=part, names=names)
        raise CompanionError("\n".join((text, *report.refused[:12])))
    forces = list(map(_as_force, readings))
    if len(forces) == 1:
        return replace(forces[0], notes=(*forces[0].notes, *report.refused))
    hint = tr("{path} has {names}. For one of them, write {path}#NAME.", path=path.name, names=names)
    if len({force.game for force in forces}) > 1:
        raise CompanionError(hint)
    units = (replace(unit, id=f"{force.id}-{unit.id}") for force in forces for unit in force.units)
    notes = (f"{force.name}: {note}" for force in forces for note in force.notes)
    game, name = forces[0].game, path.stem or str(path)
    return Force(FORCE_FORMAT, slug(name), game, name, tuple(units), notes=(hint, *report.refused, *notes))


def _named(readings: list["Reading"], part: str) -> "Reading | None":
    """By its name or its file's. A list comes before the faction that it is called after."""
    key = closest(part, {slug(each.name) for each in readings})
    by_file = [
        each for each in readings if slug(part) in (slug(each.file), slug(each.file.partition(".")[0]))
    ]
    found = [each for each in readings if slug(each.name) == key]
    found = found if found and (key == slug(part) or not by_file) else by_file
    found = [each for each in found if each.force] or found
    if len(found) > 1:
        text = tr("Several are called “{name}”. After the #, give one of these: {ids}.")
        files = {each.file for each in found}
        ids = (each.file if len(files) > 1 else each.name for each in found)
        raise CompanionError(text.format(name=part, ids=listed(ids)))
    return found[0] if found else None


def _as_force(reading: "Reading") -> Force:
    force = catalogue(with_includes(reading.pack)) if reading.pack else reading.force
    force = force or Force(FORCE_FORMAT, "", reading.game, reading.name, notes=(reading.summary,))
    return replace(force, notes=(*force.notes, *reading.notes))
