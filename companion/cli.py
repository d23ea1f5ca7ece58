"""The `companion` command."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from companion import __version__
from companion.commands.parser import Parser
from companion.rules.errors import CompanionError

COMMANDS = {
    "show": "print what the app understood of a force",
    "cards": "print datacards to a PDF",
    "shoot": "resolve a Kill Team Shoot from the dice rolled",
    "odds": "work out the exact odds of an attack",
}


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return carry_out(list(sys.argv[1:] if argv is None else argv))
    except CompanionError as error:
        print(f"companion: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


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
    return int(command.run(parser.parse_args(words)))
