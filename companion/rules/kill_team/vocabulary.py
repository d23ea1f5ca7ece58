"""Kill Team as the rules engine sees it."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.building.force import Rule, Weapon
from companion.rules.effects import operations as ops
from companion.rules.effects.clauses import STANDING, USED, Clause, Counter, Limit
from companion.rules.effects.moment import Held, Moment, Party
from companion.rules.effects.reading import read
from companion.rules.effects.running import Run
from companion.rules.effects.sources import sources, team_of
from companion.rules.effects.standing import gathered, right
from companion.rules.effects.vocabulary import Vocabulary
from companion.rules.kill_team import objectives, operative, stored, windows
from companion.rules.kill_team.operative import injured, starting_wounds, wounds
from companion.rules.kill_team.weapon_rules import read_rules
from companion.rules.playing.light import guesses_turns
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Seat, Table
from companion.rules.words import later, slug

MOST_CP = 99
EVERY_RULE = "all"  # for `lose`
OP_OF_KIND = {"crit-op": "crit", "tac-op": "tac"}
_EACH_TURNING_POINT = Limit("turning-point")
_HANDY_RULES = (
    *("Balanced", "Ceaseless", "Relentless", "Punishing", "Rending", "Severe", "Accurate 1", "Lethal 5+"),
    *("Piercing 1", "Piercing Crits 1", "Saturate", "Seek Light", "Brutal", "Shock", "Stun"),
)
_HANDY_REROLLS = ("reroll", "defence-reroll", "defence-ceaseless", "defence-relentless", "no-rerolls")


class KillTeamWords(Vocabulary):
    stats = windows.STATS
    rights = windows.RIGHTS
    standing = windows.STANDING
    weapon_bar = windows.WEAPON_BAR
    windows = windows.WINDOWS
    roles = ("shooting", "shot", "fighting", "retaliating")
    states = (
        *("ready", "expended", "engage", "conceal", "wounded", "injured", "standing", "incapacitated"),
        *("active", "counteracting", "following", "on-guard", "has-shot", "carrying", "first-player"),
        *("in-cover", "obscured", "further-target", "assisted", "counted-as-killed", "expendable"),
        *("broke-cover", "banished"),
    )
    settable = (
        *("engage", "conceal", "ready", "expended", "on-guard", "stunned", "incapacitated"),
        *("counted-as-killed", "keeps-turn", "passes-turn", "strikes-again", "smoke"),
        *("carrying", "empty-handed", "banished", "joins", "apl-restored", "cleansed", "dearer"),
        "tac-op-revealed",
    )
    figures = ("APL", "Move", "Save", "Wounds", "wounds", "lost", "suffered")
    actions = ("reposition", "dash", "charge", "fall-back", "shoot", "fight", "pick-up", "place", "mission")
    tags = ("psychic",)
    periods = {
        "sequence": later("used in this attack"),
        "action": later("used in this action"),
        "activation": later("used in this activation"),
        "turning-point": later("used this turning point"),
        "battle": later("used up"),
    }
    durations = (
        *("sequence", "action", "activation", "until-activated", "next-activation"),
        *("owner-activated", "turning-point", "battle"),
    )
    purse = {"cp": Counter("cp", "CP", "team", MOST_CP)}
    table_values = (stored.TURNING_POINT,)
    values = ("initiative", "scored", "late")
    marker_states = ("centre", "own", "enemys", "controlled", "contested", "enemy-contested")
    house = (stored.KILLZONE,)
    guessed_period = "turning-point"
    quick = {
        later("A weapon rule"): [ops.Gain(name) for name in _HANDY_RULES],
        later("A re-roll"): [ops.Right(name) for name in _HANDY_REROLLS],
        later("A defence"): [
            *(ops.Right(name) for name in ("cover", "obscured", "kept-save", "more-cover")),
            ops.Lose("Piercing", "other"),
            ops.Ignore(("Move", "Hit")),
        ],
    }
    dormant = ("option", "supply")

    def format_1(self) -> type[Struct]:
        from companion.rules.kill_team.lift import RuleEffect

        return RuleEffect

    def lift(self, rule: Rule) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        from companion.rules.kill_team.lift import lift

        return lift(rule)

    def implied(self, rule: Rule, clauses: Sequence[Clause]) -> Sequence[Clause]:
        """A ploy or an action that is known only by its text is still paid for and tracked."""
        if rule.kind == "strategy-ploy":
            clauses = _strategy_ploy(clauses)
        elif rule.kind == "firefight-ploy":
            clauses = _firefight_ploy(clauses)
        elif rule.kind == "action" and not clauses:
            cost = re.search(r"\((?:([0-9]) ?AP|AP ?([0-9]))\)", rule.name)
            clauses = [Clause("action", cost={"ap": int(cost[1] or cost[2]) if cost else 1})]
        return [_button(clause) for clause in clauses]

    def known(self, name: str) -> frozenset[str]:
        if slug(name) in ("area-devastating", EVERY_RULE):
            return frozenset((slug(name),))
        found = frozenset(rule.id for rule in read_rules(name) or read_rules(f"{name} 1"))
        return found | {"piercing-crits"} if "piercing" in found else found

    def can_gain(self, name: str) -> bool:
        return bool(read_rules(name))

    def setting(self, seat: Seat) -> Hashable:
        return seat.marks.get(stored.EQUIPMENT), seat.marks.get(stored.OPS_IN_PLAY)

    def in_play(self, seat: Seat, rule: Rule) -> bool:
        if rule.kind in OP_OF_KIND:
            return rule.id in seat.words(stored.OPS_IN_PLAY)
        return rule.kind != "equipment" or rule.id in operative.equipment_of(seat)

    def first_seat(self, table: Table) -> int:
        return table.count(stored.INITIATIVE)

    def alive(self, piece: Piece) -> bool:
        return wounds(piece) > 0

    def is_in(self, table: Table, party: Party, state: str) -> bool:
        """The active operative is ready until its activation ends."""
        piece = party.piece
        match state:
            case "ready" | "expended":
                return piece.flag(stored.EXPENDED) == (state == "expended")
            case "engage" | "conceal":
                return piece.word(stored.ORDER) == state
            case "standing" | "incapacitated":
                return bool(wounds(piece)) == (state == "standing")
            case "wounded":
                return wounds(piece) < starting_wounds(piece.unit)
            case "injured":
                return injured(piece) and not _by_nature(table, piece, "not-injured")
            case "broke-cover":
                now = table.word(stored.ACTIVE) == piece.id and piece.word(stored.ORDER) == "engage"
                return now and piece.word(stored.ORDER_BEFORE) == "conceal"
            case "active" | "counteracting":
                acts = table.word(stored.ACTIVE) == piece.id
                return acts and piece.flag(stored.EXPENDED) == (state == "counteracting")
            case "expendable":
                from companion.rules.kill_team.score import expendable

                return piece.id in expendable(table)
            case "first-player":
                return table.count(stored.INITIATIVE) == piece.seat
        return state in _FLAGS and piece.flag(_FLAGS[state])

    def unkeyed(self, table: Table, party: Party, fact: str) -> bool:
        acts = table.word(stored.ACTIVE) == party.piece.id
        if fact in self.actions:
            return fact not in ("shoot", "fight") and (acts or not party.role)
        if fact in ("ready", "expended", "counteracting"):
            return not acts and (fact != "counteracting" or not party.role)
        if fact == "first-player":
            return guesses_turns(table)
        return fact == "following" or (fact == "carrying" and not party.piece.flag(stored.CARRYING))

    def done(self, piece: Piece) -> Sequence[str]:
        return piece.words(stored.ACTIVATION_DONE)

    def used(self, table: Table, piece: Piece, ever: bool) -> Sequence[Weapon]:
        ids = piece.words(stored.WEAPONS_USED if ever else stored.ACTIVATION_WEAPONS)
        return [w for w in (*piece.unit.weapons, *table.seats[piece.seat].force.armoury) if w.id in ids]

    def armed(self, table: Table, piece: Piece, weapon: Weapon | None, role: str = "") -> Party:
        if weapon is None:
            return Party(piece, role)
        universal, own = operative.weapon_rules(piece.unit, weapon)
        books = [read(self, rule) for rule in own]
        if weapon not in piece.unit.weapons:
            lent = map(team_of(self, table, piece.seat).weapon_rule, weapon.rules)
            books += [book for book in lent if book and all(book.id != each.id for each in books)]
        having = {rule.id for rule in universal} | {"area-devastating" for rule in universal if rule.reach}
        return Party(piece, role, weapon, having | {slug(book.name) for book in books}, books)

    def figure(self, table: Table, piece: Piece, name: str) -> int:
        from companion.rules.kill_team.stats import apl

        if name == "APL":
            return apl(table, piece).value
        if name == "suffered":
            return piece.count(stored.TAKEN)
        if name in ("wounds", "lost"):
            return wounds(piece) if name == "wounds" else starting_wounds(piece.unit) - wounds(piece)
        return operative.stat_of(piece.unit, name, 0)

    def value(self, held: Held, moment: Moment, name: str) -> int:
        from companion.rules.kill_team.score import scored_now

        table = moment.table
        if name == "scored":
            return scored_now(table, held.seat, OP_OF_KIND.get(held.book.rule.kind, ""))
        if name == "late":
            return table.flag(stored.CATCHING_UP)
        return table.count(stored.INITIATIVE) == held.seat

    def markers(self, table: Table) -> dict[str, str]:
        return objectives.names(table)

    def marker_is(self, moment: Moment, seat: int, marker: str, state: str) -> bool:
        return objectives.is_in(moment, seat, marker, state)

    def chosen(self, table: Table, seat: int) -> Sequence[Piece]:
        return operative.chosen(table, seat)

    def shares_groups(self, table: Table, seat: int) -> bool:
        return table.word(stored.ACTIVE).startswith(f"{seat}.") or not table.house_rule(
            stored.OWN_ACTIVATIONS
        )

    def named(self, table: Table, piece: Piece) -> str:
        return operative.named(table, piece)

    def action_name(self, action: str) -> str:
        return operative.action_name(action)

    def reaches(self, table: Table, held: Held, piece: Piece) -> bool:
        return piece.seat == held.seat or not _by_nature(table, piece, "psychic-immune")

    def goes_ahead(self, held: Held, moment: Moment, paid: int) -> bool:
        from companion.rules.kill_team.deeds import announce_ploy

        return (
            "cp" not in held.clause.cost
            or not held.book.rule.kind.endswith("ploy")
            or announce_ploy(held, moment, paid)
        )

    def carry_out(self, run: Run, op: ops.Op) -> None:
        from companion.rules.kill_team.deeds import carry_out

        carry_out(run, op)


def _by_nature(table: Table, piece: Piece, name: str) -> bool:
    moment = Moment(WORDS, table, Party(piece, states={"injured": injured(piece)}))
    plain = [held for held in sources(moment, windows.NATURE) if not held.clause.tags]
    return bool(plain and right(gathered(moment, plain, windows.NATURE), name))


_FLAGS = {
    "banished": stored.BANISHED,
    "following": stored.ACTIVATION_FOLLOWS,
    "on-guard": stored.GUARD,
    "has-shot": stored.HAS_SHOT,
    "carrying": stored.CARRYING,
    "counted-as-killed": stored.COUNTS_AS_KILLED,
}
WORDS = KillTeamWords()


def moment_of(table: Table, piece: Piece | None, play: Play | None = None, key: str = "") -> Moment:
    return Moment(WORDS, table, Party(piece) if piece else None, play=play, key=key)


def _paid(clause: Clause) -> Clause:
    limit = clause.limit if clause.limit.per else replace(clause.limit, per="turning-point")
    return replace(clause, may=True, cost={"cp": 1} | clause.cost, limit=limit)


def _strategy_ploy(clauses: Sequence[Clause]) -> list[Clause]:
    """Its other clauses hold from the gambit to the end of the turning point."""
    lasts = not clauses or any(c.on != "gambit" and not c.label for c in clauses)
    start = (ops.Apply("turning-point", "team"),) * lasts
    written = [*clauses, *[Clause("gambit")] * all(c.on != "gambit" for c in clauses)]
    return [
        _paid(replace(c, do=c.do + start))
        if c.on == "gambit" and not c.label
        else replace(c, label=c.label or USED)
        for c in written
    ]


def _firefight_ploy(clauses: Sequence[Clause]) -> list[Clause]:
    return [
        c if c.label else replace(c, label=USED) if c.on == STANDING else _paid(c)
        for c in clauses or [Clause("any-time")]
    ]


def _button(clause: Clause) -> Clause:
    window = windows.WINDOWS.get(clause.on)
    if window is None or not window.button:
        return clause
    cost = {"ap": 1} | clause.cost if clause.on == "action" else clause.cost
    usual = {"gambit": _EACH_TURNING_POINT, "start": Limit("battle")}.get(clause.on, clause.limit)
    limit = clause.limit if clause.limit.per else replace(clause.limit, per=usual.per)
    return replace(clause, may=True, cost=cost, limit=limit)
