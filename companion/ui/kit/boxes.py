"""Views that hold others: rows and columns, a wrapping row, a scrolling area, and any ordinary widget."""

from collections.abc import Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAccessible, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea, QScroller, QSizePolicy, QVBoxLayout, QWidget

from companion.ui import theme
from companion.ui.kit.base import Part, Stage, View
from companion.ui.kit.shapes import draw_panel
from companion.ui.kit.text import colour, wrapping
from companion.ui.theme import px

SCROLL_BAR = 10
_MOST_SPARE = 24  # hidden controls that a holder keeps for their next turn
_Id = tuple[type, str, int]


class _Holding(View, frozen=True):
    children: tuple[View, ...]
    gap: int = 6


H = TypeVar("H", bound=_Holding)


class Holder(Part[H], QWidget):
    def __init__(self, parent: QWidget, stage: Stage) -> None:
        QWidget.__init__(self, parent)
        self.stage = stage
        self._shown: dict[_Id, Part[Any]] = {}
        self._spare: dict[_Id, Part[Any]] = {}

    def parts(self) -> list[Part[Any]]:
        return list(self._shown.values())

    def match(self, children: Iterable[View]) -> tuple[bool, bool]:
        """Gives each child its widget. Whether they are now others or in another order, and any resized."""
        before, shown, resized = self._shown, {}, False
        for child in children:
            name = (type(child), child.key, 0)
            while name in shown:
                name = (type(child), child.key, name[2] + 1)
            part = before.get(name) or self._spare.pop(name, None) or child.widget(self, self.stage)
            shown[name] = part
            resized |= part.become(child)
        if list(shown) == list(before):
            return False, resized
        self._shown = shown
        for name, part in before.items():
            if name not in shown:
                self.stage.hide(part)
                self._spare[name] = part
        if len(self._spare) > _MOST_SPARE:
            for name in list(self._spare)[: _MOST_SPARE // 2]:
                if not issubclass(name[0], _Holding | Scroll | Insert):
                    self.drop(self._spare.pop(name))
        self.arrange()
        for name, part in shown.items():
            if name not in before:
                part.show()
            if QAccessible.isActive():
                part.raise_()  # a screen reader goes by the order of the children
        return True, True

    def arrange(self) -> None:
        pass

    def drop(self, part: Part[Any]) -> None:
        part.deleteLater()


class Box(_Holding, frozen=True):
    across: bool = False
    pad: tuple[int, int] = (0, 0)  # at the sides, and above and below
    fill: str = ""
    edge: str = ""
    square: bool = False
    centred: bool = True  # a row's children keep their own height
    name: str = ""  # for a screen reader

    def widget(self, parent: QWidget, stage: Stage) -> "BoxWidget":
        return BoxWidget(parent, stage)


class _Panel(Box, frozen=True):
    """A box with a fill. The others paint nothing, so Qt need not call into Python for them."""

    def widget(self, parent: QWidget, stage: Stage) -> "BoxWidget":
        return PanelWidget(parent, stage)


def column(key: str, *children: View | None, **style: Any) -> Box:
    return (_Panel if "fill" in style else Box)(key, tuple(child for child in children if child), **style)


def row(key: str, *children: View | None, **style: Any) -> Box:
    return column(key, *children, across=True, **style)


def space(key: str = "space", grow: int = 1) -> Box:
    return Box(key, (), grow=grow)


class BoxWidget(Holder[Box]):
    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent, stage)
        self._layout = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)
        self._order: list[Part[Any]] = []  # as in the layout, with the hidden ones
        self._style: object = None

    def change(self, old: Box | None) -> bool:
        view, layout = self.view, self._layout
        # Otherwise each child that is shown would lay out the whole screen again.
        layout.setEnabled(False)
        _, resized = self.match(view.children)
        style = (view.across, view.pad, view.gap, [child.grow for child in view.children], view.centred)
        if not old or style != self._style:
            self._style, resized = style, True
            ways = QBoxLayout.Direction
            layout.setDirection(ways.LeftToRight if view.across else ways.TopToBottom)
            layout.setContentsMargins(*[px(side) for side in view.pad * 2])
            layout.setSpacing(px(view.gap))
            for part in self._shown.values():
                layout.setStretchFactor(part, part.view.grow)
        layout.setEnabled(True)
        if resized:
            layout.invalidate()
        if not old or (old.fill, old.edge, old.square, old.name) != (
            view.fill,
            view.edge,
            view.square,
            view.name,
        ):
            self.setAccessibleName(view.name)
            self.update()
        return resized

    def arrange(self) -> None:
        order, at = self._order, 0
        centred = self.view.across and self.view.centred
        align = Qt.AlignmentFlag.AlignVCenter if centred else Qt.AlignmentFlag(0)
        for part in self._shown.values():
            if part in order[at:]:
                at = order.index(part)
            else:
                if part in order:
                    order.remove(part)
                    self._layout.removeWidget(part)
                    at -= 1
                order.insert(at, part)
                self._layout.insertWidget(at, part, part.view.grow, align)
            at += 1

    def drop(self, part: Part[Any]) -> None:
        self._order.remove(part)
        self._layout.removeWidget(part)
        super().drop(part)


