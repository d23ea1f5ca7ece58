"""Which part of a unit each of its stat lines is, and how many models it stands for."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from companion.forces.importers.outfit import without_brackets
from companion.forces.importers.picks import Pick, Sheet
from companion.rules.building.characteristics import LABELS
from companion.rules.building.force import Role
from companion.rules.words import number_in, slug

_STEEDS = re.compile(r"steed|horse|\b(nightmares?|pegasus|boars?|wolf|wolves|cold-ones?)$")
_HANDLERS = re.compile(r"handler|beast-?master|pack-?master|herder|apprentice|goader|moulder")
_CHARACTERS = re.compile(r"(special-|named-)?(characters?|lords?|hero(es)?)")
_COUNT = re.compile(r"(?i)^([1-9]|two|three|four) (?!hand|head)(?=[a-z])|\(?\b[x×] ?([1-9][0-9]?)\)?$")
_FILLER = {"champion", "crew", "beast", "driver", "rider", "base", "the", "of", "each", "pack"}
_NUMBERS = {"two": 2, "three": 3, "four": 4}


class Line(Struct):
    name: str
    stats: dict[str, str]
    sheet: Sheet
    pick: Pick  # the one that stands for these models
    role: Role = "other"
    stated: bool = False  # the file itself says what the role is
    number: int = 0  # in the whole unit; 0 if the file does not say
    each: int = 0  # to each model above it

    @property
    def id(self) -> str:
        return slug(self.name)[:80] or "profile"

    def has(self, *labels: str) -> bool:
        return all(number_in(self.stats[label]) for label in labels)

    def figure(self, label: str) -> int:
        return number_in(self.stats[label]) or 0

    @property
    def is_machine(self) -> bool:
        return self.has("T", "W") and not any(map(self.has, ("M", "WS", "S", "A")))

    @property
    def is_chariot(self) -> bool:
        return self.has("S", "T", "W") and self.stats["WS"] in ("-", "0") and not self.has("I")

    @property
    def is_beast(self) -> bool:
        return self.has("M") and (not self.has("BS") or bool(_STEEDS.search(slug(self.name))))

    @property
    def is_blank(self) -> bool:
        """An anvil or a throne, which nothing can harm."""
        return not any(map(self.has, LABELS))

    @property
    def is_whole(self) -> bool:
        """A model in its own right, and not one part of a split profile."""
        return self.has("WS", "T", "W") and not self.stats["W"].startswith(("(", "+"))


def is_stat_line(sheet: Sheet) -> bool:
    """Mordheim's "Human max" has the same columns, but is a limit on advances."""
    return {"ws", "t", "w"} <= sheet.labels and not slug(sheet.name).endswith("-max")


def has_stats(pick: Pick) -> bool:
    return any(is_stat_line(sheet) for each in pick.everything() for sheet in each.sheets)


def is_character(unit: Pick) -> bool:
    kinds = (sheet.get("troop-type") for sheet in unit.sheets if sheet.type == "unit")
    return any(_CHARACTERS.fullmatch(slug(word)) for word in unit.keywords) or any(
        "character" in kind.lower() for kind in kinds
    )


def stated_role(pick: Pick) -> Role | None:
    heading = slug(pick.group.rpartition("::")[2])
    if pick.kind == "mount" or re.search(r"\b(mounts?|steeds?)\b", heading):
        return "mount"
    # An Exalted Champion is a model, and a unit's champion is an upgrade.
    named = "champion" in slug(pick.name) and pick.kind not in ("model", "unit")
    if "command" in heading or named or any(sheet.type == "command" for sheet in pick.sheets):
        return "champion"
    return "crew" if pick.kind == "crew" else None


def lines_of(unit: Pick) -> list[Line]:
    """Each once, with the main one first."""
    lines: dict[str, Line] = {}
    for line in _written(unit, unit, None):
        known = lines.setdefault(line.id, line)
        if known.pick is unit and line.pick is not unit:
            line.sheet = known.sheet
            lines[line.id] = line
        elif known is not line and known.pick is not line.pick and known.pick.name == line.pick.name:
            known.number += line.number
    if not lines:
        return []
    if len(lines) > 1 or next(iter(lines.values())).pick is unit:
        _claim(unit, list(lines.values()))
    main = _main(unit, list(lines.values()))
    if main.number > 1 and main.pick.kind == "upgrade" and is_character(unit):
        # His own line is missing, and those of his guards are no stand-in.
        main = Line(unit.name, dict.fromkeys(LABELS, "-"), Sheet(unit.name, "", {}), unit)
    others = [line for line in lines.values() if line is not main]
    for line, role in [(line, _role(unit, line, main, others)) for line in others]:
        line.role = role
    main.role = "main"
    return [main, *others]


