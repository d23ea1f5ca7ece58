"""Where an operative stands in the turning point: what it may do, at what cost, and how far it moves."""

from collections.abc import Sequence
from itertools import permutations
from typing import Literal

from msgspec.structs import replace

from companion.rules.building.force import Weapon
from companion.rules.effects import operations as ops
from companion.rules.effects import uses
from companion.rules.effects.moment import Moment, Party
from companion.rules.effects.standing import standing as in_force
from companion.rules.kill_team import stored, windows
from companion.rules.kill_team.operative import action_name, standing, wounds
from companion.rules.kill_team.stats import apl, has_right, modifiers
from companion.rules.kill_team.vocabulary import WORDS, moment_of
from companion.rules.playing.light import is_light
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

Footing = Literal["active", "ready", "guard", "counteract", "free"]


def order_name(piece: Piece) -> str:
    return tr("Conceal") if piece.word(stored.ORDER) == "conceal" else tr("Engage")


def order_is_settled(table: Table, piece: Piece) -> bool:
    """An order is free to choose until a player or a rule names it in the operative's activation."""
    return piece.flag(stored.EXPENDED) or (
        table.word(stored.ACTIVE) == piece.id and piece.flag(stored.ACTIVATION_ORDER)
    )


def is_acting(table: Table, piece: Piece) -> bool:
    return table.word(stored.ACTIVE) == piece.id or (
        piece.id in table.words(stored.TOGETHER) and piece.flag(stored.ACTIVATION_BEGUN)
    )


def active(table: Table) -> Piece | None:
    return table.find(table.word(stored.ACTIVE))


def ready(table: Table, seat: int | None = None) -> list[Piece]:
    return [piece for piece in standing(table, seat) if not piece.flag(stored.EXPENDED)]


def ap_left(table: Table, piece: Piece) -> int:
    return max(0, apl(table, piece).value - piece.count(stored.ACTIVATION_AP))


def free_action(piece: Piece, action: str) -> str:
    """The entry of its free actions that covers this one."""
    given = piece.words(stored.FREE_ACTIONS)
    return next((entry for entry in given if {action, "any"} & set(entry.split("|"))), "")


def footing(table: Table, piece: Piece, action: str = "") -> Footing:
    """How an operative would come to act now."""
    if action and free_action(piece, action) and table.word(stored.ACTIVE) != piece.id:
        return "free"
    if not piece.flag(stored.EXPENDED):
        return "active" if is_acting(table, piece) else "ready"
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
    begun = active(table) is piece and not piece.words(stored.ACTIVATION_PAID)
    if piece.flag(stored.TURNING_POINT_COUNTERACTED) and not begun:
        return tr("It has had its counteraction this turning point.")
    if rule := has_right(table, piece, "never-counteracts"):
        return tr("{rule}: it cannot do this.", rule=rule)
    if piece.word(stored.ORDER) == "conceal" and not has_right(table, piece, "counteract-concealed"):
        return tr("It cannot counteract on a Conceal order.")
    return ""


def may_counteract(table: Table, seat: int) -> list[Piece]:
    if ready(table, seat):
        return []
    return [piece for piece in standing(table, seat) if not why_not_counteract(table, piece)]


def cost_of(
    table: Table,
    piece: Piece,
    action: str,
    printed: int | None = None,
    play: Play | None = None,
    weapon: Weapon | None = None,
) -> int:
    """With `play`, a discount that has a limit is used up."""
    cost = (2 if action == "fall-back" else 1) if printed is None else printed
    if (free := free_action(piece, action)) and (cost <= 1 or free != "any"):
        return 0
    moment = replace(moment_of(table, piece, play), subject=WORDS.armed(table, piece, weapon))
    discounts = uses.discounts(moment, action)
    for boon in discounts if play else ():
        if boon.held.clause.limit.per:
            uses.tally(boon.held, moment)
    return uses.discounted(cost, discounts)


Changes = Sequence[tuple[str, ops.Modify]]


def inches(
    table: Table, piece: Piece, move: str, counteracts: bool, changes: Changes = (), assumed: str = ""
) -> int:
    now = modifiers(replace(moment_of(table, piece), assumed=assumed), windows.MOVE)

    def changed(figure: int, stat: str) -> int:
        return now.on(figure, stat, first=[each for each in changes if each[1].stat == stat]).value

    stat = now.move(piece.unit, [each for each in changes if each[1].stat == "Move"]).value
    far = (
        changed(DASH, "Dash")
        if move == "dash"
        else stat
        + changed(CHARGE_BONUS, "Charge") * (move == "charge")
        + changed(0, "Reposition") * (move == "reposition")
    )
    return max(0, min(far, COUNTERACTION_MOVE) if counteracts else far)


