"""Drawing pages as pictures, which takes long enough to want a count and a way out."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from companion.cards.output import png
from companion.cards.pages import Page
from companion.rules.words import tr
from companion.ui import forms, theme


class Drawing(forms.Dialog):
    """It is accepted once `pictures` has one for every page."""

    def __init__(self, parent: QWidget, pages: Sequence[Page], low_ink: bool) -> None:
        super().__init__(parent, tr("Saving pictures"))
        self.pictures: list[bytes] = []
        self._pages, self._low_ink = pages, low_ink
        self.status = forms.label()
        cancel = forms.button(tr("Cancel"), self.reject)
        self.setLayout(forms.column(self.status, forms.row(forms.STRETCH, cancel), spacing=12, margin=20))
        self.setMinimumWidth(theme.px(320))
        timer = QTimer(self, interval=10)  # a gap in which the window can repaint
        timer.timeout.connect(self._draw_one)
        self.finished.connect(timer.stop)
        timer.start()
        self._count()

    def _count(self) -> None:
        number, count = len(self.pictures) + 1, len(self._pages)
        self.status.setText(tr("Drawing page {number} of {count}…", number=number, count=count))

    def _draw_one(self) -> None:
        self.pictures.append(png(self._pages[len(self.pictures)], self._low_ink))
        if len(self.pictures) == len(self._pages):
            self.accept()
        else:
            self._count()
