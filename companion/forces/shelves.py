"""The library's files: where each lies, reading one, and writing several as one step."""

import os
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec

from companion import __version__
from companion.rules.building.force import Force, Stored
from companion.rules.building.pack import Change, Pack
from companion.rules.errors import CompanionError
from companion.rules.words import slug, tr
from companion.storage.files import (
    decode,
    draft_of,
    flush_folder,
    make_folder,
    read_bytes,
    sweep,
    write_bytes,
    write_draft,
)
from companion.storage.formats import up_to_date

PACKS, FORCES, PHOTOS, BIN = "packs", "forces", "photos", "bin"
PACK_CORRECTIONS = "pack-corrections"
FORCE_CORRECTIONS = "force-corrections"  # only those that no longer fit: the others are in the force
AS_IMPORTED = "forces-as-imported"
INDEX = "index.json"

# The shelves whose files belong to the pack or force of the same name.
BESIDE = {PACKS: (PACK_CORRECTIONS,), FORCES: (AS_IMPORTED, FORCE_CORRECTIONS)}

Writes = dict[Path, bytes | None]  # none removes the file


class Corrections(Stored, frozen=True):
    format: int
    changes: tuple[Change, ...] = ()


class _Versioned(msgspec.Struct):
    format: int


_slug = lru_cache(maxsize=4096)(slug)
_T = TypeVar("_T", Pack, Force, Corrections)
_KINDS: dict[type, str] = {Pack: "pack", Force: "force", Corrections: "corrections"}


def place(folder: Path, shelf: str, item_id: str) -> Path:
    path = folder / shelf / f"{slug(item_id)}.json"
    return force_files(folder).get(slug(item_id), path) if shelf == FORCES and not path.exists() else path


def force_files(folder: Path) -> dict[str, Path]:
    """By id. A file may have any name, as "mine (1).json" has, and no two get the same id."""
    paths = sorted(path for path in (folder / FORCES).glob("[!.]*") if path.suffix.lower() == ".json")
    ids = {path: _slug(path.stem) for path in paths}
    found = {each: path for path, each in ids.items() if path.name == f"{each}.json"}
    for path, each in ids.items():
        if not each or found.setdefault(each, path) != path:
            found[slug(f"{each} {zlib.crc32(os.fsencode(path.name)):08x}")] = path
    return found


def stamp_of(paths: Iterable[Path]) -> str:
    """Differs once any of the files, or the app, has changed."""
    stamps = [__version__]
    for path in paths:
        try:
            found = path.stat()
            stamps.append(f"{found.st_mtime_ns}:{found.st_size}:{found.st_ino}")
        except OSError:
            stamps.append("-")
    return " ".join(stamps)


def read(path: Path, kind: type[_T], game: str = "") -> _T:
    """Corrections do not name their game, which a migration needs."""
    return parse(read_bytes(path), path.name, kind, game)


def parse(data: bytes, name: str, kind: type[_T], game: str = "") -> _T:
    try:
        document = msgspec.json.decode(decode(data, name))
        return msgspec.convert(up_to_date(_KINDS[kind], document, name, kind, game), kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise CompanionError(tr("{name} is damaged: {why}", name=name, why=error)) from None


def encoded(item: Stored) -> bytes:
    return msgspec.json.format(msgspec.json.encode(item), indent=1)


def write_all(writes: Mapping[Path, bytes | None]) -> None:
    """All or nothing. Every file is written in full beside its place before the first one is moved in."""
    before = {path: read_bytes(path) if path.is_file() else None for path in writes}
    due = {path: data for path, data in writes.items() if data != before[path]}
    due = _older_versions(due, before) | due
    drafts = {path: draft_of(path) for path in due}
    done: list[Path] = []
    try:
        for path, data in due.items():
            if data is not None:
                make_folder(path.parent)
                write_draft(drafts[path], data)
        # Removals come last, so that a power cut leaves too much rather than too little.
        for path in sorted(due, key=lambda each: due[each] is None):
            if due[path] is None:
                path.unlink()
            else:
                drafts[path].replace(path)
            done.append(path)
        for folder in {path.parent for path in done}:
            flush_folder(folder)
            sweep(folder)
    except OSError as error:
        _put_back({each: before.get(each) for each in done})
        raise CompanionError(tr("Cannot write {path}: {why}.", path=path, why=error.strerror)) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _older_versions(due: Writes, before: Writes) -> Writes:
    """A copy of each file that is about to be written in a newer format for the first time."""
    copies: Writes = {}
    for path, data in due.items():
        if (
            data
            and path.suffix == ".json"
            and (old := before[path])
            and 0 < (version := _format(old)) < _format(data)
        ):
            copies[path.with_name(f"{path.name}.v{version}")] = old
    return {path: data for path, data in copies.items() if not path.exists()}


def _format(data: bytes) -> int:
    with suppress(msgspec.DecodeError, RecursionError, CompanionError):
        return msgspec.json.decode(decode(data), type=_Versioned).format
    return 0


def _put_back(files: Writes) -> None:
    for path, data in files.items():
        with suppress(OSError, CompanionError):
            if data is None:
                path.unlink()
            else:
                write_bytes(path, data)
