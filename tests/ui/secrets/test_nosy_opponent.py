"""Bo has the laptop for a minute, and only the app. Ann's envelope has a PIN."""

import os
import shutil
import time
from contextlib import closing

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QCursor, QGuiApplication
from PySide6.QtWidgets import QApplication

from companion.battle import envelope
from companion.battle.copies import export
from companion.battle.locks import lock_on
from companion.battle.opened import unlock
from companion.battle.shelf import Shelf
from companion.battle.start import open_battle
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.games import GAMES
from companion.ui.library.builder import Builder
from companion.ui.secrets.cover import Cover
from companion.ui.secrets.private_view import PrivateView
from tests.hand_overs import Look, page, words
from tests.hiding import WARRIORS, raiders
from tests.scenes import Scene, ready
from tests.secrecy import on_screen, read_aloud

pytestmark = pytest.mark.usefixtures("quick_pins")


@pytest.fixture
def quick_pins(monkeypatch):
    monkeypatch.setattr(envelope, "_ARGON_MEMORY", 64 * 1024)


def ann_in_private(player):
    return player.press("Ctrl+1").keys("1234").press("Enter")


def begun(home, *hidden):
    """Ann's own saved army against the Empire, with her envelope sealed."""
    library = Library(home)
    library.save_force(replace(raiders(*hidden), id="mine", name="Night raid"))
    battle = Shelf(home).start(("Ann", "Bo"), (library.force("mine"), ready("empire/muster")), {})
    opened = unlock(battle, library, 0, "1234")
    for secret in opened.held:
        opened.edit(secret.id, "way", "own")
        opened.edit(secret.id, "own", WARRIORS)
    opened.seal()
    Look(battle, 1).seal()
    return battle


@pytest.fixture
def player(sit_down, home):
    return sit_down(begun(home, "assassin"))


# The pointer, the clipboard and screen readers


@pytest.mark.parametrize("way_out", ["Esc", "Ctrl+Enter"])
def test_the_pointer_rests_in_one_place_whatever_was_clicked(sit_down, way_out):
    def left_after(host):
        player = sit_down(Scene(raiders("assassin"), "empire/muster")).press("Ctrl+1", "Ctrl+Enter")
        button = player.click("Own unit").click(host).find(host)
        QCursor.setPos(button.mapToGlobal(button.rect().center()))
        on_host = QCursor.pos()
        assert not isinstance(page(player.press(way_out)), PrivateView)
        return on_host, player.window.mapFromGlobal(QCursor.pos())

    (warriors, first), (corsairs, second) = left_after("Warriors"), left_after("Corsairs")
    assert (warriors != corsairs, first) == (True, second)


def test_a_pointer_that_cannot_be_moved_is_unseen_until_it_is_well_away(player, monkeypatch, qtbot):
    class Stubborn:
        at = player.window.mapToGlobal(QPoint(700, 300))
        pos = classmethod(lambda cls: QPoint(cls.at))
        setPos = staticmethod(lambda *_: None)

    monkeypatch.setattr("companion.ui.secrets.traces.QCursor", Stubborn)
    ann_in_private(player).press("Esc", "Esc")
    Stubborn.at += QPoint(20, 0)
    qtbot.wait(80)
    assert QGuiApplication.overrideCursor().shape() == Qt.CursorShape.BlankCursor
    Stubborn.at -= QPoint(600, 0)
    qtbot.waitUntil(lambda: player.settle() and QGuiApplication.overrideCursor() is None)


def test_text_copied_in_private_is_gone_and_other_text_stays(player):
    clipboard = QApplication.clipboard()
    clipboard.setText("an army list")
    ann_in_private(player).press("Esc", "Esc")
    assert clipboard.text() == "an army list"
    ann_in_private(player).click("Add: Note").keys("belfry").press("Ctrl+A", "Ctrl+C")
    assert clipboard.text() == "belfry"
    player.press("Esc")
    assert clipboard.text() == ""


def test_a_screen_reader_finds_nothing_once_the_view_is_covered(player):
    ann_in_private(player).click("Add: Note").keys("belfry")
    field = QAccessible.uniqueId(QAccessible.queryAccessibleInterface(player.window.focusWidget()))
    assert all(word in read_aloud() for word in ("belfry", "Touch of Death"))
    player.press("Esc")
    assert "Pass the laptop to" in read_aloud()
    assert not any(word in read_aloud() for word in ("belfry", "Touch of Death"))
    assert QAccessible.accessibleInterface(field) is None


# Copies


@pytest.fixture
def half_chosen(home):
    """Ann has sealed her kill team, and Bo has not."""
    teams = [ready(each) for each in GAMES["kill-team"].demo]
    with closing(Shelf(home).start(("Ann", "Bo"), teams, {"secret-teams": True})) as battle:
        Look(battle, 0, "1234").seal()
        yield battle


@pytest.mark.parametrize("by", ["export", "past battles", "file dialog"])
def test_sealing_in_a_copy_shows_nothing_of_the_first_players_team(half_chosen, by, home, tmp_path):
    copy = tmp_path / "copy.battle"
    if by == "export":
        export(half_chosen, copy)
    half_chosen.close()
    if by != "export":
        {"past battles": Shelf(home).export, "file dialog": shutil.copy}[by](half_chosen.file.path, copy)
    with closing(open_battle(copy)) as copied:
        assert [shown.seat for shown in Look(copied, 1).seal().shown] == [1]
        assert copied.table.pieces(0) == []
    with closing(open_battle(half_chosen.file.path)) as real:
        assert (real.log[-1].lines == ("The battle is exported, with both envelopes.",)) == (
            by != "file dialog"
        )


