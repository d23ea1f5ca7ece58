"""Opens every window in turn and prints what does not fit: python -m tests.tour [FOLDER FOR SCREENSHOTS]"""

import sys
import time
from pathlib import Path

from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QApplication, QComboBox, QLineEdit

from companion.rules.games import GAMES
from companion.ui.app import open_window
from tests.forces.importers import made_up
from tests.ui.library.hands import Hands


def scrolls(widget):
    return widget is not None and (isinstance(widget, QAbstractScrollArea) or scrolls(widget.parentWidget()))


def faults(window):
    frame, screen = window.frameGeometry(), window.screen().availableGeometry()
    if not screen.adjusted(0, 0, 1, 1).contains(frame):  # scaling rounds
        yield f"{frame.getRect()} is not inside {screen.getRect()}"
    needed = window.minimumSizeHint()
    if needed.expandedTo(window.size()) != window.size():
        yield f"{needed.toTuple()} is squeezed into {window.size().toTuple()}"
    for kind in (QAbstractButton, QComboBox, QLineEdit):
        for control in window.findChildren(kind):
            if control.isVisible() and control.window() is window and not scrolls(control):
                place = QRect(control.mapTo(window, QPoint()), control.size())
                if not window.rect().contains(place):
                    yield f"“{control.accessibleName()}” is outside the window"


def stops(player):
    window = player.window

    def until(done):
        while not done():
            QTest.qWait(10)
            time.sleep(0.01)

    def dialogs(*commands):
        for command in commands:
            window.run(command)
            yield command
            player.front.close()

    yield "home"
    yield from dialogs("open", "community", "keys", "about")
    roster = window.home / "list.ros"
    roster.parent.mkdir(parents=True, exist_ok=True)
    roster.write_text(made_up.NIGHT_SHIFT, encoding="utf-8")
    window.open_files(roster)
    until(lambda: not player.front.busy)
    yield "import"
    player.front.close()
    window.run("library")
    yield "library"
    player.front.build("blades-of-khaine")
    yield "builder"
    player.click("Done").click("Write a pack")
    yield "name-a-pack"
    player.write("Lamplighters").click("Start writing")
    yield "editor"
    player.front.close()
    window.run("new")
    yield "new-battle"
    for game in GAMES:
        window.demo(game)
        yield game
    window.demo("kill-team")
    yield from dialogs("print", "log", "rules", "house-rules", "odds-window")
    window.table.add_model.emit(0)
    yield "add-a-model"
    player.front.close()
    window.run("secrets-0")
    yield "cover"
    player.press("Ctrl+Enter")
    yield "private"
    player.press("Esc")
    yield from dialogs("battles")


def main(pictures=None):
    window = open_window()
    player = Hands(window.home, window=window)
    for stop in stops(player):
        QTest.qWaitForWindowExposed(player.front)
        for _ in range(20):  # the window manager takes its time
            QTest.qWait(400 if pictures else 50)
            if not (found := list(faults(player.front))):
                break
        print(f"{stop}: {'; '.join(found) or 'fits'}", flush=True)
        if pictures:
            QApplication.primaryScreen().grabWindow(0).save(str(Path(pictures, f"{stop}.png")))
    player.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
