"""Charges, volleys and close combat in 6th edition."""

from typing import Literal

from companion.rules.playing.names import Dice
from companion.rules.playing.play import Play
from companion.rules.playing.table import Table
from companion.rules.ranked import nerve
from companion.rules.ranked import stored as ranked
from companion.rules.ranked.blows import Toll
from companion.rules.ranked.book import Amount
from companion.rules.ranked.fighter import Fighter
from companion.rules.ranked.fighting import Fighting, Modifiers
from companion.rules.ranked.fronts import Front
from companion.rules.ranked.nerve import Nerve
from companion.rules.ranked.orders import object_to
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.round import Round
from companion.rules.ranked.shooting import cover, ranks_of_shooters, ticked
from companion.rules.ranked.strikes import Kind, Line, Plan
from companion.rules.ranked.target import Target
from companion.rules.ranked.troops import STANDARD, Arm
from companion.rules.showing.panel import Option
from companion.rules.warhammer6 import assassins, charts, hidden, stored
from companion.rules.warhammer6.book import BOOK
from companion.rules.words import tr

# House rules

_IMPACT, _FIRST, _CHARGERS, _THE_REST, _LAST = range(5)
_WEIGHTY = 5  # the Unit Strength from which a flank or rear attack counts


class SixthEdition(Fighting):
    simultaneous = False
    lasting = frozenset()
    rerolls_any_break_test = False

    # Charges

    def fears(self, unit: Regiment, enemy: Regiment) -> bool:
        frightening = any(each.has("fear") for each in enemy.party)
        return frightening and not (nerve.fearless(unit) or unit.mostly_has("fear"))

    def loses_heart(self, play: Play, unit: Regiment, charger: Regiment, reaches: bool) -> bool:
        if not (reaches and self.fears(unit, charger) and nerve.fear_test(play, unit)):
            return False
        return unit.strength < charger.strength and not unit.enemies

    def charge_ends(
        self, play: Play, charger: Regiment, target: Regiment, lands: bool, reaction: str
    ) -> None:
        surprised = lands and len(target.enemies) > 1 and charger.arc(target) != "front"
        if surprised and charger.strength >= _WEIGHTY and not nerve.fearless(target):
            nerve.panic(play, target, ranked.PANIC_OF.of(target.id))

    # Shooting

    def aim(
        self, play: Play, unit: Regiment, arm: Arm, target: Regiment, reacting: bool
    ) -> tuple[int, Modifiers]:
        if reacting:
            modifiers = [(tr("standing and shooting"), -1)]
        else:
            modifiers = ticked(play, ranked.MOVED_TOGGLE, tr("Moved"), -1, unit.did(ranked.MOVED), "M")
            if modifiers and "move-or-fire" in arm.rules:
                object_to(play, tr("{weapon}: it cannot move and fire.", weapon=arm.name))
        modifiers += ticked(play, ranked.LONG, tr("Long range"), -1, hotkey="L") + cover(
            play, tr("soft"), tr("hard")
        )
        on_foot = target.troop.kind.id == "infantry"
        if on_foot and target.troop.character:
            modifiers += ticked(play, ranked.SCATTERED, tr("Lone character"), -1, True, "K")
        elif target.loose and target.troop.kind.family != "machine":
            modifiers += ticked(play, ranked.SCATTERED, tr("Skirmishers"), -1, True, "K")
        if target.has("large-target") or target.troop.kind.family == "monster":
            modifiers += ticked(play, stored.LARGE, tr("Large target"), 1, target.has("large-target"), "A")
        hill = unit.depth > 1 and play.toggle(ranked.HILL, tr("On a hill"), hotkey="I")
        if unit.has("first-volley") and not unit.piece.flag(stored.HAS_FIRED):
            play.current.tags.append(BOOK.tag("first-volley"))
            unit.piece.set(stored.HAS_FIRED, True)
        return ranks_of_shooters(unit, 1 + hill), modifiers

    # Blows

    def set_up(self, play: Play, round: Round) -> None:
        hidden.before_combat(play)
        for unit in round.leaders:
            if unit.charged and unit.has("bull-charge") and unit.models >= 3:
                label = tr('Bull Charge: 6" or more')
                round.momentum[unit.id] = play.toggle(stored.BULL.of(unit.id), label, True, "L")
        assassins.hand_of_khaine(play, round)
        defenders = [unit for unit in round.leaders if not unit.charged]
        kept = [unit.id for unit in defenders if unit.piece.flag(ranked.OBSTACLE)]
        if kept or round.first_round:
            options = [Option("none", tr("none")), *(Option(unit.id, unit.name) for unit in defenders)]
            round.sheltered = {
                play.select(stored.OBSTACLE_CHOICE, tr("Obstacle"), options, "".join(kept[:1]), "O")
            } - {"none"}
        for unit in round.leaders:
            unit.piece.set(ranked.OBSTACLE, unit.id in round.sheltered or None)

    def before_blows(self, play: Play, round: Round, undeclared: list[Regiment]) -> None:
        for charger in undeclared:
            for unit in charger.enemies:
                afraid = self.fears(unit, charger) and nerve.fear_test(play, unit)
                if afraid and unit.strength < charger.strength:
                    play.warn(tr("Outnumbered and afraid, it should have fled from the charge."))
        assassins.cry_of_war(play, round)

    def order(
        self, round: Round, unit: Regiment, fighter: Fighter, kind: Kind, foe: Regiment
    ) -> tuple[tuple[int, ...], str]:
        speed = tr("Initiative {n}", n=fighter["I"])
        if kind == "automatic":
            return (_IMPACT, 0), tr("Before any blows")
        if fighter.has("always-strikes-first") or unit.piece.flag(ranked.STRIKES_FIRST):
            return (_FIRST, -fighter["I"]), tr("Strikes first, {speed}", speed=speed)
        if fighter.charged:
            return (_CHARGERS, -fighter["I"]), tr("Charged, {speed}", speed=speed)
        if fighter.has("strikes-last"):
            return (_LAST, -fighter["I"]), tr("Strikes last, {speed}", speed=speed)
        return (_THE_REST, -fighter["I"]), speed

    def wins_tie(self, round: Round) -> int | None:
        seats = {unit.seat for unit in round.leaders if unit.piece.flag(ranked.WON)}
        return seats.pop() if len(seats) == 1 and round.queue[0].order[0] != _FIRST else None

    def lines(self, unit: Regiment, fighter: Fighter, front: Front, mount: bool) -> list[Line]:
        lines = [Line(max(0, front.contact - front.heroes), True, tr("in contact"))]
        steady = front.side == "front" and not (unit.charged or unit.did(ranked.MOVED))
        if steady and fighter.has("fight-in-two-ranks") and fighter.kind.family == "infantry":
            waiting = len(unit.characters) - len(unit.in_front)
            lines.append(Line(max(0, min(front.contact, front.ranks[1]) - waiting), True, tr("behind")))
        return lines

    def automatic(
        self, round: Round, unit: Regiment, fighter: Fighter, foe: Regiment
    ) -> tuple[Arm, Amount] | None:
        charges = round.momentum.get(unit.id) and foe.arc(unit) == "front"
        return (Arm("bull-charge", BOOK.name("bull-charge"), strength=4), Amount(1)) if charges else None

    def wounded(self, play: Play, round: Round, plan: Plan, target: Target, toll: Toll) -> None:
        if toll.lost and target.wounds_left and plan.attacker.has("black-lotus"):
            assassins.black_lotus(play, target, toll.lost)

    def death_throes(self, play: Play, unit: Regiment) -> None:
        if "heart-of-woe" in unit.piece.words(ranked.OWES):
            unit.forget(ranked.OWES, "heart-of-woe")
            assassins.heart_of_woe(play, unit)

    # The result

    def points(self, table: Table, toll: Toll) -> int:
        return toll.lost - (toll.spared if table.house_rule(stored.KILLING_BLOW_SCORES_ONE) else 0)

    def rank_bonus(self, unit: Regiment) -> int:
        flanked = any(enemy.arc(unit) != "front" and enemy.strength >= _WEIGHTY for enemy in unit.enemies)
        if flanked or unit.loose or unit.has("fast-cavalry"):
            return 0
        return min(unit.troop.kind.most_ranks, unit.full_ranks())

    def bonuses(self, round: Round, seat: int) -> dict[str, int]:
        units = round.standing(seat)
        arcs = {unit.arc(enemy) for unit in units if unit.strength >= _WEIGHTY for enemy in unit.enemies}
        banners = (
            STANDARD in each.command or each.troop.battle_standard for unit in units for each in unit.party
        )
        return {
            tr("Ranks"): max((round.ranks.get(unit.id, 0) for unit in units), default=0),
            tr("Outnumber"): int(round.strength(seat) > round.strength(1 - seat)),
            tr("Standard"): int(any(banners)),
            tr("Flank"): int("flank" in arcs),
            tr("Rear"): 2 * ("rear" in arcs),
        }

    def beaten(self, unit: Regiment, margin: int) -> str:
        frenzied = any(each.has("frenzy") for each in unit.party)
        unit.piece.set(ranked.OBSTACLE, None)
        super().beaten(unit, margin)
        return tr("its Frenzy is gone") if frenzied else ""

    def nerve(self, round: Round, unit: Regiment, margin: int) -> Nerve:
        leadership, lucky = nerve.leadership(unit), stored.DOUBLE_ONE in round.house
        if unit.mostly_has("unbreakable"):
            return Nerve(leadership, margin, "holds", BOOK.name("unbreakable"))
        if any(self.fears(unit, enemy) and unit.strength < enemy.strength for enemy in unit.enemies):
            return Nerve(leadership, margin, "breaks", tr("outnumbered by an enemy that it fears"))
        if unit.mostly_has("stubborn"):
            return Nerve(leadership, 0, reason=BOOK.name("stubborn"), double_one_holds=lucky)
        return Nerve(leadership, margin, double_one_holds=lucky)

    # Afterwards

    def must_pursue(self, unit: Regiment, quarry: Regiment | None) -> str:
        for each in unit.party:
            if each.has("frenzy"):
                return BOOK.name("frenzy")
            if quarry and each.has("rune-of-khaine"):
                return BOOK.name("rune-of-khaine")
            if quarry and charts.hates(each.fighter(), quarry.fighter()):
                return BOOK.name("hatred")
        return ""

    def overruns(self, round: Round, unit: Regiment) -> Literal["no", "may", "unless-restrained"]:
        return "may" if unit.charged and unit.id in round.first_round else "no"

    def chase(self, play: Play, key: Dice, label: str, unit: Regiment) -> int:
        return unit.game.run(play, key, label, unit)
