"""The action under way: its sections, figures, toggles and dice."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from companion.rules.playing.play import Play
from companion.rules.showing.panel import Control, Die, Figure, Row, Section, Tag, Tally
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.sheet import Box, Chip, Rect, Sheet, width_of, wrapped
from companion.ui.table.controls import Controls, Menu, Number
from companion.ui.table.inserts import Inserts

PAD, GAP = 16, 6
Hotkeys = dict[str, Callable[[], object]]


def seat_colour(seat: int | None) -> str:
    return theme.colours().text if seat is None else theme.colours().seats[seat]


def tag_tip(tag: Tag) -> str:
    return "\n".join(filter(None, (tag.text, "" if tag.applied else tr("The app does not apply this rule."))))


def draw_tags(sheet: Sheet, controls: Controls, tags: list[Tag], key: str, line: "Line", size: int) -> None:
    for tag in dict.fromkeys(tags):
        text = tag.name if tag.applied else tr("{rule} (not applied)", rule=tag.name)
        x = line.take(min(width_of(text, size), line.room))
        colour = theme.colours().text if tag.applied else theme.colours().warning
        explains = bool(tag_tip(tag))
        at = sheet.text(text, x, line.middle, size, colour, underline=explains, room=line.room)
        if explains:
            sheet.spot(f"{key}:{tag.name}", at.grown(2), text, partial(controls.show, tag), tag_tip(tag))


class Line:
    """Places things from left to right, going on to a new line when one is full."""

    def __init__(self, top: float, room: float, height: float, gap: float = 16) -> None:
        self.x, self.top, self.room, self.height, self.gap = float(PAD), top, room, height, gap

    def take(self, width: float) -> float:
        if self.x > PAD and self.x + width > PAD + self.room:
            self.x, self.top = PAD, self.top + self.height
        self.x += width + self.gap
        return self.x - width - self.gap

    @property
    def middle(self) -> float:
        return self.top + self.height / 2

    @property
    def bottom(self) -> float:
        return self.top + self.height if self.x > PAD else self.top


class ActionSheet:
    def __init__(
        self, controls: Controls, play: Play, inserts: Inserts, hotkeys: Hotkeys, width: float, tight: int
    ) -> None:
        """At `tight` 1 the earlier rolls are drawn small, and at 2 all of them are."""
        self.controls, self.play, self.inserts, self.hotkeys, self.width = (
            controls,
            play,
            inserts,
            hotkeys,
            width,
        )
        self.sheet = Sheet()
        self._tight = tight
        self._rows = [row for section in play.sections for row in section.rows]
        named = (max(width_of(row.label, 17, True), width_of(row.detail, 14)) for row in self._rows)
        self._dice_left = PAD + max(92, min(170, max(named, default=0) + 14))
        # A Fight's two rolls are both still in play.
        last = next((section.rows for section in reversed(play.sections) if section.rows), [])
        self._live = [] if tight > 1 else last if len(last) == 2 else last[-1:]
        self._keyed = self._claim_hotkeys()
        y = 0.0
        for n, section in enumerate(play.sections):
            folds = bool(section.summary) and section is not play.sections[-1]
            if folds and n not in controls.unfolded and not self._holds_picked_die(section):
                y = self._folded(n, section, y)
                continue
            y = self._head(n, section, y)
            for row in section.rows:
                y = self._row(row, y)
            if section.plan:
                y = self._insert(inserts.map(section.plan), y, 300)
        if play.prompt and play.prompt.kind == "bearing":
            y = self._insert(inserts.dial(play.prompt.key), y, 220)
        self.sheet.height = max(0, y - GAP)

    def _claim_hotkeys(self) -> set[str]:
        """A letter goes to the latest control that asks for it."""
        keyed = set()
        for section in reversed(self.play.sections):
            for control in section.controls:
                if control.hotkey and control.hotkey not in self.hotkeys:
                    self.hotkeys[control.hotkey] = partial(self._step, control)
                    keyed.add(control.key)
        return keyed

    def _step(self, control: Control) -> None:
        ids = [option.id for option in control.options]
        if control.kind == "select":
            after = (
                ids.index(control.value) + 1 if isinstance(control.value, str) and control.value in ids else 0
            )
            self.controls.answer(control.key, ids[after % len(ids)])
        else:
            self.controls.answer(control.key, not control.value)

    def _holds_picked_die(self, section: Section) -> bool:
        return any((d.key, d.index) == self.controls.die for row in section.rows for d in row.dice)

    def _insert(self, widget: QWidget, y: float, height: float) -> float:
        self.sheet.box(Rect(0, y, self.width, height), theme.colours().panel, radius=10)
        self.sheet.widgets.append((widget, Rect(8, y + 6, self.width - 16, height - 12)))
        return y + height + GAP

    def _title(self, section: Section, middle: float, room: float, sizes: tuple[int, ...]) -> float:
        def needs(size: int) -> float:
            return sum(width_of(span.text, size, True) for span in section.title)

        size = next((size for size in sizes if needs(size) <= room), sizes[-1])
        x = float(PAD)
        for span in section.title:
            if x < PAD + room - 12:
                colour = seat_colour(span.seat)
                x = self.sheet.text(span.text, x, middle, size, colour, bold=True, room=PAD + room - x).right
        return x

    def _folded(self, n: int, section: Section, y: float) -> float:
        at = Rect(0, y, self.width, 34)
        self.sheet.box(at, theme.colours().panel)
        x = self._title(section, y + 17, self.width * 0.55, (16, 15))
        self.sheet.text(section.summary, at.right - 34, y + 17, 16, align=1, room=at.right - 46 - x)
        self.sheet.icon("chevron-down", at.right - 26, y + 17, 16, theme.colours().quiet)
        name = f"{''.join(span.text for span in section.title)}: {section.summary}"
        self.sheet.spot(f"section:{n}", at, name, partial(self.controls.unfolded.add, n), name)
        return at.bottom + GAP

    def _head(self, n: int, section: Section, top: float) -> float:
        sheet, c, room = self.sheet, theme.colours(), self.width - 2 * PAD
        first, y = len(sheet.shapes), top + 8
        if section.title:
            if n == 0:
                leave = tr("Esc puts it off") if self._is_due() else tr("Esc cancels")
                at = sheet.text(leave, self.width - PAD, y + 19, 14, c.quiet, align=1)
                sheet.spot("cancel", at.grown(6), leave, self.controls.battle.cancel)
            self._title(section, y + 18, room - (0 if n else 90), (21, 19, 17) if n else (26, 23, 20, 17))
            y += 36
        line = Line(y, room, 27)
        for figure in section.figures:
            self._figure(figure, line)
        draw_tags(sheet, self.controls, section.tags, f"tag:{n}", line, 17)
        y = line.bottom
        if chips := [self._control(control) for control in section.controls if control.kind != "text"]:
            if room < sum(chip.width + 7 for chip in chips) < room * 1.1:
                for chip in chips:
                    chip.size = 15  # which saves a row
            y = sheet.chips(chips, PAD, y + 4, room, 30 if self._tight else 34) + 2
        for control in section.controls:
            if control.kind == "text":
                x = sheet.text(control.label, PAD, y + 22, 17, c.quiet).right + 10
                sheet.widgets.append((self.inserts.line(control), Rect(x, y + 6, PAD + room - x, 32)))
                y += 40
        for note in section.notes:
            y = sheet.paragraph(note, PAD, y + 3, room, 16, c.quiet)
        for warning in section.warnings:
            sheet.icon("triangle-alert", PAD, y + 14, 16, c.warning)
            y = sheet.paragraph(warning, PAD + 22, y + 3, room - 22, 16, c.warning)
        if y == top + 8:
            return top
        sheet.behind(first, Rect(0, top, self.width, y + 9 - top))
        return y + 9 + GAP

    def _is_due(self) -> bool:
        draft = self.controls.battle.draft
        return bool(draft and draft.due)

    def _figure(self, figure: Figure, line: Line) -> None:
        sheet, c = self.sheet, theme.colours()
        working = f" ({figure.working})" if figure.working else ""
        label = f"{figure.label} "
        width = min(line.room, width_of(label, 17) + width_of(figure.text, 19, True) + width_of(working, 15))
        left = line.take(width)
        colour = c.quiet if figure.seat is None else c.seats[figure.seat]
        x = sheet.text(label, left, line.middle, 17, colour).right
        x = sheet.text(
            figure.text, x, line.middle - 1, 19, c.accent_text if working else c.text, bold=True
        ).right
        sheet.text(working, x, line.middle + 1, 15, c.quiet, room=left + width - x + 2)
        name = f"{label}{figure.text}{working}"
        at = Rect(left - 4, line.top, width + 8, line.height)
        tip = tr("Click to set this number yourself.")
        sheet.spot(f"figure:{figure.key}", at, name, partial(self.controls.edit_figure, figure), tip)

    def _control(self, control: Control) -> Chip:
        hotkey = control.hotkey if control.key in self._keyed else ""
        key, size = f"control:{control.key}", 16 if self._tight else 17
        if control.kind == "toggle":
            on = bool(control.value)
            step, icon = partial(self._step, control), "check" if on else ""
            return Chip(key, control.label, step, hotkey, icon=icon, tip=control.hint, on=on, size=size)
        option = next((o for o in control.options if o.id == control.value), control.options[0])
        menu = Menu(
            control.label, control.options, partial(self.controls.answer, control.key), key, option.id
        )
        pressed = (
            partial(self._step, control) if len(control.options) == 2 else partial(self.controls.show, menu)
        )
        label = f"{control.label}: {option.label}" if control.label else option.label
        return Chip(key, label, pressed, hotkey, icon="chevron-down", tip=option.detail, size=size)

    def _row(self, row: Row, top: float) -> float:
        sheet, c = self.sheet, theme.colours()
        first = len(sheet.shapes)
        small = self._tight > 0 and not any(row is live for live in self._live)
        left = self._dice_left
        words = min(self.width * 0.36, max(width_of(row.summary, 23, True), width_of(row.note, 14)) + 14)
        room = self.width - PAD - left - words
        y = top + (6 if small else 11)
        if row.tallies:
            # A rule may add dice of its own to a row of counts, such as a cover save.
            x, bottom = self._tallies(row.tallies, left, y, small)
            if extra := [die for die in row.dice if die.face is None]:
                bottom = max(bottom, self._dice(extra, x, y, max(60, left + room - x), small))
        else:
            bottom = self._dice(row.dice, left, y, room, small)
        labels = wrapped(row.label, left - PAD - 8, 17, True)[:3]
        details = wrapped(row.detail, left - PAD - 8, 14)[:3]
        size = 23 if width_of(row.summary, 23, True) <= words and not small else 18
        summary, note = wrapped(row.summary, words, size, True)[:3], wrapped(row.note, words, 14)[:4]
        tallest = max(len(labels) * 20 + len(details) * 17, len(summary) * (size + 4) + len(note) * 17)
        height = max(bottom + (4 if small else 7) - top, tallest + 12)
        self._stack(labels, 17, details, PAD, top, height, left - PAD - 6, seat_colour(row.seat), 0)
        self._stack(summary, size, note, self.width - PAD, top, height, words, c.text, 1)
        sheet.behind(first, Rect(0, top, self.width, height))
        return top + height + GAP

    def _stack(
        self,
        strong: tuple[str, ...],
        size: int,
        quiet: tuple[str, ...],
        x: float,
        top: float,
        height: float,
        room: float,
        colour: str,
        align: float,
    ) -> None:
        y = top + (height - len(strong) * (size + 4) - len(quiet) * 17) / 2
        for line in strong:
            self.sheet.text(line, x, y + size / 2 + 2, size, colour, bold=True, room=room, align=align)
            y += size + 4
        for line in quiet:
            self.sheet.text(line, x, y + 8, 14, theme.colours().quiet, room=room, align=align)
            y += 17

    def _dice(self, dice: list[Die], left: float, y: float, room: float, small: bool) -> float:
        if not dice:
            return y
        sizes = (38, 30) if small else (62, 52, 44, 38) if len(dice) <= 20 else (30,)
        caption = max(width_of(die.caption, 13) for die in dice)
        size = next((s for s in sizes if len(dice) * (s + s // 4) <= room), sizes[-1])
        pitch = max(size + size // 4, min(caption + 8, room // len(dice), 110))
        across = max(1, int(room // pitch))
        below = 19 if caption and pitch >= 36 else 0
        waiting = next((die for die in dice if die.look == "empty"), None)
        for n, die in enumerate(dice):
            at = Rect(
                round(left + n % across * pitch + (pitch - size) / 2),
                y + n // across * (size + below + 8),
                size,
                size,
            )
            self._die(die, at, die is waiting)
            if below:
                colour = theme.colours().quiet if die.look in ("miss", "spent") else ""
                self.sheet.text(
                    die.caption, at.x + size / 2, at.bottom + 12, 13, colour, align=0.5, room=pitch - 2
                )
        return at.bottom + (below or 3)

    def _face(self, at: Rect, look: str, text: str, icon: str, waiting: bool) -> None:
        """Criticals have a ring and misses a broken edge, so that colour is never the only sign."""
        sheet, c, radius = self.sheet, theme.colours(), at.h / 6
        if look in ("miss", "empty", "spent"):
            ink = c.accent_text if waiting else c.quiet
            edge = c.accent_text if waiting else c.line
            sheet.shapes.append(Box(at, c.ground if look == "spent" else "", edge, radius, 2, look == "miss"))
        elif look == "critical":
            ink = c.on_accent
            sheet.box(at.grown(3), edge=c.accent_text, radius=radius + 3)
            sheet.box(at, c.accent, radius=radius)
        else:
            ink = c.on_die
            sheet.box(at, c.die, radius=radius)
        middle = at.y + at.h / 2
        if icon:
            sheet.icon(icon, at.x + at.w * 0.24, middle, round(at.h * 0.52), ink)
        else:
            sheet.text(text, at.x + at.w / 2, middle - 1, round(at.h * 0.66), ink, bold=True, align=0.5)
        if look == "spent":
            sheet.box(Rect(at.x + 5, round(middle), at.w - 10, 2), c.quiet, radius=0)

    def _die(self, die: Die, at: Rect, waiting: bool) -> None:
        self._face(at, die.look, "" if die.face is None else str(die.face), die.icon, waiting)
        if die.key and die.face is not None:
            if self.controls.die == (die.key, die.index):
                self.sheet.box(at.grown(5), edge=theme.colours().text, radius=at.h / 6 + 5, weight=3)
            name = " ".join(filter(None, (tr("Die"), str(die.face), die.caption)))
            self.sheet.spot(
                f"die:{die.key}:{die.index}", at, name, partial(self.controls.pick_die, die), die.caption
            )

    def _tallies(self, tallies: list[Tally], x: float, y: float, small: bool) -> tuple[float, float]:
        size, typing = 34 if small else 54, self.controls.popup
        for tally in tallies:
            at = Rect(x, y, size + 10, size)
            if tally.value is None:
                typed = typing.typed if isinstance(typing, Number) and not typing.anchor else ""
                self._face(at, "empty", f"{typed}_" if typed else "?", "", True)
            else:
                self._face(at, tally.look if tally.value else "miss", str(tally.value), "", False)
            label = self.sheet.text(tally.label, at.right + 9, y + size / 2, 16, room=130)
            if tally.key:
                name = f"{'?' if tally.value is None else tally.value} {tally.label}"
                self.sheet.spot(f"tally:{tally.key}", at, name, partial(self.controls.edit_tally, tally))
            x = label.right + 16
        return x, y + size + 3
