"""Two windows, a sync tool and a failing disk at work on one library."""

import os
import shutil
import tracemalloc
import zipfile

import pytest
from msgspec.structs import replace

from companion.forces import backup, packs
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from tests.disks import flip
from tests.libraries import datacard, edited, files_of, harbour_watch, saved_copy

AVENGER, BANSHEE = "dire-avenger-warrior", "howling-banshee-warrior"


@pytest.fixture
def first(home):
    return Library(home)


@pytest.fixture
def second(home):
    return Library(home)


@pytest.fixture
def team(first):
    """Of eight operatives."""
    return saved_copy(first, "blades-of-khaine/mixed", "Mine")


def with_more(force, count, name="new"):
    return replace(
        force, units=(*force.units, *(replace(force.units[1], id=f"{name}-{n}") for n in range(count)))
    )


def held(library):
    return sorted((each.name, len(library.force(each.id).units)) for each in library.saved_forces())


def test_a_force_is_saved_in_the_file_that_it_came_from_whatever_its_name(first, team):
    folder = first.folder / "forces"
    (folder / f"{team.id}.json").rename(folder / "mine (1).json")
    for expected in (11, 14):
        (entry,) = first.saved_forces()
        first.save_force(with_more(first.force(entry.id), 3, str(expected)))
        assert (held(first), list(files_of(first))) == ([("Mine", expected)], ["forces/mine (1).json"])


def test_files_whose_names_give_one_id_are_edited_and_deleted_apart(first, team):
    folder = first.folder / "forces"
    for name in ("mine (1).json", "mine-1.json", "Mine 1.JSON", "().json"):
        shutil.copy(folder / f"{team.id}.json", folder / name)
    for n, entry in enumerate(first.saved_forces()):
        first.save_force(with_more(first.force(entry.id), n))
    assert [size for _, size in held(first)] == [8, 9, 10, 11, 12]
    first.delete(next(each for each in first.saved_forces() if len(first.force(each.id).units) == 10))
    assert [size for _, size in held(first)] == [8, 9, 11, 12]


def test_one_window_adds_units_and_the_other_renames_the_force(first, second, team):
    theirs = second.force(team.id)
    first.save_force(with_more(team, 5))
    kept = second.save_force(replace(theirs, name="Ours"))
    assert held(first) == [("Ours", 13)]
    assert len(kept.value.units) == 13 and "another window" in kept.notice


def test_both_versions_are_kept_when_two_windows_change_one_unit(first, second, team):
    theirs, unit = second.force(team.id), f"units/{team.units[0].id}"
    first.save_force(edited(team, (f"{unit}/nickname", "Jain")))
    assert "Mine, changed elsewhere" in second.save_force(edited(theirs, (f"{unit}/points", 5))).notice
    leaders = {each.name: first.force(each.id).units[0] for each in first.saved_forces()}
    assert {name: (unit.nickname, unit.points) for name, unit in leaders.items()} == {
        "Mine": ("", 5),
        "Mine, changed elsewhere": ("Jain", 0),
    }


def test_a_force_that_was_never_read_here_is_not_written_over(first, second, team):
    second.save_force(replace(team, name="Other"))
    assert [name for name, _ in held(first)] == ["Mine, changed elsewhere", "Other"]


def test_a_file_damaged_during_an_edit_goes_to_the_bin_and_a_newer_one_stays(first, team):
    path = first.folder / "forces" / f"{team.id}.json"
    path.write_text('{"format": 3}')
    with pytest.raises(CompanionError, match="newer version"):
        first.save_force(with_more(team, 1))
    path.write_text('{"format": 2, "na')
    assert "under Deleted" in first.save_force(with_more(team, 1)).notice
    with zipfile.ZipFile(backup.deleted(first.folder)[0].path) as archive:
        assert archive.read(f"forces/{path.name}") == b'{"format": 2, "na'


def wounds(library, *cards):
    return [datacard(library.pack("blades-of-khaine"), card).stats["Wounds"] for card in cards]


def test_two_windows_correct_different_datacards_of_one_pack(first, second):
    ours, theirs = first.pack("blades-of-khaine"), second.pack("blades-of-khaine")
    first.save_pack(edited(ours, (f"datacards/{AVENGER}/stats/Wounds", "11")))
    second.save_pack(edited(theirs, (f"datacards/{BANSHEE}/stats/Wounds", "12")))
    assert wounds(first, AVENGER, BANSHEE) == ["11", "12"]
    assert backup.deleted(first.folder) == []


