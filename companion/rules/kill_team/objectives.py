"""The three objective markers: what lies on each, and who controls it."""

from companion.rules.effects import counters
from companion.rules.effects.moment import Moment
from companion.rules.effects.sources import team_of
from companion.rules.effects.vocabulary import Vocabulary
from companion.rules.kill_team import stored
from companion.rules.playing.play import Play, call
from companion.rules.playing.table import Table
from companion.rules.showing.panel import Option
from companion.rules.showing.views import Button
from companion.rules.words import tr

# An answer is the seat that controls a marker, then "+" if both sides contest it.
_NOBODY, _LEVEL = "none", "+"


def names(table: Table) -> dict[str, str]:
    first, second = (tr("{player}'s marker", player=seat.name) for seat in table.seats)
    return {"0": first, "centre": tr("Centre marker"), "1": second}


def is_in(moment: Moment, seat: int, marker: str, state: str) -> bool:
    places = {"centre": "centre", "own": str(seat), "enemys": str(1 - seat)}
    if state in places:
        return marker == places[state]
    held = _control(moment, marker)
    if state == "controlled":
        return held.startswith(str(seat))
    return held.endswith(_LEVEL) or held == str(seat ^ (state == "enemy-contested"))


def _control(moment: Moment, marker: str) -> str:
    """One question serves every op. It starts from the last answer, since most markers stay in one hand."""
    table, play = moment.table, moment.play
    now = table.count(stored.TURNING_POINT)
    said = (table.word(stored.CONTROL.of(n, marker)) for n in range(now, 0, -1))
    last, key = next(filter(None, said), _NOBODY), stored.WHO_CONTROLS.of(now, marker)
    if play is None or any(each.key == key for section in play.sections for each in section.controls):
        return last
    options = [Option(_NOBODY, tr("Nobody")), *(Option(seat.id, seat.name) for seat in table.seats)]
    if _contest_matters(moment):
        options += [Option(s.id + _LEVEL, tr("{player}, contested", player=s.name)) for s in table.seats]
        options.append(Option(_LEVEL, tr("Level")))
    elif last.endswith(_LEVEL):
        last = last[:-1] or _NOBODY
    play.needs_a_look = True
    held = play.select(key, names(table)[marker], options, last)
    table.set(stored.CONTROL.of(now, marker), held)
    return held


def _contest_matters(moment: Moment) -> bool:
    books = (book for seat in (0, 1) for book in team_of(moment.words, moment.table, seat).books)
    return any(
        b.rule.kind.endswith("-op") and {"contested", "enemy-contested"} & b.rule.mentions for b in books
    )


def buttons(words: Vocabulary, table: Table) -> list[Button]:
    """Each shows a marker's state."""
    tokens = [(seat, each) for seat in (0, 1) for each in counters.shown(words, table, seat, "marker")]
    return [
        Button(
            name,
            call("objective", marker=marker),
            detail=", ".join(
                dict.fromkeys(
                    counters.marker_state(table, seat, counter, n)
                    for seat, counter in tokens
                    if (n := table.count(counters.on_marker(marker, seat, counter)))
                )
            ),
            hint=tr("Click to set its tokens by hand."),
            icon="flag",
            group=tr("Objectives"),
        )
        for marker, name in (names(table) if tokens else {}).items()
    ]


def set_by_hand(words: Vocabulary, play: Play) -> None:
    table, marker = play.table, play.args["marker"]
    name, states = names(table)[marker], []
    play.section(name)
    for seat in (0, 1):
        for counter in counters.shown(words, table, seat, "marker"):
            if seat and counter.shared:
                continue
            mark, key = counters.on_marker(marker, seat, counter), stored.ON_MARKER.of(seat, counter.id)
            label = counter.name if counter.shared else f"{counter.name} ({table.seats[seat].name})"
            table.set(mark, (n := play.figure(key, label, table.count(mark), most=counter.most)) or None)
            states += [counters.marker_state(table, seat, counter, n)] * bool(n)
    play.say(f"{name}: {', '.join(states) or tr('no tokens')}.")
    play.conclude(play.lines[-1])
