"""Strikes and blocks played out to the end, for every set of dice and every pair of wound totals at once.

The positions hold dice and no wounds. Each is solved for all pairs of wounds in one array, fewest dice first.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from companion.odds.chances import Floats, Ints
from companion.rules.kill_team import melee
from companion.rules.kill_team.melee import Fighter, Hand

Stance = Literal["best", "damage", "survival"]
Sides = tuple[Fighter, Fighter]

# A hand is packed as 4 bits of criticals, 4 of normals, Shock, and a strike that it may still ignore.
_DICE, _SHOCK, _IGNORE, _HAND = 0xFF, 0x100, 0x200, 10
# A position is both hands, then whose turn it is, then who may still block ahead of the first turn.
_TURN = 1 << 2 * _HAND
_EARLY = _TURN << 1
_PLENTY = 10_000
_OVER = 0


class Wounds:
    """The pairs of wound totals that a fight can reach, by number, and what each side makes of them."""

    def __init__(self, sides: Sides, starts: Sequence[Iterable[int]], stances: Sequence[Stance]) -> None:
        self.totals = [_reachable(starts[n], sides[1 - n]) for n in (0, 1)]
        first, second = self.totals
        self.left = np.repeat(first, len(second)), np.tile(second, len(first))
        self.worth = [_worth(stances[n], self.left[n], self.left[1 - n]) for n in (0, 1)]
        self.order = [np.lexsort(worth[::-1]) for worth in self.worth]  # from worst to best
        self.rank = [np.argsort(order).astype(np.int16) for order in self.order]

    def number(self, first: Sequence[int] | Ints, second: Sequence[int] | Ints) -> Ints:
        width = len(self.totals[1])
        return np.searchsorted(self.totals[0], first) * width + np.searchsorted(self.totals[1], second)

    def after(self, victim: int, damage: int) -> Ints:
        """Where each pair goes. Nothing more happens once either side is down."""
        left = list(self.left)
        left[victim] = np.maximum(0, left[victim] - damage * (left[1 - victim] > 0))
        return self.number(*left)

    def chosen(self, side: int, offered: Ints) -> Ints:
        """The pair that a side likes best, along the first axis."""
        best: Ints = self.order[side].take(np.maximum.reduce(self.rank[side].take(offered)))
        return best


def _reachable(starts: Iterable[int], enemy: Fighter) -> list[int]:
    attack = enemy.attack
    totals = {0, *starts}
    for _ in range(attack.dice):
        totals |= {max(0, left - damage) for left in totals for damage in (attack.normal, attack.critical)}
    return sorted(totals)


def _worth(stance: Stance, own: Ints, enemy: Ints) -> Floats:
    """What a side plays for, and then what settles ties."""
    if stance == "damage":
        return np.array([-enemy, own], float)
    if stance == "survival":
        return np.array([own > 0, own, -enemy], float)
    return np.array([(enemy == 0) * 1.0 - (own == 0), -enemy, own], float)


def packed(me: Fighter, hand: Hand) -> int:
    return hand.criticals | hand.normals << 4 | hand.shock * _SHOCK | me.ignore_normal * _IGNORE


class Exchange:
    def __init__(self, sides: Sides, stances: Sequence[Stance]) -> None:
        self._sides, self._stances = sides, stances
        self._numbers: dict[int, int] = {}
        self._heights = [0]
        self._levels: dict[tuple[int, int], list[list[int]]] = {}  # by height and chooser
        self._blows = {(0, 0): 0}  # victim and damage
        self._moves: dict[tuple[int, ...], list[tuple[int, int, bool, bool, bool]]] = {}

    def position(self, first: int, second: int, turn: int, early: Sequence[bool] = (False, False)) -> int:
        """The number of a position, from two packed hands."""
        key = first | second << _HAND | turn * _TURN | (early[0] + 2 * early[1]) * _EARLY
        return self._numbers.get(key) or self._visit(key)

    def solve(self, wounds: Wounds) -> Ints:
        """By position and pair of wounds, the pair that the fight ends on."""
        pairs = len(wounds.left[0])
        after = np.array([wounds.after(*blow) for blow in self._blows])
        ends = np.empty((len(self._heights), pairs), np.int16)
        ends[_OVER] = np.arange(pairs)
        for (_, chooser), rows in sorted(self._levels.items()):
            most = max(map(len, rows))
            table = np.array([row + row[1:3] * ((most - len(row)) // 2) for row in rows]).T
            places = after[table[2::2]]
            places += (table[1::2] * pairs)[:, :, None]
            ends[table[0]] = wounds.chosen(chooser, ends.take(places))
        return ends  # type: ignore[return-value]

    def _visit(self, key: int) -> int:
        known = self._numbers
        if key >= _EARLY:
            return self._block_early(key)
        side = key // _TURN
        mine, theirs = key >> _HAND * side, key >> _HAND * (1 - side)
        if not mine & _DICE:
            return (known.get(key ^ _TURN) or self._visit(key ^ _TURN)) if theirs & _DICE else _OVER
        row = []
        for change, blow, _, ignorable, may_end in self._moves_of(side, mine, theirs):
            then = (key ^ _TURN) + change
            after = known.get(then) or self._visit(then)
            if ignorable and theirs & _IGNORE:
                spared = self._visit_once(then - (_IGNORE << _HAND * (1 - side)))
                row += self._add(1 - side, [after, blow, spared, 0]), 0
            else:
                row += after, blow
            if may_end:
                row += _OVER, blow
        known[key] = number = self._add(side, row)
        return number

    def _visit_once(self, key: int) -> int:
        return self._numbers.get(key) or self._visit(key)

    def _block_early(self, key: int) -> int:
        side = 0 if key & _EARLY else 1
        then = key - (_EARLY << side)
        row = [self._visit_once(then), 0]
        for change, blow, blocks, _, _ in self._moves_of(side, key >> _HAND * side, key >> _HAND * (1 - side)):
            if blocks:
                row += self._visit_once(then + change), blow
        self._numbers[key] = number = self._add(side, row)
        return number

    def _add(self, chooser: int, row: list[int]) -> int:
        """A choice among positions, each after a blow, given in turns."""
        heights = self._heights
        height = 1 + max([heights[after] for after in row[::2]])
        self._levels.setdefault((height, chooser), []).append([len(heights), *row])
        heights.append(height)
        return len(heights) - 1

    def _moves_of(self, side: int, mine: int, theirs: int) -> list[tuple[int, int, bool, bool, bool]]:
        """The rules are asked once for each kind of position: more dice than a move can touch change nothing."""
        reach = self._sides[side].blocks
        criticals, normals = theirs & 15, theirs >> 4 & 15
        kind = (
            side,
            mine & 15 > 0,
            mine & 0xF0 > 0,
            mine & _SHOCK,
            criticals if criticals < reach else reach,
            normals if normals < reach else reach,
        )
        if kind not in self._moves:
            own = Hand(_PLENTY, int(kind[1]), int(kind[2]), bool(kind[3]))
            self._moves[kind] = self._ask(side, own, Hand(_PLENTY, kind[4], kind[5]))
        return self._moves[kind]

    def _ask(self, side: int, mine: Hand, theirs: Hand) -> list[tuple[int, int, bool, bool, bool]]:
        """For each move: what it adds to a position, its blow, and whether it blocks, can be ignored, can end it."""
        me, foe = self._sides[side], self._sides[1 - side]
        found = []
        for move in melee.moves(me, foe, mine, theirs):
            if self._stances[side] == "damage" and not move.strike:
                continue
            own, other = melee.resolve(move, me, mine, theirs)
            change = (packed(me, own) - packed(me, mine)) << _HAND * side
            change += (packed(foe, other) - packed(foe, theirs)) << _HAND * (1 - side)
            damage = theirs.wounds - other.wounds
            blow = self._blows.setdefault((1 - side, damage), len(self._blows)) if damage else 0
            ends = me.may_end and move == melee.STRIKE_CRITICAL and self._stances[side] != "damage"
            found.append((change, blow, not move.strike, move == melee.STRIKE_NORMAL, ends))
        return found
