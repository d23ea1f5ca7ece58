"""The rules of charges, volleys and close combat that each game states for itself."""

from abc import ABC, abstractmethod
from typing import Literal

from companion.rules.playing.names import Dice
from companion.rules.playing.play import Play
from companion.rules.playing.table import Table
from companion.rules.ranked import stored
from companion.rules.ranked.blows import Toll
from companion.rules.ranked.book import Amount
from companion.rules.ranked.fighter import Fighter
from companion.rules.ranked.fronts import Front
from companion.rules.ranked.nerve import Nerve
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.round import Round
from companion.rules.ranked.strikes import Kind, Line, Plan
from companion.rules.ranked.target import Target
from companion.rules.ranked.troops import Arm
from companion.rules.showing.panel import Option
from companion.rules.words import tr

Modifiers = list[tuple[str, int]]


class Fighting(ABC):
    simultaneous: bool  # whether models of equal speed strike together
    lasting: frozenset[str]  # the model's rules that its automatic hits keep
    rerolls_any_break_test: bool  # under the Battle Standard; otherwise only a failed one

    # Charges

    @abstractmethod
    def fears(self, unit: Regiment, enemy: Regiment) -> bool: ...

    @abstractmethod
    def loses_heart(self, play: Play, unit: Regiment, charger: Regiment, reaches: bool) -> bool:
        """Roll the tests for being charged, and say whether it has to flee."""

    def reactions(self, unit: Regiment, charger: Regiment, arc: str) -> list[Option]:
        """Beyond holding, shooting and fleeing."""
        return []

    @abstractmethod
    def charge_ends(
        self, play: Play, charger: Regiment, target: Regiment, lands: bool, reaction: str
    ) -> None: ...

    # Shooting

    @abstractmethod
    def aim(
        self, play: Play, unit: Regiment, arm: Arm, target: Regiment, reacting: bool
    ) -> tuple[int, Modifiers]:
        """Show the toggles, and return how many models shoot and the modifiers to hit."""

    # Blows

    @abstractmethod
    def set_up(self, play: Play, round: Round) -> None:
        """Show what else the table has to tell before any dice."""

    @abstractmethod
    def before_blows(self, play: Play, round: Round, undeclared: list[Regiment]) -> None:
        """Roll the tests. `undeclared` are the chargers that the app has only just heard of."""

    @abstractmethod
    def order(
        self, round: Round, unit: Regiment, fighter: Fighter, kind: Kind, foe: Regiment
    ) -> tuple[tuple[int, ...], str]:
        """When it strikes, the lowest first, and why."""

    def wins_tie(self, round: Round) -> int | None:
        """The seat that strikes first without a roll-off."""
        return None

    @abstractmethod
    def lines(self, unit: Regiment, fighter: Fighter, front: Front, mount: bool) -> list[Line]:
        """A regiment's ordinary fighters, in the order that casualties remove them."""

    @abstractmethod
    def automatic(
        self, round: Round, unit: Regiment, fighter: Fighter, foe: Regiment
    ) -> tuple[Arm, Amount] | None:
        """The hits that each of its models in contact deals without a roll."""

    def dreads(self, round: Round, unit: str, foe: str) -> bool:
        """Whether a failed Fear test counts against this enemy."""
        causes = [each for each in round.foes(unit) if any(u.has("fear") for u in round.party(each))]
        return foe in causes or not causes

    @abstractmethod
    def wounded(self, play: Play, round: Round, plan: Plan, target: Target, toll: Toll) -> None: ...

    @abstractmethod
    def death_throes(self, play: Play, unit: Regiment) -> None:
        """Settle what a slain unit owes, in the middle of a combat."""

    # The result

    @abstractmethod
    def points(self, table: Table, toll: Toll) -> int: ...

    @abstractmethod
    def rank_bonus(self, unit: Regiment) -> int: ...

    @abstractmethod
    def bonuses(self, round: Round, seat: int) -> dict[str, int]: ...

    def beaten(self, unit: Regiment, margin: int) -> str:
        """What losing does to it before any test."""
        for each in unit.party:
            if each.has("frenzy"):
                each.note(stored.LOST_RULES, "frenzy")
        return ""

    @abstractmethod
    def nerve(self, round: Round, unit: Regiment, margin: int) -> Nerve: ...

    def in_place_of_test(self, play: Play, unit: Regiment, test: Nerve) -> Nerve:
        return test

    # Afterwards

    def fall_back(self, play: Play, key: Dice, unit: Regiment) -> int:
        """Roll how far it goes. A game with no falling back never asks."""
        return unit.game.run(play, key, tr("Fall back"), unit)

    @abstractmethod
    def must_pursue(self, unit: Regiment, quarry: Regiment | None) -> str:
        """The rule that forbids it to hold back."""

    @abstractmethod
    def overruns(self, round: Round, unit: Regiment) -> Literal["no", "may", "unless-restrained"]: ...

    @abstractmethod
    def chase(self, play: Play, key: Dice, label: str, unit: Regiment) -> int: ...
