"""The table screen: lays its parts out and redraws them after each input."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from companion.battle.battle import Battle
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play, call
from companion.rules.playing.table import Value
from companion.rules.showing.card import Card
from companion.rules.showing.panel import Tag
from companion.rules.showing.views import Banner, Button, Side, Tile
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.canvas import Canvas, Scroller, pixels, zoom
from companion.ui.datacard import DatacardView
from companion.ui.page import Page
from companion.ui.sheet import Chip, Rect, Sheet, width_of
from companion.ui.table import bar, idle
from companion.ui.table.action import GAP, ActionSheet
from companion.ui.table.asking import Advice, draw_asking, draw_depths, option_hotkeys
from companion.ui.table.column import Column
from companion.ui.table.controls import Controls, Menu, Number
from companion.ui.table.inserts import Inserts
from companion.ui.table.popups import draw_popup

if TYPE_CHECKING:
    from companion.ui.odds.at_table import TableOdds

_MARGIN, _FOOT, _ODDS_HEIGHT = 8, 34, 104
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class _Views(Struct):
    """What the game says of the table. It changes with events, not with each die."""

    revision: int
    banner: Banner
    sides: list[Side]
    tiles: dict[str, Tile]
    chosen: dict[str, tuple[Card, list[Button]]] = {}  # of the pieces selected so far


def _upper_room(wanted: float, lower: Sheet, at: Rect, log: float) -> int:
    return int(min(wanted, max(at.h - lower.height - (log + GAP if log else 0), at.h * 0.42)))


def _hint(play: Play) -> str:
    kind = play.prompt.kind if play.prompt else ""
    if kind == "faces":
        return tr("Type the faces that you rolled")
    if kind == "count":
        return tr("Type the number, or click the ?")
    return tr("Click a die or a number to change it") if any(s.rows for s in play.sections) else ""


class TableScreen(Page):
    hand_over = Signal(object)
    add_model = Signal(int)
    played = Signal()  # after every input

    def __init__(self, battle: Battle, commands: bar.Commands, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("The table"))
        self.battle, self._commands = battle, commands
        self.controls = Controls(battle, self.hand_over.emit)
        self._bar, self._foot = Canvas(self, self.press), Canvas(self, self.press)
        self._columns = [Column(self, self.press, self.controls, seat) for seat in (0, 1)]
        self._upper, self._lower = Scroller(self, self.press), Scroller(self, self.press)
        self._popup = Canvas(self, self.press)
        self._card = DatacardView(self._upper.canvas)
        self._card.explained.connect(self._explain)
        self._inserts = Inserts(self._upper.canvas, self._answer)
        self._odds: TableOdds | None = None
        self._views: _Views | None = None
        self._followed: object = None
        self._scrolled_for: object = None

    def canvases(self) -> list[Canvas]:
        sides = [canvas for column in self._columns for canvas in column.canvases]
        return [self._popup, self._upper.canvas, self._lower.canvas, self._foot, self._bar, *sides]

    def stop(self) -> None:
        if self._odds:
            self._odds.stop()

    # Input

    def do(self, action: Callable[[], object]) -> None:
        super().do(action)
        self.played.emit()

    def press(self, action: Callable[[], object]) -> None:
        self.controls.forget()
        if QApplication.focusWidget() is not self and QApplication.mouseButtons():
            self.setFocus()
        self.do(action)

    def key(self, name: str) -> None:
        if name in ("PageUp", "PageDown"):
            scroll = self._upper.verticalScrollBar()
            scroll.setValue(scroll.value() + (200 if name == "PageDown" else -200))
        else:
            self.controls.key(name, self.hotkeys)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steered = self._inserts.steered()
        if steered and event.key() in _ARROWS and not steered.hasFocus():
            steered.setFocus()
            steered.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.press(self.setFocus)

    def _answer(self, key: str, value: Value) -> None:
        if self.battle.play:
            self.press(partial(self.controls.answer, key, value))

    def _explain(self, tag: Tag) -> None:
        self.press(partial(self.controls.show, tag))

    # Drawing

    def redraw(self) -> None:
        battle, controls = self.battle, self.controls
        if not battle.table.find(controls.selected):
            controls.selected = next((piece.id for piece in battle.table.pieces()), "")
        width, height = self.room
        views, advice = self._current_views(), self._advice()
        self.hotkeys = {"?": self._commands["keys"], "%": self._commands["odds"]}
        self.hotkeys |= {key: partial(controls.show_seat, seat) for seat, key in enumerate("[]")}
        self._bar.setGeometry(pixels(Rect(0, 0, width, bar.HEIGHT)))
        self._bar.draw(
            bar.draw_bar(controls, views.banner, self._commands, None if battle.play else self.hotkeys, width)
        )
        column = round(max(230, min(400, width * 0.236)))
        top = bar.HEIGHT + _MARGIN
        for seat, x in enumerate((_MARGIN, width - _MARGIN - column)):
            at = Rect(x, top - 2, column, height - top - _MARGIN + 2)
            self._columns[seat].draw(views.sides[seat], views.banner.acting == seat, views.tiles, advice, at)
        left = column + 2 * _MARGIN + 2
        centre = Rect(left, top, max(200, int(width - 2 * left)), height - top - _FOOT)
        if battle.play and controls.seat_shown is None:
            self._draw_action(battle.play, advice, centre)
        else:
            self._draw_idle(views, centre)
        self._draw_foot(Rect(centre.x, centre.bottom, centre.w, _FOOT))
        self._draw_popup()

    def _current_views(self) -> _Views:
        game, table = self.battle.game, self.battle.table
        if self._views is None or self._views.revision != self.battle.revision:
            tiles = {piece.id: game.tile(table, piece) for piece in table.pieces()}
            self._views = _Views(
                self.battle.revision, game.banner(table), [game.side(table, n) for n in (0, 1)], tiles
            )
        return self._views

    def _advice(self) -> Advice:
        if not self.battle.table.flag(common.ODDS):
            return Advice()
        if self._odds is None:
            from companion.ui.odds.at_table import TableOdds

            self._odds = TableOdds(self.battle)
            self._odds.setParent(self._lower.canvas)
            self._odds.changed.connect(self.redraw)
        state = (self.battle.revision, self.battle.draft, self.controls.selected)
        if state != self._followed:
            self._followed = state
            self._odds.blockSignals(True)
            self._odds.follow(self.controls.selected)
            self._odds.blockSignals(False)
        odds = self._odds
        return Advice(odds.tile_notes, odds.worth, frozenset(odds.best), odds.tile_hints)

    def _draw_action(self, play: Play, advice: Advice, at: Rect) -> None:
        controls, prompt = self.controls, play.prompt
        if prompt:
            for option, key in option_hotkeys(prompt).items():
                self.hotkeys[key] = partial(controls.answer, prompt.key, option)
        claimed = dict(self.hotkeys)
        rolls = sum(len(section.rows) for section in play.sections)
        tight = int(rolls > 3)
        upper = ActionSheet(controls, play, self._inserts, self.hotkeys, at.w, tight).sheet
        lower = Sheet()
        if self._odds and self._odds.has_chart and self.battle.table.flag(common.ODDS):
            lower.box(Rect(0, 0, at.w, _ODDS_HEIGHT), theme.colours().panel, radius=10)
            lower.widgets.append((self._odds, Rect(6, 3, at.w - 12, _ODDS_HEIGHT - 6)))
            lower.height = _ODDS_HEIGHT + GAP
        draw_asking(lower, controls, play, self.hotkeys, advice, at.w)
        if not tight and (over := upper.height + lower.height - at.h) > 0:
            tight = 1 if rolls > 2 or over < 8 else 2
            upper = ActionSheet(controls, play, self._inserts, claimed, at.w, tight).sheet
        self._stack(upper, lower, at)
        # The odds arrive a moment later and take room from the dice.
        if self._scrolled_for != (play, self._upper.height()):
            self._scrolled_for = (play, self._upper.height())
            self._upper.scroll_to(upper.height)
            self._lower.scroll_to(0)

    def _draw_idle(self, views: _Views, at: Rect) -> None:
        battle, controls = self.battle, self.controls
        piece, seat = battle.table.find(controls.selected), controls.seat_shown
        upper, lower = Sheet(), Sheet()
        if not battle.play:
            idle.draw_due(lower, controls, self.hotkeys, at.w)
        if seat is not None:
            upper = idle.draw_seat(controls, seat, self._seat_extras(seat), self.hotkeys, at.w)
        else:
            if piece and piece.id not in views.chosen:
                force = battle.table.seats[piece.seat].force
                card = battle.game.card(force, piece.unit, battle.table, piece)
                views.chosen[piece.id] = card, idle.piece_buttons(battle, piece)
            buttons = views.chosen[piece.id][1] if piece else []
            idle.draw_buttons(lower, controls, buttons, views.banner, self.hotkeys, at.w)
        log = idle.log_room(battle, at.w)
        if piece and seat is None:
            self._card.show_card(views.chosen[piece.id][0])
            room = _upper_room(at.h, lower, at, log)
            upper.height = self._card.height_for(round(at.w * zoom()), int(room * zoom())) / zoom()
            upper.widgets.append((self._card, Rect(0, 0, at.w, upper.height)))
        self._stack(upper, lower, at, log)
        if self._scrolled_for != (controls.selected, seat):
            self._scrolled_for = (controls.selected, seat)
            self._upper.scroll_to(0)
            self._lower.scroll_to(0)

    def _seat_extras(self, seat: int) -> list[Chip]:
        concede = partial(self.controls.begin, call("concede", seat=seat))
        return [
            Chip("add-model", tr("Add a model"), partial(self.add_model.emit, seat), icon="plus", size=15),
            Chip("concede", tr("Concede"), concede, icon="flag", size=15),
        ]

    def _stack(self, upper: Sheet, lower: Sheet, at: Rect, log: float = 0) -> None:
        """The lower part always shows; the upper scrolls if it must; the log has what is left."""
        room = _upper_room(upper.height, lower, at, log)
        below = room + GAP if room else 0
        idle.draw_log(lower, self.battle, Rect(0, lower.height, at.w, at.h - below - lower.height))
        lower.height -= GAP
        self._upper.draw(upper, Rect(at.x, at.y, at.w, room))
        self._lower.draw(lower, Rect(at.x, at.y + below, at.w, at.h - below))

    def _draw_foot(self, at: Rect) -> None:
        sheet, c, controls, play = Sheet(), theme.colours(), self.controls, self.battle.play
        room = draw_depths(sheet, controls, play, at.w, 4) if play else at.w
        typing = (
            controls.popup.typed if isinstance(controls.popup, Number) and not controls.popup.anchor else ""
        )
        if typing:
            hint = tr("{typed}_  Another digit, or Enter", typed=typing)
        elif controls.die:
            hint = tr("Type its new face, or R to re-roll it")
        elif play:
            hint = _hint(play)
        else:
            hint = tr("Arrows or a number select · W sets wounds · ? shows every key")
        colour = c.warning if controls.notice else c.accent_text if typing or controls.die else c.quiet
        text = controls.notice or hint
        if controls.notice and sheet.shapes and width_of(text, 15) > room - 12:
            sheet, room = Sheet(), at.w
        sheet.text(text, room / 2, 17, 15, colour, align=0.5, room=room - 8)
        self._foot.setGeometry(pixels(at))
        self._foot.draw(sheet)

    def _draw_popup(self) -> None:
        popup = self.controls.popup
        if popup is None or (isinstance(popup, Number) and not popup.anchor):
            if self._popup.sheet.shapes or self._popup.isVisibleTo(self):
                self._popup.draw(Sheet())
                self._popup.hide()
            return
        sheet, width = draw_popup(popup, self.controls.forget)
        place = pixels(Rect(0, 0, width, sheet.height))
        anchor = popup.anchor if isinstance(popup, Number | Menu) else ""
        spot = next((c.hotspots[anchor] for c in self.canvases()[1:] if anchor in c.hotspots), None)
        if spot:
            near = spot.mapTo(self, QPoint(spot.width() // 2, spot.height()))
            above = near.y() - spot.height() - place.height() - 4
        else:
            pointer = self.mapFromGlobal(QCursor.pos())
            near = pointer + QPoint(0, 14) if self.rect().contains(pointer) else self.rect().center()
            above = near.y() - place.height() - 30
        x = max(4, min(self.width() - place.width() - 4, near.x() - place.width() // 2))
        y = near.y() + 4 if near.y() + 8 + place.height() <= self.height() else max(4, above)
        self._popup.setGeometry(place.translated(x, y))
        self._popup.draw(sheet)
        self._popup.show()
        self._popup.raise_()
