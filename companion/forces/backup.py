"""Copies of the library's files in one zip: a backup of them all, or something deleted, in the bin."""

import io
import os
import re
import time
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from companion.forces import shelves
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.files import read_bytes, write_bytes
from companion.storage.formats import VERSIONS, up_to_date

LABEL = "library-backup.json"
LARGEST = 2_000_000_000  # bytes, unpacked
_INSIDE = re.compile(r"(?:[^./\\:\0][^/\\:\0]*/)+[^./\\:\0][^/\\:\0]*")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)


class _Label(msgspec.Struct, frozen=True):
    format: int
    name: str = ""
    time: float = 0


class Deleted(msgspec.Struct, frozen=True):
    path: Path
    name: str
    time: float


def back_up(folder: Path, target: Path) -> int:
    """Returns the number of files. The bin and the index are left out."""
    files = [path for path in sorted(folder.rglob("*")) if path.is_file() and _belongs(_name(folder, path))]
    write_bytes(target, _zipped(folder, files, tr("Library")))
    return len(files)


def restore(folder: Path, source: Path) -> int:
    """Brings back all that the zip holds, and returns the number of files that changed.

    Whatever it replaces goes to the bin, and whatever it does not mention stays.
    """
    writes: shelves.Writes = {folder / name: data for name, data in _unzipped(source).items()}
    for path in list(writes):
        for shelf in shelves.BESIDE.get(path.parent.name, ()):
            writes.setdefault(shelves.place(folder, shelf, path.stem), None)
    differing = {p: data for p, data in writes.items() if data != (read_bytes(p) if p.is_file() else None)}
    replaced = [path for path in differing if path.is_file()]
    if replaced:
        # With the files beside them, so that bringing these back restores the whole of each entry.
        stems = {path.stem for path in replaced}
        replaced = [path for path in writes if path.stem in stems and path.is_file()]
    shelves.write_all(binned(folder, replaced, tr("What a restore replaced")) | differing)
    return len(differing)


def binned(folder: Path, files: Iterable[Path], name: str) -> shelves.Writes:
    """The write that puts a copy of these files into the bin."""
    files = [path for path in files if path.is_file()]
    target = folder / shelves.BIN / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}.zip"
    return {target: _zipped(folder, files, name)} if files else {}


def deleted(folder: Path) -> list[Deleted]:
    """The newest first."""
    found = []
    for path in (folder / shelves.BIN).glob("*.zip"):
        with suppress(*_UNREADABLE), zipfile.ZipFile(path) as archive:
            label = msgspec.json.decode(archive.read(LABEL), type=_Label)
            found.append(Deleted(path, label.name, label.time))
    return sorted(found, key=lambda each: -each.time)


def undelete(folder: Path, item: Deleted) -> None:
    restore(folder, item.path)
    shelves.write_all({item.path: None})


def _name(folder: Path, path: Path) -> str:
    return path.relative_to(folder).as_posix()


def _belongs(name: str) -> bool:
    return bool(_INSIDE.fullmatch(name)) and not name.startswith(f"{shelves.BIN}/")


def _zipped(folder: Path, files: Iterable[Path], name: str) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(LABEL, msgspec.json.encode(_Label(VERSIONS["backup"], name, time.time())))
        for path in files:
            archive.writestr(_name(folder, path), read_bytes(path))
    return buffer.getvalue()


def _unzipped(source: Path) -> dict[str, bytes]:
    data = read_bytes(source)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
            if sum(each.file_size for each in members) > LARGEST:
                raise CompanionError(tr("{name} unpacks to more than 2 GB.", name=source.name))
            up_to_date("backup", msgspec.json.decode(archive.read(LABEL)), source.name)
            names = [each.filename for each in members if each.filename != LABEL]
            if stray := next((name for name in names if not _belongs(name)), None):
                text = tr(
                    "{name} holds “{stray}”, which is no part of a library.", name=source.name, stray=stray
                )
                raise CompanionError(text)
            return {name: archive.read(name) for name in names}
    except _UNREADABLE:
        raise CompanionError(tr("{name} is not a library backup, or is damaged.", name=source.name)) from None
