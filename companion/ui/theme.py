"""Colours and sizes. Read them when painting, so that a change of theme or zoom shows at once."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from companion.cards import fonts
from companion.cards.icons import draw_icon
from companion.storage.home import resource


class Colours(Struct, frozen=True):
    ground: str  # behind everything
    panel: str
    raised: str  # buttons and fields
    line: str
    text: str
    quiet: str
    accent: str  # the next step, and criticals
    on_accent: str
    accent_text: str
    die: str
    on_die: str
    good: str
    warning: str
    bad: str
    private: str  # frames all that only one player may see
    seats: tuple[str, str]


THEMES = {
    "dark": Colours(
        ground="#14171c",
        panel="#1e242c",
        raised="#272e38",
        line="#3d4654",
        text="#e9edf2",
        quiet="#9da7b5",
        accent="#f2c14e",
        on_accent="#14171c",
        accent_text="#f2c14e",
        die="#e9edf2",
        on_die="#14171c",
        good="#7ddc98",
        warning="#ff9a68",
        bad="#ff8585",
        private="#c79bff",
        seats=("#6cb4ff", "#7ddc98"),
    ),
    "light": Colours(
        ground="#e6e9ee",
        panel="#ffffff",
        raised="#f1f3f7",
        line="#b9c1cd",
        text="#171b21",
        quiet="#545e6c",
        accent="#f2c14e",
        on_accent="#171b21",
        accent_text="#7d5a00",
        die="#2a313b",
        on_die="#ffffff",
        good="#156b35",
        warning="#a8400a",
        bad="#b3202c",
        private="#6d33bd",
        seats=("#125bb0", "#156b35"),
    ),
}


class Appearance(Struct, frozen=True):
    theme: str = "dark"
    zoom: Annotated[int, Meta(ge=50, le=300)] = 100  # per cent
    language: str = ""


_now = Appearance()
_accents: tuple[str, ...] = ()


def appearance() -> Appearance:
    return _now


def colours() -> Colours:
    return _colours(_now.theme, _accents)


def colour_seats(*accents: str) -> None:
    """While a battle is open, each player has the colour of their force."""
    global _accents
    _accents = accents


@lru_cache(maxsize=8)
def _colours(name: str, accents: tuple[str, ...]) -> Colours:
    plain = THEMES.get(name, THEMES["dark"])
    if not accents:
        return plain
    first, second = (_readable(accent, plain) for accent in accents)

    def unlike(other: str, *choices: str) -> str:
        apart = (each for each in choices if each and (not other or _hues_apart(each, other) >= 55))
        return next(apart, plain.private)

    first = first or unlike(second, *plain.seats)
    return replace(plain, seats=(first, unlike(first, second, *reversed(plain.seats))))


def _hues_apart(first: str, second: str) -> int:
    turn = abs(QColor(first).hslHue() - QColor(second).hslHue())
    return min(turn, 360 - turn)


def _luminance(colour: QColor) -> float:
    parts = zip((colour.redF(), colour.greenF(), colour.blueF()), (0.2126, 0.7152, 0.0722), strict=True)
    return sum(share * (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4) for c, share in parts)


def _readable(accent: str, on: Colours) -> str:
    """The same hue, as light or dark as text needs. A grey has none, and would pass for plain text."""
    given = QColor(accent)
    if not given.isValid() or given.hslSaturation() < 30:
        return ""
    dark = QColor(on.ground).lightness() < 128
    ground = _luminance(QColor(on.raised if dark else on.ground)) + 0.05
    for lightness in range(160, 256, 4) if dark else range(100, 0, -4):
        shade = QColor.fromHsl(given.hslHue(), max(150, given.hslSaturation()), lightness).toRgb()
        ratio = (_luminance(shade) + 0.05) / ground
        if max(ratio, 1 / ratio) >= 5:
            break
    return shade.name()


def tone(name: str) -> str:
    now = colours()
    return {"good": now.good, "warning": now.warning, "bad": now.bad}.get(name, now.text)


def px(size: float) -> int:
    return size if _now.zoom == 100 and type(size) is int else round(size * _now.zoom / 100)


def font(size: float, bold: bool = False) -> QFont:
    return fonts.font(px(size), bold)


@lru_cache(maxsize=512)
def pixmap(name: str, size: int, colour: str, density: float = 2.0) -> QPixmap:
    picture = QPixmap(round(size * density), round(size * density))
    picture.setDevicePixelRatio(density)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        draw_icon(painter, name, QRectF(0, 0, size, size), colour)
    return picture


def icon(name: str, colour: str = "") -> QIcon:
    return QIcon(pixmap(name, px(18), colour or colours().text))


def use(look: Appearance) -> None:
    global _now
    _now = look
    now = colours()
    role = QPalette.ColorRole
    palette = QPalette(QColor(now.raised), QColor(now.ground))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), now.panel),
        ((role.AlternateBase,), now.raised),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), now.text),
        ((role.PlaceholderText,), now.quiet),
        ((role.Highlight, role.Accent), now.accent),
        ((role.HighlightedText,), now.on_accent),
        ((role.Link,), now.accent_text),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(now.quiet))
    QApplication.setPalette(palette)
    QApplication.setFont(font(16))


def style_sheet() -> str:
    """For forms and dialogs made of stock widgets. The kit goes without, since it slows every input.

    Properties: `primary` or `option` on a button, `panel` on a frame, `role` on a label.
    """
    c = colours()
    return f"""
    QWidget {{ font-family: "{fonts.FAMILY}"; font-size: {px(16)}px; }}
    QFrame[panel="true"] {{ background: {c.panel}; border-radius: {px(10)}px; }}
    QLabel[role="title"] {{ font-size: {px(28)}px; font-weight: 600; }}
    QLabel[role="heading"] {{ font-size: {px(20)}px; font-weight: 600; }}
    QLabel[role="quiet"] {{ color: {c.quiet}; font-size: {px(15)}px; }}
    QLabel[role="warning"] {{ color: {c.warning}; }}
    QLabel[role="good"] {{ color: {c.good}; }}
    QPushButton, QToolButton, QComboBox, QLineEdit, QAbstractSpinBox, QPlainTextEdit {{
        background: {c.raised}; color: {c.text}; border: 1px solid {c.line}; border-radius: {px(7)}px;
        padding: {px(6)}px {px(12)}px; }}
    QPushButton:hover, QToolButton:hover, QComboBox:hover {{ border-color: {c.quiet}; }}
    QPushButton:checked, QToolButton:checked, QPushButton[primary="true"] {{
        background: {c.accent}; color: {c.on_accent}; border-color: {c.accent}; }}
    QPushButton[primary="true"] {{ font-weight: 600; }}
    QPushButton[option="true"] {{ text-align: left; }}
    QPushButton:disabled, QToolButton:disabled {{
        color: {c.quiet}; background: {c.panel}; border-color: {c.raised}; }}
    QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus, QAbstractSpinBox:focus,
    QPlainTextEdit:focus {{ border: 2px solid {c.text}; padding: {px(6) - 1}px {px(12) - 1}px; outline: 0; }}
    QComboBox::drop-down {{ border: 0; width: {px(26)}px; }}
    QComboBox::down-arrow {{ image: url("{_icon_file("drop-down")}");
        width: {px(14)}px; height: {px(14)}px; }}
    QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ width: 0; border: 0; }}
    QAbstractItemView {{ background: {c.panel}; border: 1px solid {c.line}; border-radius: {px(7)}px;
        selection-background-color: {c.accent}; selection-color: {c.on_accent}; }}
    QAbstractItemView:focus {{ border-color: {c.text}; }}
    QListView::item, QTreeView::item {{ padding: {px(4)}px; }}
    QListView::item:selected, QTreeView::item:selected {{ background: {c.accent}; color: {c.on_accent}; }}
    QHeaderView::section {{ background: {c.raised}; color: {c.quiet}; border: 0; padding: {px(4)}px; }}
    QCheckBox::indicator, QAbstractItemView::indicator {{ width: {px(16)}px; height: {px(16)}px;
        border: 1px solid {c.quiet}; border-radius: {px(4)}px; background: {c.raised}; }}
    QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
        background: {c.accent}; image: url("{_icon_file("check")}"); }}
    QAbstractItemView::indicator:indeterminate {{
        background: {c.accent}; image: url("{_icon_file("minus")}"); }}
    QScrollArea {{ border: 0; background: transparent; }}
    QScrollArea > QWidget > QWidget {{ background: transparent; }}
    QScrollBar {{ background: transparent; border: 0; }}
    QScrollBar:vertical {{ width: {px(10)}px; }}
    QScrollBar:horizontal {{ height: {px(10)}px; }}
    QScrollBar::handle {{ background: {c.quiet}; border-radius: {px(3)}px; margin: 2px; }}
    QScrollBar::handle:vertical {{ min-height: {px(28)}px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QTabWidget::pane {{ border: 0; }}
    QTabBar::tab {{ padding: {px(7)}px {px(14)}px; color: {c.quiet}; border-bottom: 2px solid {c.line}; }}
    QTabBar::tab:selected {{ color: {c.text}; border-color: {c.accent}; }}
    """


def scroll_bar_style(width: int) -> str:
    return f"""
    QScrollBar {{ background: transparent; border: 0; width: {px(width)}px; }}
    QScrollBar::handle {{ background: {colours().quiet}; border-radius: {px(3)}px;
        margin: 0 {px(1)}px 0 {px(4)}px; min-height: {px(24)}px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    """


def menu_style() -> str:
    c = colours()
    return f"""
    QMenu {{ background: {c.panel}; color: {c.text}; border: 2px solid {c.accent_text}; menu-scrollable: 1;
        font-family: "{fonts.FAMILY}"; font-size: {px(17)}px; }}
    QMenu::item {{ padding: {px(8)}px {px(14)}px; }}
    QMenu::item:selected {{ background: {c.accent}; color: {c.on_accent}; }}
    QMenu::indicator {{ left: {px(6)}px; }}
    """


def _icon_file(name: str) -> str:
    return resource("icons", f"{name}.svg").as_posix()
