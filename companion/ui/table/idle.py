"""Between actions: what the selected model can do, and a player's own panel."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from companion.battle.battle import Battle
from companion.rules.playing import stored as common
from companion.rules.playing.light import is_light
from companion.rules.playing.play import call
from companion.rules.playing.table import Piece
from companion.rules.showing.views import HAND_OVER, Banner, Button
from companion.rules.words import tr
from companion.ui import at_hand, theme
from companion.ui.kit.base import View, do
from companion.ui.kit.boxes import Box, column, flow, row, space
from companion.ui.kit.chips import Chip
from companion.ui.kit.text import Run, Text, text, width_of
from companion.ui.table.controls import Controls
from companion.ui.table.grammar import button_keys
from companion.ui.table.parts import Hotkeys, Room, folded, tag_chips


def button_chip(controls: Controls, button: Button, hotkeys: Hotkeys | None, size: int = 16) -> Chip:
    """Claims the button's hotkey, if it is free."""
    pressed = do(controls.begin, button.call)
    free = [] if hotkeys is None else [letter for letter in button_keys(button) if letter not in hotkeys]
    hotkey = "".join(free[:1])
    if hotkeys is not None:
        hotkeys |= dict.fromkeys(free, pressed)
    return Chip(
        f"button:{button.group}:{button.label}",
        pressed,
        button.label,
        hotkey,
        button.detail,
        button.icon,
        button.on,
        bool(button.why_not),
        size=size,
        tip="\n".join(filter(None, (button.why_not, button.hint))),
    )


def _owned(controls: Controls, button: Button, chip: Chip) -> Chip:
    """Under either player's card, a button that acts for one of them says which."""
    seat = button.call.args.get("seat")
    if seat not in (0, 1):
        return chip
    player = controls.battle.table.seats[seat].name
    detail = chip.detail if player in button.label else ", ".join(filter(None, (player, chip.detail)))
    return replace(chip, key=f"{chip.key}:{seat}", detail=detail, colour=theme.colours().seats[seat])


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


def due_now(controls: Controls, hotkeys: Hotkeys, room: Room) -> Box | None:
    """What the rules demand and the players have put off."""
    battle, c = controls.battle, theme.colours()
    if not (due := battle.due()):
        return None
    if due.action == HAND_OVER:
        label = tr("Pass the laptop to {player}", player=battle.table.seats[due.args["seat"]].name)
    else:
        label = battle.title_of(due)
    hotkeys["Enter"] = do(controls.begin, due)
    if is_light(battle.table):
        return row(
            "due-now", Chip("due", hotkeys["Enter"], label, tr("Enter"), tr("optional"), size=15), space()
        )
    chip = Chip("due", hotkeys["Enter"], label, tr("Enter"), on=True, height=34)
    parts = text("heading", tr("Due now"), 19, bold=True), flow("what", [chip], grow=1)
    return row("due-now", *parts, gap=14, pad=(room.pad[0], 8), fill=c.panel, edge=c.accent_text)


def actions(
    controls: Controls, buttons: Sequence[Button], banner: Banner, hotkeys: Hotkeys, room: Room
) -> Box | None:
    c, size = theme.colours(), 15 if room.low else 16
    groups = _groups(buttons)
    for name, more in _groups(banner.buttons[len(banner.steps) :]).items():
        groups.setdefault(name or tr("Turn"), []).extend(more)
    lines = {
        name: [_owned(controls, button, button_chip(controls, button, hotkeys, size)) for button in members]
        for name, members in groups.items()
    }
    if offered := at_hand.chips(controls, buttons):
        lines[tr("Offered")] = offered
    if banner.reminders:
        lines.setdefault(tr("Now"), []).extend(tag_chips(controls, banner.reminders, "reminder", 15))
    indent = min(room.width // 6, max((width_of(Run(name, 14)) + 2 for name in lines if name), default=0))
    views = []
    for n, (name, chips) in enumerate(lines.items()):
        width, rows = room.inside - (indent + 6 if name else 0), (3 if room.low else 5) - 2 * bool(n)
        shown = flow(
            "chips",
            folded(controls, f"more:{name}", chips, width, rows),
            gap=room.gap,
            leading=room.gap,
            grow=1,
        )
        views.append(
            row(f"group:{name}", text("name", name, 14, c.quiet, width=indent) if name else None, shown)
        )
    pad = (room.pad[0], 6 if room.low else 10)
    return column("actions", *views, gap=room.gap, pad=pad, fill=c.panel) if views else None


def seat_panel(controls: Controls, seat: int, extras: Sequence[Chip], hotkeys: Hotkeys, room: Room) -> Box:
    """A player's rules in rows, each with its state in words."""
    c, battle = theme.colours(), controls.battle
    player = battle.table.seats[seat]
    source = player.force.source
    about = " · ".join(filter(None, (player.force.name, source.version, source.date)))
    title = Text(
        "player", (Run(player.name, 26, c.seats[seat], True), Run(f"   {about}", 16, c.quiet)), grow=1
    )
    leave = do(controls.show_seat, seat)
    close = Chip(
        "close-seat", leave, tr("Esc closes"), colour=c.quiet, size=14, shape="flat", name=tr("Close")
    )
    views: list[View | None] = [row("heading", title, close), flow("extras", extras)]
    for name, members in _groups(battle.game.seat_buttons(battle.table, seat)).items():
        chips = [
            replace(button_chip(controls, button, hotkeys, 15), detail=button.why_not or button.detail)
            for button in members
        ]
        views += [text(f"name:{name}", name, 14, c.quiet) if name else None, flow(f"group:{name}", chips)]
    return column(f"panel:{seat}", *views, pad=(room.pad[0], 10), fill=c.panel)
