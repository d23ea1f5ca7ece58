"""Words of the vocabulary, each in a rule of its own that a team of Scouts is given."""

import tomllib

import pytest
from msgspec.structs import replace

from companion.forces.checks import check_pack
from companion.rules.building.force import Rule
from tests.team_scenes import opponents, perform, without
from tests.told import Told

ENEMY = 'if.subject.side = "enemy"'
SCENES = {
    "a Fall Back is stopped and refunded": (
        'on = "action-start", if = { subject.side = "enemy", action = "fall-back" },'
        ' do = [{ op = "prevent", refund = true }]',
        "b1 fall-back; = b1 ap 2; = no b1 can fall-back",
    ),
    "a Shoot is stopped and stays paid for": (
        f'on = "action-start", {ENEMY}, do = [{{ op = "prevent" }}]',
        "b1 shoots; = b1 ap 1; = a1 10",
    ),
    "an activation is put off": (
        f'on = "activation-start", {ENEMY}, do = [{{ op = "prevent" }}]',
        "b1 dash; = b1 is ready; = b1 ap 2",
    ),
    "two act in turns": (
        'on = "activation-start", limit.per = "turning-point", do = [{ op = "pick",'
        ' among.side = "other-friend", then = [{ op = "set", state = "joins", on = "picked" }] }]',
        "a1 dash a2; a2 dash; a1 reposition; = a1 ap 0; a1 done; = a2 ap 1; = turn a; a2 done; = turn b",
    ),
    "breaking cover": (
        'if.subject.is = "broke-cover", do = [{ op = "modify", stat = "Dmg", by = 1 }]',
        "a1 conceal; a1 shoots b1 3111 111; = b1 6; a2 shoots b1 3111 111; = b1 3",
    ),
    "a forced re-roll of sixes": (
        f'on = "rolled", {ENEMY}, do = [{{ op = "dice", face = 6, reroll = true }}]',
        "b1 shoots a1 6611 13 111; = a1 7",
    ),
    "a critical is softened after Devastating": (
        'on = "retain", if.subject.role = "shot",'
        ' do = [{ op = "dice", on = "other", from = "critical", to = "fail" }]',
        "b2 shoots a1 6111 1; = a1 6",
    ),
    "one save stops every die of its number": (
        'on = "retain", if.least.their_fours = 2, do = [{ op = "dice", on = "other", face = 4 }]',
        "b1 shoots a1 4443 111; = a1 7",
    ),
    "only sixes are critical": (
        'do = [{ op = "right", to = "only-sixes", on = "other" }]',
        "b3 shoots a1 5311 111; = a1 4",
    ),
    "a weapon loses all its rules": (
        'do = [{ op = "lose", rules = "all", on = "other" }]',
        "b2 shoots a1 6111 611; = a1 10",
    ),
    "a second Shoot with one gun costs more": (
        'if.weapon.again = true, do = [{ op = "cost", of = "shoot", by = 1 }]',
        "a1 shoots b1 1111; a1 shoots b1 1111; = warning has been done; = a1 spent 3",
    ),
    "it is its own target": (
        'do = [{ op = "right", to = "self-target" }]',
        "a1 shoots 3111 111; = a1 7",
    ),
    "it shoots a friend": (
        'do = [{ op = "right", to = "targets-friends" }]',
        "a1 shoots a2 3111 111; = a2 7",
    ),
    "it never retaliates": (
        'do = [{ op = "right", to = "never-retaliates" }]',
        "b1 fights a1 3111; = a1 6; = b1 10",
    ),
    "it strikes before the attacker": (
        'on = "attack", may = true, do = [{ op = "right", to = "first-die" }]',
        "b1 wounds 4; b1 fights a1 6111 3111 +odd; = b1 0; = a1 10",
    ),
    "an obscured target costs it no hit": (
        'do = [{ op = "right", to = "obscured-no-discard" }]',
        "a1 shoots b1 +obscured 6311 111; = b1 4",
    ),
    "a ploy is stopped and refunded": (
        f'on = "ploy", {ENEMY}, do = [{{ op = "prevent", refund = true }}]',
        "b1 shoots a1 3111 +command 111; = b cp 3; = a1 7",
    ),
    "a ploy is dearer next time": (
        f'on = "ploy", {ENEMY}, limit.per = "battle", do = [{{ op = "set", state = "dearer" }}]',
        "b1 shoots a1 1111 +command 1; b2 shoots a1 1111 +command 1; = b cp 0",
    ),
    "a stun is shaken off": (
        'on = "activation-start", do = [{ op = "set", state = "apl-restored" }]',
        "b4 fights a1 6111 1111; a1 activates; = a1 APL 2",
    ),
    "one ill is cleansed": (
        'on = "activation-start", do = [{ op = "set", state = "cleansed" }]',
        "b4 fights a1 6111 1111; a1 activates; = a1 APL 2",
    ),
    "a kill inside a strike is one kill": (
        'on = "struck", do = [{ op = "damage", amount = 9, on = "other" }] },'
        ' { on = "kill", do = [{ op = "count", counter = "cp" }]',
        "a1 fights b1 3111 1111; = b1 0; = a cp 4",
    ),
    "pairs among two rolls": (
        'on = "activation-start", do = [{ op = "roll", dice = "3D6+3D6",'
        ' then = [{ op = "damage", amount = "pairs" }] }]',
        "a1 activates 114 145; = a1 8",
    ),
}


def scouts_with(clauses):
    rule = Rule("odd", "Odd", "Odd.", "faction", clauses=tuple(tomllib.loads(f"c = [{{ {clauses} }}]")["c"]))
    pack = replace(opponents(), rules=(*opponents().rules, rule))
    check_pack(pack)
    return pack


@pytest.mark.parametrize("name", SCENES)
def test_a_word(name):
    clauses, steps = SCENES[name]
    told = Told("", ("odd",), "Scout x2 v Scout, Melta, Witch, Bomber", steps)
    perform(told, scouts_with(clauses))
    with pytest.raises(AssertionError):
        perform(told, without(scouts_with(clauses), "odd"))
