"""Warhammer 6th edition and Old World picks as regiments and characters."""

import re
from functools import cached_property

from msgspec.structs import replace

from companion.forces.importers.fantasy import Fantasy, Load, reach, strength
from companion.forces.importers.outfit import without_brackets
from companion.forces.importers.picks import RULE, Pick, Sheet
from companion.forces.importers.stat_lines import Line, is_stat_line, lines_of
from companion.rules.building.force import Weapon
from companion.rules.building.pack import Datacard
from companion.rules.ranked.book import Book
from companion.rules.ranked.game import RankedGame
from companion.rules.spelling import closest
from companion.rules.words import number_in, slug, tr

_ARMOUR = ("Light armour", "Heavy armour", "Full plate armour", "Shield", "Barding", "Sea Dragon Cloak")
_GEAR = {slug(name): name for name in (*_ARMOUR, "Musician", "Standard bearer")}
_POSTS = {"general": "General", "battle-standard-bearer": "Battle Standard Bearer"}
_WIZARD = re.compile(r"(?:wizard|magic)-level-([1-4])|level-([1-4])(?:-[a-z]+)?")
_HIDES = re.compile(r"assassins?\b|shadow-?blade|fanatics?$")
# 6th edition data words its weapon rules freely.
_PHRASES = {
    r"fires x ?([0-9])|([0-9]) ?x multiple ?shots?": "Multiple Shots ({})",
    r"\+([0-9]) ?(?:a|attacks?)": "Extra Attacks ({})",
    r"mv or fire": "Move or Fire",
    r"requires 2 hands": "Requires Two Hands",
}


class Regiments(Fantasy):
    """The Old World, whose data gives weapons as figures."""

    hides = True

    @cached_property
    def book(self) -> Book:
        assert isinstance(self.game, RankedGame)
        return self.game.book

    def is_hidden(self, unit: Pick) -> bool:
        if _HIDES.search(slug(without_brackets(unit.name))):
            return True
        own = (unit, *(child for child in unit.children if child.kind == "model"))
        return any(slug(without_brackets(sheet.name)) == "hidden" for pick in own for sheet in pick.sheets)

    def stowaways(self, unit: Pick) -> list[Pick]:
        found = []
        for pick in list(unit.everything()):
            for child in [each for each in pick.children if _is_stowaway(each, unit)]:
                pick.children = [each for each in pick.children if each is not child]
                found.append(replace(child, kind="model", group="", keywords=[]))
        # Their stat line and rules may be written on the host.
        for stowaway in found:
            theirs = [sheet for sheet in unit.sheets if _HIDES.search(slug(sheet.name))]
            stowaway.sheets = stowaway.sheets + [sheet for sheet in theirs if is_stat_line(sheet)]
        return found

    def copies(self, unit: Pick) -> int:
        return max([1, *(line.pick.number for line in lines_of(unit) if line.role == "machine")])

    def card(self, unit: Pick, card_id: str) -> Datacard:
        card = super().card(unit, card_id)
        weapons = dict.fromkeys(card.weapons)
        return replace(card, weapons=tuple(weapons), hidden=self.is_hidden(unit))

    def finish(self, unit: Pick, lines: list[Line], load: Load) -> None:
        for rule in map(self.rules.__getitem__, list(load.rules)):
            if value := re.fullmatch(r"armour-value-([2-6])", slug(rule.name)):
                load.traits["armour"] = f"{value[1]}+"
                load.rules.remove(rule.id)
        stated = [s.get("troop-type") for pick in unit.everything() for s in pick.sheets if s.type == "unit"]
        if any("character" in kind.lower() for kind in stated):
            load.keywords.append("Character")
        mount = next((line for line in lines if line.role == "mount"), None)
        if mount and "infantry" in load.traits.get("type", "").lower():
            # A rider takes the type of his mount.
            kinds = [word for word in mount.pick.keywords if self.book.troop_type(word)]
            huge = mount.stats["W"].startswith("(")
            load.traits["type"] = kinds[0] if kinds else "Monstrous creature" if huge else "Heavy cavalry"
            if not kinds:
                self.notes.guess(
                    tr("The file gives no troop type for these mounts, so it was guessed: {names}."),
                    f"{mount.name} ({load.traits['type']})",
                )

    def named(self, pick: Pick, owner: str, load: Load) -> bool:
        name = slug(without_brackets(pick.name))
        if post := closest(name, _POSTS):
            load.keywords.append(_POSTS[post])
        elif level := _WIZARD.fullmatch(name):
            load.keywords.append("Wizard")
            load.traits["wizard"] = level[1] or level[2]
        elif name == "wizard" and not pick.sheets:
            load.keywords.append("Wizard")
        elif _is_magic_shield(pick):
            self.armour(Sheet(pick.name, "armour", {"": "\n".join(each.text for each in pick.sheets)}), load)
        elif pick.sheets and any(sheet.type != "command" for sheet in pick.sheets):
            return False
        else:
            return self._common(without_brackets(pick.name), owner, load)
        return not any(map(is_stat_line, pick.sheets))

    def _common(self, name: str, owner: str, load: Load) -> bool:
        """ "Hand Weapons and Shields": gear with no profile, which the game knows by name."""
        parts = re.split(r"(?i),\s*|\s(?:and|&|with)\s", name)
        found = [gear_name(part) or self.book.weapon(part) for part in parts]
        if not all(found):
            return False
        load.gear += [each for each in found if isinstance(each, str)]
        load.weapons += [self._held(each, owner) for each in found if isinstance(each, Weapon)]
        return True

    def _held(self, weapon: Weapon, owner: str) -> str:
        return self.add_weapon(replace(weapon, id=slug(f"{owner} {weapon.name}"), profile=owner))

    def rule(self, sheet: Sheet, pick: Pick) -> list[str]:
        return [] if sheet.type == "command" else super().rule(sheet, pick)

    def armour(self, sheet: Sheet, load: Load) -> None:
        if common := gear_name(sheet.name):
            load.gear.append(common)
            return
        if slug(sheet.name) in ("mount", "mounted"):
            return  # the game counts a mount's share of the save by itself
        value = sheet.get("saving-throw-modifier")
        if counts_as := _counts_as(sheet, value):
            load.gear.append(counts_as)
            self.notes.guess(
                tr("Counted as plain armour, and no more: {names}."), f"{sheet.name} ({counts_as})"
            )
        elif save := re.fullmatch(r"([1-6])\+", value):
            load.traits["armour"] = save[0]
        load.rules.append(self.add_rule(sheet.name, sheet.text))

    def weapon(self, sheet: Sheet, pick: Pick, owner: str) -> str:
        name, distance = sheet.name or pick.name or tr("Weapon"), sheet.get("r", "range")
        known = self.book.weapon(name)
        prose = sheet.prose("special-rules")
        ranged = bool(re.search(r"(?i)[0-9?]|template", distance)) or "breath" in prose.lower()[:20]
        ranged |= bool(known and known.kind == "ranged" and not re.search("(?i)combat|melee|cc", distance))
        stats = {"R": reach(distance) or "-"} if ranged else {}
        stats["S"] = strength(sheet.get("s", "strength"))
        if piercing := sheet.get("ap"):
            stats["AP"] = piercing
        rules = [self._proper(each) for each in self.weapon_rules(name, prose)]
        rules += [
            f"{label} {sheet.get(slug(label))}"
            for label in ("Damage", "Saves")
            if slug(sheet.get(slug(label)))
        ]
        if slug(note := sheet.prose("notes", "note")) and not known:
            rules.append(self.weapon_note(name, note))
        weapon = Weapon("", name, "ranged" if ranged else "melee", stats, tuple(dict.fromkeys(rules)))
        return self._held(weapon, owner)

    def _proper(self, name: str) -> str:
        for pattern, proper in _PHRASES.items():
            if found := re.fullmatch(pattern, name, re.IGNORECASE):
                name = proper.format(*filter(None, found.groups()))
        known = self.book.recognise(name)
        return known.name if known else name


