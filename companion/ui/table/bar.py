"""The bar across the top: where the battle stands, the next step, undo and the other windows."""

from collections.abc import Callable, Mapping

from companion.rules.playing import stored as common
from companion.rules.showing.views import Banner
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.sheet import Chip, Rect, Sheet, width_of
from companion.ui.table.action import Hotkeys
from companion.ui.table.controls import Controls
from companion.ui.table.idle import button_chip

HEIGHT = 50
Commands = Mapping[str, Callable[[], object]]


def draw_bar(
    controls: Controls, banner: Banner, commands: Commands, hotkeys: Hotkeys | None, width: float
) -> Sheet:
    """Letters belong to an action while one is under way, so `hotkeys` is then none."""
    sheet, c, battle = Sheet(), theme.colours(), controls.battle
    sheet.box(Rect(0, 0, width, HEIGHT), c.panel, radius=0)
    odds = battle.table.flag(common.ODDS)
    tools = [
        Chip("log", tr("Log"), commands["log"], icon="scroll-text", tip=tr("The whole log (L)")),
        Chip("rules", tr("Rules"), commands["rules"], icon="book-open", tip=tr("Look up a rule (H)")),
        Chip(
            "odds",
            tr("Odds"),
            commands["odds"],
            icon="chart-column",
            on=odds,
            tip=tr("Show or hide the odds (%)"),
        ),
        Chip("print", tr("Cards"), commands["print"], icon="printer", tip=tr("Print datacards (P)")),
    ]
    if hotkeys is not None:
        hotkeys |= {"L": commands["log"], "H": commands["rules"], "P": commands["print"]}
    steps = [button_chip(controls, button, hotkeys, 17) for button in banner.buttons[:2]]
    for step in steps:
        step.on = step.on and not battle.play  # the action has the next step meanwhile
    heading = width_of(banner.title, 26, True) + width_of(banner.detail, 17) + 40
    spare = width - heading - sum(chip.width + 6 for chip in steps) - 72
    if spare - sum(chip.width + 6 for chip in tools) < 190:
        for tool in tools:
            tool.name, tool.label = tool.label, ""
    undo_room = max(90, min(330, spare - sum(chip.width + 6 for chip in tools)))
    undone, redone = battle.undo_label, battle.redo_label
    undo = tr("Undo: {what}", what=undone) if undone else tr("Undo")
    redo = tr("Redo: {what}", what=redone) if redone else tr("Redo")
    x = width - 8
    for chip, room in (
        *((tool, 200) for tool in reversed(tools)),
        (Chip("redo", "", commands["redo"], icon="redo-2", dim=not redone, name=redo), 40),
        (Chip("undo", undo, commands["undo"], icon="undo-2", dim=not undone), undo_room),
    ):
        chip_width = round(min(chip.width, room) + 0.5)
        sheet.chip(chip, Rect(x - chip_width, 7, chip_width, 36))
        x -= chip_width + 6
    left = sheet.text(banner.title, 14, 24, 26, bold=True, room=x * 0.4).right + 12
    needs = sum(round(chip.width + 0.5) + 6 for chip in steps)
    left = sheet.text(banner.detail, left, 27, 17, c.quiet, room=x - left - needs - 14).right + 14
    for chip in steps:
        chip_width = round(min(chip.width, (x - left - 12) * chip.width / (needs - 6)) + 0.5)
        sheet.chip(chip, Rect(round(left), 7, max(40, chip_width), 36))
        left, needs = left + chip_width + 6, needs - round(chip.width + 0.5) - 6
    return sheet
