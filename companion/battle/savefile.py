"""One SQLite file for each battle. Every write is on the disk before it returns."""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from companion.battle.events import Draft, Event, Header
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.formats import up_to_date

SUFFIX = ".battle"
_APPLICATION_ID = 0x54544331  # "TTC1"
_SCHEMA = (
    "CREATE TABLE header (id INTEGER PRIMARY KEY, body BLOB NOT NULL)",
    "CREATE TABLE envelopes (seat INTEGER PRIMARY KEY, body BLOB NOT NULL)",
    "CREATE TABLE draft (id INTEGER PRIMARY KEY, body BLOB NOT NULL)",
    "CREATE TABLE events (number INTEGER PRIMARY KEY, body BLOB NOT NULL, crc INTEGER NOT NULL)",
)
_encode = msgspec.json.Encoder().encode


class SaveFile:
    """With no path the battle lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.name = path.name if path else ""
        with self._explained():
            self._db = sqlite3.connect(path or ":memory:", isolation_level=None, timeout=0)
            try:
                # Holding the lock keeps a second instance out; the system frees it when we die.
                for pragma in ("locking_mode=EXCLUSIVE", "synchronous=FULL", "secure_delete=ON"):
                    self._db.execute(f"PRAGMA {pragma}")
            except sqlite3.Error:
                self._db.close()
                raise

    def create(self, header: Header, envelopes: Sequence[bytes]) -> None:
        with self._explained():
            self._db.execute("PRAGMA journal_mode=WAL")
        with self._transaction():
            self._db.execute(f"PRAGMA application_id={_APPLICATION_ID}")
            for statement in _SCHEMA:
                self._db.execute(statement)
            self._db.execute("INSERT INTO header VALUES (1, ?)", (_encode(header),))
            self._db.executemany("INSERT INTO envelopes VALUES (?, ?)", enumerate(envelopes))

    def read(self) -> tuple[Header, list[Event], Draft | None]:
        with self._explained():
            if self._db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise CompanionError(tr("{name} is not a saved battle.", name=self.name))
            (body,) = self._db.execute("SELECT body FROM header").fetchone()
            header = msgspec.convert(up_to_date("battle", msgspec.json.decode(body), self.name), Header)
            decode, events = msgspec.json.Decoder(Event).decode, []
            for body, crc in self._db.execute("SELECT body, crc FROM events ORDER BY number"):
                if zlib.crc32(body) != crc:
                    raise sqlite3.DatabaseError("an event fails its checksum")
                events.append(decode(body))
            row = self._db.execute("SELECT body FROM draft").fetchone()
            return header, events, msgspec.json.decode(row[0], type=Draft) if row else None

    def write(
        self, events: Sequence[Event], draft: Draft | None, envelopes: Mapping[int, bytes] | None = None
    ) -> None:
        """All of it or none of it."""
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
            with self._explained():
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def envelope(self, seat: int) -> bytes:
        with self._explained():
            return bytes(self._db.execute("SELECT body FROM envelopes WHERE seat = ?", (seat,)).fetchone()[0])

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, msgspec.DecodeError) as error:
            raise CompanionError(
                tr("Cannot use the battle {name}: {why}.", name=self.name, why=error)
            ) from None
