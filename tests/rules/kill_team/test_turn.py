"""Turning points, activations, actions, and stats that change."""

import pytest
from msgspec.structs import replace

from companion.battle.start import open_battle
from companion.rules.building.force import Rule, Unit
from tests.kill_teams import AVENGERS, MIXED, Firefight, duel, operative, troopers
from tests.scenes import Scene


def test_command_points_follow_initiative():
    scene = Firefight()
    assert (scene.cp(0), scene.cp(1)) == (3, 3)
    scene.next(1)
    assert (scene.cp(0), scene.cp(1)) == (5, 4)


@pytest.mark.parametrize(("dice", "decides"), [("52", 0), ("25", 1), ("44", 1)])
def test_the_roll_off_winner_decides_and_a_tie_goes_to_the_player_without_initiative(dice, decides):
    scene = Firefight().begin("next").say("roll").dice(*dice)
    assert scene.play.prompt.seat == decides
    assert scene.say("0").banner.detail == "Gambit · Ann to choose"


def test_the_first_tie_asks_who_had_initiative_in_the_set_up():
    scene = Scene(AVENGERS, MIXED).begin("next", roll=True).dice("3", "3").say("1")
    assert scene.play.prompt.seat == 0


def test_gambits_alternate_until_two_passes_in_a_row():
    scene = Firefight(AVENGERS, MIXED).begin("pass", seat=0).use(1, "forewarned")
    assert scene.banner.detail == "Gambit · Ann to choose"
    assert scene.begin("pass", seat=0).banner.detail == "Gambit · Bo to choose"
    assert scene.begin("pass", seat=1).banner.detail == "Firefight · Ann to act"


def test_a_shoot_straight_after_set_up_starts_the_battle_and_the_activation():
    scene = Scene(AVENGERS, MIXED).begin("shoot", piece="1.7").say("0.1").dice("1111").apply()
    assert scene.log[0] == "Turning point 1: Bo has initiative."
    assert [badge.text for badge in scene.battle.game.tile(scene.table, scene["1.7"]).badges] == [
        "Engage",
        "2 AP left",
    ]


def test_activations_alternate_and_the_next_one_ends_the_last():
    scene = Firefight().act("0.1", "dash").act("1.1", "dash")
    assert scene.badges("0.1") == ["Conceal", "Done"]
    assert scene.expend("1.1").banner.detail == "Firefight · Ann to act"
    assert scene.shoot("1.2", "0.1").play.sections[0].notes == ["It was Ann's turn to activate."]
    assert scene.cancel().expend_all(0).banner.detail == "Firefight · Bo to act"
    assert scene.expend_all(1).banner.detail == "Everyone is expended"
    assert scene.next().badges("0.1") == ["Conceal", "Ready"]


@pytest.mark.parametrize(
    ("first", "allowed"),
    [
        ("reposition", {"Dash"}),
        ("dash", {"Reposition", "Fall Back"}),
        ("charge", set()),
        ("fall-back", {"Dash"}),
    ],
)
def test_which_moves_may_follow_each_other(first, allowed):
    scene = duel(operative(apl=4)).act("0.1", first)
    moves = ("Reposition", "Dash", "Charge", "Fall Back")
    assert {move for move in moves if not scene.button("0.1", move).why_not} == allowed


def test_actions_cost_ap_and_a_broken_rule_is_played_all_the_same():
    scene = Firefight().act("0.1", "dash")
    assert scene.button("0.1", "Fall Back").why_not == "It takes 2 AP, and 1 is left."
    assert scene.act("0.1", "fall-back").log[-1].startswith("Played all the same")


def test_a_named_conceal_order_bars_shoot_and_charge_but_not_fight():
    scene = Firefight().engage("0.1").begin("activate", piece="0.1").begin("order", piece="0.1")
    assert scene.button("0.1", "Charge").why_not == "Not while on a Conceal order."
    assert scene.shoot("0.1", "1.1").warnings == "Not while on a Conceal order."
    assert not scene.cancel().fight("0.1", "1.1").warnings


def test_an_order_that_was_never_named_follows_from_the_shoot():
    scene = Firefight().act("0.1", "reposition").shoot("0.1", "1.1")
    assert not scene.warnings
    assert scene.dice("1111").apply().badges("0.1")[0] == "Engage"


def test_markers_are_carried_and_dropped():
    scene = Firefight().expend("1.1").act("0.1", "pick-up")
    assert "Marker" in scene.badges("0.1")
    assert scene.button("0.1", "Place Marker").why_not == "No Place Marker after Pick Up Marker."
    assert scene.wounds("0.1", 0).log[-1].endswith("drops its marker.")


def test_counteract():
    scene = Firefight().engage("0.1", "0.2").shoot("0.1", "1.1").dice("1111").apply().expend("0.1")
    assert "while a friend is ready" in scene.button("0.1", "Shoot").why_not
    assert scene.expend_all(0).expend("1.1").banner.detail == "Ann may counteract"
    assert scene.button("0.1", "Reposition").detail == '2"'
    assert "1 AP" in scene.button("0.1", "Fall Back").why_not
    assert "Conceal" in scene.button("0.3", "Dash").why_not
    assert not scene.shoot("0.1", "1.1").warnings
    assert scene.dice("1111").apply().banner.detail == "Firefight · Bo to act"
    assert "has had its counteraction" in scene.expend("1.2").button("0.1", "Dash").why_not
    assert scene.begin("pass", seat=0).banner.detail == "Firefight · Bo to act"


