"""Old World Builder's lists and army files as picks. They hold no stats, which `Lookup` finds elsewhere."""

import re
from collections.abc import Iterable, Iterator

from companion.forces.importers.document import Node
from companion.forces.importers.fantasy import comma_separated
from companion.forces.importers.lookup import Lookup, Stats, shown
from companion.forces.importers.picks import GROUP, RULE, Bound, Pick, Sheet, noted
from companion.rules.words import slug, tr

SECTIONS = ("characters", "core", "special", "rare", "mercenaries", "allies")
_LISTS = ("equipment", "armor", "armour", "options", "command", "mounts")
_ONE_OF = ("equipment", "armor", "armour", "mounts")
_PLACEHOLDERS = ("no-armour", "on-foot")
_NO_CHAMPIONS = re.compile("general|standard|musician|hierophant")


def units_in(document: Node) -> list[tuple[str, Node]]:
    return [(section, unit) for section in SECTIONS for unit in document.each(section)]


class Army:
    def __init__(self, document: Node, lookup: Lookup) -> None:
        self.document = document
        self.lookup = lookup

    def taken(self) -> Iterator[Pick]:
        """A list's units, each with what is active."""
        for section, node in units_in(self.document):
            yield self._taken(section, node)
            yield from (self._taken(section, each) for each in node.each("detachments"))

    def offered(self) -> Iterator[Pick]:
        """An army file's units, each with all its options."""
        for section, node in units_in(self.document):
            unit, stats = self._unit(section, node, 1)
            body = unit.children[0]
            least = max(round(node.number("minimum")), 1)
            body.bound = Bound(
                least, round(node.number("maximum")) or (None if node.number("minimum") else 1)
            )
            for key in _LISTS:
                entries = [self._offer(each, key, stats) for each in node.each(key)]
                one = key in _ONE_OF and any(entry.default for entry in entries)
                bound = Bound(int(one), 1) if key in _ONE_OF else Bound()
                unit.children.append(Pick(_headings()[key], GROUP, children=entries, bound=bound))
            yield unit

    def _unit(self, section: str, node: Node, size: int) -> tuple[Pick, Stats]:
        printed = node.line("name_en") or title_of(node.line("id").partition(".")[0])
        name, stats = shown(printed) or tr("Unit"), self.lookup.stats(printed)
        rules = comma_separated(shown(node.one("specialRules").line("name_en")))
        sheets = [Sheet(rule, RULE, {"": self.lookup.text(rule)}) for rule in rules]
        sheets += noted(node.prose("customNote"))
        body = Pick(name, "model", size, cost=node.number("points") * size)
        unit = Pick(name, "unit", 1, sheets, [section.title()], nickname=node.line("name"), children=[body])
        stats.put_on(body)
        return unit, stats

    def _taken(self, section: str, node: Node) -> Pick:
        size = max(round(node.number("strength") or node.number("minimum")), 1)
        unit, stats = self._unit(section, node, size)
        for key in _LISTS:
            unit.children += self._active(node, key, stats, size)
        unit.children += self._items(node.each("items"))
        if lore := node.line("activeLore"):
            unit.children.append(self._thing(lore.replace("-", " ").title()))
        return unit

    def _active(self, parent: Node, key: str, stats: Stats, size: int) -> Iterator[Pick]:
        for node in parent.each(key):
            count = round(node.number("stackableCount"))
            if count > 0 or any(map(node.flag, ("active", "alwaysActive", "equippedDefault"))):
                pick = self._entry(node, key, stats)
                pick.number = max(count, 1)
                pick.cost = node.number("points") * (count or (size if node.flag("perModel") else 1))
                pick.children += [
                    *self._active(node, "options", stats, size),
                    *self._items(node.each("magic")),
                ]
                yield pick

    def _offer(self, node: Node, key: str, stats: Stats) -> Pick:
        pick = self._entry(node, key, stats)
        pick.default = node.flag("active") or node.flag("equippedDefault")
        pick.bound = Bound(int(node.flag("alwaysActive")), max(round(node.number("maximum")), 1))
        if node.flag("perModel"):
            pick.cost_per_model = node.number("points")
        else:
            pick.cost = node.number("points")
        if inner := [self._offer(each, "options", stats) for each in node.each("options")]:
            alone = all(each.flag("exclusive") for each in node.each("options"))
            pick.children.append(Pick(pick.name, GROUP, children=inner, bound=Bound(0, 1 if alone else None)))
        return pick

    def _entry(self, node: Node, key: str, stats: Stats) -> Pick:
        printed = node.line("name_en")
        name = shown(printed)
        if slug(name) in _PLACEHOLDERS:
            return Pick(name, "nothing")
        if key == "mounts":
            mount = Pick(name, "mount")
            self.lookup.stats(printed, mount=True).put_on(mount)
            return mount
        if key == "command" and not _NO_CHAMPIONS.search(slug(name)):
            if champion := stats.champion(name):
                return Pick(name, "crew", sheets=[champion], group="Command")
            if "champion" in slug(name):
                return Pick(name, sheets=[Sheet("Champion", RULE, {"": ""})])
        parts = [self._thing(part) for part in comma_separated(name)]
        for part in parts:
            part.bound = Bound(1, 1)
        if re.search("fanatics?$", slug(name)):
            self.lookup.stats(printed).put_on(parts[0])
        return parts[0] if len(parts) == 1 else Pick(name, "bundle", children=parts)

    def _items(self, shelves: Iterable[Node]) -> Iterator[Pick]:
        for item in (each for shelf in shelves for each in shelf.each("selected")):
            pick = self._thing(shown(item.line("name_en") or item.line("name")))
            pick.cost = item.number("points") * max(item.number("amount"), 1)
            yield pick

    def _thing(self, name: str) -> Pick:
        return Pick(name, sheets=self.lookup.sheets(name))


def _headings() -> dict[str, str]:
    return {
        "equipment": tr("Weapons"),
        "armor": tr("Armour"),
        "armour": tr("Armour"),
        "options": tr("Options"),
        "command": tr("Command"),
        "mounts": tr("Mount"),
    }


def title_of(name: str) -> str:
    """The name in an id such as "empire-of-man"."""
    return " ".join(word if word in ("of", "and") else word.title() for word in slug(name).split("-"))
