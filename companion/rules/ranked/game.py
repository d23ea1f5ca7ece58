"""A game of ranked regiments: the table that both games share, and the rules that each must state."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from companion.rules.building.characteristics import LABELS
from companion.rules.building.force import Force, Unit
from companion.rules.game import Game
from companion.rules.playing import stored as common
from companion.rules.playing.derived import Derived
from companion.rules.playing.light import is_light
from companion.rules.playing.names import Dice
from companion.rules.playing.play import Action, Call, Play
from companion.rules.playing.table import Effect, Piece, Table
from companion.rules.ranked import (
    charge,
    combat,
    datacard,
    hits,
    light,
    nerve,
    orders,
    scoring,
    shooting,
    stored,
    tiles,
    turns,
)
from companion.rules.ranked.blows import Attack, Moment
from companion.rules.ranked.book import ROLLS, Book, Boost
from companion.rules.ranked.fighter import Fighter
from companion.rules.ranked.fighting import Fighting
from companion.rules.ranked.nerve import Nerve, Outcome
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.troops import Arm, troop_of
from companion.rules.showing.card import Card, Figures, Token
from companion.rules.showing.panel import Option, Tag
from companion.rules.showing.views import Badge, Banner, Button, Score, Side, Tile, Topic
from companion.rules.words import tr

ACTIONS: dict[str, Action] = {
    "begin": turns.begin,
    "next-phase": turns.next_phase,
    "next-turn": turns.next_turn,
    "victory-points": scoring.award,
    "set-victory-points": scoring.set_total,
    "charge": charge.charge,
    "shoot": shooting.shoot,
    "fight": combat.fight,
    "hits": hits.take_hits,
    "test": nerve.any_test,
    "panic": turns.settles("panic", nerve.owed_panic),
    "rally": nerve.rally,
    **orders.ACTIONS,
}


class RankedGame(Game):
    stat_labels = LABELS
    rolled_stats = ("M", "A")
    modifiable = (*ROLLS, *(label for label in LABELS if label != "W"))
    points_name = "pts"
    depth = "counts"
    vocabulary = Boost

    book: Book
    fighting: Fighting
    rally_phase: str
    narrowest: int  # the width that a unit starts with, where its troop type asks for no more
    wounds_reach_champion: bool  # whether wounds left over from his unit fall on him
    banner_steadies: bool  # whether the Battle Standard also re-rolls Panic and Rally tests
    counts_reaction_shots: bool  # whether wounds from standing and shooting score in the combat
    mount_rules: frozenset[str]  # those of a unit that its mounts share
    phase_rules: Mapping[str, tuple[str, ...]]  # the rules to remind of in each phase

    # The charts

    @abstractmethod
    def attack(self, attacker: Fighter, defender: Fighter, attacks: int, moment: Moment) -> Attack: ...

    @abstractmethod
    def armour(self, fighter: Fighter, shooting: bool) -> Derived:
        """Its save before the attack worsens it. 7 is none."""

    @abstractmethod
    def passes(self, total: int, leadership: int) -> bool: ...

    @abstractmethod
    def breaks(self, test: Nerve, total: int) -> Outcome: ...

    @abstractmethod
    def charts(self) -> list[Topic]:
        """The core rules, for the reference."""

    # Leadership

    @abstractmethod
    def command_range(self, leader: Regiment) -> int: ...

    @abstractmethod
    def shaken(self, lost: int, before: int) -> bool:
        """Whether the losses of one phase call for a Panic test."""

    @abstractmethod
    def alarms(self, unit: Regiment, shot: bool) -> int:
        """Within how many inches its loss or rout makes friends test for Panic; 0 if it does not."""

    @abstractmethod
    def panics(self, play: Play, key: Dice, unit: Regiment) -> str:
        """Carry out a failed Panic test, and say what came of it."""

    @abstractmethod
    def rallies(self, play: Play, unit: Regiment) -> bool: ...

    @abstractmethod
    def run(self, play: Play, key: Dice, label: str, unit: Regiment) -> int:
        """Roll how far a unit flees or pursues."""

    # Units

    @abstractmethod
    def formations(self, unit: Regiment) -> list[Option]:
        """Those that its rules allow, the usual one first."""

    @abstractmethod
    def states(self, unit: Regiment, part: str) -> list[Effect]:
        """What its special rules do to its stats just now."""

    @abstractmethod
    def why_not_join(self, character: Regiment, host: Regiment) -> str: ...

    @abstractmethod
    def fallen(self, unit: Regiment, slain: bool) -> None:
        """It has just left the table."""

    def restored(self, unit: Regiment) -> None:
        """The players have put it back on the table."""

    def can_wield(self, unit: Regiment, arm: Arm) -> bool:
        return True

    def why_not_march(self, unit: Regiment) -> str:
        return ""

    def why_not_charge(self, unit: Regiment) -> str:
        return ""

    def own_buttons(self, unit: Regiment) -> list[Button]:
        return []

    def own_badges(self, unit: Regiment) -> list[Badge]:
        return []

    def card_notes(self, unit: Regiment) -> list[str]:
        return []

    # Turns

    @abstractmethod
    def phases(self) -> list[Option]:
        """Each with its steps as the detail."""

    @abstractmethod
    def banner_buttons(self, table: Table) -> list[Button]: ...

    def reminders(self, table: Table) -> list[Tag]:
        return turns.rules_now(table)

    def turn_begins(self, table: Table) -> None:
        """Note what the units owe at its start."""

    def last_call(self, play: Play) -> None:
        """Offer what belongs to the very end of this phase, as the players step out of it."""

    def phase_ends(self, table: Table) -> None:
        """Note what the units owe at its end."""

    # What the rest of the app asks of any game

    def start(self, table: Table) -> None:
        table.set(stored.TURN, 0)
        table.set(stored.PHASE, turns.DEPLOYMENT)

    def muster(self, table: Table, piece: Piece) -> None:
        orders.form_up(Regiment(table, piece))

    def due(self, table: Table) -> Call | None:
        return None if table.flag(common.OVER) else turns.owed(table)

    def durations(self) -> Sequence[Option]:
        return turns.durations()

    def banner(self, table: Table) -> Banner:
        return light.banner(table) if is_light(table) else turns.banner(table)

    def side(self, table: Table, seat: int) -> Side:
        return scoring.side(table, seat)

    def tile(self, table: Table, piece: Piece) -> Tile:
        return tiles.tile(Regiment(table, piece))

    def buttons(self, table: Table, piece: Piece) -> Sequence[Button]:
        full = tiles.buttons(Regiment(table, piece))
        return light.buttons(full) if is_light(table) else full

    def seat_buttons(self, table: Table, seat: int) -> Sequence[Button]:
        return scoring.seat_buttons(table, seat)

    def score(self, table: Table) -> Score:
        return scoring.score(table)

    def progress(self, table: Table) -> dict[str, tuple[int, int]]:
        return scoring.progress(table)

    def card(self, force: Force, unit: Unit, table: Table | None = None, piece: Piece | None = None) -> Card:
        return datacard.card(self, force, unit, table, piece)

    def figures(self, force: Force, unit: Unit) -> Figures:
        return datacard.figures(self, force, unit)

    def recognise(self, name: str) -> Tag | None:
        return self.book.recognise(name)

    def number_fault(self, name: str) -> str:
        return self.book.number_fault(name)

    def reference(self) -> Sequence[Topic]:
        steps = [f"{phase.label}: {phase.detail}" for phase in self.phases()]
        turn = Topic(tr("The turn"), "\n".join(steps), tr("The turn"), on_sheet=True)
        return [turn, *self.charts(), *self.book.topics()]

    def tokens(self, force: Force) -> Sequence[Token]:
        return (
            Token(tr("Charged"), "zap", 4),
            Token(tr("Fleeing"), "triangle-alert", 4),
            Token(tr("Marched"), "footprints", 4),
            Token(tr("Wound"), "heart-crack", 8),
        )

    def review(self, force: Force) -> tuple[list[str], list[str]]:
        troops = [(unit, troop_of(self.book, unit)) for unit in force.units]
        generals = [(unit, troop) for unit, troop in troops if troop.general]
        problems = [
            tr("{name} cannot be both General and Battle Standard Bearer.", name=unit.name)
            for unit, troop in generals
            if troop.battle_standard
        ]
        return problems, [tr("{name} is the General.", name=u.nickname or u.name) for u, _ in generals[:1]]

    def effect_examples(self) -> Mapping[str, dict[str, Any]]:
        return {
            tr("+1 Strength when it charges"): {"stats": {"S": 1}, "when": "charging"},
            tr("Hits more easily by 1"): {"stats": {"Hit": -1}},
            tr("Armour save better by 1"): {"stats": {"Save": -1}},
            tr("A 4+ ward save"): {"ward": 4},
            tr("Killing Blow in the first round"): {"grants": ["Killing Blow"], "when": "first-round"},
        }
