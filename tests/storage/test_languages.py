import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints

import msgspec
import pytest
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from companion.forces import blanks
from companion.rules.building.force import Role
from companion.rules.building.pack import Limit
from companion.rules.effects import choices
from companion.rules.effects.operations import Op, word_for
from companion.rules.games import GAMES, game
from companion.rules.words import plural, tr, use_catalogue
from companion.storage.languages import use_language
from companion.storage.settings import Settings
from companion.ui import theme
from companion.ui.app import open_window
from companion.ui.library.spoken import spoken

ROOT = Path(__file__).parents[2]


@pytest.fixture
def folder(home):
    (home / "languages").mkdir(parents=True)
    yield home / "languages"
    use_catalogue(None)


@pytest.fixture
def translate(home, folder):
    def use(lines, language="de"):
        catalogue = Catalog(language)
        for english, text in lines.items():
            catalogue.add(english, text)
        with (folder / f"{language}.mo").open("wb") as file:
            write_mo(file, catalogue)
        use_language(f"{language}_AT", home)

    return use


def test_russian_has_three_plural_forms(translate):
    translate({("One die", "{n} dice"): ("{n} кубик", "{n} кубика", "{n} кубиков")}, "ru")
    said = [plural(n, "One die", "{n} dice") for n in (1, 2, 5, 21)]
    assert said == ["1 кубик", "2 кубика", "5 кубиков", "21 кубик"]
    assert (tr(""), plural(2, "{n} hit", "{n} hits")) == ("", "2 hits")


def test_a_translation_made_for_the_first_release_still_loads(home, folder):
    lines = '"Apply" = "Übernehmen"\r\n"{n} hits" = "{n} Treffer"\r\n"Undo" = ""\r\n"Redo" = "{"\r\n"Log" = 3'
    (folder / "de.toml").write_bytes(lines.encode("utf-8-sig"))
    use_language("de_AT", home)
    assert [tr(text) for text in ("Apply", "Undo", "Redo", "Log")] == ["Übernehmen", "Undo", "Redo", "Log"]
    assert [plural(n, "{n} hit", "{n} hits") for n in (1, 2)] == ["1 hit", "2 Treffer"]


@pytest.mark.parametrize(("name", "content"), [("de.mo", b""), ("de.mo", b"msgid"), ("de.toml", b"Apply =")])
def test_a_damaged_translation_is_named_and_the_app_opens_in_english(home, folder, sit_down, name, content):
    (folder / name).write_bytes(content)
    Settings(home).put("appearance", theme.Appearance(language="de"))
    assert f"{name} cannot be read" in sit_down(window=open_window()).message


def test_a_line_with_the_wrong_fields_stays_in_english(translate):
    translate({"Apply": "Anwenden", "{player} concedes.": "{spieler} gibt auf.", "Undo": ""})
    assert [tr("Apply"), tr("{player} concedes.", player="Bo"), tr("Undo")] == [
        "Anwenden",
        "Bo concedes.",
        "Undo",
    ]


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    """The manual's steps, as a translator takes them."""
    made = tmp_path_factory.mktemp("translator")
    manual = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    extract, start, build = (shlex.split(step) for step in re.findall(r"^pybabel (.*)", manual, re.M))

    def pybabel(words):
        words = [made / word if word.endswith((".pot", ".po", ".mo")) else word for word in words]
        command = [sys.executable, "-c", "from babel.messages.frontend import main; main()", *words]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)

    pybabel(extract)
    pybabel(start)
    with (made / "de.po").open("rb") as file:
        catalogue = read_po(file)
    for message in catalogue:
        if message.id:
            message.string = tuple(f"¡{t}" for t in message.id) if message.pluralizable else f"¡{message.id}"
    with (made / "de.po").open("wb") as file:
        write_po(file, catalogue)
    pybabel(build)
    return made


@pytest.fixture
def translated(workshop, folder, home):
    (folder / "de.mo").write_bytes((workshop / "de.mo").read_bytes())
    use_language("de", home)


def editor_words():
    """The engine's own words. A game's states and stats are shown as its clauses spell them."""
    found = [*choices.SIDES, *get_args(Role), *get_args(get_type_hints(Limit)["counts"])]
    for kind in get_args(Op):
        found.append(word_for(kind))
        for field in msgspec.inspect.type_info(kind).fields:
            types = getattr(field.type, "types", (field.type,))
            found += [field.encode_name, *(word for each in types for word in getattr(each, "values", ()))]
    for game_id in GAMES:
        words = game(game_id).words
        found += [*words.periods, *words.sides, *blanks.rule_kinds(game_id), *blanks.trait_names(game_id)]
    return sorted(filter(None, set(found)))


def test_the_list_for_translators_covers_the_words_of_the_rule_editor(translated):
    assert [word for word in editor_words() if not spoken(word).startswith("¡")] == []


def test_the_list_for_translators_covers_the_home_screen(translated, sit_down):
    shown = [shape.text for shape in sit_down().texts if len(shape.text) > 1]
    names = {"Kill Team", "Warhammer 6th edition", "The Old World", "Mordheim"}
    assert {text for text in shown if not text.startswith("¡")} <= names
