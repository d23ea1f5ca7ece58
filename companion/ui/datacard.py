"""The datacard on screen, laid out and painted as it is on paper."""

from math import ceil, inf

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from companion.cards.body import with_working
from companion.cards.layout import screen_face
from companion.cards.painter import Palette, band_inks, paint
from companion.cards.shapes import Face, Ink
from companion.rules.showing.card import Card, Stat, left_to_players
from companion.rules.showing.panel import Tag
from companion.rules.words import tr
from companion.ui import forms, theme

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class DatacardView(QWidget):
    """Tab reaches it, Left and Right go through its rules, and Enter or Space explains one."""

    explained = Signal(Tag)

    def __init__(self, parent: QWidget | None = None, size: int = 18) -> None:
        """`size` is that of the type, before zoom."""
        super().__init__(parent)
        self._size = size
        self.card: Card | None = None
        self._current = 0
        self._room: float = inf
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(tr("Datacard"))

    def show_card(self, card: Card) -> None:
        if card == self.card:
            return
        self.card = card
        self._current = 0
        self.setAccessibleDescription(describe(card))
        self.updateGeometry()
        self.update()

    def height_for(self, width: int, room: float | None = None) -> int:
        """Given `room`, the card keeps within that height from now on, as far as it can."""
        if room is not None and room != self._room:
            self._room = room
            self.update()
        return ceil(self._face(width).height) if self.card else 0

    @property
    def face(self) -> Face:
        return self._face(self.width())

    def rule_boxes(self) -> list[tuple[QRectF, Tag]]:
        """Where each rule's name is."""
        texts = self.face.texts() if self.card else ()
        return [(QRectF(x, y - 2, text.width, text.size + 5), text.tag) for x, y, text in texts if text.tag]

    def _stops(self) -> list[tuple[QRectF, Tag]]:
        """For the keyboard: each rule once, where it is first named."""
        first: dict[str, tuple[QRectF, Tag]] = {}
        for box, tag in self.rule_boxes():
            first.setdefault(tag.name, (box, tag))
        return list(first.values())

    def sizeHint(self) -> QSize:
        fixed = self.minimumHeight() == self.maximumHeight()  # which saves laying the card out twice
        return QSize(theme.px(680), self.height() if fixed else self.height_for(theme.px(680)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.card:
            return
        face, colours, radius = self.face, theme.colours(), theme.px(10)
        palette = _palette(face.accent)
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.panel))
        painter.drawRoundedRect(self.rect(), radius, radius)
        # The band is drawn here, with the panel's round corners, in place of the layout's square one.
        head, *rest = face.parts
        painter.setBrush(QColor(palette["band"]))
        painter.drawRoundedRect(QRectF(0, 0, face.width, head.strip.height), radius, radius)
        painter.drawRect(QRectF(0, radius, face.width, head.strip.height - radius))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        lettering = replace(head, strip=replace(head.strip, shapes=head.strip.shapes[1:]))
        paint(painter, replace(face, parts=[lettering, *rest]), palette, on_screen=True)

        boxes = [box for box, _ in self.rule_boxes()]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(colours.quiet), 1, Qt.PenStyle.DotLine))
        painter.drawLines([QLineF(box.bottomLeft(), box.bottomRight()).translated(0, -2) for box in boxes])
        if self.hasFocus() and (stops := self._stops()):
            painter.setPen(QPen(QColor(colours.text), 2))
            painter.drawRoundedRect(stops[self._current % len(stops)][0].adjusted(-3, -1, 3, 1), 4, 4)
        painter.end()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            tag = self._rule_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), forms.tooltip(explanation(tag)) if tag else "", self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._rule_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (tag := self._rule_at(event.position())):
            self.explained.emit(tag)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        stops, key = self._stops(), Qt.Key(event.key())
        if stops and key in _STEPS:
            self._current += _STEPS[key]
            self.update()
        elif stops and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.explained.emit(stops[self._current % len(stops)][1])
        else:
            event.ignore()

    def _rule_at(self, point: QPointF) -> Tag | None:
        return next((tag for box, tag in self.rule_boxes() if box.contains(point)), None)

    def _face(self, width: int) -> Face:
        assert self.card
        return screen_face(self.card, max(width, theme.px(240)), theme.px(self._size), self._room)


def _palette(accent: str) -> Palette:
    c = theme.colours()
    inks: dict[Ink, str] = {"paper": c.panel, "text": c.text, "quiet": c.quiet, "line": c.line}
    return inks | band_inks(accent) | {"changed": c.warning, "tint": c.raised}


def explanation(tag: Tag) -> str:
    caveat = left_to_players(tag) or ("" if tag.applied else tr("The app does not apply this rule."))
    return "\n".join(filter(None, (tag.name, tag.text, caveat)))


def describe(card: Card) -> str:
    """The card for a screen reader."""

    def figures(stats: tuple[Stat, ...]) -> list[str]:
        return [f"{stat.label} {with_working(stat)}" for stat in stats]

    def name(tag: Tag) -> str:
        return tag.name if tag.applied else tr("{rule} (not applied)", rule=tag.name)

    lines = [card.title, card.subtitle]
    lines += [f"{line.name}: {', '.join(figures(line.stats))}" for line in card.profiles]
    lines += [f"{w.name}: {', '.join([*figures(w.stats), *map(name, w.rules)])}" for w in card.weapons]
    lines += [f"{name(tag)}. {tag.text} {left_to_players(tag)}".strip() for tag in card.abilities]
    lines += (*card.notes, *card.caveats)
    for track in card.tracks:
        left = track.boxes if track.left is None else track.left
        lines += [
            tr("{label}: {left} of {all}", label=track.label, left=left, all=track.boxes),
            track.caption,
        ]
    return "\n".join(filter(None, (*lines, ", ".join(card.keywords), card.footer)))
