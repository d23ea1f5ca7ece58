"""Hits that need no roll: a spell, a cannonball, a blast."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from companion.rules.playing.play import Play
from companion.rules.ranked import moments, nerve, stored
from companion.rules.ranked.batch import Batch, outcome
from companion.rules.ranked.blows import AUTOMATIC, Setting, Toll
from companion.rules.ranked.book import NO_SAVE
from companion.rules.ranked.clash import struck_by
from companion.rules.ranked.fighter import bare
from companion.rules.ranked.regiment import Regiment, regiments
from companion.rules.ranked.target import Target, choose_target, targets_in
from companion.rules.ranked.troops import Arm
from companion.rules.showing.panel import Band, Option
from companion.rules.words import plural, tr


def automatic_hits(
    play: Play, key: str, target: Target, hits: int, arm: Arm, denies: Sequence[str] = (), spell: bool = False
) -> Toll:
    """With no Strength, each is a wound. It `denies` any of "armour", "ward" and "regeneration"."""
    unit, source = target.unit, bare(target.unit.game.book, {}).wielding(arm)
    moments.ask(play, [struck_by(source, target, spell).defending])
    both = struck_by(source, target, spell)
    attack = unit.game.attack(both.attacker, both.defender, hits, Setting(shooting=True, automatic=True))
    none = {name: NO_SAVE for save in denies for name in (save, f"six_{save}") if name != "six_ward"}
    if not (arm.strength or both.defender.may("unwoundable")):
        none["wound"] = AUTOMATIC
    working = {name: score for name, score in attack.working.items() if name not in none}
    batch = Batch(play, key, 1 - unit.seat, target, both)
    toll = batch.resolve(batch.show(replace(attack, blows=replace(attack.blows, **none), working=working)))
    taken = plural(hits, "{n} hit at Strength {s}", "{n} hits at Strength {s}", s=arm.strength)
    taken = taken if arm.strength else plural(hits, "{n} wound", "{n} wounds")
    play.say(f"{target.name}, {taken}: {', '.join(batch.story)}.")
    batch.follow(toll)
    return toll


def under_template(play: Play, key: str, unit: Regiment, seat: int) -> int:
    """The models that are hit: those wholly under it, and on a 4+ those partly under."""
    hits = play.count(stored.WHOLE.of(key), tr("How many are wholly under?"), unit.models, seat=unit.seat)
    partly = play.count(
        stored.PARTLY.of(key), tr("How many are partly under?"), unit.models - hits, 0, unit.seat
    )
    if partly:
        detail, bands = plural(partly, "{n} die, 4+", "{n} dice, 4+"), [Band(tr("hits"), (4, 5, 6))]
        row = play.roll(stored.EDGE.of(key), tr("Partly under"), partly, bands, seat=seat, detail=detail)
        row.summary = plural(row.at_least(4), "{n} hit", "{n} hits")
        hits += row.at_least(4)
    return hits


def caught_nearby(play: Play, key: str, centre: Regiment) -> Iterator[Regiment]:
    """The units that it fell among, and any others that the players name."""
    table, seen = play.table, set()
    near = centre.piece.words(stored.FELL_AMONG) if centre.gone else [each.id for each in centre.enemies]
    for piece in filter(None, map(table.find, near)):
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


def _minds(target: Target, rule: str) -> bool:
    """Whether hits with this rule would fare differently against it."""
    game, setting = target.unit.game, Setting(shooting=True, automatic=True)
    arms = (Arm(strength=4), Arm(strength=4, rules={rule: ""}))
    clashes = (struck_by(bare(game.book, {}).wielding(arm), target) for arm in arms)
    return len({game.attack(each.attacker, each.defender, 1, setting).blows for each in clashes}) > 1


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
    for kind, key, label in (
        ("flaming", stored.FLAMING, tr("Flaming")),
        ("magical", stored.MAGICAL, tr("Magical")),
    ):
        if _minds(target, f"{kind}-attacks") and play.toggle(key, label):
            rules[f"{kind}-attacks"] = ""
    hits = play.count(stored.HITS, tr("How many hits?"), 60, 1)
    strength = max(1, play.count(stored.STRENGTH, tr("At what Strength?"), 10, 4))
    arm = Arm("hits", strength=strength, piercing=piercing, charge_piercing=piercing, rules=rules)
    toll = automatic_hits(play, "hits", target, hits, arm, ("armour",) * (not armour))
    conclude_losses(play, target, toll)


def conclude_losses(play: Play, target: Target, toll: Toll) -> None:
    """End a volley or a spell with its Panic tests."""
    unit, losses = target.unit, outcome(target, toll)
    panic = nerve.panic_at_losses(play, unit)
    if unit.gone:
        nerve.alarm(play, [unit], shot=True)
    by_wounds = unit.troop.wounds_of(target.part) > 1
    figure, what = (
        (toll.lost, plural(toll.lost, "Wound", "Wounds")) if by_wounds else (toll.slain, tr("slain"))
    )
    play.conclude(f"{target.name}: {losses}", panic, str(figure), what)
