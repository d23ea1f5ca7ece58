"""The fifteen Aspect Techniques: each applies when it should, not otherwise, and within its limit."""

import pytest

from tests.kill_teams import AVENGERS, BANSHEES, MIXED, SCORPIONS, Firefight, operative, team, troopers

SPENT = "used this turning point"

# In the mixed team every technique serves once a turning point.
BANSHEE, OTHER_BANSHEE, SCORPION, OTHER_SCORPION, AVENGER, OTHER_AVENGER = (
    f"0.{number}" for number in (2, 3, 4, 5, 7, 8)
)


@pytest.fixture
def scene():
    return (
        Firefight(team(MIXED, equipment=())).engage("1.1", "1.2").begin("pass", seat=0).begin("pass", seat=1)
    )


def test_the_slicing_hurricane(scene):
    scene.use(AVENGER, "the-slicing-hurricane")
    assert 'Reposition, up to 7"' in scene.log[-1]
    assert "The Slicing Hurricane" in scene.shoot(AVENGER, "1.1").tags
    assert "1 AP left" in scene.dice("1111").apply().badges(AVENGER)
    assert scene.button(OTHER_AVENGER, "The Slicing Hurricane").why_not == SPENT
    assert scene.button(BANSHEE, "The Slicing Hurricane") is None
    unarmed = Firefight(team(AVENGERS, loadout="shimmershield-diresword")).expend("1.1")
    assert "no weapon" in unarmed.button("0.1", "The Slicing Hurricane").why_not


def test_the_slicing_hurricane_holds_both_of_an_exarchs_shots():
    scene = Firefight(AVENGERS).use("0.1", "the-slicing-hurricane")
    for _ in range(2):
        assert "The Slicing Hurricane" in scene.shoot("0.1", "1.1").tags
        assert not scene.warnings
        scene.dice("1111").apply()
    assert "0 AP left" in scene.badges("0.1")


def test_death_of_a_thousand_blades(scene):
    assert "Death of a Thousand Blades" not in scene.shoot(SCORPION, "1.1").available
    scene.cancel().shoot(AVENGER, "1.1").take("Death of a Thousand Blades").dice("3111", "111")
    scene.take('Torrent 2"').say("1.2").dice("3311", "111")
    assert 'Torrent 2"' not in scene.available
    scene.apply()
    assert (scene.left("1.1"), scene.left("1.2")) == (9, 6)
    assert scene.shoot(OTHER_AVENGER, "1.1").why_not("Death of a Thousand Blades") == SPENT


def test_vigilance_of_the_avenger(scene):
    assert scene.shoot(AVENGER, "1.1").dice("5111").results[0] == "1 hit"
    assert scene.take("Vigilance").results[0] == "1 critical"
    assert scene.dice("111").apply().shoot(OTHER_AVENGER, "1.1").why_not("Vigilance") == SPENT
    pistol = Firefight(team(AVENGERS, loadout="pistol-diresword")).shoot("0.1", "1.1")
    assert "Vigilance of the Avenger" not in pistol.available


def test_unstinting_immovable(scene):
    assert "Unstinting, Immovable" not in scene.shoot("1.1", AVENGER).dice("3333", "441").available
    assert "Unstinting, Immovable" not in scene.cancel().shoot("1.1", BANSHEE).dice("3333", "111").available
    scene.cancel().shoot("1.1", AVENGER).dice("3311", "111").take("Unstinting").apply()
    assert scene.left(AVENGER) == 5
    assert scene.shoot("1.2", OTHER_AVENGER).dice("3311", "111").why_not("Unstinting") == SPENT


def test_raging_heat_of_the_dying_flame(scene):
    scene.wounds(AVENGER, 3).use(AVENGER, "raging-heat-of-the-dying-flame")
    assert (scene.stats(AVENGER)["Move"], scene.stats(AVENGER)["Fists Hit"]) == ('7"', "3+")
    assert {"Injured", "Raging Heat of the Dying Flame"} <= set(scene.badges(AVENGER))
    assert scene.button(OTHER_AVENGER, "Raging Heat of the Dying Flame").why_not == SPENT
    assert scene.next().fight("1.1", AVENGER).figure("their.hit") == "3+"
    assert scene.cancel().shoot(AVENGER, "1.1").figure("hit") == "4+ (3+, injured)"
    assert scene.take("Raging Heat").figure("hit") == "3+"
    assert "Raging Heat of the Dying Flame" not in scene.cancel().shoot(OTHER_AVENGER, "1.1").available


def kill(scene, piece, target):
    """With one normal strike, which no other rule is waiting for."""
    return scene.wounds(target, 3).fight(piece, target).set("their.atk", 0).set("atk", 1).dice("4")


