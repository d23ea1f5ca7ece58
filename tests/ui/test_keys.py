"""Key presses as each system reports them. tests/test_desktop.py presses real ones."""

import re
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

import companion
from companion.ui import keys

Held = Qt.KeyboardModifier
PLAIN, SHIFT, CTRL = Held.NoModifier, Held.ShiftModifier, Held.ControlModifier
# By a US keyboard's key: X11's keycode, Windows' scan code, and macOS's virtual key.
CODES = {
    "1": (10, 0x02, 0x12), "5": (14, 0x06, 0x17), "6": (15, 0x07, 0x16), "8": (17, 0x09, 0x1C),
    "-": (20, 0x0C, 0x1B), "=": (21, 0x0D, 0x18), "Q": (24, 0x10, 0x0C), "W": (25, 0x11, 0x0D),
    "[": (34, 0x1A, 0x21), "]": (35, 0x1B, 0x1E), "S": (39, 0x1F, 0x01), "M": (58, 0x32, 0x2E),
    "keypad -": (82, 0x4A, 0x4E),
}  # fmt: skip


def read(monkeypatch, system, place, text, held):
    x11, windows, mac = CODES[place]
    scan, virtual = {"linux": (x11, 0), "win32": (windows, 0), "darwin": (0, mac)}[system]
    event = QKeyEvent(QEvent.Type.KeyPress, ord(text.upper()), held, scan, virtual, 0, text)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        return keys.pressed(event)


@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
def test_each_layout_reaches_the_apps_keys(qapp, monkeypatch, system):
    for layout, place, text, held, meant in [
        ("US", "S", "s", PLAIN, "S"),
        ("US", "5", "%", SHIFT, "%"),
        ("US", "=", "=", PLAIN, "="),
        ("US", "6", "^", SHIFT, ""),
        ("US", "S", "s", CTRL, ""),
        ("US", "keypad -", "-", Held.KeypadModifier, "-"),
        ("French", "6", "-", PLAIN, "6"),
        ("French", "6", "6", SHIFT, "6"),
        ("French", "-", ")", PLAIN, "-"),
        ("French", "Q", "a", PLAIN, "A"),
        ("French", "M", ",", PLAIN, ""),
        ("German", "]", "+", PLAIN, "+"),
        ("Czech", "1", "+", PLAIN, "1"),
        ("Czech", "=", "´", PLAIN, "+"),
        ("Russian", "S", "ы", PLAIN, "S"),
        ("Russian", "[", "х", PLAIN, "["),
        ("Greek", "W", "ς", PLAIN, "W"),
        ("Greek", "S", "Σ", SHIFT, "S"),
        ("Greek", "Q", ";", PLAIN, "Q"),
    ]:
        assert read(monkeypatch, system, place, text, held) == meant, (layout, text)


@pytest.mark.parametrize(
    ("system", "alt_gr"),
    [("linux", Held.GroupSwitchModifier), ("win32", CTRL | Held.AltModifier), ("darwin", Held.AltModifier)],
)
def test_a_bracket_typed_with_alt_gr_is_a_bracket(qapp, monkeypatch, system, alt_gr):
    assert read(monkeypatch, system, "8", "[", alt_gr) == "["


def test_a_hint_is_in_the_systems_own_words(qapp):
    assert keys.hint("Ctrl+Enter") == ("⌘↵" if sys.platform == "darwin" else "Ctrl+Enter")
    assert keys.hint("Ctrl+Z") == QKeySequence("Ctrl+Z").toString(QKeySequence.SequenceFormat.NativeText)


def test_no_text_spells_out_ctrl_for_itself():
    spelt = re.compile(r'\b(?:tr|later)\(\s*"[^"]*Ctrl')
    sources = Path(companion.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if spelt.search(path.read_text(encoding="utf-8"))] == []