class SixthRegiments(Regiments):
    """6th edition data describes weapons in prose, and has no troop types."""

    def copies(self, unit: Pick) -> int:
        lines = lines_of(unit)
        if lines and lines[0].is_chariot:
            return max([1, *(each.number for each in unit.children if each.kind in ("unit", "model"))])
        return super().copies(unit)

    def finish(self, unit: Pick, lines: list[Line], load: Load) -> None:
        self.notes.guess(
            tr("The file has no troop types, so the game tells them from stat lines and mounts.")
        )
        if lines and lines[0].is_chariot:
            load.traits["type"] = "Chariot"
        elif "swarm" in slug(unit.name) or any(slug(self.rules[each].name) == "swarm" for each in load.rules):
            load.traits["type"] = "Swarm"

    def weapon(self, sheet: Sheet, pick: Pick, owner: str) -> str:
        known = self.book.weapon(sheet.name)
        figure = strength(sheet.get("strength"))
        differs = (
            known and known.kind == "ranged" and number_in(figure) not in (None, number_in(known.stats["S"]))
        )
        if not known or differs:
            return super().weapon(sheet, pick, owner)
        self.notes.guess(tr("Known by name, and played by the game's own rules: {names}."), known.name)
        return self._held(known, owner)


def gear_name(name: str) -> str:
    plain = re.sub("(?i)armor", "armour", without_brackets(name))
    return _GEAR.get(closest(plain, _GEAR) or "", "")


def _counts_as(sheet: Sheet, value: str) -> str:
    """Only an armour's own name, save or first words say what it is."""
    opening = re.match(r"(?i).{0,60}?\bis an? (?:suit of )?([a-z ]{6,17}?)(?=[.,]| that| which)", sheet.text)
    stated = re.sub(r"^[0-9]\+ ", "", value)
    shield = "shield" if re.search(r"(?i)shield", sheet.name) else ""
    return next(filter(None, map(gear_name, (opening[1] if opening else "", stated, shield))), "")


def _is_magic_shield(pick: Pick) -> bool:
    """An item that is only named, or only described."""
    named = re.search(r"(?i)\sshield$|^shield of", pick.name) and not re.search(
        r"(?i),| and | with ", pick.name
    )
    spell = re.search("lore|spell", slug(pick.group))
    return bool(named) and not spell and all(sheet.type == RULE for sheet in pick.sheets)


def _is_stowaway(pick: Pick, unit: Pick) -> bool:
    name = slug(without_brackets(pick.name))
    inside = pick.kind != "group" and bool(re.search(r"(assassins?|fanatics?)$", name))
    return inside and not _HIDES.search(slug(without_brackets(unit.name)))
