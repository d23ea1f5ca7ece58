"""From two warriors and their circumstances to an `Attack`, with the working behind each score."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.building.force import FORCE_FORMAT, Force, Profile, Rule, Unit, Weapon
from companion.rules.errors import CompanionError
from companion.rules.mordheim import states, stored
from companion.rules.mordheim.arms import Arm, Hands
from companion.rules.mordheim.attack import (
    AUTOMATIC,
    IMPOSSIBLE,
    SEVERITY,
    Attack,
    Blow,
    Column,
    long_shot,
    save_modifier,
    to_hit,
    to_shoot,
    to_wound,
)
from companion.rules.mordheim.glossary import rule_id
from companion.rules.mordheim.states import stat, this_turn
from companion.rules.mordheim.warrior import ability_of, gear_id, warrior
from companion.rules.playing.derived import Derived, printed
from companion.rules.playing.table import Piece, Seat, Table
from companion.rules.words import slug, tr


class Aim(Struct, frozen=True):
    """One weapon's figures, each with its reasons."""

    arm: Arm
    dice: Derived
    hit: Derived
    wound: Derived
    save: Derived


class Setup(Struct, frozen=True):
    attack: Attack
    aims: tuple[Aim, ...]  # one for each blow


class Melee(Struct, frozen=True):
    """What only the table can tell about a close combat attack."""

    hands: Hands
    charged: bool = False
    first_round: bool = True
    hated: bool = False
    afraid: bool = False


class Shot(Struct, frozen=True):
    arm: Arm
    cover: bool = False
    long_range: bool = False
    moved: bool = False
    twice: bool = False


def usual_melee(table: Table, attacker: Piece, target: Piece) -> Melee:
    charged = this_turn(table, attacker, stored.CHARGED)
    return Melee(
        states.ways_to_fight(attacker)[0],
        charged,
        charged or states.first_round(table, attacker),
        hates(table, attacker, target),
        this_turn(table, attacker, stored.AFRAID),
    )


def hates(table: Table, attacker: Piece, target: Piece) -> bool:
    force, unit = table.seats[target.seat].force, target.unit
    names = (*unit.keywords, unit.name, force.source.name, f"{force.name} {unit.nickname or unit.name}")
    known = [f"-{slug(name)}-" for name in names]
    wanted = [f"-{slug(word)}{ending}-" for word in warrior(attacker.unit).hates for ending in ("", "s")]
    return any(word in name for word in wanted for name in known)


def melee_setup(table: Table, attacker: Piece, target: Piece, how: Melee) -> Setup:
    moments = {"melee", *(["charging"] * how.charged), *(["first-round"] * how.first_round)}
    fighter, state = warrior(attacker.unit), states.state(target)
    his_own_doing = target.word(stored.DOWNED_BY) == attacker.id and this_turn(table, target, stored.DOWNED)
    finishes = state in states.DOWN and not his_own_doing
    guard = states.ways_to_fight(target)[0]
    parts = []
    twins = how.hands.main == how.hands.second  # their dice need not be told apart
    for place, arm in enumerate(how.hands.arms[: 2 - twins]):
        own, theirs = stat(table, attacker, "WS", moments, arm), stat(table, target, "WS", ["melee"])
        hit = _versus(to_hit(own.value, theirs.value), f"WS{own.value}", f"WS{theirs.value}")
        if finishes:
            hit = Derived(AUTOMATIC, AUTOMATIC)
        elif hit.value != AUTOMATIC:
            for name, ability in fighter.active(moments, arm):
                hit = hit.plus(-ability.hit, name)
            hit = hit.under(table.effects(attacker.id), "Hit").within(2, 6)
            hit = hit.becomes(6, tr("afraid")) if how.afraid else hit
        dice = printed(1) if place else _attacks(table, attacker, arm, moments).plus(twins, tr("two weapons"))
        aim, blow = _strike(table, attacker, target, arm, moments, dice, hit, guard.guard == "shield")
        parts.append((aim, replace(blow, reroll=blow.reroll or (how.hated and how.first_round))))
    can_parry = state == states.STANDING and not this_turn(table, target, stored.PARRIED)
    setup = _setup(table, attacker, target, "melee", parts)
    attack = replace(setup.attack, parries=guard.parries if can_parry else 0, finishes=finishes)
    return replace(setup, attack=attack)


