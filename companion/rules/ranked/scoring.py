"""Victory points: the enemy's losses at their points, and whatever the players add by name."""

from companion.rules.playing import stored as common
from companion.rules.playing.play import Play, call
from companion.rules.playing.table import Seat, Table
from companion.rules.ranked import stored
from companion.rules.ranked.regiment import Regiment
from companion.rules.showing.views import Button, Gauge, Score, Side
from companion.rules.words import tr

MOST = 9999
_ENTRY = stored.VP.of("")  # the start of a seat's mark for each entry by hand


def _entries(seat: Seat) -> dict[str, int]:
    return {
        key.removeprefix(_ENTRY): seat.count(stored.VP.of(key.removeprefix(_ENTRY)))
        for key in seat.marks
        if key.startswith(_ENTRY)
    }


def points(table: Table, seat: int) -> dict[str, int]:
    """What a seat has won, by its source."""
    sources = {
        "destroyed": tr("Units destroyed"),
        "fled": tr("Units fled"),
        "lost": tr("Hidden models lost"),
    }
    won = dict.fromkeys(list(sources.values())[:2], 0)
    for piece in table.pieces(1 - seat):
        running = table.flag(common.OVER) and Regiment(table, piece).fleeing
        if source := sources.get(piece.word(stored.FATE) or ("fled" if running else "")):
            won[source] = won.get(source, 0) + piece.unit.points
    for name, figure in _entries(table.seats[seat]).items():
        won[name] = won.get(name, 0) + figure
    return won


def total(table: Table, seat: int) -> int:
    return sum(points(table, seat).values())


def side(table: Table, seat: int) -> Side:
    now, hint = total(table, seat), tr("Victory points so far")
    sets = call("set-victory-points", seat=seat)
    return Side((Gauge(tr("VP"), now, max(MOST, now), sets, least=min(0, now), hint=hint),))


def seat_buttons(table: Table, seat: int) -> list[Button]:
    group = tr("Victory points")
    hint = tr("For table quarters, captured standards, the General, or a scenario.")
    buttons = [
        Button(
            tr("Add victory points"),
            call("victory-points", seat=seat),
            "V",
            hint=hint,
            icon="plus",
            group=group,
        )
    ]
    for name, figure in _entries(table.seats[seat]).items():
        again = call("victory-points", seat=seat, name=name)
        buttons.append(Button(name, again, detail=str(figure), icon="pencil", group=group))
    return buttons


def award(play: Play) -> None:
    seat, old = play.seat, str(play.args.get("name", ""))
    play.section(tr("Victory points for {player}"), player=seat)
    name = play.text(common.MODIFIER_NAME, tr("For"), old or tr("Objectives")).strip()[:60] or tr(
        "Objectives"
    )
    before = _entries(seat).get(old)
    figure = play.count(stored.POINTS, tr("Points"), MOST, max(0, before) if before else 100, seat.index)
    seat.set(stored.VP.of(old), None)
    seat.set(stored.VP.of(name), seat.count(stored.VP.of(name)) + figure or None)
    play.conclude(name, tr("{n} in all", n=total(play.table, seat.index)), str(figure), tr("points"))
    play.say(tr("{player} scores {n} victory points: {name}.", player=seat.name, n=figure, name=name))


def set_total(play: Play) -> None:
    seat, mark = play.seat, stored.VP.of(tr("By hand"))
    seat.set(mark, seat.count(mark) + int(play.args["value"]) - total(play.table, seat.index) or None)
    play.say(tr("{player} has {n} victory points.", player=seat.name, n=play.args["value"]))


def _headline(table: Table, totals: list[int]) -> str:
    if table.has(common.CONCEDED):
        loser = table.count(common.CONCEDED)
        return tr(
            "{winner} wins: {loser} conceded",
            winner=table.seats[1 - loser].name,
            loser=table.seats[loser].name,
        )
    if totals[0] == totals[1]:
        return tr("A draw at {n} victory points", n=totals[0])
    winner = table.seats[totals[1] > totals[0]].name
    return tr("{player} wins {high} to {low}", player=winner, high=max(totals), low=min(totals))


def score(table: Table) -> Score:
    first, second = points(table, 0), points(table, 1)
    totals = [sum(first.values()), sum(second.values())]
    lines = [(name, str(first.get(name, 0)), str(second.get(name, 0))) for name in first | second]
    tallies: dict[str, tuple[str, ...]] = {}
    for piece in table.pieces():
        unit = Regiment(table, piece)
        left, most = (unit.wounds_left(), unit.troop.wounds) if unit.single else (unit.models, unit.starting)
        tallies[piece.id] = (str(piece.count(stored.DEALT)), f"{left}/{most}")
    buttons = [
        Button(
            tr("Add points for {player}", player=seat.name),
            call("victory-points", seat=seat.index),
            icon="plus",
        )
        for seat in table.seats
    ]
    return Score(
        _headline(table, totals),
        (*lines, (tr("Victory points"), str(totals[0]), str(totals[1]))),
        (tr("Dealt"), tr("Left")),
        tallies,
        tuple(buttons),
    )


def progress(table: Table) -> dict[str, tuple[int, int]]:
    first, second = (sum(piece.count(stored.MODELS) for piece in table.pieces(seat)) for seat in (0, 1))
    return {tr("Models"): (first, second), tr("VP"): (total(table, 0), total(table, 1))}
