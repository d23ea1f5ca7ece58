"""Reading and writing whole files, with errors that a player can act on."""

import json
import os
import re
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from companion.rules.errors import CompanionError
from companion.rules.words import tr

Identity = tuple[int, int]

_DRAFT = re.compile(r"\..+\.\d+\.(part|new)")
_ABANDONED = 60  # seconds after which no write can still be under way
_held: set[Identity] = set()


def identity(path: Path) -> Identity | None:
    """The same for every name of one file."""
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    # Some network and cloud drives number no files.
    return found.st_dev, found.st_ino or hash(path.resolve())


def hold(path: Path) -> Identity | None:
    """SQLite has locked this file, and would lose the lock if anything else in this process opened it."""
    if found := identity(path):
        _held.add(found)
    return found


def release(file: Identity) -> None:
    _held.discard(file)


def is_held(path: Path) -> bool:
    return bool(_held) and identity(path) in _held


def check_not_held(path: Path) -> None:
    """Comes before opening any file that a player has named."""
    if is_held(path):
        raise CompanionError(tr("{name} is the battle that is being played.", name=path.name))


def read_bytes(path: Path) -> bytes:
    check_not_held(path)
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
    check_not_held(path)
    draft = draft_of(path)
    try:
        write_draft(draft, data)
        draft.replace(path)
        flush_folder(path.parent)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise CompanionError(tr("Cannot write {path}: {why}.", path=path, why=error.strerror)) from None


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.part")


def write_draft(draft: Path, data: bytes) -> None:
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        _flush(file.fileno())


def flush_folder(folder: Path) -> None:
    """Makes a renaming durable. Windows cannot open a folder, and needs no help."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            _flush(handle)
        finally:
            os.close(handle)


def _flush(handle: int) -> None:
    os.fsync(handle)
    if sys.platform == "darwin":  # where fsync stops at the drive's own cache
        import fcntl

        with suppress(OSError):  # a network drive has no such call
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)


def sweep(folder: Path) -> None:
    """Removes the drafts of writes that a kill cut short."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if _DRAFT.fullmatch(entry.name) and time.time() - entry.stat().st_mtime > _ABANDONED:
                Path(entry).unlink()


def free_path(beside: Path, start: str, end: str = "") -> Path:
    """A numbered name that no file has."""
    return next(path for n in count(1) if not (path := beside.with_name(f"{start}{n}{end}")).exists())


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
