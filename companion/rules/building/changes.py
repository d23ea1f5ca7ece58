"""Differences stated by path: a pack's later versions, and a player's corrections."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from companion.rules.building.force import Stored
from companion.rules.building.pack import Change, Pack
from companion.rules.building.recruit import by_id
from companion.rules.errors import CompanionError
from companion.rules.words import tr

_S = TypeVar("_S", bound=Stored)

# Empty fields are left out of a tree, so a path has to know which of them are tables.
_TABLES = ("stats", "traits", "effect", "data", "source")
_WHOLE = ("clauses", "counters")


def changed(original: _S, changes: Iterable[Change]) -> _S:
    tree = _tree(original)
    for change in changes:
        try:
            _set(tree, steps(change), _tree(change.value))
        except LookupError:
            raise CompanionError(tr("“{path}” names nothing in the pack.", path=change.path)) from None
    try:
        return msgspec.convert(tree, type(original))
    except msgspec.ValidationError as error:
        raise CompanionError(tr("A change does not fit the pack: {error}", error=error)) from None


def at_version(pack: Pack, version: str) -> Pack:
    if not version or version == pack.version:
        return pack
    later = by_id(pack.versions, version, tr("version"))
    return replace(changed(pack, later.changes), version=later.id, date=later.date)


def fitted(
    original: _S, changes: Sequence[Change], check: Callable[[_S], None] = lambda _: None
) -> tuple[_S, list[Change]]:
    """The original with every change that fits and passes the check, and the changes that do not."""

    def attempt(start: _S, some: Sequence[Change]) -> _S | None:
        try:
            check(result := changed(start, some))
        except CompanionError:
            return None
        return result

    if whole := (attempt(original, changes) if changes else original):
        return whole, []
    left = list(changes)
    # A change can depend on a later one, as a datacard does on the rule that it names.
    for _ in range(2):
        waiting, left = left, []
        for change in waiting:
            if result := attempt(original, [change]):
                original = result
            else:
                left.append(change)
    return original, left


def differences(before: _S, after: _S) -> list[Change]:
    """The smallest changes that turn one into the other, apart from the order of entries with ids."""
    return [] if before == after else list(_differences(_tree(before), _tree(after), ()))


def rebased(edited: _S, before: _S, after: _S) -> _S:
    """What was made of `before`, made of `after` instead."""
    return edited if before == after else fitted(after, differences(before, edited))[0]


def steps(change: Change) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in change.path.split("/")]


def _tree(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def _keyed(items: list[Any]) -> dict[str, Any]:
    """A list's entries by id. A second one with the same id is "id#2"."""
    seen: Counter[str] = Counter()
    keyed = {}
    for item in items:
        key = str(item.get("id", item.get("name")) if isinstance(item, dict) else item)
        seen[key] += 1
        keyed[key if seen[key] == 1 else f"{key}#{seen[key]}"] = item
    return keyed


def _differences(old: Any, new: Any, path: tuple[str, ...]) -> Iterator[Change]:
    if old == new:
        return
    name = path[-1] if path else ""
    empty: Any = {} if name in _TABLES else []
    was, now = (empty if each is None else each for each in (old, new))
    if name not in _WHOLE and isinstance(was, list) and isinstance(now, list) and _by_entry(was, now):
        was, now = _keyed(was), _keyed(now)
    if isinstance(was, dict) and isinstance(now, dict) and name not in ("effect", "data"):
        # Backwards, so that removing an entry does not renumber its namesakes.
        for key in (*now, *(key for key in reversed(was) if key not in now)):
            yield from _differences(was.get(key), now.get(key), (*path, key))
    else:
        yield Change("/".join(step.replace("~", "~0").replace("/", "~1") for step in path), new)


def _by_entry(was: list[Any], now: list[Any]) -> bool:
    """A list of words is changed word by word only if that gives the right order."""
    if any(isinstance(item, dict) for item in (*was, *now)):
        return True
    old, new = _keyed(was), _keyed(now)
    return [key for key in old if key in new] + [key for key in new if key not in old] == list(new)


def _set(node: Any, path: list[str], value: Any) -> None:
    step, *rest = path
    key: Any = step
    if isinstance(node, list):
        ids = list(_keyed(node))
        key = ids.index(step) if step in ids else len(node)
        if key == len(node) and not rest:
            node.append(None)
    elif not isinstance(node, dict):
        raise LookupError(step)
    elif rest and step not in node:
        node[step] = {} if step in _TABLES else []
    if step == "effect" and not rest and isinstance(node, dict):
        # A player's own effect, from format 1, takes the place of the clauses that the rule has since got.
        for name in _WHOLE:
            node.pop(name, None)
    if rest:
        _set(node[key], rest, value)
    elif value is not None:
        node[key] = value
    elif isinstance(node, list) or key in node:
        del node[key]
