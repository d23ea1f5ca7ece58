"""Activations, counteractions and the actions in them. Any action starts the activation that it needs."""

from msgspec.structs import replace

from companion.rules.building.force import Weapon
from companion.rules.effects import firing, uses
from companion.rules.effects import operations as ops
from companion.rules.effects import stored as effects
from companion.rules.effects.moment import Held, Moment
from companion.rules.kill_team import stored, windows
from companion.rules.kill_team.footing import (
    active,
    cost_of,
    footing,
    free_action,
    may_counteract,
    needs_engage_for,
    order_name,
    ready,
    repeats,
    why_not_action,
)
from companion.rules.kill_team.operative import action_name, injured, named, wounds
from companion.rules.kill_team.stats import has_right, modifiers
from companion.rules.kill_team.turning_point import begin_turning_point
from companion.rules.kill_team.vocabulary import WORDS, moment_of
from companion.rules.playing.light import is_light
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.panel import Span
from companion.rules.words import tr


def give_order(table: Table, piece: Piece, order: str, for_good: bool = False) -> None:
    """An order that is given `for_good` is no part of its next activation."""
    piece.set(
        stored.ORDER_BEFORE, None if for_good else piece.word(stored.ORDER_BEFORE, piece.word(stored.ORDER))
    )
    piece.set(stored.ORDER, order)


def take_turn(play: Play, piece: Piece, engage: bool = False, skip: str = "") -> None:
    """Make this the acting operative: activate it, or have it counteract if it is expended."""
    table = play.table
    if table.word(stored.ACTIVE) == piece.id:
        return
    if not table.count(stored.TURNING_POINT):
        begin_turning_point(play, None if is_light(table) else piece.seat)
    if piece.id not in table.words(stored.TOGETHER):
        end_activation(play)
        for each in table.pieces():
            each.set(stored.FREE_ACTIONS, None)
    elif piece.flag(stored.ACTIVATION_BEGUN):
        table.set(stored.ACTIVE, piece.id)
        return
    piece.set(stored.ACTIVATION_BEGUN, True)
    piece.set(stored.ACTIVATION_FOLLOWS, table.count(stored.KEEPS_TURN, -1) == piece.seat or None)
    table.set(stored.KEEPS_TURN, None)
    table.set(stored.STEP, "firefight")
    table.set(stored.ACTIVE, piece.id)
    table.set(stored.TURN, piece.seat)
    piece.set(stored.GUARD, None)
    if piece.flag(stored.EXPENDED):
        piece.set(stored.TURNING_POINT_COUNTERACTED, True)
        play.say(tr("{piece} counteracts.", piece=named(table, piece)))
        return
    if engage or has_right(table, piece, "only-engage"):
        give_order(table, piece, "engage")
    play.say(tr("{piece} activates on {order}.", piece=named(table, piece), order=order_name(piece)))
    moment = moment_of(table, piece, play, f"start.{piece.id}.")
    if _stopped(moment, "activation-start"):
        table.set(stored.ACTIVE, None)
        piece.set(stored.ORDER, piece.word(stored.ORDER_BEFORE, piece.word(stored.ORDER)))
        piece.set(stored.ACTIVATION_BEGUN, None)
        play.say(tr("{piece} stays ready.", piece=named(table, piece)))
        return
    for effect in table.end_effects(
        lambda e: e.on == piece.id and e.until in ("until-activated", "next-activation")
    ):
        if effect.until == "next-activation":
            table.begin_effect(replace(effect, until="activation"))
    table.end_effects(lambda e: e.until == "owner-activated" and e.data.get(effects.OWNER) == piece.id)
    firing.fire(moment, "activation-start", lambda h: _stops(h) or (h.book.id == skip and h.clause.may))


def _stops(held: Held) -> bool:
    return any(isinstance(op, ops.Prevent) for op in ops.walk(held.clause.do))


def _stopped(moment: Moment, window: str) -> bool:
    """The rules that can stop what is starting have their say before any other."""
    assert moment.play and moment.subject
    offers = len(moment.play.offers)
    rule = firing.fire(moment, window, lambda held: not _stops(held)).outcome.get("prevent")
    moment.play.wait_for_offers(offers)
    moment.subject.piece.set(stored.ACTION_STOPPED, rule)
    return bool(rule)


def called_off(play: Play, piece: Piece) -> bool:
    """Whether a rule has stopped the action that it was starting. If so, that is the end of it."""
    if rule := piece.word(stored.ACTION_STOPPED):
        play.label = tr("{rule} stops {piece}", rule=rule, piece=named(play.table, piece))
        play.say(f"{play.label}.")
        play.conclude(play.label)
        wind_up(play)
    return bool(rule)


