"""`companion [FILE]` and `companion --demo GAME`."""

import argparse
import builtins
import gc
from pathlib import Path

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
    if args.file and not args.file.exists():
        raise CompanionError(tr("There is no file or command called “{name}”.", name=args.file))
    # Collecting garbage while Qt and the rules load finds none, and slows the launch.
    gc.disable()
    try:
        _load_qt()
        from companion.ui.app import main

        return main(args.file, args.demo or "")
    finally:
        gc.enable()


def _load_qt() -> None:
    """PySide reads the source of every later import, looking for a `__feature__` that we never use."""
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
