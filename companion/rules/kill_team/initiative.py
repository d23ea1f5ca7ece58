"""From one turning point to the next: the roll for initiative."""

from msgspec.structs import replace

from companion.rules.effects import firing, uses
from companion.rules.effects.moment import Moment
from companion.rules.kill_team import initiative_cards, stored
from companion.rules.kill_team.activation import wind_up
from companion.rules.kill_team.ending import end_turning_point, score_turning_point
from companion.rules.kill_team.joint_ops import app_seat
from companion.rules.kill_team.turning_point import begin_turning_point
from companion.rules.kill_team.vocabulary import moment_of
from companion.rules.playing.play import Play
from companion.rules.showing.panel import Option
from companion.rules.words import tr


def next_turning_point(play: Play) -> None:
    table = play.table
    number = table.count(stored.TURNING_POINT) + 1
    ended = number == 1 or table.word(stored.STEP) == "scored"
    if table.word(stored.CRIT_OP) and number > 2 and not ended:
        score_turning_point(play)
        return
    play.at_once = True
    play.label = tr("Turning point {n}", n=number)
    play.section(play.label)
    if not ended:
        end_turning_point(play)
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
    # The cards go to whoever loses the roll, so with ops the dice are always keyed.
    if not (
        any(wanted) or play.args.get("roll") or table.word(stored.CRIT_OP) or app_seat(table) is not None
    ):
        named = play.choose(stored.INITIATIVE_CHOICE, tr("Who has initiative?"), [*players, roll_off])
    if named == roll_off.id:
        chooser = table.seats[_roll_off(play)]
        question = tr("{player} decides: who has initiative?", player=chooser.name)
        play.needs_a_look = False
        named = play.choose(stored.GIVEN, question, players, chooser.id, chooser.index)
        if table.word(stored.CRIT_OP):
            initiative_cards.award(play, 1 - chooser.index, number)
    begin_turning_point(play, int(named))
    wind_up(play)


def _after_the_roll(play: Play, seat: int, results: list[int]) -> Moment:
    values = {"result": results[seat], "rival": results[1 - seat]}
    return replace(moment_of(play.table, None, play), seat=seat, values=values)


def _roll_off(play: Play) -> int:
    """Returns who decides. A tie goes to the player who lacks initiative."""
    table = play.table
    results = [play.die(stored.ROLL_OFF.of(seat.id), seat.name, seat.index) for seat in table.seats]
    play.say(tr("The initiative roll is {first} to {second}.", first=results[0], second=results[1]))
    for seat in (1, 0) if results[1] < results[0] else (0, 1):
        result = firing.fire(_after_the_roll(play, seat, results), "initiative").values["result"]
        if result != results[seat]:
            results[seat] = result
            play.current.rows[-1].summary = tr("{first} to {second}", first=results[0], second=results[1])
            play.say(tr("{player}'s result becomes {n}.", player=table.seats[seat].name, n=result))
    initiative_cards.play_cards(play, results)
    if results[0] != results[1]:
        return results.index(max(results))
    if table.has(stored.INITIATIVE):
        return 1 - table.count(stored.INITIATIVE)
    players = [Option(seat.id, seat.name) for seat in table.seats]
    return 1 - int(play.choose(stored.HOLDER, tr("A tie. Who had initiative in the set-up?"), players))
