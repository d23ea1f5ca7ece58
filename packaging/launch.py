"""Start Tabletop Companion from this checkout, on a machine that has only Python.

python packaging/launch.py [ARGUMENTS]         the app; the arguments go to `companion`
python packaging/launch.py --test [ARGUMENTS]  the tests; the arguments go to pytest
"""

# An old Python must get as far as the message that it is too old.
from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OLDEST_PYTHON = (3, 11)

# What Qt's wheels leave to the system, with the package that holds each on Debian and Ubuntu.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


class LaunchError(Exception):
    pass


def python_in(venv: Path) -> Path:
    return venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def succeeds(*command: object, quiet: bool = False) -> bool:
    """Its output goes to standard error, since a script may be reading JSON from ours."""
    output = subprocess.DEVNULL if quiet else sys.__stderr__
    try:
        return subprocess.call([str(word) for word in command], stdout=output, stderr=output) == 0
    except OSError:
        return False


def provide_libraries(window: bool) -> None:
    wanted = {**QT_LIBRARIES, **(X11_LIBRARIES if window else {})}
    missing = {library: package for library, package in wanted.items() if not loads(library)}
    if not missing:
        return
    packages = list(missing.values())
    if "libfontconfig1" in packages:
        packages.append("fonts-dejavu-core")
    if is_root() and shutil.which("apt-get"):
        print(f"Installing {' '.join(packages)}", file=sys.stderr)
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        succeeds("apt-get", "update", "-qq")
        if succeeds("apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages):
            return
    if shutil.which("dnf"):
        install = "dnf install " + " ".join(f"'{library}()(64bit)'" for library in missing)
        raise LaunchError(f"Qt needs {', '.join(missing)}. Install them with:\n  sudo {install}")
    raise LaunchError(
        f"Qt needs {', '.join(missing)}. On Debian or Ubuntu, install them with:\n"
        f"  sudo apt-get install {' '.join(packages)}"
    )


def provide_venv(venv: Path, testing: bool) -> Path:
    """Installs again only when the requirements change or the checkout moves."""
    python, stamp = python_in(venv), venv / "companion-installed"
    state = hashlib.sha256(str(ROOT).encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    extra = "[test]" if testing else ""
    if python.exists() and stamp.exists() and stamp.read_text().startswith(state + extra):
        return python
    print(f"Setting up {venv}. This takes a minute, once.", file=sys.stderr)
    usable = succeeds(python, "-m", "pip", "--version", quiet=True)
    if not usable and not succeeds(sys.executable, "-m", "venv", "--clear", venv):
        raise LaunchError(f"Cannot make {venv}. On Debian or Ubuntu, install the package python3-venv.")
    pip = (python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if not succeeds(*pip, "--editable", f"{ROOT}{extra}"):
        raise LaunchError("pip could not install what the app needs. Check the network and try again.")
    # pip compiles what it copies, but an editable install copies nothing.
    succeeds(python, "-m", "compileall", "-q", ROOT / "companion", quiet=True)
    stamp.write_text(state + extra)
    return python


def main(words: list[str]) -> int:
    testing = words[:1] == ["--test"]
    try:
        if sys.version_info < OLDEST_PYTHON:
            raise LaunchError(f"Python 3.11 or newer is needed, and this is {sys.version.split()[0]}.")
        if sys.platform == "linux":
            provide_libraries(window=not testing and bool(os.environ.get("DISPLAY")))
        python = str(provide_venv(ROOT / ".venv", testing))
    except (LaunchError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    if testing:
        return subprocess.call([python, "-m", "pytest", "-n", "auto", *words[1:]], cwd=ROOT)
    command = [python, "-m", "companion", *words]
    if sys.platform != "win32":
        os.execv(python, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