def shot_setup(table: Table, attacker: Piece, target: Piece, how: Shot) -> Setup:
    arm, thrown = how.arm, "thrown-weapon" in how.arm.rules
    skill = stat(table, attacker, "BS", ["ranged"], arm)
    hit = Derived(to_shoot(skill.printed), to_shoot(skill.value), skill.reasons)
    hit = hit.plus(how.cover, tr("cover")).plus(how.twice, tr("two shots"))
    hit = hit.plus(how.long_range and not thrown, tr("long range"))
    hit = hit.plus(how.moved and not thrown, tr("moved"))
    hit = hit.plus(-("large" in warrior(target.unit).rules), tr("large target"))
    for name, ability in warrior(attacker.unit).active(["ranged"], arm):
        hit = hit.plus(-ability.hit, name)
    hit = hit.under(table.effects(attacker.id), "Hit").within(2, 12)
    shield = "shield" in warrior(target.unit).gear
    aim, blow = _strike(table, attacker, target, arm, {"ranged"}, printed(1 + how.twice), hit, shield)
    return _setup(table, attacker, target, "ranged", [(aim, needing(table, blow, hit.value))])


def needing(table: Table, blow: Blow, score: int) -> Blow:
    """A blow with this score to hit. Past 6 it misses, unless the players allow long shots."""
    follow_up = long_shot(score) if table.house_rule(stored.LONG_SHOTS) else 0
    return replace(blow, hit=6 if follow_up else min(score, IMPOSSIBLE), follow_up=follow_up)


def hits_setup(table: Table, target: Piece, hits: int, strength: int, armour: bool) -> Setup:
    """Hits from a fall or a spell, which cause no criticals."""
    arm = Arm("hits", tr("Hits"))
    toughness = stat(table, target, "T").value
    wound = _versus(to_wound(strength, toughness), f"S{strength}", f"T{toughness}")
    save = printed(IMPOSSIBLE)
    if armour:
        worn = warrior(target.unit).armour_save(
            "shield" in warrior(target.unit).gear, table.effects(target.id)
        )
        save = _tidy(worn.plus(save_modifier(strength), f"S{strength}"))
    blow = Blow(arm.name, hits, AUTOMATIC, wound.value, save.value, column=_column(target, arm))
    return _setup(table, None, target, "", [(Aim(arm, printed(hits), printed(AUTOMATIC), wound, save), blow)])


def usual_missiles(piece: Piece) -> list[Arm]:
    return sorted(warrior(piece.unit).missiles, key=lambda arm: arm.id != piece.word(stored.MISSILE))


def attack_from_stats(
    attacker: Mapping[str, str],
    target: Mapping[str, str],
    rules: Sequence[str] = (),
    target_rules: Sequence[str] = (),
    piercing: int = 0,
    ward: int = IMPOSSIBLE,
) -> Attack:
    """A first round with a plain weapon that has the rules named. The target's armour is its "Sv"."""
    for name in (*rules, *target_rules):
        if not (rule_id(name) or gear_id(name)):
            raise CompanionError(tr("Mordheim has no rule called “{name}”.", name=name))

    def unit(stats: Mapping[str, str], names: Sequence[str], effect: dict[str, int]) -> Unit:
        own = [Rule(slug(name), name) for name in names if not gear_id(name)]
        return Unit(
            "warrior",
            "Warrior",
            (Profile("warrior", "Warrior", dict(stats)),),
            (Weapon("weapon", tr("Weapon"), "melee", rules=tuple(filter(rule_id, names))),),
            (*own, Rule("given", tr("given"), effect=effect)),
            gear=tuple(names),
        )

    nobody = Force(FORCE_FORMAT, "", "mordheim", "")
    table = Table("mordheim", (Seat(0, "", nobody), Seat(1, "", nobody)))
    first = table.place(0, unit(attacker, rules, {"piercing": max(-10, min(10, piercing))}))
    second = table.place(1, unit(target, target_rules, {"ward": max(2, min(IMPOSSIBLE, ward or IMPOSSIBLE))}))
    second.set(stored.WOUNDS, stat(table, second, "W").value)
    how = Melee(states.ways_to_fight(first)[0], hated="hatred" in warrior(first.unit).rules)
    return melee_setup(table, first, second, how).attack


