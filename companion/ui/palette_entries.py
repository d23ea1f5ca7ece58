"""What the palette can find just now, and how a few typed words rank it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING
from unicodedata import combining, normalize

from msgspec import Struct
from PySide6.QtGui import QKeySequence

from companion.rules.games import GAMES
from companion.rules.lookup import topics
from companion.rules.playing.play import Play, call
from companion.rules.playing.table import Piece
from companion.rules.showing.views import Button, Topic
from companion.rules.words import tr
from companion.ui.table.controls import Controls
from companion.ui.table.idle import piece_buttons
from companion.ui.table.screen import TableScreen

if TYPE_CHECKING:
    from companion.ui.window import MainWindow

_BY_NAME = 2  # the worst rank that the name alone earns


class Entry(Struct, frozen=True):
    name: str
    whose: str  # searched along with the name
    icon: str
    does: Callable[[], object] | None  # none for a rule, which is only shown
    text: str = ""
    near: bool = True  # listed before anything is typed
    shared: bool = False  # a model's action: one stands for all of its name until a model is named


def entries(window: "MainWindow") -> list[Entry]:
    """What is nearest to hand comes first."""
    found: list[Entry] = []
    if table := window.table:
        if table.battle.play:
            found += _in_action(table, table.battle.play)
        if window.page is table:
            found += _at_table(table)
    else:
        demos = (
            (game, tr("Demo: {game}", game=each.name), tr(each.demo_name)) for game, each in GAMES.items()
        )
        found += [Entry(name, about, "play", partial(window.demo, game)) for game, name, about in demos]
    for name, action in window.menu.items():
        if action.isEnabled() and name != "palette":
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            found.append(Entry(action.text().rstrip("…"), keys, "chevron-right", window.commands[name]))
    if battle := window.battle:
        found += map(_rule, topics(battle.game, battle.table))
    return found


def ranked(found: Sequence[Entry], wanted: str) -> list[Entry]:
    """Names that start with the words, names that hold them, and then whatever mentions them."""
    words = _plain(wanted).split()
    if not words:
        return [entry for entry in found if entry.near]

    def rank(entry: Entry) -> int | None:
        name, whose = _plain(entry.name), _plain(entry.whose)
        tests = (
            name.split() == words,
            name.startswith(" ".join(words)),
            all(f" {word}" in f" {name}" for word in words),
            all(f" {word}" in f" {name} {whose}" for word in words),
            all(word in f"{name} {whose}" for word in words),
            not entry.does and all(word in f"{name} {_plain(entry.text)}" for word in words),
        )
        return tests.index(True) if any(tests) else None

    scored = [
        (score, not entry.near, n) for n, entry in enumerate(found) if (score := rank(entry)) is not None
    ]
    best, named = [], set()
    for score, _, n in sorted(scored):
        entry = found[n]
        if not (entry.shared and score <= _BY_NAME and entry.name in named):
            best.append(entry)
        if entry.shared:
            named.add(entry.name)
    return best


@lru_cache(4096)
def _plain(text: str) -> str:
    """Without case, accents or punctuation, in any alphabet."""
    letters = (
        each for each in normalize("NFKD", text.casefold()) if not combining(each) and each not in "'’"
    )
    return "".join(each if each.isalnum() else " " for each in letters)


def _rule(topic: Topic) -> Entry:
    rows = (topic.chart.heads, *topic.chart.rows) if topic.chart else ()
    text = "\n".join(filter(None, (topic.text, *("\t".join(row) for row in rows))))
    return Entry(topic.name, topic.group or tr("Rule"), "book-open", None, text, near=False)


def _pressing(table: TableScreen, does: Callable[..., object], *arguments: object) -> Callable[[], None]:
    return partial(table.press, partial(does, *arguments))


def _in_action(table: TableScreen, play: Play) -> Iterator[Entry]:
    answer, here = partial(_pressing, table, table.controls.answer), tr("This action")
    if (prompt := play.prompt) and prompt.kind in ("choice", "piece"):
        for option in prompt.options:
            yield Entry(option.label, prompt.question, "check", answer(prompt.key, option.id), option.detail)
    for offer in reversed(play.offers):
        if not offer.why_not and (offer.listed or offer.taken):
            name = tr("Take back: {what}", what=offer.label) if offer.taken else offer.label
            whose = here if offer.seat is None else play.table.seats[offer.seat].name
            text = "\n".join(filter(None, (offer.detail, offer.hint)))
            yield Entry(name, whose, "sparkles", answer(offer.key, not offer.taken), text)
    for control in (each for section in reversed(play.sections) for each in section.controls):
        if control.kind == "toggle":
            state = tr("Switch off") if control.value else tr("Switch on")
            yield Entry(control.label, state, "check", answer(control.key, not control.value), control.hint)
        for option in control.options:
            if option.id != control.value:
                yield Entry(
                    option.label,
                    control.label or here,
                    "check",
                    answer(control.key, option.id),
                    option.detail,
                )


def _act(controls: Controls, piece: Piece | None, button: Button) -> None:
    if piece and not controls.battle.play:
        controls.select(piece.id)
    controls.begin(button.call)


def _at_table(screen: TableScreen) -> Iterator[Entry]:
    controls, game, table = screen.controls, screen.battle.game, screen.battle.table

    def entry(button: Button, whose: str, piece: Piece | None, near: bool) -> Entry:
        text = "\n".join(filter(None, (button.why_not, button.detail, button.hint)))
        return Entry(
            button.label,
            whose,
            button.icon or "play",
            _pressing(screen, _act, controls, piece, button),
            text,
            near,
            piece is not None,
        )

    pieces = sorted(table.pieces(), key=lambda piece: piece.id != controls.selected)
    for piece in pieces:
        whose, near = f"{piece.name}, {table.seats[piece.seat].name}", piece.id == controls.selected
        yield from (entry(button, whose, piece, near) for button in piece_buttons(screen.battle, piece))
        gauge = game.tile(table, piece).gauge
        sets = _pressing(screen, controls.edit_gauge, gauge, piece.name, f"gauge:{piece.id}")
        yield Entry(tr("Set {what}", what=gauge.label.lower()), whose, "heart", sets, "", near, True)
    yield from (entry(b, b.group or tr("Turn"), None, True) for b in game.banner(table).buttons)
    for piece in table.pieces():
        tile = game.tile(table, piece)
        state = ", ".join(
            (f"{tile.gauge.label} {tile.gauge.value}", *(b.text for b in tile.badges if b.text))
        )
        whose = table.seats[piece.seat].name + (f", {piece.unit.name}" if piece.unit.nickname else "")
        selects = _pressing(screen, controls.press_tile, piece.id)
        yield Entry(piece.name, whose, "person-standing", selects, state)
    for seat in table.seats:
        for button in game.seat_buttons(table, seat.index):
            # One that only reads a rule is found as that rule.
            if button.call.action != "use" or button.detail:
                yield entry(button, seat.name, None, False)
        for counter in game.side(table, seat.index).counters:
            for step in (1, -1) if counter.call else ():
                steps = _pressing(screen, controls.set_gauge, counter, counter.value + step)
                yield Entry(
                    f"{counter.label} {step:+}", seat.name, "plus" if step > 0 else "minus", steps, near=False
                )
        yield Entry(
            tr("Add a model"), seat.name, "plus", partial(screen.add_model.emit, seat.index), near=False
        )
        yield entry(
            Button(tr("Concede"), call("concede", seat=seat.index), icon="flag"), seat.name, None, False
        )
