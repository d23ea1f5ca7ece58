"""The best use of re-rolls, one die at a time, on a roll whose dice each fail, succeed or are critical.

A state is counts of dice, not faces. The graph of states depends only on the roll and not on what the dice
are for, so it is built once and solved level by level for whatever the roller wants.
"""

from collections import defaultdict
from functools import cache, cached_property, lru_cache
from itertools import product
from math import comb

import numpy as np
from msgspec import Struct

from companion.odds.chances import TIE, Floats, Ints, best_of, gather
from companion.odds.so_far import FACES

Counts = tuple[int, int]  # criticals, normals
_Three = tuple[int, int, int]  # by grade: fails, normals, criticals
# Re-rolls of any die, the dice that those may pick, and the dice that share a face that may be named.
_Rights = tuple[int, _Three, _Three]
_NONE: _Three = (0, 0, 0)
_SPENT: _Rights = (0, _NONE, _NONE)
_BATCH = 40_000  # states times cases solved at once, which bounds the memory


class Roll(Struct, frozen=True):
    """A roll at any point between picking up the dice and retaining them."""

    grades: tuple[int, ...]  # of faces 1 to 6: 0 fails, 1 is normal, 2 is critical
    to_roll: int
    singles: int = 0  # re-rolls of any one die
    nameable: tuple[int, ...] = ()  # the roller may name one of these faces and re-roll dice that show it
    showing: tuple[int, ...] = ()  # faces that may yet be re-rolled
    final: tuple[int, ...] = ()  # faces that may not
    in_the_air: int = 0  # dice being re-rolled
    possible: tuple[int, ...] = FACES  # fewer once some of a roll has been counted, which ends its choices

    @property
    def dice(self) -> int:
        return self.to_roll + len(self.showing) + len(self.final) + self.in_the_air

    @property
    def has_choices(self) -> bool:
        return bool((self.singles or self.nameable) and (self.to_roll or self.showing))


def _odds_of(grades: tuple[int, ...]) -> tuple[float, float, float]:
    faces = len(grades)
    return grades.count(0) / faces, grades.count(1) / faces, grades.count(2) / faces


@lru_cache(maxsize=512)
def throws_of(grades: tuple[int, ...], dice: int) -> list[tuple[int, int, float]]:
    """Criticals, normals and their chance."""
    fail, normal, critical = _odds_of(grades)
    found = []
    for c in range(dice + 1):
        rest, criticals = dice - c, comb(dice, c) * critical**c
        for n in range(rest + 1):
            if chance := criticals * comb(rest, n) * normal**n * fail ** (rest - n):
                found.append((c, n, chance))
    return found


def as_it_falls(roll: Roll) -> list[tuple[int, int, float]]:
    """Criticals, normals and their chance, if no more dice are re-rolled."""
    grades = roll.grades if roll.possible == FACES else tuple(roll.grades[f - 1] for f in roll.possible)
    throws = throws_of(grades, roll.to_roll + roll.in_the_air)
    if not (roll.showing or roll.final):
        return throws
    known = [roll.grades[face - 1] for face in roll.showing + roll.final]
    return [(c + known.count(2), n + known.count(1), chance) for c, n, chance in throws]


@cache
def _most_alike(faces: tuple[int, ...], others: int, dice: int) -> list[tuple[int, float]]:
    """How many dice share the commonest of some faces, which show on `faces` dice already, after more dice
    fall on those or on `others` faces."""
    if not faces:
        return [(0, 1.0)]
    share = 1 / (len(faces) + others)
    found: dict[int, float] = defaultdict(float)
    for here in range(dice + 1):
        if chance := comb(dice, here) * share**here * (1 - share) ** (dice - here):
            for most, then in _most_alike(faces[1:], others, dice - here):
                found[max(most, faces[0] + here)] += chance * then
    return list(found.items())


def _tidy(singles: int, free: _Three, alike: _Three) -> _Rights:
    """One name for rights that allow the same things."""
    if not singles:
        return 0, _NONE, alike
    dice = free[0] + free[1] + free[2]
    return (dice, free, _NONE) if singles >= dice else (singles, free, alike)


def _uses(rights: _Rights) -> list[tuple[int, _Rights]]:
    """Each grade of die that can be re-rolled, and the rights that are then left."""
    singles, free, alike = rights
    found = []
    for grade in range(3):
        if not (free[grade] or alike[grade]):
            continue
        rest = _with(free, grade, free[grade] - 1)
        if alike[grade]:
            found.append((grade, _tidy(singles, rest, _with(_NONE, grade, alike[grade] - 1))))
        if singles:
            # Nothing is lost by picking a die that does not show the commonest face.
            spared = _with(alike, grade, rest[grade]) if alike[grade] > rest[grade] else alike
            found.append((grade, _tidy(singles - 1, rest, spared)))
    return found


def _with(three: _Three, grade: int, count: int) -> _Three:
    a, b, c = three
    return (count, b, c) if grade == 0 else (a, count, c) if grade == 1 else (a, b, count)


