"""On the closing screen: what the battle would do to a saved force, and the player's say over it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from companion.battle.battle import Battle
from companion.forces.campaign import Results, changes
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.ui import forms


class CarryOver(QFrame):
    """Nothing is written until its button is pressed."""

    changed = Signal()  # its height may have changed too

    def __init__(self, battle: Battle, library: Library, seat: int, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        player = battle.table.seats[seat]
        carry = partial(battle.game.carry_over, battle.table, seat)
        self._results = Results(library, battle.header.id, seat, player.force.id, carry)
        self._player, self._name = player.name, player.force.name
        self.title, self.lines = forms.label("", "heading", wrap=True), forms.label(wrap=True)
        self.problem = forms.label("", "warning", wrap=True)
        self.write = forms.button("", partial(self._do, self._results.write), "save")
        self.take_back = forms.button(tr("Take back"), partial(self._do, self._results.take_back), "undo-2")
        self.take_back.setAccessibleName(tr("Take back {player}'s results", player=player.name))
        head = forms.row(self.write, self.take_back)
        head.insertWidget(0, self.title, 1)
        self.setProperty("panel", True)
        self.setLayout(forms.column(head, self.lines, self.problem, forms.STRETCH, spacing=4, margin=10))
        self._do(lambda: None)

    def _do(self, step: Callable[[], object]) -> None:
        problem = ""
        try:
            step()
        except CompanionError as error:
            problem = str(error)
        try:
            self._show()
        except CompanionError as error:
            self.title.setText(tr("{name} cannot take the results", name=self._name))
            self.lines.setText(str(error))
            self.write.hide()
            self.take_back.hide()
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.changed.emit()

    def _show(self) -> None:
        written, (before, after) = self._results.written(), self._results.proposed()
        stale = written is not None and written.after != after
        lines = " · ".join(changes(before, after))
        if written is None:
            title = tr("Carry this into {name}?", name=before.name) if lines else before.name
            label = tr("Save as my warband") if self._results.copies else tr("Write to the warband")
        else:
            title = tr("Changed since it was written to {name}") if stale else tr("Written to {name}")
            title, label = title.format(name=before.name), tr("Write again")
        self.title.setText(title)
        self.lines.setText(lines or tr("Nothing to carry over so far."))
        self.write.setText(label)
        self.write.setAccessibleName(f"{label}: {self._player}")
        self.write.setVisible(stale or (written is None and bool(lines)))
        self.take_back.setVisible(written is not None)
