"""Units as the first release stored them, which left their troop type and posts to their names."""

from typing import Any

import msgspec
from msgspec.structs import replace

from companion.rules.building.pack import Kit
from companion.rules.ranked.naming import SPENT, TRAITS, book_of, typed
from companion.rules.words import slug

_READ = ("id", "name", "profiles", "gear", "keywords", "traits", "troop_type", "posts", "command", "wizard")


def with_parts(document: dict[str, Any], game_id: str) -> dict[str, Any]:
    """A unit, datacard or choice as the first release stored it."""
    if host := document.get("traits", {}).get("part_of"):
        traits = {name: value for name, value in document["traits"].items() if name != "part_of"}
        document = document | {"attached_to": host, "traits": traits}
    if (book := book_of(game_id)) is None:
        return document
    rules = [{"id": each} if isinstance(each, str) else each for each in document.get("rules", ())]
    try:
        fields = {key: document[key] for key in (*_READ, "armour") if key in document}
        old = msgspec.convert(fields | {"rules": [rule["id"] for rule in rules]}, Kit)
    except msgspec.ValidationError:
        return document  # decoding it will name the fault
    kit = typed(book, old, {r["id"]: r.get("counts_as") or r["name"] for r in rules if "name" in r})
    whole = "stats" in document or any(part.role == "main" for part in kit.profiles)
    if whole and not kit.troop_type and "chariot" in kit.name.lower():
        kit = replace(kit, troop_type=(book.troop_type("Chariot") or book.types[0]).name)
    new: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(replace(kit, rules=())))
    return {key: value for key, value in document.items() if key not in fields} | new


def to_parts(change: dict[str, Any], game_id: str) -> dict[str, Any]:
    """A correction to a trait, keyword or gear that has become a field."""
    if (book := book_of(game_id)) is None:
        return change
    *start, field, word = ["", *str(change["path"]).split("/")]
    value = change.get("value")
    if field == "traits" and word in TRAITS:
        if value is not None:
            value = getattr(typed(book, Kit(id="", name="", traits={word: value})), TRAITS[word], value)
        return {"path": "/".join((*start[1:], TRAITS[word])), "value": value}
    if field in ("gear", "keywords") and SPENT.fullmatch(slug(word)):
        kit = typed(book, Kit(id="", name="", keywords=(word,)))
        for name, found in (("posts", kit.posts), ("command", kit.command)):
            if found:
                return {"path": "/".join((*start[1:], name, found[0])), "value": value and found[0]}
    return change
