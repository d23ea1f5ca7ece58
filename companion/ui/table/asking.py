"""Under the dice: the open question or the result, and the optional rules."""

from collections.abc import Mapping
from functools import partial
from string import ascii_uppercase

from msgspec import Struct

from companion.rules.playing import stored as common
from companion.rules.playing.play import Play
from companion.rules.showing.panel import Offer, Option, Prompt, Verdict
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.sheet import Chip, Rect, Sheet, width_of, wrapped
from companion.ui.table.action import GAP, PAD, Hotkeys, seat_colour
from companion.ui.table.controls import DEPTHS, Controls


class Advice(Struct, frozen=True):
    """From the odds, when they are on."""

    tile_notes: Mapping[str, str] = {}
    worth: Mapping[str, str] = {}
    best: frozenset[str] = frozenset()
    tile_hints: Mapping[str, str] = {}

    def on(self, key: str, detail: str) -> str:
        best = tr("best") if key in self.best else ""
        return " · ".join(filter(None, (detail, self.worth.get(key), best)))

    def icon(self, key: str) -> str:
        return "star" if key in self.best else ""


def option_hotkeys(prompt: Prompt | None) -> dict[str, str]:
    """By option id. They are claimed before the toggles', since the question is what matters now."""
    if not prompt or prompt.kind != "choice":
        return {}
    taken = {option.hotkey for option in prompt.options}
    return {
        option.id: option.hotkey or (str(n) if n < 10 and str(n) not in taken else "")
        for n, option in enumerate(prompt.options, 1)
    }


def draw_asking(
    sheet: Sheet, controls: Controls, play: Play, hotkeys: Hotkeys, advice: Advice, width: float
) -> None:
    if play.prompt:
        _question(sheet, controls, play.prompt, advice, width)
    else:
        _result(sheet, controls, play.verdict or Verdict(" ".join(play.lines[-1:]) or tr("Done")), width)
    _offers(sheet, controls, play, hotkeys, advice, width)


def _question(sheet: Sheet, controls: Controls, prompt: Prompt, advice: Advice, width: float) -> None:
    c, top, first = theme.colours(), sheet.height, len(sheet.shapes)
    aside = []
    if prompt.roll_key or prompt.kind == "bearing" or any(option.chances for option in prompt.options):
        aside.append(Chip("roll", tr("Roll"), controls.roll, tr("Space"), icon="dices"))
    if prompt.default is not None and prompt.kind != "choice":
        label = next((o.label for o in prompt.options if o.id == prompt.default), str(prompt.default))
        aside.append(
            Chip("default", label, partial(controls.answer, prompt.key, prompt.default), tr("Enter"), on=True)
        )
    faces = _faces(controls) if prompt.kind == "faces" else []
    beside = sum(chip.width + 7 for chip in (*aside, *faces)) + width_of(prompt.question, 21, True)
    if beside < width - 2 * PAD - 8:
        aside, faces = [*aside, *reversed(faces)], []
    x = width - PAD
    for chip in aside:
        x -= (chip_width := round(min(chip.width, width * 0.45) + 1)) + 6
        sheet.chip(chip, Rect(x + 6, top + 11, chip_width, 36))
    y = sheet.paragraph(prompt.question, PAD, top + 14, x - PAD - 6, 21, seat_colour(prompt.seat), True) + 6
    room = width - 2 * PAD
    if prompt.kind == "choice":
        keys = option_hotkeys(prompt)
        chips = [_option(controls, prompt, option, keys[option.id], advice) for option in prompt.options]
        y = sheet.chips(chips, PAD, y + 4, room, 38) + 2
    elif faces:
        y = sheet.chips(faces, PAD, y + 5, room, 32) + 2
    elif prompt.kind == "piece":
        y = sheet.paragraph(tr("Click its tile, or type its number."), PAD, y - 4, room, 15, c.quiet)
    y = max(y + 10, top + 58)
    sheet.behind(first, Rect(0, top, width, y - top), c.line)
    sheet.height = y + GAP


def _faces(controls: Controls) -> list[Chip]:
    """For the mouse. The keys need no reminder."""
    return [
        Chip(
            f"face:{face}",
            face,
            partial(controls.key, face, {}),
            size=19,
            name=tr("Die shows {n}", n=face),
        )
        for face in "123456"
    ]


def _option(controls: Controls, prompt: Prompt, option: Option, hotkey: str, advice: Advice) -> Chip:
    default = option.id == prompt.default
    return Chip(
        f"option:{option.id}",
        option.label,
        partial(controls.answer, prompt.key, option.id),
        tr("Enter") if default else hotkey,
        advice.on(f"{prompt.key}={option.id}", option.why_not or option.detail),
        advice.icon(f"{prompt.key}={option.id}"),
        on=default,
        dim=bool(option.why_not),
        size=18,
    )


