"""Every built-in pack: its scenes, and that each rule is what makes its scene come out so."""

import pytest

from companion.forces.packs import built_in, built_in_paths, parse_pack, without_includes
from companion.rules.effects.reading import read
from companion.rules.mordheim.vocabulary import WORDS
from tests.warband_scenes import PACKS, perform, scenes_of


def books(pack_id):
    return [read(WORDS, rule) for rule in without_includes(built_in(pack_id)).rules]


@pytest.mark.parametrize("pack_id", PACKS)
def test_its_rules_are_clauses_that_the_game_honours(pack_id):
    pack = parse_pack(built_in_paths()[pack_id].read_bytes(), pack_id)
    assert [rule.id for rule in pack.rules if rule.effect or not rule.text] == []


@pytest.mark.parametrize("pack_id", PACKS)
def test_its_scenes(pack_id):
    failures = []
    for told in scenes_of(pack_id):
        try:
            perform(told)
        except AssertionError as failure:
            failures.append(f"{' '.join(told.rules)}: {failure}")
    assert not failures, "\n\n".join(failures)


@pytest.mark.parametrize("pack_id", PACKS)
def test_removing_a_rule_changes_its_scene(pack_id):
    def changes(told, rule_id):
        try:
            perform(told, rule_id)
        except AssertionError:
            return True
        return False

    applied = [
        book.id for book in books(pack_id) if book.status in ("applied", "partly") or book.rule.counts_as
    ]
    scenes = scenes_of(pack_id)
    assert [name for name in applied if not any(name in t.rules and changes(t, name) for t in scenes)] == []
