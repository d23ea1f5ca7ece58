"""Proof-reading cards: where the ink lands, and what a PDF holds. Widths are measured afresh."""

import io
import re
import unicodedata
from functools import cache
from itertools import combinations, count, islice
from pathlib import Path

from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QTransform

from companion.cards import output
from companion.cards.deck import Deck, items
from companion.cards.fonts import font
from companion.cards.options import PrintOptions
from companion.cards.pages import pages
from companion.cards.shapes import Box, Icon, Line, Photo, Text

SIZES_MM = {"tarot": (120, 70), "poker": (88.9, 63.5), "a6": (148, 105)}
PAPERS_MM = {"a4": (210, 297), "letter": (215.9, 279.4)}
MM_A_POINT = 25.4 / 72


def chosen(force, photo_path=Path, **options):
    options = PrintOptions(**options)
    deck = force if isinstance(force, Deck) else Deck.of_force(force, photo_path)
    return [item for item in items([deck], options) if item.part in options.parts and not item.spare]


def laid_out(force, photo_path=Path, **options):
    return list(pages(chosen(force, photo_path, **options), PrintOptions(**options)))


def printed(force, photo_path=Path, **options):
    made = laid_out(force, photo_path, **options)
    return PdfReader(io.BytesIO(output.pdf(made, "Cards", options.get("low_ink", False))))


def altered(force, *units):
    return replace(force, units=units)


def words(face):
    return re.sub(r"\s+", " ", " ".join(text.text for _, _, text in face.texts()))


@cache
def squeezed(text):
    """Without what a line break or a PDF reader may change."""
    return re.sub(r"[\s\x00-\x1f\x7f]", "", unicodedata.normalize("NFKC", text)).casefold()


def text_of(pdf):
    return re.sub(r"\s+", " ", " ".join(page.extract_text() for page in pdf.pages))


def names_on(card):
    """What no card may lose."""
    yield card.title
    for line in card.profiles:
        yield from [line.name] if len(card.profiles) > 1 else []
    for line in (*card.profiles, *card.weapons):
        yield from (part for stat in line.stats for part in (stat.label, stat.value))
    for weapon in card.weapons:
        yield weapon.name
        yield from (tag.name for tag in weapon.rules)
    yield from (tag.name for tag in card.abilities)
    yield from (*card.keywords, card.footer)


def missing(card, faces):
    """What the faces lack. A text may be interrupted by the turn of a card."""
    found = squeezed("".join(text.text for face in faces for _, _, text in face.texts()))
    rules = (tag.text for tag in card.abilities if tag.name not in card.common)
    wanted = (*names_on(card), card.text, *card.notes, *card.caveats, *rules)
    return [text for text in wanted if not _in_order(text, found)]


def _in_order(text, found):
    if squeezed(text) in found:
        return True
    at = 0
    for piece in re.findall(r"(?<!\S)[!-~]{1,20}(?!\S)|\S", text):
        if (at := found.find(squeezed(piece), at)) < 0:
            return False
        at += len(squeezed(piece))
    return True


@cache
def _metrics(size, bold):
    return QFontMetricsF(font(size, bold))


@cache
def _advance(text, size, bold):
    return _metrics(size, bold).horizontalAdvance(text.rstrip(" "))


def faults(face, margin=15, smallest=6 * MM_A_POINT * 10):
    """Text that is too small, lies within `margin` of the edge, or touches anything else."""
    found, things, rules, frames = [], [], [], []
    for part in face.parts:
        for shape in part.strip.shapes:
            x, y = part.x + shape.x, part.y + shape.y
            if isinstance(shape, Text):
                # From the top of a capital to the foot of a descender.
                right = x + _advance(shape.text, shape.size, shape.bold)
                things.append((y + 0.13 * shape.size, y + 1.02 * shape.size, x, right, shape.text))
                if shape.size < smallest:
                    found.append(f"{shape.text!r} is too small")
            elif isinstance(shape, Icon):
                things.append((y, y + shape.size, x, x + shape.size, shape.name))
            elif isinstance(shape, Photo):
                things.append((y, y + shape.height, x, x + shape.width, "the photo"))
            elif isinstance(shape, Line) and shape.y == shape.to_y:
                rules.append((y, x, part.x + shape.to_x))
            elif isinstance(shape, Box) and shape.outline:
                frames.append((y, y + shape.height, x, x + shape.width, "a box"))
    for top, foot, left, right, name in things + frames:
        if min(top, left, face.height - foot, face.width - right) < margin - 1:
            found.append(f"{name!r} is off the card")
    things.sort()
    for index, one in enumerate(things):
        for other in islice(things, index + 1, None):
            if other[0] >= one[1]:
                break
            if _touch(one, other):
                found.append(f"{one[4]!r} overlaps {other[4]!r}")
        top, foot, left, right, name = one
        if [y for y, start, end in rules if top + 1 < y < foot - 1 and start < right and left < end]:
            found.append(f"a line runs through {name!r}")
        if [f for f in frames if f[0] < foot and top < f[1] and _touch(one, f) and not _inside(one, f)]:
            found.append(f"{name!r} crosses a box")
    return found


