"""The battle told in words and figures, from its public log."""

import re
import time

from companion.battle.battle import Battle
from companion.rules.games import GAMES
from companion.rules.showing.views import Chart, Topic
from companion.rules.words import tr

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


def byline(battle: Battle) -> str:
    day = time.strftime("%Y-%m-%d", time.localtime(battle.header.started))
    return f"{GAMES[battle.header.game].name}, {day}"


def summary(battle: Battle) -> list[Topic]:
    """The result so far, where each player's points came from, and what each model did."""
    table, score = battle.table, battle.game.score(battle.table)
    headline = score.headline if battle.over else tr("The battle is not over")
    forces = "\n".join(f"{seat.name}: {seat.force.name}" for seat in table.seats)
    lines = Chart(("", *battle.header.players), score.lines) if score.lines else None
    topics = [Topic("", forces, headline, lines)]
    topics += [Topic(each.name, each.text, tr("Victory points"), each.chart) for each in score.by_turn]
    for seat in table.seats if score.tally_heads else ():
        rows = tuple((piece.name, *score.tallies.get(piece.id, ())) for piece in table.pieces(seat.index))
        topics.append(Topic(seat.name, "", tr("The forces"), Chart(("", *score.tally_heads), rows)))
    return topics


def markdown(battle: Battle) -> str:
    header = battle.header
    lines = [f"# {_plain(header.name)}", "", byline(battle), ""]
    lines += [f"- {_plain(seat.name)}: {_plain(seat.force.name)}" for seat in battle.table.seats]
    if battle.over:
        score = battle.game.score(battle.table)
        lines += ["", f"## {_plain(score.headline)}", "", *_table(Chart(("", *header.players), score.lines))]
        for topic in score.by_turn:
            lines += ["", f"### {_plain(topic.name)}", "", *(_table(topic.chart) if topic.chart else ())]
            lines += ["", *(f"- {_plain(why)}" for why in topic.text.splitlines())] * bool(topic.text)
    for heading, entries in chapters(battle):
        lines += ["", f"## {_plain(heading)}", ""]
        lines += [f"- {clock_time(at)} {_plain(line)}" for at, line in entries]
    return "\n".join(lines) + "\n"


def _table(chart: Chart) -> list[str]:
    heads, *rows = (f"| {' | '.join(map(_plain, row))} |" for row in (chart.heads, *chart.rows))
    return [heads, "|" + " --- |" * len(chart.heads), *rows]


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~])", r"\\\1", " ".join(text.split()))
