"""Differences stated by path: a pack's later versions, and a player's corrections."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.rules.errors import CompanionError
from companion.rules.pack import Change, Pack
from companion.rules.recruit import by_id
from companion.rules.words import tr


def changed(pack: Pack, changes: Iterable[Change]) -> Pack:
    tree = msgspec.json.decode(msgspec.json.encode(pack))
    for change in changes:
        try:
            _set(tree, change.path.split("/"), change.value)
        except LookupError:
            raise CompanionError(tr("“{path}” names nothing in the pack.", path=change.path)) from None
    try:
        return msgspec.convert(tree, Pack)
    except msgspec.ValidationError as error:
        raise CompanionError(tr("A change does not fit the pack: {error}", error=error)) from None


def at_version(pack: Pack, version: str) -> Pack:
    if not version or version == pack.version:
        return pack
    later = by_id(pack.versions, version, tr("version"))
    return replace(changed(pack, later.changes), version=later.id, date=later.date)


def _set(node: Any, path: list[str], value: Any) -> None:
    step, *rest = path
    key: Any = step
    if isinstance(node, list):
        ids = [item.get("id") if isinstance(item, dict) else item for item in node]
        key = ids.index(step) if step in ids else len(node)
        if key == len(node) and not rest:
            node.append(None)
    elif not isinstance(node, dict):
        raise LookupError(step)
    elif rest and step not in node:
        # Empty fields are left out of the tree.
        node[step] = {} if step in ("stats", "traits", "effect", "data") else []
    if rest:
        _set(node[key], rest, value)
    elif value is not None:
        node[key] = value
    elif isinstance(node, list) or key in node:
        del node[key]
