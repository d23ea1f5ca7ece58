"""One SQLite file for each battle. Every write is on the disk before it returns."""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

import msgspec
from msgspec.structs import replace

from companion.battle.events import Draft, Event, Header
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.files import write_bytes
from companion.storage.formats import VERSIONS, Newer, lifted, version_of

SUFFIX = ".battle"
_APPLICATION_ID = 0x54544331  # "TTC1"
_SCHEMA = (
    "CREATE TABLE header (id INTEGER PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL)",
    "CREATE TABLE envelopes (seat INTEGER PRIMARY KEY, body BLOB NOT NULL)",
    "CREATE TABLE draft (id INTEGER PRIMARY KEY, body BLOB NOT NULL)",
    "CREATE TABLE events (number INTEGER PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL)",
)
_encode = msgspec.json.Encoder().encode
_T = TypeVar("_T")


class _Label(msgspec.Struct):
    format: object = None
    game: str = ""


class Damaged(CompanionError):
    """Part of the file cannot be read. What comes before it may still be rescued."""


class InUse(CompanionError):
    pass


class SaveFile:
    """With no path the battle lives in memory."""

    def __init__(self, path: Path | None, rescuing: bool = False) -> None:
        self.path = path
        self.name = path.name if path else ""
        self._version, self._game = VERSIONS["battle"], ""  # until the header is read
        with self._explained():
            self._db = sqlite3.connect(path or ":memory:", isolation_level=None, timeout=0)
        try:
            with self._explained():
                # This lets SQLite read a file that is shorter than its own header says.
                self._db.execute(f"PRAGMA writable_schema={int(rescuing)}")
                # Holding the lock keeps a second instance out; the system frees it when we die.
                for pragma in ("locking_mode=EXCLUSIVE", "synchronous=FULL", "secure_delete=ON"):
                    self._db.execute(f"PRAGMA {pragma}")
        except CompanionError:
            self._db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @staticmethod
    def log_of(path: Path) -> Path:
        """Holds the latest events of a battle that is open, or that was open at a crash."""
        return path.with_name(f"{path.name}-wal")

    @staticmethod
    def check_not_in_use(path: Path) -> None:
        try:
            with SaveFile(path) as file:
                file.header()
        except InUse:
            raise
        except CompanionError:
            return

    @staticmethod
    def discard(path: Path) -> None:
        if path.exists():
            SaveFile.check_not_in_use(path)
        for part in (path, SaveFile.log_of(path)):
            with suppress(OSError):
                part.unlink()

    def create(self, header: Header, envelopes: Sequence[bytes]) -> None:
        with self._transaction():
            self._db.execute(f"PRAGMA application_id={_APPLICATION_ID}")
            for statement in _SCHEMA:
                self._db.execute(statement)
            self._put_header(header)
            self._db.executemany("INSERT INTO envelopes VALUES (?, ?)", enumerate(envelopes))
        with self._explained():
            self._db.execute("PRAGMA journal_mode=WAL")

    def header(self) -> Header:
        with self._explained():
            if self._db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise CompanionError(tr("{name} is not a saved battle.", name=self.name))
            body = _checked(self._db.execute("SELECT body, crc FROM header").fetchone())
            label = msgspec.json.decode(body, type=_Label)
            self._version, self._game = version_of("battle", {"format": label.format}, self.name), label.game
            return self._decoded(body, Header)

    def events(self) -> Iterator[Event]:
        query = "SELECT number, body, crc FROM events ORDER BY number"
        # A cursor left open would keep the file locked after it is closed.
        with self._explained(), closing(self._db.execute(query)) as rows:
            for expected, (number, *row) in enumerate(rows, 1):
                if number != expected:
                    raise sqlite3.DatabaseError("an event is missing")
                yield self._decoded(_checked(row), Event)

    def event(self, number: int) -> Event | None:
        """One at a time, for a rescue: reading ahead would trip over the damage too early."""
        with self._explained():
            row = self._db.execute("SELECT body, crc FROM events WHERE number = ?", (number,)).fetchone()
            return self._decoded(_checked(row), Event) if row else None

    def draft(self) -> Draft | None:
        with self._explained():
            row = self._db.execute("SELECT CAST(body AS BLOB) FROM draft").fetchone()
            return self._decoded(row[0] or b"", Draft) if row else None

    def envelope(self, seat: int) -> bytes:
        with self._explained():
            row = self._db.execute("SELECT body FROM envelopes WHERE seat = ?", (seat,)).fetchone()
            if not row or not isinstance(row[0], bytes):
                raise sqlite3.DatabaseError("an envelope is missing")
            return row[0]

    def write(
        self, events: Sequence[Event], draft: Draft | None, envelopes: Mapping[int, bytes] | None = None
    ) -> None:
        """All of it or none of it."""
        self._migrate()
        with self._transaction():
            for body in map(_encode, events):
                self._db.execute("INSERT INTO events (body, crc) VALUES (?, ?)", (body, zlib.crc32(body)))
            if draft:
                self._db.execute("REPLACE INTO draft VALUES (1, ?)", (_encode(draft),))
            else:
                self._db.execute("DELETE FROM draft WHERE id = 1")
            for seat, body in (envelopes or {}).items():
                self._db.execute("UPDATE envelopes SET body = ? WHERE seat = ?", (body, seat))
        if envelopes:
            # An older envelope, perhaps one without a PIN, must not linger in the file or its log.
            # The write itself is safe by now, so a failure here must not be reported as its failure.
            with suppress(sqlite3.Error):
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def retitle(self, title: str) -> None:
        header = self.header()
        self._migrate()
        with self._transaction():
            self._put_header(replace(header, title=title))

    def copy_to(self, path: Path) -> None:
        """As one file. A plain copy would miss what is still in the log."""
        if self.path and path.exists() and path.samefile(self.path):
            raise CompanionError(tr("{name} cannot be exported over itself.", name=self.name))
        with self._explained(), closing(sqlite3.connect(":memory:")) as copy:
            self._db.backup(copy)
            whole = copy.serialize()
        if SaveFile.log_of(path).exists():
            SaveFile.discard(path)  # or the log of the battle that was there would be applied to this one
        write_bytes(path, whole)

    def _decoded(self, body: bytes, shape: type[_T]) -> _T:
        try:
            if self._version < VERSIONS["battle"]:
                body = _encode(lifted(msgspec.json.decode(body), shape, self._version, self._game))
            return msgspec.json.decode(body, type=shape)
        except msgspec.ValidationError:
            raise Newer(self.name) from None

    def _migrate(self) -> None:
        if self._version == VERSIONS["battle"] or not self.path:
            return
        if not (kept := self.path.with_name(f"{self.name}.v{self._version}")).exists():
            self.copy_to(kept)
        header, events = self.header(), list(self.events())
        with self._transaction():
            self._put_header(header)
            for number, body in enumerate(map(_encode, events), 1):
                self._db.execute("REPLACE INTO events VALUES (?, ?, ?)", (number, body, zlib.crc32(body)))
            if draft := self.draft():
                self._db.execute("REPLACE INTO draft VALUES (1, ?)", (_encode(draft),))
        self._version = VERSIONS["battle"]

    def _put_header(self, header: Header) -> None:
        body = _encode(replace(header, format=VERSIONS["battle"]))
        self._db.execute("REPLACE INTO header VALUES (1, ?, ?)", (body, zlib.crc32(body)))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._explain(getattr(error, "sqlite_errorcode", 0) & 0xFF, error) from None

    def _explain(self, code: int, error: Exception) -> CompanionError:
        name, folder = self.name, self.path.parent if self.path else ""
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return InUse(tr("{name} is open in another window. Close it there first.", name=name))
        if code == sqlite3.SQLITE_FULL:
            return CompanionError(
                tr("The disk is full, so that was not saved. Free some space and do it again.")
            )
        # Locking a read-only file is reported as a disk failure.
        unlockable = code == sqlite3.SQLITE_IOERR and self.path and not os.access(self.path, os.W_OK)
        if unlockable or code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            return CompanionError(
                tr(
                    "{name} cannot be saved in {folder}, which is read-only or missing.",
                    name=name,
                    folder=folder,
                )
            )
        if code == sqlite3.SQLITE_IOERR:
            return CompanionError(
                tr("The disk failed on {name}, so that was not saved. It may be full.", name=name)
            )
        if code == sqlite3.SQLITE_NOTADB:
            return CompanionError(tr("{name} is not a saved battle.", name=name))
        return Damaged(tr("{name} is damaged: {why}.", name=name, why=error))


def is_battle(path: Path) -> bool:
    if path.suffix == SUFFIX:
        return True
    try:
        with path.open("rb") as file:
            return file.read(72)[68:] == _APPLICATION_ID.to_bytes(4)
    except OSError:
        return False


def _checked(row: Sequence[object] | None) -> bytes:
    if not row or not isinstance(row[0], bytes) or zlib.crc32(row[0]) != row[1]:
        raise sqlite3.DatabaseError("a record fails its checksum")
    return row[0]
