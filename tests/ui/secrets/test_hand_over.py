"""The hand-over in the window, with real keys and clicks, in a game that has no secrets of its own."""

import pytest
import shiboken6
from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from companion.battle import envelope
from companion.battle.start import open_battle
from companion.rules.errors import CompanionError
from companion.ui.secrets import cover
from companion.ui.secrets.cover import Cover
from companion.ui.secrets.outcome import OutcomeView
from companion.ui.secrets.private_view import PrivateView
from tests import duel as duelling
from tests.hand_overs import Look, page, words
from tests.secrecy import on_screen


@pytest.fixture
def player(sit_down, duel):
    return sit_down(duel())


@pytest.fixture
def writing(player):
    """Ann is in her private view, and has typed a note."""
    player.press("Ctrl+1", "Ctrl+Enter").click("Add: Note").keys("belfry")
    assert "belfry" in str(on_screen(player.window)["widgets"])
    return player


def assert_covered(player):
    assert isinstance(page(player), Cover)
    assert not any(isinstance(widget, PrivateView) for widget in QApplication.allWidgets())
    assert "belfry" not in str(on_screen(player.window)["widgets"])
    assert Look(player, 0).form("note").summary == "Note: belfry"


def test_a_note_is_sealed_under_a_pin_and_revealed_with_its_check(player):
    player.press("Ctrl+1")
    assert "Pass the laptop to\nAnn\nBo, look away." in words(player)
    player.keys("1234").press("Enter").keys("1234").press("Enter")
    player.click("Add: Note").keys("belfry").press("Ctrl+Enter")
    code = player.log[-1].removesuffix(".").split()[-1]
    assert f"Ann's envelope is sealed\n{code}" in words(player)
    player.press("Enter")
    assert player.window.page is player.window.table
    assert player.inputs == 4 + len("1234⏎1234⏎belfry")

    player.inputs = 0
    player.press("Ctrl+1").keys("1234").press("Enter").click("Reveal: Note")
    assert "Note: belfry\nChecked: unchanged since" in words(player)
    assert code in words(player)
    player.press("Enter")
    assert "Ann reveals: Note: belfry." in player.text
    assert player.inputs == 3 + len("1234⏎")


def test_an_empty_envelope_is_sealed_in_four_inputs(player):
    player.press("Ctrl+2", "Ctrl+Enter", "Ctrl+Enter", "Enter")
    assert player.log[-1].startswith("Bo seals Deployment")
    assert player.window.page is player.window.table


def test_it_all_works_by_mouse(player):
    player.window.run("secrets-0")
    player.settle().click("Open my secrets").click("Add: Note").click("Seal and hide").click("Continue")
    assert Look(player, 0).opened.is_fixed("note")


def test_it_all_works_by_keyboard(player):
    def reach(name):
        for _ in range(12):
            if player.window.focusWidget().accessibleName() == name:
                return player.press("Enter")
            player.press("Tab")
        raise AssertionError(f"Tab does not reach {name}")

    player.press("Ctrl+1")
    reach("Open my secrets")
    reach("Add: Note").keys("belfry")
    reach("Seal and hide").press("Enter", "Ctrl+1", "Ctrl+Enter")
    reach("Reveal: Note")
    assert "Ann reveals: Note: belfry." in player.log


def test_the_cover_says_that_without_a_pin_secrets_are_only_concealed(player):
    assert "only concealed" in words(player.press("Ctrl+1"))
    assert "only concealed" not in words(player.keys("1"))


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Space])
@pytest.mark.parametrize("held", [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier])
def test_a_repeating_key_opens_nothing(player, key, held):
    player.press("Ctrl+1")
    for widget in (page(player).pin, page(player).open):
        widget.setFocus()
        for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease) * 3:
            QApplication.sendEvent(widget, QKeyEvent(kind, key, held, "", True))
    assert isinstance(page(player.settle()), Cover)


def test_one_enter_too_many_opens_nothing(player):
    assert isinstance(page(player.press("Ctrl+1", "Enter", "Enter")), Cover)


def test_a_wrong_pin_is_named_and_cleared(player):
    Look(player, 0, "1234").leave()
    player.press("Ctrl+1").keys("9999").press("Enter")
    assert "That is not the PIN of this envelope." in words(player)
    assert isinstance(page(player.keys("1234").press("Enter")), PrivateView)


def test_a_mistyped_new_pin_locks_nothing(player):
    player.press("Ctrl+1").keys("1234").press("Enter").keys("1243").press("Enter")
    assert "The two PINs differ" in words(player)
    assert not envelope.has_pin(player.battle.file.envelope(0))


def test_esc_brings_the_cover_back_and_destroys_the_view(writing):
    view = page(writing)
    opened = view.opened
    assert_covered(writing.press("Esc"))
    assert not shiboken6.isValid(view)
    assert not opened.is_open
    assert writing.press("Esc").window.page is writing.window.table


def test_another_window_taking_the_focus_brings_the_cover_back(writing, qtbot):
    other = QWidget()
    qtbot.addWidget(other)
    other.show()
    other.activateWindow()
    qtbot.waitUntil(lambda: isinstance(page(writing), Cover))
    assert_covered(writing.settle())


def test_idleness_brings_the_cover_back_and_typing_puts_it_off(writing, qtbot):
    idle = writing.window.private.idle
    assert idle.interval() == 60_000
    timer = idle.timerId()
    QTest.keyClick(writing.window.windowHandle(), Qt.Key.Key_End)
    assert idle.isActive()
    assert idle.timerId() != timer
    idle.start(1)
    qtbot.waitUntil(lambda: isinstance(page(writing), Cover))
    assert_covered(writing.settle())


