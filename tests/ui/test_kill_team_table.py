"""Kill Team through real keys and clicks, within the input budgets."""

from contextlib import contextmanager

import pytest

from companion.battle import report
from tests.kill_teams import AVENGERS, BANSHEES, MIXED, SCORPIONS, Firefight
from tests.scenes import Scene


@contextmanager
def within(budget, player):
    before = player.inputs
    yield
    assert player.inputs - before <= budget


@pytest.fixture
def player(sit_down):
    return sit_down(Firefight(AVENGERS, MIXED))


def wounds(player, piece):
    return player[piece].count("wounds")


def test_a_shoot_by_faces_with_two_ploys_in_force_and_a_technique_on_offer(player):
    player.click("Khaine's Vengeance").click("Forewarned").click("badge:1.4:1")
    with within(12, player):
        player.tile("0.2").keys("s").tile("1.4")
        assert "Vigilance of the Avenger" in player.text
        assert "Khaine's Vengeance" in [tag.name for tag in player.play.sections[0].tags]
        player.keys("6431 552").press("Enter")
    assert wounds(player, "1.4") == 1


def test_a_shoot_by_counts_at_the_depth_last_used(player):
    player.tile("0.3").keys("s").tile("1.1").keys("d00").press("Enter")
    with within(8, player):
        player.tile("0.2").keys("s").tile("1.4").keys("12 02").press("Enter")
    assert wounds(player, "1.4") == 1


def test_a_shoot_by_keyboard_alone_with_the_apps_dice(player):
    player.keys("2s4")
    while player.play.prompt:
        player.press("Space")
    damage = int(player.play.verdict.figure)
    assert wounds(player.press("Enter"), "1.4") == max(0, 8 - damage)


def test_each_further_blast_target(player):
    player.tile("0.2").keys("sw").tile("1.4").keys("4411 111")
    with within(10, player):
        player.keys("t").tile("1.5").keys("6411 111")
    with within(10, player):
        player.keys("t").tile("0.3").keys("4111 111")
    player.press("Enter")
    assert [wounds(player, piece) for piece in ("1.4", "1.5", "0.3")] == [4, 2, 6]


def test_a_fight_in_which_every_die_is_a_choice(sit_down):
    player = sit_down(Firefight(AVENGERS, AVENGERS))
    with within(20, player):
        player.tile("0.2").keys("f").tile("1.2").keys("3333 3333").keys("ss ss ss b").press("Enter")
    assert (wounds(player, "0.2"), wounds(player, "1.2"), player.play) == (2, 2, None)


def test_a_fight_by_its_defaults(sit_down):
    player = sit_down(Firefight(BANSHEES, SCORPIONS))
    with within(20, player):
        player.tile("0.2").keys("f").tile("1.2").keys("5432 6431").defaults().press("Enter")
    assert wounds(player, "1.2") == 0
    assert wounds(player, "0.2") > 0


def test_a_die_or_a_toggle_is_corrected_in_mid_attack(player):
    player.tile("0.2").keys("s").tile("1.4").keys("4431 511")
    assert player.play.verdict.figure == "6"
    with within(2, player):
        player.click("die:attack:3").keys("3")
    assert player.play.verdict.figure == "9"
    with within(2, player):
        player.keys("c")
    assert player.play.verdict.figure == "6"


def test_a_re_roll_adds_one_input_and_one_for_each_die(player):
    with within(11 + 3, player):
        player.tile("0.1").keys("s").tile("1.4").keys("2234").click("Ceaseless: the 2s").keys("31 551")
        player.press("Enter")
    assert wounds(player, "1.4") == 5


@pytest.mark.parametrize(
    ("figure", "typed", "damage"), [("hit", "2", "9"), ("damage", "7", "7"), ("atk", "3", "0")]
)
def test_a_rule_that_the_app_does_not_know(player, figure, typed, damage):
    player.tile("0.2").keys("s").tile("1.4").keys("2233 511")
    with within(4, player):
        player.click(f"figure:{figure}").keys(typed)
        if figure == "damage":
            player.press("Enter")
    assert player.play.verdict.figure == damage


