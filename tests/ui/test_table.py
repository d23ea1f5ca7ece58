"""The table screen with real keys and clicks, played with the invented duel."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from companion.rules.playing.play import call
from tests.duel import force


@pytest.fixture
def player(duel, sit_down):
    return sit_down(duel())


@pytest.fixture
def thrown(player):
    """Ann's first duellist has thrown 6, 4 and 1 at Bo's second."""
    player.keys("s2 641")
    player.inputs = 0
    return player


def wounds(player, piece):
    return player[piece].count("wounds")


def test_an_attack_by_keys_alone(player):
    player.keys("3 s 2 641").press("Enter")
    assert player.log == ["Duellist #3 does 3 to Duellist #2."]
    assert player.log[0] in player.text


def test_an_attack_by_clicks_alone(player):
    player.tile("1.1").click("Throw").tile("0.3").click("face:6").click("face:6").click("face:2").click(
        "Apply"
    )
    assert wounds(player, "0.3") == 6


def test_wounds_take_two_clicks_or_five_keys(player):
    player.click("gauge:1.3").click("number:4")
    assert (wounds(player, "1.3"), player.inputs) == (4, 2)
    player.tile("0.1").inputs = 0
    player.press("Right").keys("3 w 10")
    assert (wounds(player, "1.3"), player.inputs) == (10, 5)


def test_a_state_a_counter_an_undo_and_a_rule_take_one_input_each(player):
    assert player.click("badge:1.2:0")["1.2"].flag("guard")
    assert player.click("Bo: VP up").table.seats[1].count("points") == 1
    assert player.press("Ctrl+Z").table.seats[1].count("points") == 0
    assert "A 6 does two wounds." in player.keys("s").tile("0.2").click("Keen").text


def test_undo_says_what_it_reverses(player):
    assert "Undo: Duellist #1 has 9 wounds" in player.keys("-").text
    assert player.click("undo").find("redo").accessibleName() == "Redo: Duellist #1 has 9 wounds"


def test_a_die_is_corrected_in_two_inputs(thrown):
    thrown.click("die:throw:2").keys("6")
    assert (thrown.play.verdict.figure, thrown.inputs) == ("5", 2)


def test_a_wrong_die_is_named_and_changes_nothing(player):
    player.keys("s2 67")
    assert "A die shows 1 to 6, not “7”." in player.text
    assert player.battle.draft.answers["throw"] == "6"


def test_any_number_is_set_in_three_keys(thrown):
    thrown.keys("= 2 5")
    assert (thrown.play.verdict.figure, thrown.inputs) == ("2", 3)
    assert "(4+, by hand)" in thrown.text


def test_a_toggle_and_an_offer_each_have_a_letter(thrown):
    assert thrown.keys("c").play.verdict.figure == "2"
    assert thrown.keys("p").play.verdict.figure == "1"


def test_r_rerolls_the_miss(thrown):
    assert thrown.keys("r5").play.verdict.figure == "4"


def test_the_target_can_be_changed_after_the_dice(thrown):
    thrown.tile("1.3").press("Enter")
    assert (wounds(thrown, "1.2"), wounds(thrown, "1.3")) == (10, 7)


def test_space_rolls_the_dice_that_are_left(player):
    player.keys("s2 6").press("Space")
    assert player.play.prompt is None
    assert player.battle.draft.answers["throw"][0] == "6"


def test_d_goes_through_counts_to_damage(player):
    assert player.keys("s2 d 11").play.verdict.figure == "3"
    player.keys("d 12").press("Enter")
    assert wounds(player, "1.2") == 0


def test_a_held_key_types_one_die(player):
    player.keys("s2 6")
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_6, Qt.KeyboardModifier.NoModifier, "6", autorep=True)
    QApplication.sendEvent(player.window.page, held)
    assert player.battle.draft.answers["throw"] == "6"


def test_what_is_due_can_be_put_off_and_taken_up_again(duel, sit_down):
    player = sit_down(duel(toss=True)).keys("n").press("Esc")
    assert "Due now The toss" in player.text
    player.press("Enter").keys("5").press("Enter")
    assert player.log[-1] == "The toss is a 5."


def test_letters_typed_into_a_name_are_not_hotkeys(player):
    player.click("Modifier").press("Tab")
    while not player.window.focusWidget().inherits("QLineEdit"):
        player.press("Tab")
    player.keys("Subdued").press("Enter")
    assert player.log == ["Duellist #1 gains Subdued (Hit +1): the whole duel."]


def test_tab_reaches_every_button_and_each_has_a_name(thrown):
    buttons = {button for button in thrown.buttons() if button.objectName() != "qt_menubar_ext_button"}
    buttons = {button for button in buttons if button.isEnabled()}
    reached = {thrown.press("Tab").window.focusWidget() for _ in range(len(buttons) + 1)}
    assert buttons <= reached
    assert all(button.accessibleName() for button in buttons)


def test_another_action_does_not_take_the_dice_of_this_one(thrown):
    thrown.window.begin(call("modifier", piece="0.1"))
    assert "Finish this action first" in thrown.text
    assert thrown.play.verdict.figure == "3"


def test_esc_closes_a_players_panel_before_it_leaves_the_action(thrown):
    assert "Concede" in thrown.keys("[").text
    assert "Apply" in thrown.press("Esc").text


def test_keys_still_work_once_the_button_in_focus_has_gone(player):
    player.find("Throw").setFocus()
    assert player.press("Enter").keys("2 641").play.verdict.figure == "3"


@pytest.mark.parametrize("size", [8, 14, 20])
def test_both_sides_fit_the_screen(duel, sit_down, size):
    player = sit_down(duel(force=force(size)))
    assert player.window.size().toTuple() == (1366, 768)
    for piece in player.table.pieces():
        tile = player.find(f"tile:{piece.id}")
        assert tile.visibleRegion().boundingRect() == tile.rect()


def test_names_stay_text(duel, sit_down):
    name = "<b>Ann</b> & 李"
    team = force(20)
    player = sit_down(duel(force=replace(team, units=tuple(replace(u, nickname=name) for u in team.units))))
    assert f"{name} has 9 wounds." in player.keys("-").text
    assert "&lt;b&gt;Ann&lt;/b&gt; &amp; 李" in player.find("tile:0.1").toolTip()
    assert f"{name} has 9 wounds." in player.keys("l").front.text.toPlainText()
