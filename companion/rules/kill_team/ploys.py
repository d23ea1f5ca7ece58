"""Using a rule outside an attack: gambits, ploys, techniques, equipment and unique actions."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.effects import firing, uses
from companion.rules.effects import operations as ops
from companion.rules.effects.at_hand import terms
from companion.rules.effects.clauses import Book
from companion.rules.effects.conditions import each
from companion.rules.effects.matching import about, is_kind, why_not
from companion.rules.effects.moment import Held, Moment, Party
from companion.rules.effects.sources import sources, whole_team
from companion.rules.errors import CompanionError
from companion.rules.kill_team import arms, stored
from companion.rules.kill_team.actions import tell_move
from companion.rules.kill_team.activation import called_off, finish, give_order, perform, take_turn, wind_up
from companion.rules.kill_team.footing import (
    MOVES,
    active,
    cost_of,
    footing,
    free_action,
    inches,
    order_is_settled,
    why_not_action,
    why_not_counteract,
)
from companion.rules.kill_team.operative import action_name, standing, wounds
from companion.rules.kill_team.vocabulary import WORDS, moment_of
from companion.rules.kill_team.windows import LATE
from companion.rules.playing.light import guesses_turns, if_tracked, is_light
from companion.rules.playing.play import Call, Play, call
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.panel import Option
from companion.rules.words import tr

BY_OPERATIVE = ("action", "move", "activation", "counteraction", *LATE)
ATTACKS = ("shoot", "fight")
BY_PLAYER = ("start", "gambit", "any-time")


class Use(Struct, frozen=True):
    """A clause that a button starts."""

    held: Held
    moment: Moment
    grant: Held | None = None  # the clause that lends it, whose uses it takes

    @property
    def piece(self) -> Piece | None:
        return self.moment.subject.piece if self.moment.subject else None

    @property
    def call(self) -> Call:
        held, piece = self.held, self.piece
        args: dict[str, object] = {"piece": piece.id} if piece else {"seat": held.seat}
        args |= {"clause": held.index} if held.index else {}
        args |= {"seat": held.seat} if piece and piece.seat != held.seat else {}
        return call("use", rule=held.book.id, **args)

    @property
    def price(self) -> str:
        prices = (terms(held, self.moment) for held in (self.held, self.grant) if held)
        return ", ".join(filter(None, prices))


def by_operative(table: Table, piece: Piece, play: Play | None = None) -> Iterator[Use]:
    """All that is about this operative, its enemy's rules too."""
    seen = set()
    for window in BY_OPERATIVE:
        moment = moment_of(table, piece, play)
        for held in sources(moment, window):
            which = (held.seat, held.book.id, held.index)
            if held.clause.may and which not in seen and about(held, moment):
                seen.add(which)
                yield Use(held, _in_context(held, moment, piece))
    team = whole_team(WORDS, table, piece.seat)
    for name, boon in arms.grants(table, piece).items():
        if isinstance(boon.op, ops.Grant) and boon.op.lent and (book := team.by_id.get(name)):
            for n, clause in enumerate(book.clauses):
                if clause.on == "action" and (piece.seat, book.id, n) not in seen:
                    yield Use(Held(book, n, piece.seat, piece), moment_of(table, piece, play), boon.held)


def _in_context(held: Held, moment: Moment, piece: Piece) -> Moment:
    """A rule that is taken late is about the operative's last action, or else any that it could be about."""
    condition, done = held.clause.if_, piece.words(stored.ACTIVATION_DONE)
    wanted = each(condition.action)
    action = next((a for a in reversed(done) if not wanted or a in wanted), wanted[0] if wanted else "")
    party, roles = Party(piece), each(condition.subject.role) if condition.subject else ()
    if roles:
        party.role = (
            "shooting" if done[-1:] == ("shoot",) else "fighting" if "fighting" in roles else roles[0]
        )
    if not order_is_settled(moment.table, piece) and condition.subject:
        party.states = {order: True for order in ("engage", "conceal") if order in condition.subject.is_}
    if held.clause.on == "kill":
        used = WORDS.used(moment.table, piece, False)
        party = replace(
            WORDS.armed(moment.table, piece, used[-1] if used else None, party.role), states=party.states
        )
    victim = moment.table.find(piece.word(stored.ACTIVATION_VICTIM))
    other = Party(victim) if victim and held.clause.on == "kill" else None
    return replace(
        moment, subject=party, other=other, action=action, loose=bool(WORDS.windows[held.clause.on].values)
    )


def by_player(
    table: Table, seat: int, windows: tuple[str, ...] = BY_PLAYER, play: Play | None = None
) -> Iterator[Use]:
    moment = replace(moment_of(table, None, play), seat=seat)
    for window in windows:
        for held in sources(moment, window):
            if held.seat == seat and (now := about(held, moment)):
                yield Use(held, now)


