"""Activations, counteractions and the actions in them. Any action starts the activation that it needs."""

from collections.abc import Sequence
from itertools import permutations
from typing import Literal

from msgspec.structs import replace

from companion.rules.kill_team import stored, uses
from companion.rules.kill_team.harm import wound
from companion.rules.kill_team.operative import in_force, modifiers, named, rules_of, standing, wounds
from companion.rules.kill_team.turning_point import begin_turning_point
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.words import tr

MOVES = ("reposition", "dash", "charge", "fall-back")
DASH, CHARGE_BONUS, COUNTERACTION_MOVE = 3, 2, 2
_BARRED_BY = {
    "reposition": ("charge", "fall-back"),
    "dash": ("charge",),
    "charge": ("reposition", "dash", "fall-back"),
    "fall-back": ("reposition", "charge"),
    "place": ("pick-up",),
}

Footing = Literal["active", "ready", "guard", "counteract"]


def action_name(action: str) -> str:
    return {
        "reposition": tr("Reposition"),
        "dash": tr("Dash"),
        "charge": tr("Charge"),
        "fall-back": tr("Fall Back"),
        "shoot": tr("Shoot"),
        "fight": tr("Fight"),
        "pick-up": tr("Pick Up Marker"),
        "place": tr("Place Marker"),
        "mission": tr("Mission action"),
    }.get(action, tr("This action"))


def order_name(piece: Piece) -> str:
    return tr("Conceal") if piece.word(stored.ORDER) == "conceal" else tr("Engage")


def order_is_settled(table: Table, piece: Piece) -> bool:
    """An order is free to choose until a player or a rule names it in the operative's activation."""
    return piece.flag(stored.EXPENDED) or (
        table.word(stored.ACTIVE) == piece.id and piece.flag(stored.ACTIVATION_ORDER)
    )


def active(table: Table) -> Piece | None:
    return table.find(table.word(stored.ACTIVE))


def ready(table: Table, seat: int | None = None) -> list[Piece]:
    return [piece for piece in standing(table, seat) if not piece.flag(stored.EXPENDED)]


def ap_left(table: Table, piece: Piece) -> int:
    return max(0, modifiers(table, piece).apl(piece.unit).value - piece.count(stored.ACTIVATION_AP))


def footing(table: Table, piece: Piece, action: str = "") -> Footing:
    """How an operative would come to act now."""
    if not piece.flag(stored.EXPENDED):
        return "active" if table.word(stored.ACTIVE) == piece.id else "ready"
    acting = active(table)
    interrupts = (acting and acting.seat != piece.seat) or why_not_counteract(table, piece)
    return (
        "guard" if piece.flag(stored.GUARD) and action in ("shoot", "fight") and interrupts else "counteract"
    )


def why_not_counteract(table: Table, piece: Piece) -> str:
    """The activation under way is taken as over, since the counteraction would end it."""
    waiting = {each.seat for each in ready(table) if each.id != table.word(stored.ACTIVE)}
    if piece.seat in waiting:
        return tr("It is expended, and cannot counteract while a friend is ready.")
    if not waiting:
        return tr("It is expended, and no enemy is left to activate.")
    if piece.flag(stored.TURNING_POINT_COUNTERACTED):
        return tr("It has had its counteraction this turning point.")
    return tr("It cannot counteract on a Conceal order.") if piece.word(stored.ORDER) == "conceal" else ""


def may_counteract(table: Table, seat: int) -> list[Piece]:
    if ready(table, seat):
        return []
    return [piece for piece in standing(table, seat) if not why_not_counteract(table, piece)]


def cost_of(table: Table, piece: Piece, action: str) -> int:
    cheaper = sum(action in held.effect.discount for held in in_force(table, piece))
    return max(0, (2 if action == "fall-back" else 1) - cheaper)


def inches(table: Table, piece: Piece, move: str, counteracts: bool, charge_bonus: int = CHARGE_BONUS) -> int:
    stat = modifiers(table, piece).move(piece.unit).value
    far = DASH if move == "dash" else stat + charge_bonus * (move == "charge")
    return min(far, COUNTERACTION_MOVE) if counteracts else far


def _may_repeat(table: Table, piece: Piece, done: Sequence[str]) -> bool:
    """Each rule doubles one of its actions, and nothing is done three times."""
    repeated = [action for action in set(done) if done.count(action) > 1 and action != "mission"]
    rights = [held.effect.twice for held in in_force(table, piece) if held.effect.twice]
    return all(done.count(action) == 2 for action in repeated) and any(
        all(action in right for action, right in zip(repeated, some, strict=True))
        for some in permutations(rights, len(repeated))
    )


def _repeats(table: Table, piece: Piece, action: str) -> bool:
    done = piece.words(stored.ACTIVATION_PAID)
    return action in piece.words(stored.ACTIVATION_DONE) and (
        action not in done or not _may_repeat(table, piece, (*done, action))
    )


def why_not_action(
    table: Table, piece: Piece, action: str, cost: int | None = None, needs_engage: bool = False
) -> str:
    how, done = footing(table, piece, action), piece.words(stored.ACTIVATION_DONE)
    cost = cost_of(table, piece, action) if cost is None else cost
    if not wounds(piece):
        return tr("It is incapacitated.")
    if how == "guard":
        once = table.seats[piece.seat].flag(stored.ACTIVATION_INTERRUPTED) and active(table)
        return tr("Only one guard may interrupt each activation.") if once else ""
    if how == "counteract":
        return why_not_counteract(table, piece) or (tr("A counteraction is one 1 AP action.") * (cost != 1))
    if action != "mission" and _repeats(table, piece, action):
        return tr("{action} has been done in this activation.", action=action_name(action))
    if barred := [earlier for earlier in done if earlier in _BARRED_BY.get(action, ())]:
        return tr("No {action} after {earlier}.", action=action_name(action), earlier=action_name(barred[0]))
    if action in MOVES and piece.word(stored.ACTIVATION_HEAVY, action) != action:
        return tr("No {action} after shooting a Heavy weapon.", action=action_name(action))
    if needs_engage and piece.word(stored.ORDER) == "conceal" and order_is_settled(table, piece):
        return tr("Not on a Conceal order.")
    if cost > (left := ap_left(table, piece)):
        return tr("It takes {cost} AP, and {left} is left.", cost=cost, left=left)
    return ""


