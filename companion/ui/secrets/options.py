"""An option of a secret, as a button with its detail or the reason why it is greyed."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton, QSizePolicy

from companion.rules.showing.panel import Option
from companion.ui import theme
from companion.ui.secrets.parts import Deliberate

_WRAP = Qt.TextFlag.TextWordWrap.value
_PAD_X, _PAD_Y, _TICK = 12, 7, 24


class OptionButton(QPushButton):
    """A chip is as wide as its label. A greyed option can still be taken: the players are the referee."""

    def __init__(self, option: Option, chip: bool = False) -> None:
        super().__init__()
        self.chip = chip
        self.option = option
        self._heights: dict[int, tuple[int, int]] = {}  # by width: a layout asks again and again
        self.setCheckable(True)
        self.setAutoDefault(False)
        self.installEventFilter(Deliberate(self))
        width = QSizePolicy.Policy.Fixed if chip else QSizePolicy.Policy.Ignored
        policy = QSizePolicy(width, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.show_option(option, False)

    def show_option(self, option: Option, taken: bool) -> None:
        changed, self.option = option != self.option, option
        self.setChecked(taken)
        self.setAccessibleName(option.label)
        self.setAccessibleDescription(option.why_not or option.detail)
        if changed:
            self._heights.clear()
            if self.heightForWidth(self.width()) != self.height():
                self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        label = QFontMetrics(theme.font(17, True)).horizontalAdvance(self.option.label)
        width = label + theme.px(2 * _PAD_X + _TICK + 2)
        return QSize(width, self.heightForWidth(width if self.chip else theme.px(2000)))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def heightForWidth(self, width: int) -> int:
        label, detail = self._boxes(width)
        return label.height() + detail.height() + 2 * theme.px(_PAD_Y)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, taken, greyed = theme.colours(), self.isChecked(), bool(self.option.why_not)
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # No outline under the pointer: it may lie where the other player left it.
        edge = colours.accent if taken else colours.line
        pen = QPen(QColor(colours.text), 2) if self.hasFocus() else QPen(QColor(edge), 1)
        if greyed and not taken:
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.setBrush(QColor(colours.accent if taken else colours.panel if greyed else colours.raised))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.px(7), theme.px(7))
        label, detail = self._boxes(self.width())
        centre = Qt.AlignmentFlag.AlignHCenter.value if self.chip and not taken else 0
        painter.setPen(QColor(colours.on_accent if taken else colours.quiet if greyed else colours.text))
        painter.setFont(theme.font(17, taken))
        painter.drawText(
            label.adjusted(0, 0, theme.px(_TICK) if centre else 0, 0), _WRAP | centre, self.option.label
        )
        painter.setPen(QColor(colours.on_accent if taken else colours.quiet))
        painter.setFont(theme.font(14))
        painter.drawText(detail, _WRAP, self._detail())
        if taken:
            size = theme.px(18)
            tick = theme.pixmap("check", size, colours.on_accent)
            painter.drawPixmap(self.width() - size - theme.px(10), (self.height() - size) // 2, tick)

    def _detail(self) -> str:
        return "" if self.chip else self.option.why_not or self.option.detail

    def _boxes(self, width: int) -> tuple[QRect, QRect]:
        left, top = theme.px(_PAD_X), theme.px(_PAD_Y)
        room = max(1, width - 2 * left - theme.px(_TICK))
        if room not in self._heights:
            space, text = QRect(0, 0, room, 10_000), self._detail()
            label = QFontMetrics(theme.font(17, True)).boundingRect(space, _WRAP, self.option.label).height()
            detail = QFontMetrics(theme.font(14)).boundingRect(space, _WRAP, text).height() if text else 0
            self._heights[room] = label, detail
        label, detail = self._heights[room]
        return QRect(left, top, room, label), QRect(left, top + label, room, detail)
