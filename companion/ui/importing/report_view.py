"""An import's report: a list of what came in, and for each what was read, guessed and not understood."""

from collections.abc import Iterator, Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QPushButton, QTextEdit, QWidget

from companion.forces.importers.report import Reading, Report
from companion.rules.games import GAMES
from companion.rules.words import listed, plural, tr
from companion.ui import theme
from companion.ui.forms import column, row

Section = tuple[str, str, Sequence[str]]  # heading, colour and lines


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
    def __init__(self, report: Report) -> None:
        super().__init__()
        self._report = report
        self.entries = QListWidget()
        self.entries.setAccessibleName(tr("What was imported"))
        self.entries.setFixedWidth(theme.px(250))
        self.entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page = QTextEdit(readOnly=True, tabChangesFocus=True)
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
        sections = [*self._about(reading)] if reading else []
        if not reading or len(self._pages) == 1:
            sections += self._overview(listing=reading is None)
        self.page.setHtml("".join(_html(*section) for section in sections if section[2]))

    def _about(self, reading: Reading) -> Iterator[Section]:
        colours = theme.colours()
        if self.secrets.isChecked():
            yield tr("For its owner's eyes"), colours.private, reading.private or ()
        yield tr("Check before you play"), colours.warning, [*map(str, reading.doubts)]
        source = tr("{game}, from {file}", game=GAMES[reading.game].name, file=reading.file)
        yield tr("Read"), colours.good, (f"{reading.name}: {reading.summary}", source)
        yield tr("Guessed"), colours.accent_text, reading.guessed
        yield tr("Not understood"), colours.warning, reading.not_understood

    def _overview(self, listing: bool) -> Iterator[Section]:
        report, colours = self._report, theme.colours()
        yield tr("Not imported"), colours.bad, report.refused
        yield tr("In your library"), colours.accent_text, report.notes
        if listing:
            for game in dict.fromkeys(each.game for each in report.readings):
                lines = [f"{each.name}: {each.summary}" for each in self._pages if each and each.game == game]
                yield tr("Read for {game}", game=GAMES[game].name), colours.good, lines
        if report.passed_over:
            yield tr("Passed over, as no army data"), colours.quiet, [", ".join(report.passed_over)]


def _html(heading: str, colour: str, lines: Sequence[str]) -> str:
    style = f"color:{colour}; font-size:{theme.px(20)}px; font-weight:600; margin:{theme.px(10)}px 0 0 0"
    body = "".join(f'<p style="margin:{theme.px(5)}px 0">{escape(line)}</p>' for line in lines)
    return f'<p style="{style}">{escape(heading)}</p>{body}'
