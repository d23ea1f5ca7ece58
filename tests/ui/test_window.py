"""Home, past battles, appearance and mishaps, with real keys and clicks."""

import gc
import subprocess
import sys
import weakref

import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from companion.battle.shelf import Shelf
from companion.rules.games import GAMES
from companion.storage.settings import Settings
from companion.ui import theme
from companion.ui.app import open_window
from companion.ui.mishaps import report_mishaps
from companion.ui.window import Latest
from tests.duel import force
from tests.hand_overs import Look


@pytest.fixture
def begun(duel, home):
    return Shelf(home).start(("Ann", "Bo"), [force(), force()], {})


def remembered(player):
    while not Settings(player.window.home).get("latest", Latest).open:
        QTest.qWait(10)
    return player


@pytest.mark.parametrize("game", GAMES)
def test_each_demo_opens_on_the_table_in_one_click(sit_down, game):
    player = sit_down().click(f"demo:{game}")
    assert (player.table.game, player.window.page) == (game, player.window.table)


def test_resume_is_one_input_and_a_demo_does_not_displace_it(sit_down, begun):
    player = remembered(sit_down(begun)).keys("-").press("Ctrl+W").keys("1").press("Ctrl+W")
    assert "Resume Ann against Bo · Duel" in player.text
    assert player.press("Enter")["0.1"].count("wounds") == 9


def test_after_a_crash_the_app_opens_in_mid_attack(sit_down, begun):
    remembered(sit_down(begun)).keys("s2 64").battle.close()
    player = sit_down(window=open_window())
    assert player.keys("1").play.verdict.figure == "3"


KILLED_IN_PRIVATE = """
import os
from companion.ui.app import open_window
from tests.window import Player
window = open_window(demo="old-world")
player = Player(window.home, window=window)
while not window.settings.path.exists():
    player.settle()
player.press("Ctrl+1", "Ctrl+Enter").click("Note").keys("swordfish")
os._exit(9)
"""


def test_after_a_crash_in_the_private_view_the_app_opens_on_the_public_table(sit_down, home):
    assert subprocess.run([sys.executable, "-c", KILLED_IN_PRIVATE], capture_output=True).returncode == 9
    assert not any(b"swordfish" in file.read_bytes() for file in home.rglob("*") if file.is_file())
    player = sit_down(window=open_window())
    assert player.window.page is player.window.table
    assert Look(player.battle, 0).form("note").summary == "Note: swordfish"


def test_a_rematch_takes_one_input_from_the_result(sit_down, begun):
    player = sit_down(begun).keys("- [").click("Concede").press("Enter")
    assert "The duel is over" in player.text
    player.inputs = 0
    assert (player.keys("r")["0.1"].count("wounds"), player.inputs) == (10, 1)
    assert player.battle.header.players == ("Ann", "Bo")


def test_after_an_ordinary_quit_it_opens_at_home(sit_down, begun):
    remembered(sit_down(begun)).press("Ctrl+Q")
    assert "Resume" in sit_down(window=open_window()).text


def test_a_second_window_says_that_the_battle_is_open_elsewhere(sit_down, begun):
    remembered(sit_down(begun))
    assert "open in another window" in sit_down(window=open_window()).message


def test_past_battles_are_renamed_deleted_and_brought_back(sit_down, begun):
    player = sit_down(begun).keys("-").press("Ctrl+W").keys("b")
    player.front.name.setFocus()
    player.press("Ctrl+A").keys("Final").press("Enter").click("Delete")
    assert player.front.list.count() == 0
    player.click("Show the deleted ones").click("Bring back").click("Show the deleted ones").click("Open")
    assert (player.battle.header.name, player["0.1"].count("wounds")) == ("Final", 9)


def test_a_look_at_past_battles_leads_back_to_the_demo_under_way(sit_down):
    player = sit_down().keys("1 -")
    player.window.run("battles")
    assert player.settle().press("Esc")["0.1"].count("wounds") == 8


