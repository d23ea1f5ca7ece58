"""Adding a model in mid-battle: one from the force's pack, or another like one on the table."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from companion.forces.library import Library
from companion.rules.building.force import Unit
from companion.rules.building.recruit import free_id, recruit
from companion.rules.games import game
from companion.rules.playing.table import Table
from companion.rules.words import slug, tr
from companion.ui import forms
from companion.ui.fitting import fit
from companion.ui.library.loadout import Loadout
from companion.ui.library.widgets import CardPane, Rows, Search, note, shares


class AddModel(forms.Dialog):
    chosen = Signal(object)  # a Unit

    def __init__(self, parent: QWidget | None, library: Library, table: Table, seat: int) -> None:
        super().__init__(parent, tr("Add a model"))
        self._force = table.seats[seat].force
        self._pack = library.pack_of(self._force)
        self._taken = [piece.unit.id for piece in table.pieces(seat)]
        self._copies = {piece.id: piece for piece in table.pieces(seat)}
        self._cards = {f"pack/{card.id}": card for card in self._pack.datacards} if self._pack else {}

        self.rows = Rows(tr("Models to add"), 2, self._select)
        self.rows.on_enter(lambda _: self._add())
        self.loadout, self.card = Loadout(), CardPane()
        self.loadout.changed.connect(self._show_card)
        self._search = Search(self.rows, self._list)
        self.add = forms.button(tr("Add to the battle"), self._add, "plus", primary=True)
        self.add.setDefault(True)
        self.setLayout(
            forms.column(
                note(tr("Add a model for {player}", player=table.seats[seat].name), "title"),
                shares(
                    (forms.panel(self._search, self.rows), 4), (forms.panel(self.loadout), 4), (self.card, 5)
                ),
                forms.row(forms.STRETCH, forms.button(tr("Cancel"), self.reject), self.add),
                margin=16,
                spacing=12,
            )
        )
        fit(self, 1180, 620)
        self._list()

    def _list(self) -> None:
        rows = [(key, (card.name, ""), "id-card") for key, card in self._cards.items()]
        rows += [(key, (piece.name, tr("a copy")), "copy") for key, piece in self._copies.items()]
        rows = [row for row in rows if slug(self._search.text()) in slug(row[1][0])]
        self.rows.fill(rows, rows[0][0] if rows else "")
        self._select(self.rows.key)

    def _select(self, key: str) -> None:
        self.add.setEnabled(bool(key))
        if not key:
            self.loadout.hold(note(tr("Nothing matches.")))
            self.card.show_card(None)
            return
        if self._pack and key in self._cards:
            unit = recruit(self._pack, self._cards[key])
        else:
            unit = replace(self._copies[key].unit, nickname="")
        self.loadout.show_unit(self._pack, unit)
        self._show_card(unit)

    def _show_card(self, unit: Unit) -> None:
        self.card.show_card(game(self._force.game).card(self._force, unit))

    def _add(self) -> None:
        unit = self.loadout.unit
        self.chosen.emit(replace(unit, id=free_id("added", self._taken), hidden=False))
        self.accept()
