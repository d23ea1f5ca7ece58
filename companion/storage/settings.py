"""The player's settings: one JSON file with a section for each part of the app."""

from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.files import decode, free_path, make_folder, read_bytes, sweep, write_bytes
from companion.storage.formats import VERSIONS, Newer, up_to_date

_T = TypeVar("_T", bound=msgspec.Struct)


class Settings:
    """A file that cannot be read gives the defaults and a `problem`, and is never written over unseen."""

    def __init__(self, home: Path) -> None:
        self.path = home / "settings.json"
        self._sections: dict[str, Any] = {"format": VERSIONS["settings"]}
        self._read()

    def _read(self) -> None:
        self.problem, self._newer = "", False
        try:
            if self.path.exists():
                document = msgspec.json.decode(decode(read_bytes(self.path)))
                self._sections = up_to_date("settings", document, self.path.name)
        except (msgspec.DecodeError, CompanionError, RecursionError) as error:
            self._newer = isinstance(error, Newer)
            self.problem = tr("The settings could not be read, so the defaults are in use: {why}", why=error)

    def get(self, section: str, kind: type[_T]) -> _T:
        """`kind` has a default for every field."""
        with suppress(msgspec.ValidationError):
            return msgspec.convert(self._sections.get(section, {}), kind)
        return kind()

    def put(self, section: str, value: msgspec.Struct) -> None:
        self._read()  # another window may have written its own section
        self._sections[section] = msgspec.to_builtins(value)
        if self._newer:
            return  # the change holds until the app closes, and the newer app keeps its file
        sweep(make_folder(self.path.parent))
        if self.problem and self.path.exists():
            aside = self.path.with_suffix(".unread.json")
            aside = free_path(aside, "settings.unread-", ".json") if aside.exists() else aside
            write_bytes(aside, read_bytes(self.path))
            self.problem = ""
        write_bytes(self.path, msgspec.json.format(msgspec.json.encode(self._sections)))
