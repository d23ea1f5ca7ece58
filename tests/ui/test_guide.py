"""A newcomer who has read nothing, and has no keyboard, does what the screen says."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from companion.rules.games import GAMES
from companion.ui import theme
from companion.ui.secrets.options import OptionButton
from tests.hand_overs import Look
from tests.scenes import Scene
from tests.window import in_sight


def says(player):
    guide = player.window.guide
    return " ".join(word for part in guide.stage.walk() for word in part.words()) if guide else ""


def mouse(window, at):
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)


@pytest.fixture(scope="module")
def finger():
    screen = QTest.createTouchDevice()

    def tap(window, at):
        QTest.touchEvent(window.windowHandle(), screen).press(0, at).commit()
        QTest.touchEvent(window.windowHandle(), screen).release(0, at).commit()

    return tap


def spot(player):
    """Inside the ring: the button that the guide names, one of some choices, or the middle of a map."""
    ringed, told = player.window.guide.ringed, says(player)
    assert ringed and ringed.isVisible(), told
    for name in re.findall("“(.*?)”", told)[:1]:
        assert name in ringed.accessibleName(), told
    choices = [b for b in ringed.findChildren(OptionButton) if b.isVisible() and not b.option.why_not]
    target = (choices[-1] if choices[0].chip else choices[0]) if choices else ringed
    assert in_sight(target) or not isinstance(target, QAbstractButton), told
    # A tile's own buttons are to the right of its name.
    within = QPoint(60, 14) if target.objectName().startswith("tile:") else target.rect().center()
    return target.mapTo(player.window, within)


def follow(player, press):
    for _ in range(120):
        if "Close the guide" in says(player):
            return
        assert not [part.words() for part in player.window.guide.stage.walk() if part.is_cut()]
        press(player.window, spot(player))
        player.settle().settle()
    raise AssertionError(f"stuck at: {says(player)}")


@pytest.fixture
def seeded(monkeypatch):
    """The app's own dice, the same each run."""
    from random import Random

    chance = Random(5)
    monkeypatch.setattr("random.SystemRandom", lambda: chance)


@pytest.mark.parametrize("hand", ["mouse", "touch"])
@pytest.mark.parametrize("game", GAMES)
def test_a_newcomer_gets_through_a_secret_a_shoot_and_a_fight(sit_down, seeded, finger, game, hand):
    player, press = sit_down(), mouse if hand == "mouse" else finger
    demo = player.find(f"demo:{game}")
    press(player.window, demo.mapTo(player.window, demo.rect().center()))
    follow(player.settle().settle(), press)
    assert {"shoot", "fight"} <= {event.call.action for event in player.battle.log if event.call}
    assert all(seat.words("sealed") for seat in player.table.seats)
    secret = {"kill-team": "Tac op: ", "warhammer-6": "Assassin", "mordheim": "Tunnel marker, "}.get(game)
    look = Look(player, 0)
    forms = [look.opened.form(each.id) for each in look.opened.at_hand]
    assert not secret or any(secret in form.summary and not form.problems for form in forms)


def test_the_guide_fits_at_150_percent(sit_down, seeded):
    player = sit_down().click("demo:kill-team")
    while theme.appearance().zoom < 150:
        player.press("Ctrl++")
    follow(player, mouse)
    assert player.window.size().toTuple() == (1366, 768)


def test_it_follows_a_player_who_shoots_first(sit_down):
    player = sit_down().click("demo:kill-team")
    assert "A secret" in says(player)
    assert "Shooting" in says(player.keys("1s1c"))
    assert player.play.prompt.kind == "faces"
    assert "A secret" in says(player.press("Esc"))


def test_a_lesson_can_be_skipped(sit_down):
    player = sit_down().click("demo:old-world").click("Skip this lesson")
    assert "Shooting" in says(player)
    assert "Close the guide" in says(player.click("Skip this lesson").click("Skip this lesson"))
    assert not player.click("Close the guide").press("Ctrl+W").click("demo:old-world").window.guide
    assert player.press("Ctrl+W").click("demo:mordheim").window.guide


def test_once_dismissed_it_stays_away_until_it_is_asked_for(sit_down):
    first = sit_down().click("demo:kill-team").click("Never show this")
    assert (first.window.guide, first.keys("1s1").play.prompt.kind) == (None, "faces")
    first.press("Ctrl+W")
    later = sit_down().click("demo:mordheim")
    assert not later.window.guide
    later.press("Ctrl+K").keys("guide").press("Enter")
    assert "A secret" in says(later)


def test_a_real_battle_has_no_guide(sit_down):
    assert not sit_down(Scene(*GAMES["kill-team"].demo)).window.guide


def test_a_click_on_the_guide_leaves_esc_to_hide_the_secrets(sit_down):
    player = sit_down().click("demo:kill-team").press("Ctrl+1", "Ctrl+Enter")
    guide = player.window.guide
    mouse(player.window, guide.mapTo(player.window, guide.rect().center()))
    assert not guide.isAncestorOf(QApplication.focusWidget())
    assert "Open my secrets" in says(player.press("Esc"))
