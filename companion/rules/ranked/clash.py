"""Two sides of one attack, each as its own clauses and its enemy's leave it."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.effects.moment import Boon, Moment
from companion.rules.ranked import windows
from companion.rules.ranked.fighter import Fighter
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.target import Target
from companion.rules.ranked.troops import Arm

_KINDS = {"flaming": ("flaming-attacks",), "magical": ("magical-attacks", "magic-weapon")}


class Clash(Struct, frozen=True):
    attacker: Fighter
    defender: Fighter
    attacking: Moment | None  # none for hits that no model makes
    defending: Moment


def _split(boons: Iterable[Boon]) -> tuple[list[Boon], list[Boon]]:
    """What it does to itself, and to its enemy."""
    found: tuple[list[Boon], list[Boon]] = [], []
    for boon in boons:
        found[getattr(boon.op, "on", "") == "other"].append(boon)
    return found


def _kinds(attacker: Fighter) -> dict[str, bool]:
    return {kind: any(map(attacker.has, rules)) for kind, rules in _KINDS.items()}


def clash(unit: Regiment, part: str, arm: Arm, role: str, target: Target) -> Clash:
    enemy, words, guard = target.unit, unit.game.words, target.unit.weapon(target.part)
    ours = unit.as_party(part, arm, role)
    theirs = enemy.as_party(target.part, guard, windows.SHOT if role == windows.SHOOTING else windows.STRUCK)
    attacking, defending = Moment(words, unit.table, ours, theirs), Moment(words, unit.table, theirs, ours)
    changes, given = _split(unit.rule_changes(attacking))
    kinds = _kinds(unit.made(part, arm, changes, []))
    ours.states |= kinds
    theirs.states |= kinds
    their_changes, received = _split(enemy.rule_changes(defending))
    if received:
        unit.learn(attacking, received)
    if given:
        enemy.learn(defending, given)
    boons, dealt = _split(unit.all_of(attacking, windows.PROFILE))
    attacker = unit.made(part, arm, changes + received, boons)
    defending.values["other.strength"] = attacker.strength().value
    their_boons, suffered = _split(enemy.all_of(defending, windows.PROFILE))
    if suffered:
        attacker = unit.made(part, arm, changes + received, boons + suffered)
    defender = enemy.made(target.part, guard, their_changes + given, their_boons + dealt)
    return Clash(attacker, defender, attacking, defending)


def struck_by(source: Fighter, target: Target, spell: bool = False) -> Clash:
    """Hits that no model makes: a spell's, a cannonball's, a rule's."""
    enemy, guard = target.unit, target.unit.weapon(target.part)
    party = enemy.as_party(target.part, guard, windows.HIT)
    party.states |= _kinds(source) | ({"magical": True, "spell": True} if spell else {})
    defending = Moment(
        enemy.game.words, enemy.table, party, values={"other.strength": source.strength().value}
    )
    changes = _split(enemy.rule_changes(defending))[0]
    boons, suffered = _split(enemy.all_of(defending, windows.PROFILE))
    defender = enemy.made(target.part, guard, changes, boons)
    return Clash(replace(source, boons=(*source.boons, *suffered)), defender, None, defending)
