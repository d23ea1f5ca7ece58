"""What the operations that change an operative mean in Kill Team."""

from msgspec.structs import replace

from companion.rules.building.force import Unit
from companion.rules.building.recruit import free_id
from companion.rules.effects import counters, uses
from companion.rules.effects import operations as ops
from companion.rules.effects import stored as effects
from companion.rules.effects.firing import fire
from companion.rules.effects.moment import Held, Moment, Party
from companion.rules.effects.running import Run
from companion.rules.effects.sources import seat_of
from companion.rules.effects.standing import standing
from companion.rules.kill_team import score, stored, windows
from companion.rules.kill_team.activation import count_as_done, end_activation, give_order, join
from companion.rules.kill_team.footing import MOVES, active, inches
from companion.rules.kill_team.harm import Harm, change, inflict, stun
from companion.rules.kill_team.operative import action_name, named, starting_wounds, wounds
from companion.rules.kill_team.vocabulary import OP_OF_KIND, WORDS, moment_of
from companion.rules.playing.table import Effect, Piece
from companion.rules.showing.panel import Option
from companion.rules.words import tr


def carry_out(run: Run, op: ops.Op) -> None:
    if isinstance(op, ops.Spawn):
        _spawn(run, op)
    elif isinstance(op, ops.Score):
        which, why = OP_OF_KIND.get(run.held.book.rule.kind, "crit"), f"{run.name}: {op.why}"
        gained = score.gain(run.play, run.held.seat, which, run.number(op.vp), why, op.most)
        run.moment.values["gained"] = gained
    elif isinstance(op, ops.Set) and op.state == "smoke":
        run.play.table.begin_effect(
            Effect(run.name, str(run.held.seat), "ready-step", data={stored.SMOKE: True})
        )
    elif isinstance(op, ops.Set) and op.state == "keeps-turn":
        run.play.table.set(stored.KEEPS_TURN, run.held.seat)
        run.play.say(tr("{rule}: {player} activates again.", rule=run.name, player=_player(run)))
    elif isinstance(op, ops.Set) and op.state == "passes-turn":
        end_activation(run.play)
        run.play.table.set(stored.TURN, 1 - run.held.seat)
        run.play.say(tr("{rule}: {player} skips an activation.", rule=run.name, player=_player(run)))
    elif isinstance(op, ops.Set) and op.state == "dearer":
        run.play.table.seats[1 - run.held.seat].set(effects.SURCHARGE.of(run.moment.action), 1)
        run.play.say(tr("{rule}: that ploy costs 1 CP more the next time.", rule=run.name))
    elif isinstance(op, ops.Set) and op.state == "tac-op-revealed":
        run.play.table.seats[1 - run.held.seat].set(stored.MUST_REVEAL, True)
    elif party := run.party(getattr(op, "on", "subject")):
        _on_operative(run, op, party)


def announce_ploy(held: Held, moment: Moment, paid: int) -> bool:
    """False if a rule stops it. It still counts as used."""
    values = {"times": uses.times_used(held, moment) - 1, "paid": paid}
    values |= {
        "firefight": held.book.rule.kind == "firefight-ploy",
        "command": held.book.id == "command-re-roll",
    }
    used = replace(
        moment_of(moment.table, None, moment.play, moment.key), seat=held.seat, action=held.book.id
    )
    if moment.play is None:
        return True
    offers = len(moment.play.offers)
    outcome = fire(replace(used, values=values), "ploy").outcome
    moment.play.wait_for_offers(offers)
    if stopper := outcome.get("prevent"):
        moment.table.seats[held.seat].add(stored.CP, paid * bool(outcome["refund"]))
        moment.play.say(tr("{rule} stops {ploy}.", rule=stopper, ploy=held.book.name))
    return not stopper


def _player(run: Run) -> str:
    return run.play.table.seats[run.held.seat].name