def test_of_two_corrections_to_one_figure_the_earlier_is_under_deleted(first, second):
    ours, theirs = first.pack("blades-of-khaine"), second.pack("blades-of-khaine")
    first.save_pack(edited(ours, (f"datacards/{AVENGER}/stats/Wounds", "11")))
    kept = second.save_pack(edited(theirs, (f"datacards/{AVENGER}/stats/Wounds", "12")))
    assert "under Deleted" in kept.notice and wounds(first, AVENGER) == ["12"]
    backup.undelete(first.folder, backup.deleted(first.folder)[0])
    assert wounds(first, AVENGER) == ["11"]


def test_two_windows_edit_a_pack_of_the_players_own(first, second):
    first.save_pack(ours := harbour_watch())
    theirs = second.pack(ours.id)
    first.save_pack(edited(ours, ("datacards/diver/stats/Wounds", "20")))
    second.save_pack(edited(theirs, ("name", "The Watch")))
    pack = first.pack(ours.id)
    assert (pack.name, datacard(pack, "diver").stats["Wounds"]) == ("The Watch", "20")


@pytest.mark.parametrize("together", [False, True])
def test_a_list_saved_under_a_new_name_never_takes_the_earlier_ones_place(first, together):
    start = "The Long March of the Shrine"
    small = replace(
        first.force("blades-of-khaine/mixed"), id="the-long-march-of-the-sh-1a2b3c", name=f"{start}, 8"
    )
    large = replace(with_more(small, 2), name=f"{start}, 10")
    for forces in [[small, large]] if together else [[small], [large]]:
        first.store(forces=forces)
    assert held(first) == [(f"{start}, 10", 10), (f"{start}, 8", 8)]
    first.store(forces=[with_more(large, 1, "late")])
    assert held(first) == [(f"{start}, 10", 11), (f"{start}, 8", 8)]


def test_a_cached_pack_with_a_flipped_bit_is_thrown_away(first, home):
    home.mkdir()
    assert wounds(first, "dire-avenger-exarch") == ["9"]
    cached = home / "cache" / "blades-of-khaine.pack"
    flip(cached, cached.read_bytes().index(b'"Wounds":"9"') + 10, bit=3)
    assert b'"Wounds":"1"' in cached.read_bytes()
    packs.built_in_quickly.cache_clear()
    assert wounds(first, "dire-avenger-exarch") == ["9"]


def test_an_index_with_a_flipped_bit_is_thrown_away(first, second, team):
    first.entries("kill-team")
    index = first.folder / "index.json"
    flip(index, index.read_bytes().index(b'"Mine"') + 1)
    assert [entry.name for entry in second.saved_forces()] == ["Mine"]


def test_what_a_kill_left_half_written_is_cleared_but_not_a_write_under_way(first, second, team):
    old, fresh = (first.folder / "forces" / name for name in (".a.json.77.new", ".b.json.78.part"))
    for each in (old, fresh):
        each.write_text("{")
    os.utime(old, (1e9, 1e9))
    second.saved_forces()
    assert (old.exists(), fresh.exists()) == (False, True)


def zip_of_zeros(path, size, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr(backup.LABEL, '{"format": 1}')
        archive.writestr("photos/vast.jpg", bytes(size))
        archive.getinfo("photos/vast.jpg").file_size = 10
    return path


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_backup_that_understates_its_size_is_refused_in_little_memory(first, tmp_path, method):
    path = zip_of_zeros(tmp_path / "liar.zip", 20_000_000, method)
    tracemalloc.start()
    try:
        with pytest.raises(CompanionError, match="not a library backup, or is damaged"):
            backup.restore(first.folder, path)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_a_small_backup_that_declares_a_vast_size_is_not_unpacked(first, tmp_path):
    with zipfile.ZipFile(tmp_path / "vast.zip", "w") as archive:
        archive.writestr(backup.LABEL, '{"format": 1}')
        archive.writestr("photos/vast.jpg", b"")
        archive.getinfo("photos/vast.jpg").file_size = 1_000_000_000
    with pytest.raises(CompanionError, match="far more than a library holds"):
        backup.restore(first.folder, tmp_path / "vast.zip")


def test_a_backup_unpacked_and_zipped_again_in_a_folder_restores(first, team, tmp_path):
    backup.back_up(first.folder, tmp_path / "copy.zip")
    shutil.unpack_archive(tmp_path / "copy.zip", tmp_path / "out" / "My library")
    (tmp_path / "out" / "My library" / ".DS_Store").write_bytes(b"\0")
    shutil.make_archive(tmp_path / "again", "zip", tmp_path / "out")
    backup.restore((other := Library(tmp_path / "other")).folder, tmp_path / "again.zip")
    assert files_of(other) == files_of(first)