def why_not_now(use: Use) -> str:
    held, piece, table = use.held, use.piece, use.moment.table
    window, step = held.clause.on, table.word(stored.STEP)
    afresh = window in BY_OPERATIVE and (piece is None or table.word(stored.ACTIVE) != piece.id)
    for paid in filter(None, (held, use.grant)):
        if problem := uses.why_not(paid, use.moment, afresh):
            return problem
    if window == "gambit" and step != "gambit" and not guesses_turns(table):
        return tr("only in the Gambit step")
    if window == "any-time" and held.book.rule.kind == "firefight-ploy" and step != "firefight":
        return if_tracked(table, tr("only in the Firefight phase"))
    if window in BY_PLAYER:
        return why_not(held, use.moment, held.clause.if_, asking=False)
    if piece is None:
        who = held.clause.if_.subject
        able = (
            who is None
            or who.side == "enemy"
            or any(is_kind(p.unit, who) for p in standing(table, held.seat))
        )
        return "" if able or not who else tr("no {keyword} is left", keyword=" or ".join(who.keyword).title())
    return _why_not_for(use, piece) or why_not(held, use.moment, held.clause.if_, asking=False)


def _why_not_for(use: Use, piece: Piece) -> str:
    clause, table = use.held.clause, use.moment.table
    if not (wounds(piece) or free_action(piece, _action_id(use.held))):
        return tr("It is incapacitated.")
    if clause.on == "kill":
        return "" if use.moment.other else tr("only after a kill")
    if is_light(table) and clause.on not in ("move", "action") and use.moment.action not in ATTACKS:
        return ""
    if clause.on == "counteraction":
        return (
            why_not_counteract(table, piece) if piece.flag(stored.EXPENDED) else tr("only as it counteracts")
        )
    if piece.flag(stored.EXPENDED) and clause.on in ("activation", "activation-start"):
        return tr("only in its activation")
    if clause.on == "activation-start" and piece.words(stored.ACTIVATION_DONE):
        return tr("only as it activates")
    if clause.on in ("action-start", "action-end") and use.moment.action not in piece.words(
        stored.ACTIVATION_DONE
    ):
        return tr("only with {action}", action=action_name(use.moment.action or "any"))
    if clause.on == "move":
        problems = [option.why_not for option in _moves(use, piece)]
        return problems[0] if all(problems) else ""
    if clause.on == "action":
        engage = bool(clause.if_.subject and "engage" in clause.if_.subject.is_)
        return why_not_action(table, piece, _action_id(use.held), clause.cost["ap"], engage, clause.tags)
    return ""


def _action_id(held: Held) -> str:
    return held.clause.counts_as or held.book.id


def _moves(use: Use, piece: Piece) -> list[Option]:
    """A move that was keyed already is the one that the rule changes."""
    table, done = use.moment.table, piece.words(stored.ACTIVATION_DONE)
    counteracts = footing(table, piece) == "counteract"
    moves = sorted(each(use.held.clause.if_.action) or MOVES, key=lambda move: move not in done[-1:])
    # A distance that is rolled is not known until the rule is used.
    changes = [op for op in use.held.clause.do if isinstance(op, ops.Modify) and isinstance(op.by, int)]
    return [
        Option(
            move,
            action_name(move),
            f'{inches(table, piece, move, counteracts, [(use.held.name, op) for op in changes])}"',
            "" if move in done else why_not_action(table, piece, move, None, move == "charge"),
        )
        for move in moves
    ]


def first_use(table: Table, seat: int, book: Book) -> Use | None:
    """What a team's rule does from its player's panel. None for one that needs no button."""
    moment = replace(moment_of(table, None), seat=seat)
    chosen = [n for n, clause in enumerate(book.clauses) if clause.may and not clause.label]
    return Use(Held(book, chosen[0], seat), moment) if chosen else None


def _find(play: Play, seat: int, piece: Piece | None) -> Use | None:
    table, rule, index = play.table, play.args["rule"], play.args.get("clause")
    able = [*(by_operative(table, piece, play) if piece else ()), *by_player(table, seat, play=play)]
    named = [
        use
        for use in able
        if (use.held.book.id, use.held.seat) == (rule, seat) and index in (None, use.held.index)
        if piece is None or use.piece in (None, piece)
    ]
    return min(named, key=lambda use: use.held.index, default=None)


