"""What both players read after a private view: a seal's code, a reveal and its check, or a reply."""

from itertools import groupby

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from companion.battle.opened import Outcome
from companion.battle.reveals import Shown
from companion.rules.playing.table import Table
from companion.rules.words import tr
from companion.ui import forms, theme
from companion.ui.secrets import parts


class OutcomeView(QWidget):
    left = Signal()

    def __init__(self, table: Table, seat: int, outcome: Outcome) -> None:
        super().__init__()
        icon = "eye" if outcome.shown else "lock" if outcome.code else "users"
        told: list[forms.Part] = [
            parts.picture(icon, 48, theme.colours().text),
            parts.centred(tr("Both players may look."), "quiet"),
        ]
        if outcome.code:
            sealed = tr("{player}'s envelope is sealed", player=table.seats[seat].name)
            told.append(parts.centred(sealed, "title"))
        if outcome.code and outcome.locked:
            told += [
                parts.centred(outcome.code, "code"),
                parts.centred(
                    tr(
                        "{player}, note this code. Each reveal is checked against it.",
                        player=table.seats[1 - seat].name,
                    )
                ),
            ]
        for owner, reveals in groupby(outcome.shown, lambda shown: shown.seat):
            told += [parts.centred(table.seats[owner].name, "private"), *map(_reveal, reveals)]
        told += [parts.centred(line, "" if outcome.shown else "heading") for line in outcome.lines]
        self.onward = parts.button(tr("Continue"), self.left.emit, primary=True)
        self.setLayout(parts.in_the_middle(680, *told, self.onward))
        self.setFocusProxy(self.onward)


def _reveal(shown: Shown) -> forms.Part:
    tone = "good" if shown.verified else "warning"
    mark = parts.picture("circle-check" if shown.verified else "triangle-alert", 18, theme.tone(tone))
    warned = tr("Warning: {rule}", rule="")
    return forms.column(
        parts.centred(shown.summary, "title" if len(shown.summary) < 60 else "heading"),
        forms.row(forms.STRETCH, mark, forms.label(shown.check, tone), forms.STRETCH),
        *(parts.centred(line, "warning" if line.startswith(warned) else "") for line in shown.lines),
        spacing=4,
    )
