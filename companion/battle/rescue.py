"""A battle's files as a crash or another program left them, and what can be read from them.

SQLite stops at the first flaw in its journal, and says nothing. So the journal is also played here in
full, by https://sqlite.org/fileformat.html#the_write_ahead_log, and the records' own checksums judge it.
"""

import struct
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from companion.battle.database import Damaged, Database, NotABattle, Saved
from companion.battle.events import Event
from companion.battle.savefile import journal_of
from companion.rules.errors import CompanionError
from companion.rules.words import plural, tr
from companion.storage.files import free_path, read_bytes, write_bytes

_PAGE = 4096
_JOURNAL_HEAD = struct.Struct(">16x4s4s8x")  # its two salts
_FRAME_HEAD = struct.Struct(">II4s4s8x")  # the page's number, the pages in all if it ends a commit, the salts
_T = TypeVar("_T")


class Remains:
    """Read once, so that the originals can be kept whatever SQLite then does to them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = read_bytes(path)
        self.journal = read_bytes(journal_of(path)) if journal_of(path).is_file() else b""

    def image(self, without: int = 0) -> bytes:
        """The database after all the commits of the journal, or all but the last few."""
        image, commits = bytearray(self._file), self._commits()
        most = len(self._file) + len(self.journal)
        for size, pages in commits[: max(0, len(commits) - without)]:
            if size <= most:
                image[size:] = b""
                image += bytes(size - len(image))
            for start, page in pages:
                if 0 <= start <= len(image) - _PAGE:
                    image[start : start + _PAGE] = page
        return bytes(image)

    def is_as_seen(self, trusted: bytes) -> bool:
        """Whether SQLite found all that the journal holds. A page with no place in the file is a flaw too."""
        placed = all(0 <= start < size for size, pages in self._commits() for start, _ in pages)
        return placed and trusted == self.image()

    def _commits(self) -> list[tuple[int, list[tuple[int, memoryview]]]]:
        journal, frame = memoryview(self.journal), _FRAME_HEAD.size + _PAGE
        commits, pages = [], []
        for at in range(_JOURNAL_HEAD.size, len(journal) - frame + 1, frame):
            number, count, first, second = _FRAME_HEAD.unpack_from(journal, at)
            salts = _JOURNAL_HEAD.unpack_from(journal)
            if first != salts[0] and second != salts[1]:
                continue  # left from before the journal last started over
            pages.append(((number - 1) * _PAGE, journal[at + _FRAME_HEAD.size : at + frame]))
            if count:
                commits.append((count * _PAGE, pages))
                pages = []
        return commits

    def sound(self) -> Saved | None:
        with suppress(CompanionError), Database.of_bytes(self._path, self.image()) as database:
            return database.whole()
        return None

    def keep(self, aside: Path | None = None) -> Path:
        aside = aside or free_path(self._path, f"{self._path.name}.damaged-")
        write_bytes(aside, self._file)
        if self.journal:
            write_bytes(journal_of(aside), self.journal)
        return aside

    def salvage(self, trusted: bytes | None = None) -> tuple[Saved, str]:
        """All that is sound, and how much that is. `trusted` is the database as SQLite sees it."""
        whole, shorter = self.image(), self.image(without=1)
        if trusted == shorter and not self.is_as_seen(shorter):
            # A commit cut short by the crash may look sound, and be half old and half new.
            saved, told = _salvage(self._path, [shorter], False)
            return saved, f"{told} {tr('The very last entry may be missing.')}"
        return _salvage(self._path, [whole, trusted or shorter], True)


def _salvage(path: Path, images: Sequence[bytes], hopeful: bool) -> tuple[Saved, str]:
    """Each record comes from the first image in which it is sound."""
    from companion.battle.envelope import first_envelope

    with ExitStack() as stack:
        views, headers = [], []
        for image in images:
            with suppress(Damaged, NotABattle):
                view = stack.enter_context(Database.of_bytes(path, image))
                headers.append(view.header())
                views.append(view)
        if not views:
            raise Damaged(tr("Too little is left to open it."))

        def first(read: Callable[[Database], _T]) -> _T | None:
            for view in views:
                with suppress(Damaged):
                    if found := read(view):
                        return found
            return None

        events: list[Event] = []
        while event := first(lambda view: view.event(len(events) + 1)):
            events.append(event)
        saved = Saved(headers[0], [], events)
        written, whole = first(Database.last_number) or 0, False
        with suppress(Damaged):
            views[0].check()
            whole = len(events) == written
        told = [_how_much(len(events), written, whole and hopeful)]
        if whole:
            try:
                saved.draft = views[0].draft()
            except Damaged:
                told.append(tr("The action under way must be entered again."))
        for seat, player in enumerate(saved.header.players):
            if (envelope := first(lambda view: view.envelope(len(saved.envelopes)))) is None:
                told.append(tr("{player}'s secrets were lost and must be declared aloud.", player=player))
            saved.envelopes.insert(seat, envelope or first_envelope([]))
    return saved, " ".join(told)


def _how_much(good: int, written: int, whole: bool) -> str:
    if whole:
        return plural(good, "Its {n} event was recovered.", "All {n} events were recovered.")
    text = plural(good, "It opens after {n} good event.", "It opens after {n} good events.")
    # A damaged number may be anything.
    if good < written < 100_000:
        return f"{text} " + plural(written - good, "{n} later one is lost.", "{n} later ones are lost.")
    return text
