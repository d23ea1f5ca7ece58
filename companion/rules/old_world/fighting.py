"""Charges, volleys and close combat in The Old World."""

from itertools import cycle
from typing import Literal

from msgspec.structs import replace

from companion.rules.old_world import movement, stored, undead
from companion.rules.old_world.book import BOOK
from companion.rules.playing.names import Dice
from companion.rules.playing.play import Play
from companion.rules.playing.table import Table
from companion.rules.ranked import nerve
from companion.rules.ranked import stored as ranked
from companion.rules.ranked.blows import Toll
from companion.rules.ranked.book import Amount, amount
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
from companion.rules.words import plural, tr

_FASTEST = 10


class OldWorldFighting(Fighting):
    simultaneous = True
    lasting = frozenset({"armour-bane", "flaming-attacks"})
    rerolls_any_break_test = True

    # Charges

    def fears(self, unit: Regiment, enemy: Regiment) -> bool:
        if nerve.fearless(unit) or unit.mostly_has("terror"):
            return False
        cause = "terror" if unit.mostly_has("fear") else "fear"
        return sum(each.own_strength for each in enemy.party if each.has(cause)) > unit.strength

    def loses_heart(self, play: Play, unit: Regiment, charger: Regiment, reaches: bool) -> bool:
        immune = nerve.fearless(unit) or unit.mostly_has("fear") or unit.enemies
        if immune or not any(each.has("terror") for each in charger.party):
            return False
        section = play.section(tr("Terror: {unit}"), unit=unit.piece)
        failed = nerve.test(play, stored.TERROR.of(unit.id), tr("Terror test"), unit)
        section.summary = tr("It must flee") if failed else tr("Passed")
        return bool(failed)

    def reactions(self, unit: Regiment, charger: Regiment, arc: str) -> list[Option]:
        mounted = charger.troop.kind.family in ("cavalry", "chariot", "monster")
        if not (unit.has("counter-charge") and mounted and arc == "front"):
            return []
        far = tr('If the charger starts at least {n}" away.', n=charger.fighter()["M"])
        return [Option("counter", tr("counter charge"), far)]

    def charge_ends(
        self, play: Play, charger: Regiment, target: Regiment, lands: bool, reaction: str
    ) -> None:
        _first_charge(charger, target if lands else None)
        if lands and reaction == "counter":
            play.section(tr("{unit} counter charges"), unit=target.piece)
            inches = play.d3(stored.COUNTER, tr("Advance"), target.seat) + 1
            play.note(tr('It advances {n}", and both units count as charging.', n=inches))
            play.say(tr('{unit}: counter charge of {n}".', unit=target.name, n=inches))
            target.piece.set(ranked.CHARGED, True)
            target.piece.set(ranked.INCHES, inches)
            _first_charge(target, charger)

    # Shooting

    def aim(
        self, play: Play, unit: Regiment, arm: Arm, target: Regiment, reacting: bool
    ) -> tuple[int, Modifiers]:
        if reacting:
            modifiers = [(tr("standing and shooting"), -1)]
        else:
            modifiers = ticked(
                play,
                ranked.MOVED_TOGGLE,
                tr("Moved"),
                -1 - ("ponderous" in arm.rules),
                unit.did(ranked.MOVED),
                "M",
            )
        still, large = not modifiers, target.has("large-target")
        modifiers += ticked(play, ranked.LONG, tr("Long range"), -1, hotkey="L")
        if not large:
            modifiers += cover(play, tr("partial"), tr("full"))
        if target.leader.loose and all(each.own_strength == each.models for each in target.leader.party):
            modifiers += ticked(play, ranked.SCATTERED, tr("Skirmishers"), -1, True, "K")
        ranks = 1 + large + (unit.depth > 1 and play.toggle(ranked.HILL, tr("On a hill"), hotkey="I"))
        models = ranks_of_shooters(unit, ranks)
        if still and not unit.loose and ("volley-fire" in arm.rules or unit.has("volley-fire")):
            play.current.tags.append(BOOK.tag("volley-fire"))
            models += sum((unit.rank(n) + 1) // 2 for n in range(ranks + 1, unit.depth + 1))
        return models, modifiers

    # Blows

    def set_up(self, play: Play, round: Round) -> None:
        chargers = [each for each in round.leaders if each.charged]
        for unit in chargers:
            most = 3 if all(unit.arc(enemy) == "front" for enemy in unit.enemies) else 4
            label, usual = tr("Charge: Initiative +"), min(most, unit.piece.count(ranked.INCHES, most))
            label = f"{unit.name}, {nerve.midway(label)}" if len(chargers) > 1 else label
            round.momentum[unit.id] = play.figure(
                stored.MOMENTUM.of(unit.id), label, usual, most=most, seat=unit.seat
            )

    def before_blows(self, play: Play, round: Round, undeclared: list[Regiment]) -> None:
        for charger in undeclared:
            object_to(play, movement.why_not_charge(charger))
            _first_charge(charger, charger.enemies[0])
        for unit in round.leaders:
            if any(self.fears(unit, enemy) for enemy in unit.enemies):
                nerve.fear_test(play, unit)

    def order(
        self, round: Round, unit: Regiment, fighter: Fighter, kind: Kind, foe: Regiment
    ) -> tuple[tuple[int, ...], str]:
        if kind == "automatic":
            return (1,), tr("After all other blows")
        speed, first, last = fighter.stats["I"], fighter.has("strike-first"), fighter.has("strike-last")
        if first != last:
            speed = speed.becomes(
                _FASTEST if first else 1, BOOK.name("strike-first" if first else "strike-last")
            )
        speed = speed.plus(round.momentum.get(unit.leader.id, 0), tr("charge"))
        if fighter.has("set-against-charges") and foe.charged and foe.arc(unit.leader) == "front":
            speed = speed.plus(1, fighter.weapon.name)
        speed = speed.within(0, _FASTEST)
        return (-speed.value,), tr("Initiative {n}", n=speed.value) + (
            f" ({speed.working()})" if speed.reasons else ""
        )

    def lines(self, unit: Regiment, fighter: Fighter, front: Front, mount: bool) -> list[Line]:
        first, *behind = front.ranks
        lines = [
            Line(max(0, first - max(front.contact, front.heroes)), False, tr("beside them")),
            Line(max(0, front.contact - front.heroes), True, tr("in contact")),
        ]
        if unit.has("press-of-battle") and movement.in_combat_order(unit) and not unit.charged:
            lines.append(Line(behind.pop(0), False, tr("by Press of Battle")))
        braced = not (unit.charged and fighter.has("set-against-charges"))
        if fighter.has("fight-in-extra-rank") and braced and front.side == "front" and not mount:
            lines.append(Line(behind[0], False, tr("supporting")))
        return lines

    def automatic(
        self, round: Round, unit: Regiment, fighter: Fighter, foe: Regiment
    ) -> tuple[Arm, Amount] | None:
        if not unit.has("stomp-attacks"):
            return None
        piercing = 2 if unit.troop.kind.id == "behemoth" and foe.troop.kind.family != "monster" else 0
        strength = max(unit.troop.lines[part].stats["S"] for part in unit.troop.mounts or ("",))
        arm = Arm(
            "stomp",
            BOOK.name("stomp-attacks"),
            strength=strength,
            piercing=piercing,
            charge_piercing=piercing,
        )
        return arm, amount(unit.troop.rules["stomp-attacks"], 1)

    def wounded(self, play: Play, round: Round, plan: Plan, target: Target, toll: Toll) -> None:
        unit = round[plan.strike.unit]
        fed = toll.unsaved - (toll.regenerated if stored.LASTING_WOUNDS_FEED in round.house else 0)
        if fed > 0 and unit.has("the-hunger") and not unit.gone:
            unit.piece.add(stored.FED, fed)

    def death_throes(self, play: Play, unit: Regiment) -> None:
        if "infested" in unit.piece.words(ranked.OWES):
            unit.forget(ranked.OWES, "infested")
            undead.infested(play, unit)

    # The result

    def points(self, table: Table, toll: Toll) -> int:
        return toll.lost + toll.regenerated

    def rank_bonus(self, unit: Regiment) -> int:
        weight = 10 if unit.troop.kind.id == "heavy-infantry" else 5
        flanked = any(e.arc(unit) != "front" and e.strength >= weight and not e.loose for e in unit.enemies)
        bogged = unit.did(stored.IN_TERRAIN) and unit.formation == "close"
        if flanked or bogged or unit.did(ranked.DISRUPTED) or not movement.in_combat_order(unit):
            return 0
        return min(unit.troop.kind.most_ranks + unit.has("horde"), unit.full_ranks())

    def bonuses(self, round: Round, seat: int) -> dict[str, int]:
        units = round.standing(seat)
        early = stored.EARLY_RANKS in round.house
        ranks = (
            round.ranks.get(unit.id, 0) if early and not unit.did(ranked.DISRUPTED) else self.rank_bonus(unit)
            for unit in units
        )
        arcs = {unit.arc(enemy) for unit in units for enemy in unit.enemies if not enemy.has("bestial-fury")}
        close = [
            u for u in units if u.formation == "close" and movement.in_combat_order(u) and u.strength >= 10
        ]
        massed = any(unit.has("massed-infantry") for unit in units) and round.strength(seat) > round.strength(
            1 - seat
        )
        return {
            tr("Ranks"): max(ranks, default=0),
            tr("Standard"): int(any(STANDARD in unit.command for unit in units)),
            tr("Battle Standard"): int(
                any(each.troop.battle_standard for unit in units for each in unit.party)
            ),
            tr("Flank"): int("flank" in arcs),
            tr("Rear"): 2 * ("rear" in arcs),
            tr("Close Order"): len(close),
            tr("Massed Infantry"): int(massed),
        }

    def beaten(self, unit: Regiment, margin: int) -> str:
        party = unit.party
        told = [tr("its Frenzy is gone")] if any(each.has("frenzy") for each in party) else []
        super().beaten(unit, margin)
        if unit.has("unstable"):
            steadied = max(each.fighter().figure("indomitable") for each in party)
            lost = _crumble([each for each in party if each.has("unstable")], max(0, margin - steadied))
            told.insert(0, plural(lost, "Unstable, {n} more Wound lost", "Unstable, {n} more Wounds lost"))
        return "; ".join(told)

    def nerve(self, round: Round, unit: Regiment, margin: int) -> Nerve:
        leadership = nerve.leadership(unit)
        if unit.mostly_has("unbreakable"):
            return Nerve(leadership, margin, "gives-ground", BOOK.name("unbreakable"))
        terrified = any(
            each.has("terror") for winner in round.standing(1 - unit.seat) for each in winner.party
        )
        if terrified and not unit.mostly_has("fear"):
            leadership = leadership.plus(-1, BOOK.name("terror"))
        overwhelmed = round.strength(1 - unit.seat) > 2 * round.strength(unit.seat)
        reason = tr("the enemy is more than twice as strong") if overwhelmed else ""
        return Nerve(leadership, margin, reason=reason, overwhelmed=overwhelmed)

    def in_place_of_test(self, play: Play, unit: Regiment, test: Nerve) -> Nerve:
        if test.certain or not unit.mostly_has("stubborn") or unit.piece.flag(stored.TESTED):
            return test
        unit.piece.set(stored.TESTED, True)
        label = tr("Stubborn: fall back without a test")
        if play.offer(stored.STUBBORN.of(unit.id), label, unit.name, seat=unit.seat, hotkey="S"):
            return replace(test, certain="falls-back", reason=BOOK.name("stubborn"))
        return test

    # Afterwards

    def fall_back(self, play: Play, key: Dice, unit: Regiment) -> int:
        return movement.fall_back(play, key, unit)

    def must_pursue(self, unit: Regiment, quarry: Regiment | None) -> str:
        return BOOK.name("frenzy") if any(each.has("frenzy") for each in unit.party) else ""

    def overruns(self, round: Round, unit: Regiment) -> Literal["no", "may", "unless-restrained"]:
        return "unless-restrained"

    def chase(self, play: Play, key: Dice, label: str, unit: Regiment) -> int:
        dice = 2
        if any(each.has("the-hunger") for each in unit.party):
            play.current.tags.append(BOOK.tag("the-hunger"))
            dice -= bool(nerve.test(play, stored.HUNGER.of(key), BOOK.name("the-hunger"), unit))
        return movement.run(play, key, label, unit, dice)


def _first_charge(charger: Regiment, struck: Regiment | None) -> None:
    if charger.has("first-charge") and not charger.piece.flag(stored.HAS_CHARGED):
        charger.piece.set(stored.HAS_CHARGED, True)
        if struck:
            struck.piece.set(ranked.DISRUPTED, True)


def _crumble(party: list[Regiment], wounds: int) -> int:
    """One wound for each of the unit's models first, and then the rest in turn with its characters."""
    unit, *characters = party
    shares = dict.fromkeys(party, 0)
    shares[unit] = min(wounds, unit.models) if characters else min(wounds, unit.wounds_left())
    wounds = min(wounds, sum(each.wounds_left() for each in party))
    for each in cycle([*characters, unit]):
        if sum(shares.values()) >= wounds:
            break
        shares[each] += shares[each] < each.wounds_left()
    for each, share in shares.items():
        each.lose(share)
    return wounds
