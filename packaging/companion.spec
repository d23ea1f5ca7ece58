# Run by packaging/freeze.py. PyInstaller supplies the names in capitals.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.append(SPECPATH)

import companion
from launch import ROOT
from notices import notices
from trim import UNUSED_MODULES, trimmed

found = Analysis(
    [str(Path(companion.__file__).with_name("__main__.py"))],
    # Games and commands are imported by name.
    hiddenimports=[*collect_submodules("companion"), "_cffi_backend"],
    datas=collect_data_files("companion.resources"),
    excludes=UNUSED_MODULES,
)
binaries, data = trimmed(found.binaries, found.datas)
Path(workpath, "NOTICES.txt").write_text(notices(source for _, source, _ in binaries), encoding="utf-8")

icon = None if sys.platform == "linux" else str(ROOT / "resources" / "icon.png")
code = PYZ(found.pure)
# Windows and macOS tell a program with a window from one with a console.
names = {"companion": True} if sys.platform == "linux" else {"Tabletop Companion": False, "companion": True}
programs = [
    EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in names.items()
]
folder = COLLECT(*programs, binaries, data, name="tabletop-companion")

if sys.platform == "darwin":
    battle = {"CFBundleTypeName": "Battle", "CFBundleTypeExtensions": ["battle"], "CFBundleTypeRole": "Editor"}
    BUNDLE(
        folder,
        name="Tabletop Companion.app",
        icon=icon,
        version=companion.__version__,
        info_plist={
            "CFBundleExecutable": "Tabletop Companion",
            "CFBundleDocumentTypes": [battle],
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
        },
    )
