import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from companion.forces.importers import batch
from companion.ui.importing.flow import import_files
from tests.forces.importers import made_up
from tests.forces.importers import writing as w
from tests.forces.importers.test_meeting import plague_marines


def drop(player, paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(player.front, QDragEnterEvent(QPointF(99, 99), *how))
    QApplication.sendEvent(player.front, QDropEvent(QPointF(99, 99), *how))
    return player.settle()


@pytest.fixture
def dropped(sit_down, qtbot, desk):
    def drop_and_wait(files):
        player = drop(sit_down(), desk.put(files))
        qtbot.waitUntil(lambda: not player.front.busy, timeout=30_000)
        return player.settle()

    return drop_and_wait


def own(desk):
    return [entry.name for entry in (*desk.library.packs(), *desk.library.forces()) if not entry.built_in]


def page(player):
    return player.front.view.page.toPlainText()


def test_a_dropped_roster_ends_in_a_report_that_enter_closes(dropped, desk):
    player = dropped({"list.ros": made_up.NIGHT_SHIFT})
    assert player.front.heading.text() == "Imported Night Shift"
    assert "3 models" in page(player)
    assert "Not understood\nKept as text, for you to apply by hand: Keep the Flame" in page(player)
    assert player.press("Enter").front is player.window
    assert own(desk) == ["Night Shift"]


def test_files_can_be_chosen_from_the_menu(sit_down, qtbot, desk):
    (path,) = desk.put({"list.ros": made_up.NIGHT_SHIFT})
    player = sit_down()
    player.window.menu["import"].trigger()
    name = player.settle().front.findChild(QLineEdit, "fileNameEdit")
    QTest.keyClicks(name, str(path))
    QTest.keyClick(name, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: getattr(player.front, "report", None) is not None, timeout=30_000)
    assert own(desk) == ["Night Shift"]


def test_many_files_start_with_an_overview_and_the_arrows_go_through_them(dropped):
    old = w.catalogue("3b7e-7dab-f79f-2e74", "Old")
    player = dropped(made_up.IMPORTS["kill-team-catalogue"] | {"old.cat": old, "a.ros": made_up.NIGHT_SHIFT})
    assert player.front.heading.text() == "Imported 1 faction and 1 force"
    assert page(player).startswith("Not imported\nold.cat: This is Kill Team 2021")
    assert "Read for Kill Team\nLamplighters: 2 datacards" in page(player)
    player.front.view.entries.setFocus()
    assert page(player.press("Down")).startswith("Check before you play\n")
    assert "taken as ranged: Oil sprayer" in page(player)


def test_the_report_is_the_same_with_and_without_hidden_models_until_its_owner_asks(dropped, desk):
    desk.keep({"list.ros": made_up.sixth_roster(False)})
    pictures = []
    for hidden in (False, True):
        player = dropped({"list.ros": made_up.sixth_roster(hidden)})
        pictures.append(player.front.grab().toImage())
        assert "Assassin" not in page(player)
        assert ("Assassin and 2 Fanatics" in page(player.click("Show hidden models"))) == hidden
        player.press("Esc")
    assert pictures[0] == pictures[1]


def follow(player, text):
    view = player.front.view.page
    cursor = view.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 2)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(cursor).center())
    return player.settle()


@pytest.mark.parametrize("kind", ["force", "pack"])
def test_one_click_in_the_report_goes_to_the_figure_to_correct(dropped, desk, kind):
    make = w.pick if kind == "force" else w.entry
    models = [
        make(name, w.profile("Operative", name, f'2|6"|5+|{wounds}'), kind="model")
        for name, wounds in (("Scout", 7), ("Sniper", "D6"))
    ]
    text = (
        w.roster(w.KILL_TEAM, "A", "B", *models)
        if kind == "force"
        else w.catalogue(w.KILL_TEAM, "A", *models)
    )
    player = dropped({"a": text} | ({"b.gst": made_up.KILL_TEAM_SYSTEM} if kind == "pack" else {}))
    report = player.front
    if kind == "pack":
        assert page(player).startswith("Check before you play\nA\n")
        report.view.page.setFocus()
        player.press("Tab", "Enter")
    assert page(player).startswith("Check before you play\nNot played as printed, on Sniper. Wounds is a")
    (field,) = [
        each for each in follow(player, "Sniper").front.findChildren(QLineEdit) if each.text() == "D6"
    ]
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "8")
    assert player.press("Tab", "Esc").front is report
    (made,) = report.report.forces or report.report.packs
    units = desk.library.force(made.id).units if kind == "force" else desk.library.pack(made.id).datacards
    assert [unit.stats["Wounds"] for unit in units] == ["7", "8"]


def test_a_refusal_is_told_and_nothing_is_stored(dropped, desk):
    player = dropped({"old.cat": w.catalogue("3b7e-7dab-f79f-2e74", "Old")})
    assert player.front.heading.text() == "Nothing was imported"
    assert "This is Kill Team 2021" in player.front.problem.text()
    assert desk.stored() == {}


def test_markup_in_a_file_is_shown_as_it_is_written(dropped):
    player = dropped({"a.ros": made_up.NIGHT_SHIFT.replace("Keep the Flame", "&lt;img src=x&gt;&lt;b&gt;Hi")})
    assert "<img src=x><b>Hi" in page(player)


def test_the_window_answers_during_an_import_and_esc_cancels_it(sit_down, qtbot, desk, monkeypatch, settled):
    go_on, read = threading.Event(), batch.read

    def slowly(paths, library, progress, published):
        progress(1, 3, "a long file")
        go_on.wait(30)
        return read(paths, library)

    monkeypatch.setattr(batch, "read", slowly)
    player = drop(sit_down(), desk.put({"a.ros": made_up.NIGHT_SHIFT}))
    qtbot.waitUntil(lambda: player.front.status.text() == "Reading a long file")
    assert (player.front.bar.value(), player.front.bar.maximum()) == (1, 3)
    assert player.press("Esc").front is player.window
    go_on.set()
    settled()
    assert desk.stored() == {}


def test_esc_is_too_late_once_saving_has_begun_and_the_report_shows(sit_down, desk, monkeypatch):
    saving, keep = threading.Event(), batch.keep
    monkeypatch.setattr(batch, "keep", lambda *both: saving.set() or keep(*both))
    player = sit_down()
    dialog = import_files(player.window, desk.library, desk.put({"a.ros": made_up.NIGHT_SHIFT}), tuple)
    assert saving.wait(30)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert (dialog.heading.text(), own(desk)) == ("Imported Night Shift", ["Night Shift"])


def test_one_click_takes_newer_figures_for_the_built_in_team(dropped, desk):
    player = dropped(plague_marines(wounds=13))
    assert "Wounds: 13, where the app has 14" in page(player)
    follow(player, "Take these figures")
    cards = {card.name: card for card in desk.library.pack("plague-marines").datacards}
    assert cards["Plague Marine Warrior"].stats["Wounds"] == "13"
