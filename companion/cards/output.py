"""Pages as a PDF, as pictures, or on a printer. A file is made in memory and then written whole."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QFileInfo, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPainter, QPdfWriter

from companion.cards.options import PAPERS, PrintOptions
from companion.cards.pages import Page
from companion.cards.painter import paint, paper_palette
from companion.cards.shapes import MM
from companion.forces.shelves import write_all
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.files import write_bytes

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

WEB_PAGES = (".html", ".htm")

_UNITS_AN_INCH = 254
_POINTS = 72 / _UNITS_AN_INCH
_PNG_DPI = 300


def paint_page(painter: QPainter, page: Page, low_ink: bool) -> None:
    """In units of 0.1 mm from the page's corner."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for spot in page.spots:
        face, (around, below) = spot.face, spot.bleed
        painter.save()
        painter.translate(spot.x, spot.y)
        if spot.turned:
            painter.translate(face.width, face.height)
            painter.rotate(180)
        painter.fillRect(QRectF(0, 0, face.width, face.height), Qt.GlobalColor.white)
        paint(painter, face, paper_palette(face.accent, low_ink), QMarginsF(around, around, around, below))
        painter.restore()
    paint(painter, page.marks_face, paper_palette("", True))


def _page_size(width: float, height: float) -> QPageSize:
    """Upright, and under its standard name if it is one of the papers."""
    short, long = sorted((width, height))
    match = QPageSize.SizeMatchPolicy
    policy = match.FuzzyMatch if (short, long) in PAPERS.values() else match.ExactMatch
    return QPageSize(QSizeF(short / MM, long / MM), QPageSize.Unit.Millimeter, "", policy)


def _layout(page: Page) -> QPageLayout:
    turn = QPageLayout.Orientation
    way = turn.Landscape if page.width > page.height else turn.Portrait
    return QPageLayout(_page_size(page.width, page.height), way, QMarginsF())


def _need(pages: Sequence[Page]) -> None:
    if not pages:
        raise CompanionError(tr("There is nothing to print: no card or sheet is chosen."))


def pdf(pages: Sequence[Page], title: str, low_ink: bool) -> bytes:
    _need(pages)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Tabletop Companion")
    writer.setResolution(_UNITS_AN_INCH)
    writer.setPageLayout(_layout(pages[0]))
    # A painter that an error left at work would outlive its writer, and crash.
    with QPainter(writer) as painter:
        for index, page in enumerate(pages):
            if index:
                writer.setPageLayout(_layout(page))
                writer.newPage()
            # A PDF is measured from its foot, and `finished` is about to move its top.
            painter.resetTransform()
            painter.translate(0, writer.pageLayout().fullRectPoints().height() / _POINTS - page.height)
            paint_page(painter, page, low_ink)
    from companion.cards.finishing import finished  # its library is slow to load

    boxes = [(page.width * _POINTS, page.height * _POINTS, page.trim * _POINTS) for page in pages]
    return finished(bytes(buffer.data().data()), boxes)


