"""A round of combat played forward over every toll of every strike, through to the Break tests."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, product

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from companion.odds.chances import Floats, gather, within_limit
from companion.odds.ranked.blows import tolls
from companion.odds.ranked.interludes import death_throes
from companion.odds.ranked.result import Results, lasting_effects
from companion.odds.so_far import FACES
from companion.odds.waiting import check
from companion.rules.errors import CompanionError
from companion.rules.ranked import stored
from companion.rules.ranked.blows import Blows, Toll
from companion.rules.ranked.book import Amount
from companion.rules.ranked.round import MOST_OVERKILL, Round
from companion.rules.words import tr

MOST_ATTACKS = 100  # of both sides together
_MOST_WAYS = 4000  # that a round can stand after a strike
_UNSEEN = 1e-13  # all the ways this unlikely come to less than a billionth

_tolls = lru_cache(maxsize=512)(tolls)
_Leads = Iterable[tuple[int, float]]


class RoundOdds(Struct):
    lost: tuple[Floats, Floats]  # each seat's Wounds, to the blows still to come
    results: Results


class Rolling(Struct, frozen=True):
    """The strike whose dice are on the table."""

    target: str
    tolls: dict[Toll, float]


class _Way(Struct):
    round: Round
    lost: tuple[int, int]
    leads: dict[int, float]  # the chance of this way, by the first seat's lead in Wounds scored


class _Ways:
    """Those that meet are merged."""

    def __init__(self) -> None:
        self.found: dict[Hashable, _Way] = {}
        self.count = 0

    def add(self, round: Round, lost: tuple[int, int], leads: _Leads) -> None:
        afraid = tuple([round[strike.unit].did(stored.AFRAID) for strike in round.queue])
        key = round.key(), lost, afraid, lasting_effects(round), *round.overkill
        merged = self.found.setdefault(key, _Way(round, lost, {})).leads
        self.count -= len(merged)
        for lead, chance in leads:
            merged[lead] = merged.get(lead, 0.0) + chance
        self.count += len(merged)
        if self.count > _MOST_WAYS:
            raise CompanionError(tr("This combat can go too many ways to work out."))

    def take(self, waiting: int) -> list[_Way]:
        """Removes those with that many strikes to come."""
        ways = [self.found.pop(key) for key, way in [*self.found.items()] if len(way.round.queue) == waiting]
        self.count -= sum(len(way.leads) for way in ways)
        return ways


def play_out(starts: Sequence[tuple[Round, float]], rolling: Rolling | None = None) -> RoundOdds:
    """From each way that the round may stand now, with its chance."""
    within_limit(_attacks_in(starts[0][0]), MOST_ATTACKS)
    ways = _Ways()
    for start, chance in starts:
        way = _Way(start.copy(), (0, 0), {start.scored[0] - start.scored[1]: chance})
        if rolling:
            _strike(way, rolling.tolls, ways, rolling.target)
        else:
            ways.add(way.round, way.lost, way.leads.items())
    # The longest queues go first, so that ways which meet are merged before they go on.
    while longest := max(len(way.round.queue) for way in ways.found.values()):
        for way in chain.from_iterable(map(_in_order, ways.take(longest))):
            if batch := way.round.upcoming_blows():
                _strike(way, _tolls_of(way.round, *batch), ways)
            else:
                way.round.advance()
                ways.add(way.round, way.lost, way.leads.items())
    ended, results = ways.take(0), Results()
    for way in ended:
        check()
        results.add(way.round, way.leads)
    chances = [sum(way.leads.values()) for way in ended]
    first, second = (gather([way.lost[seat] for way in ended], chances) for seat in (0, 1))
    return RoundOdds((first, second), results)


def _attacks_in(start: Round) -> int:
    idle, attacks = start.copy(), 0
    while idle.queue:
        if batch := idle.upcoming_blows():
            attacks += sum(blows.attacks for blows in batch[0])
        idle.advance()
    return attacks


def _in_order(way: _Way) -> Iterator[_Way]:
    """Once for each way that a tie for the next strike can fall."""
    round = way.round
    if not round.tied():
        yield way
        return
    first = round.rules.wins_tie(round)
    seats = (0, 1) if first is None else (first,)
    for seat in seats:
        twin = round.copy()
        twin.favour(seat)
        yield _Way(twin, way.lost, {lead: chance / len(seats) for lead, chance in way.leads.items()})


def _tolls_of(round: Round, batch: tuple[Blows, ...], room: int) -> dict[Toll, float]:
    plan = round.upcoming()
    assert plan
    return _mixed(batch, room, plan.each, plan.attacks) if plan.each.dice else _tolls(batch, room)


@lru_cache(maxsize=128)
def _mixed(batch: Sequence[Blows], room: int, each: Amount, models: int) -> dict[Toll, float]:
    """For hits whose number is itself rolled."""
    die, hits = np.bincount([each.total((face,)) - each.fixed for face in FACES]) / 6, np.ones(1)
    for _ in range(each.dice * models):
        hits = np.convolve(hits, die)
    found: dict[Toll, float] = defaultdict(float)
    for rolled in np.flatnonzero(hits).tolist():
        for toll, chance in _tolls((replace(batch[0], attacks=rolled + each.fixed * models),), room).items():
            found[toll] += float(hits[rolled]) * chance
    return found


def _strike(way: _Way, chances: dict[Toll, float], onward: _Ways, aimed_at: str = "") -> None:
    round, plan = way.round, way.round.upcoming()
    assert plan
    strike, seat = plan.strike, plan.strike.seat
    usual = next(each for each in round.targets(strike) if aimed_at in ("", each.id))
    # By the Wounds lost and the overkill.
    points: dict[tuple[int, int], dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for toll, chance in chances.items():
        overkill = min(MOST_OVERKILL, round.overkill[seat] + toll.excess * strike.duel)
        points[toll.lost, overkill][round.points(toll) * (1 - 2 * seat)] += chance
    for (wounds, overkill), gains in points.items():
        check()
        pairs = product(way.leads.items(), gains.items())
        if not (leads := [(lead + gain, p * q) for (lead, p), (gain, q) in pairs if p * q > _UNSEEN]):
            continue
        after = round.copy()
        target = replace(usual, unit=after[usual.unit.id])
        after.wound(plan, target, wounds)
        after.overkill[seat] = overkill
        after.advance()
        lost = way.lost[0] + wounds * seat, way.lost[1] + wounds * (1 - seat)
        if not (target.unit.gone and target.unit.piece.words(stored.OWES)):
            onward.add(after, lost, leads)
            continue
        for then, more, share in death_throes(after, target.unit.id):
            onward.add(then, (lost[0] + more[0], lost[1] + more[1]), [(n, p * share) for n, p in leads])
