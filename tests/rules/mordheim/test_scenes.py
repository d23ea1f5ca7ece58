"""Every built-in pack: its scenes, and that each rule is what makes its scene come out so."""

import pytest

from companion.forces.packs import built_in, built_in_paths, parse_pack, without_includes
from companion.rules.effects.reading import read
from companion.rules.mordheim.vocabulary import WORDS
from tests.told import assert_all_play, unshown
from tests.warband_scenes import PACKS, perform, scenes_of


def books(pack_id):
    return [read(WORDS, rule) for rule in without_includes(built_in(pack_id)).rules]


@pytest.mark.parametrize("pack_id", PACKS)
def test_its_rules_are_clauses_that_the_game_honours(pack_id):
    pack = parse_pack(built_in_paths()[pack_id].read_bytes(), pack_id)
    assert [rule.id for rule in pack.rules if rule.effect or not rule.text] == []


@pytest.mark.parametrize("pack_id", PACKS)
def test_its_scenes(pack_id):
    assert_all_play(scenes_of(pack_id), perform)


@pytest.mark.parametrize("pack_id", PACKS)
def test_removing_a_rule_changes_its_scene(pack_id):
    applied = [
        book.id for book in books(pack_id) if book.status in ("applied", "partly") or book.rule.counts_as
    ]
    assert unshown(applied, scenes_of(pack_id), perform) == []
