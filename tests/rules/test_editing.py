import random

import pytest
from msgspec.structs import replace

from companion.forces.checks import check_as_played
from companion.forces.packs import built_in
from companion.rules.building import editing
from companion.rules.building.changes import changed, differences
from companion.rules.building.recruit import catalogue, options_of, recruit
from tests.libraries import datacard, harbour_watch


def arms(pack, card_id):
    return {weapon.name: weapon.stats for weapon in editing.weapons_of(pack, datacard(pack, card_id))}


def test_a_shared_weapon_changes_everywhere_but_is_removed_from_one_datacard():
    pack = harbour_watch()
    old = pack.weapons[0]
    new = replace(old, stats=old.stats | {"Atk": "6"})
    pack = editing.swap_weapon(pack, "watchman", old, new)
    assert arms(pack, "captain")["Harpoon gun"]["Atk"] == "6"
    pack = editing.swap_weapon(pack, "watchman", new, None)
    assert list(arms(pack, "watchman")) == ["Boathook"]
    assert "Harpoon gun" in arms(pack, "captain")


def test_taking_a_weapon_out_of_a_shared_group_leaves_the_other_warriors_theirs():
    pack = built_in("skaven")
    sword = next(weapon for weapon in pack.weapons if weapon.name == "Sword")
    pack = editing.swap_weapon(pack, "verminkin", sword, None)
    assert "Sword" not in arms(pack, "verminkin")
    assert "Sword" in arms(pack, "black-skaven")


def test_a_rule_that_a_datacard_only_names_can_be_written_out():
    pack = built_in("dark-elves")
    old = next(
        rule for rule in editing.rules_of(pack, datacard(pack, "executioners")) if rule.name == "Killing Blow"
    )
    pack = editing.swap_rule(pack, "executioners", old, replace(old, text="Our way."))
    texts = [
        {rule.name: rule.text for rule in recruit(pack, datacard(pack, card)).rules}["Killing Blow"]
        for card in ("executioners", "shadowblade")
    ]
    assert texts == ["Our way.", ""]


def test_ready_forces_lose_a_datacard_or_choice_that_is_removed():
    pack = harbour_watch()
    (group,) = datacard(pack, "captain").options
    pack = editing.swap_group(pack, "captain", group, replace(group, choices=group.choices[1:]))
    pack = editing.swap_datacard(pack, datacard(pack, "diver"), None)
    assert [(unit.datacard, unit.choices) for unit in pack.forces[0].units] == [
        ("captain", ()),
        ("watchman", None),
    ]


@pytest.mark.parametrize("pack_id", ["blades-of-khaine", "dark-elves", "vampire-counts", "skaven"])
def test_any_edits_leave_a_whole_pack_which_their_corrections_rebuild(pack_id, runs):
    ways = (
        (editing.weapons_of, editing.swap_weapon),
        (editing.rules_of, editing.swap_rule),
        (editing.profiles_of, editing.swap_profile),
        (options_of, editing.swap_group),
    )
    for seed in range(runs(8, 200)):
        chance, pack = random.Random(seed), built_in(pack_id)
        for step in range(8):
            card, (entries, swap) = chance.choice(pack.datacards), chance.choice(ways)
            if old := chance.choice([None, *entries(pack, card)]):
                renamed, added = replace(old, name=f"A/B ~{step}"), replace(old, id=f"new-{step}")
                pack = swap(pack, card.id, *chance.choice([(old, renamed), (old, None), (None, added)]))
        check_as_played(pack)
        rebuilt = changed(built_in(pack_id), differences(built_in(pack_id), pack))
        assert catalogue(rebuilt) == catalogue(pack), seed
