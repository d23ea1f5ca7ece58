"""The builder's controls for one unit: its nickname, photo, size and choices."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QBuffer, Qt, Signal
from PySide6.QtGui import QIcon, QImageReader
from PySide6.QtWidgets import QWidget

from companion.forces.library import Library
from companion.rules.building.force import Unit
from companion.rules.building.pack import Pack
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.files import check_not_held
from companion.ui import forms, theme
from companion.ui.choosing import choose_source
from companion.ui.library.loadout import Loadout
from companion.ui.library.widgets import button, line, note, say, shares

_PHOTO_SIDE = 900  # pixels: enough to print a tarot card's picture


class UnitPanel(QWidget):
    changed = Signal(object)  # the unit
    edit_wanted = Signal()

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self._name, self._secret = note(role="heading"), note()
        self._nickname = line(
            tr("Nickname"), "", lambda text: self._change(nickname=text.strip()), tr("Nickname")
        )
        self._nickname.setMaxLength(60)
        self.loadout = Loadout()
        self.loadout.changed.connect(self.changed)
        self._photo = button("", self._switch_photo)
        edit = button(tr("Edit stats"), self.edit_wanted.emit, "pencil")
        tools = shares((edit, 1), (self._photo, 1), spacing=4)
        self.setLayout(forms.column(self._name, self._nickname, self._secret, self.loadout, tools))

    @property
    def value(self) -> Unit:
        return self.loadout.unit

    def show_unit(self, pack: Pack | None, unit: Unit) -> None:
        self._name.setText(unit.name)
        self._nickname.setText(unit.nickname)
        secret = tr("It starts the battle in your envelope. Saved forces are not protected.")
        say(self._secret, secret if unit.hidden else "")
        self.loadout.show_unit(pack, unit)
        self._show_photo()

    def _change(self, **fields: str) -> None:
        self.loadout.unit = replace(self.value, **fields)
        self._show_photo()
        self.changed.emit(self.value)

    def _show_photo(self) -> None:
        photo = self.value.photo
        text = tr("No photo") if photo else tr("Photo…")
        self._photo.setText(text)
        self._photo.setAccessibleName(text)
        self._photo.setIcon(QIcon(str(self._library.photo(photo))) if photo else theme.icon("image"))

    def _switch_photo(self) -> None:
        if self.value.photo:
            self._change(photo="")
        else:
            kinds = tr("Pictures (*.jpg *.jpeg *.png *.webp *.bmp)")
            choose_source(self, tr("A photo for the printed card"), kinds, self.take_photo)

    def take_photo(self, path: Path) -> None:
        check_not_held(path)
        reader = QImageReader(str(path))
        reader.setAutoTransform(True)
        reader.setDecideFormatFromContent(True)
        if (size := reader.size()).isValid() and max(size.width(), size.height()) > _PHOTO_SIDE:
            reader.setScaledSize(size.scaled(_PHOTO_SIDE, _PHOTO_SIDE, Qt.AspectRatioMode.KeepAspectRatio))
        if (picture := reader.read()).isNull():
            raise CompanionError(tr("{name} is not a picture that the app can read.", name=path.name))
        buffer, kind = QBuffer(), "png" if picture.hasAlphaChannel() else "jpg"
        picture.save(buffer, kind)  # type: ignore[call-overload]  # the stub asks for bytes, which fail
        self._change(photo=self._library.add_photo(bytes(buffer.data().data()), f".{kind}"))
