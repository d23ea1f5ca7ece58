"""A widget for each kind of `Field`. Each follows a new form in place, so the focus stays where it is."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from companion.rules.playing.secrets import Field
from companion.rules.playing.table import Value
from companion.rules.words import tr
from companion.ui import forms, theme
from companion.ui.secrets import parts
from companion.ui.secrets.options import OptionButton

Edit = Callable[[Value], None]

_CHIP_LETTERS = 44  # the labels of a row of chips that fits a narrow column
_LONG_LIST = 5
_LONGEST_TEXT = 2000


def shape(field: Field) -> tuple[object, ...]:
    """A field's widget can be kept for as long as this stays the same."""
    return field.kind, field.key, field.label, _as_chips(field), *(option.id for option in field.options)


def is_wide(field: Field) -> bool:
    return field.kind != "counts" and len(field.options) > 2 * _LONG_LIST


def _as_chips(field: Field) -> bool:
    letters = sum(len(option.label) for option in field.options)
    plain = not any(option.detail for option in field.options)
    return field.kind == "one" and plain and len(field.options) <= _LONG_LIST and letters <= _CHIP_LETTERS


def _ids(value: Value) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else (value,) if isinstance(value, str) else ()


class FieldView(QWidget):
    """With no `edit` the field is sealed, and shows only what was chosen."""

    def __init__(self, field: Field, edit: Edit | None) -> None:
        super().__init__()
        self.field, self.value, self.edit = field, field.default, edit
        self.box = forms.column(spacing=6)
        self.setLayout(self.box)
        if field.label and field.kind not in ("text", "number"):
            self.box.addWidget(forms.label(field.label, "quiet", wrap=True))
        self.build()

    def show_field(self, field: Field, value: Value) -> None:
        self.field, self.value = field, field.default if value is None else value
        self.fill()

    def set(self, value: Value) -> None:
        if self.edit:
            self.edit(value)
        else:
            self.fill()

    def build(self) -> None:
        raise NotImplementedError

    def fill(self) -> None:
        raise NotImplementedError


class Choices(FieldView):
    def build(self) -> None:
        chips = _as_chips(self.field)
        self.buttons = [OptionButton(option, chips) for option in self.field.options]
        self.reasons = forms.label("", "quiet", wrap=True)
        for each in self.buttons:
            each.clicked.connect(partial(self._clicked, each.option.id))
            if not self.edit:
                each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                each.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        if chips:
            self.box.addLayout(forms.row(*self.buttons, forms.STRETCH))
        else:
            brief = all(len(o.label) < 26 and len(o.detail) < 30 for o in self.field.options)
            paired = is_wide(self.field) or (brief and len(self.buttons) > _LONG_LIST)
            across = 2 if self.edit and paired else 1
            grid = QGridLayout()
            grid.setSpacing(theme.px(5))
            self.box.addLayout(grid)
            for n, each in enumerate(self.buttons):
                grid.addWidget(each, *divmod(n, across))
        self.box.addWidget(self.reasons)

    def fill(self) -> None:
        taken, options = _ids(self.value), self.field.options
        for each, option in zip(self.buttons, options, strict=True):
            each.show_option(option, option.id in taken)
            each.setHidden(not self.edit and option.id not in taken)
        greyed = [f"{o.label}: {o.why_not}" for o in options if o.why_not and _as_chips(self.field)]
        parts.show_text(self.reasons, greyed if self.edit else "" if taken else tr("None"))

    def _clicked(self, option_id: str, _checked: bool = False) -> None:
        taken = _ids(self.value)
        if self.field.kind == "one":
            self.set(option_id)
        elif option_id in taken:
            self.set(tuple(each for each in taken if each != option_id))
        else:
            self.set((option_id,) if self.field.most == 1 else (*taken, option_id))