def _result(sheet: Sheet, controls: Controls, verdict: Verdict, width: float) -> None:
    c, top, first = theme.colours(), sheet.height, len(sheet.shapes)
    apply = Chip("apply", tr("Apply"), controls.confirm, tr("Enter"), on=True, size=23)
    big = 76 if len(verdict.figure) <= 2 else 50
    figure = width_of(verdict.figure, big, True) + width_of(verdict.unit, 17) + 30 if verdict.figure else 0
    left = PAD + min(figure, width * 0.4)
    room = width - PAD - apply.width - 20 - left
    size = 24 if width_of(verdict.headline, 24, True) <= room else 20
    words = len(wrapped(verdict.headline, room, size, True)) * round(size * 1.35)
    words += len(wrapped(verdict.detail, room, 16)) * 22
    height = max(96 if verdict.figure else 74, words + 22)
    middle = top + height / 2
    x = sheet.text(verdict.figure, PAD, middle - 2, big, bold=True, room=left - PAD).right
    if verdict.figure:
        sheet.text(verdict.unit, x + 6, middle + big * 0.27, 17, c.quiet, room=left - x - 12)
    y = sheet.paragraph(verdict.headline, left, middle - words / 2, room, size, bold=True)
    sheet.paragraph(verdict.detail, left, y, room, 16, c.quiet)
    sheet.chip(
        apply, Rect(round(width - PAD - apply.width - 8), round(middle - 26), round(apply.width + 8), 52)
    )
    sheet.behind(first, Rect(0, top, width, height), c.accent_text)
    sheet.height = top + height + GAP


def _offers(
    sheet: Sheet, controls: Controls, play: Play, hotkeys: Hotkeys, advice: Advice, width: float
) -> None:
    offers = list({o.key: o for o in play.offers if o.listed or o.taken or o.key in advice.best}.values())
    picked = next((die for die in controls.dice() if (die.key, die.index) == controls.die), None)
    reroll = next((o for o in play.offers if picked and o.key == picked.reroll and not o.taken), None)
    if not offers and not reroll:
        return
    top, first = sheet.height, len(sheet.shapes)
    heading = (
        tr("Optional, and available now") if play.prompt else tr("Optional. Enter goes on without them.")
    )
    sheet.text(heading, PAD, top + 17, 14, theme.colours().quiet)
    letters = _letters(controls, offers, hotkeys)
    chips = [
        _offer(controls, offer, letters.get(offer.key, ""), advice) for offer in offers if offer is not reroll
    ]
    if reroll:
        chips.insert(0, _offer(controls, reroll, "R", advice))
    y = sheet.chips(chips, PAD, top + 30, width - 2 * PAD, 32) + 10
    sheet.behind(first, Rect(0, top, width, y - top))
    sheet.height = y + GAP


def _letters(controls: Controls, offers: list[Offer], hotkeys: Hotkeys) -> dict[str, str]:
    """An offer's own letter, or the one that it had before, or else the first free one in its name."""
    letters, before = {}, controls.letters
    for offer in sorted(offers, key=lambda offer: (not offer.hotkey, offer.label not in before)):
        wanted = f"{offer.hotkey}{before.get(offer.label, '')}{offer.label.upper()}{ascii_uppercase}"
        free = (k for k in wanted if k in ascii_uppercase)
        letter = next((k for k in free if k not in hotkeys and k not in "DR"), "")
        if letter and not offer.why_not:
            letters[offer.key] = before[offer.label] = letter
            hotkeys[letter] = partial(controls.answer, offer.key, not offer.taken)
    return letters


def _offer(controls: Controls, offer: Offer, hotkey: str, advice: Advice) -> Chip:
    return Chip(
        f"offer:{offer.key}",
        offer.label,
        partial(controls.warn, offer.why_not)
        if offer.why_not
        else partial(controls.answer, offer.key, not offer.taken),
        hotkey,
        advice.on(offer.key, offer.why_not or offer.detail),
        "check" if offer.taken else advice.icon(offer.key),
        offer.hint,
        offer.taken,
        bool(offer.why_not),
        seat_colour(offer.seat),
        16,
    )


def draw_depths(sheet: Sheet, controls: Controls, play: Play, right: float, top: float) -> float:
    """The switch between faces, counts and damage, and the way to any number. Returns where they start."""
    chips = []
    if play.uses_depth:
        names = (tr("Faces"), tr("Counts"), tr("Damage"))
        after = DEPTHS[(DEPTHS.index(play.depth) + 1) % len(DEPTHS)]
        for depth, name in zip(DEPTHS, names, strict=True):
            pressed = partial(controls.answer, common.DEPTH, depth)
            chips.append(
                Chip(
                    f"depth:{depth}",
                    name,
                    pressed,
                    "D" if depth == after else "",
                    on=depth == play.depth,
                    size=14,
                )
            )
    if any(section.figures for section in play.sections):
        chips.append(Chip("adjust", tr("Adjust"), controls.adjust, "=", size=14))
    room = sum(round(chip.width + 0.5) + 6 for chip in chips)
    sheet.chips(chips, right - room + 6, top, room, 26)
    return right - room
