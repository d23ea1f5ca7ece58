"""Import times: python -m tests.benchmarks.importing [FOLDER OF KILL TEAM CATALOGUES]

Without a folder, the teams are made up here at the size of real ones.
"""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from itertools import pairwise
from pathlib import Path

from companion.forces.importers import batch
from companion.forces.library import Library
from tests.forces.importers import made_up
from tests.forces.importers import writing as w

PROSE = "A sentence of a rule, as long as real ones are. " * 8
LAUNCH = """
import sys, time
from pathlib import Path
began = time.perf_counter()
from PySide6.QtWidgets import QApplication
app = QApplication([])
from companion.ui.window import MainWindow
window = MainWindow(Path(sys.argv[1]))
window.go_home()
window.show()
app.processEvents()
print(time.perf_counter() - began)
"""


def _parts(n):
    stats = w.profile("Operative", f"Operative {n}", f'2|6"|4+|{7 + n % 9}')
    weapons = [w.profile("Weapons", f"⌖ Gun {n} {m}", '4|3+|3/4|Range 8", Lethal 5+') for m in range(4)]
    return stats, w.profile("Abilities", f"Knack {n}", PROSE), weapons


def catalogue(size, name="Team"):
    entries = []
    for n in range(size):
        stats, knack, weapons = _parts(n)
        guns = [w.entry(each.get("name"), each, w.limit("max", 1)) for each in weapons]
        parts = (stats, knack, w.category("Operative"), w.link("Fists", *w.exactly(1)))
        entries.append(w.entry(f"Operative {n}", *parts, w.group("Gun", *w.exactly(1), *guns), kind="model"))
    return w.catalogue(w.KILL_TEAM, name, *entries)


def roster(size):
    picks = []
    for n in range(size):
        stats, knack, weapons = _parts(n)
        guns = [w.pick(each.get("name"), each) for each in weapons]
        picks.append(w.pick(f"Operative {n}", stats, knack, *guns, kind="model"))
    return w.roster(w.KILL_TEAM, "List", "Team", *picks)


def bring_in(path, scratch):
    """Read and stored, as a drop does."""
    library = Library(Path(tempfile.mkdtemp(dir=scratch)))
    batch.keep(batch.read([path], library), library)


def seconds(path, scratch, clock=time.perf_counter, times=5):
    taken = []
    for _ in range(times):
        gc.collect()
        began = clock()
        bring_in(path, scratch)
        taken.append(clock() - began)
    return statistics.median(taken)


def peak(path, scratch):
    tracemalloc.start()
    bring_in(path, scratch)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def in_the_window(folder, home):
    """The seconds to the report, and the longest that the window went without answering."""
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication, QWidget

    from companion.ui.importing.flow import import_files

    app, parent, loop, beats = QApplication([]), QWidget(), QEventLoop(), [time.perf_counter()]
    dialog = import_files(parent, Library(home), [folder], loop.quit)
    pulse = QTimer(app, interval=10)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()) if dialog.busy else loop.quit())
    pulse.start()
    loop.exec()
    assert dialog.report, dialog.problem.text()
    gaps = [later - earlier for earlier, later in pairwise(beats[1:])]
    return len(dialog.report.packs), time.perf_counter() - beats[0], max(gaps)


def launch(home):
    command = [sys.executable, "-c", LAUNCH, str(home)]
    return statistics.median(float(subprocess.check_output(command)) for _ in range(5))


def tell(what, figure, target=None, unit="s"):
    verdict = "" if target is None else f"target {target:g} {unit}  {'ok' if figure <= target else 'MISSED'}"
    print(f"{what:58} {figure:7.3f} {unit}  {verdict}")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        desk = w.Desk(scratch / "desk", scratch / "home")
        teams = {f"teams/{n}.cat": catalogue(14, f"Team {n}") for n in range(48)}
        desk.put(teams | dict.fromkeys(("teams/system.gst", "system.gst"), made_up.KILL_TEAM_SYSTEM))
        folder = Path(sys.argv[1]) if sys.argv[1:] else desk.folder / "teams"
        largest = max(folder.glob("*.cat"), key=lambda path: path.stat().st_size)

        tell("A roster of 14 operatives", seconds(desk.put({"a.ros": roster(14)})[0], scratch), 0.1)
        tell(f"The largest Kill Team catalogue ({largest.stem[:24]})", seconds(largest, scratch), 0.3)
        for kind, write in (("roster", roster), ("catalogue", catalogue)):
            small, large = desk.put({f"small.{kind}": write(30), f"large.{kind}": write(300)})
            times = [seconds(each, scratch, time.process_time) for each in (small, large)]
            tell(f"Ten times the {kind}: time", times[1] / times[0], 12, "x")
            tell(f"Ten times the {kind}: memory", peak(large, scratch) / peak(small, scratch), 12, "x")
        count, whole, pause = in_the_window(folder, scratch / "full")
        tell(f"{count} teams in the window", whole, 5)
        tell("The window's longest pause meanwhile", pause)
        empty, full = launch(scratch / "empty"), launch(scratch / "full")
        tell("Launch with an empty library", empty)
        tell("Launch with all those teams, against that", full / empty, 1.1, "x")


if __name__ == "__main__":
    main()
