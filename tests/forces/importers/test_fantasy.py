import json

import msgspec
import pytest

from companion.forces.importers.fantasy import strength
from companion.rules.building.limits import unit_problems
from companion.rules.games import game
from tests.forces.importers import made_up
from tests.forces.importers import writing as w
from tests.forces.importers.made_up import IMPORTS
from tests.forces.importers.writing import built, called, names
from tests.hand_overs import Look
from tests.hiding import deployed
from tests.scenes import Scene


def lines(unit):
    return [(profile.name, profile.role) for profile in unit.profiles]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("As user", "S"),
        ("A user,", "S"),
        ("", "S"),
        ("+2S ", "S+2"),
        ("User +1 S", "S+1"),
        ("As user -1", "S-1"),
        ("S5", "5"),
        ("4 (8)", "4 (8)"),
    ],
)
def test_strength_in_prose(written, read):
    assert strength(written) == read


def test_a_regiment_has_its_size_gear_command_and_points(desk):
    unit = called(desk.force(made_up.sixth_roster()).units, "Fog Warriors")
    assert (unit.size, unit.points, unit.stats["M"], unit.stats["Ld"]) == (20, 155, "5", "8")
    assert lines(unit) == [("Fog Warrior", "main"), ("Fog Caller", "champion")]
    assert (names(unit.weapons), unit.carried) == (["Hand weapon"], ("Shield", "Light armour", "Musician"))


def test_a_character_has_his_mount_post_magic_and_items(desk):
    lord = called(desk.force(made_up.sixth_roster()).units, "Fog Lord")
    assert lines(lord) == [("Fog Lord", "main"), ("Fog Horse", "mount")]
    assert (lord.size, lord.profiles[1].gear, lord.wizard, lord.armour) == (1, ("Barding",), 2, "2+")
    assert "general" in lord.posts
    assert (lord.weapons[0].stats, lord.weapons[0].rules) == ({"S": "S+1"}, ("Killing Blow",))


def test_two_machines_on_one_line_are_two_units_with_a_crew_each(desk):
    machines = [unit for unit in desk.force(made_up.sixth_roster()).units if unit.name == "Fog Throwers"]
    assert [(unit.size, unit.points) for unit in machines] == [(3, 36), (3, 35)]
    assert lines(machines[0]) == [("Crew", "main"), ("Thrower", "machine")]


def test_a_chariot_is_the_main_line_wherever_it_is_written(desk):
    cart = called(desk.force(made_up.sixth_roster()).units, "Fog Cart")
    assert lines(cart) == [("Cart", "main"), ("Driver", "crew"), ("Fog Horse", "mount")]


def test_assassins_and_fanatics_are_hidden_and_leave_no_trace_in_the_battle(desk):
    hiding, plain = desk.force(made_up.sixth_roster()), desk.force(made_up.sixth_roster(hidden=False))
    assert [(unit.name, unit.size) for unit in hiding.units if unit.hidden] == [
        ("Assassin", 1),
        ("Fanatics", 2),
    ]
    tables = [Scene(force, "empire/muster").table for force in (hiding, plain)]
    assert msgspec.to_builtins(tables[0].seats[0].force) == msgspec.to_builtins(tables[1].seats[0].force)
    assert [piece.name for piece in tables[0].pieces()] == [piece.name for piece in tables[1].pieces()]


def test_an_imported_assassin_hides_in_an_imported_regiment(desk):
    scene = deployed(desk.force(made_up.sixth_roster()), Assassin={"way": "own", "own": "0.2"})
    assert Look(scene, 0).form("Assassin").status == ("Still hidden in Fog Warriors #2.",)


def test_only_the_private_part_of_the_report_tells_of_hidden_models(desk):
    hiding, plain = (desk.read({"a.ros": made_up.sixth_roster(each)}).readings[0] for each in (True, False))
    assert (hiding.summary, hiding.guessed, hiding.not_understood) == (
        plain.summary,
        plain.guessed,
        plain.not_understood,
    )
    assert hiding.private[0] == "Hidden, and kept out of the public battle: Assassin and 2 Fanatics."
    assert "Quiet Shoes" in hiding.private[-1]
    assert plain.private[0] == "No hidden models."


def test_a_setting_is_no_unit_and_is_reported(desk):
    reading = desk.read({"a.ros": made_up.sixth_roster()}).readings[0]
    assert "Allow special characters?" not in names(reading.force.units)
    assert any("Allow special characters?" in line for line in reading.not_understood)


def test_options_are_priced_for_each_model_and_items_keep_to_their_budget(desk):
    pack = desk.pack(IMPORTS["sixth-catalogue"])
    assert built(pack, "Fog Warriors").points == 70
    assert built(pack, "Fog Warriors", "Shields", size=15).points == 120
    greedy = built(pack, "Fog Lord", "Cleaver", "Fog Ring")
    assert unit_problems(pack, greedy) == ["Fog Lord, Magic items, points: 60 taken, at most 50 allowed."]


