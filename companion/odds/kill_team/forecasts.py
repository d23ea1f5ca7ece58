"""A Shoot's or a Fight's distributions, with the figures that players read from them."""

from msgspec.structs import replace

from companion.odds.adviser import Forecast, Measure, Spread, left_out
from companion.odds.chances import Floats, mean
from companion.odds.kill_team.fight import FightOdds
from companion.rules.kill_team.dice import is_injured
from companion.rules.kill_team.facts import Fight, Shot
from companion.rules.words import tr


def _injured_from(wounds: int, starting: int) -> int:
    """The least damage that leaves it injured, or incapacitated if none does."""
    return next((lost for lost in range(wounds) if is_injured(wounds - lost, starting)), wounds)


def _spread(name: str, lost: Floats, starting: int) -> Spread:
    wounds = len(lost) - 1
    injured = _injured_from(wounds, starting)
    thresholds = [(injured, tr("injured"))] * (0 < injured < wounds) + [(wounds, tr("incapacitated"))]
    return Spread(name, tuple(lost.tolist()), tuple(thresholds))


def of_shot(shot: Shot, lost: Floats) -> Forecast:
    kill = Measure(tr("Incapacitated"), float(lost[-1]), unit=tr("kill"))
    damage = Measure(tr("Mean damage"), mean(lost), False, tr("damage"))
    hurt = Measure(tr("Injured or worse"), float(lost[_injured_from(len(lost) - 1, shot.starting) :].sum()))
    saved = replace(damage, value=-damage.value, unit=tr("saved"))
    return Forecast(
        tr("Damage"),
        (_spread(tr("Target"), lost, shot.starting),),
        (kill, hurt, damage),
        ((damage, kill), (saved, replace(kill, value=-kill.value, unit=tr("to survive")))),
        left_out(shot.left_out),
    )


def of_fight(fight: Fight, odds: FightOdds) -> Forecast:
    dealt = Measure(tr("Mean damage dealt"), odds.mean_loss(1), False, tr("damage"))
    taken = Measure(tr("Mean damage taken"), odds.mean_loss(0), False, tr("damage"))
    edge = Measure(tr("Edge"), odds.value, unit=tr("edge"))
    return Forecast(
        tr("Damage"),
        (
            _spread(tr("Target"), odds.left[1][::-1], fight.starting[1]),
            _spread(tr("Attacker"), odds.left[0][::-1], fight.starting[0]),
        ),
        (
            Measure(tr("Target incapacitated"), odds.falls(1), unit=tr("kill")),
            Measure(tr("Attacker incapacitated"), odds.falls(0)),
            dealt,
            taken,
        ),
        (
            (edge, dealt, replace(taken, value=-taken.value, unit=tr("saved"))),
            (replace(edge, value=-edge.value), taken, replace(dealt, value=-dealt.value, unit=tr("saved"))),
        ),
        (*left_out(fight.left_out), *odds.assumptions),
    )
