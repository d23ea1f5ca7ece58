import json
import shlex

import pytest

from companion import api
from companion.cli import main

SEVERE = "4,3+,3/4,Devastating 3,Piercing Crits 1,Punishing,Rending,Severe"


def shoot(weapon, rest):
    return main(["shoot", weapon, *rest.split()])


@pytest.mark.parametrize(
    ("weapon", "rest", "result"),
    [
        ("4,3+,3/4,Rending", "--save 4 --wounds 8 --dice 6431 --saves 52 --cover", (7, 1, True)),
        (
            "4,3+,3/4,Balanced,Lethal 5+,Rending",
            "--save 3 --wounds 14 --dice 5134 --saves 632",
            (4, 10, False),
        ),
        (
            "4,4+,3/5,Accurate 1,Punishing,Rending",
            "--save 5 --wounds 12 --dice 621 --saves 531",
            (8, 4, True),
        ),
        (SEVERE, "--save 3+ --wounds 14 --dice 5432 --saves 64", (6, 8, False)),
        (SEVERE, "--save 3 --wounds 14 --dice 6642 --saves 421 --obscured", (3, 11, False)),
        (
            '4,4+,4/5,Blast 2",Hot,Piercing 1',
            "--save 5 --wounds 7 --dice 5541 --saves 2 --cover",
            (8, 0, False),
        ),
        ("4,3+,3/4,Piercing 2", "--save 4 --wounds 8 --dice 3,3,1,1 --cover", (3, 5, False)),
        ("4,3+,3/4", "--save 4 --wounds 8 --dice 1111", (0, 8, False)),
        ("4,3+,3/4", "--save 4 --wounds 8 --dice 1111 --saves 666", (0, 8, False)),
    ],
)
def test_given_dice_are_resolved(capsys, weapon, rest, result):
    assert shoot(weapon, f"{rest} --json") == 0
    assert json.loads(capsys.readouterr().out) == dict(
        zip(("damage", "wounds_left", "injured"), result, strict=True)
    )


def test_the_plain_output_shows_its_working(capsys):
    shoot("4,3+,3/4,Rending", "--save 4 --wounds 8 --dice 6431 --saves 52 --cover")
    assert capsys.readouterr().out.splitlines() == [
        "Attack: 2 criticals, 1 hit",
        "Defence: 2 saves",
        "7 damage: 1 wound left, injured",
    ]


@pytest.mark.parametrize(
    ("weapon", "rest", "cause"),
    [
        ("4,3+,3/4", "--save 4 --wounds 8 --dice 6437 --saves 521", "“7”"),
        ("4,3+,3/4", "--save 4 --wounds 8 --dice 643 --saves 521", "--dice needs 4 dice here, not 3"),
        ("4,3+,3/4", "--save 4 --wounds 8 --dice 6431 --saves 521 --cover", "--saves needs 2 dice"),
        ("4,3+,3/4,Spiteful", "--save 4 --wounds 8 --dice 6431 --saves 521", "Spiteful"),
        ("4,3+", "--save 4 --wounds 8 --dice 6431 --saves 521", "not a weapon"),
        ("4,3+,3/4", "--save 9 --wounds 8 --dice 6431 --saves 521", "Save is 2 to 6"),
        ("4,3+,3/4", "--save 4 --wounds 0 --dice 6431 --saves 521", "Wounds is 1 to"),
        ("4,3+,3/4", "--wounds 8 --dice 6431", "--save"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(capsys, weapon, rest, cause):
    assert shoot(weapon, rest) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert cause in error


def scene(line):
    return api.run("shoot", *shlex.split(line))


@pytest.mark.parametrize(
    ("line", "damage", "left"),
    [
        # 4 less 1, 3 less 1, and 3.
        ("4,3+,3/4 --target plague-marines/Fighter --dice 6432 --saves 221 --rolls 451", 8, 6),
        (
            "4,3+,3/4 --target 'plague-marines/Plague Marine Fighter' --wounds 3 "
            "--dice 3111 --saves 111 --rolls 1",
            3,
            0,
        ),
        (
            "4,3+,3/4 --target plague-marines/Fighter --dice 6331 --saves 111 --use 'Sickening Resilience'",
            7,
            7,
        ),
        ("boltgun --attacker plague-marines/bombardier --save 4 --wounds 9 --dice 3111 --saves 111", 3, 6),
        (
            "boltgun --attacker plague-marines/bomb --save 4 --wounds 9 --dice 3111 --saves 111 "
            "--use plague-rounds",
            4,
            5,
        ),
        (
            "boltgun --attacker plague-marines/Warrior --save 4 --wounds 9 --dice 3111 --saves 111 "
            "--use Poison",
            4,
            5,
        ),
        # Two Markerlights: Hit 3+, no cover save, and Balanced turns the 1 into a 5.
        (
            "carbine --attacker pathfinders/shasla --save 4 --wounds 10 --cover --dice 3321 --saves 421 "
            "--use Markerlight --use Markerlight --rolls 5",
            8,
            2,
        ),
        (
            "carbine --attacker pathfinders/shasla --save 4 --wounds 10 --dice 111 --saves 111 --use Bonded",
            4,
            6,
        ),
        (
            "carbine --attacker pathfinders/shasla --save 4 --wounds 9 --dice 5111 --saves 111 "
            "--use 'Pulse Accelerator'",
            5,
            4,
        ),
        ("4,3+,3/4 --target pathfinders/shasla --dice 6541 --saves 432 --use Medic", 10, 1),
        ("meltagun --attacker blooded/Gunner --target blooded/Thug --dice 4111 --saves 1", 5, 2),
        ("4,3+,3/4 --target blooded/Trooper --dice 3311 --saves 111 --use Fortified --rolls 54", 5, 2),
    ],
)
def test_a_scene_plays_the_real_rules(line, damage, left):
    result = scene(line)
    assert (result["damage"], result["wounds_left"]) == (damage, left)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (
            "4,3+,3/4 --target plague-marines/Fighter --dice 3111 --saves 111",
            "--rolls needs more dice. Disgust",
        ),
        ("4,3+,3/4 --target blooded/Trooper --dice 3111 --saves 111 --rolls 4", "No rule asks for these"),
        ("4,3+,3/4 --target pathfinders/drone --dice 1111", "more than one datacard"),
        ("4,3+,3/4 --target blooded/Trooper --wounds 8 --dice 1111", "Wounds is 1 to 7"),
        ("4,3+,3/4 --target blooded/Trooper --dice 1111 --use Waaagh", "Neither side has"),
        ("bow --attacker blooded/Trooper --target blooded/Trooper", "no ranged weapon called “bow”"),
        ("4,3+,3/4 --target Trooper", "PACK/DATACARD"),
        ("4,3+,3/4 --wounds 8", "--save"),
    ],
)
def test_a_scene_that_cannot_be_played_says_why(line, cause):
    with pytest.raises(api.CompanionError, match=cause):
        scene(line)
