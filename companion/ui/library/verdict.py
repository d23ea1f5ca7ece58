"""The builder's judgement of a force: how it stands against its limits, and what follows from it."""

from PySide6.QtGui import QResizeEvent

from companion.rules.building import limits
from companion.rules.building.force import Force
from companion.rules.building.pack import Pack
from companion.rules.games import game
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.library.widgets import Pane, note, say


class Verdict(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.heading, self.problems, self.facts = note(role="good"), note(role="warning"), note()
        self.heading.setStyleSheet("font-weight: 600;")
        self.hold(self.heading, self.problems, self.facts, spacing=3)

    def judge(self, pack: Pack | None, force: Force) -> None:
        problems = limits.problems(pack, force)
        tallies = limits.tallies(pack, force)
        if problems:
            say(self.heading, tr("Not legal, but it can still be played"), "warning")
        elif tallies:
            say(self.heading, tr("Legal by the limits of its pack"), "good")
        else:
            say(self.heading, tr("No limit is broken, of those that the app knows"), "quiet")
        say(self.problems, "\n".join(problems))
        kept = (
            tr(
                "{name} {count} of {most}", name=tally.name, count=f"{tally.count:g}", most=tally.most
            ).replace(" ", "\N{NO-BREAK SPACE}")
            for tally in tallies
            if tally.count and tally.most and not tally.problem
        )
        say(self.facts, "\n".join(filter(None, (*game(force.game).review(force)[1], " · ".join(kept)))))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """As high as its text, up to a point: the list above has better use for the room."""
        width = self.width() - theme.px(20)
        labels = (each for each in (self.heading, self.problems, self.facts) if each.text())
        wanted = sum(label.heightForWidth(width) + theme.px(3) for label in labels)
        self.setFixedHeight(min(max(theme.px(110), wanted), self.window().height() // 4))
