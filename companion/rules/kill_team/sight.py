"""What lies between a shooter and its target. Only the table can tell, so each is a toggle."""

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.effects.standing import right
from companion.rules.kill_team import stored
from companion.rules.kill_team.combatant import Combatant
from companion.rules.kill_team.dice import Attack
from companion.rules.kill_team.weapon_rules import WeaponRule
from companion.rules.playing.table import Piece
from companion.rules.showing.panel import Option
from companion.rules.words import tr


class Sight(Struct, frozen=True):
    cover: bool
    obscured: bool
    vantage: int  # 1 for a target 2" lower, 2 for one 4" lower
    smoke: bool
    improved: bool = False  # the cover save that Vantage concedes

    def gains(self, target: Piece) -> list[WeaponRule]:
        return [WeaponRule("accurate", self.vantage)] * bool(
            self.vantage and target.word(stored.ORDER) == "engage"
        )

    def dulled(self, attack: Attack) -> Attack:
        if not self.smoke:
            return attack
        return replace(attack, piercing=min(1, attack.piercing), piercing_crits=min(1, attack.piercing_crits))


def ask_sight(shooter: Combatant) -> Sight:
    play, key = shooter.play, shooter.key
    hint = tr('Terrain in its control range is in the way, and the shooter is over 2" off.')
    cover = play.toggle(stored.COVER.of(key), tr("In cover"), hotkey="C", hint=hint)
    hint = tr('Heavy terrain over 1" from both is in the way, or the shooter stands in smoke.')
    obscured = play.toggle(stored.OBSCURED.of(key), tr("Obscured"), hotkey="O", hint=hint)
    if cover and obscured:
        play.note(tr("If one terrain feature gives both cover and obscuring, the defender keeps only one."))
    heights = [Option("0", tr("no")), Option("1", tr('2" higher')), Option("2", tr('4" higher'))]
    vantage = int(play.select(stored.VANTAGE.of(key), tr("Vantage"), heights, hotkey="V"))
    smoke = any(effect.data.get(stored.SMOKE) for effect in play.table.effects()) and play.toggle(
        stored.SMOKE_TOGGLE.of(key),
        tr("In smoke"),
        hotkey="S",
        hint=tr('The target is wholly in smoke, over 2" away.'),
    )
    return Sight(cover, obscured or smoke, vantage, smoke)


def under_rules(sight: Sight, target: Combatant) -> Sight:
    cover = (sight.cover or target.has("cover")) and not target.has("no-cover")
    obscured = (sight.obscured or target.has("obscured")) and not target.has("never-obscured")
    return replace(sight, cover=cover, obscured=obscured)


def judged(sight: Sight, shooter: Combatant, target: Combatant) -> Sight:
    """Point out a target that cannot be chosen. One that only Vantage exposes has the better cover save."""
    if not sight.cover or target.piece.word(stored.ORDER) != "conceal":
        return sight
    play, seeks = shooter.play, {rule.id for rule in shooter.rules} & {"seek", "seek-light"}
    if hidden := next(iter(right(target.boons, "unseen")), None):
        play.warn(tr("{rule}: on Conceal and in cover, it is not a valid target.", rule=hidden.name))
    elif not seeks and not sight.vantage:
        play.warn(tr("On Conceal and in cover, it is not a valid target."))
    elif "seek" not in seeks:
        play.note(tr("On Conceal, it is a valid target only if its cover is Light."))
    return replace(sight, improved=sight.vantage > 0 and not seeks)
