"""An import's report: a list of what came in, and for each what to check before all else."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from html import escape
from itertools import starmap

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtWidgets import QListWidget, QPushButton, QTextBrowser, QWidget

from companion.forces.importers.report import Doubt, Reading, Report
from companion.rules.games import GAMES
from companion.rules.words import listed, plural, tr
from companion.ui import theme
from companion.ui.forms import column, row

Section = tuple[str, str, Sequence[str]]  # heading, colour, and lines of HTML


def headline(report: Report) -> str:
    made = [each for each in report.readings if each.pack or each.force] or list(report.readings)
    if len(made) == 1:
        return tr("Imported {what}", what=made[0].name)
    counts = (
        plural(len(report.packs), "{n} faction", "{n} factions") if report.packs else "",
        plural(len(report.forces), "{n} force", "{n} forces") if report.forces else "",
    )
    return tr("Imported {what}", what=listed(filter(None, counts)) or tr("{n} files", n=len(made)))


class ReportView(QWidget):
    to_correct = Signal(object, str)  # a pack or a force, and the id of one of its datacards or units
    to_update = Signal(object)  # a reading whose figures the built-in team is to take

    def __init__(self, report: Report) -> None:
        super().__init__()
        self._report = report
        self.entries = QListWidget()
        self.entries.setAccessibleName(tr("What was imported"))
        self.entries.setFixedWidth(theme.px(250))
        self.entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page = QTextBrowser(openLinks=False)
        self.page.anchorClicked.connect(self._follow)
        self._links: list[Callable[[], object]] = []
        self.page.setAccessibleName(tr("Report"))
        self.page.document().setDocumentMargin(theme.px(14))
        self.page.setStyleSheet(
            f"border: 0; border-radius: {theme.px(10)}px; background: {theme.colours().panel}"
        )
        self.secrets = QPushButton(tr("Show hidden models and points"))
        self.secrets.setCheckable(True)
        self.secrets.setAutoDefault(False)
        self.secrets.toggled.connect(self._show)

        several = len(report.readings) > 1
        self._pages: list[Reading | None] = [None] if several else []
        self._pages += sorted(report.readings, key=lambda each: not (each.pack or each.force))
        for reading in self._pages:
            self.entries.addItem(reading.name if reading else tr("Overview"))
        self.setLayout(row(self.entries, column(self.page, row(self.secrets, None)), spacing=12))
        self.entries.setVisible(several)
        self.entries.currentRowChanged.connect(self._turn)
        self.entries.setCurrentRow(0)

    def _turn(self) -> None:
        self.secrets.setChecked(False)
        self._show()

    def _show(self) -> None:
        reading = self._pages[self.entries.currentRow()]
        self.secrets.setVisible(reading is not None and reading.private is not None)
        self._links.clear()
        whole = reading is None or len(self._pages) == 1
        sections = [*self._first(reading, whole), *(self._about(reading) if reading else self._overview())]
        if whole and (others := self._report.passed_over):
            sections.append(
                (tr("Passed over, as no army data"), theme.colours().quiet, _plain([", ".join(others)]))
            )
        self.page.setHtml("".join(_html(*section) for section in sections if section[2]))

    def _first(self, reading: Reading | None, whole: bool) -> Iterator[Section]:
        """What needs the player's eye."""
        report, colours = self._report, theme.colours()
        if reading and self.secrets.isChecked():
            yield tr("For its owner's eyes"), colours.private, _plain(reading.private or ())
        if whole:
            yield tr("Not imported"), colours.bad, _plain(report.refused)
        lines = [self._doubt(reading, doubt) for doubt in reading.doubts] if reading else self._doubted()
        if reading and self._links:
            lines.append(
                f'<span style="color:{colours.quiet}">{escape(tr("Click a name to correct it."))}</span>'
            )
        yield tr("Check before you play"), colours.warning, lines
        if reading and reading.updates:
            taking = self._link(
                tr("Take these figures for the built-in team"), partial(self.to_update.emit, reading)
            )
            lines = [*_plain(each.told for each in reading.updates), taking]
            yield tr("Different from the built-in team"), colours.warning, lines
        if whole:
            yield tr("In your library"), colours.accent_text, _plain(report.notes)

    def _doubt(self, reading: Reading, doubt: Doubt) -> str:
        def linked(text: str, unit: str) -> str:
            if not (unit_id := reading.unit_called(unit)):
                return escape(text)
            return self._link(text, partial(self.to_correct.emit, reading.pack or reading.force, unit_id))

        return escape(doubt.sentence).replace("{names}", ", ".join(starmap(linked, doubt.names.items())))

    def _doubted(self) -> list[str]:
        """The overview's: a link to each page that has something to check."""
        links = [
            self._link(each.name, partial(self.entries.setCurrentRow, place))
            for place, each in enumerate(self._pages)
            if each and (each.doubts or each.updates)
        ]
        return [", ".join(links)] if links else []

    def _link(self, text: str, follow: Callable[[], object]) -> str:
        self._links.append(follow)
        style = f"color:{theme.colours().accent_text}"
        return f'<a href="#{len(self._links) - 1}" style="{style}">{escape(text)}</a>'

    def _follow(self, link: QUrl) -> None:
        self._links[int(link.fragment())]()

    def _about(self, reading: Reading) -> Iterator[Section]:
        colours = theme.colours()
        source = tr("{game}, from {file}", game=GAMES[reading.game].name, file=reading.file)
        yield tr("Guessed"), colours.accent_text, _plain(reading.guessed)
        yield tr("Read"), colours.good, _plain((f"{reading.name}: {reading.summary}", source))
        yield tr("Not understood"), colours.quiet, _plain(reading.not_understood)

    def _overview(self) -> Iterator[Section]:
        for game in dict.fromkeys(each.game for each in self._report.readings):
            lines = [f"{each.name}: {each.summary}" for each in self._pages if each and each.game == game]
            yield tr("Read for {game}", game=GAMES[game].name), theme.colours().good, _plain(lines)


def _plain(lines: Iterable[str]) -> list[str]:
    return [escape(line) for line in lines]


def _html(heading: str, colour: str, lines: Sequence[str]) -> str:
    style = f"color:{colour}; font-size:{theme.px(20)}px; font-weight:600; margin:{theme.px(10)}px 0 0 0"
    body = "".join(f'<p style="margin:{theme.px(5)}px 0">{line}</p>' for line in lines)
    return f'<p style="{style}">{escape(heading)}</p>{body}'
