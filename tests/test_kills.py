"""The process is killed at 50 random moments of random play, or at 500 with --full."""

import multiprocessing
import random
import sys
import time
from contextlib import closing
from itertools import islice

import pytest

from companion.battle.battle import Battle
from companion.battle.savefile import SaveFile
from companion.battle.start import open_battle
from companion.rules.games import GAMES
from tests.hand_overs import Look, hand_over
from tests.random_player import finish, step
from tests.scenes import Scene

SECRET = "the password is swordfish"


def tell(pipe, battle):
    """Reports each write before it starts, and what the screen would show once the input is over."""
    count = sum(1 for _ in battle.file.events())
    write = battle.file.write

    def writing(events, draft, envelopes=None):
        nonlocal count
        count += len(events)
        pipe.send(("writing", count, draft, None))
        write(events, draft, envelopes)

    def showing(change):
        def changed(*arguments, **options):
            result = change(*arguments, **options)
            pipe.send(("shown", count, battle.draft, marks(battle.table)))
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
    tell(pipe, battle)
    while True:
        finish(battle, chance)
        if chance.random() < 0.05:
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


def table_after(battle, count):
    with SaveFile(None) as copy:
        copy.create(battle.header, [b"", b""])
        copy.write(list(islice(battle.file.events(), count)), None)
        return Battle(copy).table


@pytest.mark.parametrize("game", GAMES)
def test_every_action_that_was_shown_survives_a_kill_and_no_secret_does(game, tmp_path, runs):
    chance = random.Random(game)
    for kill in range(runs(13, 125)):
        path = tmp_path / f"{kill // 13}.battle"
        if not path.exists():
            scene = Scene(*GAMES[game].demo, path)
            Look(scene, 0).add("note", text=SECRET).seal()
            scene.close()
        reports = kill_at_a_random_moment(path, chance)
        last = max(n for n, report in enumerate(reports) if report[0] == "shown")
        _, shown, _, table = reports[last]
        left = b"".join(file.read_bytes() for file in tmp_path.glob(f"{path.name}*"))
        with closing(open_battle(path)) as battle:
            assert battle.notice == ""
            saved = (sum(1 for _ in battle.file.events()), battle.draft)
            assert saved in [report[1:3] for report in reports[last:]]
            assert marks(table_after(battle, shown)) == table
            if not any(event.reveal and SECRET in str(event.lines) for event in battle.file.events()):
                assert SECRET.encode() not in left
                assert Look(battle, 0, reason="").form("note").summary.endswith(SECRET)
