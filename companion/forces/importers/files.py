"""From what the player dropped (files, folders, zips) to the files inside."""

import io
import os
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from msgspec import Struct
from msgspec.structs import replace

from companion.forces.backup import LABEL
from companion.forces.importers import bounds
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.files import check_not_held

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError)
# A repository's pictures and scripts are never opened. Anything else is told by its content.
_OTHER = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg", ".pdf", ".md", ".yml", ".yaml", ".py", ".js"}
_OTHER |= {".battle", ".battle-wal"}


class File(Struct, frozen=True):
    name: str
    data: bytes
    folder: Path | None  # where to look for the files that it links to
    chosen: bool  # by itself, and not as one of a folder's or a zip's many
    date: str = ""  # when it was last changed, which is all that most formats say of their age
    published: bool = False  # it came in a data repository's zip, and is not the player's own

    @property
    def stem(self) -> str:
        return self.name.partition(".")[0] or self.name


class Gathering:
    def __init__(self, reading: Callable[[str], object] = str, measuring: bool = False) -> None:
        self._reading = reading
        self._measuring = measuring  # it keeps nothing, and opens only zips
        self.files: list[File] = []
        self.problems: list[str] = []
        self.passed_over: list[str] = []
        self._size = 0
        self._seen = 0

    def add(self, paths: Iterable[Path]) -> "Gathering":
        paths = list(dict.fromkeys(paths))
        if not self._measuring:
            # First, so that an import that is too large is refused before it fills the memory.
            Gathering(self._reading, measuring=True).add(paths)
        for path in paths:
            chosen = not os.path.isdir(path)  # noqa: PTH112  (Path.is_dir raises for an overlong name)
            for each in [path] if chosen else self._walk(path):
                with self._noting():
                    self._open(each, chosen)
        return self

    @contextmanager
    def _noting(self) -> Iterator[None]:
        """One bad file does not stop the others."""
        try:
            yield
        except bounds.TooMuch:
            raise
        except CompanionError as error:
            self.problems.append(str(error))

    def _open(self, path: Path, chosen: bool) -> None:
        name = _printable(path.name)
        try:
            found = path.stat()
            if not path.is_file():
                raise CompanionError(tr("{name} is not an ordinary file.", name=name))
            date = _dated(time.localtime(max(found.st_mtime, 0)))
            check_not_held(path)
            with path.open("rb") as stream:
                self._take(File(name, b"", path.parent, chosen, date), stream, found.st_size, 0)
        except OSError as error:
            raise CompanionError(tr("Cannot read {path}: {why}.", path=path, why=error.strerror)) from None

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
            raise bounds.too_many_files()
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

    def _take(self, file: File, stream: IO[bytes], size: int, depth: int) -> None:
        self._reading(file.name)
        start = stream.read(4)
        packed = start in (b"PK\3\4", b"PK\5\6")
        if size > (most := bounds.ARCHIVE_SIZE if packed else bounds.FILE_SIZE):
            raise CompanionError(bounds.too_large(file.name, most))
        if not packed:
            self._spend(0 if depth else size)
            if not self._measuring:
                # No further than its size, since a zip's member may hold more than it declares.
                self.files.append(replace(file, data=start + stream.read(size)))
        elif depth >= bounds.ARCHIVE_DEPTH:
            text = tr("{name} is a zip inside too many other zips. Unpack it first.")
            raise CompanionError(text.format(name=file.name))
        else:
            try:
                self._unzip(file, io.BytesIO(start + stream.read(size)) if depth else stream, size, depth)
            except (*_DAMAGED, NotImplementedError):
                raise bounds.spoilt(tr("{name} is a damaged zip.", name=file.name)) from None

    def _unzip(self, file: File, stream: IO[bytes], size: int, depth: int) -> None:
        if _entries(stream, size) > 2 * bounds.FILES:  # as many again for folders
            raise bounds.too_many_files()
        with zipfile.ZipFile(stream) as archive:
            listed = [each for each in archive.infolist() if not each.filename.endswith("/")]
            if not listed:
                raise bounds.spoilt(tr("{name} is an empty zip.", name=file.name))
            if any(PurePosixPath(each.filename).name == LABEL for each in listed):
                text = tr("{name} is a backup of a library. Use Restore, under Forces and cards.")
                raise CompanionError(text.format(name=file.name))
            members = [each for each in listed if self._wanted(PurePosixPath(each.filename))]
            for member in members:
                _check(file.name, member)
            self._spend(sum(member.file_size for member in members))
            alone = len(members) == 1
            # GitHub signs a repository's zip with its commit.
            published = file.published or bool(re.fullmatch(b"[0-9a-f]{40}", archive.comment))
            for member in members:
                name = file.name if alone else _printable(PurePosixPath(member.filename).name)
                date = _dated(member.date_time) if member.date_time[0] > 1980 else file.date
                inner = File(name, b"", file.folder, file.chosen and alone, date, published)
                with self._noting(), archive.open(member) as inside:
                    self._take(inner, inside, member.file_size, depth + 1)


def _entries(stream: IO[bytes], size: int) -> int:
    """As a zip's last record counts them. Listing a million would take seconds."""
    stream.seek(max(size - 2**16 - 22, 0))
    return int.from_bytes(stream.read().rpartition(b"PK\5\6")[2][6:8], "little")


def _check(name: str, member: zipfile.ZipInfo) -> None:
    if member.file_size > bounds.FILE_SIZE:
        raise CompanionError(bounds.too_large(tr("A file in {name}", name=name), bounds.FILE_SIZE))
    if member.flag_bits & 1:
        raise CompanionError(tr("{name} has a password. Unpack it first.", name=name))
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Only these two can be unpacked a bounded piece at a time.
        raise CompanionError(tr("{name} is packed in an unusual way. Unpack it first.", name=name))


def _dated(when: tuple[int, ...]) -> str:
    """Worded so that it is not taken for the date of the rules."""
    return tr("file of {day}", day="{}-{:02}-{:02}".format(*when))


def _private(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name == "__MACOSX"


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in name)
