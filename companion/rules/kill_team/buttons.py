"""What the selected operative can do, and each player's panel of rules."""

from msgspec.structs import replace

from companion.rules.effects import counters, uses
from companion.rules.effects import operations as ops
from companion.rules.effects import stored as effects
from companion.rules.effects.clauses import Book
from companion.rules.effects.matching import is_kind, why_not
from companion.rules.effects.moment import Held
from companion.rules.effects.sources import team_of
from companion.rules.kill_team import missions, score, stored
from companion.rules.kill_team.arms import has_weapon, weapons_of
from companion.rules.kill_team.footing import (
    MOVES,
    active,
    cost_of,
    footing,
    inches,
    other_distances,
    why_not_action,
)
from companion.rules.kill_team.joint_ops import app_seat
from companion.rules.kill_team.operative import action_name, weapon_rules, wounds
from companion.rules.kill_team.ploys import Use, by_operative, by_player, first_use, why_not_now
from companion.rules.kill_team.vocabulary import OP_OF_KIND, WORDS, moment_of
from companion.rules.playing.light import is_light
from companion.rules.playing.play import call
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.views import Button
from companion.rules.words import tr

_KEYS = {"reposition": "R", "dash": "D", "fall-back": "B"}


def _hints() -> dict[str, str]:
    return {
        "shoot": tr("Not while in an enemy's control range."),
        "fight": tr("Against an enemy in its control range."),
        "reposition": tr("Not from or into an enemy's control range."),
        "dash": tr("No climbing. Not from or into an enemy's control range."),
        "charge": tr("It must start outside enemy control range and end inside it."),
        "fall-back": tr("It must start inside enemy control range and end outside it."),
        "pick-up": tr("A marker that it controls. Not while in an enemy's control range."),
        "place": tr("Anywhere in its control range."),
        "mission": tr("Any other action for 1 AP."),
    }


def piece_buttons(table: Table, piece: Piece) -> list[Button]:
    if not wounds(piece):
        last = {action for entry in piece.words(stored.FREE_ACTIONS) for action in entry.split("|")}
        return [_action(table, piece, each, tr("Actions")) for each in ("shoot", "fight") if each in last]
    how = footing(table, piece)
    group = tr("Counteract") if how == "counteract" else tr("Actions")
    marker = "place" if piece.flag(stored.CARRYING) else "pick-up"
    # The Strategy phase needs the room for gambits. Any of these actions ends it.
    firefight = table.word(stored.STEP) == "firefight" or is_light(table)
    actions = ("shoot", "fight", *MOVES, *(marker, "mission") * firefight)
    buttons = [_action(table, piece, each, group) for each in actions]
    order = tr("To Engage") if piece.word(stored.ORDER) == "conceal" else tr("To Conceal")
    if piece.seat == app_seat(table):
        hint = tr("It takes the first action on its list that it can.")
        buttons.insert(
            0, Button(tr("Its next step"), call("behave", piece=piece.id), hint=hint, on=True, group=group)
        )
    buttons.append(Button(order, call("order", piece=piece.id), "O", group=group))
    if how == "ready":
        hint = tr("Any action activates it too.")
        buttons.append(Button(tr("Activate"), call("activate", piece=piece.id), "A", hint=hint, group=group))
    if how == "counteract":
        buttons.append(Button(tr("Ready again"), call("ready", piece=piece.id), "X", group=group))
    else:
        hint = tr("It has had its activation.")
        buttons.append(Button(tr("Done"), call("expend", piece=piece.id), "X", hint=hint, group=group))
    able = [*(by_operative(table, piece) if firefight else ()), *by_player(table, piece.seat)]
    for use in able:
        window, foreign = use.held.clause.on, use.held.seat != piece.seat
        if use.held.book.rule.kind in OP_OF_KIND:
            # An op has a clause for each price of an action. Only those that it allows now are shown.
            if use.piece is piece and not why_not(use.held, use.moment, use.held.clause.if_, asking=False):
                label = use.held.clause.title or use.held.name
                buttons.append(replace(rule_button(use, tr("Mission")), label=label))
        elif use.piece is piece and (window != "counteraction" or how == "counteract" or is_light(table)):
            heading = (
                tr("{player}'s rules", player=table.seats[use.held.seat].name) if foreign else tr("Rules")
            )
            button = rule_button(use, heading)
            # An enemy's answer to this operative is shown only while it can be given.
            buttons += [button] * (not foreign or (active(table) is piece and not button.why_not))
    return buttons + counters.buttons(WORDS, table, piece)


