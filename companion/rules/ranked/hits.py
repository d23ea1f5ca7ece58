"""Hits that need no roll: a spell, a cannonball, a blast."""

from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from companion.rules.playing.derived import printed
from companion.rules.playing.play import Play
from companion.rules.ranked import nerve, stored
from companion.rules.ranked.batch import Batch
from companion.rules.ranked.blows import Moment, Toll
from companion.rules.ranked.book import NO_SAVE
from companion.rules.ranked.fighter import bare
from companion.rules.ranked.regiment import Regiment, regiments
from companion.rules.ranked.target import Target, choose_target, targets_in
from companion.rules.ranked.troops import Arm
from companion.rules.showing.panel import Option
from companion.rules.words import plural, tr


def automatic_hits(play: Play, key: str, target: Target, hits: int, arm: Arm, armour: bool = True) -> Toll:
    unit = target.unit
    source, defender = bare(unit.game.book, {}).wielding(arm), unit.fighter(target.part)
    attack = unit.game.attack(source, defender, hits, Moment(shooting=True, automatic=True))
    if not armour:
        blows = replace(attack.blows, armour=NO_SAVE, six_armour=NO_SAVE)
        attack = replace(attack, blows=blows, working=attack.working | {"armour": printed(NO_SAVE)})
    batch = Batch(play, key, 1 - unit.seat, target)
    toll = batch.resolve(batch.show(attack, source, defender))
    taken = plural(hits, "{n} hit at Strength {s}", "{n} hits at Strength {s}", s=arm.strength)
    play.say(f"{target.name}, {taken}: {', '.join(batch.story)}.")
    return toll


def caught_nearby(play: Play, key: str, centre: Regiment) -> Iterator[Regiment]:
    """The units that it fell among, and any others that the players name."""
    table, seen = play.table, set()
    for piece in filter(None, map(table.find, centre.piece.words(stored.FELL_AMONG))):
        seen.add(piece.id)
        unit = Regiment(table, piece)
        if not unit.gone and play.offer(
            stored.CAUGHT.of(key, piece.id), unit.name, tr("is caught"), seat=unit.seat, default=True
        ):
            yield unit
    for n in count():
        others = [each.piece for each in regiments(table) if each.id not in seen]
        if not others or not play.offer(stored.MORE.of(key, n), tr("Another unit or character is caught")):
            return
        piece = play.pick(stored.CAUGHT_UNIT.of(key, n), tr("Which one is caught?"), others)
        seen.add(piece.id)
        yield Regiment(table, piece)


def take_hits(play: Play) -> None:
    unit = Regiment(play.table, play.piece)
    play.label = tr("hits on {unit}", unit=unit.name)
    play.section(tr("Hits on {unit}"), unit=unit.piece)
    target = choose_target(play, stored.PART_CHOICE, targets_in(unit))
    piercing = int(
        play.select(stored.PIERCING, tr("AP"), [Option(str(n), str(-n)) for n in range(6)], hotkey="A")
    )
    armour = not play.toggle(stored.NO_ARMOUR, tr("No armour save"), hotkey="S")
    rules = {}
    if unit.troop.wounds_of(target.part) > 1:
        each = [Option(text, text) for text in ("1", "2", "3", "D3", "D3+1", "D6")]
        if (multiple := play.select(stored.MULTIPLE, tr("Wounds each"), each, hotkey="M")) != "1":
            rules["multiple-wounds"] = multiple
    if unit.has("flammable") and play.toggle(stored.FLAMING, tr("Flaming"), hotkey="F"):
        rules["flaming-attacks"] = ""
    hits = play.count(stored.HITS, tr("How many hits?"), 60, 1)
    strength = max(1, play.count(stored.STRENGTH, tr("At what Strength?"), 10, 4))
    arm = Arm("hits", strength=strength, piercing=piercing, charge_piercing=piercing, rules=rules)
    toll = automatic_hits(play, "hits", target, hits, arm, armour)
    conclude_losses(play, target, toll)


def conclude_losses(play: Play, target: Target, toll: Toll) -> None:
    """End a volley or a spell with its Panic tests."""
    unit, losses = target.unit, play.current.summary
    panic = nerve.panic_at_losses(play, unit)
    if unit.gone and (inches := unit.game.alarms(unit, shot=True)):
        nerve.panic_nearby(play, unit.seat, inches)
    by_wounds = unit.troop.wounds_of(target.part) > 1
    figure, what = (
        (toll.lost, plural(toll.lost, "Wound", "Wounds")) if by_wounds else (toll.slain, tr("slain"))
    )
    play.conclude(f"{target.name}: {losses}", panic, str(figure), what)