def join(play: Play, piece: Piece) -> None:
    """Its activation may now be played in turns with the one that is open."""
    table = play.table
    if (acting := active(table)) and acting is not piece and not piece.flag(stored.EXPENDED):
        table.set(stored.TOGETHER, tuple(dict.fromkeys((*table.words(stored.TOGETHER), acting.id, piece.id))))
        play.say(tr("{piece} may act before {other} is done.", piece=named(table, piece), other=acting.name))


def end_own_activation(play: Play) -> None:
    """Any other that is open beside it goes on."""
    table, piece = play.table, active(play.table)
    others = [p for p in ready(table) if p.id in table.words(stored.TOGETHER) and p is not piece]
    if piece is None or not others:
        end_activation(play)
        return
    _expend(play, piece)
    table.end_effects(lambda effect: effect.until == "activation" and effect.on == piece.id)
    table.set(stored.TOGETHER, tuple(other.id for other in others))
    take_turn(play, others[0])
    play.select_next = others[0].id


def _expend(play: Play, piece: Piece) -> None:
    counteracts = piece.flag(stored.EXPENDED)
    moment = moment_of(play.table, piece, play, f"end.{piece.id}.")
    firing.fire(moment, "counteraction-end" if counteracts else "activation-end")
    if not counteracts:
        _count_down(play)
    piece.set(stored.EXPENDED, True)
    piece.set(stored.ORDER_BEFORE, None)


def end_activation(play: Play) -> None:
    table, piece = play.table, active(play.table)
    for each in table.pieces():
        if each is piece or (each.id in table.words(stored.TOGETHER) and not each.flag(stored.EXPENDED)):
            _expend(play, each)
    table.set(stored.TOGETHER, None)
    uses.end_period(WORDS, table, "activation")
    if piece is None:
        return
    table.set(stored.ACTIVE, None)
    table.end_effects(lambda effect: effect.until == "activation")
    other = 1 - piece.seat
    due = other if ready(table, other) or may_counteract(table, other) else piece.seat
    table.set(stored.TURN, table.count(stored.KEEPS_TURN, due))


def _count_down(play: Play) -> None:
    """Smoke lasts for a number of activations."""
    for effect in play.table.end_effects(lambda effect: stored.ACTIVATIONS_LEFT in effect.data):
        if isinstance(left := effect.data[stored.ACTIVATIONS_LEFT], int) and left > 1:
            play.table.begin_effect(replace(effect, data=effect.data | {stored.ACTIVATIONS_LEFT: left - 1}))
        else:
            play.say(tr("{rule}: the smoke clears.", rule=effect.name))


def perform(
    play: Play,
    piece: Piece,
    action: str,
    cost: int | None = None,
    needs_engage: bool = False,
    tags: tuple[str, ...] = (),
    weapon: Weapon | None = None,
) -> None:
    """Start an action and pay for it. One that breaks a rule is pointed out, and goes ahead."""
    if is_light(play.table):
        from companion.rules.kill_team.light import catch_up

        catch_up(play, piece, action, cost)
    table, how = play.table, footing(play.table, piece, action)
    needs_engage = needs_engage and needs_engage_for(table, piece, action)
    if how == "active" and action in ("shoot", "fight"):
        offer_help(play, piece, action)
    if problem := why_not_action(table, piece, action, cost, needs_engage, tags, weapon):
        play.warn(problem)
    price = cost_of(table, piece, action, cost)
    if (free := free_action(piece, action)) and not price and how != "ready":
        left = list(piece.words(stored.FREE_ACTIONS))
        left.remove(free)
        piece.set(stored.FREE_ACTIONS, tuple(left) or None)
        count_as_done(table, piece, action)
        _begun(play, piece, action, tags, 0)
        return
    if how == "guard":
        piece.set(stored.TURNING_POINT_COUNTERACTED, True)
        table.seats[piece.seat].set(stored.ACTIVATION_INTERRUPTED, True)
        play.say(tr("{piece} interrupts from Guard.", piece=named(table, piece)))
        return
    if how == "ready" and not is_light(table) and _out_of_turn(table, piece):
        play.note(tr("It was {player}'s turn to activate.", player=table.seats[1 - piece.seat].name))
    take_turn(play, piece, needs_engage)
    if piece.has(stored.ACTION_STOPPED):
        return
    if not wounds(piece) and not problem:
        play.warn(tr("It is incapacitated as it activates."))
    # An order that nobody has named yet follows from the first action that needs one.
    if needs_engage and how == "active" and piece.word(stored.ORDER) == "conceal" and not problem:
        give_order(table, piece, "engage")
        play.say(tr("{piece} is on Engage.", piece=named(table, piece)))
    piece.set(stored.GUARD, None)
    if how == "ready" and action in ("shoot", "fight"):
        offer_help(play, piece, action)
    piece.add(stored.ACTIVATION_AP, price := cost_of(table, piece, action, cost, play, weapon))
    piece.set(stored.ACTIVATION_PAID, (*piece.words(stored.ACTIVATION_PAID), action))
    count_as_done(table, piece, action)
    _begun(play, piece, action, tags, price)


