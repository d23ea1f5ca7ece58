"""Using a rule outside an attack: gambits, ploys, techniques, equipment and unique actions."""

from companion.rules.errors import CompanionError
from companion.rules.kill_team import stored, uses
from companion.rules.kill_team.actions import tell_move
from companion.rules.kill_team.activation import (
    action_name,
    footing,
    inches,
    order_is_settled,
    perform,
    take_turn,
    why_not_action,
    wind_up,
)
from companion.rules.kill_team.harm import rolled_damage, stun, wound
from companion.rules.kill_team.operative import (
    Held,
    has_keyword,
    is_in,
    named,
    rules_of,
    standing,
    team_rules,
    wounds,
)
from companion.rules.playing.play import Play, faces_from
from companion.rules.playing.table import Effect, Piece, Table
from companion.rules.showing.panel import Band, Option
from companion.rules.words import listed, slug, tr

BY_OPERATIVE = ("activation", "action", "move")
BY_PLAYER = ("start", "gambit", "any-time")


def why_not_now(table: Table, seat: int, held: Held, piece: Piece | None = None) -> str:
    """Without an operative, only what holds for the whole team."""
    effect, step = held.effect, table.word(stored.STEP)
    afresh = piece is None or table.word(stored.ACTIVE) != piece.id
    if problem := uses.why_not(table, seat, held, piece, afresh and effect.when in BY_OPERATIVE):
        return problem
    if effect.when == "gambit" and step != "gambit":
        return tr("only in the Gambit step")
    if effect.when == "any-time" and held.rule.kind == "firefight-ploy" and step != "firefight":
        return tr("only in the Firefight phase")
    if piece is None:
        able = any(has_keyword(each.unit, effect.keyword) for each in standing(table, seat))
        return (
            tr("no {keyword} is left", keyword=effect.keyword.title()) if effect.keyword and not able else ""
        )
    return _why_not_for(table, piece, held)


def _why_not_for(table: Table, piece: Piece, held: Held) -> str:
    effect = held.effect
    if not wounds(piece):
        return tr("It is incapacitated.")
    settled = order_is_settled(table, piece)
    needs = [state for state in effect.self_is if settled or state not in ("conceal", "engage")]
    if effect.when == "move" and not is_in(piece, needs):
        return tr("only on Conceal") if "conceal" in needs else tr("only while {state}", state=listed(needs))
    carried = {slug(weapon.name) for weapon in piece.unit.weapons}
    if effect.when == "move" and effect.weapons and not carried & set(map(slug, effect.weapons)):
        return tr("it has no weapon for this")
    if piece.flag(stored.EXPENDED) and (
        effect.when == "activation" or effect.guard or effect.lasts == "activation"
    ):
        return tr("only in its activation")
    if effect.when == "move":
        problems = (why_not_action(table, piece, move, None, move == "charge") for move in effect.moves)
        first = next(problems, "")
        return first if first and all(problems) else ""
    if effect.when == "action":
        return why_not_action(table, piece, _action_id(held), effect.ap, effect.guard)
    return ""


def _action_id(held: Held) -> str:
    return "shoot" if held.effect.guard else held.rule.id


def use(play: Play) -> None:
    table = play.table
    piece = play.piece if "piece" in play.args else None
    seat = piece.seat if piece else play.seat.index
    rules = rules_of(table, piece) if piece else team_rules(table, seat)
    held = next((each for each in rules if each.rule.id == play.args["rule"]), None)
    if held is None:
        raise CompanionError(tr("That rule is not in this battle."))
    effect = held.effect
    play.label = held.name
    play.section("{who}: {rule}", who=piece or table.seats[seat], rule=held.name)
    play.note(held.rule.text)
    if effect.when == "always":
        play.say(tr("{player} looks up {rule}.", player=table.seats[seat].name, rule=held.name))
        play.conclude(
            tr("The app applies this by itself") if held.rule.effect else tr("Not applied by the app")
        )
        return
    spent = (
        table.seats[seat].count(stored.USES["battle"].of(held.rule.id))
        and uses.uses_left(table, seat, held) == 0
    )
    if spent and play.offer(stored.TAKE_BACK, tr("Mark it unused"), tr("and refund its cost"), seat=seat):
        uses.take_back(play, seat, held)
        play.conclude(tr("It can be used again"))
        return
    if piece is None and effect.when in BY_OPERATIVE:
        able = [each for each in standing(table, seat) if held in rules_of(table, each)]
        acting = next((each.id for each in able if each.id == table.word(stored.ACTIVE)), "")
        piece = play.pick(stored.USER, tr("Who uses it?"), able, acting, seat) if able else None
    if problem := why_not_now(table, seat, held, piece):
        play.warn(f"{problem[0].upper()}{problem[1:].rstrip('.')}.")
    _carry_out(play, seat, held, piece)
    del play.current.warnings[1:]  # an action inside the rule finds the same fault again
    if effect.when not in (*BY_OPERATIVE, *BY_PLAYER):
        detail = tr("To have it applied, take it when it is offered beside the dice.")
        play.conclude(tr("Only mark it as used"), detail)
    else:
        play.at_once = not problem and not play.current.rows
        play.conclude(play.lines[-1], uses.price(table, seat, held, piece) * bool(problem))
    wind_up(play)