class PanelWidget(BoxWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.view
        if not view.fill:
            return
        painter = QPainter(self)
        if view.square:
            painter.fillRect(event.rect(), colour(view.fill))
        else:
            draw_panel(painter, self.width(), self.height(), view.fill, view.edge)
        painter.end()


class Flow(_Holding, frozen=True):
    """From left to right, going on to a new line when one is full. Qt has no such layout."""

    leading: int = 6

    def widget(self, parent: QWidget, stage: Stage) -> "FlowWidget":
        return FlowWidget(parent, stage)


def flow(key: str, children: Iterable[View], **style: Any) -> Flow | None:
    return Flow(key, held, **style) if (held := tuple(children)) else None


class FlowWidget(Holder[Flow]):
    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent, stage)
        self.setSizePolicy(wrapping())
        self._places: dict[int, tuple[list[QRect], int]] = {}  # by width
        self._hint = QSize()

    def change(self, old: Flow | None) -> bool:
        view = self.view
        _, resized = self.match(view.children)
        if old and not resized and (old.gap, old.leading) == (view.gap, view.leading):
            return False
        self._places.clear()
        self._sizes = [(part, *part.sizeHint().toTuple()) for part in self._shown.values()]
        width = sum(width + px(view.gap) for _, width, _ in self._sizes) - px(view.gap)
        self._hint = QSize(width, max((height for _, _, height in self._sizes), default=0))
        if self.isVisible():
            self._place()
        return True

    def _placed(self, room: int) -> tuple[list[QRect], int]:
        if room not in self._places:
            gap, leading = px(self.view.gap), px(self.view.leading)
            lines: list[list[tuple[int, int, int]]] = [[]]
            x = 0
            for part, width, height in self._sizes:
                if width > room and part.hasHeightForWidth():
                    width, height = room, part.heightForWidth(room)
                if x and x + width > room:
                    x = 0
                    lines.append([])
                lines[-1].append((x, width, height))
                x += width + gap
            places, y = [], 0
            for line in lines:
                tallest = max((height for _, _, height in line), default=0)
                places += [QRect(x, y + (tallest - height) // 2, width, height) for x, width, height in line]
                y += tallest + leading
            if len(self._places) > 8:
                self._places.clear()
            self._places[room] = places, y - leading
        return self._places[room]

    def _place(self) -> None:
        for part, place in zip(self._shown.values(), self._placed(self.width())[0], strict=True):
            part.setGeometry(place)

    def sizeHint(self) -> QSize:
        return self._hint

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self._hint.width(), px(80)), self._hint.height())

    def heightForWidth(self, width: int) -> int:
        return self._placed(width)[1]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def showEvent(self, event: QShowEvent) -> None:
        self._place()


