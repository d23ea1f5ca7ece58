"""What a command's FORCE argument names."""

from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.force import Force
from companion.rules.recruit import catalogue
from companion.rules.words import slug, tr


def find_force(library: Library, name: str) -> Force:
    """A pack comes back as a force with one unit for each datacard."""
    for entry in library.packs():
        if slug(name) in (entry.id, slug(entry.name)):
            return catalogue(library.pack(entry.id))
    for entry in library.forces():
        if slug(name) in (slug(entry.id), slug(entry.name)):
            return library.force(entry.id)
    raise CompanionError(tr("There is no pack, saved force or file called “{name}”.", name=name))
