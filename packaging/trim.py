"""Leaves the unused parts of Qt out of the frozen app."""

import sys
from pathlib import PurePath

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]  # its place in the app, its source, and its kind

UNUSED_MODULES = [
    *(f"PySide6.Qt{part}" for part in ("Network", "Qml", "Quick", "QuickWidgets", "Sql", "DBus", "Designer")),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
    *("tkinter", "PIL", "setuptools", "pkg_resources", "readline", "curses"),
]
_PLUGINS = (
    *(
        "platforms/qxcb",
        "platforms/qwayland",
        "platforms/qoffscreen",
        "platforms/qwindows",
        "platforms/qcocoa",
    ),
    *("imageformats/qsvg", "imageformats/qjpeg", "imageformats/qwebp", "imageformats/qico", "iconengines/"),
    *("platforminputcontexts/compose", "platforminputcontexts/ibus", "platformthemes/qxdgdesktopportal"),
    *("printsupport/", "styles/", "wayland-shell-integration/xdg-shell", "wayland-decoration-client/"),
)


def trimmed(binaries: list[Entry], data: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    binaries = [entry for entry in binaries if _wanted(entry[0])]
    if sys.platform == "linux":
        binaries = _linked(binaries)
    places = {place for place, _, _ in binaries}
    # A link stands in for each Qt library at the top of the app, and must go when its library goes.
    return binaries, [e for e in data if _wanted(e[0]) and (e[2] != "SYMLINK" or e[1] in places)]


def _wanted(place: str) -> bool:
    parts = PurePath(place).parts
    if parts[0] != "PySide6":
        return True
    if "plugins" in parts:
        return f"{parts[-2]}/{parts[-1].removeprefix('lib')}".startswith(_PLUGINS)
    return "translations" not in parts and parts[-1] != "opengl32sw.dll"


def _linked(binaries: list[Entry]) -> list[Entry]:
    """Only the libraries that Python, a module or a remaining plugin links to."""
    needed = set()
    for place, source, kind in binaries:
        if kind == "EXTENSION" or "/plugins/" in place or "libpython" in place:
            needed |= {PurePath(place).name, *(name for name, _ in get_imports(source))}
    return [entry for entry in binaries if PurePath(entry[0]).name in needed]