def test_resume_follows_a_rename(sit_down, begun):
    player = remembered(sit_down(begun)).press("Ctrl+W").keys("b")
    player.front.name.setFocus()
    assert "Resume Final · Duel" in player.press("Ctrl+A").keys("Final").press("Enter", "Esc").text


def test_the_log_is_exported_where_the_players_say(sit_down, begun, tmp_path):
    player = sit_down(begun).keys("-")
    player.window.run("export-log")
    player.settle().press("Ctrl+A").keys(str(tmp_path / "ours.md"))
    assert player.press("Enter").message == f"Exported to {tmp_path / 'ours.md'}."
    assert "Duellist #1 has 9 wounds." in (tmp_path / "ours.md").read_text()


def test_a_closed_battle_is_let_go(sit_down, duel):
    player = sit_down(duel()).keys("s2")
    battle = weakref.ref(player.battle)
    player.press("Ctrl+W")
    gc.collect()
    assert battle() is None


def test_the_rules_are_one_key_away_and_searchable(duel, sit_down):
    player = sit_down(duel()).keys("h").keys("shi")
    assert player.front.text.toPlainText().strip() == "Shield. It stops one wound."


def test_the_question_mark_lists_the_keys(duel, sit_down):
    listed = sit_down(duel()).keys("?").front.text.toPlainText()
    assert "The app rolls" in listed and "Full screen" in listed


def test_theme_and_zoom_show_at_once_and_are_remembered(duel, sit_down, home):
    player = sit_down(duel())
    before = player.find("undo").height()
    player.press("Ctrl+T", "Ctrl+=")
    assert player.window.grab().toImage().pixelColor(2, 760) == QColor(theme.THEMES["light"].ground)
    assert player.find("undo").height() == round(before * 1.1)
    assert Settings(home).get("appearance", theme.Appearance) == theme.Appearance("light", 110)


def test_a_zoom_chosen_on_a_large_screen_gives_way_in_a_small_window_and_comes_back(duel, sit_down, home):
    player = sit_down(duel())
    normal = player.find("undo").height()

    def zoom_at(width, height):
        player.window.resize(width, height)
        return player.settle().find("undo").height() / normal

    zoom_at(2560, 1440)
    player.press(*["Ctrl+="] * 5)
    assert [zoom_at(1366, 768), zoom_at(900, 560)] == [1.5, 1]
    player.press("Ctrl+T")
    assert Settings(home).get("appearance", theme.Appearance) == theme.Appearance("light", 200)
    assert zoom_at(2560, 1440) == 2


def test_f11_fills_the_screen_and_leaves_it(duel, sit_down):
    player = sit_down(duel())
    assert player.press("F11").window.isFullScreen()
    assert not player.press("F11").window.isFullScreen()


def contrast(*colours):
    """As WCAG 2 defines it."""

    def light(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(map(light, colours)) / min(map(light, colours))


@pytest.mark.parametrize("c", theme.THEMES.values(), ids=theme.THEMES)
def test_text_meets_wcag_aa_on_everything_that_it_is_drawn_on(c):
    inks = (c.text, c.quiet, c.accent_text, c.good, c.warning, c.bad, c.private, *c.seats)
    pairs = [(ink, ground) for ink in inks for ground in (c.ground, c.panel, c.raised)]
    pairs += [(c.on_accent, c.accent), (c.on_die, c.die), (c.text, c.line)]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_told_and_logged_without_its_data(duel, sit_down, home, monkeypatch):
    def broken(play):
        play.piece.set("wounds", 1)
        raise ValueError("the Assassin is in the spearmen")

    player = sit_down(duel())
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setitem(player.battle.game.actions, "guard", broken)
    report_mishaps(player.window, home / "errors.log")
    assert "The battle is saved as it was" in player.click("badge:0.1:0").message
    log = (home / "errors.log").read_text()
    assert "ValueError" in log and "in broken" in log and "spearmen" not in log
    assert player.press("Enter").keys("-")["0.1"].count("wounds") == 9