def _touch(one, other):
    return one[0] + 1 < other[1] and other[0] + 1 < one[1] and one[2] + 1 < other[3] and other[2] + 1 < one[3]


def _inside(one, frame):
    return frame[0] <= one[0] and one[1] <= frame[1] and frame[2] <= one[2] and one[3] <= frame[3]


def page_faults(page, margin=0):
    """Cards that cross the page's edge, come within `margin` of it, or lie on each other."""
    boxes = [(s.y, s.y + s.face.height, s.x, s.x + s.face.width) for s in page.spots]
    found = [
        "a card is across the edge"
        for top, foot, left, right in boxes
        if min(top, left, page.height - foot, page.width - right) < margin
    ]
    return found + ["two cards overlap" for one, other in combinations(boxes, 2) if _touch(one, other)]


def page_size(page):
    return float(page.mediabox.width) * MM_A_POINT, float(page.mediabox.height) * MM_A_POINT


def rectangles(page):
    """(left, top, width, height) in mm of each rectangle that a PDF page draws."""
    found, height = [], page_size(page)[1]
    saved = [QTransform.fromScale(MM_A_POINT, MM_A_POINT)]
    for numbers, operator in re.findall(
        rb"(?m)^([-0-9. ]*)(cm|re|Q q|q q|q|Q)$", page.get_contents().get_data()
    ):
        values = [float(number) for number in numbers.split()]
        if operator == b"cm":
            saved[-1] = QTransform(*values) * saved[-1]
        elif operator == b"re":
            box = saved[-1].mapRect(QRectF(*values))
            found.append((box.left(), height - box.bottom(), box.width(), box.height()))
        else:
            for step in operator.split():
                saved = [*saved, saved[-1]] if step == b"q" else saved[:-1]
    return found


def letters_of(pdf):
    """The text layer, read through each font's Unicode map: for thousands of pages, `text_of` is too slow."""
    found, maps, letters = [], {}, {}
    for page in pdf.pages:
        for name, glyph in re.findall(
            rb"(/F[0-9]+) [0-9.]+ Tf|<([0-9A-F]{4})> Tj", page.get_contents().get_data()
        ):
            if not name:
                found.append(letters[int(glyph, 16)])
                continue
            if name not in maps:
                maps[name] = _unicode_map(page["/Resources"]["/Font"][name.decode()])
            letters = maps[name]
    return squeezed("".join(found))


def _unicode_map(pdf_font):
    ranges = pdf_font["/ToUnicode"].get_data().decode().partition("beginbfrange")[2]
    letters = {}
    for first, last, listed, start in re.findall(r"<(\w{4})> <(\w{4})> (?:\[([^]]*)\]|<(\w{4})>)", ranges):
        glyphs = range(int(first, 16), int(last, 16) + 1)
        codes = [int(code, 16) for code in re.findall(r"\w{4}", listed)] or count(int(start, 16))
        letters |= {glyph: chr(code) for glyph, code in zip(glyphs, codes, strict=False)}
    return letters


def cards_on(page, size):
    """Where a PDF page has a rectangle within 0.2 mm of that card size."""
    width, height = SIZES_MM[size]
    alike = (r for r in rectangles(page) if abs(r[2] - width) <= 0.2 and abs(r[3] - height) <= 0.2)
    return list(dict.fromkeys((round(left, 2), round(top, 2)) for left, top, _, _ in alike))
