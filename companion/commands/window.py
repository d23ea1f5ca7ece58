"""`companion [FILE]` and `companion --demo GAME`."""

import argparse
import builtins
import gc
import os
from pathlib import Path

from companion.commands.parser import complain
from companion.rules.errors import CompanionError
from companion.rules.games import GAMES
from companion.rules.words import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a saved battle, or a force to import"
    )
    either.add_argument(
        "--demo", choices=GAMES, metavar="GAME", help=f"open a ready battle: {', '.join(GAMES)}"
    )


def run(args: argparse.Namespace) -> int:
    missing = args.file and not os.path.exists(args.file)  # noqa: PTH110  (Path.exists raises for a long name)
    no_file = tr("There is no file or command called “{name}”.", name=args.file)
    if missing and str(args.file) == args.file.stem:  # a mistyped command, which only a shell can give
        raise CompanionError(no_file)
    # Collecting garbage while Qt and the rules load finds none, and slows the launch.
    gc.disable()
    try:
        _load_qt()
        from companion.ui.app import main, show_failure

        try:
            if missing:
                raise CompanionError(no_file)
            return main(args.file, args.demo or "")
        except CompanionError as error:
            complain(error)
            show_failure(str(error))
            return 2
    finally:
        gc.enable()


def _load_qt() -> None:
    """PySide reads the source of every later import, looking for a `__feature__` that we never use."""
    try:
        import PySide6.QtCore

        builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise CompanionError(tr("Qt, which draws the window, cannot be loaded: {why}", why=error)) from None
