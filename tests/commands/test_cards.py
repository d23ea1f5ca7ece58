"""`companion cards`"""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

from companion.cards import output
from companion.cli import main
from tests.proofs import PAPERS_MM, cards_on, page_size, text_of


@pytest.fixture
def cards(qapp, capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, and gives its status, output and errors."""
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return lambda *words: (main(["cards", *words]), *capsys.readouterr())


def test_a_pack_prints_as_tarot_cards_with_no_display(tmp_path):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "companion", "cards", "blades-of-khaine", "-o", tmp_path / "team.pdf"]
    done = subprocess.run(command, env=bare, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    pdf = PdfReader(tmp_path / "team.pdf")
    assert sum(len(cards_on(page, "tarot")) for page in pdf.pages) == 6
    for aspect in ("Dire Avenger", "Howling Banshee", "Striking Scorpion"):
        assert f"{aspect} Exarch" in text_of(pdf) and f"{aspect} Warrior" in text_of(pdf)


def test_size_paper_and_json(cards):
    status, out, _ = cards(
        "blades-of-khaine/mixed", "-o", "a.pdf", "--size", "Poker", "--paper", "letter", "--json"
    )
    assert (status, json.loads(out)) == (0, {"files": ["a.pdf"], "cards": 8, "pages": 1})
    (page,) = PdfReader("a.pdf").pages
    assert sorted(page_size(page)) == pytest.approx(PAPERS_MM["letter"], abs=0.2)
    assert len(cards_on(page, "poker")) == 8


def test_shared_cards_with_backs_for_a_print_shop(cards):
    words = ("--share", "--one-a-page", "--bleed", "--backs", "short-edge")
    assert cards("blades-of-khaine/mixed", "-o", "a.pdf", *words) == (0, "a.pdf: 4 cards, 8 pages\n", "")
    assert page_size(PdfReader("a.pdf").pages[0]) == pytest.approx((126, 76), abs=0.01)


def test_only_the_named_cards(cards):
    cards("blades-of-khaine/mixed", "-o", "a.pdf", "--only", "exarch", "--only", "The Woe")
    text = text_of(PdfReader("a.pdf"))
    assert "Exarch #1" in text and "The Woe" in text and "#2" not in text


def test_equipment_that_was_not_taken_prints_only_by_name(cards):
    assert (
        cards("blades-of-khaine/mixed", "-o", "a.pdf", "--parts", "rules")[1] == "a.pdf: 7 cards, 2 pages\n"
    )
    assert "Ladders" not in text_of(PdfReader("a.pdf"))
    cards("blades-of-khaine/mixed", "-o", "a.pdf", "--only", "ladders")
    assert "Ladders" in text_of(PdfReader("a.pdf"))


def test_a_page_for_a_phone(cards):
    status, out, _ = cards("blades-of-khaine/mixed", "-o", "team.html", "--json")
    assert (status, json.loads(out)) == (0, {"files": ["team.html"], "cards": 15, "pages": 1})
    assert "Howling Banshee Exarch #1" in Path("team.html").read_text(encoding="utf-8")
    status, _, error = cards("blades-of-khaine/mixed", "-o", "part.html", "--only", "#1")
    assert status and "holds the whole force" in error and not Path("part.html").exists()


def test_a_picture(cards):
    assert cards("blades-of-khaine/mixed", "-o", "a.png", "--only", "#1", "--one-a-page")[0] == 0
    assert os.listdir() == ["a.png"]  # noqa: PTH208


def test_an_imported_roster(cards, shared):
    assert cards(str(shared / "samples/rosters/kill-team-2024/rav.ros"), "-o", "a.pdf")[0] == 0
    assert "#6" in text_of(PdfReader("a.pdf"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("no-such-team -o a.pdf", "no-such-team"),
        ("blades-of-khaine", "--output"),
        ("blades-of-khaine -o nowhere/a.pdf", "Cannot write nowhere"),
        ("blades-of-khaine -o a.docx", ".pdf, .png or .html"),
        ("blades-of-khaine -o .", ".pdf, .png or .html"),
        ("blades-of-khaine -o a.pdf --size bridge", "bridge"),
        ("blades-of-khaine -o a.pdf --parts datacards,maps", "maps"),
        ("blades-of-khaine -o a.pdf --only Gretchin", "Gretchin"),
        ("blades-of-khaine --printer", "No printer"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_file(cards, monkeypatch, tmp_path, words, cause):
    monkeypatch.setattr(output, "printer_names", list)
    status, out, errors = cards(*words.split())
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert cause in errors
    assert not list((tmp_path / "here").iterdir())


def test_pictures_left_from_a_longer_export_are_kept_and_named(cards):
    for name in ("team-5.png", "team-6.png", "team-photo.png"):
        Path(name).write_bytes(b"old")
    words = ("blades-of-khaine", "--only", "Exarch", "--parts", "datacards", "--one-a-page", "-o", "team.png")
    assert cards(*words)[1].endswith("no part of this export: team-5.png, team-6.png\n")
    assert Path("team-6.png").read_bytes() == b"old"


INTERRUPTED = """
import signal, sys
from companion import api, cli
from companion.cards import output
output.paint = lambda *_: signal.raise_signal(signal.SIGINT)
sys.argv[1:] = ["cards", "blades-of-khaine", "-o", sys.argv[1]]
signal.signal(signal.SIGINT, signal.default_int_handler)
"""


@pytest.mark.parametrize("name", ["team.pdf", "team.png"])
def test_ctrl_c_while_drawing_ends_the_command_quietly_and_writes_nothing(tmp_path, name):
    command = [sys.executable, "-c", INTERRUPTED + "cli.program()", tmp_path / name]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (3 if sys.platform == "win32" else -signal.SIGINT, "")
    assert not list(tmp_path.glob("*team*"))


def test_a_script_survives_ctrl_c_while_drawing(tmp_path):
    script = INTERRUPTED + "try: api.run(*sys.argv[1:])\nexcept KeyboardInterrupt: print('stopped')"
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "a.pdf"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "stopped\n")
