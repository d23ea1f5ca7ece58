"""Who wins a round once its blows are over, and what the losers' Break tests bring."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import lru_cache
from itertools import product
from math import prod

from msgspec.structs import replace

from companion.odds.so_far import UNTHROWN, Thrown
from companion.rules.playing.table import Piece
from companion.rules.ranked import windows
from companion.rules.ranked.nerve import has_banner
from companion.rules.ranked.regiment import Regiment, rules_for
from companion.rules.ranked.result import steeled
from companion.rules.ranked.round import Round
from companion.rules.ranked.ruleset import Nerve, Outcome, Ruleset, Throw

_ROUT = 1000  # a margin that no combat reaches
_Tests = list[tuple[Nerve, bool]]  # each with whether it may be rolled again


def break_chances(
    game: Ruleset[Regiment], test: Nerve, reroll: bool = False, thrown: Thrown = UNTHROWN
) -> dict[Outcome, float]:
    """A re-roll is taken when the unit would break."""
    if test.certain:
        return {test.certain: 1.0}
    chances: dict[Outcome, float] = defaultdict(float)
    totals = [test.throw.total(faces) for faces in product(*map(thrown.die, range(test.throw.dice)))]
    for total in set(totals):
        chances[game.breaks(test, total)] += totals.count(total) / len(totals)
    again = [o for o in chances if ((reroll or test.throw.again) if o == "breaks" else test.throw.doubt)]
    share = sum(chances[outcome] for outcome in again)
    for outcome in again:
        del chances[outcome]
    if share:
        for outcome, chance in break_chances(game, replace(test, throw=Throw(test.throw.keep))).items():
            chances[outcome] += share * chance
    return dict(chances)


_break_chances = lru_cache(maxsize=512)(break_chances)


def lasting_effects(round: Round) -> Hashable:
    return tuple(
        [(effect.on, effect.stat, effect.amount, *effect.data.values()) for effect in round.table.effects()]
    )


def _pieces(round: Round, seat: int) -> list[Piece]:
    pieces = (round.table.piece(each) for party in round.company.values() for each in party)
    return [piece for piece in pieces if piece.seat == seat]


class _Defeats:
    """One state of the losing side, after a defeat by each margin. The winners play no part in that."""

    def __init__(self, round: Round, loser: int) -> None:
        self._round, self._loser = round, loser
        self._after: dict[int, Round | None] = {}
        self._crumbles = True
        routed = self.by(_ROUT)
        self._crumbles = routed is None or routed.key() != round.key()

    def by(self, margin: int) -> Round | None:
        """None if one of its units is wiped out."""
        margin = margin if self._crumbles else _ROUT
        if margin not in self._after:
            self._after[margin] = None if self._after.get(margin - 1, True) is None else self._beaten(margin)
        return self._after[margin]

    def _beaten(self, margin: int) -> Round | None:
        after = self._round.copy()
        for unit in after.standing(self._loser):
            after.rules.beaten(unit, margin)
        whole = all(after.party(unit.id) for unit in after.leaders if unit.seat == self._loser)
        return after if whole else None


class Results:
    """Adds up the ways that the blows can end. Each list is by seat."""

    def __init__(self) -> None:
        self.wins = [0.0, 0.0]
        self.broken = [0.0, 0.0]  # one of its units breaks or is wiped out
        self.falls_back = [0.0, 0.0]  # one does, and none breaks
        self.rerolls = False  # a Battle Standard counted
        self._defeats: dict[Hashable, _Defeats] = {}

    def add(self, round: Round, leads: Mapping[int, float]) -> None:
        """`leads` has the chance of each lead of the first seat's in Wounds scored."""
        round.scored = [0, 0]
        first, second = (sum(round.items(seat).values()) for seat in (0, 1))
        margins: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for lead, chance in leads.items():
            winner, margin = round.victor((first + lead, second))
            if winner is not None:
                self.wins[winner] += chance
                margins[1 - winner][margin] += chance
        for loser, chances in margins.items():
            self._lose(round, loser, chances)

    def _lose(self, round: Round, loser: int, margins: Mapping[int, float]) -> None:
        state = loser, lasting_effects(round), *(frozenset(p.marks.items()) for p in _pieces(round, loser))
        if state not in self._defeats:
            self._defeats[state] = _Defeats(round, loser)
        game, last, tests = rules_for(round.table), None, _Tests()
        for margin, chance in sorted(margins.items()):
            after = self._defeats[state].by(margin)
            if after is None:
                self.broken[loser] += chance
                continue
            if after is not last:
                last, tests = after, self._tests(after, round, loser, margin)
            # A test counts the margin in full or not at all.
            outcomes = [_break_chances(game, replace(t, margin=t.margin and margin), n) for t, n in tests]
            stays = prod([1 - each.get("breaks", 0.0) for each in outcomes])
            stands = prod([1 - each.get("breaks", 0.0) - each.get("falls-back", 0.0) for each in outcomes])
            self.broken[loser] += chance * (1 - stays)
            self.falls_back[loser] += chance * (stays - stands)

    def _tests(self, beaten: Round, winners: Round, loser: int, margin: int) -> _Tests:
        for piece in _pieces(winners, 1 - loser):
            beaten.table.piece(piece.id).marks = piece.marks
        tests = [
            (
                steeled(
                    unit, beaten.rules.nerve(beaten, unit, margin), unit.boons(windows.TESTS, action="break")
                ),
                unit,
            )
            for unit in beaten.standing(loser)
        ]
        found = [(test, not test.certain and has_banner(unit)) for test, unit in tests]
        self.rerolls |= any(again for _, again in found)
        return found
