"""Under the dice: the open question or the result, and the optional rules."""

from collections.abc import Mapping

from msgspec import Struct

from companion.rules.playing import stored as common
from companion.rules.playing.play import Play
from companion.rules.showing.panel import Offer, Option, Prompt, Verdict
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.kit.base import View, do
from companion.ui.kit.boxes import Box, column, flow, row
from companion.ui.kit.chips import Chip, fitting
from companion.ui.kit.text import Run, Text, text, width_of
from companion.ui.table.controls import DEPTHS, Controls
from companion.ui.table.parts import Hotkeys, Room, folded, seat_colour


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


def verdict_of(play: Play) -> Verdict:
    return play.verdict or Verdict(" ".join(play.lines[-1:]) or tr("Done"))


def question(
    controls: Controls, prompt: Prompt, letters: Mapping[str, str], advice: Advice, room: Room
) -> Box:
    c, height = theme.colours(), 32 if room.low else 38
    asked = Run(prompt.question, 18 if room.low else 21, seat_colour(prompt.seat), True)
    beside, under = [], []
    if prompt.default is not None and prompt.kind != "choice":
        label = next((o.label for o in prompt.options if o.id == prompt.default), str(prompt.default))
        take = do(controls.answer, prompt.key, prompt.default)
        beside.append(Chip("default", take, label, tr("Enter"), on=True, height=height))
    if prompt.roll_key or prompt.kind == "bearing" or any(option.chances for option in prompt.options):
        beside.append(Chip("roll", controls.roll, tr("Roll"), tr("Space"), icon="dices", height=height))
    if prompt.kind == "choice":
        options = [
            _option(controls, prompt, each, letters.get(f"option:{each.id}", ""), advice, room)
            for each in prompt.options
        ]
        under = folded(controls, "more-options", options, room.inside, 3 if room.low else 5)
    elif prompt.kind == "faces":
        # For the mouse. The keys need no reminder.
        beside[:0] = [
            Chip(
                f"face:{n}", do(controls.key, n, {}), n, size=19, height=height, name=tr("Die shows {n}", n=n)
            )
            for n in "123456"
        ]
    if sum(chip.needs + 4 for chip in beside) + min(200, width_of(asked)) > room.inside:
        beside, under = [], beside + under
    how = tr("Click its tile, or type its number.") if prompt.kind == "piece" else ""
    runs = (asked, Run(f"\n{how}", 15, c.quiet)) if how else (asked,)
    return column(
        "asking",
        row("line", Text("question", runs, grow=1), *beside, gap=4),
        flow("options", under, gap=room.gap, leading=room.gap),
        gap=room.gap,
        pad=(room.pad[0], 6 if room.low else 10),
        fill=c.panel,
        edge=c.line,
    )


def _option(
    controls: Controls, prompt: Prompt, option: Option, hotkey: str, advice: Advice, room: Room
) -> Chip:
    default = option.id == prompt.default
    return Chip(
        f"option:{option.id}",
        do(controls.answer, prompt.key, option.id),
        option.label,
        " · ".join(filter(None, (hotkey, tr("Enter") * default))),
        advice.on(f"{prompt.key}={option.id}", option.why_not or option.detail),
        advice.icon(f"{prompt.key}={option.id}"),
        on=default,
        dim=bool(option.why_not),
        size=16 if room.low else 18,
        height=32 if room.low else 38,
    )


def result(controls: Controls, verdict: Verdict, room: Room) -> Box:
    c = theme.colours()
    big = 44 if room.low else 68 if len(verdict.figure) <= 2 else 50
    figure = (Run(verdict.figure, big, "", True), Run(f" {verdict.unit}", 15 if room.low else 17, c.quiet))
    size = 18 if room.low or len(verdict.headline) > 32 else 24
    words = [Run(verdict.headline, size, "", True)]
    words += [Run(f"\n{verdict.detail}", 14 if room.low else 16, c.quiet)] if verdict.detail else []
    size, height = (19, 42) if room.low else (23, 52)
    return row(
        "result",
        Text("figure", figure) if verdict.figure else None,
        Text("verdict", tuple(words), grow=1),
        Chip("apply", controls.confirm, tr("Apply"), tr("Enter"), on=True, size=size, height=height),
        gap=10 if room.low else 18,
        pad=(room.pad[0], 5 if room.low else 8),
        fill=c.panel,
        edge=c.accent_text,
    )


