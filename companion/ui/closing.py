"""The closing screen: the result, each model's tally, the course of the battle and the luck."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from companion.battle import report
from companion.battle.battle import Battle
from companion.battle.seals import settled
from companion.forces.library import Library
from companion.rules.playing.play import Call
from companion.rules.playing.secrets import END
from companion.rules.showing.views import Score, hand_over
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.aftermath import CarryOver
from companion.ui.canvas import Canvas, Scroller, pixels, zoom
from companion.ui.charts import ProgressChart
from companion.ui.odds.luck import LuckChart
from companion.ui.page import Page
from companion.ui.sheet import Box, Chip, Rect, Sheet, fitted

_PAD = 16


class Closing(Page):
    wanted = Signal(object)  # a call for the table screen to play

    def __init__(
        self,
        battle: Battle,
        library: Library,
        commands: Mapping[str, Callable[[], object]],
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("The result"))
        self.battle, self._commands = battle, commands
        self.revision = battle.revision
        self._top, self._body = Canvas(self, self.do), Scroller(self, self.do)
        self._score = battle.game.score(battle.table)
        self._progress = ProgressChart(report.progress(battle), battle.header.players)
        self._luck = LuckChart(battle)
        self._carry = [
            CarryOver(battle, library, seat.index)
            for seat in battle.table.seats
            if battle.game.carry_over(battle.table, seat.index, seat.force) is not None
        ]
        for strip in self._carry:
            strip.changed.connect(self.redraw)
        for widget in (self._progress, self._luck, *self._carry):
            widget.setParent(self._body.canvas)
            widget.setStyleSheet(theme.style_sheet())

    def key(self, name: str) -> None:
        if name in ("Up", "Down", "PageUp", "PageDown"):
            bar = self._body.verticalScrollBar()
            bar.setValue(bar.value() + (120 if name.endswith("Down") else -120))
        super().key(name)

    def redraw(self) -> None:
        width, height = self.room
        top = self._draw_top(width)
        self._top.setGeometry(pixels(Rect(0, 0, width, top.height)))
        self._top.draw(top)
        body = Rect(8, top.height + 8, width - 16, height - top.height - 16)
        self._body.draw(self._draw_body(self._score, body.w, body.h), body)

    def _draw_top(self, width: float) -> Sheet:
        sheet, c, battle, commands = Sheet(), theme.colours(), self.battle, self._commands
        waiting = [seat for seat in battle.table.seats if not settled(battle, seat.index)]
        x = sheet.icon("trophy", _PAD, 36, 36, c.accent_text) + 12
        x = sheet.text(self._score.headline, x, 34, 38, bold=True, room=width * 0.62).right + 16
        if waiting:
            sheet.text(
                tr("Provisional until both envelopes are opened"), x, 39, 17, c.warning, room=width - x - _PAD
            )
        calls: list[tuple[str, Call, str]] = [
            (tr("Open {player}'s envelope", player=seat.name), hand_over(seat.index, END), "lock-open")
            for seat in waiting
        ]
        calls += [(button.label, button.call, button.icon) for button in self._score.buttons]
        chips = [
            Chip(
                f"next:{n}", label, partial(self.wanted.emit, call), "" if n else "Enter", icon=icon, on=not n
            )
            for n, (label, call, icon) in enumerate(calls)
        ]
        undo = tr("Undo: {what}", what=fitted(battle.undo_label, 170, 17))
        chips += [
            Chip("rematch", tr("Rematch"), commands["rematch"], "R", icon="swords", on=not chips),
            Chip("log", tr("Log"), commands["log"], "L", icon="scroll-text"),
            Chip("export-log", tr("Export the log"), commands["export-log"], "E"),
            Chip("undo", undo, commands["undo"], icon="undo-2"),
            Chip("home", tr("Home"), commands["home"], "H"),
        ]
        self.hotkeys = {chip.hotkey: chip.pressed for chip in chips if chip.hotkey} | {"?": commands["keys"]}
        sheet.height = sheet.chips(chips, _PAD, 68, width - 2 * _PAD, 38) + 12
        sheet.shapes.insert(0, Box(Rect(0, 0, width, sheet.height), c.panel, radius=0))
        return sheet

    def _draw_body(self, score: Score, width: float, height: float) -> Sheet:
        sheet, y = Sheet(), 0.0
        if self._carry:
            each = (width + 8) // len(self._carry)
            needs = max(self._needs(strip, each - 8) for strip in self._carry)
            sheet.widgets += [
                (strip, Rect(n * each, 0, each - 8, needs)) for n, strip in enumerate(self._carry)
            ]
            y = needs + 8
        column = round(min(320, width * 0.235))
        middle = Rect(column + 8, y, width - 2 * column - 16, 0)
        top = self._draw_lines(sheet, score, middle) + 8
        each = max(190, (height - top - 8) // 2)
        for n, chart in enumerate((self._progress, self._luck)):
            at = Rect(middle.x, top + n * (each + 8), middle.w, each)
            sheet.box(at, theme.colours().panel, radius=10)
            sheet.widgets.append((chart, at.grown(-6)))
        sheet.height = at.bottom
        for seat, x in enumerate((0, width - column)):
            self._draw_tallies(sheet, score, seat, Rect(x, y, column, at.bottom - y))
        return sheet

    def _needs(self, strip: QWidget, width: float) -> float:
        wrapped = strip.heightForWidth(round(width * zoom()))
        return (wrapped if wrapped > 0 else strip.sizeHint().height()) // zoom() + 1

    def _draw_lines(self, sheet: Sheet, score: Score, at: Rect) -> float:
        c, first = theme.colours(), len(sheet.shapes)
        columns = (at.x + at.w * 0.18, at.x + at.w * 0.82)
        y = at.y + 22
        for seat in self.battle.table.seats:
            sheet.text(
                seat.name,
                columns[seat.index],
                y,
                20,
                c.seats[seat.index],
                bold=True,
                align=0.5,
                room=at.w * 0.33,
            )
        for line in score.lines:
            y += 25
            sheet.text(line[0], at.x + at.w / 2, y, 17, c.quiet, align=0.5, room=at.w * 0.42)
            for x, figure in zip(columns, line[1:], strict=True):
                sheet.text(figure, x, y, 20, bold=True, align=0.5, room=at.w * 0.22)
        sheet.behind(first, Rect(at.x, at.y, at.w, y + 20 - at.y))
        return y + 20

    def _draw_tallies(self, sheet: Sheet, score: Score, seat: int, at: Rect) -> None:
        c, first, table = theme.colours(), len(sheet.shapes), self.battle.table
        pieces = table.pieces(seat)
        xs = [at.right - 14 - 52 * n for n in reversed(range(len(score.tally_heads)))]
        room = min(xs, default=at.right + 30) - 44 - at.x - 12
        sheet.text(
            table.seats[seat].force.name, at.x + 12, at.y + 22, 18, c.seats[seat], bold=True, room=room
        )
        for x, head in zip(xs, score.tally_heads, strict=True):
            sheet.text(head, x, at.y + 23, 14, c.quiet, align=1, room=50)
        pitch, y = max(22, min(34, (at.h - 50) // max(1, len(pieces)))), at.y + 24
        for piece in pieces:
            y += pitch
            gone = self.battle.game.tile(table, piece).gone
            left = sheet.icon("skull", at.x + 12, y, 14, c.quiet) + 4 if gone else at.x + 12
            sheet.text(piece.name, left, y, 16, c.quiet if gone else "", room=room + at.x + 24 - left)
            for x, figure in zip(xs, score.tallies.get(piece.id, ()), strict=False):
                sheet.text(figure, x, y, 17, bold=True, align=1, room=50)
        sheet.behind(first, Rect(at.x, at.y, at.w, max(at.h, y + 20 - at.y)))
        sheet.height = max(sheet.height, y + 20)
