"""A validator's complaint about a typed document, in the words of the person who typed it."""

import re
from collections.abc import Iterable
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


def line_of(text: str, words: Iterable[str]) -> int:
    """Where the last of these is typed, each being looked for after the one before. 0 if none is there.

    TOML's reader keeps no positions.
    """
    at = -1
    for word in filter(None, words):
        spelled = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", word[:30])))
        spelled += r"\w*" * (len(word) >= 30)
        # A key or a whole value before a mere mention, and neither in a comment.
        forms = (rf"""{spelled}["'”’]?[ \t]*=|(?<=["'“‘]){spelled}\W?["'”’]""", rf"{spelled}(?!\w)")
        searches = (re.compile(rf"(?<!\w)(?:{form})", re.IGNORECASE) for form in forms)
        found = (
            each for search in searches for start in (at + 1, 0) for each in search.finditer(text, start)
        )
        typed = (m.start() for m in found if text[text.rfind("\n", 0, m.start()) + 1] != "#")
        at = next(typed, at) if spelled else at
    return text.count("\n", 0, at) + 1 if at >= 0 else 0


def words_at(error: msgspec.ValidationError, document: Any, kind: type) -> list[str]:
    """For `line_of`."""
    where = _followed(error, document, kind)[0]
    named = re.findall(r"unknown field `(.*)`|enum value '(.*)'", str(error).partition(" - at `$")[0])
    return [*(each for each in where if not each.isdecimal()), *("".join(each) for each in named)]


def fault(error: msgspec.ValidationError, document: Any, kind: type) -> str:
    """ "datacards › diver: “nmae” is not a known key. Did you mean “name”?" """
    where, expected = _followed(error, document, kind)
    text = _told(str(error).partition(" - at `$")[0], _plain(expected))
    return f"{' › '.join(where)}: {text}" if where else text


def _followed(error: msgspec.ValidationError, document: Any, kind: type) -> tuple[list[str], shape.Type]:
    path = str(error).partition(" - at `$")[2]
    where, expected = [], shape.type_info(kind)
    for key, place in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        try:
            document = document[key or int(place)]
        except (LookupError, TypeError):
            break
        name = document.get("id") or document.get("name") if isinstance(document, dict) else None
        where.append(key or str(name or int(place) + 1))
        expected = _inside(_plain(expected), key)
    return where, expected


def suggesting(text: str, word: str, known: Iterable[str]) -> str:
    near = get_close_matches(word, list(known), 1)
    return " ".join((text, *(tr("Did you mean “{key}”?", key=key) for key in near)))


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
        return suggesting(tr("“{key}” is not a known key.", key=found[1]), found[1], keys)
    if found := re.fullmatch(r"Object missing required field `(.*)`", what):
        return tr("“{key}” is missing.", key=found[1])
    if (found := re.fullmatch(r"Invalid enum value '(.*)'", what)) and isinstance(kind, shape.LiteralType):
        known = ", ".join(filter(None, map(str, kind.values)))
        text = tr("“{word}” is not one of: {known}.", word=found[1], known=known)
        return suggesting(text, found[1], map(str, kind.values))
    if (found := re.match(r"Expected `(\w+).*, got ", what)) and found[1] in _TYPES:
        return tr("this must be {kind}.", kind=tr(_TYPES[found[1]]))
    return what
