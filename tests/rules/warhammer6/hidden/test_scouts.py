import pytest

from tests.hand_overs import Look
from tests.hiding import REVEALED, SHADES, banner, raiders
from tests.scenes import Scene

THEIR_SHADES = "1.3"


def placing(enemy="empire/muster"):
    return Scene(raiders(), enemy).begin("scouts")


def conditions(scene):
    return [control.label for control in scene.play.sections[-1].controls]


def test_scouts_wait_for_the_secret_deployment_which_may_add_to_them():
    scene = Scene(raiders("assassin"), "empire/muster")
    assert banner(scene, "Deploy Scouts").why_not
    Look(scene, 0).edit("Assassin", way="scout").seal()
    Look(scene, 1).seal()
    assert not banner(scene, "Deploy Scouts").why_not
    scene.begin("scouts").say("home", "forward").apply()
    assert (scene[SHADES].flag("scouted"), scene[REVEALED].flag("scouted")) == (False, True)
    assert banner(scene, "Deploy Scouts") is None


def test_an_assassin_deployed_in_the_open_is_not_asked_to_scout():
    scene = Scene(raiders("assassin"), "empire/muster")
    Look(scene, 0).edit("Assassin", way="table").seal()
    Look(scene, 1).seal()
    assert scene.begin("scouts").say("forward").play.prompt is None


def test_armies_without_scouts_are_not_offered_the_step():
    assert banner(Scene("empire/muster", "empire/muster"), "Deploy Scouts") is None


def test_with_scouts_on_one_side_there_is_no_roll_off_and_forward_has_three_conditions():
    scene = placing().say("forward")
    assert conditions(scene) == [
        'At least 10" from the enemy',
        "Out of every enemy's sight",
        "In or behind terrain",
    ]
    assert scene.apply().log == ["Shades #3: deployed forward as Scouts."]


def test_in_their_own_zone_there_are_no_conditions():
    scene = placing().say("home")
    assert conditions(scene) == []
    assert scene.apply().log == ["Shades #3: deployed last, in their own zone."]


@pytest.mark.parametrize("condition", ["distance", "unseen", "terrain"])
def test_a_broken_condition_is_warned_of_and_logged(condition):
    scene = placing().say("forward").set(f"{condition}.{SHADES}", False)
    (warning,) = scene.play.sections[-1].warnings
    assert scene.apply().log[-1] == warning


@pytest.mark.parametrize(
    ("dice", "winner", "choice", "first"),
    [("52", 0, "first", 0), ("52", 0, "second", 1), ("16", 1, "first", 1), ("33 16", 1, "second", 0)],
)
def test_the_higher_roller_chooses_who_places_first_and_ties_are_rolled_again(dice, winner, choice, first):
    scene = placing(raiders()).dice(*dice.split())
    assert scene.play.prompt.seat == winner
    assert scene.say(choice).play.prompt.seat == first
    assert scene.say("forward").play.prompt.seat == 1 - first


def test_those_placed_second_keep_ten_inches_from_the_first():
    scene = placing(raiders()).dice("52").say("first", "home", "home")
    assert conditions(scene) == ['At least 10" from enemy Scouts']
    scene.set(f"scouts.{THEIR_SHADES}", False).apply()
    assert scene.log[-1] == 'Scouts must be: at least 10" from enemy Scouts.'