def test_after_a_restart_between_the_seals_the_first_player_types_the_pin_again(half_chosen, sit_down):
    half_chosen.close()
    player = sit_down(open_battle(half_chosen.file.path)).press("Ctrl+2", "Ctrl+Enter", "Ctrl+Enter", "Enter")
    assert "Ann\nBoth have sealed. Open your envelope to show your choice." in words(player)
    player.keys("1234").press("Enter").click("Show my choice")
    assert len(player.table.pieces(0)) == 8
    assert player.log[-1].startswith("Checked: unchanged since")
    assert "Equipment" in words(player)


def test_a_pin_forgotten_between_the_seals_does_not_hold_the_battle_up(half_chosen):
    half_chosen.close()
    with closing(open_battle(half_chosen.file.path)) as battle:
        Look(battle, 1).seal()
        Look(battle, 0, aloud=True).seal()
        assert [each.id for each in Look(battle, 1).opened.rounds] == ["equipment"]


def test_without_a_pin_a_restart_between_the_seals_costs_no_visit(tmp_path):
    scene = Scene(*GAMES["kill-team"].demo, tmp_path / "evening.battle", **{"secret-teams": True})
    Look(scene, 0).seal()
    scene.close()
    with closing(open_battle(tmp_path / "evening.battle")) as battle:
        assert [shown.seat for shown in Look(battle, 1).seal().shown] == [0, 1]


# Another battle


def test_the_envelope_of_a_rematch_has_the_same_pin(player):
    player.window.run("end")
    player.settle().defaults()
    if player.play:
        player.press("Enter")
    player.press("Esc", "Esc").click("Rematch").press("Ctrl+1", "Ctrl+Enter")
    assert isinstance(page(player), Cover)
    assert "Touch of Death" in words(player.keys("1234").press("Enter"))


def test_so_has_that_of_a_new_battle_with_the_same_army(player, home):
    forces = (ready("empire/muster"), Library(home).force("mine"))
    with closing(Shelf(home).start(("Bo", "Bo too"), forces, {})) as battle:
        assert Look(battle, 0).opened.held == ()
        with pytest.raises(CompanionError, match="not the PIN"):
            Look(battle, 1)


def test_a_pin_forgotten_since_the_last_battle_gives_way_to_an_empty_envelope(player, home):
    player.window.run("rematch")
    player.settle().press("Ctrl+1").click("Forgot it").keys("5555").press("Enter").keys("5555").press("Enter")
    assert "Your envelope is empty" in words(player)
    assert "Ann's envelope is replaced, unopened, by an empty one." in player.log
    assert lock_on(home, "mine").fits("1234")


def test_an_envelope_that_is_in_use_cannot_be_replaced(player):
    assert not page(player.press("Ctrl+1")).afresh.isVisible()


def test_a_closing_check_made_in_anns_name_cannot_be_undone_without_a_trace(player, home):
    battle = player.battle
    Look(battle, 0, reason="end", aloud=True).settle()
    assert battle.undo_needs_both
    assert lock_on(home, "mine")


# The library


def in_the_library(player):
    player.window.run("library")
    return player.settle().keys("night")


def test_the_library_asks_for_the_pin_whether_the_army_hides_anybody_or_not(sit_down, home):
    def seen_by_bo(*hidden):
        player, seen = in_the_library(sit_down(begun(home, *hidden))), []
        for button in ("Edit", "Copy", "Print"):
            seen.append(on_screen(player.front)["widgets"])
            player.click(button).keys("0000").press("Enter")
            assert player.front.windowTitle() == "Locked"
            player.press("Esc")
        player.front.close()
        player.window.go_home()
        for folder in ("locks", "library"):
            shutil.rmtree(home / folder)
        return seen

    assert seen_by_bo("assassin") == seen_by_bo()


def test_the_pin_opens_the_builder(player):
    in_the_library(player).click("Edit").keys("1234").press("Enter")
    assert isinstance(player.front.page, Builder)


def test_neither_the_search_nor_the_odds_tell_what_a_locked_force_holds(player):
    browser = in_the_library(player).front.browser
    assert browser.entry.id == "mine"
    player.press("Space").keys("corsairs")
    assert browser.entry is None
    player.press("Esc").window.go_home()
    player.window.run("odds-window")
    odds = player.settle().front
    odds.game.setCurrentIndex(odds.game.findText("Warhammer 6", Qt.MatchFlag.MatchStartsWith))
    odds.game.activated.emit(odds.game.currentIndex())
    names = [odds.target.force.itemText(n) for n in range(odds.target.force.count())]
    assert raiders().name in names
    assert "Night raid" not in names


def test_the_closing_check_unlocks_the_army(player, home):
    unlock(player.battle, Library(home), 0, "1234", "end").settle()
    assert lock_on(home, "mine") is None


def test_so_does_a_week_without_a_look_at_the_envelope(player, home):
    (path,) = (home / "locks").iterdir()
    for days, locked in ((6, True), (8, False)):
        os.utime(path, (time.time() - days * 86_400,) * 2)
        assert bool(lock_on(home, "mine")) == locked
