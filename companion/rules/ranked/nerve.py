"""Leadership: the tests that both games roll alike, and what a Break test stands on."""

from itertools import count
from typing import Literal

from msgspec import Struct

from companion.rules.playing.derived import Derived
from companion.rules.playing.names import Dice, Fact
from companion.rules.playing.play import Play
from companion.rules.ranked import stored
from companion.rules.ranked.batch import told
from companion.rules.ranked.regiment import Regiment, lone_models
from companion.rules.ranked.troops import CHAMPION
from companion.rules.ranked.turns import follow, withdraw_offers
from companion.rules.showing.panel import Option
from companion.rules.words import tr

Outcome = Literal["holds", "gives-ground", "falls-back", "breaks"]

_CALM = {
    stored.FATE,
    stored.JOINED,
    stored.FLEEING,
    stored.PANICKED,
}  # marks of units that take no further Panic test


class Nerve(Struct, frozen=True):
    """A beaten unit about to take its Break test."""

    leadership: Derived
    margin: int
    certain: Outcome | None = None  # the outcome, if no dice are rolled
    reason: str = ""  # why it is certain, or why the margin does not count
    overwhelmed: bool = False  # by an enemy of more than twice its Unit Strength
    double_one_holds: bool = True


def midway(phrase: str) -> str:
    """A heading, as it reads in the middle of a sentence."""
    return phrase[:1].lower() + phrase[1:]


def fearless(unit: Regiment) -> str:
    """The rule that spares it Fear, Terror and Panic, if it has one."""
    rules = (rule for rule in ("immune-to-psychology", "frenzy") if unit.mostly_has(rule))
    return next((unit.game.book.name(rule) for rule in rules), "")


def own_leadership(unit: Regiment) -> Derived:
    own = unit.fighter().stats["Ld"]
    if CHAMPION in unit.command and (led := unit.fighter(CHAMPION)["Ld"]) > own.value:
        return own.becomes(led, tr("champion"))
    return own


def general_of(unit: Regiment) -> Regiment | None:
    """The General whose Leadership a unit could borrow."""
    if unit.has("undisciplined"):
        return None
    found = (each for each in lone_models(unit.table, unit.seat) if each.troop.general)
    return next((each for each in found if not each.fleeing and not each.has("assassins-leadership")), None)


def leadership(unit: Regiment) -> Derived:
    """The best that it may use: its own, a joined character's, or a nearby General's."""
    unit = unit.leader
    best = own_leadership(unit)
    leaders = [each for each in unit.characters if not each.has("assassins-leadership")]
    if unit.piece.flag(stored.NEAR_GENERAL) and (general := general_of(unit)):
        leaders.append(general)
    for leader in leaders:
        if (figure := leader.fighter()["Ld"]) > best.value:
            best = best.becomes(figure, leader.name)
    return best


def ask_general(play: Play, unit: Regiment) -> None:
    """Offer the General's Leadership where it would help. The answer stands for the turn."""
    unit = unit.leader
    general, near = general_of(unit), unit.piece.flag(stored.NEAR_GENERAL)
    unit.piece.set(stored.NEAR_GENERAL, None)
    if general and general.fighter()["Ld"] > leadership(unit).value:
        label = tr('General within {n}"', n=unit.game.command_range(general))
        near = play.toggle(stored.GENERAL.of(unit.id), label, near, "G")
    unit.piece.set(stored.NEAR_GENERAL, near or None)


def _banner(unit: Regiment) -> Regiment | None:
    bearers = (each for each in lone_models(unit.table, unit.seat) if each.troop.battle_standard)
    return None if unit.has("undisciplined") else next((each for each in bearers if not each.fleeing), None)


def has_banner(unit: Regiment) -> bool:
    """Whether the Battle Standard is in the unit itself, and so surely near."""
    return _banner(unit) in unit.party


def battle_standard(play: Play, key: Dice, unit: Regiment) -> bool:
    """Whether a roll is made again under the Battle Standard."""
    if (bearer := _banner(unit)) is None:
        return False
    near = tr('within {n}"', n=unit.game.command_range(bearer))
    return play.offer(stored.BANNER.of(key), tr("Battle Standard: re-roll"), near, seat=unit.seat)


def test(
    play: Play,
    key: Dice,
    name: str,
    unit: Regiment,
    modifier: tuple[int, str] = (0, ""),
    *,
    figure: Derived | None = None,
    banner: bool = False,
) -> int:
    """Roll a Leadership test in the current section. Returns how far it failed by: 0 is a pass."""
    if figure is None:
        ask_general(play, unit)
        figure = leadership(unit)
    figure = figure.plus(*modifier).within(2, 12)
    needed = play.figure(stored.LD.of(key), tr("Ld"), figure, least=0, most=12, seat=unit.seat)
    play.facts[LEADERSHIP] = needed
    for step in (key, stored.AGAIN.of(key)):
        label = name if step == key else tr("Re-roll")
        row = play.roll(step, label, 2, seat=unit.seat, detail=tr("2 dice, {n} or less", n=needed))
        total = sum(row.faces)
        passed = unit.game.passes(total, needed)
        row.summary = tr("{n}: passed", n=total) if passed else tr("{n}: failed", n=total)
        line = tr("{unit}, {test} on Ld {ld}", unit=unit.name, test=name, ld=needed)
        play.say(f"{line}{told(row)}, {row.summary}.")
        if passed or step != key or not (banner and battle_standard(play, key, unit)):
            break
    del play.facts[LEADERSHIP]
    return 0 if passed else max(1, total - needed)