def ranked(controls: Controls, play: Play, advice: Advice) -> list[Offer]:
    """What can be taken comes first, then this step's, then re-rolls, then the deciding player's."""
    open_ = controls.open_sections()
    wanted = (
        o for o in play.offers if o.listed or (o.section in open_ and (o.taken or o.key in advice.best))
    )
    deciding = play.prompt.seat if play.prompt else None
    now = max((n for n, section in enumerate(play.sections) if section.title), default=0)
    rerolls = {key for die in controls.dice() for key in (die.reroll, die.free_reroll)}
    return sorted(
        {offer.key: offer for offer in wanted}.values(),
        key=lambda o: (
            bool(o.why_not),
            o.section < now,
            o.key not in rerolls,
            deciding is not None and o.seat not in (None, deciding),
        ),
    )


def bind(controls: Controls, play: Play, letters: Mapping[str, str]) -> Hotkeys:
    """What each of the letters that were dealt does."""
    does = {f"control:{c.key}": do(controls.step, c) for section in play.sections for c in section.controls}
    does |= {
        f"offer:{o.key}": do(controls.answer, o.key, not o.taken)
        for o in play.offers
        if f"offer:{o.key}" in letters
    }
    if prompt := play.prompt:
        does |= {f"option:{o.id}": do(controls.answer, prompt.key, o.id) for o in prompt.options}
    return {letter: does[control] for control, letter in letters.items()}


def offers(
    controls: Controls,
    play: Play,
    listed: list[Offer],
    letters: Mapping[str, str],
    advice: Advice,
    room: Room,
    rows: int,
) -> View | None:
    """Past `rows` they fold into a menu."""
    picked = next((die for die in controls.dice() if (die.key, die.index) == controls.die), None)
    reroll = next((o for o in play.offers if picked and o.key == picked.reroll and not o.taken), None)
    if not listed and not reroll:
        return None
    listed = [*([reroll] if reroll else []), *(offer for offer in listed if offer is not reroll)]
    size = 15 if room.low else 16
    chips = {
        o.key: _offer(controls, o, "R" if o is reroll else letters.get(f"offer:{o.key}", ""), advice, size)
        for o in listed
    }
    width = room.width if room.low else room.inside
    if fitting(list(chips.values()), width, rows) < len(chips):
        listed.sort(key=lambda o: not (o is reroll or o.taken or o.key in advice.best))
    shown = folded(controls, "more-offers", [chips[offer.key] for offer in listed], width, rows)
    if room.low:
        return flow("offered", shown, gap=room.gap)
    c = theme.colours()
    heading = (
        tr("Optional, and available now") if play.prompt else tr("Optional. Enter goes on without them.")
    )
    lines = text("about", heading, 14, c.quiet), flow("offered", shown)
    return column("offers", *lines, gap=3, pad=(room.pad[0], 7), fill=c.panel)


def _offer(controls: Controls, offer: Offer, hotkey: str, advice: Advice, size: int) -> Chip:
    detail = advice.on(offer.key, offer.why_not or offer.detail)
    return Chip(
        f"offer:{offer.key}",
        do(controls.warn, offer.why_not)
        if offer.why_not
        else do(controls.answer, offer.key, not offer.taken),
        offer.label,
        hotkey,
        detail,
        "check" if offer.taken else advice.icon(offer.key),
        offer.taken,
        bool(offer.why_not),
        seat_colour(offer.seat),
        size,
        tip=offer.hint,
        checked=offer.taken,
    )


def depths(controls: Controls, play: Play) -> list[Chip]:
    """The way back to a step, the switch between faces, counts and damage, and the way to any number."""
    chips = []
    if play.steps:
        name = tr("Go back to a step")
        tip = tr("Go back to a step. Backspace takes back the last entry.")
        chips.append(Chip("steps-back", controls.show_steps, icon="undo-2", size=14, name=name, tip=tip))
    if play.uses_depth:
        after = DEPTHS[(DEPTHS.index(play.depth) + 1) % len(DEPTHS)]
        for depth, name in zip(DEPTHS, (tr("Faces"), tr("Counts"), tr("Damage")), strict=True):
            on, key, pressed = (
                depth == play.depth,
                "D" * (depth == after),
                do(controls.answer, common.DEPTH, depth),
            )
            chips.append(Chip(f"depth:{depth}", pressed, name, key, on=on, size=14, checked=on))
    if any(section.figures or any(row.tallies for row in section.rows) for section in play.sections):
        chips.append(Chip("adjust", controls.adjust, tr("Adjust"), "=", size=14))
    return chips
