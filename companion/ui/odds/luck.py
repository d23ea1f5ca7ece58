"""Luck, on the closing screen: damage dealt against damage expected."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from companion.battle.battle import Battle
from companion.odds.tables import LuckLines, luck_lines
from companion.rules.words import plural, tr
from companion.ui import forms
from companion.ui.charts import Key, LineChart
from companion.ui.odds.background import Background


class _OwnLuck(LineChart):
    """One player's, with the gap between the two lines shaded."""

    def __init__(self, player: str) -> None:
        self.remark = tr("Working it out…")
        super().__init__(tr("{player}'s luck", player=player), tr("Attack"), tr("Damage"))

    def draw(self) -> None:
        super().draw()
        if self.curves:
            self.plot.addItem(pg.FillBetweenItem(*self.curves, brush=f"{self.keys[0].colour}38"))
        (left, _), (_, top) = self.plot.viewRange()
        self.write(self.remark, left, top, (0, 0.1), size=15)


class LuckChart(QWidget):
    def __init__(self, battle: Battle) -> None:
        super().__init__()
        self.charts = [_OwnLuck(player) for player in battle.header.players]
        self.setLayout(forms.row(*self.charts))
        self.setAccessibleName(tr("Luck"))
        self.background = Background(self)
        self.background.ask(partial(luck_lines, battle.game.id, list(battle.log)), self._show, self._say)

    def _show(self, luck: LuckLines) -> None:
        skipped = [plural(luck.skipped, "{n} attack is left out.", "{n} attacks are left out.")] * bool(
            luck.skipped
        )
        if len(luck.dealt[0]) == 1:
            self._say("".join(skipped) or tr("No attack was made."))
            return
        most = max(line[-1] for line in (*luck.dealt, *luck.expected))
        for seat, chart in enumerate(self.charts):
            dealt, expected = luck.dealt[seat], luck.expected[seat]
            totals = tr("{n:g} dealt, {mean:.1f} expected", n=dealt[-1], mean=expected[-1])
            chart.remark = "\n".join((totals, *skipped))
            keys = Key(tr("Dealt"), seat, player=True), Key(tr("Expected"), seat, "dotted", player=True)
            chart.show_lines([(keys[0], dealt), (keys[1], expected)], most)

    def _say(self, remark: str) -> None:
        for chart in self.charts:
            chart.remark = remark
            chart.redraw()
