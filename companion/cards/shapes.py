"""What a layout produces and the painter draws. On paper one unit is 0.1 mm, and on screen a pixel."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from companion.rules.showing.panel import Tag

Ink = Literal["paper", "text", "quiet", "line", "band", "on_band", "band_line", "accent", "tint", "changed"]

MM = 10
SMALLEST = 22  # the first whole size above 6 pt
_SMALLEST_ON_SCREEN = 12


class _Light(Struct, frozen=True, gc=False):
    """A deck has tens of thousands and no cycles, so the garbage collector is spared them."""


class Text(_Light, frozen=True):
    """Part of one line. Its box is `size` high, and the baseline lies at `BASELINE` of that."""

    x: float
    y: float
    width: float
    text: str
    size: int
    bold: bool = False
    ink: Ink = "text"
    tag: Tag | None = None  # explains itself, on screen
    backwards: bool = False  # part of a text that reads from right to left


BASELINE = 0.84


class Box(_Light, frozen=True):
    x: float
    y: float
    width: float
    height: float
    ink: Ink
    radius: float = 0
    outline: float = 0  # the pen's width; without one the box is filled
    bleeds: bool = False  # runs on past the edges of the card that it touches


class Line(_Light, frozen=True):
    x: float
    y: float
    to_x: float
    to_y: float
    weight: float
    ink: Ink = "line"


class Icon(_Light, frozen=True):
    x: float
    y: float
    size: float
    name: str
    ink: Ink = "text"


class Photo(_Light, frozen=True):
    x: float
    y: float
    width: float
    height: float
    path: str


Shape = Text | Box | Line | Icon | Photo


class Strip(_Light, frozen=True):
    """The smallest thing that is never split between columns or cards: a line, or a row."""

    height: float
    shapes: list[Shape]


class Placed(_Light, frozen=True):
    x: float
    y: float
    strip: Strip


class Face(Struct, frozen=True):
    """One side of a card, or a whole sheet."""

    width: float
    height: float
    parts: list[Placed]
    accent: str = ""

    def texts(self) -> Iterator[tuple[float, float, Text]]:
        """Each text, with where its box begins on the face."""
        for part in self.parts:
            for shape in part.strip.shapes:
                if isinstance(shape, Text):
                    yield part.x + shape.x, part.y + shape.y, shape


class Scale(Struct, frozen=True):
    """Every size on a card follows from that of its body text."""

    em: int
    screen: bool = False

    def size(self, times: float) -> int:
        return max(round(self.em * times), _SMALLEST_ON_SCREEN if self.screen else SMALLEST)

    @property
    def small(self) -> int:
        return self.size(0.82)

    @property
    def hairline(self) -> float:
        return 1 if self.screen else 1.2


def stack(x: float, y: float, strips: list[Strip]) -> list[Placed]:
    placed = []
    for strip in strips:
        placed.append(Placed(x, y, strip))
        y += strip.height
    return placed


_height: Callable[[Strip], float] = attrgetter("height")


def tall(strips: list[Strip]) -> float:
    return sum(map(_height, strips))
