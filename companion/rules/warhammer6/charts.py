"""What the dice need in 6th edition."""

from companion.rules.playing.derived import Derived, printed
from companion.rules.ranked import scores
from companion.rules.ranked.blows import AUTOMATIC, CANNOT_HIT, CANNOT_WOUND, Attack, Blows, Moment
from companion.rules.ranked.book import BODY_ARMOUR, NO_SAVE, amount
from companion.rules.ranked.fighter import Fighter
from companion.rules.ranked.nerve import Nerve, Outcome
from companion.rules.ranked.parts import ABOARD
from companion.rules.words import tr

_MAN_SIZED = ("infantry", "cavalry", "beast", "war-machine")


def to_hit(skill: int, against: int) -> int:
    return 3 if skill > against else 5 if against > 2 * skill else 4


def to_shoot(skill: int) -> int:
    return 7 - skill


def to_wound(strength: int, toughness: int) -> int:
    gap = strength - toughness
    return CANNOT_WOUND if gap <= -4 else max(2, min(6, 4 - gap))


def save_modifier(strength: int) -> int:
    return max(0, strength - 3)


def armour(fighter: Fighter, shooting: bool) -> Derived:
    gear, mounted = fighter.gear, fighter.kind.family == "cavalry"
    worn = min([fighter.armour, *(BODY_ARMOUR.get(item, NO_SAVE) for item in gear)])
    bonus = ("barding" in gear) + ("helm" in gear) + 2 * (ABOARD in gear)
    if shooting:
        bonus += "shield" in gear
    elif fighter.shielded:
        bonus += 1 + (fighter.weapon.plain and fighter.kind.family == "infantry")
    if fighter.has("scaly-skin"):
        bonus += max(0, NO_SAVE - fighter.figure("scaly-skin", 6))
    if mounted:
        bonus += 1 + ("thick-skinned" in gear)
    if "sea-dragon-cloak" in gear:
        bonus += 1 + shooting
    save = NO_SAVE if fighter.machine else min(fighter.save, max(0, worn - bonus))
    return printed(save).under(fighter.effects, "Save").within(0, NO_SAVE)


def breaks(test: Nerve, total: int) -> Outcome:
    if test.certain:
        return test.certain
    steady = total + test.margin <= test.leadership.value or (total == 2 and test.double_one_holds)
    return "holds" if steady else "breaks"


def hates(attacker: Fighter, defender: Fighter) -> bool:
    return attacker.has("eternal-hatred") or attacker.hates(defender)


def _strength(attacker: Fighter, defender: Fighter, moment: Moment) -> int:
    strength = attacker.strength().value
    if attacker.has("fight-in-two-ranks") and attacker.kind.family == "cavalry" and attacker.charged:
        strength += 1
    if attacker.has("manbane") and not (moment.shooting or defender.machine):
        strength = max(strength, min(6, defender["T"] + 1))
    return min(10, strength)


def _hit(attacker: Fighter, defender: Fighter, moment: Moment) -> Derived:
    if moment.automatic:
        return printed(AUTOMATIC)
    if moment.shooting:
        hit = scores.shot(to_shoot, attacker, moment)
        return hit.under(attacker.effects, "Hit").within(2, CANNOT_HIT)
    hit = scores.blow(to_hit, attacker, defender).under(attacker.effects, "Hit").within(2, 6)
    if moment.obstacle:
        return hit.becomes(6, tr("obstacle"))
    return hit.becomes(6, tr("afraid")) if attacker.afraid else hit


def attack(attacker: Fighter, defender: Fighter, attacks: int, moment: Moment) -> Attack:
    strength, close = _strength(attacker, defender, moment), not (moment.shooting or moment.automatic)
    hit = _hit(attacker, defender, moment)
    wound = scores.wound(to_wound, strength, attacker, defender)
    save = armour(defender, moment.shooting)
    if armoured := save.value < NO_SAVE:
        piercing = max(attacker.weapon.piercing, attacker.has("armour-piercing"))
        save = save.plus(save_modifier(strength), f"S{strength}").plus(piercing, tr("piercing"))
    save = save.within(2, NO_SAVE)
    poisonable = not (defender.machine or defender.has("immune-to-poison"))
    man_sized = defender.kind.id in _MAN_SIZED and not defender.machine
    holds = {
        "poisoned-attacks": poisonable and AUTOMATIC < hit.value <= 6,
        "killing-blow": close and man_sized and wound.value < CANNOT_WOUND,
        "eternal-hatred": close,
        "hatred": close and attacker.first_round and attacker.hates(defender),
        "manbane": close,
        "black-lotus": close,
        "armour-piercing": armoured,
        "multiple-wounds": True,
    }
    rules = tuple(rule for rule, applies in holds.items() if applies and attacker.has(rule))
    slays = "killing-blow" in rules
    blows = Blows(
        attacks,
        hit.value,
        wound.value,
        reroll=hit.value if "hatred" in rules or "eternal-hatred" in rules else 0,
        poison=AUTOMATIC if "poisoned-attacks" in rules else None,
        armour=save.value,
        six_armour=NO_SAVE if slays else save.value,
        ward=defender.ward.value,
        slays=slays,
        multiple=amount(attacker.parameter("multiple-wounds"), 1),
        wounds=max(1, defender["W"]),
    )
    return Attack(blows, {"hit": hit, "wound": wound, "armour": save, "ward": defender.ward}, rules)
