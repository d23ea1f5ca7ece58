"""From what the player dropped (files, folders, zips) to the files inside."""

import io
import os
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from msgspec import Struct

from companion.forces.importers import bounds
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.files import read_bytes

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError)
# A repository's pictures and scripts are never opened. Anything else is told by its content.
_OTHER = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg", ".pdf", ".md", ".yml", ".yaml", ".py", ".js"}


class File(Struct, frozen=True):
    name: str
    data: bytes
    folder: Path | None  # where to look for the files that it links to
    chosen: bool  # by itself, and not as one of a folder's or a zip's many
    date: str = ""  # when it was last changed, which is all that most formats say of their age

    @property
    def stem(self) -> str:
        return self.name.partition(".")[0] or self.name


class Gathering:
    def __init__(self, reading: Callable[[str], object] = str) -> None:
        self._reading = reading
        self.files: list[File] = []
        self.problems: list[str] = []
        self.passed_over: list[str] = []
        self._size = 0
        self._seen = 0

    def add(self, paths: Iterable[Path]) -> "Gathering":
        for path in dict.fromkeys(paths):
            chosen = not os.path.isdir(path)  # noqa: PTH112  (Path.is_dir raises for an overlong name)
            for each in [path] if chosen else self._walk(path):
                try:
                    data, date = _read(each)
                    self._unpack(File(_printable(each.name), data, each.parent, chosen, date), 0)
                except bounds.TooMuch:
                    raise
                except CompanionError as error:
                    self.problems.append(str(error))
        return self

    def _walk(self, folder: Path) -> Iterator[Path]:
        def failed(error: OSError) -> None:
            self.problems.append(tr("Cannot read {path}: {why}.", path=error.filename, why=error.strerror))

        for parent, folders, names in os.walk(folder, onerror=failed):
            folders[:] = sorted(name for name in folders if not _private(name))
            for name in sorted(names):
                if self._wanted(PurePosixPath(_printable(name))):
                    yield Path(parent, name)

    def _wanted(self, path: PurePosixPath) -> bool:
        self._seen += 1
        if self._seen > bounds.FILES:
            raise bounds.TooMuch(tr("That is more than {most} files to import at once.", most=bounds.FILES))
        if any(map(_private, path.parts)):
            return False
        if path.suffix.lower() in _OTHER:
            self.passed_over.append(path.name)
            return False
        return True

    def _spend(self, size: int) -> None:
        self._size += size
        if self._size > bounds.UNPACKED_SIZE:
            raise bounds.TooMuch(bounds.too_large(tr("All this, unpacked,"), bounds.UNPACKED_SIZE))

    def _unpack(self, file: File, depth: int) -> None:
        self._reading(file.name)
        if not file.data.startswith((b"PK\3\4", b"PK\5\6")):
            if len(file.data) > bounds.FILE_SIZE:
                raise CompanionError(bounds.too_large(file.name, bounds.FILE_SIZE))
            self._spend(0 if depth else len(file.data))
            self.files.append(file)
            return
        if depth >= bounds.ARCHIVE_DEPTH:
            raise CompanionError(tr("{name} is a zip inside too many other zips.", name=file.name))
        for member in self._members(file):
            try:
                self._unpack(member, depth + 1)
            except bounds.TooMuch:
                raise
            except CompanionError as error:
                self.problems.append(str(error))

    def _members(self, file: File) -> list[File]:
        try:
            with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
                listed = [each for each in archive.infolist() if not each.filename.endswith("/")]
                members = [each for each in listed if self._wanted(PurePosixPath(each.filename))]
                if not listed:
                    raise CompanionError(tr("{name} is an empty zip.", name=file.name))
                for member in members:
                    _check(file.name, member)
                self._spend(sum(member.file_size for member in members))
                alone = len(members) == 1
                return [
                    File(
                        file.name if alone else PurePosixPath(member.filename).name,
                        _unpacked(archive, member),
                        file.folder,
                        file.chosen and alone,
                        _dated(member.date_time) if member.date_time[0] > 1980 else file.date,
                    )
                    for member in members
                ]
        except (*_DAMAGED, NotImplementedError):
            raise CompanionError(tr("{name} is a damaged zip.", name=file.name)) from None


def _check(name: str, member: zipfile.ZipInfo) -> None:
    if member.file_size > bounds.FILE_SIZE:
        raise CompanionError(bounds.too_large(tr("A file in {name}", name=name), bounds.FILE_SIZE))
    if member.flag_bits & 1:
        raise CompanionError(tr("{name} has a password. Unpack it first.", name=name))
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Only these two can be unpacked a bounded piece at a time.
        raise CompanionError(tr("{name} is packed in an unusual way. Unpack it first.", name=name))


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # a member may hold more than it declares


def _read(path: Path) -> tuple[bytes, str]:
    try:
        found = path.stat()
        if not path.is_file():
            raise CompanionError(tr("{name} is not an ordinary file.", name=path.name))
        with path.open("rb") as file:
            most = bounds.ARCHIVE_SIZE if file.read(2) == b"PK" else bounds.FILE_SIZE
    except OSError as error:
        raise CompanionError(tr("Cannot read {path}: {why}.", path=path, why=error.strerror)) from None
    if found.st_size > most:
        raise CompanionError(bounds.too_large(path.name, most))
    return read_bytes(path), _dated(time.localtime(max(found.st_mtime, 0)))


def _dated(when: tuple[int, ...]) -> str:
    """Worded so that it is not taken for the date of the rules."""
    return tr("file of {day}", day="{}-{:02}-{:02}".format(*when))


def _private(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name == "__MACOSX"


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()
