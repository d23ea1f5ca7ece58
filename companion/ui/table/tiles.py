"""A model's or unit's tile. A click on it selects it, and its controls keep to its right-hand side."""

from collections.abc import Hashable
from typing import Any

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from companion.rules.showing.views import Badge, Block, Tile
from companion.ui import theme
from companion.ui.kit.base import FINGER, Part, Stage
from companion.ui.kit.chips import Chip, ChipButton, Control, Pressable
from companion.ui.kit.shapes import draw_icon, rounded
from companion.ui.kit.text import Laid, Run, colour, elided, laid, wrapping
from companion.ui.theme import px

_TALLEST, _LARGE, _MEDIUM = 82, 66, 42


def badge_colour(badge: Badge) -> str:
    return theme.colours().quiet if badge.tone == "plain" else theme.tone(badge.tone)


class Figure(Control, frozen=True):
    """The large number, which grows with its tile."""

    now: int
    most: int
    ink: str

    def runs(self, height: int) -> tuple[Run, Run]:
        size = 42 if height >= px(_LARGE) else 30 if height >= px(_MEDIUM) else 23
        small = Run(f"/{self.most}", 16 if size > 40 else 13, theme.colours().quiet)
        return Run(str(self.now), size, "", True), small

    def room(self, height: int) -> int:
        return max(px(FINGER + 2), laid(self.runs(height)).width + px(14 if height >= px(_LARGE) else 11))


class FigureButton(Pressable[Figure]):
    def words(self) -> list[str]:
        return [run.text for run in self.view.runs(self.height())]

    def looks(self) -> Hashable:
        return self.view.now, self.view.most, self.view.ink

    def paint(self, painter: QPainter, box: QRectF) -> None:
        words = laid(self.view.runs(self.height()))
        x, y = box.width() - words.width - px(9), (box.height() - words.height) / 2 - 1
        words.draw(painter, x, y, self.view.ink)


class TileView(Control, frozen=True):
    number: int
    tile: Tile
    badges: tuple[Badge, ...]
    switches: tuple[Chip, ...]
    figure: Figure
    own: str  # its player's colour
    edge: str
    dull: bool
    note: str  # the odds against it

    def widget(self, parent: QWidget, stage: Stage) -> "TileButton":
        return TileButton(parent, stage)


