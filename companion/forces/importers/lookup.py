"""Stats for the names in an Old World Builder list: from imported catalogues, its index, or our packs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from companion.forces.importers.document import Node
from companion.forces.importers.outfit import without_brackets
from companion.forces.importers.picks import RULE, Bound, Pick, Sheet
from companion.forces.importers.regiments import Regiments, gear_name
from companion.forces.importers.stat_lines import Role
from companion.rules.building.characteristics import LABELS
from companion.rules.building.force import Profile, Weapon
from companion.rules.building.pack import Choice, Datacard, Pack
from companion.rules.building.recruit import options_of
from companion.rules.spelling import closest
from companion.rules.words import slug, tr

_TROOP_TYPES = {
    "RI": "Regular infantry",
    "HI": "Heavy infantry",
    "MI": "Monstrous infantry",
    "Sw": "Swarm",
    "LCa": "Light cavalry",
    "HCa": "Heavy cavalry",
    "MCa": "Monstrous cavalry",
    "WB": "War beast",
    "LCh": "Light chariot",
    "HCh": "Heavy chariot",
    "MCr": "Monstrous creature",
    "Be": "Behemoth",
    "WM": "War machine",
}


_ARMS = re.compile(
    r"(?:(?P<ranged>bow|gun|pistol|rifle|sling|javelin|thrower|cannon|blunderbuss|throwing-[a-z]+)"
    r"|spear|flail|whip|morning-star|club|axe|sword|blade|claw|talon)s?(?:$|-of-)"
)


def shown(name: str) -> str:
    """Without the braces and stars that Old World Builder keeps for itself."""
    return " ".join(re.sub(r"\{[^{}]*\}|\*", "", name).split())


def is_index(document: Node) -> bool:
    entries = [nodes[0] for nodes in document.lists.values() if nodes]
    return bool(entries) and 2 * sum("url" in each or "stats" in each for each in entries) > len(entries)


class Stats(Struct, frozen=True):
    """A unit's stat lines, the main one first."""

    lines: tuple[Profile, ...] = ()
    troop_type: str = ""

    def put_on(self, pick: Pick) -> None:
        if self.troop_type:
            pick.sheets.append(Sheet(pick.name, "unit", {"Troop Type": self.troop_type}))
        for line in self.lines:
            if line.role in ("main", "other", "machine"):
                pick.sheets.append(_sheet(line))
            elif line.role != "champion":
                pick.children.append(Pick(line.name, line.role, sheets=[_sheet(line)], bound=Bound(1, 1)))

    def champion(self, name: str) -> Sheet | None:
        lines = {slug(line.name): line for line in self.lines if line.role == "champion"}
        found = closest(without_brackets(name), lines) or next(iter(lines), None)
        return _sheet(lines[found]) if found else None


