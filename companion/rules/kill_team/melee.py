"""Strikes and blocks, as pure functions that the table and the odds both use."""

from functools import lru_cache

from msgspec import Struct

from companion.rules.kill_team.dice import Attack, Pool

# With more successes than this in a fight, the suggestion stops looking ahead.
_FORESIGHT = 10


class Fighter(Struct, frozen=True):
    attack: Attack
    wounds: int  # as the dice are rolled
    blocks: int = 1  # how many successes one block cancels
    riposte: bool = False
    first_block: bool = False  # it may block once before the first turn, which stays where it was
    ignore_normal: bool = False  # it may ignore one normal strike
    may_end: bool = False  # it may end the fight after any of its critical strikes
    normal_blocks_critical: bool = False
    only_strikes: bool = False


class Hand(Struct, frozen=True):
    """One side in the middle of a fight."""

    wounds: int
    criticals: int = 0
    normals: int = 0
    shock: bool = False  # its next critical strike has Shock

    @property
    def dice(self) -> int:
        return self.criticals + self.normals


class Move(Struct, frozen=True):
    strike: bool
    critical: bool  # the die that is spent
    cancels: Pool = Pool()

    @property
    def id(self) -> str:
        """As an option of the prompt: "strike-critical", or "block-normal-0-1" with what it cancels."""
        die = "critical" if self.critical else "normal"
        return (
            f"strike-{die}" if self.strike else f"block-{die}-{self.cancels.criticals}-{self.cancels.normals}"
        )


STRIKE_CRITICAL, STRIKE_NORMAL = Move(True, True), Move(True, False)


def opening_hand(me: Fighter, mine: Pool, foe: Fighter, theirs: Pool) -> Hand:
    """After the enemy's Devastating."""
    wounds = max(0, me.wounds - foe.attack.devastating * theirs.criticals)
    return Hand(wounds, mine.criticals, mine.normals, me.attack.shock)


def is_over(a: Hand, b: Hand) -> bool:
    return not (a.wounds and b.wounds and (a.dice or b.dice))


def moves(me: Fighter, foe: Fighter, mine: Hand, theirs: Hand) -> list[Move]:
    """Strikes first. A block with nothing to cancel is legal, and wastes its die."""
    found = [STRIKE_CRITICAL] * bool(mine.criticals) + [STRIKE_NORMAL] * bool(mine.normals)
    if me.only_strikes:
        return found
    if mine.criticals:
        most = min(me.blocks, theirs.dice)
        for criticals in range(min(most, theirs.criticals), max(0, most - theirs.normals) - 1, -1):
            found.append(Move(False, True, Pool(criticals, most - criticals)))
    if mine.normals and not foe.attack.brutal:
        found.append(Move(False, False, Pool(0, min(me.blocks, theirs.normals))))
        if me.normal_blocks_critical and theirs.criticals:
            found.append(Move(False, False, Pool(1, min(me.blocks - 1, theirs.normals))))
    return found


def damage_by(move: Move, me: Fighter) -> int:
    if move.critical:
        return me.attack.critical if move.strike or (me.riposte and move.cancels.size) else 0
    return me.attack.normal if move.strike else 0


def resolve(move: Move, me: Fighter, mine: Hand, theirs: Hand, ignored: bool = False) -> tuple[Hand, Hand]:
    """Both hands after a move. `ignored` is for a strike whose damage the enemy ignores."""
    criticals, normals = theirs.criticals - move.cancels.criticals, theirs.normals - move.cancels.normals
    shocks = mine.shock and move.strike and move.critical
    if shocks and normals:
        normals -= 1
    elif shocks and criticals:
        criticals -= 1
    wounds = theirs.wounds if ignored else max(0, theirs.wounds - damage_by(move, me))
    left = (mine.criticals - move.critical, mine.normals - (not move.critical))
    return Hand(mine.wounds, *left, mine.shock and not shocks), Hand(wounds, criticals, normals, theirs.shock)


def suggest(me: Fighter, foe: Fighter, mine: Hand, theirs: Hand, among: list[Move]) -> Move:
    """The move that kills or survives against the best replies, and then trades damage best."""
    if mine.dice + theirs.dice > _FORESIGHT:
        return max(among, key=lambda move: damage_by(move, me))
    return max(among, key=lambda move: _worth(me, foe, mine, theirs, move))


def _worth(me: Fighter, foe: Fighter, mine: Hand, theirs: Hand, move: Move) -> int:
    after, other = resolve(move, me, mine, theirs)
    dealt = theirs.wounds - other.wounds
    return 1000 + dealt if not other.wounds else dealt - _best(foe, me, other, after)


@lru_cache(maxsize=8192)
def _best(me: Fighter, foe: Fighter, mine: Hand, theirs: Hand) -> int:
    if not mine.dice:
        return -_best(foe, me, theirs, mine) if theirs.dice else 0
    useful = (move for move in moves(me, foe, mine, theirs) if move.strike or move.cancels.size)
    return max(_worth(me, foe, mine, theirs, move) for move in useful)
