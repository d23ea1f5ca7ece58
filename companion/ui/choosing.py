"""File dialogs that do not nest an event loop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from companion.ui.forms import telling

_folder: Path | None = None  # the last one used


def choose_target(parent: QWidget, title: str, name: str, chosen: Callable[[Path], object]) -> QFileDialog:
    """Ask where to save. A `CompanionError` from `chosen` is shown as a message."""
    suffix = Path(name).suffix
    dialog = _dialog(parent, title, f"*{suffix}", chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.open()
    return dialog


def choose_source(parent: QWidget, title: str, kinds: str, chosen: Callable[[Path], object]) -> QFileDialog:
    dialog = _dialog(parent, title, kinds, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()
    return dialog


def _dialog(parent: QWidget, title: str, kinds: str, chosen: Callable[[Path], object]) -> QFileDialog:
    def picked(name: str) -> None:
        global _folder
        _folder = Path(name).parent
        with telling(parent):
            chosen(Path(name))

    dialog = QFileDialog(parent, title, str(_folder or Path.home()), kinds)
    dialog.fileSelected.connect(picked)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
