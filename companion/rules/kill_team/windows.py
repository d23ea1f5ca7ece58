"""The moments, stats and rights that a Kill Team rule can speak of."""

from companion.rules.effects import operations as ops
from companion.rules.effects.vocabulary import (
    ACTION,
    ASK,
    AT_REST,
    IN_ATTACK,
    PRICES,
    SUBJECT,
    WEAPON,
    Window,
    Word,
)
from companion.rules.words import later

# Topics: what the game is working out when it asks for the standing clauses.
ATTACK, APL, MOVE, ACTIONS, GRANTS, WEAPONS = "attacks", "apl", "moves", "actions", "grants", "weapons"

NATURE = "nature"  # what other conditions rest on, and so must rest on none of them

FACES = ("ones", "twos", "threes", "fours", "fives", "sixes")
_POOL = ("criticals", "normals", "fails")
_ANYWHERE = (
    *(ops.Damage, ops.Heal, ops.Count, ops.Apply, ops.Cancel, ops.Set),
    *(ops.Free, ops.Become, ops.Spawn, ops.Revive, ops.End, ops.Score),
)
_TEAM, _OPERATIVE = frozenset((ASK,)), frozenset((SUBJECT, ASK))
_SHOT, _ATTACKING, _FIGHTING = ("shot",), ("shooting", "fighting", "retaliating"), ("fighting", "retaliating")


def _window(
    text: str,
    knows: frozenset[str] = _OPERATIVE,
    also: tuple[type[ops.Operation], ...] = (),
    values: tuple[str, ...] = (),
    changes: tuple[str, ...] = (),
    topics: tuple[str, ...] = (),
) -> Window:
    return Window(text, knows, (*_ANYWHERE, *also), (*changes, *values), changes, topics)


def _button(
    text: str, knows: frozenset[str] = _OPERATIVE, topics: tuple[str, ...] = (), costs: tuple[str, ...] = ()
) -> Window:
    return Window(text, knows, _ANYWHERE, topics=topics, button=True, costs=costs)


WINDOWS = {
    "start": _button(later("Before the battle"), _TEAM),
    "initiative": _window(later("After the initiative roll"), _TEAM, values=("rival",), changes=("result",)),
    "ready": _window(later("In the Ready step"), _TEAM),
    "gambit": _button(later("As a gambit"), _TEAM),
    "any-time": _button(later("At any time"), _TEAM),
    "turning-point-end": _window(later("At the end of the turning point"), _TEAM),
    "ploy": _window(
        later("When a ploy is used"), _TEAM, (ops.Prevent,), ("times", "paid", "firefight", "command")
    ),
    "battle-end": _window(later("At the end of the battle"), _TEAM),
    "op-begins": _window(later("When its op is chosen or revealed"), _TEAM),
    "activation-start": _window(later("When it is activated"), also=(ops.Prevent,)),
    "activation": _button(later("During its activation")),
    "counteraction": _button(later("As it counteracts")),
    "counteraction-end": _window(later("When its counteraction ends")),
    "activation-end": _window(later("When its activation ends")),
    "action": _button(later("As an action"), costs=("ap",)),
    "move": _button(later("During a move"), _OPERATIVE | {ACTION}, (MOVE,)),
    "action-start": _window(later("When it starts an action"), _OPERATIVE | {ACTION}, (ops.Prevent,)),
    "action-end": _window(later("After an action"), _OPERATIVE | {ACTION}, values=("dealt",)),
    "arm": _window(later("When it picks its weapon"), _OPERATIVE | {"role"}, topics=(GRANTS,)),
    "targeted": _window(later("When it is picked as the target"), IN_ATTACK, (ops.Redirect,)),
    "attack": _window(later("In a Shoot or a Fight"), IN_ATTACK, (ops.Treat,), topics=(ATTACK,)),
    "rolled": _window(later("After it rolls, before re-rolls"), IN_ATTACK, (ops.Dice,), (*_POOL, *FACES)),
    "retain": _window(
        later("When it keeps its dice"),
        IN_ATTACK,
        (ops.Dice,),
        (*_POOL, *FACES, "failed_total", "their_criticals", "their_normals", *(f"their_{f}" for f in FACES)),
    ),
    "strike": _window(
        later("As it strikes"),
        IN_ATTACK,
        (ops.Dice,),
        ("strikes", "critical_strikes", "resolved", *_POOL[:2], "their_criticals", "their_normals", "hit"),
        ("amount", "critical"),
    ),
    "struck": _window(
        later("After it strikes"),
        IN_ATTACK,
        (ops.Dice,),
        ("amount", "critical", "strikes", "critical_strikes", "resolved", *_POOL[:2]),
    ),
    "blocked": _window(later("After it blocks"), IN_ATTACK, (ops.Dice,), ("critical", "resolved")),
    "die-damage": _window(
        later("When an attack die damages it"), IN_ATTACK, (), ("normal",), ("amount", "critical")
    ),
    "damage": _window(later("When it is about to lose wounds"), IN_ATTACK, (), ("attack",), ("amount",)),
    "incapacitating": _window(
        later("When it would be incapacitated"), IN_ATTACK, (ops.Prevent,), ("attack",)
    ),
    "damaged": _window(later("When it has lost wounds"), IN_ATTACK, values=("amount", "attack")),
    "incapacitated": _window(later("When it is incapacitated"), IN_ATTACK, values=("attack",)),
    "kill": _window(later("When it incapacitates an enemy"), IN_ATTACK, values=("attack",)),
    "attack-end": _window(
        later("After its attack or defence"),
        IN_ATTACK,
        values=("dealt", "taken", "dice_hurt", "criticals_hurt", "criticals", "normals"),
    ),
    "became": _window(later("When its datacard has changed")),
}

