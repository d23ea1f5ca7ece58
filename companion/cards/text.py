"""Text in lines. QTextLayout breaks and orders them, at one large size that is scaled to every other."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from unicodedata import bidirectional

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QTextCharFormat, QTextLayout, QTextLine, QTextOption

from companion.cards.fonts import font
from companion.cards.shapes import Ink, Shape, Strip, Text
from companion.rules.showing.panel import Tag

LEADING = 1.2

_MEASURED_AT = 200
_ENDLESS = 8e6  # about the widest line that Qt takes
_BLANKS = re.compile(r"[^\S\n\xa0]+|[\x00-\x09\x0b-\x1f\x7f]+")
_BREAKS = re.compile(r" ?\n\s*")
_NEW_LINE = "\u2028"
_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"


class Run(Struct, frozen=True):
    text: str
    bold: bool = False
    ink: Ink = "text"
    tag: Tag | None = None


_Paragraph = tuple[tuple[str, bool], ...]  # each run's text, and whether it is bold
_Line = list[tuple[int, str, float, float]]  # which run, its text on this line, and its left and width in ems


@cache
def _metrics(bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(_MEASURED_AT, bold))


@lru_cache(maxsize=8192)
def ems(text: str, bold: bool = False) -> float:
    """The width at size 1, on one line."""
    return _metrics(bold).horizontalAdvance(text) / _MEASURED_AT


@lru_cache(maxsize=4096)
def _tidy(text: str) -> str:
    return _BREAKS.sub(_NEW_LINE, _BLANKS.sub(" ", text))


def natural_width(runs: Iterable[Run], size: int) -> float:
    return size * sum([ems(_tidy(run.text), run.bold) for run in runs])


def longest_word(runs: Iterable[Run], size: int) -> float:
    return size * max([_longest_word(run.text, run.bold) for run in runs], default=0)


@lru_cache(maxsize=4096)
def _longest_word(text: str, bold: bool) -> float:
    layout = QTextLayout(_tidy(text), font(_MEASURED_AT, bold))
    _break(layout, _ENDLESS)
    return layout.minimumWidth() / _MEASURED_AT


def _break(layout: QTextLayout, width: float) -> list[QTextLine]:
    lines = []
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        lines.append(line)
    layout.endLayout()
    return lines


@cache
def _option(backwards: bool) -> QTextOption:
    option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight)
    return option


@cache
def _bold() -> QTextCharFormat:
    made = QTextCharFormat()
    made.setFontWeight(font(_MEASURED_AT, True).weight())
    return made


def _directions(text: str) -> list[bool]:
    """For each letter, whether it is written from right to left."""
    return [way != "L" for way in map(bidirectional, text) if way in ("L", "R", "AL")]


@lru_cache(maxsize=4096)
def _direction(text: str) -> tuple[bool, bool]:
    """Whether its first letter runs from right to left, and whether any does."""
    ways = [] if text.isascii() else _directions(text)
    return bool(ways) and ways[0], any(ways)


def _encoded(text: str) -> bytes:
    """Qt counts in UTF-16."""
    return text.encode("utf-16-le", "surrogatepass")


@lru_cache(maxsize=2048)
def _lines(paragraph: _Paragraph, room: float) -> list[_Line]:
    texts = [_tidy(text) for text, _ in paragraph]
    mixed = any(_direction(text)[1] for text in texts)
    # It reads from the right only if its last words do, so a Hebrew name does not turn an English rule round.
    worded = [text for text in texts if _directions(text)] if mixed else []
    backwards = mixed and _direction(worded[0])[0] and _direction(worded[-1])[0]
    whole, spans, formats, at = "", [], [], 0
    for index, (text, (_, bold)) in enumerate(zip(texts, paragraph, strict=True)):
        words = text.strip(" ")
        part = text.replace(words, _ISOLATE + words + _END_ISOLATE, 1) if mixed else text
        length = len(_encoded(part)) // 2
        start = at + len(text) - len(text.lstrip(" ")) + 1 if mixed else at
        spans.append((index, start, start + len(_encoded(words)) // 2 if mixed else at + length))
        if bold:
            formats.append(heavy := QTextLayout.FormatRange())
            heavy.start, heavy.length, heavy.format = at, length, _bold()
        whole, at = whole + part, at + length
    layout = QTextLayout(whole, font(_MEASURED_AT))
    layout.setCacheEnabled(True)
    layout.setTextOption(_option(backwards))
    layout.setFormats(formats)
    units, lines = _encoded(whole), []
    for line in _break(layout, room * _MEASURED_AT + 0.5):
        first = line.textStart()
        last = first + line.textLength()
        pieces = []
        for index, start, end in spans:
            if start < last and first < end:
                start = max(start, first)
                text = units[2 * start : 2 * min(end, last)].decode("utf-16-le", "surrogatepass")
                if shown := text.rstrip():
                    stop = start + len(_encoded(shown)) // 2
                    if mixed:
                        left, right = _among_directions(line, start, stop)
                    else:
                        left = _x(line, start) if start > first else 0
                        right = _x(line, stop) if end < last else line.naturalTextWidth()
                    # A PDF's reader needs the space after it, which a painter would put on the wrong side.
                    kept = shown if mixed else text.rstrip(_NEW_LINE)
                    pieces.append((index, kept, left / _MEASURED_AT, (right - left) / _MEASURED_AT))
        lines += [pieces] * bool(pieces)
    return lines


def _x(line: QTextLine, position: int) -> float:
    return line.cursorToX(position)[0]  # type: ignore[index, no-any-return]


def _among_directions(line: QTextLine, start: int, stop: int) -> tuple[float, float]:
    """Where directions meet, a cursor has two places, so the glyphs are asked."""
    boxes = [glyphs.boundingRect() for glyphs in line.glyphRuns(start, stop - start)]
    return min((box.left() for box in boxes), default=0), max((box.right() for box in boxes), default=0)


def wrap(
    runs: Sequence[Run], size: int, width: float, x: float = 0, y: float = 0, align: float = 0
) -> list[Strip]:
    """One strip a line. `align` is 0 for left, 0.5 for centred and 1 for right."""
    y += size * (LEADING - 1) / 2
    if len(runs) == 1 and (text := (run := runs[0]).text).isascii() and text.isprintable():
        # Most texts are a figure or a name, with nothing to break or to order.
        if not text:
            return []
        if text == _tidy(text).strip() and (length := ems(text, run.bold) * size) <= width + 1e-6:
            left = x + (width - length) * align
            return [Strip(size * LEADING, [Text(left, y, length, text, size, run.bold, run.ink, run.tag)])]
    strips = []
    lines = _lines(tuple([(run.text, run.bold) for run in runs]), width / size) if runs else []
    if len(lines) > 1 and not align and _direction(runs[0].text)[0] and _direction(runs[-1].text)[0]:
        align = 1  # its lines begin at the right
    for line in lines:
        left = x + (width - size * max([at + length for _, _, at, length in line])) * align
        shapes: list[Shape] = []
        for index, text, at, length in line:
            run = runs[index]
            backwards = _direction(run.text)[0]
            shapes.append(
                Text(left + at * size, y, length * size, text, size, run.bold, run.ink, run.tag, backwards)
            )
        strips.append(Strip(size * LEADING, shapes))
    return strips


def block(
    runs: Sequence[Run], size: int, width: float, x: float = 0, y: float = 0, align: float = 0
) -> Strip:
    """Wrapped text as a single strip."""
    return joined(wrap(runs, size, width, x, y, align))


def joined(lines: Sequence[Strip]) -> Strip:
    """Lines of text, one under another."""
    if len(lines) == 1:
        return lines[0]
    shapes: list[Shape] = []
    y = 0.0
    for line in lines:
        shapes += [
            Text(t.x, t.y + y, t.width, t.text, t.size, t.bold, t.ink, t.tag, t.backwards)
            for t in line.shapes
            if isinstance(t, Text)
        ]
        y += line.height
    return Strip(y, shapes)


def shortened(text: str, size: int, width: float, lines: int, bold: bool = False) -> str:
    """As much as goes into so many lines. Whoever cuts a text prints it whole somewhere else."""
    if len(wrap([Run(text, bold)], size, width)) <= lines:
        return text
    kept = _lines(((text, bold),), width / size - 1)[:lines]
    return "\n".join(line[0][1].rstrip() for line in kept) + "…"


def caps(label: str) -> str:
    """Labels such as Ld and Sv are known by their case."""
    return label.upper() if len(label) > 2 else label


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))