def _written(pick: Pick, parent: Pick, role: Role | None) -> Iterator[Line]:
    sheets = list(filter(is_stat_line, pick.sheets))
    for sheet in sheets:
        stats = dict(_stats(*sheet.values.items()))
        name = sheet.name or pick.name
        line = Line(
            _COUNT.sub("", name).strip() or name, stats, sheet, pick, role or "other", role is not None
        )
        line.each = _counted(name)
        if pick is not parent and (len(sheets) == 1 or line.is_chariot):
            _count(line, pick, parent)
        yield line
    for child in pick.children:
        # Whatever comes with a mount is part of it.
        yield from _written(child, pick, stated_role(child) or (role if role == "mount" else None))


@lru_cache(maxsize=1024)
def _stats(*values: tuple[str, str]) -> dict[str, str]:
    sheet = Sheet("", "", dict(values))
    return {label: sheet.get(label.lower(), "mv" if label == "M" else "") or "-" for label in LABELS}


def _counted(name: str) -> int:
    """ "3 Crew", "Orc Crew (x2)" """
    found = _COUNT.search(name.strip())
    figure = (found[1] or found[2]).lower() if found else "0"
    return _NUMBERS.get(figure) or int(figure)


def _count(line: Line, pick: Pick, parent: Pick) -> None:
    """A roster's numbers are totals, and a catalogue's are for one of the parent."""
    line.pick, line.number = pick, pick.number * (_counted(pick.name) or 1)
    each = max(1, line.number // max(parent.number, 1)) if pick.totalled else line.number
    if "each" in slug(pick.name).split("-"):  # "6 Giant Rats each pack"
        line.number *= sum(pack.number for pack in parent.children if pack.kind == "model") or 1
    line.each = each if each > 1 else line.each or 1


@lru_cache(maxsize=1024)
def _words(name: str) -> frozenset[str]:
    plain = slug(_COUNT.sub("", without_brackets(name))).replace("wolves", "wolf")
    return frozenset(word.removesuffix("s") for word in plain.split("-"))


def _claim(unit: Pick, lines: list[Line]) -> None:
    """Many files write every line on the unit, and count or buy its models in entries that only name them."""
    loose = [line for line in lines if not line.number]
    spare = []
    for parent in unit.everything() if loose else ():
        for pick in parent.children:
            if any(sheet.type != "rule" for sheet in pick.sheets):
                continue
            if found := named_line(pick, loose):
                _count(found, pick, parent)
                loose = [line for line in loose if line is not found]
                if role := stated_role(pick):
                    found.role, found.stated = role, True
            else:
                spare.append((pick, parent))
    for pick, parent in spare:
        if "crew" in _words(pick.name) or "crewmen" in _words(pick.name):
            found = next((line for line in loose if line.has("WS") and not line.is_beast), None)
        elif stated_role(pick) == "champion" and _words(pick.name) == {"champion"} and len(loose) > 1:
            found = max(loose, key=lambda line: (line.figure("A"), line.figure("BS")))
            found.role, found.stated = "champion", True
        else:
            continue
        if found:
            _count(found, pick, parent)
            loose = [line for line in loose if line is not found]


def named_line(pick: Pick, lines: list[Line]) -> Line | None:
    words = _words(pick.name)
    if pick.kind in ("model", "unit"):
        return next((line for line in lines if _words(line.name) == words), None)
    core = words - _FILLER
    fitting = [line for line in lines if core and core <= _words(line.name)]
    return min(fitting, key=lambda line: len(_words(line.name) - _FILLER), default=None)


def _main(unit: Pick, lines: list[Line]) -> Line:
    """A character, a machine's crew, a chariot itself, or else the most numerous of the unit's models."""
    if len(lines) == 1:
        return lines[0]
    wanted, character = _words(unit.name), is_character(unit)
    crewed = any(line.is_machine for line in lines)

    def merit(line: Line) -> tuple[int, ...]:
        words = _words(line.name)
        return (
            not line.is_machine,
            line.is_chariot and not (crewed or character),
            line.role not in ("mount", "champion"),
            character and line.is_whole,
            line.role != "crew",
            line.has("T", "W"),
            bool(character or not _HANDLERS.search(line.id)),
            words == wanted,
            character and bool(words & wanted),
            not any(_carries(line, other) for other in lines),
            line.number if line.pick.kind == "model" else 0,
            line.pick.kind != "upgrade",
            round(line.pick.cost) if character else 0,
            not line.is_beast,
            all("+" not in figure for figure in line.stats.values()),
        )

    return max(lines, key=merit)


def _carries(steed: Line, rider: Line) -> bool:
    """Faster than its rider, and not counted apart from him."""
    faster = steed.figure("M") > rider.figure("M") and "D" not in steed.stats["M"].upper()
    counted = steed.pick.kind == "model" and steed.pick is not rider.pick and steed.number
    return faster and not counted and (steed.is_beast or steed.figure("Ld") < rider.figure("Ld"))


def _role(unit: Pick, line: Line, main: Line, others: list[Line]) -> Role:
    if line.is_blank or (line.is_chariot and main.is_chariot):
        return "other"
    if line.is_chariot or line.is_machine:
        return "chariot" if line.is_chariot else "machine"
    if line.role == "champion":
        return "champion"
    if any(each.is_chariot for each in (main, *others)):
        return "mount" if line.is_beast else "crew"
    character, crewed = is_character(unit), any(each.is_machine for each in others)
    if _HANDLERS.search(line.id) and not character:
        return "handler"
    if line.role == "mount":
        # Bearers and a howdah's crew are listed with the mounts.
        slow = line.has("BS") and not line.is_beast and line.figure("M") <= main.figure("M")
        return "crew" if slow and (not line.has("M") or line.figure("Ld") >= 8) else "mount"
    if line.role == "crew":
        ranked = line.is_whole and not crewed and main.figure("W") <= line.figure("W")
        return "fellow" if ranked else "crew"
    if character and line.is_whole and line.is_beast and line.number < 2:
        return "mount"
    if character and line.is_whole and line.figure("W") > main.figure("W") and line.pick.kind != "model":
        return "mount"
    if _carries(line, main) and line.figure("W") <= max(1, main.figure("W")):
        return "mount"
    if not line.has("T", "W"):
        return "mount" if line.is_beast else "crew"
    if main.figure("W") >= 3 and line.figure("W") == 1 and not (line.is_beast or crewed or character):
        return "crew" if re.search("crew|rider", line.id) else "handler"
    if not line.number:
        return "other"  # written on the unit, and not taken
    return "champion" if line.pick.kind == "upgrade" and line.number == 1 and not character else "fellow"


def head_count(unit: Pick, lines: list[Line]) -> int:
    """The models that the main line stands for, with its champion and fellows."""
    main = lines[0] if lines else None
    fellows = sum(line.number for line in lines if line.role == "fellow")
    if main and any(
        line.role == "machine" or (line.is_blank and not is_character(unit)) for line in lines[1:]
    ):
        if main.figure("W") > 1:  # one line for all of them
            return max(1, machines(lines))
        # An Orc Bully or an Engineer comes on top of the crew.
        crew = max(main.number, _counted(main.sheet.name) * machines(lines), 1)
        return crew + fellows + sum(line.role == "champion" for line in lines)
    if unit.kind == "model":
        return unit.number
    if is_character(unit) and main and main.is_whole:
        return max(1, main.number) + fellows
    apart = {id(line.pick) for line in lines[1:] if line.role != "champion"} - {id(e.pick) for e in lines[:1]}
    models = [
        child.number
        for child in unit.children
        if child.kind in ("model", "unit") and id(child) not in apart and stated_role(child) != "mount"
    ]
    return (max(sum(models), main.number if main else 0) or unit.number) + fellows


def machines(lines: list[Line]) -> int:
    return max([1, *(line.number for line in lines if line.role == "machine")])
