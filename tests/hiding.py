"""Dark Elves against the Empire, for the scenes about hidden models."""

import re

from msgspec.structs import replace

from companion.rules.building.pack import ReadyForce, Recruit
from companion.rules.building.recruit import ready_force
from companion.rules.ranked.regiment import Regiment
from tests.hand_overs import LIBRARY, Look
from tests.scenes import Scene, ready

WARRIORS, CORSAIRS, SHADES, NOBLE, REVEALED = "0.1", "0.2", "0.3", "0.4", "0.5"
HALBERDIERS, HANDGUNNERS, CANNON, KNIGHTS, CAPTAIN = "1.1", "1.2", "1.3", "1.4", "1.6"


def raiders(*hidden):
    """The ready army, with only these of its hidden models."""
    force = ready("dark-elves/raiders")
    return replace(force, units=tuple(u for u in force.units if not u.hidden or u.datacard in hidden))


def army(pack, *units):
    """Each unit is a datacard, or a datacard and its choices."""
    recruits = (Recruit(each) if isinstance(each, str) else Recruit(*each) for each in units)
    return ready_force(LIBRARY.pack(pack), ReadyForce("army", "An army", tuple(recruits)))


def seal(scene, secrets):
    look = Look(scene, 0)
    for name, how in secrets.items():
        look.edit(name, **how)
    return look.seal()


def deployed(force, enemy="empire/muster", first=0, rules=None, **secrets):
    """Both have sealed, and the first turn has just begun. Unless `rules` say so, nobody is searched for."""
    scene = Scene(force, enemy, **{"shadowblade": False} | (rules or {}))
    seal(scene, secrets)
    Look(scene, 1).seal()
    return scene.begin("begin", seat=first)


def unit(scene, piece_id):
    return Regiment(scene.table, scene[piece_id])


def banner(scene, label):
    buttons = scene.battle.game.banner(scene.table).buttons
    return next((button for button in buttons if button.label.startswith(label)), None)


def go_to(scene, phase):
    while scene.table.word("phase") != phase:
        scene.begin("next-phase")
    return scene


def set_models(scene, piece_id, value):
    """As on its tile: a unit's models, or a character's Wounds."""
    return scene.begin("wounds" if unit(scene, piece_id).single else "models", piece=piece_id, value=value)


def flee(scene, piece_id):
    return scene.begin("flee", piece=piece_id)


def flee_off(scene, piece_id):
    return flee(scene, piece_id).begin("leave-table", piece=piece_id)


def charge(scene, charger, target):
    return scene.begin("charge", piece=charger).say(target).apply()


def can_drink(scene):
    buttons = scene.battle.game.buttons(scene.table, scene[REVEALED])
    return any(button.label == "Potion of Strength" and not button.why_not for button in buttons)


def fight(scene, piece_id):
    """A round in which every die is a 1: no blow lands and every test is passed."""
    scene.begin("fight", piece=piece_id).set("depth", "faces")
    while scene.defaults().play.prompt:
        scene.dice("1" * scene.play.prompt.dice)
    return scene


def strike_order(scene, piece_id):
    """Who would strike in such a round, in order. It is not applied."""
    lines = fight(scene, piece_id).play.lines
    scene.battle.cancel()
    strikers = (re.match(r"(.*? #\d+)(, .*?)? at .* #\d", line) for line in lines)
    return list(dict.fromkeys(found[1] for found in strikers if found))
