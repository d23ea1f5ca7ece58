"""The ticked list of cards and sheets to print."""

from collections.abc import Sequence
from typing import get_args

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from companion.cards.deck import Item
from companion.cards.options import Part
from companion.rules.words import tr
from companion.ui import forms

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Choice(QTreeWidget):
    changed = Signal()

    def __init__(self, parts: Sequence[Part]) -> None:
        super().__init__()
        self._parts = set(parts)
        self._rows: list[tuple[Item, QTreeWidgetItem]] = []
        self._groups: dict[Part, QTreeWidgetItem] = {}
        self.setHeaderHidden(True)
        self.setAccessibleName(tr("What to print"))
        self.itemChanged.connect(self._ticked)

    def offer(self, items: Sequence[Item]) -> None:
        """Cards that were on offer before keep their ticks."""
        ticks = {item.key: row.checkState(0) for item, row in self._rows}
        opened = {part: group.isExpanded() for part, group in self._groups.items()}
        with QSignalBlocker(self):
            self.clear()
            self._rows, self._groups = [], {}
            for item in sorted(items, key=lambda item: (not item.card, get_args(Part).index(item.part))):
                if item.card and item.part not in self._groups:
                    self._groups[item.part] = QTreeWidgetItem(self)
                row = QTreeWidgetItem(self._groups.get(item.part) or self.invisibleRootItem(), [item.name])
                row.setToolTip(0, forms.tooltip(item.name))
                row.setCheckState(0, ticks.get(item.key, _TICKED if item.part in self._parts else _CLEAR))
                self._rows.append((item, row))
            for part, group in self._groups.items():
                group.setExpanded(opened.get(part, False))
            self._count()

    def chosen(self) -> list[Item]:
        return [item for item, row in self._rows if row.checkState(0) == _TICKED]

    def parts(self) -> tuple[Part, ...]:
        """The kinds to tick next time. One that this force lacks stays as it was."""
        return tuple(part for part in get_args(Part) if part in self._parts)

    def _ticked(self, row: QTreeWidgetItem) -> None:
        with QSignalBlocker(self):
            for item, card in self._rows:
                if self._groups.get(item.part) is row:
                    card.setCheckState(0, row.checkState(0))
            self._count()
        self._parts -= {item.part for item, _ in self._rows}
        self._parts |= {item.part for item in self.chosen()}
        self.changed.emit()

    def _count(self) -> None:
        """Each heading says how many of its cards are ticked."""
        for part, group in self._groups.items():
            ticks = [row.checkState(0) == _TICKED for item, row in self._rows if item.part == part]
            heading = tr("Datacards") if part == "datacards" else tr("Ploys, rules and equipment")
            group.setText(0, f"{heading} ({sum(ticks)}/{len(ticks)})")
            some = Qt.CheckState.PartiallyChecked if any(ticks) else _CLEAR
            group.setCheckState(0, _TICKED if all(ticks) else some)
