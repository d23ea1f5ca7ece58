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

_FIGURES = 250  # the width beside the histogram
_LINE = 21


class TableOdds(QWidget):
    changed = Signal()

    def __init__(self, battle: Battle) -> None:
        super().__init__()
        self._battle = battle
        self._asked: object = None
        self._advice = Advice()
        self.background = Background(self)
        self.histogram = Histogram()
        self.histogram.setParent(self)
        self.histogram.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(tr("Odds"))

    @property
    def has_chart(self) -> bool:
        return bool(self._advice.standing or self._advice.refusal)

    @property
    def tile_notes(self) -> dict[str, str]:
        return self._advice.tile_notes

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
        if not self._advice.standing:
            return self._advice.refusal
        forecast = self._advice.standing.forecast
        return "\n".join([*(f"{each.label}: {each.text}" for each in forecast.measures), *forecast.remarks])

    def _show(self, advice: Advice) -> None:
        before, self._advice = self._advice.standing, advice
        if advice.standing and advice.standing != before:
            forecast = advice.standing.forecast
            self.histogram.show_spreads(forecast.across, forecast.spreads, forecast.names)
        self.histogram.setVisible(bool(advice.standing))
        self.setToolTip(forms.tooltip(self.text))
        self.setAccessibleDescription(self.text)
        self.update()
        self.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.histogram.setGeometry(0, 0, self.width() - theme.px(_FIGURES), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        now, painter, flag = theme.colours(), QPainter(self), Qt.AlignmentFlag
        painter.fillRect(self.rect(), QColor(now.panel))
        if not self._advice.standing:
            painter.setFont(theme.font(16))
            painter.setPen(QColor(now.quiet))
            painter.drawText(self.rect(), flag.AlignCenter | Qt.TextFlag.TextWordWrap, self._advice.refusal)
            return
        forecast = self._advice.standing.forecast
        left, line, top = self.width() - theme.px(_FIGURES - 6), theme.px(_LINE), 0
        room = self.width() - left
        for n, measure in enumerate(forecast.measures[: 4]):
            painter.setFont(theme.font(19, True))
            painter.setPen(QColor(now.text if n else now.accent_text))
            painter.drawText(QRect(left, top, theme.px(46), line), flag.AlignRight | flag.AlignVCenter, measure.text)
            painter.setFont(theme.font(15))
            painter.setPen(QColor(now.text))
            box = QRect(left + theme.px(54), top, room - theme.px(54), line)
            label = painter.fontMetrics().elidedText(measure.label, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, flag.AlignVCenter, label)
            top += line
        painter.setFont(theme.font(12))
        painter.setPen(QColor(now.quiet))
        lines = max(1, (self.height() - top - 2) // painter.fontMetrics().lineSpacing())
        fits = int(room * (lines - 0.5))
        notes = painter.fontMetrics().elidedText(" ".join(forecast.remarks), Qt.TextElideMode.ElideRight, fits)
        painter.drawText(QRect(left, top + 2, room, self.height() - top), Qt.TextFlag.TextWordWrap, notes)
