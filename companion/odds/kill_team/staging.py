"""An attack that nobody has made yet: the real action, played up to its first die."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.odds.adviser import Matchup
from companion.rules.games import game
from companion.rules.kill_team import stored, uses
from companion.rules.kill_team.combatant import SIDES
from companion.rules.kill_team.dice import Rerolls
from companion.rules.kill_team.facts import Fight, Shot
from companion.rules.kill_team.melee import Fighter
from companion.rules.kill_team.operative import Held, rules_of
from companion.rules.kill_team.vocabulary import RuleEffect
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play, run
from companion.rules.playing.table import Effect, Table, Value

GRANTED = "use."  # starts the id of a weapon that an optional rule gives, which is that offer's key
PLOY, RULE = "ploy.", "rule."  # start the keys of conditions that are not answers, before a side and an id
# Rules that change nothing about the dice or the damage to the target.
_AIMING = ("torrent", "blast", "seek", "range", "silent")


def stage(table: Table, matchup: Matchup) -> Play:
    answers: dict[str, Value] = {common.DEPTH: "damage", stored.TARGET: matchup.target, **matchup.conditions}
    answers |= {stored.WEAPON: matchup.weapon, stored.THEIR_WEAPON: matchup.reply}
    if matchup.weapon.startswith(GRANTED):
        answers[matchup.weapon] = True
    ploys = [(n, held) for n, held in lasting(table, matchup) if matchup.has(f"{PLOY}{n}.{held.rule.id}")]
    if ploys:
        table = table.copy()
    for n, held in ploys:
        own, enemy = (table.piece(each) for each in (matchup.attacker, matchup.target)[:: 1 - 2 * n])
        table.begin_effect(Effect(held.name, own.id, data={stored.RULE: held.rule.id}))
        if "expended" in held.effect.enemy_is:
            enemy.set(stored.EXPENDED, True)
    action = game(table.game).actions["shoot" if matchup.kind == "ranged" else "fight"]
    return run(action, table, {"piece": matchup.attacker}, answers)


def lasting(table: Table, matchup: Matchup) -> Iterator[tuple[int, Held]]:
    """By side, the rules that are paid for beforehand and then bear on an attack of this kind."""
    roles = ("shooting", "shot") if matchup.kind == "ranged" else ("fighting", "retaliating")
    for n, piece in enumerate((matchup.attacker, matchup.target)):
        for held in rules_of(table, table.piece(piece)):
            effect = held.effect
            if effect.when in ("gambit", "action") and roles[n] in effect.roles and _bears_at_once(effect):
                yield n, held


def _bears_at_once(effect: RuleEffect) -> bool:
    gains = any(not name.casefold().startswith(_AIMING) for name in effect.gains)
    figures = effect.stats or effect.enemy_stats or effect.damage or effect.ignores
    return bool(gains or figures or effect.defence_gains or effect.rerolls)


def _bears_later(effect: RuleEffect) -> bool:
    rolling = effect.reroll_die or effect.no_rerolls or effect.keep_fail
    return rolling or effect.first_block or bears_on_strikes(effect)


def bears_on_strikes(effect: RuleEffect) -> bool:
    return effect.ignore_normal or effect.when == "critical-strike"


def unused(play: Play) -> Iterator[tuple[int, Held, str]]:
    """By side, the optional rules that could still change the dice or the damage, with a condition's key."""
    taken = {offer.label for offer in play.offers if offer.taken}
    for n, side in enumerate(play.facts.get(SIDES) or ()):
        striking = side.optional("critical-strike") if side.role in ("fighting", "retaliating") else []
        for held in (*side.optional(), *striking):
            if held.name in taken or uses.why_not(play.table, side.piece.seat, held, side.piece):
                continue
            if _bears_later(held.effect):
                yield n, held, f"{RULE}{n}.{held.rule.id}"
            elif _bears_at_once(held.effect):
                yield n, held, stored.USE.of(side.key, held.rule.id)


def with_rule(setup: Shot | Fight, n: int, effect: RuleEffect) -> Shot | Fight:
    """With a rule that the table offers in mid-attack, for side `n` to use when that pays."""
    if isinstance(setup, Fight):
        me, foe = setup.sides[:: 1 - 2 * n]
        first, second = (_fighting_with(me, effect), _hindered(foe, effect))[:: 1 - 2 * n]
        return replace(setup, sides=(first, second))
    if n == 0:
        return replace(setup, attack=_fighting_with(Fighter(setup.attack, 0), effect).attack)
    was = setup.defence
    defence = replace(
        was,
        rerolls=replace(was.rerolls, single=was.rerolls.single + effect.reroll_die),
        keep_fail=was.keep_fail or effect.keep_fail,
        ignore_normal=was.ignore_normal or effect.ignore_normal,
    )
    return replace(setup, attack=_hindered(Fighter(setup.attack, 0), effect).attack, defence=defence)


def _fighting_with(me: Fighter, effect: RuleEffect) -> Fighter:
    was = me.attack
    attack = replace(
        was,
        rerolls=replace(was.rerolls, single=was.rerolls.single + effect.reroll_die),
        keep_fail=was.keep_fail or effect.keep_fail,
        shock=was.shock or "Shock" in effect.gains,
    )
    return replace(
        me,
        attack=attack,
        first_block=me.first_block or effect.first_block,
        ignore_normal=me.ignore_normal or effect.ignore_normal,
        may_end=me.may_end or effect.ends_fight,
    )


def _hindered(foe: Fighter, effect: RuleEffect) -> Fighter:
    return replace(foe, attack=replace(foe.attack, rerolls=Rerolls())) if effect.no_rerolls else foe