def test_a_catalogues_fanatics_are_a_hidden_datacard_and_no_option(desk):
    pack = desk.pack(IMPORTS["sixth-catalogue"])
    assert (built(pack, "Fanatics").hidden, built(pack, "Fanatics").points) == (True, 25)
    assert "Fanatic" not in repr(called(pack.datacards, "Fog Warriors"))


def test_a_champion_is_the_troopers_profile_with_the_links_modifiers(desk):
    unit = built(desk.pack(IMPORTS["old-world-catalogue"]), "Marsh Riders", "Reeve", "Lance", "Reed Blade")
    assert lines(unit) == [("Marsh Riders", "main"), ("Newt", "mount"), ("Reeve", "champion")]
    assert [profile.stats["A"] for profile in unit.profiles] == ["1", "2", "2"]
    assert (unit.size, unit.points, unit.troop_type) == (5, 5 * 22 + 6 + 30, "Heavy cavalry")
    assert called(unit.weapons, "Reed Blade").profile == unit.profiles[2].id


def test_crew_and_mounts_are_not_counted_as_heads_and_a_mount_keeps_its_weapon(desk):
    (unit,) = desk.force(made_up.MARSH_ROSTER).units
    assert (unit.size, unit.command) == (6, ("musician",))
    assert called(unit.weapons, "Bite").profile == called(unit.profiles, "Newt").id


def test_a_builder_list_takes_what_is_active(desk):
    force = desk.read(IMPORTS["builder-list"]).forces[0]
    thrall, riders, _ = force.units
    assert (thrall.name, thrall.nickname, thrall.points, force.budget) == (
        "Vampire Thrall",
        "Émile",
        115,
        500,
    )
    assert (names(thrall.weapons), thrall.gear) == (
        ["Hand weapon", "Great weapon", "Reed Blade"],
        ("Heavy armour",),
    )
    assert (thrall.wizard, thrall.weapons[2].rules) == (2, ("Figures not found",))
    assert (riders.size, riders.points, riders.gear) == (6, 138, ("Shield",))
    assert names(riders.rules) == ["Wading", "Armour Bane (1, Newt only)"]


def test_a_builder_list_finds_stats_in_our_packs_and_flags_the_rest(desk):
    reading = desk.read({"a.json": made_up.BUILDER_LIST}).readings[0]
    thrall, riders, catchers = reading.force.units
    assert (thrall.stats["WS"], riders.profiles, catchers.size) == ("6", (), 10)
    assert any("No stats were found for: Marsh Riders, Eel Catchers" in line for line in reading.notes)
    assert "No stats were found for this unit." in game("old-world").card(reading.force, catchers).notes


def test_a_builder_list_finds_stats_in_an_index_imported_earlier(desk):
    desk.keep({"elsewhere/any name.json": made_up.BUILDER_INDEX})
    riders = desk.force(made_up.BUILDER_LIST).units[1]
    assert lines(riders) == [("Marsh Rider", "main"), ("Newt", "mount"), ("Reeve", "champion")]
    assert (riders.stats["WS"], riders.troop_type) == ("2", "Light cavalry")


def test_an_imported_catalogue_comes_before_the_index_and_brings_weapons_and_texts(desk):
    desk.keep(IMPORTS["old-world-catalogue"])
    thrall, riders, _ = desk.read(IMPORTS["builder-list"]).forces[0].units
    assert (riders.stats["WS"], called(riders.rules, "Wading").text) == ("4", "Bogs don't slow them.")
    assert called(thrall.weapons, "Reed Blade").stats == {"S": "S+1", "AP": "-2"}


def test_a_builder_lists_fanatics_are_hidden(desk):
    document = json.loads(made_up.BUILDER_LIST)
    document["core"][1]["options"] = [{"name_en": "Fanatics", "points": 25, "stackableCount": 3}]
    *_, catchers, fanatics = desk.force(json.dumps(document)).units
    assert (catchers.points, catchers.rules) == (40, ())
    assert (fanatics.hidden, fanatics.size, fanatics.points) == (True, 3, 75)


def test_a_builder_army_file_feeds_the_builder(desk):
    pack = desk.pack(IMPORTS["builder-army"])
    assert (pack.name, names(pack.datacards)) == (
        "Marsh Lords",
        ["Vampire Thrall", "Marsh Riders", "Eel Catchers"],
    )
    riders = built(pack, "Marsh Riders")
    assert (riders.size, riders.points, names(riders.weapons)) == (5, 116, ["Hand weapon", "Lance"])


def test_a_warrior_is_built_from_his_starting_list_despite_a_dangling_link(desk):
    report = desk.read(IMPORTS["mordheim-catalogue"])
    pack = desk.pack(IMPORTS["mordheim-catalogue"])
    hero = built(pack, "Bargee", "Free Dagger", "Cutlass")
    assert [(each.name, each.stats["S"]) for each in hero.weapons] == [("Dagger", "S"), ("Cutlass", "S+1")]
    assert (hero.points, hero.traits["experience"]) == (70, "20")
    assert "Barge pole" not in names(pack.weapons)
    assert "These links point to nothing: Parry." in report.readings[0].not_understood


