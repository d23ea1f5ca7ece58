"""The odds follow a team's clauses, or name the rules that they leave out."""

import pytest
from msgspec.structs import replace

from companion.odds.adviser import Matchup
from companion.odds.advisers import adviser
from companion.odds.chances import mean
from companion.odds.kill_team.fight import fight
from companion.odds.kill_team.shoot import shoot
from companion.odds.tables import practice_table
from companion.rules.building.force import Rule
from tests.odds.operatives import operative, table_of
from tests.odds.test_fight import FIGHT, best_fight
from tests.odds.test_shoot import SHOOT, best_shot
from tests.odds.walks import replay
from tests.scenes import ready


def with_clause(unit, *do):
    return replace(unit, rules=(Rule("odd", "Odd", clauses=({"do": list(do)},)),)) if do else unit


def right(name):
    return {"op": "right", "to": name}


@pytest.mark.parametrize(
    ("weapon", "ours", "theirs", "cover"),
    [
        ("3,4+,2/4,Accurate 1,Rending", [right("accurate-critical")], [], False),
        ("3,4+,2/4,Accurate 1", [right("accurate-critical")], [], False),
        ("3,3+,3/4", [], [right("kept-save")], False),
        ("3,3+,3/4", [], [right("more-cover")], True),
        ("3,3+,3/4,Lethal 5+", [], [right("critical-cover")], True),
        ("3,3+,3/5", [], [{"op": "modify", "stat": "Critical Save", "to": 5}], False),
        ("3,3+,3/4,Piercing 2", [], [{"op": "modify", "stat": "Piercing", "by": -1, "on": "other"}], False),
        ("3,3+,3/4", [], [{"op": "modify", "stat": "Defence", "by": -1}], False),
    ],
)
def test_a_shot_under_a_clause_matches_every_way_that_the_real_one_can_go(weapon, ours, theirs, cover):
    shooter, target = operative(weapon, 8), operative("1,6+,1/1", 9)
    table, given = (
        table_of(with_clause(shooter, *ours), with_clause(target, *theirs)),
        {"target": "1.1", "cover": cover},
    )
    setup = replay(table, SHOOT, given).facts["odds"].setup
    plain = replay(table_of(shooter, target), SHOOT, given).facts["odds"].setup
    solved = mean(shoot(setup.attack, setup.defence))
    assert not setup.left_out
    assert solved == pytest.approx(best_shot(table, given), abs=1e-9)
    assert solved != pytest.approx(mean(shoot(plain.attack, plain.defence)))


@pytest.mark.parametrize("name", ["normal-blocks-critical", "no-block"])
def test_a_fight_under_a_clause_matches_best_play_through_the_real_one(name):
    blades = operative("2,3+,3/5", 5, kind="melee")
    table = table_of(with_clause(blades, right(name)), blades)
    setup = replay(table, FIGHT, {"target": "1.1"}).facts["odds"].setup
    odds = fight(setup.sides, setup.first)
    assert not setup.left_out
    assert [odds.mean_loss(1), odds.mean_loss(0)] == pytest.approx(list(best_fight(table)[1:]), abs=1e-9)


def test_a_rule_that_the_solver_does_not_follow_is_named():
    table = practice_table([ready("pathfinders/team"), ready("plague-marines/team")])
    forecast = adviser("kill-team").forecast(table, Matchup("0.11", "1.4", "ranged"))
    assert "Disgustingly Resilient" in str(forecast)
