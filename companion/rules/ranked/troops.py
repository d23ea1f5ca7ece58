"""A printed unit, read once into the figures and rules that it fights with."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct, convert

from companion.rules.building.characteristics import LABELS
from companion.rules.building.force import Profile, Unit, Weapon
from companion.rules.ranked.book import NO_SAVE, Book, Boost, TroopType, amount
from companion.rules.showing.panel import Tag
from companion.rules.words import slug

CHAMPION, STANDARD, MUSICIAN, MACHINE = "champion", "standard", "musician", "machine"

_GEAR = {
    "light-armour": r"light-armou?r",
    "heavy-armour": r"heavy-armou?r",
    "full-plate": r"full-plate|plate-armou?r",
    "shield": r"shields?",
    "barding": r"barding|barded",
    "sea-dragon-cloak": r"sea-dragon-cloaks?",
    "cold-one": r"cold-ones?",
}
_ROLES = {
    "character": r"characters?|lords?|hero(es)?|named-characters?",
    "general": r"(the-|army-)?general",
    "battle-standard": r"(army-)?battle-standard(-bearer)?|bsb",
    "wizard": r"wizard",
    CHAMPION: r"champion",
    STANDARD: r"standard(-bearer)?",
    MUSICIAN: r"musician",
}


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


class Line(Struct, frozen=True):
    id: str
    name: str
    stats: dict[str, int]
    random: tuple[str, ...] = ()  # the labels printed as dice, for which a typical figure stands


class Troop(Struct, frozen=True, eq=False):
    kind: TroopType
    lines: dict[str, Line]  # "" for the main one; "champion", "machine", and each mount or crew by its id
    mounts: tuple[str, ...]  # the keys of the lines that strike beside the main one
    rules: dict[str, str]  # each slug with its parameter
    mount_only: frozenset[str]  # those printed as "(Cold One only)"
    unknown: tuple[Tag, ...]
    boosts: tuple[tuple[str, Boost], ...]
    gear: frozenset[str]
    arms: tuple[Arm, ...]
    command: tuple[str, ...]
    armour: int  # before gear
    character: bool
    general: bool
    battle_standard: bool
    wizard: int

    @property
    def wounds(self) -> int:
        return max(1, self.lines[""].stats["W"])

    def wounds_of(self, part: str) -> int:
        return max(1, self.lines.get(part, self.lines[""]).stats["W"])

    def weapons(self, ranged: bool = False, part: str = "") -> tuple[Arm, ...]:
        """Those that a line can use, the likeliest choice first."""
        return _weapons(self, ranged, part)


@lru_cache(maxsize=1024)
def _weapons(troop: Troop, ranged: bool, part: str) -> tuple[Arm, ...]:
    owners = {troop.lines.get(part, troop.lines[""]).id}
    if part not in troop.mounts:
        owners |= {"", troop.lines[""].id}
    own = [arm for arm in troop.arms if arm.ranged == ranged and arm.profile in owners]
    if not ranged and all("one-attack" in arm.rules or "on-the-charge" in arm.rules for arm in own):
        own.append(Arm())
    return tuple(sorted(own, key=lambda arm: arm.plain))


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
    names = [*unit.gear, *(rule.counts_as or rule.name for rule in unit.rules)]
    labels = {slug(name) for name in (*names, *unit.keywords)}
    roles = {role for role, pattern in _ROLES.items() if any(re.fullmatch(pattern, each) for each in labels)}
    lines = _lines(unit)
    roles |= lines.keys() & {CHAMPION}
    character = bool(roles & {"character", "general", "battle-standard"})
    character |= "character" in unit.traits.get("type", "").lower()
    kind = book.troop_type(unit.traits.get("type", "")) or _guess(book, unit, lines[""], character)
    boosts = tuple((rule.name, convert(rule.effect, Boost)) for rule in unit.rules if rule.effect)
    granted = [name for _, boost in boosts if boost.when == "always" for name in boost.grants]
    steeds = [profile.name for profile in unit.profiles if profile.role == "mount"]
    gear = _gear([*unit.gear, *steeds, *filter(_is_gear, names)])
    unknown = [
        Tag(rule.name, rule.text, False)
        for rule in unit.rules
        if not (rule.effect or book.read(name := rule.counts_as or rule.name) or _is_gear(name))
        and not any(re.fullmatch(pattern, slug(name)) for pattern in _ROLES.values())
    ]
    carried = [known for name in unit.gear if (known := book.weapon(name))]
    arms = {
        (arm.id, arm.ranged, arm.profile): arm for arm in (arm_of(book, w) for w in (*carried, *unit.weapons))
    }
    rules = rules_of(book, [*kind.rules, *names, *granted])
    beasts = [slug(name).removesuffix("s") for name in steeds]
    return Troop(
        kind=kind,
        lines=lines,
        mounts=tuple(key for key in lines if key not in ("", CHAMPION, MACHINE)),
        rules=rules,
        mount_only=frozenset(
            rule for rule, text in rules.items() if "only" in text and any(b in slug(text) for b in beasts)
        ),
        unknown=tuple(unknown),
        boosts=boosts,
        gear=gear,
        arms=tuple(arms.values()),
        command=tuple(role for role in (CHAMPION, STANDARD, MUSICIAN) if role in roles and unit.size > 1),
        armour=min(NO_SAVE, amount(unit.traits.get("armour", ""), NO_SAVE).typical or NO_SAVE),
        character=character,
        general="general" in roles,
        battle_standard="battle-standard" in roles,
        wizard=amount(unit.traits.get("wizard", ""), int("wizard" in roles)).typical,
    )


def rules_of(book: Book, names: Iterable[str]) -> dict[str, str]:
    """The known ones, with all that they bring."""
    rules: dict[str, str] = {}
    for rule, parameter in filter(None, map(book.read, names)):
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


def _is_gear(name: str) -> bool:
    """A rule gives a save only under the very name of the gear: "Shield of the Old Ones" is no shield."""
    return any(re.fullmatch(rf"({pattern})(-armou?r)?", slug(name)) for pattern in _GEAR.values())


def _gear(names: Iterable[str]) -> frozenset[str]:
    text = " ".join(slug(name) for name in names)
    return frozenset(item for item, pattern in _GEAR.items() if re.search(rf"\b({pattern})\b", text))


def _line(profile: Profile) -> Line:
    printed = {label.lower(): value for label, value in profile.stats.items()}
    figures = {label: amount(printed.get(label.lower(), "")) for label in LABELS}
    stats: dict[str, int] = {label: figure.typical for label, figure in figures.items()}
    return Line(profile.id, profile.name, stats, tuple(label for label in LABELS if figures[label].dice))


def _lines(unit: Unit) -> dict[str, Line]:
    first, *others = unit.profiles or (Profile(unit.id, unit.name, {}),)
    main = _line(first)
    lines = {"": main}
    for profile in others:
        line = _line(profile)
        if profile.role in (CHAMPION, MACHINE):
            lines.setdefault(profile.role, line)
        elif profile.role in ("mount", "crew"):
            lines[f"+{profile.id}"] = line
            for label, value in profile.stats.items():
                if label in ("T", "W") and value.strip().startswith(("(+", "+")):
                    main.stats[label] += line.stats[label]
            if profile.role == "mount" and line.stats["M"]:
                main.stats["M"] = line.stats["M"]
            # A chariot or a machine is hit on its crew's skill, and leans on their nerve.
            for label in ("WS", "BS", "T", "W", "Ld"):
                main.stats[label] = main.stats[label] or line.stats[label]
    if CHAMPION in lines:
        stats = lines[CHAMPION].stats
        stats.update({label: figure for label, figure in main.stats.items() if not stats[label]})
    return lines


def _guess(book: Book, unit: Unit, main: Line, character: bool) -> TroopType:
    roles = {profile.role for profile in unit.profiles}
    if MACHINE in roles:
        name = "War machine"
    elif "chariot" in unit.name.lower():
        name = "Chariot"
    elif "mount" in roles:
        name = "Cavalry"
    elif main.stats["W"] >= 3 and not character:
        name = "Monster" if unit.size == 1 else "Monstrous infantry"
    else:
        name = "Infantry"
    return book.troop_type(name) or book.types[0]
