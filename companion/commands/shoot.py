"""`companion shoot WEAPON`: one Kill Team Shoot from the dice that were rolled."""

import argparse

from companion.battle.dice import read_faces
from companion.commands.parser import add_json_flag, report
from companion.rules.errors import CompanionError
from companion.rules.kill_team import dice
from companion.rules.kill_team.throw import hits_in, saves_in
from companion.rules.words import plural, tr

MOST_WOUNDS = 999


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("weapon", metavar="WEAPON", help='as on the card: "4,3+,3/4,Rending,Lethal 5+"')
    parser.add_argument("--save", required=True, help="the target's Save, such as 4")
    parser.add_argument("--wounds", required=True, help="the target's Wounds; it starts unhurt")
    parser.add_argument("--dice", default="", help="the attack dice rolled, after Accurate: 6431")
    parser.add_argument("--saves", default="", help="the defence dice rolled, after cover and Piercing: 52")
    parser.add_argument("--cover", action="store_true", help="the target is in cover")
    parser.add_argument("--obscured", action="store_true", help="the target is obscured")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    attack = dice.read_weapon(args.weapon)
    save = dice.read_figure(args.save.strip().removesuffix("+"), "Save", 2, 6)
    wounds = dice.read_figure(args.wounds, "Wounds", 1, MOST_WOUNDS)
    defence = dice.Defence(save, wounds, args.cover, args.obscured)

    faces = _faces("--dice", args.dice, attack.dice - attack.accurate)
    roll = dice.roll_of((dice.classify(face, attack.hit, attack.lethal) for face in faces), attack.accurate)
    wishes = dice.RETENTIONS if dice.upgrade_pays(attack) else ("punishing",)
    hits, _ = dice.retain(attack, roll, wishes, defence.obscured)

    pool = dice.defence_dice(attack, defence, hits)
    cover = dice.cover_saves(attack, defence, pool)[0]
    # With no hits, nobody rolls for defence.
    faces = _faces("--saves", args.saves, pool - cover.size) if hits.size or args.saves else []
    saves = dice.saves_kept(defence, dice.roll_of(dice.classify_save(face, defence) for face in faces), cover)

    damage = dice.shot_damage(attack, defence, hits, saves)
    left = max(0, wounds - damage)
    injured = dice.is_injured(left, wounds)
    state = plural(left, "{n} wound left", "{n} wounds left") if left else tr("incapacitated")
    lines = (
        tr("Attack: {hits}", hits=hits_in(hits)),
        tr("Defence: {saves}", saves=saves_in(saves)),
        tr("{n} damage: {state}", n=damage, state=", ".join([state, *[tr("injured")] * injured])),
    )
    return report(args, {"damage": damage, "wounds_left": left, "injured": injured}, "\n".join(lines))


def _faces(flag: str, typed: str, count: int) -> list[int]:
    faces = [int(face) for face in read_faces(typed)]
    if len(faces) != count:
        needs = plural(count, "{flag} needs {n} die here", "{flag} needs {n} dice here", flag=flag)
        raise CompanionError(tr("{needs}, not {given}.", needs=needs, given=len(faces)))
    return faces