def take_turn(play: Play, piece: Piece, engage: bool = False) -> None:
    """Make this the acting operative: activate it, or have it counteract if it is expended."""
    table = play.table
    if table.word(stored.ACTIVE) == piece.id:
        return
    if not table.count(stored.TURNING_POINT):
        begin_turning_point(play, piece.seat)
    end_activation(play)
    table.set(stored.STEP, "firefight")
    table.set(stored.ACTIVE, piece.id)
    table.set(stored.TURN, piece.seat)
    piece.set(stored.GUARD, None)
    if piece.flag(stored.EXPENDED):
        piece.set(stored.TURNING_POINT_COUNTERACTED, True)
        play.say(tr("{piece} counteracts.", piece=named(table, piece)))
        return
    if engage:
        piece.set(stored.ORDER, "engage")
    play.say(tr("{piece} activates on {order}.", piece=named(table, piece), order=order_name(piece)))
    for effect in table.end_effects(
        lambda e: e.on == piece.id and e.until in ("until-activated", "next-activation")
    ):
        if effect.until == "next-activation":
            table.begin_effect(replace(effect, until="activation"))
    for effect in table.effects(piece.id):
        if isinstance(damage := effect.data.get(stored.TOKEN_DAMAGE), int) and damage:
            wound(play, piece, damage, effect.name)


def end_activation(play: Play) -> None:
    table, piece = play.table, active(play.table)
    uses.forget_uses(table, "activation")
    if piece is None:
        return
    if not piece.flag(stored.EXPENDED):
        _count_down(play)
    piece.set(stored.EXPENDED, True)
    table.set(stored.ACTIVE, None)
    table.end_effects(lambda effect: effect.until == "activation")
    other = 1 - piece.seat
    table.set(stored.TURN, other if ready(table, other) or may_counteract(table, other) else piece.seat)


def _count_down(play: Play) -> None:
    """Smoke lasts for a number of activations."""
    for effect in play.table.end_effects(lambda effect: stored.ACTIVATIONS_LEFT in effect.data):
        if isinstance(left := effect.data[stored.ACTIVATIONS_LEFT], int) and left > 1:
            play.table.begin_effect(replace(effect, data=effect.data | {stored.ACTIVATIONS_LEFT: left - 1}))
        else:
            play.say(tr("{rule}: the smoke clears.", rule=effect.name))


def perform(
    play: Play, piece: Piece, action: str, cost: int | None = None, needs_engage: bool = False
) -> None:
    """Start an action and pay for it. One that breaks a rule is pointed out, and goes ahead."""
    table, how = play.table, footing(play.table, piece, action)
    if how == "active" and _repeats(table, piece, action) and action in ("shoot", "fight"):
        for held in rules_of(table, piece):
            if held.effect.when == "activation" and action in held.effect.twice:
                second = tr("a second {action}", action=action_name(action))
                uses.offered(play, stored.USE.of("", held.rule.id), piece, held, second)
    if problem := why_not_action(table, piece, action, cost, needs_engage):
        play.warn(problem)
    if how == "guard":
        piece.set(stored.TURNING_POINT_COUNTERACTED, True)
        table.seats[piece.seat].set(stored.ACTIVATION_INTERRUPTED, True)
        play.say(tr("{piece} interrupts from Guard.", piece=named(table, piece)))
        return
    if how == "ready" and _out_of_turn(table, piece):
        play.note(tr("It was {player}'s turn to activate.", player=table.seats[1 - piece.seat].name))
    take_turn(play, piece, needs_engage)
    if not wounds(piece) and not problem:
        play.warn(tr("It is incapacitated as it activates."))
    # An order that nobody has named yet follows from the first action that needs one.
    if needs_engage and how == "active" and piece.word(stored.ORDER) == "conceal" and not problem:
        piece.set(stored.ORDER, "engage")
        play.say(tr("{piece} is on Engage.", piece=named(table, piece)))
    piece.set(stored.GUARD, None)
    piece.add(stored.ACTIVATION_AP, cost_of(table, piece, action) if cost is None else cost)
    piece.set(stored.ACTIVATION_PAID, (*piece.words(stored.ACTIVATION_PAID), action))
    count_as_done(table, piece, action)


def _out_of_turn(table: Table, piece: Piece) -> bool:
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


def wind_up(play: Play) -> None:
    """After an action: a counteraction is over, and so is the activation of a casualty."""
    table = play.table
    for piece in table.pieces():
        if piece.flag(stored.CARRYING) and not wounds(piece):
            piece.set(stored.CARRYING, None)
            play.say(tr("{piece} drops its marker.", piece=named(table, piece)))
    if (acting := active(table)) and (acting.flag(stored.EXPENDED) or not wounds(acting)):
        end_activation(play)


def whose_turn(table: Table) -> int | None:
    """None once nobody is ready. A player with nothing to do is passed over."""
    if acting := active(table):
        return acting.seat
    if not ready(table):
        return None
    seat = table.count(stored.TURN)
    return seat if ready(table, seat) or may_counteract(table, seat) else 1 - seat
