import random
from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace

from companion.odds.adviser import Matchup
from companion.odds.advisers import adviser
from companion.odds.chances import mean
from companion.odds.kill_team.shoot import shoot
from companion.rules.errors import CompanionError
from companion.rules.kill_team.dice import Defence, Rerolls, read_weapon
from companion.rules.playing.play import call
from tests.odds.operatives import operative, random_weapon, table_of
from tests.odds.walks import after_rerolls, check_each_die, close, likely, replay, throws_of

SHOOT = call("shoot", piece="0.1")
REROLLS = ("Balanced", "Ceaseless", "Relentless")
RULES = (
    *("Accurate 1", "Lethal 5+", "Punishing", "Rending", "Severe"),
    *("Devastating 2", "Piercing 1", "Piercing Crits 1", "Saturate"),
)


def best_shot(table, given):
    """Every die and every choice of the real Shoot, tried in turn. Returns the mean damage."""
    by_hits = {}

    def saves(answers):
        play = replay(table, SHOOT, answers)
        if play.prompt:
            falls = throws_of(play, not play.facts["odds"].setup.defence.rerolls.ceaseless)
            return sum(share * saved(answers | {play.prompt.roll_key: faces}) for faces, share in falls)
        return saved(answers)

    def saved(answers):
        def damage(answers):
            return np.array([-replay(table, SHOOT, answers).facts["odds"].dealt[0]])

        return -after_rerolls(table, SHOOT, answers, "their.defence", damage)[0]

    def defended(answers):
        pool = replay(table, SHOOT, answers).facts["odds"].rolls[0].pool
        if pool not in by_hits:
            by_hits[pool] = min(saves(answers | {"cover": cover}) for cover in {False, given["cover"]})
        return by_hits[pool]

    def retained(answers):
        unusual = [f"attack.{how}-{rule}" for how in ("skip", "use") for rule in ("rending", "severe")]
        offered = {offer.key for offer in replay(table, SHOOT, answers).offers}
        keys = [key for key in (*unusual, "attack.skip-punishing") if key in offered]
        ways = (way for n in range(len(keys) + 1) for way in combinations(keys, n))
        return np.array([max(defended(answers | dict.fromkeys(way, True)) for way in ways)])

    def rolled(answers):
        play = replay(table, SHOOT, answers)
        falls = throws_of(play, not play.facts["odds"].setup.attack.rerolls.ceaseless)
        return sum(
            c * after_rerolls(table, SHOOT, answers | {"attack": f}, "attack", retained)[0] for f, c in falls
        )

    accurate = replay(table, SHOOT, given).facts["odds"].setup.attack.accurate
    return max(rolled(given | {"accurate": str(kept)}) for kept in range(accurate + 1))


def random_case(chance, dice, rerolls):
    weapon = random_weapon(chance, dice, (*RULES, *rerolls))
    gains = chance.choice([[]] * 4 + [[rule] for rule in rerolls])
    shooter = operative(weapon, 8, **chance.choice(({}, {}, {"keep_fail": True})))
    ability = chance.choice(({}, {"keep_fail": True}, {"ignore_normal": True}))
    target = operative("1,6+,1/1", chance.randint(3, 9), chance.randint(2, 6), defence_gains=gains, **ability)
    given = {"target": "1.1", "cover": chance.random() < 0.4, "obscured": chance.random() < 0.15}
    return table_of(shooter, target), given


def test_the_solver_matches_best_play_through_the_real_shoot(runs):
    chance = random.Random(3)
    for n in range(runs(6, 40)):
        table, given = random_case(chance, 3 if n % 10 == 9 else 2, REROLLS)
        given["pool"] = 2 if n % 2 else 1
        forecast = adviser("kill-team").forecast(table, Matchup("0.1", "1.1", "ranged", conditions=given))
        chances = np.array(forecast.spreads[0].chances)
        assert mean(chances) == pytest.approx(best_shot(table, given), abs=1e-9), n
        assert chances.sum() == pytest.approx(1, abs=1e-12)


def test_the_odds_follow_each_die(runs):
    chance = random.Random(4)
    for _ in range(runs(8, 80)):
        # Choices left to the players would make the odds ahead better than the defaults.
        weapon = random_weapon(chance, 4, ("Lethal 5+", "Devastating 2", "Piercing Crits 1"))
        table = table_of(operative(weapon, 8), operative(weapon, 11))
        assert check_each_die(table, SHOOT, {"target": "1.1"}, chance) >= 4


def test_half_a_count_tells_what_the_other_dice_are_not():
    table = table_of(operative("2,3+,3/4", 8), operative("1,6+,1/1", 9))
    play = replay(table, SHOOT, {"target": "1.1", "depth": "counts", "pool": 0, "attack#2": 1})
    chances = adviser("kill-team").standing(table, play).forecast.spreads[0].chances
    assert likely(chances) == close({4: 2 / 5, 7: 3 / 5})


def test_a_success_is_re_rolled_when_only_a_critical_hurts():
    chances = shoot(read_weapon("1,2+,0/5,Balanced"), Defence(6, 5, dice=0))
    assert chances[5] == pytest.approx(1 - (5 / 6) ** 2)


def test_an_optional_rule_never_costs_its_owner(runs):
    chance = random.Random(5)
    for _ in range(runs(25, 400)):
        weapon = random_weapon(chance, chance.randint(1, 6), (*RULES, *REROLLS))
        attack = read_weapon(weapon)
        defence = Defence(chance.randint(2, 6), chance.randint(1, 15), obscured=chance.random() < 0.2)
        before = shoot(attack, defence)
        assert before.sum() == pytest.approx(1, abs=1e-12)
        better = [
            read_weapon(f"{weapon},{r}") for r in (*REROLLS, "Accurate 1", "Punishing", "Rending", "Severe")
        ]
        for each in (*better, replace(attack, keep_fail=True)):
            assert mean(shoot(each, defence)) >= mean(before) - 1e-9, each
        for rule in (
            {"cover": True},
            {"cover": True, "improved_cover": True},
            {"keep_fail": True},
            {"ignore_normal": True},
            {"rerolls": Rerolls(1)},
            {"rerolls": Rerolls(ceaseless=True)},
        ):
            assert mean(shoot(attack, replace(defence, **rule))) <= mean(before) + 1e-9, (weapon, rule)


def test_too_many_dice_are_refused():
    with pytest.raises(CompanionError, match="up to 12 dice, not 13"):
        shoot(read_weapon("13,3+,3/4"), Defence(3, 8))
