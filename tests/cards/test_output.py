"""Files and printers."""

import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPageRanges, QPageSize
from PySide6.QtPrintSupport import QPrinter

from companion.cards import output
from companion.cards.fonts import font
from companion.cards.options import PrintOptions
from companion.rules.building.force import Rule
from companion.rules.errors import CompanionError
from tests.proofs import altered, laid_out, printed, rectangles, squeezed, text_of
from tests.scenes import ready


@pytest.fixture(scope="module")
def team():
    return ready("blades-of-khaine/mixed")


def called(team, name, **changes):
    return altered(team, replace(team.units[0], nickname=name, **changes))


def fonts(pdf):
    found = [font.get_object() for page in pdf.pages for font in page["/Resources"]["/Font"].values()]
    return [font["/DescendantFonts"][0].get_object()["/FontDescriptor"] for font in found]


def test_text_is_vector_and_its_fonts_are_embedded(team):
    pdf = printed(team)
    assert not any(page["/Resources"].get("/XObject") for page in pdf.pages)
    assert fonts(pdf)
    assert all("/FontFile2" in font and "Barlow" in font["/FontName"] for font in fonts(pdf))


@pytest.mark.parametrize(
    "name", ["Rifle Officer", "<b>Ann</b> & 李", "Éclat d’Or", "Дракон", "Δράκων", "ドラゴン"]
)
def test_a_name_in_any_script_can_be_searched_for(team, name):
    if not all(QFontMetrics(font(20)).inFontUcs4(ord(letter)) for letter in name):
        pytest.skip("this computer has no font for that script")
    pdf = printed(called(team, name))
    assert squeezed(name) in squeezed(text_of(pdf))
    assert all("/FontFile2" in font for font in fonts(pdf))


def test_words_keep_their_spaces_in_the_pdf(team):
    text = printed(called(team, "Rifle Officer", rules=(Rule("x", "Lethal 5+"),))).pages[0].extract_text()
    assert "\t" not in text
    for phrase in ("Rifle Officer", "Lethal 5+", "one hit turns critical"):
        assert phrase in text


def test_a_photo_is_printed_unless_it_is_turned_off_missing_or_no_picture(team, tmp_path):
    picture = QImage(1600, 1200, QImage.Format.Format_RGB32)
    picture.fill(QColor("teal"))
    picture.save(str(tmp_path / "model.png"))
    (tmp_path / "broken.png").write_text("not a picture")

    def pictures(photo, **options):
        made = laid_out(called(team, "Ann", photo=photo), lambda name: tmp_path / name, **options)
        return output.pdf(made, "Team", False).count(b"/Subtype /Image")

    assert [pictures(name) for name in ("model.png", "gone.png", "broken.png")] == [1, 0, 0]
    assert pictures("model.png", photos=False) == 0
    deck = laid_out(called(team, "Ann", photo="model.png"), lambda name: tmp_path / name)
    assert QColor("teal") == output.page_image(deck[0], False, 254).pixelColor(
        round(deck[0].spots[0].x) + 80, round(deck[0].spots[0].y) + 80
    )


def test_pictures_are_numbered_and_true_size_at_300_dpi(team, tmp_path):
    made = laid_out(team, one_a_page=True)[:2]
    files = output.export(made, tmp_path / "team.png", "Team", False)
    assert [file.name for file in files] == ["team-1.png", "team-2.png"]
    image = QImage(str(files[1]))
    assert image.width() / image.dotsPerMeterX() == pytest.approx(0.120, abs=0.0002)
    assert (image.width(), image.height()) == (1417, 827)


@pytest.mark.parametrize(
    "name", ["no-such-folder/team.pdf", "no-such-folder/team.png", "folder.pdf", "team.doc"]
)
def test_a_path_that_cannot_be_written_is_named_and_leaves_nothing(team, tmp_path, name):
    (tmp_path / "folder.pdf").mkdir()
    with pytest.raises(CompanionError, match=f"Cannot write .*{name[:6]}"):
        output.export(laid_out(team, one_a_page=True), tmp_path / name, "Team", False)
    assert [path.name for path in tmp_path.rglob("*")] == ["folder.pdf"]


def test_pictures_that_fail_half_way_leave_the_folder_as_it_was(team, tmp_path):
    (tmp_path / "team-1.png").write_text("last week's")
    (tmp_path / "team-3.png").mkdir()
    with pytest.raises(CompanionError, match=r"team-3\.png"):
        output.export(laid_out(team, one_a_page=True)[:3], tmp_path / "team.png", "Team", False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["team-1.png", "team-3.png"]
    assert (tmp_path / "team-1.png").read_text() == "last week's"


def test_a_missing_printer_is_named(monkeypatch):
    monkeypatch.setattr(output, "printer_names", list)
    with pytest.raises(CompanionError, match="No printer is set up"):
        output.open_printer(PrintOptions(), "Team")
    monkeypatch.setattr(output, "printer_names", lambda: ["Study"])
    with pytest.raises(CompanionError, match=r"no printer called “Attic”.*Study"):
        output.open_printer(PrintOptions(), "Team", "Attic")


def file_printer(path, paper=QPageSize.PageSizeId.A4):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(path))
    printer.setPageSize(QPageSize(paper))
    return printer


def test_a_printer_gets_the_chosen_pages_at_true_size(team, tmp_path):
    printer = file_printer(tmp_path / "out.pdf")
    printer.setPageRanges(QPageRanges.fromString("2"))
    assert output.send(laid_out(team), printer, False) == 1
    (page,) = PdfReader(tmp_path / "out.pdf").pages
    assert "#5" in page.extract_text() and "#1" not in page.extract_text()
    cards = {box for box in rectangles(page) if box[2:] == pytest.approx((70, 120), abs=0.2)}
    assert len({(round(left), round(top)) for left, top, _, _ in cards}) == 4


def test_paper_too_small_for_the_cards_is_refused_before_anything_prints(team, tmp_path):
    with pytest.raises(CompanionError, match="too small"):
        output.send(laid_out(team), file_printer(tmp_path / "out.pdf", QPageSize.PageSizeId.A5), False)
    assert not list(tmp_path.iterdir())


@pytest.mark.qt_log_ignore("QPainter::begin", extend=True)
def test_a_printer_that_will_not_start_is_named(team, tmp_path):
    with pytest.raises(CompanionError, match=r"Cannot print to .*out\.pdf"):
        output.send(laid_out(team), file_printer(tmp_path / "nowhere" / "out.pdf"), False)
