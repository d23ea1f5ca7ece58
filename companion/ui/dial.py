"""A dial for the arrow on a Scatter die."""

import math

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from companion.rules.words import tr
from companion.ui import theme

STEP = 15  # degrees for an arrow key; 1 with Shift
_TURNS = {Qt.Key.Key_Left: 1, Qt.Key.Key_Up: 1, Qt.Key.Key_Right: -1, Qt.Key.Key_Down: -1}


class Dial(QWidget):
    """`turned` gives degrees anticlockwise from +x, on a click or on Enter. Up is the far edge."""

    turned = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("Direction of the arrow"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMouseTracking(True)
        self.setMinimumSize(theme.px(150), theme.px(150))
        self.point(90)

    def sizeHint(self) -> QSize:
        return QSize(theme.px(220), theme.px(220))

    def point(self, degrees: int) -> None:
        self.degrees = degrees % 360
        self.setAccessibleDescription(tr("{n}° anticlockwise from the right", n=self.degrees))
        self.update()

    def _follow(self, event: QMouseEvent) -> None:
        offset = event.position() - QRectF(self.rect()).center()
        # No die is read to the degree, and steps of five make the four edges easy to hit.
        self.point(5 * round(math.degrees(math.atan2(-offset.y(), offset.x())) / 5))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._follow(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._follow(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._follow(event)
            self.turned.emit(self.degrees)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _TURNS:
            fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.point(self.degrees + _TURNS[key] * (1 if fine else STEP))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.turned.emit(self.degrees)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line = theme.colours(), theme.px(20)
        radius = min(self.width(), self.height() - 2 * line) / 2 - 2
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(QRectF(self.rect()).center())
        painter.setFont(theme.font(14))
        painter.setPen(QColor(colours.quiet))
        for y, text in ((-radius - line, tr("Opponent's edge")), (radius, tr("Your edge"))):
            painter.drawText(
                QRectF(-self.width() / 2, y, self.width(), line), Qt.AlignmentFlag.AlignCenter, text
            )
        painter.setPen(QPen(QColor(colours.text if self.hasFocus() else colours.line), 2))
        painter.setBrush(QColor(colours.ground))
        painter.drawEllipse(QPointF(), radius, radius)
        painter.setPen(QPen(QColor(colours.quiet), 1.5))
        for tick in range(0, 360, STEP):
            painter.drawLine(QPointF(radius * (0.92 if tick % 90 else 0.82), 0), QPointF(radius - 2, 0))
            painter.rotate(STEP)
        for hour, (x, y) in {12: (0, -1), 3: (1, 0), 6: (0, 1), 9: (-1, 0)}.items():
            at = QRectF(x * radius * 0.7 - line, y * radius * 0.7 - line / 2, 2 * line, line)
            painter.drawText(at, Qt.AlignmentFlag.AlignCenter, str(hour))
        painter.rotate(-self.degrees)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent_text))
        half = [(0.6, 0.0), (0.25, 0.2), (0.25, 0.06), (-0.45, 0.06)]
        outline = half + [(x, -y) for x, y in reversed(half)]
        painter.drawPolygon(QPolygonF([QPointF(x * radius, y * radius) for x, y in outline]))
