"""Every row of the tunnel's state machine, its chances, and its house rules."""

import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from companion.battle.events import Draft
from companion.rules.errors import CompanionError
from companion.rules.mordheim import GAME, states
from companion.rules.mordheim.scatter import Marker
from companion.rules.showing.views import hand_over
from tests.hand_overs import Look, settle_both
from tests.rules.mordheim.warbands import (
    MERCENARIES,
    RUNNERS,
    SKAVEN,
    badges,
    carried,
    emerge,
    end_turn,
    figures,
    make,
    state_of,
    tunnelling,
    warnings,
)
from tests.scenes import Scene, ready


def why_not(scene, label):
    return next(b.why_not for b in GAME.buttons(scene.table, scene["0.7"]) if b.label == label)


def test_the_team_starts_underground_and_its_owner_is_asked_for_the_marker():
    scene = Scene(SKAVEN, MERCENARIES)
    assert state_of(scene, *RUNNERS) == ["underground", "underground"]
    assert "Tunnelling" in [badge.text for badge in GAME.side(scene.table, 0).badges]
    assert scene.battle.due() == hand_over(0, "deployment")
    Look(scene, 0).edit("tunnel-marker", spot="24,30").seal()
    assert scene.battle.due() is None


def test_with_no_team_nobody_is_asked_for_a_marker():
    assert Scene(MERCENARIES, MERCENARIES).battle.due() is None


@pytest.mark.parametrize("first", ["0", "1"])
def test_there_is_no_roll_in_the_owners_first_turn_and_none_in_the_opponents(first):
    scene = Scene(SKAVEN, MERCENARIES)
    Look(scene, 0).edit("tunnel-marker", spot="24,30").seal()
    scene.begin("next-turn").say(first)
    for _ in range(2 + int(first)):
        assert scene.play is None
        end_turn(scene)
    assert scene.battle.due().action == "dig"
    assert scene.table.seats[0].count("turns") == 2


def test_a_failed_roll_changes_nothing():
    scene = tunnelling().dice("3").apply()
    assert state_of(scene, *RUNNERS) == ["underground", "underground"]
    assert scene.play is None


def test_the_roll_comes_before_the_rout_test_and_recovery():
    scene = tunnelling().dice("1").apply()
    make(make(end_turn(scene), "out", "0.4", "0.5", "0.6"), "stunned", "0.2")
    end_turn(scene)
    assert scene.battle.draft.call.action == "dig"
    emerge(scene, "hit", "2").apply()
    assert (scene.battle.draft.call.action, state_of(scene, "0.2")) == ("rout", "stunned")
    scene.dice("11").apply()
    assert state_of(scene, "0.2") == "knocked-down"


@pytest.mark.parametrize("scatter", ["hit", "arrow"])
def test_a_misfire_is_a_mishap_whatever_the_scatter_die_shows(scatter):
    scene = tunnelling().dice("4").say(scatter, "misfire")
    assert scene.play.prompt.question == "Mishap: roll 1 die"


def test_a_house_rule_lets_a_hit_beat_the_misfire():
    scene = emerge(tunnelling(**{"hit-beats-misfire": True}), "hit", "misfire")
    assert scene.play.sections[0].plan.moved_to == (24, 30)


@pytest.mark.parametrize(
    ("dice", "end"),
    [
        (("hit", "10"), (24, 30)),
        (("arrow", "2", 90), (24, 32)),
        (("arrow", "10", 180), (14, 30)),
        (("arrow", "8", 300), (28, 23.072)),
    ],
)
def test_a_hit_leaves_the_marker_and_an_arrow_moves_it(dice, end):
    assert emerge(tunnelling(), *dice).play.sections[0].plan.moved_to == pytest.approx(end, abs=0.001)


def test_the_dice_come_before_the_reveal():
    scene = tunnelling().dice("4").say("arrow", "6", 0).apply()
    assert scene.battle.due() == hand_over(0, "emergence")
    assert Look(scene, 0).form("tunnel-marker").reveal_now


def test_the_arrow_can_be_set_again_without_losing_the_dice():
    scene = tunnelling().dice("4").say("arrow", "6", 0).take("Set the arrow again").say(180)
    assert scene.play.verdict.headline == "The marker scatters 6\" towards Bo's 9 o'clock"


