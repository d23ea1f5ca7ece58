"""Exact fractions from an independent brute force."""

import json
from fractions import Fraction

import pytest

from companion.odds.chances import mean
from companion.odds.kill_team.fight import fight
from companion.odds.kill_team.shoot import shoot
from companion.rules.kill_team.dice import Defence, read_weapon
from companion.rules.kill_team.melee import Fighter


def weapon(stats):
    line = "{attacks},{hit}+,{normal_damage}/{critical_damage}".format(**stats)
    return read_weapon(",".join([line, *stats["rules"]]))


def exactly(fraction):
    return pytest.approx(float(Fraction(fraction)), abs=1e-9)


def cases(shared, kind):
    found = [case for case in json.loads((shared / "odds-cases.json").read_text()) if case["kind"] == kind]
    assert found
    return [(case["id"], case["inputs"], case["expected"]) for case in found]


def test_every_shoot_matches(shared):
    for name, given, expected in cases(shared, "shoot"):
        chances = shoot(weapon(given["attacker"]), Defence(**given["defender"]))
        assert list(chances) == [exactly(each) for each in expected["distribution"]], name
        assert mean(chances) == exactly(expected["mean"]), name
        assert chances[-1] == exactly(expected["kill"]), name


def test_every_fight_matches(shared):
    for name, given, expected in cases(shared, "fight"):
        odds = fight(tuple(Fighter(weapon(given[s]), given[s]["wounds"]) for s in ("attacker", "defender")))
        assert odds.value == exactly(expected["value"]), name
        assert odds.falls(0) == exactly(expected["attacker_incapacitated"]), name
        assert odds.falls(1) == exactly(expected["defender_incapacitated"]), name
