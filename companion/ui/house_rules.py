"""The controls for a game's house rules, before a battle and during it."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from companion.rules.playing.table import Value
from companion.rules.showing.views import HouseRule
from companion.rules.words import tr
from companion.ui import forms
from companion.ui.library.tick import Tick
from companion.ui.library.widgets import Combo, Pane, line, note


class HouseRules(Pane):
    """Scrolls by itself. A line of text counts as changed once it is finished."""

    changed = Signal(str, object)

    def __init__(self, rules: Sequence[HouseRule], values: Mapping[str, Value]) -> None:
        super().__init__()
        self.values: dict[str, Value] = {}
        self.show_rules(rules, values)

    def show_rules(self, rules: Sequence[HouseRule], values: Mapping[str, Value]) -> None:
        self.values = {rule.id: _fitting(rule, values.get(rule.id)) for rule in rules}
        self._told = dict(self.values)
        parts: list[forms.Part] = [
            forms.column(*self._controls(rule), note(rule.text), spacing=3) for rule in rules
        ]
        self.hold(*parts or [note(tr("This game has no house rules."))], spacing=14)

    def _controls(self, rule: HouseRule) -> list[QWidget]:
        value, change = self.values[rule.id], partial(self._change, rule.id)
        if rule.options:
            options = ((option.id, option.label) for option in rule.options)
            return [note(rule.name, ""), Combo(rule.name, change).offer(options, str(value))]
        if isinstance(rule.default, bool):
            return [Tick(rule.name, bool(value), change)]
        field = line(rule.name, str(value or ""), partial(self._type, rule.id))
        field.editingFinished.connect(lambda: change(field.text()))
        return [note(rule.name, ""), field]

    def _type(self, rule_id: str, text: str) -> None:
        self.values[rule_id] = text

    def _change(self, rule_id: str, value: Value) -> None:
        if self._told.get(rule_id, value) != value:
            self.values[rule_id] = self._told[rule_id] = value
            self.changed.emit(rule_id, value)


def _fitting(rule: HouseRule, value: Value) -> Value:
    """A remembered value may be from a version of the app in which the rule was different."""
    if rule.options:
        return value if any(option.id == value for option in rule.options) else rule.default
    return value if isinstance(value, bool if isinstance(rule.default, bool) else str) else rule.default
