"""The screen between the table and a private view. It is the same whatever the envelope holds."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from companion.battle.battle import Battle
from companion.battle.envelope import has_pin
from companion.battle.opened import Outcome, came_locked, declare, start_afresh, unlock
from companion.battle.seals import binding, seal_summary, settled
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.playing.play import call
from companion.rules.playing.secrets import END
from companion.rules.showing.views import HouseRule
from companion.rules.words import tr
from companion.ui import forms, keys, theme
from companion.ui.secrets import parts


def displays() -> int:
    return len(QGuiApplication.screens())


def _both_bare(battle: Battle) -> bool:
    """At the end nothing is chosen and all is shown, so friends with no PINs need no visit."""
    try:
        return not any(settled(battle, seat) or has_pin(battle.file.envelope(seat)) for seat in (0, 1))
    except CompanionError:
        return False


def _pin_field(name: str) -> tuple[QLineEdit, QWidget]:
    """Under a caption, since Qt hides the placeholder of a centred field that has the focus."""
    field, captioned = QLineEdit(), QWidget()
    field.setEchoMode(QLineEdit.EchoMode.Password)
    field.setAlignment(Qt.AlignmentFlag.AlignCenter)
    field.setAccessibleName(name)
    captioned.setLayout(forms.column(parts.centred(name, "quiet"), field, spacing=4))
    return field, captioned


class Cover(QWidget):
    opened = Signal(object)  # an Opened
    left = Signal()
    settled = Signal(object)  # an Outcome
    replaced = Signal()  # the envelope is another one

    def __init__(self, battle: Battle, library: Library, seat: int, reason: str, notice: str = "") -> None:
        super().__init__()
        self._battle, self._library, self._seat, self._reason = battle, library, seat, reason
        owner, other = battle.table.seats[seat], battle.table.seats[1 - seat]
        try:
            self._locked, shut = has_pin(battle.file.envelope(seat)), False
        except CompanionError as error:
            self._locked, shut, notice = False, True, str(error)
        asked = tr("Your PIN or passphrase") if self._locked else tr("Choose a PIN or passphrase, or none")
        self.pin, self._first = _pin_field(asked)
        self.again, self._second = _pin_field(tr("The same again"))
        self.message = parts.centred("", "warning")
        self.warning = parts.centred("", "warning")
        self.concealed = parts.centred("", "quiet")
        self.seals = parts.centred(seal_summary(battle, seat), "quiet")
        self.agreed = [
            QCheckBox(forms.no_mnemonic(tr("{player} agrees", player=each.name))) for each in (owner, other)
        ]
        self.consent = QWidget()
        self.consent.setLayout(
            forms.column(
                parts.centred(tr("A change to a sealed secret takes both players, and is logged."), "quiet"),
                forms.row(forms.STRETCH, *self.agreed, forms.STRETCH, spacing=18),
            )
        )
        self.open = parts.button(tr("Open my secrets"), self._open, "lock-open", primary=True)
        self.amend = parts.button(tr("Change a secret"), self._ask_consent)
        self.declare = parts.button(
            tr("Forgot the PIN") if self._locked else tr("Declare aloud"), self._declare
        )
        self.afresh = parts.button(tr("Forgot it: start with an empty envelope"), self._start_afresh)
        inherited = self._locked and reason != END and came_locked(battle, seat)
        self.both = parts.button(tr("Show both envelopes now"), self._settle_both, "eye")
        self.back = parts.button(tr("Not now"), self.left.emit)
        why = battle.game.secrets.purpose(battle.table, seat, reason)
        self.setLayout(
            parts.in_the_middle(
                480,
                parts.picture("eye-off", 76, theme.colours().text),
                forms.column(
                    parts.centred(tr("Pass the laptop to"), "huge"),
                    parts.centred(owner.name, "owner"),
                    spacing=0,
                ),
                parts.centred(
                    "\n".join(filter(None, (why, tr("{player}, look away.", player=other.name)))), "lead"
                ),
                *map(self._switch, battle.game.secrets.agreements(battle.table, reason)),
                self.warning,
                self._first,
                self._second,
                self.concealed,
                self.consent,
                self.message,
                self.open,
                self.both,
                parts.centred(
                    tr("{keys} opens them. Esc hides them at once.", keys=keys.hint("Ctrl+Enter")), "quiet"
                ),
                forms.row(self.amend, self.declare, self.back),
                self.afresh,
                self.seals,
            )
        )
        self.consent.hide()
        self.both.setHidden(reason != END or not _both_bare(battle))
        self.afresh.setHidden(not inherited)
        if inherited and not notice:
            notice = tr("It has the PIN that {player} used in the last battle.", player=owner.name)
        self.seals.setHidden(not binding(battle, seat))
        self._first.setHidden((battle.header.demo or reason == END) and not self._locked)
        self.amend.setHidden(reason == END or not binding(battle, seat))
        self.declare.setHidden(not (self._locked or shut or reason == END))
        self.pin.textChanged.connect(self._follow_pin)
        self._follow_pin()
        parts.show_text(self.message, notice)
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.screenAdded.connect(self._count_displays)
            app.screenRemoved.connect(self._count_displays)
        self._count_displays()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        if not self._first.isHidden():
            self.setFocusProxy(self.pin)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in parts.ENTER or event.isAutoRepeat():
            event.ignore()
        elif not self._second.isHidden() and not self.again.text():
            self.again.setFocus()
        elif parts.is_go(event) or self.pin.text():
            self._open()

    def _switch(self, rule: HouseRule) -> QWidget:
        box, explained = QCheckBox(forms.no_mnemonic(rule.name)), QWidget()
        box.setChecked(bool(self._battle.table.house_rule(rule.id)))
        box.toggled.connect(lambda on: self._agree(rule, on))
        about = parts.centred(tr("Agree on this first. {rule}", rule=rule.text), "quiet")
        explained.setLayout(forms.column(forms.row(forms.STRETCH, box, forms.STRETCH), about, spacing=2))
        return explained

    def _agree(self, rule: HouseRule, on: bool) -> None:
        try:
            self._battle.begin(call("house-rule", rule=rule.id, value=on))
        except CompanionError as error:
            parts.show_text(self.message, str(error))
        self.setFocus()

    def _follow_pin(self) -> None:
        choosing = bool(self.pin.text()) and not self._locked
        self._second.setHidden(not choosing)
        bare = tr("With no PIN they are only concealed: anyone here can open them.")
        parts.show_text(self.concealed, "" if self._locked or choosing or self._reason == END else bare)

    def _count_displays(self) -> None:
        text = tr("A second display is attached. Make sure that it does not show this window.")
        parts.show_text(self.warning, text if displays() > 1 else "")

    def _ask_consent(self) -> None:
        self.consent.show()
        self.agreed[0].setFocus()
        self.amend.hide()

    def _open(self) -> None:
        pin, agreed = self.pin.text(), [box.isChecked() for box in self.agreed]
        try:
            if any(agreed) and not all(agreed):
                raise CompanionError(tr("Both players have to agree to a change."))
            if pin and not self._locked and pin != self.again.text():
                raise CompanionError(tr("The two PINs differ. Type them again."))
            opened = unlock(self._battle, self._library, self._seat, pin, self._reason, all(agreed))
        except CompanionError as error:
            parts.show_text(self.message, str(error))
            self.setFocus()
            return
        finally:
            for field in (self.again, self.pin):
                field.setText("")  # unlike clear(), this empties the field's own undo history
        self.opened.emit(opened)

    def _settle_both(self) -> None:
        with forms.telling(self):
            first, second = (unlock(self._battle, self._library, n, reason=END).settle() for n in (0, 1))
            self.settled.emit(
                Outcome(shown=(*first.shown, *second.shown), lines=(*first.lines, *second.lines))
            )

    def _start_afresh(self) -> None:
        with forms.telling(self):
            start_afresh(self._battle, self._seat)
            self.replaced.emit()

    def _declare(self) -> None:
        self.opened.emit(declare(self._battle, self._library, self._seat, self._reason))
