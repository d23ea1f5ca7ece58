"""Volleys and combats as they would be set up, for the odds. Each goes through the action that plays it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.playing.play import Play, run
from companion.rules.playing.table import Piece, Table, Value
from companion.rules.ranked import stored
from companion.rules.ranked.blows import BLOWS, Blows, Moment, Underway
from companion.rules.ranked.book import NO_SAVE
from companion.rules.ranked.combat import fight
from companion.rules.ranked.fighter import bare
from companion.rules.ranked.game import RankedGame
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.shooting import shoot
from companion.rules.showing.panel import Option
from companion.rules.words import tr


def weapons_of(table: Table, piece: Piece, kind: str) -> Sequence[Option]:
    """The usual one first."""
    unit = Regiment(table, piece)
    arms = [] if unit.gone else unit.troop.weapons(ranged=kind == "ranged")
    return [Option(arm.id, arm.name) for arm in arms if "one-attack" not in arm.rules]


def volley_between(
    table: Table,
    attacker: Piece,
    target: Piece,
    weapon: str,
    long_range: bool = False,
    moved: bool = False,
    cover: int = 0,
) -> tuple[tuple[Blows, ...], int, tuple[str, ...]]:
    """The blows, the Wounds that they can take, and the rules that are left out."""
    answers: dict[str, Value] = {stored.TARGET: target.id, stored.MISSILE: weapon, stored.NEW_TURN: False}
    answers |= {stored.LONG: long_range, stored.MOVED_TOGGLE: moved, stored.COVER: str(cover)}
    batch = run(shoot, table, {"piece": attacker.id}, answers).facts.get(BLOWS)
    return (batch.blows, batch.room, batch.left_out) if isinstance(batch, Underway) else ((), 0, ())


def until_blows(play: Play) -> None:
    fight(play, forecast=True)


def combat_between(
    table: Table, attacker: Piece, target: Piece, weapon: str, reply: str, charged: bool
) -> tuple[Table, dict[str, str], dict[str, Value]]:
    """The table, arguments and answers with which `until_blows` opens a first round, front to front."""
    table = table.copy()
    one, other = (Regiment(table, table.piece(piece.id)).leader for piece in (attacker, target))
    for unit in (one, other):
        unit.disengage()
    answers: dict[str, Value] = {stored.TARGET: other.id, stored.NEW_TURN: False}
    answers |= {stored.CHARGED_TOGGLE.of(one.id): charged, stored.CHARGED_TOGGLE.of(other.id): False}
    answers |= {stored.WEAPON_OF.of(attacker.id): weapon, stored.WEAPON_OF.of(target.id): reply}
    return table, {"piece": one.id}, answers


def blows_from_stats(
    game_id: str,
    attacker: Mapping[str, int],
    target: Mapping[str, int],
    rules: Iterable[str] = (),
    target_rules: Iterable[str] = (),
    piercing: int = 0,
    ward: int = NO_SAVE,
) -> Blows:
    """A first round between man-sized models with plain weapons. The attacker's A is the total."""
    ranked, rules, target_rules = cast("RankedGame", game(game_id)), list(rules), list(target_rules)
    for name in (*rules, *target_rules):
        if ranked.book.read(name) is None:
            raise CompanionError(tr("This game has no rule called “{name}”.", name=name))
    striker = bare(ranked.book, attacker, rules, piercing)
    return ranked.attack(
        striker, bare(ranked.book, target, target_rules, ward=ward), striker["A"], Moment()
    ).blows
