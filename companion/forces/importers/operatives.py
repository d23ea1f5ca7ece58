"""Kill Team picks as operatives, weapons and team rules."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from companion.forces.importers.outfit import Outfitter, without_brackets
from companion.forces.importers.picks import GROUP, RULE, Pick, Sheet
from companion.forces.packs import built_in
from companion.rules.building.force import Weapon
from companion.rules.building.pack import Datacard, Kit, Limit, Pack
from companion.rules.kill_team.weapon_rules import read_rules, split_rules
from companion.rules.spelling import closest
from companion.rules.words import slug, tr

RANGED, MELEE = "⌖", "⚔"
_SHOOTS = {"range", "blast", "torrent", "heavy", "saturate", "seek", "seek-light", "silent", "hot"}
_BLOWS = re.compile(r"butt|bayonet|blade|sword|kni[fv]e|fist|claw|maul|axe|hammer|bash|dagger|stock")
_GUNS = re.compile(r"gun|pistol|rifle|cannon|bolt|launcher|flamer|carbine|blaster|grenade|bow\b|melta|las")
_NO_KEYWORDS = {"operative", "reference", "configuration"}
_UNIVERSAL_EQUIPMENT = "universal-equipment"
_MORE_EQUIPMENT = re.compile(r"(?i)select (one|an|1) (additional|extra) equipment")
_COST = re.compile(r"\(\s*(\d)\s*AP\s*\)", re.IGNORECASE)


class Operatives(Outfitter):
    small_teams = True

    def units(self, root: Pick) -> list[Pick]:
        if root.kind != GROUP and any(map(self.is_stat_line, root.sheets)):
            companions: list[Pick] = []
            return [self._alone(root, companions), *companions]
        if root.kind == "model":
            return [root]
        found = [unit for child in root.children for unit in self.units(child)]
        if root.kind != "unit":
            return found
        return [replace(u, sheets=u.sheets + root.sheets, keywords=u.keywords + root.keywords) for u in found]

    def _alone(self, pick: Pick, companions: list[Pick]) -> Pick:
        """Without the models that are listed under it, such as a drone. Those join `companions`."""
        kept = []
        for child in pick.children:
            if child.kind == "model" and any(map(self.is_stat_line, child.sheets)):
                companions += self.units(child)
            else:
                kept.append(self._alone(child, companions))
        return replace(pick, children=kept)

    def is_stat_line(self, sheet: Sheet) -> bool:
        # The game system's legend of symbols has an operative's type.
        return sheet.type == "operative" and sheet.get("apl") != RANGED

    def is_issued(self, pick: Pick) -> bool:
        """Some files forget the minimum on an operative's only weapons."""
        return pick.bound.least > 0 or (pick.bound.most is None and not pick.in_force.most)

    def limits(self, cards: Sequence[Datacard]) -> tuple[Limit, ...]:
        bringing = {rule.id for rule in self.rules.values() if _MORE_EQUIPMENT.search(rule.text)}
        more = {card.id: 1.0 for card in cards if bringing.intersection(card.rules)}
        return (Limit(tr("Equipment"), counts="equipment", most=4, weights=more),)

    def kit(self, pick: Pick, card_id: str, owner: str = "") -> Kit:
        stats: dict[str, str] = {}
        weapons, rules, keywords = [], [], []
        for each in pick.everything():
            keywords += [word.upper() for word in each.keywords if slug(word) not in _NO_KEYWORDS]
            for sheet in each.sheets:
                if self.is_stat_line(sheet):
                    stats = stats or _stats(sheet)
                    if stats != _stats(sheet):
                        text = tr(
                            "An operative has one stat line, so these further ones are left out: {names}."
                        )
                        self.notes.check(text, sheet.name, unit=pick.name)
                elif _is_weapon(sheet):
                    weapons.append(self.weapon(sheet, card_id))
                elif rule := self._rule(sheet, "action" if "action" in sheet.type else "ability"):
                    rules.append(rule)
        return Kit(
            id=card_id,
            name=pick.name,
            stats=stats,
            weapons=tuple(dict.fromkeys(weapons)),
            rules=tuple(dict.fromkeys(rules)),
            keywords=tuple(dict.fromkeys(filter(None, keywords))),
        )

    def for_the_force(self, pick: Pick) -> list[str]:
        if _UNIVERSAL_EQUIPMENT in slug(pick.group) and (ours := universal_equipment(pick.name)):
            return [ours]
        equipment = "equipment" in slug(pick.group) or any(s.type == "equipment" for s in pick.sheets)
        found: list[str] = []
        for sheet in pick.sheets:
            if _is_weapon(sheet) or sheet.type == "operative":
                continue
            # What else comes with a piece of equipment is part of its text.
            if equipment and found and not sheet.name.startswith("*"):
                first = self.rules[found[0]]
                if sheet.text not in first.text and not _is_universal(sheet):
                    self.rules[first.id] = replace(first, text=f"{first.text}\n{sheet.name}: {sheet.text}")
            elif rule := self._rule(sheet, "equipment" if equipment else "faction"):
                found.append(rule)
        if equipment and not found and any(map(_is_weapon, pick.sheets)):
            found.append(self.add_rule(pick.name, "", "equipment"))
        taken = found[:1] if equipment else []
        self.grant([self.weapon(sheet, "") for sheet in pick.sheets if _is_weapon(sheet)], *taken)
        return taken + [each for child in pick.children for each in self.for_the_force(child)]

    def grant(self, weapons: Iterable[str], equipment: str = "") -> None:
        """Weapons that are on no datacard: with their equipment, or else on offer at every attack."""
        for weapon in map(self.weapons.__getitem__, weapons):
            if any(weapon.id in rule.mentions for rule in self.rules.values()):
                continue
            clause: dict[str, object] = {"do": [{"op": "grant", "weapon": weapon.id}]}
            rule = self.rules.get(equipment)
            if rule is None or rule.written:
                same = (r for r in self.rules.values() if slug(r.name) == slug(weapon.name) and not r.written)
                rule = next((r for r in same if r.kind == "faction"), None)
                rule = rule or self.rules[self.add_rule(weapon.name, _described(weapon), "faction")]
                roles = ["shooting"] if weapon.kind == "ranged" else ["fighting", "retaliating"]
                clause |= {"on": "arm", "may": True, "if": {"subject": {"role": roles}}}
            self.rules[rule.id] = replace(rule, text=rule.text or _described(weapon), clauses=(clause,))

    def weapon(self, sheet: Sheet, card_id: str) -> str:
        name = " ".join(sheet.name.replace(RANGED, " ").replace(MELEE, " ").replace("\ufe0f", "").split())
        rules = self._weapon_rules(sheet.get("wr", "weapon-rules"))
        ranged = RANGED in sheet.name
        if not ranged and MELEE not in sheet.name:
            ranged = _seems_ranged(name, rules)
            self.notes.check(
                tr("The file gives no kind, so these are taken as ranged: {names}.")
                if ranged
                else tr("The file gives no kind, so these are taken as melee: {names}."),
                name,
            )
        stats = {"Atk": sheet.get("atk"), "Hit": _with(sheet.get("hit"), "+"), "Dmg": sheet.get("dmg")}
        stats = {label: value.replace(" ", "") or "-" for label, value in stats.items()}
        return self.add_weapon(
            Weapon(
                slug(f"{card_id} {name}"), name or tr("Weapon"), "ranged" if ranged else "melee", stats, rules
            )
        )

    def _weapon_rules(self, line: str) -> tuple[str, ...]:
        names: list[str] = []
        for entry in re.split("[,;\n]", line):
            entry = entry.strip()
            bare = entry.strip("*' ")
            if read_rules(entry) and (len(found := split_rules(entry)) > 1):
                self.notes.guess(tr("A missing comma was put in: {names}."), ", ".join(found))
            own = not read_rules(bare) and ("*" in entry or entry.endswith("'"))
            names += [f"{bare}*"] if own and slug(bare) else split_rules(entry)
        return tuple(dict.fromkeys(names))

    def _rule(self, sheet: Sheet, kind: str) -> str:
        """The id of a rule for an operative or the team. Empty for a weapon rule, which weapons name."""
        name = _COST.sub(r"(\1AP)", sheet.name.strip("* "))
        if not slug(name) or sheet.type == "operative":
            return ""
        if sheet.name.startswith("*") or (sheet.name.endswith("*") and sheet.type == RULE):
            self.own_weapon_rule(name, sheet.text)
        elif not _is_universal(sheet):
            return self.add_rule(re.sub(r"^1x ", "", name), sheet.text, kind)
        return ""

    def own_weapon_rule(self, name: str, text: str) -> None:
        if not any(rule.kind == "weapon" and slug(rule.name) == slug(name) for rule in self.rules.values()):
            self.add_rule(name, text, "weapon")

    def pack(self, pack_id: str, cards: Iterable[Datacard], limits: Iterable[Limit] = ()) -> Pack:
        self._settle_weapon_rules()
        return super().pack(pack_id, cards, limits)

    def _settle_weapon_rules(self) -> None:
        """Give each of the team's own weapon rules its text, and its effect if we apply its namesake."""
        known = built_in("kill-team-weapon-rules")
        ours = {slug(rule.name): rule for rule in known.rules}
        printed = (name for weapon in self.weapons.values() for name in weapon.rules)
        for name in dict.fromkeys(name.strip("*") for name in printed if not read_rules(name)):
            # A file may define it as an ability, or under a name that is spelled a little differently.
            named = {slug(without_brackets(r.name)): r for r in self.rules.values() if r.kind == "weapon"}
            named = {slug(r.name): r for r in self.rules.values()} | named
            if found := closest(name, named):
                self.own_weapon_rule(name, named[found].text)
            elif closest(name, ours):
                self.own_weapon_rule(name, "")
        for rule in list(self.rules.values()):
            if rule.kind == "weapon" and (found := closest(rule.name, ours)):
                teams = [slug(team) for team in known.data["only_for"].get(ours[found].id, ())]
                if not teams or closest(self.faction, teams):
                    text = rule.text or ours[found].text
                    self.rules[rule.id] = replace(
                        rule, text=text, clauses=ours[found].clauses, counters=ours[found].counters
                    )


