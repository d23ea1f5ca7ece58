"""Light play. Nobody ends a turn, so the turn is worked out from who attacks."""

from msgspec.structs import replace

from companion.rules.mordheim import screen, states, stored
from companion.rules.mordheim.turn import move_effects_on
from companion.rules.playing.light import is_light
from companion.rules.playing.play import Action, Play
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.views import Banner, Button
from companion.rules.words import tr

_ATTACKS = ("fight", "shoot", "charge", "cast")


def lightly(name: str, action: Action) -> Action:
    def played(play: Play) -> None:
        down = states.state(play.piece) != states.STANDING
        if is_light(play.table):
            _catch_up(play.table, play.piece, name)
            if down and states.state(play.piece) == states.STANDING:
                play.say(tr("{name} has recovered.", name=play.piece.name))
        action(play)

    return played


def _catch_up(table: Table, piece: Piece, action: str) -> None:
    """Whatever would rule the attack out has passed, since the players are making it."""
    done = (
        stored.STRUCK,
        stored.SHOT,
        *(stored.CHARGED, stored.FELL_SHORT, stored.CAST) * (action != "fight"),
    )
    acting = states.acting(table)
    if acting is None:
        _begin_turn(table, piece.seat)
    elif any(states.this_turn(table, piece, mark) for mark in done):
        _begin_turn(table, 1 - acting)
    if action != "fight":
        if states.acting(table) != piece.seat:
            _begin_turn(table, piece.seat)
        if action != "cast":
            states.disengage(table, piece)
    piece.set(stored.STUPID, None)
    if states.state(piece) in (*states.DOWN, states.FLEEING):
        states.set_state(table, piece, states.STANDING)


def _begin_turn(table: Table, seat: int) -> None:
    table.add(stored.TURN)
    table.set(stored.ACTING, seat)
    table.set(stored.STEPS, None)
    table.seats[seat].add(stored.TURNS)
    move_effects_on(table, seat)


def banner(full: Banner) -> Banner:
    quiet = tuple(replace(button, on=False) for button in full.buttons)
    return replace(full, detail=tr("Light play"), acting=None, buttons=quiet)


def buttons(table: Table, piece: Piece) -> list[Button]:
    """An attack is dashed only for what would still hold once the turn had caught up."""

    def caught_up(button: Button) -> Button:
        then = table.copy()
        _catch_up(then, then.piece(piece.id), button.call.action)
        later = (each for each in screen.buttons(then, then.piece(piece.id)) if each.call == button.call)
        return replace(button, why_not=next(later, button).why_not)

    return [
        caught_up(button) if button.why_not and button.call.action in _ATTACKS else button
        for button in screen.buttons(table, piece)
        if button.call.action != "run"
    ]
