import pytest

from companion.rules.building.force import Weapon
from tests.armies import COMMAND, Unit, attacks, order, sixth

HALBERDIERS = Unit("halberdiers", 20)


def test_spears_fight_in_two_ranks_unless_they_moved():
    assert attacks(sixth(Unit("warriors"), HALBERDIERS).fight(charged=False))["Warriors #1"] == 10
    assert attacks(sixth(Unit("warriors"), HALBERDIERS).fight())["Warriors #1"] == 5


def test_spears_in_the_second_rank_make_all_their_attacks():
    assert attacks(sixth(Unit("warriors", A=2), HALBERDIERS).fight(charged=False))["Warriors #1"] == 20


def test_the_keys_for_fight_reveal_and_holding_back_change_nothing_in_a_combats_set_up():
    scene = sixth(Unit("warriors"), Unit("ogre-bulls")).fight("1.1", "0.1")
    assert not {"F", "V", "B"} & {control.hotkey for control in scene.play.sections[0].controls}


def test_a_panic_test_that_is_rolled_can_no_longer_be_put_off():
    scene = sixth(Unit("shades"), Unit("handgunners")).shoot("1.1", "0.1").say(3, 3)
    assert scene.offers == ["Put off the Panic test until the phase ends"]
    assert scene.dice("11").offers == []


def test_the_log_tells_re_rolled_hits_from_the_first():
    scene = sixth(Unit("black-guard"), HALBERDIERS).fight().say(3, 1, 0)
    assert "5 attacks: 3 hits, re-rolled for 1 hit, 0 wounds" in scene.play.lines[-1]


def test_casualties_beyond_the_front_rank_silence_the_spears_behind():
    scene = sixth(Unit("warriors"), Unit("halberdiers", A=2)).fight("1.1", "0.1").say(7, 7)
    assert scene.figure("Attacks").value == 3


def test_a_champion_strikes_however_many_fall_around_him():
    scene = sixth(Unit("corsairs"), Unit("halberdiers", 20, "champion")).fight().say(9, 9, 0)
    assert (scene.heading, scene.figure("Attacks").value) == ("Halberdiers #1 at Corsairs #1", 2)


@pytest.mark.parametrize(
    ("name", "first", "later"),
    [
        ("Lance", "S5", "S3"),
        ("Spear", "S4", "S3"),
        ("Flail", "S5", "S3"),
        ("Morning star", "S4", "S3"),
        ("Halberd", "S4", "S4"),
    ],
)
def test_a_riders_weapon_on_the_charge_and_afterwards(name, first, later):
    scene = sixth(
        Unit("knights", weapons=[Weapon("arm", name, "melee")]), Unit("halberdiers", 10, I=1)
    ).fight()
    assert (scene.figure("Attacks").value, scene.figure("Wound").working[:2]) == (5, first)
    scene.misses().dice("11").apply().fight()
    assert (scene.figure("Attacks").value, scene.figure("Wound").working[:2]) == (5, later)


def test_the_weapon_chosen_is_kept_and_a_shield_then_helps():
    scene = sixth(Unit("warriors", 20, "shield"), HALBERDIERS).fight().choose("Warriors #1", "Hand weapon")
    assert scene.say(0).figure("Save").text == "5+"
    scene.misses().apply().fight()
    assert scene.figure("Attacks").value == 5
    assert scene.choose("Warriors #1", "Spear").warnings


def test_defenders_of_an_obstacle_are_hit_on_sixes_until_they_lose():
    scene = sixth(Unit("warriors"), HALBERDIERS).fight().choose("Obstacle", "Halberdiers #1")
    assert scene.figure("Hit").text == "6+"
    scene.misses().apply().fight()
    assert scene.figure("Hit").text == "6+"
    scene.say(1, 1, 0).misses().dice("11").apply().fight()
    assert scene.figure("Hit").text == "3+"


def test_the_result_counts_ranks_before_the_blows_and_numbers_after():
    scene = sixth(Unit("corsairs", 15, *COMMAND), Unit("halberdiers", 16)).fight().say(6, 6, 0).misses()
    assert scene.result(0) == {"Wounds": 6, "Ranks": 2, "Outnumber": 1, "Standard": 1}
    assert scene.result(1) == {"Ranks": 2}


