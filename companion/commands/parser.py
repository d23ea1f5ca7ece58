"""Arguments and output that every command shares."""

import argparse
import sys
from contextlib import suppress
from typing import Any, NoReturn

import msgspec

from companion.rules.errors import CompanionError


class Parser(argparse.ArgumentParser):
    """Bad arguments get one plain message, like any other bad input."""

    def __init__(self, **options: Any) -> None:
        # Without abbreviations, a new flag can never break a script.
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise CompanionError(f"{message} (see {self.prog} --help)")


def complain(problem: object) -> None:
    if sys.stderr:
        with suppress(OSError):
            print(f"companion: {problem}", file=sys.stderr, flush=True)


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def report(args: argparse.Namespace, result: dict[str, Any], text: str) -> int:
    """Print the object if `--json` was given, and otherwise the text."""
    if args.json:
        import json

        text = json.dumps(msgspec.to_builtins(result))
    if not sys.stdout:
        raise CompanionError("Standard output is closed.")
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)
    return 0
