"""Two friends choose their kill teams, equipment and ops with no PINs."""

import re

import pytest

from companion.rules.games import GAMES
from tests.hand_overs import Look, page, words
from tests.scenes import Scene

CODE = r"[0-9A-Z]{4}-[0-9A-Z]{4}"


@pytest.fixture
def player(sit_down):
    return sit_down(Scene(*GAMES["kill-team"].demo, **{"secret-teams": True})).press("Ctrl+1")


def visits(player):
    return sum("opened in private" in line for line in player.log)


def choose_ops(player):
    for kind in ("tac-op", "primary-op"):
        player.click(page(player).opened.form(kind).fields[0].options[0].label)
    return player


def sealed(player):
    return [set(seat.words("sealed")) for seat in player.table.seats]


def test_seeing_each_reveal_before_the_next_choice_takes_four_visits(player):
    player.press("Ctrl+Enter", "Ctrl+Enter", "Enter")  # Ann's operatives
    player.press("Ctrl+Enter", "Ctrl+Enter", "Ctrl+Enter", "Enter")  # Bo's, and his equipment
    player.press("Ctrl+Enter", "Ctrl+Enter")  # Ann's equipment
    choose_ops(player.click("Choose ahead")).press("Ctrl+Enter", "Enter")
    choose_ops(player.press("Ctrl+2", "Ctrl+Enter").click("Choose ahead")).press("Ctrl+Enter", "Enter")
    assert sealed(player) == [{"operatives", "equipment", "tac-op", "primary-op"}] * 2
    assert (visits(player), player.window.private) == (4, None)


def test_a_first_player_who_chooses_ahead_makes_it_two(player):
    choose_ops(player.press("Ctrl+Enter").click("Choose ahead")).press("Ctrl+Enter", "Enter")
    player.press("Ctrl+Enter", "Ctrl+Enter")
    assert not any(line.startswith("Ann reveals: Equipment") for line in player.log)
    choose_ops(player.press("Ctrl+Enter").click("Choose ahead")).press("Ctrl+Enter")
    assert words(player).count("Checked: unchanged") == 4
    assert sealed(player) == [{"operatives", "equipment", "tac-op", "primary-op"}] * 2
    assert (visits(player), player.press("Enter").window.private) == (2, None)
    assert [secret.kind for secret in Look(player, 0).opened.held] == ["tac-op", "primary-op"]


def test_there_is_no_code_to_note(player):
    told = words(player.press("Ctrl+Enter", "Ctrl+Enter"))
    assert "Ann's envelope is sealed" in told
    assert not re.search(CODE, told)


def test_the_reveal_has_the_loadouts_and_the_enemy_team_shows_while_equipment_is_chosen(player):
    player.press("Ctrl+Enter").click("Shuriken pistol and diresword").press("Ctrl+Enter", "Enter")
    choosing = words(player.press("Ctrl+Enter", "Ctrl+Enter"))
    assert "Ann fields Dire Avenger Exarch (Shuriken pistol, Diresword)" in choosing
    assert "Dire Avenger Exarch (Shuriken pistol and diresword)" in words(player.press("Ctrl+Enter"))


def test_at_the_end_one_press_shows_both_envelopes(sit_down):
    scene = Scene(*GAMES["kill-team"].demo).begin("next").say("0")
    for seat, op in enumerate(("kill", "crit")):
        Look(scene, seat).edit("primary-op", op=op).seal()
    player = sit_down(scene).press("Ctrl+K").keys("concede").press("Enter", "Enter")
    shown = words(player.click("Show both envelopes now"))
    assert "Primary op: Kill op" in shown
    assert "Primary op: Crit op" in shown
    assert player.click("Continue").window.private is None
    assert all(seat.flag("settled") for seat in player.table.seats)


def test_one_pin_is_enough_to_keep_both_envelopes_shut_at_the_end(sit_down):
    scene = Scene(*GAMES["kill-team"].demo)
    Look(scene, 1, pin="1234").seal()
    player = sit_down(scene).press("Ctrl+K").keys("concede").press("Enter", "Enter")
    assert page(player).both.isHidden()


@pytest.mark.parametrize(("game", "needed"), [("warhammer-6", 2), ("old-world", 1), ("mordheim", 1)])
def test_a_secret_deployment_takes_one_visit_each_at_most(sit_down, game, needed):
    player = sit_down(Scene(*GAMES[game].demo)).press("Ctrl+1")
    while player.window.private:
        assert not re.search(CODE, words(player.click("Open my secrets").click("Seal")))
        player.click("Continue")
    assert (visits(player), player.battle.due()) == (needed, None)
