"""A Shoot: the attacker plays for the most expected damage and the defender for the least."""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from companion.odds.chances import TIE, Floats, Ints, best_of, gather, within_limit
from companion.odds.kill_team.rolls import Dice, Hits, fresh_roll, rolls_of, ways_to_attack
from companion.odds.rerolls import best_for, best_play, outcomes_of
from companion.odds.so_far import FACES
from companion.rules.kill_team import dice
from companion.rules.kill_team.dice import Attack, Defence, Pool

MOST_DICE = 12
MOST_DEFENCE_DICE = 6
_NOTHING: Floats = np.ones(1)
_NO_HITS, _CRITICAL = Pool(), Pool(1)


def shoot(
    attack: Attack, defence: Defence, hits: Dice | Pool | None = None, saves: Dice | None = None
) -> Floats:
    """The chance of each loss of wounds, from the start or from the dice so far."""
    within_limit(attack.dice, MOST_DICE)
    within_limit(defence.dice, MOST_DEFENCE_DICE)
    best, most = _NOTHING, -1.0
    for way in ways_to_attack(attack, hits, defence.obscured):
        damage, chances, means = _defended(attack, defence, way.pools, saves)
        reached = _best_hits(way, means)
        if (expected := reached.dot(means)) > most + TIE:
            best = gather(damage.ravel(), (chances * reached).ravel(), defence.wounds + 1)
            most = expected
    return best


def save_grades(defence: Defence) -> tuple[int, ...]:
    return tuple([dice.classify_save(face, defence) for face in FACES])


def _best_hits(way: Hits, means: Floats) -> Floats:
    """The chance of each pool of hits."""
    kept = way.retained[0]
    for other in way.retained[1:] if len(way.retained) > 1 else ():
        kept = np.where(means.take(other) > means.take(kept) + TIE, other, kept)
    if not way.roll.has_choices:
        return gather(kept, outcomes_of(way.roll).chances, len(means))
    return gather(kept, best_for(way.roll, means.take(kept)), len(means))


def _defended(
    attack: Attack, defence: Defence, pools: tuple[Pool, ...], saves: Dice | None
) -> tuple[Ints, Floats, Floats]:
    """Damage and its chance, by outcome of the saves and pool of hits, and the mean for each pool."""
    if saves:
        return _saved(attack, defence, pools, saves)
    grades = save_grades(defence)
    # Only whether there is a critical can change the number of defence dice.
    without = dice.defence_dice(attack, defence, _NO_HITS)
    with_critical = dice.defence_dice(attack, defence, _CRITICAL)
    ways = [
        (size, kept) for size in {without, with_critical} for kept in dice.cover_saves(attack, defence, size)
    ]
    results = [
        _saved(attack, defence, pools, Dice(kept, fresh_roll(grades, size - kept.size, defence.rerolls)))
        for size, kept in ways
    ]
    if len(results) == 1:
        return results[0]
    sizes = [with_critical if pool.criticals else without for pool in pools]
    means = np.where(np.equal.outer([size for size, _ in ways], sizes), [r[2] for r in results], np.inf)
    chosen = best_of(-means[None])
    damage = np.concatenate([r[0] for r in results])
    chances = np.concatenate([r[1] * (chosen == n) for n, r in enumerate(results)])
    return damage, chances, means[chosen, np.arange(len(pools))]


def _saved(
    attack: Attack, defence: Defence, pools: tuple[Pool, ...], way: Dice
) -> tuple[Ints, Floats, Floats]:
    criticals, normals, rolled = _getting_through(pools, way, replace(defence, wounds=0))
    # The damage of criticals and of normal hits adds up, so the rules are asked about each kind alone.
    by_normals = [dice.damage_of(attack, Pool(0, n), defence.ignore_normal) for n in range(attack.dice + 1)]
    damage = np.array(by_normals).take(normals)
    damage += criticals * dice.damage_of(attack, _CRITICAL)
    damage = np.minimum.reduce(damage)
    if attack.devastating:
        damage += attack.devastating * rolled
    np.minimum(damage, defence.wounds, out=damage)
    if not way.roll.has_choices:
        chances = outcomes_of(way.roll).chances
        return damage, chances[:, None], chances.dot(damage)
    chances = best_play(way.roll, -damage[None].astype(float))
    return damage, chances, (chances * damage).sum(axis=0)


@lru_cache(maxsize=256)
def _getting_through(hits: tuple[Pool, ...], way: Dice, defence: Defence) -> tuple[Ints, Ints, Ints]:
    """The criticals and the normal hits unsaved, by allocation, saves and hits; and the criticals rolled."""
    ways = [dice.stops(dice.saves_kept(defence, roll, way.kept)) for roll in rolls_of(way)]
    stopped = [each[n % len(each)] for n in range(max(map(len, ways))) for each in ways]
    counts = [pool.criticals for pool in hits] + [pool.normals for pool in hits]
    rolled = np.array(counts, np.intp).reshape(2, 1, 1, -1)
    spent = np.array([each[0] for each in stopped] + [each[1] for each in stopped], np.intp)
    criticals, normals = np.maximum(rolled - spent.reshape(2, -1, len(ways), 1), 0)
    return criticals, normals, rolled[0, 0]
