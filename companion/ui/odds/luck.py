"""Luck, on the closing screen: damage dealt against damage expected."""

from functools import partial

from companion.battle.battle import Battle
from companion.odds.tables import LuckLines, luck_lines
from companion.rules.words import plural, tr
from companion.ui import theme
from companion.ui.charts import Key, LineChart
from companion.ui.odds.background import Background


class LuckChart(LineChart):
    def __init__(self, battle: Battle) -> None:
        self.remarks = [tr("Working it out…")]
        super().__init__(tr("Luck"), tr("Attack"), tr("Damage so far"))
        self._players = battle.header.players
        self.background = Background(self)
        self.background.ask(partial(luck_lines, battle.game.id, list(battle.log)), self._show, self._refuse)

    def draw(self) -> None:
        super().draw()
        (left, right), (_, top) = self.plot.viewRange()
        self.write(
            "\n".join(self.remarks), left + (right - left) * 0.01, top, (0, 0), theme.colours().text, 14
        )

    def _show(self, luck: LuckLines) -> None:
        lines = []
        self.remarks = []
        for seat, player in enumerate(self._players if len(luck.dealt[0]) > 1 else ()):
            dealt, expected = luck.dealt[seat], luck.expected[seat]
            lines.append((Key(player, seat, "dashed" if seat else "solid"), dealt))
            lines.append(
                (
                    Key(tr("{player}, expected", player=player), seat, "dash-dot" if seat else "dotted"),
                    expected,
                )
            )
            text = tr(
                "{player}: {n:g} dealt, {mean:.1f} expected", player=player, n=dealt[-1], mean=expected[-1]
            )
            self.remarks.append(text)
        if luck.skipped:
            self.remarks.append(plural(luck.skipped, "{n} attack is left out.", "{n} attacks are left out."))
        self.remarks = self.remarks or [tr("No attack was made.")]
        self.show_lines(lines)

    def _refuse(self, why: str) -> None:
        self.remarks = [why]
        self.redraw()
