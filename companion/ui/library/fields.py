"""Controls bound to the fields of one entry, and a list of entries above the form of the selected one."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap, QRegularExpressionValidator, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QLineEdit, QPlainTextEdit, QWidget

from companion.rules.words import later, tr
from companion.ui import forms, theme
from companion.ui.library.spoken import spoken
from companion.ui.library.tick import Tick
from companion.ui.library.widgets import (
    Combo,
    Holder,
    Number,
    Pane,
    Rows,
    button,
    captioned,
    line,
    shares,
    type_first,
)

T = TypeVar("T", bound=Struct)
Swap = Callable[[T | None, T | None], object]

_STAT = r"(?:[0-9]{0,4}[^0-9]){0,40}[0-9]{0,4}"  # no figure of five digits
_ACCENTS = {
    "#8c2f2b": later("Red"),
    "#a85a14": later("Orange"),
    "#8a6d1a": later("Gold"),
    "#1f5c3a": later("Green"),
    "#176b70": later("Teal"),
    "#1f4e8c": later("Blue"),
    "#54408a": later("Purple"),
    "#8c2f63": later("Rose"),
    "#3a414d": later("Slate"),
}


class Fields(Generic[T]):
    """`current` gives the entry as it is now, since other controls may have changed it."""

    def __init__(self, current: Callable[[], T], swap: Swap[T]) -> None:
        self._current, self.swap = current, swap
        self._watchers: list[Callable[[], object]] = []

    @property
    def value(self) -> T:
        return self._current()

    def set(self, field: str, value: object) -> None:
        old = self.value
        self.swap(old, replace(old, **{field: value}))
        for watcher in self._watchers:
            watcher()

    def watch(self, watcher: Callable[[], object]) -> None:
        """Called now, and after each change."""
        self._watchers.append(watcher)
        watcher()

    def line(self, field: str, name: str, hint: str = "") -> QLineEdit:
        made = line(name, getattr(self.value, field), lambda text: self.set(field, text.strip()), hint)
        made.setMaxLength(max(120, len(getattr(self.value, field))))
        return made

    def text(self, field: str, name: str, hint: str = "") -> QLayout:
        return captioned(self.line(field, name, hint))

    def words(self, field: str, name: str, hint: str = "") -> QLayout:
        text = ", ".join(getattr(self.value, field))
        return captioned(line(name, text, lambda typed: self.set(field, split_words(typed)), hint))

    def paragraph(self, field: str, name: str) -> QPlainTextEdit:
        box = QPlainTextEdit(getattr(self.value, field))
        box.setAccessibleName(name)
        box.setTabChangesFocus(True)
        box.setFixedHeight(theme.px(84))
        box.textChanged.connect(lambda: self.set(field, box.toPlainText().strip()))
        return box

    def number(self, field: str, name: str, least: int, most: int) -> QLayout:
        return captioned(Number(name, getattr(self.value, field), least, most, partial(self.set, field)))

    def ceiling(self, field: str, name: str, most: int) -> QLayout:
        """A number that may be left open."""
        value = getattr(self.value, field)
        made = Number(name, value or 0, 0, most, lambda count: self.set(field, count or None))
        made.setSpecialValueText(tr("any"))
        return captioned(made)

    def flag(self, field: str, name: str) -> QWidget:
        return Tick(name, getattr(self.value, field), partial(self.set, field))

    def choice(self, field: str, name: str, options: Iterable[tuple[str, str]]) -> QLayout:
        return captioned(Combo(name, partial(self.set, field)).offer(options, getattr(self.value, field)))

    def accent(self) -> Combo:
        now = self._get("accent")
        known = {"": tr("No colour"), now: tr("Its own colour")} if now else {"": tr("No colour")}
        options = known | {colour: tr(name) for colour, name in _ACCENTS.items()}
        made = Combo(tr("Colour"), partial(self.set, "accent")).offer(options.items(), now)
        for place, colour in enumerate(options):
            swatch = QPixmap(theme.px(16), theme.px(16))
            swatch.fill(QColor(colour or theme.colours().line))
            made.setItemIcon(place, QIcon(swatch))
        return made

    def stats(self, labels: Sequence[str], owner: str = "") -> QLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(theme.px(4))
        grid.setVerticalSpacing(theme.px(2))
        stats = self._get("stats")
        order = list(dict.fromkeys((*labels, *stats)))
        for place, label in enumerate(order):
            name = f"{owner} {label}".strip()
            made = line(name, stats.get(label, ""), partial(self._set_entry, "stats", order, label))
            made.setValidator(QRegularExpressionValidator(QRegularExpression(_STAT), made))
            made.setAlignment(Qt.AlignmentFlag.AlignCenter)
            made.setStyleSheet("padding-left: 1px; padding-right: 1px; font-weight: 600;")
            made.setMinimumWidth(theme.px(30))
            row, column = divmod(place, 10)
            grid.addWidget(forms.label(label, "quiet"), 2 * row, column, Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(made, 2 * row + 1, column)
        return grid

    def traits(self, names: Sequence[str]) -> list[forms.Part]:
        traits = self._get("traits")
        order = list(dict.fromkeys((*names, *traits)))
        lines = [
            captioned(line(spoken(n), traits.get(n, ""), partial(self._set_entry, "traits", order, n)))
            for n in order
        ]
        return [shares(*((each, 1) for each in lines[n : n + 3])) for n in range(0, len(lines), 3)]

    def _get(self, field: str) -> Any:
        return getattr(self.value, field)

    def _set_entry(self, field: str, order: Sequence[str], key: str, text: str) -> None:
        entries = self._get(field) | {key: text.strip()}
        self.set(field, {each: entries[each] for each in order if entries.get(each)})


class Kind(Struct, Generic[T], frozen=True):
    """How one kind of entry is listed, made and edited."""

    name: str
    add: str
    cells: Callable[[T], tuple[str, str]]
    form: Callable[[Fields[T]], Sequence[forms.Part]]
    blank: Callable[[], T]
    rows: int = 5  # shown at once


class Listing(QWidget, Generic[T]):
    selected = Signal()

    def __init__(
        self,
        kind: Kind[T],
        items: Callable[[], Sequence[T]],
        swap: Swap[T],
        spare: Sequence[T] = (),
        fixed: Callable[[T], bool] = lambda _: False,
        scrolls: bool = True,
    ) -> None:
        """`spare` entries can be added as they are, and `fixed` ones cannot be removed."""
        super().__init__()
        self._kind, self._items, self._swap, self._fixed = kind, items, swap, fixed
        self.place = 0
        self.rows = Rows(kind.name, 2, lambda key: self.select(int(key or self.place)))
        self.form = Holder()
        self._remove = button(tr("Remove"), lambda: self._change(self.item, None), "trash-2")
        add = button(kind.add, lambda: self._change(None, kind.blank()), "plus")
        reuse = Combo(
            tr("Add one from the pack"), lambda key: self._change(None, spare[int(key)]) if key else None
        )
        named = sorted(
            ((str(n), " · ".join(filter(None, kind.cells(s)))) for n, s in enumerate(spare)), key=_text
        )
        reuse.offer([("", tr("From the pack…")), *named])
        reuse.activated.connect(lambda: reuse.setCurrentIndex(0))
        buttons = shares((add, 0), (reuse, 1), (QWidget(), 0 if spare else 1), (self._remove, 0), spacing=6)
        if scrolls:
            self.setLayout(forms.column(pane := Pane()))
            pane.hold(self.rows, buttons, self.form)
        else:
            self.setLayout(forms.column(self.rows, buttons, self.form))
        reuse.setVisible(bool(spare))
        self.select(0)

    @property
    def item(self) -> T | None:
        items = self._items()
        return items[self.place] if self.place < len(items) else None

    def showEvent(self, event: QShowEvent) -> None:
        # A row's height is known only once the style has reached it.
        self.rows.fit_rows(self._kind.rows)

    def select(self, place: int) -> None:
        self.place = max(0, min(place, len(self._items()) - 1))
        self._list()
        item = self.item
        self._remove.setEnabled(item is not None and not self._fixed(item))
        self.form.hold(*(() if item is None else self._kind.form(Fields(self._current, self._edit))))
        self.selected.emit()

    def _current(self) -> T:
        return self._items()[self.place]

    def _list(self) -> None:
        rows = ((str(n), self._kind.cells(item), "") for n, item in enumerate(self._items()))
        self.rows.fill(rows, str(self.place))
        self.rows.fit_rows(self._kind.rows)

    def _edit(self, old: T | None, new: T | None) -> None:
        self._swap(old, new)
        # An edit can reorder the list, as when a choice takes over one of a datacard's weapons.
        if self.item != new and new in (items := self._items()):
            self.place = items.index(new)
        self._list()

    def _change(self, old: T | None, new: T | None) -> None:
        self.rows.setFocus()
        self._swap(old, new)
        items = self._items()
        self.select(items.index(new) if new in items else self.place)
        if new is not None:
            type_first(self.form)


def _text(option: tuple[str, str]) -> str:
    return option[1].casefold()


def split_words(text: str) -> tuple[str, ...]:
    """At commas, but not those inside brackets: "Hatred (Elves, Men), Fear" is two."""
    return tuple(filter(None, (word.strip() for word in re.split(r",(?![^()]*\))", text))))
