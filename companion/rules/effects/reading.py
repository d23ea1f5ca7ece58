"""From a stored rule to its clauses, read once."""

from collections.abc import Sequence
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from companion.rules.building.force import Rule
from companion.rules.effects.amounts import needs_parameter, parameter_of, with_parameter
from companion.rules.effects.clauses import USED, Book, Clause, Counter, Limit, status_of
from companion.rules.effects.operations import Apply, ByHand, walk
from companion.rules.effects.vocabulary import Vocabulary
from companion.rules.words import tr

# Rules cannot be hashed. Each book holds on to its rule, so an id is never used again.
_books: dict[tuple[int, int], Book] = {}
_BOOKS_KEPT = 4096


def read(words: Vocabulary, rule: Rule) -> Book:
    key = (id(words), id(rule))
    if (book := _books.get(key)) is None:
        if len(_books) >= _BOOKS_KEPT:
            _books.clear()
        book = _books[key] = _read(words, rule)
    return book


def written(words: Vocabulary, rule: Rule) -> tuple[tuple[Clause, ...], tuple[Counter, ...]]:
    """As the pack has them. Raises msgspec's error."""
    clauses, counters = (rule.clauses, rule.counters) if rule.clauses or not rule.effect else words.lift(rule)
    if not (clauses or counters):
        return (), ()
    if needs_parameter(rule.clauses):
        clauses = with_parameter(clauses, parameter_of(rule.name) or "1")
    return _clauses().decode(msgspec.json.encode(clauses)), msgspec.convert(counters, tuple[Counter, ...])


@lru_cache(maxsize=1)
def _clauses() -> "msgspec.json.Decoder[tuple[Clause, ...]]":
    return msgspec.json.Decoder(tuple[Clause, ...])


def _read(words: Vocabulary, rule: Rule) -> Book:
    try:
        clauses, counters = written(words, rule)
    except msgspec.ValidationError:
        # A saved battle is not checked the way a pack is.
        clauses, counters = (), ()
    numbered = needs_parameter(rule.clauses)
    if numbered and not parameter_of(rule.name):
        clauses = (Clause(do=(ByHand(tr("Its name lacks the figure in brackets.")),)),)
    elif numbered or (rule.effect and not rule.clauses):
        clauses = _honoured(words, rule, clauses)
    status, left = status_of(clauses)
    if rule.disputed and clauses:
        status, left = (
            "partly",
            tr("Its imported wording has other figures than the app applies. Check them."),
        )
    full = [replace(c, limit=Limit()) if c.limit.per == "none" else c for c in words.implied(rule, clauses)]
    inline = [Clause(do=op.do, label=label_of(full, op)) for op in _applying(full) if op.do]
    return Book(rule, (*full, *inline), counters, status, left)


def _honoured(words: Vocabulary, rule: Rule, clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """Format 1 accepted effects that nothing read. Such a clause is shown as left to the players."""
    from companion.rules.effects.checking import fault_in

    left = (ByHand(tr("Its effect is not one that the app applies.")),)
    return tuple(
        replace(clause, do=left) if fault_in(words, rule, clause, None) else clause for clause in clauses
    )


def _applying(clauses: Sequence[Clause]) -> list[Apply]:
    return [op for clause in clauses for op in walk(clause.do) if isinstance(op, Apply)]


def label_of(clauses: Sequence[Clause], op: Apply) -> str:
    if op.label or not op.do:
        return op.label or USED
    return f"#{next(n for n, each in enumerate(_applying(clauses)) if each is op)}"
