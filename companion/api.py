"""What scripts may use. These names keep working in every later release."""

import json
import os
from contextlib import closing, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

from companion import cli as _cli
from companion.rules.errors import CompanionError

__all__ = ["CompanionError", "battle_log", "run"]


def run(command: str, *arguments: str | int | os.PathLike[str]) -> dict[str, Any]:
    """What `companion COMMAND ARGUMENTS --json` prints: run("show", "skaven")["units"].

    It borrows standard output meanwhile, so call it from one thread at a time.
    """
    if command not in _cli.COMMANDS:
        raise CompanionError(f"There is no command “{command}”. The commands are {', '.join(_cli.COMMANDS)}.")
    words = [str(word) if isinstance(word, int) else os.fspath(word) for word in arguments]
    with redirect_stdout(StringIO()) as printed:
        _cli.carry_out([command, *words, "--json"])
    result: dict[str, Any] = json.loads(printed.getvalue())
    return result


def battle_log(path: str | os.PathLike[str]) -> str:
    """A saved battle's public log as Markdown."""
    from companion.battle.report import markdown
    from companion.battle.start import read_battle

    with closing(read_battle(Path(path))) as battle:
        return markdown(battle)
