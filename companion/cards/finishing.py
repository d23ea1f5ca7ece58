"""What Qt cannot put into a PDF: exact page boxes, and spaces that read as spaces."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

from pypdf import PdfWriter
from pypdf.generic import RectangleObject


def finished(document: bytes, boxes: Sequence[tuple[float, float, float]]) -> bytes:
    """`boxes` has each page's width, height and trim, in points."""
    writer = PdfWriter(clone_from=BytesIO(document))
    fonts: dict[int, Any] = {}
    for page, (width, height, trim) in zip(writer.pages, boxes, strict=True):
        # Qt rounds a page to whole points and knows no bleed. A print shop cuts by these two boxes.
        page.mediabox = RectangleObject((0, 0, width, height))
        page.trimbox = RectangleObject((trim, trim, width - trim, height - trim))
        resources: Any = page["/Resources"]
        fonts |= {font.idnum: font.get_object() for font in resources["/Font"].values()}
    for font in fonts.values():
        _name_spaces(font["/ToUnicode"])
    writer.write(written := BytesIO())
    return written.getvalue()


def _name_spaces(unicode_map: Any) -> None:
    """Qt names a glyph by the lowest character that has it, which makes every space a tab."""
    lines = []
    for line in unicode_map.get_data().splitlines():
        words = line.split()  # a range is its first glyph, its last, and then their characters
        lines.append(b" ".join([*words[:2], *(word.replace(b"<0009>", b"<0020>") for word in words[2:])]))
    unicode_map.set_data(b"\n".join(lines))