def test_an_injury_changes_the_stat_that_its_modifier_names(desk):
    pack = desk.pack(IMPORTS["mordheim-catalogue"])
    assert (built(pack, "Bargee").stats["M"], built(pack, "Bargee", "Leg Wound").stats["M"]) == ("4", "3")


def test_a_henchman_group_shares_out_its_weapons(desk):
    (group,) = desk.force(made_up.CANAL_ROSTER).units
    assert (group.size, group.points, group.gear) == (3, 75, ("Helmet",))
    assert names(group.weapons) == ["Club", "Club", "Sling"]
    assert (group.weapons[0].rules, group.weapons[2].stats["Range"]) == (("Concussion",), '18"')


def having(kind, stat, value, choice):
    return w.modifier(kind, stat, value, w.condition("atLeast", choice, "parent"))


def host(*children):
    return {"host.cat": w.catalogue(w.SIXTH, "Host", *children), "six.gst": w.system(w.SIXTH, "Sixth")}


def test_options_on_one_stat_add_up_after_any_that_sets_it(desk):
    gifts = (
        having("set", "s", 6, "giant"),
        *(having("increment", "s", 1, each) for each in ("belt", "brew")),
    )
    line = w.profile("Profile", "Lord", "4|5|5|4|4|3|5|3|9", *gifts)
    pack = desk.pack(host(w.entry("Lord", line, *map(w.entry, ("Belt", "Brew", "Giant")), kind="model")))
    taken = (("Belt",), ("Belt", "Brew"), ("Belt", "Giant"))
    assert [built(pack, "Lord", *each).stats["S"] for each in taken] == ["5", "6", "7"]


def test_advances_repeat_and_an_injury_counts_though_the_file_forgot_its_modifier(desk):
    line = w.profile("Model", "Bargee", "4|4|4|3|3|1|4|1|8", having("increment", "m", 1, "faster"))
    limp = w.entry("Limp", w.rule("Limp", "Slow."), w.entry("-1 M", *w.exactly(1)))
    hero = w.entry("Bargee", line, w.group("Career", w.entry("+1 M", id="faster"), limp), kind="model")
    pack = desk.pack({"a.cat": w.catalogue(w.MORDHEIM, "Rats", hero), "a.gst": made_up.MORDHEIM_SYSTEM})
    veterans = [built(pack, "Bargee", *each) for each in (("Limp",), ("+1 M", "+1 M"), ("+1 M", "Limp"))]
    assert [each.stats["M"] for each in veterans] == ["3", "6", "4"]
    assert unit_problems(pack, veterans[1]) == []


def test_a_magic_banner_needs_its_bearer(desk):
    bearer = w.entry("Standard Bearer", w.cost(10), w.group("Banners", w.entry("Old Rag", w.cost(25))))
    pack = desk.pack(
        host(w.entry("Guard", w.profile("Profile", "Guard", "4|3|3|3|3|1|3|1|7"), bearer, kind="unit"))
    )
    assert unit_problems(pack, built(pack, "Guard", "Old Rag")) == ["Guard: Old Rag needs Standard Bearer."]
    assert unit_problems(pack, built(pack, "Guard", "Standard Bearer", "Old Rag")) == []


def test_a_champions_extra_attack_is_not_the_whole_units(desk):
    line = w.profile("Profile", "Ogre", "6|3|3|4|4|3|2|3|7", having("increment", "a", 1, "boss"))
    ogre = w.entry("Ogre", line, w.limit("min", 3), w.group("Command", w.entry("Boss")), kind="model")
    ogres = built(desk.pack(host(w.entry("Ogres", ogre, kind="unit"))), "Ogres", "Boss")
    assert [(each.role, each.stats["A"]) for each in ogres.profiles] == [("main", "3"), ("champion", "4")]


def test_a_rider_with_no_stats_is_flagged_and_does_not_take_his_horses(desk):
    horse = w.entry("Horse", w.profile("Profile", "Horse", "8|3|0|3|3|1|3|1|5"))
    files = host(w.entry("Rider", w.group("Mounts", horse), kind="unit"))
    assert lines(built(desk.pack(files), "Rider", "Horse")) == [("Horse", "mount")]
    assert any(
        line.startswith("No stats were found for: Rider.") for line in desk.read(files).readings[0].notes
    )


def test_a_builder_lists_longbows_have_figures_without_any_catalogue(desk):
    document = json.loads(made_up.BUILDER_LIST)
    document["core"][1]["equipment"] = [{"name_en": "Hand weapons, Longbows, Bog bows", "active": True}]
    (reading,) = desk.read({"list.json": json.dumps(document)}).readings
    bow = called(reading.force.units[-1].weapons, "Longbow")
    assert (bow.stats["R"], bow.stats["S"]) == ('30"', "3")
    assert "No figures were found for: Reed Blade, Bog bows. Use File > Get" in " ".join(reading.notes)
    assert "Figures not found" not in " ".join(reading.notes)
