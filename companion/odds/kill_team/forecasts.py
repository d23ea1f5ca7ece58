"""A Shoot's or a Fight's distributions, with the figures that players read from them."""

from collections.abc import Sequence

import numpy as np

from companion.odds.adviser import Forecast, Kind, Measure, Spread, left_out
from companion.odds.chances import Floats, certain, mean
from companion.odds.kill_team.fight import FightOdds
from companion.rules.kill_team.dice import Attack, Defence, is_injured
from companion.rules.kill_team.facts import Fight, Shot
from companion.rules.kill_team.melee import Fighter
from companion.rules.words import tr


def _injured_from(wounds: int, starting: int) -> int:
    """The least damage that leaves it injured, or incapacitated if none does."""
    return next((lost for lost in range(wounds) if is_injured(wounds - lost, starting)), wounds)


def _spread(name: str, lost: Floats, starting: int) -> Spread:
    wounds = len(lost) - 1
    injured = _injured_from(wounds, starting)
    thresholds = [(injured, tr("injured"))] * (0 < injured < wounds) + [(wounds, tr("incapacitated"))]
    return Spread(name, tuple(lost.tolist()), tuple(thresholds))


def _in_all(lost: Floats, before: int) -> Floats:
    """With the damage that a rule dealt ahead of the dice, to one who had `before` wounds."""
    return np.concatenate((np.zeros(max(0, before + 1 - len(lost))), lost))


def of_shot(shot: Shot, by_dice: Floats, before: int) -> Forecast:
    lost = _in_all(by_dice, before)
    kill = Measure(tr("Incapacitated"), float(lost[-1]), unit=tr("kill"))
    hurt = Measure(tr("Injured or worse"), float(lost[_injured_from(len(lost) - 1, shot.starting) :].sum()))
    damage = Measure(tr("Mean damage"), mean(lost), False, tr("damage"))
    return Forecast(
        tr("Damage"),
        (_spread(tr("Target"), lost, shot.starting),),
        (kill, hurt, damage),
        ((damage.value, kill.value), (-damage.value, -kill.value)),
        left_out(shot.left_out),
    )


def of_fight(fight: Fight, odds: FightOdds, before: Sequence[int]) -> Forecast:
    own, theirs = (_in_all(odds.left[n][::-1], before[n]) for n in (0, 1))
    dealt, taken = mean(theirs), mean(own)
    return Forecast(
        tr("Damage suffered"),
        (_spread(tr("Target"), theirs, fight.starting[1]), _spread(tr("Attacker"), own, fight.starting[0])),
        (
            Measure(tr("Target incapacitated"), odds.falls(1), True, tr("kill"), tr("to fall")),
            Measure(tr("Attacker incapacitated"), odds.falls(0), True, tr("to fall"), tr("kill")),
            Measure(tr("Mean damage dealt"), dealt, False, tr("dealt"), tr("taken")),
            Measure(tr("Mean damage taken"), taken, False, tr("taken"), tr("dealt")),
        ),
        ((odds.value, dealt, -taken), (-odds.value, taken, -dealt)),
        (*left_out(fight.left_out), *odds.assumptions),
    )


def before_the_dice(kind: Kind, wounds: Sequence[tuple[int, int]]) -> Forecast:
    """A target that falls before any dice. Each side has its wounds and its starting wounds."""
    (own, own_start), (theirs, their_start) = wounds
    nothing, fallen = Attack(0, 6, 0, 0), np.ones(1)
    if kind == "ranged":
        return of_shot(Shot(nothing, Defence(6, 0), their_start), fallen, theirs)
    fight = Fight((Fighter(nothing, own), Fighter(nothing, 0)), (own_start, their_start))
    return of_fight(fight, FightOdds((certain(own, own), fallen)), (own, theirs))


def outlooks(odds: FightOdds) -> tuple[str, str]:
    """How a fight with no chance left in it ends, in wounds left, as each side would tell it."""

    def told(own: int, enemy: int) -> str:
        if not enemy:
            return tr("wins {own}–0", own=own)
        if not own:
            return tr("falls 0–{enemy}", enemy=enemy)
        return tr("ends {own}–{enemy}", own=own, enemy=enemy)

    first, second = (int(chances.argmax()) for chances in odds.left)
    return told(first, second), told(second, first)
