"""Victory points, and the closing screen."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from companion.rules.kill_team import joint_ops, stored
from companion.rules.kill_team.operative import chosen, wounds
from companion.rules.kill_team.stats import has_right
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play, call
from companion.rules.playing.secrets import SEALED, SETTLED
from companion.rules.playing.table import Seat, Table
from companion.rules.showing.panel import Option
from companion.rules.showing.views import Button, Chart, Result, Score, Topic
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
    return sum(piece.id not in expendable(table) for piece in fallen)


def team_size(table: Table, seat: int) -> int:
    fixed = table.seats[seat].force.data.get("kill_op_size")
    counted = sum(piece.id not in expendable(table) for piece in chosen(table, seat))
    return fixed if isinstance(fixed, int) and fixed > 0 else counted


def expendable(table: Table) -> set[str]:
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
        "kill": max(0, min(OP_CAP, grade + lead + player.count(stored.KILL_OP_BY_HAND))),
        "tac": player.count(stored.SCORED["tac"]),
    }
    return ops | {"primary": (ops.get(player.word(stored.PRIMARY), 0) + 1) // 2 if over else 0}


def total(table: Table, seat: int) -> int:
    return sum(points(table, seat).values())


class Entry(NamedTuple):
    op: str
    turning_point: int
    vp: int
    why: str


def entries(player: Seat, op: str) -> list[Entry]:
    split = (entry.split("|", 3) for entry in player.words(stored.VP))
    return [Entry(op, int(when), int(vp), why) for which, when, vp, why in split if which == op]


def scored_now(table: Table, seat: int, op: str) -> int:
    now = table.count(stored.TURNING_POINT)
    return sum(entry.vp for entry in entries(table.seats[seat], op) if entry.turning_point == now)


def _enter(table: Table, seat: int, op: str, vp: int, why: str) -> None:
    player = table.seats[seat]
    player.add(stored.SCORED.get(op, stored.KILL_OP_BY_HAND), vp)
    # Each change stores the whole list, so those with one reason are one entry.
    when = f"{op}|{table.count(stored.TURNING_POINT)}|"
    same = [e for e in player.words(stored.VP) if e.startswith(when) and e.split("|", 3)[3] == why]
    vp += sum(int(entry.split("|")[2]) for entry in same)
    others = [entry for entry in player.words(stored.VP) if entry not in same]
    player.set(stored.VP, (*others, *[f"{when}{vp}|{why}"] * bool(vp)) or None)


def gain(play: Play, seat: int, op: str, wanted: int, why: str, most: int | None) -> int:
    """Returns what the caps leave of it."""
    table, player = play.table, play.table.seats[seat]
    room = OP_CAP - player.count(stored.SCORED[op])
    vp = max(0, min(wanted, room, room if most is None else most - scored_now(table, seat, op)))
    if wanted > 0:
        told = {"player": player.name, "n": vp, "why": why}
        capped = tr("{player} scores {n} VP, at the cap. {why}.", **told)
        play.say(tr("{player} scores {n} VP. {why}.", **told) if vp == wanted else capped)
        play.note(play.lines[-1])
    if vp:
        _enter(table, seat, op, vp, why)
    return vp


def set_to(play: Play, seat: int, op: str, wanted: int) -> None:
    table, wanted = play.table, max(0, min(OP_CAP, wanted))
    if change := wanted - points(table, seat)[op]:
        _enter(table, seat, op, change, tr("Set by hand"))
    play.say(tr("{player}: {op} at {n} VP.", player=table.seats[seat].name, op=op_names()[op], n=wanted))


def set_op(play: Play) -> None:
    set_to(play, play.seat.index, play.args["op"], int(play.args["value"]))


def show_scores(play: Play, seats: Sequence[int], ops: Iterable[str]) -> None:
    """Each op's VP so far, which the players may set."""
    for seat, op in product(seats, ops):
        now, label = points(play.table, seat)[op], f"{play.table.seats[seat].name}: {op_names()[op]}"
        if (wanted := play.figure(stored.VP_SET.of(seat, op), label, now, most=OP_CAP, seat=seat)) != now:
            set_to(play, seat, op, wanted)


