"""A Shoot or a Fight as plain facts, for the odds: `play.facts[ODDS]` and the luck records."""

import msgspec
from msgspec import Struct

from companion.rules.kill_team import stored
from companion.rules.kill_team.dice import Attack, Defence, Pool, Rerolls
from companion.rules.kill_team.melee import Fighter, Hand
from companion.rules.playing.names import Fact


class Shot(Struct, frozen=True):
    attack: Attack
    defence: Defence
    starting: int  # the target's starting wounds
    left_out: tuple[str, ...] = ()  # rules that are shown and not applied


class Fight(Struct, frozen=True):
    sides: tuple[Fighter, Fighter]  # the attacker, then the retaliator
    starting: tuple[int, int]
    first: int = 0  # the side that resolves first
    left_out: tuple[str, ...] = ()


class Rolling(Struct):
    """One roll so far."""

    faces: list[int | None]  # after re-rolls; none for a die still to be typed
    rerolled: list[bool]
    kept: Pool  # not rolled: Accurate, or the cover save
    left: Rerolls  # the free re-rolls still unused
    named: int = 0  # the face that Ceaseless is tied to
    counted: bool = False  # entered as counts, after any re-rolls
    pool: Pool | None = None  # once retained


class Underway(Struct):
    """The sequence being played. It is kept current up to the question that the action waits on."""

    setup: Shot | Fight
    pieces: tuple[str, str]
    rolls: list[Rolling] = []  # those begun, the attacker's first
    hands: tuple[Hand, Hand] | None = None  # in a Fight's resolve step
    turn: int = 0
    first_block: bool = False  # `turn` is making its block ahead of the first turn
    dealt: tuple[int, int] | None = None  # once it is over: what the target and the attacker lost


ODDS = Fact[Underway]("odds")


def record(setup: Shot | Fight, seat: int, dealt: tuple[int, int]) -> stored.Luck:
    return {
        "kind": "shot" if isinstance(setup, Shot) else "fight",
        "seat": seat,
        "setup": msgspec.to_builtins(setup),
        "dealt": list(dealt),
    }
