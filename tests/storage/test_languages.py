import subprocess
import sys
import tomllib
from pathlib import Path

import msgspec
import pytest
import tomli_w

from companion.forces import blanks
from companion.rules.games import GAMES, game
from companion.rules.words import tr, use_catalogue
from companion.storage.languages import use_language
from companion.ui.library.spoken import spoken


@pytest.fixture
def translate(home):
    def use(lines):
        (home / "languages").mkdir(parents=True)
        (home / "languages" / "de.toml").write_text(tomli_w.dumps(lines), encoding="utf-8")
        use_language("de_AT", home)

    yield use
    use_catalogue({})


def test_a_line_with_the_wrong_fields_stays_in_english(translate):
    translate({"Apply": "Anwenden", "{player} concedes.": "{spieler} gibt auf.", "Undo": ""})
    assert [tr("Apply"), tr("{player} concedes.", player="Bo"), tr("Undo")] == [
        "Anwenden",
        "Bo concedes.",
        "Undo",
    ]


@pytest.fixture(scope="module")
def texts():
    script = Path(__file__).parents[2] / "packaging" / "texts.py"
    return tomllib.loads(subprocess.check_output([sys.executable, script]).decode())


def test_the_list_for_translators_covers_the_words_of_the_effect_editor(translate, texts):
    translate({text: f"¡{text}" for text in texts})
    for game_id in GAMES:
        (schema,) = msgspec.json.schema_components([game(game_id).vocabulary])[1:]
        fields = [field for struct in schema.values() for field in struct["properties"].items()]
        words = [*(name for name, _ in fields), *blanks.rule_kinds(game_id), *blanks.trait_names(game_id)]
        words += [word for _, field in fields for word in field.get("items", field).get("enum", ())]
        shown = [spoken(word) for word in map(str, words) if word.islower()]
        shown += [tr(field["description"]) for _, field in fields if "description" in field]
        assert not [text for text in shown if not text.startswith("¡")]


def test_the_list_for_translators_covers_the_home_screen(translate, texts, sit_down):
    translate({text: f"¡{text}" for text in texts})
    shown = [shape.text for shape in sit_down().texts if len(shape.text) > 1]
    names = {"Kill Team", "Warhammer 6th edition", "The Old World", "Mordheim"}
    assert {text for text in shown if not text.startswith("¡")} <= names
