"""From files that were chosen or dropped to the report."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QProgressBar, QSizePolicy, QWidget

from companion.forces.importers.report import Reading, Report
from companion.forces.importers.updates import updated
from companion.forces.library import Library
from companion.rules.building.force import Force
from companion.rules.building.pack import Pack
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.fitting import fit
from companion.ui.forms import Dialog, button, column, label, row, tell, telling
from companion.ui.importing.job import Job, Work
from companion.ui.importing.report_view import ReportView, headline

_KINDS = "*.ros *.rosz *.cat *.catz *.gst *.gstz *.json *.zip *.toml *.txt"


def choose_files(parent: QWidget, library: Library, done: Callable[[], object]) -> QFileDialog:
    kinds = tr("Rosters, catalogues and packs ({kinds});;All files (*)", kinds=_KINDS)
    dialog = QFileDialog(parent, tr("Import"), str(Path.home()), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.accepted.connect(lambda: import_files(parent, library, [*map(Path, dialog.selectedFiles())], done))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    return dialog


def import_files(
    parent: QWidget, library: Library, paths: Sequence[Path], done: Callable[[], object]
) -> "ImportDialog":
    """`done` is called once the library has changed."""
    dialog = ImportDialog(parent, library, tr("Import"), done)
    dialog.start(tr("Importing"), lambda work: work.bring_in(paths))
    dialog.open()
    return dialog


class ImportDialog(Dialog):
    """Progress, and then the report or why there is none."""

    def __init__(
        self, parent: QWidget | None, library: Library, title: str, done: Callable[[], object]
    ) -> None:
        super().__init__(parent, title)
        self._library = library
        self._done = done
        self._job: Job | None = None
        self.report: Report | None = None
        self.view: ReportView | None = None
        self.heading = label(title, "title")
        self.status = label(role="quiet")
        for line in (self.heading, self.status):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.problem = label(role="warning", wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.bar.setFixedHeight(theme.px(10))
        colours = theme.colours()
        self.bar.setStyleSheet(
            f"QProgressBar {{ background: {colours.raised}; border: 0; border-radius: 4px }}"
            f"QProgressBar::chunk {{ background: {colours.accent}; border-radius: 4px }}"
        )
        self.leave = button(tr("Close"), self.reject)
        self.body, self.buttons = column(), row(None, self.leave)
        parts = (self.heading, self.body, self.bar, self.status, self.problem, self.buttons)
        self.setLayout(column(*parts, spacing=12, margin=20))
        self.setMinimumWidth(theme.px(640))
        self._set_busy(False)

    @property
    def busy(self) -> bool:
        return self._job is not None and self._job.running

    def start(self, heading: str, task: Callable[[Work], Report]) -> None:
        self.heading.setText(heading)
        self._job = Job(self, self._library, task)
        self._job.moved.connect(self._moved)
        self._job.succeeded.connect(self._succeeded)
        self._job.failed.connect(self._failed)
        self._moved(0, 0, "")
        self._set_busy(True)

    def reject(self) -> None:
        if not (self._job and self.busy) or self._job.cancel():
            super().reject()

    def _set_busy(self, busy: bool) -> None:
        self.bar.setVisible(busy)
        self.status.setVisible(busy)
        self.problem.hide()
        self.leave.setText(tr("Cancel") if busy else tr("Close"))
        self.leave.setAccessibleName(self.leave.text())

    def _moved(self, done: int, total: int, text: str) -> None:
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.status.setText(text)

    def _succeeded(self, report: Report) -> None:
        self._set_busy(False)
        self.report, self.view = report, ReportView(report)
        self.heading.setText(headline(report))
        self.view.to_correct.connect(self._correct)
        self.view.to_update.connect(self._update)
        self.body.addWidget(self.view, 1)
        self.leave.setDefault(True)
        self.leave.setFocus()
        fit(self, 960 if len(report.readings) > 1 else 760, 600)
        self._done()

    def _update(self, reading: Reading) -> None:
        """As corrections, which can be taken back."""
        with telling(self):
            self._library.save_pack(updated(self._library.pack(reading.shipped), list(reading.updates)))
            tell(self, tr("The built-in {team} has these figures now, as corrections.", team=reading.name))

    def _correct(self, made: Pack | Force, unit_id: str) -> None:
        from companion.ui.library.window import LibraryWindow

        with telling(self):
            editor = LibraryWindow(self, self._library)
            editor.correct(made, unit_id)
            editor.finished.connect(lambda: self._done())
            editor.open()

    def _failed(self, why: str) -> None:
        self._set_busy(False)
        self.heading.setText(tr("Nothing was imported"))
        self.problem.setText(why if len(why) < 1200 else f"{why[:600]} … {why[-500:]}")
        self.problem.show()
        self.leave.setFocus()
        self.adjustSize()
