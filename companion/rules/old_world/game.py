"""The Old World as the rest of the app sees it."""

from collections.abc import Sequence

from companion.rules.building.force import Force
from companion.rules.old_world import charts, fighting, movement, reference, stored, undead
from companion.rules.old_world.book import BOOK
from companion.rules.playing.hidden_models import HiddenModelRules
from companion.rules.playing.names import Dice
from companion.rules.playing.play import Play
from companion.rules.playing.table import Effect, Table
from companion.rules.ranked import nerve
from companion.rules.ranked import stored as ranked
from companion.rules.ranked.game import ACTIONS, RankedGame
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.troops import Arm, troop_of
from companion.rules.showing.panel import Option
from companion.rules.showing.views import Badge, Button, HouseRule, Topic
from companion.rules.words import tr


class OldWorld(RankedGame):
    id = "old-world"
    actions = {**ACTIONS, **movement.ACTIONS, **undead.ACTIONS}
    weapon_labels = ("R", "S", "AP")
    secrets = HiddenModelRules()

    book = BOOK
    fighting = fighting.OldWorldFighting()
    counts_reaction_shots = True
    rally_phase = "strategy"
    narrowest = 1
    wounds_reach_champion = True
    banner_steadies = True
    mount_rules = frozenset({"fear", "terror", "hatred", "dark-vitality", "stomp-attacks"})
    phase_rules = {
        "deployment": ("scouts", "vanguard", "open-order", "skirmishers"),
        "strategy": ("invocation-of-nehek",),
        "movement": (
            *("frenzy", "necromantic-undead", "dark-vitality", "fly", "swiftstride", "move-through-cover"),
            *("open-order", "first-charge", "terror"),
        ),
        "shooting": ("wailing-dirge", "reserve-move"),
        "combat": (
            *(
                "fear",
                "press-of-battle",
                "poisoned-attacks",
                "cleaving-blow",
                "regeneration",
                "stomp-attacks",
            ),
            *("massed-infantry", "unstable", "stubborn", "the-hunger"),
        ),
    }

    attack = staticmethod(charts.attack)
    armour = staticmethod(charts.armour)
    breaks = staticmethod(charts.breaks)
    passes = staticmethod(charts.passes)

    run = staticmethod(movement.run)
    formations = staticmethod(movement.formations)
    why_not_march = staticmethod(movement.why_not_march)
    why_not_charge = staticmethod(movement.why_not_charge)
    last_call = staticmethod(movement.last_call)

    fallen = staticmethod(undead.fallen)
    restored = staticmethod(undead.restored)
    turn_begins = staticmethod(undead.turn_begins)
    phase_ends = staticmethod(undead.phase_ends)
    card_notes = staticmethod(undead.card_notes)

    def house_rules(self) -> Sequence[HouseRule]:
        return [
            HouseRule(
                stored.LASTING_WOUNDS_FEED,
                tr("Regenerated wounds do not feed The Hunger"),
                tr("Otherwise every wound that passes armour and ward gives a die."),
            ),
            HouseRule(
                stored.EARLY_RANKS,
                tr("Ranks are counted before casualties"),
                tr("Otherwise the rank bonus is counted once all blows are struck."),
            ),
            HouseRule(
                stored.HIGHER_BANE,
                tr("Armour Bane does not add up"),
                tr("With it on both a model and its weapon, use the higher in place of the sum."),
            ),
        ]

    def charts(self) -> list[Topic]:
        return reference.topics()

    # Leadership

    def command_range(self, leader: Regiment) -> int:
        return leader.fighter()["Ld"]

    def shaken(self, lost: int, before: int) -> bool:
        return 4 * lost > before

    def alarms(self, unit: Regiment, shot: bool) -> int:
        return 6 if (unit.piece.count(ranked.FELL_AT) if unit.gone else unit.strength) >= 5 else 0

    def panics(self, play: Play, key: Dice, unit: Regiment) -> str:
        if 2 * unit.models <= unit.starting:
            return nerve.take_flight(play, key, unit)
        inches = movement.fall_back(play, ranked.FLIGHT.of(key), unit)
        return (
            tr("Fled off the table")
            if nerve.leaves_table(play, key, unit)
            else tr('Falls back {n}"', n=inches)
        )

    def rallies(self, play: Play, unit: Regiment) -> bool:
        nerve.ask_general(play, unit)
        figure = nerve.leadership(unit)
        if 4 * unit.models < unit.starting:
            figure = figure.becomes(2, tr("under a quarter left"))
        elif 2 * unit.models < unit.starting:
            figure = figure.plus(-1, tr("under half left"))
        return not nerve.test(play, ranked.RALLY, tr("Rally test"), unit, figure=figure, banner=True)

    # Units

    def can_wield(self, unit: Regiment, arm: Arm) -> bool:
        return "on-the-charge" not in arm.rules or unit.charged

    def states(self, unit: Regiment, part: str) -> list[Effect]:
        effects = []
        if (
            unit.has("frenzy")
            and part not in unit.troop.mounts
            and (unit.charged or unit.did(ranked.FOLLOWED_UP))
        ):
            effects.append(Effect(BOOK.name("frenzy"), unit.id, stat="A", amount=1))
        if unit.has("slavering-charge") and unit.charged:
            effects.append(Effect(BOOK.name("slavering-charge"), unit.id, stat="S", amount=1))
        if unit.did(stored.IN_TERRAIN) and not unit.has("move-through-cover"):
            effects.append(Effect(tr("difficult terrain"), unit.id, stat="M", amount=-1))
        return effects

    def why_not_join(self, character: Regiment, host: Regiment) -> str:
        for rule in ("necromantic-undead", "unbreakable"):
            if character.has(rule) != host.has(rule):
                return tr("Models with and without {rule} cannot join each other.", rule=BOOK.name(rule))
        if "monster" in (character.troop.kind.family, host.troop.kind.family):
            return tr("A monster neither joins nor is joined.")
        if host.troop.kind.id == "monstrous-infantry" != character.troop.kind.id:
            return tr("Only a monstrous infantry character may join monstrous infantry.")
        return ""

    def own_buttons(self, unit: Regiment) -> list[Button]:
        return [] if unit.gone else [*undead.buttons(unit), *movement.buttons(unit)]

    def own_badges(self, unit: Regiment) -> list[Badge]:
        return [*undead.badges(unit), *movement.badges(unit)]

    def review(self, force: Force) -> tuple[list[str], list[str]]:
        problems, notes = super().review(force)
        for troop in (troop_of(BOOK, unit) for unit in force.units):
            if troop.general and "necromantic-undead" in troop.rules:
                if troop.wizard:
                    notes.append(tr("He is also the Master of the Dead, unless another Wizard is named."))
                else:
                    problems.append(tr("The General of an undead army must be a Wizard."))
        return problems, notes

    # Turns

    def phases(self) -> list[Option]:
        return [
            Option("strategy", tr("Strategy"), tr("Start of turn, command abilities, conjuration, rally.")),
            Option(
                "movement", tr("Movement"), tr("Declare charges, move chargers, compulsory moves, the rest.")
            ),
            Option(
                "shooting",
                tr("Shooting"),
                tr("Shoot, remove casualties, test for Panic, then Reserve Moves."),
            ),
            Option(
                "combat",
                tr("Combat"),
                tr("For each combat: blows, result, Break tests, follow up or pursuit."),
            ),
        ]

    def banner_buttons(self, table: Table) -> list[Button]:
        return [*undead.banner_buttons(table), *movement.banner_buttons(table)]