def test_the_small_things_take_one_input_each(player):
    player.click("badge:0.2:0").click("badge:0.2:1").click("Ann: CP down").click("Crit op 0")
    ann = player.table.seats[0]
    assert (player["0.2"].word("order"), player["0.2"].flag("expended")) == ("engage", True)
    assert (ann.count("cp"), ann.count("crit"), player.inputs) == (2, 1, 4)


def test_wounds_take_five_keys_and_injury_shows_with_its_reason(player):
    with within(5, player):
        player.keys("2w3")
    assert wounds(player, "0.2") == 3
    assert "Injured" in player.text
    assert "(3+, injured)" in player.keys("s1").text


def test_three_missed_activations_are_caught_up_in_three_clicks(player):
    player.click("badge:0.1:1").click("badge:1.3:1").click("badge:0.5:1")
    assert "Bo to act" in player.text
    assert [piece.id for piece in player.table.pieces() if piece.flag("expended")] == ["0.1", "0.5", "1.3"]


def test_four_turning_points_to_the_final_score(sit_down):
    player = sit_down(Scene(AVENGERS, MIXED))
    for number, initiative in enumerate("qpqp", 1):
        with within(2, player):
            player.keys(f"n{initiative}")
        assert f"Turning point {number}" in player.text
        if number == 1:
            player.click("Ann: tac op and primary op").press("Ctrl+Enter").click("Envoy")
            player.click("Crit op").press("Ctrl+Enter", "Enter")
        player.click("Forewarned").keys("ee")
        player.tile("0.2").keys("rs").tile(f"1.{number}").keys("6664 111").press("Enter").keys("e")
        player.tile("1.7").keys("cf").tile(f"0.{number + 3}").keys("3111 1111").press("Enter").keys("e")
        if number > 1:
            player.click("side:0:0").click("side:1:2")
    assert [wounds(player, f"1.{number}") for number in (1, 2, 3, 4)] == [0, 0, 0, 0]
    player.keys("n").press("Enter")
    for _ in range(2):
        player.press("Ctrl+Enter", "Ctrl+Enter", "Enter")
    assert "Ann wins 8 to 3" in player.text
    assert "Provisional" not in player.text
    player.click("Name Bo's primary op").click("option:tac")
    assert "Ann wins 8 to 5" in player.text


def test_a_rematch_of_secret_teams_starts_from_those_that_were_fielded(sit_down):
    def seal():
        player.press("Ctrl+Enter", "Ctrl+Enter", "Enter")

    def choose(operatives=(), equipment=()):
        player.press("Ctrl+Enter")
        for choice in operatives:
            player.click(choice)
        player.press("Ctrl+Enter", "Enter")
        player.press("Ctrl+Enter", "Ctrl+Enter", "Ctrl+Enter", "Enter", "Ctrl+Enter")
        for choice in equipment:
            player.click(choice)
        player.press("Ctrl+Enter", "Esc", "Enter")  # the tac op is left for later

    def fielded():
        weapons = [weapon.name for weapon in player["0.1"].unit.weapons]
        return weapons, set(player.table.seats[0].words("equipment"))

    player = sit_down().click("New battle").click("Choose operatives and equipment in secret")
    player.click("Start the battle")
    choose(["Shuriken pistol and diresword"], ["Rune of Prophecy", "Ladders"])
    chosen = (
        ["Shuriken pistol", "Diresword"],
        {"ladders", "rune-of-shielding", "wraithbone-talisman", "frag-and-krak-grenades"},
    )
    assert fielded() == chosen
    player.keys("nq nq nq nq n").press("Enter")
    seal()
    seal()
    assert report.progress(player.battle)["Wounds"][0] == (65, 65)
    assert player.click("Rematch").table.pieces() == []
    choose()
    assert fielded() == chosen
