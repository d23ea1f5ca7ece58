"""The version of every stored format, and the one way from an older version to today's."""

from typing import Any

from companion.rules.building.force import FORCE_FORMAT
from companion.rules.building.pack import PACK_FORMAT
from companion.rules.errors import CompanionError
from companion.rules.words import tr

# The formats that hold units or rules go up together, so that one step serves them all.
# Results and backups hold whole files, each of which has its own number.
VERSIONS = {
    "battle": FORCE_FORMAT,
    "force": FORCE_FORMAT,
    "pack": PACK_FORMAT,
    "corrections": FORCE_FORMAT,
    "settings": 1,
    "backup": 1,
    "results": 1,
}


class Newer(CompanionError):
    """The file is sound, but not for this version to read or change."""

    def __init__(self, name: str) -> None:
        super().__init__(
            tr("{name} was saved by a newer version of the app. Update the app to open it.", name=name)
        )


def version_of(kind: str, document: object, name: str) -> int:
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise CompanionError(
            tr("{name} is not a {kind} file: it has no format number.", name=name, kind=kind)
        )
    if version > VERSIONS[kind]:
        raise Newer(name)
    return version


def up_to_date(kind: str, document: Any, name: str, shape: object = None, game: str = "") -> dict[str, Any]:
    """A file's decoded JSON or TOML in today's format. `shape` is the class that it will become."""
    version = version_of(kind, document, name)
    game = game or str(document.get("game", ""))
    return {**lifted(document, shape, version, game, VERSIONS[kind]), "format": VERSIONS[kind]}


def lifted(document: Any, shape: object, version: int, game: str, today: int = FORCE_FORMAT) -> Any:
    """Any part of a file of that version, such as an event or a secret, in today's format.

    `document` is plain decoded JSON, and is not changed. Every step of `migrations.STEPS` is applied
    to whatever `shape` holds of its kind, however deep.
    """
    if version >= today or shape is None:
        return document
    from companion.storage.migrations import Lift

    for each in range(version, today):
        document = Lift(each, game).whole(document, shape)
    return document
