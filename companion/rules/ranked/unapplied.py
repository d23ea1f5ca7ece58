"""Of the rules that the app does not apply, those that could bear on a roll. Only their words can tell."""

import re
from collections.abc import Iterable
from functools import lru_cache

from companion.rules.ranked.troops import GAP
from companion.rules.showing.panel import Tag

_SAVES = re.compile(r"\bward\b|regenerat|ignores? (the first|any|all) (hit|wound)|only be (wounded|harmed)")
_DEFENCE = re.compile(
    r"armou?r (save|value)|saving throw|\bsaves?\b|toughness|immune to (?!psy|fear|panic|terror)|cover"
    r"|(against|at|targeting) (this|him|her|it\b|them|the (bearer|wearer|model|unit))|enem[^.]*to (hit|wound)"
)
_ATTACK = re.compile(
    r"to (hit|wound)|\battacks?\b|(?<!unit )strength|piercing|\bap\b|\bbane\b|\bblow\b|poison|\bhits?\b"
    r"|\bwounds?\b|no (armou?r )?save|weapon skill|ballistic|initiative|strikes?\b|\bshots?\b"
)
_SHOTS = re.compile(r"shoot|\bshots?\b|missile|\bbows?\b|\bfir(e|ing)\b|ranged|ballistic")
_BLOWS = re.compile(r"combat|\bcharg|challenge|base contact|weapon skill|initiative|melee")
_MAGIC = re.compile(r"\bspells?\b|\bcasting\b|\bdispel|\blore\b")


@lru_cache(maxsize=4096)
def _weight(words: str, known: bool, attacking: bool, shooting: bool) -> int | None:
    """The lowest comes first. None if it cannot bear on the roll."""
    if not attacking and _SAVES.search(words):
        return 0
    now, otherwise = (_SHOTS, _BLOWS) if shooting else (_BLOWS, _SHOTS)
    elsewhere = (otherwise.search(words) or _MAGIC.search(words)) and not now.search(words)
    if (_ATTACK if attacking else _DEFENCE).search(words) and not elsewhere:
        return None if attacking and _SAVES.search(words) and "no " not in words else 2
    return None if known or elsewhere or _SAVES.search(words) else 3


def bearing(tags: Iterable[Tag], attacking: bool, shooting: bool) -> list[tuple[int, Tag]]:
    """Each with its weight. A rule of which only the name is known could be anything, and comes last."""
    found = []
    for tag in tags:
        text = tag.left or tag.text
        weight = _weight(f"{tag.name}. {text}".lower(), bool(text), attacking, shooting)
        if tag.status == GAP or weight is not None:
            found.append((1 if tag.status == GAP else weight or 0, tag))
    return found
