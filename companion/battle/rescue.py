"""Saving what can be saved of a damaged battle."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from companion.battle.envelope import first_envelope
from companion.battle.events import Event
from companion.battle.savefile import Damaged, SaveFile
from companion.rules.errors import CompanionError
from companion.rules.words import plural, tr
from companion.storage.files import move, read_bytes, write_bytes


def rescue(path: Path, damage: Damaged) -> str:
    """Replaces the file with its sound part, keeps the original beside it, and says what happened."""
    events: list[Event] = []
    envelopes, lost = [], []
    original = read_bytes(path)
    try:
        with SaveFile(path, rescuing=True) as file:
            header = file.header()
            with suppress(Damaged):
                while event := file.event(len(events) + 1):
                    events.append(event)
            for seat in (0, 1):
                try:
                    envelopes.append(file.envelope(seat))
                except Damaged:
                    envelopes.append(first_envelope([]))
                    lost.append(header.players[seat])
    except Damaged:
        raise CompanionError(
            tr("{damage} Too little is left to open it; it is unchanged.", damage=damage)
        ) from None
    aside = next(p for n in count(1) if not (p := path.with_name(f"{path.name}.damaged-{n}")).exists())
    write_bytes(aside, original)
    mended = path.with_name(f"{path.name}.mended")
    SaveFile.discard(mended)
    with SaveFile(mended) as file:
        file.create(header, envelopes)
        file.write(events, None)
    if (log := SaveFile.log_of(path)).exists():
        move(log, SaveFile.log_of(aside))
    move(mended, path)
    notice = plural(
        len(events),
        "This battle's file was damaged. It opens after {n} good event. The original is kept as {name}.",
        "This battle's file was damaged. It opens after {n} good events. The original is kept as {name}.",
        name=aside.name,
    )
    gone = (tr("{player}'s secrets were lost and must be declared aloud.", player=player) for player in lost)
    return " ".join((notice, *gone))
