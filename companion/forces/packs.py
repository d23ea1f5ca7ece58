"""Reading packs from TOML, and checking that they hold together."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from companion.rules.changes import at_version
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.pack import Pack
from companion.rules.recruit import ready_force, showcase
from companion.rules.words import tr
from companion.storage.files import decode, read_bytes
from companion.storage.formats import up_to_date
from companion.storage.home import resource


@cache
def built_in_paths() -> dict[str, Path]:
    """By pack id. Each lies in a folder named after its game."""
    return {path.stem: path for path in sorted(resource("packs").glob("*/*.toml"))}


@cache
def built_in(pack_id: str) -> Pack:
    """Checked by the tests, so that a launch need not do it."""
    if pack_id not in built_in_paths():
        raise CompanionError(tr("There is no built-in pack called “{id}”.", id=pack_id))
    path = built_in_paths()[pack_id]
    return with_includes(parse_pack(read_bytes(path), path.name))


def read_pack(path: Path) -> Pack:
    pack = with_includes(parse_pack(read_bytes(path), path.name))
    try:
        check_pack(pack)
    except CompanionError as error:
        raise CompanionError(f"{path.name}: {error}") from None
    return pack


def parse_pack(data: bytes, name: str) -> Pack:
    try:
        return msgspec.convert(up_to_date("pack", tomllib.loads(decode(data)), name), Pack)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise CompanionError(tr("{name} is not a valid pack: {why}", name=name, why=error)) from None


def with_includes(pack: Pack) -> Pack:
    """A pack's own entries win over included ones of the same id."""
    for shared in map(built_in, pack.includes):
        own = {item.id for items in (pack.weapons, pack.options, pack.rules) for item in items}
        pack = replace(
            pack,
            weapons=pack.weapons + tuple(w for w in shared.weapons if w.id not in own),
            options=pack.options + tuple(o for o in shared.options if o.id not in own),
            rules=pack.rules + tuple(r for r in shared.rules if r.id not in own),
            data=shared.data | pack.data,
        )
    return pack


def check_pack(pack: Pack) -> None:
    vocabulary = game(pack.game).vocabulary
    for version in (pack, *(at_version(pack, later.id) for later in pack.versions)):
        for rule in version.rules:
            try:
                if rule.effect:
                    msgspec.convert(rule.effect, vocabulary)
            except msgspec.ValidationError as error:
                raise CompanionError(
                    tr("The effect of {rule} is not understood: {why}", rule=rule.name, why=error)
                ) from None
        for card in version.datacards:
            showcase(version, card)
        for ready in version.forces:
            ready_force(version, ready)
