"""A battle as SQLite holds it: the tables, their checksums, and errors that a player can act on."""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from companion.battle.events import Draft, Event, Header
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.formats import VERSIONS, Newer, lifted, version_of

APPLICATION_ID = 0x54544331  # "TTC1"
_TABLES = {
    "header": "id INTEGER PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL",
    "envelopes": "seat INTEGER PRIMARY KEY, body BLOB NOT NULL",
    "draft": "id INTEGER PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL",
    "events": "number INTEGER PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL",
}
# Holding the lock keeps a second instance out; the system frees it when we die.
# Without fullfsync, macOS leaves a commit in the drive's own cache.
_PRAGMAS = ("locking_mode=EXCLUSIVE", "synchronous=FULL", "fullfsync=ON", "secure_delete=ON")
_JOURNAL_MODE = slice(18, 20)  # in SQLite's header: 2 for a write-ahead log, which memory cannot have
_encode = msgspec.json.Encoder().encode
_T = TypeVar("_T")


class Damaged(CompanionError):
    """Part of the file cannot be read. The rest may still be rescued."""


class NotABattle(CompanionError):
    def __init__(self, name: str) -> None:
        super().__init__(tr("{name} is not a saved battle.", name=name))


class InUse(CompanionError):
    def __init__(self, name: str) -> None:
        super().__init__(tr("{name} is open in another window. Close it there first.", name=name))


class Saved(msgspec.Struct):
    """A whole battle, in today's format."""

    header: Header
    envelopes: list[bytes]
    events: list[Event] = []
    draft: Draft | None = None


class _Label(msgspec.Struct):
    format: Any = None
    game: str = ""


