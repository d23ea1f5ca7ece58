"""What a clause could say next, given its window: the editor offers nothing else."""

from collections.abc import Sequence
from typing import Any, get_args

from companion.rules.effects import operations as ops
from companion.rules.effects.clauses import STANDING
from companion.rules.effects.vocabulary import (
    ACTION,
    ASK,
    IN_ATTACK,
    OTHER,
    ROLE,
    SUBJECT,
    WEAPON,
    Vocabulary,
    Word,
)

Plain = dict[str, Any]
SIDES = ("self", "friend", "other-friend", "enemy", "any")
_MODEL = ("keyword", "not.keyword", "is", "not.is", "role", "did", "has")


def knows(words: Vocabulary, window: str) -> frozenset[str]:
    return words.windows[window].knows if window in words.windows else IN_ATTACK


def conditions(words: Vocabulary, window: str) -> list[str]:
    """As paths into `if`."""
    known = knows(words, window)
    lacking = {"role": not (ROLE in known and words.roles), "did": not words.actions, "is": not words.states}
    traits = [trait for trait in _MODEL if not lacking.get(trait.removeprefix("not."))]
    traits += ["with", "not.with", "kin"] * words.knows_kin
    return [
        *(f"subject.{trait}" for trait in ("side", *traits) if SUBJECT in known),
        *(f"other.{trait}" for trait in traits if OTHER in known),
        *(f"weapon.{trait}" for trait in ("kind", "name", "word", "having") if WEAPON in known),
        *["action"] * (ACTION in known),
        *(bound for bound in ("least", "most") if window in words.windows),
        *["ask"] * (ASK in known),
    ]


def _honoured(words: Vocabulary, window: str, word: Word | None) -> bool:
    return word is not None and (window == STANDING or word.topic in words.windows[window].topics)


def stats(words: Vocabulary, window: str) -> list[str]:
    values = words.windows[window].changes if window in words.windows else ()
    return [*values, *(name for name, word in words.stats.items() if _honoured(words, window, word))]


def rights(words: Vocabulary, window: str) -> list[str]:
    return [name for name, word in words.rights.items() if _honoured(words, window, word)]


def operations(words: Vocabulary, window: str) -> list[type[ops.Operation]]:
    acting = (*words.windows[window].ops, *ops.ASKING) if window in words.windows else ()
    fits = {
        ops.Modify: stats(words, window),
        ops.Right: rights(words, window),
        ops.OnTable: True,
        ops.ByHand: True,
    }
    return [
        kind
        for kind in get_args(ops.Op)
        if fits.get(kind) or kind in acting or _honoured(words, window, words.standing.get(kind))
    ]


def options(words: Vocabulary, window: str, field: str, op: str = "") -> Sequence[str]:
    """The words that a field may hold, where they are a closed list."""
    named: dict[str, Sequence[str]] = {
        "stat": [s for s in words.figures if s in words.stats] if op == "test" else stats(words, window),
        "stats": list(words.stats),
        "until": words.durations,
        "state": words.settable,
        "is": words.states,
        "role": words.roles,
        "side": (*SIDES, *words.sides),
        "per": list(words.periods),
        **dict.fromkeys(("actions", "action", "did"), words.actions if op != "grant" else ()),
    }
    return rights(words, window) if (op, field) == ("right", "to") else named.get(field, ())


def blank(words: Vocabulary, window: str, op: str) -> Plain:
    """An operation with what it cannot do without."""

    def first(field: str) -> str:
        return next(iter(options(words, window, field, op)), "")

    needed: dict[str, Plain] = {
        "modify": {"stat": first("stat"), "by": 1},
        "right": {"to": first("to")},
        "apply": {"until": first("until")},
        "set": {"state": first("state")},
        "ignore": {"stats": [first("stats")]},
        "hits": {"amount": 1, "strength": 4},
        "revive": {"wounds": 1},
        "dice": {"from": "normal", "to": "critical"},
        "end": {"what": "activation"},
        "cost": {"of": [], "by": -1},
        "choose": {"ways": []},
        "when": {"if": {}},
        **{name: {"rules": []} for name in ("gain", "lose")},
        **{name: {"actions": [first("actions")]} for name in ("twice", "forbid", "free")},
        **{name: {"amount": 1} for name in ("damage", "heal")},
        **{name: {"counter": ""} for name in ("count", "treat")},
        **{name: {"datacard": ""} for name in ("become", "spawn")},
        **{name: {"among": {"side": "enemy"}, "then": []} for name in ("pick", "each")},
        **{name: {"text": ""} for name in ("table", "by-hand")},
    }
    return {"op": op, **needed.get(op, {})}
