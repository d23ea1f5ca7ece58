"""One figure for every model of a team against every model of another."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent

from companion.odds.tables import Grid
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.charts import Chart, Spot, pen

_MOST_FIGURES = 900  # in a larger map the cells are too small to write in


class HeatMap(Chart):
    """Cividis runs from dark to light, so it reads without any sense of colour."""

    def __init__(self) -> None:
        super().__init__()
        self.plot.invertY(True)
        self._colours = pg.colormap.get("cividis")
        self.setAccessibleName(tr("Team against team"))
        self.show_grid(Grid((), (), ()), 0, "")

    def show_grid(self, grid: Grid, measure: int, title: str) -> None:
        self.grid, self.measure, self.title = grid, measure, title
        self.redraw()

    def draw(self) -> None:
        grid, now = self.grid, theme.colours()
        rows, columns = len(grid.attackers), len(grid.targets)
        left = self.axis("left", tr("Attacker"), (-0.5, max(1, rows) - 0.5), self._rows(grid.attackers))
        left.setWidth(theme.px(190))
        ticks = self._columns(grid.targets)
        bottom = self.axis("bottom", tr("Target"), (-0.5, max(1, columns) - 0.5), ticks)
        bottom.setHeight(theme.px(72))
        figures = [[cell and cell.forecast.measures[self.measure] for cell in row] for row in grid.cells]
        every = [figure for row in figures for figure in row if figure]
        if not every:
            return
        most = max(0.1, *(figure.value for figure in every))
        shades = np.array([[figure.value / most if figure else 0.0 for figure in row] for row in figures])
        pixels = self._colours.map(shades.ravel()).reshape(len(figures), columns, 4)
        pixels[..., 3] *= np.array([[bool(figure) for figure in row] for row in figures])
        image = pg.ImageItem(pixels, axisOrder="row-major", levels=(0, 255))
        image.setRect(QRectF(-0.5, -0.5, columns, len(figures)))
        self.plot.addItem(image)
        gap = pen(now.panel, width=2)
        for angle, count in (90, columns), (0, rows):
            for n in range(1, count):
                self.plot.addItem(pg.InfiniteLine(n - 0.5, angle, gap))
        for y, row in enumerate(grid.cells):
            for x, cell in enumerate(row):
                figure = figures[y][x]
                lines = [tr("{a} against {b}", a=grid.attackers[y], b=grid.targets[x])]
                if cell:
                    measures = (f"{each.label}: {each.text}" for each in cell.forecast.measures)
                    lines += [cell.weapon, *measures, *(fill(note, 60) for note in cell.forecast.notes)]
                else:
                    lines.append(tr("No such attack"))
                self.spots.append(Spot(x, y, "\n".join(lines)))
                if rows * columns <= _MOST_FIGURES:
                    ink = now.quiet if not figure else "#000000" if shades[y, x] > 0.48 else "#ffffff"
                    self.write(
                        figure.text + "*" * bool(cell and cell.forecast.notes) if figure else "–",
                        x,
                        y,
                        (0.5, 0.5),
                        ink,
                        15 if rows < 17 else 12,
                    )

    def nearest(self, x: float, y: float) -> int:
        rows, columns = len(self.grid.cells), len(self.grid.targets)
        inside = self.spots and 0 <= round(x) < columns and 0 <= round(y) < rows
        return round(y) * columns + round(x) if inside else -1

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.plot.getAxis("bottom").setTicks([self._columns(self.grid.targets)])

    def _rows(self, names: Sequence[str]) -> list[tuple[float, str]]:
        return [(n, _fitted(name, theme.px(160))) for n, name in enumerate(names)]

    def _columns(self, names: Sequence[str]) -> list[tuple[float, str]]:
        """A name is broken over three lines to fit under its column."""
        room = (self.width() - theme.px(200)) // max(1, len(names)) - 6
        ticks: list[tuple[float, str]] = []
        for n, name in enumerate(names):
            *words, last = name.split() or [""]
            lines = [" ".join(words[:-1]), *words[-1:], last]
            if _fitted(lines[0], room) != lines[0]:
                lines = [*words[-2:], last]
            ticks.append((n, "\n".join(_fitted(line, room) for line in lines if line)))
        return ticks


def _fitted(text: str, width: int) -> str:
    return QFontMetrics(theme.font(13)).elidedText(text, Qt.TextElideMode.ElideMiddle, width)
