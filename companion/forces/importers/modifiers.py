"""A catalogue's modifiers, and the conditions that they depend on."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import Struct

from companion.forces.importers.document import Node, as_number

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "atLeast": operator.ge,
    "atMost": operator.le,
    "greaterThan": operator.gt,
    "lessThan": operator.lt,
    "equalTo": operator.eq,
    "notEqualTo": operator.ne,
}
_ARITHMETIC: dict[str, Callable[[float, float, float], float]] = {
    "increment": lambda old, by, times: old + by * times,
    "decrement": lambda old, by, times: old - by * times,
    "multiply": lambda old, by, _: old * by,
    "divide": lambda old, by, _: old / by if by else old,
    "modulo": lambda old, by, _: old % by if by else old,
    "floor": lambda old, by, _: max(old, by),
    "ceil": lambda old, by, _: min(old, by),
}
# New Recruit runs modifiers in this order of kinds, and as the file lists them only within one.
_ORDER = (
    {"set": 0, "append": 1, "prepend": 1}
    | dict.fromkeys(_ARITHMETIC, 2)
    | {"floor": 3, "ceil": 3, "replace": 4}
)
_KINDS = {*_ORDER, "add", "remove", "set-primary", "unset-primary"}
_CONDITIONS = {*_COMPARISONS, "instanceOf", "notInstanceOf", "always", "never"}
_GROUPS = ("and", "or", "not", "count", "")
_WIDE = ("force", "roster", "primary-catalogue", "primary-category")
_NEAREST = {"unit": {"unit"}, "model": {"model"}, "model-or-unit": {"model", "unit"}}
_FIGURE = re.compile(r"(?<!\w)-?[0-9]{1,6}(?:\.[0-9]{1,6})?|[0-9]{1,6}")
_LONGEST = 20_000  # characters that modifiers may build a value up to


class Place(Struct, frozen=True):
    """Where an entry stands, and what has been taken there."""

    army: frozenset[str]  # the ids of the catalogue and of its usual kind of force
    path: tuple[frozenset[str], ...] = ()  # the ids of each entry from the unit down to this one
    above: frozenset[str] = frozenset()  # all of those
    taken: Mapping[str, float] | None = None  # in this unit; none while the player has yet to choose


class Modifier(Struct, frozen=True):
    node: Node
    guards: tuple[Node, ...]  # itself and the groups around it, if they have conditions or repeats

    @property
    def elsewhere(self) -> bool:
        """Whether it changes some other entry than the one that it is written on."""
        return self.node["scope"] not in ("", "self") or self.node["affects"] not in ("", "self")

    @property
    def understood(self) -> bool:
        return self.node["type"] in _KINDS and all(map(_understood, self.guards))

    def holds(self, place: Place) -> bool | None:
        """None if it depends on what the player takes."""
        return _combined((_met(guard, place, "and") for guard in self.guards), False) if self.guards else True

    def times(self, place: Place) -> float:
        if not self.holds(place):
            return 0
        total = 1.0
        for guard in self.guards:
            if repeats := guard.each("repeats"):
                total *= sum(_repeats(repeat, place) for repeat in repeats)
        return min(total, 1000)

    def watches(self) -> Iterator[str]:
        for guard in self.guards:
            for node in guard.everything():
                if "childId" in node and not node["type"].endswith("nstanceOf"):
                    yield node["childId"]


def modifiers_of(node: Node, around: tuple[Node, ...] = ()) -> list[Modifier]:
    found = [Modifier(each, around + _guard(each)) for each in node.each("modifiers")]
    for group in node.each("modifierGroups"):
        found += modifiers_of(group, around + _guard(group))
    return found


def _guard(node: Node) -> tuple[Node, ...]:
    keys = ("conditions", "conditionGroups", "localConditionGroups", "repeats")
    return (node,) if any(key in node for key in keys) else ()


def _understood(group: Node) -> bool:
    return (
        not group.each("localConditionGroups")
        and all(each["type"] in _CONDITIONS for each in group.each("conditions"))
        and all(each["type"] in _GROUPS and _understood(each) for each in group.each("conditionGroups"))
    )


def modified(value: str, modifiers: Iterable[Modifier], place: Place) -> str:
    for modifier in sorted(modifiers, key=lambda each: _ORDER.get(each.node["type"], 0)):
        if times := modifier.times(place):
            value = changed(value, modifier.node, times)[:_LONGEST]
    return value


def changed(value: str, modifier: Node, times: float = 1) -> str:
    kind, by = modifier["type"], modifier.prose("value")
    if kind == "set":
        return by
    if kind in ("append", "prepend"):
        joint = modifier.fields.get("join", " ").replace("\xa0", " ")
        parts = (value, by) if kind == "append" else (by, value)
        return joint.join(part for part in parts if part not in ("", "-"))
    if kind == "replace":
        return value.replace(old, by, 20) if (old := modifier.prose("arg")) else value
    if kind in _ARITHMETIC and (found := _figure_at(value, round(modifier.number("position")))):
        result = _ARITHMETIC[kind](float(found[0]), as_number(by), times)
        return f"{value[: found.start()]}{result:g}{value[found.end() :]}"
    return value


def _figure_at(value: str, position: int) -> re.Match[str] | None:
    """The second of "D6+3" is its 3. A position below 0 counts from the end."""
    figures, place = list(_FIGURE.finditer(value)), position - (position > 0)
    return figures[place] if -len(figures) <= place < len(figures) else None


def is_hidden(hidden: bool, modifiers: Iterable[Modifier], place: Place) -> bool:
    """Whatever some choice could bring into view counts as shown."""
    for modifier in modifiers:
        hides, holds = modifier.node.flag("value"), modifier.holds(place)
        if holds or (holds is None and not hides):
            hidden = hides
    return hidden


def widest(value: float, lowest: bool, modifiers: Iterable[Modifier], place: Place) -> float:
    """A minimum or maximum, as loose as the player's other choices could make it. -1 is no maximum."""
    for modifier in modifiers:
        holds = modifier.holds(place)
        if holds is False:
            continue
        repeats = any("repeats" in guard for guard in modifier.guards)
        new = as_number(changed(f"{value:g}", modifier.node), value)
        looser = new < value if lowest else value >= 0 and (new > value or new < 0)
        if repeats and looser:
            value = 0 if lowest else -1
        elif looser or (holds and not repeats):
            value = new
    return value


