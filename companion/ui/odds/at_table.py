"""The odds at the table: a histogram under the attack, and figures for the tiles and the offers."""

from functools import partial

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from companion.battle.battle import Battle
from companion.odds.advice import Advice, advise
from companion.rules.words import tr
from companion.ui import forms, theme
from companion.ui.odds.background import Background
from companion.ui.odds.histogram import Histogram

_FIGURES = 196  # the width beside the histograms
_LINE = 19
_REMARK = 15


class TableOdds(QWidget):
    changed = Signal()

    def __init__(self, battle: Battle) -> None:
        super().__init__()
        self._battle = battle
        self._asked: object = None
        self._advice = Advice()
        self.background = Background(self)
        self.histograms = Histogram(compact=True), Histogram(compact=True)
        for histogram in self.histograms:
            histogram.setParent(self)
            histogram.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(tr("Odds"))
        self.hide()

    @property
    def has_chart(self) -> bool:
        return bool(self._advice.standing or self._advice.refusal)

    @property
    def tile_notes(self) -> dict[str, str]:
        return self._advice.tile_notes

    @property
    def tile_hints(self) -> dict[str, str]:
        return self._advice.tile_hints

    @property
    def worth(self) -> dict[str, str]:
        return self._advice.worth

    @property
    def best(self) -> set[str]:
        return self._advice.best

    def follow(self, selected: str | None) -> None:
        battle = self._battle
        draft = battle.draft
        asked = (None if draft else selected, draft, len(battle.log), battle.log[-1:])
        if asked == self._asked:
            return
        self._asked = asked
        # Figures for the last input must not be read as this one's. The chart stays, or the panel would jump.
        self._advice = Advice(self._advice.standing, self._advice.refusal) if draft else Advice()
        job = partial(advise, battle.table.copy(), draft, selected)
        self.background.ask(job, self._show, lambda why: self._show(Advice(refusal=why)))

    def stop(self) -> None:
        self._asked = None
        self.background.stop()

    @property
    def text(self) -> str:
        """All that stands beside the histogram."""
        return self._advice.standing.forecast.text if self._advice.standing else self._advice.refusal

    def _show(self, advice: Advice) -> None:
        before, self._advice = self._advice.standing, advice
        self._lay_out()
        if advice.standing and advice.standing != before:
            forecast = advice.standing.forecast
            for histogram, spread in zip(self.histograms, forecast.spreads, strict=False):
                across = (
                    f"{spread.name}: {forecast.across.lower()}" if forecast.spreads[1:] else forecast.across
                )
                histogram.show_spreads(across, (spread,), forecast.names)
        self.setToolTip(forms.tooltip(self.text))
        self.setAccessibleDescription(self.text)
        self.update()
        self.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        forecast = self._advice.standing.forecast if self._advice.standing else None
        shown = len(forecast.spreads) if forecast else 0
        width = (self.width() - theme.px(_FIGURES)) // max(1, shown)
        height = self.height() - theme.px(_REMARK) * bool(forecast and forecast.remarks)
        for n, histogram in enumerate(self.histograms):
            histogram.setVisible(n < shown)
            histogram.setGeometry(n * width, 0, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        now, painter, flag = theme.colours(), QPainter(self), Qt.AlignmentFlag
        painter.fillRect(self.rect(), QColor(now.panel))

        def write(text: str, box: QRect, size: int, colour: str, figure: bool = False) -> None:
            painter.setFont(theme.font(size, figure))
            painter.setPen(QColor(colour))
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, flag.AlignVCenter | (flag.AlignRight if figure else flag.AlignLeft), fitted)

        if not self._advice.standing:
            write(self._advice.refusal, self.rect().adjusted(theme.px(10), 0, 0, 0), 16, now.quiet)
            return
        forecast = self._advice.standing.forecast
        measures, height = forecast.measures[:4], self.histograms[0].height()
        line = min(theme.px(_LINE + 5), height // len(measures))
        left, top = self.width() - theme.px(_FIGURES), (height - line * len(measures)) // 2
        for n, measure in enumerate(measures):
            y = top + n * line
            write(
                measure.text, QRect(left, y, theme.px(50), line), 19, now.text if n else now.accent_text, True
            )
            write(measure.label, QRect(left + theme.px(56), y, theme.px(_FIGURES - 56), line), 14, now.text)
        foot = QRect(theme.px(6), height, self.width() - theme.px(6), self.height() - height)
        write(" ".join(forecast.remarks), foot, 12, now.warning if forecast.notes else now.quiet)
