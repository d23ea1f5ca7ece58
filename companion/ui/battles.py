"""Past battles: open, rename, export, delete and bring back."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QWidget

from companion.battle.savefile import SUFFIX
from companion.battle.shelf import Shelf, Shelved
from companion.rules.words import slug, tr
from companion.ui import forms
from companion.ui.choosing import choose_target
from companion.ui.fitting import fit


class BattlesWindow(forms.Dialog):
    chosen = Signal(object)  # the path of a battle to open

    def __init__(self, parent: QWidget, shelf: Shelf) -> None:
        super().__init__(parent, tr("Past battles"))
        self._shelf = shelf
        self._entries: list[Shelved] = []
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Battles"))
        self.name = QLineEdit(maxLength=120)
        self.name.setAccessibleName(tr("The battle's name"))
        self.deleted = QCheckBox(tr("Show the deleted ones"))
        self._open = forms.button(tr("Open"), self._choose, "play", primary=True)
        self._rename = forms.button(tr("Rename"), self._retitle)
        self._export = forms.button(tr("Export as one file"), self._choose_target)
        self._delete = forms.button(tr("Delete"), self._move)
        self._restore = forms.button(tr("Bring back"), self._move)
        self._said = forms.label("", "quiet", wrap=True)
        records = forms.button(tr("Records"), self._show_records, "trophy")
        close = forms.button(tr("Close"), self.reject)
        self.setLayout(
            forms.column(
                forms.row(forms.label(tr("Past battles"), "title"), forms.STRETCH, self.deleted, records),
                self.list,
                forms.row(self.name, self._rename),
                self._said,
                forms.row(self._export, self._delete, self._restore, forms.STRETCH, close, self._open),
                margin=16,
            )
        )
        fit(self, 680, 560)
        self.list.currentRowChanged.connect(self._show_current)
        self.list.itemDoubleClicked.connect(self._choose)
        self.deleted.toggled.connect(self._fill)
        self._fill()
        self.list.setFocus()

    @property
    def _current(self) -> Shelved | None:
        row = self.list.currentRow()
        return self._entries[row] if 0 <= row < len(self._entries) else None

    def _fill(self) -> None:
        row = self.list.currentRow()
        self._entries = self._shelf.battles(self.deleted.isChecked())
        self.list.clear()
        self.list.addItems([f"{entry.title}\n{entry.detail}" for entry in self._entries])
        self.list.setCurrentRow(max(0, min(row, len(self._entries) - 1)))
        self._said.setText("" if self._entries else tr("There are no battles here."))
        self._show_current()

    def _show_current(self) -> None:
        entry, deleted = self._current, self.deleted.isChecked()
        self.name.setText(entry.title if entry else "")
        for widget in (self.name, self._rename, self._export, self._delete, self._restore):
            widget.setEnabled(entry is not None)
        self._open.setEnabled(entry is not None and not deleted)
        self._delete.setVisible(not deleted)
        self._restore.setVisible(deleted)

    def _choose(self) -> None:
        if self.name.hasFocus():
            self._retitle()
        elif (entry := self._current) and not self.deleted.isChecked():
            self.accept()
            self.chosen.emit(entry.path)

    def _show_records(self) -> None:
        from companion.ui.records import RecordsWindow

        RecordsWindow(self, self._shelf).open()

    def _pass_on(self, notice: str) -> None:
        if notice:
            forms.tell(self, notice)

    def _retitle(self) -> None:
        if entry := self._current:
            with forms.telling(self):
                self._pass_on(self._shelf.rename(entry.path, self.name.text().strip()))
                self._fill()

    def _move(self) -> None:
        if entry := self._current:
            with forms.telling(self):
                restoring = self.deleted.isChecked()
                self._pass_on((self._shelf.restore if restoring else self._shelf.delete)(entry.path))
                self._fill()
                if not restoring:
                    self._said.setText(
                        tr("{name} is among the deleted ones, and can be brought back.", name=entry.title)
                    )

    def _choose_target(self) -> None:
        if entry := self._current:

            def export(path: Path) -> None:
                self._pass_on(self._shelf.export(entry.path, path))
                self._said.setText(tr("Exported to {path}.", path=path))

            choose_target(self, tr("Export the battle"), f"{slug(entry.title) or 'battle'}{SUFFIX}", export)
