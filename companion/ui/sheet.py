"""A screen as plain values: what to draw and where it can be pressed, in pixels before zoom."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QPixmap
from PySide6.QtWidgets import QWidget

from companion.cards.fonts import font
from companion.ui import theme


class Rect(Struct, frozen=True):
    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    def grown(self, by: float) -> "Rect":
        return Rect(self.x - by, self.y - by, self.w + 2 * by, self.h + 2 * by)


class Box(Struct, frozen=True):
    at: Rect
    fill: str = ""
    edge: str = ""
    radius: float = 8
    weight: float = 1
    dashed: bool = False


class Text(Struct, frozen=True):
    at: Rect
    text: str
    size: int
    colour: str
    bold: bool = False
    underline: bool = False


class Icon(Struct, frozen=True):
    at: Rect
    name: str
    colour: str


class Pips(Struct, frozen=True):
    """Cells in rows of `across`, of which the first `filled` are lit: wounds, or the ranks of a block."""

    at: Rect
    cells: int
    filled: int
    across: int
    colour: str
    unlit: str
    loose: bool = False


class Drawing:
    """A button's shapes, which are painted once and then stamped. Compared by identity."""

    def __init__(self, shapes: "list[Shape]", at: Rect) -> None:
        self.shapes, self.at = shapes, at
        self.pictures: dict[float, QPixmap] = {}  # by density


class Stamp(Struct, frozen=True):
    at: Rect
    drawing: Drawing


Shape = Box | Text | Icon | Pips | Stamp


class Spot(Struct):
    """A place to press. `key` names it from one drawing to the next."""

    key: str
    at: Rect
    name: str
    pressed: Callable[[], object]
    tip: str = ""


class _Look(Struct, frozen=True):
    """All that decides how a chip is drawn."""

    label: str
    hotkey: str
    detail: str
    icon: str
    on: bool
    dim: bool
    colour: str
    size: int


class Chip(Struct):
    """A button."""

    key: str
    label: str
    pressed: Callable[[], object]
    hotkey: str = ""
    detail: str = ""
    icon: str = ""
    tip: str = ""
    on: bool = False
    dim: bool = False
    colour: str = ""
    size: int = 17
    name: str = ""  # for one that shows only an icon

    @property
    def look(self) -> _Look:
        return _Look(
            self.label, self.hotkey, self.detail, self.icon, self.on, self.dim, self.colour, self.size
        )

    @property
    def width(self) -> float:
        return _chip_width(self.look)


@lru_cache(maxsize=1024)
def _chip_width(chip: _Look) -> float:
    parts = [
        chip.size + 1 if chip.icon else 0,
        width_of(chip.label, chip.size, chip.on),
        width_of(chip.detail, chip.size - 2),
        width_of(chip.hotkey, 13) + 12 if chip.hotkey else 0,
    ]
    used = [part for part in parts if part]
    return sum(used) + 7 * (len(used) - 1) + (24 if chip.label else 16)


@cache
def _metrics(size: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold))


@lru_cache(maxsize=4096)
def width_of(text: str, size: int, bold: bool = False) -> float:
    return _metrics(size, bold).horizontalAdvance(text) if text else 0


@lru_cache(maxsize=1024)
def fitted(text: str, room: float, size: int, bold: bool = False) -> str:
    text = " ".join(text[:400].splitlines())
    if width_of(text, size, bold) <= room + 0.5:
        return text
    return _metrics(size, bold).elidedText(text, Qt.TextElideMode.ElideRight, max(0, room))


@lru_cache(maxsize=512)
def wrapped(text: str, room: float, size: int, bold: bool = False) -> tuple[str, ...]:
    lines = []
    for paragraph in text.splitlines():
        line, used = "", 0.0
        for word in paragraph.split():
            if line and used + width_of(word, size, bold) > room - 2:
                lines.append(line)
                line, used = "", 0.0
            line = f"{line} {word}" if line else word
            used += width_of(f"{word} ", size, bold)
        lines.append(line)
    return tuple(lines)


