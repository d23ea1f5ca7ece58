"""The worked examples of the rules, die for die."""

from tests.kill_teams import AVENGERS, BANSHEES, SCORPIONS, Firefight, duel, operative, troopers

SEVERE = "4,3+,3/4,Devastating 3,Piercing Crits 1,Punishing,Rending,Severe"


def test_e1_rending_cover_and_allocation():
    scene = Firefight(AVENGERS, SCORPIONS).engage("1.2").shoot("0.2", "1.2", cover=True).dice("6431", "52")
    assert scene.results == ["2 criticals, 1 hit", "2 saves"]
    assert scene.damage == 7
    assert scene.take("Let 2 criticals through").damage == 8
    scene.battle.undo()
    assert scene.apply().left("1.2") == 1
    assert "Injured" in scene.badges("1.2")


def test_e2_stacked_re_rolls():
    scene = duel(operative("4,3+,3/4,Balanced,Ceaseless,Lethal 5+,Rending"), operative(save=3, wounds=14))
    scene.shoot("0.1", "1.1").dice("2214").take("Ceaseless: the 2s").dice("51").take("Balanced: the 1").dice(
        "3"
    )
    new_one = [die for die in scene.play.sections[0].rows[0].dice if die.face == 1 and die.look == "miss"]
    assert [die.reroll for die in new_one] == [""]
    assert scene.dice("632").results == ["2 criticals, 1 hit", "1 critical, 1 save"]
    assert scene.apply().left("1.1") == 10
    assert scene.cp(0) == 3


def test_e3_locked_dice():
    scene = duel(operative("4,4+,3/5,Accurate 1,Punishing,Rending"), operative(save=5, wounds=12))
    assert scene.shoot("0.1", "1.1").dice("621", "531").results == ["1 critical, 2 hits", "1 save"]
    assert scene.apply().left("1.1") == 4
    assert "Injured" in scene.badges("1.1")


def test_e4_severe():
    scene = duel(operative(SEVERE), operative(save=3, wounds=14)).shoot("0.1", "1.1").dice("5432", "64")
    assert scene.results[0] == "1 critical, 2 hits"
    assert scene.apply().left("1.1") == 8
    assert "Injured" not in scene.badges("1.1")


def test_e5_obscured():
    scene = duel(operative(SEVERE), operative(save=3, wounds=14)).shoot("0.1", "1.1", obscured=True)
    assert scene.dice("6642", "421").results[0] == "2 hits"
    assert scene.apply().left("1.1") == 11


def test_e6_blast_piercing_and_hot():
    shooter = operative('4,3+,4/5,Blast 2",Hot,Piercing 1', wounds=8)
    scene = Firefight(troopers(shooter), troopers(operative(wounds=7), operative(save=5, wounds=7)))
    scene.engage("1.1").wounds("0.1", 3).shoot("0.1", "1.1", cover=True)
    assert scene.figure("hit") == "4+ (3+, injured)"
    scene.dice("6433", "4").take('Blast 2"').say("1.2").dice("5541", "2", "3")
    assert not scene.warnings
    scene.apply()
    assert [scene.left(piece) for piece in ("1.1", "1.2", "0.1")] == [3, 0, 0]
    assert "Injured" in scene.badges("1.1")


def test_e7_fight_cut_short():
    scene = Firefight(BANSHEES, SCORPIONS).fight("0.2", "1.2")
    assert scene.figure("their.hit") == "4+ (3+, Banshee Mask)"
    assert scene.dice("5432", "6431").results == ["1 critical, 2 hits", "2 criticals"]
    scene.say("strike-normal", "strike-critical", "strike-normal")
    assert scene.play.prompt is None
    scene.apply()
    assert (scene.left("0.2"), scene.left("1.2")) == (3, 0)


def test_e8_assist_brutal_shock_and_deferred_injury():
    scene = Firefight(SCORPIONS, troopers(operative(blade="4,4+,4/5", wounds=18))).wounds("1.1", 10)
    scene.fight("0.1", "1.1", their_assists="1")
    assert scene.figure("their.hit") == "3+ (4+, assisted)"
    assert scene.dice("54221", "6332").results == ["1 critical, 1 hit", "1 critical, 2 hits"]
    scene.take("Merciless Strikes").say("strike-critical")
    assert scene.results == ["1 hit", "1 critical, 1 hit"]
    assert scene.options == ["strike-critical", "strike-normal", "block-critical-0-1"]
    scene.say("block-critical-0-1").apply()
    assert (scene.left("0.1"), scene.left("1.1")) == (5, 2)
    assert "Injured" in scene.badges("1.1")
    assert "Injured" not in scene.badges("0.1")
