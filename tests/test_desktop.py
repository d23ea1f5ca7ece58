"""The app under a real window manager, on other people's keyboards and screens: pytest -m installed"""

import sys
from contextlib import closing

import pytest

from companion.battle.start import open_battle
from tests.desktop import Desktop

pytestmark = pytest.mark.installed


@pytest.mark.parametrize(
    ("layout", "wound", "undo", "leave"),
    [("fr", "-", "w", "a"), ("de", "w 7", "y", "q"), ("cz", "w 7", "y", "q"),
     ("ru", "-", "z", "q"), ("gr", "w 7", "z", "q")],
)  # fmt: skip
def test_a_shoot_a_wound_and_an_undo_on_each_layout(home, layout, wound, undo, leave):
    with Desktop() as desktop:
        desktop.run("setxkbmap", layout)
        with desktop.app("--demo", "kill-team"):
            # The fourth operative loses one of 8 wounds. The second shoots the enemy's second, 6 4 3 1
            # against saves of 1 1 1. The third loses one by mistake.
            desktop.press(f"4 {wound} 2 s 2 6 4 3 1 1 1 1 enter")
            desktop.press(f"3 {wound} ctrl+{undo} ctrl+{leave}")
    with closing(open_battle(home / "battles" / "demos" / "kill-team.battle")) as battle:
        assert battle.game.tile(battle.table, battle.table.piece("1.2")).gone
        wounds = [battle.game.tile(battle.table, battle.table.piece(p)).gauge.value for p in ("0.4", "0.3")]
        assert wounds == [7, 8]


@pytest.mark.parametrize(("size", "scale"), [("1366x768", 1), ("1920x1080", 1.5), ("1920x1080", 2)])
def test_every_window_is_on_the_screen_and_has_room(size, scale):
    with Desktop(size, scale) as desktop:
        stops = desktop.run(sys.executable, "-m", "tests.tour").splitlines()
    assert [stop for stop in stops if not stop.endswith(": fits")] == []
    assert len(stops) > 20


@pytest.mark.parametrize("content", [None, b"SQLite format 3\0 and then nonsense"])
def test_a_battle_that_cannot_be_opened_at_launch_says_so_in_a_window(tmp_path, content):
    path = tmp_path / "lost.battle"
    if content:
        path.write_bytes(content)
    with Desktop() as desktop, desktop.app(path) as app:
        desktop.press("enter")
    assert (app.returncode, "lost.battle" in app.errors) == (2, True)
