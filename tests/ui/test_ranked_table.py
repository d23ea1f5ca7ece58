"""The two ranked games in the real window, with the inputs counted."""

import pytest

from tests.armies import Field, Unit, old_world, sixth
from tests.hand_overs import Look


def test_sixth_edition_example_a_from_the_discovery_die_to_the_pursuit(sit_down):
    scene = Field("dark-elves/raiders", "empire/muster", shadowblade=True)
    Look(scene, 0).edit("Assassin", way="own", own="0.1").edit("Shadowblade", way="enemy", enemy="1.1").seal()
    Look(scene, 1).seal()
    player = sit_down(scene).keys("b 4 b b 2 b")
    assert "Turn 2" in player.text and "Shadowblade #" not in player.text
    player.keys("v").press("Ctrl+Enter").click("Reveal: Shadowblade").press("Enter")
    player.keys("d").tile("0.5").keys("f 54")
    assert "7 dice, 3+" in player.text and "WS10 v WS2" in player.text
    player.keys("13 11 3")
    assert "Ann scores 5" in player.text and "Bo scores 4" in player.text
    player.keys("34 42 33")
    assert "caught and destroyed" in player.text
    player.press("Enter")
    assert player["1.1"].word("fate") == "destroyed" and "120" in player.text


def test_old_world_example_a(sit_down):
    player = sit_down(Field("vampire-counts/host", "empire-of-man/muster")).tile("1.1").keys("f").tile("0.1")
    assert "5 dice, 3+" in player.text
    player.keys("4 12 1 1")
    assert "9 dice, 4+" in player.text
    player.keys("4 3 1")
    assert "Ann scores 7" in player.text and "Massed Infantry" in player.text
    player.keys("34")
    assert player.inputs == 13
    player.keys("52 12").press("Enter")
    assert [player[piece].count("models") for piece in ("0.1", "1.1")] == [19, 18]
    assert any("falls back in good order" in line for line in player.log)


@pytest.mark.parametrize(
    ("battle", "shooters", "target", "counts", "left"),
    [
        (
            sixth,
            Unit("warriors", 40, "repeater-crossbow", traits={"width": "40"}),
            Unit("knights", 40),
            "31 16 10",
            34,
        ),
        (
            old_world,
            Unit("state-missile-troops", 60, "crossbow", traits={"width": "60"}),
            Unit("state-troops", 40),
            "30 5 15 3",
            23,
        ),
    ],
)
def test_a_huge_volley_takes_at_most_fourteen_inputs(sit_down, battle, shooters, target, counts, left):
    player = sit_down(battle(shooters, target)).tile("0.1").keys("s").tile("1.1").keys(counts)
    if player.play.prompt:
        player.keys("11")  # the Panic test
    player.press("Enter")
    assert player["1.1"].count("models") == left
    assert player.inputs <= 14


@pytest.mark.parametrize(
    ("battle", "first", "second"),
    [
        (sixth, Unit("corsairs", 20), Unit("dwarf-warriors", 20)),
        (old_world, Unit("state-troops", 20, "shield"), Unit("state-troops", 20, "shield")),
    ],
)
def test_a_plain_combat_to_the_break_test_takes_at_most_twenty_five_inputs(sit_down, battle, first, second):
    player = sit_down(battle(first, second)).tile("0.1").keys("f").tile("1.1")
    player.keys("4 3 0  2 2 1  11").press("Enter")
    assert [player[piece].count("models") for piece in ("0.1", "1.1")] == [19, 17]
    assert any("Break test" in line for line in player.log)
    assert player.inputs <= 25


def test_states_take_one_input_and_models_two_clicks(sit_down):
    player = sit_down(sixth(Unit("halberdiers"), Unit("halberdiers"))).keys("m")
    assert player["0.1"].flag("moved")
    assert player.keys("e")["0.1"].flag("fleeing")
    assert player.click("gauge:1.1").click("number:13")["1.1"].count("models") == 13


def test_the_app_rolls_a_whole_combat_on_space(sit_down):
    player = sit_down(Field("vampire-counts/hunt", "empire-of-man/muster")).tile("0.5").keys("f").tile("1.5")
    while player.play.prompt:
        player.press("Space")
    assert any(line.startswith("Terrorgheist #5, Rancid maw at") for line in player.press("Enter").log)
