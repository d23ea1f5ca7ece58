"""A force as one page for a phone."""

from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QColor, QImage

from companion.cards import phone
from companion.cards.deck import Deck
from companion.cards.options import PrintOptions
from companion.rules.building.force import Rule
from companion.rules.games import GAMES
from tests.proofs import altered, chosen, names_on
from tests.scenes import Scene, ready


class Read(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.attributes, self.texts = source, set(), [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def page(tmp_path):
    def saved(force):
        deck = force if isinstance(force, Deck) else Deck.of_force(force, lambda name: tmp_path / name)
        phone.export([deck], PrintOptions(), tmp_path / "force.html")
        return Read((tmp_path / "force.html").read_text(encoding="utf-8"))

    return saved


@pytest.mark.parametrize("force", [listing.demo[0] for listing in GAMES.values()])
def test_the_page_has_all_that_the_cards_have_and_fetches_nothing(page, force):
    read, deck = page(ready(force)), Deck.of_force(ready(force), Path).public
    text = " ".join(read.texts).lower()
    for item in chosen(deck, parts=("datacards", "rules")):
        wanted = (item.card.title, item.card.text, *(tag.text for tag in item.card.abilities))
        wanted += tuple(names_on(item.card)) if item.part == "datacards" else ()
        assert [each for each in wanted if each.lower() not in text] == []
    links = [value for name, value in read.attributes if name in ("href", "src")]
    assert links and all(("id", link[1:]) in read.attributes for link in links)
    assert not read.tags & {"script", "link", "iframe"}
    assert "url(" not in read.source and "@import" not in read.source


def test_names_stay_text(page):
    team, name = ready("blades-of-khaine/mixed"), '</title></style><script>alert("李")</script> &amp; <b>'
    unit = replace(team.units[0], nickname=name, rules=(Rule("x", name, name),))
    read = page(replace(altered(team, unit), name=name, accent='"><script>'))
    assert not read.tags & {"script", "b"}
    assert read.texts.count(name) == 6  # title, heading, index, card, and the rule's name and text


def test_the_page_is_the_same_with_an_assassin_as_without_whichever_copy_it_is_made_from(page):
    army = ready("dark-elves/raiders")
    open_army = altered(army, *(unit for unit in army.units if not unit.hidden))
    assert open_army.units != army.units
    assert page(army).source == page(open_army).source
    assert page(Deck.of_force(army, Path, owner_copy=True)).source == page(open_army).source
    scene = Scene(army, "empire/muster")
    hidden = (unit for unit in army.units if unit.hidden)
    owners = Deck.of_owner(scene.table, 0, altered(army, *open_army.units, *hidden), Path)
    assert page(owners).source == page(Deck.of_seat(scene.table, 0, Path)).source
    scene.close()


def test_a_photo_travels_inside_the_page_without_its_name_or_notes(page, tmp_path):
    picture = QImage(800, 600, QImage.Format.Format_RGB32)
    picture.fill(QColor("teal"))
    picture.setText("Comment", "Taken at home")
    picture.save(str(tmp_path / "kitchen.png"))
    team = ready("blades-of-khaine/mixed")
    read = page(altered(team, replace(team.units[0], photo="kitchen.png")))
    (source,) = (value for name, value in read.attributes if name == "src")
    photo = b64decode(source.removeprefix("data:image/jpeg;base64,"))
    assert QImage.fromData(photo).height() == 192
    assert b"Taken at home" not in photo and "kitchen" not in read.source
