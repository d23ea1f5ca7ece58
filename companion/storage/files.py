"""Reading and writing whole files, with errors that a player can act on."""

import codecs
import os
from contextlib import suppress
from pathlib import Path

from companion.rules.errors import CompanionError
from companion.rules.words import tr


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CompanionError(tr("Cannot read {path}: {why}.", path=path, why=error.strerror)) from None


def decode(data: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 or Windows-1252, with any line ends."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif b"\0" in data[:2]:
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_bytes(path: Path, data: bytes) -> None:
    """All or nothing: a failure or a power cut leaves the old file as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise CompanionError(tr("Cannot write {path}: {why}.", path=path, why=error.strerror)) from None


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CompanionError(
            tr("Cannot make the folder {path}: {why}.", path=path, why=error.strerror)
        ) from None
    return path


def move(path: Path, target: Path) -> None:
    try:
        path.replace(target)
    except OSError as error:
        raise CompanionError(tr("Cannot move {path}: {why}.", path=path, why=error.strerror)) from None
