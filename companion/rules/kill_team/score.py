"""Victory points, and the closing screen."""

from companion.rules.kill_team import stored
from companion.rules.kill_team.operative import chosen, wounds
from companion.rules.kill_team.stats import has_right
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play, call
from companion.rules.playing.secrets import SEALED, SETTLED
from companion.rules.playing.table import Table
from companion.rules.showing.panel import Option
from companion.rules.showing.views import Button, Score
from companion.rules.words import tr

OP_CAP = 6
GRADES = 5
PRIMARY_OP = "primary-op"


def op_names() -> dict[str, str]:
    return {"crit": tr("Crit op"), "kill": tr("Kill op"), "tac": tr("Tac op")}


def kills_needed(size: int, grade: int) -> int:
    return max(1, round(size * grade / GRADES))


def kills(table: Table, seat: int) -> int:
    fallen = (p for p in table.pieces(1 - seat) if not wounds(p) or p.flag(stored.COUNTS_AS_KILLED))
    return sum(piece.id not in _expendable(table) for piece in fallen)


def team_size(table: Table, seat: int) -> int:
    return sum(piece.id not in _expendable(table) for piece in chosen(table, seat))


def _expendable(table: Table) -> set[str]:
    if "expendable" not in table.line_up:
        table.line_up["expendable"] = {p.id for p in table.pieces() if has_right(table, p, "expendable")}
    found: set[str] = table.line_up["expendable"]
    return found


def kill_grade(table: Table, seat: int) -> int:
    size, made = team_size(table, 1 - seat), kills(table, seat)
    return sum(made >= kills_needed(size, grade) for grade in range(1, GRADES + 1))


def points(table: Table, seat: int) -> dict[str, int]:
    """By op. The lead in kills and the primary op count once the battle is over."""
    player, over, grade = table.seats[seat], table.flag(common.OVER), kill_grade(table, seat)
    lead = over and grade > kill_grade(table, 1 - seat)
    ops = {
        "crit": player.count(stored.SCORED["crit"]),
        "kill": grade + lead,
        "tac": player.count(stored.SCORED["tac"]),
    }
    return ops | {"primary": (ops.get(player.word(stored.PRIMARY), 0) + 1) // 2 if over else 0}


def total(table: Table, seat: int) -> int:
    return sum(points(table, seat).values())


def set_op(play: Play) -> None:
    op, player = play.args["op"], play.seat
    player.set(stored.SCORED[op], max(0, min(OP_CAP, int(play.args["value"]))))
    play.say(
        tr(
            "{player}: {op} at {n} VP.",
            player=player.name,
            op=op_names()[op],
            n=player.count(stored.SCORED[op]),
        )
    )


def name_primary(play: Play) -> None:
    """For players who kept it on paper, and not in the envelope."""
    player, names = play.seat, op_names()
    play.at_once = True
    play.section(tr("{player}'s primary op"), player=player)
    options = [Option(op, name) for op, name in names.items()]
    op = play.choose(stored.OP, tr("Which op did you pick?"), options, seat=player.index)
    player.set(stored.PRIMARY, op)
    play.say(tr("{player} names the primary op aloud: {op}.", player=player.name, op=names[op]))


def closing(table: Table) -> Score:
    first, second = points(table, 0), points(table, 1)
    totals = (sum(first.values()), sum(second.values()))
    if table.has(common.CONCEDED):
        loser = table.count(common.CONCEDED)
        names = {"winner": table.seats[1 - loser].name, "loser": table.seats[loser].name}
        headline = tr("{winner} wins: {loser} concedes", **names)
    elif totals[0] == totals[1]:
        headline = tr("A draw at {n} each", n=totals[0])
    else:
        winner = table.seats[totals.index(max(totals))].name
        headline = tr("{winner} wins {most} to {least}", winner=winner, most=max(totals), least=min(totals))
    lines = [(name, str(first[op]), str(second[op])) for op, name in op_names().items()]
    lines.append((tr("Primary op"), _primary(table, 0), _primary(table, 1)))
    lines.append((tr("Total VP"), str(totals[0]), str(totals[1])))
    buttons = tuple(
        Button(
            tr("Name {player}'s primary op", player=seat.name), call("primary", seat=seat.index), icon="star"
        )
        for seat in table.seats
        if not seat.word(stored.PRIMARY) and (seat.flag(SETTLED) or PRIMARY_OP not in seat.words(SEALED))
    )
    tallies: dict[str, tuple[str, ...]] = {
        piece.id: (str(piece.count(stored.DEALT)), str(piece.count(stored.TAKEN))) for piece in table.pieces()
    }
    return Score(headline, tuple(lines), (tr("Dealt"), tr("Taken")), tallies, buttons)


def _primary(table: Table, seat: int) -> str:
    name = op_names().get(table.seats[seat].word(stored.PRIMARY))
    return f"{points(table, seat)['primary']} ({name})" if name else "–"
