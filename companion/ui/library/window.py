"""The library's window: which of its pages shows, and what its buttons do."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QStackedWidget, QWidget

from companion.forces import backup, blanks
from companion.forces.index import Entry
from companion.forces.library import Library
from companion.forces.packs import pack_toml
from companion.rules.building.force import Force
from companion.rules.building.pack import Pack
from companion.rules.building.recruit import catalogue, force_of
from companion.rules.words import plural, slug, tr
from companion.storage.files import write_bytes
from companion.ui import forms
from companion.ui.choosing import choose_source, choose_target
from companion.ui.fitting import fit
from companion.ui.library import dialogs
from companion.ui.library.browser import Browser
from companion.ui.library.builder import Builder
from companion.ui.library.draft import Draft, Workbench
from companion.ui.library.force_editor import ForceEditor
from companion.ui.library.pack_editor import PackEditor
from companion.ui.library.unlocking import Unlocking
from companion.ui.library.widgets import ENTER


class LibraryWindow(forms.Dialog):
    changed = Signal()  # something in the library may be different

    def __init__(self, parent: QWidget | None, library: Library) -> None:
        super().__init__(parent, tr("Forces and cards"))
        self.library = library
        self._only_building = False
        self._warned: object = None  # the unsaved work that the player was last told of
        does: dict[str, Callable[[], object]] = {
            "new-force": self._choose_pack,
            "new-pack": lambda: dialogs.name_pack(self, self.browser.game, self._write_pack).open(),
            "import": self._import,
            "community": self._community,
            "back-up": self._back_up,
            "restore": lambda: choose_source(
                self, tr("Restore the library"), tr("Backups (*.zip)"), self.restore
            ),
            "deleted": lambda: self._over(dialogs.deleted(self, library)),
            "close": self.close,
            "edit": partial(self._unlocked, self._edit),
            "build": lambda: self.build(self._pack_id),
            "copy": partial(self._unlocked, self._copy),
            "print": partial(self._unlocked, self._print_entry),
            "export": self._export,
            "corrections": lambda: self._over(dialogs.corrections(self, library, self._pack_id)),
            "delete": self._delete,
        }
        self.browser = Browser(library, {name: partial(self._run, each) for name, each in does.items()})
        self._stack = QStackedWidget()
        self._stack.addWidget(self.browser)
        self.setLayout(forms.column(self._stack))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setAcceptDrops(True)
        fit(self, 1350, 720)
        self.browser.setFocus()

    @property
    def page(self) -> QWidget:
        return self._stack.currentWidget() or self.browser

    def new_force(self, game: str) -> None:
        """Straight to the builder, and closing with it."""
        self._only_building = True
        picker = dialogs.choose_pack(self, self.library, game, self.build)
        picker.rejected.connect(self.reject)
        picker.open()

    def correct(self, made: Pack | Force, unit_id: str) -> None:
        """Straight to the editor of one unit or datacard, and closing with it."""
        self._only_building = True
        if isinstance(made, Pack):
            self._open_editor(made.id, unit_id)
            return
        draft = Draft(self.library.force(made.id), self.library.save_force)
        page = ForceEditor(draft, unit_id)
        draft.setParent(page)
        self._push(page)

    def _run(self, command: Callable[[], object]) -> None:
        self.browser.notice.clear()
        with forms.telling(self):
            command()

    def _refresh(self, kind: str = "", entry_id: str = "") -> None:
        self.browser.refresh(kind, entry_id)
        self.changed.emit()

    def _over(self, dialog: forms.Dialog) -> None:
        dialog.finished.connect(lambda: self._refresh())
        dialog.open()

    @property
    def _entry(self) -> Entry:
        assert self.browser.entry
        return self.browser.entry

    @property
    def _pack_id(self) -> str:
        return self._entry.id.partition("/")[0]

    # Pages

    def _push(self, page: Workbench[Any]) -> None:
        page.left.connect(self._back)
        self._stack.addWidget(page)
        self._stack.setCurrentWidget(page)
        page.setFocus()

    def _saved(self) -> bool:
        """Work that cannot be saved is given up only at the second asking."""
        page = self.page
        if not isinstance(page, Workbench) or page.draft.save() or self._warned is page.draft.value:
            return True
        self._warned = page.draft.value
        text = tr("Your last changes are not saved. {why}\n\nMend that, or leave again to give them up.")
        forms.tell(self, text.format(why=page.draft.problem))
        return False

    def _back(self) -> None:
        page = self.page
        assert isinstance(page, Workbench)
        # An editor over the builder shares its draft, which is saved on leaving that.
        if self._stack.count() == 2 and not self._saved():
            return
        self._stack.removeWidget(page)
        page.retire()
        if page.draft.notice and not isinstance(page, ForceEditor):
            self.browser.notice.setText(page.draft.notice)
        self._stack.setCurrentIndex(self._stack.count() - 1)
        if isinstance(below := self.page, Builder):
            below.restore()
        elif self._only_building:
            self.accept()
        elif self._entry_is_in(page.draft.value.id):
            self._refresh()
        else:
            self._refresh("force" if isinstance(page, Builder) else "pack", page.draft.value.id)
        self.page.setFocus()

    def _entry_is_in(self, pack_id: str) -> bool:
        entry = self.browser.entry
        return bool(entry and entry.kind == "datacard" and self._pack_id == pack_id)

    def _choose_pack(self) -> None:
        dialogs.choose_pack(self, self.library, self.browser.game, self.build).open()

    def build(self, pack_id: str) -> None:
        pack = self.library.pack(pack_id)
        name = self.library.free_name(tr("My {pack}", pack=pack.name))
        self._open_builder(force_of(pack, self.library.new_id(pack.name), name))

    def _open_builder(self, force: Force) -> None:
        draft = Draft(force, self.library.save_force)
        page = Builder(self.library, draft)
        draft.setParent(page)
        page.edit_unit.connect(lambda unit_id: self._push(ForceEditor(draft, unit_id)))
        page.print_wanted.connect(self._print)
        self._push(page)

    def _open_editor(self, pack_id: str, card_id: str = "") -> PackEditor:
        draft = Draft(self.library.pack(pack_id), self.library.save_pack)
        page = PackEditor(draft, self.library.is_own(pack_id), card_id)
        draft.setParent(page)
        self._push(page)
        return page

    def _write_pack(self, game: str, name: str) -> None:
        pack = blanks.blank_pack(self.library.new_id(name), game, name, time.strftime("%Y-%m-%d"))
        self.library.save_pack(replace(pack, datacards=(blanks.blank_datacard(pack),)))
        self._open_editor(pack.id).start_typing()

    # The selected entry

    def _unlocked(self, command: Callable[[], object]) -> None:
        if lock := self.browser.lock_of(self._entry):
            Unlocking(self, self._entry.name, lock, partial(self._run, command)).open()
        else:
            command()

    def _edit(self) -> None:
        entry = self._entry
        if entry.kind != "force":
            self._open_editor(*entry.id.split("/", 1))
        else:
            self._open_builder(self._copy_of(entry) if "/" in entry.id else self.library.force(entry.id))

    def _copy_of(self, entry: Entry) -> Force:
        name = self.library.free_name(entry.name)
        return replace(self.library.force(entry.id), id=self.library.new_id(entry.name), name=name)

    def _copy(self) -> None:
        self.library.save_force(force := self._copy_of(self._entry))
        self._refresh("force", force.id)

    def _delete(self) -> None:
        if path := self.browser.damaged:
            self.library.delete_file(path, name := path.name)
        else:
            name = self._entry.name
            self.library.delete(self._entry)
        self._refresh()
        self.browser.notice.setText(tr("{name} is now under Deleted, and can be brought back.", name=name))

    def _print_entry(self) -> None:
        entry = self._entry
        if entry.kind == "force":
            self._print(self.library.force(entry.id), False)
            return
        force, card_id = catalogue(self.library.pack(self._pack_id)), entry.id.partition("/")[2]
        # A pack's datacards are no secret, whichever of them may hide.
        units = tuple(replace(unit, hidden=False) for unit in force.units if card_id in ("", unit.id))
        self._print(replace(force, units=units), False)

    def _print(self, force: Force, owner_copy: bool) -> None:
        from companion.ui.printing.window import PrintWindow

        with forms.telling(self):
            PrintWindow(self, self.library, force, owner_copy=owner_copy).open()

    def _export(self) -> None:
        pack = self.library.pack(self._pack_id)

        def write(path: Path) -> None:
            write_bytes(path, pack_toml(pack))
            self.browser.notice.setText(tr("{name} is in {path}.", name=pack.name, path=path))

        choose_target(self, tr("Export the pack"), f"{slug(pack.name) or 'pack'}.toml", write)

    # The whole library

    def _import(self) -> None:
        from companion.ui.importing.flow import choose_files

        choose_files(self, self.library, self._refresh)

    def _community(self) -> None:
        from companion.ui.importing.community import CommunityDialog

        CommunityDialog(self, self.library, self._refresh).open()

    def _back_up(self) -> None:
        def write(path: Path) -> None:
            count = backup.back_up(self.library.folder, path)
            self.browser.notice.setText(
                plural(
                    count, "One file is backed up in {path}.", "{n} files are backed up in {path}.", path=path
                )
            )

        choose_target(self, tr("Back up the library"), f"library-{time.strftime('%Y-%m-%d')}.zip", write)

    def restore(self, path: Path) -> None:
        count = backup.restore(self.library.folder, path)
        self._refresh()
        done = plural(count, "One file is restored.", "{n} files are restored.")
        kept = tr("Whatever was replaced is under Deleted.")
        self.browser.notice.setText(f"{done} {kept}" if count else tr("The library has all of that already."))

    # Events

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.page is not self.browser:
            self._back()
        elif event.key() in ENTER:
            if isinstance(focus := self.focusWidget(), QAbstractButton):
                focus.click()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._saved():
            self.changed.emit()
            super().closeEvent(event)
        else:
            event.ignore()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.page is self.browser and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        from companion.ui.importing.flow import import_files

        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        import_files(self, self.library, paths, self._refresh)