@pytest.mark.parametrize(("arc", "item"), [("flank", {"Flank": 1}), ("rear", {"Rear": 2})])
def test_a_unit_in_the_flank_or_rear_scores_and_cancels_ranks(arc, item):
    scene = sixth(Unit("shades"), HALBERDIERS).charge(arc=arc).apply().fight().misses()
    assert (scene.result(0), scene.result(1)) == (item, {"Outnumber": 1})


def test_a_lone_model_in_the_flank_does_neither():
    scene = sixth(Unit("noble"), HALBERDIERS).charge(arc="flank").apply().fight().misses()
    assert (scene.result(0), scene.result(1)) == ({}, {"Ranks": 3, "Outnumber": 1})


def test_a_musician_wins_a_tie_and_a_plain_tie_goes_on():
    scene = sixth(Unit("warriors", 20, "musician"), HALBERDIERS).fight().misses()
    assert (scene.heading, scene.figure("Added to the dice").value) == ("Break test: Halberdiers #1", 1)
    scene = sixth(Unit("warriors"), HALBERDIERS).fight().misses()
    assert scene.play.verdict.headline == "A draw: the fight goes on"
    assert scene.take("Higher ground").heading == "Break test: Halberdiers #1"


def beaten(loser, **house_rules):
    """By five wounds and a rank."""
    return sixth(Unit("corsairs"), loser, **house_rules).fight().say(5, 5, 0).misses()


def test_stubborn_troops_ignore_the_margin_and_unbreakable_ones_never_test():
    assert beaten(Unit("halberdiers", rules=["Stubborn"])).dice("34").play.prompt is None
    assert beaten(Unit("halberdiers", rules=["Unbreakable"])).play.prompt is None


def test_a_double_one_holds_only_by_the_house_rule():
    assert beaten(Unit("halberdiers", 10)).dice("11").heading == "Flight: Halberdiers #1"
    assert beaten(Unit("halberdiers", 10), **{"double-one-holds": True}).dice("11").play.prompt is None


def test_the_general_and_the_battle_standard_steady_a_unit():
    scene = beaten([HALBERDIERS, Unit("captain", 1, "general"), Unit("captain", 1, "battle-standard")])
    assert scene.take("General within 12").figure("Ld").value == 8
    scene.dice("66").take("Battle Standard").dice("22").apply()
    assert not scene.unit("1.1").fleeing


def test_a_unit_that_outruns_its_pursuer_flees_on_and_may_rally():
    scene = beaten(HALBERDIERS).dice("66", "43", "33").apply()
    assert scene.unit("1.1").fleeing and not scene.unit("0.1").enemies
    assert not scene.begin("rally", piece="1.1").dice("34").apply().unit("1.1").fleeing


def test_a_remnant_below_a_quarter_cannot_rally_and_is_lost_off_the_table():
    scene = (
        sixth(Unit("warriors"), HALBERDIERS).begin("models", piece="1.1", value=4).begin("flee", piece="1.1")
    )
    assert scene.begin("rally", piece="1.1").rolling[0] == "Flight"
    assert scene.dice("66").take("Halberdiers #1: off").apply().unit("1.1").fate == "fled"


def test_a_winner_holds_back_on_a_leadership_test():
    scene = beaten(HALBERDIERS).dice("66", "11").take("Try to hold back").dice("44").apply()
    assert scene.unit("1.1").fleeing


def test_cavalry_flee_three_dice():
    assert sixth(Unit("warriors"), Unit("knights")).fight().misses().dice("66").play.prompt.dice == 3


def test_friends_near_a_broken_unit_are_offered_panic():
    scene = beaten([HALBERDIERS, Unit("handgunners")]).dice("66").take("Panic test for a unit within 6")
    scene.say("1.2").dice("44", "11", "66", "11").apply()
    assert scene.unit("1.2").fleeing


def test_chargers_that_wipe_out_their_enemy_may_overrun():
    scene = sixth(Unit("corsairs"), Unit("great-cannon")).fight().say(3, 3).take("Overrun").dice("25").apply()
    assert scene.log[-1] == 'Corsairs #1: overruns 7".'


