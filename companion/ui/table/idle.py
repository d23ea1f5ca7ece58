"""Between actions: what the selected model can do, a player's own panel, and the latest of the log."""

from collections.abc import Iterable, Sequence
from functools import partial

from companion.battle.battle import Battle
from companion.rules.playing import stored as common
from companion.rules.playing.play import call
from companion.rules.playing.table import Piece
from companion.rules.showing.views import HAND_OVER, Banner, Button
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.sheet import Chip, Rect, Sheet, width_of, wrapped
from companion.ui.table.action import GAP, PAD, Hotkeys, Line, draw_tags
from companion.ui.table.controls import Controls


def button_chip(controls: Controls, button: Button, hotkeys: Hotkeys | None, size: int = 16) -> Chip:
    """Claims the button's hotkey, if it is free."""
    pressed = partial(controls.begin, button.call)
    hotkey = button.hotkey if hotkeys is not None and button.hotkey not in hotkeys else ""
    if hotkey and hotkeys is not None:
        hotkeys[hotkey] = pressed
    return Chip(
        f"button:{button.group}:{button.label}",
        button.label,
        pressed,
        hotkey,
        button.detail,
        button.icon,
        "\n".join(filter(None, (button.why_not, button.hint))),
        button.on,
        bool(button.why_not),
        size=size,
    )


def _groups(buttons: Iterable[Button]) -> dict[str, list[Button]]:
    groups: dict[str, list[Button]] = {}
    for button in buttons:
        groups.setdefault(button.group, []).append(button)
    return groups


def piece_buttons(battle: Battle, piece: Piece) -> list[Button]:
    own = list(battle.game.buttons(battle.table, piece))
    group = own[0].group if own else ""
    hint = tr("A named change to a stat, for a rule or spell that the app does not know.")
    own.append(Button(tr("Modifier"), call("modifier", piece=piece.id), icon="plus", hint=hint, group=group))
    for name in dict.fromkeys(e.name for e in battle.table.effects(piece.id) if e.data.get(common.BY_HAND)):
        ends = call("end-effect", piece=piece.id, name=name)
        own.append(Button(tr("End {name}", name=name), ends, icon="x", group=group))
    return own


def draw_due(sheet: Sheet, controls: Controls, hotkeys: Hotkeys, width: float) -> None:
    """What the rules demand and the players have put off."""
    battle = controls.battle
    if not (due := battle.due()):
        return
    if due.action == HAND_OVER:
        label = tr("Pass the laptop to {player}", player=battle.table.seats[due.args["seat"]].name)
    else:
        label = battle.title_of(due)
    hotkeys["Enter"] = partial(controls.begin, due)
    at = Rect(0, sheet.height, width, 52)
    sheet.box(at, theme.colours().panel, theme.colours().accent_text, 10, 2)
    x = sheet.text(tr("Due now"), PAD, at.y + 26, 19, bold=True).right + 14
    sheet.chips([Chip("due", label, hotkeys["Enter"], tr("Enter"), on=True)], x, at.y + 9, width - PAD - x)
    sheet.height = at.bottom + GAP


def draw_buttons(
    sheet: Sheet,
    controls: Controls,
    buttons: Sequence[Button],
    banner: Banner,
    hotkeys: Hotkeys,
    width: float,
) -> None:
    c, top, first = theme.colours(), sheet.height, len(sheet.shapes)
    groups = _groups(buttons)
    for name, more in _groups(banner.buttons[2:]).items():
        groups.setdefault(name or tr("Turn"), []).extend(more)
    indent = min(110, max((width_of(name, 14) + 12 for name in groups if name), default=0))
    y = top + 4
    for name, members in groups.items():
        left = PAD + (indent if name else 0)
        lines = wrapped(name, indent - 6, 14)[:2]
        sheet.paragraph("\n".join(lines), PAD, y + 22 - 9.5 * len(lines), indent - 6, 14, c.quiet)
        chips = [button_chip(controls, button, hotkeys) for button in members]
        y = sheet.chips(chips, left, y + 6, width - PAD - left, 32)
    if banner.reminders:
        line = Line(y + 6, width - 2 * PAD, 22, 12)
        sheet.text(tr("Now"), line.take(width_of(tr("Now"), 14)), line.middle, 14, c.quiet)
        draw_tags(sheet, controls, list(banner.reminders), "reminder", line, 15)
        y = line.bottom - 3
    if y > top + 4:
        sheet.behind(first, Rect(0, top, width, y + 10 - top))
        sheet.height = y + 10 + GAP


def draw_seat(controls: Controls, seat: int, extras: Sequence[Chip], hotkeys: Hotkeys, width: float) -> Sheet:
    """A player's rules in rows, each with its state in words."""
    sheet, c, battle = Sheet(), theme.colours(), controls.battle
    player, room = battle.table.seats[seat], width - 2 * PAD
    x = sheet.text(player.name, PAD, 28, 26, c.seats[seat], bold=True, room=room * 0.4).right + 12
    source = player.force.source
    about = " · ".join(filter(None, (player.force.name, source.version, source.date)))
    close = sheet.text(tr("Esc closes"), width - PAD, 29, 14, c.quiet, align=1)
    sheet.spot("close-seat", close.grown(6), tr("Close"), partial(controls.show_seat, seat))
    sheet.text(about, x, 31, 16, c.quiet, room=close.x - x - 10)
    y = sheet.chips(extras, PAD, 52, room, 32)
    for name, members in _groups(battle.game.seat_buttons(battle.table, seat)).items():
        if name:
            y = sheet.paragraph(name, PAD, y + 10, room, 14, c.quiet) - 4
        chips = [button_chip(controls, button, hotkeys, 15) for button in members]
        for chip, button in zip(chips, members, strict=True):
            chip.detail = button.why_not or button.detail
        y = sheet.chips(chips, PAD, y + 6, room, 30)
    sheet.height = y + PAD
    sheet.behind(0, Rect(0, 0, width, sheet.height))
    return sheet


def log_room(battle: Battle, width: float) -> float:
    """The height that tells what has just happened, or its last three lines."""
    lines = battle.log[-1].lines if battle.log else ()
    rows = min(3, sum(len(wrapped(line, width - 2 * PAD, 15)) for line in lines))
    return 14 + 21 * rows if rows else 0


def draw_log(sheet: Sheet, battle: Battle, at: Rect) -> None:
    """As many of the latest lines as fit, the newest last."""
    rows = int((at.h - 14) // 21)
    if rows < 1:
        return
    if battle.play:
        rows = min(rows, 3)  # the dice have the players' attention
    c = theme.colours()
    sheet.box(at, c.panel, radius=10)
    lines: list[tuple[str, str]] = []
    for event in reversed(battle.log[-rows:]):
        colour = c.quiet if lines else c.text
        lines[:0] = [(part, colour) for line in event.lines for part in wrapped(line, at.w - 2 * PAD, 15)]
    if not lines:
        lines = [(tr("The log will tell the battle here."), c.quiet)]
    for n, (line, colour) in enumerate(lines[-rows:]):
        sheet.text(line, PAD, at.y + 18 + n * 21, 15, colour, room=at.w - 2 * PAD)
