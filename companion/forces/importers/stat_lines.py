"""Which of a unit's stat lines is the trooper, the champion, the mount, the crew or the machine."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from companion.forces.importers.outfit import without_brackets
from companion.forces.importers.picks import Pick, Sheet
from companion.rules.building.characteristics import LABELS
from companion.rules.words import number_in, slug

Role = Literal["main", "champion", "mount", "crew", "machine", "other"]
_STEEDS = re.compile(r"steed|horse|\b(nightmares?|pegasus|boars?|wolf|wolves|cold-ones?)$")


class Line(Struct):
    name: str
    stats: dict[str, str]
    pick: Pick
    role: Role = "other"
    stated: bool = False  # the file itself says what the role is

    @property
    def id(self) -> str:
        return slug(self.name)[:80] or "profile"

    def has(self, *labels: str) -> bool:
        return all(number_in(self.stats[label]) for label in labels)

    @property
    def is_machine(self) -> bool:
        return self.has("T", "W") and not any(map(self.has, ("M", "WS", "S", "A")))

    @property
    def is_chariot(self) -> bool:
        return self.has("S", "T", "W") and self.stats["WS"] in ("-", "0") and not self.has("I")

    @property
    def is_beast(self) -> bool:
        return self.has("M") and (not self.has("BS") or bool(_STEEDS.search(slug(self.name))))


def is_stat_line(sheet: Sheet) -> bool:
    """Mordheim's "Human max" has the same columns, but is a limit on advances."""
    return {"ws", "t", "w"} <= set(map(slug, sheet.values)) and not slug(sheet.name).endswith("-max")


def stated_role(pick: Pick) -> Role | None:
    heading = slug(pick.group.rpartition("::")[2])
    if pick.kind == "mount" or re.search(r"\b(mounts?|steeds?)\b", heading):
        return "mount"
    if "command" in heading or "champion" in slug(pick.name) or any(s.type == "command" for s in pick.sheets):
        return "champion"
    return "crew" if pick.kind == "crew" else None


def lines_of(unit: Pick) -> list[Line]:
    """Each once, with the main one first."""
    lines: dict[str, Line] = {}
    for line in _written(unit, None):
        lines.setdefault(line.id, line)
    if not lines:
        return []
    main = _main(unit, list(lines.values()))
    others = [line for line in lines.values() if line is not main]
    carriage = any(line.is_chariot for line in lines.values())
    for line in others:
        line.role = _role(line, main, carriage)
    main.role = "main"
    return [main, *others]


def _written(pick: Pick, role: Role | None) -> Iterator[Line]:
    for sheet in filter(is_stat_line, pick.sheets):
        stats: dict[str, str] = {
            label: sheet.get(label.lower(), "mv" if label == "M" else "") or "-" for label in LABELS
        }
        yield Line(sheet.name or pick.name, stats, pick, role or "other", role is not None)
    for child in pick.children:
        yield from _written(child, stated_role(child))


def _main(unit: Pick, lines: list[Line]) -> Line:
    """A machine's crew, a chariot itself, or else the line that the unit is named after."""
    wanted = slug(without_brackets(unit.name))

    def merit(line: Line) -> tuple[bool, ...]:
        return (
            not line.is_machine,
            line.role not in ("mount", "champion"),
            line.role != "crew",
            line.is_chariot and line.pick.kind != "upgrade",
            line.id.removesuffix("s") == wanted.removesuffix("s"),
            line.pick.kind != "upgrade",
            not line.is_beast,
        )

    return max(lines, key=merit)


def _role(line: Line, main: Line, carriage: bool) -> Role:
    if line.is_machine:
        return "machine"
    if line.role == "crew" and line.is_beast and carriage:
        return "mount"
    if line.stated:
        return line.role
    if carriage:
        return "mount" if line.is_beast or line.is_chariot else "crew"
    alike = all(line.stats[label] == main.stats[label] for label in ("M", "T", "W"))
    bought = line.pick.kind == "upgrade" and line.pick is not main.pick and line.pick.number == 1
    if bought and (alike or (line.stats["W"] == main.stats["W"] and not line.is_beast)):
        return "champion"
    faster = (number_in(line.stats["M"]) or 0) > (number_in(main.stats["M"]) or 0)
    if line.is_beast and faster and not main.is_beast and line.pick.kind != "model":
        return "mount"
    if line.is_beast and faster and line.pick is main.pick:
        return "mount"
    return "crew" if re.search("crew|handler|beastmaster", line.id) else "other"
