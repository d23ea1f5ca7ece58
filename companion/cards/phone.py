"""A force as one HTML page for a phone. It has no script, fetches nothing, and keeps names as text."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QImage, QPainter

from companion.cards import body
from companion.cards.deck import Deck
from companion.cards.options import PrintOptions
from companion.cards.painter import band_inks, picture
from companion.cards.text import dotted
from companion.cards.tracks import MOST_BOXES
from companion.cards.wording import families, terms
from companion.rules.games import GAMES
from companion.rules.showing.card import Card, StatLine, Track, WeaponLine, left_to_players
from companion.rules.showing.panel import Tag
from companion.rules.words import tr
from companion.storage.files import write_bytes
from companion.storage.home import resource

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_PHOTO_PIXELS = 192


def no_secrets() -> str:
    return tr("It holds only what an opponent may see.")


def export(decks: Sequence[Deck], options: PrintOptions, path: Path) -> int:
    """Returns how many cards the page has."""
    root = _page(decks, options)
    write_bytes(path, f"<!doctype html>\n{tostring(root, 'unicode', method='html')}\n".encode())
    return len(root.findall(".//article"))


def _page(decks: Sequence[Deck], options: PrintOptions) -> Element:
    """A page gets passed around, so it is made from what the opponent may see, whichever copy is given."""
    decks = [deck.public for deck in decks]
    root = Element("html")
    head = SubElement(root, "head")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY})
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "title").text = ", ".join(deck.force.name for deck in decks)
    SubElement(head, "style").text = resource("phone.css").read_text(encoding="utf-8")
    whole = SubElement(root, "body", id="top")
    for side, deck in enumerate(decks):
        _force(whole, deck, options, f"side{side}")
    SubElement(whole, "a", {"class": "top", "href": "#top"}).text = tr("Top")
    return root


def _add(parent: Element, tag: str, text: str = "", style: str = "") -> Element:
    """Each text has its own direction, so that a Hebrew name does not turn its neighbours round."""
    made = SubElement(parent, tag, {"class": style} if style else {})
    if text:
        SubElement(made, "bdi").text = text
    return made


def _force(parent: Element, deck: Deck, options: PrintOptions, anchor: str) -> None:
    force, inks = deck.force, band_inks(deck.force.accent)
    section = SubElement(parent, "section", style=f"--band:{inks['band']};--on-band:{inks['on_band']}")
    _add(section, "h1", force.name)
    source = force.source
    about = dotted(deck.owner, GAMES[force.game].name, source.name, source.version, source.date)
    _add(section, "p", about, "quiet")
    rules = (family.card(family.cards) for family in families(deck.rules_by_kind))
    index, cards = _add(section, "nav"), _add(section, "div", style="cards")
    for number, card in enumerate((*deck.datacards(options).values(), *rules)):
        _add(index, "a", card.title).set("href", f"#{anchor}-{number}")
        _card(SubElement(cards, "article", id=f"{anchor}-{number}"), card)


def _card(article: Element, card: Card) -> None:
    band = _add(article, "header")
    if card.photo:
        SubElement(band, "img", src=_photo(card.photo), alt="")
    names = _add(band, "div")
    _add(names, "h2", card.title)
    if card.subtitle:
        _add(names, "p", card.subtitle)
    for line in card.profiles:
        _figures(_add(article, "div", style="profile"), line, named=len(card.profiles) > 1)
    for weapon in card.weapons:
        _weapon(article, weapon)
    for note in card.notes:
        _add(article, "p", note)
    for rule in card.rules:
        entry = _add(article, "div", style="rule")
        _add(_add(entry, "h3", rule.title), "span", terms(rule), "quiet")
        _add(entry, "p", rule.text)
        for note in (*rule.notes, *rule.caveats):
            _add(entry, "p", note, "quiet")
        for weapon in rule.weapons:
            _weapon(entry, weapon)
    _rules(article, (tag for tag in card.abilities if tag.name not in card.common))
    _folded(
        article, (*(tag for tag in card.abilities if tag.name in card.common), *body.useful_reminders(card))
    )
    for caveat in card.caveats:
        _add(article, "p", caveat, "quiet")
    for track in card.tracks:
        _track(article, track)
    _add(article, "footer", dotted(", ".join(card.keywords).upper(), card.footer), "quiet")


def _figures(parent: Element, line: StatLine | WeaponLine, named: bool = True) -> None:
    if named:
        _add(parent, "h3", line.name)
    figures = _add(parent, "dl")
    for stat in line.stats:
        pair = _add(figures, "div")
        _add(pair, "dt", stat.label)
        _add(pair, "dd", body.with_working(stat))


def _weapon(parent: Element, weapon: WeaponLine) -> None:
    row = _add(parent, "div", style="weapon")
    _figures(row, weapon)
    _add(row[0], "span", tr("ranged") if weapon.kind == "ranged" else tr("melee"), "quiet")
    if weapon.rules:
        _add(row, "p", ", ".join(tag.name for tag in weapon.rules))


def _rules(parent: Element, tags: Iterable[Tag]) -> None:
    for tag in tags:
        entry = _add(parent, "div", style="rule")
        _add(entry, "h3", tag.name)
        if tag.text:
            _add(entry, "p", tag.text)
            _left(entry, tag)


def _folded(parent: Element, tags: Iterable[Tag]) -> None:
    """The rulebook's rules show their names, and open at a touch."""
    for tag in tags:
        if tag.text:
            entry = _add(parent, "details")
            _add(entry, "summary", tag.name)
            _add(entry, "p", tag.text)
            _left(entry, tag)
        else:
            _rules(parent, [tag])


def _left(entry: Element, tag: Tag) -> None:
    if tag.left:
        _add(entry, "p", left_to_players(tag), "quiet")


def _track(parent: Element, track: Track) -> None:
    row = _add(parent, "div", style="track")
    boxed = track.boxes <= MOST_BOXES
    label = track.label if boxed else f"{track.label}: {track.boxes}"
    _add(_add(row, "h3", label), "span", track.caption, "quiet")
    for number in range(track.boxes * boxed, 0, -1):
        box = _add(row, "label", style="hatched" * (number <= track.hatched))
        SubElement(box, "input", type="checkbox")
        SubElement(box, "span").text = str(number)


def _photo(path: str) -> str:
    """Drawn afresh, so that nothing which the camera noted goes with it."""
    fill, smooth = Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
    small = picture(path).scaled(_PHOTO_PIXELS, _PHOTO_PIXELS, fill, smooth)
    bare = QImage(small.size(), QImage.Format.Format_RGB32)
    bare.fill(Qt.GlobalColor.white)
    with QPainter(bare) as painter:
        painter.drawImage(0, 0, small)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    bare.save(buffer, "JPEG")  # type: ignore[call-overload]
    return "data:image/jpeg;base64," + b64encode(buffer.data().data()).decode()