def fear_test(play: Play, unit: Regiment) -> bool:
    """Whether it is afraid. It tests once in a turn."""
    if not unit.did(stored.FEAR_TESTED):
        section = play.section(tr("Fear: {unit}"), unit=unit.piece)
        section.tags.append(unit.game.book.tag("fear"))
        failed = test(play, stored.FEAR.of(unit.id), tr("Fear test"), unit)
        section.summary = tr("Afraid") if failed else tr("Passed")
        unit.piece.set(stored.FEAR_TESTED, True)
        unit.piece.set(stored.AFRAID, bool(failed) or None)
    return unit.did(stored.AFRAID)


def panic(play: Play, unit: Regiment, key: Dice = stored.PANIC) -> str:
    """Returns what came of it."""
    play.section(tr("Panic: {unit}"), unit=unit.leader.piece)
    return _panic_test(play, unit.leader, key)


def _panic_test(play: Play, unit: Regiment, key: Dice) -> str:
    unit.piece.set(stored.PANICKED, True)
    if reason := fearless(unit):
        play.current.summary = tr("No Panic: {reason}", reason=reason)
    elif test(play, key, tr("Panic test"), unit, banner=unit.game.banner_steadies):
        play.current.summary = unit.game.panics(play, key, unit)
    else:
        play.current.summary = tr("No Panic")
    play.say(f"{unit.name}: {midway(play.current.summary)}.")
    return play.current.summary


def panic_at_losses(play: Play, unit: Regiment) -> str:
    """Once a phase, for a unit that has lost enough of its models in it."""
    lost = unit.piece.count(stored.LOST_NOW)
    settled = unit.gone or unit.fleeing or unit.piece.flag(stored.PANICKED) or fearless(unit)
    if settled or unit.enemies or not unit.game.shaken(lost, unit.bodies + lost):
        return ""
    if play.offer(
        stored.PANIC_LATER.of(unit.id), tr("Put off the Panic test until the phase ends"), seat=unit.seat
    ):
        unit.note(stored.AT_PHASE_END, "panic")
        unit.piece.set(stored.PANICKED, True)
        return tr("A Panic test is due")
    outcome = panic(play, unit, stored.PANIC_OF.of(unit.id))
    withdraw_offers(play, f"panic-later.{unit.id}")
    return outcome


def panic_nearby(play: Play, seat: int, inches: int) -> None:
    """Only the table can tell which friends stand near a unit that is lost or routed."""
    for n in count():
        units = (Regiment(play.table, p) for p in play.table.pieces(seat) if not p.marks.keys() & _CALM)
        able = (each.piece for each in units if not fearless(each))
        key, label = stored.NEARBY.of(seat, n), tr('Panic test for a unit within {n}"', n=inches)
        if not (first := next(able, None)) or not play.offer(key, label, seat=seat, hotkey="P"):
            return
        friends = [first, *able]
        friend = play.pick(stored.NEARBY_UNIT.of(key), tr("Which unit tests for Panic?"), friends, seat=seat)
        panic(play, Regiment(play.table, friend), stored.PANIC_OF.of(friend.id))


def take_flight(play: Play, key: Dice, unit: Regiment) -> str:
    """Roll its flight, and say where that leaves it."""
    unit.flee()
    inches = unit.game.run(play, stored.FLIGHT.of(key), tr("Flight"), unit)
    return tr("Fled off the table") if leaves_table(play, key, unit) else tr('Flees {n}"', n=inches)


def leaves_table(play: Play, key: str, unit: Regiment) -> bool:
    if off := play.offer(
        stored.OFF.of(key), tr("{unit}: off the table", unit=unit.name), seat=unit.seat, hotkey="O"
    ):
        unit.remove("fled")
    return off


def owed_panic(play: Play, unit: Regiment) -> None:
    play.label = tr("Panic test for {unit}", unit=unit.name)
    play.conclude(panic(play, unit))


def any_test(play: Play) -> None:
    unit = Regiment(play.table, play.piece).leader
    play.label = tr("Test for {unit}", unit=unit.name)
    play.section(tr("A test for {unit}"), unit=unit.piece)
    kinds = [Option("panic", tr("Panic")), Option("fear", tr("Fear")), Option("plain", tr("Leadership"))]
    kind = play.select(stored.KIND, tr("Test"), kinds, hotkey="T")
    if kind == "panic":
        play.conclude(_panic_test(play, unit, stored.TEST_DICE))
    elif kind == "fear" and (reason := fearless(unit)):
        play.conclude(tr("Passed"), reason)
        play.say(tr("{unit}: no Fear test, {reason}.", unit=unit.name, reason=reason))
    elif kind == "fear":
        failed = test(play, stored.TEST_DICE, tr("Fear test"), unit)
        unit.piece.set(stored.FEAR_TESTED, True)
        unit.piece.set(stored.AFRAID, bool(failed) or None)
        play.conclude(tr("Afraid for this turn") if failed else tr("Passed"))
    else:
        play.conclude(
            tr("Failed") if test(play, stored.TEST_DICE, tr("Leadership test"), unit) else tr("Passed")
        )


def rally(play: Play) -> None:
    unit = Regiment(play.table, play.piece).leader
    play.label = tr("{unit}: rally", unit=unit.name)
    play.section(tr("Rally {unit}"), unit=unit.piece)
    follow(play, unit.game.rally_phase, unit.seat, again=unit.did(stored.FLED) and unit.did(stored.FOUGHT))
    if unit.game.rallies(play, unit):
        unit.piece.set(stored.FLEEING, None)
        unit.piece.set(stored.MOVED, True)
        outcome = tr("Rallied")
    else:
        outcome = take_flight(play, stored.RALLY, unit)
    play.conclude(outcome)
    play.say(f"{unit.name}: {midway(outcome)}.")


NERVE = Fact[tuple[str, Nerve]]("nerve")  # a unit's id, and the Break test that it is taking
LEADERSHIP = Fact[int]("leadership")  # what the test under way needs
