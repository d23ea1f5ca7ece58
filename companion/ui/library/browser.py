"""The library's first page: a search over its forces, packs and datacards, with what is found alongside."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QWidget

from companion.battle.envelope import Lock
from companion.battle.locks import lock_on
from companion.forces.index import Entry, matching
from companion.forces.library import Library
from companion.rules.building.recruit import by_id, force_of, showcase
from companion.rules.errors import CompanionError
from companion.rules.games import GAMES, game
from companion.rules.showing.card import Card
from companion.rules.words import plural, slug, tr
from companion.ui import forms, theme
from companion.ui.library.editor import cover_card, pack_cover
from companion.ui.library.unlocking import why_locked
from companion.ui.library.widgets import (
    CardPane,
    Combo,
    Holder,
    Rows,
    Search,
    button,
    note,
    say,
    shares,
)

Commands = Mapping[str, Callable[[], object]]

_ICONS = {"force": "users", "pack": "layers", "datacard": "id-card"}
_MOST_ROWS = 250


class Browser(QWidget):
    def __init__(self, library: Library, commands: Commands) -> None:
        super().__init__()
        self._library, self._commands = library, commands
        self._pack = lru_cache(maxsize=8)(library.pack)
        self._entries: list[Entry] = []
        self._shown: dict[str, Entry] = {}
        self._kind = self.game = ""
        self._games = Combo(tr("Game"), self._choose_game)
        self._games.offer([("", tr("Every game")), *((key, each.name) for key, each in GAMES.items())])
        self._kinds = QButtonGroup(self)
        for kind, name in (
            ("", tr("All")),
            ("force", tr("Forces")),
            ("pack", tr("Packs")),
            ("datacard", tr("Datacards")),
        ):
            self._kinds.addButton(choice := button(name, partial(self._choose_kind, kind)))
            choice.setCheckable(True)
            choice.setChecked(not kind)
        self.rows = Rows(tr("What the library holds"), 5, lambda _: self._show())
        self.rows.show_headings(
            [tr("Name"), tr("Kind"), tr("Game"), tr("Source"), tr("Date")], (11, 19, 22, 21)
        )
        self.rows.on_enter(lambda _: self._open())
        self.rows.on_delete(lambda: self._can_delete() and commands["delete"]())
        self.search = Search(self.rows, self._list, tr("Search by name, weapon, rule or keyword"))
        self.count, self.notice, self.about = note(), note(role="good"), note()
        self.card, self._actions = CardPane(), Holder()

        def tool(name: str, text: str, icon: str, primary: bool = False) -> QWidget:
            return button(text, commands[name], icon, primary)

        top = forms.row(
            forms.label(tr("Forces and cards"), "title"),
            forms.STRETCH,
            tool("new-force", tr("Build a force"), "plus", primary=True),
            tool("new-pack", tr("Write a pack"), "pencil"),
            tool("import", tr("Import…"), "download"),
            tool("community", tr("Community data…"), "cloud-download"),
        )
        filters = shares(
            (self.search, 3), (self._games, 2), *((b, 0) for b in self._kinds.buttons()), spacing=6
        )
        left = forms.panel(filters, self.rows, self.count, margin=10)
        right = forms.column(self.card, self.about, self._actions)
        right.setStretch(0, 1)
        foot = shares(
            (tool("back-up", tr("Back up…"), "archive"), 0),
            (tool("restore", tr("Restore…"), "archive-restore"), 0),
            (tool("deleted", tr("Deleted"), "trash-2"), 0),
            (self.notice, 1),
            (tool("close", tr("Close"), ""), 0),
            spacing=8,
        )
        layout = forms.column(top, shares((left, 66), (right, 34)), foot, margin=14, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.search)
        self.refresh()

    @property
    def entry(self) -> Entry | None:
        return self._shown.get(self.rows.key)

    @property
    def damaged(self) -> Path | None:
        return path if (path := Path(self.rows.key)) in self._library.damaged else None

    def lock_of(self, entry: Entry) -> Lock | None:
        return lock_on(self._library.home, entry.id) if _is_yours(entry) else None

    def refresh(self, kind: str = "", entry_id: str = "") -> None:
        """Reads the library again. An entry that is named is selected, whatever was hiding it."""
        self._entries = [
            replace(entry, words=slug(entry.name)) if self.lock_of(entry) else entry
            for entry in self._library.entries()
        ]
        self._pack.cache_clear()
        self._list(f"{kind}:{entry_id}")
        if (
            entry_id
            and any((e.kind, e.id) == (kind, entry_id) for e in self._entries)
            and f"{kind}:{entry_id}" not in self._shown
        ):
            self.search.clear()
            self._kind = self.game = ""
            self._games.setCurrentIndex(0)
            self._kinds.buttons()[0].setChecked(True)
            self._list(f"{kind}:{entry_id}")

    def _choose_game(self, game_id: str) -> None:
        self.game = game_id
        self._list(self.rows.key)

    def _choose_kind(self, kind: str) -> None:
        self._kind = kind
        self._list(self.rows.key)

    def _list(self, wanted: str = "") -> None:
        query = self.search.text().strip()
        # Unasked, the datacards would bury everything else.
        kinds = (self._kind,) if self._kind else tuple(_ICONS) if query else ("force", "pack")
        found = [e for e in matching(self._entries, query) if e.kind in kinds and self.game in ("", e.game)]
        if not query:
            found.sort(
                key=lambda entry: (entry.built_in, not _is_yours(entry), list(GAMES).index(entry.game))
            )
        self._shown = {f"{entry.kind}:{entry.id}": entry for entry in found[:_MOST_ROWS]}
        rows = [
            (str(path), (path.name, tr("Damaged"), "", "", ""), "triangle-alert")
            for path in self._library.damaged
            if not query
        ]
        rows += [(key, _cells(entry), _ICONS[entry.kind]) for key, entry in self._shown.items()]
        keys = [row[0] for row in rows]
        kept = self.rows.key if wanted == ":" else wanted
        self.rows.fill(rows, kept if kept in keys else next(iter(keys), ""))
        if len(found) > _MOST_ROWS:
            self.count.setText(
                tr("The first {most} of {n}. Search to narrow them.", most=_MOST_ROWS, n=len(found))
            )
        else:
            self.count.setText(
                plural(len(found), "{n} entry", "{n} entries") if found else tr("Nothing matches.")
            )
        self._show()

    def _show(self) -> None:
        card, about = None, self._library.damaged.get(Path(self.rows.key), "")
        try:
            if entry := self.entry:
                card, about = self._preview(entry)
        except CompanionError as error:
            about = str(error)
        self.card.show_card(card)
        say(self.about, about, "quiet" if card else "warning")
        grid = QGridLayout()
        grid.setSpacing(theme.px(6))
        for place, (name, text, icon) in enumerate(self._offered()):
            grid.addWidget(button(text, self._commands[name], icon), *divmod(place, 3))
        self._actions.hold(grid, spacing=0)

    def _preview(self, entry: Entry) -> tuple[Card, str]:
        if self.lock_of(entry):
            return Card(entry.name, entry.source), why_locked()
        if entry.kind == "force":
            return cover_card(self._library.force(entry.id)), ""
        pack_id, _, card_id = entry.id.partition("/")
        pack = self._pack(pack_id)
        count = self._library.corrected(pack_id)
        about = plural(
            count,
            "{pack} has one correction of yours.",
            "{pack} has {n} corrections of yours.",
            pack=pack.name,
        )
        if entry.kind == "pack":
            return replace(
                cover_card(pack_cover(pack)), subtitle=GAMES[pack.game].name
            ), about if count else ""
        unit = showcase(pack, by_id(pack.datacards, card_id, tr("datacard")))
        return game(pack.game).card(force_of(pack, pack.id, pack.name), unit), about if count else ""

    def _can_delete(self) -> bool:
        entry = self.entry
        return bool(self.damaged or (entry and not entry.built_in and "/" not in entry.id))

    def _offered(self) -> list[tuple[str, str, str]]:
        entry = self.entry
        delete = [("delete", tr("Delete"), "trash-2")] if self._can_delete() else []
        if entry is None:
            return delete
        printing = ("print", tr("Print…"), "printer")
        if entry.kind == "force":
            if "/" in entry.id:
                return [("edit", tr("Edit a copy"), "pencil"), printing]
            return [("edit", tr("Edit"), "pencil"), ("copy", tr("Copy"), "copy"), printing, *delete]
        offered = [("edit", tr("Edit"), "pencil"), ("build", tr("Build from it"), "plus"), printing]
        if entry.kind == "pack":
            offered.append(("export", tr("Export…"), "upload"))
        if self._library.corrected(entry.id.partition("/")[0]):
            offered.append(("corrections", tr("Corrections"), "scroll-text"))
        return offered + delete

    def _open(self) -> None:
        if self.entry:
            self._commands["edit"]()


def _is_yours(entry: Entry) -> bool:
    return entry.kind == "force" and "/" not in entry.id


def _cells(entry: Entry) -> tuple[str, str, str, str, str]:
    ready = tr("Ready force") if "/" in entry.id else tr("Your force")
    kind = {"force": ready, "pack": tr("Pack"), "datacard": tr("Datacard")}[entry.kind]
    source = entry.source or (tr("Built in") if entry.built_in else tr("Written by you"))
    return entry.name, kind, GAMES[entry.game].name, source, entry.dated
