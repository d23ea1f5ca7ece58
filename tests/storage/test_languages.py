import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import tomli_w

from companion.rules.words import tr, use_catalogue
from companion.storage.languages import use_language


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


def test_the_list_for_translators_covers_the_home_screen(translate, sit_down):
    script = Path(__file__).parents[2] / "packaging" / "texts.py"
    texts = tomllib.loads(subprocess.check_output([sys.executable, script]).decode())
    translate({text: f"¡{text}" for text in texts})
    shown = [shape.text for shape in sit_down().texts if len(shape.text) > 1]
    names = {"Kill Team", "Warhammer 6th edition", "The Old World", "Mordheim"}
    assert {text for text in shown if not text.startswith("¡")} <= names
