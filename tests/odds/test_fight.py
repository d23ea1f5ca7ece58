import random
from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

from companion.odds.adviser import Matchup
from companion.odds.advisers import adviser
from companion.odds.kill_team.fight import fight, fight_on
from companion.rules.errors import CompanionError
from companion.rules.kill_team import melee
from companion.rules.kill_team.dice import read_weapon
from companion.rules.kill_team.melee import Fighter, Hand
from companion.rules.playing.play import call
from tests.odds.operatives import operative, random_weapon, table_of
from tests.odds.walks import after_rerolls, replay, throws_of

FIGHT = call("fight", piece="0.1")
RULES = ("Lethal 5+", "Brutal", "Shock", "Devastating 1")
PLAIN = Fighter(read_weapon("4,3+,3/4"), 12)


def best_fight(table):
    """Every die and choice of the real Fight. The attacker's value, damage dealt and taken."""
    by_pools = {}

    def for_side(side, worth):
        return np.array([-worth[0], worth[2], worth[1]]) if side else worth

    def liked(side, worth):
        return for_side(side, worth) * (1, 1, -1)

    def resolved(answers):
        play = replay(table, FIGHT, answers)
        if play.prompt:
            ways = (resolved(answers | {play.prompt.key: option.id}) for option in play.prompt.options)
            return max(ways, key=lambda worth: tuple(liked(play.prompt.seat, worth)))
        left = [play.table.piece(each).count("wounds") for each in ("0.1", "1.1")]
        lost = [table.piece(each).count("wounds") - n for each, n in zip(("0.1", "1.1"), left, strict=True)]
        return np.array([(not left[1]) - (not left[0]), lost[1], lost[0]], float)

    def kept(answers):
        pools = tuple(roll.pool for roll in replay(table, FIGHT, answers).facts["odds"].rolls)
        if pools not in by_pools:
            by_pools[pools] = resolved(answers)
        return by_pools[pools]

    def rerolled(side, answers):
        def worth(answers):
            return liked(side, kept(answers) if side else rerolled(1, answers))

        best = after_rerolls(table, FIGHT, answers, "their.attack" if side else "attack", worth)
        return for_side(side, best * (1, 1, -1))

    def rolled(answers):
        play = replay(table, FIGHT, answers)
        if not (play.prompt and play.prompt.kind == "faces"):
            return rerolled(0, answers)
        roll = play.prompt.roll_key
        ceaseless = play.facts["odds"].setup.sides[roll != "attack"].attack.rerolls.ceaseless
        return sum(share * rolled(answers | {roll: faces}) for faces, share in throws_of(play, not ceaseless))

    return rolled({"target": "1.1"})


def test_the_solver_matches_best_play_through_the_real_fight(runs):
    chance = random.Random(6)
    rerolls = [("", ""), (",Balanced", ""), ("", ",Balanced"), ("", "")]
    rerolls += [(",Balanced", ",Balanced"), (",Ceaseless", ""), ("", ",Relentless")] * runs(0, 1)
    cases = [(2, 2, *pair) for pair in rerolls] * runs(1, 4) + [
        (1, 1, ",Balanced", ",Ceaseless"),
        (3, 2, "", ""),
    ]
    for *dice, ours, theirs in cases:
        abilities = ({}, {"blocks": 2}, {"riposte": True}, {"resolves_first": True}, {"ignore_normal": True})
        table = table_of(
            *(
                operative(random_weapon(chance, n, RULES) + more, chance.randint(3, 7), 4, "melee", **ability)
                for n, more, ability in zip(dice, (ours, theirs), chance.sample(abilities, 2), strict=True)
            )
        )
        forecast = adviser("kill-team").forecast(table, Matchup("0.1", "1.1", "melee"))
        value, dealt, taken = best_fight(table)
        assert forecast.stakes[0] == pytest.approx((value, dealt, -taken), abs=1e-9), table.pieces()[0].unit
        assert bool(forecast.notes) == bool(ours and theirs)


