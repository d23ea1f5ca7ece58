"""A charge and the reaction to it. The move itself is made on the table."""

from companion.rules.playing.play import Play
from companion.rules.ranked import nerve, stored
from companion.rules.ranked.orders import object_to
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.shooting import volley
from companion.rules.ranked.target import pick_enemy
from companion.rules.ranked.tiles import why_not_charge
from companion.rules.ranked.turns import follow
from companion.rules.showing.panel import Option
from companion.rules.words import tr


def charge(play: Play) -> None:
    unit = Regiment(play.table, play.piece).leader
    if (target := pick_enemy(play, unit, tr("{unit} charges"), tr("Which unit does it charge?"))) is None:
        return
    rules = unit.game.fighting
    play.label = tr("{unit} charges {enemy}", unit=unit.name, enemy=target.name)
    play.section(tr("{unit} charges {enemy}"), unit=unit.piece, enemy=target.piece)
    follow(
        play, "movement", unit.seat, again=any(map(unit.did, (stored.DECLARED, stored.SHOT, stored.FOUGHT)))
    )
    play.say(f"{play.label}.")
    object_to(play, why_not_charge(unit))
    arcs = [Option("front", tr("front")), Option("flank", tr("flank")), Option("rear", tr("rear"))]
    arc = play.select(stored.ARC, tr("Side"), arcs, hotkey="F")
    reaction = play.select(stored.REACTION, tr("Reaction"), _reactions(target, unit, arc), hotkey="A")
    if reaction == "flee" and not target.fleeing and (rule := nerve.fearless(target)):
        object_to(play, tr("{rule}: it cannot choose to flee.", rule=rule))
    reaches = reaction == "flee" or not play.toggle(stored.SHORT, tr("Falls short"), hotkey="S")
    unit.piece.set(stored.DECLARED, target.id)
    if rules.fears(unit, target) and nerve.fear_test(play, unit):
        rules.charge_ends(play, unit, target, False, reaction)
        _end(
            play,
            tr("Too afraid to charge"),
            tr("{unit} stays where it is, and cannot shoot.", unit=unit.name),
        )
        return
    unit.piece.set(stored.MOVED, True)
    if reaction == "flee" or rules.loses_heart(play, target, unit, reaches):
        rules.charge_ends(play, unit, target, False, reaction)
        _flight(play, unit, target)
        return
    if reaction == "shoot":
        play.section(tr("{unit} stands and shoots"), unit=target.piece)
        _, toll = volley(play, target, unit, reacting=True)
        if unit.game.counts_reaction_shots and toll.lost + toll.regenerated:
            unit.piece.add(stored.SHOT_DOWN, toll.lost + toll.regenerated)
    lands = reaches and not unit.gone
    if lands:
        unit.engage(target, arc)
        unit.piece.set(stored.CHARGED, True)
    rules.charge_ends(play, unit, target, lands, reaction)
    if lands and target.fleeing:
        _end(play, tr("{unit} panics and flees", unit=target.name))
    elif lands:
        _end(
            play, tr("The charge lands"), tr("In the {arc}.", arc=next(a.label for a in arcs if a.id == arc))
        )
    else:
        _end(play, tr("The chargers are shot down") if unit.gone else tr("The charge falls short"))


def _reactions(unit: Regiment, charger: Regiment, arc: str) -> list[Option]:
    hold, flee = Option("hold", tr("hold")), Option("flee", tr("flee"))
    if unit.enemies:
        return [hold]
    if unit.fleeing:
        return [flee]
    shoots = (
        [Option("shoot", tr("stand and shoot"))] if arc == "front" and unit.troop.weapons(ranged=True) else []
    )
    return [hold, *shoots, *unit.game.fighting.reactions(unit, charger, arc), flee]


def _flight(play: Play, charger: Regiment, unit: Regiment) -> None:
    play.section(tr("Flight: {unit}"), unit=unit.piece)
    outcome = nerve.take_flight(play, stored.REACTION_DICE, unit)
    if not unit.gone and play.toggle(stored.CAUGHT_TOGGLE, tr("The chargers catch it"), hotkey="C"):
        unit.remove("destroyed")
        outcome = tr("Caught and destroyed")
    if unit.gone and (inches := unit.game.alarms(unit, shot=False)):
        nerve.panic_nearby(play, unit.seat, inches)
    _end(play, f"{unit.name}: {nerve.midway(outcome)}")


def _end(play: Play, headline: str, detail: str = "") -> None:
    play.conclude(headline, detail)
    play.say(f"{headline}.")
