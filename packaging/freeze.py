"""Build the self-contained app for this system: python packaging/freeze.py

The result is an archive in dist/. It is started once as a check, and refused if it is too large.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from launch import ROOT, LaunchError, provide_libraries, python_in

BUILD, DIST = ROOT / "build" / "frozen", ROOT / "dist"
NAME = "tabletop-companion"
MOST_MEGABYTES = 80


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE).stdout.decode()


def install() -> Path:
    """An ordinary install: PyInstaller cannot follow an editable one."""
    python = python_in(BUILD / "venv")
    if not python.exists():
        run(sys.executable, "-m", "venv", BUILD / "venv")
    # setuptools would carry deleted files over from its last build.
    shutil.rmtree(ROOT / "build" / "lib", ignore_errors=True)
    run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", f"{ROOT}[freeze]")
    return python


def freeze(python: Path) -> Path:
    spec = ROOT / "packaging" / "companion.spec"
    paths = ("--distpath", BUILD / "out", "--workpath", BUILD / "work")
    # -P keeps the checkout off the path, so that the installed copy is the one frozen.
    run(python, "-P", "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level", "WARN", *paths, spec)
    folder = DIST / NAME
    shutil.rmtree(folder, ignore_errors=True)
    if sys.platform == "darwin":
        app = "Tabletop Companion.app"
        shutil.copytree(BUILD / "out" / app, folder / app, symlinks=True)
    else:
        shutil.copytree(BUILD / "out" / NAME, folder, symlinks=True)
    if sys.platform == "linux":
        # Some builds of Python carry 25 MB of debugging symbols. Wheels' libraries must not be stripped.
        run("strip", *folder.glob("_internal/libpython*"), *folder.glob("_internal/python*/lib-dynload/*"))
    extras = ROOT / "packaging" / "desktop" / sys.platform
    for extra in extras.iterdir() if extras.is_dir() else ():
        shutil.copy(extra, folder)
    shutil.copy(ROOT / "resources" / "icon.svg", folder / f"{NAME}.svg")
    shutil.copy(BUILD / "work" / "companion" / "NOTICES.txt", folder)
    return folder


def check(folder: Path) -> None:
    inside = "Tabletop Companion.app/Contents/MacOS" if sys.platform == "darwin" else ""
    program = folder / inside / "companion"
    if not json.loads(run(program, "show", "blades-of-khaine", "--json"))["units"]:
        raise LaunchError("The built app finds no datacards.")
    with tempfile.TemporaryDirectory() as scratch:
        run(program, "cards", "blades-of-khaine", "-o", Path(scratch) / "cards.pdf")
    run(program, "odds", "shoot", "4,3+,3/4", "--save", "4", "--wounds", "8")


def pack(folder: Path) -> Path:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    stem = DIST / f"{NAME}-{system}-{platform.machine().lower()}"
    kind = "zip" if sys.platform == "win32" else "xztar"
    return Path(shutil.make_archive(str(stem), kind, folder.parent, folder.name))


def main() -> int:
    os.environ.pop("PYTHONPATH", None)  # a checkout on it would be frozen in place of the installed copy
    try:
        if sys.platform == "linux":
            provide_libraries(window=True)  # the build carries copies of them
        folder = freeze(install())
        check(folder)
    except (LaunchError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        return 1
    archive = pack(folder)
    megabytes = archive.stat().st_size / 1e6
    print(f"{archive}: {megabytes:.1f} MB, of at most {MOST_MEGABYTES}")
    return int(megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
