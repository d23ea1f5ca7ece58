"""What a batch of blows takes from its target, from the start or from the dice so far.

Until the saves are over each attack is on its own, so it is followed as one die from roll to roll.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace

from companion.odds.chances import Floats, binomials, gather, within_limit
from companion.odds.so_far import FACES, UNTHROWN, Throws
from companion.rules.errors import CompanionError
from companion.rules.ranked.blows import AUTOMATIC, CANNOT_HIT, Blows, Toll
from companion.rules.ranked.book import NO_SAVE
from companion.rules.words import tr

MOST_ATTACKS = 300
MOST_WOUNDS = 1200  # that the attacks could take between them

_STOPPED, _UNSAVED, _UNSAVED_SIX = "stopped", "unsaved", "unsaved six"
_Route = dict[str, tuple[str, ...]]  # each roll in order, and where a die goes next by its face


def wounds_lost(batch: Sequence[Blows], room: int, so_far: Throws | None = None) -> Floats:
    """The chance of each number of Wounds lost for good. The target has `room` of them to lose."""
    lasting, _, chances = _taken(batch, room, so_far or {})
    if batch[0].regeneration < NO_SAVE:
        chances = chances @ _not_regenerated(batch[0], chances.shape[1] - 1, so_far or {})
    lost = gather(
        np.minimum(np.add.outer(lasting, np.arange(chances.shape[1])), room).ravel(), chances.ravel()
    )
    return lost[: np.flatnonzero(lost)[-1] + 1]


def tolls(batch: Sequence[Blows], room: int, so_far: Throws | None = None) -> dict[Toll, float]:
    """With what a combat result needs to know."""
    lasting, spared, chances = _taken(batch, room, so_far or {})
    keeps = _not_regenerated(batch[0], chances.shape[1] - 1, so_far or {})
    found: dict[Toll, float] = {}
    for sure, saved, row in zip(lasting, spared, chances, strict=True):
        joint = row[:, None] * keeps
        for at_risk, kept in np.argwhere(joint).tolist():
            lost = min(room, sure + kept)
            toll = Toll(lost, at_risk - kept, sure + kept - lost, spared=min(saved, room - 1))
            found[toll] = found.get(toll, 0.0) + float(joint[at_risk, kept])
    return found


def casualties(lost: Floats, room: int, wounds: int) -> Floats:
    """The chance of each number of models slain, of `wounds` Wounds each."""
    return gather((np.arange(len(lost)) + -room % wounds) // wounds, lost)


def _faces(score: int, passed: str, failed: str, six: str = "", keen: int = 6) -> tuple[str, ...]:
    return tuple(failed if face < score else six if face >= keen and six else passed for face in FACES)


def _route(batch: Sequence[Blows]) -> tuple[_Route, list[str]]:
    """The rolls, under the names that the sequence gives them, and the first for each of the blows."""
    blows, route, starts = batch[0], _Route(), []

    def roll(
        step: str, onward: tuple[str, ...], again: tuple[int, ...], second: tuple[str, ...] = ()
    ) -> None:
        route[step] = tuple(f"{step}-again" if face in again else onward[face - 1] for face in FACES)
        if again:
            route[f"{step}-again"] = second or onward

    poisoned = "armour" if blows.poison == AUTOMATIC else "wound" if blows.poison == blows.wound else "poison"
    for n, each in enumerate(batch):
        hit, again, keen = f"hit{n or ''}", f"reroll{n or ''}", "" if each.poison is None else poisoned
        starts.append("wound" if each.hit == AUTOMATIC else hit)
        for step, score, miss in (
            (hit, each.hit, again if each.reroll else _STOPPED),
            (again, each.reroll, _STOPPED),
        ):
            if 6 < score < CANNOT_HIT:
                route[step] = _faces(6, f"{step}-on", miss)
                route[f"{step}-on"] = _faces(score - 3, "wound", miss)
            else:
                first, last = (_faces(score, "wound", to, keen, each.poisons_on) for to in (miss, _STOPPED))
                roll(step, first, each.rerolled("hit", score) if step == hit else (), last)
    six = "armour6" if blows.sixes_matter and blows.wound != AUTOMATIC else ""
    for step, score in (*[("poison", blows.poison or 0)] * bool(blows.poison), ("wound", blows.wound)):
        roll(step, _faces(score, "armour", _STOPPED, six, blows.slays_on), blows.rerolled("wound", score))
    still_special = replace(blows, six_armour=blows.armour).sixes_matter
    for step, save, score, failed in (
        ("armour", "armour", blows.armour, "ward"),
        ("armour6", "armour", blows.six_armour, "ward6" if still_special else "ward"),
        ("ward", "ward", blows.ward, _UNSAVED),
        ("ward6", "ward", blows.ward, _UNSAVED_SIX),
    ):
        roll(step, _faces(score, _STOPPED, failed), blows.rerolled(save, score))
    return route, starts


def _unsaved(batch: Sequence[Blows], so_far: Throws) -> Floats:
    """The chance of each number of unsaved sixes, by row, and of other unsaved wounds."""
    route, starts = _route(batch)
    fates = {_STOPPED: (0.0, 0.0), _UNSAVED: (1.0, 0.0), _UNSAVED_SIX: (0.0, 1.0)}

    def fate(step: str, faces: Sequence[int]) -> tuple[float, float]:
        plain, sixes = zip(*(fates[route[step][face - 1]] for face in faces), strict=True)
        return sum(plain) / len(faces), sum(sixes) / len(faces)

    for step in reversed(route):
        fates[step] = fate(step, FACES)
    waiting: Counter[str] = Counter()
    for start, blows in zip(starts, batch, strict=True):
        waiting[start] += blows.attacks
    loose: Counter[tuple[float, float]] = Counter()
    for step, onward in route.items():
        if len(set(onward)) == 1:
            # The sequence skips a roll that cannot matter, so these dice are in the next one.
            waiting[onward[0]] += waiting[step]
            continue
        thrown = so_far.get(step, UNTHROWN)
        waiting.update(onward[face - 1] for face in thrown.faces)
        if waiting[step] > len(thrown.faces):
            loose[fate(step, thrown.possible)] += waiting[step] - len(thrown.faces)
    chances = np.zeros((waiting[_UNSAVED_SIX] + 1, waiting[_UNSAVED] + 1))
    chances[-1, -1] = 1.0
    # The largest group is thrown at once, and the others join it a die at a time.
    for n, ((plain, six), dice) in enumerate(loose.most_common()):
        if n == 0:
            chances = np.pad(_thrown_together(dice, plain, six), [(size - 1, 0) for size in chances.shape])
        for _ in range(dice if n else 0):
            before, (rows, columns) = chances, chances.shape
            chances = np.zeros((rows + (six > 0), columns + 1))
            chances[:rows, :columns] = max(0.0, 1 - plain - six) * before
            chances[:rows, 1:] += plain * before
            chances[-rows:, :columns] += six * before
    return chances


def _thrown_together(dice: int, plain: float, six: float) -> Floats:
    if not six:
        return binomials(dice, plain)[-1:]
    others = binomials(dice, min(1.0, plain / (1 - six)) if six < 1 else 0.0)
    return binomials(dice, six)[-1, :, None] * others[::-1]


def _taken(batch: Sequence[Blows], room: int, so_far: Throws) -> tuple[list[int], list[int], Floats]:
    """The Wounds taken before Regeneration.

    For each row: the Wounds that cannot come back, those that slaying blows took beyond their first, and the
    chance of that with each number of Wounds that can.
    """
    blows, attacks = batch[0], sum(each.attacks for each in batch)
    within_limit(attacks, MOST_ATTACKS)
    each, many = blows.wounds, blows.multiple
    largest = each if blows.slays else min(each, many.fixed + many.dice * many.sides)
    if attacks * largest > MOST_WOUNDS:
        raise CompanionError(tr("These odds are worked out for up to {most} Wounds.", most=MOST_WOUNDS))
    unsaved = _unsaved(batch, so_far)
    sixes, plain = (n - 1 for n in unsaved.shape)
    hurt = -room % each
    if blows.slays:
        by_sixes = [max(0, n * each - hurt) for n in range(sixes + 1)]
        spared = [taken - n for n, taken in enumerate(by_sixes)]
    else:
        after_sixes = _bitten(blows, hurt, sixes, 0, so_far)
        unsaved = after_sixes.T @ unsaved
        by_sixes, spared = list(range(len(unsaved))), [0] * len(unsaved)
    # Dice for Multiple Wounds are on the table only once the number of sixes is known.
    first = 0 if blows.slays else sixes
    starts = [(hurt + taken) % each for taken in by_sixes]
    bitten = {start: _bitten(blows, start, plain, first, so_far) for start in set(starts)}
    chances = np.zeros((len(unsaved), bitten[starts[0]].shape[1]))
    for start, table in bitten.items():
        alike = np.equal(starts, start)
        chances[alike] = unsaved[alike] @ table
    if blows.six_regeneration != blows.regeneration or blows.regeneration >= NO_SAVE:
        return by_sixes, spared, chances
    together = np.zeros((len(chances), by_sixes[-1] + chances.shape[1]))
    for row, taken in enumerate(by_sixes):
        together[row, taken : taken + chances.shape[1]] = chances[row]
    return [0] * len(together), spared, together


def _bitten(blows: Blows, hurt: int, most: int, first: int, so_far: Throws) -> Floats:
    """By the number of unsaved wounds, the chance of each total. No wound reaches past its model."""
    each, many = blows.wounds, blows.multiple
    largest = min(each, many.fixed + many.dice * many.sides)
    if each == 1 or (largest == 1 and not many.dice):
        return np.eye(most + 1)
    size = most * largest + 1
    totals = np.arange(size)
    left = each - (hurt + totals) % each
    reached = np.minimum(totals + np.minimum.outer(np.arange(largest + 1), left), size - 1).ravel()
    table = np.zeros((most + 1, size))
    table[0, 0] = 1.0
    bites: dict[tuple[int, ...], Floats] = {}
    for n in range(most):
        known = so_far.get(f"many{first + n}", UNTHROWN).faces
        if known not in bites:
            bites[known] = _bite(blows, known, largest)
        table[n + 1] = gather(reached, (bites[known][:, None] * table[n]).ravel(), size)
    return table


def _bite(blows: Blows, known: tuple[int, ...], largest: int) -> Floats:
    many = blows.multiple
    within_limit(many.dice, 4)
    totals = [many.total((*known, *rest)) for rest in product(FACES, repeat=many.dice - len(known))]
    return gather(np.minimum(totals, largest), minlength=largest + 1) / len(totals)


def _not_regenerated(blows: Blows, most: int, so_far: Throws) -> Floats:
    """By the Wounds that may come back, the chance of each number that do not."""
    if blows.regeneration >= NO_SAVE:
        return np.eye(most + 1)
    faces = so_far.get("regeneration", UNTHROWN).faces
    rolled, failed = len(faces), sum(face < blows.regeneration for face in faces)
    rest = binomials(most - rolled, (blows.regeneration - 1) / 6)
    return np.pad(rest, ((rolled, 0), (failed, rolled - failed))) if rolled else rest
