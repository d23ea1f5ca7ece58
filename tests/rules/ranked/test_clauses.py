"""Rules that a player writes, or that the first release stored, in both ranked games."""

import pytest
from msgspec.structs import replace

from companion.forces.packs import built_in
from companion.odds.adviser import Matchup
from companion.odds.advisers import adviser
from companion.rules.building.force import Profile, Rule, Weapon
from companion.rules.building.recruit import force_of
from companion.rules.games import game
from tests.armies import PACKS, Field
from tests.army_scenes import CAST

LORD, FOOT = CAST["lord"], CAST["foot"]
BOW = Weapon("bow", "Bow", "ranged", {"R": '24"', "S": "3"})
both_games = pytest.mark.parametrize("game_id", PACKS)


def field(game_id, ours, theirs=LORD, army_rules=()):
    pack = built_in(PACKS[game_id][1])
    first, second = (force_of(pack, f"army-{n}", f"Army {n}", [u]) for n, u in enumerate((ours, theirs)))
    return Field(replace(first, rules=tuple(army_rules)), second)


def unapplied(scene):
    return [tag.name for section in scene.play.sections for tag in section.tags if not tag.applied]


@both_games
def test_an_effect_on_a_weapon_rule_holds_for_that_weapon(game_id):
    sword = Weapon("sword", "Sword of Might", "melee", {"S": "S"}, ("Mighty",))
    mighty = Rule("mighty", "Mighty", kind="weapon", effect={"stats": {"S": 1}})
    scene = field(game_id, replace(LORD, weapons=(sword,), glossary=(mighty,))).fight()
    assert scene.figure("Wound").text == "3+"
    assert unapplied(scene) == []


@both_games
def test_an_effect_on_an_army_rule_holds_for_its_units_and_not_the_enemys(game_id):
    blessed = Rule("blessed", "Blessed", kind="faction", effect={"ward": 5})
    scene = field(game_id, LORD, army_rules=[blessed])
    assert [scene.unit(each).fighter().ward.value for each in ("0.1", "1.1")] == [5, 7]


@both_games
def test_a_first_round_effect_ends_with_the_first_round(game_id):
    eager = Rule("eager", "Eager", effect={"stats": {"A": 2}, "when": "first-round"})
    scene = field(game_id, replace(LORD, rules=(eager,)), replace(LORD, profiles=CAST["man"].profiles))
    assert scene.fight().figure("Attacks").value == 3
    assert scene.misses().apply().fight().figure("Attacks").value == 1


@both_games
def test_a_rule_that_is_applied_is_not_also_listed_as_left_out(game_id):
    armour = Rule("dead-ard", "Dead 'Ard Armour", "Heavy armour, +1 T.", "item", effect={"stats": {"T": 1}})
    scene = field(game_id, LORD, replace(LORD, rules=(armour,))).fight()
    assert (scene.figure("Wound").text, unapplied(scene)) == ("5+", [])
    assert [tag.applied for tag in scene.card("1.1").abilities] == [True]


@both_games
def test_a_volley_names_only_the_unapplied_rules_that_bear_on_it_and_the_ward_first(game_id):
    texts = {
        "Drilled": "May redress its ranks before it moves.",
        "Lore of Bogs": "May swap one spell for another.",
        "Duellist": "+1 to hit in a challenge.",
        "Thick Fog": "Enemy shots at this unit are -1 to hit.",
        "Talisman": "Gives a 5+ ward save.",
    }
    target = replace(FOOT, rules=tuple(Rule(name.lower(), name, text) for name, text in texts.items()))
    scene = field(game_id, replace(FOOT, weapons=(BOW,)), target).shoot()
    assert unapplied(scene) == ["Talisman", "Thick Fog"]
    assert scene.figure("Ward").text == "none"


@both_games
def test_a_modifier_gives_a_ward_ap_a_reroll_or_a_rule(game_id):
    def give(piece, what, gift):
        scene.begin("modifier", piece=piece).choose("Changes", what).choose("Gives", gift).apply()

    scene = field(game_id, LORD, replace(LORD, gear=("Full plate armour",))).onward("begin", seat=0)
    usual = scene.fight().figure("Save").value
    scene.battle.cancel()
    give("1.1", "A ward save", "its ward save becomes 5")
    give("0.1", "AP", "what its attacks take off armour +1")
    give("0.1", "A re-roll", "re-roll misses")
    give("0.1", "A rule", "gain Killing Blow")
    scene.fight().set("depth", "faces")
    assert (scene.figure("Ward").text, scene.figure("Save").value) == ("5+", usual + 1)
    assert scene.dice("1").rolling == ("Re-roll", "1 die, 4+")
    assert scene.dice("4", "6", "4").play.table.piece("1.1").word("fate") == "destroyed"


@both_games
def test_the_odds_follow_a_standing_clause_and_name_one_that_rolls(game_id):
    def odds(*clauses):
        target = replace(CAST["man"], rules=(Rule("charm", "Charm", clauses=clauses),))
        scene = field(game_id, replace(CAST["man"], weapons=(BOW,)), target)
        return adviser(game_id).forecast(scene.table, Matchup("0.1", "1.1", "ranged", "bow"))

    warded = odds({"do": [{"op": "modify", "stat": "Ward", "to": 4}]})
    assert (warded.measures[0].value, warded.notes) == (pytest.approx(1 / 2 * 1 / 2 * 1 / 2), ())
    shrug = {"op": "roll", "least": 6, "then": [{"op": "modify", "stat": "amount", "to": 0}]}
    assert odds({"on": "unsaved", "do": [shrug]}).notes == ("Left out: Charm.",)


@both_games
def test_two_riders_are_told_apart_by_their_mounts(game_id):
    dragon = Profile("dragon", "Chaos Dragon", {"M": "6", "WS": "6", "S": "6", "A": "5"}, "mount")
    scene = field(game_id, replace(LORD, profiles=(*LORD.profiles, dragon)))
    assert scene["0.1"].name == "Lord on Chaos Dragon #1"
    assert game(game_id).tile(scene.table, scene["0.1"]).name == "Lord on Chaos Dragon"


@pytest.mark.parametrize(("models", "outcome"), [(10, "falls back in good order"), (11, "breaks")])
def test_a_unit_is_overwhelmed_only_by_more_than_twice_its_strength(models, outcome):
    winners = replace(FOOT, size=models, command=("standard",))
    scene = field("old-world", winners, replace(FOOT, size=5)).fight().misses().dice("34")
    assert f"(3 4), 7: {outcome}." in scene.play.lines[-1]
