"""The charts of 6th edition, written out in full. A 7 is impossible."""

import pytest
from msgspec.structs import replace

from companion.rules.games import game
from companion.rules.ranked.blows import Setting
from companion.rules.ranked.fighter import bare
from tests.armies import Unit, cells, sixth

GAME = game("warhammer-6")

TO_HIT = """
    4455555555
    3444555555
    3344445555
    3334444455
    3333444444
    3333344444
    3333334444
    3333333444
    3333333344
    3333333334"""

TO_WOUND = """
    4566777777
    3456677777
    2345667777
    2234566777
    2223456677
    2222345667
    2222234566
    2222223456
    2222222345
    2222222234"""


def blows(attacker, defender, setting=None, rules=()):
    return GAME.attack(
        bare(GAME.book, attacker, rules), bare(GAME.book, defender), 1, setting or Setting()
    ).blows


def test_to_hit():
    for own, other, needs in cells(TO_HIT):
        assert blows({"WS": own}, {"WS": other}).hit == needs, (own, other)


def test_to_wound():
    for strength, toughness, needs in cells(TO_WOUND):
        assert blows({"S": strength}, {"T": toughness}).wound == needs, (strength, toughness)


def test_strength_worsens_saves_and_a_one_always_fails():
    by_save = """
        2222345677
        2223456777
        3334567777
        4445677777
        5556777777
        6667777777"""
    for save, strength, needs in cells(by_save):
        assert blows({"S": strength}, {"Sv": save}).armour == needs, (save, strength)
    assert blows({"S": 4}, {"Sv": 4}, rules=["Armour Piercing"]).armour == 6


def test_to_shoot():
    by_penalty = {0: [6, 5, 4, 3, 2, 2, 2], 2: [8, 7, 6, 5, 4, 3, 2], 5: [10, 10, 9, 8, 7, 6, 5]}
    for penalty, row in by_penalty.items():
        setting = Setting(shooting=True, modifiers=(("cover", -penalty),))
        assert [blows({"BS": bs}, {}, setting).hit for bs in range(1, 8)] == row


@pytest.mark.parametrize(("score", "then"), [(7, "4+"), (8, "5+"), (9, "6+")])
def test_a_score_above_six_takes_a_six_and_a_second_roll(score, then):
    scene = sixth(Unit("shades"), Unit("halberdiers")).shoot().put("Hit", score).say(2)
    assert scene.rolling == ("Then", f"2 dice, {then}")


def test_a_score_of_ten_is_not_rolled_for():
    assert sixth(Unit("shades"), Unit("halberdiers")).shoot().put("Hit", 10).play.prompt is None


@pytest.mark.parametrize(
    ("unit", "in_combat", "against_shots"),
    [
        (Unit("shadowblade"), 7, 7),
        (Unit("warriors"), 6, 6),
        (Unit("warriors", 10, "shield"), 5, 5),
        (Unit("warriors", 10, "shield", "repeater-crossbow"), 4, 5),
        (Unit("corsairs"), 5, 4),
        (Unit("witch-elves"), 7, 7),
        (Unit("executioners"), 5, 5),
        (Unit("black-guard"), 5, 5),
        (Unit("noble", 1, "heavy-armour", "shield", "great-weapon"), 5, 4),
        (Unit("noble", 1, "heavy-armour", "shield", "sea-dragon-cloak"), 2, 2),
        (Unit("halberdiers"), 6, 6),
        (Unit("dwarf-warriors"), 5, 5),
        (Unit("knights"), 1, 1),
        (Unit("captain", rules=["Shield of the Old Ones"]), 7, 7),
        (Unit("captain", rules=["Scaly Skin 5+"]), 5, 5),
    ],
)
def test_armour_saves(unit, in_combat, against_shots):
    model = sixth(unit, Unit("captain")).unit("0.1")
    assert GAME.armour(model.fighter("", "struck"), False).value == in_combat
    assert GAME.armour(model.fighter("", "shot"), True).value == against_shots


def test_a_save_can_be_better_than_one_up():
    noble = Unit("noble", None, "heavy-armour", "shield", "sea-dragon-cloak", troop_type="Cavalry")
    fighter = sixth(noble, Unit("captain")).unit("0.1").fighter("", "shot")
    assert GAME.armour(replace(fighter, gear={*fighter.gear, "thick-skinned"}), shooting=True).value == 0


def test_the_reference_prints_the_chart_that_is_played():
    chart = next(topic.chart for topic in GAME.reference() if topic.name == "To wound")
    assert chart.rows[2] == ("3", "2+", "3+", "4+", "5+", "6", "6", "-", "-", "-", "-")
