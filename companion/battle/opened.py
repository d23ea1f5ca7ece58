"""One seat's envelope while its owner has the laptop. It lives no longer than the private view."""

import os
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.battle import envelope, seals
from companion.battle.battle import Battle
from companion.battle.envelope import Contents, Key, Opening, Slot
from companion.battle.events import Event
from companion.battle.reveals import Revealing, Shown, reveal_together, revealed_tokens, seen_tokens
from companion.forces.library import Library
from companion.forces.packs import built_in
from companion.rules.errors import CompanionError
from companion.rules.playing.secrets import (
    DEPLOYMENT,
    END,
    NOTE,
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

    @property
    def is_news(self) -> bool:
        return bool(self.code or self.shown or self.lines)


def reason_for(battle: Battle, seat: int, reason: str) -> str:
    """Once the battle is over, any look is the closing one."""
    if not reason and battle.over and not seals.settled(battle, seat):
        return END
    return reason or (during(battle.draft.call.action) if battle.draft else "")


def unlock(
    battle: Battle, library: Library, seat: int, pin: str = "", reason: str = "", amending: bool = False
) -> "Opened":
    """An envelope without a PIN takes this one as its own. `amending` says that both players agree."""
    contents, key = envelope.unlock(battle.file.envelope(seat), pin)
    if pin and not key:
        key = envelope.new_key(pin)
    opened = Opened(battle, library, seat, reason, contents, key, amending=amending)
    opened.announce()
    return opened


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
        key: Key | None,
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
        self._key = key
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
        return self._key is not None

    @property
    def private(self) -> Private:
        return self._private(self._open_contents())

    @property
    def held(self) -> tuple[Secret, ...]:
        return self.private.held

    @property
    def rounds(self) -> list[Round]:
        """Those that `seal` would close."""
        return seals.unsealed_rounds(self.battle, self.seat)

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
            code = self._publish(())
        finally:
            self._shut()
        return Outcome(code, reveal_together(self.battle))

    def seal(self) -> Outcome:
        """Close every round that is open by now."""
        shown: list[Shown] = []
        if self.aloud and self.held:
            shown = self._revealing(self.held).record()
        code = self._publish(self.rounds)
        self._shut()
        return Outcome(code, [*shown, *reveal_together(self.battle)])

    def reveal(self, *secret_ids: str) -> Outcome:
        secrets = [self.secret(each) for each in secret_ids]
        code = self._publish(())
        shown = self._revealing(secrets).record()
        self._shut()
        return Outcome(code, [*shown, *reveal_together(self.battle)])

    def reply(self, button: Button) -> Outcome:
        """One of `replies`."""
        outcome = self.leave()
        lines = list(self.battle.begin(button.call).lines)
        if self.aloud:
            lines.append(
                tr("Unverified: {player} answered without opening the envelope.", player=self.player)
            )
            self.battle.record(Event("fixed", self.battle.clock(), lines=(lines[-1],)))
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
        code = self._publish(())
        lines = [
            self._audit_seals(),
            *map(self._audit_declared, self._declared),
            *self.rules.audit(self.private),
        ]
        revealing = self._revealing(self.left_to_show())
        revealing.play.lines += lines
        revealing.play.table.seats[self.seat].set(SETTLED, True)
        shown = revealing.record(tr("{player}'s closing check", player=self.player))
        self._shut()
        return Outcome(code, shown, lines)

    def announce(self) -> None:
        """Logged before anything shows, so that nobody can look unnoticed."""
        if self.amending:
            line = tr("Both players agree that {player} may change sealed secrets.", player=self.player)
        else:
            line = tr("{player}'s envelope is opened in private.", player=self.player)
        event = Event("fixed", self.battle.clock(), lines=(line,))
        self.battle.record(event, self._closed(self._open_contents()))

    def _publish(self, rounds: Sequence[Round]) -> str:
        """Put this visit's commitments in the log, and return the code of a new seal."""
        now, names = self.battle.clock(), listed(each.name for each in rounds)
        closed = (*self._sealed_rounds(), *(each.id for each in rounds))
        delta = Delta(marks={str(self.seat): {SEALED: closed}}) if rounds else Delta()
        if self.aloud:
            if rounds:
                line = tr("{player} passes {rounds} without a seal.", player=self.player, rounds=names)
                self.battle.record(Event("fixed", now, lines=(line,), delta=delta))
            return ""
        contents, code = self._open_contents(), ""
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
        self._contents, self.amending = contents, False
        return code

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
        private = self._private(contents)
        flap = [
            self._opening(contents, slot)
            for slot in contents.slots
            if slot.sealed
            and slot.token not in self._seen
            and self.rules.form(private, slot.secret).public_once_sealed
        ]
        return {self.seat: envelope.close(contents, self._key, flap)}

    def _save(self, contents: Contents) -> None:
        # An amendment is written with its new seal, so that a crash leaves the old one whole.
        if not (self.aloud or self.amending):
            self.battle.reseal(self._closed(contents))
        self._contents = contents

    def _shut(self) -> None:
        self._contents = self._key = None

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
            if slot.secret.id == secret_id and slot.token not in self._revealed:
                return slot
        raise CompanionError(tr("That secret is not in the envelope."))

    def _changeable(self, secret_id: str) -> Slot:
        if self.is_fixed(secret_id):
            raise CompanionError(tr("This secret is sealed. Changing it takes both players."))
        return self._slot(secret_id)

    @staticmethod
    def _with(contents: Contents, slot: Slot, secret: Secret) -> Contents:
        slots = (replace(s, secret=secret) if s.number == slot.number else s for s in contents.slots)
        return replace(contents, slots=tuple(slots))

    @staticmethod
    def _sealing(contents: Contents, rounds: Sequence[str]) -> Contents:
        slots = (replace(s, sealed=True) if s.secret.round in rounds else s for s in contents.slots)
        return replace(contents, slots=tuple(slots))
