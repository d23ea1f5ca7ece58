"""One or two distributions as bars, with their thresholds."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtGui import QFontMetrics, QResizeEvent

from companion.odds.adviser import Spread, percent
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.charts import Chart, Key, Spot, pen, series_colour, whole_ticks

_UNSEEN = 0.0002  # a tail of bars this low is left off the axis, though not out of any figure
_LABEL = 15  # the height of a row of thresholds' names


class Histogram(Chart):
    def __init__(self, compact: bool = False) -> None:
        super().__init__(compact=compact)
        self.setAccessibleName(tr("The chance of each result"))
        self.show_spreads("", ())

    def show_spreads(
        self, across: str, spreads: Sequence[Spread], names: Sequence[str] = (), title: str = ""
    ) -> None:
        self.across, self.spreads, self.names, self.title = across, spreads, names, title
        keys = [Key(spread.name, n, "hollow" if n else "bar") for n, spread in enumerate(spreads)]
        self.keys = keys if len(keys) > 1 else ()
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def draw(self) -> None:
        spreads, compact = self.spreads, self.compact
        seen = [n for spread in spreads for n, chance in enumerate(spread.chances) if chance > _UNSEEN]
        # Thresholds that both spreads share are drawn once.
        rows = [marks for marks in dict.fromkeys(spread.thresholds for spread in spreads) if marks]
        last = max(
            [len(self.names) - 1 if self.names else 1, *seen, *(at for marks in rows for at, _ in marks[:2])]
        )
        highest = max([5.0, *(100 * chance for spread in spreads for chance in spread.chances)])
        # Near enough to the plot's own size, which is not known until it is laid out.
        width = max(40, self.width() - theme.px(50 if compact else 60))
        height = max(40, self.height() - theme.px(32 if compact else 76))
        figured = not compact and width / (last + 1) / len(spreads or [0]) > theme.px(24)
        top = highest / max(0.3, 1 - theme.px(_LABEL * (max(0.5, len(rows)) + 1.4 * figured) + 3) / height)
        ticks = list(enumerate(self.names)) or whole_ticks(0, last, max(1, width // theme.px(17)))
        self.axis("bottom", self.across, (-0.6, last + 0.6), ticks)
        heights = whole_ticks(0, min(100, int(top * 0.92)), max(2, min(6, height // theme.px(36))))
        if compact:
            heights = [(0, "0"), (highest, f"{highest:.0f}")]
        self.axis("left", tr("Chance"), (0, top), [(y, f"{text}%") for y, text in heights])
        for series, spread in enumerate(spreads):
            self._draw_bars(series, spread.chances[: last + 1], figured)
        for row, marks in enumerate(rows):
            colour = series_colour(row) if len(rows) > 1 else theme.colours().text
            level = top * (1 - row * theme.px(_LABEL) / height)
            whose = spreads[row].name.partition(" ")[0] + " " if len(rows) > 1 else ""
            shown = [(at, whose + name) for at, name in marks if at <= last]
            self._draw_thresholds(shown, level, top * theme.px(_LABEL) / height, last, width, colour)
        self.spots = [self._spot_at(n) for n in range(last + 1)] if spreads else []

    def _draw_bars(self, series: int, chances: Sequence[float], figured: bool) -> None:
        now, colour, width = theme.colours(), series_colour(series), 0.84 / len(self.spreads)
        shown = [(n - 0.42 + width * (series + 0.5), c) for n, c in enumerate(chances) if c > 1e-12]
        bars = pg.BarGraphItem(
            x=[x for x, _ in shown],
            height=[100 * chance for _, chance in shown],
            width=width * 0.86,
            pen=pen(colour, width=1.5),
            brush=f"{colour}40" if series else colour,
        )
        self.plot.addItem(bars)
        for x, chance in shown if figured else ():
            self.write(percent(chance), x, 100 * chance, (0.5, 0.9), now.quiet)

    def _draw_thresholds(
        self, marks: Sequence[tuple[int, str]], level: float, row: float, last: int, width: int, colour: str
    ) -> None:
        """A name starts at its line, or as near as the next name and the edge allow."""
        metrics, free = QFontMetrics(theme.font(13)), last + 0.6
        for at, name in reversed(marks):
            long = (metrics.horizontalAdvance(name) + theme.px(9)) * (last + 1.2) / width
            start = min(at - 0.5, free - long)
            named = start >= -0.6 and start + long >= at - 0.5
            reach = level - row * (start < at - 0.5 or not named)
            self.plot.addItem(pg.PlotCurveItem([at - 0.5] * 2, [0.0, reach], pen=pen(colour, "dashed", 1)))
            if named:
                self.write(name, start, level, (0, 0.24), colour)
                free = start

    def _spot_at(self, n: int) -> Spot:
        passed = {name for s in self.spreads[:1] for _, name in [m for m in s.thresholds if m[0] <= n][-1:]}
        lines = [", ".join((self.names[n] if n < len(self.names) else f"{self.across}: {n}", *passed))]
        here = [sum(spread.chances[n : n + 1]) for spread in self.spreads]
        for spread, chance in zip(self.spreads, here, strict=True):
            more = percent(sum(spread.chances[n:]), 1)
            text = tr("{exact}, this or more {more}", exact=percent(chance, 1), more=more)
            lines.append(f"{spread.name[:40]}: {text}" if len(here) > 1 else text)
        return Spot(n, 100 * max(here), "\n".join(lines))
