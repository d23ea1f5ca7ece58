"""The palette, the rules search, and the rules listed under the selected model."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from companion.rules.games import GAMES
from tests.scenes import Scene


def find(player, words):
    player.press("Ctrl+K")
    QTest.keyClicks(player.front.focusWidget(), words)
    return player.settle()


def names(player):
    return [entry.name for entry in player.front.shown]


@pytest.fixture
def player(sit_down):
    return sit_down(Scene(*GAMES["kill-team"].demo))


@pytest.mark.parametrize("game", GAMES)
def test_every_model_button_command_and_rule_is_found_by_its_name(sit_down, game):
    player = sit_down(Scene(*GAMES[game].demo))
    rules, table = player.battle.game, player.table
    wanted = {topic.name for topic in rules.reference()} | {"Undo", "Dark or light", "Concede"}
    wanted |= {button.label for button in rules.banner(table).buttons}
    for piece in table.pieces():
        wanted |= {piece.name, *(button.label for button in rules.buttons(table, piece))}
        wanted |= {
            rule.name for rule in (*piece.unit.rules, *table.seats[piece.seat].force.rules) if rule.text
        }
    palette = player.press("Ctrl+K").front
    for name in sorted(wanted):
        palette.search.setText(name)
        assert name in names(player)[:3]


@pytest.mark.parametrize("game", GAMES)
def test_an_action_is_the_selected_models_unless_another_is_named(sit_down, game):
    player = sit_down(Scene(*GAMES[game].demo)).tile("0.2")
    assert find(player, "fight").press("Enter").battle.draft.call.args["piece"] == "0.2"
    find(player.press("Esc"), f"fight {player['1.3'].name} Bo").press("Enter")
    assert player.battle.draft.call.args["piece"] == "1.3"


def test_an_action_that_every_model_has_is_listed_once_and_then_its_rule(player):
    first, second = find(player, "shoot").front.shown[:2]
    assert (first.name, first.whose) == ("Shoot", "Dire Avenger Exarch #1, Ann")
    assert second.name != "Shoot" or not second.does


def test_a_model_is_selected(player):
    find(player, "scorpion 4").press("Enter")
    assert (player.window.table.controls.selected, player.log) == ("1.4", [])


def test_a_rule_is_shown_and_nothing_happens(player):
    find(player, "ceaseless").press("Enter")
    assert "re-roll" in player.front.about.toPlainText().lower()
    assert (player.press("Esc").front, player.log) == (player.window, [])


def test_in_an_attack_it_sets_a_toggle_and_keeps_the_dice(player):
    find(player.keys("2s164"), "in cover").press("Enter")
    assert (player.battle.draft.answers["cover"], player.battle.draft.answers["attack"]) == (True, "64")


def test_the_arrows_and_a_click_choose(player):
    find(player, "cp").press("Down")
    assert (player.front.current.name, player.front.current.whose) == ("CP -1", "Ann")
    rows = player.front.rows
    QTest.mouseClick(
        rows.viewport(), Qt.MouseButton.LeftButton, pos=rows.visualItemRect(rows.topLevelItem(2)).center()
    )
    assert player.settle().log == ["Bo has 3 CP."]


def test_at_home_it_finds_the_demos(sit_down):
    assert find(sit_down(), "mordh").press("Enter").battle.header.game == "mordheim"


def test_an_unknown_name_is_said_to_be_one(player):
    assert find(player, "<b>zzz").press("Enter").front.about.toPlainText() == "Nothing goes by that name."


def test_it_knows_of_no_hidden_model_and_stays_out_of_the_private_view(sit_down):
    player = sit_down(Scene(*GAMES["warhammer-6"].demo))
    assert not [
        each for each in find(player, "assassin").front.shown if each.does and "Assassin" in each.name
    ]
    assert player.press("Esc", "Ctrl+1", "Ctrl+Enter", "Ctrl+K").front is player.window


def test_it_switches_light_play_on(player):
    assert "Ready" in player.text
    find(player, "light play").press("Enter")
    assert player.log == ["Light play: on."]
    assert "Ready" not in player.text


def test_the_rules_search_finds_the_teams_own_rule_and_its_techniques(player):
    found = player.keys("h").keys("aspect").front.text.toPlainText()
    assert found.startswith("Aspect Techniques.")
    assert all(name in found for name in ("Acrobatic", "The Woe", "Patient Stalk"))


def techniques(player):
    known = {rule.name for rule in player.table.seats[0].force.rules if rule.kind == "technique"}
    listed = (button.accessibleName().rpartition(", ") for button in player.buttons())
    return {name: terms for name, _, terms in listed if name in known}


def test_an_operative_lists_its_five_techniques_with_their_uses_left(sit_down):
    scene = Scene(*GAMES["kill-team"].demo).begin("next").say("0").begin("activate", piece="0.2")
    assert len(techniques(sit_down(Scene(*GAMES["kill-team"].demo)))) == 5  # before the battle too
    player = sit_down(scene).tile("0.2")
    assert list(techniques(player).values()) == ["2 uses left"] * 5  # twice, for a team of one Aspect
    assert list(techniques(player.tile("1.1")).values()) == ["1 use left"] * 5
    scene.begin("shoot", piece="0.2").say("1.1").take("Vigilance").dice("1111")
    while scene.play.prompt:
        scene.dice("1" * scene.play.prompt.dice)
    assert techniques(player.press("Enter").tile("0.3"))["Vigilance of the Avenger"] == "1 use left"