def _openings(roll: Roll, spare_criticals: bool) -> list[tuple[_Rights, int, int, float]]:
    """The rights, criticals and normals once every die has landed, with their chance."""
    faces = [[face for face in range(1, 7) if roll.grades[face - 1] == grade] for grade in range(3)]
    named = [tuple(roll.showing.count(face) for face in each if face in roll.nameable) for each in faces]
    if spare_criticals:
        named[2] = ()
    shown = [sum(face in each for face in roll.showing) for each in faces]
    closed = as_it_falls(Roll(roll.grades, roll.in_the_air, final=roll.final))
    found = []
    for c, n, chance in throws_of(roll.grades, roll.to_roll):
        new = roll.to_roll - c - n, n, c
        fails, normals, criticals = new[0] + shown[0], n + shown[1], c + shown[2]
        free = fails, normals, 0 if spare_criticals else criticals
        spreads = [_most_alike(named[g], len(faces[g]) - len(named[g]), new[g]) for g in range(3)]
        for (a, p), (b, q), (d, r) in product(*spreads):
            rights = _tidy(roll.singles, free, (a, b, d))
            found += [(rights, criticals + x, normals + y, chance * p * q * r * s) for x, y, s in closed]
    return found


class Outcomes(Struct, frozen=True):
    """How a roll can end. With no choices to make, each has a chance."""

    counts: list[Counts]
    chances: Floats


@lru_cache(maxsize=256)
def outcomes_of(roll: Roll) -> Outcomes:
    if roll.has_choices:
        return Outcomes(_every_count(roll.dice), np.empty(0))
    fallen = as_it_falls(roll)
    return Outcomes([each[:2] for each in fallen], np.array([each[2] for each in fallen]))


def _every_count(dice: int) -> list[Counts]:
    return [(c, n) for c in range(dice + 1) for n in range(dice + 1 - c)]


@cache
def _upgrades(dice: int) -> Ints:
    """Pairs of outcomes that differ by one die, which is critical in the first."""
    places = {counts: place for place, counts in enumerate(_every_count(dice))}
    return np.array([(places[c, n], places[c - 1, n + up]) for c, n in places if c for up in (0, 1)]).T


def graph_for(roll: Roll, worth: Floats) -> "Graph":
    """Where a critical is never worse than another die, the far smaller graph that re-rolls none will do."""
    better, worse = worth.take(_upgrades(roll.dice), axis=1).swapaxes(0, 1)
    *firsts, gain = better - worse
    for earlier in reversed(firsts):
        gain = np.where(abs(earlier) > TIE, earlier, gain)
    return _graph(roll, bool(gain.min() >= -TIE))


