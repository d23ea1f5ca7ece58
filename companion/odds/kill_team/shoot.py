"""A Shoot: the attacker plays for the most expected damage and the defender for the least."""

from functools import lru_cache

import numpy as np

from companion.odds.chances import TIE, Floats, Ints, best_of, within_limit
from companion.odds.kill_team.rolls import Dice, Hits, fresh_roll, rolls_of, ways_to_attack
from companion.odds.rerolls import graph_of
from companion.odds.so_far import FACES
from companion.rules.kill_team import dice
from companion.rules.kill_team.dice import Attack, Defence, Pool

MOST_DICE = 20
MOST_DEFENCE_DICE = 8


def shoot(
    attack: Attack, defence: Defence, hits: Dice | Pool | None = None, saves: Dice | None = None
) -> Floats:
    """The chance of each loss of wounds, from the start or from the dice so far."""
    within_limit(attack.dice, MOST_DICE)
    within_limit(defence.dice, MOST_DEFENCE_DICE)
    best, most = np.ones(1), -1.0
    for way in ways_to_attack(attack, hits, defence.obscured):
        damage, chances, means = _defended(attack, defence, way.pools, saves)
        reached = _best_hits(way, means)
        if (expected := reached @ means) > most + TIE:
            best = np.bincount(damage.ravel(), (chances * reached).ravel(), defence.wounds + 1)
            most = expected
    return best


def save_grades(defence: Defence) -> tuple[int, ...]:
    return tuple([dice.classify_save(face, defence) for face in FACES])


def _best_hits(way: Hits, means: Floats) -> Floats:
    """The chance of each pool of hits."""
    kept = way.retained[0]
    if len(way.retained) > 1:
        kept = way.retained[best_of(means[None, way.retained]), np.arange(len(kept))]
    graph = way.graph
    ends = graph.best_play(means[None, kept, None])[:, 0] if graph.levels else graph.chances
    return np.bincount(kept, ends, len(means))


def _defended(
    attack: Attack, defence: Defence, pools: tuple[Pool, ...], saves: Dice | None
) -> tuple[Ints, Floats, Floats]:
    """Damage and its chance, by outcome of the saves and pool of hits, and the mean for each pool."""
    if saves:
        return _saved(attack, defence, pools, saves)
    grades = save_grades(defence)
    sizes = [dice.defence_dice(attack, defence, pool) for pool in pools]
    ways = [(size, kept) for size in set(sizes) for kept in dice.cover_saves(attack, defence, size)]
    results = [
        _saved(attack, defence, pools, Dice(kept, fresh_roll(grades, size - kept.size, defence.rerolls)))
        for size, kept in ways
    ]
    if len(results) == 1:
        return results[0]
    means = np.where(np.equal.outer([size for size, _ in ways], sizes), [r[2] for r in results], np.inf)
    chosen = best_of(-means[None])
    damage = np.concatenate([r[0] for r in results])
    chances = np.concatenate([r[1] * (chosen == n) for n, r in enumerate(results)])
    return damage, chances, means[chosen, np.arange(len(pools))]


def _saved(
    attack: Attack, defence: Defence, pools: tuple[Pool, ...], way: Dice
) -> tuple[Ints, Floats, Floats]:
    graph = graph_of(way.roll)
    saves = tuple([dice.saves_kept(defence, roll, way.kept) for roll in rolls_of(graph.outcomes, way)])
    unsaved, through, criticals = _getting_through(pools, saves)
    worth = np.array([dice.damage_of(attack, pool, defence.ignore_normal) for pool in unsaved])
    damage = np.minimum.reduce(worth[through])
    if attack.devastating:
        damage += attack.devastating * criticals
    np.minimum(damage, defence.wounds, out=damage)
    if not graph.levels:
        return damage, graph.chances[:, None], graph.chances @ damage
    chances = graph.best_play(-damage[None].astype(float))
    return damage, chances, (chances * damage).sum(axis=0)


@lru_cache(maxsize=256)
def _getting_through(hits: tuple[Pool, ...], saves: tuple[Pool, ...]) -> tuple[list[Pool], Ints, Ints]:
    """Pools that may get through; which one does, by allocation, saves and hits; and the hits' criticals."""
    # What saves can stop does not depend on the hits, so the rules are asked once, about plenty of them.
    plenty = Pool(99, 99)
    ways = [dice.allocations(plenty, pool) for pool in saves]
    most = max(map(len, ways))
    left = [way[n % len(way)] for n in range(most) for way in ways]
    criticals, normals = [pool.criticals for pool in hits], [pool.normals for pool in hits]
    stopped = np.array([[99 - pool.criticals for pool in left], [99 - pool.normals for pool in left]])
    rolled = np.array([criticals, normals])
    through = np.maximum(rolled[:, None] - stopped[:, :, None], 0)
    width = max(normals) + 1
    unsaved = [Pool(c, n) for c in range(max(criticals) + 1) for n in range(width)]
    return unsaved, (through[0] * width + through[1]).reshape(most, len(saves), -1), rolled[0]
