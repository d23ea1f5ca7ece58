"""What the table shows with odds on. It reads the public table and the action under way, and nothing else.

An offer or an option is weighed by replaying the action with it taken, so the rules say what it does.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from companion.battle.events import Draft
from companion.odds.adviser import DIGITS, KINDS, Adviser, Forecast, Matchup, Standing, percent
from companion.odds.advisers import adviser
from companion.odds.tables import standing_pieces
from companion.odds.waiting import check
from companion.rules.errors import CompanionError
from companion.rules.playing.ending import action_named
from companion.rules.playing.play import Play, run
from companion.rules.playing.table import Table, Value
from companion.rules.showing.panel import Offer, Prompt
from companion.rules.words import tr

_Gain = tuple[float, ...]
_WhatIf = Callable[[str, Value], Standing | None]


class Advice(Struct):
    standing: Standing | None = None
    refusal: str = ""
    tile_notes: dict[str, str] = {}  # by piece id
    tile_hints: dict[str, str] = {}  # what each note stands for, in full
    worth: dict[str, str] = {}  # by an offer's key, or by "prompt key=option id"
    best: set[str] = set()

    def note_on(self, piece_id: str, forecast: Forecast, *heading: str) -> None:
        self.tile_notes[piece_id] = forecast.measures[0].brief + "*" * bool(forecast.notes)
        self.tile_hints[piece_id] = "\n".join((*heading, forecast.text))


def advise(table: Table, draft: Draft | None, selected: str | None) -> Advice:
    odds = adviser(table.game)
    if draft is None:
        return _threats(odds, table, selected or "")
    action = action_named(table, draft.call.action)

    still_offered: dict[str, set[str]] = {}

    def replayed(answers: dict[str, Value]) -> Play:
        check()
        return run(action, table, draft.call.args, draft.answers | answers)

    def what_if(key: str, value: Value) -> Standing | None:
        with suppress(CompanionError):
            then = replayed({key: value})
            still_offered[key] = {offer.key for offer in then.offers}
            return odds.standing(table, then)
        return None

    play, advice = replayed({}), Advice()
    prompt = play.prompt
    if prompt and prompt.kind == "piece":
        for option in prompt.options:
            if (then := what_if(prompt.key, option.id)) and option.id == then.target:
                advice.note_on(option.id, then.forecast)
        return advice
    try:
        advice.standing = odds.standing(table, play)
    except CompanionError as error:
        return Advice(refusal=str(error))
    offers = sorted((o for o in play.offers if not (o.why_not or o.taken)), key=lambda o: not o.listed)
    if advice.standing:
        if prompt and prompt.kind == "choice":
            _weigh_options(advice, prompt, what_if)
        taken = [(offer, then) for offer in offers if (then := what_if(offer.key, True))]
        _weigh_offers(advice, advice.standing, taken, still_offered)
    else:
        # Such as the re-roll of a Break test, which opens the odds again.
        reopened = ((offer.key, what_if(offer.key, True)) for offer in offers)
        advice.worth = {key: then.forecast.measures[0].brief for key, then in reopened if then}
    return advice


def _threats(odds: Adviser, table: Table, selected: str) -> Advice:
    """With the default weapon: a ranged one if it has one."""
    piece, advice = table.find(selected), Advice()
    if piece and (kind := next((kind for kind in KINDS if odds.usual_weapons(table, piece, kind)), None)):
        weapon = odds.usual_weapons(table, piece, kind)[0]
        heading = tr("Attacked by {attacker}, {weapon}", attacker=piece.name, weapon=weapon.label)
        for enemy in filter(odds.in_reach, standing_pieces(table, 1 - piece.seat)):
            check()
            with suppress(CompanionError):
                advice.note_on(
                    enemy.id, odds.forecast(table, Matchup(piece.id, enemy.id, kind, weapon.id)), heading
                )
    return advice


def _side(standing: Standing, seat: int | None) -> int:
    return int(seat is not None and seat != standing.seat)


def _weigh_options(advice: Advice, prompt: Prompt, what_if: _WhatIf) -> None:
    values: dict[str, _Gain] = {}
    worth = {}
    for option in prompt.options:
        if not option.why_not and (then := what_if(prompt.key, option.id)):
            key, side = f"{prompt.key}={option.id}", _side(then, prompt.seat)
            worth[key] = then.outlooks[side] or then.forecast.measures[0].brief
            values[key] = then.forecast.worth_to(side)
    # A question that only asks what the dice gave has no best answer.
    if advice.standing and advice.standing.chooses:
        advice.worth |= worth
        advice.best |= {key for key, value in values.items() if value == max(values.values())}


def _weigh_offers(
    advice: Advice, now: Standing, taken: Sequence[tuple[Offer, Standing]], left: Mapping[str, set[str]]
) -> None:
    """Each player's best offer is marked, the first of equals, if it gains anything."""
    taken = [(offer, then) for offer, then in taken if then.target == now.target and not now.has_passed(then)]
    gains: dict[int, dict[str, _Gain]] = {}
    for offer, then in taken:
        side = _side(now, offer.seat)
        # An offer that forbids the enemy's is weighed against the best of those.
        forbidden = [s for o, s in taken if _side(now, o.seat) != side and o.key not in left[offer.key]]
        forbidden *= then.forecast.stakes == now.forecast.stakes
        before = max([now, *forbidden], key=lambda each: each.forecast.worth_to(1 - side)).forecast
        stakes = zip(then.forecast.stakes[side], before.stakes[side], strict=True)
        gain = tuple(round(new - old, DIGITS) for new, old in stakes)
        changes = _changes(before, then.forecast, side)
        if changes or offer.label in now.forecast.optional:
            advice.worth[offer.key] = changes or tr("no gain")
        if gain > (0,) * len(gain):
            gains.setdefault(side, {})[offer.key] = gain
    advice.best |= {max(own, key=own.__getitem__) for own in gains.values()}


def _changes(before: Forecast, after: Forecast, side: int) -> str:
    """As that side's player would tell them."""
    was = {measure.label: measure.value for measure in before.measures}
    changes = []
    for measure in after.measures:
        if measure.unit and (change := round(measure.value - was.get(measure.label, measure.value), DIGITS)):
            size = abs(change)
            if measure.chance:
                figure = percent(size, int(size < 0.01))
            else:
                figure = f"{size:.1f}" if size >= 0.095 else f"{size:.2f}"
            unit = (side and measure.their_unit) or measure.unit
            changes.append(f"{'+' if change > 0 else '−'}{figure} {unit}")
    return ", ".join(changes[:2])