def _on_operative(run: Run, op: ops.Op, party: Party) -> None:
    play, piece = run.play, party.piece
    match op:
        case _ if run.held.clause.tags and not WORDS.reaches(play.table, run.held, piece):
            play.say(tr("{rule} does nothing to {piece}.", rule=run.name, piece=named(play.table, piece)))
        case ops.Damage() if wounds(piece):
            if (damage := run.number(op.amount, op.most)) > 0:
                inflict(play, party, damage, run.name, _culprit(run), run.within)
        case ops.Heal():
            _heal(run, op, piece)
        case ops.Set():
            _set(run, op.state, party)
        case ops.Free():
            _free(run, op, piece)
        case ops.Become():
            _become(run, op, piece)
        case ops.Revive() if not (wounds(piece) or piece.flag(stored.BANISHED)):
            _revive(run, op, piece)
        case ops.End() if op.what == "fight":
            piece.set(stored.ACTION_FIGHT_OVER, True)
        case ops.End() if op.what == "activation" and active(play.table) is piece:
            piece.set(stored.ACTIVATION_OVER, True)


def _culprit(run: Run) -> Party | None:
    """Whoever has the rule, or for a team's rule the friend that it is about."""
    held, moment = run.held, run.moment
    owner = held.owner if held.owner and held.owner.seat == held.seat else None
    for party in (moment.subject, moment.other):
        if party and party.piece.seat == held.seat and owner in (None, party.piece):
            return party
    return Party(owner) if owner else None


def _heal(run: Run, op: ops.Heal, piece: Piece) -> None:
    before = wounds(piece)
    healed = 0
    if 0 < before < starting_wounds(piece.unit):
        healed = max(0, min(run.number(op.amount, op.most), starting_wounds(piece.unit) - before))
    run.moment.values["healed"] = healed
    if healed:
        piece.add(stored.WOUNDS, healed)
        told = {"rule": run.name, "piece": named(run.play.table, piece), "change": change(piece, before)}
        run.play.say(tr("{rule}: {piece} heals {n} ({change}).", n=healed, **told))


def _set(run: Run, state: str, party: Party) -> None:
    play, piece = run.play, party.piece
    name = named(play.table, piece)
    if state in ("engage", "conceal"):
        give_order(play.table, piece, state, for_good=active(play.table) is not piece)
        piece.set(stored.ACTIVATION_ORDER, True)
        piece.set(stored.GUARD, None)
        order = tr("Conceal") if state == "conceal" else tr("Engage")
        play.say(tr("{piece} takes a {order} order.", piece=name, order=order))
    elif state in ("ready", "expended"):
        piece.set(stored.EXPENDED, state == "expended" or None)
        play.say(
            tr("{piece} is ready.", piece=name)
            if state == "ready"
            else tr("{piece} is expended.", piece=name)
        )
    elif state == "on-guard":
        piece.set(stored.GUARD, True)
    elif state in ("carrying", "empty-handed"):
        piece.set(stored.CARRYING, state == "carrying" or None)
    elif state == "banished":
        piece.set(stored.BANISHED, True)
    elif state == "joins":
        join(play, piece)
    elif state == "apl-restored":
        _restore_apl(run, piece)
    elif state == "cleansed":
        _cleanse(run, piece)
    elif state == "stunned":
        stun(play, piece)
    elif state == "counted-as-killed":
        piece.set(stored.COUNTS_AS_KILLED, True)
    elif state == "incapacitated" and wounds(piece):
        harm = Harm(play, party, _culprit(run), run.within, f"{run.within}by.")
        harm.write(wounds(piece))
        play.say(tr("{rule}: {piece} is incapacitated.", rule=run.name, piece=name))
        harm.follow()


def _restore_apl(run: Run, piece: Piece) -> None:
    table = run.play.table
    boons = standing(moment_of(table, piece), windows.APL)
    rules = {boon.held.book.id for boon in boons if isinstance(boon.op, ops.Modify)}
    table.end_effects(lambda e: e.on == piece.id and (e.stat == "APL" or e.data.get(effects.RULE) in rules))
    run.play.say(tr("{rule}: the changes to {piece}'s APL end.", rule=run.name, piece=named(table, piece)))


