"""An operative's stats as they are now, each with its reasons."""

from collections.abc import Sequence

from msgspec import Struct

from companion.rules.building.force import Unit, Weapon
from companion.rules.effects.moment import Boon, Moment
from companion.rules.effects.operations import Modify
from companion.rules.effects.standing import INJURY, modified, right, standing
from companion.rules.kill_team import windows
from companion.rules.kill_team.dice import MOST_DAMAGE, MOST_DICE
from companion.rules.kill_team.operative import injured, stat_of
from companion.rules.kill_team.vocabulary import WORDS, moment_of
from companion.rules.playing.derived import Derived, printed
from companion.rules.playing.table import Piece, Table
from companion.rules.words import number_in, tr

INJURED_MOVE = 2
SLOWEST = 4


class Modifiers(Struct, frozen=True):
    """All that changes one operative's stats at one moment."""

    boons: Sequence[Boon] = ()
    injured: bool = False

    def on(self, figure: int, *stats: str, first: Sequence[tuple[str, Modify]] = ()) -> Derived:
        return modified(WORDS, printed(figure), self.boons, *stats, first=first)

    def _injury(self, stat: str, by: int) -> list[tuple[str, Modify]]:
        return [(tr("injured"), Modify(stat, by, group=INJURY))] if self.injured else []

    def apl(self, unit: Unit) -> Derived:
        base = stat_of(unit, "APL", 2)
        return self.on(base, "APL").within(max(0, base - 1), base + 1)

    def hampered(self, stat: str) -> bool:
        return tr("injured") in self.on(4, stat, first=self._injury(stat, 1 if stat == "Hit" else -1)).reasons

    def move(self, unit: Unit, changes: Sequence[tuple[str, Modify]] = ()) -> Derived:
        base = stat_of(unit, "Move", 0)
        return self.on(base, "Move", first=[*self._injury("Move", -INJURED_MOVE), *changes]).within(
            min(base, SLOWEST), 99
        )

    def save(self, unit: Unit) -> Derived:
        return self.on(stat_of(unit, "Save", 6), "Save").within(2, 6)

    def atk(self, weapon: Weapon) -> Derived:
        return self.on(number_in(weapon.stats.get("Atk", "")) or 0, "Atk").within(0, MOST_DICE)

    def hit(self, weapon: Weapon, assists: int = 0) -> Derived:
        first = self._injury("Hit", 1) + [(tr("assisted"), Modify("Hit", -assists))] * bool(assists)
        return self.on(number_in(weapon.stats.get("Hit", "")) or 6, "Hit", first=first).within(2, 6)

    def dmg(self, weapon: Weapon) -> tuple[Derived, Derived]:
        normal, slash, critical = weapon.stats.get("Dmg", "").partition("/")
        first, second = (number_in(text) or 0 for text in (normal, critical if slash else normal))
        return (
            self.on(first, "Dmg", "Normal Dmg").within(0, MOST_DAMAGE),
            self.on(second, "Dmg", "Critical Dmg").within(0, MOST_DAMAGE),
        )


def modifiers(moment: Moment, topic: str) -> Modifiers:
    assert moment.subject
    own = [boon for boon in standing(moment, topic) if getattr(boon.op, "on", "subject") == "subject"]
    return Modifiers(own, injured(moment.subject.piece))


def apl(table: Table, piece: Piece) -> Derived:
    return modifiers(moment_of(table, piece), windows.APL).apl(piece.unit)


def on_card(table: Table, piece: Piece, weapon: Weapon | None = None, role: str = "") -> Modifiers:
    """What holds against any enemy."""
    return modifiers(Moment(WORDS, table, WORDS.armed(table, piece, weapon, role)), windows.ATTACK)


def has_right(table: Table, piece: Piece, name: str) -> str:
    """The name of the rule that gives it."""
    found = right(standing(moment_of(table, piece), WORDS.rights[name].topic), name)
    return found[0].name if found else ""
