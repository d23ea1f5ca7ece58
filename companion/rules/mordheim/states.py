"""Where a warrior is and how he is, as marks on his piece.

A mark that lasts a turn holds that turn's number, so nothing has to clear it.
"""

from companion.rules.mordheim import stored
from companion.rules.playing.names import Count
from companion.rules.playing.table import Piece, Table
from companion.rules.words import tr

STANDING, FLEEING, KNOCKED_DOWN, STUNNED, OUT = "standing", "fleeing", "knocked-down", "stunned", "out"
UNDERGROUND, LOST, FLED, ABSENT = "underground", "lost", "fled", "absent"

THIS_SHOOTING = "shooting"  # the duration of what ends as this turn's Shooting phase begins
DOWN = (KNOCKED_DOWN, STUNNED)
ON_TABLE = (STANDING, FLEEING, *DOWN)


def state_name(state: str) -> str:
    return {
        STANDING: tr("Standing"),
        FLEEING: tr("Fleeing"),
        KNOCKED_DOWN: tr("Knocked down"),
        STUNNED: tr("Stunned"),
        OUT: tr("Out of action"),
        UNDERGROUND: tr("Underground"),
        LOST: tr("Lost in the tunnels"),
        FLED: tr("Fled the table"),
        ABSENT: tr("Missing this battle"),
    }[state]


def state_text(state: str) -> str:
    return {
        FLEEING: tr("In his Recovery he tests to rally, or runs 2D6 for the nearest edge."),
        KNOCKED_DOWN: tr('He can only crawl 2". He stands up in his Recovery.'),
        STUNNED: tr("He does nothing. In his Recovery he becomes knocked down."),
        OUT: tr("Off the table. Roll for him after the battle."),
    }.get(state, "")


def state(piece: Piece) -> str:
    return piece.word(stored.STATE, STANDING)


def in_state(table: Table, seat: int | None, *states: str) -> list[Piece]:
    return [piece for piece in table.pieces(seat) if state(piece) in states]


def enemies(table: Table, piece: Piece) -> list[Piece]:
    return in_state(table, 1 - piece.seat, *ON_TABLE)


def group(table: Table, piece: Piece) -> list[Piece]:
    """Those who were hired with him as one entry of the roster, himself included."""
    return [each for each in table.pieces(piece.seat) if each.word(stored.GROUP) == piece.word(stored.GROUP)]


def rout_count(table: Table, seat: int) -> tuple[int, int]:
    """How many are out of action, and how many bring Rout tests: a quarter of those who came."""
    came = [state(piece) for piece in table.pieces(seat) if state(piece) != ABSENT]
    return came.count(OUT), max(1, -(-len(came) // 4))


def acting(table: Table) -> int | None:
    return table.count(stored.ACTING) if table.count(stored.TURN) else None


def this_turn(table: Table, piece: Piece, mark: Count) -> bool:
    return piece.count(mark, -1) == table.count(stored.TURN)


def mark_turn(table: Table, piece: Piece, mark: Count, on: bool = True) -> None:
    piece.set(mark, table.count(stored.TURN) if on else None)


def did(table: Table, piece: Piece, action: str, mark: Count, on: bool = True) -> None:
    """For the game, and for the clauses that ask what he has done."""
    mark_turn(table, piece, mark, on)
    others = tuple(each for each in piece.words(stored.TURN_DONE) if each != action)
    piece.set(stored.TURN_DONE, (*others, action) if on else others or None)
    if on:
        piece.set(stored.HIDDEN, None)


def wounds_left(piece: Piece) -> int:
    return 0 if state(piece) == OUT else piece.count(stored.WOUNDS)


def set_state(table: Table, piece: Piece, new: str) -> None:
    from companion.rules.mordheim.stats import frenzied

    if new in DOWN and frenzied(table, piece):
        piece.set(stored.CALMED, True)
    piece.set(stored.STATE, new)
    mark_turn(table, piece, stored.WENT_OUT, new == OUT)
    if new != STANDING:
        piece.set(stored.STOOD, None)
        piece.set(stored.HIDDEN, None)
    if new in (*DOWN, OUT):
        table.end_effects(lambda effect: effect.on == piece.id and effect.until == "down")
    if new != OUT:
        for mark in (stored.TAKEN_BY, stored.BURIED, stored.SPARED_ROLL, stored.FATE):
            piece.set(mark, None)
    if new not in (STANDING, *DOWN):
        disengage(table, piece)


def foes(table: Table, piece: Piece) -> list[Piece]:
    """Those he is known to be fighting: the app learns of a combat from charges and blows."""
    return [foe for each in piece.words(stored.FOES) if (foe := table.find(each))]


def engage(table: Table, first: Piece, second: Piece) -> None:
    if first.seat == second.seat:
        return
    for piece, foe in ((first, second), (second, first)):
        if not piece.words(stored.FOES):
            mark_turn(table, piece, stored.ENGAGED)
        piece.set(stored.HIDDEN, None)
        piece.set(stored.FOES, tuple(dict.fromkeys((*piece.words(stored.FOES), foe.id))))


def disengage(table: Table, piece: Piece) -> None:
    for foe in foes(table, piece):
        foe.set(stored.FOES, tuple(each for each in foe.words(stored.FOES) if each != piece.id) or None)
        if not foe.words(stored.FOES):
            foe.set(stored.PISTOL_USED, None)
    piece.set(stored.FOES, None)
    piece.set(stored.PISTOL_USED, None)


def first_round(table: Table, piece: Piece) -> bool:
    return not piece.words(stored.FOES) or this_turn(table, piece, stored.ENGAGED)