def not_applied(piece: Piece, arms: Sequence[Arm] = ()) -> list[Rule]:
    """His rules, and those of these weapons, that the game does not know."""
    unit = piece.unit
    own = {slug(rule.name): rule for rule in unit.glossary}
    named = [own.get(slug(name), Rule(slug(name), name)) for arm in arms for name in arm.printed]
    return [
        rule
        for rule in (*named, *unit.rules)
        if rule.name
        and rule.kind != "injury"
        and not rule_id(rule.counts_as or rule.name)
        and not ability_of(rule)
    ]


def _versus(score: int, own: str, theirs: str) -> Derived:
    if score in (4, AUTOMATIC):
        return printed(score)
    return Derived(4, score, (tr("{own} v {theirs}", own=own, theirs=theirs),))


def _tidy(save: Derived) -> Derived:
    hopeless = save.printed >= IMPOSSIBLE and save.value >= IMPOSSIBLE
    return printed(IMPOSSIBLE) if hopeless else save.within(2, IMPOSSIBLE)


def _attacks(table: Table, attacker: Piece, arm: Arm, moments: set[str]) -> Derived:
    dice = stat(table, attacker, "A", moments, arm)
    if "one-attack" in arm.rules:
        return dice.becomes(1, arm.name) if dice.value > 1 else dice
    if states.frenzied(attacker):
        dice = dice.plus(dice.value, tr("Frenzy"))
    return dice.plus("pair" in arm.rules, tr("a pair"))


def _column(target: Piece, arm: Arm) -> Column:
    rules = warrior(target.unit).rules
    if "hard-to-kill" in rules:
        return "hard-to-kill"
    return "concussion" if "concussion" in arm.rules and "hard-head" not in rules else "normal"


def _strike(
    table: Table,
    attacker: Piece,
    target: Piece,
    arm: Arm,
    moments: set[str],
    dice: Derived,
    hit: Derived,
    shield: bool,
) -> tuple[Aim, Blow]:
    kind = "melee" if "melee" in moments else "ranged"
    strength = arm.own_strength
    if strength is None:
        tired = "heavy" in arm.rules and "first-round" not in moments
        strength = max(1, stat(table, attacker, "S", moments, arm).value + (0 if tired else arm.bonus))
    toughness = stat(table, target, "T", [kind]).value
    wound = _versus(to_wound(strength, toughness), f"S{strength}", f"T{toughness}")
    worn = warrior(target.unit).armour_save(shield, table.effects(target.id), kind)
    save = worn.plus(-("weak-blow" in arm.rules), arm.name).plus(save_modifier(strength), f"S{strength}")
    save = save.plus(bool(arm.rules & {"cutting-edge", "save-modifier"}), arm.name)
    abilities, effects = warrior(attacker.unit).active(moments, arm), table.effects(attacker.id)
    for name, ability in abilities:
        wound, save = wound.plus(-ability.wound, name), save.plus(ability.piercing, name)
    if "weak-blow" in arm.rules and table.house_rule(stored.DAGGER_SAVE) and save.value > 6:
        save = save.becomes(6, tr("house rule"))
    wound, save = wound.under(effects, "Wound").within(2, IMPOSSIBLE), _tidy(save)
    return Aim(arm, dice, hit, wound, save), Blow(
        arm.name,
        dice.value,
        hit.value,
        wound.value,
        save.value,
        reroll=any(ability.reroll_misses for _, ability in abilities),
        poison="venomous" in arm.rules,
        parryable=kind == "melee" and strength < 2 * stat(table, target, "S").value,
        column=_column(target, arm),
        injury_bonus=printed(sum(a.injury for _, a in abilities)).under(effects, "Injury").value,
    )


def _setup(
    table: Table, attacker: Piece | None, target: Piece, kind: str, parts: Sequence[tuple[Aim, Blow]]
) -> Setup:
    aims, blows = zip(*parts, strict=True)
    defender, state = warrior(target.unit), states.state(target)
    unknown = [*(not_applied(attacker, [aim.arm for aim in aims]) if attacker else ()), *not_applied(target)]
    attack = Attack(
        blows,
        critical=attacker is not None and not this_turn(table, attacker, stored.CRITICAL.of(kind)),
        ward=min((ability.ward for _, ability in defender.active([kind])), default=IMPOSSIBLE),
        wounds_left=states.wounds_left(target),
        state=state if state in SEVERITY else states.STANDING,
        helmet=defender.helmet,
        left_out=tuple(dict.fromkeys(rule.name for rule in unknown)),
    )
    return Setup(attack, aims)