def test_a_second_display_is_warned_of(player, monkeypatch):
    assert "second display" not in words(player.press("Ctrl+1"))
    monkeypatch.setattr(cover, "displays", lambda: 2)
    assert "A second display is attached" in words(player.press("Esc", "Ctrl+1"))


def test_a_display_plugged_in_brings_the_cover_back(writing, qapp):
    qapp.screenAdded.emit(qapp.primaryScreen())
    assert_covered(writing.settle())


def test_the_windows_shortcuts_do_nothing_behind_a_private_view(player):
    player.keys("n").press("Ctrl+1", "Ctrl+Enter", "Ctrl+Z", "Ctrl+2", "Ctrl+W")
    assert (page(player).opened.seat, player.table.count("bout")) == (0, 2)


def test_the_second_player_finds_no_trace_of_the_first(sit_down, duel):
    def second_players_view(notes):
        player = sit_down(duel()).press("Ctrl+1", "Ctrl+Enter")
        for _ in range(notes):
            player.click("Add: Note").keys("x")
        bar = page(player).area.verticalScrollBar()
        bar.setValue(bar.maximum())
        assert bool(bar.value()) == bool(notes)
        return on_screen(player.press("Esc", "Esc", "Ctrl+2", "Ctrl+Enter").window)

    assert second_players_view(16) == second_players_view(0)


def test_closing_the_window_seals_the_draft_and_it_reopens_on_the_table(sit_down, duel, tmp_path):
    path = tmp_path / "evening.battle"
    sit_down(duel(path)).press("Ctrl+1", "Ctrl+Enter").click("Add: Note").keys("belfry").window.close()
    player = sit_down(open_battle(path))
    assert player.window.page is player.window.table
    assert Look(player, 0).form("note").summary == "Note: belfry"


def test_a_failed_save_is_told_and_esc_still_hides_everything(writing, monkeypatch):
    def full(*_):
        raise CompanionError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(writing.battle.file, "write", full)
        assert "The disk is full." in words(writing.keys("!"))
        assert "The disk is full." in words(writing.press("Esc"))
    assert_covered(writing)


def test_changing_a_sealed_secret_takes_both_ticks(writing):
    writing.press("Ctrl+Enter", "Enter", "Ctrl+1").click("Change a secret").click("Ann agrees")
    assert "Both players have to agree" in words(writing.click("Open my secrets"))
    writing.click("Bo agrees").click("Open my secrets")
    page(writing).cards["note"].focus_first_field()
    writing.press("Ctrl+A").keys("crypt").click("Seal again").press("Enter", "Ctrl+1", "Ctrl+Enter")
    assert "Note: crypt\nChecked: changed with both players' consent" in words(writing.click("Reveal: Note"))


def test_a_forgotten_pin_leads_to_a_declaration(player):
    Look(player, 0, "1234").add("note", text="belfry").seal()
    player.press("Ctrl+1").click("Forgot the PIN")
    assert "belfry" not in str(on_screen(player.window)["widgets"])
    player.click("Add: Note").keys("tower").click("Declare: Note")
    assert "Note: tower\nUnverified" in words(player)
    assert player.press("Enter").keys("n").table.count("bout") == 2


def test_undoing_a_reveal_asks_both_players(writing):
    writing.press("Ctrl+Enter", "Enter", "Ctrl+1", "Ctrl+Enter").click("Reveal: Note").press(
        "Enter", "Ctrl+Z"
    )
    assert not writing.click("Ann agrees").find("Undo it").isEnabled()
    writing.click("Bo agrees").click("Undo it")
    assert writing.log[-1].startswith("Both players agreed to undo a reveal")


def test_the_score_is_provisional_until_each_seat_has_unlocked_or_declared(writing):
    writing.press("Ctrl+Enter", "Enter").window.run("end")
    assert "The battle is over" in words(writing.settle().press("Enter"))
    assert "Note: belfry" in words(writing.press("Ctrl+Enter", "Ctrl+Enter"))
    assert "Pass the laptop to\nBo" in words(writing.press("Enter"))
    assert "Provisional" in writing.press("Esc").text
    writing.click("Open Bo's envelope").click("Declare aloud").click("Declare and finish")
    assert isinstance(page(writing), OutcomeView)
    assert "The duel is over" in writing.press("Enter").text
    assert "Provisional" not in writing.text


def test_the_owners_cards_have_the_hidden_model_and_close_with_the_view(sit_down, duel, qtbot):
    force = duelling.force()
    force = replace(force, units=(force.units[0], replace(force.units[1], name="Lurker", hidden=True)))
    player = sit_down(duel(force=force)).press("Ctrl+1", "Ctrl+Enter").click("Print my own cards")
    cards = player.front
    qtbot.wait(20)
    assert isinstance(page(player), PrivateView)
    assert "Lurker" in [item.name for item in cards.choice.chosen()]
    player.window.private.leave()
    assert player.settle().front is player.window
    assert not shiboken6.isValid(cards)


def test_names_and_notes_stay_text(sit_down, duel, monkeypatch):
    monkeypatch.setattr("tests.scenes.PLAYERS", ("<b>Ann</b> & 李", "Bo"))
    player = sit_down(duel())
    Look(player, 0).add("note", text="<img src=x> {player}").seal()
    for step in (
        lambda: player.press("Ctrl+1"),
        lambda: player.press("Ctrl+Enter"),
        lambda: player.click("Reveal"),
    ):
        assert "<b>Ann</b> & 李" in words(step())
        assert {label.textFormat() for label in page(player).findChildren(QLabel)} == {
            Qt.TextFormat.PlainText
        }
    assert "Note: <img src=x> {player}" in words(player)
