"""What the first release stored: a rule's `effect`, and actions that one rule had to itself."""

from typing import Any, Literal

import msgspec

from companion.rules.building.characteristics import Label
from companion.rules.building.force import Rule, Stored

Plain = dict[str, Any]

# By the action that a saved battle may still owe or be in the middle of: the one that now plays it.
ACTIONS = {"infested": "slain", "heart-of-woe": "slain", "feed": "turn-end"}
BUTTONS = {"potion": "potion-of-strength", "invocation": "invocation-of-nehek", "dirge": "wailing-dirge"}
SPENT = {"potion-of-strength": "potion_drunk"}  # by rule: the mark that said it was used


class OldEffect(Stored, frozen=True):
    stats: dict[Literal[Label, "Hit", "Wound", "Save"], int] = {}
    ward: Literal[2, 3, 4, 5, 6, 7] = 7
    grants: tuple[str, ...] = ()
    when: Literal["always", "charging", "first-round"] = "always"


def lift(rule: Rule) -> list[Plain]:
    """A clause for each thing that it did, so that one which nothing read leaves the others applied."""
    effect = msgspec.convert(rule.effect, OldEffect)
    changes = {"Armour" if stat == "Save" else stat: by for stat, by in effect.stats.items()}
    do: list[Plain] = [{"op": "modify", "stat": stat, "by": by} for stat, by in changes.items()]
    do += [{"op": "modify", "stat": "Ward", "to": effect.ward}] * (effect.ward < 7)
    do += [{"op": "gain", "rules": name} for name in effect.grants]
    condition = {} if effect.when == "always" else {"if": {"subject": {"is": effect.when}}}
    return [{**condition, "do": [op]} for op in do]
