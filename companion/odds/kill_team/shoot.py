"""A Shoot: the attacker plays for the most expected damage and the defender for the least."""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from companion.odds.chances import TIE, Floats, Ints, best_of, gather, within_limit
from companion.odds.kill_team.rolls import Dice, Hits, attack_grades, fresh_roll, rolls_of, ways_to_attack
from companion.odds.rerolls import best_for, best_play, outcomes_of, throws_of
from companion.odds.so_far import FACES
from companion.rules.kill_team import dice
from companion.rules.kill_team.dice import Attack, Defence, Pool

MOST_DICE = 12
MOST_DEFENCE_DICE = 6
_NOTHING: Floats = np.ones(1)
_NO_HITS, _CRITICAL, _NO_REROLLS = Pool(), Pool(1), dice.Rerolls()


def shoot(
    attack: Attack, defence: Defence, hits: Dice | Pool | None = None, saves: Dice | None = None
) -> Floats:
    """The chance of each loss of wounds, from the start or from the dice so far."""
    within_limit(attack.dice, MOST_DICE)
    within_limit(defence.dice, MOST_DEFENCE_DICE)
    if hits is None and saves is None and _is_plain(attack, defence):
        return _plain(attack, defence)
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


def _is_plain(attack: Attack, defence: Defence) -> bool:
    """Whether the only decision is how to spend the saves."""
    rerolls = attack.rerolls != _NO_REROLLS or defence.rerolls != _NO_REROLLS
    options = attack.accurate or attack.piercing_crits or defence.cover or defence.kept or defence.obscured
    return not (rerolls or options or dice.held_retentions(attack))


def _plain(attack: Attack, defence: Defence) -> Floats:
    """Skips the tables of choices, which would take most of the time."""
    hits, rolled = _fallen(attack_grades(attack), attack.dice)
    size = dice.defence_dice(attack, defence, _NO_HITS)
    spent, firsts, saved = _plain_saves(save_grades(defence), size, replace(defence, wounds=0))
    damage = _least_damage(attack, defence, np.maximum(hits - spent, 0), firsts, hits[0, 0])
    return gather(damage.ravel(), (saved * rolled).ravel(), defence.wounds + 1)


@lru_cache(maxsize=256)
def _fallen(grades: tuple[int, ...], count: int) -> tuple[Ints, Floats]:
    criticals, normals, chances = zip(*throws_of(grades, count), strict=True)
    return np.array(criticals + normals).reshape(2, 1, -1), np.array(chances)


@lru_cache(maxsize=256)
def _plain_saves(grades: tuple[int, ...], count: int, defence: Defence) -> tuple[Ints, list[int], Floats]:
    throws = throws_of(grades, count)
    spent, firsts = _stops(defence, [dice.Roll(c, n, count - c - n) for c, n, _ in throws], _NO_HITS)
    return spent, firsts, np.array([each[2] for each in throws])[:, None]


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
    damage = _least_damage(attack, defence, *_getting_through(pools, way, replace(defence, wounds=0)))
    if not way.roll.has_choices:
        chances = outcomes_of(way.roll).chances
        return damage, chances[:, None], chances.dot(damage)
    chances = best_play(way.roll, -damage[None].astype(float))
    return damage, chances, (chances * damage).sum(axis=0)


def _least_damage(attack: Attack, defence: Defence, through: Ints, firsts: list[int], rolled: Ints) -> Ints:
    """By outcome of the saves and pool of hits, from what `_getting_through` gives."""
    # The damage of criticals and of normal hits adds up, so the rules are asked about each kind alone.
    by_normals = [dice.damage_of(attack, Pool(0, n), defence.ignore_normal) for n in range(attack.dice + 1)]
    damage: Ints = np.array(by_normals).take(through[1], mode="clip")
    damage += through[0] * dice.damage_of(attack, _CRITICAL)
    damage = np.minimum.reduceat(damage, firsts)
    if attack.devastating:
        damage += attack.devastating * rolled
    np.minimum(damage, defence.wounds, out=damage)
    return damage


@lru_cache(maxsize=256)
def _getting_through(hits: tuple[Pool, ...], way: Dice, defence: Defence) -> tuple[Ints, list[int], Ints]:
    """The hits unsaved, by kind, allocation and pool; where each roll's begin; and the criticals rolled."""
    spent, firsts = _stops(defence, rolls_of(way), way.kept)
    rolled = np.array([pool.criticals for pool in hits] + [pool.normals for pool in hits]).reshape(2, 1, -1)
    return np.maximum(rolled - spent, 0), firsts, rolled[0, 0]


def _stops(defence: Defence, rolls: list[dice.Roll], cover: Pool) -> tuple[Ints, list[int]]:
    """The criticals and normals stopped by each allocation of each roll's saves, and each roll's first."""
    stopped: list[tuple[int, int]] = []
    firsts = []
    for roll in rolls:
        firsts.append(len(stopped))
        stopped += dice.stops(dice.saves_kept(defence, roll, cover))
    criticals, normals = zip(*stopped, strict=True)
    return np.array(criticals + normals).reshape(2, -1, 1), firsts
