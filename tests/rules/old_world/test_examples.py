"""The four worked examples of The Old World, die by die."""

import pytest

from tests.armies import Unit, old_world


def halberds_charge_skeletons():
    skeletons = Unit("skeleton-warriors", 20, "standard-bearer")
    scene = old_world(skeletons, Unit("state-troops", 20, "halberd", "standard-bearer"))
    scene.fight("1.1", "0.1").set("depth", "faces")
    assert scene.play.current.notes[0].startswith("Initiative 6")
    assert scene.rolling == ("To hit", "5 dice, 3+")
    assert scene.dice("34561").rolling == ("To wound", "4 dice, 3+")
    assert scene.dice("6432").rolling == ("Armour", "2 dice, 6+")
    assert scene.dice("63").rolling == ("Regeneration", "2 dice, 6+")
    assert scene.dice("62").rolling == ("To hit", "9 dice, 4+")
    assert scene.dice("456412332").rolling == ("To wound", "4 dice, 4+")
    assert scene.dice("4651").rolling == ("Armour", "3 dice, 6+")
    return scene.dice("623")


@pytest.mark.parametrize(
    ("dice", "outcome"),
    [("34", "7: falls back in good order"), ("33", "6: gives ground"), ("44", "8: breaks")],
)
def test_a_a_full_round(dice, outcome):
    scene = halberds_charge_skeletons()
    both = {"Wounds": 2, "Ranks": 2, "Standard": 1, "Close Order": 1}
    assert (scene.result(0), scene.result(1)) == (both | {"Massed Infantry": 1}, both)
    assert [piece.count("models") for piece in scene.play.table.pieces()] == [19, 18]
    assert (
        f"State Troops #1, Break test on Ld 7, 1 added ({' '.join(dice)}), {outcome}."
        in scene.dice(dice).play.lines
    )


def test_b_poison():
    scene = old_world(Unit("crypt-ghouls"), Unit("empire-knights")).begin("models", piece="0.1", value=3)
    scene.fight().set("depth", "faces")
    assert scene.rolling == ("To hit", "6 dice, 4+")
    assert scene.dice("664321").rolling == ("Poisoned", "2 dice, 2+")
    assert scene.dice("21").rolling == ("To wound", "1 die, 4+")
    assert scene.dice("3").rolling == ("Armour", "1 die, 3+")
    assert scene.dice("2").play.table.piece("1.1").count("models") == 4


def test_c_unstable_and_then_the_master_dies():
    undead = [Unit("grave-guard", 12), Unit("varghulf"), Unit("master-necromancer", 1, "general")]
    scene = old_world(undead, Unit("state-troops", 20, "standard-bearer")).fight().misses()
    assert (sum(scene.result(0).values()), sum(scene.result(1).values())) == (3, 6)
    scene.set("result.1.Other", 1).apply()
    assert scene.unit("0.1").models == 9
    assert "Grave Guard #1, Unbreakable: gives ground." in scene.log

    assert scene.begin("wounds", piece="0.3", value=0).play is None
    scene.begin("next-turn")
    assert (scene.heading, scene.figure("Ld").value) == ("Grave Guard #1 without the Master of the Dead", 7)
    scene.dice("54").apply()
    assert (scene.unit("0.1").models, scene.play) == (7, None)


@pytest.mark.parametrize(("monster", "healed"), [("varghulf", 4), ("terrorgheist", 3)])
def test_d_the_hunger(monster, healed):
    beast = Unit(monster, 1, "the-hunger", without=["Stomp Attacks (D6)"], A=5)
    scene = old_world(beast, Unit("state-missile-troops", 10, "crossbow")).begin(
        "wounds", piece="0.1", value=2
    )
    scene.fight().set("depth", "damage").say(3).misses().dice("66", "66")
    assert (scene.rolling[0], scene.figure("Ld").value) == ("The Hunger", 4)
    scene.dice("34", "4").apply()
    assert f'{scene["0.1"].name}: pursues 4".' in scene.log
    scene.begin("next-turn").dice("562").apply()
    assert scene.unit("0.1").wounds_left() == healed
