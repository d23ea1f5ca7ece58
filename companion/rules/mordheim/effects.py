"""What a pack's rule, a lasting injury or an advance may do to a warrior."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from companion.rules.force import Stored
from companion.rules.words import tr

Label = Literal["M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"]
When = Literal["always", "melee", "ranged", "charging", "first-round"]
Step = Annotated[int, Meta(ge=-10, le=10)]

LABELS: tuple[Label, ...] = ("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld")


class Ability(Stored, frozen=True):
    """A rule's `effect`. Every bonus is stated so that a positive number helps its owner."""

    when: When = "always"
    weapon: str = ""  # only with a weapon that has this in its name
    stats: dict[Label, Step] = {}
    hit: Step = 0
    wound: Step = 0
    piercing: Step = 0  # worsens the enemy's armour save
    injury: Step = 0
    reroll_misses: bool = False
    save: Step = 0
    ward: Annotated[int, Meta(ge=2, le=7)] = 7
    hates: tuple[str, ...] = ()  # words among the enemy's keywords, name or warband
    spared: str = ""  # what excuses a Stupidity test
    one_handed: bool = False
    absent_on: Annotated[int, Meta(ge=0, le=6)] = 0  # misses a battle on a D6 of this or less
    misses: Annotated[int, Meta(ge=0)] = 0  # battles still to sit out


def examples() -> dict[str, dict[str, Any]]:
    return {
        tr("+1 Strength in close combat"): {"when": "melee", "stats": {"S": 1}},
        tr("+1 Weapon Skill on a charge"): {"when": "charging", "stats": {"WS": 1}},
        tr("-1 Move for good"): {"stats": {"M": -1}},
        tr("+1 to hit with missiles"): {"when": "ranged", "hit": 1},
        tr("+1 to wound with an axe"): {"weapon": "axe", "wound": 1},
        tr("+1 to Injury rolls in close combat"): {"when": "melee", "injury": 1},
        tr("Enemy armour saves are 1 worse"): {"piercing": 1},
        tr("Re-rolls misses in the first round"): {"when": "first-round", "reroll_misses": True},
        tr("His armour save is 1 better"): {"save": 1},
        tr("A 5+ ward save against missiles"): {"when": "ranged", "ward": 5},
        tr("Hates Skaven"): {"hates": ["Skaven"]},
    }
