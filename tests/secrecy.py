"""The test of secrecy: two battles that differ only in their secrets must look the same until a reveal."""

import base64
import io
import sqlite3
from contextlib import ExitStack, closing
from random import Random
from unittest.mock import patch

import msgspec
from msgspec.structs import replace

from companion.battle import envelope, report
from companion.battle.copies import export
from companion.battle.opened import unlock
from companion.battle.seals import seal_summary
from companion.battle.shelf import Shelf
from companion.battle.start import open_battle
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.playing.play import Call
from companion.rules.playing.secrets import END
from companion.rules.showing.views import HAND_OVER
from tests.hand_overs import LIBRARY, Look
from tests.random_player import on_offer, respond
from tests.scenes import Scene


def without_hidden(force):
    """The same force, under the same name, with nothing to hide."""
    return replace(force, units=tuple(unit for unit in force.units if not unit.hidden))


class Twins:
    """
    with Twins(tmp_path, (hiding, enemy), (without_hidden(hiding), enemy)) as twins:
        twins.apart(lambda s: Look(s, 0).add("note", text="the well").seal(), lambda s: Look(s, 0).seal())
        twins.both(lambda s: Look(s, 1).seal())
        twins.play_on(seed=1)
        twins.compare_screens()
        twins.assert_unreadable("the well")

    The clock stands still and every seal has the same code, so nothing at all may differ.
    """

    def __init__(self, folder, first, second, **house_rules):
        self.folder = folder
        self._cleanup = ExitStack()
        self.scenes = [
            self._cleanup.enter_context(closing(Scene(*forces, folder / f"twin-{n}.battle", **house_rules)))
            for n, forces in enumerate((first, second))
        ]
        self.battles = [scene.battle for scene in self.scenes]

    def __enter__(self):
        self.compare()
        self._cleanup.enter_context(patch("companion.battle.seals.seal_code", lambda _: "SEAL-CODE"))
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def both(self, move):
        return self.apart(move, move)

    def apart(self, *moves):
        """A move for each battle, given its scene. What they return is public if it is an `Outcome`."""
        results = [move(scene) for move, scene in zip(moves, self.scenes, strict=True)]
        _same(*({"outcome": result} if isinstance(result, msgspec.Struct) else {} for result in results))
        return self.compare()

    def compare(self):
        """Whatever the game tells the window, the log, undo, the exported log and the file."""
        _same(*(_views(battle) | _record(battle) for battle in self.battles))
        return self

    def play_on(self, seed, actions=60, end=False):
        """The same random inputs in both. Stops before a reveal that the rules force, and then says False."""
        for action in range(actions):
            if self.battles[0].over:
                break
            if not all(self._each(_start, f"{seed}/{action}")):
                return False
            self._finish(f"{seed}/{action}")
            _same(*map(_views, self.battles))
        if end and not self.battles[0].over:
            self._each(lambda battle, _: battle.begin(Call("end")), seed)
            self._finish(seed)
        self.compare()
        return True

    def compare_screens(self):
        """Pixels, tooltips and accessible names of every public screen, and the printouts. Needs `themed`."""
        _same(*(_screens(battle, self.folder) | _printouts(battle) for battle in self.battles))
        return self

    def compare_copies(self, seat=1):
        """What that seat's player finds in an export: sealing there, ending it, undoing it all, a rematch."""
        _same(*(_pried(battle, seat, self.folder / f"copy-{n}") for n, battle in enumerate(self.battles)))
        return self.compare()

    def assert_unreadable(self, *words):
        for battle in self.battles:
            assert_unreadable(battle, self.folder, *words)
        return self

    def _each(self, move, seed):
        return [move(battle, Random(seed)) for battle in self.battles]

    def _finish(self, seed):
        for answer in range(3000):
            _same(*map(_action, self.battles))
            if not self.battles[0].play:
                return
            self._each(respond, f"{seed}/{answer}")
        raise AssertionError(f"{self.battles[0].draft.call} does not end")


