"""One seat's envelope while its owner has the laptop. It lives no longer than the private view."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.battle import envelope, locks, seals
from companion.battle.battle import Battle
from companion.battle.envelope import Contents, Lock, Opening, Slot, WrongPin
from companion.battle.events import Event
from companion.battle.reveals import (
    Revealing,
    Shown,
    reveal_together,
    revealed_tokens,
    sealed_by_both,
    seen_tokens,
    waiting,
)
from companion.forces.library import Library
from companion.forces.packs import built_in
from companion.rules.errors import CompanionError
from companion.rules.playing.secrets import (
    DEPLOYMENT,
    END,
    NOTE,
    OWES,
    SEALED,
    SETTLED,
    Form,
    Private,
    Round,
    Secret,
    during,
    too_many,
)
from companion.rules.playing.table import Delta, Value
from companion.rules.showing.views import Button
from companion.rules.words import listed, tr


class Outcome(Struct, frozen=True):
    """What both players are told when a private view ends."""

    code: str = ""  # of a new seal
    shown: Sequence[Shown] = ()
    lines: Sequence[str] = ()
    locked: bool = False  # without a PIN the players trust each other, and note no code

    @property
    def is_news(self) -> bool:
        return bool(self.code or self.shown or self.lines)


def reason_for(battle: Battle, seat: int, reason: str) -> str:
    """Once the battle is over, any look is the closing one."""
    if not reason and battle.over and not seals.settled(battle, seat):
        return END
    if reason or not (draft := battle.unapplied):
        return reason
    rows = (row for section in battle.replay(draft).sections for row in section.rows)
    return during(draft.call.action, any(row.faces or any(d.face for d in row.dice) for row in rows))


def unlock(
    battle: Battle, library: Library, seat: int, pin: str = "", reason: str = "", amending: bool = False
) -> "Opened":
    """An envelope without a PIN takes this one as its own. `amending` says that both players agree."""
    try:
        contents, lock = envelope.unlock(battle.file.envelope(seat), pin, battle.header.game)
    except WrongPin:
        if pin:
            _log(battle, tr("A wrong PIN was tried on {player}'s envelope.", player=_name(battle, seat)))
        raise
    if pin and not lock:
        lock = envelope.new_lock(pin)
    if lock:
        locks.guard(library, contents.force, lock)
    opened = Opened(battle, library, seat, reason, contents, lock, amending=amending)
    opened.announce()
    return opened


def came_locked(battle: Battle, seat: int) -> bool:
    """Whether its PIN is that of an earlier battle, and has yet to open it in this one."""
    return envelope.has_pin(battle.file.envelope(seat)) and not (
        seals.published(battle, seat) or battle.table.seats[seat].words(SEALED)
    )


def start_afresh(battle: Battle, seat: int) -> None:
    """For a forgotten PIN that came from an earlier battle. Nothing of the old envelope is seen."""
    if not came_locked(battle, seat):
        raise CompanionError(tr("This envelope has been used, so it cannot be replaced."))
    line = tr("{player}'s envelope is replaced, unopened, by an empty one.", player=_name(battle, seat))
    battle.record(Event("fixed", battle.clock(), lines=(line,)), {seat: envelope.first_envelope(())})


def _name(battle: Battle, seat: int) -> str:
    return battle.table.seats[seat].name


def _log(battle: Battle, line: str, delta: Delta | None = None) -> None:
    battle.record(Event("fixed", battle.clock(), lines=(line,), delta=delta or Delta()))


def declare(battle: Battle, library: Library, seat: int, reason: str = "") -> "Opened":
    """After a forgotten PIN: an empty stand-in, filled in with both players watching and never saved."""
    return Opened(battle, library, seat, reason, Contents(os.urandom(32)), None, aloud=True)


class Opened:
    """Every edit is saved at once. `seal`, `reveal`, `reply`, `settle` and `leave` all shut the envelope."""

    def __init__(
        self,
        battle: Battle,
        library: Library,
        seat: int,
        reason: str,
        contents: Contents,
        lock: Lock | None,
        *,
        amending: bool = False,
        aloud: bool = False,
    ) -> None:
        self.battle, self.seat = battle, seat
        self.reason = reason_for(battle, seat, reason)
        self.amending, self.aloud = amending, aloud
        self.rules = battle.game.secrets
        self.player = battle.table.seats[seat].name
        self.pack = library.pack_of(battle.table.seats[seat].force)
        if self.pack is None and self.rules.stand_in_pack:
            self.pack = built_in(self.rules.stand_in_pack)
        self._contents: Contents | None = contents
        self._lock, self._library = lock, library
        self.ahead = False  # the player is choosing for the later rounds too
        self._shown: list[Shown] = []  # what went public during this visit
        self._code = ""
        self._revealed = revealed_tokens(battle)
        self._seen = seen_tokens(battle)
        self._declared = [] if aloud else self._declared_earlier(contents)
        self._revealed |= {slot.token for slot in self._declared}

    # Looking

    @property
    def is_open(self) -> bool:
        return self._contents is not None

    @property
    def has_pin(self) -> bool:
        return self._lock is not None

    @property
    def private(self) -> Private:
        return self._private(self._open_contents())

    @property
    def held(self) -> tuple[Secret, ...]:
        return self.private.held

    @property
    def rounds(self) -> list[Round]:
        """Those that `seal` would close."""
        return seals.unsealed_rounds(self.battle, self.seat) + (self.later_rounds if self.ahead else [])

    @property
    def later_rounds(self) -> list[Round]:
        later = self.rules.later_rounds(self.battle.table)
        return [each for each in later if each.id not in self._sealed_rounds()]

    @property
    def owes(self) -> bool:
        return self.battle.table.seats[self.seat].flag(OWES)

    @property
    def at_hand(self) -> list[Secret]:
        """Those held, but for the choices of rounds that are yet to come."""
        reached = {DEPLOYMENT, *self._sealed_rounds(), *(each.id for each in self.rounds)}
        return [secret for secret in self.held if secret.round in reached]

    def secret(self, secret_id: str) -> Secret:
        return self._slot(secret_id).secret

    def form(self, secret_id: str) -> Form:
        slot = self._slot(secret_id)
        form = self.rules.form(self.private, slot.secret)
        form = replace(form, problems=(*form.problems, *too_many(form, slot.secret)))
        if slot.token in self._seen:
            undone = tr("Its reveal was undone, so your opponent has seen it.")
            return replace(form, status=(undone, *form.status))
        return form

    def is_fixed(self, secret_id: str) -> bool:
        return self._slot(secret_id).sealed and not self.amending

    def seal_note(self, secret_id: str) -> str:
        """What a reveal would say of it now, or nothing while its round is still open."""
        slot = self._slot(secret_id)
        if slot.sealed:
            return seals.check(self.battle, self.seat, self._opening(self._open_contents(), slot))[1]
        if slot.secret.round in self._sealed_rounds() and not (self.aloud or self.amending):
            return tr("Added after the seal. Its reveal will say so.")
        return ""

    def additions(self) -> list[Secret]:
        if self.aloud:
            return self.rules.declarations(self.private)
        return [] if self.reason == END else self.rules.additions(self.private)

    def replies(self) -> list[Button]:
        return self.rules.replies(self.private)

    # Editing

    def add(self, secret: Secret) -> str:
        """Returns the id that it was given."""
        if secret.round == DEPLOYMENT and self.rounds:  # a game need not have a round of that name
            open_rounds = [each.id for each in self.rounds]
            secret = replace(secret, round=DEPLOYMENT if DEPLOYMENT in open_rounds else open_rounds[0])
        contents = self._open_contents().adding(secret)
        added = contents.slots[-1]
        self._save(self._with(contents, added, self.rules.settle(self._private(contents), added.secret)))
        return added.secret.id

    def edit(self, secret_id: str, key: str, value: Value) -> None:
        slot = self._changeable(secret_id)
        secret = replace(slot.secret, data=slot.secret.data | {key: value})
        contents = self._with(self._open_contents(), slot, secret)
        self._save(self._with(contents, slot, self.rules.settle(self._private(contents), secret)))

    def remove(self, secret_id: str) -> None:
        slot, contents = self._changeable(secret_id), self._open_contents()
        self._save(replace(contents, slots=tuple(each for each in contents.slots if each is not slot)))

    # Shutting

    def leave(self) -> Outcome:
        """Sealed afresh whether it was edited or not, so that the file does not tell which."""
        if not self.is_open:
            return Outcome()
        try:
            self._publish(())
            self._reveal_together()
        finally:
            self._shut()
        return self._outcome()

    def seal(self) -> Outcome:
        """Close every round that is open by now."""
        self._seal()
        self._shut()
        return self._outcome()

    def seal_and_go_on(self) -> Outcome | None:
        """Stays open, with no outcome yet, if what both have now sealed opens another round."""
        self._seal()
        if self.rounds:
            return None
        self._shut()
        return self._outcome()

    def _seal(self) -> None:
        if self.aloud and self.held:
            self._shown += self._revealing(self.held).record()
        rounds = self.rounds
        self._publish(rounds, paid=True)
        if any(each.together and each.id in sealed_by_both(self.battle) for each in rounds):
            self._fetch_other_half()
        self._reveal_together()

    def reveal(self, *secret_ids: str) -> Outcome:
        secrets = [self.secret(each) for each in secret_ids]
        self._publish((), paid=True)
        self._shown += self._revealing(secrets).record()
        self._reveal_together()
        self._shut()
        return self._outcome()

    def reply(self, button: Button) -> Outcome:
        """One of `replies`."""
        outcome = self.leave()
        lines = list(self.battle.begin(button.call).lines)
        if self.aloud:
            lines.append(
                tr("Unverified: {player} answered without opening the envelope.", player=self.player)
            )
            _log(self.battle, lines[-1])
        return replace(outcome, lines=lines)

    def left_to_show(self) -> list[Secret]:
        """What `settle` makes public: all but drafts that were never finished."""
        return [
            secret
            for secret in self.held
            if self._slot(secret.id).sealed
            or ((secret.data or secret.units) and not self.form(secret.id).problems)
        ]

    def settle(self) -> Outcome:
        """At the end of the battle: show what is left, and check the seals and the replies."""
        self._publish((), paid=True)
        lines = [
            self._audit_seals(),
            *map(self._audit_declared, self._declared),
            *self.rules.audit(self.private),
        ]
        revealing = self._revealing(self.left_to_show())
        revealing.play.lines += lines
        revealing.play.table.seats[self.seat].set(SETTLED, True)
        self._shown += revealing.record(tr("{player}'s closing check", player=self.player))
        if self._lock:
            locks.release(self._library, self._open_contents().force, self._lock)
        self._shut()
        return replace(self._outcome(), lines=lines)

    def announce(self) -> None:
        """Logged before anything shows, so that nobody can look unnoticed."""
        if self.amending:
            line = tr("Both players agree that {player} may change sealed secrets.", player=self.player)
        else:
            line = tr("{player}'s envelope is opened in private.", player=self.player)
        event = Event("fixed", self.battle.clock(), lines=(line,))
        self.battle.record(event, self._closed(self._open_contents()))

    def _outcome(self) -> Outcome:
        return Outcome(self._code, self._shown, locked=self.has_pin)

    def _reveal_together(self) -> None:
        if not self.aloud:
            waiting(self.battle)[self.seat] = self._for_both()
        self._shown += reveal_together(self.battle)
        self._revealed |= revealed_tokens(self.battle)

    def _fetch_other_half(self) -> None:
        """It is not at hand if the battle was closed between the two seals."""
        battle, other = self.battle, 1 - self.seat
        if other in waiting(battle) or not seals.binding(battle, other):
            return
        with suppress(CompanionError):  # a damaged envelope is reported to its owner, and holds nobody up
            if envelope.has_pin(sealed := battle.file.envelope(other)):
                line = tr("{player}'s choice needs the PIN again to be shown.", player=_name(battle, other))
                _log(battle, line, Delta(marks={str(other): {OWES: True}}))
            else:
                contents, _ = envelope.unlock(sealed, game=battle.header.game)
                waiting(battle)[other] = Opened(battle, self._library, other, "", contents, None)._for_both()

    def _for_both(self) -> list[Opening]:
        contents, private = self._open_contents(), self.private
        return [
            self._opening(contents, slot)
            for slot in contents.slots
            if slot.sealed
            and slot.token not in self._seen | self._revealed
            and self.rules.form(private, slot.secret).public_once_sealed
        ]

    def _publish(self, rounds: Sequence[Round], paid: bool = False) -> None:
        """Put this visit's commitments in the log. `paid` says that a declaration settles what is owed."""
        now, names = self.battle.clock(), listed(each.name for each in rounds)
        closed = (*self._sealed_rounds(), *(each.id for each in rounds))
        marks: dict[str, Value] = {SEALED: closed} if rounds else {}
        if self.owes and (paid or not self.aloud):
            marks[OWES] = None
        delta = Delta(marks={str(self.seat): marks}) if marks else Delta()
        if self.aloud:
            if rounds:
                line = tr("{player} passes {rounds} without a seal.", player=self.player, rounds=names)
                _log(self.battle, line, delta)
            elif marks:
                _log(self.battle, tr("{player} goes on without the PIN.", player=self.player), delta)
            return
        contents, code = self._open_contents(), self._code
        lines: list[str] = []
        records: list[dict[str, Any]] = []
        if self.amending:
            contents = self._sealing(contents, self._sealed_rounds())
            made = seals.commit("amendment", self.seat, now, contents)
            code = seals.seal_code(made)
            lines.append(tr("{player} seals again: seal {code}.", player=self.player, code=code))
            records.append(made.record)
        if rounds:
            contents = self._sealing(contents, [each.id for each in rounds])
            made = seals.commit("seal", self.seat, now, contents, rounds)
            code = seals.seal_code(made)
            lines.append(
                tr("{player} seals {rounds}: seal {code}.", player=self.player, rounds=names, code=code)
            )
            records.append(made.record)
        records.append(seals.commit("look", self.seat, now, contents).record)
        event = Event("fixed", now, lines=tuple(lines), delta=delta, records=tuple(records))
        self.battle.record(event, self._closed(contents))
        self._contents, self.amending, self._code = contents, False, code

    def _audit_seals(self) -> str:
        history = seals.binding(self.battle, self.seat)
        if self.aloud:
            return tr("Unverified: {player} declared without opening the envelope.", player=self.player)
        if not history:
            return tr("{player}'s envelope was never sealed.", player=self.player)
        if history[-1].covers(self._open_contents()):
            code = seals.seal_code(history[-1])
            return tr("{player}'s envelope matches seal {code}.", player=self.player, code=code)
        return tr("Warning: {player}'s envelope does not match its seal.", player=self.player)

    def _declared_earlier(self, contents: Contents) -> list[Slot]:
        """For a PIN that came back to mind: the slots whose secrets are on the table already."""
        found: list[Slot] = []
        for said in seals.recorded(self.battle.log, "declared"):
            alike = [
                slot
                for slot in contents.slots
                if (self.seat, slot.secret.kind) == (said["seat"], said["kind"])
                and said["kind"] != NOTE
                and slot.token not in self._revealed
                and slot not in found
            ]
            same = [slot for slot in alike if self._opening(contents, slot).summary == said["summary"]]
            found += (same or alike)[:1]
        return found

    def _audit_declared(self, slot: Slot) -> str:
        opening = self._opening(self._open_contents(), slot)
        held = tr("For what was declared aloud, the envelope has: {secret}.", secret=opening.summary)
        return f"{held} {seals.check(self.battle, self.seat, opening)[1]}"

    def _revealing(self, secrets: Sequence[Secret]) -> Revealing:
        revealing = Revealing(self.battle, self.reason)
        for secret in secrets:
            revealing.add(self.seat, self._opening(self._open_contents(), self._slot(secret.id)), self.aloud)
        return revealing

    def _opening(self, contents: Contents, slot: Slot) -> Opening:
        summary = self.rules.form(self._private(contents), slot.secret).summary
        return Opening(slot, contents.salt(slot.number), summary)

    def _closed(self, contents: Contents) -> dict[int, bytes]:
        return {self.seat: envelope.close(contents, self._lock)}

    def _save(self, contents: Contents) -> None:
        # An amendment is written with its new seal, so that a crash leaves the old one whole.
        if not (self.aloud or self.amending):
            self.battle.reseal(self._closed(contents))
        self._contents = contents

    def _shut(self) -> None:
        self._contents = None
        envelope.forget()

    def _private(self, contents: Contents) -> Private:
        held = tuple(slot.secret for slot in contents.slots if slot.token not in self._revealed)
        revealed = tuple(slot.secret for slot in contents.slots if slot.token in self._revealed)
        return Private(self.battle.table, self.seat, held, self.pack, self.reason, revealed, self.aloud)

    def _open_contents(self) -> Contents:
        if self._contents is None:
            raise CompanionError(tr("The envelope is shut."))
        return self._contents

    def _sealed_rounds(self) -> tuple[str, ...]:
        return self.battle.table.seats[self.seat].words(SEALED)

    def _slot(self, secret_id: str) -> Slot:
        for slot in self._open_contents().slots:
            if slot.id == secret_id and slot.token not in self._revealed:
                return slot
        raise CompanionError(tr("That secret is not in the envelope."))

    def _changeable(self, secret_id: str) -> Slot:
        if self.is_fixed(secret_id):
            raise CompanionError(tr("This secret is sealed. Changing it takes both players."))
        return self._slot(secret_id)

    @staticmethod
    def _with(contents: Contents, slot: Slot, secret: Secret) -> Contents:
        slots = (s.holding(secret) if s.number == slot.number else s for s in contents.slots)
        return replace(contents, slots=tuple(slots))

    @staticmethod
    def _sealing(contents: Contents, rounds: Sequence[str]) -> Contents:
        slots = (replace(s, sealed=True) if s.secret.round in rounds else s for s in contents.slots)
        return replace(contents, slots=tuple(slots))
