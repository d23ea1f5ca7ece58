"""Measuring text and breaking it into lines. A word's width is asked of Qt once, for every size."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from msgspec import Struct
from PySide6.QtGui import QFontMetricsF

from companion.cards.fonts import font
from companion.cards.shapes import Ink, Shape, Strip, Text
from companion.rules.showing.panel import Tag

LEADING = 1.2

_MEASURED_AT = 200
_IDEOGRAPHS = "\u2e80-\u9fff\uf900-\ufaff"
# A line may end after a space, and after any Chinese or Japanese character but before its punctuation.
_WORD_OR_IDEOGRAPH = f"\n|[{_IDEOGRAPHS}][、。，）」]* ?|[^ \n{_IDEOGRAPHS}]+ ?| "
_WORD = "\n|[^ \n]+ ?| "  # compiles in a fraction of the time, which the launch feels
_BLANKS = re.compile(r"[^\S\n\xa0]+|[\x00-\x09\x0b-\x1f\x7f]+")
_BREAKS = re.compile(r" ?\n\s*")


class Run(Struct, frozen=True):
    text: str
    bold: bool = False
    ink: Ink = "text"
    tag: Tag | None = None


@cache
def _metrics(bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(_MEASURED_AT, bold))


@lru_cache(maxsize=32768)
def ems(text: str, bold: bool = False) -> float:
    """The width at size 1."""
    return _metrics(bold).horizontalAdvance(text) / _MEASURED_AT


class _Measured(Struct, frozen=True):
    words: tuple[tuple[str, float, float], ...]  # each, its width, and its width with the space after it
    line: str  # all of them, if they may stand on one line
    width: float  # without the last space
    advance: float
    longest: float


@lru_cache(maxsize=4096)
def _measured(text: str, bold: bool) -> _Measured:
    text = _BREAKS.sub("\n", _BLANKS.sub(" ", text))
    words, space, advance, end, longest = [], ems(" ", bold), 0.0, 0.0, 0.0
    for word in re.findall(_WORD if max(text, default="") < _IDEOGRAPHS[0] else _WORD_OR_IDEOGRAPH, text):
        width = ems(word.rstrip(" \n"), bold)
        end = advance + width
        words.append((word, width, step := width + space if word[-1] == " " else width))
        advance += step
        if width > longest:
            longest = width
    return _Measured(tuple(words), "" if "\n" in text or text.isspace() else text, end, advance, longest)


def natural_width(runs: Iterable[Run], size: int) -> float:
    return size * sum([_measured(run.text, run.bold).advance for run in runs])


def longest_word(runs: Iterable[Run], size: int) -> float:
    return size * max([_measured(run.text, run.bold).longest for run in runs], default=0)


def _letters(word: str, bold: bool) -> Iterator[tuple[str, float, float]]:
    letters: list[str] = []
    for character in word:
        if letters and (character == " " or unicodedata.category(character)[0] == "M"):
            letters[-1] += character
        else:
            letters.append(character)
    return ((letter, ems(letter.rstrip(), bold), ems(letter, bold)) for letter in letters)


def _break(runs: Sequence[Run], room: float) -> list[list[tuple[Run, str, float, float]]]:
    """Lines of (run, text, start, end), in ems. A word longer than a line is broken between letters."""
    lines: list[list[tuple[Run, str, float, float]]] = [[]]
    at = 0.0
    for run in runs:
        whole = _measured(run.text, run.bold)
        if whole.line and at + whole.width <= room:
            lines[-1].append((run, whole.line, at, at + whole.width))
            at += whole.advance
            continue
        words = whole.words
        if whole.longest > room:
            words = tuple(p for w in words for p in (_letters(w[0], run.bold) if w[1] > room else (w,)))
        text, start, end = "", at, at
        for word, width, advance in words:
            if word == "\n" or (at and at + width > room):
                if text.strip():
                    lines[-1].append((run, text, start, end))
                lines.append([])
                text, start, at = "", 0.0, 0.0
            if word != "\n":
                text += word
                end = at + width
                at += advance
        if text.strip():
            lines[-1].append((run, text, start, end))
    return [line for line in lines if line]


def _right_to_left(text: str) -> bool:
    """By its first letter, as Hebrew and Arabic are told."""
    if text.isascii():
        return False
    ways = (way for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL"))
    return next(ways, "L") != "L"


def wrap(
    runs: Sequence[Run], size: int, width: float, x: float = 0, y: float = 0, align: float = 0
) -> list[Strip]:
    """One strip a line. `align` is 0 for left, 0.5 for centred and 1 for right."""
    strips = []
    y += size * (LEADING - 1) / 2
    backwards = bool(runs) and _right_to_left(runs[0].text)
    for line in _break(runs, width / size + 1e-6):
        length = line[-1][3]
        left = x + (width - length * size) * align
        shapes: list[Shape] = []
        for run, text, start, end in line:
            at = left + (length - end if backwards else start) * size
            # Qt would put the space after such a text on its left, and push it along.
            shown = text.rstrip() if not text.isascii() and _right_to_left(text) else text
            shapes.append(Text(at, y, (end - start) * size, shown, size, run.bold, run.ink, run.tag))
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
            Text(t.x, t.y + y, t.width, t.text, t.size, t.bold, t.ink, t.tag)
            for t in line.shapes
            if isinstance(t, Text)
        ]
        y += line.height
    return Strip(y, shapes)


def shortened(text: str, size: int, width: float, lines: int, bold: bool = False) -> str:
    """As much as goes into so many lines. Whoever cuts a text prints it whole somewhere else."""
    run = Run(text, bold)
    if len(_break([run], width / size + 1e-6)) <= lines:
        return text
    kept = _break([run], width / size - 1)[:lines]
    return "\n".join(line[0][1].rstrip() for line in kept) + "…"


def caps(label: str) -> str:
    """Labels such as Ld and Sv are known by their case."""
    return label.upper() if len(label) > 2 else label


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))
