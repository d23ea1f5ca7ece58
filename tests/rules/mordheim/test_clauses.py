"""Mordheim on the clause engine: what 1.0.0 wrote, what is refused, the quick modifier and the odds."""

import pytest
from msgspec.structs import replace

from companion.forces.checks import check_effect
from companion.odds.adviser import Matchup
from companion.odds.advisers import adviser
from companion.rules.building.force import Rule
from companion.rules.errors import CompanionError
from companion.rules.mordheim import GAME
from tests.hand_overs import settle_both
from tests.rules.mordheim.warbands import battle, end_turn, fight, figures, having, shot, tunnelling, warband


def gifted(entry, *clauses):
    unit = warband(entry).units[0]
    return replace(unit, rules=(*unit.rules, Rule("gift", "Gift", "A gift.", clauses=clauses)))


def modify(stat, **change):
    return {"op": "modify", "stat": stat, **change}


@pytest.mark.parametrize(
    ("effect", "shown"),
    [
        ({"when": "melee", "stats": {"S": 1}}, "Wound 3+"),
        ({"when": "ranged", "stats": {"S": 1}}, "Wound 4+"),
        ({"when": "charging", "hit": 1}, "Hit 4+"),
        ({"when": "first-round", "hit": 1}, "Hit 3+"),
        ({"weapon": "spear", "wound": 1}, "Wound 3+"),
        ({"weapon": "axe", "wound": 1}, "Wound 4+"),
        ({"piercing": 1}, "Save 6+"),
    ],
)
def test_an_effect_of_format_1_does_what_it_did(effect, shown):
    assert shown in figures(fight(having("warrior spear", **effect), "warrior heavy-armour"))


def test_a_first_round_effect_ends_with_the_round():
    scene = fight(having("warrior spear", when="first-round", hit=1), "warrior").dice("1").apply()
    assert "Hit 4+" in figures(end_turn(scene).begin("fight", piece="0.1").defaults())


@pytest.mark.parametrize(
    ("effect", "status"),
    [({"stats": {"M": 1}}, "applied"), ({"when": "melee", "stats": {"M": 1, "S": 1}}, "partly")],
)
def test_an_effect_that_nothing_read_is_left_to_the_players(effect, status):
    force = warband(having("warrior", **effect))
    assert GAME.card(force, force.units[0]).abilities[-1].status == status


@pytest.mark.parametrize(
    ("clause", "reason"),
    [
        ({"if": {"weapon": {"word": "axe"}}, "do": [{"op": "gain", "rules": "Fear"}]}, "knows no “weapon”"),
        ({"if": {"subject": {"role": "shot"}}, "do": [modify("Hit", by=1)]}, "nothing in that role"),
        ({"do": [{"op": "gain", "rules": "Tunnelling"}]}, "no rule called"),
        ({"do": [{"op": "forbid", "actions": "rout"}]}, "not honoured"),
        ({"on": "recovery", "do": [{"op": "prevent"}]}, "not honoured"),
    ],
)
def test_a_clause_that_would_do_nothing_is_refused(clause, reason):
    from companion.rules.effects.checking import Names

    with pytest.raises(CompanionError, match=reason):
        check_effect("mordheim", Rule("gift", "Gift", clauses=(clause,)), Names({}, {}, (), ()))


def test_a_rule_that_is_partly_applied_says_so_at_the_table():
    halves = {"do": [modify("Hit", by=-1), {"op": "by-hand", "text": "Roll for the smoke."}]}
    tag = fight(gifted("warrior spear", halves), "warrior").play.sections[0].tags[-1]
    assert (tag.name, tag.applied, tag.left) == ("Gift", False, "Roll for the smoke.")


def test_stats_that_depend_on_each_other_are_read_once():
    unit = gifted("warrior spear", {"do": [modify("S", to="subject.T+1"), modify("T", to="subject.S")]})
    assert "Wound 3+" in figures(fight(unit, "warrior"))


def test_a_rule_can_change_an_injury_roll_and_follow_a_kill():
    tough = gifted("warrior", {"on": "injury", "do": [modify("score", by=-1)]})
    proud = gifted(
        "warrior spear",
        {"on": "kill", "do": [{"op": "apply", "until": "battle", "do": [modify("Ld", by=1)]}]},
    )
    scene = fight(proud, tough).dice("4", "4", "5")
    assert scene.play.verdict.headline == "Stunned"
    scene.set("injury.normal.0", "6").apply()
    assert [effect.name for effect in scene.table.effects("0.1")] == ["Gift"]


@pytest.mark.parametrize(
    ("heading", "gift", "piece", "asks"),
    [("A ward", "1", "1.1", "Ward save"), ("A special rule", "5", "1.1", "Injury")],
)
def test_a_quick_modifier_protects(heading, gift, piece, asks):
    scene = battle("warrior spear", "warrior").begin("modifier", piece=piece).set("stat", heading)
    scene.select("Gives", gift).apply().begin("fight", piece="0.1").say("1.1").dice("4", "4")
    assert scene.play.prompt.question.startswith(asks)
    assert scene.dice("4", *"1" * (asks != "Injury")).play.verdict.headline == "Knocked down"


def test_a_quick_modifier_gives_a_re_roll():
    scene = battle("warrior spear", "warrior").begin("modifier", piece="0.1").set("stat", "A re-roll").apply()
    assert (
        scene.begin("fight", piece="0.1")
        .say("1.1")
        .dice("1")
        .play.prompt.question.startswith("Re-roll misses")
    )


def test_the_odds_follow_a_standing_rule_and_name_those_that_they_cannot():
    def forecast(*clauses):
        table = battle("marksman bow", gifted("warrior", *clauses)).table
        return adviser("mordheim").forecast(table, Matchup("0.1", "1.1", "ranged"))

    plain, warded = forecast({"do": [modify("M", by=1)]}), forecast({"do": [modify("Ward", to=4)]})
    assert warded.measures[0].value == pytest.approx(plain.measures[0].value / 2)
    assert "Gift" not in str(warded)
    assert "Gift" in str(
        forecast({"on": "hit", "do": [{"op": "roll", "least": 5, "then": [{"op": "prevent"}]}]})
    )
    assert "Gift" in str(forecast({"if": {"ask": "In the dark"}, "do": [modify("Ward", to=4)]}))


def test_the_save_against_a_critical_is_one_die():
    scene = shot("marksman bow", "warrior light-armour").dice("4", "6", "1")
    assert scene.play.prompt.question == "Armour: roll 1 die"


def test_nobody_is_left_to_roll_for_after_a_cave_in():
    scene = tunnelling().dice("6").say("hit", "misfire").dice("1").apply().begin("end").say("1")
    settle_both(scene)
    score = GAME.score(scene.table)
    assert ("Lost for good", "2", "0") in score.lines
    assert score.tallies["0.7"][-1] == "Dead"
