"""The battle told in words and figures, from its public log."""

import re
import time

from companion.battle.battle import Battle
from companion.rules.games import GAMES

_MOST_POINTS = 400


def clock_time(at: float) -> str:
    return time.strftime("%H:%M", time.localtime(at))


def chapters(battle: Battle) -> list[tuple[str, list[tuple[float, str]]]]:
    """The log's lines with their times, under the turn in which each was written."""
    found: list[tuple[str, list[tuple[float, str]]]] = []
    tables = battle.history()
    table = next(tables)
    heading = battle.game.banner(table).title
    for event, table in zip(battle.log, tables, strict=True):
        # A turn's name is among the table's own marks, so most events need not ask for it.
        if "" in event.delta.marks:
            heading = battle.game.banner(table).title
        if event.lines and (not found or found[-1][0] != heading):
            found.append((heading, []))
        for line in event.lines:
            found[-1][1].append((event.at, line))
    return found


def progress(battle: Battle) -> dict[str, list[tuple[int, int]]]:
    """Each of the game's figures through the battle, thinned out for a very long one."""
    series: dict[str, list[tuple[int, int]]] = {}
    step = 1 + len(battle.log) // _MOST_POINTS
    for n, table in enumerate(battle.history()):
        if n % step == 0 or n == len(battle.log):
            for name, pair in battle.game.progress(table).items():
                series.setdefault(name, []).append(pair)
    return series


def markdown(battle: Battle) -> str:
    header = battle.header
    day = time.strftime("%Y-%m-%d", time.localtime(header.started))
    lines = [f"# {_plain(header.name)}", "", f"{GAMES[header.game].name}, {day}", ""]
    lines += [f"- {_plain(seat.name)}: {_plain(seat.force.name)}" for seat in battle.table.seats]
    if battle.over:
        score = battle.game.score(battle.table)
        rows = [("", *header.players), ("---",) * 3, *score.lines]
        lines += ["", f"## {_plain(score.headline)}", ""]
        lines += [f"| {' | '.join(c if c == '---' else _plain(c) for c in row)} |" for row in rows]
    for heading, entries in chapters(battle):
        lines += ["", f"## {_plain(heading)}", ""]
        lines += [f"- {clock_time(at)} {_plain(line)}" for at, line in entries]
    return "\n".join(lines) + "\n"


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~])", r"\\\1", " ".join(text.split()))
