"""Distributions as arrays, where item i is the chance of exactly i."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from companion.rules.errors import CompanionError
from companion.rules.words import tr

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

TIE = 1e-12  # values closer than this differ by rounding alone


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
    return float(chances @ np.arange(len(chances)))


@lru_cache(maxsize=32)
def binomials(most: int, chance: float) -> Floats:
    """By the number of dice and the number of them that succeed."""
    table = np.zeros((most + 1, most + 1))
    table[0, 0] = 1.0
    one = np.array([1 - chance, chance])
    for dice in range(1, most + 1):
        table[dice, : dice + 1] = np.convolve(table[dice - 1, :dice], one)
    return table
