"""The input budgets with 14 operatives and with 15 units a side."""

import pytest

from tests.armies import Field
from tests.kill_teams import AVENGERS, Firefight, operative, troopers
from tests.ui.test_kill_team_table import within
from tests.ui.test_layout import grown


@pytest.fixture
def player(sit_down):
    return sit_down(Firefight(grown(AVENGERS, 14), grown(AVENGERS, 14)))


def play_on(player, faces):
    """Real dice, of which there may be more or fewer than the budget's, each worth an input."""
    dice = 0
    while prompt := player.play.prompt:
        assert player.inputs < 50
        dice += prompt.kind == "faces"
        player.keys(faces) if prompt.kind == "faces" else player.press("Enter")
    player.press("Enter")
    return dice


def test_a_shoot_by_faces_and_by_counts(player):
    dice = play_on(player.tile("0.14").keys("s").tile("1.12"), "4")
    assert player.inputs - dice <= 12 - 7
    play_on(player.tile("0.13").keys("s").tile("1.13").keys("d 00"), "")
    with within(8, player):
        player.tile("0.12").keys("s").tile("1.14").keys("12 00").press("Enter")
    assert player["1.14"].count("taken") and not player.play


def test_a_fight(player):
    dice = play_on(player.tile("0.14").keys("f").tile("1.14"), "4")
    assert player.inputs - dice <= 20 - 8
    assert player["1.14"].count("taken")


def test_wounds_states_and_the_next_turning_point(player):
    with within(2, player):
        player.click("gauge:1.14").click("number:2")
    with within(5, player):
        player.keys("13 w 3")
    with within(4, player):
        player.click("badge:0.14:0").click("badge:0.14:1").click("Ann: CP up").press("Ctrl+Z")
    assert [player[piece].count("wounds") for piece in ("1.14", "1.13")] == [2, 3]
    assert (player["0.14"].word("order"), player["0.14"].flag("expended")) == ("engage", True)
    with within(2, player):
        player.keys("np")
    assert "Turning point 2: Bo has initiative." in player.log


def test_each_further_blast_target(sit_down):
    team = troopers(*[operative(gun='4,3+,3/4,Blast 2"')] * 14)
    player = sit_down(Firefight(team, team)).tile("0.14").keys("s").tile("1.14").keys("4411 111")
    with within(10, player):
        player.keys("t").tile("1.11").keys("4111 111")
    assert [player.press("Enter")["1.14"].count("taken"), player["1.11"].count("taken")] == [6, 3]


@pytest.mark.parametrize("army", ["empire/muster", "empire-of-man/muster"])
@pytest.mark.parametrize(("key", "kind", "budget"), [("s", "ranged", 14), ("f", "melee", 25)])
def test_a_volley_and_a_combat_by_counts(sit_down, army, key, kind, budget):
    player = sit_down(Field(grown(army, 15), grown(army, 15)))

    regiments = [p.id for p in player.table.pieces(0) if p.unit.size >= 10 and p.unit.stats["W"] == "1"]
    armed = [each for each in regiments if any(w.kind == kind for w in player[each].unit.weapons)]
    target = f"1{regiments[-1][1:]}"
    player.tile(armed[-1]).keys(key).tile(target)
    while prompt := player.play.prompt:
        assert player.inputs < 50
        player.keys(
            "3" if prompt.kind == "faces" else "0" if "saved" in prompt.question else str(min(3, prompt.most))
        )
    player.press("Enter")
    assert player[target].count("models") < player[target].unit.size
    assert player.inputs <= budget


def test_the_tools_get_their_words_back_when_the_zoom_is_reset(player):
    before = player.find("rules").size()
    player.press(*["Ctrl++"] * 5, "Ctrl+0")
    assert player.find("rules").size() == before
