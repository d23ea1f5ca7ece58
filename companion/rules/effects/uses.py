"""Using a clause: what it costs, and how often it may be used."""

from msgspec.structs import replace

from companion.rules.effects import counters, stored
from companion.rules.effects.conditions import each
from companion.rules.effects.matching import has_keyword, held_by
from companion.rules.effects.moment import Boon, Held, Moment
from companion.rules.effects.operations import Cost
from companion.rules.effects.sources import seat_of
from companion.rules.effects.standing import standing
from companion.rules.effects.vocabulary import PRICES, Vocabulary
from companion.rules.playing.light import guesses_turns
from companion.rules.playing.names import Count, Flag
from companion.rules.playing.table import Marked, Table
from companion.rules.words import plural, tr

BATTLE, ACTIVATION = "battle", "activation"


def end_period(words: Vocabulary, table: Table, period: str) -> None:
    """A period's marks start with its name, the game's own as well as the uses of rules."""
    start = f"{period}."
    for owner in (*table.seats, *table.pieces()):
        for key in [key for key in owner.marks if key.startswith(start)]:
            del owner.marks[key]
    counters.clear(words, table, period)


def _mark(held: Held, period: str) -> Count:
    return stored.USES.of(period, held.clause.limit.id or held.book.id)


def _group_mark(held: Held) -> Flag:
    return stored.GROUP_USED.of(held.clause.limit.group)


def _keeper(held: Held, moment: Moment) -> Marked:
    who, subject = held.clause.limit.each, moment.subject.piece if moment.subject else None
    keeper = None if who == "team" else subject if who == "subject" else held.owner
    return keeper or moment.table.seats[held.seat]


def times_used(held: Held, moment: Moment, period: str = BATTLE) -> int:
    return _keeper(held, moment).count(_mark(held, period))


def most_uses(held: Held, moment: Moment) -> int:
    limit, who = held.clause.limit, held.clause.if_.subject
    team = moment.words.chosen(moment.table, held.seat) if limit.if_all else ()
    return (
        limit.if_all if team and who and all(has_keyword(p.unit, who.keyword) for p in team) else limit.uses
    )


def uses_left(held: Held, moment: Moment) -> int | None:
    """None if it has no limit."""
    period = held.clause.limit.per
    return max(0, most_uses(held, moment) - times_used(held, moment, period)) if period else None


def _in_group(held: Held, moment: Moment) -> bool:
    return bool(held.clause.limit.group) and moment.words.shares_groups(moment.table, held.seat)


def discounts(moment: Moment, *names: str) -> list[Boon]:
    """One with a limit is the player's to decline."""
    found = standing(moment, PRICES, lambda op: isinstance(op, Cost) and not set(names).isdisjoint(op.of))
    return [boon for boon in found if uses_left(boon.held, moment) != 0 and _kept(boon, moment, names[0])]


def _kept(boon: Boon, moment: Moment, bought: str) -> bool:
    play, key = moment.play, stored.DISCOUNT.of(moment.key, boon.held.book.id, bought)
    if play is None or not boon.held.clause.limit.per:
        return True
    if any(control.key == key for section in play.sections for control in section.controls):
        return bool(play.answers.get(key, True))
    play.needs_a_look = True
    return play.toggle(key, boon.held.name, True, hint=boon.held.book.rule.told)


def discounted(cost: int, boons: list[Boon]) -> int:
    ops = [boon.op for boon in boons if isinstance(boon.op, Cost)]
    return max(0, min([cost + sum(op.by for op in ops), *(op.to for op in ops if op.to is not None)]))


def _bill(held: Held, moment: Moment) -> tuple[dict[str, int], list[Boon]]:
    """A discount is on the game's own currency."""
    cost = {name: n for name, n in held.clause.cost.items() if name not in _own_costs(held, moment)}
    if not any(cost.get(name) for name in moment.words.purse):
        return cost, []
    payer = moment.subject if moment.subject and moment.subject.piece.seat == held.seat else None
    view = replace(moment, subject=payer, seat=held.seat)
    boons = [b for b in discounts(view, held.book.id, held.book.rule.kind) if b.held.seat == held.seat]
    dearer = moment.table.seats[held.seat].count(stored.SURCHARGE.of(held.book.id))
    return {
        name: discounted(n, boons) + dearer if name in moment.words.purse else n for name, n in cost.items()
    }, boons


def _own_costs(held: Held, moment: Moment) -> tuple[str, ...]:
    window = moment.words.window(held.clause)
    return window.costs if window else ()


