"""Where everything on a card goes. The screen takes the height that it needs; paper takes more faces."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import inf

from msgspec.structs import replace

from companion.cards import body
from companion.cards.flow import Group, Poured, Section, least_height, pour
from companion.cards.header import band_stats, header, margin
from companion.cards.shapes import SMALLEST, Box, Face, Photo, Placed, Scale, Shape, Strip, stack, tall
from companion.cards.text import Run, block, dotted, natural_width, shortened, wrap
from companion.cards.tracks import captions, track_strips
from companion.rules.showing.card import Card
from companion.rules.words import tr

_COMFORTABLE = 24  # reminders are left out before the text shrinks below this
_EASY = 28  # rules share a card only as far as they can keep this size


class _Draft:
    """A card's parts at one size of text. `usual` is the size on a card that has room to spare."""

    def __init__(self, card: Card, width: float, height: float, size: Scale, usual: int) -> None:
        self.card, self.width, self.height, self.text_size = card, width, height, size.em
        self.scale = scale = Scale(min(size.em, usual), size.screen)
        self.edge = margin(scale)
        self.inner = inner = width - 2 * self.edge
        self.gap = 0.45 * scale.em
        self.tight = not scale.screen and scale.em < _COMFORTABLE
        # The cards of a deck have the same band, unless the text needs every line.
        self.band = Scale(round(usual * 0.88) if self.tight else usual, scale.screen)
        stats = band_stats(card, width, self.band)
        self.head = header(card.title, card.subtitle, width, self.band, stats, card.photo, self.tight)
        self.tables = [] if stats else [*body.profile_tables(card.profiles, inner, scale)]
        self.tables.append(body.workings(card.profiles, inner, scale))
        if card.weapons:
            padding = 0.26 if scale.screen or scale.em > _COMFORTABLE + 2 else 0.14
            self.tables.append(body.weapon_table(card.weapons, inner, scale, padding))
        self.columns = 2 if not (card.text or card.rules) and inner > 34 * scale.em else 1
        self.pitch = (inner + scale.em) / self.columns
        self.bottom = height - self.edge * 0.75
        self.tracks = track_strips(card.tracks, inner, scale, self.tight)
        self.set_foot("")

    def set_foot(self, remark: str) -> None:
        """The foot of the front holds the boxes and the small print, unless they would crowd out the rest."""
        footer = self._footer(remark)
        self.late: list[Group] = []
        self.foot: list[Strip] = []
        for strips, share in ((self.tracks, 0.42), (footer, 0.16)):
            if tall(strips) > self.height * share:
                self.late.append(strips)
            elif strips:
                self.foot += [Strip(0.25 * self.scale.em, [])] * bool(self.foot) + strips
        self.room = self.bottom - tall(self.foot) - self.head.strip.height - 2 * self.gap

    @cached_property
    def text(self) -> list[Group]:
        return [wrap([Run(part)], self.text_size, self.inner) for part in self.card.text.splitlines()]

    @cached_property
    def rules(self) -> list[Group]:
        return body.rule_groups(self.card, self.head.cut, self.pitch - self.scale.em, self.scale)

    @cached_property
    def caveats(self) -> list[Group]:
        width = self.pitch - self.scale.em
        return [wrap([Run(text, ink="quiet")], self.scale.small, width) for text in self.card.caveats]

    @cached_property
    def reminders(self) -> list[Group]:
        width = self.pitch - self.scale.em
        return [body.paragraph(tag, width, self.scale, "quiet") for tag in body.useful_reminders(self.card)]

    @property
    def tables_on_front(self) -> bool:
        return len(pour(self.tables, self.room, lambda: inf)) == 1

    def sections(self, reminders: Sequence[Group]) -> list[Section]:
        em = self.scale.em
        text = Section(self.text, 0.3 * self.text_size, keep=4.8 * em)
        rules = Section(
            [*self.rules, *reminders, *self.caveats],
            0.24 * em,
            0.5 * em,
            self.columns,
            self.pitch,
            keep=4.8 * em,
        )
        return [text, *self.tables, rules, Section(self.late, 0.3 * em, 0.5 * em)]

    def poured(self, reminders: Sequence[Group], most: float = inf, even: bool = True) -> list[Poured] | None:
        """None if it takes more than `most` faces."""
        sections = self.sections(reminders)
        if most == 1 and least_height(sections) > self.room:
            return None
        faces = pour(sections, self.room, lambda: self._later_room, even)
        if even and 1 < len(faces) <= most:
            # Nobody should turn a card over in mid-sentence, unless that saves a face.
            faces = min(pour(sections, self.room, lambda: self._later_room, whole=True), faces, key=len)
        return faces if len(faces) <= most else None

    def filled(self, most: int) -> list[Poured] | None:
        """With as many of the reminders as there is room for."""
        if not self.poured([], most, even=False):
            return None
        kept: list[Group] = []
        too_tall = inf
        # What is left of a single face at best, to pass over those that cannot fit without a trial.
        spare = (self.room - least_height(self.sections([]))) * self.columns if most == 1 else inf
        for reminder in self.reminders:
            worth_trying = len(reminder) < too_tall and tall(reminder) <= spare
            if worth_trying and self.poured([*kept, reminder], most, even=False):
                kept.append(reminder)
                spare -= tall(reminder)
            else:
                too_tall = min(too_tall, len(reminder))
        return self.poured(kept, most)

    def shortest(self, reminders: Sequence[Group]) -> float:
        """No face that holds it all can be lower."""
        return self._around + least_height(self.sections(reminders))

    def grown(self, reminders: Sequence[Group], room: float) -> Face | None:
        """One face that takes the height that it needs, or none if that is more than `room`."""
        if self.shortest(reminders) > room:
            return None
        (poured,) = pour(self.sections(reminders), inf, lambda: inf)
        if self._around + poured.height > room:
            return None
        self.height = self._around + poured.height
        self.bottom = self.height - self.edge * 0.6
        return self.faces([poured])[0]

    @property
    def _around(self) -> float:
        return self.head.strip.height + 2.5 * self.gap + tall(self.foot) + self.edge * 0.6

    def leave_out_boxes(self) -> None:
        self.tracks = captions(self.card.tracks, self.inner, self.scale)
        self.set_foot("")

    def faces(self, poured: list[Poured]) -> tuple[Face, ...]:
        made = []
        for number, each in enumerate(poured, 1):
            head = self.head.strip if number == 1 else self._later_head(number, len(poured))
            top = head.height + self.gap
            if self.card.text and len(poured) == 1 and not self.scale.screen:
                top += (self.room - each.height) * 0.4
            parts = [Placed(0, 0, head), *(Placed(p.x + self.edge, p.y + top, p.strip) for p in each.parts)]
            if number == 1:
                parts += stack(self.edge, self.bottom - tall(self.foot), self.foot)
            made.append(Face(self.width, self.height, parts, self.card.accent))
        return tuple(made)

    @cached_property
    def _later_room(self) -> float:
        return self.bottom - self._later_head(2, 2).height - self.gap

    def _later_head(self, number: int, count: int) -> Strip:
        size, small = self.band.size(1.2), self.band.small
        room = self.inner - 9 * small
        title = Run(shortened(self.card.title, size, room, 1, True), True, "on_band")
        place = Run(tr("{number} of {count}", number=number, count=count), ink="on_band")
        shapes: list[Shape] = [
            Box(0, 0, self.width, size * 1.2 + 34, "band", bleeds=True),
            *block([title], size, room, self.edge, 22).shapes,
            *block([place], small, 8 * small, self.edge + room + small, 22 + (size - small) * 0.8, 1).shapes,
        ]
        return Strip(size * 1.2 + 34, shapes)

    def _footer(self, remark: str) -> list[Strip]:
        card, size = self.card, self.scale.size(0.76)
        tags = (*card.abilities, *(tag for weapon in card.weapons for tag in weapon.rules))
        legend = self.scale.screen and not all(tag.applied for tag in tags)
        note = tr("{mark} not applied by the app", mark=body.NOT_APPLIED) if legend else ""
        keywords = [Run(", ".join(card.keywords).upper(), ink="quiet")]
        source = [Run(dotted(note, card.footer), ink="quiet")]
        source += [Run(f" · {remark}" if note or card.footer else remark, True)] * bool(remark)
        lines = wrap(keywords, size, self.inner)
        dated = wrap(source, size, self.inner, align=1)
        *_, last = [0.0] + [x + text.width for x, _, text in Face(0, 0, stack(0, 0, lines[-1:])).texts()]
        if lines and dated and last + size + natural_width(source, size) <= self.inner:
            lines[-1].shapes.extend(dated.pop(0).shapes)
        return lines + dated


