"""What mangled and retyped files have shown up."""

import json

import pytest

from companion.rules.errors import CompanionError
from tests.forces.importers import made_up
from tests.forces.importers.writing import called, names


def test_a_whole_number_written_with_a_point_is_whole(desk):
    pack = desk.pack({"a.json": made_up.KTDASH.replace('"WOUNDS": 11', '"WOUNDS": 11.0')})
    assert pack.datacards[0].stats["Wounds"] == "11"


def test_a_team_or_operative_without_a_name_is_kept(desk):
    team = made_up.ktdash_team() | {"killteamName": None}
    team["opTypes"][0]["opTypeName"] = ""
    pack = desk.pack({"a.json": json.dumps([team])})
    assert (pack.name, names(pack.datacards)) == ("LL", ["Operative"])


def test_a_ktdash_roster_needs_no_name_and_finds_its_team_in_any_case(desk):
    roster = json.loads(made_up.KTDASH_ROSTER) | {"rosterName": None, "killteamId": "ll"}
    desk.put({"team.json": made_up.KTDASH})
    assert names(desk.force(json.dumps(roster)).units) == ["Warden"]


def test_a_builder_unit_without_a_name_is_named_by_its_id(desk):
    text = made_up.BUILDER_LIST.replace('"name_en": "Eel Catchers"', '"id": "eel-catchers.xyz"')
    assert called(desk.force(text).units, "Eel Catchers").size == 10


def test_an_empty_builder_list_is_told_as_empty(desk):
    with pytest.raises(CompanionError, match="New list has no units"):
        desk.force('{"name": "New list", "armyComposition": "a", "core": []}')


def test_a_players_note_on_a_unit_is_kept(desk):
    text = made_up.NIGHT_SHIFT.replace(
        "<profiles>", "<customNotes>The one in red.</customNotes><profiles>", 1
    )
    assert called(desk.force(text).units[0].rules, "Notes").text == "The one in red."


def test_long_names_and_ids_in_any_script_fit_in_a_file_name(desk):
    long = "語" * 300
    text = made_up.CANAL_RATS.replace('"canal-rats"', f'"{long}"').replace("Canal Rats", long)
    desk.keep({"a.cat": text})
    assert f"{long[:119]}…" in names(desk.library.packs())
    linking = made_up.MARSH_LORDS.replace('targetId="relics"', f'targetId="{long}x"')
    assert names(desk.pack({"b.cat": linking}).datacards) == ["Marsh Riders"]
