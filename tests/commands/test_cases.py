"""The worked cases of team rules that are one Shoot, each told on a command line. They are model-labelled."""
# ruff: noqa: E501

import json
import shlex

import pytest

from companion.cli import main

SCOUT, BOY = "--target scout-squad/Warrior", "--target kommandos/'Kommando Boy'"
LEGIONARY, TROOPER = "--target legionaries/Warrior --use Slaanesh", "--target death-korps/Trooper"
BOLTGUN, KRAK = "4,3+,3/4", "'4,4+,4/5,Piercing 1'"
CASES = [
    (f"{BOLTGUN} --target 'angels-of-death/Intercessor Warrior' --dice 6631 --saves 431 --use Transhuman", 4, 10),
    (f"{BOLTGUN} {BOY} --dice 5431 --saves 521 --use 'Just a Scratch'", 3, 7),
    (f"{BOLTGUN} --target plague-marines/Fighter --dice 6432 --saves 221 --rolls 451", 8, 6),
    (f"carbine --attacker pathfinders/shasla {SCOUT} --cover --use Markerlight --use Markerlight --dice 3321 --rolls 5 --saves 421", 8, 2),
    (f"'dark lance' --attacker 'hand-of-the-archon/Heavy Gunner' {LEGIONARY} --wounds 13 --dice 6431 --saves 5", 13, 0),
    (f"{KRAK} --target 'warpcoven/Rubric Marine Warrior' --dice 5421 --saves 11 --use 'All is Dust'", 5, 9),
    (f"{BOLTGUN} --target 'warpcoven/Tzaangor Warrior' --dice 6431 --saves 531 --use 'Fate Itself' --rolls 62", 3, 6),
    (f"'rokkit launcha' --attacker wrecka-krew/Gunner {LEGIONARY} --dice 654321 --saves 631 --use 'Wrecka Rampage'", 8, 6),
    (f"lasgun --attacker death-korps/Trooper {BOY} --dice 5222 --rolls 641 --saves 431 --use 'Take Aim!'", 7, 3),
    (f"{BOLTGUN} --target void-dancer-troupe/Player --dice 4443 --saves 421 --use 'Domino Field'", 3, 5),
    ("'4,4+,6/3,Devastating 4,Piercing 2' --target goremongers/Aspirant --dice 6541 --saves 2", 8, 2),
    (f"{BOLTGUN} --target 'hunter-clade/Ranger Warrior' --dice 6431 --saves 421 --use Bulwark", 6, 1),
    (f"autogun --attacker novitiates/Militant {TROOPER} --dice 6421 --saves 321 --use Intervention", 7, 0),
    (f"'hand flamer' --attacker sanctifiers/Preacher {LEGIONARY} --dice 6321 --saves 421", 6, 8),
    (f"bolter --attacker hearthkyn-salvagers/Warrior {SCOUT} --use Grudge --use Grudge --dice 542 --saves 541", 7, 3),
    (f"lasgun --attacker blooded/Trooper {BOY} --use Blooded --use Gaze --dice 421 --saves 521", 3, 7),
    (f"lasgun --attacker brood-brothers/Trooper {BOY} --use Crossfire --use Crossfire --dice 5321 --rolls 46 --saves 621", 4, 6),
    (f"isolator --attacker 'canoptek-circle/Tomb Crawler' {LEGIONARY} --dice 54421 --saves 431 --rolls 64", 14, 0),
    (f"{KRAK} --target mandrakes/Warrior --dice 5441 --saves 442 --use 'Umbral Entities'", 4, 4),
]  # fmt: skip


@pytest.mark.parametrize(("scene", "damage", "left"), CASES)
def test_a_worked_case(scene, damage, left, capsys):
    assert main(["shoot", *shlex.split(scene), "--json"]) == 0, capsys.readouterr().err
    result = json.loads(capsys.readouterr().out)
    assert (result["damage"], result["wounds_left"]) == (damage, left)