@lru_cache(maxsize=64)
def screen_face(card: Card, width: float, em: int, room: float = inf) -> Face:
    """To keep within `room` it gives up its boxes, then its reminders, and then a little of its size."""
    # A card only names its photo, and it takes a deck to find the file.
    card = replace(card, photo="", tracks=tuple(track for track in card.tracks if track.boxes > 1))
    draft = _Draft(card, width, inf, Scale(em, screen=True), em)
    if face := draft.grown(draft.reminders, room):
        return face
    draft.leave_out_boxes()
    if face := draft.grown(draft.reminders, room) or draft.grown([], room):
        return face
    bare, smaller, smallest = replace(card, tracks=()), round(em * 0.89), round(em * 0.8)
    if draft.shortest([]) * (smaller / em) ** 2 < room and (
        face := _Draft(bare, width, inf, Scale(smaller, screen=True), smaller).grown([], room)
    ):
        return face
    face = _Draft(bare, width, inf, Scale(smallest, screen=True), smallest).grown([], inf)
    assert face
    return face


@lru_cache(maxsize=1024)
def paper_faces(card: Card, width: float, height: float, two_sided: bool = False) -> tuple[Face, ...]:
    """The front, and whatever faces its text runs on to. A back that is printed anyway takes reminders."""
    usual = _usual(height)
    larger = [round(usual * times) for times in (1.55, 1.35, 1.15)] if card.text else []
    sizes = (*larger, *range(usual, _COMFORTABLE + 1, -3))
    if card.rules:
        sizes = (*range(usual, _EASY, -3), _EASY)
    for em in (em for em in sizes if _least_height(card, width, em, usual) < height):
        draft = _Draft(card, width, height, Scale(em), usual)
        # Large text wants air around it.
        if (poured := draft.poured(draft.reminders, 1)) and (
            em <= usual or poured[0].height < 0.8 * draft.room
        ):
            return draft.faces(poured)
    if card.rules and (poured := (easy := _Draft(card, width, height, Scale(_EASY), usual)).filled(1)):
        return easy.faces(poured)
    if card.shorter:
        return paper_faces(body.with_shorter_rules(card), width, height, two_sided)
    small = _Draft(card, width, height, Scale(_COMFORTABLE), usual)
    if poured := small.poured(small.reminders, 1) if two_sided else small.filled(1):
        return small.faces(poured)
    smallest = _Draft(card, width, height, Scale(SMALLEST), usual)
    if not two_sided and (poured := smallest.filled(1)):
        return smallest.faces(poured)
    if not two_sided and card.common:
        brief = _Draft(body.with_common_rules_named(card), width, height, Scale(SMALLEST), usual)
        if poured := brief.filled(1):
            return brief.faces(poured)
    roomy = _Draft(card, width, height, Scale(round((usual + _COMFORTABLE) / 2)), usual)
    return _run_on((roomy, small, smallest), two_sided)