class Database:
    """Read the header first: it tells the version from which the other records are lifted."""

    def __init__(self, path: Path, address: str | Path, pragmas: Sequence[str] = ()) -> None:
        self._path, self._name = path, path.name
        self.version, self._game = VERSIONS["battle"], ""
        with self._explained():
            self.sql = sqlite3.connect(address, isolation_level=None, timeout=0, uri=True)
        try:
            with self._explained():
                for pragma in pragmas:
                    self.sql.execute(f"PRAGMA {pragma}")
        except CompanionError:
            self.close()
            raise

    @classmethod
    def locked(cls, path: Path) -> Self:
        return cls(path, _address(path, "mode=rw"), _PRAGMAS)

    @classmethod
    def untouched(cls, path: Path) -> Self:
        """For reading a file that has no journal, even on a disk that is read-only."""
        return cls(path, _address(path, "immutable=1"))

    @classmethod
    def of_bytes(cls, path: Path, image: bytes) -> Self:
        database, pages = cls(path, ":memory:"), bytearray(image)
        pages[_JOURNAL_MODE] = b"\1\1"
        with database._explained():
            database.sql.deserialize(pages)
            # This lets SQLite read a file that is shorter than its own header says.
            database.sql.execute("PRAGMA writable_schema=ON")
        return database

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.sql.close()

    # Reading

    def header(self) -> Header:
        with self._explained():
            if self.sql.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise NotABattle(self._name)
            body = _checked(self.sql.execute("SELECT body, crc FROM header").fetchone())
            label = msgspec.json.decode(body, type=_Label)
            self.version, self._game = version_of("battle", {"format": label.format}, self._name), label.game
            return replace(self._decoded(body, Header), format=VERSIONS["battle"])

    def whole(self) -> Saved:
        header = self.header()
        self.check()
        events = []
        query = "SELECT number, body, crc FROM events ORDER BY number"
        # A cursor left open would keep the file locked after it is closed.
        with self._explained(), closing(self.sql.execute(query)) as rows:
            for expected, (number, *row) in enumerate(rows, 1):
                if number != expected:
                    raise sqlite3.DatabaseError("an event is missing")
                events.append(self._decoded(_checked(row), Event))
        return Saved(header, [self.envelope(0), self.envelope(1)], events, self.draft())

    def check(self) -> None:
        """A page that miscounts its rows would lose events, and no checksum would fail."""
        with self._explained():
            if self.sql.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError("its pages do not add up")

    def event(self, number: int) -> Event | None:
        """One at a time, for a rescue: reading ahead would trip over the damage too early."""
        with self._explained():
            row = self.sql.execute("SELECT body, crc FROM events WHERE number = ?", (number,)).fetchone()
            return self._decoded(_checked(row), Event) if row else None

    def last_number(self) -> int:
        with self._explained():
            return int(self.sql.execute("SELECT max(number) FROM events").fetchone()[0] or 0)

    def draft(self) -> Draft | None:
        with self._explained():
            if self.version > 1:
                row = self.sql.execute("SELECT body, crc FROM draft").fetchone()
                return self._decoded(_checked(row), Draft) if row else None
            row = self.sql.execute("SELECT CAST(body AS BLOB) FROM draft").fetchone()
            try:
                return self._decoded(row[0] or b"", Draft) if row else None
            except Newer:  # it had no checksum, so what cannot be understood is damage
                raise sqlite3.DatabaseError("the action under way cannot be read") from None

    def envelope(self, seat: int) -> bytes:
        with self._explained():
            row = self.sql.execute("SELECT body FROM envelopes WHERE seat = ?", (seat,)).fetchone()
            if not row or not isinstance(row[0], bytes):
                raise sqlite3.DatabaseError("an envelope is missing")
            return row[0]

    def image(self) -> bytes:
        """The whole database as one file. A copy of the file would miss what is still in the journal."""
        with self._explained():
            return self.sql.serialize()

    def _decoded(self, body: bytes, shape: type[_T]) -> _T:
        try:
            if self.version < VERSIONS["battle"]:
                body = _encode(lifted(msgspec.json.decode(body), shape, self.version, self._game))
            return msgspec.json.decode(body, type=shape)
        except msgspec.ValidationError:
            raise Newer(self._name) from None  # its checksum is right, so somebody meant it

    # Writing

    def fill(self, saved: Saved) -> None:
        """In place of all that it held, and in today's format."""
        with self._transaction():
            self.sql.execute(f"PRAGMA application_id={APPLICATION_ID}")
            for table, columns in _TABLES.items():
                self.sql.execute(f"DROP TABLE IF EXISTS {table}")
                self.sql.execute(f"CREATE TABLE {table} ({columns})")
            self.sql.execute("INSERT INTO header VALUES (1, ?, ?)", _record(saved.header))
            self._add(saved.events, saved.draft, dict(enumerate(saved.envelopes)))
        self.version = VERSIONS["battle"]
        self._forget_old_pages()

    def add(self, events: Sequence[Event], draft: Draft | None, envelopes: Mapping[int, bytes]) -> None:
        with self._transaction():
            self._add(events, draft, envelopes)
        if envelopes:
            self._forget_old_pages()

    def _add(self, events: Sequence[Event], draft: Draft | None, envelopes: Mapping[int, bytes]) -> None:
        for event in events:
            self.sql.execute("INSERT INTO events (body, crc) VALUES (?, ?)", _record(event))
        if draft:
            self.sql.execute("REPLACE INTO draft VALUES (1, ?, ?)", _record(draft))
        else:
            self.sql.execute("DELETE FROM draft WHERE id = 1")
        for seat, body in envelopes.items():
            self.sql.execute("REPLACE INTO envelopes VALUES (?, ?)", (seat, body))

    def _forget_old_pages(self) -> None:
        """An older envelope, perhaps one without a PIN, must not linger in the file or its journal."""
        # The write itself is safe by now, so a failure here must not be reported as its failure.
        with suppress(sqlite3.Error):
            self.sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained(), self.sql:
            self.sql.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._explain(getattr(error, "sqlite_errorcode", 0) & 0xFF, error) from None

    def _explain(self, code: int, error: Exception) -> CompanionError:
        name = self._name
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return InUse(name)
        if code == sqlite3.SQLITE_FULL:
            return CompanionError(
                tr("The disk is full, so that was not saved. Free some space and do it again.")
            )
        # Locking a read-only file is reported as a disk failure.
        unlockable = code == sqlite3.SQLITE_IOERR and not os.access(self._path, os.W_OK)
        if unlockable or code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            text = tr("{name} cannot be saved in {folder}, which is read-only or missing.")
            return CompanionError(text.format(name=name, folder=self._path.parent))
        if code == sqlite3.SQLITE_IOERR:
            return CompanionError(
                tr("The disk failed on {name}, so that was not saved. It may be full.", name=name)
            )
        if code == sqlite3.SQLITE_NOTADB:
            return NotABattle(name)
        return Damaged(tr("{name} is damaged: {why}.", name=name, why=error))


def image_of(saved: Saved) -> bytes:
    """The file of a battle. It is made in memory, so that the disk never holds half of one."""
    with Database(Path(), ":memory:") as database:
        database.fill(saved)
        image = bytearray(database.image())
    image[_JOURNAL_MODE] = b"\2\2"
    return bytes(image)


def _address(path: Path, options: str) -> str:
    return f"file:{quote(os.fsencode(path), safe='')}?{options}"


def _record(item: Header | Event | Draft) -> tuple[bytes, int]:
    body = _encode(item)
    return body, zlib.crc32(body)


def _checked(row: Sequence[object] | None) -> bytes:
    if not row or not isinstance(row[0], bytes) or zlib.crc32(row[0]) != row[1]:
        raise sqlite3.DatabaseError("a record fails its checksum")
    return row[0]
