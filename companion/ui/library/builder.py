"""The force builder of every game. It explains what is illegal, and refuses nothing."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from companion.forces.checks import MOST_POINTS
from companion.forces.index import dated
from companion.forces.library import Library
from companion.rules.building import limits
from companion.rules.building.editing import swapped
from companion.rules.building.force import Force, Rule, Unit
from companion.rules.building.pack import Datacard
from companion.rules.building.recruit import by_id, free_id, recruit
from companion.rules.building.refit import follow
from companion.rules.games import game
from companion.rules.words import slug, tr
from companion.ui import forms
from companion.ui.library.draft import Draft, Workbench
from companion.ui.library.editor import cover_card, rules_card
from companion.ui.library.tick import Tick
from companion.ui.library.unit_panel import UnitPanel
from companion.ui.library.verdict import Verdict
from companion.ui.library.widgets import (
    KEY,
    CardPane,
    Combo,
    Holder,
    Number,
    Pane,
    Rows,
    Search,
    icon_button,
    note,
    shares,
)

_EQUIPMENT = "equipment"
_UNIT = "unit:"


class Builder(Workbench[Force]):
    edit_unit = Signal(str)
    print_wanted = Signal(object, bool)  # the force, and whether the copy shows secrets

    def __init__(self, library: Library, draft: Draft[Force]) -> None:
        super().__init__(draft)
        self._library, self._game = library, game(draft.value.game)
        self._pack = library.pack_of(draft.value)
        self._fields = draft.fields()
        self._key = ""

        self.offer = Rows(tr("Datacards to add"), 2)
        self.offer.on_enter(self._add)
        self.offer.itemClicked.connect(lambda item: self._add(item.data(0, KEY)))
        self._search = Search(self.offer, self._list_offer)
        self.units = Rows(tr("The force"), 2, self._select)
        self.verdict, self.card = Verdict(), CardPane()
        self._equipment = Pane()
        self.unit = UnitPanel(library)
        self.unit.changed.connect(lambda unit: self._swap(self._selected(), unit))
        self.unit.edit_wanted.connect(lambda: self.edit_unit.emit(self.unit.value.id))
        self._total = forms.label(role="heading")
        self._tools = [
            icon_button("copy", tr("Copy"), self._copy),
            icon_button("arrow-up", tr("Move up"), partial(self._move, -1)),
            icon_button("arrow-down", tr("Move down"), partial(self._move, 1)),
            icon_button("trash-2", tr("Remove"), self._remove),
        ]
        self.units.on_delete(self._remove)
        self._head = Holder()

        pack_name = self._pack.name if self._pack else tr("No pack")
        adding = forms.panel(note(pack_name, "heading"), self._search, self.offer, margin=10)
        top = forms.row(forms.label(tr("Your force"), "heading"), forms.STRETCH, self._total)
        tools = shares(*((each, 1) for each in self._tools), spacing=4)
        force = forms.panel(top, self.units, tools, self.verdict, margin=10)
        self._hint = note(tr("Click a datacard on the left to add it."))
        chosen = forms.panel(self.unit, self._equipment, self._hint, margin=10)
        printing = icon_button("printer", tr("Print the cards"), self._print)
        self.lay_out(
            [shares((self._head, 1), (printing, 0))],
            shares((adding, 21), (force, 26), (chosen, 25), (self.card, 32)),
        )
        adding.setVisible(self._pack is not None)
        draft.changed.connect(self._follow)
        draft.restored.connect(self.restore)
        self.setFocusProxy(self.offer if self._pack else self.units)
        self.restore()

    def restore(self) -> None:
        """After a change that was not made through this page's own controls."""
        self._pack = self._library.pack_of(self._force)
        self._head.hold(shares(*self._heading(), spacing=8), spacing=0)
        self._list_offer()
        self._select(self._key)

    @property
    def _force(self) -> Force:
        return self.draft.value

    def _selected(self) -> Unit | None:
        return next((unit for unit in self._force.units if _UNIT + unit.id == self._key), None)

    def _on_offer(self) -> list[Rule]:
        return [rule for rule in self._force.rules if rule.kind == "equipment"]

    def _heading(self) -> list[tuple[QWidget, int]]:
        name = self._fields.line("name", tr("The force's name"))
        name.setStyleSheet("font-weight: 600;")
        parts: list[tuple[QWidget, int]] = [(name, 5), (self._fields.accent(), 2)]
        base = self._library.pack(self._pack.id) if self._pack else None
        source = self._force.source
        if base and base.versions:
            options = [(base.version, dated(base.version, base.date))]
            options += [(later.id, dated(later.id, later.date)) for later in base.versions]
            parts.append((Combo(tr("Version"), self._take_version).offer(options, source.version), 3))
        elif date := dated(source.version, source.date):
            parts.append((forms.label(date, "quiet"), 0))
        if self._game.points_name:
            total = limits.points_limit(self._pack)
            usual = (total.most or 0) if total else 0
            budget = Number(
                tr("Budget"),
                self._force.budget or usual,
                0,
                MOST_POINTS,
                lambda points: self._fields.set("budget", 0 if points == usual else points),
            )
            budget.setSpecialValueText(tr("none"))
            return [*parts, (QWidget(), 1), (forms.label(tr("Budget")), 0), (budget, 0)]
        return [*parts, (QWidget(), 1)]

    def _list_offer(self) -> None:
        wanted = slug(self._search.text())
        cards = self._pack.datacards if self._pack else ()
        self.offer.fill(
            (card.id, (card.name, self._cost_of(card)), "plus")
            for card in cards
            if any(wanted in slug(word) for word in (card.name, *card.keywords, *card.posts))
        )

    def _cost_of(self, card: Datacard) -> str:
        """What a click adds: the usual size, with the usual choices."""
        assert self._pack
        price = self._price(recruit(self._pack, card).points) if self._game.points_name else ""
        return tr("{size} for {price}", size=card.size, price=price) if price and card.size > 1 else price

    def _price(self, points: int) -> str:
        return str(points) if self._game.points_name and points else ""

    def _rows(self) -> list[tuple[str, tuple[str, str], str]]:
        rows = []
        for unit in self._force.units:
            name = unit.nickname or unit.name
            wrong = limits.unit_problems(self._pack, unit) or not unit.profiles
            icon = "triangle-alert" if wrong else "eye-off" if unit.hidden else "id-card"
            cells = (f"{unit.size} × {name}" if unit.size > 1 else name, self._price(unit.points))
            rows.append((_UNIT + unit.id, cells, icon))
        if self._on_offer():
            rows.append((_EQUIPMENT, (tr("Equipment"), str(len(self._force.equipment))), "backpack"))
        return rows

    def _select(self, key: str) -> None:
        keys = [row[0] for row in self._rows()]
        self._key = key if key in keys else next((each for each in keys if each != _EQUIPMENT), "")
        if unit := self._selected():
            self.unit.show_unit(self._pack, unit)
        elif self._key == _EQUIPMENT:
            taken = self._force.equipment
            boxes = (
                Tick(r.name, r.id in taken, partial(self._equip, r.id), r.text) for r in self._on_offer()
            )
            self._equipment.hold(note(tr("Equipment"), "heading"), *boxes, spacing=6)
        self.unit.setVisible(unit is not None)
        self._equipment.setVisible(self._key == _EQUIPMENT)
        self._hint.setVisible(not self._key)
        for tool in self._tools:
            tool.setEnabled(unit is not None)
        self._follow()

    def _follow(self) -> None:
        force = self._force
        self.units.fill(self._rows(), self._key)
        self.verdict.judge(self._pack, force)
        points = self._game.points_name
        self._total.setText(f"{sum(unit.points for unit in force.units)} {points}" if points else "")
        if unit := self._selected():
            self.card.show_card(self._game.card(force, unit))
        elif self._key == _EQUIPMENT:
            taken = [rule for rule in self._on_offer() if rule.id in force.equipment]
            self.card.show_card(rules_card(force, tr("Equipment"), taken))
        else:
            self.card.show_card(cover_card(force))

    def _swap(self, old: Unit | None, new: Unit | None) -> None:
        self._fields.set("units", swapped(self._force.units, old, new))

    def _add(self, card_id: str) -> None:
        assert self._pack
        unit = recruit(
            self._pack, by_id(self._pack.datacards, card_id, tr("datacard")), beside=self._force.units
        )
        self._swap(None, unit)
        self._select(_UNIT + unit.id)

    def _copy(self) -> None:
        if unit := self._selected():
            units = list(self._force.units)
            twin = replace(
                unit, id=free_id(unit.datacard or "unit", (u.id for u in units)), nickname="", photo=""
            )
            units.insert(units.index(unit) + 1, twin)
            self._fields.set("units", tuple(units))
            self._select(_UNIT + twin.id)

    def _move(self, step: int) -> None:
        if unit := self._selected():
            units = list(self._force.units)
            place = units.index(unit)
            units.insert(max(0, place + step), units.pop(place))
            self._fields.set("units", tuple(units))

    def _remove(self) -> None:
        if unit := self._selected():
            place = self._force.units.index(unit)
            self._swap(unit, None)
            left = self._force.units
            self._select(_UNIT + left[min(place, len(left) - 1)].id if left else "")

    def _equip(self, rule_id: str, on: bool) -> None:
        self._fields.set(
            "equipment", (*(each for each in self._force.equipment if each != rule_id), *[rule_id] * on)
        )

    def _take_version(self, version: str) -> None:
        assert self._pack
        with forms.telling(self):
            old, self._pack = self._pack, self._library.pack(self._pack.id, version)
            self.draft.change(follow(self._force, old, self._pack))
            self._list_offer()
            self._select(self._key)

    def _print(self) -> None:
        self.print_wanted.emit(self._force, any(unit.hidden for unit in self._force.units))
