import pytest

from companion.rules.words import listed, number_in, plural, slug, tr


@pytest.mark.parametrize("name", ["Éclat d’Or", "eclat d'or", " ECLAT\u00a0D`OR ", "E\u0301clat-dOr"])
def test_names_match_through_accents_case_and_quotes(name):
    assert slug(name) == "eclat-dor"


def test_braces_in_a_name_are_not_read_as_a_template():
    assert tr("{player} concedes.", player="{0} {player}") == "{0} {player} concedes."


def test_counts_and_lists_read_as_english():
    assert [plural(n, "{n} hit", "{n} hits") for n in (0, 1, 2)] == ["0 hits", "1 hit", "2 hits"]
    assert [listed(names) for names in ("", "A", "AB", "ABC")] == ["", "A", "A and B", "A, B and C"]


@pytest.mark.parametrize(("printed", "number"), [("3+", 3), ('7"', 7), ("−1", -1), ("-", None), ("", None)])
def test_the_figure_in_a_printed_stat(printed, number):
    assert number_in(printed) == number
