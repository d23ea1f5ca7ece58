"""The four worked examples, with the sample warbands."""

import pytest

from companion.rules.mordheim import GAME
from tests.hand_overs import Look
from tests.rules.mordheim.warbands import (
    MERCENARIES,
    RUNNERS,
    SKAVEN,
    badges,
    card_stats,
    carried,
    emerge,
    end_turn,
    figures,
    make,
    state_of,
    tunnelling,
)
from tests.scenes import Scene, ready


def example_a(spot):
    scene = Scene(SKAVEN, MERCENARIES)
    Look(scene, 0).edit("tunnel-marker", spot=spot).seal()
    scene.begin("next-turn").say("0")
    assert scene.play is None
    end_turn(scene, 2)
    assert figures(scene) == ["On turn 2 it needs 4+"]
    end_turn(scene.dice("3").apply(), 2)
    assert figures(scene) == ["On turn 3 it needs 3+"]
    scene.dice("3").say("arrow", "6", 180).apply()  # along +x, which is to the left as Bo sees it
    assert Look(scene, 0).reveal("tunnel-marker").shown[0].verified
    return scene


def test_a_the_team_comes_up_under_a_warrior():
    scene = example_a("24,30")
    plan = scene.play.sections[0].plan
    assert (plan.marker, plan.moved_to) == ((24, 30), (30, 30))
    scene.say("enemy", "1.4").apply()
    assert "The marker ends 18\" from Ann's right and 18\" from Bo's edge." in scene.log
    assert [badges(scene, runner) for runner in RUNNERS] == [["#4", "Charged"]] * 2


def test_a_the_same_dice_near_the_edge_lose_the_team():
    scene = example_a("44,30").apply()
    assert state_of(scene, *RUNNERS) == ["lost", "lost"]


@pytest.mark.parametrize(("mishap", "state"), [("2", "out"), ("4", "lost")])
def test_b_a_low_mishap_kills_or_loses_the_team(mishap, state):
    scene = tunnelling().dice("5").say("hit", "misfire").dice(mishap).apply()
    assert state_of(scene, *RUNNERS) == [state, state]


def test_b_on_a_5_the_opponent_places_the_team():
    scene = tunnelling().dice("5").say("hit", "misfire").dice("5").apply()
    assert scene.battle.title_of(scene.battle.due()) == "Bo places Ann's tunnel team"
    scene.set("spot", "3,40").apply()
    assert state_of(scene, *RUNNERS) == ["standing", "standing"]
    charge = next(button for button in GAME.buttons(scene.table, scene["0.7"]) if button.label == "Charge")
    assert "cannot move this turn" in charge.why_not


def test_c_one_runner_downs_the_warrior_and_the_other_finishes_him():
    scene = emerge(tunnelling(), "arrow", "6", 0).say("enemy", "1.4").apply()
    scene.begin("fight", piece="0.7").defaults()
    assert figures(scene) == ["Digging Claws × 2", "Hit 3+", "Wound 3+", "Save none"]
    scene.dice("53", "4", "64", "3", "142", "5")
    summaries = [row.summary for row in scene.play.sections[0].rows]
    assert summaries == ["2 hits", "Fails", "2 wounds", "The 6 is 2 wounds", "Stunned", "Knocked down"]
    assert scene.play.verdict.figure == "3"
    scene.apply()
    assert state_of(scene, "1.4") == "knocked-down"
    scene.begin("fight", piece="0.8").defaults().dice("23").apply()
    assert state_of(scene, "1.4") == "out"
    assert scene["1.4"].word("taken_by") == "0.8"


def test_d_the_skaven_rout_and_count_their_losses():
    scene = emerge(tunnelling(), "hit", "2").apply()
    make(end_turn(scene), "out", "0.3", "0.4", "0.7")
    end_turn(scene)
    assert figures(scene) == ["Leadership 7"]
    scene.dice("44").apply()
    assert GAME.score(scene.table).headline == "Bo wins: Ann routs"

    scene.begin("aftermath", seat=0).dice("34", "5", "2").apply()
    after = carried(scene, 0, ready(SKAVEN))
    assert sum(unit.size for unit in after.units) == 7
    assert "Gutter Runner" not in [unit.name for unit in after.units]
    night_runner = GAME.card(after, after.units[2])
    assert card_stats(night_runner)["WS"] == "1"
    assert "Hand Injury: -1 WS." in night_runner.notes
