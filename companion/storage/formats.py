"""The version of every stored format, and the one place for migrations."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from companion.rules.building.force import FORCE_FORMAT
from companion.rules.building.pack import PACK_FORMAT
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.files import read_bytes, write_bytes

VERSIONS = {
    "battle": 1,
    "force": FORCE_FORMAT,
    "pack": PACK_FORMAT,
    "settings": 1,
    "corrections": 1,
    "backup": 1,
    "results": 1,
}

# (format, version) to the step that lifts a document of that version to the next.
MIGRATIONS: dict[tuple[str, int], Callable[[dict[str, Any]], dict[str, Any]]] = {}


def up_to_date(kind: str, document: object, name: str, path: Path | None = None) -> dict[str, Any]:
    """A document in today's format. Its file, if given, is copied aside before any migration."""
    version = document.get("format") if isinstance(document, dict) else None
    if not isinstance(document, dict) or type(version) is not int or version < 1:
        raise CompanionError(
            tr("{name} is not a {kind} file: it has no format number.", name=name, kind=kind)
        )
    if version > VERSIONS[kind]:
        raise CompanionError(
            tr("{name} was saved by a newer version of the app. Update the app to open it.", name=name)
        )
    if (
        version < VERSIONS[kind]
        and path
        and not (backup := path.with_name(f"{path.name}.v{version}")).exists()
    ):
        write_bytes(backup, read_bytes(path))
    for step in range(version, VERSIONS[kind]):
        document = MIGRATIONS[kind, step](document) | {"format": step + 1}
    return document
