"""What a profile of armour does for the save, however its file words it."""

import re

from msgspec import Struct

from companion.forces.importers.outfit import without_brackets
from companion.forces.importers.picks import Sheet
from companion.rules.ranked.book import BODY_ARMOUR, GEAR, gear_id
from companion.rules.words import slug

_SUIT = re.compile(r"(?i).{0,60}?\bis an? (?:suit of )?([a-z ]{6,17}?)(?=[.,]| that| which)")
# The game counts these by itself, from the mount or from the rule of that name.
_COUNTED = re.compile(r"mount(ed)?|.*horse|chariot-sv.*")


class Protection(Struct, frozen=True):
    gear: tuple[str, ...] = ()
    saves: dict[str, str] = {}  # by the name of a profile's field
    plain: bool = False  # there is no more to it


def stated_armour(name: str) -> str:
    """ "Armour Value: 4+", "Armour Save 4+" """
    found = re.fullmatch(r"armou?r-(?:value|save)-([1-6])", slug(name))
    return f"{found[1]}+" if found else ""


def protection(sheet: Sheet) -> Protection:
    """Only an armour's own name, figure or first words say what it is."""
    name, value = slug(without_brackets(sheet.name)), sheet.get("saving-throw-modifier").lower()
    if common := gear_id(name):
        return Protection((GEAR[common],), plain=True)
    if stated := stated_armour(sheet.name) or (stated_armour(sheet.text) if "armo" in name else ""):
        return Protection(saves={"armour": stated}, plain=bool(stated_armour(sheet.name)))
    if name == "cold-one":
        return Protection((GEAR["thick-skinned"],), plain=True)
    if _COUNTED.fullmatch(name) or name.startswith("scaly-skin"):
        return Protection(plain=not name.startswith("scaly-skin"))
    ward = re.search(r"([2-6])\+ ?(?:ward|ws)", value)
    saves = {"ward": f"{ward[1]}+"} if ward else {}
    if re.search("shield|buckler", name) or value == "as shield":
        better = re.match(r"\+2|5\+?$", value)
        return Protection((GEAR["shield"], *((GEAR["helm"],) if better else ())), saves)
    if "barding" in name:
        return Protection((GEAR["barding"],), saves)
    opening = _SUIT.match(sheet.text)
    for words in (opening[1] if opening else "", re.sub(r"^[0-9]\+ ", "", value)):
        if (item := gear_id(words)) in (*BODY_ARMOUR, "shield"):
            return Protection((GEAR[item],), saves)
    figure = re.match(r"(?:gives wearer an? )?([1-6])(?:$|\+(?:$| armo| and| \((?!shoot)))", value)
    if figure and name.endswith("chariot"):
        return Protection(saves={"save": f"{figure[1]}+"}, plain=True)
    suit = "armo" in name and "combinable" not in value
    if re.fullmatch(r"\+1( to armou?r save)?", value) or (figure and figure[1] == "6" and not suit):
        return Protection((GEAR["helm"],), saves)
    return Protection(saves=saves | ({"armour": f"{figure[1]}+"} if figure else {}))
