"""The dice of an action that are on the table already."""

from collections.abc import Mapping

from msgspec import Struct

from companion.rules.play import Play

FACES = (1, 2, 3, 4, 5, 6)


class Thrown(Struct, frozen=True):
    faces: tuple[int, ...] = ()  # for a count, one face of its band stands for each die
    possible: tuple[int, ...] = FACES  # what the other dice may show: not a band that has been counted


Throws = Mapping[str, Thrown]
UNTHROWN = Thrown()


def throws(play: Play, key: str) -> Throws:
    """The rolls named "key.step", by step."""
    found = {}
    for name, (row, bands) in play.rolls.items():
        if name.startswith(f"{key}."):
            counted = [band for band, tally in zip(bands, row.tallies, strict=False) if tally.value is not None]
            possible = tuple(face for face in FACES if not any(face in band.faces for band in counted))
            found[name.removeprefix(f"{key}.")] = Thrown(tuple(row.faces), possible or FACES)
    return found
