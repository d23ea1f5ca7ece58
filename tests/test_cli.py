"""The command as a whole, and the names offered to scripts. Each command has its own tests."""

import os
import subprocess
import sys

import pytest

from companion import api
from companion.cli import COMMANDS, main


@pytest.mark.parametrize("command", [(), *((name,) for name in COMMANDS)])
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command, "--help"])
    assert capsys.readouterr().out.startswith(" ".join(("usage: companion", *command)))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--demo", "chess"], "'chess'"),
        (["shooot"], "“shooot”"),
        (["show"], "FORCE"),
        (["--dem", "x"], "--dem"),
        (["x" * 300], "xxx"),
        (["x" * 300 + ".battle"], "xxx"),
        (["show", "x" * 300], "xxx"),
        (["cards", "blades-of-khaine", "-o", "x" * 300 + ".pdf"], "xxx"),
        (["cards", "blades-of-khaine", "--only", "Banshee Exarch", "-o", "x" * 300 + ".png"], "xxx"),
    ],
)
def test_bad_input_gets_one_plain_message(words, cause, capsys, qapp):
    assert main(words) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("show skaven >/dev/full", "No space left"),
        ("--help >/dev/full", "No space left"),
        ("show skaven >&-", "closed"),
    ],
)
def test_output_that_cannot_be_written_gets_one_plain_message(words, cause, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    done = subprocess.run(
        f"'{sys.executable}' -m companion {words}", shell=True, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (2, 1, True)


@pytest.fixture
def shown(qapp, monkeypatch):
    """What a launch with no console puts in a window."""
    from companion.ui import app

    texts = []
    monkeypatch.setattr(app, "show_failure", texts.append)
    return texts


def test_a_fault_in_the_app_at_launch_is_shown_and_noted(shown, monkeypatch, home):
    monkeypatch.setattr("companion.ui.app.MainWindow", lambda *_: 1 / 0)
    assert main([]) == 2
    assert shown == [f"The app could not start (ZeroDivisionError). The details are in {home / 'errors.log'}"]
    assert "in open_window" in (home / "errors.log").read_text()


def test_with_no_console_even_bad_arguments_are_shown(shown, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["--demo", "chess"]) == 2
    assert "chess" in shown[0]


def companion(code):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    return subprocess.run([sys.executable, "-c", code], env=bare, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_window_says_so():
    assert "needs a display" in companion("from companion.cli import main; main([])").stderr


def test_a_launch_loads_none_of_the_heavy_libraries():
    loaded = companion(
        "import os, sys; os.environ['QT_QPA_PLATFORM'] = 'offscreen'\n"
        "from companion.ui.app import open_window\n"
        "open_window(demo='kill-team').grab(); print(*sys.modules)"
    ).stdout.split()
    assert "companion.ui.table.screen" in loaded
    assert not {"numpy", "pyqtgraph", "nacl", "companion.forces.importers"} & set(loaded)


def test_a_script_gets_a_commands_object_or_its_error():
    assert len(api.run("show", "blades-of-khaine")["units"]) == 6
    assert (
        api.run("shoot", "4,3+,3/4", "--save", 4, "--wounds", 8, "--dice", 6431, "--saves", 111)["damage"]
        == 10
    )
    with pytest.raises(api.CompanionError, match="no command “dance”"):
        api.run("dance")


def test_a_script_reads_a_battles_log(duel, tmp_path):
    duel(tmp_path / "duel.battle").begin("concede", seat=1).close()
    assert api.battle_log(tmp_path / "duel.battle").endswith("Bo concedes.\n")
