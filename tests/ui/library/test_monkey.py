"""Random keys and clicks in the builder and the editor: no error, and nothing saved that cannot be read."""

import random

import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QTabBar,
    QTreeWidget,
)

from companion.forces.library import Library
from companion.rules.games import GAMES
from companion.ui.library.force_editor import ForceEditor

WORDS = (
    "",
    "0",
    "1",
    "7",
    "99",
    "-",
    "3+",
    "D6",
    "2/3",
    "Fear, Rending",
    "<i>é</i> & {0}",
    "a/b~",
    "Lethal 5+",
)
LEAVING = ("Print", "Export", "Import", "Community", "Back up", "Restore", "Photo", "Close", "Done")


def step(player, chance):
    kinds = (QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit, QTabBar, QTreeWidget)
    widget = chance.choice([w for kind in kinds for w in player.shown(kind) if w.isEnabled()])
    name = widget.accessibleName() or widget.parent().accessibleName()
    if isinstance(player.front, QMessageBox):
        player.press("Esc")
    elif chance.random() < 0.08:
        player.press(chance.choice(("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Tab", "Down", "Del")))
    elif isinstance(widget, QTabBar):
        player.tab(widget.tabText(chance.randrange(widget.count())))
    elif isinstance(widget, QTreeWidget):
        if rows := player.rows(name):
            player.row(name, chance.choice(rows)[0])
    elif isinstance(widget, QComboBox):
        widget.setFocus()
        player.press(*["Down"] * chance.randint(1, 4))
    elif not isinstance(widget, QAbstractButton):
        widget.setFocus()
        player.press("Ctrl+A", "Backspace").write(chance.choice(WORDS))
    elif not name.startswith(LEAVING):
        widget.setFocus()
        player.press("Space")


@pytest.mark.parametrize("game_id", GAMES)
@pytest.mark.parametrize("page", ["Edit", "Build from it"])
def test_random_editing(player, game_id, page, runs):
    pack = next(entry for entry in player.library.packs() if entry.id == GAMES[game_id].demo[0].split("/")[0])
    player.keys("f").row("What the library holds", pack.name).click(page)
    window, chance = player.front, random.Random(game_id + page)
    for count in range(runs(12, 300)):
        step(player, chance)
        # Out of the builder's editor now and then, or it would stay there for good.
        if count % 40 == 39 and player.front is window and isinstance(window.page, ForceEditor):
            player.press("Esc")
    window.page.draft.save()
    library = Library(player.library.home)
    for entry in library.forces(game_id):
        assert library.force(entry.id).game == game_id
    assert library.damaged == {}
    assert library.corrections(pack.id)[1] in ([], ())
