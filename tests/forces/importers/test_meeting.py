"""An imported Kill Team gets the built-in team's rules, and tells where its figures differ."""

import json

from msgspec.structs import replace

from companion.forces import shipped_index
from companion.forces.importers.updates import updated
from companion.forces.packs import with_includes
from companion.rules.building.limits import problems
from companion.rules.building.recruit import force_of, recruit
from companion.rules.games import game
from companion.storage.home import resource
from tests.forces.importers import made_up
from tests.forces.importers.writing import called
from tests.kill_teams import Firefight


def plague_marines(wounds=14, resilience="Each die of 3 or more: a D6, and on a 4+ it deals 1 less."):
    team = made_up.ktdash_team() | {"killteamName": "Plague Marines", "ploys": []}
    gun = {"ATK": "4", "HIT": "3+", "DMG": "3/5", "WR": "Toxic*"}
    team["opTypes"][0] |= {
        "opTypeName": "Warrior",
        "MOVE": '5"',
        "WOUNDS": wounds,
        "options": [],
        "weapons": [{"wepName": "Boltgun", "wepType": "R", "profiles": [gun]}],
        "abilities": [{"abilityName": "Disgustingly Resilient", "description": resilience}],
    }
    return {"team.json": json.dumps(team)}


def test_it_plays_our_rules_once_with_its_own_wording_beside_them(desk):
    pack = desk.pack(plague_marines())
    scene = Firefight(force_of(pack, "t", "T", [recruit(pack, pack.datacards[0])])).engage("0.1")
    scene.shoot("1.1", "0.1").dice("3111", "111", "4")
    assert (scene.play.prompt, scene.damage) == (None, 2)
    tag = next(tag for tag in scene.play.sections[0].tags if tag.name == "Disgustingly Resilient")
    assert tag.applied and tag.text.startswith("For each attack die") and tag.text.endswith("deals 1 less.")
    assert scene.button(0, "Nurglings")


def test_a_rule_whose_figures_changed_is_flagged(desk):
    reading = desk.read(
        plague_marines(resilience="Each die of 3 or more: a D6, and on a 5+ it deals 1 less.")
    ).readings[0]
    assert any("other figures" in note and "Disgustingly Resilient" in note for note in reading.notes)
    rule = called(reading.pack.rules, "Disgustingly Resilient")
    assert game("kill-team").explain(rule.name, (rule,)).status == "partly"


def test_newer_figures_are_shown_and_can_be_taken_for_one_datacard(desk):
    reading = desk.read(plague_marines(wounds=13)).readings[0]
    assert [each.told for each in reading.updates] == [
        "Plague Marine Warrior, Wounds: 13, where the app has 14",
        "Plague Marine Warrior, Boltgun: 4, 3+, 3/5, Toxic, where the app has 4, 3+, 3/4, Toxic",
    ]
    desk.library.save_pack(updated(desk.library.pack(reading.shipped), list(reading.updates)))
    pack = desk.library.pack("plague-marines")
    warrior, bombardier = (
        recruit(pack, called(pack.datacards, f"Plague Marine {n}")) for n in ("Warrior", "Bombardier")
    )
    assert (warrior.stats["Wounds"], called(warrior.weapons, "Boltgun").stats["Dmg"]) == ("13", "3/5")
    assert called(bombardier.weapons, "Boltgun").stats["Dmg"] == "3/4"


def test_a_catalogue_keeps_to_our_limits(desk, shared):
    folder = shared / "community" / "kill-team-2024"
    files = {name: (folder / name).read_bytes() for name in ("2024 - Kill Team.gst", "2024 - Blooded.cat")}
    pack = with_includes(desk.read(files).packs[0])
    troopers = [recruit(pack, called(pack.datacards, "Traitor Trooper"))] * 13
    leaderless = force_of(pack, "t", "T", (replace(unit, id=str(n)) for n, unit in enumerate(troopers)))
    assert any("Chieftain" in problem for problem in problems(pack, leaderless))


def test_the_index_of_built_in_packs_is_up_to_date():
    assert resource("packs", "index.json").read_bytes().replace(b"\r", b"") == shipped_index.written()
