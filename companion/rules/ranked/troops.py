"""A printed unit, read once into the figures and rules that it fights with."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec import Struct, convert

from companion.rules.building.force import Unit, Weapon
from companion.rules.ranked.book import Book, Boost, TroopType, amount, gear_id
from companion.rules.ranked.parts import CHAMPION, MACHINE, Line, gaps, lines_of, troop_type
from companion.rules.showing.panel import Tag
from companion.rules.words import slug, tr

__all__ = ["CHAMPION", "MACHINE", "MUSICIAN", "STANDARD", "Arm", "Troop", "arm_of", "rules_of", "troop_of"]

STANDARD, MUSICIAN = "standard", "musician"


class Arm(Struct, frozen=True):
    """A weapon as the rules see it."""

    id: str = "hand-weapon"
    name: str = "Hand weapon"
    ranged: bool = False
    bonus: int = 0  # to the user's Strength
    strength: int = 0  # its own, in place of the user's
    piercing: int = 0  # how much it worsens a save
    charge_piercing: int = 0  # the same, in a turn that its user charged
    rules: dict[str, str] = {}
    unknown: tuple[str, ...] = ()
    profile: str = ""

    @property
    def plain(self) -> bool:
        return self.id == "hand-weapon"


class Troop(Struct, frozen=True, eq=False):
    kind: TroopType
    lines: dict[str, Line]  # "" for the main one; "champion", "machine", and "+" before any other's id
    mounts: tuple[str, ...]  # the keys of the lines that strike beside the main one
    rules: dict[str, str]  # each slug with its parameter, whichever part has it
    common: dict[str, str]  # those of them that are no one part's
    own: dict[str, dict[str, str]]  # and those that are, by its key
    unknown: tuple[Tag, ...]
    boosts: tuple[tuple[str, Boost], ...]
    arms: tuple[Arm, ...]
    command: tuple[str, ...]
    character: bool
    general: bool
    battle_standard: bool
    wizard: int
    stated_strength: int

    @property
    def gear(self) -> frozenset[str]:
        return self.lines[""].gear

    @property
    def wounds(self) -> int:
        return max(1, self.lines[""].stats["W"])

    @property
    def pools(self) -> tuple[str, ...]:
        """The keys of the parts, other than a champion, that are wounded apart from the main one."""
        return tuple(key for key, line in self.lines.items() if line.pool)

    def wounds_of(self, part: str) -> int:
        line = self.lines.get(part, self.lines[""])
        return max(1, line.stats["W"]) * (line.count if line.pool else 1)

    def strength(self, models: int, left: Mapping[str, int]) -> int:
        """The Unit Strength of that many of its models. `left` are the Wounds of each of its `pools`."""
        each, more = self.stated_strength or self.kind.strength or self.wounds, 0
        for key, line in self.lines.items():
            if line.role == "fellow" and line.stats["W"] != self.wounds:
                more += min(line.count, models) * (_by_size(line) - each)
            elif line.role == "handler" and line.pool:
                more += -(-left[key] // line.stats["W"]) * _by_size(line)
            elif line.role in ("mount", "chariot") and line.pool and not self.stated_strength:
                # A rider counts 1, on top of his chariot or of his monster's Wounds.
                carrier = self.kind.strength if line.role == "chariot" else line.stats["W"]
                each = 1 + (carrier if left[key] else 0)
        return models * each + more if models else 0

    def weapons(self, ranged: bool = False, part: str = "") -> tuple[Arm, ...]:
        """Those that a line can use, the likeliest choice first."""
        return _weapons(self, ranged, part)


def _by_size(line: Line) -> int:
    return 3 if line.stats["W"] >= 3 else 1


@lru_cache(maxsize=1024)
def _weapons(troop: Troop, ranged: bool, part: str) -> tuple[Arm, ...]:
    line, main = troop.lines.get(part, troop.lines[""]), troop.lines[""]
    owners = {line.id}
    # A chariot has no hands: its weapons are its crew's, and it is they who shoot.
    if part not in troop.mounts or (line.role == "crew" and main.inert):
        owners |= {"", main.id}
    if line.role == "crew":
        owners |= {each.id for each in troop.lines.values() if each.role == "chariot" and each.inert}
    if ranged and not part:
        owners |= {each.id for each in troop.lines.values() if each.role in ("crew", MACHINE)}
    own = [arm for arm in troop.arms if arm.ranged == ranged and arm.profile in owners]
    if not ranged and all("one-attack" in arm.rules or "on-the-charge" in arm.rules for arm in own):
        own.append(Arm())
    return tuple(sorted(own, key=lambda arm: (arm.plain, "magic-weapon" not in arm.rules)))


# Units hold dictionaries, so they are told apart by identity; keeping each one alive keeps its id unique.
_read: dict[tuple[int, int], tuple[Unit, Troop]] = {}


def troop_of(book: Book, unit: Unit) -> Troop:
    key = (id(book), id(unit))
    if (found := _read.get(key)) is None:
        if len(_read) > 1000:
            _read.clear()
        found = _read[key] = (unit, _troop(book, unit))
    return found[1]


def _troop(book: Book, unit: Unit) -> Troop:
    lines = lines_of(book, unit)
    character = bool(unit.posts)
    kind = troop_type(book, unit, lines)
    boosts = tuple((rule.name, convert(rule.effect, Boost)) for rule in unit.rules if rule.effect)
    granted = [name for _, boost in boosts if boost.when == "always" for name in boost.grants]
    names = {rule.id: rule.counts_as or rule.name for rule in unit.rules}
    apart = {rule for profile in unit.profiles for rule in profile.rules}
    shared = [name for rule, name in names.items() if rule not in apart]
    common = rules_of(book, [*kind.rules, *unit.gear, *shared, *granted])
    own = {key: rules_of(book, (names.get(rule, "") for rule in line.rules)) for key, line in lines.items()}
    for key, line in lines.items():
        # "Armour Bane (1, Cold One only)"
        beast = slug(line.name).removesuffix("s")
        for rule in [r for r, text in common.items() if "only" in text and beast in slug(text)]:
            if line.role == "mount":
                own[key][rule] = common.pop(rule)
    unknown = [
        Tag(rule.name, rule.text, False)
        for rule in unit.rules
        if not (rule.effect or book.read(name := names[rule.id]) or gear_id(name))
        and slug(name) not in (*unit.command, *unit.posts, "wizard")
    ]
    carried = {name: book.weapon(name) for name in unit.gear if not gear_id(name)}
    unknown += [Tag(name, "", False) for name, known in carried.items() if not (known or book.read(name))]
    if unit.troop_type and not book.troop_type(unit.troop_type):
        text = tr("The game has no such troop type. It plays as {kind}.", kind=kind.name)
        unknown.append(Tag(unit.troop_type, text, False))
    weapons = (*filter(None, carried.values()), *unit.weapons)
    arms = {(arm.id, arm.ranged, arm.profile): arm for arm in (arm_of(book, w) for w in weapons)}
    if any(line.pool and line.role != MACHINE for line in lines.values()):
        text = tr("Choose which part each attack hits. Take the tests of a monster left alone by hand.")
        unknown.append(Tag(tr("Sharing hits among its parts"), text, False))
    roles = {*unit.command, *lines}
    return Troop(
        kind=kind,
        lines=lines,
        mounts=tuple(key for key, line in lines.items() if line.strikes_beside),
        rules={rule: value for each in (*own.values(), common) for rule, value in each.items()},
        common=common,
        own=own,
        unknown=(*gaps(unit, lines, any(arm.ranged for arm in arms.values())), *unknown),
        boosts=boosts,
        arms=tuple(arms.values()),
        command=tuple(role for role in (CHAMPION, STANDARD, MUSICIAN) if role in roles and unit.size > 1),
        character=character,
        general="general" in unit.posts,
        battle_standard="battle-standard" in unit.posts,
        wizard=unit.wizard,
        stated_strength=unit.strength,
    )


def rules_of(book: Book, names: Iterable[str]) -> dict[str, str]:
    """The known ones, with all that they bring."""
    rules: dict[str, str] = {}
    for rule, parameter in filter(None, map(book.read, names)):
        if rule in ("regeneration", "ward-save") and rules.get(rule):
            parameter = min(rules[rule], parameter or rules[rule])  # a rider's and his mount's: the better
        both = rule == "hatred" and rule in rules
        rules[rule] = f"{rules[rule] or 'all'}, {parameter or 'all'}" if both else parameter
        rules = rules_of(book, book.implies.get(rule, ())) | rules
    return rules


def arm_of(book: Book, weapon: Weapon) -> Arm:
    """Figures that can be read win. For the rest a common weapon's name is enough."""
    known = book.weapon(weapon.name)
    known = known if known and known.kind == weapon.kind else None
    printed = {label.lower(): value for label, value in weapon.stats.items()}
    usual = known.stats if known else {}
    strength = printed.get("s") or printed.get("strength") or ""
    if len(strength) > 8 or not re.search(r"\d", strength):
        strength = usual.get("S", "")
    figure = amount(strength).typical
    sign = 1 if "+" in strength else -1 if re.search(r"S\s*[-−]", strength) else 0
    piercing = [int(n) for n in re.findall(r"\d", printed.get("ap", ""))]
    fallback = [int(n) for n in re.findall(r"\d", usual.get("AP", ""))] or [0]
    piercing = fallback if piercing in ([], fallback[:1]) else piercing
    return Arm(
        id=known.id if known else slug(weapon.name),
        name=weapon.name,
        ranged=weapon.kind == "ranged",
        bonus=sign * figure,
        strength=0 if sign else figure,
        piercing=piercing[0],
        charge_piercing=piercing[-1] if weapon.kind == "melee" else piercing[0],
        rules=rules_of(book, (*(known.rules if known else ()), *weapon.rules)),
        unknown=tuple(name for name in weapon.rules if slug(name) and not book.read(name)),
        profile=weapon.profile,
    )
