"""Asking for the PIN that guards a saved force while it is in a battle."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from companion.battle.envelope import Lock
from companion.battle.locks import DAYS
from companion.rules.words import tr
from companion.ui import forms, theme


def why_locked() -> str:
    return tr(
        "This force is in a battle under a PIN. It stays locked until its envelope is opened at the end, "
        "or has lain shut for {n} days.",
        n=DAYS,
    )


class Unlocking(forms.Dialog):
    def __init__(self, parent: QWidget, name: str, lock: Lock, unlocked: Callable[[], object]) -> None:
        super().__init__(parent, tr("Locked"))
        self._lock = lock
        self._pin = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._pin.setAccessibleName(tr("Your PIN or passphrase"))
        self._message = forms.label(tr("Your PIN or passphrase"), "quiet")
        go = forms.button(tr("Unlock"), self._try, "lock-open", primary=True)
        foot = forms.row(forms.STRETCH, forms.button(tr("Cancel"), self.reject), go)
        told = (forms.label(name, "heading", wrap=True), forms.label(why_locked(), wrap=True))
        self.setLayout(forms.column(*told, self._message, self._pin, foot, spacing=12, margin=18))
        go.setDefault(True)
        self.setMinimumWidth(theme.px(460))
        self._pin.setFocus()
        self.accepted.connect(unlocked)

    def _try(self) -> None:
        pin = self._pin.text()
        self._pin.setText("")
        if self._lock.fits(pin):
            self.accept()
        else:
            self._message.setText(tr("That is not its PIN."))
