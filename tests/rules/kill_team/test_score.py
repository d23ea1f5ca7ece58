"""Victory points, and the secret choices that bear on them."""

import pytest
from msgspec.structs import replace

from companion.forces.packs import built_in
from companion.rules.kill_team.score import kills_needed
from companion.rules.playing.secrets import Private
from tests.hand_overs import Look, named, settle_both
from tests.kill_teams import AVENGERS, BANSHEES, MIXED, SCORPIONS, Firefight, team
from tests.scenes import Scene
from tests.secrecy import Twins

SECRET_TEAMS = {"secret-teams": True}
GRADES = {
    5: (1, 2, 3, 4, 5),
    6: (1, 2, 4, 5, 6),
    7: (1, 3, 4, 6, 7),
    8: (2, 3, 5, 6, 8),
    9: (2, 4, 5, 7, 9),
    10: (2, 4, 6, 8, 10),
    11: (2, 4, 7, 9, 11),
    12: (2, 5, 7, 10, 12),
    13: (3, 5, 8, 10, 13),
    14: (3, 6, 8, 11, 14),
}


def vp(scene):
    return scene.battle.game.progress(scene.table)["VP"]


def score(scene):
    return scene.battle.game.score(scene.table)


@pytest.mark.parametrize("size", GRADES)
def test_the_kill_grades(size):
    assert tuple(kills_needed(size, grade) for grade in range(1, 6)) == GRADES[size]


def test_the_kill_op_follows_the_casualties_and_the_lead_counts_at_the_end():
    scene = Firefight(AVENGERS, MIXED)
    assert [vp(scene.wounds(f"1.{n}", 0))[0] for n in (1, 2, 3)] == [0, 1, 2]
    assert vp(scene.wounds("1.3", 1)) == (1, 0)
    assert score(scene.begin("end")).headline == "Ann wins 2 to 0"


def test_the_most_is_21():
    scene = (
        Firefight(AVENGERS, MIXED)
        .begin("op", seat=0, op="crit", value=9)
        .begin("op", seat=0, op="tac", value=6)
    )
    for piece in scene.table.pieces(1):
        scene.wounds(piece.id, 0)
    assert vp(scene.begin("end").begin("primary", seat=0).say("kill")) == (21, 0)


def test_a_draw_and_a_concession():
    assert score(Firefight().begin("end")).headline == "A draw at 0 each"
    ahead = Firefight().begin("op", seat=0, op="crit", value=3)
    assert score(ahead.begin("concede", seat=0)).headline == "Bo wins: Ann concedes"


def test_the_tally_counts_wounds_lost():
    scene = Firefight(AVENGERS, MIXED).shoot("0.2", "1.2").dice("6666", "111").apply().wounds("0.2", 5)
    tallies = score(scene).tallies
    assert (tallies["0.2"], tallies["1.2"]) == (("8", "3"), ("0", "8"))


def test_the_primary_op_is_sealed_in_the_first_turning_point_and_counts_when_revealed():
    scene = Firefight(AVENGERS, MIXED).begin("op", seat=0, op="crit", value=5)
    look = Look(scene, 0).edit("tac-op", op="Envoy").edit("primary-op", op="crit")
    assert look.form("primary-op").why_not_reveal
    look.seal()
    assert vp(scene.begin("end")) == (5, 0)
    assert [button.label for button in score(scene).buttons] == ["Name Bo's primary op"]
    settle_both(scene)
    assert score(scene).headline == "Ann wins 8 to 0"
    assert "Ann reveals: Tac op: Envoy." in scene.log


def test_tac_ops_come_from_the_teams_archetypes():
    options = Look(Scene(BANSHEES, MIXED), 0).field("tac-op", "op").options
    assert {option.detail for option in options} == {"Seek & Destroy", "Recon"}


def test_operatives_and_then_equipment_are_revealed_together():
    scene = Scene(AVENGERS, MIXED, **SECRET_TEAMS)
    cards = ("striking-scorpion-exarch", *["dire-avenger-warrior"] * 6, "howling-banshee-warrior")
    look = Look(scene, 0).edit("operatives", cards=cards)
    look.edit("operatives", **{"striking-scorpion-exarch-1.loadout": "pistol-claw"}).seal()
    assert (scene.table.pieces(), scene.battle.due().args["seat"]) == ([], 1)
    Look(scene, 1).seal()
    assert sorted(piece.unit.datacard for piece in scene.table.pieces(0)) == sorted(cards)
    assert [piece.unit.choices for piece in scene.table.pieces(0) if piece.unit.choices] == [("pistol-claw",)]
    assert len(scene.table.pieces(1)) == 8

    Look(scene, 0).edit("equipment", taken=("rune-of-foresight",)).seal()
    assert not any("Foresight" in line for line in scene.log)
    Look(scene, 1).seal()
    assert scene.battle.due().args == {"seat": 0, "rule": "rune-of-foresight"}


def test_an_illegal_secret_team_is_explained_and_can_be_sealed():
    look = Look(Scene(AVENGERS, MIXED, **SECRET_TEAMS), 0).edit("operatives", cards=("dire-avenger-warrior",))
    assert any("Exarchs" in line for line in look.form("operatives").status)
    assert not look.form("operatives").problems


def test_nothing_public_depends_on_the_ops(tmp_path):
    with Twins(tmp_path, (AVENGERS, MIXED), (AVENGERS, MIXED)) as twins:
        twins.both(lambda scene: scene.begin("next").say("0"))
        twins.apart(
            lambda scene: Look(scene, 0).edit("tac-op", op="Envoy").edit("primary-op", op="tac").seal(),
            lambda scene: Look(scene, 0).seal(),
        )
        assert twins.play_on(seed=1, actions=12)


def test_nothing_public_depends_on_a_secret_team(tmp_path, themed):
    other = team(SCORPIONS, equipment=())
    with Twins(tmp_path, (BANSHEES, MIXED), (other, MIXED), **SECRET_TEAMS) as twins:
        twins.both(lambda scene: Look(scene, 0).seal())
        twins.compare_screens()
        twins.assert_unreadable("Executioner")
        twins.assert_unreadable("howling-banshees")


def test_the_choice_of_secret_teams_cannot_be_changed_in_mid_battle():
    hidden = Scene(AVENGERS, MIXED, **SECRET_TEAMS)
    hidden.begin("house-rule", rule="secret-teams", value=False)
    Look(hidden, 0).seal()
    Look(hidden, 1).seal()
    assert len(hidden.table.pieces()) == 16
    assert Scene(AVENGERS, MIXED).begin("house-rule", rule="secret-teams", value=True).battle.due() is None


def test_an_operative_who_brings_a_fifth_piece_of_equipment_does_so_in_secret_too():
    scene = Scene(AVENGERS, MIXED, **SECRET_TEAMS)
    held = tuple(Look(scene, 0).opened.held)
    pack = built_in("blades-of-khaine")
    limits = tuple(replace(limit, weights={"dire-avenger-exarch": 1}) for limit in pack.limits)
    private = Private(scene.table, 0, held, replace(pack, limits=limits))
    assert scene.battle.game.secrets.form(private, named(held, "equipment")).fields[0].most == 5
