"""A check box whose words wrap, since a pack's names can be of any length."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QSizePolicy

from companion.ui import forms, theme
from companion.ui.library.widgets import note


class Tick(QCheckBox):
    def __init__(
        self, text: str, on: bool, clicked: Callable[[bool], object], hint: str = "", one_of: bool = False
    ) -> None:
        """`one_of` draws it round. Its owner clears the others."""
        super().__init__()
        self._round = one_of
        self.setAccessibleName(text)
        self.setChecked(on)
        self.setToolTip(forms.tooltip(hint))
        self.clicked.connect(lambda: clicked(self.isChecked()))
        words = note(text, "")
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._layout = forms.row(words)
        self._layout.setContentsMargins(theme.px(28), theme.px(2), 0, theme.px(2))
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(90), theme.px(24))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, at: QPoint) -> bool:
        return self.rect().contains(at)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, side = theme.colours(), theme.px(18)
        box = QRectF(2, (self.height() - side) / 2, side, side)
        radius = side / 2 if self._round else theme.px(4)
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.text), 3) if self.hasFocus() else QPen(QColor(colours.quiet), 1))
        painter.setBrush(QColor(colours.accent if self.isChecked() else colours.raised))
        painter.drawRoundedRect(box, radius, radius)
        if self.isChecked():
            mark = theme.pixmap("check", side - 4, colours.on_accent)
            painter.drawPixmap(box.adjusted(2, 2, -2, -2).toRect(), mark)
        painter.end()


def ticks(
    options: dict[str, str], ticked: Iterable[str], changed: Callable[[list[str]], object], across: int = 3
) -> QLayout:
    """Any number of the options. What was ticked and is not among them stays."""
    now = list(ticked)

    def tick(key: str, on: bool) -> None:
        now[:] = [each for each in now if each != key] + [key] * on
        changed(list(now))

    grid = QGridLayout()
    grid.setVerticalSpacing(theme.px(3))
    for place, (key, text) in enumerate(options.items()):
        grid.addWidget(Tick(text, key in now, partial(tick, key)), *divmod(place, across))
    for column in range(across):
        grid.setColumnStretch(column, 1)
    return grid
