"""Strikes and blocks played out to the end, for every set of dice and every pair of wound totals at once.

A position holds dice and no wounds, so the positions are built once for a kind of fight. Each is then solved
for all pairs of wounds in one row of an array, fewest dice first.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import Literal

import numpy as np
from msgspec.structs import replace

from companion.odds.chances import Floats, Ints
from companion.rules.errors import CompanionError
from companion.rules.kill_team import melee
from companion.rules.kill_team.dice import Rerolls
from companion.rules.kill_team.melee import Fighter, Hand
from companion.rules.words import tr

Stance = Literal["best", "damage", "survival"]
Sides = tuple[Fighter, Fighter]

_MOST_CELLS = 12_000_000  # positions times pairs of wounds, which bounds the time and the memory
_PLENTY = 10_000
_OVER = 0
# A way into a position: who chooses it, and whether a normal or a critical's damage is dealt on the way.
# The last two are a strike that its victim chooses to take.
_WAYS = ((0, 1, 0), (0, 1, 1), (0, 1, 2), (1, 0, 0), (1, 0, 1), (1, 0, 2), (0, 0, 1), (1, 1, 1))


class Wounds:
    """The pairs of wound totals that a fight can reach, by number, and what each side makes of them."""

    def __init__(self, sides: Sides, starts: Sequence[Iterable[int]], stances: Sequence[Stance]) -> None:
        self.totals = [_reachable(starts[n], sides[1 - n]) for n in (0, 1)]
        first, second = self.totals
        self.pairs = len(first) * len(second)
        self.left = first.repeat(len(second)), np.concatenate([second] * len(first))
        self.worth = [_worth(stances[n], self.left[n], self.left[1 - n]) for n in (0, 1)]
        self.order = [np.lexsort(worth[::-1]) for worth in self.worth]  # from worst to best
        self.rank = [order.argsort() for order in self.order]

    def number(self, first: int | Ints, second: int | Ints) -> Ints:
        rows = self.totals[0].searchsorted(first) * len(self.totals[1])
        return np.asarray(rows + self.totals[1].searchsorted(second))

    def after(self, victim: int, damage: int) -> Ints:
        """Where each pair goes. Nothing more happens once either side is down."""
        if not damage:
            return np.arange(self.pairs)
        left = list(self.left)
        left[victim] = np.maximum(0, left[victim] - damage * (left[1 - victim] > 0))
        return self.number(*left)

    def chosen(self, side: int, offered: Ints) -> Ints:
        """The pair that a side likes best, along the first axis."""
        if len(offered) == 1:
            return np.asarray(offered[0])
        return np.asarray(self.order[side].take(np.maximum.reduce(self.rank[side].take(offered))))


def _reachable(starts: Iterable[int], enemy: Fighter) -> Ints:
    attack = enemy.attack
    totals = {0, *starts}
    for _ in range(attack.dice):
        totals |= {
            left - dealt for left in totals for dealt in (attack.normal, attack.critical) if left > dealt
        }
    return np.array(sorted(totals))


def _worth(stance: Stance, own: Ints, enemy: Ints) -> Floats:
    """What a side plays for, and then what settles ties."""
    if stance == "damage":
        return np.array([-enemy, own], float)
    if stance == "survival":
        return np.array([own > 0, own, -enemy], float)
    return np.array([(enemy == 0) * 1.0 - (own == 0), -enemy, own], float)


def exchange_of(sides: Sides, stances: Sequence[Stance]) -> "Exchange":
    def outline(side: Fighter) -> Fighter:
        """Without what only the roll or the wounds care for. Damage 1 and 2 stand for the two kinds."""
        attack = replace(side.attack, hit=0, lethal=0, rerolls=Rerolls(), normal=1, critical=2)
        return replace(side, attack=attack, wounds=0)

    return _exchange((outline(sides[0]), outline(sides[1])), (stances[0] == "damage", stances[1] == "damage"))


class Exchange:
    """A key is whose turn it is, and each side's criticals, normals, Shock and strike that it may ignore.

    The positions are numbered in the order of solving. A choice is a row of the solution: a position's
    number, times the number of ways, plus the way into it.
    """

    def __init__(self, sides: Sides, all_out: tuple[bool, bool]) -> None:
        self._sides, self._all_out = sides, all_out
        self._ways = len(_WAYS) - (0 if sides[0].ignore_normal or sides[1].ignore_normal else 2)
        sizes = [
            (s.attack.dice + 1, s.attack.dice + 1, 1 + s.attack.shock, 1 + s.ignore_normal) for s in sides
        ]
        shape = (2, *sizes[0], *sizes[1])
        steps = np.cumprod((1, *shape[:0:-1]))[::-1].tolist()
        self._turn, self._steps = steps[0], (steps[1:5], steps[5:])
        # By criticals, normals, Shock and ignoring, then by hand.
        self._hands = [
            np.array([hand for hand in product(*map(range, size)) if hand[0] + hand[1] < size[0]]).T
            for size in sizes
        ]
        self._keys = np.add.outer(*(np.dot(self._steps[n], self._hands[n]) for n in (0, 1)))
        self._dice = [hands[0] + hands[1] for hands in self._hands]
        self.levels: list[Ints] = []  # by choice and position
        self._count = 1
        self._numbers = np.zeros(2 * self._turn, np.intp)
        self._build()
        # By who may still block ahead of the first turn. The attacker decides first.
        self._early = {(False, False): self._numbers}
        for side, early in (1, (False, True)), (0, (True, False)), (0, (True, True)):
            if all(each.first_block for each, may in zip(sides, early, strict=True) if may):
                self._early[early] = self._block_early(side, self._early[False, early[1] and not side])

    def key(self, side: int, hand: Hand) -> int:
        criticals, normals, shock, ignore = self._steps[side]
        flags = hand.shock * shock + self._sides[side].ignore_normal * ignore
        return int(hand.criticals * criticals + hand.normals * normals + flags)

    def positions(self, keys: Ints, turn: int, early: tuple[bool, bool]) -> Ints:
        return np.asarray(self._early[early].take(keys + turn * self._turn))

    def solve(self, sides: Sides, wounds: Wounds, positions: Ints, starts: Ints) -> Ints:
        """The pair of wounds that the fight ends on, from each of some positions and pairs."""
        pairs = wounds.pairs
        if self._count * pairs > _MOST_CELLS:
            raise CompanionError(tr("This fight has too many dice and wounds to work out."))
        # A cell holds an ending as its rank to the side that chooses, the retaliator's after the attacker's.
        ending = np.concatenate(wounds.order)
        ranks = np.stack((wounds.rank[0], wounds.rank[1] + pairs), axis=1).astype(
            np.min_scalar_type(2 * pairs)
        )
        damage = [(0, side.attack.normal, side.attack.critical) for side in reversed(sides)]
        columns = np.concatenate(
            [2 * wounds.after(victim, damage[victim][blow]) + by for by, victim, blow in _WAYS[: self._ways]]
        )
        cells = np.empty((self._count, self._ways * pairs), ranks.dtype)
        cells[_OVER] = ranks.take(columns)
        rows, both, done = cells.reshape(-1, pairs), ranks[ending], 1
        for choices in self.levels:
            best = np.maximum.reduce(rows.take(choices, 0, mode="clip"))
            level = cells[done : done + len(best)]
            both.take(best, 0, mode="clip").reshape(len(best), -1).take(columns, 1, level, "clip")
            done += len(best)
        return np.asarray(ending.take(cells[positions, starts]))

    def _build(self) -> None:
        total = np.add.outer(*self._dice)
        armed = np.array(np.broadcast_arrays(self._dice[0][:, None] > 0, self._dice[1] > 0))
        keys = np.array([self._keys, self._keys + self._turn])
        moves = [self._moves(n)[:, :, armed[n]] for n in (0, 1)]
        slots = np.arange(max(2, *(each.shape[1] for each in moves)))
        change, way, ignorable = np.concatenate([each.take(slots, 1, mode="clip") for each in moves], axis=2)
        side, key, dice = armed.nonzero()[0], keys[armed], np.broadcast_to(total, armed.shape)[armed]
        then = np.where(change, key + (1 - 2 * side) * self._turn + change, 0)
        # A strike that may be ignored leads to a choice of the victim's, solved just before the striker's.
        slot, striker = ignorable.nonzero()
        heights = np.concatenate((2 * dice + 1, 2 * dice[striker]))
        order = heights.argsort(kind="stable")
        numbers = order.argsort() + 1
        self._numbers[key] = numbers[: len(key)]
        # A side with no dice passes.
        self._numbers[keys[~armed]] = self._numbers[keys[::-1][~armed]]
        choices = self._numbers[then] * self._ways + way
        if len(slot):
            victim, struck = 1 - side[striker], then[slot, striker]
            spared = struck - np.array([steps[3] for steps in self._steps])[victim]
            answers = np.tile(self._numbers[spared] * self._ways + 3 * victim, (len(choices), 1))
            answers[0] = self._numbers[struck] * self._ways + 6 + victim
            choices[slot, striker] = numbers[len(key) :] * self._ways + 3 * side[striker]
            choices = np.concatenate((choices, answers), axis=1)
        choices = choices[:, order]
        ends = np.bincount(heights).cumsum().tolist()
        self.levels = [choices[:, a:b].copy() for a, b in zip([0, *ends], ends, strict=False) if b > a]
        self._count += len(order)

    def _block_early(self, side: int, onward: Ints) -> Ints:
        """The numbers of new positions, in which a side may block and the turn stays where it is."""
        change, way, _ = self._moves(side, blocks_only=True).reshape(3, -1, self._keys.size)
        keys = np.concatenate((self._keys.ravel(), self._keys.ravel() + self._turn))
        blocks = onward[keys + np.tile(change, 2)] * self._ways + np.tile(way, 2)
        self.levels.append(np.vstack((blocks, onward[keys] * self._ways + 3 * side)))
        numbers = np.zeros_like(onward)
        numbers[keys] = self._count + np.arange(len(keys))
        self._count += len(keys)
        return numbers

    def _moves(self, side: int, blocks_only: bool = False) -> Ints:
        """What `_ask` says, by move, attacker's hand and retaliator's hand.

        The rules are asked once for each kind of position: more dice than a move can touch change nothing.
        """
        me, foe = self._sides[side], self._sides[1 - side]
        own = (2, 2, 1 + me.attack.shock)
        other = (me.blocks + 1, me.blocks + 1, 1 + foe.ignore_normal)
        asked = [
            self._ask(side, Hand(_PLENTY, c, n, bool(shock)), Hand(_PLENTY, x, y), bool(ignores), blocks_only)
            for c, n, shock, x, y, ignores in product(*map(range, own + other))
        ]
        most = max(map(len, asked))
        table = np.array([row + row[:1] * (most - len(row)) for row in asked]).T
        mine = np.ravel_multi_index(self._hands[side][:3], own, "clip") * (len(asked) // int(np.prod(own)))
        theirs = np.ravel_multi_index(self._hands[1 - side][[0, 1, 3]], other, "clip")
        found: Ints = table.take(np.add.outer(theirs, mine) if side else np.add.outer(mine, theirs), axis=2)
        return found

    def _ask(
        self, side: int, mine: Hand, theirs: Hand, ignores: bool, blocks_only: bool
    ) -> list[tuple[int, int, int]]:
        """For each move: what it adds to a key, or 0 to end the fight; its way; whether it can be ignored."""
        me, foe, all_out = self._sides[side], self._sides[1 - side], self._all_out[side]
        before, found = self.key(side, mine) + self.key(1 - side, theirs), []
        for move in melee.moves(me, foe, mine, theirs):
            own, other = melee.resolve(move, me, mine, theirs)
            blow = theirs.wounds - other.wounds
            if (all_out and not blow) or (blocks_only and move.strike):
                continue
            change = self.key(side, own) + self.key(1 - side, other) - before
            found.append((change, 3 * side + blow, int(ignores and move == melee.STRIKE_NORMAL)))
            if me.may_end and move == melee.STRIKE_CRITICAL and not all_out:
                found.append((0, 3 * side + blow, 0))
        return found or [(0, 3 * side, 0)]


_exchange = lru_cache(maxsize=64)(Exchange)