def standings(table: Table) -> str:
    return ", ".join(f"{seat.name} {total(table, seat.index)}" for seat in table.seats)


def by_turning_point(table: Table, seat: int, op: str) -> list[int]:
    player, past = table.seats[seat], range(1, table.count(stored.TURNING_POINT))
    if op == "kill":
        so_far = [0, *(player.count(stored.KILL_OP_AFTER.of(n)) for n in past)]
        earlier = [after - before for before, after in pairwise(so_far)]
    else:
        earlier = [sum(e.vp for e in entries(player, op) if max(1, e.turning_point) == n) for n in past]
    return [*earlier, points(table, seat)[op] - sum(earlier)]


def name_primary(play: Play) -> None:
    """For players who kept it on paper, and not in the envelope."""
    player, names = play.seat, op_names()
    play.at_once = True
    play.section(tr("{player}'s primary op"), player=player)
    options = [Option(op, name) for op, name in names.items()]
    op = play.choose(stored.OP, tr("Which op did you pick?"), options, seat=player.index)
    player.set(stored.PRIMARY, op)
    play.say(tr("{player} names the primary op aloud: {op}.", player=player.name, op=names[op]))


def _chart(table: Table, seat: int) -> Topic:
    player, last = table.seats[seat], max(1, table.count(stored.TURNING_POINT))
    earned = points(table, seat)
    rows = [
        (name, *map(str, by_turning_point(table, seat, op)), str(earned[op]))
        for op, name in op_names().items()
    ]
    heads = ("", *(tr("TP {n}", n=n + 1) for n in range(last)), "VP")
    reasons = [
        tr("{op}, turning point {n}: {vp:+}. {why}.", op=name, n=max(1, e.turning_point), vp=e.vp, why=e.why)
        for op, name in op_names().items()
        for e in entries(player, op)
    ]
    return Topic(player.name, "\n".join(reasons), chart=Chart(heads, tuple(rows)))


def _result(table: Table, seat: int) -> Result:
    player, enemy = table.seats[seat], table.seats[1 - seat]
    lead = total(table, seat) - total(table, 1 - seat)
    if table.has(common.CONCEDED):
        lead = -1 if table.count(common.CONCEDED) == seat else 1
    under = {
        "team": player.force.source.name or player.force.name,
        "opponent": enemy.name,
        "enemy": enemy.force.source.name or enemy.force.name,
        "crit": next((op.name for op in player.force.missions if op.id == table.word(stored.CRIT_OP)), ""),
        "tac": player.word(stored.TAC_OP),
        "primary": op_names().get(player.word(stored.PRIMARY), ""),
    }
    known = {heading: name for heading, name in under.items() if name}
    return Result(player.name, "won" if lead > 0 else "lost" if lead else "drawn", total(table, seat), known)


def closing(table: Table) -> Score:
    heads = tr("Dealt"), tr("Taken")
    tallies: dict[str, tuple[str, ...]] = {
        piece.id: (str(piece.count(stored.DEALT)), str(piece.count(stored.TAKEN))) for piece in table.pieces()
    }
    if joint_ops.app_seat(table) is not None:
        fallen = (tr("Kills"), str(kills(table, 0)), str(kills(table, 1)))
        return Score(joint_ops.verdict(table), (fallen,), heads, tallies)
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
    # Plain counters do not tell when a VP was earned.
    charts = (_chart(table, 0), _chart(table, 1)) if table.word(stored.CRIT_OP) else ()
    results = _result(table, 0), _result(table, 1)
    return Score(headline, tuple(lines), heads, tallies, buttons, charts, results)


def _primary(table: Table, seat: int) -> str:
    name = op_names().get(table.seats[seat].word(stored.PRIMARY))
    return f"{points(table, seat)['primary']} ({name})" if name else "–"