class Counts(FieldView):
    def build(self) -> None:
        self.rows: list[tuple[QWidget, Callable[[str], None]]] = []
        for option in self.field.options:
            count, line = parts.centred("", "heading"), QWidget()
            count.setFixedWidth(theme.px(28))
            words = forms.column(forms.label(option.label, wrap=True), spacing=0)
            if option.why_not or option.detail:
                words.addWidget(forms.label(option.why_not or option.detail, "quiet", wrap=True))
            fewer = parts.button("", partial(self._step, option.id, -1), "minus")
            more = parts.button("", partial(self._step, option.id, 1), "plus")
            fewer.setAccessibleName(tr("One fewer: {name}", name=option.label))
            more.setAccessibleName(tr("One more: {name}", name=option.label))
            across = forms.row(fewer, count, more)
            across.addLayout(words, 1)
            line.setLayout(across)
            self.box.addWidget(line)
            for each in (fewer, more):
                each.setHidden(not self.edit)
            self.rows.append((line, count.setText))

    def fill(self) -> None:
        for (line, set_count), option in zip(self.rows, self.field.options, strict=True):
            count = _ids(self.value).count(option.id)
            set_count(str(count))
            line.setHidden(not (self.edit or count))

    def _step(self, option_id: str, step: int) -> None:
        taken = list(_ids(self.value))
        if step > 0:
            taken.append(option_id)
        elif option_id in taken:
            taken.remove(option_id)
        self.set(tuple(taken))


class Text(FieldView):
    def build(self) -> None:
        self.line = QLineEdit()
        self.line.setPlaceholderText(self.field.label)
        self.line.setAccessibleName(self.field.label)
        self.line.setMaxLength(_LONGEST_TEXT)
        self.line.textEdited.connect(self.set)
        self.sealed = forms.label(wrap=True)
        # Both have a parent, or the spare one would outlive the view with the text in it.
        self.box.addWidget(self.line)
        self.box.addWidget(self.sealed)
        (self.sealed if self.edit else self.line).hide()

    def fill(self) -> None:
        text = str(self.value or "")
        self.sealed.setText(text)
        if not (self.edit or text):
            self.hide()
        if self.line.text() != text:
            self.line.setText(text)


class Number(FieldView):
    def build(self) -> None:
        self.spin = QSpinBox()
        self.spin.setAccessibleName(self.field.label)
        self.spin.setReadOnly(not self.edit)
        self.spin.valueChanged.connect(self.set)
        self.box.addLayout(forms.row(forms.label(self.field.label, "quiet"), self.spin))

    def fill(self) -> None:
        with QSignalBlocker(self.spin):
            self.spin.setRange(self.field.least, self.field.most or 999)
            if isinstance(self.value, int) and self.value != self.spin.value():
                self.spin.setValue(self.value)


class _Inches(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 4)


class Point(FieldView):
    def build(self) -> None:
        from companion.ui.map import TableMap

        self.map = TableMap()
        self.map.setFixedHeight(theme.px(345))
        self.map.placed.connect(self._place)
        self.spins = (_Inches(), _Inches())
        names = (tr("from your left"), tr("from your edge"))
        for spin, name in zip(self.spins, names, strict=True):
            spin.setAccessibleName(tr("Inches {where}", where=name))
            spin.setSuffix(f'" {name}')
            spin.setDecimals(1)
            spin.setReadOnly(not self.edit)
            spin.valueChanged.connect(lambda _: self._place(*(each.value() for each in self.spins)))
        self.box.addWidget(self.map)
        self.box.addLayout(forms.row(*self.spins, forms.STRETCH))

    def fill(self) -> None:
        if (plan := self.field.plan) is None:
            return
        plan = plan if self.edit else replace(plan, key="")
        if (plan, plan.marker) != (self.map.plan, self.map.marker):
            self.map.show_plan(plan)
        for spin, most, inches in zip(
            self.spins, (plan.width, plan.depth), plan.marker or (0, 0), strict=True
        ):
            with QSignalBlocker(spin):
                if spin.maximum() != most:
                    spin.setMaximum(most)
                if abs(spin.value() - inches) > 0.04:  # leaves what is being typed alone
                    spin.setValue(inches)

    def _place(self, x: float, y: float) -> None:
        self.set(f"{round(x, 1):g},{round(y, 1):g}")


VIEWS: dict[str, type[FieldView]] = {
    "one": Choices,
    "many": Choices,
    "counts": Counts,
    "text": Text,
    "number": Number,
    "point": Point,
}
