"""Recovery, the Rout test and the other tests of nerve."""

import pytest

from companion.rules.mordheim import GAME
from tests.rules.mordheim.warbands import (
    MERCENARIES,
    SKAVEN,
    badges,
    battle,
    card_stats,
    end_turn,
    figures,
    having,
    make,
    state_of,
)
from tests.scenes import Scene

BAND = ["captain", "champion", "youngblood", "warrior x5"]


def card(scene, piece_id):
    piece = scene[piece_id]
    return GAME.card(scene.table.seats[piece.seat].force, piece.unit, scene.table, piece)


def test_recovery_is_one_step_a_turn_and_only_for_the_player_whose_turn_it_is():
    scene = make(battle("warrior", "warrior"), "stunned", "0.1")
    seen = [badges(end_turn(scene), "0.1")[0] for _ in range(5)]
    assert seen == ["Stunned", "Knocked down", "Knocked down", "Just stood up", "Dagger"]
    assert scene["0.1"].count("wounds") == 0


def test_one_who_just_stood_up_has_half_his_move_and_may_shoot_but_not_charge():
    scene = end_turn(make(battle("warrior", "verminkin sling"), "knocked-down", "1.1"))
    assert card_stats(card(scene, "1.1"))["M"] == "2.5"
    dimmed = [button.label for button in GAME.buttons(scene.table, scene["1.1"]) if button.why_not]
    assert dimmed == ["Charge", "Run"]


def test_wounds_can_be_set_and_zero_is_not_out_of_action():
    scene = battle("rat-ogre", "warrior")
    scene.battle.cancel()
    scene.begin("set-wounds", piece="0.1", value=0)
    tile = GAME.tile(scene.table, scene["0.1"])
    assert (tile.gauge.value, tile.gauge.most, tile.gone) == (0, 3, False)
    make(scene, "out", "0.1").begin("set-wounds", piece="0.1", value=2)
    assert state_of(scene, "0.1") == "standing"


def test_a_bare_injury_roll():
    scene = battle("clansman helmet", "warrior").begin("injury-roll", piece="0.1").dice("5", "1").apply()
    assert state_of(scene, "0.1") == "stunned"


@pytest.mark.parametrize(("size", "limit"), [(3, 1), (4, 1), (5, 2), (8, 2), (9, 3), (12, 3), (20, 5)])
def test_the_rout_test_is_due_from_a_quarter(size, limit):
    scene = make(battle("warrior", f"warrior x{size}"), "out", *(f"1.{n}" for n in range(1, limit)))
    assert GAME.side(scene.table, 1).badges[0].text == f"{limit - 1} out, Rout test at {limit}"
    assert end_turn(scene).play is None
    make(scene, "out", f"1.{limit}")
    assert GAME.side(scene.table, 1).badges[0].text == f"{limit} out: Rout tests"
    assert end_turn(scene).play is None
    assert end_turn(scene).battle.draft.call.action == "rout"


def test_a_team_underground_counts_in_the_warbands_size():
    assert GAME.side(Scene(SKAVEN, MERCENARIES).table, 0).badges[0].text == "0 out, Rout test at 3"


@pytest.mark.parametrize(
    ("leader", "tested"), [("standing", 8), ("knocked-down", 8), ("stunned", 7), ("out", 7)]
)
def test_whose_leadership_the_rout_test_uses(leader, tested):
    scene = end_turn(make(make(battle("warrior", BAND), "out", "1.7", "1.8"), leader, "1.1"))
    assert figures(scene) == [f"Leadership {tested}"]


def test_a_warband_that_holds_tests_again_next_turn():
    scene = end_turn(make(battle("warrior", BAND), "out", "1.7", "1.8")).dice("44").apply()
    assert not scene.battle.over and scene.play is None
    end_turn(scene, 2).dice("45").apply()
    assert GAME.score(scene.table).headline == "Ann wins: Bo routs"


def test_routing_by_choice_and_skipping_the_test():
    scene = end_turn(make(battle("warrior", BAND), "out", "1.7", "1.8")).take("Skip").apply()
    assert scene.battle.due() is None
    assert end_turn(scene, 2).take("Rout by choice").apply().battle.over


def test_a_warband_with_nobody_left_to_lead_routs():
    assert end_turn(make(battle("warrior", "warrior"), "out", "1.1")).apply().battle.over


def test_ending_a_turn_with_its_test_put_off_still_recovers():
    scene = end_turn(make(make(battle("warrior", BAND), "out", "1.7", "1.8"), "stunned", "1.2"))
    scene.battle.cancel()
    assert state_of(end_turn(scene), "1.2") == "knocked-down"
    assert scene.battle.due() is None


def test_a_casualty_taken_back_ends_the_need_for_the_test():
    scene = end_turn(make(make(battle("warrior", BAND), "out", "1.7", "1.8"), "stunned", "1.2"))
    make(scene, "standing", "1.8").apply()
    assert (scene.battle.due(), state_of(scene, "1.2")) == (None, "knocked-down")


def fleeing():
    return end_turn(make(battle("warrior", BAND), "fleeing", "1.3"))


def test_rallying_on_the_leaders_leadership():
    scene = fleeing().dice("44")
    assert scene.play.prompt.question == "Flees: roll 2 dice"
    assert badges(scene.take("Leader within").apply(), "1.3") == ["Rallied"]


