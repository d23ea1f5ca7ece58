"""Where everything on a card goes. The screen takes the height that it needs; paper takes more faces."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import inf

from companion.cards import body
from companion.cards.flow import Group, Poured, Section, least_height, pour
from companion.cards.header import band_stats, header, margin
from companion.cards.shapes import SMALLEST, Box, Face, Photo, Placed, Scale, Shape, Strip, stack, tall
from companion.cards.text import Run, block, natural_width, shortened, wrap
from companion.cards.tracks import track_strips
from companion.rules.card import Card
from companion.rules.words import tr

_COMFORTABLE = 24  # reminders are left out before the text shrinks below this


class _Draft:
    """A card's parts at one size of text."""

    def __init__(self, card: Card, width: float, height: float, scale: Scale) -> None:
        self.card, self.width, self.height, self.scale = card, width, height, scale
        self.edge = margin(scale)
        self.inner = inner = width - 2 * self.edge
        self.gap = 0.45 * scale.em
        stats = band_stats(card, width, scale)
        self.head = header(card.title, card.subtitle, width, scale, stats, card.photo)
        self.tables = [] if stats else body.profile_tables(card.profiles, inner, scale)
        self.tables.append(body.workings(card.profiles, inner, scale))
        if card.weapons:
            padding = 0.26 if scale.screen or scale.em > _COMFORTABLE + 2 else 0.14
            self.tables.append(body.weapon_table(card.weapons, inner, scale, padding))

        tracks = track_strips(card.tracks, inner, scale, tight=not scale.screen and scale.em == SMALLEST)
        footer = self._footer()
        # The foot of the front holds these, unless they would crowd out the rest.
        self.late = [
            strips for strips, share in ((tracks, 0.42), (footer, 0.16)) if tall(strips) > height * share
        ]
        spacer = [Strip(0.25 * scale.em, [])] if tracks and footer else []
        self.foot = [s for strips in (tracks, spacer, footer) if strips not in self.late for s in strips]
        self.bottom = height - self.edge * 0.75
        self.room = self.bottom - tall(self.foot) - self.head.strip.height - 2 * self.gap

        self.columns = 2 if card.profiles and inner > 34 * scale.em else 1
        self.pitch = (inner + scale.em) / self.columns

    @cached_property
    def rules(self) -> list[Group]:
        return body.rule_groups(self.card, self.head.cut, self.pitch - self.scale.em, self.scale)

    @cached_property
    def reminders(self) -> list[Group]:
        width = self.pitch - self.scale.em
        return [body.paragraph(tag, width, self.scale, "quiet") for tag in body.useful_reminders(self.card)]

    def sections(self, reminders: Sequence[Group]) -> list[Section]:
        em = self.scale.em
        text = Section(
            [*self.rules, *reminders], 0.24 * em, 0.5 * em, self.columns, self.pitch, keep=4.8 * em
        )
        return [*self.tables, text, Section(self.late, 0.3 * em, 0.5 * em)]

    def poured(self, reminders: Sequence[Group], most: float = inf) -> list[Poured] | None:
        """None if it takes more than `most` faces."""
        if most == 1 and least_height(self.tables) > self.room:
            return None
        sections = self.sections(reminders)
        if most == 1 and least_height(sections) > self.room:
            return None
        faces = pour(sections, self.room, lambda: self._later_room)
        return faces if len(faces) <= most else None

    def filled(self, most: int) -> list[Poured] | None:
        """With as many of the reminders as there is room for."""
        best = self.poured([], most)
        kept: list[Group] = []
        for reminder in self.reminders if best else ():
            if fuller := self.poured([*kept, reminder], most):
                best = fuller
                kept.append(reminder)
        return best

    def faces(self, poured: list[Poured]) -> tuple[Face, ...]:
        made = []
        for number, each in enumerate(poured, 1):
            head = self.head.strip if number == 1 else self._later_head(number, len(poured))
            top = head.height + self.gap
            parts = [Placed(0, 0, head), *(Placed(p.x + self.edge, p.y + top, p.strip) for p in each.parts)]
            if number == 1:
                parts += stack(self.edge, self.bottom - tall(self.foot), self.foot)
            made.append(Face(self.width, self.height, parts, self.card.accent))
        return tuple(made)

    @cached_property
    def _later_room(self) -> float:
        return self.bottom - self._later_head(2, 2).height - self.gap

    def _later_head(self, number: int, count: int) -> Strip:
        size, small = self.scale.size(1.2), self.scale.small
        room = self.inner - 9 * small
        title = Run(shortened(self.card.title, size, room, 1, True), True, "on_band")
        place = Run(tr("{number} of {count}", number=number, count=count), ink="on_band")
        shapes: list[Shape] = [
            Box(0, 0, self.width, size * 1.2 + 34, "band", bleeds=True),
            *block([title], size, room, self.edge, 22).shapes,
            *block([place], small, 8 * small, self.edge + room + small, 22 + (size - small) * 0.8, 1).shapes,
        ]
        return Strip(size * 1.2 + 34, shapes)

    def _footer(self) -> list[Strip]:
        card, size = self.card, self.scale.size(0.76)
        tags = (*card.abilities, *(tag for weapon in card.weapons for tag in weapon.rules))
        legend = self.scale.screen and not all(tag.applied for tag in tags)
        note = tr("{mark} not applied by the app", mark=body.NOT_APPLIED) if legend else ""
        keywords = [Run(", ".join(card.keywords).upper(), ink="quiet")]
        source = [Run(" · ".join(filter(None, (note, card.footer))), ink="quiet")]
        lines = wrap(keywords, size, self.inner)
        dated = wrap(source, size, self.inner, align=1)
        *_, last = [0.0] + [x + text.width for x, _, text in Face(0, 0, stack(0, 0, lines[-1:])).texts()]
        if lines and dated and last + size + natural_width(source, size) <= self.inner:
            lines[-1].shapes.extend(dated.pop(0).shapes)
        return lines + dated


