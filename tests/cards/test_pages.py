"""Cards on paper, measured in the PDF itself."""

from itertools import product

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QColor

from companion.cards.output import page_image
from companion.cards.shapes import Line
from companion.rules.building.force import Rule
from tests.proofs import (
    MM_A_POINT,
    PAPERS_MM,
    SIZES_MM,
    altered,
    cards_on,
    laid_out,
    page_faults,
    page_size,
    printed,
    rectangles,
    text_of,
    words,
)
from tests.scenes import ready

BACKS = ("none", "long-edge", "short-edge", "fold")


@pytest.fixture(scope="module")
def ten():
    force = ready("blades-of-khaine/dire-avengers")
    return altered(force, *(replace(force.units[-1], id=f"warrior-{n}") for n in range(10)))


@pytest.fixture(scope="module")
def one(ten):
    return altered(ten, ten.units[0])


@pytest.mark.parametrize(("size", "paper"), list(product(SIZES_MM, PAPERS_MM)))
def test_ten_cards_are_each_whole_and_true_size(ten, size, paper):
    found = 0
    width, height = SIZES_MM[size]
    for page in printed(ten, size=size, paper=paper).pages:
        across, down = page_size(page)
        assert sorted((across, down)) == pytest.approx(PAPERS_MM[paper], abs=0.2)
        for left, top in cards_on(page, size):
            found += 1
            assert min(left, top, across - left - width, down - top - height) >= 5
    assert found == 10


@pytest.mark.parametrize("paper", PAPERS_MM)
def test_a_page_holds_four_tarot_cards_nine_poker_cards_or_two_of_a6(ten, paper):
    assert [laid_out(ten, size=size, paper=paper)[0].cards for size in SIZES_MM] == [4, 9, 2]


def test_no_choice_of_options_puts_a_card_or_a_mark_off_the_page(ten):
    for size, paper, backs, bleed in product(SIZES_MM, PAPERS_MM, BACKS, (False, True)):
        made = laid_out(ten, size=size, paper=paper, backs=backs, bleed=bleed)
        assert sum(page.cards for page in made) == 10
        for page in made:
            assert not page_faults(page, margin=50 + 30 * bleed), (size, paper, backs, bleed)
            for mark in page.marks:
                assert 0 < mark.x < page.width and 0 < mark.y < page.height
            for x, y, text in page.marks_face.texts():
                assert x + text.width < page.width - 40 and y + text.size < page.height - 40


@pytest.mark.parametrize("size", SIZES_MM)
@pytest.mark.parametrize("bleed", [0, 3])
def test_for_a_print_shop_each_page_is_one_card(ten, size, bleed):
    pdf = printed(ten, size=size, one_a_page=True, bleed=bool(bleed))
    assert len(pdf.pages) == 10
    assert page_size(pdf.pages[9]) == pytest.approx([side + 2 * bleed for side in SIZES_MM[size]], abs=0.01)
    trim = pdf.pages[9].trimbox
    assert [float(side) * MM_A_POINT for side in (trim.width, trim.height)] == pytest.approx(
        SIZES_MM[size], abs=0.02
    )
    assert cards_on(pdf.pages[9], size) == [pytest.approx((bleed, bleed), abs=0.05)]
    assert "true size" not in text_of(pdf)


def test_bleed_runs_the_band_three_millimetres_past_the_cut(one):
    page = printed(one, bleed=True).pages[0]
    ((left, top),) = cards_on(page, "tarot")
    assert pytest.approx((left - 3, top - 3, 126), abs=0.05) in [box[:3] for box in rectangles(page)]


def test_the_ruler_is_as_long_as_it_says(one):
    (page,) = laid_out(one)
    assert words(page.marks_face) == "50 mm at true size"
    assert max(mark.to_x - mark.x for mark in page.marks if isinstance(mark, Line)) == 500


def test_cut_marks_line_up_with_the_cards_and_can_be_left_out(one):
    def uprights(page):
        return {m.x for m in page.marks if isinstance(m, Line) and m.x == m.to_x and m.y < page.spots[0].y}

    (page,) = laid_out(one)
    assert uprights(page) == {page.spots[0].x, page.spots[0].x + 1200}
    assert uprights(laid_out(one, cut_marks=False)[0]) == set()


@pytest.mark.parametrize(("size", "edge"), list(product(SIZES_MM, ("long-edge", "short-edge"))))
def test_each_back_lies_behind_its_own_front(ten, size, edge):
    made = laid_out(ten, size=size, backs=edge)
    for fronts, backs in zip(made[::2], made[1::2], strict=True):
        hinge_is_upright = (fronts.height > fronts.width) == (edge == "long-edge")
        for front, back in zip(fronts.spots, backs.spots, strict=True):
            x, y = back.x + back.face.width / 2, back.y + back.face.height / 2
            through = (backs.width - x, y) if hinge_is_upright else (x, backs.height - y)
            assert through == (front.x + front.face.width / 2, front.y + front.face.height / 2)
            assert back.turned != hinge_is_upright
            assert words(back.face).split()[:4] == words(front.face).split()[:4]  # "Dire Avenger Warrior #7"


def test_a_back_to_fold_over_hangs_upside_down_from_its_front(one):
    (page,) = laid_out(one, backs="fold")
    front, back = page.spots
    assert (back.x, back.y, back.turned) == (front.x, front.y + 700, True)


def test_long_text_takes_the_back_before_it_takes_another_card(one):
    story = Rule("saga", "Saga", "It fought at the gate and lived. " * 70 + "The end.")
    force = altered(one, replace(one.units[0], rules=(story,)))
    assert laid_out(force)[0].cards == 2
    fronts, backs = laid_out(force, backs="long-edge")
    assert fronts.cards == 1
    assert "The end." in words(backs.spots[0].face)


def test_in_duplex_each_sheet_has_its_own_leaf(one):
    made = laid_out(one, backs="long-edge", parts=("force-sheet", "reference", "tokens"))
    assert [len(page.spots) for page in made] == [1, 0, 1, 0, 1]


def colours(force, **options):
    image = page_image(laid_out(force, one_a_page=True, **options)[0], options.get("low_ink", False), dpi=40)
    return [image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height())]


def test_colour_has_the_forces_accent_and_low_ink_has_no_colour(one):
    force = replace(one, accent="#aa2200")
    bright, pale = colours(force), colours(force, low_ink=True)
    assert bright.count(QColor("#aa2200")) > len(bright) / 10
    assert all(colour.saturation() == 0 for colour in pale)
    assert sum(255 - c.lightness() for c in pale) < sum(255 - c.lightness() for c in bright) / 2


def test_a_pale_accent_gets_dark_lettering(one):
    image = page_image(laid_out(replace(one, accent="#ffe066"), one_a_page=True)[0], False, dpi=100)
    band = [image.pixelColor(x, y).lightness() for x in range(10, 250) for y in range(5, 40)]
    assert min(band) < 50