def played_out(sides, stances, hands, turn, early):
    """The wounds that plain recursion over the moves ends on."""

    def liked(n, left):
        own, enemy = left[n], left[1 - n]
        if stances[n] == "best":
            return (not enemy) - (not own), -enemy, own
        return (-enemy, own) if stances[n] == "damage" else (own > 0, own, -enemy)

    def pick(n, endings):
        return max(endings, key=lambda left: liked(n, left))

    def made(n, move, hands, ignored=False):
        return melee.resolve(move, sides[n], hands[n], hands[1 - n], ignored)[:: 1 - 2 * n]

    def moves(n, hands):
        every = melee.moves(sides[n], sides[1 - n], hands[n], hands[1 - n])
        return [move for move in every if stances[n] != "damage" or melee.damage_by(move, sides[n])]

    @cache
    def onward(hands, n, shields):
        if melee.is_over(*hands):
            return hands[0].wounds, hands[1].wounds
        endings = []
        for move in moves(n, hands):
            after = made(n, move, hands)
            ways = [onward(after, 1 - n, shields)]
            if move == melee.STRIKE_NORMAL and 1 - n in shields:
                ways.append(onward(made(n, move, hands, True), 1 - n, shields - {1 - n}))
            endings.append(pick(1 - n, ways))
            if move == melee.STRIKE_CRITICAL and sides[n].may_end and stances[n] != "damage":
                endings.append((after[0].wounds, after[1].wounds))
        return pick(n, endings) if endings else onward(hands, 1 - n, shields)

    def ahead(n, hands):
        if n == 2 or melee.is_over(*hands):
            return onward(hands, turn, frozenset(n for n in (0, 1) if sides[n].ignore_normal))
        blocks = [move for move in moves(n, hands) if early[n] and not move.strike]
        return pick(n, [ahead(n + 1, each) for each in (hands, *(made(n, move, hands) for move in blocks))])

    return ahead(0, hands)


def random_fighter(chance, dice, rules=RULES):
    flags = [chance.random() < 0.3 for _ in range(4)]
    return Fighter(
        read_weapon(random_weapon(chance, dice, rules)),
        chance.randint(3, 12),
        chance.choice((1, 1, 2)),
        *flags,
    )


def test_strikes_and_blocks_match_plain_recursion_with_every_rule_and_stance(runs):
    chance = random.Random(7)
    for _ in range(runs(150, 3000)):
        sides = tuple(random_fighter(chance, 5) for _ in range(2))
        hands = tuple(Hand(s.wounds, chance.randrange(3), chance.randrange(4), s.attack.shock) for s in sides)
        stances = tuple(chance.choice(("best", "best", "damage", "survival")) for _ in range(2))
        turn, early = chance.randrange(2), tuple(side.first_block for side in sides)
        odds = fight_on(sides, hands, turn, stances, early)
        assert tuple(left.argmax() for left in odds.left) == played_out(sides, stances, hands, turn, early)


def test_an_optional_rule_never_costs_its_owner(runs):
    chance = random.Random(8)
    for _ in range(runs(5, 80)):
        rules = (*RULES, "Rending", "Balanced")
        sides = [random_fighter(chance, chance.randint(1, 4), rules) for _ in range(2)]
        before = fight(tuple(sides))
        assert [left.sum() for left in before.left] == pytest.approx([1, 1], abs=1e-12)
        for n, side in enumerate(sides):
            attack = side.attack
            attacks = [
                replace(attack, **{rule: True}) for rule in ("punishing", "severe", "keep_fail", "accurate")
            ]
            attacks += [
                replace(attack, rerolls=replace(attack.rerolls, **{r: True}))
                for r in ("ceaseless", "relentless")
            ]
            better = [replace(side, attack=each) for each in attacks]
            better += [replace(side, **{rule: True}) for rule in ("first_block", "ignore_normal", "may_end")]
            for each in better:
                after = fight((each, sides[1]) if n == 0 else (sides[0], each))
                assert (after.value - before.value) * (1 - 2 * n) >= -1e-9, (each, sides)


def test_best_play_is_defensive_and_all_out_damage_is_not():
    careful, all_out = fight((PLAIN, PLAIN)), fight((PLAIN, PLAIN), stances=("damage", "damage"))
    assert [round(careful.falls(n), 2) for n in (0, 1)] == [0.01, 0.01]
    assert [round(all_out.falls(n), 2) for n in (0, 1)] == [0.17, 0.20]


def test_survival_falls_least_against_a_fixed_enemy():
    falls = {
        s: fight((replace(PLAIN, wounds=7), PLAIN), 0, (s, "damage")).falls(0)
        for s in ("survival", "best", "damage")
    }
    assert falls["survival"] <= falls["best"] < falls["damage"]


def test_one_who_cannot_retaliate_takes_every_hit():
    odds = fight(
        (Fighter(read_weapon("2,4+,3/3"), 8), replace(PLAIN, attack=replace(PLAIN.attack, dice=0), wounds=6))
    )
    assert (odds.falls(0), odds.falls(1)) == pytest.approx((0, 1 / 4))


def test_too_many_dice_are_refused():
    with pytest.raises(CompanionError, match="up to 8 dice, not 9"):
        fight((PLAIN, Fighter(read_weapon("9,3+,3/4"), 8)))
