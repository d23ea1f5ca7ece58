"""The end of a turning point, and of the battle."""

from companion.rules.kill_team import score, stored
from companion.rules.kill_team.activation import end_activation, wind_up
from companion.rules.kill_team.operative import standing
from companion.rules.kill_team.turning_point import for_both_players
from companion.rules.playing import hatches
from companion.rules.playing import stored as common
from companion.rules.playing.light import is_light
from companion.rules.playing.play import Play
from companion.rules.words import plural, tr


def end_turning_point(play: Play) -> None:
    table = play.table
    waiting = sum(not p.flag(stored.EXPENDED) and p.id != table.word(stored.ACTIVE) for p in standing(table))
    if waiting and not is_light(table):
        play.warn(plural(waiting, "{n} operative is still ready.", "{n} operatives are still ready."))
    play.spreads = True
    end_activation(play)
    for_both_players(play, "turning-point-end")
    _note_kill_op(play)


def _note_kill_op(play: Play) -> None:
    table = play.table
    for seat in table.seats:
        now = score.points(table, seat.index)["kill"]
        seat.set(stored.KILL_OP_AFTER.of(table.count(stored.TURNING_POINT)), now or None)


def score_turning_point(play: Play) -> None:
    table = play.table
    play.label = tr("The end of turning point {n}", n=table.count(stored.TURNING_POINT))
    play.section(play.label)
    end_turning_point(play)
    score.show_scores(play, (0, 1), score.op_names())
    _note_kill_op(play)
    table.set(stored.STEP, "scored")
    play.say(f"{play.label}: {score.standings(table)}.")
    play.conclude(score.standings(table))


def end(play: Play) -> None:
    """The last turning point ends like any other."""
    table = play.table
    if table.count(stored.TURNING_POINT) and not table.flag(common.OVER):
        if table.word(stored.STEP) != "scored":
            end_turning_point(play)
        for_both_players(play, "battle-end")
        wind_up(play)
    hatches.end(play)
    play.label, play.at_once = play.lines[-1].rstrip("."), True
