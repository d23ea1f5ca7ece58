"""A non-player operative takes the first action on its list that it can."""

from companion.rules.effects.matching import has_keyword
from companion.rules.errors import CompanionError
from companion.rules.kill_team import actions, stored
from companion.rules.kill_team.activation import end_own_activation, give_order, take_turn, wind_up
from companion.rules.kill_team.fight import fight
from companion.rules.kill_team.footing import active, ap_left, may_counteract, ready, why_not_action
from companion.rules.kill_team.joint_ops import Behaviour, Step, app_seat, orders
from companion.rules.kill_team.operative import named, standing, wounds
from companion.rules.kill_team.shoot import shoot
from companion.rules.playing.names import Choice
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece
from companion.rules.showing.panel import Option
from companion.rules.words import tr

_IN_CONTROL_RANGE = ("fight", "fall-back")


def behave(play: Play) -> None:
    table, seat = play.table, app_seat(play.table)
    if seat is None:
        raise CompanionError(tr("The app plays neither side of this battle."))
    told = orders(table.seats[seat].force)
    piece = play.piece if "piece" in play.args else _whose_turn(play, seat, told.activation)
    behaviour = next((each for word, each in told.behaviours.items() if has_keyword(piece.unit, word)), None)
    if behaviour is None:
        raise CompanionError(tr("{piece} has no behaviour. Play it by hand.", piece=piece.name))
    play.sections.clear()
    play.section(tr("What {a} does"), a=piece)
    step = _first_possible(play, piece, behaviour)
    done = (*piece.words(stored.ACTIVATION_DONE), step.action if step else "")
    if not piece.flag(stored.EXPENDED):
        give_order(table, piece, "engage" if set(done) & set(behaviour.engage) else "conceal")
    play.sections.clear()
    if step is None:
        play.at_once = True
        take_turn(play, piece)
    else:
        play.args = {"piece": piece.id, "which": step.action}
        _act(play, step, told.targets.get(step.action, ""))
    if active(table) is piece and wounds(piece) and not (step and ap_left(table, piece)):
        play.say(tr("{piece} is done.", piece=named(table, piece)))
        end_own_activation(play)
        wind_up(play)
    play.select_next = piece.id


def _whose_turn(play: Play, seat: int, priority: str) -> Piece:
    table, acting = play.table, active(play.table)
    if acting and acting.seat == seat:
        return acting
    if not (able := ready(table, seat) or may_counteract(table, seat)):
        raise CompanionError(tr("No non-player operative is ready."))
    play.section(tr("The non-player operatives' turn"))
    play.note(tr("{priority} (Unconfirmed.)", priority=priority))
    return play.pick(stored.NPO, tr("Which one activates?"), able, able[0].id)


def _first_possible(play: Play, piece: Piece, behaviour: Behaviour) -> Step | None:
    engaged: bool | None = None
    for step in behaviour.steps if standing(play.table, 1 - piece.seat) else ():
        if why_not_action(play.table, piece, step.action):
            continue
        if engaged is None:
            engaged = _engaged(play, piece)
        if engaged == (step.action in _IN_CONTROL_RANGE) and (
            not step.ask or _yes(play, stored.NPO_CAN.of(step.action), step.ask)
        ):
            return step
    return None


def _engaged(play: Play, piece: Piece) -> bool:
    """A move of its own settles it."""
    last = "".join(piece.words(stored.ACTIVATION_DONE)[-1:])
    if last and last != "fight":
        return last == "charge"
    return _yes(play, stored.NPO_ENGAGED, tr("Is an enemy in its control range?"))


def _yes(play: Play, key: Choice, question: str) -> bool:
    return play.choose(key, question, [Option("yes", tr("Yes")), Option("no", tr("No"))], "no") == "yes"


def _act(play: Play, step: Step, targets: str) -> None:
    if step.action not in ("shoot", "fight"):
        actions.act(play)
        play.lines += [step.how] * bool(step.how)
        return
    try:
        (shoot if step.action == "shoot" else fight)(play)
    finally:
        if targets and play.prompt and play.prompt.key == stored.TARGET:
            play.note(tr("Its targets, in order: {ranks} (Unconfirmed.)", ranks=targets))
