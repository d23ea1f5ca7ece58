"""Memory through 100,000 random keys and clicks."""

import gc
import os
import sys
import tempfile
from pathlib import Path

from companion.rules.games import GAMES
from companion.ui.app import open_window
from tests.benchmarks.inputs import resident
from tests.monkey import Monkey


def main(inputs=100_000):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMPANION_HOME"] = folder
        open_window().close()
        monkey = Monkey(Path(folder), seed=1)
        print("Resident memory under the monkey. Target: flat once every window has been opened.")
        for tenth in range(1, 11):
            while monkey.inputs < inputs * tenth / 10:
                for game in GAMES:
                    monkey.rampage(game, 250)
            gc.collect()
            print(f"  after {monkey.inputs:7,} inputs {resident():6.0f} MB", flush=True)
        monkey.close()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