def _cleanse(run: Run, piece: Piece) -> None:
    """Of one effect or one kind of token that its enemy gave it."""
    table, enemy = run.play.table, 1 - piece.seat
    tokens = {
        counter.name: counter
        for counter in counters.shown(WORDS, table, enemy, "piece")
        if counters.count(WORDS, table, enemy, counter, piece)
    }
    lasting = (
        e.name for e in table.effects(piece.id) if seat_of(e) == enemy or (e.stat == "APL" and e.amount < 0)
    )
    if not (options := [Option(name, name) for name in dict.fromkeys((*tokens, *lasting))]):
        return
    name = run.play.choose(stored.CLEANSED.of(run.within), tr("Which one ends?"), options, seat=piece.seat)
    if name in tokens:
        counters.set_count(WORDS, table, enemy, tokens[name], piece, 0)
    else:
        table.end_effects(lambda effect: (effect.on, effect.name) == (piece.id, name))
    run.play.say(tr("{name} ends on {piece}.", name=name, piece=named(table, piece)))


def _free(run: Run, op: ops.Free, piece: Piece) -> None:
    """A move is made at once. Any other action waits on the operative until it is keyed."""
    play, table = run.play, run.play.table
    if not set(op.actions) <= set(MOVES):
        piece.set(stored.FREE_ACTIONS, (*piece.words(stored.FREE_ACTIONS), "|".join(op.actions)))
        what = "/".join(map(action_name, op.actions))
        play.say(tr("{piece} has a free {action}.", piece=named(table, piece), action=what))
        play.select_next = piece.id
        return
    if not wounds(piece):
        return
    other = run.moment.other
    usual = "dash" if "dash" in op.actions and other and not wounds(other.piece) else op.actions[0]
    options = [*(Option(move, action_name(move)) for move in op.actions), Option("stay", tr("It stays put"))]
    move = play.select(stored.FREE.of(run.moment.key, run.held.book.id), run.name, options, usual, "M")
    if move != "stay":
        again = move in piece.words(stored.ACTIVATION_DONE)
        count_as_done(table, piece, move)
        piece.set(stored.GUARD, None)
        far = inches(table, piece, move, piece.flag(stored.EXPENDED) and active(table) is piece)
        told = {"piece": named(table, piece), "move": action_name(move), "n": min(far, op.inches or far)}
        if again and not op.inches:
            play.say(tr('{piece} makes a free {move} with what is left of its {n}".', **told))
        else:
            play.say(tr('{piece} makes a free {move} of up to {n}".', **told))
        play.note(play.lines[-1])


def _reserve(run: Run, datacard: str) -> Unit | None:
    found = next(
        (u for u in run.play.table.seats[run.held.seat].force.reserves if u.datacard == datacard), None
    )
    if found is None:
        run.play.warn(
            tr("{rule}: this force has no datacard for that. Add the model by hand.", rule=run.name)
        )
    return found


def _become(run: Run, op: ops.Become, piece: Piece) -> None:
    if unit := _reserve(run, op.card):
        table, name, lost = (
            run.play.table,
            named(run.play.table, piece),
            starting_wounds(piece.unit) - wounds(piece),
        )
        table.swap(piece, replace(unit, id=piece.unit.id, nickname=piece.unit.nickname))
        piece.set(stored.WOUNDS, max(1, starting_wounds(unit) - lost))
        run.play.say(tr("{piece} becomes a {datacard}.", piece=name, datacard=unit.name))
        fire(moment_of(table, piece, run.play, run.within), "became")


def _spawn(run: Run, op: ops.Spawn) -> None:
    if unit := _reserve(run, op.card):
        table, seat = run.play.table, run.held.seat
        piece = table.place(seat, replace(unit, id=free_id(op.card, (p.unit.id for p in table.pieces(seat)))))
        piece.set(stored.WOUNDS, starting_wounds(unit))
        piece.set(stored.ORDER, "conceal")
        run.play.say(tr("{piece} joins {player}'s side.", piece=piece.name, player=_player(run)))
        run.with_picked(piece, op.then)


def _revive(run: Run, op: ops.Revive, piece: Piece) -> None:
    table = run.play.table
    back = max(1, min(starting_wounds(piece.unit), run.number(op.wounds)))
    table.end_effects(lambda effect: effect.on == piece.id)
    for mark in [mark for mark in piece.marks if mark.startswith("counter.")]:
        del piece.marks[mark]
    piece.set(stored.WOUNDS, back)
    piece.set(stored.ACTION_FALLEN, None)
    piece.set(stored.EXPENDED, None)
    run.play.say(tr("{rule}: {piece} returns on {n}.", rule=run.name, piece=named(table, piece), n=back))
