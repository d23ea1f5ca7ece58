"""Tables: stat lines, weapons and charts."""

from collections.abc import Sequence

from msgspec import Struct

from companion.cards.flow import Group, Section
from companion.cards.shapes import Box, Icon, Line, Scale, Strip
from companion.cards.text import LEADING, Run, joined, longest_word, natural_width, wrap

Cell = Sequence[Run]

_MOST_LINES = 8  # a taller row may be split between cards
_LONGEST_HEAD = 40


class Column(Struct, frozen=True):
    head: str
    centred: bool = True
    size: float = 1  # times the body text


class Row(Struct, frozen=True):
    cells: Sequence[Cell]
    icon: str = ""


def grid(
    columns: Sequence[Column],
    rows: Sequence[Row],
    width: float,
    scale: Scale,
    padding: float,
    tinted: bool = False,
) -> Section | None:
    """None where the columns cannot stand side by side without breaking words."""
    em = scale.em
    indent = 1.25 * em if any(row.icon for row in rows) else 0.4 * em * tinted
    gap = min(0.6 * em, width / len(columns) / 6)
    heads = Row([[Run(column.head, True, "quiet")] for column in columns])
    sizes = [scale.size(column.size) for column in columns]
    widths = _widths(
        columns, heads, rows, sizes, width - indent - 0.4 * em * tinted - gap * (len(columns) - 1), scale
    )
    if widths is None:
        return None

    def strips(row: Row, sizes: Sequence[int], pad: float) -> Group:
        cells, x = [], indent
        for column, cell, size, room in zip(columns, row.cells, sizes, widths, strict=True):
            drop = (max(sizes) - size) * LEADING / 2
            cells.append(wrap(cell, size, room, x, pad + drop, 0.5 * column.centred))
            x += room + gap
        lines = max(1, *map(len, cells))
        if lines > _MOST_LINES:
            made = [
                Strip(max(sizes) * LEADING, [s for cell in cells if n < len(cell) for s in cell[n].shapes])
                for n in range(lines)
            ]
        else:
            whole = [joined(cell) for cell in cells]
            height = max(max(sizes) * LEADING, *(cell.height for cell in whole))
            made = [Strip(height, [shape for cell in whole for shape in cell.shapes])]
        if row.icon:
            made[0].shapes.append(Icon(0, pad + 0.14 * em, 0.95 * em, row.icon))
        foot = made[-1].height + 2 * pad
        made[-1] = Strip(foot, [*made[-1].shapes, Line(0, foot, width, foot, scale.hairline)])
        for strip in made if tinted and row is not heads else ():
            top = scale.hairline / 2
            strip.shapes.insert(0, Box(0, top, width, strip.height - top, "tint"))
        return made

    titled = any(column.head for column in columns)
    return Section(
        [strips(row, sizes, padding * em) for row in rows],
        before=0.35 * em,
        heads=strips(heads, [scale.small] * len(columns), 0.12 * em) if titled else [],
    )


def _widths(
    columns: Sequence[Column], heads: Row, rows: Sequence[Row], sizes: list[int], room: float, scale: Scale
) -> list[float] | None:
    wanted, needed = [], []
    for index, size in enumerate(sizes):
        cells = [(heads.cells[index], scale.small), *((row.cells[index], size) for row in rows)]
        wanted.append(max(size, *(natural_width(*cell) for cell in cells)))
        needed.append(max(size, *(longest_word(*cell) for cell in cells)))
    if sum(needed) > room or any(len(column.head) > _LONGEST_HEAD for column in columns):
        return None
    if sum(wanted) <= room:
        return _spread(columns, wanted, room - sum(wanted), scale.em)
    # Narrow columns get all that they want, and the wide ones share what is left.
    widths, spare = list(needed), room - sum(needed)
    order = sorted(range(len(columns)), key=lambda index: wanted[index] - needed[index])
    for place, index in enumerate(order):
        more = min(wanted[index] - needed[index], spare / (len(order) - place))
        widths[index] += more
        spare -= more
    return widths


def _spread(columns: Sequence[Column], widths: list[float], spare: float, em: int) -> list[float]:
    figures = [index for index, column in enumerate(columns) if column.centred]
    words = [index for index, column in enumerate(columns) if not column.centred]
    if figures:
        widest = max(widths[index] for index in figures)
        levelling = sum(widest - widths[index] for index in figures)
        if levelling <= spare and (widest < 3 * em or not words):
            widths = [widest if index in figures else width for index, width in enumerate(widths)]
            spare -= levelling
        each = min(spare * 0.7 / len(figures), 1.1 * em) if words else spare / len(figures)
        widths = [width + each * (index in figures) for index, width in enumerate(widths)]
        spare -= each * len(figures)
    return [width + (spare / len(words) if index in words else 0) for index, width in enumerate(widths)]


def sentences(columns: Sequence[Column], rows: Sequence[Row], width: float, scale: Scale) -> Section:
    """A table as running text, which fits any width."""
    return Section([_sentence(columns, row, width, scale) for row in rows], 0.25 * scale.em, 0.4 * scale.em)


def _sentence(columns: Sequence[Column], row: Row, width: float, scale: Scale) -> Group:
    runs: list[Run] = []
    for column, cell in zip(columns, row.cells, strict=True):
        if cell:
            runs += [Run(f"{'  ·  ' if runs else ''}{column.head} ", ink="quiet"), *cell]
    return wrap(runs, scale.em, width)
