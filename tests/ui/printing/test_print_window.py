"""The print window, by keys and clicks."""

import errno
import os
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6 import QtPrintSupport
from PySide6.QtCore import QPoint, Qt
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPushButton

from companion.cards import output
from companion.forces.library import Library
from companion.ui.printing.window import PrintWindow
from tests.proofs import SIZES_MM, cards_on, text_of, words
from tests.scenes import Scene, ready

MIXED, AVENGERS = "blades-of-khaine/mixed", "blades-of-khaine/dire-avengers"


@pytest.fixture(autouse=True)
def _no_printer(monkeypatch):
    monkeypatch.setattr(output, "printer_names", list)


@pytest.fixture
def player(sit_down):
    return sit_down(Scene(MIXED, AVENGERS)).press("Ctrl+P")


def shown(player):
    return [words(spot.face) for page in player.front.preview.pages() for spot in page.spots]


def pick(player, field, letters):
    QTest.keyClicks(player.front.fields[field], letters)


def row_of(player, name):
    choice = player.front.choice
    row = choice.findItems(name, Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive)[0]
    choice.scrollToItem(row)
    return row


def tick(player, name):
    choice = player.front.choice
    box = choice.visualItemRect(row_of(player, name))
    QTest.mouseClick(
        choice.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(box.left() + 12, box.center().y())
    )


def save_as(player, path):
    assert isinstance(player.front, QFileDialog)
    name = player.front.findChild(QLineEdit, "fileNameEdit")
    name.setText(str(path))
    QTest.keyClick(name, Qt.Key.Key_Return)
    player.settle()


class SystemPrintDialog(QDialog):
    """Windows and macOS draw this dialog themselves, where no test can press a key."""

    def __init__(self, printer, parent):
        super().__init__(parent)
        QPushButton("Print", self, default=True).clicked.connect(self.accept)

    def setMinMax(self, first, last):
        pass


def test_three_inputs_print_a_force_with_the_last_settings(sit_down, monkeypatch, tmp_path):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "tray.pdf"))
    monkeypatch.setattr(output, "printer_names", lambda: ["Study"])
    monkeypatch.setattr(output, "open_printer", lambda *_: printer)
    if sys.platform != "linux":
        monkeypatch.setattr(QtPrintSupport, "QPrintDialog", SystemPrintDialog)
    player = sit_down(Scene(MIXED, AVENGERS)).press("Ctrl+P", "Enter")
    assert isinstance(player.front, QtPrintSupport.QPrintDialog)
    player.press("Enter")
    assert player.inputs == 3
    assert player.front.status.text() == "Sent 2 pages to the printer."
    assert "Howling Banshee Exarch #1" in text_of(PdfReader(tmp_path / "tray.pdf"))


def test_with_no_printer_enter_saves_a_pdf_of_what_the_preview_shows(player, tmp_path):
    pick(player, "size", "P")
    assert len(shown(player)) == 8
    assert player.front.status.text().startswith("8 cards, 1 page.")
    save_as(player.press("Enter"), tmp_path / "team.pdf")
    (page,) = PdfReader(tmp_path / "team.pdf").pages
    assert len(cards_on(page, "poker")) == 8
    assert player.front.status.text() == f"Saved {tmp_path / 'team.pdf'}."
    assert Path(player.click("Save PDF").front.directory().path()) == tmp_path


def test_with_no_printer_print_says_so_and_saves_a_pdf(player, tmp_path):
    status = player.front.status
    player.click("Print")
    assert "No printer is set up" in status.text()
    save_as(player, tmp_path / "team.pdf")
    assert "Howling Banshee Exarch #1" in text_of(PdfReader(tmp_path / "team.pdf"))


