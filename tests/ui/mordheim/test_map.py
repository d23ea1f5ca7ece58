import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from companion.rules.showing.panel import Plan
from companion.ui import theme
from companion.ui.dial import Dial
from companion.ui.map import TableMap

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def table(themed, qtbot):
    qtbot.addWidget(made := TableMap())
    made.resize(600, 420)
    made.show()
    made.spots = []
    made.placed.connect(lambda *spot: made.spots.append(spot))
    return made


def at(table, x, y):
    return table.point_at(x, y).toPoint()


def test_a_drag_gives_one_spot_when_it_ends(table):
    table.show_plan(Plan(72, 48, key="spot"))
    QTest.mousePress(table, LEFT, pos=at(table, 10, 10))
    QTest.mouseMove(table, at(table, 60.5, 40))
    assert (table.marker, table.spots) == ((60.5, 40), [])
    QTest.mouseRelease(table, LEFT, pos=at(table, 60.5, 40))
    assert table.spots == [(60.5, 40)]


def test_the_marker_stays_on_the_table(table):
    table.show_plan(Plan(48, 48, key="spot"))
    QTest.mouseClick(table, LEFT, pos=QPoint(598, 2))
    QTest.keyClick(table, Qt.Key.Key_Up)
    QTest.keyClick(table, Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert table.spots == [(48, 48), (48, 48), (42, 48)]


def test_a_map_that_only_shows_cannot_be_changed(table):
    table.show_plan(Plan(48, 48, (24, 30)))
    QTest.mouseClick(table, LEFT, pos=at(table, 5, 5))
    QTest.keyClick(table, Qt.Key.Key_Up)
    assert (table.marker, table.spots) == ((24, 30), [])


@pytest.mark.parametrize(("end", "colour"), [((8, 40), "accent"), ((53, 30), "bad")])
def test_the_move_is_drawn_where_it_ends_on_or_off_the_table(table, end, colour):
    table.show_plan(Plan(48, 48, (44, 30), moved_to=end))
    assert table.grab().toImage().pixelColor(at(table, *end)).name() == getattr(theme.colours(), colour)


@pytest.mark.parametrize(("towards", "degrees"), [((70, 0), 0), ((0, -70), 90), ((-50, 50), 225)])
def test_a_click_on_the_dial(themed, qtbot, towards, degrees):
    qtbot.addWidget(dial := Dial())
    dial.show()
    with qtbot.waitSignal(dial.turned) as turned:
        QTest.mouseClick(dial, LEFT, pos=dial.rect().center() + QPoint(*towards))
    assert turned.args == [degrees]
