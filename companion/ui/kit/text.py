"""Words on screen. They are never rich text, and `QTextLayout` wraps and orders them."""

import re
from functools import lru_cache
from math import ceil

from msgspec import Struct
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from companion.cards.fonts import font
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.kit.base import Part, Stage, View

_ENDLESS = 100_000
_LONGEST = 2000  # characters in a run
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]+(?:[ '\"-]+[{_LETTERS}]+)*")
_ALIGNED = {0: Qt.AlignmentFlag.AlignLeft, 0.5: Qt.AlignmentFlag.AlignHCenter, 1: Qt.AlignmentFlag.AlignRight}


class Run(Struct, frozen=True):
    """Words in one style."""

    text: str
    size: int = 17
    colour: str = ""
    bold: bool = False
    underline: bool = False


Runs = tuple[Run, ...]


class Laid(Struct, frozen=True):
    layout: QTextLayout
    width: int
    height: int

    def draw(self, painter: QPainter, x: float, y: float, ink: str) -> None:
        """`ink` is for the runs that have no colour."""
        painter.setPen(colour(ink))
        self.layout.draw(painter, QPointF(round(x), round(y)))


@lru_cache(maxsize=128)
def colour(name: str) -> QColor:
    return QColor(name)


def isolated(text: str) -> str:
    """A right-to-left name keeps its place in a left-to-right sentence, and takes no figure with it."""
    if text.isascii() or _RIGHT_TO_LEFT.search(tr("Undo")):
        return text
    return _RIGHT_TO_LEFT.sub("\u2067\\g<0>\u2069", text)


def plain(runs: Runs) -> str:
    return "".join(run.text for run in runs)


def laid(runs: Runs, room: int = _ENDLESS, align: float = 0) -> Laid:
    """Wrapped to `room`, in real pixels."""
    zoom = theme.appearance().zoom
    whole = _laid(runs, _ENDLESS, 0, zoom)
    if whole.width > room:
        return _laid(runs, max(1, room), align, zoom)
    return _laid(runs, whole.width + 1, align, zoom) if align and whole.layout.lineCount() > 1 else whole


def width_of(*runs: Run) -> int:
    """Before zoom, for choosing among layouts."""
    return ceil(laid(runs).width * 100 / theme.appearance().zoom)


def elided(run: Run, room: int) -> Run:
    if laid((run,)).width <= room:
        return run
    metrics = QFontMetricsF(theme.font(run.size, run.bold))
    text = metrics.elidedText(run.text[:400].replace("\n", " "), Qt.TextElideMode.ElideRight, room - 1)
    return Run(text, run.size, run.colour, run.bold, run.underline)


@lru_cache(maxsize=128)
def _format(pixels: int, ink: str, bold: bool, underline: bool) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setFont(font(pixels, bold))
    made.setFontUnderline(underline)
    if ink:
        made.setForeground(colour(ink))
    return made


@lru_cache(maxsize=3)
def _option(align: float) -> QTextOption:
    option = QTextOption(_ALIGNED[align] | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    return option


@lru_cache(maxsize=600)
def _laid(runs: Runs, room: int, align: float, _zoom: int) -> Laid:
    texts = [isolated(run.text[:_LONGEST]).replace("\n", "\u2028") for run in runs]
    first = runs[0] if runs else Run("")
    layout = QTextLayout("".join(texts), theme.font(first.size, first.bold))
    layout.setCacheEnabled(True)
    layout.setTextOption(_option(align))
    if len(runs) > 1 or first.colour or first.underline:
        spans, start = [], 0
        for run, text in zip(runs, texts, strict=True):
            span = QTextLayout.FormatRange()
            length = len(text.encode("utf-16-le", "replace")) // 2
            span.start, span.length = start, length
            span.format = _format(theme.px(run.size), run.colour, run.bold, run.underline)
            spans.append(span)
            start += length
        layout.setFormats(spans)
    width, height = 0.0, 0
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(room)
        line.setPosition(QPointF(0, height))
        width, height = max(width, line.naturalTextWidth()), height + round(line.height())
    layout.endLayout()
    return Laid(layout, room if align else ceil(width), height)


def wrapping() -> QSizePolicy:
    policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
    policy.setHeightForWidth(True)
    return policy


class Text(View, frozen=True):
    runs: Runs
    align: float = 0  # 0.5 is centred, and 1 ends at the right

    def widget(self, parent: QWidget, stage: Stage) -> "TextLabel":
        return TextLabel(parent)


def text(
    key: str, words: str, size: int = 17, ink: str = "", bold: bool = False, align: float = 0, **placed: int
) -> Text:
    return Text(key, (Run(words, size, ink, bold),), align, **placed)


class TextLabel(Part[Text], QLabel):
    """A plain `QLabel` has one style, and only markup would give it more."""

    def __init__(self, parent: QWidget) -> None:
        QLabel.__init__(self, parent)
        self.setSizePolicy(wrapping())
        self._hint = QSize()

    def change(self, old: Text | None) -> bool:
        whole, before = laid(self.view.runs), self._hint
        self._hint = QSize(whole.width, whole.height)
        self.setAccessibleName(plain(self.view.runs))
        self.update()
        # Where its width is given, other words on the same one line move nothing.
        given = old and (old.width or old.grow) and max(whole.width, before.width()) <= self.width()
        return not (given and whole.height == before.height())

    def words(self) -> list[str]:
        return [run.text for run in self.view.runs]

    def is_cut(self) -> bool:
        return self.heightForWidth(self.width()) > self.height()

    def sizeHint(self) -> QSize:
        return self._hint

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self._hint.width(), theme.px(60)), self._hint.height())

    def heightForWidth(self, width: int) -> int:
        return laid(self.view.runs, width, self.view.align).height

    def paintEvent(self, event: QPaintEvent) -> None:
        view, width = self.view, self.width()
        words = laid(view.runs, width, view.align)
        painter = QPainter(self)
        x, y = (width - words.width) * view.align, (self.height() - words.height) / 2
        words.draw(painter, x, y, theme.colours().text)
        painter.end()
