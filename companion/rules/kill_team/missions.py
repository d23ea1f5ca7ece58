"""Choosing the crit op, and bringing a tac op into play when it is revealed."""

from msgspec.structs import replace

from companion.rules.building.force import Rule
from companion.rules.effects import counters
from companion.rules.effects.firing import fire
from companion.rules.effects.moment import Moment, Party
from companion.rules.errors import CompanionError
from companion.rules.kill_team import score, stored
from companion.rules.kill_team.choices import TAC_OP, tac_ops
from companion.rules.kill_team.initiative_cards import RE_ROLL
from companion.rules.kill_team.vocabulary import WORDS, moment_of
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play, call
from companion.rules.playing.table import Table
from companion.rules.showing.panel import Option
from companion.rules.showing.views import Button, hand_over
from companion.rules.words import slug, tr

_PLAIN = "none"


def op_named(table: Table, seat: int, name: str) -> Rule | None:
    rules = table.seats[seat].force.missions
    return next((rule for rule in rules if name and slug(name) in (rule.id, slug(rule.name))), None)


def choose_crit_op(play: Play) -> None:
    table = play.table
    play.at_once, play.label = True, tr("The crit op")
    play.section(play.label)
    ops = [Option(r.id, r.name, chances=1) for r in table.seats[0].force.missions if r.kind == "crit-op"]
    plain = Option(_PLAIN, tr("No crit op"), tr("plain counters"))
    rule = op_named(table, 0, play.choose(stored.CRIT_OP_CHOICE, tr("Which crit op?"), [*ops, plain]))
    for mark in [mark for mark in table.marks if mark.startswith("marker.")]:
        del table.marks[mark]
    table.set(stored.CRIT_OP, rule.id if rule else None)
    for seat in table.seats:
        seat.set(stored.OPS_IN_PLAY, (rule.id,) if rule else None)
        seat.set(stored.INITIATIVE_CARDS, None)
    table.in_force = None
    if rule is None:
        play.say(tr("The ops are plain counters."))
        return
    play.note(rule.text)
    play.say(tr("The crit op is {name}.", name=rule.name))
    if not table.count(stored.TURNING_POINT):
        players = [Option(seat.id, seat.name) for seat in table.seats]
        question = tr("Who has initiative in the set-up, and picks a drop zone?")
        table.set(stored.INITIATIVE, first := int(play.choose(stored.HOLDER, question, players)))
        table.seats[1 - first].set(stored.INITIATIVE_CARDS, (RE_ROLL,))
        play.say(tr("{player} takes the Re-roll card.", player=table.seats[1 - first].name))
    for each in (0, 1):
        _open(play, each, rule, "op-begins", "")


def _open(play: Play, seat: int, rule: Rule, window: str, key: str, moment: Moment | None = None) -> None:
    """For this op alone."""
    moment = moment or replace(moment_of(play.table, None, play), seat=seat)
    fire(
        replace(moment, key=f"{window}.{seat}.{key}"),
        window,
        lambda h: (h.seat, h.book.id) != (seat, rule.id),
    )


def seat_buttons(table: Table, seat: int, group: str) -> list[Button]:
    """The same whatever the op is."""
    player = table.seats[seat]
    if not table.word(stored.CRIT_OP):
        return [Button(tr("Choose the crit op"), call("crit-op"), group=group)] * bool(player.force.missions)
    sealed = TAC_OP in player.words(common.SEALED)
    hint = tr("Its actions and questions appear once it is revealed.")
    reveal = Button(tr("Reveal the tac op"), hand_over(seat), hint=hint, icon="lock", group=group)
    aloud = Button(tr("Name the tac op aloud"), call("tac-op", seat=seat), hint=hint, group=group)
    return [] if player.word(stored.TAC_OP) else [reveal] * sealed + [aloud]


