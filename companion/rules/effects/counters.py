"""Tokens, resources and markers. Each player's are kept apart, so mirror matches work."""

from companion.rules.building.force import Rule
from companion.rules.effects import stored
from companion.rules.effects.clauses import Counter
from companion.rules.effects.reading import read
from companion.rules.effects.sources import team_of, whole_team
from companion.rules.effects.vocabulary import Vocabulary
from companion.rules.playing.names import Count, Mark
from companion.rules.playing.play import Play, call
from companion.rules.playing.table import Effect, Marked, Piece, Table
from companion.rules.showing.views import Badge, Button, Gauge
from companion.rules.words import tr

SET_COUNTER = "counter"


def counter_of(words: Vocabulary, table: Table, seat: int, name: str) -> Counter:
    found = words.purse.get(name) or team_of(words, table, seat).counters.get(name)
    return found or whole_team(words, table, seat).counters.get(name) or Counter(name, name.capitalize())


def _mark(words: Vocabulary, seat: int, counter: Counter) -> Count:
    return Count(Mark(counter.id)) if counter.id in words.purse else stored.COUNTER.of(seat, counter.id)


def _is_old_token(effect: Effect, seat: int, counter: Counter) -> bool:
    """Format 1 kept a token as an effect."""
    return effect.name == counter.name and effect.data.get(stored.TOKEN) == seat


def count(words: Vocabulary, table: Table, seat: int, counter: Counter, on: Marked) -> int:
    if found := on.count(_mark(words, seat, counter)):
        return found
    old = counter.hostile and isinstance(on, Piece) and table.effects(on.id)
    return int(any(_is_old_token(effect, seat, counter) for effect in old or ()))


def set_count(words: Vocabulary, table: Table, seat: int, counter: Counter, on: Marked, n: int) -> int:
    n = max(0, min(counter.most, n))
    on.set(_mark(words, seat, counter), n if n or counter.id in words.purse else None)
    if isinstance(on, Piece):
        table.end_effects(lambda effect: effect.on == on.id and _is_old_token(effect, seat, counter))
    return n


def clear(words: Vocabulary, table: Table, period: str, only: Rule | None = None) -> None:
    for seat in table.seats:
        for counter in whole_team(words, table, seat.index).counters.values():
            if counter.until == period and (only is None or counter in read(words, only).counters):
                for on in (seat, *table.pieces()):
                    on.set(_mark(words, seat.index, counter), None)
                for marker in words.markers(table) if counter.on == "marker" else ():
                    table.set(on_marker(marker, seat.index, counter), None)


def on_marker(marker: str, seat: int, counter: Counter) -> Count:
    return stored.ON_MARKER.of(marker, "" if counter.shared else seat, counter.id)


def marker_state(table: Table, seat: int, counter: Counter, n: int) -> str:
    text = counter.name + f" ×{n}" * (counter.most > 1)
    return text if counter.shared else f"{text} ({table.seats[seat].name})"


def shown(words: Vocabulary, table: Table, seat: int, on: str) -> list[Counter]:
    """Those that players can see and set. Equipment that was left at home brings none."""
    team = whole_team(words, table, seat)
    return [c for c in team.counters.values() if c.on == on and c.shown and c.id not in team.left_home]


def told(words: Vocabulary, table: Table, counter: Counter, on: Marked, seat: int, n: int) -> str:
    who = words.named(table, on) if isinstance(on, Piece) else table.seats[seat].name
    if counter.most > 1:
        return tr("{who} has {n} {counter}.", who=who, n=n, counter=counter.name)
    if n:
        return tr("{piece} gains a {token} token.", piece=who, token=counter.name)
    return tr("{piece} loses its {token} token.", piece=who, token=counter.name)


def set_by_hand(words: Vocabulary, play: Play) -> None:
    table, seat = play.table, play.seat.index
    counter = counter_of(words, table, seat, play.args["counter"])
    on = play.piece if "piece" in play.args else play.seat
    n = set_count(words, table, seat, counter, on, int(play.args["value"]))
    play.say(told(words, table, counter, on, seat, n))


def gauges(words: Vocabulary, table: Table, seat: int) -> list[Gauge]:
    return [
        Gauge(
            counter.name,
            count(words, table, seat, counter, table.seats[seat]),
            counter.most,
            call(SET_COUNTER, seat=seat, counter=counter.id),
        )
        for counter in shown(words, table, seat, "team")
    ]


def badges(words: Vocabulary, table: Table, piece: Piece) -> list[Badge]:
    found = []
    for mark, n in piece.marks.items():
        if mark.startswith("counter.") and isinstance(n, int):
            _, giver, name = mark.split(".", 2)
            if (counter := counter_of(words, table, seat := int(giver), name)).shown:
                hostile = seat != piece.seat
                found.append(
                    Badge(
                        counter.name + f" ×{n}" * (counter.most > 1),
                        "zap" if hostile else "sparkles",
                        "warning" if hostile else "good",
                        call(SET_COUNTER, seat=seat, piece=piece.id, counter=counter.id, value=n - 1),
                        tr("{name}: click to take one away.", name=counter.name),
                    )
                )
    return found


def buttons(words: Vocabulary, table: Table, piece: Piece) -> list[Button]:
    """One more of each token that it could hold."""
    return [
        Button(
            f"{counter.name} +1",
            call(SET_COUNTER, seat=seat, piece=piece.id, counter=counter.id, value=n + 1),
            hint=tr("Sets {player}'s token by hand.", player=table.seats[seat].name),
            group=tr("Tokens"),
        )
        for seat in (0, 1)
        for counter in shown(words, table, seat, "piece")
        if counter.hostile == (seat != piece.seat)
        if (n := count(words, table, seat, counter, piece)) < counter.most
    ]
