"""Get community data: choose a game, download its catalogues and import them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from companion.forces.community import REPOSITORIES, SECTION, Addresses, Repository, download
from companion.forces.importers.bounds import MEGABYTE
from companion.forces.importers.report import Report
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.settings import Settings
from companion.ui import theme
from companion.ui.fitting import fit
from companion.ui.forms import button, column, label, row
from companion.ui.importing.flow import ImportDialog
from companion.ui.importing.job import Work


class CommunityDialog(ImportDialog):
    def __init__(self, parent: QWidget | None, library: Library, done: Callable[[], object] = tuple) -> None:
        super().__init__(parent, library, tr("Get community data"), done)
        self._settings = Settings(library.home)
        self.games = QListWidget()
        self.games.setAccessibleName(tr("Game"))
        self.games.addItems([each.name for each in REPOSITORIES])
        self.games.setFixedHeight(theme.px(29) * len(REPOSITORIES) + theme.px(6))
        self.address = QLineEdit()
        self.address.setAccessibleName(tr("Address"))
        self.credit = label(role="quiet")
        about = tr(
            "Players keep these catalogues up to date, and the app ships none of them. "
            "This download is the only time that it uses the network."
        )
        self.form = QWidget()
        where = row(label(tr("Address")), self.address)
        self.form.setLayout(column(label(about, wrap=True), self.games, where, self.credit, spacing=10))
        self.body.addWidget(self.form)
        self.get = button(tr("Download"), self._download, "cloud-download", primary=True)
        self.get.setDefault(True)
        self.buttons.addWidget(self.get)
        self.games.currentRowChanged.connect(self._chosen)
        self.games.setCurrentRow(0)
        self.games.setFocus()
        fit(self, 720, 430)

    @property
    def _repository(self) -> Repository:
        return REPOSITORIES[self.games.currentRow()]

    def _chosen(self) -> None:
        repository = self._repository
        self.address.setPlaceholderText(repository.address)
        self.address.setText(self._settings.get(SECTION, Addresses).of(repository))
        self.address.setCursorPosition(0)
        self.credit.setText(tr("By {credit} and contributors.", credit=repository.credit))

    def _download(self) -> None:
        repository = self._repository
        address = self.address.text().strip() or repository.address
        saved = self._settings.get(SECTION, Addresses)
        if address != saved.of(repository):
            changed = saved.addresses | {repository.id: "" if address == repository.address else address}
            # Settings that cannot be written are no reason not to download.
            with suppress(CompanionError):
                self._settings.put(SECTION, Addresses(changed))
        self._offer(False)
        self.start(tr("Getting {name}", name=repository.name), partial(_fetch, address, repository.id))
        self.leave.setFocus()

    def _offer(self, on: bool) -> None:
        self.form.setEnabled(on)
        self.get.setEnabled(on)

    def _succeeded(self, report: Report) -> None:
        self.form.hide()
        self.get.hide()
        super()._succeeded(report)

    def _failed(self, why: str) -> None:
        super()._failed(why)
        self._offer(True)
        self.get.setFocus()


def _fetch(address: str, name: str, work: Work) -> Report:
    def arrived(done: int, total: int) -> None:
        text = tr("Downloading: {done:.1f} of {total:.1f} MB") if total else tr("Downloading: {done:.1f} MB")
        work.progress(done, total, text.format(done=done / MEGABYTE, total=total / MEGABYTE))

    work.progress(0, 0, tr("Connecting"))
    with TemporaryDirectory(prefix="companion-") as folder:
        archive = Path(folder, f"{name}.zip")
        download(address, archive, arrived)
        return work.bring_in([archive], published=True)
