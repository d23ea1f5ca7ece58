"""The New battle page: a game, two names, two forces and the house rules."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QPushButton, QWidget

from companion.battle.start import with_missions
from companion.forces.index import dated, matching
from companion.forces.library import Entry, Library
from companion.rules.building.force import Force
from companion.rules.building.limits import problems
from companion.rules.errors import CompanionError
from companion.rules.games import GAMES, game
from companion.rules.playing.light import with_light
from companion.rules.playing.table import Value
from companion.rules.words import plural, tr
from companion.storage.settings import Settings
from companion.ui import forms, theme
from companion.ui.house_rules import HouseRules
from companion.ui.library.widgets import (
    ENTER,
    Combo,
    Number,
    Rows,
    Search,
    captioned,
    line,
    note,
    say,
    shares,
)

_SECTION = "new-battle"
_RECENT = 6


class Setup(Struct, frozen=True):
    players: tuple[str, str]
    forces: tuple[Force, Force]
    house_rules: dict[str, Value]


class _Chosen(Struct, frozen=True):
    forces: tuple[str, str] = ("", "")
    versions: tuple[str, str] = ("", "")
    house_rules: dict[str, Value] = {}
    missions: str = ""


class _Remembered(Struct, frozen=True):
    game: str = ""
    players: tuple[str, str] = ("", "")
    games: dict[str, _Chosen] = {}
    recent: tuple[str, ...] = ()  # the ids of the forces last played, the latest first


class SeatPicker(QFrame):
    """Shows a force's name and the date of its data. The opponent is watching, so nothing else."""

    def __init__(self, library: Library, seat: int, name: str, changed: Callable[[], None]) -> None:
        super().__init__()
        self._library, self._changed = library, changed
        self.force: Force | None = None
        self.version = ""
        self._title = tr("Player {n}", n=seat + 1)
        self.name = line(tr("{player}'s name", player=self._title), name, str, self._title)
        self.name.setMaxLength(40)
        self.rows = Rows(tr("{player}'s force", player=self._title), 2, lambda _: self._load(self.version))
        self._entries: list[Entry] = []
        self._recent: tuple[str, ...] = ()
        self.search = Search(self.rows, self._narrow, tr("Search by name or faction"))
        self.search.setAccessibleName(tr("Search for {player}'s force", player=self._title))
        self.versions = Combo(tr("{player}'s version of the rules", player=self._title), self._load)
        self.budget = Number(tr("Wounds budget"), 0, 0, 300, self._spend)
        self._budgeting = QWidget()
        self._budgeting.setLayout(forms.row(note(tr("Wounds budget")), self.budget.stepper(), forms.STRETCH))
        self._whole: Force | None = None  # as it is in the library
        self.source, self.warning = note(), note(role="warning")
        heading = forms.label(self._title, "heading")
        heading.setStyleSheet(f"color: {theme.colours().seats[seat]}")
        self.setProperty("panel", True)
        parts = (captioned(self.name, tr("Name")), captioned(self.search, tr("Force")), self.rows)
        self.setLayout(
            forms.column(
                heading, *parts, self.source, self.versions, self._budgeting, self.warning, margin=16
            )
        )

    @property
    def player(self) -> str:
        return " ".join(self.name.text().split()) or self.name.placeholderText()

    def offer(
        self, entries: list[Entry], wanted: tuple[str, ...], version: str, recent: tuple[str, ...] = ()
    ) -> None:
        places = {force_id: n for n, force_id in enumerate(recent)}
        self._entries, self._recent = sorted(entries, key=lambda e: places.get(e.id, len(places))), recent
        self.search.clear()
        self._fill(self._entries, wanted)
        self._load(version)

    def _narrow(self) -> None:
        self._fill(matching(self._entries, self.search.text()), ())
        self._load(self.version)

    def _fill(self, entries: list[Entry], wanted: tuple[str, ...]) -> None:
        def kind(entry: Entry) -> str:
            usual = entry.faction or tr("ready-made") if "/" in entry.id else tr("yours")
            return tr("recent") if entry.id in self._recent else usual

        ids = [entry.id for entry in entries]
        rows = ((entry.id, (entry.name, kind(entry)), "") for entry in entries)
        self.rows.fill(rows, next((each for each in (*wanted, *ids) if each in ids), ""))

    def _load(self, version: str) -> None:
        options: list[tuple[str, str]] = []
        self.force, self.version, source, warning = None, "", "", ""
        try:
            if self.rows.key:
                self.force, options = self._read(self.rows.key, version)
                self.version = version if version in dict(options) else ""
                source, warning = self._about(self.force, with_date=len(options) < 2)
        except CompanionError as error:
            warning = str(error)
        self.versions.offer(options, self.force.source.version if self.force else "")
        self.versions.setVisible(len(options) > 1)
        say(self.source, source)
        say(self.warning, warning)
        self._whole = self.force
        budget = game(self.force.game).budget(self.force) if self.force else 0
        self._budgeting.setVisible(bool(budget))
        self.name.setPlaceholderText(tr("The enemy") if budget else self._title)
        with QSignalBlocker(self.budget):
            self.budget.setValue(budget)
        self._changed()

    def _spend(self, budget: int) -> None:
        if self._whole:
            rules = game(self._whole.game)
            force = rules.to_budget(self._whole, budget)
            self.force = force if force.units else None
            told = tr("{n} operatives with {wounds} Wounds.", n=len(force.units), wounds=rules.budget(force))
            say(self.source, told)
            self._changed()

    def _read(self, force_id: str, version: str) -> tuple[Force, list[tuple[str, str]]]:
        force = self._library.force(force_id)
        if self._library.pack_of(force) is None:
            return force, []
        pack = self._library.pack(force.source.pack)
        options = [(pack.version, dated(pack.version, pack.date))]
        options += [(later.id, dated(later.id, later.date)) for later in pack.versions]
        return (self._library.force(force_id, version) if version in dict(options) else force), options

    def _about(self, force: Force, with_date: bool) -> tuple[str, str]:
        date = dated(force.source.version, force.source.date) if with_date else ""
        source = " · ".join(filter(None, (force.source.name, date)))
        # Judged without its hidden models, or this note could give one away.
        public = replace(force, units=tuple(unit for unit in force.units if not unit.hidden))
        if broken := problems(self._library.pack_of(force), public):
            more = tr("The builder lists {n} more.", n=len(broken) - 1) if broken[1:] else ""
            return source, " ".join(filter(None, (broken[0], more, tr("It can still be played."))))
        return source, ""


