"""The player's library: the built-in packs, and the packs and forces that they saved."""

from pathlib import Path

import msgspec

from companion.forces.packs import built_in, built_in_paths, read_pack
from companion.rules.changes import at_version
from companion.rules.errors import CompanionError
from companion.rules.force import Force
from companion.rules.pack import Pack
from companion.rules.recruit import by_id, ready_force
from companion.rules.words import slug, tr
from companion.storage.files import decode, make_folder, read_bytes, write_bytes
from companion.storage.formats import up_to_date


class Entry(msgspec.Struct, frozen=True):
    """What a picker may show: a name, and nothing of what is inside."""

    id: str
    game: str
    name: str
    built_in: bool = False


class Library:
    """Touches the disk only when asked, so that a full library does not slow the launch."""

    def __init__(self, home: Path) -> None:
        self.folder = home / "library"

    def packs(self, game: str = "") -> list[Entry]:
        shipped = [built_in(key) for key, path in built_in_paths().items() if game in ("", path.parent.name)]
        own = [read_pack(path) for path in sorted(self.folder.glob("packs/*.toml"))]
        return [
            Entry(pack.id, pack.game, pack.name, pack in shipped)
            for pack in shipped + own
            if pack.datacards and game in ("", pack.game)
        ]

    def pack(self, pack_id: str, version: str = "") -> Pack:
        path = self._path("packs", pack_id, ".toml")
        return at_version(read_pack(path) if path.exists() else built_in(pack_id), version)

    def pack_of(self, force: Force) -> Pack | None:
        try:
            return self.pack(force.source.pack, force.source.version)
        except CompanionError:
            return None

    def save_pack(self, pack: Pack) -> None:
        import tomli_w

        make_folder(self.folder / "packs")
        write_bytes(self._path("packs", pack.id, ".toml"), tomli_w.dumps(msgspec.to_builtins(pack)).encode())

    def forces(self, game: str = "") -> list[Entry]:
        saved = [read_force(path) for path in sorted(self.folder.glob("forces/*.json"))]
        return [Entry(f.id, f.game, f.name) for f in saved if game in ("", f.game)] + [
            Entry(f"{entry.id}/{ready.id}", entry.game, ready.name, True)
            for entry in self.packs(game)
            for ready in self.pack(entry.id).forces
        ]

    def force(self, force_id: str, version: str = "") -> Force:
        """A saved force, or a pack's ready one as "pack/force", at one of the pack's versions."""
        pack_id, _, ready_id = force_id.partition("/")
        if ready_id:
            pack = self.pack(pack_id, version)
            return ready_force(pack, by_id(pack.forces, ready_id, tr("ready force")))
        return read_force(self._path("forces", force_id, ".json"))

    def save_force(self, force: Force) -> None:
        make_folder(self.folder / "forces")
        write_bytes(self._path("forces", force.id, ".json"), msgspec.json.format(msgspec.json.encode(force)))

    def photo(self, name: str) -> Path:
        return self.folder / "photos" / Path(name).name

    def _path(self, folder: str, name: str, suffix: str) -> Path:
        return self.folder / folder / f"{slug(name)}{suffix}"


def read_force(path: Path) -> Force:
    try:
        document = msgspec.json.decode(decode(read_bytes(path)))
        return msgspec.convert(up_to_date("force", document, path.name, path), Force)
    except msgspec.DecodeError as error:
        raise CompanionError(tr("{name} is not a valid force: {why}", name=path.name, why=error)) from None
