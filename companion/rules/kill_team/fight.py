"""The Fight action: both sides roll, and then strike or block die by die."""

from msgspec.structs import replace

from companion.rules.building.force import Weapon
from companion.rules.kill_team import arms, stored
from companion.rules.kill_team.activation import perform, wind_up
from companion.rules.kill_team.combatant import SIDES, Combatant
from companion.rules.kill_team.dice import most_damage
from companion.rules.kill_team.exchange import Exchange
from companion.rules.kill_team.facts import ODDS, Fight, Underway, record
from companion.rules.kill_team.harm import change, hurt, stun
from companion.rules.kill_team.melee import Fighter
from companion.rules.kill_team.operative import named, standing, starting_wounds, wounds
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
    perform(play, piece, "fight")
    weapon = arms.granted_weapon(play, piece, "melee", not weapon) or weapon
    weapon = weapon or arms.stand_in(play, piece, ranged=False)
    arms.use_weapon(play, piece, weapon)
    if not enemies:
        play.conclude(tr("There is nobody left to fight."))
        wind_up(play)
        return
    enemy = play.pick(stored.TARGET, tr("Who is the enemy?"), enemies, seat=piece.seat)
    before = (wounds(piece), wounds(enemy))
    attacker = Combatant(play, piece, "fighting", enemy, weapon)
    sides, fighters, kept = _square_up(attacker)
    play.say(tr("{a} fights {b}.", a=named(table, piece), b=named(table, enemy)))
    said = len(play.lines)
    for side in sides:
        side.strike_first()
    first_blood = play.lines[said:]
    if wounds(piece) and wounds(enemy):
        _come_to_blows(sides, fighters, kept)
    changes = [
        f"{named(table, side.piece)}: {change(side.piece, was)}"
        for side, was in zip(sides, before, strict=True)
    ]
    play.say(f"{changes[1]}. {changes[0]}.")
    for side in sides:
        side.follow_kill()
    piece.set(stored.GUARD, None)
    wind_up(play)
    play.label = tr("{a} fights {b}", a=piece.name, b=enemy.name)
    detail = changes[0] if wounds(piece) != before[0] or not first_blood else " ".join(first_blood)
    play.conclude(changes[1], detail, str(before[1] - wounds(enemy)), tr("damage"))


def _square_up(attacker: Combatant) -> tuple[Sides, list[Fighter], list[int]]:
    """Each side's figures stand in a section of its own, though each depends on the other's rules."""
    play, enemy = attacker.play, attacker.enemy
    attacker.open()
    attacker.gather()
    assists = [_assists(attacker, "A")]
    play.section("")
    retaliator = Combatant(play, enemy, "retaliating", attacker.piece, _reply(play, enemy), "their.")
    retaliator.open()
    retaliator.gather()
    assists.append(_assists(retaliator, "Z"))
    sides, sections = (attacker, retaliator), list(play.sections)
    fighters, kept = [], []
    for n, side in enumerate(sides):
        play.sections[:] = sections[: n + 1]
        sides[1 - n].shelter(side)
        attack = side.attack(sides[1 - n], assists[n])
        blocks = max((held.effect.blocks for held in side.holding), default=1)
        rights = (side.has(word) for word in ("riposte", "first_block", "ignore_normal"))
        fighters.append(Fighter(attack, 0, blocks, *rights))
        kept.append(accurate_dice(side, attack))
    # One line of toggles for both keeps the dice in view.
    sections[1].controls[:0], sections[0].controls = sections[0].controls, []
    return sides, fighters, kept


def _reply(play: Play, enemy: Piece) -> Weapon:
    barred = any(effect.data.get(stored.NO_DICE) for effect in play.table.effects(enemy.id))
    if not barred and (weapon := arms.pick_weapon(play, enemy, "melee", stored.THEIR_WEAPON, "E")):
        arms.use_weapon(play, enemy, weapon)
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
        int(sides[1].has("resolves_first")),
        (*sides[0].left_out, *sides[1].left_out),
    )


def _come_to_blows(sides: Sides, fighters: list[Fighter], kept: list[int]) -> None:
    play, pieces, setup = sides[0].play, (sides[0].piece, sides[1].piece), _as_rolled(sides, fighters)
    facts = play.facts[ODDS] = Underway(setup, (pieces[0].id, pieces[1].id))
    play.facts[SIDES] = sides
    exchange = None
    if play.depth == "damage":
        stuns = [
            fighter.attack.stun
            and play.toggle(stored.STUNS.of(side.key), tr("{piece} stuns", piece=side.piece.name))
            for side, fighter in zip(sides, fighters, strict=True)
        ]
        dealt = [_count_damage(side, fighter) for side, fighter in zip(sides, fighters, strict=True)]
        struck = [damage > 0 for damage in dealt]
    else:
        exchange = _roll(sides, setup, facts, kept)
        stuns = [
            f.attack.stun and bool(hand.criticals) for f, hand in zip(fighters, exchange.hands, strict=True)
        ]
        exchange.resolve()
        struck = exchange.struck
        dealt = [
            play.figure(
                stored.DAMAGE.of(side.key),
                tr("{player} deals", player=side.player),
                damage,
                most=999,
                seat=side.piece.seat,
            )
            for side, damage in zip(sides, exchange.dealt, strict=True)
        ]
    facts.dealt = (hurt(pieces[1], dealt[0], pieces[0]), hurt(pieces[0], dealt[1], pieces[1]))
    play.record(record(setup, pieces[0].seat, facts.dealt))
    for n, side in enumerate(sides):
        if stuns[n]:
            stun(play, side.enemy)
        if struck[n]:
            side.leave_tokens()
    if exchange and exchange.ended_by:
        side, held = exchange.ended_by
        side.move_on(held)


def _count_damage(side: Combatant, fighter: Fighter) -> int:
    label, most = (
        tr("Damage by {piece}", piece=side.piece.name),
        most_damage(fighter.attack, wounds(side.enemy)),
    )
    return side.play.count(stored.TOTAL.of(side.key), label, most, seat=side.piece.seat)


def _roll(sides: Sides, setup: Fight, facts: Underway, kept: list[int]) -> Exchange:
    play = sides[0].play
    throws = [
        attack_throw(side, facts, fighter.attack, accurate, side.player)
        for side, fighter, accurate in zip(sides, setup.sides, kept, strict=True)
    ]
    quieten(play)
    # The offers of the player with initiative come first, as does that player's re-roll.
    for n in (0, 1) if sides[0].piece.seat == play.table.count(stored.INITIATIVE) else (1, 0):
        throws[n].reroll(sides[1 - n])
    retained = [throw.retain(fighter.attack) for throw, fighter in zip(throws, setup.sides, strict=True)]
    for side, throw in zip(sides, throws, strict=True):
        weapon = side.weapon.name if side.weapon else ""
        told = throw.told if throw.told == throw.row.summary else f"{throw.told} ({throw.row.summary})"
        play.say(f"{named(play.table, side.piece)}, {weapon}: {told}.")
    return Exchange(sides, throws, setup, facts, [pool for _, pool in retained])
