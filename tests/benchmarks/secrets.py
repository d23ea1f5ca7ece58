"""An input in the private view, to saved and repainted: python -m tests.benchmarks.secrets"""

import os
import tempfile
import time
from pathlib import Path
from statistics import quantiles

from PySide6.QtWidgets import QApplication

from companion.ui import theme
from tests.scenes import Scene
from tests.window import Player


def timed(step):
    start = time.perf_counter()
    step()
    return 1000 * (time.perf_counter() - start)


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication([]).setStyle("Fusion")
    theme.use(theme.Appearance())
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        player = Player(
            home, Scene("dark-elves/raiders", "empire/muster", home / "a.battle", shadowblade=True)
        )
        player.press("Ctrl+1").keys("1234").press("Enter").keys("1234")
        print(f"Unlocking with a PIN: {timed(lambda: player.press('Enter')):.0f} ms (no target)")
        hosts = [player.click("Enemy unit").find(name) for name in ("Halberdiers", "Handgunners")]
        clicks = [timed(lambda host=host: player.click(host)) for host in hosts * 50]
        player.click("Add: Note")
        keys = [timed(lambda: player.keys("a")) for _ in range(100)]
        for name, times in (("Choosing a host", clicks), ("A key in a note", keys)):
            print(f"{name}, 95th percentile: {quantiles(times, n=20)[-1]:.1f} ms (target 16 ms)")
        player.close()


if __name__ == "__main__":
    main()