class Scroll(View, frozen=True):
    """What may be taller than its room. It takes the room that its `grow` wins it, and `least` anyway."""

    child: Box
    least: int = 0
    snug: bool = False  # never taller than what it holds
    shows: str = ""  # "top", "end" or a key inside: it goes there whenever this or `moment` changes
    moment: object = None

    def widget(self, parent: QWidget, stage: Stage) -> "ScrollArea":
        return ScrollArea(parent, stage)


class ScrollArea(Part[Scroll], QScrollArea):
    def __init__(self, parent: QWidget, stage: Stage) -> None:
        QScrollArea.__init__(self, parent)
        self.stage = stage
        self._inside = PanelWidget(self, stage)
        self._followed: object = None
        self._dressed: theme.Appearance | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A clear one of our own. Asking for Qt's makes PySide load every widget class at launch.
        self.setViewport(QWidget(self))
        self.setWidgetResizable(True)
        self.setWidget(self._inside)
        self._inside.setAutoFillBackground(False)
        stage.scrolls.append(self)

    def change(self, old: Scroll | None) -> bool:
        if self._inside.become(self.view.child):
            self.stage.unsettled = True
        return not old or old.least != self.view.least

    def parts(self) -> list[Part[Any]]:
        return [self._inside]

    def _needs(self) -> int:
        wrapped = self._inside.heightForWidth(self.width())
        return wrapped if wrapped >= 0 else self._inside.sizeHint().height()

    def fit(self) -> None:
        if self.view.snug and (needs := self._needs()) != self.maximumHeight():
            self.setMaximumHeight(needs)

    def choose_bar(self) -> None:
        """Left to Qt, a bar can stay only because its own width makes the content wrap."""
        wanted = self._needs() > self.height()
        if wanted and self._dressed is not theme.appearance():  # not before, since most never scroll
            self._dressed = theme.appearance()
            self.verticalScrollBar().setStyleSheet(theme.scroll_bar_style(SCROLL_BAR))
            QScroller.grabGesture(self.viewport(), QScroller.ScrollerGestureType.TouchGesture)
        policies = Qt.ScrollBarPolicy
        policy = policies.ScrollBarAlwaysOn if wanted else policies.ScrollBarAlwaysOff
        if policy != self.verticalScrollBarPolicy():
            self.setVerticalScrollBarPolicy(policy)

    def follow(self) -> None:
        view, bar = self.view, self.verticalScrollBar()
        if not bar.maximum() or not self.isVisible():
            self._followed = None
        elif (wanted := (view.shows, view.moment, bar.maximum())) != self._followed:
            self._followed = wanted
            if view.shows in ("top", "end"):
                bar.setValue(bar.maximum() if view.shows == "end" else 0)
            elif part := next((part for part in self.walk() if part.view.key == view.shows), None):
                self.ensureWidgetVisible(part, 0, px(8))

    def page(self, step: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + step * max(px(40), self.height() * 3 // 4))

    def sizeHint(self) -> QSize:
        return QSize(px(80), min(px(self.view.least), self.maximumHeight()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()


class Insert(View, frozen=True):
    """An ordinary widget, such as a chart or a field. The screen owns it."""

    guest: QWidget
    height: int = 0  # if given, it is this high unless its place is higher

    def widget(self, parent: QWidget, stage: Stage) -> "InsertWidget":
        return InsertWidget(parent)


class InsertWidget(Part[Insert], QWidget):
    def __init__(self, parent: QWidget) -> None:
        QWidget.__init__(self, parent)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def change(self, old: Insert | None) -> bool:
        if old and old.guest is not self.view.guest and old.guest.parent() is self:
            old.guest.hide()
        if self.view.height:
            self.view.guest.setMinimumHeight(px(self.view.height))
            self.view.guest.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._adopt()
        return True

    def _adopt(self) -> None:
        guest = self.view.guest
        if guest.parent() is not self:
            self._layout.addWidget(guest)
        guest.show()

    def showEvent(self, event: QShowEvent) -> None:
        self._adopt()  # it may have been shown somewhere else meanwhile
