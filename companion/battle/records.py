"""A player's wins, draws and losses over the finished battles."""

from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct

from companion.battle.savefile import journal_of
from companion.battle.start import read_battle
from companion.forces.shelves import stamp_of
from companion.rules.errors import CompanionError
from companion.rules.showing.views import Result
from companion.storage.cache import recall, remember


class Line(Struct):
    heading: str
    name: str
    won: int = 0
    drawn: int = 0
    lost: int = 0
    vp: int = 0

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost


class _Known(Struct, frozen=True):
    stamp: str
    battle: str
    results: tuple[Result, ...]


def results(paths: Iterable[Path], cache: Path) -> list[Result]:
    """Copies of one battle count once, and one that cannot be read not at all."""
    known, now = recall(cache, dict[str, _Known]) or {}, {}
    for path in paths:
        stamp = stamp_of((path, journal_of(path)))
        if path.name in known and known[path.name].stamp == stamp:
            now[path.name] = known[path.name]
            continue
        with suppress(CompanionError), closing(read_battle(path)) as battle:
            found = battle.game.score(battle.table).results if battle.over else ()
            now[path.name] = _Known(stamp, battle.header.id, found)
    if now != known:
        remember(cache, now)
    by_battle = {each.battle: each.results for each in now.values() if each.results}
    return [result for found in by_battle.values() for result in found]


def players(found: Iterable[Result]) -> list[str]:
    """Those who played most come first. Case makes no second player."""
    names: dict[str, list[str]] = {}
    for result in found:
        names.setdefault(result.player.casefold(), []).append(result.player)
    return [each[0] for each in sorted(names.values(), key=len, reverse=True)]


def record(found: Iterable[Result], player: str) -> list[Line]:
    """The total has no heading, and comes first."""
    lines: dict[tuple[str, str], Line] = {}
    for result in (each for each in found if each.player.casefold() == player.casefold()):
        for heading, name in {"": player, **result.under}.items():
            line = lines.setdefault((heading, name.casefold()), Line(heading, name))
            setattr(line, result.outcome, getattr(line, result.outcome) + 1)
            line.vp += result.vp
    headings = list(dict.fromkeys(heading for heading, _ in lines))
    return sorted(lines.values(), key=lambda line: (headings.index(line.heading), -line.played, line.name))
