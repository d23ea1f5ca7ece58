"""What befalls the files reaches the players in the window."""

import shutil
import sys

import pytest
from PySide6.QtCore import QTimer

from companion.battle.shelf import Shelf
from companion.battle.start import read_battle
from companion.forces.library import Library
from companion.storage.settings import Settings
from companion.ui.window import Latest
from tests.disks import flip
from tests.duel import force
from tests.libraries import edited, saved_copy
from tests.ui.library.hands import Hands

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody move an open file")


@pytest.fixture
def begun(duel, home):
    return Shelf(home).start(("Ann", "Bo"), [force(), force()], {})


@not_on_windows
def test_the_next_input_writes_a_deleted_battle_again_and_says_so_once(sit_down, begun, home):
    player = sit_down(begun).tile("0.1").keys("-")
    shutil.rmtree(home / "battles")
    assert "It has been written again" in player.keys("-").message
    assert player.press("Enter").keys("-").message == ""
    player.press("Ctrl+W")
    assert read_battle(begun.file.path).table.piece("0.1").count("wounds") == 7


@not_on_windows
def test_a_battle_is_written_again_while_nobody_touches_the_laptop(sit_down, begun, home, qtbot):
    player = sit_down(begun)
    shutil.rmtree(home / "battles")
    player.window.table.findChild(QTimer, "watch").setInterval(1)
    qtbot.waitUntil(lambda: "It has been written again" in player.message)
    assert begun.file.path.is_file()


def test_a_damaged_battle_says_how_much_is_left(sit_down, begun):
    player = sit_down(begun).tile("0.1").keys("---").press("Ctrl+W")
    flip(begun.file.path, begun.file.path.read_bytes().index(b'"value":7'))
    player.window.open_files(begun.file.path)
    assert "It opens after 2 good events. 1 later one is lost." in player.settle().message


@pytest.mark.parametrize("as_in_1_0_0", [False, True])
def test_resume_in_a_copied_data_folder_opens_the_copy(sit_down, begun, home, tmp_path, as_in_1_0_0):
    player = sit_down(begun)
    player.window._remember()
    player.press("Ctrl+W")
    if as_in_1_0_0:
        Settings(home).put("latest", Latest(resume=str(begun.file.path)))
    other = Hands(shutil.copytree(home, tmp_path / "copy"))
    try:
        assert other.click("Resume").battle.file.path == tmp_path / "copy" / "battles" / begun.file.path.name
    finally:
        other.close()


def test_the_builder_takes_in_another_windows_change_and_undo_leaves_it(themed, qtbot, home):
    elsewhere = Library(home)
    team = saved_copy(elsewhere, "blades-of-khaine/mixed", "Mine")
    player = Hands(home)
    try:
        player.keys("f").open("Mine")
        elsewhere.save_force(edited(team, ("name", "Ours")))
        player.row("Datacards to add", "Howling Banshee Warrior")
        qtbot.waitUntil(lambda: "Changes made in another window" in player.words)
        assert player.named("The force's name").text() == "Ours"
        assert len(elsewhere.force(team.id).units) == 9
        player.click("Undo")
        assert (elsewhere.force(team.id).name, len(elsewhere.force(team.id).units)) == ("Ours", 8)
    finally:
        player.close()
