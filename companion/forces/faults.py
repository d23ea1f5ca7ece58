"""A validator's complaint about a typed document, in the words of the person who typed it."""

import re
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import inspect as shape

from companion.rules.words import later, tr

_TYPES = {
    "str": later("text in quotes"),
    "int": later("a whole number"),
    "float": later("a number"),
    "bool": later("true or false"),
    "array": later("a list in [ ]"),
    "object": later("a table in { }"),
}


def fault(error: msgspec.ValidationError, document: Any, kind: type) -> str:
    """ "datacards › diver: “nmae” is not a known key. Did you mean “name”?" """
    what, _, path = str(error).partition(" - at `$")
    where, expected = [], shape.type_info(kind)
    for key, place in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        try:
            document = document[key or int(place)]
        except (LookupError, TypeError):
            break
        name = document.get("id") or document.get("name") if isinstance(document, dict) else None
        where.append(key or str(name or int(place) + 1))
        expected = _inside(_plain(expected), key)
    text = _told(what, _plain(expected))
    return f"{' › '.join(where)}: {text}" if where else text


def _plain(kind: shape.Type) -> shape.Type:
    if isinstance(kind, shape.Metadata):
        return _plain(kind.type)
    if isinstance(kind, shape.UnionType):
        return next((each for each in kind.types if isinstance(each, shape.StructType)), kind.types[0])
    return kind


def _inside(kind: shape.Type, key: str) -> shape.Type:
    if isinstance(kind, shape.StructType):
        return next((field.type for field in kind.fields if field.encode_name == key), kind)
    return kind.item_type if isinstance(kind, shape.CollectionType) else kind


def _told(what: str, kind: shape.Type) -> str:
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", what, re.DOTALL):
        keys = [field.encode_name for field in kind.fields] if isinstance(kind, shape.StructType) else []
        guesses = [tr("Did you mean “{key}”?", key=key) for key in get_close_matches(found[1], keys, 1)]
        return " ".join((tr("“{key}” is not a known key.", key=found[1]), *guesses))
    if found := re.fullmatch(r"Object missing required field `(.*)`", what):
        return tr("“{key}” is missing.", key=found[1])
    if (found := re.fullmatch(r"Invalid enum value '(.*)'", what)) and isinstance(kind, shape.LiteralType):
        known = ", ".join(filter(None, map(str, kind.values)))
        return tr("“{word}” is not one of: {known}.", word=found[1], known=known)
    if (found := re.match(r"Expected `(\w+).*, got ", what)) and found[1] in _TYPES:
        return tr("this must be {kind}.", kind=tr(_TYPES[found[1]]))
    return what
