import json

import pytest
from msgspec.structs import replace

from companion.forces.packs import with_includes
from companion.rules.building.limits import broken_limits, problems
from companion.rules.building.recruit import force_of
from companion.rules.errors import CompanionError
from companion.rules.games import game
from tests.forces.importers import made_up
from tests.forces.importers import writing as w
from tests.forces.importers.writing import built, called, names

CATALOGUE = made_up.IMPORTS["kill-team-catalogue"]


def test_an_operative_has_its_stats_under_their_labels_and_not_the_legend(desk):
    assert built(desk.pack(CATALOGUE), "Linkboy").stats == {
        "APL": "2",
        "Move": '6"',
        "Save": "5+",
        "Wounds": "7",
    }


def test_a_shared_weapon_is_modified_for_one_operative_only(desk):
    both = made_up.LAMPLIGHTERS.replace('targetId="fists"', 'targetId="wick-hook"')
    pack = desk.pack(CATALOGUE | {"lamplighters.cat": both})
    attacks = [called(built(pack, name).weapons, "Wick hook").stats["Atk"] for name in ("Warden", "Linkboy")]
    assert attacks == ["5", "4"]


def test_the_default_loadout_is_the_files_and_a_weapon_keeps_both_profiles(desk):
    pack = desk.pack(CATALOGUE)
    assert names(built(pack, "Warden").weapons) == ["Wick hook", "Éclat rifle (aimed)", "Éclat rifle (snap)"]
    assert names(built(pack, "Warden", "Flare pistol").weapons) == ["Wick hook", "Flare pistol"]


def test_universal_rules_are_read_through_typos(desk):
    pack = desk.pack(CATALOGUE)
    assert called(pack.weapons, "Wick hook").rules == ("Brutal", "Severe")
    assert called(pack.weapons, "Flare pistol").rules == ('Range 8"', "Piercing 1", "Dazzle*")
    assert called(pack.weapons, "Oil sprayer").rules[0] == 'Torrent 1"'


def test_a_teams_own_rule_keeps_its_text_and_is_not_applied(desk):
    warden = built(desk.pack(CATALOGUE), "Warden", "Flare pistol")
    tag = game("kill-team").explain("Dazzle*", warden.glossary)
    assert (tag.text, tag.applied) == ("It can't see.", False)
    assert called(warden.rules, "Trim the Wick (1AP)").text == "Put out one lamp."


@pytest.mark.parametrize(("team", "applied"), [("Lamplighters", False), ("Plague Marines", True)])
def test_poison_is_applied_only_for_the_team_whose_poison_we_know(desk, team, applied):
    pack = desk.pack(CATALOGUE | {"lamplighters.cat": made_up.LAMPLIGHTERS.replace("Lamplighters", team)})
    glossary = built(pack, "Linkboy").glossary
    assert called(glossary, "Poison").written == applied
    assert called(glossary, "Poison").told.endswith("It coughs.")


def test_a_weapon_without_an_icon_is_guessed_and_the_report_says_so(desk):
    report = desk.read(CATALOGUE)
    assert called(report.packs[0].weapons, "Oil sprayer").kind == "ranged"
    assert "The file gives no kind, so these are taken as ranged: Oil sprayer." in report.readings[0].notes
    assert "Dazzle*" in report.readings[0].not_understood[-1]


def test_team_and_loadout_limits_reach_the_builder(desk):
    pack = desk.pack(CATALOGUE)

    def faults(*units):
        return problems(pack, force_of(pack, "t", "T", [replace(u, id=str(n)) for n, u in enumerate(units)]))

    warden, linkboy = built(pack, "Warden"), built(pack, "Linkboy")
    assert faults(warden, linkboy, linkboy, linkboy) == []
    assert faults(warden, linkboy, linkboy) == ["Other operatives: 2 taken, exactly 3 needed."]
    greedy = built(pack, "Warden", "Flare pistol", "Éclat rifle")
    assert faults(greedy, linkboy, linkboy, linkboy) == ["Warden, Gun: 2 taken, exactly 1 needed."]


def test_an_operative_listed_again_for_further_places_is_one_datacard(desk):
    trooper = w.entry("Trooper", w.profile("Operative", "Trooper", '2|6"|5+|7'), kind="model")
    force = w.named(
        "forceEntry", "Team", w.category("Operative", *w.exactly(5)), w.category("Spare", w.limit("max", 2))
    )
    text = w.catalogue(
        w.KILL_TEAM,
        "Levy",
        force,
        w.named("categoryEntry", "Spare"),
        w.shared(trooper),
        w.link("Trooper", w.category("Operative")),
        w.link("Trooper", w.category("Spare")),
    )
    pack = desk.pack({"levy.cat": text, "system.gst": made_up.KILL_TEAM_SYSTEM})
    size = called(pack.limits, "Operatives")
    assert (names(pack.datacards), size.least, size.most) == (["Trooper"], 5, 7)