def assert_unreadable(battle, folder, *words):
    """In the file, its write-ahead log and an export, in the encodings that a viewer would try."""
    path, copy = battle.file.path, folder / "exported.battle"
    battle.file.copy_to(copy)
    files = [copy, *path.parent.glob(f"{path.name}*")]
    saved = b"".join(file.read_bytes() for file in files).lower()
    assert battle.header.players[0].encode().lower() in saved, "the search finds nothing at all"
    for word in words:
        plain = word.encode()
        forms = (plain, word.encode("utf-16-le"), plain.hex().encode(), base64.b64encode(plain)[:-4])
        assert not any(len(form) > 5 and form.lower() in saved for form in forms), f"{word!r} is readable"


def on_screen(window):
    """All that can be seen, hovered over or read aloud in a window, hidden widgets included."""
    from PySide6.QtGui import QCursor
    from PySide6.QtWidgets import QWidget

    def describe(widget):
        texts = ("text", "plainText", "placeholderText", "toolTip", "statusTip", "whatsThis", "windowTitle")
        names = (widget.objectName(), widget.accessibleName(), widget.accessibleDescription())
        place = widget.geometry().getRect() if widget.isVisible() else None
        return (type(widget).__name__, *names, *map(widget.property, texts), place, widget.isEnabled())

    return {
        "widgets": sorted(map(repr, map(describe, window.findChildren(QWidget)))),
        "pixels": _pixels(window),
        "pointer": QCursor.pos().toTuple(),
    }


def read_aloud():
    """All that a screen reader can reach in any window, shown or not."""
    from PySide6.QtGui import QAccessible
    from PySide6.QtWidgets import QApplication

    def texts(node):
        kinds = (QAccessible.Text.Name, QAccessible.Text.Description, QAccessible.Text.Value)
        yield from map(node.text, kinds)
        for child in filter(None, map(node.child, range(node.childCount()))):
            yield from texts(child)

    windows = map(QAccessible.queryAccessibleInterface, QApplication.topLevelWidgets())
    return "\n".join(text for window in windows for text in texts(window))


def _pixels(window):
    from PySide6.QtWidgets import QApplication

    # A text cursor blinks.
    flash = QApplication.cursorFlashTime()
    QApplication.setCursorFlashTime(0)
    try:
        return window.grab().toImage()
    finally:
        QApplication.setCursorFlashTime(flash)


def _same(first, second):
    assert first.keys() == second.keys()
    for what in first:
        assert first[what] == second[what], f"{what}: {_difference(first[what], second[what])}"


def _difference(first, second):
    if isinstance(first, dict):
        return next(f"{k}: {_difference(v, second.get(k))}" for k, v in first.items() if v != second.get(k))
    one, other = repr(first), repr(second)
    at = next((n for n, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), len(one))
    return " against ".join(text[max(0, at - 120) : at + 120] for text in (one, other))


def _start(battle, chance):
    due = battle.due()
    onward = [b.call for b in battle.game.banner(battle.table).buttons[:1] if b.call.action != HAND_OVER]
    if due and due.action == HAND_OVER:
        return _keep_quiet(battle, due.args["seat"], due.args.get("reason", ""))
    if chance.random() < 0.05:
        return _keep_quiet(battle, chance.randrange(2), None)
    if due:
        battle.begin(due)
    elif onward and chance.random() < 0.25:
        battle.begin(onward[0])
    elif calls := on_offer(battle, chance):
        battle.begin(chance.choice(calls))
    return True


def _keep_quiet(battle, seat, reason):
    """A hand-over that gives nothing away, if the rules allow one. With no reason it is only a look."""
    opened = unlock(battle, LIBRARY, seat, reason=reason or "")
    forced = reason is not None and any(opened.form(secret.id).reveal_now for secret in opened.held)
    if reason is None or forced:
        opened.leave()
    elif opened.rounds:
        return not opened.seal().shown
    elif replies := opened.replies():
        opened.reply(replies[0])
    else:
        opened.leave()
    return not forced


def _action(battle):
    play = battle.play
    shown = play and (play.sections, play.offers, play.prompt, play.verdict, play.lines, play.involved)
    return {"action": shown, "undo": (battle.undo_label, battle.redo_label, battle.undo_needs_both)}


