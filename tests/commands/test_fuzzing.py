"""Weapons and their rules as anyone might mistype them: a result or a clear error, never a traceback."""

import random

from companion import api
from companion.rules.kill_team.weapon_rules import read_rules, split_rules

RULES = [
    *(
        "Accurate 1",
        "Balanced",
        'Blast 2"',
        "Brutal",
        "Ceaseless",
        "Devastating 3",
        '1" Devastating 2',
        "Heavy",
    ),
    *("Heavy (Dash only)", "Hot", "Lethal 5+", "Limited 1", "Piercing 1", "Piercing Crits 1", "Punishing"),
    *('Range 8"', "Relentless", "Rending", "Saturate", "Seek Light", "Severe", "Shock", "Stun", 'Torrent 1"'),
]
SLIPS = [*"0123456789 ,;+-/*()\"'”″²½٣éİ李\0\n{}%", "99", "  ", "in", ""]


def mistyped(text, chance):
    for _ in range(chance.choice((0, 0, 1, 1, 2, 5))):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(SLIPS) + text[at + chance.randrange(3) :]
    return text


def any_rules(chance):
    return ",".join(mistyped(rule, chance) for rule in chance.choices(RULES, k=chance.randrange(4)))


def test_a_rule_that_is_recognised_reads_the_same_under_its_proper_name(runs):
    chance, recognised = random.Random(1), 0
    for _ in range(runs(500, 400_000)):
        line = any_rules(chance)
        names = split_rules(line)
        assert split_rules(",".join(names)) == names, line
        recognised += sum(len(read_rules(name)) for name in names)
    assert recognised > 300


def test_any_weapon_on_the_command_line_gives_a_result_or_a_clear_error(runs):
    chance, results = random.Random(2), 0
    for _ in range(runs(150, 15_000)):
        weapon = f"2{mistyped(',3+,3/4', chance)},{any_rules(chance)}"
        target = ("--save", 4, "--wounds", 8)
        try:
            odds = api.run("odds", "shoot", weapon, *target)
            assert abs(sum(odds["distribution"]) - 1) < 1e-9, weapon
            shot = api.run(
                "shoot", weapon, *target, "--dice", mistyped("63", chance).lstrip("-"), "--saves", 521
            )
        except api.CompanionError as error:
            assert str(error), weapon
        else:
            assert shot["wounds_left"] == max(0, 8 - shot["damage"]), weapon
            results += 1
    assert results > 5
