"""The band across the top of a card: its name, and its stats where they are few."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from companion.cards.shapes import Box, Line, Photo, Scale, Shape, Strip
from companion.cards.text import LEADING, Run, block, caps, ems, natural_width, shortened
from companion.rules.showing.card import Card, Stat

_MOST_STATS = 5


class Header(Struct, frozen=True):
    strip: Strip
    cut: tuple[str, ...]  # what was too long for the band, and belongs in the body


def margin(scale: Scale) -> float:
    """On paper, enough for an unsteady cut."""
    return scale.em if scale.screen else 34


def band_stats(card: Card, width: float, scale: Scale) -> tuple[Stat, ...]:
    """The stats that stand in the band, if they leave the name half of it."""
    stats = card.profiles[0].stats if len(card.profiles) == 1 else ()
    fits = len(stats) <= _MOST_STATS and sum(_stat_widths(stats, scale)) <= width * 0.52
    return stats if fits else ()


def _stat_widths(stats: Sequence[Stat], scale: Scale) -> list[float]:
    label, value = scale.size(0.74), scale.size(1.9)
    return [
        max(ems(caps(stat.label)) * label, ems(stat.value, True) * value, 2.4 * scale.em) + 1.1 * scale.em
        for stat in stats
    ]


@lru_cache(maxsize=64)
def header(
    title: str,
    subtitle: str,
    width: float,
    scale: Scale,
    stats: tuple[Stat, ...] = (),
    photo: str = "",
    tight: bool = False,
) -> Header:
    em, edge = scale.em, margin(scale)
    widths = _stat_widths(stats, scale)
    right = width - (sum(widths) + edge * 0.5 if stats else edge)
    picture = 5.2 * em if photo else 0
    left = picture + (0.6 * em if photo else edge)
    room = right - left - (0.4 * em if stats else 0)
    size = _title_size(title, room, scale)
    name, below = shortened(title, size, room, 2, True), shortened(subtitle, scale.small, room, 2)
    name_runs, below_runs = [Run(name, True, "on_band")], [Run(below, ink="on_band")]
    name_height = block(name_runs, size, room).height
    both = natural_width(name_runs, size) + em + natural_width(below_runs, scale.small)
    beside = tight and name_height > 0 and not (stats or photo) and both <= room and "\n" not in name + below
    words = name_height + (0 if beside else block(below_runs, scale.small, room).height)
    figures = (scale.size(0.74) + scale.size(1.9)) * 1.1 if stats else 0
    over, under = (0.55 * em, 0.55 * em) if scale.screen else (22, 0.42 * em)
    height = max(max(words, figures) + over + under, picture)
    middle = (height + over - under) / 2

    shapes: list[Shape] = [Box(0, 0, width, height, "band", bleeds=True)]
    if photo:
        inset = 0 if scale.screen else 16
        shapes.append(Photo(inset * 1.5, inset * 1.5, picture - inset * 1.5, height - inset * 2.2, photo))
    shapes += block(name_runs, size, room, left, middle - words / 2).shapes
    drop = (size - scale.small) * 0.94 if beside else name_height
    shapes += block(below_runs, scale.small, room, left, middle - words / 2 + drop, beside).shapes
    x = right
    for stat, each in zip(stats, widths, strict=True):
        shapes += _stat(stat, x, middle - figures / 2, each, figures, scale)
        x += each
    shapes.append(Line(0, height, width, height, 2 * scale.hairline, "accent"))
    cut = tuple(whole for whole, shown in ((title, name), (subtitle, below)) if whole != shown)
    return Header(Strip(height, shapes), cut)


def _title_size(title: str, room: float, scale: Scale) -> int:
    """One line if that leaves it large enough, and otherwise two."""
    one_line = int(room / max(natural_width([Run(title, True)], 1), 1))
    return min(one_line, scale.size(1.75)) if one_line >= scale.size(1.2) else scale.size(1.2)


def _stat(stat: Stat, x: float, y: float, width: float, height: float, scale: Scale) -> list[Shape]:
    label, value = scale.size(0.74), scale.size(1.9)
    top = y + label * LEADING - value * 0.08
    shapes: list[Shape] = [Line(x, y, x, y + height, scale.hairline, "band_line")]
    if stat.working:
        inset = 0.3 * scale.em
        shapes.append(Box(x + inset, top + value * 0.12, width - 2 * inset, value * 1.04, "changed", inset))
    shapes += block([Run(caps(stat.label), ink="on_band")], label, width, x, y, 0.5).shapes
    figure = Run(stat.value, True, "paper" if stat.working else "on_band")
    return shapes + block([figure], value, width, x, top, 0.5).shapes
