"""The Fight action: both sides roll, and then strike or block die by die."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.rules.building.force import Weapon
from companion.rules.kill_team import arms, stored
from companion.rules.kill_team.activation import called_off, finish, perform, wind_up
from companion.rules.kill_team.combatant import SIDES, Combatant, end_sequence, gather, redirected
from companion.rules.kill_team.dice import Pool, most_damage
from companion.rules.kill_team.exchange import Exchange
from companion.rules.kill_team.facts import ODDS, Fight, Underway, record
from companion.rules.kill_team.harm import Harm, change, stun
from companion.rules.kill_team.melee import Fighter
from companion.rules.kill_team.operative import named, standing, starting_wounds, wounds
from companion.rules.kill_team.stats import has_right
from companion.rules.kill_team.throw import accurate_dice, attack_throw, quieten
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece
from companion.rules.showing.panel import Option
from companion.rules.words import tr

MOST_ASSISTS = 4

Sides = tuple[Combatant, Combatant]


def fight(play: Play) -> None:
    try:
        _fight(play)
    finally:
        _name_owners(play)


def _name_owners(play: Play) -> None:
    """Where both players are offered the same rule, colour alone must not tell whose is whose."""
    offered = {(offer.label, offer.seat) for offer in play.offers if offer.listed}
    for n, offer in enumerate(play.offers):
        if offer.seat is not None and (offer.label, 1 - offer.seat) in offered:
            player = play.table.seats[offer.seat].name
            if not offer.detail.startswith(player):
                play.offers[n] = replace(offer, detail=", ".join(filter(None, (player, offer.detail))))


def _fight(play: Play) -> None:
    table, piece = play.table, play.piece
    enemies = standing(table, 1 - piece.seat)
    aimed = next((enemy for enemy in enemies if enemy.id == play.answers.get(stored.TARGET)), None)
    play.section(tr("{a} fights {b}"), a=piece, b=aimed or "…")
    weapon = arms.pick_weapon(play, piece, "melee", stored.WEAPON, "W")
    problem = arms.why_not_weapon(table, piece, weapon) if weapon else ""
    perform(play, piece, "fight", weapon=weapon)
    if called_off(play, piece):
        return
    granted = arms.granted_weapon(arms.arming(table, piece, "fighting", play), "melee", not weapon)
    weapon = granted or weapon or arms.stand_in(play, piece, ranged=False)
    arms.use_weapon(play, piece, weapon, "" if granted else problem)
    if not enemies:
        play.conclude(tr("There is nobody left to fight."))
        wind_up(play)
        return
    enemy = play.pick(stored.TARGET, tr("Who is the enemy?"), enemies, seat=piece.seat)
    attacker = Combatant(play, piece, "fighting", weapon)
    enemy = redirected(attacker, enemy, "retaliating")
    before = (wounds(piece), wounds(enemy))
    play.say(tr("{a} fights {b}.", a=named(table, piece), b=named(table, enemy)))
    said = len(play.lines)
    sides, fighters, kept = _square_up(attacker, enemy)
    first_blood = play.lines[said:] if before != (wounds(piece), wounds(enemy)) else []
    follow_up = None
    if wounds(piece) and wounds(enemy):
        follow_up = _come_to_blows(sides, fighters, kept)
    changes = [
        f"{named(table, side.piece)}: {change(side.piece, was)}"
        for side, was in zip(sides, before, strict=True)
    ]
    play.say(f"{changes[1]}. {changes[0]}.")
    if follow_up:
        follow_up()
    finish(play, piece, "fight")
    piece.set(stored.GUARD, None)
    wind_up(play)
    play.label = tr("{a} fights {b}", a=piece.name, b=enemy.name)
    detail = changes[0] if wounds(piece) != before[0] or not first_blood else first_blood[-1]
    play.conclude(changes[1], detail, str(before[1] - wounds(enemy)), tr("damage"))


def _square_up(attacker: Combatant, enemy: Piece) -> tuple[Sides, list[Fighter], list[int]]:
    """Each side's figures stand in a section of its own, though each depends on the other's rules."""
    play = attacker.play
    assists = [_assists(attacker, "A")]
    play.section("")
    retaliator = Combatant(play, enemy, "retaliating", _reply(play, enemy), "their.")
    attacker.faces(retaliator)
    assists.append(_assists(retaliator, "Z"))
    sides = attacker, retaliator
    for side, n in zip(sides, assists, strict=True):
        side.party.states["assisted"] = n > 0
        side.open()
    gather(sides)
    sections, fighters, kept = list(play.sections), [], []
    for n, side in enumerate(sides):
        play.sections[:] = sections[: n + 1]
        attack = side.attack(assists[n])
        fighters.append(
            Fighter(
                attack,
                0,
                max(side.degree("blocks"), default=1),
                riposte=side.has("riposte"),
                first_block=side.has("first-block"),
                ignore_normal=side.has("ignore-normal"),
                normal_blocks_critical=side.has("normal-blocks-critical"),
                only_strikes=side.has("no-block"),
            )
        )
        kept.append(accurate_dice(side, attack))
    # One line of toggles for both keeps the dice in view.
    sections[1].controls[:0], sections[0].controls = sections[0].controls, []
    return sides, fighters, kept


def _reply(play: Play, enemy: Piece) -> Weapon:
    barred = any(effect.data.get(stored.NO_DICE) for effect in play.table.effects(enemy.id))
    if not (barred or has_right(play.table, enemy, "never-retaliates")):
        moment = arms.arming(play.table, enemy, "retaliating", play, "their.")
        kind = "ranged" if arms.retaliates_with_gun(moment) else "melee"
        weapon = arms.pick_weapon(play, enemy, kind, stored.THEIR_WEAPON, "E")
        problem = arms.why_not_weapon(play.table, enemy, weapon) if weapon else ""
        granted = arms.granted_weapon(moment, "melee", not weapon)
        if weapon := granted or weapon:
            arms.use_weapon(play, enemy, weapon, "" if granted else problem)
            return weapon
    return Weapon("none", tr("Cannot retaliate"), "melee", {"Atk": "0", "Hit": "6+", "Dmg": "0/0"})


def _assists(side: Combatant, hotkey: str) -> int:
    hint = tr("Friends in control range of the enemy in this fight, and of no other enemy.")
    options = [Option(str(n), str(n), hint if not n else "") for n in range(MOST_ASSISTS + 1)]
    label = tr("{player}'s assists", player=side.player)
    return int(side.play.select(stored.ASSISTS.of(side.key), label, options, hotkey=hotkey))


def _as_rolled(sides: Sides, fighters: list[Fighter]) -> Fight:
    a, b = sides[0].piece, sides[1].piece
    return Fight(
        (replace(fighters[0], wounds=wounds(a)), replace(fighters[1], wounds=wounds(b))),
        (starting_wounds(a.unit), starting_wounds(b.unit)),
        int(sides[1].has("resolves-first")),
        tuple(dict.fromkeys((*sides[0].left_out, *sides[1].left_out))),
    )


def _come_to_blows(sides: Sides, fighters: list[Fighter], kept: list[int]) -> Callable[[], None]:
    """Returns what follows, once the result is in the log."""
    play, pieces, setup = sides[0].play, (sides[0].piece, sides[1].piece), _as_rolled(sides, fighters)
    facts = play.facts[ODDS] = Underway(setup, (pieces[0].id, pieces[1].id))
    play.facts[SIDES] = sides
    harms = [Harm(play, side.foe.party, side.party, side.foe.key, side.key, attack=True) for side in sides]
    if play.depth == "damage":
        stuns = [
            fighter.attack.stun
            and play.toggle(stored.STUNS.of(side.key), tr("{piece} stuns", piece=side.piece.name))
            for side, fighter in zip(sides, fighters, strict=True)
        ]
        for side in sides:
            side.remind_of_dice_rules()
        dealt = [_count_damage(side, fighter) for side, fighter in zip(sides, fighters, strict=True)]
        for harm, damage in zip(harms, dealt, strict=True):
            harm.deal(damage)
        pools, hurt = [Pool(), Pool()], [Pool(0, int(damage > 0)) for damage in dealt]
    else:
        exchange = _roll(sides, setup, facts, kept, harms)
        pools = [Pool(hand.criticals, hand.normals) for hand in exchange.hands]
        stuns = [f.attack.stun and bool(pool.criticals) for f, pool in zip(fighters, pools, strict=True)]
        exchange.resolve()
        hurt = exchange.hurt
        for side, harm, damage in zip(sides, harms, exchange.dealt, strict=True):
            label = tr("{player} deals", player=side.player)
            wanted = play.figure(stored.DAMAGE.of(side.key), label, damage, most=999, seat=side.piece.seat)
            if wanted > damage:
                harm.deal(wanted - damage)
            elif wanted < harm.lost:
                harm.write(wanted - harm.lost)
    lost = facts.dealt = (harms[0].lost, harms[1].lost)
    play.record(record(setup, pieces[0].seat, lost))
    for side, stunning in zip(sides, stuns, strict=True):
        if stunning:
            stun(play, side.foe.piece)

    def follow_up() -> None:
        for harm in harms:
            harm.follow()
        end_sequence(sides, lost, (hurt[0], hurt[1]), (pools[0], pools[1]))

    return follow_up


def _count_damage(side: Combatant, fighter: Fighter) -> int:
    label, most = (
        tr("Damage by {piece}", piece=side.piece.name),
        most_damage(fighter.attack, wounds(side.foe.piece)),
    )
    return side.play.count(stored.TOTAL.of(side.key), label, most, seat=side.piece.seat)


def _roll(sides: Sides, setup: Fight, facts: Underway, kept: list[int], harms: list[Harm]) -> Exchange:
    play = sides[0].play
    throws = [
        attack_throw(side, facts, fighter.attack, accurate, side.player)
        for side, fighter, accurate in zip(sides, setup.sides, kept, strict=True)
    ]
    quieten(play)
    # The offers of the player with initiative come first, as does that player's re-roll.
    for n in (0, 1) if sides[0].piece.seat == play.table.count(stored.INITIATIVE) else (1, 0):
        throws[n].reroll()
    rolled = [Pool(throw.roll.criticals, throw.roll.normals + throw.roll.kept) for throw in throws]
    retained = [
        throws[n].retain(setup.sides[n].attack, False, rolled[1 - n], throws[1 - n].shown)[1] for n in (0, 1)
    ]
    pools = [throws[n].suffer(retained[n], throws[1 - n]) for n in (0, 1)]
    for side, throw in zip(sides, throws, strict=True):
        weapon = side.weapon.name if side.weapon else ""
        told = throw.told if throw.told == throw.row.summary else f"{throw.told} ({throw.row.summary})"
        play.say(f"{named(play.table, side.piece)}, {weapon}: {told}.")
    return Exchange(sides, throws, setup, facts, pools, harms)
