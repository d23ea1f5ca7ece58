"""Assassins and Shadowblade in the window, with real keys and clicks."""

import pytest

from companion.ui.secrets.private_view import PrivateView
from tests.hand_overs import Look, page, words
from tests.hiding import HALBERDIERS, REVEALED, WARRIORS, deployed, raiders, unit
from tests.scenes import Scene
from tests.secrecy import Twins, on_screen

MAY_BE_IN_PLAY = {"shadowblade": True}
INFILTRATING = {"way": "enemy", "enemy": HALBERDIERS}


@pytest.fixture
def choosing(sit_down):
    """Ann is in her private view, before the first turn."""
    return sit_down(Scene("dark-elves/raiders", "empire/muster")).keys("k").press("Ctrl+Enter")


def test_the_secret_deployment_of_both_players_takes_eleven_inputs(sit_down):
    player = sit_down(Scene("dark-elves/raiders", "empire/muster"))
    player.keys("k").press("Ctrl+Enter")
    player.click("Enemy unit").click("Halberdiers").click("Own unit").click("Warriors")
    assert "Pass the laptop to\nBo" in words(player.press("Ctrl+Enter", "Enter"))
    player.press("Ctrl+Enter", "Ctrl+Enter", "Enter")
    assert (player.inputs, player.window.page) == (11, player.window.table)
    look = Look(player, 0)
    assert look.form("Assassin").summary == "Assassin, hidden in Warriors #1"
    assert look.form("Shadowblade").summary == "Shadowblade, inside the enemy's Halberdiers #1"


def test_a_reveal_takes_four_inputs(sit_down):
    player = sit_down(deployed(raiders("assassin"), Assassin={"way": "own", "own": WARRIORS}))
    player.keys("v").press("Ctrl+Enter").click("Reveal: Assassin")
    assert "Assassin, hidden in Warriors #1\nChecked: unchanged since" in words(player)
    player.press("Enter")
    assert (player.inputs, unit(player, REVEALED).host.id) == (4, WARRIORS)
    assert player.find(f"tile:{REVEALED}").accessibleName().startswith("Assassin")


def test_a_discovery_takes_the_die_and_three_inputs(sit_down):
    player = sit_down(
        deployed(raiders("shadowblade"), first=1, rules=MAY_BE_IN_PLAY, Shadowblade=INFILTRATING)
    )
    assert "is anybody found?" in words(player.keys("1"))
    assert "He is discovered" in words(player.press("Ctrl+Enter"))
    assert "who count as charging" in words(player.press("Ctrl+Enter"))
    assert (player.press("Enter").inputs, unit(player, HALBERDIERS).models) == (4, 19)


def test_the_same_keys_show_the_same_public_screens_with_him_and_without(sit_down, tmp_path):
    def evening(scene, hide):
        player, seen = sit_down(scene), []

        def press(*keys):
            for key in keys:
                player.press(key)
                if not (player.window.private and isinstance(page(player), PrivateView)):
                    seen.append(on_screen(player.window))

        press("K", "Ctrl+Enter")
        hide(player)
        press("Ctrl+Enter", "Enter", "Ctrl+Enter", "Ctrl+Enter", "Enter")
        press("N", "V", "Ctrl+Enter", "Esc", "Esc")
        player.click("Next turn")
        press("1", "Ctrl+Enter", "Ctrl+Enter", "Enter")
        assert player.log[-1] == "Nobody is found."
        press(*["Tab"] * 5)
        return seen

    sides = [(force, "empire/muster") for force in (raiders("shadowblade"), raiders())]
    with Twins(tmp_path, *sides, **MAY_BE_IN_PLAY) as twins:
        hiding = evening(twins.scenes[0], lambda player: player.click("Own unit").click("Corsairs"))
        assert hiding == evening(twins.scenes[1], lambda player: None)


def test_an_illegal_host_is_greyed_with_its_reason(choosing):
    assert (
        choosing.click("Own unit").find("Shades").accessibleDescription().startswith("Cannot hide here: only")
    )


def test_without_the_table_option_an_enemy_unit_cannot_be_chosen(choosing):
    choosing.press("Esc").click("Shadowblade may be in play").press("Ctrl+Enter")
    assert not choosing.click("Enemy unit").find("Enemy unit").isChecked()
    assert "switch on “Shadowblade may be in play”" in words(choosing)


def test_the_cover_offers_the_table_option_to_both_players_until_one_has_sealed(sit_down):
    player = sit_down(Scene("dark-elves/raiders", "empire/muster")).keys("k")
    player.click("Shadowblade may be in play").press("Ctrl+Enter")
    player.click("Remove: Shadowblade").click("On the table")
    assert "Pass the laptop to\nBo" in words(player.press("Ctrl+Enter", "Enter"))
    assert "Shadowblade may be in play: off." in player.log
    assert "Shadowblade may be in play" not in [button.text() for button in player.buttons()]


def test_shadowblade_can_be_left_out_of_a_ready_army(choosing):
    choosing.click("Remove: Shadowblade").click("On the table").press("Ctrl+Enter")
    assert [secret.title for secret in Look(choosing, 0).opened.held] == ["Assassin"]


def test_one_ctrl_enter_too_many_does_not_seal_an_unfinished_secret(choosing):
    assert "Choose how he deploys. Enter goes on all the same." in words(choosing.press("Ctrl+Enter"))
    assert "envelope is sealed" in words(choosing.press("Enter"))


def test_a_removed_model_can_be_put_back_as_he_was(choosing):
    assert "Touch of Death" not in words(choosing.click("Remove: Assassin"))
    assert "Touch of Death" in words(choosing.click("Put back: Assassin"))


def test_an_assassin_is_added_and_equipped_in_private(sit_down):
    player = sit_down(Scene(raiders(), "empire/muster")).keys("k").press("Ctrl+Enter")
    player.click("Add: Assassin").click("On the table").click("Manbane").press("Ctrl+Enter", "Enter")
    assert "Assassin, deployed in the open" in words(player.press("Ctrl+Enter", "Ctrl+Enter"))
    assert unit(player, REVEALED).has("manbane")


@pytest.mark.parametrize("width", [900, 1100, 1340, 1366])
def test_nothing_is_cut_off_at_the_side_of_a_narrow_window(choosing, width):
    choosing.window.resize(width, 560)
    assert page(choosing.settle().settle()).area.horizontalScrollBar().maximum() == 0


def test_shadowblade_may_be_in_play_whatever_was_chosen_for_the_last_battle(sit_down):
    player = sit_down().click("New battle").click("Warhammer 6")
    player.click("Shadowblade may be in play").click("Start the battle")
    assert not player.table.house_rule("shadowblade")
    player.window.run("rematch")
    assert player.settle().table.house_rule("shadowblade")
    player.window.run("new")
    assert player.settle().click("Start the battle").table.house_rule("shadowblade")