def name_tac_op(play: Play) -> None:
    """Quicker than the envelope, which is checked against it when it is opened."""
    player = play.seat
    play.at_once = True
    play.section(tr("{player}'s tac op"), player=player)
    options = tac_ops(player.force, [piece.unit for piece in play.table.pieces(player.index)])
    if not options:
        raise CompanionError(tr("This battle has no tac ops to choose from."))
    player.set(
        stored.TAC_OP, play.choose(stored.OP, tr("Which op did you pick?"), options, seat=player.index)
    )
    play.say(tr("{player} names the tac op aloud: {op}.", player=player.name, op=player.word(stored.TAC_OP)))


def newly_revealed(table: Table) -> int | None:
    for seat in table.seats if table.word(stored.CRIT_OP) else ():
        rule = op_named(table, seat.index, seat.word(stored.TAC_OP))
        if rule and rule.id not in seat.words(stored.OPS_IN_PLAY):
            return seat.index
    return None


def catch_up(play: Play) -> None:
    """Play the deaths and the ends of turning points again, for the op that was secret then."""
    table, player = play.table, play.seat
    if (rule := op_named(table, player.index, player.word(stored.TAC_OP))) is None:
        raise CompanionError(tr("That rule is not in this battle."))
    play.label = tr("{player}'s tac op: {name}", player=player.name, name=rule.name)
    play.section(play.label)
    play.spreads = True
    play.note(rule.text)
    play.say(tr("{rule} is in play for {player}.", rule=rule.name, player=player.name))
    player.set(stored.OPS_IN_PLAY, (*player.words(stored.OPS_IN_PLAY), rule.id))
    table.in_force = None
    _open(play, player.index, rule, "op-begins", "")
    now, over = table.count(stored.TURNING_POINT), table.flag(common.OVER)
    table.set(stored.CATCHING_UP, True)
    for number in range(1, now + 1):
        table.set(stored.TURNING_POINT, number)
        _replay(play, rule, ended=number < now or over or table.word(stored.STEP) == "scored")
        if number < now:
            counters.clear(WORDS, table, "turning-point", rule)
    if over:
        _open(play, player.index, rule, "battle-end", "")
    table.set(stored.CATCHING_UP, None)
    score.show_scores(play, (player.index,), ("tac",))
    earned = tr("{n} VP so far", n=player.count(stored.SCORED["tac"]))
    play.conclude(earned, tr("From what was keyed. Correct it if the table knows better."))


def _replay(play: Play, rule: Rule, ended: bool) -> None:
    table, seat = play.table, play.seat.index
    number = table.count(stored.TURNING_POINT)
    deaths = [death.split("|") for death in table.words(stored.DEATHS)]
    # Those who fell later were standing then.
    later = [p for when, victim, _ in deaths if int(when) > number and (p := table.find(victim))]
    later = [piece for piece in dict.fromkeys(later) if not piece.count(stored.WOUNDS)]
    for piece in later:
        piece.set(stored.WOUNDS, 1)
    for n, (when, victim, killer) in enumerate(deaths):
        if max(1, int(when)) == number and (fallen := table.find(victim)):
            by, shown = table.find(killer), len(play.current.controls)
            dying = Moment(WORDS, table, Party(fallen), Party(by) if by else None, play)
            _open(play, seat, rule, "incapacitated", f"{n}.", dying)
            if by:
                _open(
                    play, seat, rule, "kill", f"{n}.", replace(dying, subject=Party(by), other=Party(fallen))
                )
            _say_when(play, shown, tr("{piece} in turning point {n}", piece=fallen.name, n=number))
    if ended:
        shown = len(play.current.controls)
        _open(play, seat, rule, "turning-point-end", f"{number}.")
        _say_when(play, shown, tr("After turning point {n}", n=number))
    for piece in later:
        piece.set(stored.WOUNDS, 0)


def _say_when(play: Play, first: int, when: str) -> None:
    controls = play.current.controls
    controls[first:] = [replace(each, label=f"{when}. {each.label}") for each in controls[first:]]
