"""The home screen."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from companion.rules.games import GAMES
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.canvas import Canvas
from companion.ui.page import Page
from companion.ui.sheet import Chip, Rect, Sheet, width_of


class Home(Page):
    def __init__(
        self,
        resume: str,
        commands: Mapping[str, Callable[[], object]],
        demo: Callable[[str], object],
        parent: QWidget | None = None,
    ) -> None:
        """`resume` describes the last battle, if there is one."""
        super().__init__(parent)
        self.setAccessibleName(tr("Home"))
        self._resume, self._commands, self._demo = resume, commands, demo
        self._canvas = Canvas(self, self.do)

    def redraw(self) -> None:
        sheet, c, commands = Sheet(), theme.colours(), self._commands
        width, height = self.room
        room = min(900, width - 40)
        left, y = round((width - room) / 2), round(max(10, (height - 560) / 2))
        self.hotkeys = {"?": commands["keys"]}
        sheet.icon("dices", left, y + 34, 56, c.accent_text)
        sheet.text(tr("Tabletop Companion"), left + 72, y + 22, 42, bold=True)
        sheet.text(
            tr("Datacards, wounds, dice and sealed secrets for two players"), left + 74, y + 60, 18, c.quiet
        )
        y += 104
        ways = [("new", tr("New battle"), tr("A game, two names and two forces"), "swords", "N")]
        if self._resume:
            ways.insert(0, ("resume", tr("Resume"), self._resume, "play", "R"))
        self.hotkeys["Enter"] = commands[ways[0][0]]
        each = (room + 10) // len(ways)
        for n, (key, name, detail, icon, hotkey) in enumerate(ways):
            at = Rect(left + n * each, y, each - 10, 104)
            self._way(
                sheet, key, at, name, detail, icon, tr("Enter") if n == 0 else hotkey, commands[key], n == 0
            )
            self.hotkeys[hotkey] = commands[key]
        y += 144
        sheet.text(tr("Or try a battle that is ready to play"), left + 2, y, 17, c.quiet)
        each = (room + 10) // 2
        for n, (game, listing) in enumerate(GAMES.items()):
            at = Rect(left + n % 2 * each, y + 20 + n // 2 * 90, each - 10, 80)
            self.hotkeys[str(n + 1)] = start = partial(self._demo, game)
            self._way(
                sheet, f"demo:{game}", at, listing.name, tr(listing.demo_name), "", str(n + 1), start, False
            )
        tools = [
            Chip(key, name, commands[key], hotkey, icon=icon)
            for key, name, hotkey, icon in (
                ("library", tr("Forces and cards"), "F", "library"),
                ("import", tr("Import a list"), "I", "arrow-down"),
                ("battles", tr("Past battles"), "B", "scroll-text"),
                ("odds-window", tr("Odds"), "O", "chart-column"),
            )
        ]
        self.hotkeys |= {chip.hotkey: chip.pressed for chip in tools}
        end = sheet.chips(tools, left, at.bottom + 28, room, 40)
        sheet.text(
            tr("Unofficial. The games and their names belong to Games Workshop."),
            left + 2,
            end + 32,
            14,
            c.quiet,
        )
        self._canvas.setGeometry(self.rect())
        self._canvas.draw(sheet)

    def _way(
        self,
        sheet: Sheet,
        key: str,
        at: Rect,
        name: str,
        detail: str,
        icon: str,
        hotkey: str,
        pressed: Callable[[], object],
        first: bool,
    ) -> None:
        c = theme.colours()
        ink, soft = (c.on_accent, c.on_accent) if first else (c.text, c.quiet)
        sheet.box(at, c.accent if first else c.panel, "" if first else c.line, 12)
        middle = at.y + at.h / 2
        x = sheet.icon(icon, at.x + 22, middle, 36, ink) + 18 if icon else at.x + 20
        cap = Rect(
            at.right - 34 - round(width_of(hotkey, 14)), middle - 11, round(width_of(hotkey, 14)) + 14, 22
        )
        sheet.box(cap, edge=soft, radius=4)
        sheet.text(hotkey, cap.x + cap.w / 2, middle, 14, soft, align=0.5)
        sheet.text(name, x, middle - 13, 28 if icon else 22, ink, bold=True, room=cap.x - x - 8)
        sheet.text(detail, x, middle + (19 if icon else 15), 16, soft, room=cap.x - x - 8)
        sheet.spot(key, at, f"{name}: {detail}", pressed)
