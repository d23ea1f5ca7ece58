"""The end of a battle, with a last chance to set every score."""

from collections.abc import Sequence

from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.playing import stored as common
from companion.rules.playing.hatches import HATCHES
from companion.rules.playing.play import Action, Call, Play
from companion.rules.playing.table import Table, Value
from companion.rules.showing.panel import Tally
from companion.rules.showing.views import Gauge
from companion.rules.words import tr

CLOSE = "close"
ENDINGS = ("end", "concede")


def with_scores(ending: Call) -> Call:
    """The same ending, which waits for the closing scores."""
    return Call(CLOSE, ending.args | {"by": ending.action})


def scores(table: Table, seat: int) -> Sequence[Gauge]:
    side = game(table.game).side(table, seat)
    return [gauge for gauge in side.scores or side.counters if gauge.call]


def close(play: Play) -> None:
    """Without `by`, the battle is over already and only its scores are set."""
    table, by = play.table, play.args.get("by")
    play.section(tr("The end of the battle"))
    if by:
        action_named(table, by)(play)
    label = play.label or (play.lines[-1].rstrip(".") if play.lines else tr("the closing scores"))
    if not any(scores(table, seat) for seat in (0, 1)):
        play.at_once = True
        return
    play.label, play.at_once = label, False
    if len(play.sections) > 1:
        play.section(tr("The closing scores"))
    play.note(tr("Click a score to change it. They can be set again from the result."))
    for n in range(max(len(scores(table, seat)) for seat in (0, 1))):
        # Both are read before either is set, and read again for the next, which may depend on them.
        for seat, gauges in enumerate([scores(table, 0), scores(table, 1)]):
            if n < len(gauges):
                _set(play, gauges[n], play.answers.get(common.CLOSING_SCORE.of(seat, n)))
    for player in table.seats:
        play.row(player.name, player.index).tallies += (
            Tally(common.CLOSING_SCORE.of(player.index, n), gauge.label, gauge.value, gauge.most, "plain")
            for n, gauge in enumerate(scores(table, player.index))
        )
    play.conclude(game(table.game).score(table).headline)
    if not play.lines:
        play.say(tr("The scores stand."))


def _set(play: Play, gauge: Gauge, value: Value) -> None:
    if gauge.call and isinstance(value, int) and value != gauge.value:
        setting = Play(play.table, gauge.call.args | {"value": value}, {})
        action_named(play.table, gauge.call.action)(setting)
        play.lines += setting.lines


def action_named(table: Table, name: str) -> Action:
    action = game(table.game).actions.get(name) or (close if name == CLOSE else HATCHES.get(name))
    if action is None:
        raise CompanionError(tr("This game has no action “{name}”.", name=name))
    return action
