"""Random keys and clicks in the real window, with a lean towards those that move a battle on."""

import random
import shutil
import sys
from unittest import mock

import pytest
from msgspec.json import encode
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QMenuBar,
    QTabBar,
    QWidget,
)

from companion.battle.savefile import InUse, journal_of
from companion.battle.start import open_battle, read_battle
from companion.ui.home import Home
from companion.ui.window import MainWindow
from tests.disks import flip, full_disk
from tests.window import Player

TYPED = "123456" * 5 + "7890" + "ABCDEFGIJKMNOQRSTUVWXYZSSFF" + "+-=[]<&"
NAMED = ["Return"] * 12 + ["Space"] * 6 + ["Up", "Down", "Left", "Right", "Tab", "Backspace", "Esc"] * 2
NAMED += ["Shift+Tab", "PgUp", "PgDown", "Del", "Ctrl+Z", "Ctrl+Y", "Ctrl+Return", "Ctrl+Return", "Ctrl+E"]
RARE = ["Ctrl+1", "Ctrl+2"] * 3 + ["Ctrl+T", "Ctrl+=", "Ctrl+-", "Ctrl+0", "F1", "?", "%", "L", "P", "Ctrl+L"]
MISHAP_EVERY = 125  # inputs
PRESSABLE = (QAbstractButton, QComboBox, QLineEdit, QTabBar, QMenu)
# These would reach the files, printers and network of the machine that runs the test.
KEEP_OUT = ("QFileDialog", "QPrintDialog", "CommunityDialog")


class Monkey(Player):
    def __init__(self, home, seed):
        super().__init__(home)
        self.chance = random.Random(seed)
        self.screens = set()
        self.events = 0
        self.mishaps = [self.second_window]
        if sys.platform != "win32":  # which lets nobody move an open file, and has no limit on file size
            self.mishaps += [self.vanished_folder, self.disk_full, self.flipped_bit]

    @property
    def front(self):
        return QApplication.activePopupWidget() or super().front

    def rampage(self, game, inputs):
        """Opens the game's demo, and is back at the home screen afterwards."""
        with mock.patch("random.SystemRandom", return_value=self.chance):
            self.click(f"demo:{game}")
            for n in range(inputs):
                battle = self.battle
                if battle and n % MISHAP_EVERY == 20:
                    self.mishaps.append(mishap := self.mishaps.pop(0))
                    mishap(battle.file.path)
                else:
                    self.meddle()
                self.check_saved(battle)
            battle = self.battle
            self.find_the_way_home()
            self.check_saved(battle)

    def check_saved(self, battle):
        """Once a battle is put away, its file has all that was shown. A new demo takes its place."""
        if battle and not self.battle:
            saved = read_battle(battle.file.path)
            assert not saved.notice, saved.notice
            assert saved.table == battle.table, saved.table.changes_to(battle.table)
            assert encode(saved.log) == encode(battle.log), "the log differs"

    def second_window(self, path):
        other = MainWindow(self.window.home)
        other.go_home()
        other.shelf.battles()
        with pytest.raises(InUse):
            open_battle(path)
        other.close()
        other.deleteLater()
        self.settle()

    def vanished_folder(self, path):
        shutil.rmtree(self.window.home)

    def disk_full(self, path):
        self.battle.file.keep()
        battle, log = self.battle, list(self.battle.log)
        with full_disk():
            for _ in range(5):
                if self.battle is battle:
                    self.meddle()
        assert battle.log == log

    def flipped_bit(self, path):
        self.battle.file.keep()
        # In whichever it lands, the clock must have moved on from our own last write.
        QTest.qSleep(15)
        spoiled = self.chance.choice([each for each in (path, journal_of(path)) if each.stat().st_size])
        flip(spoiled, self.chance.randrange(spoiled.stat().st_size))

    def meddle(self):
        chance, front = self.chance, self.front
        self.screens.add(type(self.window.page if front is self.window else front).__name__)
        before = self.battle.revision if self.battle else 0
        roll = chance.random()
        if any(front.inherits(name) for name in KEEP_OUT) or (front is not self.window and roll > 0.97):
            self.press("Esc")
        elif roll < 0.004:
            self.press(chance.choice(RARE))
        elif roll < 0.36:
            self.click_anywhere()
        elif roll < 0.68:
            self.keys(chance.choice(TYPED).lower())
        else:
            self.press(chance.choice(NAMED))
        self.events += bool(self.battle and self.battle.revision != before)
        if not self.window.isVisible():  # it found Quit
            self.window.go_home()
            self.window.showNormal()
            self.window.resize(1366, 768)  # a window closed at full screen forgets its size
            self.activate()

    def click_anywhere(self):
        front, chance = self.front, self.chance
        kinds = PRESSABLE if chance.random() < 0.8 else (QAbstractScrollArea, QWidget)
        widgets = [w for w in (front, *front.findChildren(QWidget)) if isinstance(w, kinds) and w.isVisible()]
        # The top bar leads away from the battle, so it gets less than its share.
        away = ("log", "rules", "print", "odds")
        widgets = [w for w in widgets if w.objectName() not in away or chance.random() < 0.1] or [front]
        widget = chance.choice(widgets)
        inside = QPoint(chance.randrange(max(1, widget.width())), chance.randrange(max(1, widget.height())))
        at = front.mapFromGlobal(widget.mapToGlobal(inside))
        top = front.childAt(at) or front
        if isinstance(top, QMenuBar) and chance.random() < 0.5:
            at = top.actionGeometry(chance.choice(top.actions())).center()
        QTest.mouseClick(top, Qt.MouseButton.LeftButton, pos=top.mapFrom(front, at))
        self._count()

    def find_the_way_home(self):
        """Wherever the monkey has got to, Esc and Ctrl+W lead out: there is no dead end."""
        for _ in range(12):
            if self.front is self.window and isinstance(self.window.page, Home):
                return
            self.press("Esc", "Ctrl+W")
        raise AssertionError(f"no way out of {self.front} on {self.window.page}")
