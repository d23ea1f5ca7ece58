"""From a key or a click to saved and repainted, in ordinary, very long and very large battles."""

import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from companion.battle.start import open_battle
from companion.rules.games import GAMES
from companion.ui.app import open_window, settle_memory
from companion.ui.table.controls import Menu
from companion.ui.table.grammar import button_keys
from companion.ui.window import Taught
from tests.hand_overs import hand_over
from tests.random_player import finish, step
from tests.scenes import Scene, ready
from tests.window import Player

INPUTS = 1000


def resident(process="self"):
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def next_input(player, chance):
    """A key, or a spot to click, as a player who knows the app would choose."""
    battle, play = player.battle, player.play
    spots = [button for button in player.buttons() if button.isEnabled()]

    def among(*kinds):
        found = [spot for spot in spots if spot.objectName().startswith(kinds)]
        return chance.choice(found) if found else Qt.Key.Key_Escape

    if player.window.table.controls.popup:
        return "1" if isinstance(player.window.table.controls.popup, Menu) else among("number:")
    if play is None:
        if chance.random() < 0.4:
            return among("tile:", "tile:", "gauge:")
        piece = battle.table.piece(player.window.table.controls.selected)
        attacks = [
            key for b in battle.game.buttons(battle.table, piece) if (key := button_keys(b)) in ("S", "F")
        ]
        return (
            chance.choice(attacks).lower() if attacks and chance.random() < 0.8 else among("badge:", "undo")
        )
    prompt = play.prompt
    if chance.random() < 0.05:
        return among("control:", "offer:", "depth:")
    if prompt is None or prompt.default is not None:
        return Qt.Key.Key_Return
    if prompt.kind == "piece":
        return among(*(f"tile:{option.id}" for option in prompt.options))
    if prompt.kind == "choice":
        return among("option:")
    return str(chance.randint(1, 6) if prompt.kind == "faces" else chance.randint(0, min(prompt.most, 3)))


def time_inputs(player, name):
    chance, times = random.Random(name), []
    while len(times) < INPUTS:
        wanted, page = next_input(player, chance), player.window.table
        began = time.perf_counter()
        if isinstance(wanted, str | Qt.Key):
            QTest.keyClick(page, wanted)
        else:
            QTest.mouseClick(wanted, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the event loop would
        took = time.perf_counter() - began
        if player.window.page is page:
            times.append(took * 1000)
        else:  # a hand-over, which is not an input at the table
            player.settle().press("Esc", "Esc", "Ctrl+Z")
    p95 = quantiles(times, n=20)[-1]
    print(f"  {name:36}{median(times):6.1f} ms {p95:6.1f} ms {max(times):6.1f} ms {resident():6.0f} MB")


def long_battle(path):
    battle, chance = Scene(*GAMES["kill-team"].demo, path).battle, random.Random(1)
    while len(battle.log) < 5000:
        step(battle, chance, hand_over)
        while battle.over:
            battle.undo(both_agree=True)
    finish(battle, chance)
    battle.close()


def horde(force_id):
    """20 units of 20 models."""
    force = ready(force_id)
    regiments = [unit for unit in force.units if unit.size > 1 and not unit.hidden]
    units = [replace(unit, id=f"u{n}", size=20) for n, unit in enumerate(islice(cycle(regiments), 20))]
    return replace(force, units=tuple(units))


def measure(case):
    game, _, kind = case.partition(" ")
    with tempfile.TemporaryDirectory(dir=Path.home()) as folder:  # on a real disk, as /tmp may not be
        os.environ["COMPANION_HOME"] = folder
        player, path = Player(Path(folder), window=open_window()), Path(folder, "measured.battle")
        player.window.settings.put("guide", Taught(dismissed=True))
        settle_memory()
        if kind == "demo":
            player.window.demo(game)
        elif kind == "with 400 models a side":
            player.window.play(Scene(*map(horde, GAMES[game].demo), path).battle)
        else:
            with ProcessPoolExecutor(1, get_context("spawn")) as elsewhere:
                elsewhere.submit(long_battle, path).result()
            began = time.perf_counter()
            player.window.play(open_battle(path))
            player.settle()
            print(f"  5,000 events open in {(time.perf_counter() - began) * 1000:.0f} ms. Target: 500 ms.")
        time_inputs(player.settle(), case)
        player.close()


def main():
    if "DISPLAY" not in os.environ:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    print(f"{INPUTS} inputs each: median, 95th percentile, worst, resident. Targets: 16 ms (95th), 120 MB.")
    cases = [f"{game} demo" for game in GAMES]
    cases += [f"{game} with 400 models a side" for game in ("warhammer-6", "old-world")]
    for case in (*cases, "kill-team from event 5,000"):
        sys.stdout.flush()
        subprocess.run([sys.executable, "-m", __spec__.name, case], check=True)


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
