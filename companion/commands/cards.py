"""`companion cards`: the print window's options, from a shell."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from companion.cards.options import CARD_SIZES, PAPERS, PARTS, Backs, Part, PrintOptions
from companion.commands.parser import add_json_flag, report
from companion.forces.find import find_force
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.words import plural, slug, tr
from companion.storage.home import home

if TYPE_CHECKING:
    from companion.cards.deck import Deck


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("force", metavar="FORCE", help="a built-in pack, a saved force, or a file to import")
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="a .pdf, a .png for each page, or an .html page for a phone",
    )
    target.add_argument(
        "--printer", nargs="?", const="", metavar="NAME", help="print; no NAME is the default"
    )
    add("--size", type=str.lower, choices=CARD_SIZES, default="tarot", help="of a card (default: tarot)")
    add("--paper", type=str.lower, choices=PAPERS, default="a4", help="default: a4")
    add("--one-a-page", action="store_true", help="pages the size of a card, for a print shop")
    add("--backs", choices=get_args(Backs), default="none", help="by duplex on either edge, or to fold over")
    add("--no-cut-marks", action="store_true", help="leave out the cut marks")
    add("--bleed", action="store_true", help="run the colour 3 mm past each cut")
    add("--low-ink", action="store_true", help="black and white, with no filled band")
    add("--share", action="store_true", help="one card for identical models")
    add("--short-rules", action="store_true", help="a line or two in place of an import's full wording")
    add("--no-photos", action="store_true", help="leave out the photos of your models")
    add(
        "--parts",
        type=_parts,
        metavar="LIST",
        help=f"all, or any of {', '.join(PARTS)} with commas between (default: datacards)",
    )
    add("--only", action="append", metavar="NAME", help="only cards with this in their name; may be repeated")
    add_json_flag(parser)


def _parts(text: str) -> tuple[Part, ...]:
    names = [name.strip().lower() for name in text.split(",")]
    for name in names:
        if name not in ("all", *PARTS):
            raise argparse.ArgumentTypeError(f"“{name}” is not one of all, {', '.join(PARTS)}")
    return tuple(part for part in PARTS if part in names or "all" in names)


def _start_qt() -> None:
    from PySide6.QtGui import QGuiApplication

    if not QGuiApplication.instance():
        # Windows and macOS always have a desktop, and only its own platform finds their fonts and printers.
        if sys.platform not in ("win32", "darwin"):
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QGuiApplication(["companion"])


def run(args: argparse.Namespace) -> int:
    library = Library(home())
    force = find_force(library, args.force)
    _start_qt()
    from companion.cards import output
    from companion.cards.deck import Deck, items
    from companion.cards.pages import pages

    options = PrintOptions(
        size=args.size,
        paper=args.paper,
        one_a_page=args.one_a_page,
        backs=args.backs,
        cut_marks=not args.no_cut_marks,
        bleed=args.bleed,
        low_ink=args.low_ink,
        share=args.share,
        short_rules=args.short_rules,
        photos=not args.no_photos,
        parts=args.parts or (("datacards", "rules") if args.only else ("datacards",)),
    )
    deck = Deck.of_force(force, library.photo)
    if args.output and args.output.suffix.lower() in output.WEB_PAGES:
        return _for_a_phone(args, deck, options)
    chosen = [i for i in items([deck], options) if i.part in options.parts]
    for name in args.only or ():
        if not any(item.card and _named(item.name, name) for item in chosen):
            raise CompanionError(tr("{force} has no card called “{name}”.", force=force.name, name=name))
    chosen = [
        item
        for item in chosen
        if (any(_named(item.name, name) for name in args.only) if args.only and item.card else not item.spare)
    ]
    if not chosen:
        parts = ", ".join(options.parts)
        raise CompanionError(tr("{force} has nothing to print as {parts}.", force=force.name, parts=parts))
    made = list(pages(chosen, options))
    older = [str(file) for file in output.left_over(args.output, len(made))] if args.output else []
    if args.output:
        files = [str(file) for file in output.export(made, args.output, force.name, options.low_ink)]
        where = files[0] if len(files) == 1 else f"{files[0]} … {files[-1]}"
    else:
        printer = output.open_printer(options, force.name, args.printer)
        output.send(made, printer, options.low_ink)
        files, where = [], printer.printerName()
    cards = sum(page.cards for page in made)
    counts = [plural(cards, "{n} card", "{n} cards")] * bool(cards) + [
        plural(len(made), "{n} page", "{n} pages")
    ]
    text = f"{where}: {', '.join(counts)}"
    result = {"files": files, "cards": cards, "pages": len(made)}
    if older:
        result["left_over"] = older
        text += "\n" + tr("Left as they were, and no part of this export: {files}", files=", ".join(older))
    return report(args, result, text)


def _for_a_phone(args: argparse.Namespace, deck: "Deck", options: PrintOptions) -> int:
    from companion.cards import phone

    if args.parts or args.only:
        raise CompanionError(tr("A page for a phone holds the whole force: leave out --parts and --only."))
    cards = phone.export([deck], options, args.output)
    text = f"{args.output}: {plural(cards, '{n} card', '{n} cards')}. {phone.no_secrets()}"
    return report(args, {"files": [str(args.output)], "cards": cards, "pages": 1}, text)


def _named(title: str, wanted: str) -> bool:
    """By whole words, so that "#1" does not find #12."""
    return f"-{slug(wanted)}-" in f"-{slug(title)}-"
