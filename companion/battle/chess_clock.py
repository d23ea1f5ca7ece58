"""Each player's time, worked out from the log: it runs for whoever the table is waiting for."""

from companion.battle.battle import Battle
from companion.rules.playing import stored as common
from companion.rules.playing.table import Table

BREAK = 20 * 60  # seconds with no input, after which the clock stops by itself


def allowed(table: Table) -> int:
    """Each player's seconds, or 0 with no clock."""
    minutes = str(table.house_rule(common.CHESS_CLOCK) or "")
    return 60 * int(minutes) if minutes.isdecimal() else 0


class ChessClock:
    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._spent = [0.0, 0.0]
        self._counted: list[object] = []  # the events that `_spent` covers
        self._since = 0.0
        self.running: int | None = None

    def left(self, seat: int) -> int:
        """In seconds, below 0 once the time is up."""
        self._catch_up()
        now = self._lapse(self._battle.clock()) if self.running == seat else 0
        return round(allowed(self._battle.table) - self._spent[seat] - now)

    def _lapse(self, until: float) -> float:
        return max(0, min(BREAK, until - self._since))

    def _catch_up(self) -> None:
        log, known = self._battle.log, len(self._counted)
        if self._counted[-1:] == log[-1:] and known == len(log):
            return
        if known + 1 == len(log) and self._counted[-1:] == log[-2:-1]:
            self._count(log[-1].at, self._battle.table)
        else:
            self._spent, self.running = [0.0, 0.0], None
            tables = self._battle.history()
            next(tables)
            for event, table in zip(log, tables, strict=True):
                self._count(event.at, table)
        self._counted = list(log)

    def _count(self, at: float, table: Table) -> None:
        if self.running is not None:
            self._spent[self.running] += self._lapse(at)
        stopped = table.flag(common.OVER) or table.flag(common.CLOCK_PAUSED) or not allowed(table)
        self._since, self.running = at, None if stopped else self._battle.game.banner(table).acting
