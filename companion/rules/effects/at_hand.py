"""The optional rules that one model could be offered, with what is left of them."""

from msgspec import Struct

from companion.rules.effects import uses
from companion.rules.effects.clauses import Book
from companion.rules.effects.matching import about
from companion.rules.effects.moment import Held, Moment, Party
from companion.rules.effects.sources import team_of
from companion.rules.effects.vocabulary import Vocabulary
from companion.rules.playing.table import Piece, Table
from companion.rules.words import tr


class AtHand(Struct, frozen=True):
    book: Book
    terms: str  # "1 CP" or "2 uses left"
    why_not: str


def terms(held: Held, moment: Moment) -> str:
    """Its price. One that is free says how often it can be used."""
    left = uses.uses_left(held, moment)
    return uses.price(held, moment) or (tr("1 use left") if left == 1 else "")


def at_hand(words: Vocabulary, table: Table, piece: Piece) -> list[AtHand]:
    """Its own rules and then its side's, those that cannot be used now last."""
    team, moment = team_of(words, table, piece.seat), Moment(words, table, Party(piece))
    own = [(book, piece) for book in team.of(piece.unit).books]
    found = []
    for book, owner in (*own, *((book, None) for book in team.books)):
        for n, clause in enumerate(book.clauses):
            window = words.window(clause)
            players = window and window.button and not (owner or clause.if_.subject)
            if not clause.may or clause.label or players:
                continue
            if about(held := Held(book, n, piece.seat, owner), moment):
                found.append(AtHand(book, terms(held, moment), uses.why_not(held, moment, afresh=True)))
                break
    return sorted(found, key=lambda each: bool(each.why_not))