def test_a_leader_who_is_down_lends_nothing():
    scene = end_turn(make(make(battle("warrior", BAND), "fleeing", "1.3"), "stunned", "1.1"))
    assert not any("Leader" in control.label for control in scene.play.sections[0].controls)


def test_with_an_enemy_nearest_he_runs_on_and_may_leave_the_table():
    scene = fleeing().take("The nearest model").dice("63").take("Reaches the edge").apply()
    assert scene.log[-1] == 'Youngblood #3 flees 9" and leaves the table.'
    assert GAME.tile(scene.table, scene["1.3"]).gone


def surrounded():
    scene = end_turn(battle("warrior x2", "verminkin spear x2"))
    for enemy in ("1.1", "1.2"):
        scene.begin("charge", piece=enemy).say("0.1").apply()
    assert end_turn(scene).play is None
    return end_turn(scene)


def test_all_alone_is_asked_at_the_end_of_his_own_turn():
    scene = surrounded()
    assert scene.play.prompt.question == 'Is a standing friend within 6" of him?'
    assert scene.defaults().play is None
    assert GAME.banner(scene.table).detail == "Bo to act"


def test_all_alone_passed():
    assert state_of(surrounded().say("alone").dice("34").apply(), "0.1") == "standing"


def test_all_alone_failed_is_a_hit_from_each_and_a_flight():
    scene = surrounded().say("alone").dice("44", "1", "2", "52").apply()
    assert 'Warrior #1 flees 7".' in scene.log
    assert (badges(scene, "0.1"), scene["1.1"].words("foes")) == (["Fleeing"], ())


def test_one_who_is_cut_down_as_he_breaks_does_not_flee():
    scene = surrounded().say("alone").dice("44", "4", "1", "4").apply()
    assert (state_of(scene, "0.1"), scene["0.1"].word("taken_by")) == ("out", "1.2")


def test_all_alone_by_hand_asks_for_his_opponents():
    scene = (
        battle("warrior", "warrior x3").begin("all-alone", piece="0.1").say("1.1", "1.3").dice("11").apply()
    )
    assert scene["0.1"].words("foes") == ("1.1", "1.3")


def test_failing_to_charge_a_fear_causer():
    scene = battle("marksman bow", "rat-ogre").begin("charge", piece="0.1").say("1.1").dice("44").apply()
    assert badges(scene, "0.1") == ["Failed charge"]
    dimmed = [button.label for button in GAME.buttons(scene.table, scene["0.1"]) if button.why_not]
    assert dimmed == ["Shoot", "Charge", "Run", "Hidden"]


def test_charged_by_a_fear_causer_he_hits_only_on_6s_that_round():
    scene = (
        battle(having("warrior", "Fear"), "warrior")
        .begin("charge", piece="0.1")
        .say("1.1")
        .dice("44")
        .apply()
    )
    assert "Hit 6+" in figures(scene.begin("fight", piece="1.1").defaults())
    scene.battle.cancel()
    assert "Hit 4+" in figures(end_turn(scene).begin("fight", piece="1.1").defaults())


@pytest.mark.parametrize("rule", ["Fear", "Immune to Fear", "Frenzy"])
def test_who_takes_no_fear_test(rule):
    scene = battle(having("warrior", rule), "rat-ogre").begin("charge", piece="0.1").say("1.1")
    assert scene.play.verdict.headline == "They are in close combat"


def test_frenzy_ends_once_he_is_down():
    scene = end_turn(make(battle(having("warrior spear", "Frenzy"), "warrior"), "knocked-down", "0.1"), 2)
    assert figures(scene.begin("fight", piece="0.1").say("1.1"))[0] == "Spear × 1"


@pytest.mark.parametrize(("die", "told"), [("3", 'shambles 3" straight ahead'), ("4", "stands and stares")])
def test_stupidity_lasts_until_his_next_turn(die, told):
    scene = battle("rat-ogre", "warrior").dice("32", die).apply()
    assert told in scene.log[-1]
    assert "Stupid" in badges(end_turn(scene), "0.1")
    assert "Stupid" not in badges(end_turn(scene).take('A Skaven Hero is within 6"').apply(), "0.1")


def test_a_characteristic_test_fails_on_a_6_and_claws_help_a_climb():
    scene = (
        battle("verminkin fighting-claws", "warrior").begin("test", piece="0.1").set("stat", "I").dice("5")
    )
    assert "fails" in scene.play.verdict.headline
    assert "passes" in scene.take("Climbing").play.verdict.headline
    assert "fails" in scene.set("value", 9).set("die", "6").play.verdict.headline


@pytest.mark.parametrize(("until", "turns"), [("turn", 1), ("next-turn", 2)])
def test_a_modifier_runs_out(until, turns):
    scene = (
        battle("warrior", "warrior")
        .begin("modifier", piece="0.1")
        .set("stat", "T")
        .set("until", until)
        .apply()
    )
    assert card_stats(card(end_turn(scene, turns - 1), "0.1"))["T"] == "4"
    assert card_stats(card(end_turn(scene), "0.1"))["T"] == "3"


def test_the_players_can_end_the_battle_or_concede():
    assert GAME.score(battle("warrior", "warrior").begin("end").defaults().table).headline == "A draw"
    assert GAME.score(battle("warrior", "warrior").begin("concede", seat=0).table).headline == "Bo wins"
