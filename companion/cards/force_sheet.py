"""A whole force on one page."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from companion.cards import body
from companion.cards.flow import Group, Section
from companion.cards.shapes import SMALLEST, Box, Face, Line, Scale, Shape, Strip, tall
from companion.cards.sheets import Size, columns, flat, heading, sheet
from companion.cards.text import LEADING, Run, block, caps, dotted, ems, wrap
from companion.cards.tracks import track_strips
from companion.rules.showing.card import Card, Stat, WeaponLine
from companion.rules.showing.panel import Tag
from companion.rules.words import tr

_FEW_STATS = 5  # so many stand beside the name, and more get a table
_MOST_IN_FULL = 30  # no more units than this go into two columns


@lru_cache(maxsize=16)
def force_sheet(
    name: str, subtitle: str, cards: tuple[Card, ...], rule_cards: tuple[Card, ...], size: Size
) -> tuple[Face, ...]:
    """A larger force gives up its ploys, then the text of its units' rules, then its boxes and tables."""
    own = {tr("Rules"): _unit_rules(cards)}
    ploys = {tr("Ploys, rules and equipment"): [_with_terms(card) for card in rule_cards]}

    @lru_cache
    def units(em: int, count: int = 2, brief: bool = False) -> Section:
        width, pitch = columns(size[0], count)
        entries = [_entry(card, width, Scale(em), brief) for card in cards]
        keep = min(max(map(tall, entries)), size[1] / 2)
        return Section(entries, (0.5 if brief else 0.9) * em, columns=count, pitch=pitch, keep=keep)

    def rules(title: str, texts: Sequence[Tag], em: int) -> list[Section]:
        width, pitch = columns(size[0], 2)
        paragraphs = [body.paragraph(tag, width, Scale(em)) for tag in texts]
        return [
            Section([heading(title, size[0], Scale(em))] if texts else [], before=1.2 * em),
            Section(paragraphs, 0.3 * em, 0.2 * em, 2, pitch, keep=6 * em),
        ]

    def attempts() -> Iterator[list[Section]]:
        if len(cards) <= _MOST_IN_FULL:
            yield from in_full()
            yield [units(SMALLEST, 2, True)]
        yield [units(SMALLEST, 3, True)]

    def in_full() -> Iterator[list[Section]]:
        # Estimates from the smallest size save laying out those that are far too large.
        least = sum(map(tall, units(SMALLEST).groups)) / 2 / SMALLEST
        sizes = [em for em in (36, 32, 28, 25, SMALLEST) if least * em < size[1]]
        for texts in (own | ploys, own):
            letters = sum(len(tag.text) for each in texts.values() for tag in each)
            for em in sizes:
                if em > SMALLEST and least * em + letters * 0.5 * em * em / size[0] < size[1]:
                    yield [units(em), *(s for title, each in texts.items() for s in rules(title, each, em))]
        for em in sizes:
            yield [units(em)]

    return sheet(name, subtitle, cards[0].accent, size, attempts())


def _unit_rules(cards: Sequence[Card]) -> list[Tag]:
    """Each once. Where units mean different things by one name, each meaning says whose it is."""
    meanings: dict[str, dict[str, list[str]]] = {}
    for card in cards:
        own = {tag.name: tag.text for tag in (*card.abilities, *body.useful_reminders(card)) if tag.text}
        for name, text in own.items():
            meanings.setdefault(name, {}).setdefault(text, []).append(card.title)
    return [
        Tag(f"{name} ({', '.join(units)})" if len(texts) > 1 else name, text)
        for name, texts in meanings.items()
        for text, units in texts.items()
    ]


def _with_terms(card: Card) -> Tag:
    """A ploy or the like, with what it costs, who may use it and any weapon that it grants."""
    costs = [f"{stat.value} {stat.label}" for line in card.profiles for stat in line.stats]
    terms = ", ".join([*costs, *(keyword.title() for keyword in card.keywords)])
    weapons = "".join(run.text for weapon in card.weapons for run in _in_a_line(weapon))
    return Tag(f"{card.title} ({terms})" if terms else card.title, f"{card.text} {weapons}".strip())


def _entry(card: Card, width: float, scale: Scale, brief: bool) -> Group:
    single = len(card.profiles) == 1 and len(card.profiles[0].stats) <= _FEW_STATS
    beside = card.profiles[0].stats if single else ()
    if sum(_stat_width(stat, scale) for stat in beside) > width * 0.6:
        beside = ()
    strips = _name(card.title, beside, width, scale)
    for table in [] if beside else body.profile_tables(card.profiles, width, scale, large=False):
        strips += flat(table)
    if card.weapons and not brief:
        strips += flat(body.weapon_table(card.weapons, width, scale, 0.06))
    strips.append(Strip(0.2 * scale.em, []))
    if brief:
        strips += wrap([run for weapon in card.weapons for run in _in_a_line(weapon)], scale.small, width)
    counts = [f"{track.label} {track.boxes}" for track in card.tracks if brief and len(card.tracks) <= 2]
    strips += wrap(body.rule_names(card.abilities, scale, True), scale.small, width)
    strips += wrap([Run(dotted(*counts, *card.notes, *card.caveats), ink="quiet")], scale.small, width)
    boxes = [] if brief else track_strips(card.tracks, width, scale, tight=True)
    return strips + [Strip(0.15 * scale.em, [])] * bool(boxes) + boxes


def _stat_width(stat: Stat, scale: Scale) -> float:
    label, value = ems(caps(stat.label)) * scale.size(0.7), ems(stat.value, True) * scale.size(1.2)
    return max(label, value, 1.6 * scale.em) + 0.6 * scale.em


def _name(title: str, stats: Sequence[Stat], width: float, scale: Scale) -> Group:
    """A pale bar with the unit's name, and its stats if they are few."""
    em, label, value = scale.em, scale.size(0.7), scale.size(1.2)
    x = width - sum(_stat_width(stat, scale) for stat in stats)
    name, size, room = [Run(title, True)], scale.size(1.15), x - 0.8 * em
    lines = wrap(name, size, room)
    if len(lines) > 3:
        return [*wrap(name, size, width), *_name("", stats, width, scale)]
    figures = (label + value) * 1.1 if stats else 0
    height = max(tall(lines), figures) + 0.3 * em
    shapes: list[Shape] = [Box(0, 0, width, height, "tint"), Line(0, height, width, height, 3, "accent")]
    shapes += block(name, size, room, 0.4 * em, (height - tall(lines)) / 2).shapes
    top = (height - figures) / 2 - 0.04 * em
    for stat in stats:
        each = _stat_width(stat, scale)
        shapes += block([Run(caps(stat.label), ink="quiet")], label, each, x, top, 0.5).shapes
        shapes += block([Run(stat.value, True)], value, each, x, top + label * LEADING - 3, 0.5).shapes
        x += each
    return [Strip(height + 0.1 * em, shapes)]


def _in_a_line(weapon: WeaponLine) -> list[Run]:
    facts = ", ".join([*(f"{s.label} {s.value}" for s in weapon.stats), *(tag.name for tag in weapon.rules)])
    return [Run(f"{weapon.name} ", True), Run(f"({facts}) " if facts else "")]