def test_the_woe(scene):
    assert "The Woe" not in kill(scene, BANSHEE, "1.1").available
    scene.cancel().act(BANSHEE, "charge")
    assert "The Woe" not in scene.fight(BANSHEE, "1.2").dice("4111", "1111").available
    kill(scene.cancel(), BANSHEE, "1.1").take("The Woe").apply()
    assert 'a free Charge with what is left of its 9"' in scene.log[-1]
    assert "1 AP left" in scene.badges(BANSHEE)
    assert "Fight has been done" in scene.button(BANSHEE, "Fight").why_not
    assert kill(scene.act(OTHER_BANSHEE, "charge"), OTHER_BANSHEE, "1.2").why_not("The Woe") == SPENT


def test_rain_of_tears(scene):
    scene.act(BANSHEE, "charge").fight(BANSHEE, "1.1").dice("6411", "6551").say("strike-normal")
    assert "Rain of Tears" not in scene.available
    scene.set("step.1", "strike-critical").take("Rain of Tears").apply()
    assert (scene.left(BANSHEE), scene.left("1.1")) == (8, 6)
    assert any('a free Fall Back of up to 3"' in line for line in scene.log)
    scene.fight(OTHER_BANSHEE, "1.2").dice("6411", "6551").say("strike-critical")
    assert scene.why_not("Rain of Tears") == SPENT
    scene.cancel().next().fight("1.2", BANSHEE).dice("1111", "6111")
    assert "Rain of Tears" not in scene.available


def test_rain_of_tears_dashes_after_a_kill_and_is_spent_even_if_the_move_is_stopped(scene):
    scene.wounds("1.1", 6).fight(BANSHEE, "1.1").dice("6111", "1111").take("Rain of Tears")
    assert any("a free Dash" in line for line in scene.play.lines)
    scene.set("free.rain-of-tears", "stay").apply()
    assert not any("a free" in line for line in scene.log)
    assert scene.button(0, "Rain of Tears").why_not == SPENT


def test_rain_of_tears_moves_two_inches_in_a_counteraction(scene):
    scene.engage(BANSHEE).expend_all(0).fight(BANSHEE, "1.1").dice("6111", "1111").take("Rain of Tears")
    assert any('Fall Back of up to 2"' in line for line in scene.play.lines)


def test_rain_of_tears_in_the_later_version_needs_a_survivor():
    scene = Firefight(team(BANSHEES, version="later")).wounds("1.1", 6)
    assert "Rain of Tears" not in scene.fight("0.2", "1.1").dice("6111", "1111").available
    assert "Rain of Tears" in scene.set("target", "1.2").available


def test_acrobatic(scene):
    scene.use(BANSHEE, "acrobatic").say("charge")
    assert 'Charge, up to 7"' in scene.log[-1]
    assert scene.badges(BANSHEE) == ["Engage", "2 AP left"]
    assert scene.button(OTHER_BANSHEE, "Acrobatic").why_not == SPENT
    assert scene.button(SCORPION, "Acrobatic") is None


def test_scream_that_steals(scene):
    assert "Scream-that-Steals" not in scene.fight("1.1", BANSHEE).dice("6111", "4111").available
    scene.cancel().fight("1.1", BANSHEE).dice("4411", "6411").take("Scream-that-Steals")
    assert (scene.play.prompt.seat, scene.options) == (0, ["block-critical-0-1", "block-normal-0-1"])
    assert scene.say("block-normal-0-1").play.prompt.seat == 1
    assert scene.results == ["1 hit", "1 critical"]
    scene.apply().fight(OTHER_BANSHEE, "1.2").dice("6411", "5511")
    assert scene.why_not("Scream-that-Steals") == SPENT


def test_scream_that_steals_leaves_an_attacker_its_first_turn(scene):
    scene.fight(BANSHEE, "1.1").dice("4411", "5511").take("Scream-that-Steals")
    assert (scene.results, scene.play.prompt.seat) == (["1 hit", "1 hit"], 0)


def test_shriek_that_kills(scene):
    assert "Shriek-that-Kills" not in scene.shoot(SCORPION, "1.1").available
    scene.cancel().shoot(BANSHEE, "1.1", cover=True).take("Shriek-that-Kills").dice("633311", "111")
    assert 'Torrent 1"' in scene.available
    assert scene.apply().left("1.1") == 7
    assert "Stunned" in scene.badges("1.1")
    assert scene.shoot(OTHER_BANSHEE, "1.1").why_not("Shriek-that-Kills") == SPENT


@pytest.mark.parametrize(("version", "dice"), [("", 6), ("later", 5)])
def test_shriek_that_kills_is_the_default_of_an_exarch_with_no_gun(version, dice):
    scene = Firefight(team(BANSHEES, loadout="mirrorswords", version=version))
    assert scene.shoot("0.1", "1.1").play.prompt.dice == dice


def test_patient_stalk_sudden_blow(scene):
    scene.use(SCORPION, "patient-stalk-sudden-blow").say("1.1").dice("5").apply()
    assert scene.left("1.1") == 7
    assert scene.badges(SCORPION) == ["Conceal", "2 AP left"]
    assert "Conceal" in scene.shoot(SCORPION, "1.1").warnings
    assert scene.cancel().button(OTHER_SCORPION, "Patient Stalk, Sudden Blow").why_not == SPENT
    scene.next().begin("activate", piece=SCORPION).engage(SCORPION)
    assert scene.button(SCORPION, "Patient Stalk, Sudden Blow").why_not == "only on Conceal"