# What is offered here stays a button, for a player who thinks of it once the action is applied.
LATE = ("activation-start", "action-start", "action-end", "activation-end", "kill")

_MOVING = frozenset((SUBJECT, ASK))
STATS = {
    "APL": Word("APL", APL, AT_REST),
    "Move": Word("Move", MOVE, _MOVING),
    "Charge": Word(later("the inches that a Charge adds"), MOVE, _MOVING),
    "Reposition": Word(later("the inches that a Reposition adds"), MOVE, _MOVING),
    "Dash": Word(later("the inches of a Dash"), MOVE, _MOVING),
    "Atk": Word("Atk", ATTACK, roles=_ATTACKING),
    "Hit": Word("Hit", ATTACK, lower_is_better=True, roles=_ATTACKING),
    "Dmg": Word(later("both Dmg figures"), ATTACK, roles=_ATTACKING),
    "Normal Dmg": Word("Normal Dmg", ATTACK, roles=_ATTACKING),
    "Critical Dmg": Word("Critical Dmg", ATTACK, roles=_ATTACKING),
    "Piercing": Word(later("the Piercing that it has"), ATTACK, roles=("shooting",)),
    "Devastating": Word(later("the Devastating that it has"), ATTACK, roles=_ATTACKING),
    "Critical Hit": Word(
        later("the score for a critical hit"), ATTACK, lower_is_better=True, roles=_ATTACKING
    ),
    "Save": Word("Save", ATTACK, lower_is_better=True, roles=_SHOT),
    "Critical Save": Word(later("the score for a critical save"), ATTACK, lower_is_better=True, roles=_SHOT),
    "Defence": Word(later("its defence dice"), ATTACK, roles=_SHOT),
}


def _right(text: str, roles: tuple[str, ...] = (), late: bool = False, in_odds: bool = True) -> Word:
    return Word(text, ATTACK, late=late, in_odds=in_odds, roles=roles)


