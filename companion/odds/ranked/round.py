"""A round of combat played forward over every toll of every strike, through to the Break tests."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from companion.odds.chances import Floats, gather, within_limit
from companion.odds.ranked.blows import tolls
from companion.odds.so_far import FACES, UNTHROWN, Thrown
from companion.odds.waiting import check
from companion.rules.errors import CompanionError
from companion.rules.ranked.blows import Blows, Toll
from companion.rules.ranked.book import Amount
from companion.rules.ranked.game import RankedGame
from companion.rules.ranked.nerve import Nerve, Outcome
from companion.rules.ranked.regiment import rules_for
from companion.rules.ranked.round import Round
from companion.rules.words import tr

MOST_ATTACKS = 100  # of both sides together
_MOST_WAYS = 4000  # that a round can stand after a strike
_UNSEEN = 1e-13  # all the ways this unlikely come to less than a billionth

_tolls = lru_cache(maxsize=512)(tolls)


class RoundOdds(Struct):
    """Each field is by seat."""

    lost: tuple[Floats, Floats]  # Wounds, to the blows still to come
    wins: list[float]
    broken: list[float]  # one of its units breaks or is wiped out
    falls_back: list[float]  # one does, and none breaks
    rerolls: bool = False  # a Battle Standard counted


class Rolling(Struct, frozen=True):
    """The strike whose dice are on the table."""

    target: str
    tolls: dict[Toll, float]


class _Way(Struct):
    round: Round
    lost: tuple[int, int]
    leads: dict[int, float]  # the chance of this way, by the first seat's lead in Wounds scored


def break_chances(
    game: RankedGame, test: Nerve, reroll: bool = False, thrown: Thrown = UNTHROWN
) -> dict[Outcome, float]:
    """A re-roll is taken when the unit would break."""
    if test.certain:
        return {test.certain: 1.0}
    chances: dict[Outcome, float] = defaultdict(float)
    totals = [first + second for first, second in product(thrown.die(0), thrown.die(1))]
    for total in set(totals):
        chances[game.breaks(test, total)] += totals.count(total) / len(totals)
    if reroll and (failed := chances.pop("breaks", 0.0)):
        for outcome, chance in break_chances(game, test).items():
            chances[outcome] += failed * chance
    return dict(chances)


_break_chances = lru_cache(maxsize=512)(break_chances)


def play_out(start: Round, rolling: Rolling | None = None) -> RoundOdds:
    within_limit(_attacks_in(start), MOST_ATTACKS)
    ways = [_Way(start.copy(), (0, 0), {start.scored[0] - start.scored[1]: 1.0})]
    ended: list[_Way] = []
    while ways:
        # The longest queues go first, so that ways which meet are merged before they go on.
        longest = max(len(way.round.queue) for way in ways)
        onward = {(way.round.key(), way.lost): way for way in ways if len(way.round.queue) < longest}
        for way in (way for way in ways if len(way.round.queue) == longest):
            for each in [way] if rolling else _in_order(way):
                if rolling or each.round.next():
                    _strike(each, onward, rolling)
                else:
                    ended.append(each)
            if sum(len(each.leads) for each in (*onward.values(), *ended)) > _MOST_WAYS:
                raise CompanionError(tr("This combat can go too many ways to work out."))
        ways, rolling = list(onward.values()), None
    return _settled(ended)


def _attacks_in(start: Round) -> int:
    idle, attacks = start.copy(), 0
    while batch := idle.next():
        attacks += sum(blows.attacks for blows in batch[1])
        idle.take(0)
    return attacks


def _in_order(way: _Way) -> Iterator[_Way]:
    """Once for each way that a tie for the next strike can fall."""
    round = way.round
    if not round.tied():
        round.next()
    if not round.tied():
        yield way
        return
    first = round.rules.wins_tie(round)
    seats = (0, 1) if first is None else (first,)
    for seat in seats:
        twin = round.copy()
        twin.favour(seat)
        yield _Way(twin, way.lost, {lead: chance / len(seats) for lead, chance in way.leads.items()})


def _next_tolls(round: Round) -> dict[Toll, float]:
    batch, plan = round.next(), round.upcoming()
    assert batch and plan
    _, blows, room = batch
    if not plan.each.dice:
        return _tolls(blows, room)
    return _mixed(blows, room, plan.each, plan.attacks)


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


def _strike(way: _Way, onward: dict[tuple[Hashable, tuple[int, int]], _Way], rolling: Rolling | None) -> None:
    round = way.round
    seat = round.queue[0].seat
    points: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))  # by the Wounds lost
    for toll, chance in (rolling.tolls if rolling else _next_tolls(round)).items():
        points[toll.lost][round.points(toll) * (1 - 2 * seat)] += chance
    for wounds, gains in points.items():
        check()
        pairs = product(way.leads.items(), gains.items())
        if leads := [(lead + gain, p * q) for (lead, p), (gain, q) in pairs if p * q > _UNSEEN]:
            after = round.copy()
            targets = after.targets(after.queue[0])
            target = next(each for each in targets if not rolling or each.id == rolling.target)
            after.count_losses(after.queue[0], target, target.unit.lose(wounds, target.part))
            after.advance()
            lost = way.lost[0] + wounds * seat, way.lost[1] + wounds * (1 - seat)
            merged = onward.setdefault((after.key(), lost), _Way(after, lost, {})).leads
            for lead, chance in leads:
                merged[lead] = merged.get(lead, 0.0) + chance


def _settled(ways: Sequence[_Way]) -> RoundOdds:
    chances = [sum(way.leads.values()) for way in ways]
    first, second = (gather([way.lost[seat] for way in ways], chances) for seat in (0, 1))
    odds, game = (
        RoundOdds((first, second), [0.0, 0.0], [0.0, 0.0], [0.0, 0.0]),
        rules_for(ways[0].round.table),
    )
    for way in ways:
        way.round.scored = [0, 0]
        bonuses = [sum(way.round.items(seat).values()) for seat in (0, 1)]
        for lead, chance in way.leads.items():
            check()
            winner, _, losers = way.round.verdict((bonuses[0] + lead, bonuses[1]))
            if winner is None:
                continue
            tests = [_break_chances(game, t, again) if t else {"breaks": 1.0} for _, t, again in losers]
            stays = prod(1 - test.get("breaks", 0.0) for test in tests)
            stands = prod(1 - test.get("breaks", 0.0) - test.get("falls-back", 0.0) for test in tests)
            odds.wins[winner] += chance
            odds.broken[1 - winner] += chance * (1 - stays)
            odds.falls_back[1 - winner] += chance * (stays - stands)
            odds.rerolls |= any(again for _, test, again in losers if test and not test.certain)
    return odds
