import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from companion.forces.campaign import Results, changes, next_force_id
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.mordheim import GAME
from tests.rules.mordheim.warbands import MERCENARIES, card_stats, carried, make, warband
from tests.scenes import Scene

SAVED = warband("captain sword helmet", "warrior axe x3")


@pytest.fixture
def library(home):
    library = Library(home)
    library.save_force(SAVED)
    return library


def fought(force, *rolls, enemy=MERCENARIES):
    """The first two warriors go out of action."""
    scene = make(Scene(force, enemy), "out", "0.1", "0.2").begin("end").say("1")
    return scene.begin("aftermath", seat=0).dice(*rolls).apply()


def results(library, scene, seat=0):
    force_id = scene.table.seats[seat].force.id
    return Results(library, scene.battle.header.id, seat, force_id, lambda saved: carried(scene, seat, saved))


def captains_skill(library):
    force = library.force("band")
    return card_stats(GAME.card(force, force.units[0]))["WS"]


def test_nothing_is_written_until_the_player_says_so(library):
    before, after = results(library, fought(SAVED, "34", "1")).proposed()
    assert changes(before, after) == ["Captain: Hand Injury (-1 WS)", "Warrior: 2 of 3 left"]
    assert library.force("band") == SAVED


def test_results_are_written_once_however_often_it_is_asked(library, home):
    scene = fought(SAVED, "34", "1")
    results(library, scene).write()
    results(Library(home), scene).write()
    assert (captains_skill(library), library.force("band").units[1].size) == ("3", 2)


def test_they_can_be_taken_back_after_a_restart(library, home):
    scene = fought(SAVED, "11", "1")
    results(library, scene).write()
    results(Library(home), scene).take_back()
    assert library.force("band") == SAVED
    assert results(library, scene).written() is None


def test_taking_back_keeps_what_the_player_changed_since(library):
    scene = fought(SAVED, "11", "6")
    after = results(library, scene).write()
    library.save_force(
        replace(after, name="The Leaderless", units=(replace(after.units[0], nickname="Lads"),))
    )
    results(library, scene).take_back()
    force = library.force("band")
    assert (force.name, [unit.nickname or unit.name for unit in force.units]) == (
        "The Leaderless",
        ["Captain", "Lads"],
    )


def test_a_corrected_roll_replaces_what_was_written(library):
    scene = fought(SAVED, "34", "1")
    results(library, scene).write()
    scene.battle.undo()
    scene.begin("aftermath", seat=0).dice("44", "1").apply()
    results(library, scene).write()
    assert (captains_skill(library), library.force("band").units[1].size) == ("4", 2)


def test_battles_are_taken_back_latest_first(library):
    first = results(library, fought(SAVED, "34", "6"))
    second = results(library, fought(first.write(), "34", "6"))
    second.write()
    with pytest.raises(CompanionError, match="A later battle"):
        first.take_back()
    assert captains_skill(library) == "2"
    second.take_back()
    first.take_back()
    assert library.force("band") == SAVED


def test_a_warband_that_fought_itself_takes_one_sides_results(library):
    scene = fought(SAVED, "34", "6", enemy=SAVED)
    results(library, scene).write()
    with pytest.raises(CompanionError, match="the other side's results"):
        results(library, scene, 1).write()


def test_a_ready_warband_becomes_the_players_own(library):
    written = results(library, fought(MERCENARIES, "11", "44"))
    copy = written.write()
    assert [len(library.force(each).units) for each in (MERCENARIES, copy.id)] == [7, 6]
    written.take_back()
    assert copy.id not in [entry.id for entry in library.forces()]


def test_a_robbed_hero_is_worth_his_bare_price(library):
    assert results(library, fought(SAVED, "36", "6")).write().units[0].points == 60


def test_lasting_injuries_survive_a_correction_to_the_pack(library):
    results(library, fought(SAVED, "34", "6")).write()
    pack = library.pack("mercenaries")
    captain = replace(pack.datacards[0], stats=pack.datacards[0].stats | {"WS": "6"})
    library.save_pack(replace(pack, datacards=(captain, *pack.datacards[1:])))
    assert captains_skill(library) == "5"


def test_a_deleted_warband_is_named_and_not_brought_back(library):
    scene = fought(SAVED, "34", "6")
    library.delete(next(entry for entry in library.forces() if entry.id == "band"))
    with pytest.raises(CompanionError, match="no saved force"):
        results(library, scene).write()


def test_a_damaged_record_is_reported_and_changes_nothing(library):
    written = results(library, fought(SAVED, "34", "6"))
    after = written.write()
    next((library.folder / "results").iterdir()).write_text("{")
    with pytest.raises(CompanionError, match="is damaged"):
        written.write()
    assert library.force("band") == after


def test_results_in_the_first_format_can_still_be_taken_back(library):
    (folder := library.folder / "results").mkdir()
    shutil.copy(Path(__file__).parents[1] / "frozen" / "results-1.json", folder / "example-0.json")
    old = Results(library, "example", 0, "band", lambda saved: saved)
    library.save_force(old.written().after)
    assert captains_skill(library) == "3"
    old.take_back()
    assert (captains_skill(library), library.force("band").units[1].size) == ("4", 3)


def test_a_ready_warband_gives_way_to_its_copy_while_that_holds_the_results(library):
    scene = fought(MERCENARIES, "34", "41")

    def next_ids():
        return [next_force_id(library, scene.battle.header.id, seat, MERCENARIES) for seat in (0, 1)]

    copy = results(library, scene).write()
    assert next_ids() == [copy.id, MERCENARIES]
    results(library, scene).take_back()
    assert next_ids() == [MERCENARIES] * 2
