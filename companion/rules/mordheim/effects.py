"""What a pack's rule, a lasting injury or an advance may do to a warrior."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from companion.rules.building.characteristics import Label
from companion.rules.building.force import Stored
from companion.rules.words import later, tr

When = Literal["always", "melee", "ranged", "charging", "first-round"]
Step = Annotated[int, Meta(ge=-10, le=10)]


class Ability(Stored, frozen=True):
    """A rule's `effect`. Every bonus is stated so that a positive number helps its owner."""

    when: When = "always"
    weapon: Annotated[str, Meta(description=later("Only with a weapon that has this in its name"))] = ""
    stats: Annotated[dict[Label, Step], Meta(description=later("Added to his profile"))] = {}
    hit: Step = 0
    wound: Step = 0
    piercing: Annotated[Step, Meta(description=later("Worsens the enemy's armour save"))] = 0
    injury: Annotated[Step, Meta(description=later("Added to the Injury rolls that he causes"))] = 0
    reroll_misses: bool = False
    save: Annotated[Step, Meta(description=later("Improves his armour save"))] = 0
    ward: Annotated[int, Meta(ge=2, le=7, description=later("The score of his ward save; 7 is none"))] = 7
    hates: Annotated[
        tuple[str, ...], Meta(description=later("Words in an enemy's keywords, name or warband"))
    ] = ()
    spared: Annotated[str, Meta(description=later("What excuses him a Stupidity test"))] = ""
    one_handed: Annotated[bool, Meta(description=later("He can hold just one one-handed weapon"))] = False
    absent_on: Annotated[
        int, Meta(ge=0, le=6, description=later("Misses a battle on a D6 of this or less"))
    ] = 0
    misses: Annotated[int, Meta(ge=0, description=later("Battles still to sit out"))] = 0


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
