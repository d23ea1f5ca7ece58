"""The player's library: the built-in packs, and the packs, forces and corrections that they saved."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from companion.forces import corrections, shelves
from companion.forces.checks import check_as_played, check_force, check_pack
from companion.forces.index import Entry, Index, force_entry, pack_entries
from companion.forces.packs import (
    built_in_paths,
    built_in_quickly,
    read_pack,
    with_includes,
    without_includes,
)
from companion.rules.building.changes import at_version, differences, fitted
from companion.rules.building.force import Force
from companion.rules.building.pack import Change, Pack
from companion.rules.building.recruit import by_id, ready_force
from companion.rules.building.refit import follow
from companion.rules.errors import CompanionError
from companion.rules.words import slug, tr

__all__ = ["Entry", "Library", "Receipt"]


class Receipt(msgspec.Struct, frozen=True):
    """What an import left in the library, under the ids that it got."""

    packs: tuple[Pack, ...]
    forces: tuple[Force, ...]
    notes: tuple[str, ...]  # for its report: corrections kept and set aside


class Library:
    """Touches the disk only when asked, so that a full library does not slow the launch."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / "library"
        self.damaged: dict[Path, str] = {}  # why the last listing passed over these files

    # Listing

    def packs(self, game: str = "") -> list[Entry]:
        entries = self.entries(game)
        with_cards = {entry.id.partition("/")[0] for entry in entries if entry.kind == "datacard"}
        return [entry for entry in entries if entry.kind == "pack" and entry.id in with_cards]

    def forces(self, game: str = "") -> list[Entry]:
        """The player's own, then the packs' ready ones."""
        return [entry for entry in self.entries(game) if entry.kind == "force"]

    def saved_forces(self) -> list[Entry]:
        """Those of the player's own that can be read."""
        found: list[Entry] = []
        for path in self._files(shelves.FORCES, ".json"):
            with suppress(CompanionError):
                found += self._index.entries((path,), partial(self._force_entries, path))
        return found

    def entries(self, game: str = "") -> list[Entry]:
        """Every force, pack and datacard. A file that cannot be read is noted in `damaged`."""
        found: list[Entry] = []
        damaged = {}

        def add(read: Callable[[], Iterable[Entry]], *files: Path) -> None:
            try:
                found.extend(self._index.entries(files, read))
            except CompanionError as error:
                damaged[files[0]] = str(error)

        for path in self._files(shelves.FORCES, ".json"):
            add(partial(self._force_entries, path), path)
        found.sort(key=lambda entry: slug(entry.name))
        shipped = [path for path in built_in_paths().values() if game in ("", path.parent.name)]
        for path in shipped + self._files(shelves.PACKS, ".json", ".toml"):
            fixes = self._place(shelves.PACK_CORRECTIONS, path.stem)
            add(partial(self._pack_entries, path, path in shipped), path, fixes)
            try:
                corrections.read_changes(fixes)
            except CompanionError as error:
                damaged[fixes] = str(error)
        self._index.save()
        self.damaged = damaged
        return [entry for entry in found if game in ("", entry.game)]

    @cached_property
    def _index(self) -> Index:
        return Index(self.folder / shelves.INDEX)

    def _files(self, shelf: str, *suffixes: str) -> list[Path]:
        paths = (self.folder / shelf).glob("[!.]*")
        return sorted(path for path in paths if path.suffix.lower() in suffixes)

    def _force_entries(self, path: Path) -> list[Entry]:
        return [force_entry(self._read_force(path))]

    def _pack_entries(self, path: Path, shipped: bool) -> list[Entry]:
        if not shipped and path != self._pack_file(path.stem):
            raise CompanionError(tr("{name} has the same name as another pack. Rename it.", name=path.name))
        pack = self.pack(path.stem)
        return [] if shipped and not pack.datacards else pack_entries(pack, shipped)

    # Packs

    def pack(self, pack_id: str, version: str = "") -> Pack:
        """With the player's corrections, which hold in every version."""
        return self._corrected(self.uncorrected(pack_id), version)

    def uncorrected(self, pack_id: str) -> Pack:
        if (path := self._pack_file(pack_id)) is None:
            return built_in_quickly(pack_id, self.home)
        pack = with_includes(shelves.read(path, Pack)) if path.suffix == ".json" else read_pack(path)
        return replace(pack, id=slug(path.stem))

    def pack_of(self, force: Force) -> Pack | None:
        for version in (force.source.version, ""):
            with suppress(CompanionError):
                pack = self.pack(force.source.pack, version)
                return pack if pack.game == force.game else None
        return None

    def corrections(self, pack_id: str) -> tuple[Sequence[Change], Sequence[Change]]:
        """All of a pack's corrections, and those of them that no longer fit."""
        if not (path := self._place(shelves.PACK_CORRECTIONS, pack_id)).exists():
            return (), ()
        base = self.uncorrected(pack_id)
        changes = corrections.read_changes(path, base.game)
        return changes, fitted(base, changes, check_as_played)[1]

    def corrected(self, pack_id: str) -> int:
        """How many corrections a pack has."""
        return len(self._changes(pack_id))

    def is_own(self, pack_id: str) -> bool:
        """Written in the app, so that an edit changes the pack itself."""
        path = self._pack_file(pack_id)
        return bool(path and path.suffix == ".json" and not self.uncorrected(pack_id).origin)

    def save_pack(self, pack: Pack) -> None:
        """An edit to a built-in or imported pack is kept as corrections. Saved forces follow it."""
        check_as_played(pack)
        path, own = self._pack_file(pack.id), shelves.encoded(without_includes(pack))
        if path is None and pack.id not in built_in_paths():
            shelves.write_all({self._place(shelves.PACKS, pack.id): own})
            return
        base = self.uncorrected(pack.id)
        if path and self.is_own(pack.id):
            followers = self._following(base, partial(self._corrected, pack))
            shelves.write_all({path: own} | followers)
        else:
            self.correct(pack.id, corrections.together(self.corrections(pack.id)[1], differences(base, pack)))

    def correct(self, pack_id: str, changes: Sequence[Change]) -> None:
        """Replaces all of a pack's corrections."""
        base = self.uncorrected(pack_id)
        followers = self._following(base, partial(self._corrected, base, changes=changes))
        path = self._place(shelves.PACK_CORRECTIONS, pack_id)
        shelves.write_all({path: corrections.changes_file(changes)} | followers)

    def _pack_file(self, pack_id: str) -> Path | None:
        """None for a built-in pack: no file can take its place."""
        if slug(pack_id) in built_in_paths():
            return None
        if (stored := self._place(shelves.PACKS, pack_id)).exists():
            return stored
        return next((p for p in self._files(shelves.PACKS, ".toml") if slug(p.stem) == slug(pack_id)), None)

    def _corrected(self, base: Pack, version: str, changes: Sequence[Change] | None = None) -> Pack:
        changes = self._changes(base.id, base.game) if changes is None else changes
        return fitted(at_version(base, version), changes, check_as_played)[0]

    def _changes(self, pack_id: str, game: str = "") -> Sequence[Change]:
        # The listing reports damaged corrections, and the pack stays playable without them.
        with suppress(CompanionError):
            return corrections.read_changes(self._place(shelves.PACK_CORRECTIONS, pack_id), game)
        return ()

    def _following(self, base: Pack, new: Callable[[str], Pack], rosters: bool = True) -> shelves.Writes:
        """The saved forces of a pack, as they are once it becomes `new(version)`."""
        writes: shelves.Writes = {}
        old, new = cache(partial(self._corrected, base)), cache(new)
        for path in self._files(shelves.FORCES, ".json"):
            with suppress(CompanionError):
                force = self._read_force(path)
                imported = self._place(shelves.AS_IMPORTED, force.id).exists()
                if (force.source.pack, force.game) == (base.id, base.game) and (rosters or not imported):
                    later = any(each.id == force.source.version for each in base.versions)
                    version = force.source.version if later else ""
                    writes[path] = shelves.encoded(follow(force, old(version), new(version)))
        return writes

    # Forces

    def force(self, force_id: str, version: str = "") -> Force:
        """A saved force, or a pack's ready one as "pack/force", at one of the pack's versions."""
        pack_id, _, ready_id = force_id.partition("/")
        if ready_id:
            pack = self.pack(pack_id, version)
            return ready_force(pack, by_id(pack.forces, ready_id, tr("ready force")))
        files = (path for path in self._files(shelves.FORCES, ".json") if slug(path.stem) == slug(force_id))
        if (path := next(files, None)) is None:
            raise CompanionError(tr("There is no saved force called “{id}”.", id=force_id))
        force = self._read_force(path)
        if version not in ("", force.source.version) and (old := self.pack_of(force)):
            return follow(force, old, self.pack(old.id, version))
        return force

    def save_force(self, force: Force) -> None:
        check_force(force)
        shelves.write_all({self._place(shelves.FORCES, force.id): shelves.encoded(force)})

    def _read_force(self, path: Path) -> Force:
        force = replace(shelves.read(path, Force), id=slug(path.stem))
        try:
            check_force(force)
        except CompanionError as error:
            raise CompanionError(tr("{name} is damaged: {why}", name=path.name, why=error)) from None
        return force

    def new_id(self, name: str) -> str:
        """For a force or pack made here. No import will arrive under it."""
        return slug(f"{slug(name)[:24]} {os.urandom(3).hex()}")

    def free_name(self, name: str) -> str:
        """Pickers show names alone, so a new force gets one that no other has."""
        taken = {entry.name for entry in self.forces()}
        names = (f"{name} {n}" if n > 1 else name for n in range(1, len(taken) + 2))
        return next(each for each in names if each not in taken)

    # Importing

    def store(
        self, packs: Iterable[Pack] = (), forces: Iterable[Force] = (), beside: shelves.Writes | None = None
    ) -> Receipt:
        """All or nothing. An id that is here already is a re-import, and its corrections are kept.

        `beside` are further files for the same write.
        """
        writes = dict(beside or {})
        notes: list[str] = []
        stored: dict[str, Pack] = {}
        for pack in packs:
            stored[pack.id] = self._store_pack(pack, writes, notes)
        kept = []
        for force in forces:
            check_force(force)
            source = force.source
            if source.pack in stored:
                source = replace(source, pack=stored[source.pack].id)
            fresh = replace(force, id=slug(force.id), source=source)
            if not self._place(shelves.AS_IMPORTED, fresh.id).exists():
                self._displace(self._place(shelves.FORCES, fresh.id), fresh.name, writes, notes)
            try:
                force, lines, files = corrections.reimported(self.folder, fresh)
            except CompanionError as error:
                raise CompanionError(tr("{why} Delete it in the library first.", why=error)) from None
            kept.append(force)
            notes += lines
            writes |= files
        shelves.write_all(writes)
        return Receipt(tuple(stored.values()), tuple(kept), tuple(notes))

    def _store_pack(self, pack: Pack, writes: shelves.Writes, notes: list[str]) -> Pack:
        whole = with_includes(pack)
        check_pack(whole)
        for pack_id in (slug(pack.id), slug(f"{pack.id} imported"), slug(f"{pack.id} {pack.game}")):
            old, path = None, self._pack_file(pack_id)
            with suppress(CompanionError):
                old = self.uncorrected(pack_id)
            if pack_id not in built_in_paths() and (old is None or old.game == pack.game):
                break
        origin = pack.origin or tr("Imported")
        whole = replace(whole, id=pack_id, origin=origin)
        if path and (old is None or not old.origin or path.suffix != ".json"):
            self._displace(path, pack.name, writes, notes)
        changes = corrections.read_changes(self._place(shelves.PACK_CORRECTIONS, pack_id), pack.game)
        corrected, misfits = fitted(whole, changes, check_as_played)
        notes += corrections.report(pack.name, changes, misfits)
        if old and old != whole:
            writes |= self._following(old, partial(self._corrected, whole), rosters=False)
        writes[self._place(shelves.PACKS, pack_id)] = shelves.encoded(
            replace(pack, id=pack_id, origin=origin)
        )
        return corrected

    def _displace(self, path: Path, name: str, writes: shelves.Writes, notes: list[str]) -> None:
        """An import never overwrites what only the player has."""
        from companion.forces.backup import binned

        if path.exists():
            writes |= binned(self.folder, [path], name) | {path: None}
            notes.append(tr("{name} replaced one of your own, which is now under Deleted.", name=name))

    # Deleting and photos

    def delete(self, entry: Entry) -> None:
        """Into the bin, from where `companion.forces.backup.undelete` brings it back."""
        if entry.kind == "pack":
            path = self._pack_file(entry.id)
        else:
            files = self._files(shelves.FORCES, ".json") if "/" not in entry.id else []
            path = next((each for each in files if slug(each.stem) == entry.id), None)
        if path is None:
            raise CompanionError(tr("{name} is part of the app or of a pack, so it stays.", name=entry.name))
        self.delete_file(path, entry.name)

    def delete_file(self, path: Path, name: str) -> None:
        from companion.forces.backup import binned

        files = [path, *(self._place(shelf, path.stem) for shelf in shelves.BESIDE.get(path.parent.name, ()))]
        shelves.write_all(binned(self.folder, files, name) | dict.fromkeys(files))

    def photo(self, name: str) -> Path:
        return self.folder / shelves.PHOTOS / Path(name).name

    def add_photo(self, picture: bytes, suffix: str) -> str:
        """Keeps a copy, and returns the name for `Unit.photo`."""
        from hashlib import sha256

        name = f"{sha256(picture).hexdigest()[:20]}{suffix}"
        shelves.write_all({self.photo(name): picture})
        return name

    def _place(self, shelf: str, item_id: str) -> Path:
        return shelves.place(self.folder, shelf, item_id)
