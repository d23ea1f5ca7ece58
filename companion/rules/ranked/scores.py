"""The scores of an attack with their working: a game's charts, and then what clauses make of them."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.rules.effects.conditions import ALWAYS
from companion.rules.playing.derived import Derived, printed
from companion.rules.ranked.blows import AUTOMATIC, CANNOT_HIT, CANNOT_WOUND, Blows, Setting, charted
from companion.rules.ranked.book import NO_SAVE, Amount, amount
from companion.rules.ranked.fighter import Fighter, changes_to, right_in, under
from companion.rules.words import tr

_FAILED = {"hit": "hits", "wound": "wounds", "armour": "armour", "ward": "ward"}


def shot(chart: Callable[[int], int], attacker: Fighter, setting: Setting) -> Derived:
    hit = charted(chart(attacker["BS"]), f"BS{attacker['BS']}")
    for reason, modifier in setting.modifiers:
        hit = hit.plus(-modifier, reason)
    return hit


def blow(chart: Callable[[int, int], int], attacker: Fighter, defender: Fighter) -> Derived:
    own, other = attacker["WS"], defender["WS"]
    return charted(chart(own, other), tr("WS{own} v WS{other}", own=own, other=other))


def at_worst(score: Derived, attacker: Fighter, right: str) -> Derived:
    for rule, n in right_in(attacker.boons, right):
        score = score.becomes(max(2, n), rule) if n < score.value else score
    return score


def wound(chart: Callable[[int, int], int], strength: int, attacker: Fighter, defender: Fighter) -> Derived:
    """No modifier helps an attack that the chart says cannot wound, but a stated score does."""
    score = charted(chart(strength, defender["T"]), tr("S{s} v T{t}", s=strength, t=defender["T"]))
    if not (attacker.boons or defender.boons):
        return score
    if rule := defender.may("unwoundable"):
        return score.becomes(CANNOT_WOUND, rule)
    if attacker.may("wounds-automatically"):
        return printed(AUTOMATIC)
    if score.value < CANNOT_WOUND or any(op.to for _, op in changes_to(attacker.boons, "Wound")):
        score = attacker.changed(score, "Wound").within(2, 6)
    score = at_worst(score, attacker, "wounds-on")
    for rule, n in right_in(defender.boons, "wounded-on"):
        score = score.becomes(min(6, n), rule) if n > score.value else score
    return score


def armour(worn: int, fighter: Fighter) -> Derived:
    """A save that its list states has its gear and its own lasting rules counted already."""
    lasting = [b for b in fighter.boons if b.held.bearer < 0 and b.held.clause.if_ == ALWAYS]
    own = min(fighter.save, under(printed(worn), lasting, "Armour", best=True).value)
    return under(printed(own), (b for b in fighter.boons if b not in lasting), "Armour", best=True)


def piercing(attacker: Fighter, own: int) -> int:
    return max(0, attacker.changed(printed(own), "AP").value)


def denied(save: Derived, attacker: Fighter, right: str) -> Derived:
    rule = attacker.may(right)
    return save.becomes(NO_SAVE, rule) if rule and save.value < NO_SAVE else save


def multiple(attacker: Fighter, defender: Fighter) -> Amount:
    if defender.may("immune-to-multiple-wounds"):
        return Amount(1)
    return attacker.dealing("Multiple Wounds", amount(attacker.parameter("multiple-wounds"), 1))[1]


def finished(blows: Blows, attacker: Fighter, defender: Fighter) -> Blows:
    """With the re-rolls and the keener sixes that clauses give."""
    if not (attacker.boons or defender.boons):
        return blows
    rollers = {"hit": attacker, "wound": attacker, "armour": defender, "ward": defender}
    again = [
        (roll, which)
        for roll, roller in rollers.items()
        for which in ("failed", "ones", "sixes", "successes")
        if roller.may(f"reroll-{_FAILED[roll]}" if which == "failed" else f"reroll-{roll}-{which}")
    ]
    misses = ("hit", "failed") in again and AUTOMATIC < blows.hit < CANNOT_HIT
    blows = replace(
        blows,
        reroll=blows.hit if misses else blows.reroll,
        again=tuple(each for each in again if each != ("hit", "failed")),
        poisons_on=max(2, min([6, *attacker.degrees("poisons-on")])),
        slays_on=max(2, min([6, *attacker.degrees("slays-on")])) if blows.slays else 6,
    )
    return replace(blows, poison=None) if defender.may("unwoundable") or not blows.wound else blows
