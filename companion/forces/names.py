"""Names that fit a title, and text with nothing in it that a terminal would obey."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from companion.rules.building.force import Force
from companion.rules.building.pack import Pack
from companion.rules.words import tr

LONGEST_NAME = 120
_NAMES = ("name", "nickname", "keywords", "gear")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# The same in JSON, where one search clears a whole pack. A long text merely costs the closer look.
_ESCAPED = (b"\\u00", b"\\b", b"\\f", b"\\r", b"\x7f")
_SUSPECT = re.compile(rb'name":"(?:[^"\\]{%d}|[^"\\]*+\\)' % (LONGEST_NAME + 1))
_LISTED = re.compile(
    rb'"(?:keywords|gear)":\[(?:"[^"]{0,%d}+",)*+"[^"]{%d}' % (LONGEST_NAME, LONGEST_NAME + 1)
)
_WIDE_CONTROL = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xaa-\xae]|\xe2\x81[\xa6-\xa9]")

_T = TypeVar("_T", bound=Pack | Force)


def tamed(item: _T) -> tuple[_T, dict[str, str]]:
    """With what had to change: a sentence on each, by the text as it now starts."""
    data = msgspec.json.encode(item)
    odd = any(each in data for each in _ESCAPED) or (not data.isascii() and _WIDE_CONTROL.search(data))
    if not (odd or _SUSPECT.search(data) or _LISTED.search(data)):
        return item, {}
    faults: dict[str, str] = {}
    document = _tamed(msgspec.json.decode(data), "", faults)
    return (msgspec.convert(document, type(item)) if faults else item), faults


def opened(item: _T) -> _T:
    """What an earlier version stored still opens, and its notes say what was changed."""
    fitting, changed = tamed(item)
    return replace(fitting, notes=(*fitting.notes, *map(mended, changed.values()))) if changed else item


def mended(fault: str) -> str:
    return tr("{fault} What does not fit is left out.", fault=fault)


def _tamed(value: Any, key: str, faults: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {_tamed(inner, "", faults): _tamed(item, inner, faults) for inner, item in value.items()}
    if isinstance(value, list):
        return [_tamed(item, key, faults) for item in value]
    if not isinstance(value, str):
        return value
    text = _CONTROL.sub("", value)
    if key in _NAMES:
        text = text.replace("\n", " ").replace("\t", " ")
    if key in _NAMES and len(text) > LONGEST_NAME:
        text = f"{text[: LONGEST_NAME - 1]}…"
        fault = tr("“{start}…” is too long for a name: the limit is {most} letters.")
        faults[text] = fault.format(start=text[:30], most=LONGEST_NAME)
    elif text != value:
        faults[text] = tr("“{start}” has a control character in it.", start=" ".join(text[:30].split()))
    return text
