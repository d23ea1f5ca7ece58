"""The library's small questions: which pack, what new pack, which correction and what to bring back."""

import time
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from companion.forces import backup
from companion.forces.corrections import told
from companion.forces.library import Library
from companion.rules.games import GAMES
from companion.rules.words import slug, tr
from companion.ui import forms
from companion.ui.fitting import fit
from companion.ui.library.widgets import Combo, Rows, Search, button, captioned, line, note

Row = tuple[str, tuple[str, str], str]


class Picker(forms.Dialog):
    """A list that can be searched, and one thing to do with the row selected."""

    def __init__(
        self,
        parent: QWidget,
        words: tuple[str, str, str],
        rows: Callable[[], Sequence[Row]],
        picked: Callable[[str], object],
        stays: bool = False,
    ) -> None:
        """`words` are its title, its explanation and its button."""
        title, about, verb = words
        super().__init__(parent, title)
        self._rows, self._picked, self._stays = rows, picked, stays
        self.rows = Rows(title, 2)
        self.rows.on_enter(lambda _: self._pick())
        self._search = Search(self.rows, self._list)
        self._do = forms.button(verb, self._pick, primary=True)
        self._do.setDefault(True)
        self._empty = note(tr("There is nothing here."))
        foot = forms.row(
            self._empty, forms.STRETCH, button(tr("Close") if stays else tr("Cancel"), self.reject), self._do
        )
        parts = (forms.label(title, "title"), note(about), self._search, self.rows, foot)
        self.setLayout(forms.column(*parts, margin=16, spacing=10))
        self._empty.setWordWrap(False)
        fit(self, 620, 540)
        self._list()

    def _list(self) -> None:
        rows = [row for row in self._rows() if slug(self._search.text()) in slug(" ".join(row[1]))]
        self.rows.fill(rows, rows[0][0] if rows else "")
        self._do.setEnabled(bool(rows))
        self._empty.setVisible(not rows)

    def _pick(self) -> None:
        if key := self.rows.key:
            if not self._stays:
                self.accept()
            with forms.telling(self if self._stays else self.parentWidget()):
                self._picked(key)
            self._list()


def choose_pack(parent: QWidget, library: Library, game: str, chosen: Callable[[str], object]) -> Picker:
    rows = [(entry.id, (entry.name, GAMES[entry.game].name), "layers") for entry in library.packs(game)]
    words = (tr("Build a force"), tr("Choose the pack whose datacards it is made of."), tr("Build"))
    return Picker(parent, words, lambda: rows, chosen)


def corrections(parent: QWidget, library: Library, pack_id: str) -> Picker:
    def rows() -> list[Row]:
        changes, misfits = library.corrections(pack_id)
        return [
            (c.path, (told(c), tr("no longer fits")), "triangle-alert")
            if c in misfits
            else (c.path, (told(c), ""), "pencil")
            for c in changes
        ]

    def drop(path: str) -> None:
        library.correct(
            pack_id, [change for change in library.corrections(pack_id)[0] if change.path != path]
        )

    about = tr("Your changes to this pack. They hold in every version of it, and after another import.")
    return Picker(parent, (tr("Corrections"), about, tr("Take it back")), rows, drop, stays=True)


def deleted(parent: QWidget, library: Library) -> Picker:
    def rows() -> list[Row]:
        return [
            (
                item.path.name,
                (item.name, time.strftime("%Y-%m-%d %H:%M", time.localtime(item.time))),
                "trash-2",
            )
            for item in backup.deleted(library.folder)
        ]

    def bring_back(name: str) -> None:
        for item in backup.deleted(library.folder):
            if item.path.name == name:
                backup.undelete(library.folder, item)

    about = tr("What you deleted, and what an import or a restore replaced.")
    return Picker(parent, (tr("Deleted"), about, tr("Bring it back")), rows, bring_back, stays=True)


def name_pack(parent: QWidget, game: str, chosen: Callable[[str, str], object]) -> forms.Dialog:
    def write() -> None:
        dialog.accept()
        with forms.telling(parent):
            chosen(games.currentData(), " ".join(name.text().split()) or name.placeholderText())

    dialog = forms.Dialog(parent, tr("Write a pack"))
    name = line(tr("Name"), "", str, tr("My own team"))
    name.setMaxLength(80)
    games = Combo(tr("Game"), str).offer(((key, each.name) for key, each in GAMES.items()), game)
    start = forms.button(tr("Start writing"), write, "pencil", primary=True)
    start.setDefault(True)
    about = note(tr("A pack holds the datacards, rules and limits of one team, army or warband."))
    foot = forms.row(forms.STRETCH, button(tr("Cancel"), dialog.reject), start)
    parts = (forms.label(tr("Write a pack"), "title"), about, captioned(name), captioned(games), foot)
    dialog.setLayout(forms.column(*parts, margin=16, spacing=12))
    fit(dialog, 480, 280)
    return dialog
