"""One battle. Everything that changes it comes through here, and is saved before it shows."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from companion.battle.events import Draft, Event, Header
from companion.battle.savefile import SaveFile
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.playing import stored as common
from companion.rules.playing.ending import action_named
from companion.rules.playing.light import is_light
from companion.rules.playing.play import Call, Play, run
from companion.rules.playing.table import Delta, Seat, Table, Value
from companion.rules.showing.views import HAND_OVER
from companion.rules.words import tr

Clock = Callable[[], float]


def opening_table(header: Header) -> Table:
    table = Table(header.game, (Seat(n, header.players[n], header.forces[n]) for n in (0, 1)))
    table.apply(header.opening)
    return table


class Battle:
    def __init__(self, file: SaveFile, clock: Clock = time.time) -> None:
        self.file = file
        self.clock = clock
        self.header = file.header()
        self.game = game(self.header.game)
        self.table = opening_table(self.header)
        self.log: list[Event] = []  # the events that stand, in order
        self.depth: str = self.game.depth  # as last used
        self.revision = 0  # goes up whenever the table may have changed
        self.draft: Draft | None = None
        self.play: Play | None = None
        self._done: list[tuple[Event, Delta]] = []
        self._undone: list[Event] = []
        self._cancelled: Draft | None = None
        self._reopened: Event | None = None
        for event in file.events():
            self._take(event)
        if draft := file.draft():
            self._resume(replace(draft, left=False))
            if draft.left:
                self._cancelled, self.draft, self.play = self.draft, None, None

    def close(self) -> None:
        self.file.close()

    @property
    def notice(self) -> str:
        """What the players should hear about the battle's file."""
        return self.file.notice

    def take_notice(self) -> str:
        notice, self.file.notice = self.file.notice, ""
        return notice

    @property
    def over(self) -> bool:
        return self.table.flag(common.OVER)

    def due(self) -> Call | None:
        return self.game.due(self.table)

    # Playing

    def begin(self, call: Call, answers: Mapping[str, Value] | None = None) -> Play:
        """Start an action. One that asks nothing is applied at once, beside any action under way."""
        draft = Draft(call, {common.DEPTH: self.depth, **(answers or {})}, after=len(self._done))
        play = self.replay(draft)
        if play.settled:
            self._commit(self._event(draft, play), self.draft)
        else:
            self._hold(draft, play)
        return play

    def answer(self, key: str, value: Value) -> Play:
        """Give or correct one answer of the action under way. None takes it back."""
        if self.draft is None:
            raise CompanionError(tr("No action is under way."))
        draft = replace(self.draft, edits=(*self.draft.edits, (key, value)), undone=(), after=len(self._done))
        play = self.replay(draft)
        if play.settled:
            self._commit(self._event(draft, play), None)
        else:
            self._hold(draft, play)
        return play

    def go_back(self, key: str) -> None:
        """Ask one of the action's steps again. The dice stay, and the choices that rest on it go."""
        steps = self.play.steps if self.play else []
        at = next((n for n, step in enumerate(steps) if step.key == key), None)
        if self.draft is None or at is None:
            raise CompanionError(tr("This action has no such step."))
        later = [step.key for step in steps[at + 1 :] if step.decides and steps[at].decides]
        edits = (*self.draft.edits, *((each, None) for each in (*reversed(later), key)))
        draft = replace(self.draft, edits=edits, undone=(), after=len(self._done))
        self._hold(draft, self.replay(draft))

    def apply(self) -> Play:
        play = self.play
        if self.draft is None or play is None or play.prompt:
            raise CompanionError(tr("There is no finished action to apply."))
        self._commit(self._event(self.draft, play), None)
        return play

    def cancel(self) -> None:
        """Undo brings it back, so that a stray Esc loses no dice. One that was reopened stands as it was."""
        if self.correcting:
            self._save([Event("redo", self.clock())], self._undone[-1].delta, None, True, None)
            return
        left = self.draft if self.draft and self.draft.edits else None
        self.file.write((), left and replace(left, left=True))
        self.draft, self.play, self._cancelled = None, None, left

    @property
    def unapplied(self) -> Draft | None:
        """The action under way, or the one that was just left."""
        return self.draft or self._cancelled

    def would_lose_dice(self, call: Call) -> bool:
        """Whether starting this would take the place of an action that has answers."""
        return bool(self.draft and self.draft.edits) and not self.replay(Draft(call)).settled

    def title_of(self, call: Call) -> str:
        play = self.replay(Draft(call))
        titles = ("".join(span.text for span in section.title) for section in play.sections)
        return next(
            filter(None, titles), play.label or (play.prompt.question if play.prompt else call.action)
        )

    def replay(self, draft: Draft, table: Table | None = None) -> Play:
        """Where a draft leads. Changes nothing, so it can also answer "what if?"."""
        action = action_named(self.table, draft.call.action)
        return run(action, table or self.table, draft.call.args, draft.answers)

    def record(self, event: Event, envelopes: Mapping[int, bytes] | None = None) -> None:
        """Add an event made elsewhere, such as a seal or a reveal, in one write with its envelopes."""
        self._commit(event, self.draft, envelopes)

    def history(self) -> Iterator[Table]:
        """The table at the start and after each event that stands. It is one object, changing."""
        table = opening_table(self.header)
        yield table
        for event in self.log:
            table.apply(event.delta)
            yield table

    def reseal(self, envelopes: Mapping[int, bytes]) -> None:
        self.file.write((), self.file.draft(), envelopes)

    # Undo

    @property
    def undo_label(self) -> str:
        if self._cancelled:
            return tr("leaving the action")
        if self.draft and self._undoes_draft():
            return tr("the last entry") if self.draft.edits else tr("the start of this action")
        return self._done[-1][0].label if self._done else ""

    @property
    def redo_label(self) -> str:
        if self.draft and self.draft.undone:
            return tr("the last entry")
        return self._undone[-1].label if self._undone else ""

    @property
    def undo_needs_both(self) -> bool:
        if self._cancelled or self._undoes_draft():
            return False
        return bool(self._done) and self._done[-1][0].reveal

    def undo(self, both_agree: bool = False) -> None:
        draft = self.draft
        if self._cancelled:
            self._hold(self._cancelled, self.replay(self._cancelled))
        elif draft and self._undoes_draft():
            if draft.edits:
                draft = replace(draft, edits=draft.edits[:-1], undone=(*draft.undone, draft.edits[-1]))
                self._hold(draft, self.replay(draft))
            else:
                self._reopened = None
                self.cancel()
        elif self._done:
            last = self._done[-1][0]
            if last.reveal and not both_agree:
                raise CompanionError(tr("Undo stops at a reveal. Going past it takes both players."))
            events = [Event("undo", self.clock())]
            if last.reveal:
                line = tr("Both players agreed to undo a reveal: {what}.", what=last.label)
                events.append(Event("fixed", self.clock(), lines=(line,)))
            self._travel(events, self._done[-1][1])

    def redo(self) -> None:
        draft = self.draft
        if draft and draft.undone:
            draft = replace(draft, edits=(*draft.edits, draft.undone[-1]), undone=draft.undone[:-1])
            self._hold(draft, self.replay(draft))
        elif self.correcting:
            self.cancel()
        elif self._undone:
            self._travel([Event("redo", self.clock())], self._undone[-1].delta, follow=True)

    @property
    def can_reopen(self) -> bool:
        last = self._done[-1][0] if self._done else None
        busy = self.draft and (self.draft.edits or not self.draft.due)
        return bool(last and last.call and last.answers.keys() - {common.DEPTH} and not (busy or last.reveal))

    @property
    def correcting(self) -> bool:
        """Whether the action under way is the last one, reopened."""
        last = self._undone[-1] if self._undone else None
        return bool(last and last is self._reopened and self.draft and self.draft.call == last.call)

    def reopen(self) -> None:
        """Undo the last action and show it again with its answers, each of which can be taken back."""
        last = self._done[-1][0]
        self._cancelled = None
        self.undo()
        if last.call:
            play = self.replay(Draft(last.call, last.answers))
            edits: list[tuple[str, Value]] = []
            for key, value in last.answers.items():
                if key in play.rolls and isinstance(value, str):
                    edits += [(key, value[:n]) for n in range(1, len(value))]
                edits += [(key, value)] * (key != common.DEPTH)
            given: dict[str, Value] = {common.DEPTH: last.answers.get(common.DEPTH, self.depth)}
            self._hold(Draft(last.call, given, tuple(edits), after=len(self._done)), play)
            self._reopened = last

    def _undoes_draft(self) -> bool:
        draft = self.draft
        return draft is not None and draft.after >= len(self._done) and bool(draft.edits or not draft.due)

    # Saving

    def _event(self, draft: Draft, play: Play) -> Event:
        return Event(
            "do",
            self.clock(),
            play.label or (play.lines[0].rstrip(".") if play.lines else draft.call.action),
            tuple(play.lines),
            self.table.changes_to(play.table),
            draft.call,
            draft.answers,
            tuple(play.records),
        )

    def _hold(self, draft: Draft | None, play: Play | None) -> None:
        self.file.write((), draft)
        self.draft, self.play, self._cancelled = draft, play, None

    def _commit(
        self, event: Event, draft: Draft | None, envelopes: Mapping[int, bytes] | None = None
    ) -> None:
        self._save([event], event.delta, draft, True, envelopes)

    def _travel(self, events: Sequence[Event], delta: Delta, follow: bool = False) -> None:
        self._save(events, delta, self.draft, follow, None)

    def _save(
        self,
        events: Sequence[Event],
        delta: Delta,
        draft: Draft | None,
        follow: bool,
        envelopes: Mapping[int, bytes] | None,
    ) -> None:
        """Work out what follows on a copy first, so that a failure anywhere leaves the battle as it was."""
        table = self.table.copy()
        table.apply(delta)
        due = self.game.due(table)
        if draft and draft.due and (draft.call != due or not (follow or draft.edits)):
            draft = None
        play = None
        if draft:
            try:
                play = self.replay(draft, table)
            except CompanionError:
                draft = None  # what it was about has left the table
        if follow and not draft and due and due.action != HAND_OVER and not is_light(table):
            draft = Draft(due, {common.DEPTH: self.depth}, after=len(self._done) + 1, due=True)
            play = self.replay(draft, table)
        self.file.write(events, draft, envelopes)
        for event in events:
            self._take(event)
        self.revision += 1
        self.draft, self.play, self._cancelled = draft, play, None

    def _take(self, event: Event) -> None:
        if event.kind == "undo":
            last, back = self._done.pop()
            self.table.apply(back)
            del self.log[next(n for n in reversed(range(len(self.log))) if self.log[n] is last)]
            self._undone.append(last)
            return
        if event.kind == "redo":
            event = self._undone.pop()
        elif event.kind == "do":
            self._undone.clear()
        back = self.table.apply(event.delta)
        self.log.append(event)
        if event.kind == "do":
            self._done.append((event, back))
            self.depth = str(event.answers.get(common.DEPTH, self.depth))

    def _resume(self, draft: Draft) -> None:
        try:
            self.draft, self.play = draft, self.replay(draft)
        except (CompanionError, LookupError, ValueError, TypeError):
            # Saved by a version whose steps differ.
            dice = ", ".join(v for v in draft.answers.values() if isinstance(v, str) and v.isdigit())
            told = tr("The action under way starts again. Its dice were: {dice}.", dice=dice or "-")
            try:
                fresh = Draft(draft.call, {common.DEPTH: self.depth}, after=len(self._done))
                self.draft, self.play = fresh, self.replay(fresh)
            except (CompanionError, LookupError, ValueError, TypeError):
                told = tr("The action under way was dropped. Its dice were: {dice}.", dice=dice or "-")
            self.file.tell(told)