def screen_face(card: Card, width: float, em: int) -> Face:
    draft = _Draft(card, width, inf, Scale(em, screen=True))
    poured = pour(draft.sections(draft.reminders), inf, lambda: inf)
    draft.bottom = draft.head.strip.height + poured[0].height + 2.5 * draft.gap + tall(draft.foot)
    draft.height = draft.bottom + draft.edge * 0.6
    return draft.faces(poured)[0]


@lru_cache(maxsize=1024)
def paper_faces(card: Card, width: float, height: float, two_sided: bool = False) -> tuple[Face, ...]:
    """The front, and whatever faces its text runs on to. A back that is printed anyway takes reminders."""
    # A card with no stats is all text, and is read from further away.
    largest = round(min(height / 22.5, 36) * (1 if card.profiles or card.weapons else 1.25))
    sizes = sorted({*range(largest, _COMFORTABLE + 1, -3), _COMFORTABLE, SMALLEST}, reverse=True)
    drafts = []
    for em in sizes:
        drafts.append(draft := _Draft(card, width, height, Scale(em)))
        if least_height(draft.tables) <= draft.room and (poured := draft.poured(draft.reminders, 1)):
            if em < _COMFORTABLE and two_sided:
                break
            return draft.faces(poured)
    if not two_sided:
        for draft in drafts[-2:]:
            if poured := draft.filled(1):
                return draft.faces(poured)
    fewest = len(drafts[-1].poured([]) or ())
    fewest += fewest % 2 if two_sided else 0
    for draft in drafts[-3:]:
        if poured := draft.poured(draft.reminders, fewest):
            return draft.faces(poured)
    return drafts[-1].faces(drafts[-1].filled(fewest) or [])


def plain_back(card: Card, width: float, height: float) -> Face:
    """For a card whose text all fits its front: the name, and the photo if there is one."""
    edge, size, small = 60, round(height / 11), round(height / 22)
    shapes: list[Shape] = [
        Box(0, 0, width, height, "band", bleeds=True),
        Box(edge * 0.6, edge * 0.6, width - edge * 1.2, height - edge * 1.2, "band_line", 20, 2.5),
    ]
    left = edge * 1.2
    if card.photo:
        shapes.append(Photo(edge, edge, width * 0.42, height - 2 * edge, card.photo))
        left += width * 0.42 + edge * 0.3
        size = round(size * 0.8)
    room = width - left - edge * 1.2
    title = [Run(shortened(card.title, size, room, 4, True), True, "on_band")]
    subtitle = [Run(shortened(card.subtitle, small, room, 3), ink="on_band")]
    upper = block(title, size, room).height
    top = (height - upper - block(subtitle, small, room).height) / 2
    shapes += block(title, size, room, left, top, 0.5).shapes
    shapes += block(subtitle, small, room, left, top + upper, 0.5).shapes
    return Face(width, height, [Placed(0, 0, Strip(height, shapes))], card.accent)