def page_image(page: Page, low_ink: bool, dpi: float = _PNG_DPI) -> QImage:
    scale = dpi / _UNITS_AN_INCH
    image = QImage(round(page.width * scale), round(page.height * scale), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paint_page(painter, page, low_ink)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def png(page: Page, low_ink: bool) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    page_image(page, low_ink).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def files_for(path: Path, count: int) -> list[Path]:
    """A PDF holds every page; pictures are numbered, one a page."""
    if path.suffix.lower() not in (".pdf", ".png"):
        raise CompanionError(tr("Cannot write {path}: its name must end in .pdf, .png or .html.", path=path))
    if path.suffix.lower() == ".pdf" or count == 1:
        return [path]
    return [path.with_stem(f"{path.stem}-{number:0{len(str(count))}}") for number in range(1, count + 1)]


def left_over(path: Path, count: int) -> list[Path]:
    """Pictures that would pass for pages of this export, and that it does not write."""
    if path.suffix.lower() != ".png":
        return []
    page = re.compile(rf"{re.escape(path.stem)}(-\d+)?")
    try:
        found = {
            each for each in path.parent.iterdir() if each.suffix == path.suffix and page.fullmatch(each.stem)
        }
    except OSError:
        return []  # writing there says why
    return sorted(found - set(files_for(path, count)))


def export(pages: Sequence[Page], path: Path, title: str, low_ink: bool) -> list[Path]:
    _need(pages)
    files = files_for(path, len(pages))
    if path.suffix.lower() == ".pdf":
        write_bytes(path, pdf(pages, title, low_ink))
        return files
    if not QFileInfo(str(path.parent)).isDir():
        raise CompanionError(tr("Cannot write {path}: there is no such folder.", path=path))
    return write_pictures([png(page, low_ink) for page in pages], path)


def write_pictures(pictures: Sequence[bytes], path: Path) -> list[Path]:
    files = files_for(path, len(pictures))
    write_all(dict(zip(files, pictures, strict=True)))
    return files


def exists(path: Path) -> bool:
    """False too where the folder cannot be looked into; writing there then says why."""
    try:
        return path.exists()
    except OSError:
        return False


def printer_names() -> list[str]:
    from PySide6.QtPrintSupport import QPrinterInfo

    return QPrinterInfo.availablePrinterNames()


def open_printer(options: PrintOptions, title: str, name: str = "") -> "QPrinter":
    """The named printer or the default one, set to the chosen paper and duplex."""
    from PySide6.QtPrintSupport import QPrinter

    known = printer_names()
    if not known:
        raise CompanionError(
            tr("No printer is set up on this computer. Save a PDF and print that elsewhere.")
        )
    if name and name not in known:
        raise CompanionError(
            tr("There is no printer called “{name}”. There is: {all}.", name=name, all=", ".join(known))
        )
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    if name:
        printer.setPrinterName(name)
    printer.setDocName(title)
    printer.setPageSize(_page_size(*PAPERS[options.paper]))
    sides = QPrinter.DuplexMode
    duplex = {"long-edge": sides.DuplexLongSide, "short-edge": sides.DuplexShortSide}
    printer.setDuplex(duplex.get(options.backs, sides.DuplexNone))
    return printer


def send(pages: Sequence[Page], printer: "QPrinter", low_ink: bool) -> int:
    """At true size, centred and turned to suit the printer's paper. Returns how many pages went."""
    ranges = printer.pageRanges()
    pages = [page for number, page in enumerate(pages, 1) if ranges.isEmpty() or ranges.contains(number)]
    _need(pages)
    if printer.pageOrder() == printer.PageOrder.LastPageFirst:
        pages.reverse()
    printer.setFullPage(True)
    printer.setPageOrientation(QPageLayout.Orientation.Portrait)
    paper = printer.pageLayout().fullRect(QPageLayout.Unit.Millimeter).size() * MM
    for page in pages:
        short, long = sorted((page.width, page.height))
        if short > paper.width() + MM or long > paper.height() + MM:
            raise CompanionError(tr("The printer's paper is too small for these pages. Choose A4 or Letter."))
    painter = QPainter()
    if not painter.begin(printer):
        raise _refused(printer)
    copies = 1 if printer.supportsMultipleCopies() else printer.copyCount()
    for index, page in enumerate(pages * copies):
        if index:
            printer.newPage()
        painter.resetTransform()
        painter.scale(printer.resolution() / _UNITS_AN_INCH, printer.resolution() / _UNITS_AN_INCH)
        painter.translate(paper.width() / 2, paper.height() / 2)
        painter.rotate(90 if page.width > page.height else 0)
        painter.translate(-page.width / 2, -page.height / 2)
        paint_page(painter, page, low_ink)
    if not painter.end() or printer.printerState() == printer.PrinterState.Error:
        raise _refused(printer)
    return len(pages)


def _refused(printer: "QPrinter") -> CompanionError:
    return CompanionError(
        tr("Cannot print to {name}.", name=printer.outputFileName() or printer.printerName())
    )
