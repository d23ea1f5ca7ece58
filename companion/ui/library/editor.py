"""The editor: any stat, weapon or rule of a pack or a force, with the card alongside."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace
from PySide6.QtWidgets import QTabBar, QWidget

from companion.rules.building.force import Force, Rule, Unit, Weapon
from companion.rules.building.pack import Pack
from companion.rules.building.recruit import force_of
from companion.rules.games import game
from companion.rules.showing.card import Card
from companion.rules.words import tr
from companion.ui import forms
from companion.ui.library.draft import Draft, Workbench
from companion.ui.library.fields import Listing
from companion.ui.library.spoken import spoken
from companion.ui.library.widgets import CardPane, Pane, Rows, note, shares, type_first

T = TypeVar("T", bound=Pack | Force)
Row = tuple[str, tuple[str], str]
Pages = dict[str, Callable[[], QWidget]]  # by the title of their tab, and made when it is opened


class Editor(Workbench[T]):
    """A subclass lists the outline's rows, and gives each its tabs and its card."""

    def __init__(self, draft: Draft[T], about: str, tools: Sequence[forms.Part], start: str) -> None:
        super().__init__(draft)
        self.game = game(draft.value.game)
        self.outline = Rows(tr("Contents"), 1, self.open)
        self.tabs, self.card = QTabBar(), CardPane()
        self.tabs.setAccessibleName(tr("Parts of the entry"))
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        self.tabs.currentChanged.connect(self._show_tab)
        self._pages: Pages = {}
        self._page = QWidget()
        self._middle = forms.panel(self.tabs, self._page, margin=12, spacing=10)
        self.key = ""
        self._title = note(role="heading")
        left = forms.panel(self.outline, *tools, margin=10)
        heading = shares((forms.column(self._title, note(about), spacing=0), 1))
        self.lay_out([heading], shares((left, 24), (self._middle, 46), (self.card, 36)))
        draft.changed.connect(self._follow)
        draft.restored.connect(self._restore)
        self.setFocusProxy(self.outline)
        self.open(start)

    def rows(self) -> list[Row]:
        raise NotImplementedError

    def pages(self) -> Pages:
        raise NotImplementedError

    def shown(self) -> tuple[Force, Unit | None]:
        """The force as it is now, and the unit that is open, if one is."""
        raise NotImplementedError

    def open(self, key: str) -> None:
        keys = [row[0] for row in self.rows()]
        tab = self.tabs.tabText(self.tabs.currentIndex())
        self.key = key if key in keys else keys[0]
        self._pages = self.pages()
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for title in self._pages:
            place = self.tabs.addTab(title)
            if title == tab:
                self.tabs.setCurrentIndex(place)
        self.tabs.blockSignals(False)
        self._show_tab()

    def start_typing(self) -> None:
        self.tabs.setCurrentIndex(0)
        type_first(self._page)

    def _restore(self) -> None:
        place = self._page.place if isinstance(self._page, Listing) else 0
        self.outline.setFocus()
        self.open(self.key)
        if isinstance(self._page, Listing):
            self._page.select(place)

    def _show_tab(self) -> None:
        old, self._page = self._page, list(self._pages.values())[self.tabs.currentIndex()]()
        old.hide()
        old.deleteLater()
        if layout := self._middle.layout():
            layout.addWidget(self._page)
        if isinstance(self._page, Listing):
            self._page.selected.connect(self._show_card)
        self._page.show()
        self._follow()

    def _follow(self) -> None:
        rows = self.rows()
        if self.key in [row[0] for row in rows]:
            self._title.setText(self.draft.value.name)
            self.outline.fill(rows, self.key)
            self._show_card()

    def _show_card(self) -> None:
        force, unit = self.shown()
        item: Any = self._page.item if isinstance(self._page, Listing) else None
        if unit is not None:
            self.card.show_card(self.game.card(force, unit))
        elif isinstance(item, Weapon):
            alone = Unit("", item.name, weapons=(item,), glossary=self.glossary())
            self.card.show_card(replace(self.game.plain_card(force, alone), notes=()))
        elif isinstance(item, Rule):
            self.card.show_card(rules_card(force, spoken(item.kind), [item]))
        else:
            self.card.show_card(cover_card(force))

    def glossary(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.draft.value.rules if rule.kind == "weapon")

    def edit(self, change: Callable[..., T], *first: object) -> Callable[..., None]:
        """A callback that applies `change(draft, *first, ...)`."""
        return partial(lambda *args: self.draft.change(change(self.draft.value, *args)), *first)


def pane(*parts: forms.Part) -> Pane:
    made = Pane()
    made.hold(*parts, spacing=10)
    return made


def rules_card(force: Force, title: str, rules: Sequence[Rule]) -> Card:
    tags = tuple(game(force.game).explain(rule.name, (rule,)) for rule in rules)
    return Card(title, force.source.name, force.accent, abilities=tags)


def pack_cover(pack: Pack) -> Force:
    """Enough of a pack for `cover_card`."""
    return force_of(pack, pack.id, pack.name, (Unit(card.id, card.name) for card in pack.datacards))


def cover_card(force: Force) -> Card:
    """Its name, its date, and the names of the units that are no secret."""
    names = [unit.nickname or unit.name for unit in force.units if not unit.hidden]
    lines = (
        f"{names.count(name)} × {name}" if names.count(name) > 1 else name for name in dict.fromkeys(names)
    )
    footer = ", ".join(filter(None, (force.source.version, force.source.date)))
    source = force.source.name if force.source.name != force.name else ""
    return Card(force.name, source, force.accent, notes=tuple(lines), footer=footer)
