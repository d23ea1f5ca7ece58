"""The part of reading a pick that differs by game, and the weapons and rules gathered on the way."""

import re
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from companion.forces.importers.picks import Pick, Sheet
from companion.forces.importers.report import Notes
from companion.rules.building.force import Rule, Weapon
from companion.rules.building.pack import PACK_FORMAT, Datacard, Kit, Limit, Options, Pack
from companion.rules.games import game
from companion.rules.words import slug


def short_slug(name: str) -> str:
    """Short enough for a file's name, which is measured in bytes."""
    return slug(name).encode()[:80].decode(errors="ignore").strip("-")


def new_id(name: str, used: Container[str]) -> str:
    """By name, so that it is the same at the next import."""
    base = short_slug(name) or "entry"
    found, count = base, 1
    while found in used:
        count += 1
        found = f"{base}-{count}"
    return found


def without_brackets(name: str) -> str:
    return " ".join(re.sub(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}", " ", name).split())


class Outfitter(ABC):
    """One for each pack or force."""

    small_teams = False  # limits count models by category, whatever the size of the game
    counts: Literal["units", "models"] = "units"  # what a limit on one datacard is of
    hides = False  # a list may have models that start a battle out of sight

    def __init__(self, game_id: str, faction: str) -> None:
        self.game = game(game_id)
        self.faction = faction
        self.notes = Notes()
        self.weapons: dict[str, Weapon] = {}
        self.rules: dict[str, Rule] = {}
        self.options: dict[str, Options] = {}
        self._known: dict[tuple[object, ...], str] = {}

    @abstractmethod
    def units(self, root: Pick) -> list[Pick]:
        """The units that one of a force's own picks stands for. None if it is a setting or a reference."""

    @abstractmethod
    def kit(self, pick: Pick, card_id: str, owner: str = "") -> Kit:
        """All that a pick and its children give. `owner` is the profile that alone uses its weapons."""

    @abstractmethod
    def is_stat_line(self, sheet: Sheet) -> bool: ...

    @abstractmethod
    def for_the_force(self, pick: Pick) -> list[str]:
        """Keep the rules of a pick that is no unit. Returns the ids of the equipment among them."""

    def card(self, unit: Pick, card_id: str) -> Datacard:
        """A datacard with no options and no points."""
        kit = self.kit(unit, card_id)
        return Datacard(**{field: getattr(kit, field) for field in Kit.__struct_fields__})

    def copies(self, unit: Pick) -> int:
        """How many units one line of a roster stands for."""
        return max(unit.number, 1)

    def main_line(self, unit: Pick) -> str:
        """The name of its main stat line, where that may differ from the unit's."""
        return ""

    def is_hidden(self, unit: Pick) -> bool:
        return False

    def stowaways(self, unit: Pick) -> list[Pick]:
        """Take the hidden models out of a unit, so that nothing of them is left in it."""
        return []

    def detachments(self, unit: Pick) -> list[Pick]:
        """Take out of a unit those that are bought with it and stand on their own."""
        return []

    def reshapes(self, pick: Pick, unit: Pick) -> bool:
        """Whether a choice with no stat line of its own calls on one that is written on its unit."""
        return False

    def owner_of(self, pick: Pick) -> str:
        return ""

    def is_issued(self, pick: Pick) -> bool:
        """Whether an entry outside any group always comes with its parent."""
        return pick.bound.least > 0

    def is_offered(self, pick: Pick, parent: Pick) -> bool:
        return True

    def advances(self, pick: Pick) -> dict[str, str]:
        """What a choice's own words add to the stats, such as {"M": "-1"}."""
        return {}

    def on_card(self, group: Options) -> bool:
        return True

    def limits(self, cards: Sequence[Datacard]) -> tuple[Limit, ...]:
        """Those that the game sets for every force."""
        return ()

    def add_rule(self, name: str, text: str = "", kind: str = "ability") -> str:
        key = ("rule", slug(name), text, kind)
        if key not in self._known:
            self._known[key] = rule_id = new_id(name, self.rules)
            self.rules[rule_id] = Rule(rule_id, name, text, kind)
        return self._known[key]

    def add_weapon(self, weapon: Weapon) -> str:
        """Its id is a wish, which another weapon may have had first."""
        key = ("weapon", weapon.id, weapon.kind, weapon.profile, weapon.rules, *weapon.stats.values())
        if key not in self._known:
            self._known[key] = weapon_id = new_id(weapon.id, self.weapons)
            self.weapons[weapon_id] = replace(weapon, id=weapon_id)
        return self._known[key]

    def pack(self, pack_id: str, cards: Iterable[Datacard], limits: Iterable[Limit] = ()) -> Pack:
        cards = tuple(cards)
        return Pack(
            PACK_FORMAT,
            pack_id,
            self.game.id,
            self.faction,
            datacards=cards,
            weapons=tuple(self.weapons.values()),
            options=tuple(self.options.values()),
            rules=tuple(self.rules.values()),
            limits=(*limits, *self.limits(cards)),
        )
