"""Which of the app's keys a key press is, on any keyboard layout, and what this system calls a key."""

import sys
from collections.abc import Callable, Mapping
from string import ascii_uppercase, digits

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

_Held = Qt.KeyboardModifier
_NAMED = {
    Qt.Key.Key_Return: "Enter",
    Qt.Key.Key_Enter: "Enter",
    Qt.Key.Key_Escape: "Esc",
    Qt.Key.Key_Space: "Space",
    Qt.Key.Key_Backspace: "Backspace",
    Qt.Key.Key_Left: "Left",
    Qt.Key.Key_Right: "Right",
    Qt.Key.Key_Up: "Up",
    Qt.Key.Key_Down: "Down",
    Qt.Key.Key_PageUp: "PageUp",
    Qt.Key.Key_PageDown: "PageDown",
}
_SIGNS = frozenset("+-=[]%?")
_OURS = _SIGNS | frozenset(ascii_uppercase + digits)

# What a key stands for by its place, as the rows of a US keyboard. The two after 0 are minus and plus.
_ROWS = ("1234567890-+", "QWERTYUIOP[]", "ASDFGHJKL", "ZXCVBNM")
_SCAN_CODES = {
    first + n: key for first, row in zip((2, 16, 30, 44), _ROWS, strict=True) for n, key in enumerate(row)
}
_MAC_CODES = dict(enumerate("ASDFHGZXCV BQWERYT123465+97-80]OU[IP LJ K    NM"))


def _place(event: QKeyEvent) -> str:
    if sys.platform == "darwin":
        return _MAC_CODES.get(event.nativeVirtualKey(), "").strip()
    # X11 and Wayland count from 8.
    return _SCAN_CODES.get(event.nativeScanCode() - (0 if sys.platform == "win32" else 8), "")


def _character(event: QKeyEvent) -> str:
    typed = chr(event.key()) if 0 < event.key() <= sys.maxunicode else ""
    place = _place(event)
    plain = not event.modifiers() & (_Held.ShiftModifier | _Held.AltModifier | _Held.GroupSwitchModifier)
    # French and Czech keyboards want Shift for a digit, and a die is not worth two fingers.
    if plain and place.isdecimal():
        return place
    if typed in _OURS:
        return typed
    # Another alphabet's letter, or the semicolon that a Greek keyboard has for Q.
    if place.isalpha() and (not typed.isascii() or (typed, place) == (";", "Q")):
        return place
    return place if plain and place in _SIGNS else ""


def pressed(event: QKeyEvent) -> str:
    """A capital, a digit, one of `+-=[]%?` or a name such as "Enter". Empty for any other key."""
    held = event.modifiers()
    if held & (_Held.ControlModifier | _Held.MetaModifier):
        # Windows reports AltGr as Ctrl+Alt.
        return event.text() if held & _Held.AltModifier and event.text() in _SIGNS else ""
    return _NAMED.get(Qt.Key(event.key())) or _character(event)


def hint(keys: str) -> str:
    """ "Ctrl+Enter" as this system writes it: a Mac has ⌘ for Ctrl."""
    if sys.platform == "darwin":
        keys = keys.replace("Enter", "Return")  # there, Enter is only the keypad's
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText) or keys


class Shortcuts(QObject):
    """Qt matches a shortcut by what its key types, and so misses Ctrl+Z in Russian and Ctrl+1 in French."""

    def __init__(self, within: QObject, does: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(within)
        self._does = does
        within.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        held = event.modifiers()
        if held & ~_Held.ShiftModifier != _Held.ControlModifier:
            return False
        key = _character(event)
        keys = f"Ctrl+Shift+{key}" if held & _Held.ShiftModifier else f"Ctrl+{key}"
        if keys not in self._does or ord(key) == event.key():
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            self._does[keys]()
        return True
