"""A catalogue's entries with their links followed and their modifiers applied."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from msgspec.structs import replace

from companion.forces.importers import bounds
from companion.forces.importers.document import Node, as_number
from companion.forces.importers.modifiers import Modifier, Place, is_hidden, modified, modifiers_of, widest
from companion.forces.importers.picks import (
    GROUP,
    Bound,
    Pick,
    Sheet,
    is_money,
    kind_of,
    profile_sheet,
    rule_sheet,
)

_ENTRIES = ("selectionEntries", "selectionEntryGroups", "entryLinks")
_TARGETS = {
    "selectionEntries": "entry",
    "sharedSelectionEntries": "entry",
    "selectionEntryGroups": GROUP,
    "sharedSelectionEntryGroups": GROUP,
    "profiles": "profile",
    "sharedProfiles": "profile",
    "rules": "rule",
    "sharedRules": "rule",
    "infoGroups": "infoGroup",
    "sharedInfoGroups": "infoGroup",
    "categoryEntries": "category",
}
_LEFT_OUT = "$left-out"  # in place of a field
_WORDING = ("name", "category", "hidden", "description")
_UNSHOWN = ("error", "warning", "info", "page", "readme", "annotation")  # for the builder's own screen
Fields = dict[str, list[Modifier]]


class Book:
    """One catalogue or game system file."""

    def __init__(self, file: str, root: Node, is_system: bool) -> None:
        self.file = file
        self.root = root
        self.is_system = is_system

    @cached_property
    def targets(self) -> dict[str, tuple[str, Node]]:
        return {
            each["id"]: (_TARGETS[key], each)
            for node in self.root.everything()
            for key, nodes in node.lists.items()
            if key in _TARGETS
            for each in nodes
        }


class Resolver:
    """For the first of these books, which links to the others."""

    def __init__(self, books: Sequence[Book]) -> None:
        self.book = books[0]
        self.targets: dict[str, tuple[str, Node]] = {}
        for book in reversed(books):
            self.targets |= book.targets
        forces = [force for book in books for force in book.root.each("forceEntries")]
        self.force = next((force for force in forces if not force.flag("hidden")), Node({}))
        self.place = Place(frozenset((self.book.root["id"], self.force["id"])) - {""})
        self.dangling: dict[str, None] = {}
        self.circular: dict[str, None] = {}
        # The entries with a modifier that is not applied, each with the first unit that has it.
        self.unapplied: dict[str, str] = {}
        self.unworded: dict[str, str] = {}  # where it changes no figure
        self._fields: dict[Node, Fields] = {}
        self._plain: dict[Node, Sheet] = {}
        self._open: list[Node] = []
        self._spent = self._spent_before = 0

    def roots(self, book: Book) -> Iterator[Pick]:
        """What a player can add to a force. Hidden ones too: other kinds of force may offer them."""
        for key in _ENTRIES:
            for node in book.root.each(key):
                self._spent_before = self._spent
                if pick := self._entry(node, key, self.place, frozenset(), ""):
                    yield pick

    def measure(self) -> None:
        """Refuses links that multiply past the limit, before any of their entries is built.

        It counts only what nothing can hide. `_enter` keeps the limit for the rest.
        """
        sizes: dict[Node, int] = {}

        def inside(node: Node, depth: int) -> int:
            if node not in sizes and depth < bounds.NESTING:
                sizes[node] = 0  # while it is open, so that a circle ends
                sizes[node] = sum(size(each, depth + 1) for key in _ENTRIES for each in node.each(key))
            return sizes.get(node, 0)

        def size(node: Node, depth: int) -> int:
            nodes = {node, self.targets.get(node["targetId"], ("", node))[1]}
            if any(each.flag("hidden") or "modifiers" in each or "modifierGroups" in each for each in nodes):
                return 0
            return 1 + sum(inside(each, depth) for each in nodes)

        if inside(self.book.root, 0) > bounds.CATALOGUE_LINKS:
            raise bounds.too_many_links(self.book.file)

    def sheets(self, node: Node, place: Place) -> list[Sheet]:
        found: list[Sheet] = []
        for key in ("profiles", "rules", "infoGroups"):
            for each in node.each(key):
                found += self._info(_TARGETS[key], (each,), place)
        for link in node.each("infoLinks"):
            kind, target = self._follow(link)
            if target and kind in ("profile", "rule", "infoGroup"):
                found += self._info(kind, (target, link), place)
        return found

    def fields(self, nodes: Sequence[Node]) -> Fields:
        """The modifiers of a target and its link, by the field that they change."""
        merged: Fields = {}
        for node in nodes:
            if "modifiers" not in node.lists and "modifierGroups" not in node.lists:
                continue
            if node not in self._fields:
                own = self._fields[node] = {}
                for modifier in modifiers_of(node):
                    field = modifier.node["field"]
                    if modifier.understood and (not modifier.elsewhere or _adds_a_keyword(modifier)):
                        own.setdefault(field, []).append(modifier)
                    elif field not in _UNSHOWN:
                        own.setdefault(_LEFT_OUT, []).append(modifier)
            for field, modifiers in self._fields[node].items():
                merged[field] = merged.get(field, []) + modifiers
        for modifier in merged.get(_LEFT_OUT, ()):
            left = self.unworded if modifier.node["field"] in _WORDING else self.unapplied
            left.setdefault(nodes[0].line("name"), self._open[0].line("name") if self._open else "")
        return merged

    def _follow(self, link: Node) -> tuple[str, Node | None]:
        if link["targetId"] and link["targetId"] in self.targets:
            return self.targets[link["targetId"]]
        self.dangling[link.line("name") or link.line("targetId")] = None
        return "", None

    def _enter(self, node: Node) -> bool:
        self._spent += 1
        if self._spent - self._spent_before > bounds.UNIT_LINKS or self._spent > bounds.CATALOGUE_LINKS:
            raise bounds.too_many_links(self.book.file)
        if len(self._open) >= bounds.NESTING:
            raise bounds.too_deep(self.book.file)
        if node in self._open:
            self.circular[node.line("name")] = None
            return False
        self._open.append(node)
        return True

    def _entry(self, node: Node, key: str, outer: Place, groups: frozenset[str], heading: str) -> Pick | None:
        kind, target = self._follow(node) if key == "entryLinks" else (_TARGETS[key], node)
        if target is None or kind not in ("entry", GROUP) or not self._enter(target):
            return None
        pick = self._pick((target,) if target is node else (target, node), kind, outer, groups, heading)
        self._open.pop()
        return pick

    def _pick(
        self, nodes: Sequence[Node], kind: str, outer: Place, groups: frozenset[str], heading: str
    ) -> Pick | None:
        fields = self.fields(nodes)
        kind = GROUP if kind == GROUP else kind_of(nodes[0])
        links = {link["targetId"]: link for node in nodes for link in node.each("categoryLinks")}
        ids = frozenset((kind, *(node["id"] for node in nodes), *links)) - {""}
        place = Place(outer.army, outer.path if kind == GROUP else (*outer.path, ids), outer.above | ids)
        marked = any(node.flag("hidden") for node in nodes)
        hidden = is_hidden(marked, fields.get("hidden", ()), place)
        if hidden and outer.path:
            return None
        fresh = replace(place, taken=dict.fromkeys(place.above, 1))
        for modifier in fields.get("category", ()):
            if modifier.holds(fresh) and modifier.node["type"] in ("add", "set-primary", "remove"):
                category = modifier.node["value"]
                ids = ids - {category} if modifier.node["type"] == "remove" else ids | {category}
                links.setdefault(category, Node({}))
        name = nodes[0].line("name") or nodes[-1].line("name")
        pick = Pick(modified(name, fields.get("name", ()), fresh), kind, ids=ids | groups, group=heading)
        pick.hidden, pick.entry = hidden, nodes[0]["id"]
        for category, link in links.items():
            entry = self.targets.get(category, ("", link))[1]
            if category in ids and not entry.flag("hidden") and not link.flag("hidden"):
                pick.keywords.append(entry.line("name"))
        self._constrain(pick, nodes, fields, place, at_root=not outer.path)
        if outer.path and "hidden" in fields and is_hidden(marked, fields["hidden"], fresh):
            # It appears only after some other choice, so the builder cannot demand it.
            pick.bound, pick.hidden = Bound(0, pick.bound.most), True
        self._price(pick, nodes, fields, place)
        inside = (ids | groups, f"{heading}::{pick.name}") if kind == GROUP else (frozenset[str](), "")
        default = nodes[-1]["defaultSelectionEntryId"] or nodes[0]["defaultSelectionEntryId"]
        default = modified(default, fields.get("defaultSelectionEntryId", ()), fresh)
        amount = f"{max(node.number('defaultAmount') for node in nodes):g}"
        pick.default = as_number(modified(amount, fields.get("defaultAmount", ()), fresh)) > 0
        for node in nodes:
            pick.sheets += self.sheets(node, place)
            for key in _ENTRIES:
                for each in node.each(key):
                    if child := self._entry(each, key, place, *inside):
                        child.default |= default in child.ids
                        pick.children.append(child)
        return pick

    def _constrain(
        self, pick: Pick, nodes: Sequence[Node], fields: Fields, place: Place, at_root: bool
    ) -> None:
        for node in nodes:
            for constraint in node.each("constraints"):
                if constraint.flag("percentValue"):
                    continue
                field, scope, lowest = constraint["field"], constraint["scope"], constraint["type"] == "min"
                value = widest(constraint.number("value"), lowest, fields.get(constraint["id"], ()), place)
                wide = scope in ("force", "roster") or scope in place.army
                if field != "selections":
                    if not lowest and not wide and value > 0 and not at_root:
                        pick.budget = round(value)
                elif wide or (at_root and scope == "parent"):
                    pick.in_force = narrowed(pick.in_force, lowest, value)
                elif scope == "parent" or scope in place.above or (scope == "self" and pick.kind == GROUP):
                    pick.bound = narrowed(pick.bound, lowest, value)
                    if lowest:
                        alone = replace(place, taken=dict.fromkeys(place.above, 1))
                        plain = modified(constraint["value"], fields.get(constraint["id"], ()), alone)
                        pick.usual = max(pick.usual, round(as_number(plain)))

    def _price(self, pick: Pick, nodes: Sequence[Node], fields: Fields, place: Place) -> None:
        costs = [cost for node in nodes for cost in node.each("costs") if is_money(cost)]
        if not costs:
            return
        pick.cost = costs[-1].number("value")  # a link's replaces its target's, even if it is 0
        if modifiers := fields.get(costs[0]["typeId"] or costs[0]["costTypeId"]):
            watched = {each for modifier in modifiers for each in modifier.watches()}
            models = [
                e
                for e in watched
                if e == "model" or self.targets.get(e, ("", nodes[0]))[1]["type"] == "model"
            ]
            none, one = (
                as_number(
                    modified(f"{pick.cost:g}", modifiers, replace(place, taken=dict.fromkeys(models, n)))
                )
                for n in (0, 1)
            )
            pick.cost, pick.cost_per_model = none, one - none

    def _info(self, kind: str, nodes: Sequence[Node], place: Place) -> list[Sheet]:
        fields = self.fields(nodes)
        hidden = any(node.flag("hidden") for node in nodes)
        if "hidden" in fields:
            hidden = is_hidden(hidden, fields["hidden"], replace(place, taken={}))
        if hidden or not self._enter(nodes[0]):
            return []
        if kind == "infoGroup":
            found = self.sheets(nodes[0], place)
        else:
            if nodes[0] not in self._plain:
                self._plain[nodes[0]] = (profile_sheet if kind == "profile" else rule_sheet)(nodes[0])
            sheet = self._plain[nodes[0]]
            found = [_given(sheet, nodes[0], fields, place, {}) if fields else sheet]
        self._open.pop()
        return found


def _adds_a_keyword(modifier: Modifier) -> bool:
    """To an entry above its own. A unit has the keywords of all its choices, so that comes to the same."""
    node = modifier.node
    return (node["field"], node["type"], node["affects"]) == ("category", "add", "")


def _given(plain: Sheet, node: Node, fields: Fields, place: Place, taken: Mapping[str, float]) -> Sheet:
    here = replace(place, taken=taken)
    labels = {c["typeId"] or c["characteristicTypeId"]: c.line("name") for c in node.each("characteristics")}
    values = dict(plain.values)
    watches: set[str] = set()
    setters: set[str] = set()
    for field, label in (labels or {"description": ""}).items():
        if field in fields and label in values:
            values[label] = modified(values[label], fields[field], here)
            for modifier in fields[field]:
                watches.update(modifier.watches())
                if modifier.node["type"] not in ("increment", "decrement"):
                    setters.update(modifier.watches())
    name = " ".join(modified(plain.name, fields.get("name", ()), here).split())
    again = partial(_given, plain, node, fields, place)
    return Sheet(name, plain.type, values, frozenset(watches), again, frozenset(watches - setters))


def narrowed(bound: Bound, lowest: bool, value: float) -> Bound:
    if value < 0:
        return bound
    if lowest:
        return Bound(max(bound.least, round(value)), bound.most)
    return Bound(bound.least, round(value) if bound.most is None else min(bound.most, round(value)))
