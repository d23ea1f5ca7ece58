"""KTDash's teams, in both dialects, and its rosters."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from companion.forces.importers.datacards import CardMaker
from companion.forces.importers.document import ITEMS, TEXT, Node
from companion.forces.importers.joining import EXTRAS, KTDASH
from companion.forces.importers.operatives import MELEE, RANGED, Operatives
from companion.forces.importers.outfit import new_id
from companion.forces.importers.picks import GROUP, Bound, Pick, Sheet
from companion.forces.importers.shipped import shipped
from companion.rules.building.pack import Datacard, Limit, Pack
from companion.rules.building.recruit import options_of
from companion.rules.kill_team.weapon_rules import read_rules, split_rules
from companion.rules.words import number_in, slug, tr

_STAT_CODES = {"M": "move", "W": "wounds", "SV": "save"}
_ROLES = {"M": ["fighting", "retaliating"], "R": ["shooting"]}


def teams_in(document: Node) -> list[Node]:
    found = (document, *document.each(ITEMS), *document.each("killteams"), *document.each("killteam"))
    return [node for node in found if "opTypes" in node.lists]


def is_older(document: Node) -> bool:
    factions = (document, *document.each(ITEMS))
    teams = (team for faction in factions for team in (faction, *faction.each("killteams")))
    return any("fireteams" in team for team in teams)


def rosters_in(document: Node) -> Iterator[tuple[Node, list[Node]]]:
    """A roster with its operatives: as the site serves one, or as rows of its database."""
    for roster in (document, *document.each(ITEMS), *document.each("rosters")):
        if "rosterName" in roster or ("rosterId" in roster and "killteamId" in roster):
            rows = [op for op in document.each("ops") if op["rosterId"] == roster["rosterId"]]
            yield roster, list(roster.each("ops")) or rows


class Team:
    def __init__(self, team: Node, rule_names: Mapping[str, Node]) -> None:
        """`rule_names` are the weapon rules that other files of the same import define, by id."""
        self.team = team
        self.name = team.line("killteamName") or team.line("killteamId") or tr("Kill team")
        self.outfitter = Operatives("kill-team", self.name)
        self.defined = {**rule_names, **{rule["id"]: rule for rule in team.each("weapon_rules")}}
        self.equipment: dict[str, list[str]] = {}  # our ids, by KTDash's
        self.changes: dict[str, tuple[str, int]] = {}

    def pack(self, pack_id: str) -> Pack:
        extras = self.team_rules()
        cards: dict[str, Datacard] = {}
        for operative in self.team.each("opTypes"):
            card_id = new_id(operative.line("opTypeName"), cards)
            card = CardMaker(self.outfitter, self._offer(operative), card_id).datacard()
            cards[card_id] = replace(card, base=_base(operative["basesize"]))
        self.outfitter.notes.miss(
            tr("KTDash gives loadouts only as prose, so the builder offers every weapon.")
        )
        pack = self.outfitter.pack(pack_id, cards.values(), self._size())
        archetypes = [each[TEXT] for each in self.team.each("archetypes")] or self.team["archetypes"].split(
            "/"
        )
        named = [re.sub(r"(?i) and ", " & ", each.strip()) for each in archetypes if each.strip()]
        data = {EXTRAS: extras} | ({"archetypes": named} if named else {})
        return replace(pack, version=KTDASH, date=self.team.line("version"), data=data)

    def team_rules(self) -> list[str]:
        """Returns the ids of the ploys and equipment."""
        outfitter, extras = self.outfitter, []
        for ability in self.team.each("teamAbilities"):
            outfitter.for_the_force(Pick("", sheets=[_ability(ability)]))
        if self.team["composition"]:
            outfitter.add_rule(tr("Composition"), self.team.prose("composition"), "reference")
        for ploy in self.team.each("ploys"):
            kind = "strategy-ploy" if ploy["ployType"].upper().startswith("S") else "firefight-ploy"
            extras.append(outfitter.add_rule(ploy.line("ployName"), ploy.prose("description"), kind))
        for item in self.team.each("equipments"):
            sheets = [Sheet(item.line("eqName"), "equipment", {"": item.prose("description")})]
            sheets += [sheet for weapon in item.each("weapons") for sheet in self._profiles(weapon)]
            for code in item["effects"].split("^"):
                if code.startswith("ADDWEP:") and len(parts := code.removeprefix("ADDWEP:").split("|")) == 6:
                    values = dict(zip(("atk", "hit", "dmg", "wr"), parts[2:], strict=True))
                    sheets.append(Sheet(f"{_icon(parts[1])} {parts[0]}", "weapons", values))
            group = "" if item["killteamId"] else "Universal Equipment"
            own = outfitter.for_the_force(Pick(item.line("eqName"), sheets=sheets, group=group))
            self.equipment[item["eqId"]] = own
            extras += [each for each in own if each in outfitter.rules]
        return extras

    def fielded(self, op: Node) -> Pick | None:
        """One operative of a roster."""
        kinds = (kind for kind in self.team.each("opTypes") if kind["opTypeId"] == op["opTypeId"])
        kind = next(kinds, None) or op.one("opType")
        if not kind["opTypeName"]:
            return None
        weapons = [each for each in kind.each("weapons") if each["wepId"] in op["wepIds"].split(",")]
        options = [each for each in kind.each("options") if each["optionId"] in op["optionIds"].split(",")]
        pick = self._operative(kind)
        pick.nickname = op.line("opName") if op.line("opName") != pick.name else ""
        pick.children = [*map(self._weapon, weapons or op.each("weapons") or kind.each("weapons"))]
        pick.children += map(self._option, options)
        taken = dict.fromkeys((each for child in pick.children for each in child.ids), 1)
        pick.sheets[0] = self._stats(kind, taken)
        return pick

    def _operative(self, node: Node) -> Pick:
        sheets = [self._stats(node, {}), *map(_ability, (*node.each("abilities"), *node.each("actions")))]
        keywords = [word.strip() for word in node.line("keywords").split(",")]
        return Pick(node.line("opTypeName") or tr("Operative"), "model", sheets=sheets, keywords=keywords)

    def _stats(self, node: Node, taken: Mapping[str, float]) -> Sheet:
        values = {label.lower(): node.line(label) for label in ("APL", "MOVE", "SAVE", "WOUNDS")}
        for label, step in (self.changes[each] for each in taken if each in self.changes):
            values[label] = str((number_in(values[label]) or 0) + step)
        watches = frozenset(option["optionId"] for option in node.each("options"))
        return Sheet(
            node.line("opTypeName"), "operative", values, watches, lambda now: self._stats(node, now)
        )

    def _offer(self, node: Node) -> Pick:
        pick = self._operative(node)
        weapons = [self._weapon(weapon) for weapon in node.each("weapons")]
        kinds = [weapon["wepType"] for weapon in node.each("weapons")]
        if len(set(kinds)) == len(kinds):
            pick.children += weapons
        else:
            if not any(weapon.default for weapon in weapons):
                weapons = [replace(weapon, default=True) for weapon in weapons]
            blades = [weapon for weapon, kind in zip(weapons, kinds, strict=True) if kind == "M"]
            if blades and not any(weapon.default for weapon in blades):
                blades[0].default = True
            pick.children.append(Pick(tr("Weapons"), GROUP, children=weapons))
        options = [self._option(option) for option in node.each("options")]
        # KTDash lists an ability that comes with one loadout as if the operative always had it.
        for sheet in [each for each in pick.sheets if slug(each.name) in _optional_abilities(self.name)]:
            pick.sheets.remove(sheet)
            options.append(Pick(sheet.name, sheets=[sheet], bound=Bound(0, 1)))
        pick.children.append(Pick(tr("Options"), GROUP, children=options))
        return pick

    def _weapon(self, node: Node) -> Pick:
        return Pick(node.line("wepName"), sheets=self._profiles(node), default=node.flag("isDefault"))

    def _profiles(self, weapon: Node) -> list[Sheet]:
        sheets = []
        for profile in weapon.each("profiles"):
            name, mode = weapon.line("wepName"), profile.line("profileName")
            values = {label: profile.line(label) for label in ("ATK", "HIT", "DMG")}
            values["WR"] = profile.line("WR") or ", ".join(map(self._weapon_rule, profile.each("WR")))
            if weapon["wepType"] == "P" and "psychic" not in values["WR"].lower():
                values["WR"] += ", Psychic"
            name = f"{name} ({mode})" if mode and mode != name else name
            sheets.append(Sheet(f"{_icon(weapon['wepType'])} {name}".strip(), "weapons", values))
        return sheets

    def _weapon_rule(self, rule: Node) -> str:
        if not rule["id"]:
            return rule.line(TEXT)
        known = self.defined.get(rule["id"])
        words = rule.line("id").removeprefix("WR-").split("-")
        universal = words[0] == "UNIV"
        name = " ".join(words[1:] if universal else words[-1:]).title()
        if known and not universal:
            name = known.line("name") or name
            self.outfitter.own_weapon_rule(name, known.prose("description"))
        elif words[-1] == "CONCEALED":
            name = "Concealed Position"
        reach = f'{rule.line("prefix_num")}"' if rule["prefix_num"] else ""
        printed = " ".join(filter(None, (reach, name, rule.line("details"), rule.line("number"))))
        return printed if universal else f"{printed}*"

    def _option(self, node: Node) -> Pick:
        name, text = node.line("optionName"), node.prose("description")
        target, _, change = node["effects"].partition("|")
        gains = split_rules(change.removeprefix("SR:"))
        if target in _STAT_CODES and (step := number_in(change)):
            self.changes[node["optionId"]] = (_STAT_CODES[target], step)
            text += "\n" + tr("Its stats already include this.")
        elif target[8:] in _ROLES and change.startswith("SR:") and gains and all(map(read_rules, gains)):
            rule = self.outfitter.rules[self.outfitter.add_rule(name, text)]
            when = {"subject": {"role": _ROLES[target[8:]]}}
            clause = {"if": when, "do": [{"op": "gain", "rules": list(gains)}]}
            self.outfitter.rules[rule.id] = replace(rule, clauses=(clause,))
        sheet = Sheet(name, "abilities", {"": text})
        return Pick(name, sheets=[sheet], ids=frozenset((node["optionId"],)), bound=Bound(0, 1))

    def _size(self) -> list[Limit]:
        """The composition's outermost list gives a number to each line."""
        text = self.team.prose("composition")
        total = sum(map(int, re.findall(r"(?m)^[-*] *([0-9]{1,2}) ", text)))
        if not total or re.search(r"(?i)counts? as (half|two|[0-9])|selections?\b", text):
            return []
        self.outfitter.notes.guess(tr("The team's size was read from its composition: {names}."), str(total))
        return [Limit(tr("Operatives"), least=total, most=total)]


def _optional_abilities(team: str) -> set[str]:
    if not (ours := shipped("kill-team", team)):
        return set()
    groups = (group for card in ours.datacards for group in options_of(ours, card))
    ids = {rule for group in groups for choice in group.choices for rule in choice.rules}
    return {slug(rule.name) for rule in ours.rules if rule.id in ids}


def _ability(node: Node) -> Sheet:
    name = node.line("abilityName") or node.line("actionName") or node.line("name")
    lines = (each.prose(TEXT) for key in ("effects", "conditions") for each in node.each(key))
    text = "\n".join(filter(None, (node.prose("description"), *lines)))
    if node["AP"]:
        return Sheet(f"{name} ({node.line('AP')}AP)", "unique-actions", {"": text})
    return Sheet(name, "abilities", {"": text})


def _icon(kind: str) -> str:
    return {"R": RANGED, "M": MELEE}.get(kind.upper(), "")


def _base(size: str) -> str:
    return f"{size} mm" if re.fullmatch("[1-9][0-9x]{1,6}", size) else ""
