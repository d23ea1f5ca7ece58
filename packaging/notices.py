"""The third-party notices of the frozen app, gathered from what goes into it."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from launch import ROOT

_OPENING = """Tabletop Companion is unofficial. Kill Team, Warhammer, The Old World and Mordheim are
trademarks of Games Workshop Limited, which has no part in this app.

Qt and PySide6 are used unchanged under the GNU LGPL version 3. They are separate shared libraries inside
this app, and you may replace them. Their source code is at https://code.qt.io, and the notices of the
libraries built into Qt are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


def notices(libraries: Iterable[str]) -> str:
    """`libraries` are the paths of the shared libraries that were copied in."""
    own = [*sorted((ROOT / "packaging" / "licences").iterdir()), *sorted(ROOT.glob("resources/*/LICENSE*"))]
    parts = [(f"{path.parent.name}: {path.stem}", _read(path)) for path in own]
    python = (Path(folder) / "LICENSE.txt" for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    parts += [("Python", _read(path)) for path in python if path.exists()][:1]
    parts += [*_packages("tabletop-companion", set()), *_system_packages(libraries)]
    return _OPENING + "".join(f"\n\n{'=' * 78}\n{name}\n{'=' * 78}\n\n{text}" for name, text in parts)


def _packages(name: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    for requirement in metadata.requires(name) or ():
        needed = re.split(r"[^\w.-]", requirement)[0]
        if "extra" in requirement or needed in seen:
            continue
        seen.add(needed)
        try:
            package = metadata.distribution(needed)
        except metadata.PackageNotFoundError:
            continue  # needed on other systems only
        files = [
            f for f in package.files or () if re.search(r"dist-info/.*(licen[cs]e|copying)", str(f), re.I)
        ]
        stated = [
            line for key in ("License-Expression", "License") for line in package.metadata.get_all(key, [])
        ]
        yield (
            f"{needed} {package.version}",
            "\n\n".join([*stated, *(_read(Path(str(f.locate()))) for f in files)]),
        )
        yield from _packages(needed, seen)


def _system_packages(libraries: Iterable[str]) -> Iterator[tuple[str, str]]:
    names = [f"*/{Path(path).name}" for path in libraries if path.startswith(("/lib", "/usr/lib"))]
    if not names or not shutil.which("dpkg-query"):
        return
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (terms := Path("/usr/share/doc", package, "copyright")).exists():
            yield package, _read(terms)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
