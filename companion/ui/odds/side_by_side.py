"""Two attacks on one target: their histograms, and their figures in a table."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from companion.odds.adviser import Forecast
from companion.ui import forms, theme
from companion.ui.odds.histogram import Histogram

_NAMES = 260  # the least width of the first column


class SideBySide(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.histograms = Histogram(), Histogram()
        self.figures: list[list[str]] = []  # the table's rows
        self._table = QGridLayout()
        self._table.setHorizontalSpacing(theme.px(24))
        self._table.setVerticalSpacing(theme.px(2))
        self._table.setContentsMargins(theme.px(10), 0, theme.px(10), 0)
        self._cells: list[QLabel] = []
        layout = forms.column(*self.histograms, self._table, spacing=4)
        for n in range(len(self.histograms)):
            layout.setStretch(n, 1)
        self.setLayout(layout)

    def compare(self, names: Sequence[str], forecasts: Sequence[Forecast], titles: Sequence[str]) -> None:
        """`titles` are of what befalls the target and the attacker."""
        first = forecasts[0]
        for n, histogram in enumerate(self.histograms):
            histogram.setVisible(n < len(first.spreads))
            if n < len(first.spreads):
                spreads = [replace(f.spreads[n], name=name) for name, f in zip(names, forecasts, strict=True)]
                histogram.show_spreads(first.across, spreads, first.names, titles[n])
        labels = list(dict.fromkeys(each.label for forecast in forecasts for each in forecast.measures))
        self.figures = [["", *labels]]
        for name, forecast in zip(names, forecasts, strict=True):
            texts = {each.label: each.precise for each in forecast.measures}
            self.figures.append([name, *(texts.get(label, "–") for label in labels)])
        self._fill_table()

    def _fill_table(self) -> None:
        for cell in self._cells:
            cell.hide()
            cell.deleteLater()
        self._cells = []
        for y, row in enumerate(self.figures):
            for x, text in enumerate(row):
                cell = forms.label(text, "quiet" if not y else "heading" if x else "", wrap=not (x and y))
                across = Qt.AlignmentFlag.AlignRight if x else Qt.AlignmentFlag.AlignLeft
                cell.setAlignment(
                    across | (Qt.AlignmentFlag.AlignVCenter if y else Qt.AlignmentFlag.AlignBottom)
                )
                cell.setMinimumWidth(0 if x else theme.px(_NAMES))
                self._table.addWidget(cell, y, x)
                self._cells.append(cell)
        for x in range(self._table.columnCount()):
            self._table.setColumnStretch(x, 0 if x >= len(self.figures[0]) else 1 if x else 4)