class Sheet:
    def __init__(self) -> None:
        self.shapes: list[Shape] = []
        self.spots: list[Spot] = []
        self.widgets: list[tuple[QWidget, Rect]] = []
        self.height = 0.0

    def add(self, other: "Sheet") -> None:
        self.shapes += other.shapes
        self.spots += other.spots

    def texts(self) -> list[Text]:
        inside = (s.drawing.shapes if isinstance(s, Stamp) else (s,) for s in self.shapes)
        return [shape for shapes in inside for shape in shapes if isinstance(shape, Text)]

    def box(self, at: Rect, fill: str = "", edge: str = "", radius: float = 8, weight: float = 1) -> None:
        self.shapes.append(Box(at, fill, edge, radius, weight))

    def behind(self, first: int, at: Rect, edge: str = "") -> None:
        """A panel under the shapes from `first` on, once their height is known."""
        self.shapes.insert(first, Box(at, theme.colours().panel, edge, 10, 2))

    def icon(self, name: str, x: float, middle: float, size: float, colour: str) -> float:
        self.shapes.append(Icon(Rect(round(x), round(middle - size / 2), size, size), name, colour))
        return x + size

    def text(
        self,
        text: str,
        x: float,
        middle: float,
        size: int,
        colour: str = "",
        *,
        bold: bool = False,
        room: float = 2000,
        align: float = 0,
        underline: bool = False,
    ) -> Rect:
        """One line, cut to `room`. With `align` 0.5 it is centred on x, and with 1 it ends there."""
        text = fitted(text, room, size, bold)
        width = width_of(text, size, bold)
        at = Rect(round(x - width * align), round(middle - size * 0.65), width, round(size * 1.3))
        if text:
            self.shapes.append(Text(at, text, size, colour or theme.colours().text, bold, underline))
        return at

    def paragraph(
        self, text: str, x: float, y: float, room: float, size: int, colour: str = "", bold: bool = False
    ) -> float:
        """Returns where it ends."""
        for line in wrapped(text, room, size, bold):
            self.text(line, x, y + size * 0.68, size, colour, bold=bold, room=room)
            y += round(size * 1.35)
        return y

    def spot(self, key: str, at: Rect, name: str, pressed: Callable[[], object], tip: str = "") -> None:
        self.spots.append(Spot(key, at, name, pressed, tip))

    def chip(self, chip: Chip, at: Rect) -> None:
        self.shapes.append(Stamp(at, _chip_drawing(chip.look, at.w, at.h, theme.appearance())))
        name = chip.name or ", ".join(filter(None, (chip.label, chip.detail)))
        cut = name if at.w < chip.width - 1 else ""
        self.spot(chip.key, at, name, chip.pressed, chip.tip or chip.name or cut)

    def chips(self, chips: Iterable[Chip], left: float, y: float, room: float, height: float = 34) -> float:
        """In rows. Returns where the last one ends."""
        x = left
        for chip in chips:
            width = round(min(chip.width, room) + 0.5)
            if x > left and x + width > left + room:
                x, y = left, y + height + 6
            self.chip(chip, Rect(x, y, width, height))
            x += width + 6
        return y + height if x > left else y


@lru_cache(maxsize=200)
def _chip_drawing(chip: _Look, width: float, height: float, _appearance: theme.Appearance) -> Drawing:
    sheet, at = Sheet(), Rect(0, 0, width, height)
    c = theme.colours()
    ink = c.on_accent if chip.on else c.quiet if chip.dim else chip.colour or c.text
    soft = c.on_accent if chip.on else c.quiet
    if chip.dim and not chip.on:
        sheet.shapes.append(Box(at, "", c.line, 7, dashed=True))
    else:
        sheet.box(at, c.accent if chip.on else c.raised, "" if chip.on else c.line, 7)
    middle, end = at.y + at.h / 2, at.right - 12
    x = at.x + (12 if chip.label else 8) + max(0, at.w - _chip_width(chip)) / 2
    if chip.icon:
        x = sheet.icon(chip.icon, x, middle, chip.size + 1, ink) + 7
    cap = width_of(chip.hotkey, 13) + 12 if chip.hotkey else -7
    if chip.label:
        x = sheet.text(chip.label, x, middle, chip.size, ink, bold=chip.on, room=end - cap - 6 - x).right + 7
    if chip.detail and end - cap - x > min(20, width_of(chip.detail, chip.size - 2)):
        x = sheet.text(chip.detail, x, middle + 1, chip.size - 2, soft, room=end - cap - 6 - x).right + 7
    if chip.hotkey:
        sheet.box(Rect(round(x), round(middle - 9), round(cap), 19), edge=soft, radius=4)
        sheet.text(chip.hotkey, x + cap / 2, middle, 13, soft, align=0.5)
    return Drawing(sheet.shapes, at)
