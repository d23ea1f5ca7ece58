"""Whole battles with hidden models, against the same battles without them."""

import re
from functools import partial

import pytest

from tests.hand_overs import Look
from tests.hiding import (
    CANNON,
    CORSAIRS,
    HALBERDIERS,
    KNIGHTS,
    SHADES,
    WARRIORS,
    charge,
    flee,
    flee_off,
    raiders,
    seal,
    set_models,
)
from tests.scenes import Scene
from tests.secrecy import Twins

IN_WARRIORS = {"way": "own", "own": WARRIORS}
IN_CORSAIRS = {"way": "own", "own": CORSAIRS}

# What is secret in one battle only, what both deploy in the open, and the host that matters.
WAYS = {
    "assassin in a friendly unit": ({"Assassin": IN_WARRIORS}, {}, WARRIORS),
    "shadowblade in a friendly unit": ({"Shadowblade": IN_CORSAIRS}, {}, CORSAIRS),
    "shadowblade in infantry": ({"Shadowblade": {"way": "enemy", "enemy": HALBERDIERS}}, {}, HALBERDIERS),
    "shadowblade in a crew": ({"Shadowblade": {"way": "enemy", "enemy": CANNON}}, {}, CANNON),
    "both hidden": ({"Assassin": IN_WARRIORS, "Shadowblade": IN_CORSAIRS}, {}, WARRIORS),
    "shadowblade on the table": ({"Assassin": IN_WARRIORS}, {"Shadowblade": {"way": "table"}}, WARRIORS),
    "shadowblade with shades": (
        {"Assassin": IN_WARRIORS},
        {"Shadowblade": {"way": "scout", "scout": SHADES}},
        WARRIORS,
    ),
    "assassin on the table": ({"Shadowblade": IN_CORSAIRS}, {"Assassin": {"way": "table"}}, CORSAIRS),
    "assassin scouting": ({"Shadowblade": IN_CORSAIRS}, {"Assassin": {"way": "scout"}}, CORSAIRS),
}
FATES = {
    "left to chance": lambda scene, piece_id: scene,
    "wiped out": partial(set_models, value=0),
    "fleeing": flee,
    "fled off the table": flee_off,
}


def sealing(secrets):
    return lambda scene: seal(scene, secrets)


def twins_of(folder, hidden, in_the_open):
    sides = [
        (raiders(*map(str.lower, names)), "empire/muster") for names in (hidden | in_the_open, in_the_open)
    ]
    return Twins(folder, *sides, shadowblade=True)


def begun(twins, hidden, in_the_open):
    twins.apart(sealing(hidden | in_the_open), sealing(in_the_open))
    return twins.both(lambda scene: Look(scene, 1).seal()).both(lambda scene: scene.begin("begin", seat=0))


@pytest.mark.parametrize("way", WAYS)
def test_a_whole_battle_is_the_same_without_him(way, tmp_path, runs):
    hidden, in_the_open, host = WAYS[way]
    in_turn = list(FATES)[list(WAYS).index(way) % len(FATES)]
    for fate in runs([in_turn], FATES):
        folder = tmp_path / fate
        folder.mkdir()
        with twins_of(folder, hidden, in_the_open) as twins:
            begun(twins, hidden, in_the_open).both(partial(FATES[fate], piece_id=host))
            if twins.play_on(f"{way}/{fate}", actions=runs(25, 200), end=True):
                assert twins.battles[0].over
            else:
                assert Look(twins.scenes[0], 0).form("Shadowblade").reveal_now, "only discovery ends it early"
            if not in_the_open:
                twins.assert_unreadable("Assassin's Leadership", "Touch of Death", "Heart of Woe")


@pytest.mark.parametrize("way", ["table", "scout"])
def test_a_deployment_in_the_open_is_secret_until_the_second_seal(way, tmp_path):
    with twins_of(tmp_path, {"Shadowblade": None}, {}) as twins:
        twins.apart(sealing({"Shadowblade": {"way": way}}), sealing({})).assert_unreadable("Heart of Woe")


@pytest.mark.parametrize(
    ("way", "fate"),
    [
        ("shadowblade in a friendly unit", "left to chance"),
        ("shadowblade in infantry", "wiped out"),
        ("shadowblade in infantry", "fled off the table"),
    ],
)
def test_nobody_found_is_the_same_whether_he_is_absent_lost_or_among_friends(way, fate, tmp_path):
    hidden, _, host = WAYS[way]
    with twins_of(tmp_path, hidden, {}) as twins:
        begun(twins, hidden, {}).both(partial(FATES[fate], piece_id=host))
        twins.both(lambda scene: scene.begin("next-turn")).both(lambda scene: scene.dice("1"))
        twins.both(lambda scene: Look(scene, 0).reply("Nobody found"))
        assert twins.scenes[0].log[-1] == "Nobody is found."


def test_screens_and_printouts_are_the_same_in_a_combat_and_after_a_hosts_fall(tmp_path, themed):
    hidden = {"Assassin": IN_WARRIORS, "Shadowblade": {"way": "enemy", "enemy": HALBERDIERS}}
    with twins_of(tmp_path, hidden, {}) as twins:
        begun(twins, hidden, {}).both(lambda scene: set_models(scene, HALBERDIERS, 0))
        twins.both(lambda scene: charge(scene, WARRIORS, KNIGHTS)).compare_screens()
        twins.both(lambda scene: scene.begin("fight", piece=WARRIORS)).compare_screens()


def test_no_points_are_shown_in_play_since_a_gap_in_them_would_tell(sit_down):
    player = sit_down(Scene("dark-elves/raiders", "empire/muster"))
    game, table = player.battle.game, player.table
    cards = [game.card(table.seats[0].force, piece.unit, table, piece) for piece in table.pieces(0)]
    assert not re.search(r"\d+ (pts|points)", f"{cards} {player.text} {player.keys('[').text}")


@pytest.mark.parametrize("how", [IN_WARRIORS, {"way": "table"}, {"way": "scout"}], ids=str)
def test_an_export_its_undo_and_its_rematch_are_the_same_without_him(how, tmp_path):
    with twins_of(tmp_path, {"Assassin": how}, {}) as twins:
        twins.apart(
            lambda scene: Look(scene, 0, "1234").edit("Assassin", **how).seal(),
            lambda scene: Look(scene, 0, "1234").seal(),
        )
        twins.both(lambda scene: set_models(scene, WARRIORS, 0)).compare_copies()


def test_without_a_pin_the_comparison_finds_him_in_the_export(tmp_path):
    with twins_of(tmp_path, {"Assassin": IN_WARRIORS}, {}) as twins:
        twins.apart(sealing({"Assassin": IN_WARRIORS}), sealing({}))
        with pytest.raises(AssertionError, match="the other envelope"):
            twins.compare_copies()
