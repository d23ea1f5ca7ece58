"""The standing operations that hold, and what they make of a stat."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import TypeVar

from msgspec.structs import replace

from companion.rules.effects.amounts import terms
from companion.rules.effects.conditions import If
from companion.rules.effects.matching import about, holds, number, several
from companion.rules.effects.moment import Boon, Held, Moment
from companion.rules.effects.operations import Ignore, Modify, Op, Right
from companion.rules.effects.sources import sources
from companion.rules.effects.vocabulary import Vocabulary
from companion.rules.playing.derived import Derived

_T = TypeVar("_T")
_nested = ContextVar("nested", default=False)
INJURY = "injury"  # the group of changes that do not add to being injured


def standing(moment: Moment, topic: str, matters: Callable[[Op], bool] | None = None) -> list[Boon]:
    """It changes nothing. A question is put only for a clause with an operation that `matters`."""
    found = sources(moment, topic)
    return gathered(moment, found, topic, matters) if found else []


def gathered(
    moment: Moment, candidates: Iterable[Held], topic: str, matters: Callable[[Op], bool] | None = None
) -> list[Boon]:
    found: list[Boon] = []
    seen = set()
    for held in candidates:
        # Two bearers of one aura do not stack, but a rule that was applied twice does.
        identity = (held.seat, held.book.id, held.index)
        if (identity in seen and held.bearer < 0) or (now := about(held, moment)) is None:
            continue
        ops = [
            op for op in held.clause.do if of_topic(moment.words, op, topic) and (not matters or matters(op))
        ]
        if ops and holds(held, now):
            seen.add(identity)
            found += [Boon(held, worked_out(held, now, op)) for op in ops]
    return found


def of_topic(words: Vocabulary, op: Op, topic: str) -> bool:
    found = words.words_of(op)
    return not found or any(word.topic == topic for word in found)


def worked_out(held: Held, moment: Moment, op: Op) -> Op:
    if isinstance(op, Modify) and (isinstance(op.by, str) or isinstance(op.to, str)):
        if any(term.dice for amount in (op.by, op.to or 0) for term in terms(amount)):
            return op
        to = None if op.to is None else number(held, moment, op.to)
        return replace(op, by=number(held, moment, op.by), to=to)
    return op


def looks_at_rules(condition: If) -> bool:
    """Such a clause is judged last, once the weapons have gained what they will."""
    weapons = [weapon for weapon in (condition.weapon, condition.other_weapon) if weapon]
    direct = any(each.having for weapon in weapons for each in (weapon, *several(weapon.not_)))
    return direct or any(map(looks_at_rules, (*condition.any, *several(condition.not_))))


def on_itself(boons: Iterable[Boon]) -> list[Boon]:
    """Without what the subject does to its enemy."""
    return [boon for boon in boons if getattr(boon.op, "on", "subject") == "subject"]


def unless_nested(now: Callable[[], _T], printed: Callable[[], _T]) -> _T:
    """What one clause asks of another is answered from the datacard, so that no two can ask in a circle."""
    if _nested.get():
        return printed()
    token = _nested.set(True)
    try:
        return now()
    finally:
        _nested.reset(token)


def right(boons: Iterable[Boon], name: str) -> list[Boon]:
    return [boon for boon in boons if isinstance(boon.op, Right) and boon.op.to == name]


def degree(boons: Iterable[Boon], name: str) -> list[int]:
    return [boon.op.n for boon in boons if isinstance(boon.op, Right) and boon.op.to == name]


def changed(value: int, op: Modify) -> int:
    """A bound stops a change, but undoes nothing that was so before. With no change it is a cap."""
    moved = (value if op.to is None else int(op.to)) + int(op.by)
    free = op.to is None and not op.by
    if op.least is not None:
        moved = max(moved, op.least if free else min(value, op.least))
    if op.most is not None:
        moved = min(moved, op.most if free else max(value, op.most))
    return moved


def modified(
    words: Vocabulary,
    value: Derived,
    boons: Sequence[Boon],
    *stats: str,
    first: Sequence[tuple[str, Modify]] = (),
) -> Derived:
    """Replacements, then additions, then caps. `first` are the game's own changes, such as injury."""
    if not (boons or first):
        return value
    spared = {b.op.what for b in boons if isinstance(b.op, Ignore) and not set(b.op.stats).isdisjoint(stats)}
    changes = [(name, op) for name, op in first if not (op.group == INJURY and "injury" in spared)]
    changes += [(b.name, b.op) for b in boons if isinstance(b.op, Modify) and b.op.stat in stats]
    changes.sort(key=lambda each: _rank(each[1]))
    worse, groups = 1 if words.stats[stats[0]].lower_is_better else -1, {""}
    for name, op in () if "changes" in spared else changes:
        moved = changed(value.value, op)
        if (op.group and op.group in groups) or (
            moved != value.value and ("worse" if (moved - value.value) * worse > 0 else "better") in spared
        ):
            continue
        groups.add(op.group)
        if moved != value.value:
            value = value.becomes(moved, name)
    return value


def _rank(op: Modify) -> int:
    bounded = op.least is not None or op.most is not None
    return 0 if op.to is not None else 1 + bounded + (not op.by)
