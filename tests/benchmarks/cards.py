"""Cards to PDF, the preview's answer to a changed option, and the card on screen."""

import os
import statistics
import tempfile
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from msgspec.structs import replace
from PySide6.QtCore import Qt, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QCheckBox

from companion.cards import body, header, layout, output, sharing, text, tracks
from companion.cards.deck import Deck, items
from companion.cards.options import CARD_SIZES, PrintOptions
from companion.cards.pages import pages
from companion.forces.library import Library
from companion.rules.games import GAMES
from companion.ui import theme
from companion.ui.datacard import DatacardView
from companion.ui.printing.window import PrintWindow
from tests.scenes import Scene


def report(what, seconds, target=None):
    verdict = f"target {target * 1000:.0f} ms  {'ok' if seconds <= target else 'MISSED'}" if target else ""
    print(f"{what:70}{seconds * 1000:7.1f} ms  {verdict}")


def timed(step):
    start = perf_counter()
    step()
    return perf_counter() - start


def forget():
    """As in a fresh process, nothing has been measured or laid out."""
    for module in (body, header, layout, sharing, text, tracks):
        for each in vars(module).values():
            if hasattr(each, "cache_clear") and each.__module__ == module.__name__:
                each.cache_clear()


def hundred(force):
    """Each has its own nickname, so each card is made and laid out afresh."""
    units = islice(cycle(force.units), 100)
    return replace(
        force,
        units=tuple(replace(unit, id=str(n), nickname=f"{unit.name} {n}") for n, unit in enumerate(units)),
    )


def to_pdf(library, force, size):
    options = PrintOptions(size=size)
    chosen = [i for i in items([Deck.of_force(force, library.photo)], options) if i.part == "datacards"]
    output.export(list(pages(chosen[:100], options)), library.home / "cards.pdf", force.name, False)


def changes(window):
    """Every option in turn, and then each further kind of card or sheet."""
    for field in window.fields.values():
        if isinstance(field, QCheckBox):
            yield from (field.toggle, field.toggle)
        else:
            for index in (*range(1, field.count()), 0):
                yield lambda field=field, index=index: field.setCurrentIndex(index)
    for index in range(1, window.choice.topLevelItemCount()):
        for part, state in ((index - 1, Qt.CheckState.Unchecked), (index, Qt.CheckState.Checked)):
            yield lambda part=part, state=state: window.choice.topLevelItem(part).setCheckState(0, state)


def preview(library, force):
    (library.home / "settings.json").unlink(missing_ok=True)
    forget()
    window = PrintWindow(None, library, force)
    window.resize(1326, 708)
    window.show()
    QApplication.processEvents()
    times = [
        timed(lambda step=step: (step(), window.preview.viewport().repaint())) for step in changes(window)
    ]
    window.close()
    return times


def on_screen(demo):
    scene, view = Scene(*demo), DatacardView()
    view.resize(700, 420)
    view.show()
    QApplication.processEvents()

    def show(piece):
        force = scene.table.seats[piece.seat].force
        view.show_card(scene.battle.game.card(force, piece.unit, scene.table, piece))
        view.height_for(700, 420)
        view.repaint()

    times = [timed(lambda piece=piece: show(piece)) for piece in scene.table.pieces()]
    view.close()
    scene.close()
    return times


def main():
    qInstallMessageHandler(lambda *_: None)  # the offscreen platform remarks on each window
    QApplication([]).setStyle("Fusion")
    theme.use(theme.Appearance())
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMPANION_HOME"] = folder
        library = Library(Path(folder))
        for listing in GAMES.values():
            force, times = hundred(library.force(listing.demo[0])), []
            for size in CARD_SIZES:
                forget()
                times.append(timed(lambda force=force, size=size: to_pdf(library, force, size)))
            report(f"{listing.name}: 100 cards to PDF, slowest size", max(times), 1)
            for what, each in (("the demo force", library.force(listing.demo[0])), ("100 cards", force)):
                report(f"{listing.name}: preview of {what}, slowest option", max(preview(library, each)), 0.1)
            shown = statistics.median(on_screen(listing.demo))
            report(f"{listing.name}: a new card on screen, median", shown)


if __name__ == "__main__":
    main()
