"""A Fight. Both sides see every die; the attacker decides first on Accurate, re-rolls and retention."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from companion.odds.chances import Floats, Ints, best_of, gather, mean, within_limit
from companion.odds.kill_team.exchange import Sides, Stance, Wounds, exchange_of
from companion.odds.kill_team.rolls import Dice, Hits, ways_to_attack
from companion.odds.rerolls import Policy, Roll, best_play, graph_for, outcomes_of
from companion.rules.kill_team import melee
from companion.rules.kill_team.dice import Pool
from companion.rules.kill_team.melee import Hand
from companion.rules.words import tr

MOST_DICE = 8
BEST_PLAY: tuple[Stance, Stance] = ("best", "best")


class FightOdds(Struct, frozen=True):
    left: tuple[Floats, Floats]  # for each side, the chance of each total of wounds afterwards
    both_reroll: bool = False

    @property
    def assumptions(self) -> tuple[str, ...]:
        return (tr("Assumes that the attacker makes all their re-rolls first."),) * self.both_reroll

    def falls(self, side: int) -> float:
        return min(1.0, float(self.left[side][0]))

    def mean_loss(self, side: int) -> float:
        return len(self.left[side]) - 1 - mean(self.left[side])

    @property
    def value(self) -> float:
        """To the attacker."""
        return self.falls(1) - self.falls(0)


def fight(
    sides: Sides,
    first: int = 0,
    stances: Sequence[Stance] = BEST_PLAY,
    so_far: Sequence[Dice | Pool | None] = (None, None),
) -> FightOdds:
    """From the start, or from each side's dice so far."""
    within_limit(max(side.attack.dice for side in sides), MOST_DICE)
    if not (sides[0].wounds and sides[1].wounds):
        return fight_on(sides, (Hand(sides[0].wounds), Hand(sides[1].wounds)), first)
    ways = [ways_to_attack(sides[n].attack, so_far[n]) for n in (0, 1)]
    both_reroll = all(any(way.roll.has_choices for way in each) for each in ways)
    pools = [list(dict.fromkeys(pool for way in each for pool in way.pools)) for each in ways]
    wounds, ends = _endings(sides, pools, first, stances)

    def ending(ours: Hits, theirs: Hits) -> Floats:
        rows, columns = (
            np.array([pools[n].index(pool) for pool in way.pools])[way.retained]
            for n, way in enumerate((ours, theirs))
        )
        retained = wounds.chosen(0, wounds.chosen(1, ends[:, columns].swapaxes(0, 1))[rows])
        chances = _rolled(ours.roll, theirs.roll, retained, wounds)
        return gather(retained.ravel(), chances.ravel(), wounds.pairs)

    def preferred(side: int, endings: list[Floats]) -> Floats:
        return endings[int(best_of(wounds.worth[side] @ np.array(endings).T)) if endings[1:] else 0]

    chances = preferred(0, [preferred(1, [ending(ours, theirs) for theirs in ways[1]]) for ours in ways[0]])
    return FightOdds(_wounds_left(sides, wounds, chances), both_reroll)


def fight_on(
    sides: Sides,
    hands: tuple[Hand, Hand],
    turn: int,
    stances: Sequence[Stance] = BEST_PLAY,
    early: tuple[bool, bool] = (False, False),
) -> FightOdds:
    """From the middle of the strikes and blocks, where no chance is left."""
    within_limit(max(hand.dice for hand in hands), MOST_DICE)
    a, b = (
        replace(side, attack=replace(side.attack, dice=hand.dice, shock=hand.shock), first_block=may)
        for side, hand, may in zip(sides, hands, early, strict=True)
    )
    exchange, wounds = (
        exchange_of((a, b), stances),
        Wounds((a, b), [[hand.wounds] for hand in hands], stances),
    )
    position = exchange.positions(
        np.array([exchange.key(0, hands[0]) + exchange.key(1, hands[1])]), turn, early
    )
    end = exchange.solve(sides, wounds, position, wounds.number(hands[0].wounds, hands[1].wounds))
    return FightOdds(_wounds_left(sides, wounds, gather(end, [1.0], wounds.pairs)))


def _wounds_left(sides: Sides, wounds: Wounds, chances: Floats) -> tuple[Floats, Floats]:
    first, second = (gather(wounds.left[n], chances, sides[n].wounds + 1) for n in (0, 1))
    return first, second


def _endings(
    sides: Sides, pools: Sequence[Sequence[Pool]], first: int, stances: Sequence[Stance]
) -> tuple[Wounds, Ints]:
    """The pair of wounds that the fight ends on, by the attacker's pool and the retaliator's."""
    a, b = sides
    exchange, nothing = exchange_of(sides, stances), Pool()
    ours = [exchange.key(0, melee.opening_hand(a, pool, b, nothing)) for pool in pools[0]]
    theirs = [exchange.key(1, melee.opening_hand(b, pool, a, nothing)) for pool in pools[1]]
    starts = (
        [melee.opening_hand(a, nothing, b, pool).wounds for pool in pools[1]],
        [melee.opening_hand(b, nothing, a, pool).wounds for pool in pools[0]],
    )
    positions = exchange.positions(np.add.outer(ours, theirs), first, (a.first_block, b.first_block))
    wounds = Wounds(sides, starts, stances)
    opening = wounds.number(np.array(starts[0]), np.array(starts[1])[:, None])
    return wounds, exchange.solve(sides, wounds, positions, opening)


def _rolled(ours: Roll, theirs: Roll, ends: Ints, wounds: Wounds) -> Floats:
    """The chance of each pair of outcomes, when the attacker makes all their re-rolls first."""
    attacker = wounds.worth[0][:, ends]
    if not theirs.has_choices:
        return best_play(ours, attacker) * outcomes_of(theirs).chances
    retaliator = wounds.worth[1][:, ends.T]
    if not ours.has_choices:
        return (best_play(theirs, retaliator) * outcomes_of(ours).chances).T
    graph, deciding = graph_for(theirs, retaliator), len(retaliator)
    reply = Policy(graph, np.concatenate((retaliator, attacker.swapaxes(1, 2))), deciding)
    chances = best_play(ours, reply.values[deciding:].swapaxes(1, 2)) * graph.chances
    return reply.ends(chances.T).T