def test_the_opponent_sets_the_arrow_from_his_own_side_since_he_does_not_know_the_spot():
    scene = tunnelling().dice("4").say("arrow", "6")
    assert (scene.play.prompt.seat, scene.play.prompt.question[:3]) == (1, "Bo,")
    Look(scene.say(90).apply(), 0).reveal("tunnel-marker")  # away from Bo, and so towards Ann
    assert "24\" from Ann's left and 24\" from Ann's edge" in scene.play.prompt.question


@pytest.mark.parametrize(
    ("spot", "arrow", "state"),
    [
        ("42,30", 0, "standing"),
        ("42.5,30", 0, "lost"),
        ("3,6", 270, "standing"),
        ("3,24", 120, "standing"),
        ("3,5", 270, "lost"),
    ],
)
def test_the_very_edge_is_on_the_table_and_beyond_it_the_team_is_lost(spot, arrow, state):
    assert state_of(emerge(tunnelling(spot), "arrow", "6", arrow).apply(), *RUNNERS) == [state, state]


def test_a_lost_team_is_no_casualty_and_is_back_for_the_next_battle():
    scene = end_turn(tunnelling().dice("4").say("hit", "misfire").dice("3").apply(), 2)
    assert scene.play is None
    assert states.rout_count(scene.table, 0) == (0, 3)
    assert carried(scene, 0, ready(SKAVEN)) == ready(SKAVEN)


def test_under_an_enemy_the_team_strikes_first_as_chargers():
    scene = emerge(tunnelling(), "hit", "2").say("enemy", "1.1").apply()
    scene.begin("fight", piece="1.1").defaults()
    assert "Gutter Runner #7 (charged, I5) strikes before him (I4)" in warnings(scene)


def test_a_runner_who_does_not_fit_stands_nearby():
    scene = emerge(tunnelling(), "hit", "2").say("enemy", "1.4").set("fit", 1)
    assert 'within 2"' in scene.play.verdict.detail
    scene.apply()
    assert (scene["0.7"].words("foes"), scene["0.8"].words("foes")) == (("1.4",), ())


@pytest.mark.parametrize(
    ("under", "told"),
    [
        ("open", 'One model replaces the marker, with the rest within 2" of him'),
        ("friend", "Place the team at the nearest edge of that model's base"),
        ("obstacle", "Place the team at the nearest edge of that obstacle"),
    ],
)
def test_anywhere_else_the_team_is_placed_and_may_charge(under, told):
    scene = emerge(tunnelling(), "hit", "2").say(under)
    assert scene.play.verdict.headline == told
    scene.apply()
    assert state_of(scene, *RUNNERS) == ["standing", "standing"]
    assert why_not(scene, "Charge") == why_not(scene, "Fight") == ""
    assert end_turn(scene, 2).play is None


@pytest.mark.parametrize(
    ("face", "state"), list(zip("123456", ["out"] * 2 + ["lost"] * 2 + ["standing"] * 2, strict=True))
)
def test_the_three_mishaps(face, state):
    scene = tunnelling().dice("4").say("arrow", "misfire").dice(face).apply()
    if scene.play:
        scene.apply()
    assert state_of(scene, *RUNNERS) == [state, state]


def test_a_cave_in_can_force_a_rout_test_at_once_and_kills_without_a_roll():
    scene = make(tunnelling(), "out", "0.9").dice("4").say("hit", "misfire").dice("1").apply()
    assert scene.battle.draft.call.action == "rout"
    scene.dice("66").apply().begin("aftermath", seat=0).dice("6").apply()
    assert [scene[each].word("fate") for each in (*RUNNERS, "0.9")] == ["dead", "dead", "lives"]


def test_a_team_that_the_opponent_placed_is_free_from_its_next_turn():
    scene = tunnelling().dice("4").say("hit", "misfire").dice("6").apply().set("spot", "3,40").apply()
    assert "Bo places the team 3\" from Bo's left and 8\" from Ann's edge." in scene.log[-1]
    assert badges(scene, "0.7") == ["Cannot move"]
    assert why_not(scene, "Fight") == ""
    assert why_not(end_turn(scene, 2), "Charge") == ""


