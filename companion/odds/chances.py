"""Distributions as arrays, where item i is the chance of exactly i."""

from collections.abc import Callable
from functools import lru_cache
from math import lgamma, log

import numpy as np
from numpy.typing import NDArray

from companion.rules.errors import CompanionError
from companion.rules.words import tr

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

TIE = 1e-12  # values closer than this differ by rounding alone
_LEAST_POWER = -340  # of e

# gather(results, chances, least length) adds up the chances of each result.
gather: Callable[..., Floats] = np.bincount  # type: ignore[assignment]


def certain(result: int, most: int) -> Floats:
    return gather([result], [1.0], most + 1)


def within_limit(dice: int, most: int) -> None:
    if dice > most:
        raise CompanionError(
            tr("These odds are worked out for up to {most} dice, not {n}.", most=most, n=dice)
        )


def best_of(offered: Floats) -> Ints:
    """The first of the best choices. `offered` is by criterion, choice and case; later ones settle ties."""
    tied = offered[0] >= np.maximum.reduce(offered[0]) - TIE
    for values in offered[1:]:
        values = np.where(tied, values, -np.inf)
        tied = values >= np.maximum.reduce(values) - TIE
    chosen: Ints = tied.argmax(axis=0)
    return chosen


def mean(chances: Floats) -> float:
    return float(np.dot(chances, np.arange(len(chances), dtype=float)))


@lru_cache(maxsize=8)
def binomials(most: int, chance: float) -> Floats:
    """By the number of dice and the number of them that succeed."""
    steps = np.arange(most + 1)
    if chance in (0, 1):
        return np.array(np.equal.outer(steps * chance, steps), float)
    # In logarithms, which keep twelve figures and cannot overflow.
    factorials = np.array([lgamma(n + 1) for n in range(most + 1)])
    by_failures = np.concatenate((np.full(most, -np.inf), steps * log(1 - chance) - factorials))
    failing = np.lib.stride_tricks.sliding_window_view(by_failures, most + 1)[:, ::-1]
    table: Floats = failing + (steps * log(chance) - factorials)
    table += factorials[:, None]
    # Smaller chances count as none: multiplying them would underflow, which is slow.
    seen = table > _LEAST_POWER
    np.exp(table, out=table, where=seen)
    table[~seen] = 0.0
    return table
