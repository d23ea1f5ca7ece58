"""An operative's state, the rules that hold for it, and its stats as they are now."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from companion.rules.building.force import Rule, Unit, Weapon
from companion.rules.kill_team import stored
from companion.rules.kill_team.dice import MOST_DAMAGE, MOST_DICE, is_injured
from companion.rules.kill_team.vocabulary import RuleEffect, State, effect_of
from companion.rules.kill_team.weapon_rules import WeaponRule, read_rules
from companion.rules.playing.derived import Derived, printed
from companion.rules.playing.table import Effect, Piece, Seat, Table, Value
from companion.rules.words import number_in, slug, tr

INJURED_MOVE = 2
SLOWEST = 4
_TEAMS_KEPT = 16


class Held(Struct, frozen=True):
    """A rule with its effect read."""

    rule: Rule
    effect: RuleEffect

    @property
    def name(self) -> str:
        return self.rule.name


def hold(rule: Rule) -> Held:
    return Held(rule, effect_of(rule))


def stat_of(unit: Unit, label: str, otherwise: int) -> int:
    found = number_in(unit.stats.get(label, ""))
    return otherwise if found is None else max(0, found)


def starting_wounds(unit: Unit) -> int:
    return max(1, stat_of(unit, "Wounds", 1))


def wounds(piece: Piece) -> int:
    return piece.count(stored.WOUNDS)


def injured(piece: Piece) -> bool:
    return is_injured(wounds(piece), starting_wounds(piece.unit))


def standing(table: Table, seat: int | None = None) -> list[Piece]:
    return [piece for piece in table.pieces(seat) if wounds(piece)]


def chosen(table: Table, seat: int) -> list[Piece]:
    """The operatives selected for the battle, whatever became of them."""
    return table.pieces(seat)[: table.seats[seat].count(stored.STARTING_SIZE) or None]


def has_keyword(unit: Unit, keyword: str) -> bool:
    return not keyword or _is_among(keyword, unit.keywords)


@lru_cache(maxsize=1024)
def _is_among(keyword: str, keywords: tuple[str, ...]) -> bool:
    return slug(keyword) in map(slug, keywords)


def is_in(piece: Piece, states: Sequence[State]) -> bool:
    """The active operative is ready until its activation ends."""
    if not states:
        return True
    now = {piece.word(stored.ORDER), "expended" if piece.flag(stored.EXPENDED) else "ready"}
    now |= {"standing"} if wounds(piece) else set()
    now |= {"wounded"} if wounds(piece) < starting_wounds(piece.unit) else set()
    now |= {"on-guard"} if piece.flag(stored.GUARD) else set()
    now |= {"injured"} if injured(piece) else set()
    return now.issuperset(states)


def equipment_of(seat: Seat) -> tuple[str, ...]:
    return (*seat.force.equipment, *seat.words(stored.EQUIPMENT))


class _Team:
    """What follows from a force, its equipment and the killzone alone. Every input asks for it many times."""

    def __init__(self, seat: Seat, killzone: Value) -> None:
        self.force, taken = seat.force, equipment_of(seat)
        rules = self.force.rules
        held = [hold(r) for r in rules if r.id in taken or r.kind not in ("equipment", "supply")]
        supplied = {name for each in held for name in each.effect.supplies}
        held += [hold(r) for r in rules if r.kind == "supply" and r.id in supplied]
        self.rules = tuple(each for each in held if each.effect.killzone in ("", killzone))
        self.supplies = tuple(name for each in self.rules for name in each.effect.supplies)
        self._units: dict[int, tuple[Unit, tuple[Held, ...], tuple[Held, ...]]] = {}

    def of(self, unit: Unit) -> tuple[Unit, tuple[Held, ...], tuple[Held, ...]]:
        """The unit, all its rules, and those that always hold."""
        if id(unit) not in self._units:
            every = tuple(
                h for h in (*map(hold, unit.rules), *self.rules) if has_keyword(unit, h.effect.keyword)
            )
            always = tuple(h for h in every if h.effect.when == "always" and h.rule.effect)
            self._units[id(unit)] = unit, every, always
        return self._units[id(unit)]


# Forces and units cannot be hashed. Each entry holds on to its own, so an id is never used again.
_teams: dict[tuple[int, Value, Value], _Team] = {}


def _team(table: Table, seat: int) -> _Team:
    player, killzone = table.seats[seat], table.house_rule(stored.KILLZONE)
    key = (id(player.force), player.marks.get(stored.EQUIPMENT), killzone)
    if (team := _teams.get(key)) is None:
        if len(_teams) >= _TEAMS_KEPT:
            _teams.clear()
        team = _teams[key] = _Team(player, killzone)
    return team


def team_rules(table: Table, seat: int) -> tuple[Held, ...]:
    """Those of the whole team in this killzone: equipment only if it was taken, and what that supplies."""
    return _team(table, seat).rules


def supplies(table: Table, seat: int) -> tuple[str, ...]:
    """The ids of the grenades and the like that the team brought, once for each use."""
    return _team(table, seat).supplies


def rules_of(table: Table, piece: Piece) -> tuple[Held, ...]:
    """Every rule that an operative has or may use."""
    return _team(table, piece.seat).of(piece.unit)[1]


def in_force(table: Table, piece: Piece) -> list[Held]:
    """The standing rules, and those that were used and still last."""
    _, every, always = _team(table, piece.seat).of(piece.unit)
    owners = (piece.id, str(piece.seat))
    if not (lasting := {effect.data.get(stored.RULE) for effect in table.effects() if effect.on in owners}):
        return list(always)
    lasting.update(held.rule.id for held in always)
    return [held for held in every if held.rule.id in lasting]


def named(table: Table, piece: Piece) -> str:
    """For the log, which has no colours to tell a mirror match apart."""
    twin = table.find(f"{1 - piece.seat}.{piece.number}")
    if twin is None or twin.name != piece.name:
        return piece.name
    return tr("{player}'s {piece}", player=table.seats[piece.seat].name, piece=piece.name)


def outside_attacks(table: Table, piece: Piece) -> list[Held]:
    """The rules in force that need no enemy, weapon or question to hold."""
    return [
        held
        for held in in_force(table, piece)
        if not ((e := held.effect).roles or e.weapons or e.weapon_has or e.enemy_is or e.enemy_token or e.ask)
        and is_in(piece, e.self_is)
    ]


class Modifiers(Struct, frozen=True):
    """All that changes one operative's stats at one moment."""

    effects: Sequence[Effect] = ()
    own: Sequence[Held] = ()
    enemy: Sequence[Held] = ()
    injured: bool = False

    def on(self, value: Derived, *stats: str) -> Derived:
        for stat in stats:
            value = value.under(self.effects, stat)
        changes = [(held, held.effect.stats.items()) for held in self.own]
        for held, amounts in (*changes, *((held, held.effect.enemy_stats.items()) for held in self.enemy)):
            for stat, amount in amounts:
                if stat in stats and not (held.effect.as_injury and self.hampers(stat)):
                    value = value.plus(amount, held.name)
        return value

    def hampers(self, stat: str) -> bool:
        return (
            self.injured
            and stat in ("Move", "Hit")
            and not any(stat in held.effect.ignore_injury for held in self.own)
        )

    def apl(self, unit: Unit) -> Derived:
        base = stat_of(unit, "APL", 2)
        return self.on(printed(base), "APL").within(max(0, base - 1), base + 1)

    def move(self, unit: Unit) -> Derived:
        base = stat_of(unit, "Move", 0)
        value = printed(base).plus(-INJURED_MOVE * self.hampers("Move"), tr("injured"))
        return self.on(value, "Move").within(min(base, SLOWEST), 99)

    def save(self, unit: Unit) -> Derived:
        return self.on(printed(stat_of(unit, "Save", 6)), "Save").within(2, 6)

    def atk(self, weapon: Weapon) -> Derived:
        return self.on(printed(number_in(weapon.stats.get("Atk", "")) or 0), "Atk").within(0, MOST_DICE)

    def hit(self, weapon: Weapon, amount: int = 0, reason: str = "") -> Derived:
        value = printed(number_in(weapon.stats.get("Hit", "")) or 6)
        value = value.plus(int(self.hampers("Hit")), tr("injured")).plus(amount, reason)
        return self.on(value, "Hit").within(2, 6)

    def dmg(self, weapon: Weapon) -> tuple[Derived, Derived]:
        normal, slash, critical = weapon.stats.get("Dmg", "").partition("/")
        first, second = (printed(number_in(text) or 0) for text in (normal, critical if slash else normal))
        return (
            self.on(first, "Dmg", "Normal Dmg").within(0, MOST_DAMAGE),
            self.on(second, "Dmg", "Critical Dmg").within(0, MOST_DAMAGE),
        )


def modifiers(table: Table, piece: Piece) -> Modifiers:
    return Modifiers(table.effects(piece.id), outside_attacks(table, piece), (), injured(piece))


def own_rule(unit: Unit, name: str) -> Rule | None:
    """What a name on a weapon means to this unit's team. Two teams may mean different things by one name."""
    if not unit.glossary:
        return None
    matches = [rule for rule in unit.glossary if f"{slug(name)}-".startswith(f"{slug(rule.name)}-")]
    return max(matches, key=lambda rule: len(rule.name), default=None)


def weapon_rules(unit: Unit, weapon: Weapon) -> tuple[list[WeaponRule], list[Held]]:
    """A weapon's universal rules, and its team's own that have an effect."""
    universal: list[WeaponRule] = []
    own: list[Held] = []
    for name in weapon.rules:
        rule = own_rule(unit, name)
        if rule and rule.effect:
            own.append(hold(rule))
        else:
            universal += read_rules(rule.counts_as or name if rule else name)
    return universal, own