def test_a_winner_does_not_pursue_while_another_enemy_holds():
    scene = sixth(Unit("corsairs"), [Unit("halberdiers", 10), Unit("great-cannon")]).fight()
    scene.take("Another unit").say("1.2").set("charged.1.2", False).misses()
    scene.dice("12", "66", "11").apply()
    assert scene.unit("1.2").fleeing and scene.unit("0.1").enemies == [scene.unit("1.1")]


def test_frenzy_is_lost_with_a_round():
    scene = sixth(Unit("witch-elves"), HALBERDIERS)
    assert scene.stat("0.1", "A") == "2"
    assert attacks(scene.fight())["Witch Elves #1"] == 15
    assert scene.dice("11").apply().stat("0.1", "A") == "1"


def test_a_unit_too_afraid_to_charge_neither_moves_nor_shoots():
    scene = sixth(Unit("shades"), Unit("ogre-bulls")).charge().dice("66").apply()
    assert not scene.unit("0.1").enemies and scene.button("0.1", "Shoot").why_not


def test_a_unit_charged_by_what_it_fears_flees_if_weaker_and_else_hits_on_sixes():
    assert (
        sixth(Unit("shades"), Unit("ogre-bulls")).charge("1.1", "0.1").dice("66").heading
        == "Flight: Shades #1"
    )
    scene = sixth(Unit("warriors"), Unit("ogre-bulls")).charge("1.1", "0.1").dice("66").apply()
    assert scene.fight().say(0, 0).figure("Hit").text == "6+"


def test_a_loser_outnumbered_by_what_it_fears_breaks_with_no_test():
    scene = sixth(Unit("shades"), Unit("ogre-bulls")).charge("1.1", "0.1").dice("11").apply().fight().misses()
    assert scene.heading == "Flight: Shades #1"


def test_a_bull_charge_lands_before_any_blow():
    scene = sixth(Unit("ogre-bulls"), Unit("captain", rules=["Always Strikes First", "Fear"])).fight()
    assert order(scene) == ["Ogre Bulls #1, Bull Charge", "Captain #1", "Ogre Bulls #1"]
    (far_enough,) = (each for each in scene.play.sections[0].controls if "Bull Charge" in each.label)
    assert order(scene.set(far_enough.key, False))[0] == "Captain #1"


def test_an_engaged_unit_charged_in_the_flank_tests_for_panic():
    scene = sixth([Unit("warriors"), Unit("corsairs")], HALBERDIERS).charge().apply()
    assert scene.charge("0.2", arc="flank").heading == "Panic: Halberdiers #1"


def test_a_quarter_lost_over_two_volleys_calls_for_one_panic_test():
    scene = sixth([Unit("shades")] * 3, HALBERDIERS).shoot().say(3, 3, 0).apply()
    assert scene.shoot("0.2").say(2, 2, 0).heading == "Panic: Halberdiers #1"
    assert scene.dice("11").apply().shoot("0.3").say(5, 5, 0).play.prompt is None


def test_each_shooting_modifier_is_a_toggle():
    scene = sixth(Unit("warriors", 20, "repeater-crossbow"), Unit("captain")).shoot()
    assert (scene.figure("Shots").value, scene.figure("Hit").value) == (10, 5)
    scene.set("multiple", False).take("On a hill").take("Moved").take("Long range").choose("Cover", "hard -2")
    assert (scene.figure("Shots").value, scene.figure("Hit").value) == (10, 8)


def test_a_handgun_that_moved_is_warned_and_a_champion_shoots_better():
    scene = sixth(Unit("handgunners", 10, "champion"), HALBERDIERS).begin("moved", piece="0.1").shoot()
    assert scene.warnings == ["Handgun: it cannot move and fire."]
    assert scene.rolling == ("To hit", "9 dice, 5+")
    assert scene.say(0).rolling == ("Champion", "1 die, 4+")


def test_standing_and_shooting_is_at_minus_one():
    scene = sixth(Unit("corsairs"), Unit("handgunners")).charge(reaction="shoot")
    assert scene.rolling == ("To hit", "10 dice, 5+")
    assert scene.say(2, 2, 0).apply().unit("0.1").models == 13
    assert "Charged" in scene.badges("0.1")
