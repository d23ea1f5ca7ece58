"""What a rule's `effect` said in format 1, as clauses. Nothing else reads it."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from companion.rules.building.force import Rule, Stored
from companion.rules.kill_team.weapon_rules import read_rules
from companion.rules.words import slug, tr

Plain = dict[str, Any]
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
    hotkey: Letter = ""

    # Stats and weapon rules
    stats: dict[StatName, Step] = {}
    enemy_stats: dict[EnemyStat, Step] = {}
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
    damage: Damage = ""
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
        for name in (*self.gains, *self.ignores):
            if not (read_rules(name) or (name in self.ignores and read_rules(f"{name} 1"))):
                raise ValueError(tr("There is no universal weapon rule called {name}", name=name))


_PLOY = {"cp": 1, "limit": {"per": "turning-point"}}
_BY_KIND: dict[str, dict[str, Any]] = {
    "strategy-ploy": _PLOY | {"when": "gambit", "lasts": "turning-point"},
    "firefight-ploy": _PLOY | {"when": "any-time"},
    "action": {"when": "action", "ap": 1},
}


def _effect_of(rule: Rule) -> RuleEffect:
    implied = _BY_KIND.get(rule.kind, {})
    if rule.kind == "action" and (cost := re.search(r"\((?:([0-9]) ?AP|AP ?([0-9]))\)", rule.name)):
        implied = implied | {"ap": int(cost[1] or cost[2])}
    return msgspec.convert(implied | rule.effect, RuleEffect)


def _some(**fields: object) -> Plain:
    return {name.rstrip("_"): value for name, value in fields.items() if value}


def _condition(e: RuleEffect) -> Plain:
    return _some(
        subject=_some(keyword=e.keyword, role=e.roles, is_=e.self_is, only_did=e.after),
        other=_some(is_=e.enemy_is, has=e.enemy_token and {slug(e.enemy_token): 1}),
        weapon=_some(name=e.weapons, having=e.weapon_has, on_datacard=e.datacard_weapons),
        house=_some(killzone=e.killzone),
        ask=e.ask,
    )


def _at_rest(e: RuleEffect) -> Plain:
    """The conditions that need no attack."""
    return _some(subject=_some(keyword=e.keyword), house=_some(killzone=e.killzone))


def _in_attack(e: RuleEffect) -> list[Plain]:
    def modify(stat: str, by: int, on: str = "") -> Plain:
        return _some(op="modify", stat=stat, by=by, group="injury" * (e.as_injury and stat == "Hit"), on=on)

    rights = {
        "reroll": e.rerolls,
        "paid-reroll": e.reroll_die,
        "no-rerolls": e.no_rerolls,
        "defence-reroll": "Balanced" in e.defence_gains,
        "defence-ceaseless": "Ceaseless" in e.defence_gains,
        "defence-relentless": "Relentless" in e.defence_gains,
        "keep-fail": e.keep_fail,
        "saves-on-apl": e.saves_on_apl,
        "targets": e.most_targets,
        "unseen": e.unseen,
        "ignore-normal": e.ignore_normal,
        "blocks": e.blocks * (e.blocks > 1),
        "riposte": e.riposte,
        "resolves-first": e.resolves_first,
        "first-block": e.first_block,
        "no-retaliation": e.forgoes_retaliation,
    }
    return [
        *(modify(stat, by) for stat, by in e.stats.items() if stat not in ("APL", "Move")),
        *(modify(stat, by, "other") for stat, by in e.enemy_stats.items()),
        *[{"op": "ignore", "stats": ["Hit"]}] * ("Hit" in e.ignore_injury),
        *[{"op": "gain", "rules": e.gains}] * bool(e.gains),
        *[{"op": "lose", "rules": e.ignores, "on": "other"}] * bool(e.ignores),
        *(_some(op="right", to=name, n=n * (n > 1)) for name, n in rights.items() if n),
    ]


def _standing(e: RuleEffect, **more: str) -> list[Plain]:
    condition = _condition(e)
    if e.aura:
        condition["subject"] = condition.get("subject", {}) | {"side": "friend"}
        condition["any"] = [{"subject": {"side": "self"}}, {"ask": e.aura}]
    moving = [
        _some(op="modify", stat=stat, by=by, group="injury" * (e.as_injury and stat == "Move"))
        for stat, by in e.stats.items()
        if stat in ("APL", "Move")
    ]
    moving += [{"op": "ignore", "stats": ["Move"]}] * ("Move" in e.ignore_injury)
    moving += [{"op": "twice", "actions": e.twice}] * bool(e.twice)
    moving += [{"op": "cost", "of": e.discount, "by": -1}] * bool(e.discount)
    found = [_some(if_=condition, do=do, **more) for do in (_in_attack(e), moving) if do]
    if e.grants and e.when != "attack":
        found.append(_some(if_=_at_rest(e), do=[{"op": "grant", "weapon": e.grants}], **more))
    if e.first_shoot_only:
        found.append(_some(if_={"subject": {"is": "has-shot"}}, do=[{"op": "forbid"}], **more))
    if e.token:
        hurt = condition | {"least": {"dice_hurt": 1}, "other": {"side": "enemy", "is": "standing"}}
        found.append(_some(on="attack-end", if_=hurt, do=[_token(e, "other")], **more))
    return found


def _token(e: RuleEffect, on: str) -> Plain:
    return {"op": "count", "counter": slug(e.token), "on": on}


def _deeds(e: RuleEffect) -> list[Plain]:
    aimed = e.when in ("attack", "critical-strike")
    do: list[Plain] = [{"op": "end", "what": "fight"}] * e.ends_fight
    do += [{"op": "set", "state": e.order}] * bool(e.order)
    do += [{"op": "set", "state": "on-guard"}] * e.guard
    do += [{"op": "set", "state": "smoke", "on": "team"}] * e.smoke
    do += [_some(op="free", actions=e.free, inches=e.inches)] * bool(e.free)
    on = "other" if aimed else "picked"
    harm = (
        [{"op": "damage", "amount": int(e.damage) if e.damage.isdigit() else e.damage, "on": on}]
        if e.damage
        else []
    )
    harm += [_token(e, on)] * bool(e.token and e.lasts == "instant" and not aimed)
    if harm and not aimed:
        side = "any" if e.when in ("start", "gambit", "any-time") else "enemy"
        harm = [_some(op="pick", among={"side": side}, optional=e.when == "move", then=harm)]
    if e.stun_on:
        stuns = {
            "op": "roll",
            "least": e.stun_on,
            "then": [{"op": "set", "state": "stunned", "on": "picked"}],
        }
        do.append(
            {"op": "pick", "among": {"side": "enemy"}, "others": {"side": "any"}, "most": 99, "then": [stuns]}
        )
    if e.initiative_d3:
        ways = [
            {"name": name, "then": [{"op": "modify", "stat": "result", "by": by}]}
            for name, by in (("Add it", "roll"), ("Take it away", "-roll"))
        ]
        do.append({"op": "roll", "dice": "D3", "then": [{"op": "choose", "waits": False, "ways": ways}]})
    if e.inches and not e.free:
        do.append({"op": "table", "text": tr('It reaches {n}".', n=e.inches)})
    return do + harm


def _foresight(e: RuleEffect, counter: str) -> tuple[Plain, list[Plain]]:
    due = {"least": {counter: 1}, "most": {counter: "turning_point"}}
    paid = [{"op": "count", "counter": "cp", "by": e.cp_in_d3}, {"op": "count", "counter": counter, "to": 0}]
    # A die that was put off is still honoured.
    now: list[Plain] = [
        {"op": "count", "counter": counter, "to": "D3"},
        {"op": "when", "if": due, "then": paid},
    ]
    return {"on": "ready", "if": due, "do": paid}, now


def _used(rule: Rule, e: RuleEffect) -> list[Plain]:
    window = {"critical-strike": "struck"}.get(e.when, e.when)
    condition, do = _condition(e), _deeds(e)
    lasting = _standing(e, while_="used") if e.lasts != "instant" else []
    if e.when == "critical-strike" and "Shock" in e.gains and not do:
        window, do = "attack", [{"op": "right", "to": "shock"}]
    elif e.when == "critical-strike":
        condition["least"] = {"critical": 1}
    elif e.when == "attack" and e.grants:
        window, do = "arm", [{"op": "grant", "weapon": e.grants}]
    elif e.when == "attack":
        do = _in_attack(e) * (not lasting) + do
    elif e.when == "move":
        condition = _some(
            subject=_some(keyword=e.keyword, is_=e.self_is, carries=_some(name=e.weapons)), action=e.moves
        )
        do += [{"op": "modify", "stat": "Charge", "to": e.charge_bonus}] * (e.charge_bonus != 2)
        do = do or [{"op": "table", "text": rule.text}]
    elif e.when != "kill":
        by_player = e.when in ("start", "initiative", "gambit", "any-time")
        condition = _some(house=_some(killzone=e.killzone)) if by_player else _at_rest(e)
    if e.guard:
        condition["subject"] = condition.get("subject", {}) | {"is": ["engage", "ready"]}
    if lasting:
        do.append({"op": "apply", "until": e.lasts})
    elif _standing(e) and e.when not in ("attack", "critical-strike") and not e.token:
        do.append({"op": "by-hand", "text": rule.text or rule.name})
    if e.cp_in_d3:
        ready, now = _foresight(e, rule.id)
        lasting.append(ready)
        do += now
    limit = _some(
        per=e.limit.per, uses=e.limit.uses * (e.limit.uses != 1), if_all=e.limit.if_all, group=e.limit.group
    )
    cost = {"cp": e.cp} if e.cp or rule.kind.endswith("ploy") else {}
    usual = e.when == "attack" and e.damage and not e.cp and e.limit.per == "none"
    first = _some(
        on=window,
        if_=condition,
        may=True,
        usual=bool(usual),
        cost=cost | ({"ap": e.ap} if e.when == "action" else {}),
        limit=limit,
        provided=e.provided,
        as_="shoot" * e.guard,
        do=do,
    )
    return [first, *lasting]


_SUPPLY_ACTIONS = ("smoke-grenade", "stun-grenade")


def lift(rule: Rule) -> tuple[list[Plain], list[Plain]]:
    e = _effect_of(rule)
    clauses = _standing(e) if e.when == "always" else _used(rule, e)
    counters: list[Plain] = []
    for name in dict.fromkeys(e.supplies):
        limit = {"per": "battle", "uses": e.supplies.count(name), "id": name}
        clauses.append(
            {"limit": limit, "do": [{"op": "grant", "action" if name in _SUPPLY_ACTIONS else "weapon": name}]}
        )
    if e.token:
        counters.append({"id": slug(e.token), "name": e.token, "most": 1, "hostile": True})
    if e.token and e.token_damage:
        holder = {"subject": {"side": "enemy", "has": {slug(e.token): 1}}}
        do = [{"op": "damage", "amount": e.token_damage}]
        clauses.append({"on": "activation-start", "team": True, "if": holder, "do": do})
    if e.cp_in_d3:
        counters.append({"id": rule.id, "name": rule.name, "on": "team", "most": 3, "shown": False})
    return clauses, counters


_OWN_MARKS = ("ap", "done", "heavy", "interrupted", "order", "paid", "counteracted")


def lift_marks(delta: Plain) -> Plain:
    """Format 1 counted a rule's uses under its bare id, where the game's own marks could be in the way."""

    def renamed(mark: str) -> str:
        period, _, name = mark.partition(".")
        counted = period in ("activation", "turning-point", "battle") and name not in _OWN_MARKS
        return f"{period}.use.{name}" if counted else mark

    if "marks" not in delta:
        return delta
    return delta | {
        "marks": {on: {renamed(k): v for k, v in marks.items()} for on, marks in delta["marks"].items()}
    }
