"""Runs the monkey's test at full length, one process for each game, and watches their memory."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from companion.rules.games import GAMES
from tests.benchmarks.inputs import resident


def watch(game):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--tb=short",
        "--full",
        "tests/test_monkey.py",
        "-k",
        game,
    ]
    with subprocess.Popen(command) as test:
        sizes = []
        while test.poll() is None:
            sizes.append(resident(test.pid))
            time.sleep(1)
    fifths = [max(sizes[len(sizes) * n // 5 : len(sizes) * (n + 1) // 5], default=0) for n in range(5)]
    verdict = "failed" if test.returncode else "passed"
    return f"  {game:14}{''.join(f'{size:6.0f}' for size in fifths)}  {verdict}"


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        lines = list(pool.map(watch, GAMES))
    print("Most resident MB in each fifth of 25,000 inputs. Target: flat.", *lines, sep="\n")