def _views(battle):
    game, table = battle.game, battle.table
    views = _action(battle) | {"due": battle.due(), "banner": game.banner(table), "score": game.score(table)}
    views |= {"rounds": game.secrets.rounds(table), "marks": table.marks, "effects": table.effects()}
    for seat in table.seats:
        views[seat.name] = (seat.force, seat.marks, game.side(table, seat.index))
        views[f"{seat.name}'s panel"] = game.seat_buttons(table, seat.index)
    for piece in table.pieces():
        card = game.card(table.seats[piece.seat].force, piece.unit, table, piece)
        views[piece.id] = (
            piece.placed,
            piece.marks,
            game.tile(table, piece),
            game.buttons(table, piece),
            card,
        )
    return views


def _record(battle):
    def blind(record):
        """Hashes and their nonce are noise of a fixed length."""
        made = record.get("commitments")
        return made | {"nonce": len(made["nonce"]), "hashes": len(made["hashes"])} if made else record

    # The token of a revealed slot is random.
    events = [
        replace(event, records=[blind(record) for record in event.records if "revealed" not in record])
        for event in battle.file.events()
    ]
    envelopes = [battle.file.envelope(seat) for seat in (0, 1)]
    assert [len(each) for each in envelopes] == [envelope.SIZE] * 2
    return {
        "header": replace(battle.file.header(), id=""),
        "events": events,
        "draft": battle.file.draft(),
        "locks": [envelope.has_pin(each) for each in envelopes],
        "seals": [seal_summary(battle, seat) for seat in (0, 1)],
        "exported log": report.markdown(battle),
    }


def _pried(battle, seat, home):
    def peek(battle):
        try:
            return Look(battle, 1 - seat, reason="").opened.held
        except CompanionError as error:
            return str(error)

    shelf, library, seen = Shelf(home), Library(home), {}
    home.mkdir()
    export(battle, home / "copy.battle")
    with closing(open_battle(home / "copy.battle", battle.clock)) as copy:
        seen["the other envelope"] = peek(copy)
        seen["a seal"] = Look(copy, seat, reason="").seal()
        seen["a closing check in the other's name"] = Look(copy, 1 - seat, reason=END, aloud=True).settle()
        seen["afterwards"] = _views(copy)
        while copy.undo_label:
            label = copy.undo_label
            copy.undo(both_agree=True)
            seen[f"undo {len(seen)}"] = {"label": label, "table": repr(_views(copy))}
        seen["its log"] = report.markdown(copy)
    with closing(shelf.rematch(copy, library)) as rematch:
        seen["a rematch"] = _views(rematch) | {"the other envelope": peek(rematch)}
    return seen


def _screens(battle, folder):
    """Of an exported copy, since a window closes the battle that it shows."""
    from tests.window import Player

    path = folder / "on-screen.battle"
    battle.file.copy_to(path)
    with closing(sqlite3.connect(path)) as file:
        seen = {"tables of the export": file.execute("SELECT * FROM sqlite_schema").fetchall()}
    with closing(Player(folder / "screens", open_battle(path, battle.clock))) as player:

        def look(name):
            seen[name] = on_screen(player.settle().front)

        look("the table")
        for command in ("log", "rules"):
            player.window.run(command)
            look(command)
            player.press("Esc")
        if not (battle.over or battle.play):
            for piece in battle.table.pieces():
                player.tile(piece.id)
                look(piece.name)
            for key in "[]":
                player.keys(key)
                look(f"the panel under {key}")
                player.press("Esc")
        for seat in (0, 1):
            player.window.run(f"secrets-{seat}")
            look(f"cover {seat}")
            player.press("Esc")
    return seen


def _printouts(battle):
    from pypdf import PdfReader

    from companion.cards import output
    from companion.cards.deck import Deck, items
    from companion.cards.options import PrintOptions
    from companion.cards.pages import pages

    options = PrintOptions()
    chosen = items([Deck.of_seat(battle.table, seat, LIBRARY.photo) for seat in (0, 1)], options)
    printed = PdfReader(io.BytesIO(output.pdf(list(pages(chosen, options)), "", False)))
    return {
        "what can be printed": [(item.name, item.card) for item in chosen],
        "printed pages": [page.get_contents().get_data() for page in printed.pages],
    }
