"""The `companion` command."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from companion import __version__
from companion.commands.parser import Parser, complain
from companion.rules.errors import CompanionError

COMMANDS = {
    "show": "print what the app understood of a force",
    "cards": "print datacards to a PDF",
    "shoot": "resolve a Kill Team Shoot from the dice rolled",
    "odds": "work out the exact odds of an attack",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        try:
            return carry_out(words)
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except CompanionError as error:
        complain(error)
        if not sys.stderr and not (words and words[0] in COMMANDS):  # started from an icon
            from companion.ui.app import show_failure

            show_failure(str(error))
        return 2
    except OSError as error:
        # What could not be written is still waiting, and Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader, such as `head`, has all that it wants
            return 1
        complain(f"Cannot write to standard output: {error.strerror}.")
        return 2


def program() -> int:
    """As a process of its own. Ctrl+C just ends it: files are written whole, and Qt cannot be unwound."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return main()


def carry_out(words: list[str]) -> int:
    # Only the command in use is imported, so that the window opens without the others.
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = Parser(prog=f"companion {name}", description=COMMANDS[name])
    else:
        name = "window"
        listing = "\n".join(f"  {command:8}{does}" for command, does in COMMANDS.items())
        parser = Parser(
            prog="companion",
            description="A companion for two players at a wargame table.",
            epilog=f"commands, each with its own --help:\n{listing}",
        )
        parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    command = import_module(f"companion.commands.{name}")
    command.add_arguments(parser)
    try:
        return int(command.run(parser.parse_args(words)))
    except OSError as error:
        if error.filename is None:
            raise
        raise CompanionError(f"Cannot use {error.filename}: {error.strerror}.") from None
