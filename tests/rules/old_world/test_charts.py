"""The charts of The Old World, written out in full. A 7 is impossible."""

import pytest

from companion.rules.games import game
from companion.rules.playing.derived import printed
from companion.rules.ranked.blows import AUTOMATIC, Setting
from companion.rules.ranked.fighter import bare
from companion.rules.ranked.ruleset import Nerve
from tests.armies import Unit, cells, old_world

GAME = game("old-world")

TO_HIT = """
    4455555555
    3444555555
    2344445555
    2334444455
    2233444444
    2233344444
    2223334444
    2223333444
    2222333344
    2222333334"""

TO_WOUND = """
    4566667777
    3456666777
    2345666677
    2234566667
    2223456666
    2222345666
    2222234566
    2222223456
    2222222345
    2222222234"""


def blows(attacker, defender, setting=None, piercing=0):
    striker = bare(GAME.book, attacker, piercing=piercing)
    return GAME.attack(striker, bare(GAME.book, defender), 1, setting or Setting()).blows


def test_to_hit():
    for own, other, needs in cells(TO_HIT):
        assert blows({"WS": own}, {"WS": other}).hit == needs, (own, other)
    assert blows({"WS": 1}, {"WS": 0}).hit == AUTOMATIC


def test_to_wound():
    for strength, toughness, needs in cells(TO_WOUND):
        assert blows({"S": strength}, {"T": toughness}).wound == needs, (strength, toughness)


def test_to_shoot_and_a_marksmans_reroll():
    shots = [blows({"BS": bs}, {}, Setting(shooting=True)) for bs in range(1, 11)]
    assert [shot.hit for shot in shots] == [6, 5, 4, 3, 2, 2, 2, 2, 2, 2]
    assert [shot.reroll for shot in shots] == [0, 0, 0, 0, 0, 6, 5, 4, 3, 2]
    hindered = blows({"BS": 7}, {}, Setting(shooting=True, modifiers=(("cover", -2),)))
    assert (hindered.hit, hindered.reroll) == (4, 5)


def test_ap_worsens_a_save_and_strength_does_not():
    for piercing, row in enumerate(([2, 3, 4, 5, 6], [3, 4, 5, 6, 7], [4, 5, 6, 7, 7], [5, 6, 7, 7, 7])):
        assert [blows({"S": 10}, {"Sv": save}, piercing=piercing).armour for save in range(2, 7)] == row


def test_a_two_always_passes_and_a_twelve_always_fails():
    assert GAME.passes(2, 1) and GAME.passes(7, 7)
    assert not GAME.passes(8, 7) and not GAME.passes(12, 12)


@pytest.mark.parametrize(
    ("margin", "overwhelmed", "row"),
    [(2, False, "ggggffbbbbb"), (2, True, "ggggbbbbbbb"), (9, False, "gfffffbbbbb")],
)
def test_the_break_test_on_leadership_seven(margin, overwhelmed, row):
    test = Nerve(printed(7), margin, overwhelmed=overwhelmed)
    assert "".join(GAME.breaks(test, total)[0] for total in range(2, 13)) == row


def test_troop_types():
    assert {kind.name: (kind.strength, kind.per_rank, kind.most_ranks) for kind in GAME.book.types} == {
        "Regular infantry": (1, 5, 2),
        "Heavy infantry": (1, 4, 2),
        "Monstrous infantry": (3, 3, 2),
        "Swarm": (3, 0, 0),
        "Light cavalry": (2, 5, 1),
        "Heavy cavalry": (2, 4, 1),
        "Monstrous cavalry": (3, 3, 1),
        "War beast": (1, 5, 1),
        "Light chariot": (3, 3, 1),
        "Heavy chariot": (5, 0, 0),
        "Monstrous creature": (0, 0, 0),
        "Behemoth": (0, 0, 0),
        "War machine": (0, 0, 0),
    }


@pytest.mark.parametrize(
    ("unit", "in_combat", "against_shots"),
    [
        (Unit("skeleton-warriors"), 4, 5),
        (Unit("skeleton-warriors", 10, "thrusting-spear"), 5, 5),
        (Unit("grave-guard"), 3, 4),
        (Unit("grave-guard", 10, "great-weapon"), 5, 4),
        (Unit("grave-guard", rules=["Full plate armour"]), 3, 3),
        (Unit("grave-guard", rules=["Full plate armour", "Barding"]), 2, 2),
        (Unit("state-troops"), 6, 6),
        (Unit("greatswords"), 4, 4),
        (Unit("empire-knights"), 3, 3),
        (Unit("empire-knights", armour="2+"), 2, 2),
        (Unit("varghulf"), 6, 6),
        (Unit("crypt-ghouls"), 7, 7),
    ],
)
def test_parry_needs_a_hand_weapon_and_shield_in_combat_and_stops_at_three(unit, in_combat, against_shots):
    fighter = old_world(unit, Unit("captain")).unit("0.1").fighter()
    assert [GAME.armour(fighter, shooting).value for shooting in (False, True)] == [in_combat, against_shots]
