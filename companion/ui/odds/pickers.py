"""The choices on the left of the Odds window."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QMenu, QToolButton, QWidget

from companion.rules.playing.table import Value
from companion.rules.showing.panel import Control
from companion.rules.words import tr
from companion.ui import forms


class Choice(QComboBox):
    """Emits `activated` for the player's choices only, so it can be refilled freely."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(20)
        self._picked = "", ""
        self.activated.connect(self._remember)

    def _remember(self) -> None:
        self._picked = self.chosen, self.currentText()

    @property
    def chosen(self) -> str:
        return str(self.currentData() or "")

    def offer(self, options: Iterable[tuple[str, str]], default: int = 0, empty: str = "") -> None:
        """Ids and labels. The player's last choice stands whenever it is on offer under the same name."""
        was, listed = self._picked, list(options)
        self.clear()
        for option, label in listed or [("", empty)]:
            self.addItem(label, option)
        self.setCurrentIndex(listed.index(was) if was in listed else max(0, min(default, len(listed) - 1)))
        self.setEnabled(bool(listed))


class Extras(QToolButton):
    """A menu of the optional rules that an attack could use."""

    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setStyleSheet("QToolButton { padding: 1px 8px; } QToolButton::menu-indicator { width: 0; }")
        self.rules = QMenu(self)
        self.rules.triggered.connect(self.changed)
        self.setMenu(self.rules)
        self._controls: Sequence[Control] = ()
        self.offer(())

    @property
    def taken(self) -> dict[str, str]:
        """Labels by key."""
        pairs = zip(self._controls, self.rules.actions(), strict=True)
        return {control.key: control.label for control, action in pairs if action.isChecked()}

    def offer(self, controls: Sequence[Control]) -> None:
        if controls != self._controls:
            taken, self._controls = self.taken, controls
            self.rules.clear()
            for control in controls:
                action = self.rules.addAction(forms.no_mnemonic(control.label))
                action.setCheckable(True)
                action.setChecked(control.key in taken)
        self.setText(tr("Optional rules: {n} of {all}", n=len(self.taken), all=len(controls)))
        self.setVisible(bool(controls))


class Combatant(QWidget):
    """A force, one of its models and that model's weapon."""

    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.heading = forms.label(name, "quiet")
        self.force = Choice(tr("{side}: force", side=name))
        self.model = Choice(tr("{side}: model", side=name))
        self.weapon = Choice(tr("{side}: weapon", side=name))
        for choice in (self.force, self.model, self.weapon):
            choice.activated.connect(self.changed)
        self.extras = Extras(tr("{side}: optional rules", side=name))
        self.extras.changed.connect(self.changed)
        top = forms.row(self.heading, forms.STRETCH, self.extras)
        self.setLayout(forms.column(top, self.force, self.model, self.weapon, spacing=3))


class Conditions(QWidget):
    """What only the table can tell, and the stances."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._controls: Sequence[Control] = ()
        self.widgets: dict[str, QCheckBox | Choice] = {}
        self._layout = forms.column(spacing=4)
        self._rows: list[QWidget] = []
        self.setLayout(self._layout)

    @property
    def values(self) -> dict[str, Value]:
        return {
            key: widget.isChecked() if isinstance(widget, QCheckBox) else widget.chosen
            for key, widget in self.widgets.items()
        }

    def offer(self, controls: Sequence[Control]) -> None:
        if controls == self._controls:
            return
        for row in self._rows:
            row.hide()
            row.deleteLater()
        self._controls, self.widgets = controls, {}
        self._rows = [self._row(control) for control in controls]
        for row in self._rows:
            self._layout.addWidget(row)

    def _row(self, control: Control) -> QWidget:
        if control.kind == "toggle":
            self.widgets[control.key] = box = QCheckBox(forms.no_mnemonic(control.label))
            box.setChecked(bool(control.value))
            box.clicked.connect(self.changed)
            return box
        self.widgets[control.key] = choice = Choice(control.label)
        choice.offer((option.id, option.label) for option in control.options)
        choice.setToolTip(forms.tooltip(control.hint))
        choice.activated.connect(self.changed)
        row, layout = QWidget(), forms.row(forms.label(control.label), choice)
        layout.setStretch(0, 4)
        layout.setStretch(1, 5)
        row.setLayout(layout)
        return row
