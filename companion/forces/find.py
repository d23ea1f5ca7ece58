"""What a command's FORCE argument names."""

import os
from pathlib import Path

from msgspec.structs import replace

from companion.forces.library import Library
from companion.forces.packs import with_includes
from companion.rules.building.force import FORCE_FORMAT, Force
from companion.rules.building.recruit import catalogue
from companion.rules.errors import CompanionError
from companion.rules.spelling import closest
from companion.rules.words import listed, slug, tr


def find_force(library: Library, name: str) -> Force:
    """A pack, a saved force, or a file, which is read and not stored. A pack has a unit for each datacard."""
    if os.path.isfile(name):  # noqa: PTH113  (Path.is_file raises for an overlong name)
        return _from_files(library, Path(name), "")
    if found := _in_library(library, name):
        return found
    path, _, part = (name, "", "") if os.path.lexists(name) else name.rpartition("#")
    if os.path.lexists(path):
        return _from_files(library, Path(path), part)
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
    forces = []
    for reading in report.readings:
        force = catalogue(with_includes(reading.pack)) if reading.pack else reading.force
        force = force or Force(FORCE_FORMAT, "", reading.game, reading.name, notes=(reading.summary,))
        forces.append(replace(force, notes=(*force.notes, *reading.notes)))
    forces = [force for force in forces if force.units] or forces[:1]
    names = listed(force.name for force in forces)
    if part:
        named = {slug(force.name): force for force in forces}
        if not (key := closest(part, named)):
            raise CompanionError(
                tr("{path} has no “{part}”. It has {names}.", path=path, part=part, names=names)
            )
        return named[key]
    if len(forces) == 1:
        return replace(forces[0], notes=(*forces[0].notes, *report.refused))
    hint = tr("{path} has {names}. For one of them, write {path}#NAME.", path=path.name, names=names)
    if len({force.game for force in forces}) > 1:
        raise CompanionError(hint)
    units = (replace(unit, id=f"{force.id}-{unit.id}") for force in forces for unit in force.units)
    notes = (f"{force.name}: {note}" for force in forces for note in force.notes)
    game, name = forces[0].game, path.stem or str(path)
    return Force(FORCE_FORMAT, slug(name), game, name, tuple(units), notes=(hint, *report.refused, *notes))
