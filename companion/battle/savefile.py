"""One file for each battle. Every write is on the disk before it returns.

The whole battle is also kept in memory, to be written again if another program takes the file away.
"""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from companion.battle.database import APPLICATION_ID, Damaged, Database, InUse, NotABattle, Saved, image_of
from companion.battle.events import Draft, Event, Header
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage import files
from companion.storage.formats import VERSIONS

if TYPE_CHECKING:
    from companion.battle.rescue import Remains

__all__ = ["SUFFIX", "InUse", "SaveFile", "header_of", "is_battle", "journal_of", "read_only"]

SUFFIX = ".battle"
_State = tuple[int, int, int] | None


class SaveFile:
    """With no path the battle lives in memory. A file is opened, and mended if need be, on first use."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.notice = ""  # what befell the file, until somebody tells the players
        self._database: Database | None = None
        self._held: files.Identity | None = None
        self._watched = ("", "")  # the file and its journal
        self._as_left: tuple[_State, _State] | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            self.keep()
        except CompanionError as error:
            self.tell(tr("This battle's file is gone, and could not be written again. {why}", why=error))
        self._closed = True
        self._let_go()

    @staticmethod
    def discard(path: Path) -> None:
        _check_not_in_use(path)
        for part in (path, journal_of(path)):
            with suppress(OSError):
                part.unlink()

    # Reading

    def header(self) -> Header:
        return self._saved.header

    def events(self) -> Iterator[Event]:
        return iter(self._saved.events)

    def draft(self) -> Draft | None:
        return self._saved.draft

    def envelope(self, seat: int) -> bytes:
        return self._saved.envelopes[seat]

    @cached_property
    def _saved(self) -> Saved:
        assert self.path, "a battle in memory is created, not opened"
        path, remains, trusted = self.path, None, None
        if files.is_held(path):
            raise InUse(path.name)
        if journal_of(path).exists():
            remains = _remains(path)
        try:
            database = self._take_hold(path)
            if remains and remains.journal and not remains.is_as_seen(trusted := database.image()):
                raise Damaged(tr("{name} is damaged.", name=journal_of(path).name))
            return database.whole()
        except (Damaged, NotABattle) as damage:
            return self._rescue(path, damage, remains, trusted)
        except BaseException:
            self._let_go()
            raise

    def _rescue(
        self, path: Path, damage: CompanionError, remains: "Remains | None", trusted: bytes | None
    ) -> Saved:
        aside = None
        try:
            if remains and remains.journal:
                aside = remains.keep()  # closing the database empties the journal
        finally:
            self._let_go()
        remains = remains or _remains(path)
        try:
            saved, told = remains.salvage(trusted)
        except Damaged as error:
            kept = tr("The original is kept as {name}.", name=aside.name) if aside else tr("It is unchanged.")
            raise damage if isinstance(damage, NotABattle) else Damaged(f"{damage} {error} {kept}") from None
        aside = aside or remains.keep()
        self._write_whole(path, saved)
        text = tr("This battle's file was damaged. {how_much} The original is kept as {name}.")
        self.tell(text.format(how_much=told, name=aside.name))
        return saved

    # Writing

    def create(self, header: Header, envelopes: Sequence[bytes]) -> None:
        saved = Saved(header, list(envelopes))
        if self.path:
            if self.path.exists():
                raise CompanionError(tr("There is a file called {name} already.", name=self.path.name))
            try:
                self._write_whole(self.path, saved)
            except CompanionError:
                SaveFile.discard(self.path)
                raise
        self._saved = saved

    def write(
        self, events: Sequence[Event], draft: Draft | None, envelopes: Mapping[int, bytes] | None = None
    ) -> None:
        """All of it or none of it."""
        saved = self._saved
        if database := self._ready():
            try:
                database.add(events, draft, envelopes or {})
            finally:
                self._note_own_write()
        saved.events += events
        saved.draft = draft
        for seat, envelope in (envelopes or {}).items():
            saved.envelopes[seat] = envelope

    def retitle(self, title: str) -> None:
        saved = replace(self._saved, header=replace(self.header(), title=title))
        if database := self._ready():
            self._fill(database, saved)
        self._saved = saved

    def copy_to(self, path: Path) -> None:
        """As one file, in today's format."""
        saved = self._saved
        if self.path and path.exists() and self.path.exists() and path.samefile(self.path):
            raise CompanionError(tr("{name} cannot be exported over itself.", name=self.path.name))
        _put(path, saved)

    def _ready(self) -> Database | None:
        """Nothing but a write migrates a file, so that reading leaves it to the version that made it."""
        if self._closed:
            raise CompanionError(tr("This battle has been closed."))
        self.keep()
        if (database := self._database) and self.path and database.version < VERSIONS["battle"]:
            kept, image = self.path.with_name(f"{self.path.name}.v{database.version}"), database.image()
            if not kept.exists():
                files.write_bytes(kept, image)
            elif files.read_bytes(kept) != image:
                files.write_bytes(files.free_path(kept, f"{kept.name}-"), image)
            self._fill(database, self._saved)
        return database

    def _fill(self, database: Database, saved: Saved) -> None:
        try:
            database.fill(saved)
        finally:
            self._note_own_write()

    # Other programs

    def keep(self) -> None:
        """Writes the battle again if its file was deleted, replaced or changed. Else it costs two `stat`s."""
        if self.path and not self._closed and "_saved" in vars(self) and self._state() != self._as_left:
            self._write_again(self.path)

    def _write_again(self, path: Path) -> None:
        same_file, saved = self._held and self._held == files.identity(path), self._saved
        self._as_left = None
        if self._held:
            files.release(self._held)
        # Closing may write into whatever has taken the file's place, so that is read first.
        found = _remains(path) if path.is_file() and not files.is_held(path) else None
        self._let_go()
        files.make_folder(path.parent)
        told = tr("This battle's file was deleted or replaced by another program. It has been written again.")
        try:
            _check_not_in_use(path)
        except InUse:
            path = files.free_path(path, f"{path.stem}-", SUFFIX)
            told += " " + tr("Another window has a copy open, so this one is now {name}.", name=path.name)
        else:
            if found and (other := found.sound()) == saved and same_file:
                told = ""  # it was only touched
            elif found and not (other and _is_earlier(other, saved)):
                aside = found.keep(files.free_path(path, f"{path.stem}-", SUFFIX) if other else None)
                told += " " + tr("What was in its place is kept as {name}.", name=aside.name)
        self._write_whole(path, saved)
        self.path = path
        self.tell(told)

    def _write_whole(self, path: Path, saved: Saved) -> None:
        _put(path, saved)
        self._take_hold(path)

    def _take_hold(self, path: Path) -> Database:
        self._database = database = Database.locked(path)  # the pragmas read it, which takes the lock
        self._held = files.hold(path)
        self._watched = (str(path), str(journal_of(path)))
        self._as_left = self._state()
        return database

    def _let_go(self) -> None:
        if self._database:
            self._database.close()
        if self._held:
            files.release(self._held)
        self._database = self._held = self._as_left = None

    def _state(self) -> tuple[_State, _State]:
        return _state(self._watched[0]), _state(self._watched[1])

    def _note_own_write(self) -> None:
        """Unless the file went during that very write: then the next look must find it gone."""
        (file, journal), was = self._state(), self._as_left
        stayed = was and was[0] and file and file[0] == was[0][0] and (journal or not was[1])
        self._as_left = (file, journal) if stayed else None

    def tell(self, text: str) -> None:
        if text not in self.notice:
            self.notice = f"{self.notice} {text}".strip()


