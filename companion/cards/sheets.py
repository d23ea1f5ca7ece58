"""Whole pages: a force at a glance, a game's reference, and tokens to cut out."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from companion.cards import body
from companion.cards.flow import Group, Section, least_height, pour
from companion.cards.grid import Column, Row, grid
from companion.cards.header import header
from companion.cards.shapes import MM, SMALLEST, Box, Face, Icon, Line, Placed, Scale, Shape, Strip, tall
from companion.cards.text import Run, block, caps, longest_word, natural_width, wrap
from companion.cards.tracks import track_strips
from companion.rules.card import Card, Token
from companion.rules.panel import Tag
from companion.rules.views import Topic

_GUTTER = 5 * MM
_TOKEN = 20 * MM

Size = tuple[float, float]


def _sheets(
    title: str, subtitle: str, accent: str, size: Size, ems: Iterable[int], fill: Callable[[Scale], Section]
) -> tuple[Face, ...]:
    """At the largest of `ems` that keeps to one page; failing that, on more pages at the last."""
    width, height = size
    head = header(title, subtitle, width, Scale(34))
    top = head.strip.height + 3 * MM
    room = height - top
    whole = [wrap([Run(text)], SMALLEST, width) for text in head.cut]
    *larger, last = ems
    for em in (*larger, last):
        sections = [Section(whole), fill(Scale(em))]
        if em == last or least_height(sections) <= room:
            poured = pour(sections, room, lambda: room)
            if len(poured) == 1:
                break
    return tuple(
        Face(
            width,
            height,
            [Placed(0, 0, head.strip), *(Placed(p.x, p.y + top, p.strip) for p in page.parts)],
            accent,
        )
        for page in poured
    )


def _columns(width: float, count: int) -> tuple[float, float]:
    """A column's width, and the pitch."""
    pitch = (width + _GUTTER) / count
    return pitch - _GUTTER, pitch


def _flat(section: Section) -> Group:
    return [*section.heads, *(strip for group in section.groups for strip in group)] if section.groups else []


@lru_cache(maxsize=16)
def force_sheet(name: str, subtitle: str, cards: tuple[Card, ...], size: Size) -> tuple[Face, ...]:
    """Every unit's figures and boxes, then the text of their rules if the page has room for it."""
    width, pitch = _columns(size[0], 2)
    tags = {tag.name: tag for card in cards for tag in (*card.abilities, *card.reminders) if tag.text}

    @lru_cache
    def entries(scale: Scale) -> list[Group]:
        return [_entry(card, width, scale) for card in cards]

    def fill(scale: Scale, explained: Sequence[Tag] = ()) -> Section:
        rules = [strip for tag in explained for strip in body.paragraph(tag, width, scale, "quiet")]
        keep = min(max(map(tall, entries(scale))), size[1] / 2)
        return Section([*entries(scale), rules], 0.9 * scale.em, columns=2, pitch=pitch, keep=keep)

    accent = cards[0].accent
    full = _sheets(name, subtitle, accent, size, (32, 28, 25), lambda s: fill(s, list(tags.values())))
    return full if len(full) == 1 else _sheets(name, subtitle, accent, size, (32, 28, 25, SMALLEST), fill)


def _entry(card: Card, width: float, scale: Scale) -> Group:
    em = scale.em
    few = card.profiles[0].stats if len(card.profiles) == 1 and len(card.profiles[0].stats) <= 5 else ()
    figures = [run for s in few for run in (Run(f" {caps(s.label)} ", ink="quiet"), Run(f"{s.value} ", True))]
    name = [Run(card.title, True)]
    strips = wrap(name, scale.size(1.15), width)
    if strips and natural_width(name, scale.size(1.15)) + natural_width(figures, em) + em <= width:
        strips[-1].shapes.extend(block(figures, em, width, y=0.13 * em, align=1).shapes)
    else:
        strips += wrap(figures, em, width)
    strips.append(Strip(0.2 * em, [Line(0, 0.1 * em, width, 0.1 * em, 3, "accent")]))
    for table in [] if few else body.profile_tables(card.profiles, width, scale, large=False):
        strips += _flat(table)
    if card.weapons:
        strips += _flat(body.weapon_table(card.weapons, width, scale, 0.05))
    strips.append(Strip(0.15 * em, []))
    strips += wrap(body.rule_names(card.abilities, scale, True), scale.small, width)
    strips += wrap([Run(" · ".join(card.notes), ink="quiet")], scale.small, width)
    return strips + track_strips(card.tracks, width, scale, tight=True)


