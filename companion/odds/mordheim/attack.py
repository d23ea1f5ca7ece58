"""The sequence of an attack, a die at a time, over every way that it can go. Ways that meet are merged."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import TypeVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from companion.odds.chances import within_limit
from companion.odds.so_far import UNTHROWN, Thrown, Throws
from companion.rules.mordheim import attack as charts
from companion.rules.mordheim.attack import AUTOMATIC, Attack, Blow, Critical, Progress, Step, Wound
from companion.rules.mordheim.states import STANDING

MOST_DICE = 20

_A = TypeVar("_A", bound=Hashable)
_B = TypeVar("_B", bound=Hashable)
Ways = dict[_A, float]
_STEPS: tuple[Step, ...] = get_args(Step)
_MISS = -1


class Ending(Struct, frozen=True):
    unsaved: int
    state: str


class _Hits(Struct, frozen=True):
    """Of one blow."""

    plain: int = 0
    poisoned: int = 0
    best: int = _MISS  # the highest face, while a parry may want it


class _Wounds(Struct, frozen=True):
    ordinary: tuple[int, ...]  # for each blow
    critical_blow: int | None = None
    critical: Critical | None = None


def _then(ways: Ways[_A], onward: Callable[[_A], Ways[_B]]) -> Ways[_B]:
    found: Ways[_B] = defaultdict(float)
    for way, chance in ways.items():
        for after, share in onward(way).items():
            found[after] += chance * share
    return found


def _each(results: Iterable[_A]) -> Ways[_A]:
    """Equally likely results, one for each face."""
    counts = Counter(results)
    return {result: count / counts.total() for result, count in counts.items()}


def _folded(start: _A, dice: Iterable[Ways[_B]], add: Callable[[_A, _B], _A]) -> Ways[_A]:
    ways = {start: 1.0}
    for die in dice:
        before, ways = ways, defaultdict(float)
        for (way, chance), (result, share) in product(before.items(), die.items()):
            ways[add(way, result)] += chance * share
    return ways


def _together(parts: Sequence[Ways[_A]]) -> Ways[tuple[_A, ...]]:
    every = product(*(part.items() for part in parts))
    return {tuple(way for way, _ in ways): prod(chance for _, chance in ways) for ways in every}


def endings(attack: Attack, progress: Progress | None = None, so_far: Throws | None = None) -> Ways[Ending]:
    """From the start, or from the steps that are over and the dice of the one under way."""
    within_limit(sum(blow.dice for blow in attack.blows), MOST_DICE)
    progress = progress or Progress()
    if progress.step == "done":
        return {Ending(len(progress.unsaved), progress.state): 1.0}
    if charts.helpless(attack):
        return {Ending(0, charts.final_state(attack, 0, STANDING)): 1.0}
    return _Sequence(attack, progress, so_far or {}).endings()


class _Sequence:
    def __init__(self, attack: Attack, progress: Progress, so_far: Throws) -> None:
        self.attack, self.progress, self.so_far = attack, progress, so_far

    def thrown(self, step: str) -> Thrown:
        return self.so_far.get(step, UNTHROWN)

    def past(self, step: Step) -> bool:
        return _STEPS.index(self.progress.step) > _STEPS.index(step)

    def endings(self) -> Ways[Ending]:
        attack, progress = self.attack, self.progress
        if self.past("ward"):
            return self.injured(progress.unsaved)
        ways = {_Wounds(tuple(progress.wounds), progress.critical_blow, progress.critical): 1.0}
        if not self.past("wound"):
            ways = _then(self.landed(), self.wounded)
        if not self.past("critical"):
            ways = _then(ways, self.critical)
        if not self.past("save"):
            ways = self.saved(ways, "save", [blow.save for blow in attack.blows])
        ways = self.saved(ways, "ward", [attack.ward] * len(attack.blows))

        def injured(wounds: _Wounds) -> Ways[Ending]:
            after = Progress("injury", [], list(wounds.ordinary), wounds.critical_blow, wounds.critical)
            return self.injured(charts.unsaved_wounds(attack, after))

        return _then(ways, injured)

    def landed(self) -> Ways[tuple[_Hits, ...]]:
        blows = self.attack.blows
        if self.past("parry"):
            dice = [[{face: 1.0} for face in faces] for faces in self.progress.hits]
        else:
            dice = [self.hit_dice(n, blow) for n, blow in enumerate(blows)]
        ways = _together(
            [_folded(_Hits(), dice[n], partial(self.with_hit, blow)) for n, blow in enumerate(blows)]
        )
        return ways if self.past("parry") else _then(ways, self.parried)

    def hit_dice(self, n: int, blow: Blow) -> list[Ways[int]]:
        """For each die, the face that it hits with. A later roll has begun only if the earlier is all in."""
        if blow.hit == AUTOMATIC:
            return [{AUTOMATIC: 1.0}] * blow.dice

        def die(step: str, index: int, score: int) -> Ways[int]:
            faces = self.thrown(f"{step}.{n}").die(index)
            return _each(face if charts.passes(score, face) else _MISS for face in faces)

        dice = [die("hit", index, blow.hit) for index in range(blow.dice)]
        misses = [place for place, ways in enumerate(dice) if _MISS in ways]
        for index, place in enumerate(misses if blow.reroll else ()):
            both = dice[place], die("rehit", index, blow.hit)
            dice[place] = _folded(_MISS, both, lambda first, second: second if first == _MISS else first)
        hits = [ways for ways in dice if set(ways) != {_MISS}]
        for index in range(len(hits) if blow.follow_up else 0):
            pairs = _together((hits[index], die("long", index, blow.follow_up)))
            hits[index] = _then(pairs, lambda faces: {_MISS if _MISS in faces else faces[0]: 1.0})
        return hits

    def with_hit(self, blow: Blow, hits: _Hits, face: int) -> _Hits:
        if face == _MISS:
            return hits
        poisons = charts.poisons(blow, face)
        best = max(hits.best, face) if self.attack.parries and not self.past("parry") else _MISS
        return _Hits(hits.plain + (not poisons), hits.poisoned + poisons, best)

    def parried(self, hits: tuple[_Hits, ...]) -> Ways[tuple[_Hits, ...]]:
        aimed = charts.parry_target(self.attack, [[each.best] * (each.best != _MISS) for each in hits])
        every = tuple([_Hits(each.plain, each.poisoned) for each in hits])
        if aimed is None:
            return {every: 1.0}
        place, best = aimed
        tries = [self.thrown(f"parry.{attempt}").die(0) for attempt in range(self.attack.parries)]
        fails = prod(sum(not charts.parries(best, face) for face in faces) / len(faces) for faces in tries)
        fewer = (*every[:place], replace(every[place], plain=every[place].plain - 1), *every[place + 1 :])
        return {way: chance for way, chance in ((every, fails), (fewer, 1 - fails)) if chance}

    def wounded(self, hits: tuple[_Hits, ...]) -> Ways[_Wounds]:
        def of_blow(n: int, blow: Blow) -> Ways[tuple[int, bool]]:
            def die(step: str, index: int) -> Ways[tuple[int, bool]]:
                return _each(
                    (
                        int(step == "venom" or charts.passes(blow.wound, face)),
                        self.attack.critical and charts.is_critical(blow, face),
                    )
                    for face in self.thrown(f"{step}.{n}").die(index)
                )

            dice = [die("wound", index) for index in range(hits[n].plain)]
            dice += [die("venom", index) for index in range(hits[n].poisoned)]
            return _folded((0, False), dice, lambda so_far, one: (so_far[0] + one[0], so_far[1] or one[1]))

        def gathered(blows: tuple[tuple[int, bool], ...]) -> Ways[_Wounds]:
            first = next((n for n, (_, critical) in enumerate(blows) if critical), None)
            return {_Wounds(tuple(count - (n == first) for n, (count, _) in enumerate(blows)), first): 1.0}

        return _then(_together([of_blow(n, blow) for n, blow in enumerate(self.attack.blows)]), gathered)

    def critical(self, wounds: _Wounds) -> Ways[_Wounds]:
        if wounds.critical_blow is None:
            return {wounds: 1.0}
        bonus, faces = self.attack.blows[wounds.critical_blow].critical_bonus, self.thrown("critical").die(0)
        return _each(replace(wounds, critical=charts.critical(face + bonus)) for face in faces)

    def saved(self, ways: Ways[_Wounds], step: str, scores: Sequence[int]) -> Ways[_Wounds]:
        def failing(key: str, dice: int, score: int) -> Ways[int]:
            thrown = self.thrown(f"{step}.{key}")
            each = (_each(not charts.passes(score, face) for face in thrown.die(n)) for n in range(dice))
            return _folded(0, each, int.__add__)

        def onward(wounds: _Wounds) -> Ways[_Wounds]:
            place, hit = wounds.critical_blow, wounds.critical
            stands = {1: 1.0}
            if place is not None and hit and (hit.armour or step == "ward"):
                stands = failing("critical", 1, scores[place])
            left = _together(
                [*(failing(str(n), dice, scores[n]) for n, dice in enumerate(wounds.ordinary)), stands]
            )
            return {
                replace(wounds, ordinary=way[:-1]) if way[-1] else _Wounds(way[:-1]): chance
                for way, chance in left.items()
            }

        return _then(ways, onward) if min(scores) < charts.IMPOSSIBLE else ways

    def injured(self, unsaved: Sequence[Wound]) -> Ways[Ending]:
        attack = self.attack
        dice = [
            _each(
                charts.injury(wound.column, face + wound.bonus)
                for face in self.thrown(f"injury.{wound.column}.{wound.bonus}").die(index)
            )
            for wound, count in Counter(charts.injury_rolls(attack, unsaved)).items()
            for index in range(count)
        ]

        def ended(result: str) -> Ways[Ending]:
            result = charts.as_felt(attack, result)
            helmet = (charts.after_helmet(attack, face) for face in self.thrown("helmet").die(0))
            results = helmet if charts.rolls_helmet(attack, result) else [result]
            return _each(
                Ending(len(unsaved), charts.final_state(attack, len(unsaved), each)) for each in results
            )

        return _then(_folded(STANDING, dice, lambda *results: charts.worst(results)), ended)
