"""A battle's file is deleted, replaced or read while it is being played."""

import shutil
import sys
from contextlib import closing, suppress

import pytest

from companion.battle.savefile import is_battle, journal_of
from companion.battle.shelf import Shelf
from companion.battle.start import open_battle
from companion.forces import backup
from companion.forces.importers import batch
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.playing.play import call
from companion.storage.files import write_bytes
from tests.disks import flip, full_disk, is_locked, replace_by_copies
from tests.duel import force
from tests.hand_overs import Look

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody move an open file")


@pytest.fixture
def path(home):
    (home / "battles").mkdir(parents=True)
    return home / "battles" / "duel.battle"


@pytest.fixture
def scene(duel, path):
    """Ten events, of which one is a seal."""
    scene = duel(path)
    Look(scene, 0, reason="").add("note", text="the well").seal()
    while len(scene.battle.log) < 10:
        scene.begin("guard", piece="0.1")
    yield scene
    scene.close()


def events_in(path):
    with closing(open_battle(path)) as battle:
        assert battle.notice == ""
        return len(battle.log)


def names(path):
    return sorted(each.name for each in path.parent.iterdir())


@not_on_windows
@pytest.mark.parametrize(
    "mishap",
    [
        lambda path: shutil.rmtree(path.parent.parent),
        lambda path: path.unlink(),
        lambda path: journal_of(path).unlink(),
        replace_by_copies,
    ],
    ids=["folder deleted", "file deleted", "journal deleted", "replaced by copies"],
)
def test_the_whole_battle_is_written_again_and_the_players_are_told(scene, path, mishap):
    mishap(path)
    scene.begin("guard", piece="0.1")
    assert "It has been written again" in scene.battle.take_notice()
    assert is_locked(path)
    scene.begin("guard", piece="0.1").close()
    assert (scene.battle.notice, events_in(path), names(path)) == ("", 12, ["duel.battle"])
    with closing(open_battle(path)) as battle:
        assert Look(battle, 0, reason="").reveal("note").shown[0].verified


@not_on_windows
def test_a_file_that_goes_after_the_last_input_is_written_again_on_closing(scene, path):
    shutil.rmtree(path.parent)
    scene.close()
    assert events_in(path) == 10


def test_another_battle_copied_over_it_is_kept_beside_it(scene, duel, path, tmp_path):
    other = duel(tmp_path / "other.battle")
    for _ in range(50):
        other.begin("guard", piece="0.2")
    other.close()
    journal_of(path).write_bytes(b"")
    shutil.copyfile(tmp_path / "other.battle", path)
    scene.begin("guard", piece="0.1").close()
    assert "What was in its place is kept as duel-1.battle" in scene.battle.notice
    assert (events_in(path), events_in(path.with_name("duel-1.battle"))) == (11, 50)


@not_on_windows
def test_a_copy_that_a_second_window_has_opened_is_left_to_it(scene, path):
    replace_by_copies(path)
    with closing(open_battle(path)) as second:
        second.begin(call("guard", piece="0.2"))
        scene.begin("guard", piece="0.1").begin("guard", piece="0.1").close()
        second.begin(call("guard", piece="0.2"))
        second.begin(call("guard", piece="0.2"))
    assert "this one is now duel-1.battle" in scene.battle.notice
    assert (events_in(path), events_in(path.with_name("duel-1.battle")), second.notice) == (13, 12, "")


@not_on_windows
def test_a_file_that_was_only_touched_is_not_worth_a_word(scene, path):
    path.touch()
    scene.begin("guard", piece="0.1").close()
    assert (scene.battle.notice, events_in(path), names(path)) == ("", 11, ["duel.battle"])


@not_on_windows
def test_a_file_damaged_during_play_is_kept_and_written_again(scene, path):
    flip(path, path.read_bytes().index(b'"players"'))
    scene.begin("guard", piece="0.1").close()
    assert (events_in(path), names(path)[:2]) == (11, ["duel.battle", "duel.battle.damaged-1"])


@not_on_windows
def test_a_vanished_file_on_a_full_disk_refuses_the_action_until_there_is_room(scene, path):
    shutil.rmtree(path.parent)
    with full_disk(), pytest.raises(CompanionError, match="Cannot write"):
        scene.begin("guard", piece="0.1")
    assert len(scene.battle.log) == 10
    scene.begin("guard", piece="0.1").close()
    assert (events_in(path), names(path)) == (11, ["duel.battle"])


@not_on_windows
def test_a_start_on_a_full_disk_leaves_nothing_among_the_past_battles(duel, home):
    with full_disk(), pytest.raises(CompanionError, match="Cannot write"):
        Shelf(home).start(("Ann", "Bo"), [force(), force()], {})
    assert list((home / "battles").iterdir()) == []


def test_nothing_that_a_player_can_point_at_the_open_battle_drops_its_lock(scene, path, home):
    library, other_name = Library(home), home / "notes.txt"
    other_name.hardlink_to(path)
    assert is_battle(other_name)
    for use in (
        lambda: batch.read([home], library),
        lambda: batch.read([path], library),
        lambda: backup.restore(library.folder, path),
        lambda: write_bytes(path, b"a PDF"),
        lambda: Shelf(home).battles(),
        lambda: Shelf(home).export(path, home / "copy.battle"),
    ):
        with suppress(CompanionError):
            use()
    assert is_locked(path)
    scene.begin("guard", piece="0.1")
    assert scene.battle.notice == ""


def test_commits_reach_the_platter_on_macos_too(scene):
    sql = scene.battle.file._database.sql
    assert [sql.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")] == [2, 1]
