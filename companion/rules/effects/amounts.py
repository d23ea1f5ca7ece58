"""A number in a clause: a sum of figures, dice and named values, perhaps halved."""

import re
from functools import lru_cache

from msgspec import Struct

from companion.rules.effects.conditions import Amount

_TERM = re.compile(
    r"\s*([-+]?)\s*(?:([1-9]?)D([36])\b|([0-9]{1,3})\b|([A-Za-z_][\w.]*(?:-[A-Za-z_]\w*)*))(/2)?\s*"
)


class Term(Struct, frozen=True):
    sign: int
    figure: int = 0
    dice: int = 0
    sides: int = 0
    name: str = ""
    halved: bool = False  # rounding up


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
