"""What the tests of the library share: an invented team, and ways to correct and copy."""

from pathlib import Path

from msgspec.structs import replace

from companion.forces.packs import read_pack
from companion.rules.building.changes import changed
from companion.rules.building.pack import Change

FROZEN = Path(__file__).parent / "frozen"


def harbour_watch(*changes):
    """harbour_watch(("datacards/diver/stats/Wounds", "20")) is that team as another file states it."""
    return edited(read_pack(FROZEN / "pack-1.toml"), *changes)


def edited(item, *changes):
    return changed(item, [Change(*change) for change in changes])


def datacard(pack, card_id):
    return next(card for card in pack.datacards if card.id == card_id)


def saved_copy(library, ready_id, name):
    force = replace(library.force(ready_id), id=library.new_id(name), name=name)
    library.save_force(force)
    return force


def files_of(library):
    """All that the library holds, but for its index."""
    paths = (path for path in library.folder.rglob("*") if path.is_file() and path.name != "index.json")
    return {path.relative_to(library.folder).as_posix(): path.read_bytes() for path in paths}


def fill(library, packs, forces):
    """A library as full as a collector's."""
    blades = library.pack("blades-of-khaine")
    team = library.force("blades-of-khaine/mixed")
    library.store(
        [replace(blades, id=f"team-{n}", name=f"Team {n}", origin=f"team-{n}.cat") for n in range(packs)],
        [replace(team, id=f"list-{n}", name=f"List {n}") for n in range(forces)],
    )
