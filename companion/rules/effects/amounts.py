"""A number in a clause: a sum of figures, dice and named values, perhaps halved."""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct

from companion.rules.effects.conditions import Amount

_TERM = re.compile(
    r"\s*([-+]?)\s*(?:([1-9]?)D([36])\b|([0-9]{1,3})\b|([A-Za-z_][\w.]*(?:-[A-Za-z_]\w*)*))(/2)?\s*"
)

_PARAMETER = re.compile(r"(?i)\(\s*[-+−–x]?\s*([1-9]?\s*D[36](?:\s*\+\s*[0-9]{1,2})?|[0-9]{1,3})(?![0-9D])")
_PROSE = ("text", "question", "provided", "ask", "name", "title", "badge")
_X = re.compile(r"(?<![\w.'’])X(?![\w'’])")


class Term(Struct, frozen=True):
    sign: int
    figure: int = 0
    dice: int = 0
    sides: int = 0
    name: str = ""
    halved: bool = False  # rounding up


def parameter_of(name: str) -> str:
    """The X of "Regeneration (5+)" or "Impact Hits (D6+1, chariot only)". Empty if it has none."""
    found = _PARAMETER.search(name)
    return "".join(found[1].split()).upper() if found else ""


def with_parameter(value: Any, parameter: str) -> Any:
    """Clauses as they are stored, with a figure wherever they say X."""
    if isinstance(value, dict):
        return {
            key: each if key in _PROSE else with_parameter(each, parameter) for key, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [with_parameter(each, parameter) for each in value]
    if not isinstance(value, str) or not _X.search(value):
        return value
    text = _X.sub(parameter, value)
    return int(text) if text.removeprefix("-").isdecimal() else text


def needs_parameter(value: Any) -> bool:
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key not in _PROSE]
    if isinstance(value, list | tuple):
        return any(map(needs_parameter, value))
    return isinstance(value, str) and "X" in value and bool(_X.search(value))


@lru_cache(maxsize=1024)
def terms(amount: Amount) -> tuple[Term, ...]:
    """None if it cannot be read."""
    text, found, at = str(amount), list[Term](), 0
    while at < len(text):
        match = _TERM.match(text, at)
        if not match or (found and not match[1]):
            return ()
        sign, dice, sides, figure, name, halved = match.groups()
        rolled = int(dice or 1) if sides else 0
        found.append(
            Term(
                -1 if sign == "-" else 1, int(figure or 0), rolled, int(sides or 0), name or "", bool(halved)
            )
        )
        at = match.end()
    return tuple(found)
