"""The ticked list of cards and sheets to print."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from companion.cards.deck import Item
from companion.cards.options import PARTS, Part
from companion.rules.words import tr
from companion.ui import forms

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Choice(QTreeWidget):
    changed = Signal()
    pointed = Signal(str)  # the key of the item that was ticked or selected

    def __init__(self, parts: Sequence[Part], left_out: Sequence[str]) -> None:
        super().__init__()
        self._parts = set(parts)
        self.left_out = tuple(left_out)
        self._rows: list[tuple[Item, QTreeWidgetItem]] = []
        self._groups: dict[tuple[str, ...], QTreeWidgetItem] = {}
        self.setHeaderHidden(True)
        self.setAccessibleName(tr("What to print"))
        self.itemChanged.connect(self._ticked)
        self.currentItemChanged.connect(self._point)

    def offer(self, items: Sequence[Item]) -> None:
        """Cards that were on offer before keep their ticks."""
        ticks = {item.key: row.checkState(0) for item, row in self._rows}
        opened = {path: group.isExpanded() for path, group in self._groups.items()}
        with QSignalBlocker(self):
            self.clear()
            self._rows, self._groups = [], {}
            for item in items:
                row = QTreeWidgetItem(self._group(_headings(item)), [item.name])
                row.setToolTip(0, forms.tooltip(item.name))
                usual = item.part in self._parts and item.kind not in self.left_out and not item.spare
                row.setCheckState(0, ticks.get(item.key, _TICKED if usual else _CLEAR))
                self._rows.append((item, row))
            for path, group in self._groups.items():
                group.setExpanded(opened.get(path, False))
            self._count()

    def chosen(self) -> list[Item]:
        return [item for item, row in self._rows if row.checkState(0) == _TICKED]

    def parts(self) -> tuple[Part, ...]:
        """The kinds to tick next time. One that this force lacks stays as it was."""
        return tuple(part for part in PARTS if part in self._parts)

    def _group(self, path: tuple[str, ...]) -> QTreeWidgetItem:
        if path and path not in self._groups:
            self._groups[path] = QTreeWidgetItem(self._group(path[:-1]))
        return self._groups[path] if path else self.invisibleRootItem()

    def _under(self, top: QTreeWidgetItem) -> list[tuple[Item, QTreeWidgetItem]]:
        """A heading's cards, or a card itself."""
        path = next((path for path, group in self._groups.items() if group is top), None)
        if path is None:
            return [(item, row) for item, row in self._rows if row is top]
        return [(item, row) for item, row in self._rows if _headings(item)[: len(path)] == path]

    def _ticked(self, top: QTreeWidgetItem) -> None:
        with QSignalBlocker(self):
            for _, row in self._under(top):
                row.setCheckState(0, top.checkState(0))
            self._count()
        # What was not taken is asked for each time, and says nothing of what to tick next time.
        offered = [item for item, _ in self._rows if not item.spare]
        chosen = [item for item in self.chosen() if not item.spare]
        self._parts -= {item.part for item in offered}
        self._parts |= {item.part for item in chosen}
        kinds = {item.kind for item in offered if item.kind}.union(self.left_out)
        self.left_out = tuple(sorted(kinds - {item.kind for item in chosen}))
        self.changed.emit()
        self._point(top)

    def _point(self, top: QTreeWidgetItem | None) -> None:
        ticked = [item for item, row in self._under(top) if row.checkState(0) == _TICKED] if top else []
        if ticked:
            self.pointed.emit(ticked[0].key)

    def _count(self) -> None:
        """Each heading says how many of its cards are ticked."""
        for path, group in self._groups.items():
            ticks = [row.checkState(0) == _TICKED for _, row in self._under(group)]
            group.setText(0, f"{path[-1]} ({sum(ticks)}/{len(ticks)})")
            some = Qt.CheckState.PartiallyChecked if any(ticks) else _CLEAR
            group.setCheckState(0, _TICKED if all(ticks) else some)


def _headings(item: Item) -> tuple[str, ...]:
    if item.spare:
        return tr("Not taken"), item.kind
    if item.part == "rules":
        return tr("Ploys, rules and equipment"), item.kind
    return (tr("Datacards"),) if item.card else ()
