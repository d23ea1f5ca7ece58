"""Battles saved in format 1 open as they were left, and play on. The files are never edited."""

import json
import random
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from companion.battle.start import open_battle
from companion.storage import migrations
from tests.hand_overs import Look
from tests.random_player import play_out

FROZEN = Path(__file__).parents[1] / "frozen"
SHOWN = json.loads((FROZEN / "battle-1-shown.json").read_text())  # what the screen had when each was saved


@pytest.mark.parametrize("game", SHOWN)
def test_a_battle_of_format_1_opens_whole(game, tmp_path):
    with closing(open_battle(Path(shutil.copy(FROZEN / f"battle-1-{game}.battle", tmp_path)))) as battle:
        rules, table = battle.game, battle.table
        assert SHOWN[game] == {
            "turn": rules.banner(table).title,
            "tiles": {piece.id: rules.tile(table, piece).gauge.value for piece in table.pieces()},
            "lines": sum(len(event.lines) for event in battle.log),
        }
        assert (battle.notice, battle.redo_label) == ("", "The odds are shown")
        assert battle.play.verdict.headline.startswith("Smoke")
        (note,) = Look(battle, 1, pin="1234", reason="").reveal("note").shown
        assert (note.summary, note.verified) == ("Note: behind the well", True)
        play_out(battle, random.Random(1), most=15)


def test_a_seal_of_format_1_still_checks_after_a_migration_has_changed_its_secret(tmp_path, monkeypatch):
    monkeypatch.setitem(migrations.STEPS[1], "Secret", [lambda secret, _: secret | {"title": "Memo"}])
    with closing(open_battle(Path(shutil.copy(FROZEN / "battle-1-mordheim.battle", tmp_path)))) as battle:
        Look(battle, 1, pin="1234", reason="").leave()
        assert battle.file.envelope(1).startswith(b"TTCE\x02\x01")
        outcome = Look(battle, 1, pin="1234", reason="end").settle()
        assert ("Memo: behind the well", True) in [(each.summary, each.verified) for each in outcome.shown]
        assert "envelope matches seal" in outcome.lines[0]