def every_way(battle, answers=(), chance=Fraction(1)):
    """Each ending of the action under way with its chance, by giving every face of every die."""
    play = battle.replay(Draft(battle.draft.call, dict(answers)))
    if (prompt := play.prompt) is None:
        yield play, chance
        return
    faces = [option.id for option in prompt.options for _ in range(option.chances)] or list("123456")
    for face in [0] if prompt.kind == "bearing" else faces:
        share = 1 if prompt.kind == "bearing" else Fraction(1, len(faces))
        yield from every_way(battle, (*answers, (prompt.key, face)), chance * share)


def outcome(play):
    seat = play.table.seats[0]
    if seat.word("tunnel") == "rising":
        return "on target" if seat.words("scatter")[0] == "0" else "scattered"
    return seat.word("tunnel") or states.state(play.table.piece("0.7"))


def test_the_chance_of_having_come_up_by_each_turn():
    scene, below, emerged = tunnelling(), Fraction(1), []
    for turn in (2, 3, 4, 5):
        below *= sum(chance for play, chance in every_way(scene.battle) if outcome(play) == "underground")
        emerged.append(1 - below)
        if turn < 5:
            end_turn(scene.dice("1").apply(), 2)
    assert emerged == [Fraction(1, 2), Fraction(5, 6), Fraction(35, 36), 1]


def test_the_chances_once_it_comes_up():
    chances = Counter()
    for play, chance in every_way(tunnelling().battle):
        chances[outcome(play)] += chance
    stays = chances.pop("underground")
    assert {name: chance / (1 - stays) for name, chance in chances.items()} == {
        "on target": Fraction(5, 18),
        "scattered": Fraction(5, 9),
        "out": Fraction(1, 18),
        "lost": Fraction(1, 18),
        "astray": Fraction(1, 18),
    }


@pytest.mark.parametrize(
    ("marker", "chance"),
    [(Marker(24, 24), 0), (Marker(10, 38), 0), (Marker(0, 24), 5 / 9 / 2), (Marker(48, 48), 5 / 9 * 3 / 4)],
)
def test_the_chance_of_scattering_off_from_the_middle_an_edge_and_a_corner(marker, chance):
    assert marker.chance_off_table() == pytest.approx(chance)


@given(st.floats(0, 1), st.floats(0, 1), st.integers(12, 72), st.integers(12, 48))
def test_that_chance_agrees_with_trying_every_direction(across, up, width, depth):
    marker = Marker(across * width, up * depth, width, depth)
    ends = [marker.moved(inches, degrees) for inches in (2, 4, 6, 8, 10) for degrees in range(360)]
    off = sum(not end.on_table for end in ends) / len(ends)
    assert math.isclose(marker.chance_off_table(), 5 / 9 * off, abs_tol=0.005)


def test_the_private_map_has_the_rings_the_chances_and_a_table_size():
    look = Look(Scene(SKAVEN, MERCENARIES), 0)
    assert look.form("tunnel-marker").problems
    look.edit("tunnel-marker", spot="48,24")
    assert look.field("tunnel-marker", "spot").plan.rings == (2, 4, 6, 8, 10)
    assert look.form("tunnel-marker").status == (
        "On target 28% · scatters 56% · Mishap 17%",
        'Lost off the table from here: 27.8%, on a scatter of 2" or more.',
    )
    assert "0%" in look.edit("tunnel-marker", table="72x48").form("tunnel-marker").status[1]
    plan = look.edit("tunnel-marker", table="other", width=30, depth=22).field("tunnel-marker", "spot").plan
    assert (plan.width, plan.depth, plan.marker) == (30, 22, (30, 22))


def test_the_sealed_table_size_decides_what_is_off_the_table():
    scene = Scene(SKAVEN, MERCENARIES)
    Look(scene, 0).edit("tunnel-marker", table="72x48", spot="44,30", note="by the well").seal()
    emerge(end_turn(scene.begin("next-turn").say("0"), 2), "arrow", "6", 0).apply()
    assert "The marker ends 22\" from Ann's right and 18\" from Bo's edge." in scene.log
    assert any("by the well" in line for line in scene.log)


