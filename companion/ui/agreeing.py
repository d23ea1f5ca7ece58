"""What both players decide together: the house rules, and undoing a reveal."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from companion.battle.battle import Battle
from companion.rules.playing.light import with_light
from companion.rules.playing.play import Call, call
from companion.rules.words import tr
from companion.ui import forms
from companion.ui.fitting import fit


def house_rules(parent: QWidget, battle: Battle, begin: Callable[[Call], object]) -> forms.Dialog:
    from companion.ui.house_rules import HouseRules

    dialog = forms.Dialog(parent, tr("House rules"))
    rules = with_light(battle.game.house_rules())
    switches = HouseRules(rules, {rule.id: battle.table.house_rule(rule.id) for rule in rules})
    switches.changed.connect(lambda rule, value: begin(call("house-rule", rule=rule, value=value)))
    area = QScrollArea(widgetResizable=True)
    area.setWidget(switches)
    note = forms.label(tr("Each change is logged, and holds from now on."), "quiet")
    foot = forms.row(note, forms.STRETCH, forms.button(tr("Close"), dialog.accept, primary=True))
    dialog.setLayout(forms.column(forms.label(tr("House rules"), "title"), area, foot, margin=16))
    fit(dialog, 680, 600)
    return dialog


def undo_a_reveal(parent: QWidget, battle: Battle, agreed: Callable[[], object]) -> forms.Dialog:
    dialog = forms.Dialog(parent, tr("Undo a reveal"))
    ticks = [
        QCheckBox(forms.no_mnemonic(tr("{player} agrees", player=seat.name))) for seat in battle.table.seats
    ]
    undo = forms.button(tr("Undo it"), dialog.accept, "undo-2", primary=True)
    undo.setEnabled(False)
    for tick in ticks:
        tick.toggled.connect(lambda: undo.setEnabled(all(each.isChecked() for each in ticks)))
    text = tr("What was seen cannot be unseen, so undoing this takes both players and is logged.")
    foot = forms.row(forms.STRETCH, forms.button(tr("Keep it"), dialog.reject), undo)
    heading = forms.label(battle.undo_label, "heading", wrap=True)
    dialog.setLayout(forms.column(heading, forms.label(text, wrap=True), *ticks, foot, spacing=12, margin=18))
    dialog.accepted.connect(agreed)
    return dialog