def other_distances(table: Table, piece: Piece, move: str, counteracts: bool, changes: Changes = ()) -> str:
    """What only the table can tell is not asked for a move: both distances are given."""
    moment = moment_of(table, piece)
    in_force(moment, windows.MOVE)
    usual = inches(table, piece, move, counteracts, changes) if moment.questions else 0
    far = {q: inches(table, piece, move, counteracts, changes, q) for q in moment.questions}
    return ", ".join(f'{question}: {n}"' for question, n in far.items() if n != usual)


def needs_engage_for(table: Table, piece: Piece, action: str) -> bool:
    return not (action in ("charge", "shoot") and has_right(table, piece, f"{action}-concealed"))


def barred_by_rule(table: Table, piece: Piece, *names: str) -> str:
    moment = Moment(
        WORDS, table, Party(piece, states={"counteracting": footing(table, piece, names[0]) == "counteract"})
    )
    for boon in in_force(moment, windows.ACTIONS):
        if isinstance(boon.op, ops.Forbid) and set(names).isdisjoint(boon.op.actions) == boon.op.but:
            return tr("{rule}: it cannot do this.", rule=boon.name)
    return ""


def _may_repeat(table: Table, piece: Piece, done: Sequence[str], more: Sequence[ops.Op] = ()) -> bool:
    """Each rule doubles one of its actions, and nothing is done three times."""
    repeated = [action for action in set(done) if done.count(action) > 1 and action != "mission"]
    held = [boon.op for boon in in_force(moment_of(table, piece), windows.ACTIONS)]
    rights = [op.actions for op in (*held, *more) if isinstance(op, ops.Twice)]
    return all(done.count(action) == 2 for action in repeated) and any(
        all(action in right for action, right in zip(repeated, some, strict=True))
        for some in permutations(rights, len(repeated))
    )


def repeats(table: Table, piece: Piece, action: str, more: Sequence[ops.Op] = ()) -> bool:
    done = piece.words(stored.ACTIVATION_PAID)
    return action in piece.words(stored.ACTIVATION_DONE) and (
        action not in done or not _may_repeat(table, piece, (*done, action), more)
    )


def why_not_action(
    table: Table,
    piece: Piece,
    action: str,
    cost: int | None = None,
    needs_engage: bool = False,
    tags: tuple[str, ...] = (),
    weapon: Weapon | None = None,
) -> str:
    how, done = footing(table, piece, action), piece.words(stored.ACTIVATION_DONE)
    cost = cost_of(table, piece, action, cost, weapon=weapon)
    needs_engage = needs_engage and needs_engage_for(table, piece, action)
    if how == "free":
        return tr("Not while on a Conceal order.") * (needs_engage and piece.word(stored.ORDER) == "conceal")
    if not wounds(piece):
        return tr("It is incapacitated.")
    if barred_by := barred_by_rule(table, piece, action, *tags):
        return barred_by
    if is_light(table):
        rule = has_right(table, piece, "only-conceal") if needs_engage else ""
        return tr("{rule}: it cannot do this.", rule=rule) if rule else ""
    if how == "guard":
        once = table.seats[piece.seat].flag(stored.ACTIVATION_INTERRUPTED) and active(table)
        return tr("Only one guard may interrupt each activation.") if once else ""
    if how == "counteract" and not free_action(piece, action):
        concealed = tr("Not while on a Conceal order.") * (
            needs_engage and piece.word(stored.ORDER) == "conceal"
        )
        return (
            why_not_counteract(table, piece)
            or concealed
            or tr("A counteraction is one 1 AP action.") * (cost > 1)
        )
    if action != "mission" and repeats(table, piece, action):
        return tr("{action} has been done in this activation.", action=action_name(action))
    barred = [earlier for earlier in done if earlier in _BARRED_BY.get(action, ())]
    if barred and not has_right(table, piece, "mixed-moves"):
        return tr("No {action} after {earlier}.", action=action_name(action), earlier=action_name(barred[0]))
    if action in MOVES and piece.word(stored.ACTIVATION_HEAVY, action) != action:
        return tr("No {action} after shooting a Heavy weapon.", action=action_name(action))
    if needs_engage and piece.word(stored.ORDER) == "conceal" and order_is_settled(table, piece):
        return tr("Not while on a Conceal order.")
    if needs_engage and (rule := has_right(table, piece, "only-conceal")):
        return tr("{rule}: it cannot do this.", rule=rule)
    if cost > (left := ap_left(table, piece)):
        return tr("It takes {cost} AP, and {left} is left.", cost=cost, left=left)
    return ""


def whose_turn(table: Table) -> int | None:
    """None once nobody is ready. A player with nothing to do is passed over."""
    if acting := active(table):
        return acting.seat
    if not ready(table):
        return None
    seat = table.count(stored.TURN)
    return seat if ready(table, seat) or may_counteract(table, seat) else 1 - seat
