"""The files that an import needs: among those chosen, beside them, and then in the library."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from companion.forces.importers import bounds
from companion.forces.importers.document import Node, is_xml, parse_json, parse_xml, xml_head
from companion.forces.importers.files import File, Gathering
from companion.forces.importers.links import Book
from companion.forces.importers.old_world_builder.rows import is_index
from companion.forces.importers.outfit import short_slug
from companion.forces.importers.systems import system_key
from companion.rules.errors import CompanionError
from companion.rules.words import slug, tr
from companion.storage.files import decode, is_held

SHELF = "sources"
INDEX = "old-world-builder-index"
_HEAD = 16_384  # bytes in which a file's first element must start and end
_BESIDE = (".cat", ".catz", ".gst", ".gstz", ".xml", ".json")
KINDS = ("roster", "catalogue", "gameSystem")
_JSON_ROOT = re.compile(r'"(catalogue|gameSystem)"\s*:\s*\{')


class Head(Struct, frozen=True):
    """A BattleScribe file's first element, read without the rest."""

    kind: str
    fields: Node


class _Identity(Struct, frozen=True):
    id: str = ""
    revision: float | str = 0


class _Roots(Struct, frozen=True, rename="camel"):
    catalogue: _Identity | None = None
    game_system: _Identity | None = None


def head_of(data: bytes) -> Head | None:
    document = xml_head(data[:_HEAD]) if is_xml(data) else Node({})
    return next((Head(kind, document.one(kind)) for kind in KINDS if kind in document.lists), None)


def parse(file: File) -> Node:
    return (parse_xml if is_xml(file.data) else parse_json)(file.data, file.name)


def book_of(file: File, document: Node) -> Book | None:
    kind = next((kind for kind in ("catalogue", "gameSystem") if kind in document.lists), None)
    return Book(file.name, document.one(kind), kind == "gameSystem") if kind else None


def key_of(book_id: str) -> str:
    return short_slug(system_key(book_id))


def team_key(team_id: str) -> str:
    return key_of(f"ktdash {team_id}")


def zipped(data: bytes) -> bytes:
    """As the library keeps it."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("source"), data, zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


class Sources:
    def __init__(self, library_folder: Path) -> None:
        self._shelf = library_folder / SHELF
        self._chosen: dict[str, File] = {}
        self._beside: dict[Path, dict[str, Path]] = {}
        self._books: dict[tuple[str, Path | None], Book | None] = {}
        self.used: dict[str, File] = {}  # to keep in the library, by key
        self.unreadable: dict[str, str] = {}  # why a file that was found is no use, by key

    def offer(self, key: str, file: File) -> None:
        self._chosen[key] = file

    def book(self, book_id: str, folder: Path | None) -> Book | None:
        key = key_of(book_id)
        place = (key, None if key in self._chosen else folder)
        if place not in self._books:
            self._books[place] = None
            for file in self._candidates(key, folder):
                try:
                    self._books[place] = book_of(file, parse(file))
                except CompanionError as error:
                    self.unreadable[key] = str(error)
                    continue
                self.used[key] = file
                break
        return self._books[place]

    def linked_to(self, book_id: str, file: File) -> Book | None:
        """A chosen file that was already read for another's sake."""
        key = key_of(book_id)
        return self._books.get((key, None)) if self._chosen.get(key) is file else None

    def index(self, folder: Path | None) -> Node:
        for file in self._candidates(INDEX, folder):
            with suppress(CompanionError):
                if is_index(document := parse(file)):
                    self.used[INDEX] = file
                    return document
        return Node({})

    def ktdash(self, team_id: str, folder: Path | None) -> Iterator[Node]:
        """The documents that may hold a KTDash team."""
        beside = [p for p in _listing(folder) if p.suffix.lower() == ".json" and b'"opTypes"' in _start_of(p)]
        for path in (*beside, self._shelf / f"{team_key(team_id)}.zip"):
            with suppress(CompanionError):
                yield from map(parse, Gathering().add([path]).files)

    def _candidates(self, key: str, folder: Path | None) -> Iterator[File]:
        if key in self._chosen:
            yield self._chosen[key]
        if folder and key and (path := self._in_folder(folder).get(key)):
            yield from Gathering().add([path]).files[:1]
        if key and (kept := self._shelf / f"{key}.zip").is_file():
            for file in Gathering().add([kept]).files[:1]:
                yield File(tr("A file in the library"), file.data, None, False)

    def _in_folder(self, folder: Path) -> dict[str, Path]:
        if folder not in self._beside:
            found = self._beside[folder] = {}
            revisions: dict[str, float] = {}
            for path in _listing(folder):
                if "rules-index" in slug(path.name):
                    found[INDEX] = path
                elif (head := _head_at(path)) and head.kind != "roster":
                    key, revision = key_of(head.fields["id"]), head.fields.number("revision")
                    if revision > revisions.get(key, -1):
                        found[key], revisions[key] = path, revision
        return self._beside[folder]


def _listing(folder: Path | None) -> list[Path]:
    with suppress(OSError):
        if folder:
            return sorted(path for path in folder.iterdir() if path.suffix.lower() in _BESIDE)[: bounds.FILES]
    return []


def _head_at(path: Path) -> Head | None:
    start = _start_of(path)
    if not _JSON_ROOT.search(decode(start, errors="replace")):
        return head_of(start)
    # JSON's keys come in any order, and New Recruit writes the id last.
    with suppress(CompanionError, msgspec.DecodeError, RecursionError):
        for file in Gathering().add([path]).files[:1]:
            roots = msgspec.json.decode(decode(file.data), type=_Roots)
            if root := roots.catalogue or roots.game_system:
                kind = "catalogue" if roots.catalogue else "gameSystem"
                return Head(kind, Node({"id": root.id, "revision": str(root.revision)}))
    return None


def _start_of(path: Path) -> bytes:
    if path.suffix.lower().endswith("z"):
        with suppress(CompanionError):
            return b"".join(file.data[:_HEAD] for file in Gathering().add([path]).files[:1])
    with suppress(OSError):
        if path.is_file() and not is_held(path):
            with path.open("rb") as file:
                return file.read(_HEAD)
    return b""