def journal_of(path: Path) -> Path:
    """Holds the latest events of a battle that is open, or that was open at a crash."""
    return path.with_name(f"{path.name}-wal")


def header_of(path: Path) -> Header:
    """Changes nothing on the disk."""
    if files.is_held(path):
        raise InUse(path.name)
    with suppress(Damaged, NotABattle), Database.untouched(path) as database:
        if not journal_of(path).exists():
            return database.header()
    with Database.of_bytes(path, _remains(path).image()) as database:
        return database.header()


def read_only(path: Path) -> SaveFile:
    """A copy in memory of all that is sound. Changes nothing on the disk."""
    header_of(path)  # for the reason, if there is nothing to read
    remains, copy = _remains(path), SaveFile(None)
    if (saved := remains.sound()) is None:
        saved, told = remains.salvage()
        copy.tell(tr("This battle's file is damaged. {how_much}", how_much=told))
    copy._saved = saved
    return copy


def is_battle(path: Path) -> bool:
    if path.suffix == SUFFIX or files.is_held(path):
        return True
    try:
        with path.open("rb") as file:
            return file.read(72)[68:] == APPLICATION_ID.to_bytes(4)
    except OSError:
        return False


def _put(path: Path, saved: Saved) -> None:
    _check_not_in_use(path)
    with suppress(OSError):
        journal_of(path).unlink()  # or the journal of what was there would be applied to this one
    files.write_bytes(path, image_of(saved))


def _check_not_in_use(path: Path) -> None:
    if files.is_held(path):
        raise InUse(path.name)
    try:
        if path.is_file():
            Database.locked(path).close()
    except InUse:
        raise
    except CompanionError:
        return


def _is_earlier(other: Saved, saved: Saved) -> bool:
    return other.header == saved.header and other.events == saved.events[: len(other.events)]


def _remains(path: Path) -> "Remains":
    from companion.battle.rescue import Remains

    return Remains(path)


def _state(path: str) -> _State:
    try:
        found = os.stat(path)  # noqa: PTH116  (twice on each input, and Path.stat is slower)
    except OSError:
        return None
    # Windows dates an open file's writes late, but lets nobody delete or replace it.
    return found.st_ino, found.st_size, 0 if sys.platform == "win32" else found.st_mtime_ns
