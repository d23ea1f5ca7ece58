"""Undo, redo and reopening, shown with the invented duel."""

import random

import pytest
from msgspec.structs import replace

from companion.battle.events import Draft
from companion.battle.start import open_battle
from companion.rules.playing.play import call
from tests.random_player import play_out


@pytest.fixture
def path(tmp_path):
    return tmp_path / "duel.battle"


@pytest.fixture
def reopen(path):
    opened = []

    def again(battle):
        battle.close()
        opened.append(open_battle(path))
        return opened[-1]

    yield again
    opened[-1].close()


def wounds(battle, piece="0.1"):
    return battle.table.piece(piece).count("wounds", -1)


def test_undo_and_redo_say_what_they_reverse(duel):
    battle = duel().begin("wounds", piece="0.1", value=6).battle
    assert (battle.undo_label, battle.redo_label) == ("Duellist #1 has 6 wounds", "")
    battle.undo()
    assert (battle.undo_label, battle.redo_label, battle.log) == ("", "Duellist #1 has 6 wounds", [])


def test_an_undo_is_saved_and_can_be_redone_after_reopening(duel, path, reopen):
    battle = duel(path).begin("wounds", piece="0.1", value=6).battle
    battle.undo()
    battle = reopen(battle)
    assert wounds(battle) == 10
    battle.redo()
    assert wounds(battle) == 6


def test_zero_wounds_stay_zero(duel, path, reopen):
    battle = reopen(duel(path).begin("wounds", piece="0.1", value=0).battle)
    assert wounds(battle) == 0
    battle.undo()
    battle.redo()
    assert wounds(reopen(battle)) == 0


def test_in_a_mirror_match_only_one_side_is_hurt(duel):
    battle = duel().begin("wounds", piece="0.1", value=6).battle
    assert (wounds(battle, "0.1"), wounds(battle, "1.1")) == (6, 10)


def test_something_new_after_an_undo_drops_the_redo(duel):
    scene = duel().begin("wounds", piece="0.1", value=6)
    scene.battle.undo()
    scene.begin("wounds", piece="0.1", value=2).battle.redo()
    assert wounds(scene.battle) == 2


def test_a_battle_reopens_in_mid_attack(duel, path, reopen):
    battle = reopen(duel(path).begin("throw", piece="0.1").say("1.2").set("throw", "64").battle)
    assert [die.face for die in battle.play.sections[0].rows[0].dice] == [6, 4, None]


def test_undo_takes_back_one_die_at_a_time(duel):
    scene = duel().begin("throw", piece="0.1").say("1.2").set("throw", "6").set("throw", "64")
    scene.battle.undo()
    assert scene.battle.draft.answers["throw"] == "6"
    scene.battle.redo()
    assert scene.battle.draft.answers["throw"] == "64"


def test_undo_brings_back_an_attack_left_by_mistake(duel):
    scene = duel().begin("throw", piece="0.1").say("1.2").dice("641")
    scene.battle.cancel()
    scene.battle.undo()
    assert scene.play.verdict.figure == "3"


def test_an_applied_attack_can_be_opened_again_to_correct_a_die(duel):
    scene = duel().begin("throw", piece="0.1").say("1.2").dice("641").apply()
    scene.battle.reopen()
    scene.set("throw", "644").apply()
    assert wounds(scene.battle, "1.2") == 6
    assert scene.log == ["Duellist #1 does 4 to Duellist #2."]


def test_wounds_set_in_mid_attack_count_in_its_result(duel):
    scene = duel().begin("throw", piece="0.1").say("1.2").dice("641").begin("wounds", piece="1.2", value=5)
    assert scene.play.verdict.headline == "2 wounds left"


def test_what_is_due_starts_by_itself_and_leaves_with_its_cause(duel):
    scene = duel(toss=True).begin("next")
    assert scene.play.prompt.question == "Toss: roll 1 die"
    scene.battle.undo()
    assert (scene.play, scene.table.count("bout")) == (None, 1)


def test_a_saved_attack_that_no_longer_replays_shows_its_dice(duel, path, reopen):
    battle = duel(path).battle
    battle.file.write((), Draft(call("lob", piece="0.1"), {"throw": "641"}))
    battle = reopen(battle)
    assert battle.play is None
    assert "Its dice were: 641" in battle.notice


def test_a_corrected_rule_does_not_rewrite_an_old_game(duel, path, reopen, monkeypatch):
    battle = duel(path).begin("throw", piece="0.1").say("1.2").dice("641").apply().battle
    monkeypatch.setitem(battle.game.actions, "throw", lambda play: None)
    assert wounds(reopen(battle), "1.2") == 7


def test_an_action_that_fails_half_way_changes_nothing(duel, monkeypatch):
    def broken(play):
        play.piece.set("wounds", 1)
        raise ZeroDivisionError

    scene = duel()
    monkeypatch.setitem(scene.battle.game.actions, "guard", broken)
    with pytest.raises(ZeroDivisionError):
        scene.begin("guard", piece="0.1")
    assert (wounds(scene.battle), scene.log) == (10, [])


@pytest.mark.parametrize("seed", range(5))
def test_a_random_battle_reopens_the_same_and_undoes_to_its_start(duel, path, reopen, seed):
    battle = duel(path, toss=True).battle
    start = battle.table.copy()
    play_out(battle, random.Random(seed), most=40)
    end, log = battle.table.copy(), [replace(event, at=0) for event in battle.log]
    battle = reopen(battle)
    assert (battle.table, [replace(event, at=0) for event in battle.log]) == (end, log)
    while battle.undo_label:
        battle.undo()
    assert battle.table == start


def test_random_play_finds_a_turn_that_cannot_be_ended(duel, monkeypatch):
    battle = duel().battle
    monkeypatch.setitem(battle.game.actions, "next", lambda play: play.say("Nothing happens."))
    with pytest.raises(AssertionError, match="stalls in Bout 1"):
        play_out(battle, random.Random(1), most=0)
