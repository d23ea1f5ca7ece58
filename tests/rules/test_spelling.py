import pytest

from companion.rules.spelling import closest

KNOWN = ("killing-blow", "fear", "hatred", "heavy-armour", "eclat", "strike-first", "strike-fast")


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("KILLING  BLOW", "killing-blow"),
        ("Killingblows", "killing-blow"),
        ("Kiling Blow", "killing-blow"),
        ("Hatrde", "hatred"),
        ("Heavy armor", "heavy-armour"),
        ("Éclat", "eclat"),
        ("Gear", None),  # a short name gets no allowance
        ("Kiling Blo", None),  # two slips
        ("Strike fist", None),  # one slip from two rules
        ("", None),
    ],
)
def test_a_name_is_found_through_one_slip_and_never_by_a_guess_between_two(typed, found):
    assert closest(typed, KNOWN) == found
