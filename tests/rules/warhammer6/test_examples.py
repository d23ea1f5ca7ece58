"""The four worked examples of 6th edition, die by die."""

from tests.armies import Field, Unit, sixth
from tests.hand_overs import Look


def raiders(**ways):
    scene = Field("dark-elves/raiders", "empire/muster", shadowblade=True)
    look = Look(scene, 0).edit("Assassin", way="own", own="0.1").edit("Shadowblade", **ways)
    look.seal()
    Look(scene, 1).seal()
    return scene


def test_a_shadowblade_steps_out_of_the_halberdiers_and_runs_them_down():
    scene = raiders(way="enemy", enemy="1.1")
    scene.begin("begin", seat=1).dice("4").begin("next-turn").begin("next-turn").dice("2").begin("next-turn")
    Look(scene, 0).reveal("Shadowblade")
    scene.begin("potion", piece="0.5")
    assert (scene.stat("0.5", "S"), scene.unit("1.1").models) == ("7", 19)

    scene.fight("0.5").set("depth", "faces")
    assert scene.figure("Halberdiers #1 in contact").value == 3
    scene.dice("54")
    assert "WS10 v WS2" in scene.figure("Hit").working
    assert scene.rolling == ("To hit", "7 dice, 3+")
    scene.dice("6543211", "624")
    assert scene.rolling == ("To wound", "4 dice, 2+")
    scene.dice("6321")
    assert scene.result(0) == {"Wounds": 5}
    assert scene.result(1) == {"Ranks": 3, "Outnumber": 1}
    assert scene.heading == "Break test: Halberdiers #1"
    scene.dice("34", "42", "33").apply()
    assert scene.unit("1.1").fate == "destroyed"
    assert any("3 wounds, 1 Killing Blow (6 3 2 1), 5 slain" in line for line in scene.log)
    assert not any(line.startswith("Halberdiers #1 at") for line in scene.log)


def test_b_shadowblade_is_discovered_among_the_handgunners():
    scene = raiders(way="enemy", enemy="1.2").begin("begin", seat=1).dice("1")
    Look(scene, 0).reveal("Shadowblade")
    assert (scene.unit("1.2").models, scene.unit("1.2").charged) == (9, True)
    assert scene.button("0.5", "Potion of Strength").why_not

    scene.fight("1.2").set("depth", "faces")
    assert (scene.heading, scene.rolling) == ("Handgunners #2 at Shadowblade #5", ("To hit", "2 dice, 5+"))
    scene.dice("56")
    assert scene.rolling == ("To wound", "2 dice, 4+")
    scene.dice("45")
    assert scene.rolling == ("Ward", "2 dice, 5+")
    scene.dice("52", "3345221", "123")
    assert scene.rolling == ("To wound", "5 dice, 3+")
    scene.dice("34125")
    assert (scene.result(0), scene.result(1)) == ({"Wounds": 3}, {"Wounds": 1, "Outnumber": 1})
    scene.dice("23").apply()
    assert (scene.unit("0.5").wounds_left(), scene.unit("1.2").models) == (2, 6)
    assert scene.unit("1.2").enemies and not scene.unit("1.2").fleeing


def test_c_a_hidden_assassin_strikes_before_charging_knights():
    scene = raiders(way="own", own="0.2").begin("begin", seat=1).dice("6")
    scene.charge("1.4", "0.1").apply()
    for _ in range(3):
        scene.begin("next-phase")
    Look(scene, 0).reveal("Assassin")

    scene.fight("1.4").set("depth", "faces")
    assert (scene.heading, scene.rolling) == ("Assassin #5 at Knights #4", ("To hit", "4 dice, 3+"))
    scene.dice("6431")
    assert scene.rolling == ("To wound", "3 dice, 3+")
    scene.dice("642")
    assert scene.rolling == ("Armour", "1 die, 2+")
    scene.dice("2")
    assert (scene.heading, scene.rolling[1]) == ("Knights #4 at Warriors #1", "4 dice, 4+")
    scene.dice("6666", "6666")
    assert (scene.heading, scene.rolling[1]) == ("Knights #4, Warhorse at Warriors #1", "4 dice, 4+")
    scene.dice("6666", "6666", "1111").set("depth", "counts").misses()
    assert (scene.heading, scene.figure("Ld").value) == ("Break test: Warriors #1", 8)


def test_d_handgunners_need_sevens_against_shades():
    scene = sixth(Unit("shades", 5), Unit("handgunners", 10)).shoot("1.1", "0.1").set("depth", "faces")
    scene.take("Long range").choose("Cover", "soft -1")
    assert scene.figure("Hit").text == "7+"
    scene.dice("6665443211")
    assert scene.rolling == ("Then", "3 dice, 4+")
    scene.dice("452")
    assert scene.rolling == ("To wound", "2 dice, 3+")
    scene.dice("32")
    assert scene.play.prompt is None
    assert scene.apply().unit("0.1").models == 4