class NewBattle(QWidget):
    started = Signal(object)  # a Setup
    cancelled = Signal()

    def __init__(self, library: Library, settings: Settings | None = None) -> None:
        super().__init__()
        self._library, self._settings = library, settings
        self._last = self._store().get(_SECTION, _Remembered)
        self._game = self._last.game if self._last.game in GAMES else next(iter(GAMES))
        self.setStyleSheet(theme.style_sheet())
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self._known = {entry.id for entry in library.saved_forces()}
        self._next_seat = 0

        games = QButtonGroup(self)
        self._games = {key: forms.button(g.name, partial(self._choose_game, key)) for key, g in GAMES.items()}
        for choice in self._games.values():
            choice.setCheckable(True)
            games.addButton(choice)
        self.start = forms.button(tr("Start the battle"), self._start, "swords", primary=True)
        self.seats = [SeatPicker(library, n, self._last.players[n], self._check) for n in (0, 1)]
        self.house_rules = HouseRules((), {})
        self.problem = note(role="warning")
        self.missions = Combo(tr("Mission pack"), str)
        house = forms.panel(
            forms.label(tr("Options and house rules"), "heading"), self.missions, self.house_rules
        )
        layout = forms.column(
            forms.row(forms.label(tr("New battle"), "title"), forms.STRETCH, *games.buttons()),
            shares((self.seats[0], 1), (self.seats[1], 1), (house, 1), spacing=12),
            self.problem,
            forms.row(
                forms.button(tr("Build a force"), self._build, "plus"),
                forms.button(tr("Import a force"), self._import, "download"),
                forms.STRETCH,
                forms.button(tr("Cancel"), self.cancelled.emit),
                self.start,
            ),
            margin=20,
            spacing=14,
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.seats[0].name)
        self._show_game()

    def refresh(self) -> None:
        """After the library has changed. New forces go to the first player and the second in turn."""
        self._remember()
        fresh = [entry for entry in self._library.saved_forces() if entry.id not in self._known]
        if fresh:
            self._game = fresh[0].game
        self._known |= {entry.id for entry in fresh}
        self._show_game(fresh[0].id if fresh else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        elif event.key() in ENTER:
            focus = self.focusWidget()
            (focus if isinstance(focus, QPushButton) and not focus.isChecked() else self.start).click()
        else:
            super().keyPressEvent(event)

    def _store(self) -> Settings:
        return self._settings or Settings(self._library.home)

    def _choose_game(self, game_id: str) -> None:
        self._remember()
        self._game = game_id
        self._show_game()

    def _show_game(self, fresh: str = "") -> None:
        chosen = self._last.games.get(self._game, _Chosen())
        entries = self._library.forces(self._game)
        self._games[self._game].setChecked(True)
        for n, seat in enumerate(self.seats):
            wanted = (fresh if n == self._next_seat else "", chosen.forces[n], GAMES[self._game].demo[n])
            seat.offer(entries, wanted, chosen.versions[n], self._last.recent)
        self._next_seat ^= bool(fresh)
        packs = self._mission_packs()
        self.missions.offer(
            packs, chosen.missions if chosen.missions in dict(packs) else GAMES[self._game].missions
        )
        self.missions.setVisible(len(packs) > 1)
        rules = with_light(game(self._game).house_rules())
        self.house_rules.show_rules(
            rules, {r.id: chosen.house_rules.get(r.id) for r in rules if r.remembered}
        )
        count = len(self._library.damaged)
        text = plural(
            count, "A file in the library cannot be read.", "{n} files in the library cannot be read."
        )
        say(self.problem, text if count else "")

    def _mission_packs(self) -> list[tuple[str, str]]:
        """They are the packs that have ops and no datacards."""
        entries = self._library.entries(self._game) if GAMES[self._game].missions else []
        armed = {entry.id.partition("/")[0] for entry in entries if entry.kind == "datacard"}
        found = []
        for entry in entries:
            if entry.id == GAMES[self._game].missions:
                found.append((entry.id, entry.name))
            elif entry.kind == "pack" and not entry.built_in and entry.id not in armed:
                with suppress(CompanionError):
                    rules = self._library.pack(entry.id).rules
                    found += [(entry.id, entry.name)] * any(rule.kind == "crit-op" for rule in rules)
        return found

    def _check(self) -> None:
        self.start.setEnabled(all(seat.force for seat in self.seats))

    def _remember(self) -> None:
        first, second = self.seats
        keys, versions = (first.rows.key, second.rows.key), (first.version, second.version)
        chosen = _Chosen(keys, versions, dict(self.house_rules.values), self.missions.currentData() or "")
        names = (first.name.text(), second.name.text())
        self._last = _Remembered(
            self._game, names, self._last.games | {self._game: chosen}, self._last.recent
        )

    def _start(self) -> None:
        first, second = self.seats
        if not (first.force and second.force):
            return
        self._remember()
        recent = dict.fromkeys((first.rows.key, second.rows.key, *self._last.recent))
        self._last = replace(self._last, recent=tuple(recent)[:_RECENT])
        # Settings that cannot be written are no reason not to play.
        with suppress(CompanionError):
            self._store().put(_SECTION, self._last)
        other = second.player if second.player != first.player else f"{second.player} (2)"
        forces = (first.force, second.force)
        if pack_id := self.missions.currentData():
            pack = self._library.pack(pack_id)
            forces = with_missions(first.force, pack), with_missions(second.force, pack)
        self.started.emit(Setup((first.player, other), forces, dict(self.house_rules.values)))

    def _build(self) -> None:
        from companion.ui.library.window import LibraryWindow

        window = LibraryWindow(self, self._library)
        window.finished.connect(lambda: self.refresh())
        window.open()
        window.new_force(self._game)

    def _import(self) -> None:
        from companion.ui.importing.flow import choose_files

        choose_files(self, self._library, self.refresh)
