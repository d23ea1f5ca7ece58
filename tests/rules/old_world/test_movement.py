import pytest

from tests.armies import Unit, old_world

TROOPS, WOLVES, GHOULS = Unit("state-troops", 20), Unit("dire-wolves"), Unit("crypt-ghouls")


def bar(scene):
    return [(button.group, button.label) for button in scene.battle.game.banner(scene.table).buttons]


def asked(scene):
    return scene.play.prompt.seat, [option.id for option in scene.play.prompt.options]


# Vanguard


def test_vanguard_is_offered_after_deployment_to_those_that_have_it():
    assert ("", "Vanguard moves") not in bar(old_world(GHOULS, TROOPS))
    scene = old_world([GHOULS, WOLVES], TROOPS)
    assert ("", "Vanguard moves") in bar(scene)
    assert 'Dire Wolves #2: up to 9", no march' in scene.begin("vanguard").play.sections[0].notes
    assert asked(scene) == (0, ["0.2"]) and scene.play.prompt.kind == "piece"
    assert ("", "Vanguard moves") not in bar(scene.apply())


def test_the_winner_of_the_roll_off_moves_first_and_the_sides_alternate():
    scene = old_world([WOLVES] * 3, [WOLVES] * 2).begin("vanguard").dice("44", "26")
    assert asked(scene) == (1, ["1.1", "1.2"])
    assert asked(scene.say("1.2")) == (0, ["0.1", "0.2", "0.3"])
    assert asked(scene.say("0.1")) == (1, ["1.1"])
    assert asked(scene.set("none.2", True).say("0.3")) == (0, ["0.2"])


@pytest.mark.parametrize("first", [0, 1])
def test_a_unit_that_moved_cannot_charge_in_its_first_turn(first):
    scene = (
        old_world([WOLVES, WOLVES], TROOPS)
        .begin("vanguard")
        .say("0.1")
        .set("none.1", True)
        .apply()
        .begin("begin", seat=first)
    )
    if first:
        scene.begin("next-turn")
    assert not scene.button("0.2", "Charge").why_not
    assert "Vanguard" in scene.button("0.1", "Charge").why_not and scene.charge().warnings
    scene.battle.cancel()
    assert not scene.begin("next-turn").button("0.1", "Charge").why_not
    assert "Vanguard" not in scene.badges("0.1")


def test_scouts_and_ranks_joined_by_a_slower_character_have_no_vanguard():
    scene = old_world([Unit("dire-wolves", rules=["Scouts"]), WOLVES, Unit("vampire-count")], TROOPS)
    scene.begin(scene.button("0.1", "Deployed as Scouts").call).begin("join", piece="0.3").say("0.2")
    assert ("", "Vanguard moves") not in bar(scene)


# Reserve Move


def shooting_phase(scene):
    while scene.table.word("phase") != "shooting":
        scene.begin("next-phase")
    return scene


def test_a_reserve_move_is_asked_for_as_its_own_shooting_phase_ends():
    scene = old_world([GHOULS, Unit("skeleton-warriors")], TROOPS).begin("begin", seat=0)
    assert ("Reserve Move", "Crypt Ghouls #1") not in bar(scene)
    assert ("Reserve Move", "Crypt Ghouls #1") in bar(shooting_phase(scene))
    assert scene.begin("next-phase").offers == ["Crypt Ghouls #1"]
    assert 'Crypt Ghouls #1: Reserve Move, up to 5", no march.' in scene.take("Crypt").apply().log
    assert shooting_phase(scene.begin("next-turn")).begin("next-phase").play is None


@pytest.mark.parametrize(
    ("action", "asked_for"), [("moved", True), ("charged", False), ("marched", False), ("flee", False)]
)
def test_a_unit_that_charged_marched_or_fled_has_none(action, asked_for):
    scene = old_world(GHOULS, TROOPS).begin("begin", seat=0).begin(action, piece="0.1")
    assert bool(shooting_phase(scene).begin("next-phase").play) == asked_for


def test_most_of_the_models_must_have_the_rule():
    scene = old_world([GHOULS, Unit("vampire-count")], TROOPS).begin("join", piece="0.2").say("0.1")
    assert not scene.begin("begin", seat=0).button("0.1", "Reserve Move").why_not
    assert "Most" in scene.begin("models", piece="0.1", value=1).button("0.1", "Reserve Move").why_not


# Terrain


def test_each_model_tests_for_each_dangerous_feature_with_no_armour_save():
    scene = old_world(Unit("empire-knights"), TROOPS).begin("terrain", piece="0.1").put("Features crossed", 2)
    assert scene.rolling == ("Test", "10 dice, a 1 fails")
    assert scene.say(2).apply().unit("0.1").models == 3


def test_move_through_cover_rerolls_the_ones_and_regeneration_still_works():
    scene = old_world(GHOULS, TROOPS).begin("terrain", piece="0.1").set("depth", "faces").dice("1112345666")
    assert scene.dice("114").rolling == ("Regeneration", "2 dice, 6+")
    assert scene.dice("61").apply().unit("0.1").models == 9


def in_a_wood(scene):
    return scene.begin("terrain", piece="0.1").set("dangerous", False).take("Ends its move").apply()


def test_terrain_slows_all_but_those_who_move_through_cover():
    assert in_a_wood(old_world(TROOPS, TROOPS)).stat("0.1", "M") == "3"
    assert in_a_wood(old_world(GHOULS, TROOPS)).stat("0.1", "M") == "5"


def test_terrain_disrupts_close_order_but_not_open_order():
    assert "Ranks" not in in_a_wood(old_world(TROOPS, TROOPS)).fight().misses().result(0)
    assert in_a_wood(old_world(GHOULS, TROOPS)).fight().misses().result(0)["Ranks"] == 1


def test_a_marching_column_is_warned_against_charging():
    scene = old_world(TROOPS, TROOPS).begin("reform", piece="0.1").say(3).apply()
    assert "Column" in scene.badges("0.1") and "column" in scene.charge().warnings[0]
