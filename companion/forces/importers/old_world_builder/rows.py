"""The stat lines of the rules index or of a text export, as the parts of a unit."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from companion.forces.importers.document import Node
from companion.forces.importers.old_world_builder.entries import Row
from companion.forces.importers.outfit import new_id, without_brackets
from companion.rules.building.characteristics import LABELS
from companion.rules.building.force import Profile, Role

TROOP_TYPES = {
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
HANDLER = re.compile(r"(?i)handler|herder|packmaster")
_COUNT = re.compile(r"\((?:x ?([0-9]{1,2})|([0-9]{1,2}) ?x)\)")


def is_index(document: Node) -> bool:
    entries = [nodes[0] for nodes in document.lists.values() if nodes]
    return bool(entries) and 2 * sum("url" in each or "stats" in each for each in entries) > len(entries)


def rows_in(entry: Node) -> list[Row]:
    return [
        (row.line("Name"), {each: row.line(each) or "-" for each in LABELS}) for row in entry.each("stats")
    ]


def has(line: Profile, label: str) -> bool:
    """A figure of its own, and not a dash or a bonus to its rider's."""
    return bool(re.match(r"(?i)[1-9d*]", line.stats.get(label, "")))


def parts_of(rows: Sequence[Row], mount: bool = False) -> tuple[list[Profile], list[Profile]]:
    """Those that always come, the main one first, and those that an option brings."""
    lines: dict[str, Profile] = {}
    counted = set()
    for printed, stats in rows:
        name, count = without_brackets(printed), _COUNT.search(printed)
        line_id = new_id(name, lines)
        lines[line_id] = Profile(
            line_id, name, stats, count=max(int(count[1] or count[2]), 1) if count else 1
        )
        if count:
            counted.add(line_id)
    # A herd's first row may be its herder, and a company's its captain.
    ordered = sorted(lines.values(), key=lambda e: (bool(HANDLER.search(e.name)), "trooper" not in e.id))
    first, *others = ordered
    if has(first, "T") and not any(has(first, label) for label in ("M", "WS", "S")) and others and not mount:
        return [replace(others[0], count=1), replace(first, role="machine")], [
            replace(each, role="crew") for each in others[1:]
        ]
    fixed, optional = [replace(first, role=_ridden(first) if mount else "main")], list[Profile]()
    for before, line in zip(ordered, others, strict=False):
        alike = before.id in counted and before.stats["S"] == line.stats["S"] and not has(line, "M")
        role = _role(line, first, line.id in counted, alike)
        if role == "champion" and any(each.role == role for each in optional):
            role = "fellow"
        always = role in ("mount", "crew", "chariot") or line.id in counted
        (fixed if always else optional).append(replace(line, role=role))
    steeds = [each for each in fixed[1:] if each.role == "mount"]
    if len(steeds) > 1 and has(first, "WS") and not counted:  # a horse, or a barded one
        return [each for each in fixed if each not in steeds[1:]], optional + steeds[1:]
    return fixed, optional


def _ridden(line: Profile) -> Role:
    return "chariot" if has(line, "T") and not has(line, "WS") else "mount"


def _role(line: Profile, first: Profile, counted: bool, like_crew: bool) -> Role:
    if HANDLER.search(line.name):
        return "handler"
    if has(line, "T") and not has(line, "WS"):
        return "chariot"
    if has(line, "T") and has(line, "W") and has(first, "WS") and not counted:
        if not has(first, "M") and has(line, "M"):
            return "mount"
        alike = all(line.stats[label] == first.stats[label] for label in ("M", "T", "W"))
        return "champion" if alike and line.stats != first.stats else "fellow"
    if has(line, "M") and not (has(first, "M") and has(line, "BS")):
        return "mount"
    return "champion" if like_crew and not counted else "crew"