def stunned(scene, target="1.1"):
    return scene.shoot("0.1", target).dice("6111", "666").apply()


def test_stun_lasts_to_the_end_of_the_next_activation_and_not_of_a_counteraction():
    scene = stunned(duel(operative("4,3+,3/4,Stun")).expend_all(1))
    assert scene.stats("1.1")["APL"] == "1 (2, Stunned)"
    assert "Stunned" in scene.act("1.1", "dash").next().badges("1.1")
    assert scene.act("1.1", "dash").badges("1.1") == ["Engage", "0 AP left", "Stunned"]
    assert scene.expend("1.1").stats("1.1")["APL"] == "2"


def test_stun_in_its_own_activation_covers_the_next_one_too():
    scene = duel(operative(apl=3), operative(blade="4,4+,1/1,Stun")).fight("0.1", "1.1").dice("1111", "6111")
    assert "1 AP left" in scene.apply().badges("0.1")
    assert "Stunned" in scene.expend("0.1").next().badges("0.1")
    assert "Stunned" not in scene.expend("0.1").badges("0.1")


def test_apl_changes_by_one_at_most():
    scene = stunned(stunned(duel(operative("4,3+,3/4,Stun"), operative(apl=3))).next())
    assert "Stunned ×2" in scene.badges("1.1")
    assert scene.stats("1.1")["APL"].startswith("2 ")


def test_a_modifier_by_hand_applies_and_expires():
    scene = Firefight().begin("modifier", piece="0.1").set("name", "Dazzled").apply()
    assert scene.shoot("0.1", "1.1").figure("hit") == "4+ (3+, Dazzled)"
    assert scene.cancel().next().stats("0.1")["Gun Hit"] == "3+"


def test_injury_is_derived_and_never_edited_in():
    scene = duel(operative(blade="3,6+,2/3", wounds=7))
    printed = scene.stats("0.1")
    assert scene.wounds("0.1", 4).stats("0.1") == printed
    hurt = scene.wounds("0.1", 3).stats("0.1")
    assert (hurt["Move"], hurt["Gun Hit"]) == ('4" (6", injured)', "4+ (3+, injured)")
    assert hurt["Blade Hit"].startswith("6+")
    assert scene.wounds("0.1", 4).stats("0.1") == printed


def test_exactly_half_is_not_injured_and_move_stops_at_four():
    scene = duel(operative(wounds=8, move=5))
    assert scene.wounds("0.1", 4).badges("0.1") == ["Conceal", "Ready", "Wounded"]
    assert scene.wounds("0.1", 3).stats("0.1")["Move"] == '4" (5", injured)'


def test_injury_and_zero_survive_reopening(tmp_path):
    scene = Firefight(AVENGERS, AVENGERS, tmp_path / "a.battle").wounds("0.2", 3).wounds("0.3", 0)
    for _ in range(2):
        scene.close()
        scene.battle = open_battle(tmp_path / "a.battle")
    scene.battle.undo()
    scene.battle.redo()
    assert (scene.left("0.2"), scene.stats("0.2")["Fists Hit"]) == (3, "4+ (3+, injured)")
    assert (scene.left("0.3"), scene.left("1.2"), scene.left("1.3")) == (0, 8, 8)
    scene.close()


@pytest.mark.parametrize(("depth", "answers"), [("counts", (1, 2, 0, 2)), ("damage", (7,))])
def test_a_shoot_by_counts_or_by_damage(depth, answers):
    scene = Firefight(AVENGERS).shoot("0.2", "1.1", depth=depth).say(*answers).apply()
    assert scene.left("1.1") == 5


def test_a_fight_by_counts_or_by_damage():
    scene = Firefight().fight("0.1", "1.1", depth="counts").say(1, 0, 0, 1, "strike-critical").apply()
    assert (scene.left("0.1"), scene.left("1.1")) == (9, 8)
    scene.fight("0.2", "1.2", depth="damage").say(5, 2).apply()
    assert (scene.left("0.2"), scene.left("1.2")) == (10, 7)


def test_a_late_toggle_or_another_target_keeps_the_dice():
    scene = Firefight().shoot("0.1", "1.1").dice("4433", "411")
    assert [scene.damage, scene.set("cover").damage, scene.set("cover", False).damage] == [9, 6, 9]
    assert scene.set("target", "1.2").apply().left("1.2") == 3


def test_any_number_can_be_set():
    scene = duel(operative('4,3+,3/4,Torrent 1"')).shoot("0.1", "1.1", atk=2, hit=2, normal=5, save=6, pool=1)
    assert scene.dice("22", "5").damage == 10
    assert scene.set("damage", 1).take("Torrent").say("1.2").figure("1.2.hit") == "2+ (3+, by hand)"
    assert scene.dice("11").apply().left("1.1") == 11


def test_an_operative_with_no_stats_can_still_attack():
    scene = Firefight(troopers(Unit("x", "Nobody"))).shoot("0.1", "1.1")
    assert "no weapon" in scene.warnings
    assert scene.cancel().fight("1.1", "0.1").dice("4111").apply().left("0.1") == 0


def test_a_unique_action_known_only_by_its_text_costs_what_its_name_says():
    scene = duel(replace(operative(apl=3), rules=(Rule("spot", "Spot (2AP)", "Look about.", "action"),)))
    assert "1 AP left" in scene.use("0.1", "spot").badges("0.1")
    assert scene.button("0.1", "Spot (2AP)").detail == "2 AP, not applied"
    assert scene.button("0.1", "Spot (2AP)").why_not
