"""What a screen reader is told of the table, and text in other scripts."""

import pytest
from PySide6.QtGui import QAccessible

from companion.ui.kit.text import Run, laid
from tests.kill_teams import AVENGERS, MIXED, Firefight

Role, Says = QAccessible.Role, QAccessible.Text


@pytest.fixture
def shooting(sit_down):
    return sit_down(Firefight(AVENGERS, MIXED)).keys("2s4")


def heard(widget):
    return QAccessible.queryAccessibleInterface(widget)


def test_in_cover_is_a_switch_that_tells_its_state_and_can_be_worked(shooting):
    cover = heard(shooting.find("In cover"))
    assert (cover.role(), cover.text(Says.Name), cover.state().checked) == (Role.CheckBox, "In cover", False)
    shooting.keys("c")
    assert cover.state().checked
    cover.actionInterface().doAction("Toggle")
    assert not cover.state().checked
    assert shooting.battle.draft.answers["cover"] is False


def test_every_control_has_a_role_a_name_and_an_action(shooting):
    for part in shooting.keys("6431 5").parts:
        if part.inherits("QAbstractButton") and part.isEnabled():
            control = heard(part)
            assert control.role() in (Role.Button, Role.CheckBox)
            assert control.text(Says.Name) and "Press" in control.actionInterface().actionNames()


def test_numbers_tell_their_value(shooting):
    shooting.keys("6")
    keys = ("gauge:1.4", "counter:0:CP", "figure:hit", "die:attack:0")
    assert [heard(shooting.find(key)).text(Says.Value) for key in keys] == ["8", "3", "3+", "6"]


def test_a_control_is_the_same_object_from_one_input_to_the_next(shooting):
    cover, die = shooting.find("In cover"), shooting.find("die:attack:0")
    shooting.keys("6431 5")
    assert (shooting.find("In cover"), shooting.find("die:attack:0")) == (cover, die)


def test_questions_results_and_the_log_are_announced_once(shooting):
    said = []
    shooting.window.page.announced.connect(said.append)
    shooting.keys("4431 511").press("Enter")
    assert said[0] == "Defence: roll 3 dice"
    assert said[1].startswith("6 damage. 8 to 2 wounds")
    assert shooting.log[-1].rstrip(".") in said[2]
    assert len(said) == 3


def test_the_control_in_focus_is_ringed(shooting):
    cover = shooting.find("In cover")
    before = cover.grab().toImage()
    while not cover.hasFocus():
        shooting.press("Tab")
    assert cover.grab().toImage().pixel(1, cover.height() // 2) != before.pixel(1, cover.height() // 2)


def test_a_right_to_left_name_leaves_its_sentence_in_order(themed):
    layout = laid((Run("דני כהן: 3 damage to Bo."),)).layout
    places = [
        layout.lineAt(0).cursorToX(layout.text().index(part) + 1)[0] for part in ("כהן", "דני", "3", "Bo")
    ]
    assert places == sorted(places)


def test_chinese_wraps_without_spaces_and_no_line_begins_with_a_stop(themed):
    words = laid((Run("射击目标。" * 12),), 100)
    starts = [words.layout.lineAt(n).textStart() for n in range(words.layout.lineCount())]
    assert words.width <= 100 and len(starts) > 3
    assert "。" not in [words.layout.text()[start] for start in starts]
