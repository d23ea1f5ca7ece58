"""Launch with an empty library and a full one, and how quickly the full one lists and searches."""

import os
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from companion.forces.index import matching
from companion.forces.library import Library
from companion.rules.building.force import Rule, Weapon
from companion.rules.building.pack import PACK_FORMAT, Choice, Datacard, Options, Pack
from companion.rules.building.recruit import catalogue
from companion.rules.words import slug
from tests.benchmarks.launch import APP, launch
from tests.libraries import fill

RUNS, PACKS, FORCES = 11, 200, 500


def timed(work):
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def huge_pack(count):
    """Each datacard has a weapon, a weapon rule and a shared group of its own."""
    ids = [str(n) for n in range(count)]
    return Pack(
        PACK_FORMAT,
        "huge",
        "kill-team",
        "Huge",
        datacards=tuple(Datacard(id=n, name=n, weapons=(n,), options=(n,)) for n in ids),
        weapons=tuple(Weapon(n, n, "melee", {}, (f"Rule {n}",)) for n in ids),
        options=tuple(Options(n, n, (Choice(id=n, name=n),)) for n in ids),
        rules=tuple(Rule(n, f"Rule {n}", kind="weapon") for n in ids),
    )


def every_datacard(count):
    slug.cache_clear()  # or only the small pack's names would be remembered from the run before
    return timed(partial(catalogue, huge_pack(count)))


def main():
    small, large = (min(every_datacard(n) for _ in range(3)) for n in (600, 6000))
    print(
        f"All the datacards of a pack: ten times as many take {large / small:.1f} times as long. Target: 12."
    )
    if "DISPLAY" not in os.environ:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as full:
        fill(Library(Path(full)), PACKS, FORCES)
        print(
            f"A library of {PACKS} packs and {FORCES} forces, median of {RUNS}. Target: no slower to launch."
        )
        for name, arguments in (("home screen", ()), ("demo", ("--demo", "kill-team"))):
            # In turns, so that a slow moment falls on both alike.
            rounds = [[launch(APP, home, *arguments)[0] for home in (empty, full)] for _ in range(RUNS)]
            bare, filled = (median(each) * 1000 for each in zip(*rounds, strict=True))
            print(
                f"  launch to the {name:14}{filled:6.0f} ms, {filled / bare:.2f} times that with an empty one"
            )
        first = timed(Library(Path(full)).entries)
        later = median(timed(Library(Path(full)).entries) for _ in range(RUNS))
        entries = Library(Path(full)).entries()
        search = median(timed(lambda: matching(entries, "power sw")) for _ in range(RUNS))
        for name, taken in (("first listing", first), ("later listings", later), ("a search", search)):
            print(f"  {name:28}{taken:6.0f} ms")


if __name__ == "__main__":
    main()
