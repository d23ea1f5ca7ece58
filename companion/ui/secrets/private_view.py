"""What one player sees of their own envelope. Built afresh at each hand-over, and destroyed on leaving."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QPushButton, QWidget

from companion.battle.opened import Opened, Outcome
from companion.battle.seals import seal_summary
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from companion.rules.playing.secrets import END, Form, Secret
from companion.rules.playing.table import Value
from companion.rules.words import listed, tr
from companion.ui import forms, keys, theme
from companion.ui.secrets import parts
from companion.ui.secrets.fields import is_wide, shape
from companion.ui.secrets.secret_card import SecretCard

_SIDE_WIDTH, _CARD_WIDTH, _TWO_LANES = 250, 640, 1330


class PrivateView(QWidget):
    shut = Signal(object)  # an Outcome
    changed = Signal()
    went_on = Signal(object)  # the same Opened, with other rounds to choose for

    def __init__(self, opened: Opened, library: Library) -> None:
        super().__init__()
        self.opened, self._library = opened, library
        self.cards: dict[str, SecretCard] = {}
        self._added: set[str] = set()
        self._removed: list[Secret] = []  # Undo does not reach in here, so the last one can be put back
        self._offered: list[Secret] | None = None
        self._steps: list[str] = []
        self._unfinished: list[str] = []
        self._laid_out: object = None
        self._columns = (forms.column(spacing=22), forms.column(spacing=22))
        self._additions, self._actions = forms.column(spacing=6), forms.row()
        self._empty = forms.label(self._empty_text(), "lead", wrap=True)
        self._message = forms.label("", "warning", wrap=True)
        self._hint = forms.label("", "quiet", wrap=True)
        self.primary: QPushButton | None = None
        self._lanes = [QWidget(), QWidget()]
        for lane, column in zip(self._lanes, self._columns, strict=True):
            lane.setLayout(forms.column(column, forms.STRETCH))
        self._columns[0].addWidget(self._empty)
        self._across = across = forms.row(spacing=26)
        for lane in self._lanes:
            across.addWidget(lane, 100)
        across.addStretch(1)
        across.setContentsMargins(0, 0, theme.px(8), 0)
        self.area = parts.scrolling(across)
        foot = forms.row(self._actions)
        foot.insertLayout(0, forms.column(self._message, self._hint, spacing=2), 1)
        main = forms.panel(self.area, foot, spacing=12, margin=18)
        main.setProperty("private", not opened.aloud)
        self.setLayout(forms.row(self._side(), main, spacing=12, margin=12))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways, narrow = QBoxLayout.Direction, self.width() < theme.px(_TWO_LANES)
        self._across.setDirection(ways.TopToBottom if narrow else ways.LeftToRight)
        for index in range(len(self._lanes)):
            self._across.setStretch(index, 0 if narrow else 100)

    def go_on(self) -> None:
        """Ctrl+Enter also opened the view, so one press too many must not seal an unfinished secret."""
        if self.primary and self._unfinished and not self.primary.hasFocus():
            self.primary.setFocus()
            parts.show_text(
                self._message, tr("{problem} Enter goes on all the same.", problem=self._unfinished[0])
            )
        elif self.primary:
            self.primary.click()

    def unanswered(self) -> QWidget | None:
        """The first field that a secret still waits for."""
        waiting = (card for card in self.cards.values() if self._unfinished and card.problems.text())
        return next(filter(None, (card.blank_field() for card in waiting)), None)

    def _side(self) -> QWidget:
        opened = self.opened
        if opened.aloud:
            title = tr("{player} declares aloud", player=opened.player)
            about = tr("Both players may look. Whatever is declared is logged as unverified.")
        else:
            title = tr("For {player} alone", player=opened.player)
            about = tr("Esc hides this at once.")
            if not opened.has_pin:
                about += " " + tr("With no PIN your secrets are only concealed: anyone can open them.")
        top = [
            parts.picture("users" if opened.aloud else "eye-off", 40, theme.colours().private),
            parts.centred(title, "private"),
            parts.centred(about, "quiet"),
        ]
        seals = seal_summary(opened.battle, opened.seat).replace(": ", "\n")  # or a code breaks at its hyphen
        bottom: list[QWidget] = [parts.centred(seals, "quiet")]
        if (
            opened.rounds
            and opened.later_rounds
            and not (opened.aloud or opened.ahead or opened.reason == END)
        ):
            later = listed(each.name.lower() for each in opened.later_rounds)
            early = tr("To save a visit you can choose your {what} now, knowing less.", what=later)
            bottom[:0] = [parts.centred(early, "quiet"), parts.button(tr("Choose ahead"), self._choose_ahead)]
        if not opened.aloud:
            bottom.append(parts.button(tr("Print my own cards"), self._print, "printer"))
        additions = parts.scrolling(forms.column(self._additions, forms.STRETCH))
        side = forms.panel(*top, additions, *bottom, spacing=10)
        side.setFixedWidth(theme.px(_SIDE_WIDTH))
        return side

    def _empty_text(self) -> str:
        if self.opened.aloud:
            return tr("Add what you had written down, and fill it in as it was.")
        return tr("Your envelope is empty. From the outside it looks like any other.")

    # Drawing

    def _refresh(self, message: str = "") -> None:
        opened = self.opened
        current = {secret.id: opened.form(secret.id) for secret in opened.at_hand}
        if self._offered is None or current.keys() != self.cards.keys():
            self._show_additions()
        for secret_id in self.cards.keys() - current.keys():
            parts.discard(self.cards.pop(secret_id))
        for secret_id, form in current.items():
            if secret_id not in self.cards:
                self._add_card(opened.secret(secret_id), form)
            self.cards[secret_id].show_form(form)
        self._empty.setHidden(bool(current))
        self._lanes[1].setHidden(not self._columns[1].count())
        wide = self._lanes[1].isHidden() and any(is_wide(f) for form in current.values() for f in form.fields)
        for lane in self._lanes:
            lane.setMaximumWidth(theme.px(_CARD_WIDTH) * (1 + wide))
        self._show_steps(current)
        parts.show_text(self._message, message)
        shapes = [(key, *map(shape, form.fields)) for key, form in current.items()]
        laid_out = (shapes, self._steps, self._offered)
        if laid_out != self._laid_out and (layout := self.layout()):
            self._laid_out = laid_out
            for first, second in pairwise(parts.tab_stops(layout)):
                QWidget.setTabOrder(first, second)
        self.changed.emit()

    def _add_card(self, secret: Secret, form: Form) -> None:
        # What a game put there from the start could not be added back.
        replaceable = secret.id in self._added or any(secret.kind == s.kind for s in self._offered or ())
        removable = replaceable or form.can_be_left_out
        card = SecretCard(
            self.opened,
            secret.id,
            partial(self._edit, secret.id),
            partial(self._finish, partial(self.opened.reveal, secret.id)),
            partial(self._change, partial(self._remove, secret.id)) if removable else None,
        )
        self.cards[secret.id] = card
        first, second = self._columns
        shorter = (
            first if first.count() == 1 or first.sizeHint().height() <= second.sizeHint().height() else second
        )
        shorter.addWidget(card)
        card.show()

    def _show_additions(self) -> None:
        offered = [*self.opened.additions(), *self._removed]
        if offered == self._offered:
            return
        self._offered = offered
        _clear(self._additions)
        for n, secret in enumerate(offered):
            if n < len(offered) - len(self._removed):
                made = parts.button(secret.title, partial(self._add, secret), "plus")
                made.setAccessibleName(tr("Add: {title}", title=secret.title))
            else:
                text = tr("Put back: {title}", title=secret.title)
                made = parts.button(text, partial(self._add, secret), "undo-2")
            made.setProperty("option", True)
            self._additions.addWidget(made)

    def _show_steps(self, current: dict[str, Form]) -> None:
        opened = self.opened
        sealing = opened.reason != END and bool(opened.rounds)
        drafts = [form for key, form in current.items() if sealing and not opened.is_fixed(key)]
        self._unfinished = [problem for form in drafts for problem in form.problems]
        hint, steps = self._next_steps(current)
        self._hint.setText(
            " ".join(
                filter(
                    None,
                    (hint, tr("{keys} presses “{step}”.", keys=keys.hint("Ctrl+Enter"), step=steps[0][0])),
                )
            )
        )
        if [text for text, _, _ in steps] == self._steps:
            return
        self._steps = [text for text, _, _ in steps]
        _clear(self._actions)
        for n, (text, icon, step) in reversed(list(enumerate(steps))):
            self.primary = parts.button(text, partial(self._finish, step), icon, primary=n == 0)
            self._actions.addWidget(self.primary)

    def _next_steps(
        self, current: dict[str, Form]
    ) -> tuple[str, list[tuple[str, str, Callable[[], Outcome | None]]]]:
        """A hint, and the ways out of the view with the expected one first."""
        opened = self.opened
        hide = (tr("Back") if opened.aloud else tr("Hide"), "eye-off", opened.leave)
        if opened.reason == END:
            text = tr("Declare and finish") if opened.aloud else tr("Show and finish")
            hint = tr("The battle is over. What is left here is shown to both players and checked.")
            return hint, [(text, "lock-open", opened.settle), hide]
        hint = ""
        steps: list[tuple[str, str, Callable[[], Outcome | None]]] = []
        declaring = opened.aloud and not opened.rounds
        if called := [secret_id for secret_id, form in current.items() if form.reveal_now or declaring]:
            titles = listed(opened.secret(secret_id).title for secret_id in called)
            text = tr("Declare {what}", what=titles) if opened.aloud else tr("Reveal {what}", what=titles)
            steps.append((text, "eye", partial(opened.reveal, *called)))
            hint = "" if opened.aloud else tr("Undoing a reveal takes both players.")
        for reply in opened.replies():
            steps.append((reply.label, reply.icon, partial(opened.reply, reply)))
            hint = reply.why_not or reply.hint or hint
        if opened.rounds:
            rounds = listed(each.name for each in opened.rounds)
            text = tr("Seal anyway") if self._unfinished else tr("Seal and hide")
            steps.append((tr("Declare and go on") if opened.aloud else text, "lock", self._seal))
            if opened.has_pin:
                hint = hint or tr("{rounds}: sealing shows both players a code to note down.", rounds=rounds)
        elif opened.owes:
            steps.append((tr("Go on") if opened.aloud else tr("Show my choice"), "eye", self._seal))
            return tr("Both have sealed. Only what is revealed together is shown."), steps
        elif opened.amending:
            return tr("Both players get a new code."), [*steps, (tr("Seal again"), "lock", opened.leave)]
        return hint, [*steps, hide]

    # Acting

    def _choose_ahead(self) -> None:
        self.opened.ahead = True
        self.went_on.emit(self.opened)

    def _seal(self) -> Outcome | None:
        """The second to seal a round stays for the next, which spares a hand-over."""
        return self.opened.seal() if self.opened.aloud else self.opened.seal_and_go_on()

    def _add(self, secret: Secret) -> None:
        def add() -> None:
            self._added.add(self.opened.add(secret))
            self._removed = [each for each in self._removed if each is not secret]

        self._change(add)
        if self.cards:
            list(self.cards.values())[-1].focus_first_field()

    def _remove(self, secret_id: str) -> None:
        secret = self.opened.secret(secret_id)
        self.opened.remove(secret_id)
        self._removed = [secret]
        self.setFocus()

    def _edit(self, secret_id: str, key: str, value: Value) -> None:
        self._change(partial(self.opened.edit, secret_id, key, value))

    def _change(self, change: Callable[[], None]) -> None:
        if not self.opened.is_open:  # a field that loses the focus as the view closes
            return
        try:
            change()
        except CompanionError as error:
            self._refresh(str(error))
        else:
            self._refresh()

    def _finish(self, step: Callable[[], Outcome | None]) -> None:
        try:
            outcome = step()
        except CompanionError as error:
            if self.opened.is_open:
                self._refresh(str(error))
                return
            outcome = Outcome(lines=(str(error),))
        if outcome is None:
            self.went_on.emit(self.opened)
        else:
            self.shut.emit(outcome)

    def _print(self) -> None:
        from companion.ui.printing.window import PrintWindow

        private = self.opened.private
        force = self.opened.rules.owners_force(private)
        try:
            PrintWindow.for_owner(self, self._library, private.table, private.seat, force).open()
        except CompanionError as error:
            self._refresh(str(error))


def _clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            parts.discard(widget)
