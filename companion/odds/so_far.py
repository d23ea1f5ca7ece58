"""The dice of an action that are on the table already."""

from collections.abc import Mapping

from msgspec import Struct

from companion.rules.playing.play import Play

FACES: tuple[int, ...] = (1, 2, 3, 4, 5, 6)


class Thrown(Struct, frozen=True):
    """What each die of a roll may show: its face if it was typed, and its band if it was counted."""

    known: tuple[tuple[int, ...], ...] = ()
    possible: tuple[int, ...] = FACES  # for the other dice: not a band that has been counted

    @property
    def faces(self) -> tuple[int, ...]:
        """One for each known die, for rules that treat a band's faces alike."""
        return tuple([faces[0] for faces in self.known])

    def die(self, index: int) -> tuple[int, ...]:
        return self.known[index] if index < len(self.known) else self.possible


Throws = Mapping[str, Thrown]
UNTHROWN = Thrown()


def throws(play: Play, prefix: str) -> Throws:
    """The rolls whose keys start alike, by the rest of their keys."""
    found = {}
    for key, (row, bands) in play.rolls.items():
        if key.startswith(prefix):
            pairs = zip(bands, row.tallies, strict=False)
            counted = [band.faces for band, tally in pairs if tally.value is not None]
            rest = tuple(face for face in FACES if not any(face in faces for faces in counted))
            known = [
                next((faces for faces in counted if face in faces), rest) if counted else (face,)
                for face in row.faces
            ]
            found[key.removeprefix(prefix)] = Thrown(tuple(known), rest or FACES)
    return found
