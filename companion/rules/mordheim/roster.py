"""What a battle leaves on a warband's roster.

The aftermath keeps it as marks on each piece: "fate", "robbed", "experience", and the rules that he has
gained, as JSON, under "injuries" and "advances".
"""

from collections.abc import Iterator
from itertools import groupby

import msgspec
from msgspec.structs import replace

from companion.rules.building.force import Force, Rule, Unit
from companion.rules.effects.clauses import operations
from companion.rules.effects.operations import Right
from companion.rules.effects.reading import read
from companion.rules.mordheim import injuries, states, stored
from companion.rules.mordheim.vocabulary import WORDS
from companion.rules.playing.names import Words
from companion.rules.playing.table import Piece, Table
from companion.rules.words import number_in, tr

DEAD, LEFT, RETIRED, SOLD, LIVES = "dead", "left", "retired", "sold", "lives"
GONE = (DEAD, LEFT, RETIRED, SOLD)


def fate_name(fate: str) -> str:
    names = {
        DEAD: tr("Dead"),
        LEFT: tr("Leaves"),
        RETIRED: tr("Retires"),
        SOLD: tr("Sold"),
        LIVES: tr("Lives"),
    }
    return names.get(fate, "")


def gained(piece: Piece, mark: Words) -> list[Rule]:
    return [msgspec.json.decode(each, type=Rule) for each in piece.words(mark)]


def gain(piece: Piece, mark: Words, rule: Rule) -> None:
    piece.set(mark, (*piece.words(mark), msgspec.json.encode(rule).decode()))


def experience(unit: Unit) -> int:
    return number_in(unit.traits.get(stored.EXPERIENCE, "")) or 0


def fate(piece: Piece) -> str:
    """Some casualties have no roll to make."""
    known = DEAD if piece.flag(stored.BURIED) else LIVES if piece.flag(stored.SPARED_ROLL) else ""
    return piece.word(stored.FATE) or known


def unrolled(table: Table, seat: int) -> list[Piece]:
    fallen = states.in_state(table, seat, states.OUT)
    return [piece for piece in fallen if not (fate(piece) or piece.flag(stored.ADDED))]


def carry_over(table: Table, seat: int, saved: Force) -> Force:
    """Nothing is carried until every casualty has been rolled for."""
    if unrolled(table, seat):
        return saved
    units: list[Unit] = []
    for unit in saved.units:
        # Models added in mid-battle are on no roster, whatever their id.
        fielded = [p for p in table.pieces(seat) if p.unit.id == unit.id and not p.flag(stored.ADDED)]
        for n, after in enumerate(_after(unit, fielded) if fielded else [unit]):
            taken = {each.id for each in (*saved.units, *units)}
            units.append(replace(after, id=_unused(unit.id, taken)) if n else after)
    return replace(saved, units=tuple(units))


def _after(unit: Unit, fielded: list[Piece]) -> Iterator[Unit]:
    """A group parts where its members came out of the battle differently."""
    if any(piece.word(stored.FATE) == LEFT for piece in fielded):
        return
    models = [_marked(unit, piece) for piece in fielded if fate(piece) not in GONE]
    hired_since = unit.size - len(fielded)
    if hired_since > 0:
        models += (models[-1:] or [unit]) * hired_since
    for model, alike in groupby(models[: unit.size]):
        size = len(list(alike))
        yield replace(model, size=size, points=unit.points * size // unit.size)


def _marked(unit: Unit, piece: Piece) -> Unit:
    rules = [kept for rule in unit.rules if (kept := _rested(rule, piece))]
    for rule in (*gained(piece, stored.INJURIES), *gained(piece, stored.ADVANCES)):
        rules.append(replace(rule, id=_unused(rule.id, {each.id for each in rules})))
    unit = replace(unit, rules=tuple(rules))
    if more := piece.count(stored.EXPERIENCE_COUNT) + piece.count(stored.EARNED):
        unit = replace(unit, traits=unit.traits | {stored.EXPERIENCE: str(max(0, experience(unit) + more))})
    return replace(unit, weapons=(), glossary=(), gear=(), choices=()) if piece.flag(stored.ROBBED) else unit


def _rested(rule: Rule, piece: Piece) -> Rule | None:
    """One battle nearer to being fit."""
    done = operations(read(WORDS, rule).clauses)
    misses = max((op.n for op in done if isinstance(op, Right) and op.to == "absent"), default=0)
    if not misses or states.state(piece) != states.ABSENT:
        return rule
    return injuries.sitting_out(rule, misses - 1) if misses > 1 else None


def _unused(stem: str, taken: set[str]) -> str:
    return next(new for new in (stem, *(f"{stem}-{n + 2}" for n in range(len(taken)))) if new not in taken)
