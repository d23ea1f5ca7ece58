"""Exports and rematches, in which an envelope could be opened out of the real battle's sight."""

from contextlib import suppress
from pathlib import Path

from companion.battle import envelope, seals
from companion.battle.battle import Battle
from companion.battle.envelope import Lock
from companion.battle.events import Event
from companion.battle.savefile import SaveFile
from companion.rules.errors import CompanionError
from companion.rules.words import tr


def export(battle: Battle, to: Path) -> None:
    """The copy has the envelopes, so that play can go on elsewhere. While they matter, both logs say so."""
    if any(seals.published(battle, seat) and not seals.settled(battle, seat) for seat in (0, 1)):
        with suppress(CompanionError):  # on a full disk, an export is the way out
            line = tr("The battle is exported, with both envelopes.")
            battle.record(Event("fixed", battle.clock(), lines=(line,)))
    battle.file.copy_to(to)


def kept_locks(battle: Battle) -> list[Lock | None]:
    """A rematch has the same hidden models, so each envelope keeps its PIN. `battle` is closed."""
    if battle.file.path is None:
        return [None, None]
    with SaveFile(battle.file.path) as file:
        return [_kept(battle, seat, file.envelope(seat)) for seat in (0, 1)]


def _kept(battle: Battle, seat: int, sealed: bytes) -> Lock | None:
    try:
        lock, locked = envelope.lock_of(sealed), envelope.has_pin(sealed)
    except CompanionError:
        return None
    if locked and not lock and not seals.settled(battle, seat):
        name = battle.table.seats[seat].name
        raise CompanionError(tr("Open {player}'s envelope before the rematch.", player=name))
    return lock
