"""Kill Team's rolls, as the re-roll graph sees them."""

from functools import lru_cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from companion.odds.chances import Ints
from companion.odds.rerolls import Roll, outcomes_of
from companion.odds.so_far import FACES
from companion.rules.kill_team import dice
from companion.rules.kill_team.dice import Attack, Pool, Rerolls


class Dice(Struct, frozen=True):
    """Successes kept without rolling, and the roll of the rest."""

    kept: Pool
    roll: Roll


class Hits(Struct, frozen=True):
    """The ends of an attack roll. `retained` holds indices of `pools`, by choice and outcome of the roll."""

    roll: Roll
    pools: tuple[Pool, ...]
    retained: Ints


def fresh_roll(grades: tuple[int, ...], count: int, rerolls: Rerolls) -> Roll:
    return Roll(grades, count, count if rerolls.relentless else rerolls.single, FACES * rerolls.ceaseless)


def attack_grades(attack: Attack) -> tuple[int, ...]:
    return tuple([dice.classify(face, attack.hit, attack.lethal) for face in FACES])


def ways_to_attack(attack: Attack, so_far: Dice | Pool | None, obscured: bool = False) -> list[Hits]:
    """From the start there is one way for each use of Accurate, the fullest first."""
    if isinstance(so_far, Pool):
        return [Hits(Roll(FACES, 0), (so_far,), np.zeros((1, 1), np.intp))]
    if so_far:
        return [_hits(attack, so_far, obscured)]
    grades = attack_grades(attack)
    return [
        _hits(
            attack,
            Dice(dice.kept_by_accurate(attack, kept), fresh_roll(grades, attack.dice - kept, attack.rerolls)),
            obscured,
        )
        for kept in range(min(attack.accurate, attack.dice), -1, -1)
    ]


@lru_cache(maxsize=64)
def _hits(attack: Attack, way: Dice, obscured: bool) -> Hits:
    if not (obscured or dice.held_retentions(attack)):
        kept = way.kept
        pools = tuple([Pool(c + kept.criticals, n + kept.normals) for c, n in outcomes_of(way.roll).counts])
        return Hits(way.roll, pools, np.arange(len(pools))[None])
    numbers: dict[Pool, int] = {}
    rows = [
        [
            numbers.setdefault(pool, len(numbers))
            for pool in dice.retentions(
                attack, replace(roll, criticals=roll.criticals + way.kept.criticals), obscured
            )
        ]
        for roll in rolls_of(way)
    ]
    most = max(map(len, rows))
    return Hits(way.roll, tuple(numbers), np.array([row + row[:1] * (most - len(row)) for row in rows]).T)


def rolls_of(way: Dice) -> list[dice.Roll]:
    count, kept = way.roll.dice, way.kept.normals
    return [dice.Roll(c, n, count - c - n, kept) for c, n in outcomes_of(way.roll).counts]
