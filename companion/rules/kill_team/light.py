"""Light play. Activations and turning points are worked out from the attacks and the gambits."""

from msgspec.structs import replace

from companion.rules.kill_team import stored
from companion.rules.kill_team.activation import end_activation, offer_help
from companion.rules.kill_team.buttons import rule_button
from companion.rules.kill_team.footing import ap_left, cost_of, footing, repeats
from companion.rules.kill_team.ploys import by_player
from companion.rules.kill_team.turning_point import TURNING_POINTS, begin_turning_point, for_both_players
from companion.rules.playing.light import guesses_turns
from companion.rules.playing.play import Play, call
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.views import HAND_OVER, Banner, Button, Tile
from companion.rules.words import tr

_LEFT_OUT = ("act", "activate", "expend", "ready", "pass")


def catch_up(play: Play, piece: Piece, action: str = "", cost: int | None = None) -> None:
    """What cannot be part of the operative's last activation is its next one, or a counteraction."""
    table = play.table
    if action and footing(table, piece, action) == "active":
        if repeats(table, piece, action):
            offer_help(play, piece, action, again=True)
        if repeats(table, piece, action) or cost_of(table, piece, action, cost) > ap_left(table, piece):
            end_activation(play)
    if footing(table, piece, action) == "counteract":
        play.needs_a_look = True
        hint = tr("This operative has acted before. Switch this off if it is counteracting.")
        if play.toggle(stored.NEW_TURNING_POINT, tr("New turning point"), guesses_turns(table), hint=hint):
            _turn_over(play)


def reach_gambits(play: Play) -> None:
    """A gambit after an attack is the next turning point's."""
    if guesses_turns(play.table) and play.table.word(stored.STEP) != "gambit":
        _turn_over(play)


def _turn_over(play: Play) -> None:
    if play.table.count(stored.TURNING_POINT):
        end_activation(play)
        for_both_players(play, "turning-point-end")
    begin_turning_point(play, None)


def banner(table: Table, full: Banner) -> Banner:
    """Nobody is told to act, and the gambits are under each player's own operatives."""
    hint = tr("Optional. It hands out CP and ends the ploys.")
    onward = Button(tr("Next turning point"), call("next"), "N", icon="chevron-right", hint=hint)
    last = table.count(stored.TURNING_POINT) >= TURNING_POINTS
    steps = [*[onward] * (not last), Button(tr("End the battle"), call("end"), icon="trophy")]
    secrets = [button for button in full.buttons if button.call.action == HAND_OVER]
    return Banner(full.title, tr("Light play"), None, (*steps, *secrets), full.reminders)


def tile(full: Tile) -> Tile:
    return replace(full, badges=tuple(b for b in full.badges if not (b.call and b.call.action in _LEFT_OUT)))


def buttons(table: Table, piece: Piece, full: list[Button]) -> list[Button]:
    actions = tr("Actions")
    kept = [
        replace(b, group=actions) if b.group == tr("Counteract") else b
        for b in full
        if b.call.action not in _LEFT_OUT
    ]
    gambits = by_player(table, piece.seat, ("gambit",))
    return kept + [rule_button(use, tr("Gambits")) for use in gambits if use.piece in (None, piece)]
