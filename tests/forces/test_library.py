import json
import os

import pytest
from msgspec.structs import replace

from companion.forces import backup, blanks, shelves
from companion.forces.index import matching
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.games import GAMES
from tests.libraries import FROZEN, datacard, edited, files_of, fill, harbour_watch, saved_copy

WOUNDS = "datacards/diver/stats/Wounds"


@pytest.fixture
def library(home):
    return Library(home)


def found(library, query, kind):
    return [entry.name for entry in matching(library.entries(), query) if entry.kind == kind]


def test_a_saved_force_is_there_next_time_ahead_of_the_ready_ones(library, home):
    force = saved_copy(library, "blades-of-khaine/mixed", "<b>Ann</b> & 李")
    assert Library(home).force(force.id) == force
    assert [entry.name for entry in Library(home).forces("kill-team")][:2] == [force.name, "Angels of Death"]
    assert force.name not in [entry.name for entry in library.forces("mordheim")]


def test_search_finds_a_datacard_by_weapon_rule_or_keyword_whatever_the_accents(library):
    library.store([harbour_watch()])
    assert found(library, "EPEE", "datacard") == ["Watch Captain"]
    assert found(library, "legs sea", "datacard") == ["Watch Captain"]
    assert found(library, "harbour boathook", "datacard") == ["Watch Captain", "Watchman", "Diver"]
    assert found(library, "old salt", "force") == ["Night shift"]
    diver = next(entry for entry in library.entries() if entry.id == "harbour-watch/diver")
    assert (diver.source, diver.dated) == ("Harbour Watch", "v1, May 2026")


def test_search_does_not_tell_which_force_hides_an_assassin(library):
    force = saved_copy(library, "dark-elves/raiders", "Ann's army")
    assert any(unit.name == "Assassin" for unit in force.units)
    assert found(library, "assassin", "datacard")
    assert "Ann's army" in found(library, "corsairs", "force")
    assert "Ann's army" not in found(library, "assassin", "force")


def test_a_correction_outlasts_an_import_and_the_rest_of_the_import_arrives(library, home):
    library.store([harbour_watch((WOUNDS, "20"))])
    library.save_pack(edited(library.pack("harbour-watch"), (WOUNDS, "18")))
    receipt = library.store([harbour_watch((WOUNDS, "20"), ("datacards/diver/stats/Save", "2+"))])
    assert receipt.notes == ("Harbour Watch: your correction was kept.",)
    stats = datacard(Library(home).pack("harbour-watch"), "diver").stats
    assert stats == {"APL": "2", "Move": '4"', "Save": "2+", "Wounds": "18"}
    assert datacard(library.pack("harbour-watch", "v2"), "diver").stats["Wounds"] == "18"


def test_a_correction_that_no_longer_fits_waits_for_its_datacard_to_return(library):
    library.store([harbour_watch()])
    library.save_pack(edited(library.pack("harbour-watch"), (WOUNDS, "18")))
    without = harbour_watch(("datacards/diver", None), ("forces", None), ("versions", None))
    assert "diver › Wounds: 18” no longer fits" in library.store([without]).notes[0]
    library.save_pack(edited(library.pack("harbour-watch"), ("name", "The Watch")))
    library.store([harbour_watch()])
    pack = library.pack("harbour-watch")
    assert (pack.name, datacard(pack, "diver").stats["Wounds"]) == ("The Watch", "18")


def test_saved_forces_follow_a_correction_but_keep_what_their_player_wrote(library):
    library.store([harbour_watch()])
    force = saved_copy(library, "harbour-watch/night-shift", "Mine")
    library.save_force(edited(force, ("units/diver-1/profiles/diver/stats/Save", "2+")))
    changes = ((WOUNDS, "18"), ("datacards/diver/stats/Save", "6+"), ("weapons/harpoon/stats/Atk", "5"))
    library.save_pack(edited(library.pack("harbour-watch"), *changes))
    captain, _, diver = library.force(force.id).units
    assert (diver.stats["Wounds"], diver.stats["Save"]) == ("18", "2+")
    assert (captain.nickname, captain.weapons[0].stats["Atk"]) == ("Old Salt", "5")


def test_a_built_in_pack_can_be_corrected_and_the_correction_taken_back(library):
    pack = library.pack("blades-of-khaine")
    # The later version changes this datacard, which is no reason to refuse.
    library.save_pack(edited(pack, ("forces", None), ("datacards/striking-scorpion-warrior", None)))
    assert len(library.pack("blades-of-khaine", "later").datacards) == 5
    library.correct("blades-of-khaine", [])
    assert library.pack("blades-of-khaine") == pack
    assert files_of(library) == {}


def test_an_imported_roster_keeps_its_corrections_too(library):
    library.store([harbour_watch()])
    roster = replace(library.force("harbour-watch/night-shift"), id="roster")
    library.store(forces=[roster])
    library.save_force(edited(library.force("roster"), ("units/diver-1/nickname", "Bubbles")))
    library.store(forces=[edited(roster, ("units/diver-1/base", "40 mm"))])
    diver = library.force("roster").units[2]
    assert (diver.nickname, diver.base) == ("Bubbles", "40 mm")


