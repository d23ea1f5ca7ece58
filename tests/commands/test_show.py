import json

import pytest

from companion.cli import main
from tests.forces.importers import made_up
from tests.forces.importers import writing as w


@pytest.fixture
def desk(tmp_path, home):
    return w.Desk(tmp_path / "desk", home)


@pytest.fixture
def show(capsys):
    def shown(force):
        assert main(["show", str(force), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return shown


def test_a_built_in_pack_has_an_entry_for_each_datacard(show):
    shown = show("blades-of-khaine")
    assert (shown["game"], shown["name"], len(shown["units"])) == ("kill-team", "Blades of Khaine", 6)
    warrior = next(unit for unit in shown["units"] if unit["name"] == "Dire Avenger Warrior")
    assert warrior["stats"] == {"APL": "3", "Move": '7"', "Save": "4+", "Wounds": "8"}
    assert warrior["weapons"][0] == {
        "name": "Shuriken catapult",
        "kind": "ranged",
        "stats": {"Atk": "4", "Hit": "3+", "Dmg": "3/4"},
        "rules": ["Rending"],
        "not_applied": [],
    }


def test_a_file_is_shown_with_its_report_and_is_not_stored(show, desk):
    shown = show(desk.put(made_up.IMPORTS["kill-team-catalogue"])[0])
    assert shown["units"][1]["weapons"][0]["not_applied"] == ["Poison*"]
    assert any("taken as ranged: Oil sprayer" in note for note in shown["notes"])
    assert desk.stored() == {}


def test_a_roster_has_an_entry_for_each_of_its_lines(show, desk):
    units = show(desk.put({"a.ros": made_up.sixth_roster()})[0])["units"]
    assert [(unit["name"], unit["hidden"], [each["name"] for each in unit["with"]]) for unit in units] == [
        ("Fog Lord", False, []),
        ("Fog Warriors", False, ["Fanatics"]),
        ("Fog Throwers", False, ["Fog Throwers"]),
        ("Fog Cart", False, []),
        ("Assassin", True, []),
    ]


def test_a_saved_force_is_found_by_its_name_in_any_case(show, desk):
    desk.keep({"a.ros": made_up.NIGHT_SHIFT})
    assert len(show("NIGHT shift")["units"]) == 3


def test_an_import_of_a_faction_does_not_take_the_id_of_ours(show, desk):
    desk.keep({"a.cat": made_up.CANAL_RATS.replace("Canal Rats", "Skaven")})
    assert show("skaven")["units"][0]["name"] == "Assassin Adept"
    assert show("skaven-mordheim")["units"][0]["name"] == "Bargee"


def test_a_file_of_several_teams_shows_all_or_the_one_named(show, desk):
    teams = [made_up.ktdash_team(), made_up.ktdash_team() | {"killteamName": "Snuffers"}]
    (path,) = desk.put({"teams.json": json.dumps(teams)})
    assert len(show(path)["units"]) == 2
    assert (show(f"{path}#snuffers")["name"], len(show(f"{path}#snuffers")["units"])) == ("Snuffers", 1)


def test_the_plain_text_marks_what_is_not_applied(desk, capsys):
    assert main(["show", str(desk.put({"a.ros": made_up.sixth_roster()})[0])]) == 0
    text = capsys.readouterr().out
    assert "Fog Warriors, 20 models, 155 pts" in text
    assert "Damp [not applied]" in text


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("old.cat", "This is Kill Team 2021"),
        ("gone.ros", "no pack, saved force or file"),
        ("x" * 5000, "no pack, saved force or file"),
        ("a.ros#nobody", "It has Night Shift"),
        (".", "For one of them, write"),
    ],
    ids=["edition", "missing", "overlong", "part", "two games"],
)
def test_bad_input_exits_2_with_one_message(desk, capsys, name, message):
    old = w.catalogue("3b7e-7dab-f79f-2e74", "Old")
    desk.put({"old.cat": old, "a.ros": made_up.NIGHT_SHIFT, "b.ros": made_up.CANAL_ROSTER})
    assert main(["show", f"{desk.folder}/{name}"]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n"), message in error) == ("", 1, True)
