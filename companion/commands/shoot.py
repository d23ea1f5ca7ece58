"""`companion shoot WEAPON`: one Kill Team Shoot from the dice that were rolled."""

import argparse
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from companion.battle.dice import read_faces
from companion.commands import cast
from companion.commands.parser import add_json_flag, report
from companion.commands.scene import Dice, Scene, wishes
from companion.forces.library import Library
from companion.rules.building.force import Weapon
from companion.rules.errors import CompanionError
from companion.rules.kill_team import dice, stored
from companion.rules.kill_team.facts import ODDS
from companion.rules.kill_team.operative import injured, starting_wounds, wounds
from companion.rules.kill_team.throw import hits_in, saves_in
from companion.rules.kill_team.weapon_rules import split_rules
from companion.rules.playing import stored as common
from companion.rules.playing.table import Value
from companion.rules.words import plural, slug, tr
from companion.storage.home import home

MOST_WOUNDS = 999


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("weapon", metavar="WEAPON", help='as on the card: "4,3+,3/4,Rending", or with --attacker its name')
    add("--attacker", metavar="PACK/DATACARD", help="who shoots, such as plague-marines/Warrior")
    add("--target", metavar="PACK/DATACARD", help="who is shot")
    add("--save", help="the target's Save, such as 4")
    add("--wounds", help="the target's Wounds; with --target, the wounds that it has left")
    add("--dice", default="", help="the attack dice rolled, after Accurate: 6431")
    add("--saves", default="", help="the defence dice rolled, after cover and Piercing: 52")
    add("--rolls", default="", help="further dice, in the order in which rules ask for them: 42")
    add("--use", metavar="RULE", action="append", default=[], help="a ploy, equipment, choice or token")
    add("--cover", action="store_true", help="the target is in cover")
    add("--obscured", action="store_true", help="the target is obscured")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    library = Library(home())
    shooter = (
        cast.actor(library, args.attacker) if args.attacker else cast.plain(tr("Shooter"), {"Wounds": "99"})
    )
    typed = None if args.attacker and "," not in args.weapon else _typed_weapon(args.weapon)
    target = _target(library, args)
    wished = wishes((shooter, target), args.use)
    weapon = typed or cast.arm(shooter, args.weapon)
    if typed:
        shooter.unit = replace(shooter.unit, weapons=(typed,))
    rolled = Dice(*map(read_faces, (args.dice, args.saves, args.rolls)))
    named = [slug(name) for name in args.use]
    try:
        return _shoot(args, Scene((shooter, target), wished, rolled, named), weapon)
    except CompanionError as first:
        # Dice that no rule asks for are the free re-rolls of its misses.
        try:
            return _shoot(args, Scene((shooter, target), wished, rolled, [*named, "any"]), weapon)
        except CompanionError:
            raise first from None


def _typed_weapon(text: str) -> Weapon:
    attack = dice.read_weapon(text)
    stats = {"Atk": str(attack.dice), "Hit": f"{attack.hit}+", "Dmg": f"{attack.normal}/{attack.critical}"}
    return Weapon("typed", tr("Weapon"), "ranged", stats, split_rules("".join(text.split(",", 3)[3:])))


def _target(library: Library, args: argparse.Namespace) -> cast.Actor:
    if missing := [
        f"--{name}" for name in ("save", "wounds") if not args.target and getattr(args, name) is None
    ]:
        raise CompanionError(tr("Give --target, or else {flags}.", flags=" and ".join(missing)))
    stats = {}
    if args.save is not None:
        stats["Save"] = f"{dice.read_figure(args.save.strip().removesuffix('+'), 'Save', 2, 6)}+"
    if not args.target:
        stats["Wounds"] = str(dice.read_figure(args.wounds, "Wounds", 1, MOST_WOUNDS))
        return cast.plain(tr("Target"), stats)
    return cast.actor(library, args.target)


def _shoot(args: argparse.Namespace, scene: Scene, weapon: Weapon) -> int:
    if args.target and args.wounds is not None:
        most = starting_wounds(scene.piece(1).unit)
        scene.piece(1).set(stored.WOUNDS, dice.read_figure(args.wounds, "Wounds", 1, most))
    before = wounds(scene.piece(1))
    scene.prepare()
    answers: dict[str, Value] = {common.DEPTH: "faces", stored.TARGET: "1.1", stored.WEAPON: weapon.id}
    answers |= {stored.COVER.of(""): args.cover, stored.OBSCURED.of(""): args.obscured}
    if args.target and args.save is not None:
        answers[stored.SAVE.of("")] = dice.read_figure(args.save.strip().removesuffix("+"), "Save", 2, 6)
    play = scene.play("shoot", {"piece": "0.1"}, answers)
    if (now := play.facts.get(ODDS)) is None or not (now.dealt and play.verdict):
        raise CompanionError(tr("The target is incapacitated before it is shot."))
    _check_spent(scene, [len(rolling.faces) for rolling in now.rolls])
    target = play.table.piece(now.pieces[1])
    left = wounds(target)
    # What rules deal beside the attack's own dice counts too.
    damage = int(play.verdict.figure) + max(0, before - left - now.dealt[0]) * (target.id == "1.1")
    state = plural(left, "{n} wound left", "{n} wounds left") if left else tr("incapacitated")
    hits, saves, *_ = [*(rolling.pool or dice.Pool() for rolling in now.rolls), dice.Pool()]
    not_applied = [tag.name for section in play.sections for tag in section.tags if not tag.applied]
    lines = [
        tr("Attack: {hits}", hits=hits_in(hits)),
        tr("Defence: {saves}", saves=saves_in(saves)),
        tr("{n} damage: {state}", n=damage, state=", ".join([state, *[tr("injured")] * injured(target)])),
        *[tr("Not wholly applied: {rules}", rules=", ".join(not_applied))] * bool(not_applied),
    ]
    result: dict[str, Any] = {"damage": damage, "wounds_left": left, "injured": injured(target)}
    return report(args, result | ({"not_applied": not_applied} if not_applied else {}), "\n".join(lines))


def _check_spent(scene: Scene, rolled: Sequence[int]) -> None:
    """With no hits nobody rolls for defence, and its dice may be given or not."""
    for flag, faces, count in zip(
        ("--dice", "--saves"), (scene.dice.attack, scene.dice.defence), rolled, strict=False
    ):
        if faces and not count:
            raise CompanionError(tr("{flag} needs 0 dice here, not {given}.", flag=flag, given=len(faces)))
    if scene.dice.further:
        raise CompanionError(tr("No rule asks for these dice of --rolls: {faces}.", faces=scene.dice.further))
