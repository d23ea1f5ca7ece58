"""6th edition as the rest of the app sees it."""

from collections.abc import Sequence

from companion.rules.building.force import Force
from companion.rules.playing.names import Dice
from companion.rules.playing.play import Call, Play
from companion.rules.playing.table import Effect, Table
from companion.rules.ranked import nerve
from companion.rules.ranked import stored as ranked
from companion.rules.ranked.game import ACTIONS, RankedGame
from companion.rules.ranked.regiment import Regiment, regiments
from companion.rules.ranked.troops import Arm, troop_of
from companion.rules.ranked.turns import active, phase
from companion.rules.showing.panel import Option, Tag
from companion.rules.showing.views import Badge, Button, HouseRule, Topic
from companion.rules.warhammer6 import assassins, charts, fighting, hidden, reference, stored
from companion.rules.warhammer6.book import BOOK
from companion.rules.words import tr

COMMAND_RANGE = 12


class Warhammer6(RankedGame):
    id = "warhammer-6"
    actions = {**ACTIONS, **assassins.ACTIONS, **hidden.ACTIONS}
    weapon_labels = ("R", "S")
    secrets = hidden.SECRETS

    book = BOOK
    fighting = fighting.SixthEdition()
    counts_reaction_shots = False
    rally_phase = "movement"
    narrowest = 5
    wounds_reach_champion = False
    banner_steadies = False
    mount_rules = frozenset({"fear", "frenzy", "immune-to-psychology"})
    phase_rules = {
        "deployment": ("scouts", "skirmishers", "only-assassins-may-join"),
        "start": ("terror",),
        "movement": ("frenzy", "fear", "bull-charge", "cry-of-war"),
        "shooting": ("first-volley",),
        "combat": (
            *("cry-of-war", "hand-of-khaine", "always-strikes-first", "poisoned-attacks", "killing-blow"),
            *("eternal-hatred", "frenzy", "fear", "stubborn", "heart-of-woe", "regeneration"),
        ),
    }

    attack = staticmethod(charts.attack)
    armour = staticmethod(charts.armour)
    breaks = staticmethod(charts.breaks)

    def passes(self, total: int, leadership: int) -> bool:
        return total <= leadership

    def charts(self) -> list[Topic]:
        return [*reference.topics(), *hidden.topics()]

    def start(self, table: Table) -> None:
        super().start(table)
        hidden.start(table)

    def house_rules(self) -> Sequence[HouseRule]:
        return [
            *hidden.house_rules(),
            HouseRule(
                stored.DOUBLE_ONE,
                tr("A double 1 always passes a Break test"),
                tr("As in later editions. Otherwise it is a roll of 2 like any other."),
            ),
            HouseRule(
                stored.KILLING_BLOW_SCORES_ONE,
                tr("A Killing Blow scores 1"),
                tr("Otherwise it adds all the Wounds that its victim had left to the combat result."),
            ),
        ]

    # Leadership

    def command_range(self, leader: Regiment) -> int:
        return COMMAND_RANGE

    def shaken(self, lost: int, before: int) -> bool:
        return lost > 0 and 4 * lost >= before

    def alarms(self, unit: Regiment, shot: bool) -> int:
        return 4 if shot else 6

    def panics(self, play: Play, key: Dice, unit: Regiment) -> str:
        return nerve.take_flight(play, key, unit)

    def rallies(self, play: Play, unit: Regiment) -> bool:
        if 4 * unit.models < unit.starting:
            play.note(tr("With fewer than a quarter of its models left, it cannot rally."))
            return False
        return not nerve.test(play, ranked.RALLY, tr("Rally test"), unit)

    def run(self, play: Play, key: Dice, label: str, unit: Regiment) -> int:
        dice = 3 if min(each.fighter()["M"] for each in unit.party) > 6 else 2
        row = play.roll(key, label, dice, seat=unit.seat, detail=tr("{n} dice", n=dice))
        row.summary = f'{sum(row.faces)}"'
        return sum(row.faces)

    # Units

    def formations(self, unit: Regiment) -> list[Option]:
        ranks, loose = Option("close", tr("Ranks")), Option("skirmish", tr("Skirmish"))
        return (
            [loose, ranks]
            if unit.has("skirmishers") or unit.troop.kind.family == "machine"
            else [ranks, loose]
        )

    def can_wield(self, unit: Regiment, arm: Arm) -> bool:
        return arm.id != "two-hand-weapons" or unit.troop.kind.family != "cavalry"

    def states(self, unit: Regiment, part: str) -> list[Effect]:
        rules = ("frenzy",) if part in unit.troop.mounts else ("frenzy", "rune-of-khaine")
        return [Effect(BOOK.name(rule), unit.id, stat="A", amount=1) for rule in rules if unit.has(rule)]

    def why_not_join(self, character: Regiment, host: Regiment) -> str:
        if host.has("only-assassins-may-join") and not character.has("assassins-leadership"):
            return tr("Only an Assassin may join {unit}.", unit=host.name)
        return ""

    def fallen(self, unit: Regiment, slain: bool) -> None:
        if slain and unit.has("heart-of-woe"):
            unit.note(ranked.OWES, "heart-of-woe")

    def own_buttons(self, unit: Regiment) -> list[Button]:
        return [*assassins.buttons(unit), *hidden.buttons(unit.table, unit.piece)]

    def own_badges(self, unit: Regiment) -> list[Badge]:
        return hidden.badges(unit.table, unit.piece)

    def review(self, force: Force) -> tuple[list[str], list[str]]:
        problems, notes = super().review(force)
        troops = [troop_of(BOOK, unit) for unit in force.units]
        assassins = [troop for troop in troops if "assassins-leadership" in troop.rules]
        if any(troop.general for troop in assassins):
            return [*problems, tr("An Assassin cannot be the General.")], []
        if assassins and not any(troop.character and troop not in assassins for troop in troops):
            problems.append(tr("An Assassin cannot be the General, so the army needs another character."))
        return problems, notes

    # Turns

    def phases(self) -> list[Option]:
        return [
            Option(
                "start",
                tr("Start of turn"),
                tr("Discovery die and reveals, potions, then Panic and other tests."),
            ),
            Option(
                "movement",
                tr("Movement"),
                tr("Declare charges, rally, compulsory moves, chargers, the rest."),
            ),
            Option("magic", tr("Magic"), tr("Cast at the table; enter a spell as hits or as a modifier.")),
            Option("shooting", tr("Shooting"), tr("Shoot, remove casualties, test for Panic.")),
            Option(
                "combat",
                tr("Close Combat"),
                tr("Reveals, blows, results, Break and Panic tests, flight, pursuit."),
            ),
        ]

    def due(self, table: Table) -> Call | None:
        return hidden.due(table) or super().due(table)

    def banner_buttons(self, table: Table) -> list[Button]:
        return [*hidden.banner_buttons(table), *assassins.banner_buttons(table)]

    def reminders(self, table: Table) -> list[Tag]:
        tags = [*super().reminders(table), *hidden.reminders(table)]
        if phase(table) == "start" and any(unit.fleeing for unit in regiments(table, active(table))):
            text = tr('A unit within 4" of fleeing friends of higher Unit Strength tests for Panic.')
            tags.append(Tag(tr("Fleeing friends"), text))
        return tags
