"""The process is killed at 50 random moments of random play, or at 500 with --full.

Mixed in are a second window, a folder that vanishes, a full disk, and a bit flipped after the kill.
"""

import multiprocessing
import random
import shutil
import sys
import time
from contextlib import closing
from itertools import islice

import pytest

from companion.battle.battle import Battle
from companion.battle.savefile import InUse, SaveFile, journal_of
from companion.battle.start import open_battle
from companion.rules.errors import CompanionError
from companion.rules.games import GAMES
from companion.rules.playing.play import call
from tests.disks import crashed, flip, full_disk
from tests.hand_overs import Look, hand_over
from tests.random_player import finish, step
from tests.scenes import Scene

SECRET = "the password is swordfish"
POSIX = sys.platform != "win32"  # Windows lets nobody move an open file, and has no limit on file size


def tell(pipe, battle):
    """Reports each write before it starts, and what the screen would show once the input is over."""
    count = sum(1 for _ in battle.file.events())
    write = battle.file.write

    def writing(events, draft, envelopes=None):
        nonlocal count
        pipe.send(("writing", count + len(events), draft, None, ""))
        write(events, draft, envelopes)
        count += len(events)

    def showing(change):
        def changed(*arguments, **options):
            result = change(*arguments, **options)
            pipe.send(("shown", count, battle.file.draft(), marks(battle.table), battle.notice))
            return result

        return changed

    battle.file.write = writing
    for name in ("begin", "answer", "apply", "cancel", "undo", "redo", "record"):
        setattr(battle, name, showing(getattr(battle, name)))
    showing(lambda: None)()


def marks(table):
    return [each.marks for each in (table, *table.seats, *table.pieces())], table.effects()


def play_until_killed(path, seed, pipe):
    battle, chance = open_battle(path), random.Random(seed)
    battle.take_notice()
    tell(pipe, battle)
    while True:
        finish(battle, chance)
        if POSIX and chance.random() < 0.1:
            with full_disk(), pytest.raises(CompanionError, match=r"disk|Cannot write|read-only or missing"):
                battle.begin(call("show-odds", value=True))
        elif chance.random() < 0.05:
            Look(battle, chance.randrange(2), reason="").leave()
        elif chance.random() < 0.1 or battle.over:
            battle.undo(both_agree=True)
        else:
            step(battle, chance, hand_over)


def kill_at_a_random_moment(path, chance):
    """Returns the reports that got out."""
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    if sys.platform != "win32":
        context.set_forkserver_preload([__name__, *(f"companion.rules.{g.package}" for g in GAMES.values())])
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=play_until_killed, args=(path, chance.random(), writer))
    child.start()
    writer.close()
    reports = [reader.recv() for _ in range(chance.randint(1, 120))]
    with pytest.raises(InUse):
        open_battle(path)
    if POSIX and chance.random() < 0.3:
        shutil.rmtree(path.parent.rename(path.parent.with_name("gone")))
        while "written again" not in reports[-1][4]:
            reports.append(reader.recv())
            assert len(reports) < 5000, "it plays on without a file"
    time.sleep(chance.random() * 0.004)
    assert child.is_alive()
    child.kill()
    child.join()
    with closing(reader):
        try:
            while True:
                reports.append(reader.recv())
        except (EOFError, OSError):
            return reports


def check_a_flipped_bit_is_admitted(path, events, chance):
    """Returns whether it cost an envelope."""
    flip(journal_of(path), chance.randrange(journal_of(path).stat().st_size), chance.randrange(8))
    damaged = journal_of(path).read_bytes()
    with closing(open_battle(path)) as battle:
        found = list(battle.file.events())
        assert found == events[: len(found)]
        if found != events or battle.notice:
            assert "The original is kept" in battle.notice
            assert damaged in [each.read_bytes() for each in path.parent.glob("*.damaged-*-wal")]
        return "secrets were lost" in battle.notice


def table_after(battle, count):
    with SaveFile(None) as copy:
        copy.create(battle.header, [b"", b""])
        copy.write(list(islice(battle.file.events(), count)), None)
        return Battle(copy).table


@pytest.mark.parametrize("game", GAMES)
def test_every_action_that_was_shown_survives_a_kill_and_no_secret_does(game, tmp_path, runs):
    chance = random.Random(game)
    for kill in range(runs(13, 125)):
        path = tmp_path / "battles" / f"{kill // 13}.battle"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            scene = Scene(*GAMES[game].demo, path)
            Look(scene, 0).add("note", text=SECRET).seal()
            scene.close()
        reports = kill_at_a_random_moment(path, chance)
        last = max(n for n, report in enumerate(reports) if report[0] == "shown")
        _, shown, _, table, _ = reports[last]
        left = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
        flipped = chance.random() < 0.3 and journal_of(path).stat().st_size > 0
        with closing(open_battle(crashed(path, tmp_path / "copy.battle") if flipped else path)) as battle:
            # A commit that the kill cut in half was never shown, but looks like damage.
            assert not battle.notice or ("very last entry" in battle.notice and reports[-1][0] == "writing")
            saved = (sum(1 for _ in battle.file.events()), battle.file.draft())
            assert saved in [report[1:3] for report in reports[last:]]
            assert marks(table_after(battle, shown)) == table
            if flipped and check_a_flipped_bit_is_admitted(path, list(battle.file.events()), chance):
                SaveFile.discard(path)  # the next round needs its secret
            if not any(event.reveal and SECRET in str(event.lines) for event in battle.file.events()):
                assert SECRET.encode() not in left
                assert Look(battle, 0, reason="").form("note").summary.endswith(SECRET)