def _begun(play: Play, piece: Piece, action: str, tags: tuple[str, ...], paid: int) -> None:
    piece.set(stored.ACTION_DEALT_BEFORE, piece.count(stored.DEALT))
    moment = replace(moment_of(play.table, piece, play, "begun."), action=action, tags=tags)
    if not _stopped(moment, "action-start"):
        firing.fire(moment, "action-start", _stops)
    elif moment.outcome["refund"]:
        piece.add(stored.ACTIVATION_AP, -paid)


def finish(play: Play, piece: Piece, action: str) -> None:
    dealt = piece.count(stored.DEALT) - piece.count(stored.ACTION_DEALT_BEFORE, piece.count(stored.DEALT))
    moment = replace(moment_of(play.table, piece, play, "done."), action=action, values={"dealt": dealt})
    firing.fire(moment, "action-end")


def offer_help(play: Play, piece: Piece, action: str, again: bool = False) -> None:
    """The rules of its activation that would make a difference to this attack, or allow it `again`."""
    table = play.table
    for held, moment in firing.candidates(moment_of(table, piece, play), "activation"):
        brought = _brought(held)
        if repeats(table, piece, action) and not repeats(table, piece, action, brought):
            does = tr("a second {action}", action=action_name(action))
        elif again:
            continue
        elif any(isinstance(op, ops.Ignore) and "Hit" in op.stats for op in brought):
            hampered = modifiers(moment_of(table, piece), windows.ATTACK).hampered("Hit")
            does = tr("ignore its injury") * (injured(piece) and hampered)
        else:
            does = firing.outcome(WORDS, [op for op in brought if _in_attack(op)])
        if does and firing.wanted(held, moment, does):
            firing.take(held, moment)


def _brought(held: Held) -> list[ops.Op]:
    """The standing operations that a clause puts in force on its subject."""
    applies = any(isinstance(op, ops.Apply) and op.on == "subject" for op in held.clause.do)
    return [op for clause in held.book.clauses if applies and clause.label for op in clause.do]


def _in_attack(op: ops.Op) -> bool:
    return any(word.topic == windows.ATTACK and "fighting" in word.roles for word in WORDS.words_of(op))


def _out_of_turn(table: Table, piece: Piece) -> bool:
    if piece.id in table.words(stored.TOGETHER):
        return False
    if acting := active(table):
        due = 1 - acting.seat
    else:
        due = table.count(
            stored.TURN if table.word(stored.STEP) == "firefight" else stored.INITIATIVE, piece.seat
        )
    return due != piece.seat and bool(ready(table, due))


def count_as_done(table: Table, piece: Piece, action: str) -> None:
    """A free action outside the operative's own activation does not count against it."""
    if table.word(stored.ACTIVE) == piece.id:
        piece.set(stored.ACTIVATION_DONE, (*piece.words(stored.ACTIVATION_DONE), action))


def wind_up(play: Play, counteraction_begun: bool = False) -> None:
    """After an action: a counteraction is over, and so is the activation of a casualty."""
    table = play.table
    fallen = {piece.id for piece in table.pieces() if not wounds(piece)}
    table.end_effects(lambda e: e.until in ("sequence", "action") or e.data.get(effects.OWNER) in fallen)
    for period in ("sequence", "action"):
        uses.end_period(WORDS, table, period)
    for piece in table.pieces():
        if piece.flag(stored.CARRYING) and not wounds(piece):
            piece.set(stored.CARRYING, None)
            play.say(tr("{piece} drops its marker.", piece=named(table, piece)))
    if acting := active(table):
        spent = acting.flag(stored.EXPENDED) and not counteraction_begun
        if (
            not wounds(acting)
            or acting.flag(stored.ACTIVATION_OVER)
            or (spent and not acting.words(stored.FREE_ACTIONS))
        ):
            end_own_activation(play)
            uses.end_period(WORDS, table, "action")
    if play.needs_a_look and play.lines and not play.verdict:
        play.current.title = play.current.title or (Span(play.label or play.lines[0].rstrip(".")),)
        play.conclude(play.lines[-1])
