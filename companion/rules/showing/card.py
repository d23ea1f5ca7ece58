"""What a datacard says. `companion.cards` decides where it goes, on screen and on paper."""

from msgspec import Struct

from companion.rules.showing.panel import Tag
from companion.rules.words import tr


class Stat(Struct, frozen=True):
    label: str
    value: str
    working: str = ""  # set when it is not as printed: "3+, injured"


class StatLine(Struct, frozen=True):
    name: str
    stats: tuple[Stat, ...]


class WeaponLine(Struct, frozen=True):
    name: str
    kind: str
    stats: tuple[Stat, ...]
    rules: tuple[Tag, ...] = ()


class Track(Struct, frozen=True):
    """Boxes to cross off, counting down from `boxes` to 1."""

    label: str
    boxes: int
    left: int | None = None  # in a battle
    hatched: int = 0  # this many of the lowest boxes are the injured range
    caption: str = ""  # 'Injured at 4: Move 5", Hit 4+'


class Card(Struct, frozen=True):
    title: str
    subtitle: str = ""
    accent: str = ""
    profiles: tuple[StatLine, ...] = ()
    weapons: tuple[WeaponLine, ...] = ()
    abilities: tuple[Tag, ...] = ()  # always printed in full
    reminders: tuple[Tag, ...] = ()  # printed where there is room
    notes: tuple[str, ...] = ()  # gear, saves, lasting injuries
    tracks: tuple[Track, ...] = ()
    keywords: tuple[str, ...] = ()
    footer: str = ""  # "28 mm · v1.2, April 2025"
    photo: str = ""
    text: str = ""  # the rule that a ploy's card is for, set as large as it will go
    caveats: tuple[str, ...] = ()  # such as unconfirmed figures: always printed, but last and in grey
    common: tuple[str, ...] = ()  # abilities from the rulebook: cut to their names to save a second card
    widespread: tuple[str, ...] = ()  # abilities that other units have too, and that can share a card
    shorter: tuple[Tag, ...] = ()  # the app's own reminders, for those of them that an import words at length
    rules: tuple["Card", ...] = ()  # short rules that share this card


def left_to_players(tag: Tag) -> str:
    return tr("Left to the players: {part}", part=tag.left) if tag.left else ""


class Token(Struct, frozen=True):
    name: str
    icon: str
    copies: int = 1


class Figures(Struct, frozen=True):
    """What a game works out from a unit's parts and gear. A save is "5+", or empty for none."""

    unit_strength: int
    save: str  # in close combat, as its card prints it
    save_against_shooting: str
    ward: str = ""
    troop_type: str = ""