def test_a_full_disk_gets_a_message_and_no_half_written_file(player, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out").mkdir()
    monkeypatch.setattr(os, "fsync", full)
    save_as(player.click("Save PDF"), tmp_path / "out" / "team.pdf")
    assert player.message == f"Cannot write {tmp_path / 'out' / 'team.pdf'}: No space left on device."
    assert not list((tmp_path / "out").iterdir())


def test_numbered_pictures_never_replace_files_that_nobody_was_asked_about(player, qtbot, tmp_path):
    (tmp_path / "team-2.png").write_text("last week's")
    status = player.front.status
    save_as(player.click("Save PNG"), tmp_path / "team.png")
    qtbot.waitUntil(lambda: status.text().startswith("Saved"), timeout=30_000)
    assert sorted(p.name for p in tmp_path.glob("*.png")) == [
        "team (2)-1.png",
        "team (2)-2.png",
        "team-2.png",
    ]
    assert (tmp_path / "team-2.png").read_text() == "last week's"


def test_saving_pictures_counts_the_pages_and_can_be_cancelled(player, qtbot, tmp_path):
    window = player.front
    tick(player, "Ploys")
    save_as(player.click("One card a page").click("Save PNG"), tmp_path / "team.png")
    assert player.front.status.text().startswith("Drawing page")
    assert player.front.status.text().endswith(f"of {len(window.preview.pages())}…")
    player.click("Cancel")
    qtbot.wait(50)
    assert player.front is window
    assert not list(tmp_path.glob("*.png"))


def test_the_preview_keeps_its_place_when_an_option_changes(player):
    preview = player.front.preview
    tick(player, "Ploys")
    tick(player, "Tokens")
    preview.pages()
    player.click("One card a page")
    preview.pages()
    assert preview.verticalScrollBar().value() > preview.verticalScrollBar().maximum() * 0.9


def test_the_preview_follows_every_option(player):
    pictures = [player.front.preview.grab().toImage()]
    for name in ("Cut marks", "Bleed", "Low ink", "Share cards", "One card a page"):
        pictures.append(player.click(name).front.preview.grab().toImage())
        assert pictures[-1] != pictures[-2], name
    pick(player, "size", "A")
    assert player.front.preview.pages()[0].spots[0].face.width == SIZES_MM["a6"][0] * 10


def test_settings_are_remembered(player):
    pick(player, "size", "P")
    pick(player, "backs", "F")
    tick(player, "Force sheet")
    options = player.click("Low ink").front.options
    player.click("Close").press("Ctrl+P")
    assert player.front.options == options
    assert (options.size, options.backs, options.low_ink) == ("poker", "fold", True)
    assert player.front.fields["size"].currentText().startswith("Poker")
    assert shown(player)[-1].startswith("Mixed shrine")


def test_a_player_chooses_cards_one_by_one_or_by_kind(player):
    tick(player, "Howling Banshee Warrior #2")
    assert len(shown(player)) == 7
    assert not any("#2" in card for card in shown(player))
    assert row_of(player, "Datacards").text(0) == "Datacards (7/8)"
    tick(player, "Datacards")
    tick(player, "Datacards")
    assert shown(player) == []
    assert not player.front.pdf_button.isEnabled()
    tick(player, "Technique")
    assert len(shown(player)) == 3
    tick(player, "The Woe")
    assert "Acrobatic" in shown(player)[1] and "The Woe" not in shown(player)[1]
    assert len(shown(player.click("Close").press("Ctrl+P"))) == 3


def test_what_was_not_taken_prints_only_when_it_is_ticked_and_is_not_remembered(player):
    tick(player, "Ploys, rules")
    assert len(shown(player)) == 8 + 7 and "Ladders" not in " ".join(shown(player))
    tick(player, "Ladders")
    assert "Ladders" in " ".join(shown(player))
    assert "Ladders" not in " ".join(shown(player.click("Close").press("Ctrl+P")))


def test_a_force_is_saved_for_a_phone(player, tmp_path):
    save_as(player.click("Save for a phone"), tmp_path / "team")
    page = (tmp_path / "team.html").read_text(encoding="utf-8")
    assert "Howling Banshee Exarch #1" in page and "Bladewind" in page
    assert player.front.status.text().startswith(f"Saved {tmp_path / 'team.html'}.")


def test_the_preview_turns_to_what_was_ticked(player):
    bar = player.front.preview.verticalScrollBar()
    tick(player, "Force sheet")
    player.front.preview.pages()
    assert bar.value() > bar.maximum() / 2


def test_either_side_of_a_battle_or_both(player):
    assert shown(player)[0].startswith("Howling Banshee Exarch #1")
    QTest.keyClick(player.front.fields["side"], Qt.Key.Key_Down)
    assert shown(player)[0].startswith("Dire Avenger Exarch #1")
    QTest.keyClick(player.front.fields["side"], Qt.Key.Key_Down)
    assert len(shown(player)) == 16


def test_what_an_owner_ticks_leaves_no_trace(themed, qtbot, home):
    force = ready(MIXED)
    scene = Scene(force, force)
    lurker = replace(force.units[0], id="lurker", nickname="Lurker", hidden=True)
    window = PrintWindow.for_owner(
        None, Library(home), scene.table, 0, replace(force, units=(*force.units, lurker))
    )
    qtbot.addWidget(window)
    window.show()
    qtbot.keyClick(window.fields["low_ink"], Qt.Key.Key_Space)
    assert window.options.low_ink
    assert words(window.preview.pages()[-1].spots[-1].face).startswith("Lurker")
    window.reject()
    assert not (home / "settings.json").exists()
    scene.close()
