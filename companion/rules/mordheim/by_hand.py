"""Setting a warrior's wounds and state directly. Each takes one input."""

from companion.rules.mordheim import states, stats, stored
from companion.rules.mordheim.blows import taken_out
from companion.rules.mordheim.states import KNOCKED_DOWN, OUT, STANDING
from companion.rules.playing.play import Play
from companion.rules.words import plural, tr


def set_wounds(play: Play) -> None:
    piece, value = play.piece, int(play.args["value"])
    if value and states.state(piece) == OUT:
        states.set_state(play.table, piece, STANDING)
    piece.set(stored.WOUNDS, value)
    play.say(plural(value, "{name} has {n} Wound left.", "{name} has {n} Wounds left.", name=piece.name))


def set_state(play: Play) -> None:
    table, piece, new = play.table, play.piece, play.args["state"]
    was, foes = states.state(piece), states.foes(table, piece)
    states.set_state(table, piece, new)
    if new == OUT and len(foes) == 1:
        piece.set(stored.TAKEN_BY, foes[0].id)
    if new in states.DOWN and piece.count(stored.WOUNDS) == 1 == stats.stat(table, piece, "W").value:
        piece.set(stored.WOUNDS, 0)
    if (was, new) == (KNOCKED_DOWN, STANDING) and states.acting(table) == piece.seat:
        states.mark_turn(table, piece, stored.STOOD)
    play.say(tr("{name}: {state}.", name=piece.name, state=states.state_name(new).lower()))
    if new == OUT != was:
        taken_out(play, "", piece, table.find(piece.word(stored.TAKEN_BY)), optional=True)


def hide(play: Play) -> None:
    piece, hides = play.piece, not play.piece.flag(stored.HIDDEN)
    piece.set(stored.HIDDEN, hides or None)
    play.say(tr("{name} hides.", name=piece.name) if hides else tr("{name} is seen.", name=piece.name))


def run(play: Play) -> None:
    piece, runs = play.piece, not states.this_turn(play.table, play.piece, stored.RAN)
    states.did(play.table, piece, "run", stored.RAN, runs)
    play.say(tr("{name} runs.", name=piece.name) if runs else tr("{name} did not run.", name=piece.name))


def leave_combat(play: Play) -> None:
    states.disengage(play.table, play.piece)
    play.say(tr("{name} is no longer in close combat.", name=play.piece.name))
