"""The one small panel that opens over the table: a pad of numbers, a list, or a rule's text."""

from collections.abc import Callable
from functools import partial

from companion.rules.showing.panel import Tag
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.sheet import Chip, Rect, Sheet
from companion.ui.table.action import tag_tip
from companion.ui.table.controls import Menu, Number

_PAD = 12
_MOST_NUMBERS = 100


def draw_popup(popup: Number | Menu | Tag, close: Callable[[], object]) -> tuple[Sheet, float]:
    """The sheet and its width."""
    sheet, c = Sheet(), theme.colours()
    if isinstance(popup, Number):
        width, y = _numbers(sheet, popup)
    elif isinstance(popup, Menu):
        width, y = _menu(sheet, popup)
    else:
        width = 420
        y = sheet.paragraph(popup.name, _PAD, 10, width - 2 * _PAD, 20, bold=True)
        y = sheet.paragraph(tag_tip(popup)[:1500], _PAD, y + 2, width - 2 * _PAD, 17)
        sheet.spot("close", Rect(0, 0, width, y + _PAD), f"{popup.name}. {tag_tip(popup)}", close)
    sheet.height = y + _PAD
    sheet.behind(0, Rect(0, 0, width, sheet.height), c.accent_text)
    return sheet, width


def _numbers(sheet: Sheet, number: Number) -> tuple[float, float]:
    now = number.value or 0
    # A figure's limit is often far above anything likely; typing reaches the rest.
    last = number.most if number.most < 99 else min(number.most, max(19, now + 10))
    values = range(max(number.least, last - _MOST_NUMBERS + 1), last + 1)
    across = 5 if len(values) <= 15 else 10
    cell = 48 if across == 5 else 42
    width = across * (cell + 4) - 4 + 2 * _PAD
    typed = sheet.text(
        f"{number.typed}_", width - _PAD, 22, 22, theme.colours().accent_text, bold=True, align=1
    )
    sheet.text(number.title, _PAD, 22, 16, bold=True, room=typed.x - _PAD - 6)
    at = Rect(0, 0, 0, 0)
    for n, value in enumerate(values):
        at = Rect(_PAD + n % across * (cell + 4), 42 + n // across * 42, cell, 38)
        on = value == number.value
        sheet.box(at, theme.colours().accent if on else theme.colours().raised, radius=7)
        ink = theme.colours().on_accent if on else ""
        sheet.text(str(value), at.x + cell / 2, at.y + 19, 21, ink, bold=on, align=0.5)
        sheet.spot(f"number:{value}", at, str(value), partial(number.chosen, value))
    return width, at.bottom


def _menu(sheet: Sheet, menu: Menu) -> tuple[float, float]:
    chips = [
        Chip(
            f"item:{option.id}",
            option.label,
            partial(menu.chosen, option.id),
            str(n) if n < 10 else "",
            option.why_not or option.detail,
            on=option.id == menu.value,
            dim=bool(option.why_not),
        )
        for n, option in enumerate(menu.options, 1)
    ]
    room = min(600, max(220, *(round(chip.width + 1) for chip in chips)))
    sheet.text(menu.title or tr("Choose"), _PAD, 21, 16, bold=True, room=room)
    if len(chips) > 12:
        return 640 + 2 * _PAD, sheet.chips(chips, _PAD, 40, 640)
    for n, chip in enumerate(chips):
        sheet.chip(chip, Rect(_PAD, 40 + n * 38, room, 34))
    return room + 2 * _PAD, 36 + len(chips) * 38