def best_play(roll: Roll, worth: Floats) -> Floats:
    """By outcome and case, the chance of ending there. `worth` is as for `Policy`."""
    if not roll.has_choices:
        return outcomes_of(roll).chances[:, None].repeat(worth.shape[2], axis=1)
    graph = graph_for(roll, worth)
    batch = max(1, _BATCH // graph.states)
    parts = (worth[:, :, n : n + batch] for n in range(0, worth.shape[2], batch))
    return np.concatenate([Policy(graph, part).ends(graph.chances[:, None]) for part in parts], axis=1)


def best_for(roll: Roll, worth: Floats) -> Floats:
    """`best_play` for one criterion and one case, in fewer steps: a Shoot spends most of its time here."""
    better, worse = worth.take(_upgrades(roll.dice))
    graph = _graph(roll, bool(np.minimum.reduce(better - worse) >= -TIE))
    air, odds, highest = graph.in_the_air, graph.odds, np.maximum.reduce
    values = np.empty(air.size)
    values[: graph.outcomes] = worth
    # Every index is in range, and "clip" skips the check, which costs more than the look-up.
    for throws, _, onward in air.levels:
        # Each re-roll is charged a trifle, so one that gains nothing is not made.
        values[throws] = odds.dot(highest(values.take(onward, mode="clip"))) - TIE
    offered = values.take(air.choices, mode="clip")
    chosen = highest((offered == highest(offered)) * air.choices)
    chances, odds = gather(chosen.take(graph.openings), graph.chances, air.size), odds[:, None]
    for throws, landings, _ in reversed(air.levels):
        chances += gather(chosen.take(landings, mode="clip"), (odds * chances[throws]).ravel(), air.size)
    return chances[: graph.outcomes]


class _InTheAir:
    """A graph seen at the moments when a die is being thrown, which many states share.

    These throws are numbered after the outcomes, so every choice in a state is one number.
    """

    def __init__(self, graph: "Graph") -> None:
        widest = max((after.shape[1] for _, after in graph.levels), default=1)
        self.choices = np.tile(np.arange(graph.states), (widest, 1))  # by choice and state
        self.size = graph.outcomes
        # Throws, the states that they land in, and the choices there, by choice, grade and throw.
        self.levels: list[tuple[slice, Ints, Ints]] = []
        for states, after in graph.levels:
            _, found, numbers = np.unique(after[0, 1:], return_index=True, return_inverse=True)
            landings, throws = after[:, 1:].reshape(3, -1)[:, found], slice(self.size, self.size + len(found))
            self.choices[:, states] = after[0, 0]
            self.choices[1 : after.shape[1], states] = self.size + numbers.reshape(after[0, 1:].shape)
            self.levels.append((throws, landings.flatten(), self.choices.take(landings, axis=1)))
            self.size = throws.stop


class Graph:
    """Every state of a roll with choices: its outcomes first. It opens in one of several, with `chances`."""

    def __init__(self, roll: Roll, spare_criticals: bool) -> None:
        self.odds = np.array(_odds_of(roll.grades))
        outcomes = outcomes_of(roll).counts
        self.outcomes = len(outcomes)
        # A state is a number: its rights, then its criticals and normals. Rights 0 are the outcomes.
        base = roll.dice + 1
        size = base * base
        openings = _openings(roll, spare_criticals)
        numbers = {_SPENT: 0}
        first = [numbers.setdefault(r, len(numbers)) * size + c * base + n for r, c, n, _ in openings]
        every = list(numbers)
        moves = []  # by rights and choice: what picking up the die adds to a state's number
        for number, rights in enumerate(every):
            row = []
            for grade, left in _uses(rights):
                if left not in numbers:
                    numbers[left] = len(every)
                    every.append(left)
                row.append((numbers[left] - number) * size - (0, 1, base)[grade])
            moves.append(row)
        choices = np.array([len(row) for row in moves])
        shifts = np.array([row + (row[:1] or [0]) * (6 - len(row)) for row in moves]).T
        # Every re-roll lowers this, so a level depends on lower ones only.
        heights = np.array([singles + max(alike) for singles, _, alike in every])
        reached = np.zeros((len(every), size), bool)
        reached.flat[first] = True
        levels: list[tuple[Ints, Ints]] = []
        for height in range(heights.max(), 0, -1):
            states = np.flatnonzero(reached & (heights == height)[:, None])
            if len(states):
                kinds = states // size
                after = np.add.outer([0, 1, base], states + shifts[: choices[kinds].max(), kinds])
                reached.flat[after] = True
                standing = np.broadcast_to(states % size, (3, 1, len(states)))
                levels.insert(0, (states, np.concatenate((standing, after), axis=1)))
        order = np.concatenate([[c * base + n for c, n in outcomes], *(states for states, _ in levels)])
        place = np.zeros(reached.size, np.intp)
        place[order] = np.arange(len(order))
        # States, and the next by grade, choice and state. The first choice is to stop.
        self.levels = [(slice(place[s[0]], place[s[-1]] + 1), place[after]) for s, after in levels]
        self.states = len(order)
        start = gather(place[first], [chance for *_, chance in openings])
        self.openings = np.flatnonzero(start)
        self.chances = start[self.openings]

    @cached_property
    def in_the_air(self) -> _InTheAir:
        return _InTheAir(self)


class Policy:
    """What to re-roll in every state. A die is re-rolled only if that gains something.

    `worth` is by criterion, outcome and case. A later criterion settles ties, and those after `deciding` are
    only carried along. Each case is a separate problem.
    """

    def __init__(self, graph: Graph, worth: Floats, deciding: int | None = None) -> None:
        criteria, ends, self._cases = worth.shape
        self._graph = graph
        self._next = []
        values = np.empty((criteria, graph.states, self._cases))
        values[:, :ends] = worth
        for states, after in graph.levels:
            _, choices, count = after.shape
            offered = graph.odds @ values.take(after, 1, mode="clip").reshape(criteria, 3, -1)
            chosen = best_of(offered.reshape(criteria, choices, -1)[:deciding])
            picked = chosen * len(chosen) + np.arange(len(chosen))
            values[:, states] = offered.take(picked, 1, mode="clip").reshape(criteria, count, -1)
            self._next.append(after.reshape(3, -1).take(picked // self._cases, 1, mode="clip"))
        self.values = values[:, graph.openings]

    def ends(self, opening: Floats) -> Floats:
        """By outcome and case, the chance of ending there, from the chances by opening and case."""
        graph, cases = self._graph, self._cases
        chances = np.zeros((graph.states, cases))
        chances[graph.openings] = opening
        flat, odds = chances.reshape(-1), graph.odds[:, None]
        for (states, _), targets in zip(reversed(graph.levels), reversed(self._next), strict=True):
            if cases > 1:
                targets = targets.reshape(3, -1, cases) * cases + np.arange(cases)
            arriving = gather(targets.ravel(), (odds * chances[states].ravel()).ravel())
            flat[: len(arriving)] += arriving
        return chances[: graph.outcomes]


_graph = lru_cache(maxsize=64)(Graph)
