"""From one turning point to the next: its end, and the roll for initiative."""

from msgspec.structs import replace

from companion.rules.effects import firing, uses
from companion.rules.effects.moment import Moment
from companion.rules.kill_team import stored
from companion.rules.kill_team.activation import end_activation, wind_up
from companion.rules.kill_team.operative import standing
from companion.rules.kill_team.turning_point import begin_turning_point, for_both_players
from companion.rules.kill_team.vocabulary import moment_of
from companion.rules.playing import hatches
from companion.rules.playing import stored as common
from companion.rules.playing.light import is_light
from companion.rules.playing.play import Play
from companion.rules.showing.panel import Option
from companion.rules.words import plural, tr


def next_turning_point(play: Play) -> None:
    table = play.table
    number = table.count(stored.TURNING_POINT) + 1
    play.at_once = True
    play.label = tr("Turning point {n}", n=number)
    play.section(play.label)
    waiting = sum(not p.flag(stored.EXPENDED) and p.id != table.word(stored.ACTIVE) for p in standing(table))
    if waiting and number > 1 and not is_light(table):
        play.warn(plural(waiting, "{n} operative is still ready.", "{n} operatives are still ready."))
    if number > 1:
        end_activation(play)
        for_both_players(play, "turning-point-end")
    players = [Option(seat.id, seat.name) for seat in table.seats]
    # A rule that changes the roll is offered first, since taking it means rolling here.
    wanted = [
        firing.wanted(held, moment, table.seats[seat].name)
        for seat in (0, 1)
        for held, moment in firing.candidates(
            replace(_after_the_roll(play, seat, [0, 0]), loose=True), "initiative"
        )
        if held.clause.may and uses.uses_left(held, moment) != 0
    ]
    roll_off = Option("roll", tr("Roll off here"), tr("a D6 each"))
    named = roll_off.id
    if not (any(wanted) or play.args.get("roll")):
        named = play.choose(stored.INITIATIVE_CHOICE, tr("Who has initiative?"), [*players, roll_off])
    if named == roll_off.id:
        chooser = table.seats[_roll_off(play)]
        question = tr("{player} decides: who has initiative?", player=chooser.name)
        play.needs_a_look = False
        named = play.choose(stored.GIVEN, question, players, chooser.id, chooser.index)
    begin_turning_point(play, int(named))
    wind_up(play)


def end_battle(play: Play) -> None:
    """The last turning point ends like any other."""
    if play.table.count(stored.TURNING_POINT) and not play.table.flag(common.OVER):
        end_activation(play)
        for_both_players(play, "turning-point-end")
        wind_up(play)
    hatches.end(play)
    play.label = play.lines[-1].rstrip(".")


def _after_the_roll(play: Play, seat: int, results: list[int]) -> Moment:
    values = {"result": results[seat], "rival": results[1 - seat]}
    return replace(moment_of(play.table, None, play), seat=seat, values=values)


def _roll_off(play: Play) -> int:
    """Returns who decides. A tie goes to the player who lacks initiative."""
    table = play.table
    results = [play.die(stored.ROLL_OFF.of(seat.id), seat.name, seat.index) for seat in table.seats]
    play.say(tr("The initiative roll is {first} to {second}.", first=results[0], second=results[1]))
    for seat in (0, 1):
        result = firing.fire(_after_the_roll(play, seat, results), "initiative").values["result"]
        if result != results[seat]:
            results[seat] = result
            play.current.rows[-1].summary = tr("{first} to {second}", first=results[0], second=results[1])
            play.say(tr("{player}'s result becomes {n}.", player=table.seats[seat].name, n=result))
    if results[0] != results[1]:
        return results.index(max(results))
    if table.has(stored.INITIATIVE):
        return 1 - table.count(stored.INITIATIVE)
    players = [Option(seat.id, seat.name) for seat in table.seats]
    return 1 - int(play.choose(stored.HOLDER, tr("A tie. Who had initiative in the set-up?"), players))
