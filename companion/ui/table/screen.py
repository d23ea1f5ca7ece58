"""The table screen: puts its parts together, and describes them again after each input."""

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QHideEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from companion.battle import chess_clock
from companion.battle.battle import Battle
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play, call
from companion.rules.playing.table import Value
from companion.rules.showing.card import Card
from companion.rules.showing.panel import Tag
from companion.rules.showing.views import Badge, Banner, Button, Side, Tile, Tone
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.datacard import DatacardView
from companion.ui.kit.base import Action, View, do
from companion.ui.kit.boxes import SCROLL_BAR, Box, Insert, Scroll, column, row, space
from companion.ui.kit.chips import Chip
from companion.ui.kit.text import Run, text, width_of
from companion.ui.page import Page
from companion.ui.table import asking, idle
from companion.ui.table.action import ActionViews
from companion.ui.table.asking import Advice
from companion.ui.table.bar import Commands, bar
from companion.ui.table.controls import Controls, Menu, Number, Reading
from companion.ui.table.inserts import Inserts
from companion.ui.table.log import latest
from companion.ui.table.parts import Hotkeys, Room, tag_tip
from companion.ui.table.sides import SideColumn
from companion.ui.theme import px

if TYPE_CHECKING:
    from companion.ui.odds.at_table import TableOdds
    from companion.ui.table.popups import Popup

