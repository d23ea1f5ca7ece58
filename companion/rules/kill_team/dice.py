"""The attack roll and the saves against it, as pure functions that the table and the odds both use."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from typing import Literal

from msgspec import Struct

from companion.rules.errors import CompanionError
from companion.rules.kill_team.weapon_rules import WeaponRule, read_rules, split_rules
from companion.rules.words import tr

FAIL, NORMAL, CRITICAL = 0, 1, 2
DEFENCE_DICE = 3
MOST_DICE = 20
MOST_DAMAGE = 99

Retention = Literal["punishing", "keep-fail", "rending", "severe"]
RETENTIONS: tuple[Retention, ...] = ("punishing", "keep-fail", "rending", "severe")


class Rerolls(Struct, frozen=True):
    """No die is re-rolled twice."""

    single: int = 0  # Balanced and its like: this many dice
    ceaseless: bool = False  # any dice that show one number
    relentless: bool = False


class Attack(Struct, frozen=True):
    """A weapon with every modifier applied."""

    dice: int
    hit: int
    normal: int
    critical: int
    lethal: int = 6
    accurate: int = 0
    rerolls: Rerolls = Rerolls()
    punishing: bool = False
    keep_fail: bool = False  # two fails may make one normal success
    rending: bool = False
    severe: bool = False
    devastating: int = 0
    piercing: int = 0
    piercing_crits: int = 0
    saturate: bool = False
    brutal: bool = False
    shock: bool = False
    stun: bool = False
    accurate_critical: bool = False  # one of the dice that Accurate keeps is a critical


class Defence(Struct, frozen=True):
    save: int
    wounds: int
    cover: bool = False
    obscured: bool = False
    improved_cover: bool = False  # concealed in Light cover under a Vantage shooter
    dice: int = DEFENCE_DICE  # before Piercing
    rerolls: Rerolls = Rerolls()
    keep_fail: bool = False
    ignore_normal: bool = False  # the damage of one unsaved normal hit may be ignored
    at_most: int | None = None  # saves succeed on this face or less, in place of `save`
    critical_on: int = 6
    more_cover: int = 0  # further cover saves, which improved cover does not add to
    critical_cover: bool = False
    kept: int = 0  # saves that need no roll, in cover or not


class Pool(Struct, frozen=True):
    """Successes."""

    criticals: int = 0
    normals: int = 0

    @property
    def size(self) -> int:
        return self.criticals + self.normals


class Roll(Struct, frozen=True):
    """Attack dice after their re-rolls."""

    criticals: int
    normals: int
    fails: int
    kept: int = 0  # normal successes that Accurate set aside


def attack_with(dice: int, hit: int, normal: int, critical: int, rules: Iterable[WeaponRule]) -> Attack:
    """Duplicates do not stack, but two sources of Accurate make Accurate 2."""
    xs: dict[str, list[int]] = {}
    for rule in rules:
        xs.setdefault(rule.id, []).append(rule.x)
    accurate = xs.get("accurate", [0])
    return Attack(
        dice,
        hit,
        normal,
        critical,
        lethal=max(2, min([6, *xs.get("lethal", ())])),
        accurate=min(dice, max(*accurate, min(2, sum(accurate)))),
        rerolls=Rerolls(int("balanced" in xs), "ceaseless" in xs, "relentless" in xs),
        punishing="punishing" in xs,
        rending="rending" in xs,
        severe="severe" in xs,
        devastating=max(xs.get("devastating", [0])),
        piercing=max(xs.get("piercing", [0])),
        piercing_crits=max(xs.get("piercing-crits", [0])),
        saturate="saturate" in xs,
        brutal="brutal" in xs,
        shock="shock" in xs,
        stun="stun" in xs,
    )


def read_weapon(text: str) -> Attack:
    """A weapon written as on its card: "4,3+,3/4,Rending,Lethal 5+"."""
    parts = [part.strip() for part in text.split(",", 3)]
    if len(parts) < 3:
        raise CompanionError(
            tr("“{text}” is not a weapon. Write Atk, Hit, Dmg and rules: 4,3+,3/4,Rending", text=text)
        )
    normal, slash, critical = parts[2].partition("/")
    if not slash:
        raise CompanionError(tr("Dmg is two figures such as 3/4, not “{text}”.", text=parts[2]))
    rules: list[WeaponRule] = []
    for name in split_rules("".join(parts[3:])):
        if not read_rules(name):
            raise CompanionError(tr("“{name}” is not a universal weapon rule.", name=name))
        rules += read_rules(name)
    return attack_with(
        read_figure(parts[0], "Atk", 1, MOST_DICE),
        read_figure(parts[1].removesuffix("+"), "Hit", 2, 6),
        read_figure(normal, "Dmg", 0, MOST_DAMAGE),
        read_figure(critical, "Dmg", 0, MOST_DAMAGE),
        rules,
    )


def read_figure(text: str, label: str, least: int, most: int) -> int:
    text = text.strip()
    if text.isdecimal() and len(text) < 6 and least <= int(text) <= most:
        return int(text)
    raise CompanionError(
        tr("{label} is {least} to {most}, not “{text}”.", label=label, least=least, most=most, text=text)
    )


def classify(face: int, score: int, lethal: int = 6) -> int:
    """A 1 always fails and a 6 is always critical. Lethal only improves a success."""
    if face == 1 or face < min(score, 6):
        return FAIL
    return CRITICAL if face >= lethal else NORMAL


def classify_save(face: int, defence: Defence) -> int:
    if defence.at_most is None:
        return classify(face, defence.save, defence.critical_on)
    return CRITICAL if face == 1 else NORMAL if face <= min(defence.at_most, 5) else FAIL


def roll_of(grades: Iterable[int], kept: int = 0) -> Roll:
    found = list(grades)
    return Roll(found.count(CRITICAL), found.count(NORMAL), found.count(FAIL), kept)


def kept_by_accurate(attack: Attack, count: int) -> Pool:
    critical = int(attack.accurate_critical and count > 0)
    return Pool(critical, count - critical)


def retain(
    attack: Attack, roll: Roll, wishes: Iterable[Retention] = RETENTIONS, obscured: bool = False
) -> tuple[Pool, tuple[Retention, ...]]:
    """The successes kept, and which of the optional rules that the roller wished for took effect."""
    wished = set(wishes)
    criticals, free, locked, fails = roll.criticals, roll.normals, roll.kept, roll.fails
    used: list[Retention] = []
    if obscured:
        criticals, free = 0, free + criticals
    if "punishing" in wished and attack.punishing and criticals and fails:
        locked, fails = locked + 1, fails - 1
        used.append("punishing")
    if "keep-fail" in wished and attack.keep_fail and fails >= 2:
        locked += 1
        used.append("keep-fail")
    if obscured:
        return Pool(0, max(0, free + locked - 1)), tuple(used)
    normals = free + locked
    # A die that one rule has retained is out of Rending's reach, but not of Severe's.
    if "rending" in wished and attack.rending and criticals and free:
        return Pool(criticals + 1, normals - 1), (*used, "rending")
    if "severe" in wished and attack.severe and not criticals and normals:
        return Pool(1, normals - 1), (*used, "severe")
    return Pool(criticals, normals), tuple(used)


def held_retentions(attack: Attack) -> list[Retention]:
    rights = (attack.punishing, attack.keep_fail, attack.rending, attack.severe)
    return [rule for rule, right in zip(RETENTIONS, rights, strict=True) if right]


def retentions(attack: Attack, roll: Roll, obscured: bool = False) -> tuple[Pool, ...]:
    """Every pool that the roller may end up with."""
    held = held_retentions(attack)
    choices = (wishes for n in range(len(held), -1, -1) for wishes in combinations(held, n))
    return tuple(dict.fromkeys(retain(attack, roll, wishes, obscured)[0] for wishes in choices))


def upgrade_pays(attack: Attack) -> bool:
    """The default for Rending and Severe."""
    return attack.critical + attack.devastating >= attack.normal


def defence_dice(attack: Attack, defence: Defence, hits: Pool) -> int:
    return max(0, defence.dice - max(attack.piercing, attack.piercing_crits if hits.criticals else 0))


def cover_saves(attack: Attack, defence: Defence, dice: int) -> tuple[Pool, ...]:
    """What the defender may keep out of `dice` without rolling, the usual choice first."""
    ways = [Pool()]
    if defence.cover and not attack.saturate:
        usual = Pool(int(defence.critical_cover), 1 + defence.more_cover - defence.critical_cover)
        better = (Pool(0, 2), Pool(1, 0)) if defence.improved_cover else ()
        ways = [*[usual] * (usual != Pool(0, 1)), *better, Pool(0, 1), Pool()]
    ways = [*(Pool(way.criticals, way.normals + defence.kept) for way in ways), Pool()]
    fitting = (Pool(min(dice, way.criticals), min(way.normals, max(0, dice - way.criticals))) for way in ways)
    whole = (way for way in ways if way.size <= dice)
    return tuple(dict.fromkeys(fitting if defence.kept or defence.more_cover else whole))


def saves_kept(defence: Defence, roll: Roll, cover: Pool) -> Pool:
    rescued = defence.keep_fail and roll.fails >= 2
    return Pool(roll.criticals + cover.criticals, roll.normals + cover.normals + rescued)


def stops(saves: Pool) -> list[tuple[int, int]]:
    """The criticals and normal hits that the saves can stop, for each way to spend them."""
    pairs = range(saves.normals // 2 + 1)
    return [(one + two, saves.size - one - 2 * two) for one in range(saves.criticals + 1) for two in pairs]


@lru_cache(maxsize=4096)
def allocations(hits: Pool, saves: Pool) -> tuple[Pool, ...]:
    """What gets through, for each way to spend the saves that leaves none of them needlessly idle."""
    through = {(max(0, hits.criticals - c), max(0, hits.normals - n)) for c, n in stops(saves)}
    return tuple(
        Pool(c, n)
        for c, n in sorted(through)
        if not any((c2, n2) != (c, n) and c2 <= c and n2 <= n for c2, n2 in through)
    )


def damage_of(attack: Attack, through: Pool, ignore_normal: bool = False) -> int:
    normals = max(0, through.normals - ignore_normal)
    return through.criticals * attack.critical + normals * attack.normal


def allocate(attack: Attack, hits: Pool, saves: Pool, ignore_normal: bool = False) -> Pool:
    """What gets through when the saves are spent for the least damage."""
    return min(allocations(hits, saves), key=lambda through: damage_of(attack, through, ignore_normal))


def shot_damage(attack: Attack, defence: Defence, hits: Pool, saves: Pool) -> int:
    """Uncapped, with Devastating and the best allocation."""
    through = allocate(attack, hits, saves, defence.ignore_normal)
    return attack.devastating * hits.criticals + damage_of(attack, through, defence.ignore_normal)


def most_damage(attack: Attack, wounds: int) -> int:
    """The highest figure worth typing, so that a single digit seldom has to wait for a second."""
    return max(wounds, attack.dice * (max(attack.normal, attack.critical) + attack.devastating))


def is_injured(wounds: int, starting: int) -> bool:
    return 0 < 2 * wounds < starting