def test_strike_and_fade(scene):
    scene.act(SCORPION, "charge")
    assert "Strike and Fade" not in scene.fight(SCORPION, "1.1").dice("1111", "1111").available
    kill(scene.cancel(), SCORPION, "1.1").take("Strike and Fade").apply()
    assert scene.badges(SCORPION) == ["Conceal", "1 AP left"]
    assert "takes a Conceal order" in scene.log[-2]
    assert 'a free Dash of up to 3"' in scene.log[-1]
    assert kill(scene, OTHER_SCORPION, "1.2").why_not("Strike and Fade") == SPENT


def test_strike_and_fade_works_when_retaliating_but_not_when_shooting(scene):
    scene.engage(SCORPION).wounds("1.1", 3)
    assert "Strike and Fade" not in scene.shoot(SCORPION, "1.1").dice("4444", "111").available
    scene.cancel().fight("1.1", SCORPION).dice("1111", "4111").take("Strike and Fade").apply()
    assert scene.badges(SCORPION) == ["Conceal", "Ready"]
    assert not scene.button(SCORPION, "Dash").why_not


def test_scorpions_eye(scene):
    assert "not a valid target" in scene.shoot(SCORPION, "1.3", cover=True).warnings
    assert not scene.take("Scorpion's Eye").warnings
    assert scene.dice("1111").apply().shoot(OTHER_SCORPION, "1.3").why_not("Scorpion's Eye") == SPENT
    twins = Firefight(team(SCORPIONS, loadout="twin-pistols-chainswords")).shoot("0.1", "1.1")
    assert "Scorpion's Eye" not in twins.available


def test_merciless_strikes(scene):
    assert "Merciless Strikes" not in scene.fight("1.1", SCORPION).dice("4411", "6111").available
    assert "Merciless Strikes" not in scene.cancel().fight(SCORPION, "1.1").dice("4411", "4411").available
    scene.cancel().fight(SCORPION, "1.1").dice("6111", "4111").take("Merciless Strikes").say(
        "strike-critical"
    )
    assert scene.apply().left(SCORPION) == 8
    assert scene.fight(OTHER_SCORPION, "1.2").dice("6111", "4111").why_not("Merciless Strikes") == SPENT


def test_merciless_strikes_is_not_spent_without_a_critical_strike(scene):
    scene.fight(SCORPION, "1.1").dice("6111", "4111").take("Merciless Strikes").say(
        "block-critical-0-1"
    ).apply()
    assert not scene.button(0, "Merciless Strikes").why_not


def test_one_with_the_gloom():
    scene = Firefight(MIXED, troopers(operative("4,3+,3/4,Seek"))).use(SCORPION, "one-with-the-gloom")
    assert scene.button(OTHER_SCORPION, "One with the Gloom").why_not == SPENT
    assert "One with the Gloom" in scene.next().shoot("1.1", SCORPION, cover=True, vantage="1").warnings
    assert not scene.set("cover", False).warnings
    assert not scene.cancel().expend(SCORPION).shoot("1.1", SCORPION, cover=True).warnings


# The limits that they share


def test_one_technique_in_an_activation():
    scene = Firefight(AVENGERS).shoot("0.1", "1.1").take("Death of a Thousand Blades")
    assert scene.why_not("Vigilance") == "one Aspect Technique in an activation"
    assert scene.dice("1111").apply().shoot("0.1", "1.1").why_not("Vigilance")
    assert "Vigilance of the Avenger" in scene.cancel().shoot("0.2", "1.1").available


@pytest.mark.parametrize(("own_only", "again"), [(False, False), (True, True)])
def test_one_technique_in_an_enemy_activation_too(own_only, again):
    scene = Firefight(AVENGERS, troopers(operative('4,3+,3/4,Torrent 1"')), own_activations=own_only)
    scene.shoot("1.1", "0.2").dice("3111", "111").take("Unstinting").take("Torrent").say("0.3").dice(
        "3111", "111"
    )
    assert ("Unstinting, Immovable" in scene.available) == again


def test_a_single_aspect_team_uses_each_twice_a_turning_point():
    scene = Firefight(AVENGERS)
    for piece in ("0.2", "0.3"):
        scene.shoot(piece, "1.1").take("Vigilance").dice("1111").apply()
    assert scene.shoot("0.4", "1.1").why_not("Vigilance") == SPENT
    assert "Vigilance of the Avenger" in scene.cancel().next().shoot("0.4", "1.1").available


def test_casualties_do_not_make_a_team_single_aspect(scene):
    for number in range(1, 7):
        scene.wounds(f"0.{number}", 0)
    scene.shoot(AVENGER, "1.1").take("Vigilance").dice("1111").apply()
    assert scene.shoot(OTHER_AVENGER, "1.1").why_not("Vigilance") == SPENT
    assert scene.cancel().button(0, "Acrobatic").why_not == "no Howling Banshee is left"
