"""The Strategy phase: initiative, the Ready step and gambits."""

from msgspec.structs import replace

from companion.rules.kill_team import stored, uses
from companion.rules.kill_team.operative import Held, standing, team_rules
from companion.rules.playing.play import Play
from companion.rules.showing.panel import Option
from companion.rules.words import plural, tr

TURNING_POINTS = 4
STARTING_CP = 2


def next_turning_point(play: Play) -> None:
    table = play.table
    number = table.count(stored.TURNING_POINT) + 1
    play.at_once = True
    play.label = tr("Turning point {n}", n=number)
    play.section(play.label)
    waiting = sum(not p.flag(stored.EXPENDED) and p.id != table.word(stored.ACTIVE) for p in standing(table))
    if waiting and number > 1:
        play.warn(plural(waiting, "{n} operative is still ready.", "{n} operatives are still ready."))
    players = [Option(seat.id, seat.name) for seat in table.seats]
    runes = [
        (seat, held)
        for seat in (0, 1)
        for held in team_rules(table, seat)
        if held.effect.initiative_d3
        and uses.uses_left(table, seat, held) != 0
        and uses.wanted(
            play,
            stored.USE.of("", f"{seat}.{held.rule.id}"),
            seat,
            held,
            None,
            tr("{player} ± D3", player=table.seats[seat].name),
        )
    ]
    roll_off = Option("roll", tr("Roll off here"), tr("a D6 each"))
    named = roll_off.id
    if not (runes or play.args.get("roll")):
        named = play.choose(stored.INITIATIVE_CHOICE, tr("Who has initiative?"), [*players, roll_off])
    if named == roll_off.id:
        chooser = table.seats[_roll_off(play, runes)]
        question = tr("{player} decides: who has initiative?", player=chooser.name)
        named = play.choose(stored.GIVEN, question, players, chooser.id, chooser.index)
    begin_turning_point(play, int(named))


def _roll_off(play: Play, runes: list[tuple[int, Held]]) -> int:
    """Returns who decides. A tie goes to the player who lacks initiative."""
    table = play.table
    results = [play.die(stored.ROLL_OFF.of(seat.id), seat.name, seat.index) for seat in table.seats]
    play.say(tr("The initiative roll is {first} to {second}.", first=results[0], second=results[1]))
    for seat, held in runes:
        uses.spend(play, seat, held)
        key = f"{seat}.{held.rule.id}"
        d3 = play.d3(stored.RULE_DICE.of("", key), held.name, seat)
        ways = [Option("add", tr("Add it")), Option("subtract", tr("Take it away"))]
        results[seat] += d3 if play.select(stored.SIGN.of(key), held.name, ways, hotkey="S") == "add" else -d3
        play.current.rows[-1].summary = tr("{first} to {second}", first=results[0], second=results[1])
        play.say(tr("{player}'s result becomes {n}.", player=table.seats[seat].name, n=results[seat]))
    if results[0] != results[1]:
        return results.index(max(results))
    if table.has(stored.INITIATIVE):
        return 1 - table.count(stored.INITIATIVE)
    players = [Option(seat.id, seat.name) for seat in table.seats]
    return 1 - int(play.choose(stored.HOLDER, tr("A tie. Who had initiative in the set-up?"), players))


def begin_turning_point(play: Play, initiative: int) -> None:
    table = play.table
    number = table.count(stored.TURNING_POINT) + 1
    table.end_effects(lambda effect: effect.until in ("turning-point", "activation"))
    for period in ("activation", "turning-point"):
        uses.forget_uses(table, period)
    for piece in table.pieces():
        piece.set(stored.EXPENDED, None)
        piece.set(stored.GUARD, None)
    table.set(stored.TURNING_POINT, number)
    table.set(stored.INITIATIVE, initiative)
    table.set(stored.TURN, initiative)
    table.set(stored.STEP, "gambit")
    table.set(stored.PASSES, 0)
    table.set(stored.ACTIVE, None)
    play.say(tr("Turning point {n}: {player} has initiative.", n=number, player=table.seats[initiative].name))
    for seat in table.seats:
        gained = (1 if number == 1 or seat.index == initiative else 2) + seat.count(
            stored.EXTRA_CP.of(number)
        )
        seat.add(stored.CP, gained)
        play.say(
            tr("{player} gains {n} CP and has {cp}.", player=seat.name, n=gained, cp=seat.count(stored.CP))
        )
    for n, smoke in enumerate(table.end_effects(lambda effect: effect.until == "ready-step")):
        lasts = play.d3(stored.SMOKE_DICE.of(n), smoke.name, int(smoke.on))
        table.begin_effect(
            replace(smoke, until="turning-point", data=smoke.data | {stored.ACTIVATIONS_LEFT: lasts})
        )
        play.say(plural(lasts, "Smoke clears after {n} activation.", "Smoke clears after {n} activations."))


def pass_turn(play: Play) -> None:
    """On a gambit, or on a counteraction."""
    table, player = play.table, play.seat
    play.say(tr("{player} passes.", player=player.name))
    table.set(stored.TURN, 1 - player.index)
    if table.word(stored.STEP) == "gambit":
        table.add(stored.PASSES)
        if table.count(stored.PASSES) == 2:
            table.set(stored.STEP, "firefight")
            table.set(stored.TURN, table.count(stored.INITIATIVE))
            play.say(tr("The Firefight phase begins."))
