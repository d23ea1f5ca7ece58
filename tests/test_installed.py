"""The app as a player gets it, in a real window: xvfb-run -a pytest -m installed

The git URL holds the last commit, not the working tree. With --full the frozen app is built and played too.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from pypdf import PdfReader

from companion.battle.start import open_battle

pytestmark = pytest.mark.installed
ROOT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run(
        [*map(str, command)], check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


def pip(*arguments):
    run(sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments)


def install(folder, what):
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    pip("--python", folder / "venv/bin/python", "install", "--no-compile", what)
    return folder / "venv/bin/companion"


def from_the_wheel(folder, full):
    shutil.rmtree(ROOT / "build" / "lib", ignore_errors=True)
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return install(folder, next(folder.glob("*.whl")))


def from_a_git_url(folder, full):
    return install(folder, f"git+{ROOT.as_uri()}")


def frozen(folder, full):
    if not full:
        pytest.skip("built with --full")
    run(sys.executable, ROOT / "packaging" / "freeze.py")
    run("tar", "-xf", next((ROOT / "dist").glob("*linux*.tar.xz")), "-C", folder)
    return folder / "tabletop-companion" / "companion"


def wait_for(done):
    for _ in range(600):
        if done():
            return
        time.sleep(0.05)
    raise AssertionError("the app did not get there")


@pytest.mark.parametrize("get", [from_the_wheel, from_a_git_url, frozen])
def test_installed_elsewhere_it_plays_a_demo_and_prints_cards(get, tmp_path, home, runs):
    companion = get(tmp_path, runs(False, True))
    # No Python on the PATH, and no checkout nearby.
    bare = {"PATH": str(tmp_path / "nothing"), "HOME": str(tmp_path), "COMPANION_HOME": str(home)}
    place = {"cwd": tmp_path, "env": bare}

    assert len(json.loads(run(companion, "show", "blades-of-khaine", "--json", **place))["units"]) == 6
    run(companion, "cards", "blades-of-khaine", "-o", "cards.pdf", **place)
    assert "Banshee" in " ".join(page.extract_text() for page in PdfReader(tmp_path / "cards.pdf").pages)

    bare |= {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
    with subprocess.Popen(
        [companion, "--demo", "kill-team"], stderr=subprocess.PIPE, text=True, **place
    ) as app:
        try:
            search = ("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Tabletop Companion$")
            window = run(*search, timeout=60).split()[0]
            wait_for((home / "settings.json").exists)
            run("xdotool", "windowfocus", "--sync", window)
            # The second operative shoots the enemy's second: 6 4 3 1 against saves of 1 1 1.
            run("xdotool", "type", "--delay", "60", "2s26431111")
            run("xdotool", "key", "--delay", "200", "Return", "percent", "ctrl+q")
            _, errors = app.communicate(timeout=60)
        finally:
            app.kill()
    assert (app.returncode, "Traceback" in errors, (home / "errors.log").exists()) == (0, False, False), (
        errors
    )
    with closing(open_battle(home / "battles" / "demos" / "kill-team.battle")) as battle:
        assert battle.game.tile(battle.table, battle.table.piece("1.2")).gone
        assert battle.table.flag("odds")