def _met(group: Node, place: Place, kind: str) -> bool | None:
    results = [_condition(each, place) for each in group.each("conditions")]
    results += [_met(each, place, each["type"]) for each in group.each("conditionGroups")]
    if not results:
        return True
    if kind == "count":
        least, most = group.number("min"), group.number("max", -1)
        sure = results.count(True)
        counts = range(sure, sure + results.count(None) + 1)
        outcomes = {least <= n and (most < 0 or n <= most) for n in counts}
        return outcomes.pop() if len(outcomes) == 1 else None
    met = _combined(results, kind == "or")
    # "not" fails only when every one of its conditions passes.
    return not met if kind == "not" and met is not None else met


def _combined(results: Iterable[bool | None], decisive: bool) -> bool | None:
    unknown = False
    for result in results:
        if result is decisive:
            return decisive
        unknown |= result is None
    return None if unknown else not decisive


def _condition(condition: Node, place: Place) -> bool | None:
    kind = condition["type"]
    if kind in ("instanceOf", "notInstanceOf"):
        return _is_instance(condition["scope"], condition["childId"], place) == (kind == "instanceOf")
    if kind in ("always", "never"):
        return kind == "always"
    if place.taken is None:
        return None
    return _COMPARISONS[kind](_count(condition, place), condition.number("value"))


def _is_instance(scope: str, wanted: str, place: Place) -> bool:
    if scope == "primary-category" and place.path:
        return wanted in place.path[0]
    if scope in _WIDE or not place.path:
        return wanted in place.army
    if scope == "self":
        return wanted in place.path[-1]
    if scope == "root-entry":
        return wanted in place.path[0]
    if scope == "parent":
        return any(wanted in ids for ids in place.path[-2:])
    if kinds := _NEAREST.get(scope.removesuffix("-self")):
        return wanted in next((ids for ids in reversed(place.path) if ids & kinds), place.path[0])
    return wanted in place.above or wanted in place.army


def _count(query: Node, place: Place) -> float:
    """Nothing is known of the rest of the force, or of points spent."""
    if not place.taken or query["field"] != "selections":
        return 0
    return 0 if query["scope"] in _WIDE else place.taken.get(query["childId"], 0)


def _repeats(repeat: Node, place: Place) -> float:
    whole, part = divmod(_count(repeat, place), max(repeat.number("value", 1), 0.001))
    return (whole + bool(part and repeat.flag("roundUp"))) * repeat.number("repeats", 1)
