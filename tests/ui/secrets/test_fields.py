"""The kinds of field in a private view, each in a game that uses it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox

from companion.ui.map import TableMap
from tests.hand_overs import Look, page, words
from tests.scenes import Scene


def sitting(sit_down, scene):
    return sit_down(scene).press("Ctrl+1", "Ctrl+Enter")


def data(player, secret_id):
    return page(player).opened.secret(secret_id).data


def drag(player, start, end):
    table = page(player).findChild(TableMap)
    QTest.mousePress(table, Qt.MouseButton.LeftButton, pos=table.point_at(*start).toPoint())
    QTest.mouseMove(table, table.point_at(*end).toPoint())
    QTest.mouseRelease(table, Qt.MouseButton.LeftButton, pos=table.point_at(*end).toPoint())
    return table


def spin(player, name):
    return next(box for box in page(player).findChildren(QAbstractSpinBox) if name in box.accessibleName())


def type_into(player, name, text):
    spin(player, name).setFocus()
    return player.press("Ctrl+A").keys(text)


@pytest.fixture
def digging(sit_down):
    return sitting(sit_down, Scene("skaven/eshin", "mercenaries/company"))


def test_a_dragged_marker_shows_its_inches(digging):
    drag(digging, (10, 10), (42, 30))
    assert data(digging, "tunnel-marker")["spot"] == "42,30"
    assert (spin(digging, "left").text(), spin(digging, "edge").text()) == (
        '42" from your left',
        '30" from your edge',
    )


def test_typed_inches_move_the_marker(digging):
    type_into(type_into(digging, "left", "12.5"), "edge", "40")
    assert data(digging, "tunnel-marker")["spot"] == "12.5,40"
    assert page(digging).findChild(TableMap).marker == (12.5, 40)


def test_a_typed_table_size_redraws_the_map(digging):
    type_into(digging.click("Other size"), "width", "60")
    assert page(digging).findChild(TableMap).plan.width == 60


def test_with_a_typed_table_size_the_markers_chances_stay_in_view(digging):
    digging.window.resize(1366, 768)
    drag(digging.click("Other size").click("36").click("Other size"), (10, 10), (46, 30))
    assert spin(digging, "width").isVisible()
    assert page(digging.settle().settle()).area.verticalScrollBar().maximum() == 0


def test_a_sealed_marker_cannot_be_dragged_or_typed_over(digging):
    drag(digging, (10, 10), (42, 30))
    digging.press("Ctrl+Enter", "Enter", "Esc", "Ctrl+1", "Ctrl+Enter")
    assert drag(digging, (42, 30), (5, 5)).marker == (42, 30)
    assert data(type_into(digging, "left", "7"), "tunnel-marker")["spot"] == "42,30"


def secret_teams():
    return Scene("blades-of-khaine/dire-avengers", "blades-of-khaine/mixed", **{"secret-teams": True})


def test_counts_change_a_team_and_later_rounds_wait_out_of_sight(sit_down):
    player = sitting(sit_down, secret_teams())
    assert list(page(player).cards) == ["operatives"]
    player.click("One fewer: Dire Avenger Warrior").click("One more: Howling Banshee Warrior")
    summary = page(player).opened.form("operatives").summary
    assert "6 × Dire Avenger Warrior" in summary
    assert "Howling Banshee Warrior" in summary


def test_a_fifth_piece_of_equipment_is_pointed_out_and_can_be_put_down(sit_down):
    scene = secret_teams()
    for seat in (0, 1):
        Look(scene, seat).seal()
    player = sitting(sit_down, scene)
    assert len(data(player, "equipment")["taken"]) == 4
    assert "5 are chosen, and 4 is the most." in words(player.click("Mines"))
    assert "is the most" not in words(player.click("Mines"))
