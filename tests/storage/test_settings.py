import json
import shutil
from pathlib import Path

import pytest

from companion.rules.errors import CompanionError
from companion.storage.files import decode, write_bytes
from companion.storage.settings import Settings
from companion.ui.theme import Appearance
from companion.ui.window import Latest

FROZEN = Path(__file__).parents[1] / "frozen"


def test_settings_of_format_1_open(tmp_path):
    shutil.copy(FROZEN / "settings-1.json", tmp_path / "settings.json")
    settings = Settings(tmp_path)
    assert settings.get("appearance", Appearance) == Appearance("light", 125, "de")
    assert settings.get("latest", Latest).resume == "battles/2026-12-25-190400-1f2e.battle"


def test_two_windows_keep_each_others_sections(home):
    first, second = Settings(home), Settings(home)
    first.put("appearance", Appearance("light"))
    second.put("latest", Latest(resume="ours.battle"))
    assert Settings(home).get("appearance", Appearance).theme == "light"


@pytest.mark.parametrize(
    ("text", "why"),
    [('{"format": 1, "appe', "truncated"), ("[" * 100_000, "recursion"), ("[]", "no format")],
    ids=["cut short", "nested", "a list"],
)
def test_unreadable_settings_give_the_defaults_and_are_kept_aside(tmp_path, text, why):
    (tmp_path / "settings.json").write_text(text)
    settings = Settings(tmp_path)
    assert why in settings.problem
    assert settings.get("appearance", Appearance) == Appearance()
    settings.put("appearance", Appearance("light"))
    assert (tmp_path / "settings.unread.json").read_text() == text


def test_newer_settings_are_left_as_they_are(tmp_path):
    (tmp_path / "settings.json").write_text('{"format": 9}')
    settings = Settings(tmp_path)
    assert "newer version" in settings.problem
    settings.put("appearance", Appearance("light"))
    assert settings.get("appearance", Appearance).theme == "light"
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"format": 9}']


@pytest.mark.parametrize("zoom", [0, -5, 100_000, "large"])
def test_an_impossible_zoom_gives_the_normal_size(tmp_path, zoom):
    (tmp_path / "settings.json").write_text(json.dumps({"format": 1, "appearance": {"zoom": zoom}}))
    assert Settings(tmp_path).get("appearance", Appearance).zoom == 100


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_text_is_read_however_an_editor_saved_it(encoding):
    assert decode("name = “Éclat”\r\nb\rc".encode(encoding)) == "name = “Éclat”\nb\nc"


def test_a_failed_write_names_the_path_and_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(CompanionError, match=r"Cannot write .*taken"):
        write_bytes(tmp_path / "taken", b"data")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
