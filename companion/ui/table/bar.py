"""The bar across the top: where the battle stands, the next step, undo and the other windows."""

from collections.abc import Mapping

from msgspec.structs import replace

from companion.rules.playing import stored as common
from companion.rules.showing.views import Banner
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.kit.base import Action
from companion.ui.kit.boxes import Box, row, space
from companion.ui.kit.chips import Chip
from companion.ui.kit.text import Run, Text, width_of
from companion.ui.table.controls import Controls
from companion.ui.table.idle import button_chip
from companion.ui.table.parts import Hotkeys

Commands = Mapping[str, Action]


def bar(
    controls: Controls, banner: Banner, commands: Commands, hotkeys: Hotkeys | None, width: int, low: bool
) -> Box:
    """Letters belong to an action while one is under way, so `hotkeys` is then none."""
    c, battle, height = theme.colours(), controls.battle, 36
    odds = battle.table.flag(common.ODDS)
    tools = [
        Chip(key, commands[key], name, icon=icon, on=bool(on), height=height, tip=tip, checked=on)
        for key, name, icon, tip, on in (
            ("log", tr("Log"), "scroll-text", tr("The whole log (L)"), None),
            ("rules", tr("Rules"), "book-open", tr("Look up a rule (H)"), None),
            ("odds", tr("Odds"), "chart-column", tr("Show or hide the odds (%)"), odds),
            ("print", tr("Cards"), "printer", tr("Print datacards (P)"), None),
        )
    ]
    if hotkeys is not None:
        hotkeys |= {"L": commands["log"], "H": commands["rules"], "P": commands["print"]}
    steps = [button_chip(controls, button, hotkeys, 15 if low else 17) for button in banner.steps]
    # The action has the next step meanwhile.
    steps = [replace(step, on=step.on and not battle.play, height=height) for step in steps]
    heading = Run(banner.title, 26, "", True), Run(f"   {banner.detail}", 17, c.quiet)
    room = width - sum(chip.needs + 6 for chip in steps) - 90
    if room - width_of(*heading) - sum(chip.needs + 6 for chip in tools) < 190:
        tools = [replace(tool, name=tool.spoken, label="", width=height) for tool in tools]
    room -= sum(chip.needs + 6 for chip in tools)
    if low or room - width_of(*heading) < 90:
        heading = Run(banner.title, 18, "", True), Run(f"\n{banner.detail}", 13, c.quiet)
    undone, redone = battle.undo_label, battle.redo_label
    undo = tr("Undo: {what}", what=undone) if undone else tr("Undo")
    redo = tr("Redo: {what}", what=redone) if redone else tr("Redo")
    back = Chip(
        "undo",
        commands["undo"],
        undo,
        icon="undo-2",
        dim=not undone,
        height=height,
        elides=True,
        name=undo,
        tip=undo,
    )
    room = min(330, room - width_of(*heading))
    back = replace(back, width=min(back.needs, room)) if room >= 80 else replace(back, label="", width=height)
    on = Chip(
        "redo",
        commands["redo"],
        icon="redo-2",
        dim=not redone,
        height=height,
        name=redo,
        tip=redo,
        width=height,
    )
    return row(
        "bar",
        Text("turn", heading if banner.detail else heading[:1]),
        replace(space("after-turn", 0), width=2),
        *steps,
        space(),
        back,
        on,
        *tools,
        pad=(10, 2 if low else 7),
        fill=c.panel,
        square=True,
    )