class Lookup:
    def __init__(
        self, outfitter: Regiments, imported: Sequence[Pack], index: Node, ours: Sequence[Pack]
    ) -> None:
        """The list's own army comes first among `imported`."""
        self.outfitter = outfitter
        self._index = {
            slug(key): nodes[0] for key, nodes in index.lists.items() if nodes and "stats" in nodes[0]
        }
        self._imported, self._ours = _by_name(imported), _by_name(ours)
        packs = [*reversed(ours), *reversed(imported)]
        self._texts = {slug(rule.name): rule.text for pack in packs for rule in pack.rules if rule.text}
        self._weapons: dict[str, list[Weapon]] = {}
        for pack in packs:
            own: dict[str, dict[str, Weapon]] = {}
            for weapon in pack.weapons:
                own.setdefault(slug(without_brackets(weapon.name)), {}).setdefault(weapon.name, weapon)
            self._weapons |= {name: list(profiles.values()) for name, profiles in own.items()}

    def stats(self, printed: str, mount: bool = False) -> Stats:
        notes, name = self.outfitter.notes, shown(printed)
        if self.outfitter.is_hidden(Pick(name)):
            notes = type(notes)()  # not for a report that the opponent may see
        key = slug(re.sub(r"\([^()]*\)", "", printed))
        for find in (_exact, _near):
            for source, known in (
                ("catalogue", self._imported),
                ("index", self._index),
                ("pack", self._ours),
            ):
                if found := find(key, known) or find(slug(without_brackets(name)), known):
                    if find is _near:
                        notes.guess(tr("Stats were taken from a similar name: {names}."), f"{name} ({found})")
                    notes.guess(_sentences()[source], name)
                    entry = known[found]
                    return entry if isinstance(entry, Stats) else _indexed(entry)
        if mount:
            notes.miss(tr("No stats were found for these mounts: {names}."), name)
        return Stats()

    def text(self, name: str) -> str:
        return self._texts.get(slug(name)) or self._texts.get(slug(without_brackets(name)), "")

    def sheets(self, name: str) -> list[Sheet]:
        """What is known of a weapon or item. Nothing for common gear, which the game knows by name."""
        if gear_name(name) or self.outfitter.book.weapon(name):
            return []
        if found := closest(without_brackets(name), self._weapons):
            return [self._weapon(weapon) for weapon in self._weapons[found]]
        if arm := _ARMS.search(slug(without_brackets(name))):
            # It can still be chosen for an attack, where the missing figures are entered by hand.
            values = {
                "R": "?" if arm["ranged"] else "Combat",
                "S": "?",
                "Special Rules": tr("Figures not found"),
            }
            return [Sheet(name, "weapon", values)]
        return [Sheet(name, RULE, {"": text})] if (text := self.text(name)) else []

    def _weapon(self, weapon: Weapon) -> Sheet:
        notes = [
            name
            for name in weapon.rules
            if name == tr("{weapon} rules", weapon=without_brackets(weapon.name))
        ]
        values = {"R": "Combat" if weapon.kind == "melee" else "-"} | weapon.stats
        values["Special Rules"] = ", ".join(name for name in weapon.rules if name not in notes)
        return Sheet(weapon.name, "weapon", values | {"Notes": "".join(map(self.text, notes))})


def _sentences() -> dict[str, str]:
    return {
        "catalogue": tr("Stats from an imported catalogue: {names}."),
        "index": tr("Stats from Old World Builder's index: {names}."),
        "pack": tr("Stats from the app's own packs: {names}."),
    }


def _exact(key: str, known: Mapping[str, object]) -> str | None:
    return next((each for each in (key, f"{key}s", key.removesuffix("s")) if each in known), None)


def _near(key: str, known: Mapping[str, object]) -> str | None:
    """With a slip in it, or a title before or after it."""
    titled = [each for each in known if key.startswith(f"{each}-the-") or each.startswith(f"{key}-the-")]
    return closest(key, known) or (titled[0] if len(titled) == 1 else None)


def _sheet(line: Profile) -> Sheet:
    return Sheet(line.name, "model", {label: line.stats.get(label, "-") for label in LABELS})


def _indexed(entry: Node) -> Stats:
    """The rows are trooper, champion and mount, or a chariot or machine and what comes with it."""
    kind = _TROOP_TYPES.get(entry["troopType"], "")
    rows = [
        Profile("", without_brackets(row.line("Name")), {label: row.line(label) or "-" for label in LABELS})
        for row in entry.each("stats")
    ]
    lines = rows[:1]
    for row in rows[1:]:
        role: Role = "crew"
        if (
            all(row.stats[label] == rows[0].stats[label] for label in ("M", "T", "W"))
            and row.stats["WS"] != "-"
        ):
            role = "champion"
        elif row.stats["BS"] == "-" and row.stats["M"] != "-" and re.search("cavalry|chariot", kind):
            role = "mount"
        elif "infantry" in kind or not kind:
            role = "other"
        lines.append(Profile("", row.name, row.stats, role))
    return Stats(tuple(lines), kind)


def _by_name(packs: Iterable[Pack]) -> dict[str, Stats]:
    found: dict[str, Stats] = {}
    for pack in packs:
        for card in pack.datacards:
            choices = [choice for group in options_of(pack, card) for choice in group.choices]
            for name, stats in _stats_in(card, choices):
                found.setdefault(slug(without_brackets(name)), stats)
    return found


def _stats_in(card: Datacard, choices: Sequence[Choice]) -> Iterator[tuple[str, Stats]]:
    if card.stats:
        champions = [line for choice in choices for line in choice.profiles if line.role == "champion"]
        lines = (Profile(card.id, card.name, card.stats), *card.profiles, *champions)
        yield card.name, Stats(lines, card.troop_type)
    for choice in choices:
        if choice.profiles and choice.profiles[0].role == "mount":
            first, *others = choice.profiles
            yield (
                first.name,
                Stats((Profile("", first.name, first.stats), *others), choice.troop_type),
            )
