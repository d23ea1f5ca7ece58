"""Reading and writing whole files, with errors that a player can act on."""

import json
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


def decode(data: bytes, name: str = "", errors: str = "strict") -> str:
    """Unicode text with any line ends. An older code page cannot be told for sure, so it is refused."""
    try:
        return data.decode(json.detect_encoding(data), errors).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        text = tr(
            "{name} is not UTF-8 text: line {line} has a letter in another encoding, such as "
            "Windows-1252. Open it in an editor, check its accents, and save it as UTF-8."
        )
        line = data.count(b"\n", 0, error.start) + 1
        raise CompanionError(text.format(name=name or tr("The file"), line=line)) from None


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
