"""What the table shows with odds on. It reads the public table and the action under way, and nothing else.

An offer or an option is weighed by replaying the action with it taken, so the rules say what it does.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct

from companion.battle.events import Draft
from companion.odds.adviser import KINDS, Adviser, Matchup, Measure, Standing, percent
from companion.odds.advisers import adviser
from companion.odds.tables import Check, standing_pieces
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.hatches import HATCHES
from companion.rules.panel import Offer, Prompt
from companion.rules.play import Play, run
from companion.rules.table import Table, Value
from companion.rules.words import tr

_Gain = tuple[float, ...]
_DIGITS = 9  # a smaller difference is rounding


class Advice(Struct):
    standing: Standing | None = None
    refusal: str = ""
    tile_notes: dict[str, str] = {}  # by piece id
    worth: dict[str, str] = {}  # by an offer's key, or by "prompt key=option id"
    best: set[str] = set()


def advise(table: Table, draft: Draft | None, selected: str | None, check: Check = lambda: None) -> Advice:
    odds = adviser(table.game)
    if draft is None:
        return Advice(tile_notes=_threats(odds, table, selected or "", check))
    action = game(table.game).actions.get(draft.call.action) or HATCHES[draft.call.action]

    def replayed(answers: dict[str, Value]) -> Play:
        check()
        return run(action, table, draft.call.args, draft.answers | answers)

    def what_if(key: str, value: Value) -> Standing | None:
        with suppress(CompanionError):
            return odds.standing(replayed({key: value}))
        return None

    play, advice = replayed({}), Advice()
    prompt = play.prompt
    if prompt and prompt.kind == "piece":
        for option in prompt.options:
            if (then := what_if(prompt.key, option.id)) and option.id == then.target:
                advice.tile_notes[option.id] = then.forecast.measures[0].brief
        return advice
    try:
        advice.standing = now = odds.standing(play)
    except CompanionError as error:
        return Advice(refusal=str(error))
    if prompt and prompt.kind == "choice":
        _weigh_options(advice, prompt, what_if)
    if now:
        offers = [offer for offer in play.offers if not (offer.why_not or offer.taken)]
        kept = odds.standing(play, rerolling=False) if any(map(odds.is_free_reroll, offers)) else now
        bases = [(offer, kept or now if odds.is_free_reroll(offer) else now) for offer in offers]
        _weigh_offers(advice, bases, what_if)
    return advice


def _threats(odds: Adviser, table: Table, selected: str, check: Check) -> dict[str, str]:
    """With the default weapon: a ranged one if there is one."""
    piece, notes = table.find(selected), {}
    if piece and (kind := next((kind for kind in KINDS if odds.weapons(table, piece, kind)), None)):
        for enemy in standing_pieces(table, 1 - piece.seat):
            check()
            with suppress(CompanionError):
                forecast = odds.forecast(table, Matchup(piece.id, enemy.id, kind))
                notes[enemy.id] = forecast.measures[0].brief
    return notes


def _stakes(standing: Standing, seat: int | None) -> tuple[Measure, ...]:
    return standing.forecast.stakes[seat is not None and seat != standing.seat]


def _weigh_options(
    advice: Advice, prompt: Prompt, what_if: Callable[[str, Value], Standing | None]
) -> None:
    values: dict[str, _Gain] = {}
    for option in prompt.options:
        if not option.why_not and (then := what_if(prompt.key, option.id)):
            key = f"{prompt.key}={option.id}"
            advice.worth[key] = then.outlook or then.forecast.measures[0].brief
            values[key] = tuple(round(stake.value, _DIGITS) for stake in _stakes(then, prompt.seat))
    if len(set(values.values())) > 1:
        advice.best |= {key for key, value in values.items() if value == max(values.values())}


def _weigh_offers(
    advice: Advice,
    offers: Sequence[tuple[Offer, Standing]],
    what_if: Callable[[str, Value], Standing | None],
) -> None:
    """Each player's best offer is marked, if it gains anything."""
    gains: dict[int | None, dict[str, _Gain]] = {}
    for offer, now in offers:
        then = what_if(offer.key, True)
        if not then or then.target != now.target:
            continue
        stakes = _stakes(then, offer.seat)
        before = _stakes(now, offer.seat)
        gain = tuple(round(a.value - b.value, _DIGITS) for a, b in zip(stakes, before, strict=True))
        changes = [_signed(stake, change) for stake, change in zip(stakes, gain, strict=True) if change]
        advice.worth[offer.key] = changes[0] if changes else tr("same odds")
        if gain > (0,) * len(gain):
            gains.setdefault(offer.seat, {})[offer.key] = gain
    for own in gains.values():
        advice.best |= {key for key, gain in own.items() if gain == max(own.values())}


def _signed(stake: Measure, change: float) -> str:
    size = abs(change)
    figure = percent(size) if stake.chance else f"{size:.1f}" if size >= 0.095 else f"{size:.2f}"
    return f"{'+' if change > 0 else '−'}{figure} {stake.unit}".strip()
