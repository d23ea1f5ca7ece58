"""The Odds window: two attacks side by side, or a whole team against another."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QTabBar, QWidget

from companion.battle.locks import lock_on
from companion.forces.library import Library
from companion.odds.adviser import KINDS, Forecast, Kind, Matchup
from companion.odds.advisers import ADVISERS, adviser
from companion.odds.tables import Grid, grid, practice_table, standing_pieces
from companion.rules.building.force import Force
from companion.rules.building.recruit import catalogue
from companion.rules.errors import CompanionError
from companion.rules.games import GAMES
from companion.rules.playing.table import Piece, Table
from companion.rules.words import later, listed, tr
from companion.ui import forms, theme
from companion.ui.charts import ask_to_export
from companion.ui.fitting import fit
from companion.ui.odds.background import Background
from companion.ui.odds.heat_map import HeatMap
from companion.ui.odds.pickers import Choice, Combatant, Conditions
from companion.ui.odds.side_by_side import SideBySide

_BATTLE, _PACK = "battle", "pack:"
_INSTALMENT_SECONDS = 0.4  # a slow heat map is shown as its rows come in
_NOBODY = later("Nobody in this force has such an attack, or there is no target.")


def _optional(forecasts: Sequence[Forecast]) -> list[str]:
    names = dict.fromkeys(name for forecast in forecasts for name in forecast.optional)
    return [tr("Optional rules not counted: {rules}.", rules=listed(names))] * bool(names)


class OddsWindow(forms.Dialog):
    """With a table it starts on that battle as it stands, which holds public facts only."""

    def __init__(self, parent: QWidget | None, library: Library, table: Table | None = None) -> None:
        super().__init__(parent, tr("Odds"))
        self._library, self._battle = library, table.copy() if table else None
        self._tables: dict[tuple[str, str], Table] = {}
        self.background = Background(self)
        self.game, self.kind, self.measure = Choice(tr("Game")), Choice(tr("Attack")), Choice(tr("Figure"))
        games = [(game_id, GAMES[game_id].name) for game_id in ADVISERS]
        self.game.offer([(_BATTLE, tr("This battle")), *games] if table else games)
        self.tabs = QTabBar()
        self.tabs.setDrawBase(False)
        self.tabs.setAccessibleName(tr("View"))
        self.tabs.addTab(tr("Side by side"))
        self.tabs.addTab(tr("Team against team"))
        self.attackers = Combatant(tr("Attacker A")), Combatant(tr("Attacker B"))
        self.target, self.conditions = Combatant(tr("Target")), Conditions()
        self.side_by_side, self.heat_map = SideBySide(), HeatMap()
        self.message, self.notes = forms.label("", "heading", True), forms.label("", "quiet", True)
        self._lay_out()
        for choice in (self.game, self.kind):
            choice.activated.connect(self._refresh)
        for part in (*self.attackers, self.target, self.conditions):
            part.changed.connect(self._refresh)
        self.tabs.currentChanged.connect(self._refresh)
        self.measure.activated.connect(lambda: self._show_grid(self.heat_map.grid))
        self.finished.connect(self.background.stop)
        self._refresh()

    def _lay_out(self) -> None:
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._views = QStackedWidget()
        for view in (self.message, self.side_by_side, self.heat_map):
            self._views.addWidget(view)
        self.results = forms.panel(self._views, self.notes, margin=10)
        self._views.setSizePolicy(self.side_by_side.histograms[0].view.sizePolicy())
        self.save = forms.button(tr("Save as PNG…"), lambda: ask_to_export(self.results, tr("Odds")), "image")
        choices = QScrollArea(widgetResizable=True)
        choices.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        choices.setWidget(
            forms.panel(*self.attackers, self.target, self.conditions, forms.STRETCH, margin=12)
        )
        choices.setFixedWidth(theme.px(290))
        for choice, letters in ((self.game, 17), (self.kind, 9), (self.measure, 20)):
            choice.setMinimumContentsLength(letters)
        title, close = forms.label(tr("Odds"), "title"), forms.button(tr("Close"), self.reject)
        top = forms.row(title, self.game, self.kind, self.tabs, self.measure, forms.STRETCH, self.save, close)
        self.setLayout(forms.column(top, forms.row(choices, self.results), margin=10))
        fit(self, 1340, 730)

    @property
    def _game_id(self) -> str:
        return self._battle.game if self._battle and self.game.chosen == _BATTLE else self.game.chosen

    @property
    def _kind(self) -> Kind:
        return KINDS[self.kind.currentIndex()]

    def _refresh(self) -> None:
        self.background.stop()
        try:
            self._offer_forces()
            self._offer_attacks()
            if self.tabs.currentIndex():
                self._ask_for_grid()
            else:
                self._ask_for_comparison()
        except CompanionError as error:
            self._say(str(error))

    def _offer_forces(self) -> None:
        teams = bool(self.tabs.currentIndex())
        if self._battle and self.game.chosen == _BATTLE:
            forces, defaults = [(seat.id, seat.name) for seat in self._battle.seats], [0, 1]
        else:
            saved = self._library.forces(self._game_id)
            forces = [(entry.id, entry.name) for entry in saved if not lock_on(self._library.home, entry.id)]
            forces += [
                (_PACK + entry.id, tr("{pack}: every datacard", pack=entry.name))
                for entry in self._library.packs(self._game_id)
            ]
            ids = [force_id for force_id, _ in forces]
            defaults = [ids.index(each) if each in ids else 0 for each in GAMES[self._game_id].demo]
        for side, default in zip((*self.attackers, self.target), defaults[:1] + defaults, strict=True):
            side.force.offer(forces, default)
            side.model.setVisible(not teams)
            side.extras.hide()
            side.weapon.setVisible(not teams)
        self.attackers[0].heading.setText(tr("Attackers") if teams else tr("Attacker A"))
        self.attackers[1].setVisible(not teams)
        self.measure.setVisible(teams)
        in_battle = self.game.chosen == _BATTLE
        self.attackers[1].force.setEnabled(not in_battle)
        self.target.force.setEnabled(not in_battle)
        if in_battle:
            self.attackers[1].force.setCurrentIndex(self.attackers[0].force.currentIndex())
            self.target.force.setCurrentIndex(1 - self.attackers[0].force.currentIndex())

    def _offer_attacks(self) -> None:
        """Until the player chooses, the first kind that the attackers have."""
        odds, (table, seat) = adviser(self._game_id), self._table_for(self.attackers[0])
        shoots = any(odds.usual_weapons(table, piece, KINDS[0]) for piece in standing_pieces(table, seat))
        self.kind.offer(((kind, odds.kind_name(kind)) for kind in KINDS), int(not shoots))
        self.conditions.offer(odds.conditions(self._kind))
        if not odds.is_mutual(self._kind):
            self.target.weapon.hide()

    def _table_for(self, attacker: Combatant) -> tuple[Table, int]:
        """With the attacker's seat."""
        if self._battle and self.game.chosen == _BATTLE:
            return self._battle, int(attacker.force.chosen)
        pair = attacker.force.chosen, self.target.force.chosen
        if pair not in self._tables:
            self._tables[pair] = practice_table([self._force(each) for each in pair])
        return self._tables[pair], 0

    def _force(self, force_id: str) -> Force:
        if force_id.startswith(_PACK):
            return catalogue(self._library.pack(force_id.removeprefix(_PACK)))
        force = self._library.force(force_id)
        return replace(force, units=tuple(unit for unit in force.units if not unit.hidden))

    def _arm(self, side: Combatant, table: Table, pieces: Sequence[Piece], model: int, weapon: int) -> None:
        """Fill in a side's models and weapons, with the defaults given."""
        side.model.offer(((piece.id, piece.name) for piece in pieces), model, tr("Nobody"))
        piece = table.find(side.model.chosen)
        weapons = adviser(table.game).weapons(table, piece, self._kind) if piece else ()
        side.weapon.offer(((each.id, each.label) for each in weapons), weapon, tr("No weapon"))

    def _ask_for_comparison(self) -> None:
        odds, kind, target = adviser(self._game_id), self._kind, self.target
        asked: list[tuple[Table, Matchup]] = []
        names = []
        for n, side in enumerate(self.attackers):
            table, seat = self._table_for(side)
            armed = [piece for piece in standing_pieces(table, seat) if odds.weapons(table, piece, kind)]
            # B starts as A's other weapon, or else as the next model.
            several = bool(armed) and len(odds.weapons(table, armed[0], kind)) > 1
            self._arm(side, table, armed, 0 if several else n, n if several else 0)
            self._arm(target, table, standing_pieces(table, 1 - seat), 0, 0)
            if side.model.chosen and target.model.chosen:
                chosen = (
                    side.model.chosen,
                    target.model.chosen,
                    kind,
                    side.weapon.chosen,
                    target.weapon.chosen,
                )
                side.extras.offer(odds.extras(table, Matchup(*chosen)))
                taken = side.extras.taken
                asked.append((table, Matchup(*chosen, self.conditions.values | dict.fromkeys(taken, True))))
                parts = side.model.currentText(), side.weapon.currentText(), *taken.values()
                names.append(f"{'AB'[n]}: {', '.join(parts)}")
        if not asked:
            raise CompanionError(tr(_NOBODY))
        titles = tr("Against {target}", target=target.model.currentText()), tr("The attacker, in return")

        def forecasts() -> list[Forecast]:
            return [odds.forecast(table, matchup) for table, matchup in asked]

        self.background.ask(forecasts, partial(self._show_comparison, names, titles), self._say)

    def _show_comparison(self, names: list[str], titles: Sequence[str], forecasts: list[Forecast]) -> None:
        self.side_by_side.compare(names, forecasts, titles)
        self._show(
            self.side_by_side,
            [note for forecast in forecasts for note in forecast.notes] + _optional(forecasts),
        )

    def _ask_for_grid(self) -> None:
        table, seat = self._table_for(self.attackers[0])
        self._say(tr("Working it out…"))
        job = partial(grid, table, seat, self._kind, self.conditions.values, seconds=_INSTALMENT_SECONDS)

        def go_on(so_far: Grid) -> None:
            if not so_far.complete:
                self.background.ask(partial(job, so_far), go_on, self._say)
            self._show_grid(so_far)

        self.background.ask(job, go_on, self._say)

    def _show_grid(self, found: Grid) -> None:
        forecasts = [cell.forecast for row in found.cells for cell in row if cell]
        if not forecasts:
            if found.complete:
                self._say(" ".join(found.refusals) or tr(_NOBODY))
            return
        self.measure.offer((each.label, each.label) for each in forecasts[0].measures)
        title = tr(
            "{figure}: {first} against {second}",
            figure=self.measure.chosen,
            first=self.attackers[0].force.currentText(),
            second=self.target.force.currentText(),
        )
        self.heat_map.show_grid(found, self.measure.currentIndex(), title)
        notes = [
            tr("Each attacker uses the weapon that does best against that target. Brighter is higher."),
            *found.refusals,
        ]
        notes += _optional(forecasts)
        if any(forecast.notes for forecast in forecasts):
            notes.append(
                tr("A figure marked * leaves something out or assumes something: point at it to see what.")
            )
        self._show(self.heat_map, notes if found.complete else [tr("Working it out…")])
        self.save.setEnabled(found.complete)

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self._show(self.message, ())

    def _show(self, view: QWidget, notes: Sequence[str]) -> None:
        self._views.setCurrentWidget(view)
        self.notes.setText(" ".join(dict.fromkeys(notes)))
        self.notes.setVisible(bool(notes))
        self.save.setEnabled(view is not self.message)
        self.measure.setEnabled(view is self.heat_map)