def test_equipment_is_on_offer_and_brings_its_weapon(desk):
    force = force_of(desk.pack(CATALOGUE), "t", "T")
    assert called(force.rules, "Spare Oil").kind == called(force.rules, "Fire pots").kind == "equipment"
    assert called(force.armoury, "Fire pots").id in called(force.rules, "Fire pots").mentions


@pytest.mark.parametrize("shape", [str, w.as_new_recruit, lambda text: w.zipped({"other name.ros": text})])
def test_a_roster_is_the_same_as_xml_json_or_zip(desk, shape):
    force = desk.force(shape(made_up.NIGHT_SHIFT))
    assert (force.game, force.name, names(force.units)) == (
        "kill-team",
        "Night Shift",
        ["Warden", "Linkboy", "Linkboy"],
    )
    assert force.units[0].nickname == "Old Tom's heir"
    assert called(force.units[0].weapons, "Wick hook").stats == {"Atk": "5", "Hit": "3+", "Dmg": "3/4"}
    assert {"Keep the Flame", "Command Re-roll"} <= set(names(force.rules))


@pytest.mark.parametrize("text", [made_up.KTDASH, made_up.KTDASH_TEAM], ids=["abbreviated", "coded"])
def test_both_ktdash_dialects_give_the_same_team(desk, text):
    pack = desk.pack({"team.json": text})
    warden = built(pack, "Warden")
    rules = ('Range 8"', "Piercing Crits 1", '2" Devastating 1', "Heavy (Dash only)")
    assert [(each.kind, each.rules) for each in warden.weapons] == [
        ("ranged", rules),
        ("melee", ("Rending",)),
    ]
    assert (warden.stats["Wounds"], built(pack, "Warden", "Stout").stats["Wounds"]) == ("11", "12")
    assert (called(pack.rules, "Long Shadows").kind, called(pack.rules, "Flare Up").kind) == (
        "strategy-ploy",
        "firefight-ploy",
    )
    assert [name for name in names(pack.rules) if "Ladders" in name] == ["Ladders"]


@pytest.mark.parametrize(
    "imports",
    [
        [CATALOGUE, {"team.json": made_up.KTDASH}],
        [{"team.json": made_up.KTDASH}, CATALOGUE],
        [{"team.json": made_up.KTDASH} | CATALOGUE],
        [CATALOGUE, {"team.json": made_up.KTDASH}, CATALOGUE, {"team.json": made_up.KTDASH_TEAM}],
    ],
    ids=["after", "before", "together", "again"],
)
def test_ktdash_adds_ploys_and_equipment_to_a_catalogues_team(desk, imports):
    for files in imports:
        desk.keep(files)
    (entry,) = [entry for entry in desk.library.packs() if not entry.built_in]
    pack = desk.library.pack(entry.id)
    assert [names(pack.rules).count(name) for name in ("Long Shadows", "Long Pole", "Spare Oil")] == [1, 1, 1]
    assert (built(pack, "Warden").stats["Wounds"], built(pack, "Warden").base) == ("12", "32 mm")


def test_a_roster_gets_the_ploys_of_its_imported_team(desk):
    desk.keep({"team.json": made_up.KTDASH})
    assert "Flare Up" in names(desk.force(made_up.NIGHT_SHIFT).rules)


def test_a_ktdash_roster_needs_its_team_and_finds_it_in_the_library(desk):
    with pytest.raises(CompanionError, match="needs KTDash's data for the team LL"):
        desk.force(made_up.KTDASH_ROSTER)
    desk.keep({"elsewhere/team.json": made_up.KTDASH})
    force = desk.force(made_up.KTDASH_ROSTER)
    (unit,) = force.units
    assert (unit.nickname, names(unit.weapons), unit.stats["Wounds"]) == ("Wick", ["Wick hook"], "12")
    assert force.equipment == ("long-pole", "ladders")


def test_a_team_that_we_ship_gets_our_effects_under_the_files_spelling(desk):
    team = made_up.ktdash_team() | {"killteamName": "BLADES OF KHAINE"}
    team["ploys"][0]["ployName"] = "Forwarned"
    pack = with_includes(desk.read({"team.json": json.dumps(team)}).packs[0])
    assert "defence-ceaseless" in called(pack.rules, "Forewarned").mentions
    assert called(pack.rules, "Forewarned").wording == "It's darker."


def levy(desk, *children):
    return desk.pack(
        {"levy.cat": w.catalogue(w.KILL_TEAM, "Levy", *children), "a.gst": made_up.KILL_TEAM_SYSTEM}
    )


def operative(name, *children):
    return w.entry(name, w.profile("Operative", name, '2|6"|5+|7'), *children, kind="model")