def use(play: Play) -> None:
    table = play.table
    piece = play.piece if "piece" in play.args else None
    seat = play.seat.index if piece is None or "seat" in play.args else piece.seat
    book = whole_team(WORDS, table, seat).by_id.get(play.args["rule"])
    if book is None or not WORDS.in_play(table.seats[seat], book.rule):
        raise CompanionError(tr("That rule is not in this battle."))
    play.label = book.name
    play.section("{who}: {rule}", who=piece or table.seats[seat], rule=book.name)
    play.note(book.rule.told)
    found = _find(play, seat, piece) or first_use(table, seat, book)
    if found is None:
        _look_up(play, seat, book)
        return
    found = replace(found, moment=replace(found.moment, play=play))
    held = found.held
    spent = uses.times_used(held, found.moment) and uses.uses_left(held, found.moment) == 0
    if spent and play.offer(stored.TAKE_BACK, tr("Mark it unused"), tr("and refund its cost"), seat=seat):
        uses.take_back(held, found.moment)
        play.say(tr("{player} takes back a use of {rule}.", player=table.seats[seat].name, rule=book.name))
        play.conclude(tr("It can be used again"))
        return
    if found.piece is None and held.clause.on in BY_OPERATIVE:
        able = [each for each in standing(table) if _find(play, seat, each)]
        acting = next((each.id for each in able if each is active(table)), "")
        found = (
            able and _find(play, seat, play.pick(stored.USER, tr("Who uses it?"), able, acting, seat))
        ) or found
    if problem := why_not_now(found):
        play.warn(f"{problem[0].upper()}{problem[1:].rstrip('.')}.")
    if found.held.clause.on in BY_PLAYER or found.piece:
        _carry_out(play, found)
        del play.current.warnings[1 if problem else None :]  # an action inside the rule finds the same fault
        play.at_once = not problem and not play.current.rows
        play.conclude(play.lines[-1], found.price * bool(problem))
    else:
        uses.spend(held, found.moment)
        play.conclude(
            tr("Only mark it as used"), tr("To have it applied, take it when it is offered beside the dice.")
        )
    wind_up(play, held.clause.on == "counteraction")


def _look_up(play: Play, seat: int, book: Book) -> None:
    play.say(tr("{player} looks up {rule}.", player=play.table.seats[seat].name, rule=book.name))
    verdicts = {"applied": tr("The app applies this by itself"), "table": tr("This is played on the table")}
    usual = tr("Partly applied by the app") if book.status == "partly" else tr("Not applied by the app")
    play.conclude(verdicts.get(book.status, usual), book.left)


def _carry_out(play: Play, use: Use) -> None:
    table, held, piece = play.table, use.held, use.piece
    clause, moment, action = held.clause, replace(use.moment, loose=False), ""
    if is_light(table):
        from companion.rules.kill_team import light

        if clause.on == "gambit":
            light.reach_gambits(play)
        elif piece and clause.on in ("activation", "activation-start"):
            light.catch_up(play, piece)
    if piece and clause.on in BY_OPERATIVE:
        action = _start(play, use, piece)
        if called_off(play, piece):
            return
        moment.action = action or moment.action
        moment.subject = moment.subject and replace(moment.subject, states={})
    if (
        clause.on == "kill"
        and moment.other is None
        and any(getattr(op, "on", "") == "other" for op in clause.do)
    ):
        moment.other = Party(
            play.pick(stored.OTHER, tr("Who was incapacitated?"), table.pieces(1 - held.seat))
        )
    said = len(play.lines) + 1
    firing.take(held, moment)
    if piece and clause.on == "action-start" and moment.outcome.get("prevent"):
        refund = cost_of(table, piece, moment.action) * bool(moment.outcome["refund"])
        piece.set(stored.ACTIVATION_AP, max(0, piece.count(stored.ACTIVATION_AP) - refund))
        play.say(tr("{piece}'s {action} is taken back.", piece=piece.name, action=action_name(moment.action)))
    if use.grant:
        uses.tally(use.grant, moment)
    if held.book.status == "not-applied" and not held.book.left:
        play.say(tr("The players apply it themselves."))
    if piece and clause.on == "move":
        changes = [(boon.name, boon.op) for boon in moment.taken if isinstance(boon.op, ops.Modify)]
        tell_move(play, piece, moment.action, changes)
        play.lines.insert(said, play.lines.pop())
    if piece and action:
        finish(play, piece, action)
    if clause.on == "gambit" and table.word(stored.STEP) == "gambit":
        table.set(stored.TURN, 1 - held.seat)
        table.set(stored.PASSES, 0)


def _start(play: Play, use: Use, piece: Piece) -> str:
    """Begin the activation that the rule is part of. Returns the action, if the rule starts one."""
    clause, table = use.held.clause, play.table
    states = use.moment.subject.states if use.moment.subject else {}
    action = _action_id(use.held) if clause.on == "action" else ""
    if clause.on == "move":
        options = _moves(use, piece)
        usual = next((option.id for option in options if not option.why_not), options[0].id)
        use.moment.action = play.choose(stored.MOVE, tr("Which move?"), options, usual, piece.seat)
        action = "" if use.moment.action in piece.words(stored.ACTIVATION_DONE) else use.moment.action
    for order in states:
        give_order(table, piece, order)
    if action:
        perform(play, piece, action, clause.cost.get("ap"), action == "charge", clause.tags)
    elif clause.on == "counteraction" or not (
        piece.flag(stored.EXPENDED) or (clause.on == "kill" and active(table))
    ):
        # An offer of this very rule as the activation starts would be a second use.
        take_turn(play, piece, skip=use.held.book.id)
    if states and active(table) is piece:
        piece.set(stored.ACTIVATION_ORDER, True)
    return action
