"""Whether a rule that the app knows only by its text could bear on an attack. In doubt, it could."""

import re
from functools import lru_cache

_SHOOTING = re.compile(r"\bshoot|\bshot\b|\branged\b|\bdefen[cs]e\b|\bsaves?\b|\bcover\b|\bobscur", re.I)
_FIGHTING = re.compile(r"\bfight|\bretaliat|\bmelee\b|\bstrik|\bblock", re.I)
_EITHER = re.compile(
    r"\battack|\bdic?e\b|\bdamage|\bweapon|\bhit\b|\bwound|\btarget|\broll|\bincapacitat|\binjur|\bcritical",
    re.I,
)
_ENGLISH = re.compile(r"\b(the|it|its|this|can|is|of|and)\b", re.I)


@lru_cache(1024)
def could_bear(text: str, role: str) -> bool:
    shooting, fighting = bool(_SHOOTING.search(text)), bool(_FIGHTING.search(text))
    if shooting or fighting:
        return shooting if role in ("shooting", "shot") else fighting
    return bool(_EITHER.search(text)) or not _ENGLISH.search(text)