def _carry_out(play: Play, seat: int, held: Held, piece: Piece | None) -> None:
    table, effect = play.table, held.effect
    move = _start(play, piece, held) if piece and effect.when in BY_OPERATIVE else ""
    uses.spend(play, seat, held, piece)
    if not held.rule.effect:
        play.say(tr("The players apply it themselves."))
    if piece and move:
        tell_move(play, piece, move, effect.charge_bonus)
    elif effect.inches and effect.when in (*BY_PLAYER, "action"):
        play.say(tr('It reaches {n}".', n=effect.inches))
    if effect.when == "gambit" and table.word(stored.STEP) == "gambit":
        table.set(stored.TURN, 1 - seat)
        table.set(stored.PASSES, 0)
    if piece and effect.order:
        piece.set(stored.ORDER, effect.order)
        piece.set(stored.ACTIVATION_ORDER, True)
    if piece and effect.guard:
        piece.set(stored.GUARD, True)
    if effect.smoke:
        table.begin_effect(Effect(held.name, str(seat), "ready-step", data={stored.SMOKE: True}))
    if effect.cp_in_d3:
        _foresee(play, seat, held)
    if effect.damage and effect.when in (*BY_OPERATIVE, *BY_PLAYER):
        _damage(play, seat, held, piece)
    if effect.stun_on:
        _stun_around(play, seat, held)


def _start(play: Play, piece: Piece, held: Held) -> str:
    """Begin the activation or action that the rule is part of. Returns the move, if it is one."""
    table, effect = play.table, held.effect
    if effect.when == "activation":
        take_turn(play, piece)
        return ""
    if effect.when == "action":
        perform(play, piece, _action_id(held), effect.ap, effect.guard)
        return ""
    counteracts = footing(table, piece) == "counteract"
    options = [
        Option(
            move,
            action_name(move),
            f'{inches(table, piece, move, counteracts, effect.charge_bonus)}"',
            why_not_action(table, piece, move, None, move == "charge"),
        )
        for move in effect.moves or ("reposition",)
    ]
    usual = next((option.id for option in options if not option.why_not), options[0].id)
    move = play.choose(stored.MOVE, tr("Which move?"), options, usual, piece.seat)
    order = next((state for state in effect.self_is if state in ("conceal", "engage")), "")
    if order and not order_is_settled(table, piece):
        piece.set(stored.ORDER, order)
    perform(play, piece, move, needs_engage=move == "charge")
    if order:
        piece.set(stored.ACTIVATION_ORDER, True)
    return move


def _foresee(play: Play, seat: int, held: Held) -> None:
    player, cp = play.table.seats[seat], held.effect.cp_in_d3
    number = play.d3(stored.D3, held.name, seat)
    # A die that was put off is still honoured.
    player.add(
        stored.CP if number <= play.table.count(stored.TURNING_POINT) else stored.EXTRA_CP.of(number), cp
    )
    play.say(tr("{player} gains {cp} extra CP in turning point {n}.", player=player.name, cp=cp, n=number))


def _damage(play: Play, seat: int, held: Held, piece: Piece | None) -> None:
    among = standing(play.table, 1 - seat if piece else None)
    if not among or (
        piece and held.effect.when == "move" and play.offer(stored.SPARE, tr("Damage nobody"), seat=seat)
    ):
        return
    victim = play.pick(stored.TARGET, tr("Who takes {n} damage?", n=held.effect.damage), among, seat=seat)
    wound(play, victim, rolled_damage(play, stored.DAMAGE_DIE, held, seat), held.name, piece)


def _stun_around(play: Play, seat: int, held: Held) -> None:
    score = held.effect.stun_on
    rolled: list[str] = []
    among = standing(play.table, 1 - seat)
    while among:
        key = stored.FURTHER_TARGET.of(len(rolled)) if rolled else stored.TARGET
        victim = play.pick(key, tr("Who else is near it?") if rolled else tr("Who is the target?"), among)
        rolled.append(victim.id)
        bands = [Band(tr("stunned"), faces_from(score))]
        row = play.roll(stored.STUN_DIE.of(key), victim.name, 1, bands, seat=victim.seat, detail=f"{score}+")
        if row.at_least(score):
            stun(play, victim)
        else:
            play.say(tr("{piece} is not stunned.", piece=named(play.table, victim)))
        row.summary = tr("stunned") if row.at_least(score) else tr("unharmed")
        among = [each for each in standing(play.table) if each.id not in rolled]
        if not uses.another(
            play, stored.MORE.of(len(rolled)), tr("Another operative"), tr("near the target"), seat
        ):
            return