def test_a_weapon_that_a_team_has_once_is_counted_across_its_operatives(desk):
    guns = [
        w.shared(w.entry(name, w.profile("Weapons", f"⌖ {name}", "4|4+|3/4|-"), *limits))
        for name, limits in (("Musket", ()), ("Rocket", (w.limit("max", 1, "force"),)))
    ]
    carriers = (
        operative(name, w.group("Gun", *w.exactly(1), w.link("Musket"), w.link("Rocket")))
        for name in ("Gunner", "Corporal")
    )
    pack = levy(desk, *guns, *carriers)

    def faults(second):
        units = (built(pack, "Gunner", "Rocket"), built(pack, "Corporal", second))
        return problems(pack, force_of(pack, "t", "T", units))

    assert (faults("Musket"), faults("Rocket")) == ([], ["Rocket: 2 taken, at most 1 allowed."])


def test_an_operative_can_bring_a_fifth_piece_of_equipment(desk):
    contacts = w.profile("Abilities", "Contacts", "Select one additional equipment option.")
    pack = levy(desk, operative("Trooper"), operative("Quartermaster", contacts))

    def faults(name):
        return broken_limits(
            pack, replace(force_of(pack, "t", "T", [built(pack, name)]), equipment=(*"abcde",))
        )

    assert (faults("Quartermaster"), faults("Trooper")) == ([], ["Equipment: 5 taken, at most 4 allowed."])


def test_a_limit_with_half_a_name_says_whom_it_counts(desk):
    heavies = (operative(name, w.category("Two of")) for name in ("Ogre", "Troll"))
    pack = levy(desk, w.named("categoryEntry", "Two of", w.limit("max", 2, "force")), *heavies)
    assert names(pack.limits) == ["Two of Ogre and Troll", "Equipment"]


def test_a_model_listed_under_an_operative_is_an_operative_of_its_own(desk):
    bite = w.entry("Bite", w.profile("Weapons", "⚔ Bite", "4|3+|3/4|-"), *w.exactly(1))
    pack = levy(desk, operative("Handler", w.link("Fists", *w.exactly(1)), operative("Hound", bite)))
    assert [names(built(pack, name).weapons) for name in ("Handler", "Hound")] == [["Fists"], ["Bite"]]


def test_operatives_listed_as_one_unit_each_have_its_rules(desk):
    pair = w.entry("Twins", w.rule("Bond", "As one."), operative("Left"), operative("Right"), kind="unit")
    pack = levy(desk, pair)
    assert [names(built(pack, name).rules) for name in ("Left", "Right")] == [["Bond"], ["Bond"]]


def test_a_second_stat_line_is_not_dropped_silently(desk):
    shifter = operative("Shifter", w.profile("Operative", "Beast form", '2|8"|4+|12'))
    files = {"a.cat": w.catalogue(w.KILL_TEAM, "Levy", shifter), "a.gst": made_up.KILL_TEAM_SYSTEM}
    assert "further ones are left out: Beast form." in " ".join(desk.read(files).readings[0].notes)


@pytest.mark.parametrize("order", ["ck", "kc", "ckc", "kck"])
def test_a_catalogue_and_ktdash_together_keep_every_rule_that_either_has(desk, order):
    flask = w.entry("Flask", w.profile("Weapons", "⌖ Flask", "4|4+|2/3|-"))
    warden = w.entry("Warden", w.profile("Operative", "Warden", '2|6"|4+|12'), kind="model")
    equipment = w.entry("Equipment", w.group("Faction Equipment", flask))
    team = made_up.ktdash_team()
    team["teamAbilities"] = [{"abilityName": "Night Eyes", "description": "They see in the dark."}]
    team["opTypes"][0]["abilities"] = [{"abilityName": "Tall", "description": "He reaches any lamp."}]
    team["equipments"] = [{"eqName": "Flask", "killteamId": "LL", "description": "Once per battle."}]
    files = {"c": w.catalogue(w.KILL_TEAM, "Lamplighters", warden, equipment), "k": json.dumps(team)}
    for each in order:
        pack = desk.library.pack(desk.keep({each: files[each]}).packs[0].id)
    assert [names(pack.rules).count(name) for name in ("Night Eyes", "Tall", "Flask")] == [1, 1, 1]
    assert names(built(pack, "Warden").rules) == ["Tall"]
    assert called(pack.rules, "Flask").text == "Once per battle.\nAtk 4, Hit 4+, Dmg 2/3"


def test_the_game_systems_definition_of_a_weapon_rule_is_no_ability(desk):
    scout = w.pick("Scout", w.profile("Operative", "Scout", '2|6"|5+|7'), w.rule("Lethal x+"), kind="model")
    assert desk.force(w.roster(w.KILL_TEAM, "A", "B", scout)).units[0].rules == ()
