"""The manual's examples work as printed. One that no test here understands fails."""

import base64
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from PySide6.QtPrintSupport import QPrinter

from companion import cli
from companion.battle.envelope import Contents
from companion.battle.events import Event
from companion.cards import output
from companion.forces import shelves
from companion.forces.packs import parse_pack
from companion.rules.building.changes import changed
from companion.rules.games import GAMES
from companion.rules.playing.secrets import Secret
from tests.forces.importers import writing as w
from tests.libraries import datacard, harbour_watch
from tests.scenes import Scene

ROOT = Path(__file__).parents[1]
PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
BLOCKS = [
    (page, language, text)
    for page, whole in PAGES.items()
    for language, text in re.findall(r"^```(\w*)\n(.*?)^```", whole, re.DOTALL | re.MULTILINE)
]
LINES = [line for _, language, text in BLOCKS if language == "sh" for line in text.splitlines()]
# In running text, but for those with a PLACEHOLDER and those that only name a command.
INLINE = sorted(
    {
        line
        for whole in PAGES.values()
        for line in re.findall(r"`(companion [^`A-Z]+)`", whole)
        if len(line.split()) > 2 and not re.fullmatch(r"companion odds \w+", line)
    }
)
COMMANDS = [line for line in LINES + INLINE if line.startswith("companion ") and "--demo" not in line]
# These install the app or time it: tests/test_installed.py and the benchmarks are their runs.
ELSEWHERE = ("python packaging/", ".venv/bin/pip ", "xvfb-run ")


def blocks(language, page=""):
    found = [text for name, kind, text in BLOCKS if kind == language and page in ("", name)]
    assert found
    return found


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the files that the examples name."""
    knights = w.pick(
        "Black Knights", w.profile("Model", "Knight", "8|3|0|4|4|1|3|1|8"), kind="unit", number=5
    )
    roster = w.roster(w.SIXTH, "My army", "Vampire Counts", knights)
    (tmp_path / "my-army.rosz").write_bytes(w.zipped({"my-army.ros": roster}))
    (tmp_path / "my-pack.toml").write_text(blocks("toml", "packs.md")[0], encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_no_example_is_left_out():
    assert {language for _, language, _ in BLOCKS} <= {"", "sh", "python", "toml", "json", "text"}
    assert [line for line in LINES if not line.startswith(("companion ", "pybabel ", *ELSEWHERE))] == []
    assert {page for page, language, _ in BLOCKS if language == "json"} == {
        "formats.md",
        "library.md",
        "secrets.md",
    }
    # The one that adds a rule is played in tests/rules/test_stored_names.py.
    assert {page for page, language, _ in BLOCKS if language == "python"} == {
        "commands.md",
        "architecture.md",
    }
    assert {line.split()[-1] for line in LINES + INLINE if "--demo" in line} == set(GAMES)


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_runs_and_leaves_what_it_names(line, desk, qapp, capsys, monkeypatch):
    words = shlex.split(line, comments=True)[1:]
    made = words[words.index("-o") + 1] if "-o" in words else ""
    if "--printer" in words:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setOutputFileName(str(desk / (made := "tray.pdf")))
        monkeypatch.setattr(output, "printer_names", lambda: ["Study"])
        monkeypatch.setattr(output, "open_printer", lambda *_: printer)
    assert cli.main(words) == 0, capsys.readouterr().err
    assert capsys.readouterr().out.strip()
    if made:
        assert next(desk.glob(made.replace(".", "*."))).stat().st_size > 1000


@pytest.mark.parametrize("text", blocks(""))
def test_a_command_prints_what_is_shown_under_it(text, capsys):
    line, _, shown = text.partition("\n")
    assert line.startswith("$ companion ")
    assert cli.main(shlex.split(line)[2:]) == 0
    assert capsys.readouterr().out == shown


def test_a_translation_is_made_by_the_commands_given(desk):
    shutil.copy(ROOT / "pyproject.toml", desk)
    (desk / "companion").mkdir()
    shutil.copy(ROOT / "companion" / "battle" / "events.py", desk / "companion")
    for line in (each for each in LINES if each.startswith("pybabel ")):
        words = shlex.split(line, comments=True)[1:]
        subprocess.run(
            [sys.executable, "-m", "babel.messages.frontend", *words], check=True, capture_output=True
        )
    assert "{first} against {second}" in (desk / "de.po").read_text(encoding="utf-8")
    assert (desk / "de.mo").is_file()


def test_the_scene_that_is_shown_is_one_that_is_played():
    played = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/rules/*/scenes/*.txt"))
    assert [line for text in blocks("text") for line in text.splitlines() if line not in played] == []


def test_the_script_gives_a_chance():
    *setting_up, last = blocks("python", "commands.md")[0].strip().splitlines()
    exec("\n".join(setting_up), names := {})
    assert 0 < eval(last, names) < 1


@pytest.mark.parametrize("text", blocks("toml"), ids=lambda text: text[:20])
def test_a_pack_or_a_part_to_add_to_it_imports(text):
    whole = text if text.startswith("format") else f"{blocks('toml', 'packs.md')[0]}\n{text}"
    assert parse_pack(whole.encode(), "example.toml").datacards


def test_the_corrections_correct():
    changes = shelves.parse(blocks("json", "library.md")[0].encode(), "example", shelves.Corrections).changes
    pack = changed(harbour_watch(), changes)
    assert (datacard(pack, "diver").stats["Wounds"], datacard(pack, "watchman").weapons) == (
        "18",
        ("boathook",),
    )


def test_the_event_is_what_that_input_saves():
    shown = msgspec.json.decode(blocks("json", "formats.md")[0], type=Event)
    saved = Scene("blades-of-khaine/dire-avengers", "blades-of-khaine/mixed").begin(shown.call).battle.log[-1]
    assert (saved.label, saved.lines, saved.delta) == (shown.label, shown.lines, shown.delta)


def test_the_envelopes_contents_decode():
    document = json.loads(blocks("json", "secrets.md")[0]) | {"seed": base64.b64encode(bytes(32)).decode()}
    (slot,) = msgspec.json.decode(json.dumps(document), type=Contents).slots
    assert msgspec.json.decode(slot.text, type=Secret).data == {"text": "the well"}
