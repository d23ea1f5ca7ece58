import pytest
from msgspec.structs import replace

from companion.forces.packs import built_in
from companion.rules.building.limits import problems, tallies, unit_problems
from companion.rules.building.recruit import force_of, recruit, showcase
from companion.rules.building.refit import refit
from tests.libraries import datacard, edited, harbour_watch


def force(pack, *cards, **fields):
    units = []
    for card in cards:
        units.append(recruit(pack, datacard(pack, card), beside=units))
    return replace(force_of(pack, "mine", "Mine", units), **fields)


def broken(pack, force):
    return [tally.problem for tally in tallies(pack, force) if tally.problem]


def test_one_exarch_with_any_of_14_loadouts_and_seven_warriors_is_legal():
    pack = built_in("blades-of-khaine")
    warriors = force(pack, *["dire-avenger-warrior"] * 7)
    exarchs = [
        recruit(pack, card, [choice.id])
        for card in pack.datacards
        for group in card.options
        for choice in group.choices
    ]
    assert len(exarchs) == 14
    for exarch in exarchs:
        assert problems(pack, replace(warriors, units=(exarch, *warriors.units))) == []


def test_an_illegal_team_is_told_each_reason():
    pack = built_in("blades-of-khaine")
    team = force(pack, "dire-avenger-exarch", "howling-banshee-exarch", "dire-avenger-warrior")
    equipment = tuple(rule.id for rule in team.rules if rule.kind == "equipment")[:5]
    assert broken(pack, replace(team, equipment=equipment)) == [
        "Exarchs: 2 taken, exactly 1 needed.",
        "Warriors: 1 taken, exactly 7 needed.",
        "Equipment: 5 taken, at most 4 allowed.",
    ]


def test_a_diver_takes_two_places():
    pack = harbour_watch()
    assert broken(pack, force(pack, "captain", "watchman", "diver")) == []
    assert broken(pack, force(pack, "captain", "diver", "diver")) == [
        "Operatives: 5 taken, exactly 4 needed."
    ]


def test_a_warband_has_one_tunnel_team_of_two_for_145_gc():
    pack = built_in("skaven")
    band = force(pack, "assassin-adept", "gutter-runner", "gutter-runner")
    team = band.units[1]
    assert (team.size, team.points, [weapon.name for weapon in team.weapons]) == (2, 145, ["Digging Claws"])
    assert broken(pack, band) == ["Tunnel Teams: 2 taken, at most 1 allowed."]
    assert unit_problems(pack, replace(team, size=3)) == ["Gutter Runner, models: 3 taken, exactly 2 needed."]


@pytest.mark.parametrize(("budget", "told"), [(0, ["at most 500"]), (600, []), (100, ["at most 100"])])
def test_a_players_budget_takes_the_place_of_the_starting_gold(budget, told):
    pack = edited(built_in("skaven"), ("datacards/verminkin/points", 250))
    band = force(pack, "assassin-adept", "verminkin", "verminkin", budget=budget)
    assert broken(pack, band) == [f"Gold crowns: 560 taken, {each} allowed." for each in told]


def test_an_assassins_skills_have_a_budget_of_50_points():
    pack = built_in("dark-elves")
    assassin = recruit(pack, datacard(pack, "assassin"), ["touch-of-death", "hand-of-khaine"])
    assert assassin.points == 125 + 30 + 25
    assert "55 taken, at most 50 allowed" in unit_problems(pack, assassin)[0]


def test_equipment_is_paid_for_each_model_and_command_once():
    pack = built_in("dark-elves")
    warriors = recruit(pack, datacard(pack, "warriors"), ["shield", "musician"], size=20)
    assert warriors.points == 20 * (7 + 1) + 5


def test_other_choices_keep_what_the_player_wrote_on_the_unit():
    pack = harbour_watch()
    captain = recruit(pack, datacard(pack, "captain"))
    captain = edited(captain, ("nickname", "Old Salt"), ("profiles/captain/stats/Wounds", "11"))
    armed = refit(pack, captain, ["harpoon"], 1)
    assert [weapon.name for weapon in armed.weapons] == ["Harpoon gun", "Boathook"]
    assert (armed.nickname, armed.stats["Wounds"]) == ("Old Salt", "11")


def test_a_group_kept_off_the_card_shows_only_its_default():
    pack = harbour_watch(("datacards/captain/options/loadout/on_card", False))
    assert [weapon.name for weapon in showcase(pack, datacard(pack, "captain")).weapons] == ["Épée"]


def test_a_roster_written_elsewhere_is_not_judged_by_the_pack():
    pack = harbour_watch()
    team = force(pack, "diver")
    assert broken(pack, team)
    assert broken(pack, replace(team, units=(replace(team.units[0], datacard=""),))) == []
