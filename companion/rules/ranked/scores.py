"""Scores to hit and to wound with their working, from whichever game's charts."""

from collections.abc import Callable

from companion.rules.playing.derived import Derived
from companion.rules.ranked.blows import CANNOT_WOUND, Moment, charted
from companion.rules.ranked.fighter import Fighter
from companion.rules.words import tr


def shot(chart: Callable[[int], int], attacker: Fighter, moment: Moment) -> Derived:
    hit = charted(chart(attacker["BS"]), f"BS{attacker['BS']}")
    for reason, modifier in moment.modifiers:
        hit = hit.plus(-modifier, reason)
    return hit


def blow(chart: Callable[[int, int], int], attacker: Fighter, defender: Fighter) -> Derived:
    own, other = attacker["WS"], defender["WS"]
    return charted(chart(own, other), tr("WS{own} v WS{other}", own=own, other=other))


def wound(chart: Callable[[int, int], int], strength: int, attacker: Fighter, defender: Fighter) -> Derived:
    """No modifier helps an attack that the chart says cannot wound."""
    score = charted(chart(strength, defender["T"]), tr("S{s} v T{t}", s=strength, t=defender["T"]))
    return score.under(attacker.effects, "Wound").within(2, 6) if score.value < CANNOT_WOUND else score
