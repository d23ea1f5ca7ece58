"""A unit's volley."""

from msgspec.structs import replace

from companion.rules.playing.names import Toggle
from companion.rules.playing.play import Play
from companion.rules.ranked import stored
from companion.rules.ranked.batch import Batch, reasoned
from companion.rules.ranked.blows import Moment, Toll, charted
from companion.rules.ranked.fighting import Modifiers
from companion.rules.ranked.hits import conclude_losses
from companion.rules.ranked.orders import object_to
from companion.rules.ranked.regiment import Regiment, house_rules_on
from companion.rules.ranked.target import Target, choose_target, pick_enemy, targets_in
from companion.rules.ranked.tiles import why_not_shoot
from companion.rules.ranked.troops import CHAMPION
from companion.rules.ranked.turns import follow
from companion.rules.showing.panel import Option
from companion.rules.words import plural, tr


def shoot(play: Play) -> None:
    unit = Regiment(play.table, play.piece)
    if not unit.troop.weapons(ranged=True):
        play.say(tr("{unit} has nothing to shoot with.", unit=unit.name))
        return
    if (enemy := pick_enemy(play, unit, tr("{unit} shoots"), tr("At which unit?"), joined=True)) is None:
        return
    play.label = tr("{unit} shoots {enemy}", unit=unit.name, enemy=enemy.name)
    play.section(tr("{unit} shoots {enemy}"), unit=unit.piece, enemy=enemy.piece)
    follow(play, "shooting", unit.seat, again=unit.piece.flag(stored.SHOT))
    object_to(play, why_not_shoot(unit))
    object_to(play, tr("A unit in combat cannot be shot at.") if enemy.enemies else "")
    unit.piece.set(stored.SHOT, True)
    conclude_losses(play, *volley(play, unit, enemy, reacting=False))


def ticked(
    play: Play, key: Toggle, label: str, amount: int, usual: bool = False, hotkey: str = ""
) -> Modifiers:
    """A modifier to hit, as a toggle."""
    return [(label.lower(), amount)] if play.toggle(key, f"{label} {amount:+}", usual, hotkey) else []


def cover(play: Play, lesser: str, greater: str) -> Modifiers:
    options = [Option("0", tr("none")), Option("1", f"{lesser} -1"), Option("2", f"{greater} -2")]
    chosen = int(play.select(stored.COVER, tr("Cover"), options, hotkey="C"))
    return [(tr("cover"), -chosen)] if chosen else []


def ranks_of_shooters(unit: Regiment, ranks: int) -> int:
    """The unit's own models in its first ranks."""
    if unit.single or unit.loose:
        return unit.models
    return max(0, min(unit.models, sum(unit.rank(n + 1) for n in range(ranks)) - len(unit.in_front)))


def volley(play: Play, unit: Regiment, enemy: Regiment, reacting: bool) -> tuple[Target, Toll]:
    arms, game = unit.troop.weapons(ranged=True), unit.game
    chosen = play.select(stored.MISSILE, tr("Weapon"), [Option(arm.id, arm.name) for arm in arms], hotkey="W")
    arm = next(arm for arm in arms if arm.id == chosen)
    shooter = unit.fighter().wielding(arm)
    models, modifiers = game.fighting.aim(play, unit, arm, enemy, reacting)
    each = shooter.figure("multiple-shots", 2) or 1
    if each > 1:
        several = ticked(play, stored.MULTIPLE_TOGGLE, tr("Multiple shots"), -1, True, "U")
        modifiers, each = modifiers + several, each if several else 1
    target = choose_target(
        play, stored.PART_CHOICE, [t for t in targets_in(enemy) if t.unit == enemy and t.part != CHAMPION]
    )
    defender = enemy.fighter(target.part)
    moment = Moment(shooting=True, modifiers=tuple(modifiers), house=house_rules_on(play.table))
    attack = game.attack(shooter, defender, 0, moment)
    marksman = attack.blows
    if CHAMPION in unit.command and models:
        marksman = game.attack(unit.fighter(CHAMPION).wielding(arm), defender, each, moment).blows
    apart = (marksman.hit, marksman.reroll) != (attack.blows.hit, attack.blows.reroll)
    working = arm.name + (f", {models - apart} × {each}" if each > 1 else "")
    shots = reasoned(
        play, stored.SHOTS, tr("Shots"), charted((models - apart) * each, working), most=300, seat=unit.seat
    )
    batch = Batch(play, f"shots>{target.id}", unit.seat, target)
    blows = replace(batch.show(attack, shooter, defender), attacks=shots)
    his = replace(blows, attacks=each, hit=marksman.hit, reroll=marksman.reroll, poison=marksman.poison)
    toll = batch.resolve(blows, [his] if apart else [])
    if toll.lost:
        unit.piece.add(stored.DEALT, toll.lost)
    fired = plural(shots + apart * each, "{n} shot", "{n} shots")
    story = ", ".join(batch.story)
    play.say(
        tr(
            "{unit} at {target}, {attacks}: {story}.",
            unit=unit.name,
            target=target.name,
            attacks=fired,
            story=story,
        )
    )
    return target, toll