def test_a_saved_force_plays_at_a_later_version(library):
    force = saved_copy(library, "blades-of-khaine/striking-scorpions", "Mine")
    later = library.force(force.id, "later")
    assert (force.units[1].stats["Save"], later.units[1].stats["Save"]) == ("4+", "3+")
    assert later.source.version == "later"
    assert library.force(force.id) == force


def test_an_import_never_takes_the_place_of_a_built_in_pack(library):
    shipped = library.pack("skaven")
    (stored,) = library.store([replace(shipped, datacards=shipped.datacards[:1], forces=())]).packs
    assert stored.id == "skaven-imported"
    assert library.pack("skaven") == shipped


def test_an_import_that_replaces_the_players_own_work_puts_it_in_the_bin(library):
    library.save_pack(harbour_watch(("name", "My own")))
    assert "now under Deleted" in library.store([harbour_watch()]).notes[0]
    backup.undelete(library.folder, backup.deleted(library.folder)[0])
    assert library.pack("harbour-watch").name == "My own"


def test_an_import_with_one_bad_part_changes_nothing(library):
    library.store([harbour_watch()])
    before = files_of(library)
    bad = edited(library.force("harbour-watch/night-shift"), ("units/diver-1/size", 0))
    with pytest.raises(CompanionError, match="Diver: models must be from 1"):
        library.store([harbour_watch((WOUNDS, "20"))], [bad])
    assert files_of(library) == before


def test_a_disk_that_fills_in_mid_import_changes_nothing(library, monkeypatch):
    library.store([harbour_watch()])
    before, room = files_of(library), iter([True, False])

    def fsync(_):
        if not next(room):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(CompanionError, match="No space left"):
        library.store([harbour_watch((WOUNDS, "20")), harbour_watch(("id", "second"))])
    assert files_of(library) == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "is damaged"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "newer version"),
        (lambda text: text.replace('"kill-team"', '"chess"'), "no game called “chess”"),
        (lambda text: json.dumps([1]), "no format number"),
    ],
)
def test_a_damaged_force_is_named_and_spoils_no_other(library, damage, message):
    saved_copy(library, "blades-of-khaine/mixed", "Good")
    path = shelves.place(
        library.folder, shelves.FORCES, saved_copy(library, "blades-of-khaine/mixed", "Bad").id
    )
    library.entries()
    path.write_text(damage(path.read_text("utf-8")), "utf-8")
    names = [entry.name for entry in library.forces()]
    assert "Good" in names and "Bad" not in names
    assert message in library.damaged[path]


def test_a_toml_file_in_the_packs_folder_is_read_afresh_when_it_changes(library):
    path = library.folder / "packs" / "Harbour Watch.TOML"
    path.parent.mkdir(parents=True)
    text = (FROZEN / "pack-1.toml").read_text("utf-8")
    path.write_text(text, "utf-16")
    assert found(library, "diver", "datacard") == ["Diver"]
    path.write_text(text.replace('"Diver"', '"Deep Diver"'), "utf-8")
    assert found(library, "diver", "datacard") == ["Deep Diver"]


def test_a_deleted_pack_comes_back_with_its_corrections(library):
    library.store([harbour_watch()])
    library.save_pack(edited(library.pack("harbour-watch"), (WOUNDS, "18")))
    force, before = saved_copy(library, "harbour-watch/night-shift", "Mine"), files_of(library)
    library.delete(next(entry for entry in library.packs() if entry.id == "harbour-watch"))
    assert library.pack_of(force) is None
    assert library.force(force.id) == force
    backup.undelete(library.folder, backup.deleted(library.folder)[0])
    assert files_of(library) == before


def test_what_ships_with_the_app_cannot_be_deleted(library):
    with pytest.raises(CompanionError, match="so it stays"):
        library.delete(library.packs()[0])


@pytest.mark.parametrize("game", GAMES)
def test_a_blank_pack_holds_together_and_stores_only_what_is_its_own(library, game):
    pack = blanks.blank_pack("mine", game, "Mine", "today")
    pack = replace(pack, datacards=(blanks.blank_datacard(pack),))
    library.save_pack(pack)
    assert library.pack("mine") == pack
    assert "rules" not in json.loads(files_of(library)["packs/mine.json"])


def test_a_demo_reads_nothing_of_a_full_library_and_a_listing_only_its_index(library, home, monkeypatch):
    fill(library, packs=3, forces=5)
    library.entries()
    read, original = [], shelves.read_bytes
    monkeypatch.setattr(shelves, "read_bytes", lambda path: read.append(path) or original(path))
    again = Library(home)
    again.force("blades-of-khaine/mixed")
    assert len([entry for entry in again.forces() if entry.name.startswith("List")]) == 5
    assert read == []
    again.force("list-1")
    assert [path.name for path in read] == ["list-1.json"]


def test_a_damaged_index_is_made_again(library, home):
    saved_copy(library, "blades-of-khaine/mixed", "Mine")
    before = library.entries()
    (library.folder / "index.json").write_bytes(b'{"forces/mine.json": [\xff')
    assert Library(home).entries() == before
