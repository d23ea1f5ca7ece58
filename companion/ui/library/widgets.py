"""The fields and panes that the library's pages, and the set-up screens, are made of."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QColor, QCursor, QHelpEvent, QIcon, QKeyEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QToolTip,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from companion.rules.showing.card import Card
from companion.rules.showing.panel import Tag
from companion.rules.words import tr
from companion.ui import forms, theme
from companion.ui.datacard import DatacardView, explanation

KEY = Qt.ItemDataRole.UserRole
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Combo(QComboBox):
    """`picked` hears of the player's choices only. Scrolling past it changes nothing."""

    def __init__(self, name: str, picked: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(20)
        self.activated.connect(lambda place: picked(self.itemData(place)))

    def offer(self, options: Iterable[tuple[str, str]], current: str = "") -> "Combo":
        self.clear()
        for key, text in options:
            self.addItem(text, key)
        self.setCurrentIndex(max(0, self.findData(current)))
        return self

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Number(QSpinBox):
    def __init__(self, name: str, value: int, least: int, most: int, edited: Callable[[int], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.setRange(min(least, value), max(most, value))
        self.setValue(value)
        self.setFixedWidth(theme.px(76))
        self.valueChanged.connect(edited)

    def stepper(self) -> QLayout:
        less = icon_button("minus", f"{self.accessibleName()} −", self.stepDown)
        more = icon_button("plus", f"{self.accessibleName()} +", self.stepUp)
        for each in (less, more):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return forms.row(less, self, more, spacing=4)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Rows(QTreeWidget):
    """A list with columns, whose rows have keys. The first column takes the room that is left."""

    def __init__(self, name: str, columns: int, selected: Callable[[str], object] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setColumnCount(columns)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setIconSize(QSize(theme.px(18), theme.px(18)))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(theme.px(120), theme.px(70))
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setMinimumSectionSize(0)
        self.header().setResizeContentsPrecision(200)
        self._entered: Callable[[str], object] | None = None
        self._percentages: Sequence[int] = ()
        self._deleted: Callable[[], object] | None = None
        if selected:
            self.itemSelectionChanged.connect(lambda: selected(self.key))

    def on_enter(self, entered: Callable[[str], object]) -> None:
        """For Enter or a double click on a row."""
        self._entered = entered
        self.itemDoubleClicked.connect(lambda item: entered(item.data(0, KEY)))

    def fit_rows(self, most: int) -> None:
        """As high as its rows, or as `most` of them."""
        count = min(most, self.topLevelItemCount())
        self.setFixedHeight(max(theme.px(30), count * self.sizeHintForRow(0)) + 2 * self.frameWidth() + 2)
        if item := self.currentItem():
            self.scrollToItem(item)

    def viewportEvent(self, event: QEvent) -> bool:
        """A cell's tooltip is its own text, which may be cut short."""
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), forms.tooltip(self.indexAt(event.pos()).data() or ""), self)
            return True
        return super().viewportEvent(event)

    def steer(self, event: QKeyEvent) -> None:
        """A key from a search field. With no row current, it starts at the first."""
        if first := None if self.currentItem() else self.topLevelItem(0):
            self.setCurrentItem(first)
        if not first or event.key() in ENTER:
            self.keyPressEvent(event)
        event.accept()

    def on_delete(self, deleted: Callable[[], object]) -> None:
        self._deleted = deleted

    def show_headings(self, names: Sequence[str], percentages: Sequence[int]) -> None:
        """With the share of the width that each column but the first takes."""
        self.setHeaderLabels(list(names))
        self.setHeaderHidden(False)
        self._percentages = percentages
        for column in range(1, self.columnCount()):
            self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for column, share in enumerate(self._percentages, 1):
            self.setColumnWidth(column, self.viewport().width() * share // 100)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._entered and event.key() in ENTER and (item := self.currentItem()):
            self._entered(item.data(0, KEY))
        elif self._deleted and event.key() == Qt.Key.Key_Delete and not event.isAutoRepeat():
            self._deleted()
        else:
            super().keyPressEvent(event)

    @property
    def key(self) -> str:
        return next((str(item.data(0, KEY)) for item in self.selectedItems()), "")

    def fill(self, rows: Iterable[tuple[str, Iterable[str], str]], current: str = "") -> None:
        """Each row is a key, its cells and an icon. Nobody is told of the selection."""
        scrolled = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        items, quiet = {}, QColor(theme.colours().quiet)
        icons: dict[str, QIcon] = {}
        for key, cells, icon in rows:
            item = items[key] = QTreeWidgetItem(list(cells))
            item.setData(0, KEY, key)
            for column in range(1, self.columnCount()):
                item.setForeground(column, quiet)
            if self.columnCount() == 2:
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if icon:
                item.setIcon(0, icons.get(icon) or icons.setdefault(icon, _row_icon(icon)))
        self.addTopLevelItems(list(items.values()))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        if current in items:
            self.setCurrentItem(items[current])
        self.blockSignals(False)


class Search(QLineEdit):
    """Up and Down go through the rows that it narrows, and Enter takes one."""

    def __init__(self, rows: Rows, edited: Callable[[], object], hint: str = "") -> None:
        super().__init__()
        self._rows = rows
        self.setAccessibleName(tr("Search"))
        self.setPlaceholderText(hint or tr("Search"))
        self.addAction(theme.icon("search", theme.colours().quiet), self.ActionPosition.LeadingPosition)
        self.textEdited.connect(lambda: edited())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, *ENTER):
            self._rows.steer(event)
        else:
            super().keyPressEvent(event)


def _row_icon(name: str) -> QIcon:
    icon = theme.icon(name, theme.colours().warning if name == "triangle-alert" else theme.colours().quiet)
    icon.addPixmap(theme.pixmap(name, theme.px(18), theme.colours().on_accent), QIcon.Mode.Selected)
    return icon


class Holder(QWidget):
    """Contents that can be swapped."""

    def __init__(self) -> None:
        super().__init__()
        self._inside: QWidget | None = None
        self._layout = forms.column()
        self.setLayout(self._layout)

    def hold(self, *parts: forms.Part, spacing: int = 8) -> None:
        # The old contents may be in the middle of the signal that led here.
        if self._inside:
            self._inside.hide()
            self._inside.deleteLater()
        self._inside = QWidget(self)
        self._inside.setLayout(forms.column(*parts, forms.STRETCH, spacing=spacing))
        self._layout.addWidget(self._inside)
        self._inside.show()


class Pane(QScrollArea):
    """A holder that scrolls."""

    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._holder = Holder()
        self._holder.setContentsMargins(0, 0, theme.px(4), 0)
        self.setWidget(self._holder)

    def hold(self, *parts: forms.Part, spacing: int = 8) -> None:
        self._holder.hold(*parts, spacing=spacing)


class CardPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.view = DatacardView(size=15)
        self.view.explained.connect(self._explain)
        self.hold(self.view)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(theme.px(256))

    def show_card(self, card: Card | None) -> None:
        self.view.setVisible(card is not None)
        if card:
            self.view.show_card(card)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        # As if the scroll bar were always there, so that its coming and going cannot reflow the card.
        width = self.width() - self.verticalScrollBar().sizeHint().width() - theme.px(4)
        self.view.setFixedSize(width, self.view.height_for(width))

    def _explain(self, tag: Tag) -> None:
        where = QCursor.pos() if self.view.underMouse() else self.mapToGlobal(QPoint())
        QToolTip.showText(where, forms.tooltip(explanation(tag)), self.view)


def line(name: str, text: str, edited: Callable[[str], object], hint: str = "") -> QLineEdit:
    field = QLineEdit(text)
    field.setAccessibleName(name)
    field.setPlaceholderText(hint)
    field.setCursorPosition(0)
    field.textEdited.connect(edited)
    return field


def type_first(form: QWidget) -> None:
    """What is typed next replaces the first field of a form."""
    if field := next((each for each in form.findChildren(QLineEdit) if each.isVisibleTo(form)), None):
        field.setFocus()
        field.selectAll()


def button(text: str, pressed: Callable[[], object], icon: str = "", primary: bool = False) -> QPushButton:
    """Never the dialog's default, so that Enter in a field presses nothing."""
    made = forms.button(text, pressed, icon, primary)
    made.setAutoDefault(False)
    return made


def icon_button(icon: str, name: str, pressed: Callable[[], object]) -> QPushButton:
    made = forms.button("", pressed, icon)
    made.setAccessibleName(name)
    made.setToolTip(forms.tooltip(name))
    return made


def note(text: str = "", role: str = "quiet") -> QLabel:
    """Wraps, and never widens its column."""
    made = forms.label(text, role, wrap=True)
    made.setMinimumWidth(1)
    return made


def say(label: QLabel, text: str, role: str = "") -> None:
    """A label that takes no room while it has nothing to say."""
    label.setText(text)
    # Shown before it has a parent, it would flash up as a window of its own.
    if label.parentWidget() or not text:
        label.setVisible(bool(text))
    if role and role != label.property("role"):
        label.setProperty("role", role)
        label.style().unpolish(label)
        label.style().polish(label)


def captioned(field: QWidget | QLayout, caption: str = "") -> QLayout:
    name = caption or (field.accessibleName() if isinstance(field, QWidget) else "")
    return forms.column(forms.label(name, "quiet"), field, spacing=2)


def shares(*parts: tuple[QWidget | QLayout, int], spacing: int = 10) -> QLayout:
    """A row whose parts share its width in these proportions."""
    layout = forms.row(*(part for part, _ in parts), spacing=spacing)
    for place, (_, share) in enumerate(parts):
        layout.setStretch(place, share)
    return layout


def priced(name: str, points: int, unit: str) -> str:
    return f"{name} · {points} {unit.removesuffix('s') if points == 1 else unit}" if points and unit else name
