"""Draws a laid-out face: on the screen, into a PDF or to a printer."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter, QPen

from companion.cards.fonts import ascent, font, laid_out
from companion.cards.icons import draw_icon
from companion.cards.shapes import BASELINE, Box, Face, Icon, Ink, Line, Photo, Text

Palette = Mapping[Ink, str]

_HOUSE_ACCENT = "#2f4a6d"
_WHITE_READS, _BLACK_READS = 0.18, 0.36  # luminances
_OWN_LETTERS = "\u0180"  # beyond these another font may step in, with another ascent
_PHOTO_PIXELS = 900  # 300 dpi on the back of the largest card


def _luminance(colour: QColor) -> float:
    return float(0.21 * colour.redF() ** 2.2 + 0.72 * colour.greenF() ** 2.2 + 0.07 * colour.blueF() ** 2.2)


@lru_cache(maxsize=32)
def band_inks(accent: str) -> dict[Ink, str]:
    """The force's colour, with lettering that can be read on it."""
    band = QColor(accent) if QColor.isValidColorName(accent) else QColor(_HOUSE_ACCENT)
    # On a middling colour neither white nor black reads well, so it is deepened until white does.
    while _WHITE_READS < _luminance(band) < _BLACK_READS:
        band = band.darker(104)
    channels = (band.red(), band.green(), band.blue())
    letters = 20 if _luminance(band) > _WHITE_READS else 255
    between = QColor(*(round(c * 0.62 + letters * 0.38) for c in channels))
    return {
        "band": band.name(),
        "accent": band.name(),
        "on_band": QColor(letters, letters, letters).name(),
        "band_line": between.name(),
        "tint": QColor(*(round(c * 0.12 + 255 * 0.88) for c in channels)).name(),
    }


@lru_cache(maxsize=32)
def paper_palette(accent: str, low_ink: bool) -> Palette:
    if low_ink:
        black: tuple[Ink, ...] = ("text", "on_band", "accent", "changed")
        greys: dict[Ink, str] = {"quiet": "#444444", "line": "#c4c4c4", "band_line": "#999999"}
        white: tuple[Ink, ...] = ("paper", "band", "tint")
        return greys | dict.fromkeys(black, "#000000") | dict.fromkeys(white, "#ffffff")
    inks: dict[Ink, str] = {"paper": "#ffffff", "text": "#14171c", "quiet": "#48505c", "line": "#c6cad1"}
    return inks | band_inks(accent) | {"changed": "#a8400a"}


@lru_cache(maxsize=256)
def _pen(colour: str, weight: float = 1) -> QPen:
    return QPen(QColor(colour), weight, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


def paint(
    painter: QPainter, face: Face, palette: Palette, bleed: QMarginsF | None = None, on_screen: bool = False
) -> None:
    """The face's top left corner is the painter's origin."""
    pen = lettering = None
    for part in face.parts:
        dx, dy = part.x, part.y
        for shape in part.strip.shapes:
            x, y = dx + shape.x, dy + shape.y
            if isinstance(shape, Text):
                if (wanted := _pen(palette[shape.ink])) is not pen:
                    painter.setPen(pen := wanted)
                if (typeface := font(shape.size, shape.bold)) is not lettering:
                    painter.setFont(lettering := typeface)
                text, baseline = shape.text.replace("\xa0", " "), y + shape.size * BASELINE
                if on_screen and max(text, default="") < _OWN_LETTERS:
                    top = QPointF(x, round(baseline) - ascent(shape.size, shape.bold))
                    painter.drawStaticText(top, laid_out(text, shape.size, shape.bold))
                else:
                    painter.drawText(QPointF(x, baseline), _directed(text, shape.backwards))
            elif isinstance(shape, Line):
                if (wanted := _pen(palette[shape.ink], shape.weight)) is not pen:
                    painter.setPen(pen := wanted)
                painter.drawLine(QLineF(x, y, dx + shape.to_x, dy + shape.to_y))
            elif isinstance(shape, Box):
                _box(painter, shape, QRectF(x, y, shape.width, shape.height), face, palette, bleed)
                pen = None
            elif isinstance(shape, Icon):
                draw_icon(painter, shape.name, QRectF(x, y, shape.size, shape.size), palette[shape.ink])
            elif isinstance(shape, Photo):
                grey = palette["band"] == palette["paper"]
                _photo(painter, picture(shape.path, grey), QRectF(x, y, shape.width, shape.height))


def _directed(text: str, backwards: bool) -> str:
    """A line keeps the direction of the text that it was cut from, whatever letter it begins with."""
    return (
        text if not backwards and max(text, default="") < _OWN_LETTERS else "\u200e\u200f"[backwards] + text
    )


def _box(
    painter: QPainter, box: Box, area: QRectF, face: Face, palette: Palette, bleed: QMarginsF | None
) -> None:
    if box.bleeds and bleed:
        area.adjust(
            -bleed.left(), -bleed.top(), bleed.right(), bleed.bottom() * (area.bottom() >= face.height)
        )
    if box.outline:
        painter.setPen(_pen(palette[box.ink], box.outline))
        painter.drawRoundedRect(area, box.radius, box.radius)
    elif box.radius:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette[box.ink]))
        painter.drawRoundedRect(area, box.radius, box.radius)
        painter.setBrush(Qt.BrushStyle.NoBrush)
    else:
        painter.fillRect(area, QColor(palette[box.ink]))


def picture(path: str, grey: bool = False) -> QImage:
    """Null if the file is missing or is no picture."""
    try:
        return _read_picture(path, Path(path).stat().st_mtime_ns, grey)
    except OSError:
        return QImage()


@lru_cache(maxsize=24)
def _read_picture(path: str, _changed: int, grey: bool) -> QImage:
    reader = QImageReader(path)
    reader.setAutoTransform(True)
    size = reader.size()
    if max(size.width(), size.height()) > _PHOTO_PIXELS:
        reader.setScaledSize(size.scaled(_PHOTO_PIXELS, _PHOTO_PIXELS, Qt.AspectRatioMode.KeepAspectRatio))
    image = reader.read()
    return image.convertToFormat(QImage.Format.Format_Grayscale8) if grey else image


def _photo(painter: QPainter, image: QImage, area: QRectF) -> None:
    """Fills the area. A tall picture loses more of its foot than of its head."""
    if image.isNull():
        return
    shown = area.size().scaled(image.width(), image.height(), Qt.AspectRatioMode.KeepAspectRatio)
    corner = QPointF((image.width() - shown.width()) / 2, (image.height() - shown.height()) / 4)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(area, image, QRectF(corner, shown))