@lru_cache(maxsize=8)
def reference_sheet(name: str, subtitle: str, topics: tuple[Topic, ...], size: Size) -> tuple[Face, ...]:
    width, pitch = _columns(size[0], 2)
    grouped: dict[str, list[Topic]] = {}
    for topic in topics:
        grouped.setdefault(topic.group, []).append(topic)

    def fill(scale: Scale) -> Section:
        em = scale.em
        groups: list[Group] = []
        for heading, members in grouped.items():
            first, *rest = (_topic(topic, width, scale) for topic in members)
            title = wrap([Run(heading, True)], scale.size(1.25), width, y=0.3 * em)
            rule = [Strip(0.6 * em, [Line(0, 0.35 * em, width, 0.35 * em, 3, "accent")])] if title else []
            groups += [[*title, *rule, *first], *rest]
        return Section(groups, 0.35 * em, columns=2, pitch=pitch, keep=size[1] / 2)

    return _sheets(name, subtitle, "", size, range(36, SMALLEST - 1, -2), fill)


def _topic(topic: Topic, width: float, scale: Scale) -> Group:
    strips = body.paragraph(Tag(topic.name, topic.text), width, scale)
    if chart := topic.chart:
        count = max(len(chart.heads), *map(len, chart.rows), 1)
        heads, *rows = ((*row, *[""] * (count - len(row))) for row in (chart.heads, *chart.rows))
        short = [all(len(row[index]) <= 7 for row in rows) for index in range(count)]
        columns = [Column(head, centred, 0.94) for head, centred in zip(heads, short, strict=True)]
        cells = [Row([[Run(text, index == 0)] for index, text in enumerate(row)]) for row in rows]
        strips += [*_flat(grid(columns, cells, width, scale, 0.06)), Strip(0.2 * scale.em, [])]
    return strips


@lru_cache(maxsize=8)
def token_sheet(
    name: str, subtitle: str, accent: str, tokens: tuple[Token, ...], size: Size
) -> tuple[Face, ...]:
    def fill(_: Scale) -> Section:
        rows: list[Group] = []
        x = size[0]
        for token in tokens:
            disc = _token(token, size[0])
            for _copy in range(token.copies):
                if x + disc.height > size[0]:
                    rows.append([])
                    x = 0
                rows[-1] = [_beside(rows[-1], _token(token, size[0], x))]
                x += disc.height + 3 * MM
        return Section(rows, 3 * MM)

    return _sheets(name, subtitle, accent, size, (SMALLEST,), fill)


def _beside(row: Group, token: Strip) -> Strip:
    return Strip(
        max(tall(row), token.height), [*(shape for strip in row for shape in strip.shapes), *token.shapes]
    )


def _token(token: Token, widest: float, x: float = 0) -> Strip:
    """20 mm across, or more if its name needs it."""
    name, size, across = [Run(token.name, True)], 24, float(_TOKEN)
    while across < widest / 2 and (
        longest_word(name, size) > across * 0.7 or block(name, size, across * 0.7).height > across * 0.3
    ):
        across += 2.5 * MM
    words = block(name, size, across * 0.7).height
    icon = across * (0.44 if words < across * 0.2 else 0.36)
    top = (across - icon - words) / 2 - across * 0.02
    shapes: list[Shape] = [
        Box(x + 4, 4, across - 8, across - 8, "accent", across / 2 - 4, 8),
        *([Icon(x + (across - icon) / 2, top, icon, token.icon)] if token.icon else []),
        *block(name, size, across * 0.7, x + across * 0.15, top + icon + 3, 0.5).shapes,
    ]
    return Strip(across, shapes)