def _stats(sheet: Sheet) -> dict[str, str]:
    return {
        "APL": sheet.get("apl"),
        "Move": _with(sheet.get("move", "m").replace("''", '"'), '"'),
        "Save": _with(sheet.get("save", "sv"), "+"),
        "Wounds": sheet.get("wounds", "w"),
    }


def _with(value: str, mark: str) -> str:
    figure = value.removesuffix(mark).strip()
    return figure + mark if figure.isdecimal() else value


def _is_weapon(sheet: Sheet) -> bool:
    return sheet.type in ("weapons", "weapon")


def _is_universal(sheet: Sheet) -> bool:
    """The game system's definition of a weapon rule, such as "Lethal x+"."""
    return sheet.type == RULE and bool(read_rules(re.sub(r"\b[xX]\b", "2", sheet.name)))


def _seems_ranged(name: str, rules: Iterable[str]) -> bool:
    if any(rule.id in _SHOOTS for each in rules for rule in read_rules(each)):
        return True
    return bool(_GUNS.search(name.lower())) and not _BLOWS.search(name.lower())


def universal_equipment(name: str) -> str:
    """The id of our own universal equipment of this name."""
    ours = [rule for rule in built_in("kill-team-core").rules if rule.kind == "equipment"]
    named = {slug(without_brackets(rule.name)): rule.id for rule in reversed(ours)}
    if one_kind := re.search(r"grenades?-(frag|krak|smoke|stun)", slug(name)):
        return next((rule.id for rule in ours if rule.id == f"{one_kind[1]}-grenades"), "")
    return named.get(closest(re.sub(r"^[0-9]x ", "", without_brackets(name)), named) or "", "")


def _described(weapon: Weapon) -> str:
    return ", ".join((*(f"{label} {value}" for label, value in weapon.stats.items()), *weapon.rules))
