from contextlib import closing

import pytest

from companion.battle.report import markdown
from companion.battle.shelf import Shelf
from companion.battle.start import open_battle
from companion.rules.errors import CompanionError
from companion.rules.playing.play import call
from tests.duel import force


@pytest.fixture
def shelf(duel, home):
    return Shelf(home)


def played(shelf, players=("Ann", "Bo")):
    battle = shelf.start(players, [force(), force()], {})
    battle.begin(call("wounds", piece="0.1", value=6))
    return battle


def titles(shelf, deleted=False):
    return [entry.title for entry in shelf.battles(deleted)]


def test_a_battle_is_listed_renamed_deleted_and_brought_back(shelf):
    played(shelf).close()
    (entry,) = shelf.battles()
    assert entry.title == "Ann against Bo"
    shelf.rename(entry.path, "The rematch / 李")
    shelf.delete(entry.path)
    assert (titles(shelf), titles(shelf, deleted=True)) == ([], ["The rematch / 李"])
    shelf.restore(shelf.battles(deleted=True)[0].path)
    with closing(open_battle(entry.path)) as battle:
        assert battle.table.piece("0.1").count("wounds") == 6


def test_an_open_battle_exports_as_one_file_with_its_latest_action(shelf, tmp_path):
    (tmp_path / "stick").mkdir()
    with closing(played(shelf)) as battle:
        battle.file.copy_to(tmp_path / "stick" / "ours.battle")
    (copy,) = (tmp_path / "stick").iterdir()
    with closing(open_battle(copy)) as battle:
        assert battle.table.piece("0.1").count("wounds") == 6


def test_an_open_battle_cannot_be_deleted(shelf):
    with closing(played(shelf)) as battle, pytest.raises(CompanionError, match="open in another window"):
        shelf.delete(battle.file.path)


def test_an_unreadable_file_is_listed_with_the_reason(shelf):
    played(shelf).close()
    (shelf.folder / "junk.battle").write_text("junk")
    assert [entry.detail for entry in shelf.battles()][1] == "junk.battle is not a saved battle."


def test_the_log_exports_as_markdown_in_which_names_stay_text(shelf):
    with closing(played(shelf, ("<b>Ann</b> & 李", "*Bo*"))) as battle:
        battle.begin(call("next"))
        battle.begin(call("concede", seat=1))
        lines = markdown(battle).splitlines()
    assert lines[0] == r"# \<b\>Ann\</b\> \& 李 against \*Bo\*"
    assert [line for line in lines if line.startswith("##")] == [
        "## The duel is over",
        "## Bout 1",
        "## Bout 2",
    ]
    assert lines[-1].endswith(r"\*Bo\* concedes.")
