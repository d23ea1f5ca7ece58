"""From the start of the process to a painted table, beside an empty PySide6 window; and memory then."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from companion.rules.games import GAMES

RUNS = 15
# Takes the place of the event loop in both programs, and stops at the first paint.
PROBE = """
import os, sys, time
from PySide6.QtWidgets import QApplication

def until_painted():
    window = next(w for w in QApplication.topLevelWidgets() if w.isVisible())
    while not window.windowHandle().isExposed():
        QApplication.processEvents()
    QApplication.processEvents()
    print(time.time(), open("/proc/self/statm").read().split()[1], flush=True)
    os._exit(0)

QApplication.exec = until_painted
"""
EMPTY = """
from PySide6.QtWidgets import QMainWindow
app, window = QApplication([]), QMainWindow()
window.resize(1366, 768)
window.show()
QApplication.exec()
"""
APP = "from companion.cli import main; main()"


def launch(code, home, *arguments):
    """Seconds and resident megabytes."""
    began = time.time()
    command = [sys.executable, "-c", PROBE + code, *arguments]
    painted, pages = subprocess.check_output(command, env=os.environ | {"COMPANION_HOME": home}).split()
    return float(painted) - began, int(pages) * os.sysconf("SC_PAGESIZE") / 1e6


def main():
    if "DISPLAY" not in os.environ:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    compileall.compile_dir(Path(__file__).parents[2] / "companion", quiet=1)
    with tempfile.TemporaryDirectory() as home:
        cases = {"empty window": (EMPTY, home)}
        for game in GAMES:
            cases[f"{game}, demo"] = (APP, home, "--demo", game)
            cases[f"{game}, saved battle"] = (APP, home, f"{home}/battles/demos/{game}.battle")
        # In turns, so that a slow moment falls on all of them alike.
        rounds = [{name: launch(*case) for name, case in cases.items()} for _ in range(RUNS)]
    empty = median(each["empty window"][0] for each in rounds)
    print(f"Launch, median of {RUNS}. Targets: 2.5 times the empty window, 120 MB.")
    for name in cases:
        seconds, megabytes = (median(each[name][n] for each in rounds) for n in (0, 1))
        print(f"  {name:28}{seconds * 1000:6.0f} ms {seconds / empty:6.2f} times {megabytes:6.0f} MB")


if __name__ == "__main__":
    main()