def _action(table: Table, piece: Piece, action: str, group: str) -> Button:
    cost, attack = cost_of(table, piece, action), action in ("shoot", "fight")
    guns = weapons_of(table, piece, "ranged") if action == "shoot" else []
    loud = action == "shoot" and all(r.id != "silent" for w in guns for r in weapon_rules(piece.unit, w)[0])
    why_not = why_not_action(table, piece, action, None, loud or action == "charge")
    if attack and not has_weapon(table, piece, "ranged" if action == "shoot" else "melee"):
        why_not = tr("It has no weapon for this.")
    details = [f'{inches(table, piece, action, piece.flag(stored.EXPENDED))}"'] if action in MOVES else []
    others = other_distances(table, piece, action, piece.flag(stored.EXPENDED)) if action in MOVES else ""
    details += [f"{cost} AP"] * (cost != 1)
    details += [tr("from Guard")] * (footing(table, piece, action) == "guard")
    return Button(
        action_name(action),
        call(action, piece=piece.id) if attack else call("act", piece=piece.id, which=action),
        _KEYS.get(action, ""),
        ", ".join(details),
        why_not,
        f"{cost} AP. {_hints()[action]} {others}".strip(),
        {"shoot": "crosshair", "fight": "swords"}.get(action, ""),
        group=group,
    )


def rule_button(use: Use, group: str) -> Button:
    held, table = use.held, use.moment.table
    bearers = (use.piece.id if use.piece else "", str(held.seat))
    on = any(e.data.get(effects.RULE) == held.book.id and e.on in bearers for e in table.effects())
    on = on and held.clause.on != "action" and not held.clause.label
    details = (
        [tr("in force")]
        if on
        else [f"{held.clause.cost['ap']} AP" if held.clause.on == "action" else "", use.price]
    )
    return Button(
        held.name,
        use.call,
        detail=", ".join(filter(None, (*details, _status(held.book)))),
        why_not="" if on else why_not_now(use),
        hint=" ".join(
            filter(None, (held.book.rule.told, held.clause.provided and f"({held.clause.provided})"))
        ),
        on=on,
        group=group,
    )


def _status(book: Book) -> str:
    return {"not-applied": tr("not applied"), "partly": tr("partly applied")}.get(book.status, "")


def _standing_button(table: Table, seat: int, book: Book, group: str) -> Button:
    moment = moment_of(table, None)
    lent = [
        Held(book, n, seat)
        for n, c in enumerate(book.clauses)
        if any(isinstance(op, ops.Grant) for op in c.do)
    ]
    left = [n for held in lent if (n := uses.uses_left(held, moment)) is not None]
    details = [tr("{n} left", n=sum(left))] * bool(left) + [_status(book)]
    looks = call("use", seat=seat, rule=book.id)
    return Button(book.name, looks, detail=", ".join(filter(None, details)), hint=book.rule.told, group=group)


def kind_name(kind: str) -> str:
    return {
        "technique": tr("Techniques"),
        "strategy-ploy": tr("Strategy ploys"),
        "firefight-ploy": tr("Firefight ploys"),
        "equipment": tr("Equipment"),
        "supply": tr("Equipment"),
        "killzone": tr("Killzone"),
        "crit-op": tr("Ops"),
        "tac-op": tr("Ops"),
    }.get(kind, tr("Team rules"))


def seat_buttons(table: Table, seat: int) -> list[Button]:
    player, buttons = table.seats[seat], []
    group = " · ".join(filter(None, (tr("Score"), player.word(stored.TAC_OP))))
    scored = app_seat(table) is None
    buttons += missions.seat_buttons(table, seat, group) * scored
    for op, name in score.op_names().items() if scored else ():
        now = score.points(table, seat)[op]
        for step in (1, -1):
            if 0 <= now + step <= score.OP_CAP:
                scores = call("op", seat=seat, op=op, value=now + step)
                buttons.append(Button(f"{name} {step:+}", scores, group=group))
    units = [piece.unit for piece in table.pieces(seat)]
    for book in team_of(WORDS, table, seat).books:
        use = None if book.rule.kind in OP_OF_KIND else first_use(table, seat, book)
        who = use.held.clause.if_.subject if use else None
        if who is None or who.side in ("enemy", "any") or any(is_kind(unit, who) for unit in units):
            keyword = " or ".join(who.keyword).title() if who and book.rule.kind == "technique" else ""
            heading = " · ".join(filter(None, (kind_name(book.rule.kind), keyword)))
            buttons.append(rule_button(use, heading) if use else _standing_button(table, seat, book, heading))
    return buttons
