"""An attack that nobody has made yet, set up just as the real action would with its defaults."""

from companion.rules.force import Weapon
from companion.rules.kill_team.combatant import Combatant
from companion.rules.kill_team.facts import Fight, Shot
from companion.rules.kill_team.fight import as_rolled, square_up
from companion.rules.kill_team.harm import hurt
from companion.rules.kill_team.shoot import AtTarget
from companion.rules.play import Play
from companion.rules.table import Piece, Table, Value


def shot_between(
    table: Table, attacker: Piece, target: Piece, weapon: Weapon, cover: bool = False, obscured: bool = False
) -> Shot:
    play = Play(table.copy(), {}, {"cover": cover, "obscured": obscured})
    shooter = Combatant(play, play.table.piece(attacker.id), "shooting", play.table.piece(target.id), weapon)
    return AtTarget(shooter, None).shot()


def fight_between(
    table: Table, attacker: Piece, target: Piece, weapon: Weapon, reply: Weapon | None
) -> Fight:
    answers: dict[str, Value] = {"their.weapon": reply.id} if reply else {}
    play = Play(table.copy(), {}, answers)
    play.section("")
    side = Combatant(play, play.table.piece(attacker.id), "fighting", play.table.piece(target.id), weapon)
    sides, fighters, _ = square_up(side)
    for each in sides:
        # Damage that would need a die of its own is left out.
        damage = sum(int(held.effect.damage) for held in each.taken if held.effect.damage.isdecimal())
        hurt(each.enemy, damage)
    return as_rolled(sides, fighters)
