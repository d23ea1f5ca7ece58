"""One or two distributions as bars, with their thresholds."""

from collections.abc import Sequence

import pyqtgraph as pg

from companion.odds.adviser import Spread
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.charts import Chart, Key, Spot, pen, series_colour, whole_ticks

_UNSEEN = 0.0002  # a tail of bars this low is left off the axis, though not out of any figure


class Histogram(Chart):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The chance of each result"))
        self.show_spreads("", ())

    def show_spreads(
        self, across: str, spreads: Sequence[Spread], names: Sequence[str] = (), title: str = ""
    ) -> None:
        self.across, self.spreads, self.names, self.title = across, spreads, names, title
        keys = [Key(spread.name, n, "hollow" if n else "bar") for n, spread in enumerate(spreads)]
        self.keys = keys if len(keys) > 1 else ()
        self.redraw()

    def draw(self) -> None:
        now, spreads = theme.colours(), self.spreads
        seen = [n for spread in spreads for n, chance in enumerate(spread.chances) if chance > _UNSEEN]
        marks = [at for spread in spreads for at, _ in spread.thresholds]
        last = max([1, len(self.names) - 1, *seen, *marks])
        highest = max([0.05, *(100 * chance for spread in spreads for chance in spread.chances)])
        tall = self.height() > theme.px(200)
        lines = self._lines()
        rows = len({series for _, series, _ in lines})
        top = highest * (1.06 + rows * (0.08 if tall else 0.28))
        ticks = list(enumerate(self.names)) or whole_ticks(0, last, 20)
        self.axis("bottom", self.across, (-0.6, last + 0.6), ticks)
        heights = whole_ticks(0, min(100, int(top)), 6 if tall else 3)
        self.axis("left", tr("Chance"), (0, top), [(y, f"{text}%") for y, text in heights])
        width = 0.84 / max(1, len(spreads))
        for series, spread in enumerate(spreads):
            shown = [(n, chance) for n, chance in enumerate(spread.chances[: last + 1]) if chance > 1e-12]
            colour = series_colour(series)
            bars = pg.BarGraphItem(
                x=[n - 0.42 + width * (series + 0.5) for n, _ in shown],
                height=[100 * chance for _, chance in shown],
                width=width * 0.86,
                pen=pen(colour, width=1.5),
                brush=now.panel if series else colour,
            )
            self.plot.addItem(bars)
        for at, series, label in lines:
            colour = series_colour(series) if rows > 1 else now.text
            level = top * (1 - series * (0.07 if tall else 0.2))
            line = pen(colour, "dotted" if series else "dashed", 1)
            self.plot.addItem(pg.PlotCurveItem([at - 0.5] * 2, [0.0, level], pen=line))
            self.write(label, at - 0.5, level, (int(at > 0.3 * last), 0.15), colour)
        self.spots = [self._spot_at(n) for n in range(last + 1)] if spreads else []

    def _lines(self) -> list[tuple[int, int, str]]:
        """Thresholds that both spreads share are drawn once."""
        shared = len({spread.thresholds for spread in self.spreads}) == 1
        spreads = self.spreads[:1] if shared else self.spreads
        return [(at, n, label) for n, spread in enumerate(spreads) for at, label in spread.thresholds]

    def _spot_at(self, n: int) -> Spot:
        lines = [self.names[n] if self.names else f"{self.across}: {n}"]
        here = [sum(spread.chances[n : n + 1]) for spread in self.spreads]
        for spread, chance in zip(self.spreads, here, strict=True):
            text = tr("{exact:.1%}, this or more {more:.1%}", exact=chance, more=sum(spread.chances[n:]))
            lines.append(f"{spread.name}: {text}" if len(here) > 1 else text)
        return Spot(n, 100 * max(here), "\n".join(lines))
