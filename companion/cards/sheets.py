"""What whole pages share, and a game's one-page reference."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from companion.cards import body
from companion.cards.flow import Group, Section, least_height, pour
from companion.cards.grid import Column, Row, grid, sentences
from companion.cards.header import header
from companion.cards.shapes import MM, SMALLEST, Face, Line, Placed, Scale, Strip
from companion.cards.text import Run, wrap
from companion.rules.showing.panel import Tag
from companion.rules.showing.views import Chart, Topic

_GUTTER = 5 * MM
_BAND = Scale(34)

Size = tuple[float, float]


def sheet(
    title: str, subtitle: str, accent: str, size: Size, attempts: Iterable[list[Section]], run_on: bool = True
) -> tuple[Face, ...]:
    """The first of the attempts that keeps to one page; failing that, the last one runs on if it may."""
    width, height = size
    head = header(title, subtitle, width, _BAND)
    top = head.strip.height + 3 * MM
    room = height - top
    whole = Section([wrap([Run(text)], SMALLEST, width) for text in head.cut])
    for attempt in attempts:
        sections = [whole, *attempt]
        if least_height(sections) <= room and len(pour(sections, room, lambda: room, even=False)) == 1:
            break
    else:
        if not run_on:
            return ()
    poured = pour(sections, room, lambda: room)
    return tuple(
        Face(
            width,
            height,
            [Placed(0, 0, head.strip), *(Placed(p.x, p.y + top, p.strip) for p in page.parts)],
            accent,
        )
        for page in poured
    )


def columns(width: float, count: int) -> tuple[float, float]:
    """A column's width, and the pitch."""
    pitch = (width + _GUTTER) / count
    return pitch - _GUTTER, pitch


def flat(section: Section) -> Group:
    """A table as one group."""
    return [*section.heads, *(strip for group in section.groups for strip in group)] if section.groups else []


def heading(text: str, width: float, scale: Scale) -> Group:
    em = scale.em
    title = wrap([Run(text, True)], scale.size(1.25), width)
    return [*title, Strip(0.45 * em, [Line(0, 0.15 * em, width, 0.15 * em, 3, "accent")])] if title else []


@lru_cache(maxsize=8)
def reference_sheet(
    name: str, subtitle: str, accent: str, topics: tuple[Topic, ...], size: Size
) -> tuple[Face, ...]:
    width, pitch = columns(size[0], 2)
    grouped: dict[str, list[Topic]] = {}
    for topic in topics:
        grouped.setdefault(topic.group, []).append(topic)

    def attempts() -> Iterator[list[Section]]:
        for em in (40, 36, 33, 30, 28, 26, 24, SMALLEST):
            scale = Scale(em)
            groups: list[Group] = []
            for title, members in grouped.items():
                first, *rest = (_topic(topic, width, scale) for topic in members)
                groups += [[Strip(0.3 * em, []), *heading(title, width, scale), *first], *rest]
            yield [Section(groups, 0.35 * em, columns=2, pitch=pitch, keep=size[1] / 2)]

    return sheet(name, subtitle, accent, size, attempts())


def _topic(topic: Topic, width: float, scale: Scale) -> Group:
    name = "" if topic.name == topic.group else topic.name
    listed = "\n" in topic.text  # its steps begin under the name, not beside it
    strips = body.paragraph(Tag(name, "\n" * listed + topic.text), width, scale)
    return [*strips, *_chart(topic.chart, width, scale), Strip(0.2 * scale.em, [])] if topic.chart else strips


def _chart(chart: Chart, width: float, scale: Scale) -> Group:
    count = max(len(chart.heads), *map(len, chart.rows), 1)
    heads, *rows = ((*row, *[""] * (count - len(row))) for row in (chart.heads, *chart.rows))
    short = [all(len(row[index]) <= 7 for row in rows) for index in range(count)]
    cols = [Column(head, centred, 0.94) for head, centred in zip(heads, short, strict=True)]
    cells = [Row([[Run(text, index == 0)] for index, text in enumerate(row)]) for row in rows]
    return flat(grid(cols, cells, width, scale, 0.06) or sentences(cols, cells, width, scale))
