"""Odds for whole teams, and luck through a battle. The same for every game."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from math import inf
from time import monotonic

from msgspec import Struct, ValidationError
from msgspec.structs import replace

from companion.battle.events import Event
from companion.odds.adviser import Forecast, Kind, Luck, Matchup
from companion.odds.advisers import adviser
from companion.odds.waiting import check
from companion.rules.building.force import Force
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.playing.table import Piece, Seat, Table, Value


class Cell(Struct, frozen=True):
    weapon: str
    forecast: Forecast


class Grid(Struct, frozen=True):
    attackers: tuple[str, ...]
    targets: tuple[str, ...]
    cells: tuple[tuple[Cell | None, ...], ...]  # by attacker and target
    refusals: tuple[str, ...] = ()

    @property
    def complete(self) -> bool:
        return len(self.cells) == len(self.attackers)


def practice_table(forces: Sequence[Force]) -> Table:
    """Two forces as a battle would start them."""
    rules = game(forces[0].game)
    table = Table(rules.id, (Seat(n, force.name, replace(force, units=())) for n, force in enumerate(forces)))
    for rule in rules.house_rules():
        table.agree(rule.id, rule.default)
    for seat, force in enumerate(forces):
        for unit in force.units:
            rules.enlist(table, seat, unit)
    rules.start(table)
    return table


def standing_pieces(table: Table, seat: int) -> list[Piece]:
    rules = game(table.game)
    return [
        piece for piece in table.pieces(seat) if piece.unit.profiles and not rules.tile(table, piece).gone
    ]


def grid(
    table: Table,
    seat: int,
    kind: Kind,
    conditions: Mapping[str, Value],
    so_far: Grid | None = None,
    seconds: float = inf,
) -> Grid:
    """Each of a seat's pieces against each enemy, with the weapon that does best against that enemy.

    It adds rows to those `so_far`, and starts none after so many seconds.
    """
    stop, cells = monotonic() + seconds, list(so_far.cells if so_far else ())
    advice = adviser(table.game)
    armed = [(p, advice.usual_weapons(table, p, kind)) for p in standing_pieces(table, seat)]
    armed = [(piece, weapons) for piece, weapons in armed if weapons]
    targets = standing_pieces(table, 1 - seat)
    refusals: dict[str, None] = dict.fromkeys(so_far.refusals if so_far else ())

    def cell(attacker: Piece, weapons: Iterable[tuple[str, str]], target: Piece) -> Cell | None:
        found = []
        for weapon, name in weapons:
            check()
            matchup = Matchup(attacker.id, target.id, kind, weapon, conditions=dict(conditions))
            try:
                found.append(Cell(name, advice.forecast(table, matchup)))
            except CompanionError as error:
                refusals[str(error)] = None
        return max(found, key=lambda each: each.forecast.worth_to(0), default=None)

    for piece, weapons in armed[len(cells) :]:
        cells.append(tuple(cell(piece, ((w.id, w.label) for w in weapons), target) for target in targets))
        if monotonic() >= stop:
            break
    attackers = tuple(piece.name for piece, _ in armed)
    return Grid(attackers, tuple(piece.name for piece in targets), tuple(cells), tuple(refusals))


class LuckLines(Struct):
    """Running totals for each seat, from 0, with a step for each action that had an attack in it."""

    dealt: tuple[list[float], list[float]]
    expected: tuple[list[float], list[float]]
    skipped: int = 0  # attacks past a limit of dice, or recorded in a shape that is no longer read


def luck_lines(game_id: str, log: Iterable[Event]) -> LuckLines:
    advice = adviser(game_id)
    lines = LuckLines(([0.0], [0.0]), ([0.0], [0.0]))
    for event in log:
        check()
        found: list[Luck] = []
        for record in event.records:
            lines.skipped += 1
            with suppress(CompanionError, ValidationError):
                found += advice.luck(record)
                lines.skipped -= 1
        for seat in (0, 1) if found else ():
            own = [luck for luck in found if luck.seat == seat]
            lines.dealt[seat].append(lines.dealt[seat][-1] + sum(luck.dealt for luck in own))
            lines.expected[seat].append(lines.expected[seat][-1] + sum(luck.expected for luck in own))
    return lines