def why_not(held: Held, moment: Moment, afresh: bool = False) -> str:
    """`afresh` asks about an activation that is yet to start."""
    limit, player = held.clause.limit, moment.table.seats[held.seat]
    if (
        uses_left(held, moment) == 0
        and not (afresh and limit.per == ACTIVATION)
        and not _renewed(held, moment)
    ):
        return tr(moment.words.periods[limit.per])
    if not afresh and _in_group(held, moment) and player.flag(_group_mark(held)):
        return tr("one {group} in an activation", group=limit.group)
    for name, n in _bill(held, moment)[0].items():
        if held_by(held, moment, moment.subject, name) < n:
            return tr("needs {n} {counter}", n=n, counter=_name(held, moment, name))
    return ""


def _renewed(held: Held, moment: Moment) -> bool:
    """In light play the players say by taking it whether a used rule is theirs again."""
    clause, offers = held.clause, moment.play.offers if moment.play else ()
    if not (clause.may and clause.limit.per == moment.words.guessed_period and guesses_turns(moment.table)):
        return False
    return not (clause.usual or any(offer.taken and offer.label == held.name for offer in offers))


def _name(held: Held, moment: Moment, counter: str) -> str:
    return counters.counter_of(moment.words, moment.table, held.seat, counter).name


def price(held: Held, moment: Moment) -> str:
    """ "1 CP", "once a battle" or "2 uses left"."""
    limit, left = held.clause.limit, uses_left(held, moment)
    parts = [f"{n} {_name(held, moment, name)}" for name, n in _bill(held, moment)[0].items()]
    if left == 0 and _renewed(held, moment):
        parts.append(tr("unless {used}", used=tr(moment.words.periods[limit.per])))
    elif limit.per == BATTLE and limit.uses == 1 and not limit.id:
        parts.append(tr("once a battle"))
    elif left is not None and (most_uses(held, moment) > 1 or (limit.id and limit.per != ACTIVATION)):
        parts.append(plural(left, "{n} use left", "{n} uses left"))
    return ", ".join(parts)


def tally(held: Held, moment: Moment, by: int = 1) -> None:
    keeper = _keeper(held, moment)
    for period in {held.clause.limit.per or BATTLE, BATTLE}:
        keeper.set(_mark(held, period), max(0, keeper.count(_mark(held, period)) + by) or None)
    if _in_group(held, moment):
        moment.table.seats[held.seat].set(_group_mark(held), by > 0 or None)


def _pay(held: Held, moment: Moment, cost: dict[str, int], sign: int) -> list[str]:
    words, table, paid = moment.words, moment.table, []
    for name, n in cost.items():
        counter = counters.counter_of(words, table, held.seat, name)
        on = moment.subject.piece if counter.on == "piece" and moment.subject else table.seats[held.seat]
        had = counters.count(words, table, held.seat, counter, on)
        if spent := had - counters.set_count(words, table, held.seat, counter, on, had - sign * n):
            paid.append(f"{spent} {counter.name}")
    return paid


def spend(held: Held, moment: Moment, quietly: bool = False) -> int:
    """Pay for a clause and count it. Returns its price in the game's own currency."""
    cost, boons = _bill(held, moment)
    moment.table.seats[held.seat].set(stored.SURCHARGE.of(held.book.id), None)
    paid = ", ".join(_pay(held, moment, cost, 1))
    for boon in boons:
        if boon.held.clause.limit.per:
            tally(boon.held, moment)
    if held.clause.limit.per or not quietly:
        tally(held, moment)
    if moment.play and (paid or not quietly):
        user = held.owner if held.bearer < 0 else None
        if user is None and moment.subject and moment.subject.piece.seat == held.seat:
            user = moment.subject.piece
        who = moment.words.named(moment.table, user) if user else moment.table.seats[held.seat].name
        told = {"who": who, "rule": held.name, "cost": paid}
        moment.play.say(
            tr("{who} uses {rule} for {cost}.", **told) if paid else tr("{who} uses {rule}.", **told)
        )
    return sum(cost.get(name, 0) for name in moment.words.purse)


def take_back(held: Held, moment: Moment) -> None:
    """For a use that was marked by mistake, too long ago to undo."""
    _pay(held, moment, _bill(held, moment)[0], -1)
    tally(held, moment, -1)
    cancel(moment.table, held.seat, held.book.id)


def cancel(table: Table, seat: int, rules: str | tuple[str, ...], bearer: str = "") -> None:
    table.end_effects(
        lambda e: e.data.get(stored.RULE) in each(rules) and seat_of(e) == seat and bearer in ("", e.on)
    )
