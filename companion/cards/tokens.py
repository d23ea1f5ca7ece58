"""A page of tokens to cut out."""

from functools import lru_cache

from companion.cards.flow import Group, Section
from companion.cards.shapes import MM, Box, Face, Icon, Ink, Shape, Strip
from companion.cards.sheets import Size, sheet
from companion.cards.text import Run, block, longest_word
from companion.rules.showing.card import Token

_USUAL = 20 * MM
_GAP = 3 * MM
_LETTERS = 24
_WORDS_ACROSS = 0.7  # of the disc


@lru_cache(maxsize=8)
def token_sheet(
    name: str, subtitle: str, accent: str, tokens: tuple[Token, ...], size: Size
) -> tuple[Face, ...]:
    rows: list[list[tuple[Token, bool, float, float]]] = []
    x = size[0]
    for index, token in enumerate(tokens):
        across = _diameter(token, size[0] / 2)
        for _ in range(token.copies):
            if x + across > size[0]:
                rows.append([])
                x = 0
            rows[-1].append((token, index % 2 == 0, x, across))
            x += across + _GAP
    groups: list[Group] = [
        [Strip(max(across for *_, across in row), [shape for each in row for shape in _disc(*each)])]
        for row in rows
    ]
    return sheet(name, subtitle, accent, size, [[Section(groups, _GAP)]])


def _diameter(token: Token, most: float) -> float:
    """The usual, or more if its name needs it."""
    name, across = [Run(token.name, True)], float(_USUAL)
    while across < most and (
        longest_word(name, _LETTERS) > across * _WORDS_ACROSS
        or block(name, _LETTERS, across * _WORDS_ACROSS).height > across * 0.3
    ):
        across += 2.5 * MM
    return across


def _disc(token: Token, dark: bool, x: float, across: float) -> list[Shape]:
    """Dark and pale kinds take turns, so that a pair such as the two orders differ from across the table."""
    ink: Ink = "on_band" if dark else "text"
    name, room = [Run(token.name, True, ink)], across * _WORDS_ACROSS
    words = block(name, _LETTERS, room).height
    icon = across * (0.44 if words < across * 0.2 else 0.36) if token.icon else 0
    top = (across - icon - words) / 2 - across * 0.02
    return [
        Box(x + 4, 4, across - 8, across - 8, "band" if dark else "tint", across / 2 - 4),
        Box(x + 4, 4, across - 8, across - 8, "accent", across / 2 - 4, 8),
        *([Icon(x + (across - icon) / 2, top, icon, token.icon, ink)] if icon else []),
        *block(name, _LETTERS, room, x + (across - room) / 2, top + icon + 3, 0.5).shapes,
    ]
