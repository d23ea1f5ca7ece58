"""The steps of a volley."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.rules.playing.derived import printed
from companion.rules.playing.names import Toggle
from companion.rules.playing.play import Play
from companion.rules.ranked import moments, stored, windows
from companion.rules.ranked.batch import Batch, reasoned, roll_amount
from companion.rules.ranked.blows import Setting, Toll, charted
from companion.rules.ranked.book import Amount, amount
from companion.rules.ranked.clash import Clash, clash
from companion.rules.ranked.fighter import Fighter
from companion.rules.ranked.orders import object_to
from companion.rules.ranked.regiment import Regiment, house_rules_on
from companion.rules.ranked.target import Target, choose_target, pick_enemy, targets_in
from companion.rules.ranked.tiles import why_not_shoot
from companion.rules.ranked.troops import CHAMPION
from companion.rules.ranked.turns import follow
from companion.rules.showing.panel import Option
from companion.rules.words import plural, tr

Modifiers = list[tuple[str, int]]
# Shows the toggles, and gives how many models shoot and the modifiers to hit. The flag is for a reaction.
Aim = Callable[[Play, Regiment, Fighter, Regiment, bool], tuple[int, Modifiers]]


def declare(play: Play) -> tuple[Regiment, Regiment] | None:
    """Who shoots, and at whom."""
    unit = Regiment(play.table, play.piece)
    if not unit.troop.weapons(ranged=True):
        play.say(tr("{unit} has nothing to shoot with.", unit=unit.name))
        return None
    if (enemy := pick_enemy(play, unit, tr("{unit} shoots"), tr("At which unit?"), joined=True)) is None:
        return None
    play.label = tr("{unit} shoots {enemy}", unit=unit.name, enemy=enemy.name)
    play.section(tr("{unit} shoots {enemy}"), unit=unit.piece, enemy=enemy.piece)
    follow(play, "shooting", unit.seat, again=unit.piece.flag(stored.SHOT))
    object_to(play, why_not_shoot(unit))
    object_to(play, tr("A unit in combat cannot be shot at.") if enemy.enemies else "")
    unit.piece.set(stored.SHOT, True)
    return unit, enemy


def ticked(play: Play, key: Toggle, label: str, by: int, usual: bool = False) -> Modifiers:
    """A modifier to hit, as a toggle."""
    return [(label.lower(), by)] if play.toggle(key, f"{label} {by:+}", usual) else []


def haste(
    play: Play, unit: Regiment, shooter: Fighter, reacting: bool, by: int = -1
) -> tuple[bool, Modifiers]:
    """Whether it moved or is reacting, and what that costs."""
    if reacting:
        return True, [(tr("standing and shooting"), -1)] * (not shooter.may("ignores-reacting"))
    if shooter.may("ignores-moving"):
        return unit.did(stored.MOVED), []
    found = ticked(play, stored.MOVED_TOGGLE, tr("Moved"), by, unit.did(stored.MOVED))
    return bool(found), found


def long_range(play: Play, shooter: Fighter) -> Modifiers:
    reach = shooter.changed(printed(amount(shooter.weapon.printed.stats.get("R", "")).fixed), "Range")
    if reach.reasons and reach.printed:
        play.note(tr('Range {n}" ({why}).', n=reach.value, why=reach.working('"')))
    return [] if shooter.may("ignores-range") else ticked(play, stored.LONG, tr("Long range"), -1)


def cover(play: Play, shooter: Fighter, lesser: str, greater: str) -> Modifiers:
    options = [Option("0", tr("none")), Option("1", f"{lesser} -1"), Option("2", f"{greater} -2")]
    chosen = 0 if shooter.may("ignores-cover") else int(play.select(stored.COVER, tr("Cover"), options))
    return [(tr("cover"), -chosen)] if chosen else []


def ranks_of_shooters(unit: Regiment, ranks: int) -> int:
    """The unit's own models in its first ranks."""
    if unit.single or unit.loose:
        return unit.models
    return max(0, min(unit.models, sum(unit.rank(n + 1) for n in range(ranks)) - len(unit.in_front)))


def _face(play: Play, unit: Regiment, enemy: Regiment) -> tuple[Target, Clash]:
    arms = unit.troop.weapons(ranged=True)
    chosen = play.select(stored.MISSILE, tr("Weapon"), [Option(arm.id, arm.name) for arm in arms])
    arm = next(arm for arm in arms if arm.id == chosen)
    among = [each for each in targets_in(enemy) if each.unit == enemy and each.part != CHAMPION]
    target = choose_target(play, stored.PART_CHOICE, among)
    first = clash(unit, "", arm, windows.SHOOTING, target)
    moments.ask(play, (first.attacking, first.defending))
    for side, moment in ((unit, first.attacking), (enemy, first.defending)):
        moments.open_attack(play, side, filter(None, [moment]))
    return target, clash(unit, "", arm, windows.SHOOTING, target)


def volley(
    play: Play, unit: Regiment, enemy: Regiment, aim: Aim, reacting: bool = False
) -> tuple[Target, Toll]:
    game = unit.game
    if reacting:
        play.section(tr("{unit} stands and shoots"), unit=unit.piece)
    section, (target, both) = play.current, _face(play, unit, enemy)
    if play.current is not section:
        play.section(tr("{unit} shoots {enemy}"), unit=unit.piece, enemy=enemy.piece)
    shooter, arm = both.attacker, both.attacker.weapon
    models, modifiers = aim(play, unit, shooter, enemy, reacting)
    each = Amount(1)
    if shooter.has("multiple-shots"):
        free, label = shooter.may("ignores-multiple"), tr("Multiple shots")
        several = [] if free else ticked(play, stored.MULTIPLE_TOGGLE, label, -1, True)
        modifiers += several
        each = amount(shooter.parameter("multiple-shots"), 2) if several or free else each
    each = shooter.dealing("Shots", each)[1]
    setting = Setting(shooting=True, modifiers=tuple(modifiers), house=house_rules_on(play.table))
    attack = game.attack(shooter, both.defender, 0, setting)
    marksman = attack.blows
    if CHAMPION in unit.command and models:
        best = clash(unit, CHAMPION, arm, windows.SHOOTING, target).attacker
        marksman = game.attack(best, both.defender, 1, setting).blows
    apart = (marksman.hit, marksman.reroll) != (attack.blows.hit, attack.blows.reroll)
    working = arm.name + (f", {models - apart} × {each}" if each != Amount(1) else "")
    made = roll_amount(play, stored.SHOTS_DICE, tr("Shots"), each, models - apart, unit.seat)
    shots = reasoned(
        play, stored.SHOTS, tr("Shots"), charted(max(0, made), working), most=300, seat=unit.seat
    )
    own = max(0, roll_amount(play, stored.HIS_SHOTS_DICE, tr("Champion"), each, int(apart), unit.seat))
    batch = Batch(play, f"shots>{target.id}", unit.seat, target, both)
    blows = replace(batch.show(attack), attacks=shots)
    his = replace(blows, attacks=own, hit=marksman.hit, reroll=marksman.reroll, poison=marksman.poison)
    toll = batch.resolve(blows, [his] if apart else [])
    if toll.lost:
        unit.piece.add(stored.DEALT, toll.lost)
    names = {"unit": unit.name, "target": target.name, "story": ", ".join(batch.story)}
    fired = plural(shots + own, "{n} shot", "{n} shots")
    play.say(tr("{unit} at {target}, {attacks}: {story}.", attacks=fired, **names))
    batch.follow(toll)
    moments.close_attack(play.table)
    return target, toll
