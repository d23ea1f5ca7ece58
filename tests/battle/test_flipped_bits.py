"""A flipped bit never changes a battle in silence, and what it spoils is kept."""

import random
from contextlib import closing

import pytest

from companion.battle.savefile import journal_of
from companion.battle.shelf import Shelf
from companion.battle.start import open_battle
from companion.rules.errors import CompanionError
from tests.disks import FRAME, crashed, flip


@pytest.fixture
def played(duel, tmp_path):
    """100 events in the journal of a crash, and an action under way."""
    scene = duel(tmp_path / "played.battle")
    for _ in range(100):
        scene.begin("guard", piece="0.1")
    scene.begin("modifier", piece="0.1").set("name", "Smoke")
    crashed(tmp_path / "played.battle", tmp_path / "crash.battle")
    scene.close()
    return scene.battle


@pytest.mark.parametrize("at", [0, 17, 32 + 12 * FRAME + 9, 32 + 12 * FRAME + 4000])
def test_a_journal_is_played_past_a_flaw_and_kept_as_it_was(played, tmp_path, at):
    path = tmp_path / "crash.battle"
    flip(journal_of(path), at)
    before = path.read_bytes(), journal_of(path).read_bytes()
    with closing(open_battle(path)) as battle:
        assert (battle.log, battle.draft) == (played.log, played.draft)
        assert (
            "All 100 events were recovered. The original is kept as crash.battle.damaged-1" in battle.notice
        )
    kept = tmp_path / "crash.battle.damaged-1"
    assert (kept.read_bytes(), journal_of(kept).read_bytes()) == before


@pytest.mark.parametrize("from_end", [5, FRAME], ids=["in the page", "in its number"])
def test_a_flaw_in_the_last_commit_costs_that_entry_alone(played, tmp_path, from_end):
    path = tmp_path / "crash.battle"
    flip(journal_of(path), journal_of(path).stat().st_size - from_end)
    with closing(open_battle(path)) as battle:
        assert battle.log == played.log and "name" not in battle.draft.answers
        assert "The very last entry may be missing" in battle.notice


def test_deleting_a_crashed_battle_does_not_empty_its_damaged_journal_unseen(played, tmp_path):
    flip(journal_of(tmp_path / "crash.battle"), 32 + 12 * FRAME + 4000)
    assert "All 100 events were recovered" in Shelf(tmp_path).delete(tmp_path / "crash.battle")


def test_a_changed_letter_in_the_action_under_way_costs_only_that(played, tmp_path):
    path = tmp_path / "played.battle"
    flip(path, path.read_bytes().index(b"Smoke"))
    with closing(open_battle(path)) as battle:
        assert (battle.log, battle.draft) == (played.log, None)
        assert "The action under way must be entered again" in battle.notice


@pytest.mark.parametrize("crash", [False, True])
def test_any_flipped_bit_is_harmless_or_admitted(played, tmp_path, runs, crash):
    chance = random.Random(1)
    source = tmp_path / ("crash.battle" if crash else "played.battle")
    for n in range(runs(30, 1500)):
        (folder := tmp_path / str(n)).mkdir()
        path = folder / "duel.battle"
        path.write_bytes(source.read_bytes())
        spoiled = journal_of(crashed(source, path)) if crash else path
        data = spoiled.read_bytes()
        # The start of a page has its structure, and the end has its first records.
        starts = range(32, len(data), FRAME) if crash else range(0, len(data), 4096)
        pages = [at for at in starts if crash or at < 5 * 4096 or b'"guard"' in data[at : at + 4096]]
        flip(spoiled, chance.choice(pages) + chance.randrange(chance.choice([12, 130, 4096])), n % 8)
        data = spoiled.read_bytes()
        try:
            with closing(open_battle(path)) as battle:
                told = battle.notice
                assert battle.log == played.log[: len(battle.log)]
                assert told or (battle.log, battle.draft) == (played.log, played.draft)
        except CompanionError as error:
            told = str(error)
            assert "duel.battle" in told
        assert not told or data in [each.read_bytes() for each in folder.iterdir()]
        for each in folder.iterdir():
            each.unlink()
