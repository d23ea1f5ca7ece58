"""The Ready step, and passing."""

from msgspec.structs import replace

from companion.rules.effects import uses
from companion.rules.effects.firing import fire
from companion.rules.kill_team import stored
from companion.rules.kill_team.joint_ops import app_seat
from companion.rules.kill_team.vocabulary import WORDS, moment_of
from companion.rules.playing import stored as common
from companion.rules.playing.light import is_light
from companion.rules.playing.play import Play
from companion.rules.words import plural, tr

TURNING_POINTS = 4
STARTING_CP = 2


def for_both_players(play: Play, window: str) -> None:
    first, offers = WORDS.first_seat(play.table), len(play.offers)
    for seat in (first, 1 - first):
        fire(replace(moment_of(play.table, None, play, f"{window}.{seat}."), seat=seat), window)
    play.wait_for_offers(offers)


def begin_turning_point(play: Play, initiative: int | None) -> None:
    """With no `initiative` light play has worked out that one began, and the players count their own CP."""
    table = play.table
    number = table.count(stored.TURNING_POINT) + 1
    number = min(number, TURNING_POINTS) if initiative is None else number
    table.set(common.TURN_KEYED, (is_light(table) and initiative is not None) or None)
    table.end_effects(lambda effect: effect.until in ("turning-point", "activation"))
    for period in ("activation", "turning-point"):
        uses.end_period(WORDS, table, period)
    for piece in table.pieces():
        piece.set(stored.EXPENDED, None)
        piece.set(stored.GUARD, None)
        piece.set(stored.FREE_ACTIONS, None)
    table.set(stored.KEEPS_TURN, None)
    table.set(stored.TURNING_POINT, number)
    table.set(stored.INITIATIVE, initiative)
    app = app_seat(table)
    table.set(stored.TURN, initiative if app is None else 1 - app)  # the app has no gambits
    table.set(stored.STEP, "gambit")
    table.set(stored.PASSES, 0)
    table.set(stored.ACTIVE, None)
    if initiative is None:
        play.say(tr("Turning point {n}. CP are left as they are.", n=number))
    else:
        first = table.seats[initiative].name
        play.say(tr("Turning point {n}: {player} has initiative.", n=number, player=first))
    for seat in (each for each in table.seats if initiative is not None and each.index != app):
        gained = (1 if number == 1 or seat.index == initiative else 2) + seat.count(
            stored.EXTRA_CP.of(number)
        )
        seat.add(stored.CP, gained)
        play.say(
            tr("{player} gains {n} CP and has {cp}.", player=seat.name, n=gained, cp=seat.count(stored.CP))
        )
    for n, smoke in enumerate(table.end_effects(lambda effect: effect.until == "ready-step")):
        if is_light(table):  # activations are not counted
            table.begin_effect(replace(smoke, until="turning-point"))
            continue
        lasts = play.d3(stored.SMOKE_DICE.of(n), smoke.name, int(smoke.on))
        table.begin_effect(
            replace(smoke, until="turning-point", data=smoke.data | {stored.ACTIVATIONS_LEFT: lasts})
        )
        play.say(plural(lasts, "Smoke clears after {n} activation.", "Smoke clears after {n} activations."))
    for_both_players(play, "ready")


def pass_turn(play: Play) -> None:
    """On a gambit, or on a counteraction."""
    table, player = play.table, play.seat
    play.say(tr("{player} passes.", player=player.name))
    table.set(stored.TURN, 1 - player.index)
    if table.word(stored.STEP) == "gambit":
        table.add(stored.PASSES)
        if table.count(stored.PASSES) == 2 or app_seat(table) is not None:
            table.set(stored.STEP, "firefight")
            table.set(stored.TURN, table.count(stored.INITIATIVE))
            play.say(tr("The Firefight phase begins."))
