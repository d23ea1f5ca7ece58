"""An unexpected error: a message, and a note in a log that holds no secrets."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QMessageBox, QWidget

from companion import __version__
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.ui.forms import tell

_MOST_BYTES = 200_000


def report_mishaps(window: QWidget, log: Path) -> None:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, CompanionError):
            text = str(error)
        elif isinstance(error, KeyboardInterrupt):
            window.close()
            return
        else:
            text = tr(
                "Something went wrong in the app. The battle is saved as it was. The details are in {log}",
                log=noted(error.with_traceback(trace), log),
            )
        # An error while painting would otherwise open one message after another.
        if not any(box.isVisible() for box in window.findChildren(QMessageBox)):
            tell(window, text)

    sys.excepthook = report


def noted(error: BaseException, log: Path) -> Path:
    """Only the error's type and where it arose: its message or a variable could hold a secret."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    # Even the place tells too much once it is among the rules for one kind of secret.
    private = next(
        (n for n, f in enumerate(frames) if "secrets" in Path(f.filename).parts[-2:-1]), len(frames)
    )
    lines = [
        f"  {'/'.join(Path(f.filename).parts[-3:])}:{f.lineno} in {f.name}" for f in frames[: private + 1]
    ]
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        old = log.read_bytes()[-_MOST_BYTES:] if log.exists() else b""
        heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')} version {__version__}: {type(error).__name__}"
        log.write_bytes(old + "\n".join((heading, *lines, "")).encode())
    return log
