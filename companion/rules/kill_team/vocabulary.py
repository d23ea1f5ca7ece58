"""What a rule's `effect` may say in a pack. docs/packs.md explains every word."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from companion.rules.force import Rule, Stored
from companion.rules.kill_team.weapon_rules import read_rules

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
Small = Annotated[int, Meta(ge=0, le=20)]
Step = Annotated[int, Meta(ge=-20, le=20)]


class UseLimit(Stored, frozen=True):
    per: Literal["none", "activation", "turning-point", "battle"] = "none"
    uses: Small = 1
    if_all: Small = 0  # the uses when every operative chosen has the rule's keyword
    group: str = ""  # a player uses one rule of a group in each activation


class RuleEffect(Stored, frozen=True):
    # Window, cost, duration and limit
    when: When = "always"
    moves: tuple[Movement, ...] = ("reposition",)
    cp: Small = 0
    ap: Small = 0
    lasts: Lasts = "instant"
    limit: UseLimit = UseLimit()

    # Conditions
    keyword: str = ""
    roles: tuple[Role, ...] = ()
    weapons: tuple[str, ...] = ()
    weapon_has: tuple[Literal["Blast", "Torrent", "area Devastating"], ...] = ()
    datacard_weapons: bool = False
    self_is: tuple[State, ...] = ()
    enemy_is: tuple[State, ...] = ()
    enemy_token: str = ""
    after: tuple[ActionId, ...] = ()
    killzone: Literal["", "close-quarters", "volkus"] = ""
    provided: str = ""
    ask: str = ""
    aura: str = ""
    hotkey: Annotated[str, Meta(pattern="^[A-Z]?$")] = ""

    # Stats and weapon rules
    stats: dict[StatName, Step] = {}
    enemy_stats: dict[Literal["Save", "Atk", "Hit", "Dmg", "Normal Dmg", "Critical Dmg"], Step] = {}
    as_injury: bool = False
    ignore_injury: tuple[Literal["Move", "Hit"], ...] = ()
    gains: tuple[str, ...] = ()
    ignores: tuple[str, ...] = ()
    grants: str = ""
    supplies: tuple[str, ...] = ()

    # Dice
    rerolls: Small = 0
    reroll_die: bool = False
    no_rerolls: bool = False
    defence_gains: tuple[Literal["Balanced", "Ceaseless", "Relentless"], ...] = ()
    keep_fail: bool = False
    saves_on_apl: bool = False

    # Targets and damage
    most_targets: Small = 0
    first_shoot_only: bool = False
    unseen: bool = False
    damage: Annotated[str, Meta(pattern=r"^([0-9]{1,2}|D[36](\+[0-9]{1,2})?)?$")] = ""
    ignore_normal: bool = False
    token: str = ""
    token_damage: Small = 0
    stun_on: Annotated[int, Meta(ge=0, le=6)] = 0
    smoke: bool = False

    # Fights
    blocks: Annotated[int, Meta(ge=1, le=3)] = 1
    riposte: bool = False
    resolves_first: bool = False
    first_block: bool = False
    ends_fight: bool = False
    forgoes_retaliation: bool = False

    # Actions and the turn
    twice: tuple[ActionId, ...] = ()
    discount: tuple[ActionId, ...] = ()
    free: tuple[Movement, ...] = ()
    inches: Small = 0
    charge_bonus: Small = 2
    order: Literal["", "engage", "conceal"] = ""
    guard: bool = False
    initiative_d3: bool = False
    cp_in_d3: Small = 0

    def __post_init__(self) -> None:
        for name in self.gains:
            if not read_rules(name):
                raise ValueError(f"`gains` names no universal weapon rule: {name}")
        for name in self.ignores:
            if not ignored_by(name):
                raise ValueError(f"`ignores` names no universal weapon rule: {name}")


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
    try:
        return msgspec.convert(implied | rule.effect, RuleEffect)
    except msgspec.ValidationError:
        # A saved force is not checked the way a pack is.
        return msgspec.convert(implied, RuleEffect)