_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class _Views(Struct):
    """What the game says of the table. It changes with events, not with each die."""

    revision: int
    banner: Banner
    sides: list[Side]
    tiles: dict[str, Tile]
    chosen: dict[str, tuple[Card, list[Button]]] = {}  # of the pieces selected so far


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

    def __init__(self, battle: Battle, commands: Commands, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("The table"))
        self.battle, self._commands = battle, commands
        self.controls = Controls(battle, self.hand_over.emit)
        self.popup: Popup | None = None
        self._columns = [SideColumn(self.controls, seat) for seat in (0, 1)]
        self._card = DatacardView(self)
        self._card.setFixedHeight(1)
        self._card.hide()
        self._card.explained.connect(self._explain)
        self._inserts = Inserts(self, self._answer)
        self._odds: TableOdds | None = None
        self._views: _Views | None = None
        self._bar: tuple[object, Box, Hotkeys] | None = None
        self._followed: object = None
        self._centre = Room(0, 0)
        self._lower: QWidget | None = None  # the buttons under the datacard
        self._heard = battle.log[-1:]
        self._clock = chess_clock.ChessClock(battle)
        self._ticks = QTimer(self, interval=1000)
        self._ticks.timeout.connect(self._tick)
        self._colour_seats()

    def stop(self) -> None:
        theme.colour_seats()
        self._ticks.stop()
        if self._odds:
            self._odds.stop()

    def _colour_seats(self) -> None:
        theme.colour_seats(*(seat.force.accent for seat in self.battle.table.seats))

    # Input

    def do(self, action: Action) -> None:
        super().do(action)
        self.played.emit()

    def press(self, action: Action) -> None:
        self.controls.forget()
        if QApplication.focusWidget() is not self and QApplication.mouseButtons():
            self.setFocus()
        self.do(action)

    def key(self, name: str) -> None:
        if name in ("PageUp", "PageDown"):
            self.turn_page(1 if name == "PageDown" else -1, "details", "earlier", "upper", "middle")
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

    def hideEvent(self, event: QHideEvent) -> None:
        if self.popup:
            self.popup.hide()

    def _answer(self, key: str, value: Value) -> None:
        if self.battle.play:
            self.press(do(self.controls.answer, key, value))

    def _explain(self, tag: Tag) -> None:
        self.press(do(self.controls.read, "", tag))

    # Describing

    def describe(self) -> View:
        battle, controls = self.battle, self.controls
        if not battle.table.find(controls.selected):
            controls.selected = next((piece.id for piece in battle.table.pieces()), "")
        width, height = self.room
        views, advice = self._current_views(), self._advice()
        self.hotkeys = {"?": self._commands["keys"], "%": self._commands["odds"]}
        self.hotkeys |= {key: do(controls.show_seat, seat) for seat, key in enumerate("[]")}
        side = round(max(236, min(400, width * 0.236)))
        margin = 8 if width > 1100 else 4
        self._centre = room = Room(width - 2 * side - 4 * margin, height - 62)
        top = self._top(views, width, room)
        left, right = (
            each.describe(
                self._timed(views.sides[seat], seat), views.banner.acting == seat, views.tiles, advice, side
            )
            for seat, each in enumerate(self._columns)
        )
        if battle.play and controls.seat_shown is None:
            middle = self._action(battle.play, advice, room)
        else:
            middle = self._idle(views, room)
        centre = column("centre", middle, self._foot(room), gap=2, grow=1)
        body = row("body", left, centre, right, gap=margin, pad=(margin, room.gap), centred=False, grow=1)
        return column("table", top, body, gap=0)

    def arrange(self) -> None:
        """The datacard has the room that the buttons leave."""
        room = self._centre
        if self._card_shown() and not self._lower:
            self._lower = self.stage.find("lower")
        if (lower := self._lower) and self.stage.root and self._card_shown():
            width, top = px(room.width), self.stage.root.parts()[0].heightForWidth(self.width())
            whole = self.height() - top - px(3 * room.gap + 24)
            left = max(
                whole - max(0, lower.heightForWidth(width)) - px(self._log_room(room) + room.gap), px(90)
            )
            height = self._card.height_for(width, left)
            if height > left:
                height = self._card.height_for(width - px(SCROLL_BAR))
            if height != self._card.minimumHeight():
                self._card.setFixedHeight(height)
                self.stage.unsettled = True

    def redraw(self) -> None:
        super().redraw()
        if self.isVisible():
            self._present()
            self._announce()

    def _timed(self, side: Side, seat: int) -> Side:
        table = self.battle.table
        if not chess_clock.allowed(table):
            self._ticks.stop()
            return side
        left, paused = self._clock.left(seat), table.flag(common.CLOCK_PAUSED)
        if not self._ticks.isActive():
            self._ticks.start()
        shown = f"{'−' * (left < 0)}{abs(left) // 60}:{abs(left) % 60:02}"
        tone: Tone = "bad" if left < 0 else "good" if self._clock.running == seat else "plain"
        hint = tr("The clock is paused. Click to start it.") if paused else tr("Time left. Click to pause.")
        clock = Badge(
            shown, "play" if paused else "hourglass", tone, call("pause-clock", value=not paused), hint
        )
        return replace(side, badges=(clock, *side.badges))

    def _tick(self) -> None:
        if self._clock.running is not None and self.isVisible():
            super().redraw()

    def _card_shown(self) -> bool:
        return not self.battle.play and self.controls.seat_shown is None and bool(self.controls.selected)

    def _current_views(self) -> _Views:
        game, table = self.battle.game, self.battle.table
        if self._views is None or self._views.revision != self.battle.revision:
            self._colour_seats()
            tiles = {piece.id: game.tile(table, piece) for piece in table.pieces()}
            self._views = _Views(
                self.battle.revision, game.banner(table), [game.side(table, n) for n in (0, 1)], tiles
            )
        return self._views

    def _top(self, views: _Views, width: int, room: Room) -> Box:
        battle = self.battle
        labels = (battle.undo_label, battle.redo_label, bool(battle.play), battle.table.flag(common.ODDS))
        state = (views.banner, labels, width, room.low, theme.appearance())
        if not self._bar or self._bar[0] != state:
            keys: Hotkeys = {}
            made = bar(
                self.controls, views.banner, self._commands, None if battle.play else keys, width, room.low
            )
            self._bar = state, made, keys
        self.hotkeys |= self._bar[2]
        return self._bar[1]

    def _advice(self) -> Advice:
        if not self.battle.table.flag(common.ODDS):
            return Advice()
        if self._odds is None:
            from companion.ui.odds.at_table import TableOdds

            self._odds = TableOdds(self.battle)
            self._odds.setParent(self)
            self._odds.changed.connect(self.redraw)
        state = (self.battle.revision, self.battle.draft, self.controls.selected)
        if state != self._followed:
            self._followed = state
            self._odds.blockSignals(True)
            self._odds.follow(self.controls.selected)
            self._odds.blockSignals(False)
        odds = self._odds
        return Advice(odds.tile_notes, odds.worth, frozenset(odds.best), odds.tile_hints)

    def _action(self, play: Play, advice: Advice, room: Room) -> Box:
        controls, prompt = self.controls, play.prompt
        listed = asking.ranked(controls, play, advice)
        letters = controls.letters.deal(play, controls.open_sections(), listed)
        self.hotkeys |= asking.bind(controls, play, letters)
        views, chart = ActionViews(controls, play, self._inserts, letters, room), None
        if self._odds and self._odds.has_chart and self.battle.table.flag(common.ODDS):
            chart = column(
                "chart", Insert("histogram", self._odds, 98), pad=(6, 3), fill=theme.colours().panel
            )
        rows = 1 if room.low or (chart and room.height < 760) else 2 if room.height < 760 else 3
        inside = column(
            "steps",
            *views.steps(chart if room.low else None),
            None if room.low else chart,
            asking.question(controls, prompt, letters, advice, room)
            if prompt
            else asking.result(controls, asking.verdict_of(play), room),
            asking.offers(controls, play, listed, letters, advice, room, rows),
            space() if room.low else latest(self.battle),
            gap=room.gap,
        )
        # This scrolls only if the dice and the question alone are too much, as with sixty faces.
        middle = Scroll("middle", inside, shows="asking" if prompt else "result", moment=prompt, grow=1)
        return column("action", views.title(), middle, gap=2, grow=1)

    def _log_room(self, room: Room) -> int:
        """For what has just happened, or its last three lines."""
        lines = next((event.lines for event in reversed(self.battle.log) if event.lines), ())
        rows = min(1 if room.low else 3, sum(width_of(Run(line, 15)) // room.inside + 1 for line in lines))
        return 12 + 20 * rows if rows else 0

    def _idle(self, views: _Views, room: Room) -> Box:
        battle, controls = self.battle, self.controls
        piece, seat = battle.table.find(controls.selected), controls.seat_shown
        due = None if battle.play else idle.due_now(controls, self.hotkeys, room)
        upper: View | None = None
        actions = None
        if seat is not None:
            upper = idle.seat_panel(controls, seat, self._seat_extras(seat), self.hotkeys, room)
        else:
            if piece:
                if piece.id not in views.chosen:
                    force = battle.table.seats[piece.seat].force
                    card = battle.game.card(force, piece.unit, battle.table, piece)
                    views.chosen[piece.id] = card, idle.piece_buttons(battle, piece)
                self._card.show_card(views.chosen[piece.id][0])
                upper = Insert("card", self._card)
            buttons = views.chosen[piece.id][1] if piece else []
            actions = idle.actions(controls, buttons, views.banner, self.hotkeys, room)
        moment = (controls.selected, seat)
        inside = column(
            "inside",
            Scroll("upper", column("shown", upper), 90, True, "top", moment, grow=1000) if upper else None,
            column("lower", due, actions, gap=room.gap) if due or actions else None,
            latest(battle, self._log_room(room)),
            gap=room.gap,
        )
        return column("idle", Scroll("middle", inside, shows="top", moment=moment, grow=1), grow=1)

    def _seat_extras(self, seat: int) -> list[Chip]:
        concede = do(self.controls.begin, call("concede", seat=seat))
        return [
            Chip("add-model", do(self.add_model.emit, seat), tr("Add a model"), icon="plus", size=15),
            Chip("concede", concede, tr("Concede"), icon="flag", size=15),
        ]

    def _foot(self, room: Room) -> Box:
        c, controls, play = theme.colours(), self.controls, self.battle.play
        popup = controls.popup
        typing = popup.typed if isinstance(popup, Number) and not popup.anchor else ""
        if play and controls.typed:
            typing, aimed = controls.typed, self.battle.table.find(controls.cursor)
            hint = (
                tr("{typed}_  Enter picks {model}", typed=typing, model=aimed.name) if aimed else f"{typing}_"
            )
        elif typing:
            hint = tr("{typed}_  Another digit, or Enter", typed=typing)
        elif controls.die:
            hint = tr("Type its new face, or R to re-roll it")
        elif play:
            hint = "" if room.low and play.uses_depth else _hint(play)
        else:
            hint = tr("Arrows or a number select · W sets wounds · ? shows every key")
        ink = c.warning if controls.notice else c.accent_text if typing or controls.die else c.quiet
        chips = asking.depths(controls, play) if play else []
        if not play and self.battle.can_reopen:
            tip = tr("Opens it again with its dice and choices.")
            chips = [
                Chip("reopen", controls.back, tr("Correct the last action"), icon="pencil", size=14, tip=tip)
            ]
        words, size = controls.notice or hint, 13 if room.low else 15
        if controls.notice and width_of(Run(words, size)) > 1.7 * (
            room.width - sum(c.needs + 4 for c in chips)
        ):
            chips = []
        return row("foot", text("hint", words, size, ink, align=0.5, grow=1), *chips, gap=4)

    def _present(self) -> None:
        wanted = self.controls.popup
        if wanted is None or (isinstance(wanted, Number) and not wanted.anchor):
            if self.popup:
                self.popup.put_away()
            return
        if self.popup is None:
            from companion.ui.table.popups import Popup

            self.popup = Popup(self, self.press, self.controls.forget)
        if spot := self.stage.find(wanted.anchor):
            anchor = QRect(spot.mapToGlobal(QPoint()), spot.size())
        else:
            pointed = self.rect().contains(self.mapFromGlobal(QCursor.pos()))
            anchor = QRect(QCursor.pos() if pointed else self.mapToGlobal(self.rect().center()), QSize(1, 12))
        self.popup.present(wanted, anchor)

    def _announce(self) -> None:
        battle, controls, play = self.battle, self.controls, self.battle.play
        said = []
        if self._heard != battle.log[-1:]:
            self._heard = battle.log[-1:]
            undone = tr("Undone: {what}", what=battle.redo_label)
            said += [undone] if battle.redo_label else [line for event in self._heard for line in event.lines]
        if controls.notice:
            said.append(controls.notice)
        elif isinstance(controls.popup, Reading):
            said += [f"{tag.name}. {tag_tip(tag)}" for tag in controls.popup.tags]
        elif isinstance(pad := controls.popup, Number) and pad.anchor:
            said += [pad.title, tr("Type a number from {least} to {most}", least=pad.least, most=pad.most)]
        elif isinstance(controls.popup, Menu):
            said.append(controls.popup.title)
        elif play and play.prompt:
            aimed = battle.table.find(controls.cursor)
            said += [aimed.name] if aimed else [play.prompt.question]
            if play.prompt.kind == "choice":
                said.append(", ".join(option.label for option in play.prompt.options))
        elif play:
            verdict = asking.verdict_of(play)
            said += [f"{verdict.figure} {verdict.unit}".strip(), verdict.headline, verdict.detail]
        elif not said and (piece := battle.table.find(controls.selected)):
            said.append(piece.name)
        self.announce(". ".join(line.rstrip(".") for line in said if line))
