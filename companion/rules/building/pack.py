"""A pack: one faction's datacards, rules, limits and ready forces."""

from typing import Any, Literal

from companion.rules.building.force import Command, Post, Profile, Rule, Save, Source, Stored, Weapon

PACK_FORMAT = 2
SOURCES = "sources"  # in a built-in pack's data: how the community's files name and figure its rules


class Kit(Stored, frozen=True, kw_only=True):
    """What a datacard starts with, or a choice adds."""

    id: str
    name: str
    stats: dict[str, str] = {}  # of the main profile
    profiles: tuple[Profile, ...] = ()  # further ones: champion, mount, crew
    weapons: tuple[str | Weapon, ...] = ()  # in full, or the id of one in the pack's `weapons`
    rules: tuple[str, ...] = ()  # the id of one in the pack's `rules`, or a name that the game knows
    gear: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    traits: dict[str, str] = {}
    points: int = 0  # for each model
    unit_points: int = 0  # once for the unit
    unconfirmed: tuple[str, ...] = ()
    # As in `Unit`. A choice adds posts and command, and replaces the rest.
    troop_type: str = ""
    posts: tuple[Post, ...] = ()
    command: tuple[Command, ...] = ()
    wizard: int = 0
    armour: Save = ""
    save: Save = ""
    ward: Save = ""
    strength: int = 0


class Choice(Kit, frozen=True, kw_only=True):
    """A stat with a sign, such as "+1", is added to the unit's. Any other replaces it."""

    default: bool = False
    most: int = 1  # how many times one unit can take it
    removes: tuple[str, ...] = ()  # ids or names of the weapons, rules and gear that it replaces
    base: str = ""  # a mount's, in place of the datacard's


class Options(Stored, frozen=True):
    """A group of choices, such as an Exarch's loadouts."""

    id: str
    name: str
    choices: tuple[Choice, ...]
    least: int = 0
    most: int | None = None
    budget: int | None = None  # points
    on_card: bool = True  # whether the datacard itself shows these choices' weapons and rules
    needs: tuple[str, ...] = ()  # it is on offer once a choice with one of these ids is taken


class Datacard(Kit, frozen=True, kw_only=True):
    options: tuple[str | Options, ...] = ()  # in full, or the id of a group in the pack's `options`
    size: int = 1
    least: int = 1
    most: int | None = 1  # models in one unit; 0 or none for no limit
    base: str = ""
    hidden: bool = False


class Limit(Stored, frozen=True):
    """Counts the units that have any of `among` as datacard id, "datacard/choice" or keyword, or all."""

    name: str
    among: tuple[str, ...] = ()
    counts: Literal["units", "models", "points", "equipment", "kinds"] = "units"
    least: int = 0
    most: int | None = None
    # By datacard id: those that count as more, or less, than one. For equipment, the further picks it brings.
    weights: dict[str, float] = {}


class Recruit(Stored, frozen=True):
    datacard: str
    choices: tuple[str, ...] | None = None  # none for the defaults
    size: int | None = None
    copies: int = 1
    nickname: str = ""


class ReadyForce(Stored, frozen=True):
    id: str
    name: str
    units: tuple[Recruit, ...]
    equipment: tuple[str, ...] = ()
    accent: str = ""


class Change(Stored, frozen=True):
    """Sets what a path names, lists being entered by id: "datacards/exarch/stats/Save". No value removes."""

    path: str
    value: Any = None


class Version(Stored, frozen=True):
    """A later version of the pack, as its differences from the first."""

    id: str
    date: str
    changes: tuple[Change, ...]
    note: str = ""


class Pack(Stored, frozen=True):
    format: int
    id: str
    game: str
    name: str
    version: str = ""
    date: str = ""
    origin: str = ""  # the file that it was imported from
    accent: str = ""
    datacards: tuple[Datacard, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    options: tuple[Options, ...] = ()
    rules: tuple[Rule, ...] = ()
    limits: tuple[Limit, ...] = ()
    forces: tuple[ReadyForce, ...] = ()
    versions: tuple[Version, ...] = ()
    includes: tuple[str, ...] = ()  # built-in packs whose weapons, options and rules it shares
    data: dict[str, Any] = {}
    notes: tuple[str, ...] = ()

    @property
    def source(self) -> Source:
        return Source(self.id, self.name, self.version, self.date)
