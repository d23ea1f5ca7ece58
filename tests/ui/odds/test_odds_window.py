import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from companion.forces.library import Library
from companion.odds.adviser import Spread
from companion.rules.games import GAMES
from companion.ui import theme
from companion.ui.odds.histogram import Histogram
from companion.ui.odds.window import OddsWindow
from tests.odds.operatives import force_of, operative
from tests.scenes import Scene, ready


def choose(choice, label):
    """By the arrow keys."""
    wanted = choice.findText(label, Qt.MatchFlag.MatchStartsWith)
    assert wanted >= 0, [choice.itemText(n) for n in range(choice.count())]
    while choice.currentIndex() != wanted:
        QTest.keyClick(choice, Qt.Key.Key_Down if choice.currentIndex() < wanted else Qt.Key.Key_Up)


def show_teams(window):
    QTest.mouseClick(window.tabs, Qt.MouseButton.LeftButton, pos=window.tabs.tabRect(1).center())


def hover(chart, x, y):
    at = chart.view.mapFromScene(chart.plot.getViewBox().mapViewToScene(QPointF(x, y)))
    # pyqtgraph drops a move that follows another too closely.
    QTest.qWait(30)
    QTest.mouseMove(chart.window().windowHandle(), chart.view.viewport().mapTo(chart.window(), at))
    return chart.reading


@pytest.fixture
def opened(sit_down, solved):
    def open_on(scene=None):
        player = sit_down(scene)
        player.window.menu["odds-window"].trigger()
        assert isinstance(solved(player).front, OddsWindow)
        return player, player.front

    return open_on


def duel():
    rifles = operative("4,3+,3/4", 8), operative("1,4+,9/9,Piercing 3", 8)
    return Scene(force_of(*rifles), force_of(operative("1,6+,1/1", 8), operative("1,6+,1/1", 1, 5)))


def test_two_attacks_stand_side_by_side_and_tell_their_values_on_hover(opened, solved):
    player, window = opened(duel())
    assert [row[:2] for row in window.side_by_side.figures[1:]] == [
        ["A: Operative #1, Weapon", "18.4%"],
        ["B: Operative #2, Weapon", "50.0%"],
    ]
    assert "18.4%" in hover(window.side_by_side.histograms[0], 8, 5)
    player.click("Obscured")
    assert [row[1] for row in solved(player).front.side_by_side.figures[1:]] == ["2.5%", "0.0%"]


def test_a_pack_s_loadouts_can_be_compared_with_optional_rules_and_stances(opened, solved):
    player, window = opened()
    choose(window.kind, "Fight")
    for side, weapon in zip(window.attackers, ("Executioner", "Mirrorswords"), strict=True):
        choose(side.force, "Blades of Khaine: every")
        choose(side.model, "Howling Banshee Exarch")
        choose(side.weapon, weapon)

    def kills():
        return [float(row[1].rstrip("%")) for row in solved(player).front.side_by_side.figures[1:]]

    careful = kills()
    assert careful[0] < careful[1]
    next(
        rule for rule in window.attackers[0].extras.rules.actions() if rule.text() == "Ruthless Poise"
    ).trigger()
    poised = kills()
    assert poised[0] > careful[0] and poised[1] == careful[1]
    choose(window.conditions.widgets["their.stance"], "All-out")
    assert kills()[1] != careful[1]


def test_the_heat_map_has_every_pair_and_exports(opened, solved, tmp_path):
    player, window = opened(duel())
    show_teams(window)
    solved(player)
    assert [[cell.forecast.measures[0].text for cell in row] for row in window.heat_map.grid.cells] == [
        ["18%", "84%"],
        ["50%", "50%"],
    ]
    assert hover(window.heat_map, 1, 0).startswith(
        "Operative #1 against Operative #2\nWeapon\nIncapacitated: 84%"
    )
    dialog = player.click("Save as PNG").front
    assert isinstance(dialog, QFileDialog)
    player.press("Ctrl+A")
    QTest.keyClicks(dialog.focusWidget(), str(tmp_path / "map"))
    player.press("Enter")
    assert QImage(str(tmp_path / "map.png")).size() == window.results.size()


def test_charts_follow_the_theme(opened):
    player, window = opened(duel())
    chart = window.side_by_side.histograms[0]
    theme.use(theme.Appearance("light"))
    player.settle()
    assert chart.grab().toImage().pixelColor(chart.width() - 5, chart.height() - 5) == QColor("#ffffff")


@pytest.mark.parametrize("game", ["Warhammer 6th", "The Old World", "Mordheim"])
def test_every_game_has_both_kinds_of_attack(opened, solved, game):
    player, window = opened()
    choose(window.game, game)
    for side in window.attackers:
        choose(side.force, window.target.force.currentText())
    for kind in ("Shooting", "Close combat"):
        choose(window.kind, kind)
        assert solved(player).front.side_by_side.isVisible(), window.message.text()


def test_a_saved_force_s_hidden_models_are_not_listed(opened, home):
    force = ready(GAMES["warhammer-6"].demo[0])
    hidden = [unit.name for unit in force.units if unit.hidden]
    _, window = opened()
    Library(home).save_force(replace(force, id="mine", name="Mine"))
    choose(window.game, "Warhammer 6th")
    choose(window.target.force, "Mine")
    names = [window.target.model.itemText(n) for n in range(window.target.model.count())]
    assert hidden and len(names) == len(force.units) - len(hidden)


def test_a_slow_heat_map_fills_in_row_by_row(opened, solved, monkeypatch):
    monkeypatch.setattr("companion.ui.odds.window._INSTALMENT_SECONDS", 0)
    player, window = opened(duel())
    shown, show = [], window.heat_map.show_grid
    monkeypatch.setattr(window.heat_map, "show_grid", lambda *args: (shown.append(args[0]), show(*args)))
    show_teams(window)
    solved(player)
    assert [len(each.cells) for each in shown] == [1, 2]
    assert window.save.isEnabled()


def test_a_force_that_cannot_shoot_starts_on_a_fight_and_is_told_why(opened):
    _, window = opened(
        Scene(force_of(operative("1,3+,2/2", 4, kind="melee")), force_of(operative("1,3+,2/2", 4)))
    )
    assert window.kind.currentText() == "Fight" and window.side_by_side.isVisible()
    choose(window.kind, "Shoot")
    assert window.message.isVisible() and "Nobody" in window.message.text()
    assert not window.save.isEnabled()


def test_a_chart_of_one_certain_result_has_one_bar(themed, qtbot):
    qtbot.addWidget(chart := Histogram(compact=True))
    chart.show_spreads("Result", (Spread("", (1.0,)),), ("Holds",))
    assert len(chart.spots) == 1
