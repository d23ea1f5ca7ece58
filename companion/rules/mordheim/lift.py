"""What a rule's `effect` said in format 1, as the clauses that say the same."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from companion.rules.building.characteristics import Label
from companion.rules.building.force import Rule, Stored

Plain = dict[str, Any]
Step = Annotated[int, Meta(ge=-10, le=10)]
_WHEN: dict[str, Plain] = {
    "melee": {"role": ["fighting", "defending"]},
    "ranged": {"role": ["shooting", "shot"]},
    "charging": {"role": ["fighting"], "is": ["charging"]},
    "first-round": {"role": ["fighting"], "is": ["first-round"]},
}


class OldEffect(Stored, frozen=True):
    """A positive number helps its owner."""

    when: Literal["always", "melee", "ranged", "charging", "first-round"] = "always"
    weapon: str = ""
    stats: dict[Label, Step] = {}
    hit: Step = 0
    wound: Step = 0
    piercing: Step = 0
    injury: Step = 0
    reroll_misses: bool = False
    save: Step = 0
    ward: Annotated[int, Meta(ge=2, le=7)] = 7
    hates: tuple[str, ...] = ()
    spared: str = ""
    one_handed: bool = False
    absent_on: Annotated[int, Meta(ge=0, le=6)] = 0
    misses: Annotated[int, Meta(ge=0)] = 0


def lift(rule: Rule) -> list[Plain]:
    """A clause for each part, so that one which the game cannot honour costs no other."""
    old = msgspec.convert(rule.effect, OldEffect)
    condition: Plain = {"subject": _WHEN[old.when]} if old.when in _WHEN else {}
    condition |= {"weapon": {"word": [old.weapon]}} if old.weapon else {}
    clauses: list[Plain] = [({"if": condition} if condition else {}) | {"do": [op]} for op in _timed(old)]
    if old.hates:
        clauses.append({"do": [{"op": "gain", "rules": [f"Hatred ({word})" for word in old.hates]}]})
    if old.spared:
        clauses.append({"if": {"action": ["stupidity"], "ask": old.spared}, "do": [_right("pass")]})
    lasting = {"one-hand": int(old.one_handed), "doubtful": old.absent_on, "absent": old.misses}
    return clauses + [{"do": [_right(name, n)]} for name, n in lasting.items() if n]


def _timed(old: OldEffect) -> Iterator[Plain]:
    scores = {"Hit": -old.hit, "Wound": -old.wound, "Save": -old.save}
    steps = (*old.stats.items(), *scores.items(), ("Save modifier", old.piercing), ("Injury", old.injury))
    yield from ({"op": "modify", "stat": stat, "by": by} for stat, by in steps if by)
    if old.ward < 7:
        yield {"op": "modify", "stat": "Ward", "to": old.ward}
    if old.reroll_misses:
        yield _right("reroll-misses")


def _right(name: str, n: int = 1) -> Plain:
    return {"op": "right", "to": name} | ({"n": n} if n != 1 else {})