class TileButton(Pressable[TileView]):
    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent, stage)
        self.setSizePolicy(wrapping())
        self._figure = FigureButton(self, stage)
        self._switches: dict[str, ChipButton] = {}
        self._shape: object = None
        self._heights: dict[int, int] = {}  # by width

    def measure(self, old: TileView | None) -> bool:
        view = self.view
        if not old:
            self.setMaximumHeight(px(_TALLEST))
        self._figure.become(view.figure)
        if not old or old.switches != view.switches:
            wanted = {chip.key: chip for chip in view.switches}
            for key in self._switches.keys() - wanted.keys():
                self.stage.hide(self._switches[key])
                self._switches.pop(key).deleteLater()
            for key, chip in wanted.items():
                switch = self._switches.pop(key, None) or ChipButton(self, self.stage)
                self._switches[key] = switch
                switch.become(chip)
                switch.show()
        if self.isVisible() and (not old or (old.switches, old.figure) != (view.switches, view.figure)):
            self._place()
        shape = (view.tile.name, len(view.switches), len(self._signs()), view.note, view.figure.runs(0))
        if old and shape == self._shape:
            return False
        before, self._shape, self._heights = self._heights, shape, {}
        return not old or any(self.heightForWidth(width) != height for width, height in before.items())

    def parts(self) -> list[Part[Any]]:
        return [*self._switches.values(), self._figure]

    def words(self) -> list[str]:
        return [
            str(self.view.number),
            self.view.tile.name,
            *(b.text for b in self.view.badges),
            self.view.note,
        ]

    def is_cut(self) -> bool:
        return self._name(self.width(), self.height()).height > self.height()

    # Sizes

    def sizeHint(self) -> QSize:
        return QSize(px(200), px(FINGER))

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            if len(self._heights) > 4:
                self._heights.clear()
            lowest = max(px(FINGER), self._name(width, px(FINGER)).height + px(4))
            self._heights[width] = min(px(_TALLEST), lowest)
        return self._heights[width]

    def _span(self, width: int, height: int) -> tuple[int, int, int]:
        """Where its words begin, where its switches do, and where its figure does."""
        figure = width - self.view.figure.room(height)
        left = px(50 if height >= px(_LARGE) else 36 if width > px(260) else 29)
        return left, figure - px(FINGER) * len(self.view.switches), figure

    def _signs(self) -> list[Badge]:
        """What a tile with no line for its states shows of them."""
        return [badge for badge in self.view.badges if badge.icon and not badge.call][:2]

    def _note(self) -> Laid:
        return laid((Run(self.view.note, 16, "", True),))

    def _name(self, width: int, height: int) -> Laid:
        left, switches, figure = self._span(width, height)
        large, name = height >= px(_LARGE), self.view.tile.name
        room = (figure if large else switches - self._note().width) - left - px(2)
        if height >= px(_MEDIUM):
            for size in (18, 16, 15) if large else (16, 15, 14):
                if (words := laid((Run(name, size, "", True),))).width <= room:
                    return words
        room = max(px(40), switches - left - self._note().width - px(2 + 16 * len(self._signs())))
        if (words := laid((Run(name, 15, "", True),))).width <= room:
            return words
        return laid((Run(name, 13, "", True),), room)

    def _place(self) -> None:
        width, height, side = self.width(), self.height(), px(FINGER)
        _, x, figure = self._span(width, height)
        top = height - side - px(8) if height >= px(_LARGE) else (height - side) // 2
        for n, switch in enumerate(self._switches.values()):
            switch.setGeometry(x + n * side, top, side, side)
        self._figure.setGeometry(figure, 0, width - figure, height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def showEvent(self, event: QShowEvent) -> None:
        self._place()

    # Painting

    def looks(self) -> Hashable:
        view, tile = self.view, self.view.tile
        states = tuple((each.text, each.icon, each.tone, not each.call) for each in view.badges)
        figure = view.figure.now, view.figure.most, view.figure.ink, tile.gauge.tone
        labels = tuple(switch.label for switch in view.switches)
        return (
            view.number,
            tile.name,
            tile.block,
            states,
            figure,
            labels,
            view.own,
            view.edge,
            view.dull,
            view.note,
        )

    def paint(self, painter: QPainter, box: QRectF) -> None:
        view, c, width, height = self.view, theme.colours(), self.width(), self.height()
        large, middle = height >= px(_LARGE), height / 2
        gap = px(3 if large else 1)
        edge = view.edge or (c.line if view.dull else "")
        fill = c.ground if view.dull else c.panel
        rounded(painter, box.adjusted(0, gap, 0, -gap), fill, edge, 8, 2 if view.edge else 1)
        left, right, _ = self._span(width, height)
        disc = px(30 if large else 22)
        at = QRectF((left - disc) // 2, round(middle - disc / 2), disc, disc)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(c.line if view.dull else view.own))
        painter.drawEllipse(at)
        number = laid((Run(str(view.number), 17 if large else 15, "", True),))
        x, y = at.center().x() - number.width / 2, middle - number.height / 2
        number.draw(painter, x, y, c.text if view.dull else c.panel)

        ink, paint = (c.quiet, c.quiet) if view.dull else (c.text, view.own)
        name, line = self._name(width, height), px(17)
        lower = height - px(8 + FINGER / 2) if large else middle
        if view.note:
            note = self._note()
            right -= note.width + px(2)
            note.draw(painter, right, lower - note.height / 2, c.accent_text)
        if name.height + line + px(4) > height or (not large and name.height > px(24)):
            name.draw(painter, left, middle - name.height / 2, ink)
            for n, badge in enumerate(self._signs(), 1):
                if right - n * px(16) >= left + name.width:
                    draw_icon(painter, badge.icon, right - n * px(16), middle, px(14), badge_colour(badge))
            return
        block, gauge = view.tile.block, view.tile.gauge
        third = large and name.height < px(24)
        top = (height - name.height - line - (px(14) if third else 0)) / 2
        name.draw(painter, left, top, ink)
        if block and block.models and right - left > px(110):
            right = _draw_block(painter, block, right - px(4), lower, px(FINGER - 2), paint)
        states = QRect(left, round(top + name.height), right - left - px(2), line)
        if third and (block or self._states_width(view.badges, 14) > states.width()):
            states.setHeight(2 * line)
        elif third and gauge.most:
            bar = QRect(left, states.bottom() + px(6), states.width() - px(4), px(5))
            _draw_pips(
                painter, bar, gauge.value, gauge.most, paint if gauge.tone == "plain" else view.figure.ink
            )
        self._draw_states(painter, states, line)

    def _states_width(self, badges: tuple[Badge, ...], size: int) -> int:
        each = (laid((Run(b.text, size),)).width + px(16 * bool(b.icon and not b.call) + 8) for b in badges)
        return sum(each) - px(8)

    def _draw_states(self, painter: QPainter, room: QRect, line: int) -> None:
        """Short of room, those with a switch give way first, and then the last ones keep only their icons."""
        worded = [switch.label for switch in self.view.switches]
        badges = [badge for badge in self.view.badges if not badge.text or badge.text not in worded]
        space = room.width() * (room.height() // line)
        for n in reversed(range(len(badges))):
            if badges[n].call and badges[n].icon and self._states_width(tuple(badges), 14) > space:
                del badges[n]
        for n in reversed(range(len(badges))):
            if badges[n].icon and self._states_width(tuple(badges), 14) > space:
                badges[n] = Badge("", badges[n].icon, badges[n].tone)
        x, middle = room.x(), room.y() + line / 2
        for badge in badges:
            wraps = x > room.x() and x + self._states_width((badge,), 14) > room.right() + 1
            if wraps and middle + line < room.bottom():
                x, middle = room.x(), middle + line
            if x + px(14) > room.right() + 1:
                return
            if badge.icon and not badge.call:
                draw_icon(painter, badge.icon, x, middle, px(14), badge_colour(badge))
                x += px(16)
            words = laid((elided(Run(badge.text, 14), max(0, room.right() + 1 - x)),))
            words.draw(painter, x, middle - words.height / 2, badge_colour(badge))
            x += words.width + px(8 if badge.text else 2)


def _draw_pips(painter: QPainter, bar: QRect, value: int, most: int, ink: str) -> None:
    cells = min(most, 40)
    lit, step = -(-max(0, value) * cells // most), min(px(16), bar.width() / cells)
    gap = 3 if step >= 10 else 1 if step >= 3 else 0
    painter.setPen(Qt.PenStyle.NoPen)
    for cell in range(cells):
        painter.setBrush(colour(ink if cell < lit else theme.colours().line))
        painter.drawRoundedRect(QRectF(bar.x() + cell * step, bar.y(), step - gap, bar.height()), 2, 2)


def _draw_block(painter: QPainter, block: Block, right: int, middle: float, room: int, ink: str) -> int:
    """Returns where it begins."""
    models = min(block.models, 200)
    across = max(1, min(block.width, models))
    ranks = -(-models // across)
    cell = min(px(7), max(1.0, min(px(44) / across, room / ranks)))
    cell, gap = (int(cell), 1) if cell >= 3 else (cell, 0)
    left, top = right - (across + block.loose / 2) * cell, round(middle - ranks * cell / 2)
    for model in range(models):
        rank, file = divmod(model, across)
        x = round(left) + (file + (0.5 if block.loose and rank % 2 else 0)) * cell
        painter.fillRect(QRectF(x, top + rank * cell, cell - gap, cell - gap), colour(ink))
    return round(left) - px(4)