RIGHTS = {
    "reroll": _right(later("re-roll {n} attack dice"), _ATTACKING),
    "defence-reroll": _right(later("re-roll {n} defence dice"), _SHOT),
    "defence-ceaseless": _right(later("re-roll the defence dice that show one number"), _SHOT),
    "defence-relentless": _right(later("re-roll any defence dice"), _SHOT),
    "paid-reroll": _right(later("re-roll one die for each use"), late=True),
    "no-rerolls": _right(later("stop the enemy re-rolling attack dice"), late=True),
    "no-defence-rerolls": _right(later("stop the enemy re-rolling defence dice"), ("shooting",), late=True),
    "no-rerolled-ones": _right(later("stop the enemy re-rolling attack dice of 1"), in_odds=False),
    "keep-fail": _right(later("make one normal success of two fails"), late=True),
    "accurate-critical": _right(later("keep one Accurate die as a critical"), _ATTACKING),
    "ignore-normal": _right(later("ignore the normal damage of one die"), late=True),
    "piercing-on-crits": _right(later("make Piercing 1 work only with a critical"), _SHOT),
    "cover": _right(later("count as in cover"), _SHOT),
    "no-cover": _right(later("lose its cover"), _SHOT),
    "obscured": _right(later("count as obscured"), _SHOT),
    "never-obscured": _right(later("never be obscured"), _SHOT),
    "more-cover": _right(later("keep {n} more cover saves"), _SHOT),
    "critical-cover": _right(later("keep a cover save as a critical"), _SHOT),
    "better-cover": _right(later("keep two cover saves, or one as a critical"), _SHOT),
    "kept-save": _right(later("keep {n} saves without rolling them"), _SHOT),
    "unseen": _right(later("be no valid target on Conceal and in cover"), _SHOT),
    "saves-on-apl": _right(later("make the target save on its APL or less"), ("shooting",)),
    "targets": _right(later("shoot at up to {n} targets"), ("shooting",)),
    "targets-friends": _right(later("pick a friend as a target"), ("shooting",)),
    "self-target": _right(later("be its own first target"), ("shooting",), in_odds=False),
    "only-sixes": _right(later("keep only sixes as criticals"), _ATTACKING),
    "obscured-no-discard": _right(
        later("discard no hit at an obscured target"), ("shooting",), in_odds=False
    ),
    "first-die": _right(later("strike or block once before the first die"), _FIGHTING, True, False),
    "no-retaliation": _right(later("give up retaliating in this activation"), ("shooting",)),
    "assisted": _right(later("count {n} more assists"), _FIGHTING),
    "unassisted": _right(later("have no assists"), _FIGHTING),
    "resolves-first": _right(later("resolve the first die when retaliating"), ("retaliating",)),
    "first-block": _right(later("block once before the first die"), _FIGHTING, late=True),
    "blocks": _right(later("cancel {n} successes with each block"), _FIGHTING),
    "normal-blocks-critical": _right(later("block a critical with a normal success"), _FIGHTING),
    "no-block": _right(later("only strike"), _FIGHTING),
    "riposte": _right(later("deal its critical damage with a critical block"), _FIGHTING),
    "shock": _right(later("have Shock from its first critical strike"), _FIGHTING, late=True),
    "last-strike": _right(later("strike once more when it is incapacitated"), _FIGHTING, in_odds=False),
    "gun-in-melee": Word(later("retaliate with a ranged weapon"), GRANTS, AT_REST),
    "charge-concealed": Word(later("Charge on Conceal"), ACTIONS, AT_REST),
    "shoot-concealed": Word(later("Shoot on Conceal with any weapon"), ACTIONS, AT_REST),
    "counteract-concealed": Word(later("counteract on Conceal"), ACTIONS, AT_REST),
    "never-counteracts": Word(later("never counteract"), ACTIONS, AT_REST),
    "never-retaliates": Word(later("never retaliate"), ACTIONS, AT_REST),
    "no-splash": Word(later("be spared the Devastating of a shot at somebody else"), ACTIONS, AT_REST),
    "psychic-immune": Word(later("be untouched by an enemy's psychic rules"), NATURE, AT_REST),
    "not-injured": Word(later("count as not injured for other rules"), NATURE, AT_REST),
    "mixed-moves": Word(later("make one move after another that bars it"), ACTIONS, AT_REST),
    "only-conceal": Word(later("never have an Engage order"), ACTIONS, AT_REST),
    "only-engage": Word(later("never have a Conceal order"), ACTIONS, AT_REST),
    "expendable": Word(later("be ignored by the kill op"), ACTIONS, AT_REST),
}

STANDING: dict[type[ops.Operation], Word] = {
    ops.Gain: Word("", ATTACK, roles=_ATTACKING),
    ops.Lose: Word("", ATTACK, roles=_ATTACKING),
    ops.Ignore: Word("", ATTACK),
    ops.Grant: Word("", GRANTS, AT_REST),
    ops.Cost: Word("", PRICES, _OPERATIVE | {WEAPON}),
    ops.Twice: Word("", ACTIONS, AT_REST),
    ops.Forbid: Word("", ACTIONS, AT_REST),
}
WEAPON_BAR = Word("", WEAPONS, frozenset((SUBJECT, WEAPON)))
