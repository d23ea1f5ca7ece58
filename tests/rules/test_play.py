"""How any action takes its dice, shown with the invented duel."""

import pytest

from companion.rules.errors import CompanionError


def throwing(scene):
    return scene.begin("throw", piece="0.1").say("1.2")


def test_nothing_changes_until_the_action_is_applied(duel):
    scene = throwing(duel()).dice("641")
    assert (scene.play.verdict.figure, scene["1.2"].count("wounds")) == ("3", 10)
    scene.apply()
    assert scene["1.2"].count("wounds") == 7
    assert scene.log == ["Duellist #1 does 3 to Duellist #2."]


def test_a_late_toggle_keeps_the_dice(duel):
    scene = throwing(duel()).dice("641").set("cover")
    assert scene.play.verdict.figure == "2"


def test_a_die_that_is_no_longer_needed_comes_back_when_it_is(duel):
    scene = throwing(duel()).dice("416").set("dice", 2)
    assert scene.play.verdict.figure == "1"
    assert scene.set("dice", 3).play.verdict.figure == "3"


def test_a_number_set_by_hand_says_so(duel):
    scene = throwing(duel()).set("hit", 2).dice("221")
    hit = scene.play.sections[0].figures[1]
    assert (hit.text, hit.working, scene.play.verdict.figure) == ("2+", "4+, by hand", "2")


def test_counts_give_what_the_same_faces_give(duel):
    assert throwing(duel()).set("depth", "counts").say(1, 1).play.verdict.figure == "3"


def test_three_sixes_leave_no_hits_to_ask_for(duel):
    assert throwing(duel()).set("depth", "counts").say(3).play.verdict.figure == "6"


def test_a_count_that_no_longer_fits_is_asked_again(duel):
    scene = throwing(duel()).set("depth", "counts").say(0, 3).set("dice", 2)
    assert (scene.play.prompt.question, scene.play.prompt.most) == ("Throw: how many hits?", 2)


def test_the_next_attack_starts_at_the_depth_last_used(duel):
    scene = throwing(duel()).set("depth", "damage").say(4).apply()
    assert throwing(scene).play.prompt.question == "Wounds"


def test_an_unfinished_action_cannot_be_applied(duel):
    with pytest.raises(CompanionError, match="no finished action"):
        throwing(duel()).battle.apply()


def test_a_named_modifier_shows_as_the_reason_until_it_ends(duel):
    scene = duel().begin("modifier", piece="0.1").set("name", "Smoke").apply()
    hit = throwing(scene).play.sections[0].figures[1]
    assert (hit.text, hit.working) == ("5+", "4+, Smoke")
    scene.begin("end-effect", piece="0.1", name="Smoke")
    assert scene.play.sections[0].figures[1].text == "4+"


def test_a_model_added_in_mid_battle_takes_the_next_number(duel):
    scene = duel().begin("add-model", seat=1, unit={"id": "dog", "name": "Dog"})
    assert scene["1.4"].name == "Dog #4"
    scene.battle.undo()
    assert scene.table.find("1.4") is None


def test_conceding_ends_the_battle(duel):
    scene = duel().begin("concede", seat=1)
    assert scene.battle.over
    assert scene.log == ["Bo concedes."]