def test_an_open_marker_needs_no_envelope():
    scene = Scene(SKAVEN, MERCENARIES, **{"open-marker": True})
    assert Look(scene, 0).opened.held == ()
    scene.begin(scene.battle.due()).set("spot", "10,12.5").apply()
    assert scene.log[-1] == "Ann puts the tunnel marker 10\" from Ann's left and 12.5\" from Ann's edge."
    end_turn(scene.begin("next-turn").say("0"), 2).dice("4").say("arrow", "4", 270).apply()
    assert scene.play.sections[0].plan.moved_to == (10, 16.5)


def test_an_open_marker_can_be_typed():
    scene = Scene(SKAVEN, MERCENARIES).begin("place-marker", seat=0).set("width", 72)
    scene.set(next(f.key for f in scene.play.sections[0].figures if f.label == "From the left"), 70)
    assert scene.play.verdict.headline == "2\" from Ann's right and 24\" from Ann's edge"


def test_after_a_forgotten_pin_the_spot_is_declared_aloud():
    scene = Scene(SKAVEN, MERCENARIES)
    Look(scene, 0, pin="1234").edit("tunnel-marker", spot="24,30").seal()
    end_turn(scene.begin("next-turn").say("0"), 2).dice("4").say("hit", "2").apply()
    assert (
        not Look(scene, 0, aloud=True)
        .add("tunnel-marker", spot="20,30")
        .reveal("tunnel-marker")
        .shown[0]
        .verified
    )
    assert scene.play.sections[0].plan.moved_to == (20, 30)


@pytest.mark.parametrize("removed", [False, True])
def test_a_player_who_sealed_no_spot_points_to_one(removed):
    scene = Scene(SKAVEN, MERCENARIES)
    (Look(scene, 0).remove("tunnel-marker") if removed else Look(scene, 0)).seal()
    end_turn(scene.begin("next-turn").say("0"), 2).dice("4").say("arrow", "2", 180).apply()
    Look(scene, 0).reply() if removed else Look(scene, 0).reveal("tunnel-marker")
    assert "No position was sealed" in warnings(scene)
    assert scene.set("spot", "5,5").play.sections[0].plan.moved_to == (7, 5)


def test_both_players_can_tunnel():
    scene = Scene(SKAVEN, SKAVEN)
    for seat, spot in enumerate(("5,5", "40,40")):
        assert scene.battle.due() == hand_over(seat, "deployment")
        Look(scene, seat).edit("tunnel-marker", spot=spot).seal()
    emerge(end_turn(scene.begin("next-turn").say("0"), 2), "hit", "2").apply()
    assert state_of(scene, "0.7", "1.7") == ["standing", "underground"]
    assert end_turn(scene).battle.due().args == {"seat": 1}


def test_a_marker_that_never_came_up_is_shown_at_the_end():
    scene = tunnelling("7,9").dice("1").apply().begin("end").say("draw")
    assert '7" from the left and 9" from the near edge' in settle_both(scene)[0].shown[0].summary


def test_the_roll_says_where_its_table_comes_from():
    assert "taken from Warhammer 6th edition" in tunnelling().play.sections[0].notes[0]


def test_a_house_rule_replaces_the_table_and_its_last_score_holds():
    scene = tunnelling(emergence="6+, 5+")
    assert scene.play.sections[0].notes == ["The scores are your house rule."]
    needed = []
    for _ in range(3):
        needed.append(scene.play.sections[0].figures[0].value)
        end_turn(scene.dice("1").apply(), 2)
    assert needed == [6, 5, 5]


def test_the_table_is_pack_data():
    assert ready(SKAVEN).data["emergence"] == "4+, 3+, 2+, auto"
    edited = replace(ready(SKAVEN), data={"emergence": "2+"})
    assert figures(tunnelling(first=edited)) == ["On turn 2 it needs 2+"]


@pytest.mark.parametrize(("typed", "named"), [("4+, 7+", "7"), ("four", "four"), ("43", "43"), ("+", "+")])
def test_a_table_that_makes_no_sense_is_refused_by_name(typed, named):
    with pytest.raises(CompanionError, match=f"not “{named.replace('+', '[+]')}”"):
        Scene(SKAVEN, MERCENARIES, emergence=typed)
    scene = Scene(SKAVEN, MERCENARIES)
    with pytest.raises(CompanionError, match="emergence table"):
        scene.begin("house-rule", rule="emergence", value=typed)
    assert scene.table.house_rule("emergence") == ""
