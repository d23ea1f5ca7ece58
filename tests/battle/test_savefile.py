"""A full disk, a locked, damaged or newer file: a clear message, and nothing lost that can be kept."""

import json
import sqlite3
import sys
import zlib
from contextlib import closing

import pytest

from companion.battle.start import open_battle
from companion.rules.errors import CompanionError
from tests.disks import in_python
from tests.scenes import Scene


@pytest.fixture
def path(tmp_path):
    return tmp_path / "duel.battle"


@pytest.fixture
def saved(duel, path):
    """200 events, each a change of stance."""
    scene = duel(path)
    for _ in range(200):
        scene.begin("guard", piece="0.1")
    scene.close()
    return path


def edit(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchone()


def test_a_second_instance_is_told_that_the_battle_is_open(duel, path):
    scene = duel(path).begin("wounds", piece="0.1", value=6)
    other = in_python(
        "import sys, pathlib; from companion.battle.start import open_battle\n"
        "open_battle(pathlib.Path(sys.argv[1]))",
        path,
    )
    assert "duel.battle is open in another window" in other.stderr
    scene.begin("wounds", piece="0.1", value=5).close()
    with closing(open_battle(path)) as battle:
        assert len(battle.log) == 2


def test_a_full_disk_refuses_the_action_and_play_goes_on_once_there_is_room(duel, path):
    scene = duel(path)
    scene.battle.file._database.sql.execute("PRAGMA max_page_count=1")
    with pytest.raises(CompanionError, match="The disk is full"):
        for _ in range(500):
            scene.begin("guard", piece="0.1")
    shown = len(scene.log)
    assert scene["0.1"].flag("guard") == bool(shown % 2)
    scene.battle.file._database.sql.execute("PRAGMA max_page_count=100000")
    scene.begin("guard", piece="0.1").close()
    with closing(open_battle(path)) as battle:
        assert (len(battle.log), battle.notice) == (shown + 1, "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_disk_that_stops_taking_writes_keeps_all_that_was_shown(path):
    played = in_python(
        """
import pathlib, resource, sys
from companion.rules.errors import CompanionError
from tests.scenes import Scene
scene = Scene("blades-of-khaine/mixed", "blades-of-khaine/mixed", pathlib.Path(sys.argv[1]))
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    while True:
        scene.begin("show-odds", value=len(scene.log) % 2)
except CompanionError as error:
    print(len(scene.log), error)
""",
        path,
    )
    shown, message = played.stdout.split(" ", 1)
    assert "that was not saved" in message
    with closing(open_battle(path)) as battle:
        assert len(battle.log) == int(shown) > 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_read_only_battle_can_be_listed_and_read_but_not_played(saved):
    before = saved.read_bytes()
    saved.chmod(0o444)
    saved.parent.chmod(0o555)
    try:
        # Root may write anywhere, so it gives its powers up once the code is loaded.
        tried = in_python(
            """
import os, pathlib, sys
from companion import api
from companion.battle.savefile import header_of
from companion.battle.start import open_battle
from companion.rules.games import GAMES, Listing
from tests import duel
GAMES['duel'], sys.modules['companion.rules.duel'] = Listing('Duel', 'duel', ('', ''), ''), duel
log = api.battle_log(sys.argv[1])
path = pathlib.Path(sys.argv[1])
if os.geteuid() == 0:
    os.chroot(path.parent)
    os.setuid(65534)
    path = pathlib.Path("/", path.name)
print(header_of(path).name, api.battle_log(path) == log)
sys.excepthook = lambda kind, error, trace: print(error)
open_battle(path)
""",
            saved,
        )
    finally:
        saved.parent.chmod(0o755)
    assert tried.stdout.startswith("Ann against Bo True"), tried.stderr
    assert "is read-only" in tried.stdout
    assert saved.read_bytes() == before


def test_a_truncated_battle_opens_up_to_its_last_good_event(saved):
    cut = saved.read_bytes()[:-9000]
    saved.write_bytes(cut)
    with closing(open_battle(saved)) as battle:
        assert 100 < len(battle.log) < 200
        assert f"It opens after {len(battle.log)} good events" in battle.notice
    assert saved.with_name("duel.battle.damaged-1").read_bytes() == cut
    with closing(open_battle(saved)) as battle:
        assert battle.notice == ""


def test_one_changed_letter_is_noticed(saved):
    (body,) = edit(saved, "SELECT body FROM events WHERE number = 151")
    edit(saved, "UPDATE events SET body = ? WHERE number = 151", body.replace(b"0.1", b"0.2"))
    with closing(open_battle(saved)) as battle:
        assert len(battle.log) == 150


@pytest.mark.parametrize("share", [0, 0.0001, 0.001, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99])
def test_a_file_cut_anywhere_opens_or_is_refused_and_is_kept(saved, share):
    cut = saved.read_bytes()[: int(saved.stat().st_size * share)]
    saved.write_bytes(cut)
    try:
        open_battle(saved).close()
    except CompanionError as error:
        assert "duel.battle" in str(error)
    assert cut in [kept.read_bytes() for kept in saved.parent.glob("duel.battle*")]


def test_a_file_that_is_no_battle_is_refused_by_name(path):
    path.write_text("shopping: milk")
    with pytest.raises(CompanionError, match=r"duel\.battle is not a saved battle"):
        open_battle(path)
    assert path.read_text() == "shopping: milk"


def with_header(path, **changes):
    body = json.dumps(json.loads(edit(path, "SELECT body FROM header")[0]) | changes).encode()
    edit(path, "UPDATE header SET body = ?, crc = ?", body, zlib.crc32(body))


def test_a_battle_from_a_newer_version_is_refused_and_left_alone(saved):
    with_header(saved, format=3, weather="rain")
    before = saved.read_bytes()
    with pytest.raises(CompanionError, match="newer version"):
        open_battle(saved)
    assert saved.read_bytes() == before


def test_an_event_with_an_unknown_field_and_a_right_checksum_is_not_damage(saved):
    body = json.dumps(json.loads(edit(saved, "SELECT body FROM events")[0]) | {"weather": "rain"}).encode()
    edit(saved, "UPDATE events SET body = ?, crc = ? WHERE number = 2", body, zlib.crc32(body))
    before = saved.read_bytes()
    with pytest.raises(CompanionError, match="newer version"):
        open_battle(saved)
    assert [each.read_bytes() for each in saved.parent.glob("duel.battle*")] == [before]


def test_dice_left_with_esc_come_back_by_undo_after_a_restart(path):
    scene = Scene("blades-of-khaine/mixed", "blades-of-khaine/mixed", path)
    scene.begin("wounds", piece="0.1", value=5).begin("shoot", piece="0.2").say("1.2")
    while not scene.play.prompt.roll_key:
        scene.say(scene.play.prompt.default)
    typed = scene.set(scene.play.prompt.roll_key, "643").battle.draft
    scene.battle.cancel()
    scene.close()
    with closing(open_battle(path)) as battle:
        assert (battle.play, battle.undo_label) == (None, "leaving the action")
        battle.undo()
        assert (battle.draft, battle.table.piece("0.1").count("wounds")) == (typed, 5)
