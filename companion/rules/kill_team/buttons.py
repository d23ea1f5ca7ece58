"""What the selected operative can do, and each player's panel of rules."""

from companion.rules.kill_team import score, stored, uses
from companion.rules.kill_team.activation import (
    MOVES,
    action_name,
    cost_of,
    footing,
    inches,
    why_not_action,
)
from companion.rules.kill_team.arms import has_weapon
from companion.rules.kill_team.operative import Held, rules_of, team_rules, wounds
from companion.rules.kill_team.ploys import BY_OPERATIVE, BY_PLAYER, why_not_now
from companion.rules.playing.play import call
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.views import Button
from companion.rules.words import tr

_KEYS = {"shoot": "S", "fight": "F", "reposition": "R", "dash": "D", "charge": "C", "fall-back": "B"}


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
        return []
    how = footing(table, piece)
    group = tr("Counteract") if how == "counteract" else tr("Actions")
    marker = "place" if piece.flag(stored.CARRYING) else "pick-up"
    # The Strategy phase needs the room for gambits. Any of these actions ends it.
    firefight = table.word(stored.STEP) == "firefight"
    actions = ("shoot", "fight", *MOVES, *(marker, "mission") * firefight)
    buttons = [_action(table, piece, each, group) for each in actions]
    order = tr("To Engage") if piece.word(stored.ORDER) == "conceal" else tr("To Conceal")
    buttons.append(Button(order, call("order", piece=piece.id), "O", group=group))
    if how == "ready":
        hint = tr("Any action activates it too.")
        buttons.append(Button(tr("Activate"), call("activate", piece=piece.id), "A", hint=hint, group=group))
    if how == "counteract":
        buttons.append(Button(tr("Ready again"), call("ready", piece=piece.id), "X", group=group))
    else:
        hint = tr("It has had its activation.")
        buttons.append(Button(tr("Done"), call("expend", piece=piece.id), "X", hint=hint, group=group))
    own = {rule.id for rule in piece.unit.rules}
    for held in rules_of(table, piece):
        when = held.effect.when
        if (firefight and when in BY_OPERATIVE) or (when in BY_PLAYER and held.rule.id in own):
            buttons.append(rule_button(table, piece.seat, held, piece, tr("Rules")))
    return buttons


def _action(table: Table, piece: Piece, action: str, group: str) -> Button:
    cost, attack = cost_of(table, piece, action), action in ("shoot", "fight")
    why_not = why_not_action(table, piece, action, cost, action == "charge")
    if attack and not has_weapon(table, piece, "ranged" if action == "shoot" else "melee"):
        why_not = tr("It has no weapon for this.")
    details = [f'{inches(table, piece, action, piece.flag(stored.EXPENDED))}"'] if action in MOVES else []
    details += [f"{cost} AP"] * (cost != 1)
    details += [tr("from Guard")] * (footing(table, piece, action) == "guard")
    return Button(
        action_name(action),
        call(action, piece=piece.id) if attack else call("act", piece=piece.id, which=action),
        _KEYS.get(action, ""),
        ", ".join(details),
        why_not,
        f"{cost} AP. {_hints()[action]}",
        {"shoot": "crosshair", "fight": "swords"}.get(action, ""),
        group=group,
    )


def rule_button(table: Table, seat: int, held: Held, piece: Piece | None, group: str) -> Button:
    effect, rule = held.effect, held.rule
    on = any(e.data.get(stored.RULE) == rule.id for e in table.effects(piece.id if piece else str(seat)))
    why_not = "" if on or effect.when == "always" else why_not_now(table, seat, held, piece)
    details = [tr("in force") if on else uses.price(table, seat, held, piece)]
    details += [f'{effect.inches}"'] * bool(effect.inches)
    details += [tr("{n} left", n=_supplies(table, seat, held))] * bool(effect.supplies)
    details += [tr("not applied")] * (not rule.effect)
    return Button(
        held.name,
        call("use", piece=piece.id, rule=rule.id) if piece else call("use", seat=seat, rule=rule.id),
        detail=", ".join(filter(None, details)),
        why_not=why_not,
        hint=rule.text,
        on=on,
        group=group,
    )


def _supplies(table: Table, seat: int, held: Held) -> int:
    return sum(uses.supplies_left(table, seat, supply) for supply in set(held.effect.supplies))


def kind_name(kind: str) -> str:
    return {
        "technique": tr("Techniques"),
        "strategy-ploy": tr("Strategy ploys"),
        "firefight-ploy": tr("Firefight ploys"),
        "equipment": tr("Equipment"),
        "supply": tr("Equipment"),
        "killzone": tr("Killzone"),
    }.get(kind, tr("Team rules"))


def seat_buttons(table: Table, seat: int) -> list[Button]:
    player, buttons = table.seats[seat], []
    group = " · ".join(filter(None, (tr("Score"), player.word(stored.TAC_OP))))
    for op in ("crit", "tac"):
        name, now = score.op_names()[op], player.count(stored.SCORED[op])
        for step in (1, -1):
            if 0 <= now + step <= score.OP_CAP:
                scores = call("op", seat=seat, op=op, value=now + step)
                buttons.append(Button(f"{name} {step:+}", scores, group=group))
    fielded = {keyword.casefold() for piece in table.pieces(seat) for keyword in piece.unit.keywords}
    for held in team_rules(table, seat):
        keyword = held.effect.keyword
        if not keyword or keyword.casefold() in fielded:
            heading = " · ".join(filter(None, (kind_name(held.rule.kind), keyword.title())))
            buttons.append(rule_button(table, seat, held, None, heading))
    return buttons
