"""The datacard on screen."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QToolTip

from companion.rules.showing.card import Card, WeaponLine
from companion.rules.showing.panel import Tag
from companion.ui import theme
from companion.ui.datacard import DatacardView
from tests.proofs import faults, words
from tests.scenes import Scene

TEAM = "blades-of-khaine/dire-avengers"
WARRIOR = "0.8"  # 8 Wounds, Move 7", Hit 3+


def card_with(wounds):
    scene = Scene(TEAM, TEAM)
    piece = scene[WARRIOR]
    piece.set("wounds", wounds)
    card = scene.battle.game.card(scene.table.seats[0].force, piece.unit, scene.table, piece)
    scene.close()
    return card


@pytest.fixture
def view(themed, qtbot):
    view = DatacardView()
    qtbot.addWidget(view)
    view.show_card(card_with(8))
    view.resize(view.sizeHint())
    view.show()
    return view


def middle_of(view, name):
    return next(box for box, tag in view.rule_boxes() if tag.name == name).center().toPoint()


def hover(view, point):
    QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, point, view.mapToGlobal(point)))
    return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()


def test_an_injured_operative_shows_its_stats_with_their_reason_until_it_is_healed(view):
    whole = words(view.face)
    view.show_card(card_with(3))
    assert 'Move 5" (7", injured)' in words(view.face)
    assert "4+ (3+, injured)" in words(view.face)
    assert 'Move 5" (7", injured)' in view.accessibleDescription()
    view.show_card(card_with(4))
    assert words(view.face) == whole


def test_a_lost_wound_changes_the_picture(view):
    before = view.grab().toImage()
    view.show_card(card_with(7))
    assert view.grab().toImage() != before
    assert "Wounds: 7 of 8" in view.accessibleDescription()


def test_a_rule_explains_itself_on_hover(view):
    name, text = hover(view, middle_of(view, "Rending")).splitlines()
    assert name == "Rending"
    assert "critical" in text


def test_a_click_on_a_rule_explains_it_and_a_click_elsewhere_does_not(view, qtbot):
    told = []
    view.explained.connect(lambda tag: told.append(tag.name))
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(5, 5))
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=middle_of(view, "Defence Tactics"))
    assert told == ["Defence Tactics"]


def test_the_keyboard_reaches_each_rule_once(view, qtbot):
    told = []
    view.explained.connect(lambda tag: told.append(tag.name))
    for _ in range(3):
        qtbot.keyClick(view, Qt.Key.Key_Return)
        qtbot.keyClick(view, Qt.Key.Key_Right)
    assert told == ["Rending", "Defence Tactics", "Rending"]


def test_a_rule_that_the_app_does_not_apply_is_marked_and_its_text_stays_text(view):
    rule = Tag("<b>Hex</b> & 李", "<i>Roll</i> twice", applied=False)
    view.show_card(Card("Witch", weapons=(WeaponLine("Staff", "melee", (), (rule,)),)))
    assert "† not applied by the app" in words(view.face)
    assert hover(view, middle_of(view, rule.name)).splitlines() == [
        "<b>Hex</b> & 李",
        "<i>Roll</i> twice",
        "The app does not apply this rule.",
    ]


@pytest.mark.parametrize("zoom", [100, 150])
def test_a_narrow_card_grows_taller_and_loses_nothing(view, zoom):
    theme.use(theme.Appearance(zoom=zoom))
    view.show_card(card_with(3))
    assert view.height_for(380) > view.height_for(900)
    view.resize(380, view.height_for(380))
    assert not faults(view.face, margin=0, smallest=12)
    theme.use(theme.Appearance())


def test_short_of_room_a_card_gives_up_its_boxes_then_its_reminders_but_no_rule(view):
    seen = []
    for room in range(view.height(), 240, -5):
        assert view.height_for(view.width(), room) <= room
        assert "Defence Tactics. Its" in words(view.face)
        seen.append(("8 7 6" in words(view.face), "Rending. With" in words(view.face)))
    assert seen == sorted(seen, reverse=True)
    assert {(True, True), (False, True), (False, False)} == set(seen)


def test_at_the_table_one_click_reads_a_rule(sit_down, qtbot):
    player = sit_down(Scene(TEAM, TEAM)).tile(WARRIOR)
    view = player.window.findChild(DatacardView)
    assert "Rending" not in player.text
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=middle_of(view, "Rending"))
    assert "Rending" in player.settle().text
