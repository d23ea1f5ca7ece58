"""What a rule's `effect` may say in a pack. docs/packs.md explains every word."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from companion.rules.building.force import Rule, Stored
from companion.rules.kill_team.weapon_rules import read_rules
from companion.rules.words import later, tr

Role = Literal["shooting", "shot", "fighting", "retaliating"]
Movement = Literal["reposition", "dash", "charge", "fall-back"]
ActionId = Literal["reposition", "dash", "charge", "fall-back", "shoot", "fight", "pick-up", "place"]
State = Literal["ready", "expended", "engage", "conceal", "wounded", "injured", "standing", "on-guard"]
StatName = Literal["APL", "Move", "Save", "Atk", "Hit", "Dmg", "Normal Dmg", "Critical Dmg"]
When = Literal[
    "always",
    "start",
    "initiative",
    "gambit",
    "activation",
    "action",
    "move",
    "attack",
    "critical-strike",
    "kill",
    "any-time",
]
Lasts = Literal["instant", "activation", "until-activated", "next-activation", "turning-point", "battle"]
Letter = Annotated[str, Meta(pattern="^[A-Z]?$")]
Damage = Annotated[str, Meta(pattern=r"^([0-9]{1,2}|D[36](\+[0-9]{1,2})?)?$")]
EnemyStat = Literal["Save", "Atk", "Hit", "Dmg", "Normal Dmg", "Critical Dmg"]
Small = Annotated[int, Meta(ge=0, le=20)]
Step = Annotated[int, Meta(ge=-20, le=20)]


class UseLimit(Stored, frozen=True):
    per: Literal["none", "activation", "turning-point", "battle"] = "none"
    uses: Small = 1
    if_all: Small = 0  # the uses when every operative chosen has the rule's keyword
    group: str = ""  # a player uses one rule of a group in each activation


class RuleEffect(Stored, frozen=True):
    # Window, cost, duration and limit
    when: Annotated[When, Meta(description=later("The moment at which it can be used."))] = "always"
    moves: Annotated[
        tuple[Movement, ...], Meta(description=later("The moves that a rule of the window “move” goes with."))
    ] = ("reposition",)
    cp: Annotated[Small, Meta(description=later("Its cost in CP."))] = 0
    ap: Annotated[Small, Meta(description=later("Its cost in AP, if it is an action."))] = 0
    lasts: Annotated[Lasts, Meta(description=later("How long it stays in force once it is used."))] = (
        "instant"
    )
    limit: Annotated[UseLimit, Meta(description=later("How often it can be used."))] = UseLimit()

    # Conditions
    keyword: Annotated[str, Meta(description=later("Only for operatives with this keyword."))] = ""
    roles: Annotated[tuple[Role, ...], Meta(description=later("Only on these sides of an attack."))] = ()
    weapons: Annotated[
        tuple[str, ...], Meta(description=later("Only with a weapon of one of these names."))
    ] = ()
    weapon_has: Annotated[
        tuple[Literal["Blast", "Torrent", "area Devastating"], ...],
        Meta(description=later("Only with a weapon that has one of these rules.")),
    ] = ()
    datacard_weapons: Annotated[bool, Meta(description=later("Only with a weapon on the datacard."))] = False
    self_is: Annotated[
        tuple[State, ...], Meta(description=later("Only while the operative is all of these."))
    ] = ()
    enemy_is: Annotated[
        tuple[State, ...], Meta(description=later("Only while the enemy is all of these."))
    ] = ()
    enemy_token: Annotated[
        str, Meta(description=later("Only against an enemy that holds your token of this name."))
    ] = ""
    after: Annotated[
        tuple[ActionId, ...], Meta(description=later("Only if these are its actions so far, in order."))
    ] = ()
    killzone: Annotated[
        Literal["", "close-quarters", "volkus"], Meta(description=later("Only in this killzone."))
    ] = ""
    provided: Annotated[
        str, Meta(description=later("A condition for the players to judge, shown on the offer."))
    ] = ""
    ask: Annotated[str, Meta(description=later("The label of a toggle that has to be on."))] = ""
    aura: Annotated[
        str, Meta(description=later("The label of a toggle that lends an ability to a friend."))
    ] = ""
    hotkey: Annotated[Letter, Meta(description=later("The letter for its toggle or offer."))] = ""

    # Stats and weapon rules
    stats: Annotated[
        dict[StatName, Step], Meta(description=later("Added to its stats: -1 turns a 4+ into a 3+."))
    ] = {}
    enemy_stats: Annotated[
        dict[EnemyStat, Step], Meta(description=later("Added to the enemy's stats in the attack."))
    ] = {}
    as_injury: Annotated[bool, Meta(description=later("The change does not add to that of injury."))] = False
    ignore_injury: Annotated[
        tuple[Literal["Move", "Hit"], ...], Meta(description=later("Injury leaves these stats alone."))
    ] = ()
    gains: Annotated[tuple[str, ...], Meta(description=later("Weapon rules that its weapon gains."))] = ()
    ignores: Annotated[
        tuple[str, ...], Meta(description=later("Weapon rules that the enemy's weapon loses."))
    ] = ()
    grants: Annotated[str, Meta(description=later("The id of a weapon that it may use."))] = ""
    supplies: Annotated[
        tuple[str, ...],
        Meta(description=later("Ids of weapons or supply rules for the team, once for each use.")),
    ] = ()

    # Dice
    rerolls: Annotated[Small, Meta(description=later("Attack dice that it may re-roll."))] = 0
    reroll_die: Annotated[bool, Meta(description=later("Each use re-rolls one attack or defence die."))] = (
        False
    )
    no_rerolls: Annotated[bool, Meta(description=later("The enemy cannot re-roll attack dice."))] = False
    defence_gains: Annotated[
        tuple[Literal["Balanced", "Ceaseless", "Relentless"], ...],
        Meta(description=later("Re-rolls for its defence dice.")),
    ] = ()
    keep_fail: Annotated[bool, Meta(description=later("Two failed dice make one normal success."))] = False
    saves_on_apl: Annotated[bool, Meta(description=later("The target saves on its APL or less."))] = False

    # Targets and damage
    most_targets: Annotated[Small, Meta(description=later("The most targets in one Shoot."))] = 0
    first_shoot_only: Annotated[
        bool, Meta(description=later("The weapon serves only in the operative's first Shoot."))
    ] = False
    unseen: Annotated[
        bool, Meta(description=later("On Conceal and in cover it is never a valid target."))
    ] = False
    damage: Annotated[Damage, Meta(description=later("Damage to one operative: 2, D6 or D3+2."))] = ""
    ignore_normal: Annotated[bool, Meta(description=later("Ignore the normal damage of one attack die."))] = (
        False
    )
    token: Annotated[
        str, Meta(description=later("The token that its dice leave on an enemy they damage."))
    ] = ""
    token_damage: Annotated[
        Small, Meta(description=later("What that token deals whenever its holder activates."))
    ] = 0
    stun_on: Annotated[int, Meta(ge=0, le=6), Meta(description=later("Stuns on this score or more."))] = 0
    smoke: Annotated[bool, Meta(description=later("Places smoke."))] = False

    # Fights
    blocks: Annotated[
        int, Meta(ge=1, le=3), Meta(description=later("Successes that each of its blocks cancels."))
    ] = 1
    riposte: Annotated[bool, Meta(description=later("A critical block also deals critical damage."))] = False
    resolves_first: Annotated[bool, Meta(description=later("It resolves first when retaliating."))] = False
    first_block: Annotated[bool, Meta(description=later("It blocks once before the first turn."))] = False
    ends_fight: Annotated[bool, Meta(description=later("The fight ends."))] = False
    forgoes_retaliation: Annotated[
        bool, Meta(description=later("After the shot it cannot retaliate in this activation."))
    ] = False

    # Actions and the turn
    twice: Annotated[tuple[ActionId, ...], Meta(description=later("It may do one of these twice."))] = ()
    discount: Annotated[tuple[ActionId, ...], Meta(description=later("These cost 1 AP less."))] = ()
    free: Annotated[
        tuple[Movement, ...], Meta(description=later("It makes one of these moves for free."))
    ] = ()
    inches: Annotated[Small, Meta(description=later("The distance that it moves or reaches."))] = 0
    charge_bonus: Annotated[Small, Meta(description=later("The inches that a Charge adds to Move."))] = 2
    order: Annotated[
        Literal["", "engage", "conceal"], Meta(description=later("The order that it takes."))
    ] = ""
    guard: Annotated[bool, Meta(description=later("It goes on Guard."))] = False
    initiative_d3: Annotated[
        bool, Meta(description=later("Add a D3 to the initiative roll, or take it away."))
    ] = False
    cp_in_d3: Annotated[Small, Meta(description=later("Extra CP in the turning point that a D3 names."))] = 0

    def __post_init__(self) -> None:
        for name in self.gains:
            if not read_rules(name):
                raise ValueError(tr("`gains` names no universal weapon rule: {name}", name=name))
        for name in self.ignores:
            if not ignored_by(name):
                raise ValueError(tr("`ignores` names no universal weapon rule: {name}", name=name))


def ignored_by(name: str) -> set[str]:
    """The ids of the weapon rules that a name in `ignores` covers."""
    found = {rule.id for rule in read_rules(name) or read_rules(f"{name} 1")}
    return found | {"piercing-crits"} if "piercing" in found else found


_PLOY = {"cp": 1, "limit": {"per": "turning-point"}}
_BY_KIND: dict[str, dict[str, Any]] = {
    "strategy-ploy": _PLOY | {"when": "gambit", "lasts": "turning-point"},
    "firefight-ploy": _PLOY | {"when": "any-time"},
    "action": {"when": "action", "ap": 1},
}


def effect_of(rule: Rule) -> RuleEffect:
    """With what its kind implies, so that a ploy known only by its text is still paid for and tracked."""
    implied = _BY_KIND.get(rule.kind, {})
    if rule.kind == "action" and (cost := re.search(r"\((?:([0-9]) ?AP|AP ?([0-9]))\)", rule.name)):
        implied = implied | {"ap": int(cost[1] or cost[2])}
    try:
        return msgspec.convert(implied | rule.effect, RuleEffect)
    except msgspec.ValidationError:
        # A saved force is not checked the way a pack is.
        return msgspec.convert(implied, RuleEffect)
