"""One secret in the private view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from companion.battle.opened import Opened
from companion.rules.building.force import Unit
from companion.rules.playing.secrets import END, Form
from companion.rules.playing.table import Value
from companion.rules.words import tr
from companion.ui import forms
from companion.ui.secrets import parts
from companion.ui.secrets.fields import VIEWS, FieldView, shape


def _outline(unit: Unit) -> str:
    """Enough to tell two hidden models of one name apart."""
    return ", ".join(
        (*(weapon.name for weapon in unit.weapons), *unit.carried, *(rule.name for rule in unit.rules))
    )


class SecretCard(QWidget):
    def __init__(
        self,
        opened: Opened,
        secret_id: str,
        edit: Callable[[str, Value], None],
        reveal: Callable[[], None],
        remove: Callable[[], None] | None,
    ) -> None:
        super().__init__()
        self._opened, self._id, self._edit = opened, secret_id, edit
        self._views: dict[tuple[object, ...], FieldView] = {}
        self._fixed = opened.is_fixed(secret_id)
        self._fields = forms.column(spacing=10)
        self._numbers = forms.row(forms.STRETCH, spacing=18)
        self.title = forms.label("", "title", wrap=True)
        self.about = forms.label("", "quiet", wrap=True)
        self.status, self.problems = forms.label(wrap=True), forms.label("", "warning", wrap=True)
        self.seal = forms.label(opened.seal_note(secret_id), "quiet", wrap=True)
        self.timing = forms.label("", "quiet", wrap=True)
        self.reveal = parts.button("", reveal, "eye")
        self.remove = parts.button(tr("Remove"), remove, "x") if remove and not self._fixed else None
        head = forms.row(self.reveal, *filter(None, [self.remove]))
        head.insertWidget(0, self.title, 1)
        # Once it is sealed, what has become of it matters more than what was chosen.
        told = forms.column(self.status, self.problems, self.timing, self.seal, spacing=4)
        self.setLayout(
            forms.column(head, self.about, *((told, self._fields) if self._fixed else (self._fields, told)))
        )
        parts.show_text(self.seal, self.seal.text())

    def show_form(self, form: Form) -> None:
        opened = self._opened
        secret = opened.secret(self._id)
        self.title.setText(secret.title)
        outline = [_outline(secret.units[0])] if len(secret.units) == 1 else []
        parts.show_text(self.about, [*outline, *form.context])
        self._show_fields(form, secret.data)
        parts.show_text(self.status, form.status)
        parts.show_text(self.problems, form.problems)
        # While its round is open the way on is to seal. A reveal then would only be a slip of the hand.
        in_play = opened.aloud or secret.round not in [each.id for each in opened.rounds] or form.reveal_now
        in_play = in_play and opened.reason != END
        self.reveal.setHidden(not in_play)
        parts.show_text(self.timing, form.why_not_reveal if in_play else "")
        verb = tr("Declare") if opened.aloud else tr("Reveal anyway") if form.why_not_reveal else tr("Reveal")
        self.reveal.setText(verb)
        self.reveal.setAccessibleName(f"{verb}: {secret.title}")
        if self.remove:
            self.remove.setAccessibleName(tr("Remove: {title}", title=secret.title))

    def blank_field(self) -> QWidget | None:
        blank = (
            v for v in self._views.values() if v.edit and v.value is None and v.field.kind in ("one", "point")
        )
        return next(blank, None)

    def focus_first_field(self) -> None:
        if first := next(parts.tab_stops(self._fields), None):
            first.setFocus()

    def _show_fields(self, form: Form, data: dict[str, Value]) -> None:
        wanted = {shape(field): field for field in form.fields}
        for key in self._views.keys() - wanted.keys():
            parts.discard(self._views.pop(key))
        self._fields.removeItem(self._numbers)
        self._numbers.setParent(None)
        place, numbers_at = 0, None
        for key, field in wanted.items():
            if key not in self._views:
                edit = None if self._fixed else partial(self._edit, field.key)
                self._views[key] = VIEWS[field.kind](field, edit)
                if field.kind == "number":
                    self._numbers.insertWidget(self._numbers.count() - 1, self._views[key])
                else:
                    self._fields.insertWidget(place, self._views[key])
            if field.kind == "number":
                numbers_at = place
            else:
                place += 1
            self._views[key].show_field(field, data.get(field.key))
        if numbers_at is not None:  # they share one row
            self._fields.insertLayout(numbers_at, self._numbers)