def _usual(height: float) -> int:
    return round(min(height / 22.5, 38))


def fits_easily(card: Card, width: float, height: float) -> bool:
    return bool(_Draft(card, width, height, Scale(_EASY), _usual(height)).poured([], 1, even=False))


def _run_on(drafts: Sequence[_Draft], two_sided: bool) -> tuple[Face, ...]:
    """The largest draft that takes no more cards than the last, and keeps its weapons on the front."""
    for draft in drafts:
        draft.set_foot(tr("see the back") if two_sided else tr("continued"))
    *larger, last = drafts
    fewest = max(2, len(last.poured([], even=False) or ()))
    fewest += fewest % 2 if two_sided else 0
    for draft in larger:
        if draft.tables_on_front and (poured := draft.poured(draft.reminders, fewest)):
            return draft.faces(poured)
    poured = last.filled(fewest) or []
    if len(poured) == 1:
        last.set_foot("")
    return last.faces(poured)


def _least_height(card: Card, width: float, em: int, usual: int) -> float:
    """A low guess from its rows and letters, to pass over the sizes at which a card cannot fit."""
    size = min(em, usual)
    rows = len(card.weapons) + bool(card.weapons) + (len(card.profiles) > 1) * (len(card.profiles) + 1)
    tags = (*card.abilities, *body.useful_reminders(card))
    letters = sum([len(tag.name) + len(tag.text) + 10 for tag in tags if tag.text]) + sum(
        map(len, card.notes)
    )
    area = 0.42 * letters * size**2 + 0.46 * len(card.text) * em**2
    return 3.6 * usual + (2.6 + 2 * bool(card.tracks) + 1.5 * rows) * size + area / (width - 70)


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
