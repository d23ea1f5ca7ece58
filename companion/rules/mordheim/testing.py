"""Taking a test: on Leadership with 2D6, or on another characteristic with one."""

from msgspec.structs import replace

from companion.rules.effects import firing
from companion.rules.effects import operations as ops
from companion.rules.effects.moment import Boon, Held, Moment
from companion.rules.effects.standing import right, standing
from companion.rules.mordheim import states, stats, stored, windows
from companion.rules.mordheim.vocabulary import moment_of
from companion.rules.mordheim.warrior import warrior
from companion.rules.playing.derived import Derived
from companion.rules.playing.names import Dice, Number
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.words import tr


def _moment(table: Table, piece: Piece, kind: str, play: Play | None = None, key: str = "") -> Moment:
    return replace(moment_of(table, piece, play, f"{key}."), action=kind)


def excused(table: Table, piece: Piece, kind: str) -> bool:
    """Whatever the players might say."""
    return bool(right(standing(_moment(table, piece, kind), windows.TESTS), "pass"))


def _is_reroll(held: Held) -> bool:
    return any(isinstance(op, ops.Right) and op.to == "reroll-test" for op in held.clause.do)


class Test:
    """`kind` is one of `windows.LEADERSHIP_TESTS` or `OTHER_TESTS`. A roll gives its dice for the log too."""

    def __init__(self, play: Play, piece: Piece, kind: str, key: Dice) -> None:
        self.play, self.piece, self.key = play, piece, key
        self.missed_by = 0
        self.moment = _moment(play.table, piece, kind, play, key)
        self.boons: list[Boon] = standing(self.moment, windows.TESTS)
        if not self.spared_by:
            self.boons += firing.fire(self.moment, "test", _is_reroll).taken

    @property
    def spared_by(self) -> str:
        return next((boon.name for boon in right(self.boons, "pass")), "")

    def leadership(self, label: str, lent: bool = True) -> tuple[bool, str]:
        """If it can be `lent`, the leader's Leadership is on offer."""
        if self.spared_by:
            return True, self.spared_by
        play, table = self.play, self.play.table
        value = stats.stat(table, self.piece, "Ld")
        for leader in states.in_state(table, self.piece.seat, states.STANDING) if lent else ():
            if (
                warrior(leader.unit).leader
                and (better := stats.stat(table, leader, "Ld").value) > value.value
            ):
                near = tr('Leader within {far}" (Ld {n})', far=stats.leader_range(table, leader), n=better)
                if play.toggle(stored.LEADER.of(self.key), near):
                    value = value.becomes(better, leader.name)
                break
        most = self._figure(stored.LD.of(self.key), tr("Leadership"), value)
        passed, (first, second) = self._roll(label, 2, most)
        return passed, tr("{a}+{b} against Ld {n}", a=first, b=second, n=most)

    def characteristic(self, stat: str, label: str, value: Derived | None = None) -> tuple[bool, str]:
        if stat == "Ld":
            return self.leadership(label)
        if self.spared_by:
            return True, self.spared_by
        value = value or stats.stat(self.play.table, self.piece, stat)
        most = self._figure(
            stored.VALUE if self.key == stored.DIE else stored.TEST_VALUE.of(self.key), stat, value
        )
        passed, (face,) = self._roll(label, 1, min(5, most))
        return passed, tr("{face} against {stat}", face=face, stat=stat)

    def _figure(self, key: Number, label: str, value: Derived) -> int:
        return self.play.figure(key, label, stats.changed(value, self.boons, "Test"), most=12)

    def _roll(self, label: str, dice: int, most: int) -> tuple[bool, list[int]]:
        passed, faces = self._throw(self.key, label, dice, most)
        if not passed and not right(self.boons, "reroll-test"):
            self.boons += firing.fire(self.moment, "test", lambda held: not _is_reroll(held)).taken
        if not passed and (again := right(self.boons, "reroll-test")):
            label = tr("Re-roll for {rule}", rule=again[0].name)
            return self._throw(stored.TEST_AGAIN.of(self.key), label, dice, most)
        return passed, faces

    def _throw(self, key: Dice, label: str, dice: int, most: int) -> tuple[bool, list[int]]:
        row = self.play.roll(key, label, dice, seat=self.piece.seat, detail=tr("{n} or less", n=most))
        self.missed_by = max(0, sum(row.faces) - most)
        passed = not self.missed_by
        row.note = tr("{total} against Ld {n}", total=sum(row.faces), n=most) * (dice > 1)
        row.summary = tr("Passed") if passed else tr("Failed")
        for die in row.dice:
            die.look = "hit" if passed else "miss"
        return passed, row.faces
