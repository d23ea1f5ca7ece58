"""Moves, marker actions, and the corrections that put the app in step with the table."""

from companion.rules.effects.moment import Party
from companion.rules.kill_team import stored
from companion.rules.kill_team.activation import (
    called_off,
    end_own_activation,
    finish,
    give_order,
    perform,
    take_turn,
    wind_up,
)
from companion.rules.kill_team.footing import (
    MOVES,
    Changes,
    active,
    inches,
    order_name,
    other_distances,
    ready,
    whose_turn,
)
from companion.rules.kill_team.harm import Harm, change
from companion.rules.kill_team.operative import action_name, named, starting_wounds, wounds
from companion.rules.kill_team.vocabulary import MOST_CP
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece
from companion.rules.words import tr


def act(play: Play) -> None:
    """An action with no dice."""
    piece, action = play.piece, play.args["which"]
    play.at_once = True
    perform(play, piece, action, needs_engage=action == "charge")
    if called_off(play, piece):
        return
    if action in MOVES:
        tell_move(play, piece, action)
    else:
        play.say(f"{named(play.table, piece)}: {action_name(action)}.")
    if action in ("pick-up", "place"):
        piece.set(stored.CARRYING, action == "pick-up" or None)
    play.label = play.lines[-1].rstrip(".")
    for warning in play.current.warnings:
        play.say(tr("Played all the same: {warning}", warning=warning))
    finish(play, piece, action)
    wind_up(play)


def tell_move(play: Play, piece: Piece, move: str, changes: Changes = ()) -> None:
    table = play.table
    counteracts = piece.flag(stored.EXPENDED) and active(table) is piece
    told = {
        "piece": named(table, piece),
        "move": action_name(move),
        "n": inches(table, piece, move, counteracts, changes),
    }
    if others := other_distances(table, piece, move, counteracts, changes):
        play.say(tr('{piece}: {move}, up to {n}" ({others}).', others=others, **told))
    else:
        play.say(tr('{piece}: {move}, up to {n}".', **told))


def activate(play: Play) -> None:
    play.at_once = True
    take_turn(play, play.piece)
    if called_off(play, play.piece):
        return
    play.label = tr("{piece} activates", piece=play.piece.name)
    wind_up(play)


def expend(play: Play) -> None:
    """End its activation. For a ready operative this stands for a whole activation that the app missed."""
    table, piece = play.table, play.piece
    play.at_once = True
    if not piece.flag(stored.EXPENDED) or active(table) is piece:
        take_turn(play, piece)
        if called_off(play, piece):
            return
        end_own_activation(play)
    play.label = tr("{piece} is expended", piece=named(table, piece))
    play.say(f"{play.label}.")
    wind_up(play)
    if play.args.get("onward") and not active(table) and (seat := whose_turn(table)) is not None:
        play.select_next = next((each.id for each in ready(table, seat)), "")


def make_ready(play: Play) -> None:
    play.piece.set(stored.EXPENDED, None)
    play.say(tr("{piece} is ready again.", piece=named(play.table, play.piece)))


def change_order(play: Play) -> None:
    piece = play.piece
    order = "engage" if piece.word(stored.ORDER) == "conceal" else "conceal"
    give_order(play.table, piece, order, for_good=piece.flag(stored.EXPENDED))
    piece.set(stored.GUARD, None)
    if active(play.table) is piece:
        piece.set(stored.ACTIVATION_ORDER, True)
    play.say(tr("{piece} is on {order}.", piece=named(play.table, piece), order=order_name(piece)))


def drop_free_actions(play: Play) -> None:
    play.piece.set(stored.FREE_ACTIONS, None)
    play.say(tr("{piece} gives up its free action.", piece=named(play.table, play.piece)))
    wind_up(play)


def leave_guard(play: Play) -> None:
    play.piece.set(stored.GUARD, None)
    play.say(tr("{piece} is no longer on Guard.", piece=named(play.table, play.piece)))


def set_wounds(play: Play) -> None:
    piece, before = play.piece, wounds(play.piece)
    now = max(0, min(starting_wounds(piece.unit), int(play.args["value"])))
    piece.set(stored.WOUNDS, now)
    piece.set(stored.TAKEN, max(0, piece.count(stored.TAKEN) + before - now))
    play.say(f"{named(play.table, piece)}: {change(piece, before)}.")
    if before and not now:
        harm = Harm(play, Party(piece), None, "", by_hand=True)
        harm.last_chance(before)
        harm.follow()
        play.wait_for_offers()
        play.at_once = True
    wind_up(play)


def set_cp(play: Play) -> None:
    play.seat.set(stored.CP, max(0, min(MOST_CP, int(play.args["value"]))))
    play.say(tr("{player} has {n} CP.", player=play.seat.name, n=play.seat.count(stored.CP)))
