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
from companion.storage.files import check_not_held, read_bytes, write_bytes
from companion.storage.formats import VERSIONS, up_to_date

LABEL = "library-backup.json"
LARGEST = 2_000_000_000  # bytes, unpacked
GROWTH = 250_000_000  # by how many bytes unpacking may exceed the zip's own size
_CLUTTER = re.compile(r"^__MACOSX/|(^|/)(\.DS_Store|Thumbs\.db|desktop\.ini)$")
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
    whole = _zipped(folder, files, tr("Library"))
    if sum(path.stat().st_size for path in files) >= min(LARGEST, len(whole) + GROWTH):
        raise CompanionError(
            tr("The library is too large for a backup. Copy {folder} instead.", folder=folder)
        )
    write_bytes(target, whole)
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
            label = msgspec.json.decode(_unpacked(archive, archive.getinfo(LABEL), 10**6), type=_Label)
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
    check_not_held(source)
    try:
        file = source.open("rb")
    except OSError as error:
        raise CompanionError(tr("Cannot read {path}: {why}.", path=source, why=error.strerror)) from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            members = _members(archive)
            if sum(each.file_size for each in members.values()) > min(
                LARGEST, source.stat().st_size + GROWTH
            ):
                text = tr("{name} unpacks to far more than a library holds, so it was not opened.")
                raise CompanionError(text.format(name=source.name))
            up_to_date("backup", msgspec.json.decode(_unpacked(archive, members.pop(LABEL))), source.name)
            if stray := next((name for name in members if not _belongs(name)), None):
                text = tr(
                    "{name} holds “{stray}”, which is no part of a library.", name=source.name, stray=stray
                )
                raise CompanionError(text)
            return {name: _unpacked(archive, member) for name, member in members.items()}
    except _UNREADABLE:
        raise CompanionError(tr("{name} is not a library backup, or is damaged.", name=source.name)) from None


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """A backup that was unpacked and zipped again lies in a folder, among the system's own files."""
    members = {each.filename: each for each in archive.infolist() if not each.is_dir()}
    members = {name: each for name, each in members.items() if not _CLUTTER.search(name)}
    label = min((name for name in members if name.rpartition("/")[2] == LABEL), key=len)
    return {name.removeprefix(label.removesuffix(LABEL)): each for name, each in members.items()}


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most: int = LARGEST) -> bytes:
    """A member may hold more than it declares, and only these two methods unpack a piece at a time."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.file_size > most:
        raise zipfile.BadZipFile
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)
