"""What attacks are aimed at."""

from collections.abc import Sequence

from msgspec import Struct

from companion.rules.playing.names import Choice
from companion.rules.playing.play import Play
from companion.rules.ranked import stored
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.troops import CHAMPION
from companion.rules.showing.panel import Option
from companion.rules.words import tr


class Target(Struct, frozen=True):
    """A unit, a character, or a unit's champion or war machine."""

    unit: Regiment
    part: str = ""

    @property
    def id(self) -> str:
        return f"{self.unit.id}:{self.part}" if self.part else self.unit.id

    @property
    def name(self) -> str:
        line = self.unit.troop.lines.get(self.part)
        what = line.name if line else tr("Champion")
        return tr("{what} of {unit}", what=what, unit=self.unit.name) if self.part else self.unit.name

    @property
    def wounds_left(self) -> int:
        return self.unit.wounds_left(self.part)


def targets_in(unit: Regiment) -> list[Target]:
    """The unit itself first."""
    parts = [CHAMPION] if CHAMPION in unit.command and unit.troopers else []
    parts += unit.apart
    return [Target(unit), *(Target(each) for each in unit.in_front), *(Target(unit, part) for part in parts)]


def choose_target(play: Play, key: Choice, among: Sequence[Target]) -> Target:
    chosen = play.select(key, tr("At"), [Option(each.id, each.name) for each in among], hotkey="T")
    return next(each for each in among if each.id == chosen)


def pick_enemy(
    play: Play, unit: Regiment, title: str, question: str, joined: bool = False
) -> Regiment | None:
    """Ask whom an attack is on. Characters inside units are on offer only if `joined`."""
    absent = {stored.FATE} if joined else {stored.FATE, stored.JOINED}
    enemies = [piece for piece in play.table.pieces(1 - unit.seat) if absent.isdisjoint(piece.marks)]
    if unit.gone or not enemies:
        play.say(tr("{unit} has nobody to attack.", unit=unit.name))
        return None
    play.section(title, unit=unit.piece)
    enemy = Regiment(play.table, play.pick(stored.TARGET, question, enemies))
    play.sections.pop()
    return enemy
