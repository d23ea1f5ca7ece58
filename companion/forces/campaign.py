"""Writing a battle's results into a saved force: once a battle, and so that it can be taken back."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from companion.forces import shelves
from companion.forces.checks import check_force
from companion.forces.library import Library
from companion.rules.building.changes import rebased
from companion.rules.building.force import Force, Stored, Unit
from companion.rules.building.refit import refit
from companion.rules.errors import CompanionError
from companion.rules.words import listed, slug, tr
from companion.storage.files import read_bytes
from companion.storage.formats import VERSIONS, up_to_date

SHELF = "results"


class Written(Stored, frozen=True):
    """One battle's mark on one force. The library keeps it, so that it outlasts the battle's own file."""

    format: int
    battle: str
    seat: int
    number: int  # counts the battles written to this force
    before: Force
    after: Force
    copied: bool = False  # the force was a pack's ready one, and this made the player's own


class Results:
    """One seat's results. `carry` gives a force as the battle leaves it."""

    def __init__(
        self, library: Library, battle: str, seat: int, force_id: str, carry: Callable[[Force], Force | None]
    ) -> None:
        self._library, self._battle, self._seat, self._carry = library, battle, seat, carry
        self._force_id = force_id
        self._path = self._place(seat)

    @property
    def copies(self) -> bool:
        """A pack's ready force cannot change, so its results go into a copy."""
        return "/" in self._force_id

    def written(self) -> Written | None:
        return _read(self._path) if self._path.exists() else None

    def proposed(self) -> tuple[Force, Force]:
        """The force without this battle's results, and with them as they now stand."""
        written = self.written()
        before = written.before if written else self._library.force(self._force_id)
        return before, self._after(before)

    def write(self) -> Force:
        """In place of what this battle wrote earlier, if anything."""
        written = self.written()
        before = self._without(written) if written else self._library.force(self._force_id)
        if self.copies and not written:
            name = tr("{name}, my campaign", name=before.name)
            before = replace(before, id=self._library.new_id(before.name), name=name)
        elif (other := self._place(1 - self._seat)).exists() and _read(other).after.id == before.id:
            raise CompanionError(
                tr("{name} already has the other side's results of this battle.", name=before.name)
            )
        after = self._after(before)
        check_force(after)
        number = 1 + max((each.number for each in self._others(before.id)), default=0)
        record = Written(VERSIONS["results"], self._battle, self._seat, number, before, after, self.copies)
        shelves.write_all({self._file(after): shelves.encoded(after), self._path: shelves.encoded(record)})
        return after

    def take_back(self) -> None:
        """Whatever the player has changed in the force since then stays."""
        if (written := self.written()) is None:
            return
        writes: shelves.Writes = {self._path: None}
        if self._file(written.after).exists():
            before = self._without(written)
            unused_copy = written.copied and before == written.before
            writes[self._file(before)] = None if unused_copy else shelves.encoded(before)
        shelves.write_all(writes)

    def _without(self, written: Written) -> Force:
        if any(each.number > written.number for each in self._others(written.after.id)):
            text = tr("A later battle has been written to {name}. Open that battle and take it back first.")
            raise CompanionError(text.format(name=written.after.name))
        now = self._library.force(written.after.id)
        return written.before if now == written.after else rebased(now, written.after, written.before)

    def _after(self, before: Force) -> Force:
        after = self._carry(before) or before
        old = {unit.id: unit for unit in before.units}
        if all(unit.choices == old.get(unit.id, unit).choices for unit in after.units):
            return after
        # Only the pack knows what lost kit was worth.
        if (pack := self._library.pack_of(before)) is None:
            return after
        priced = (
            replace(unit, points=refit(pack, old[unit.id], unit.choices, unit.size).points)
            if unit.choices != old.get(unit.id, unit).choices
            else unit
            for unit in after.units
        )
        return replace(after, units=tuple(priced))

    def _others(self, force_id: str) -> list[Written]:
        found = []
        for path in (self._library.folder / SHELF).glob("[!.]*.json"):
            with suppress(CompanionError):  # a damaged record troubles only its own battle
                found += [_read(path)] if path != self._path else []
        return [each for each in found if each.after.id == force_id]

    def _place(self, seat: int) -> Path:
        return shelves.place(self._library.folder, SHELF, f"{self._battle}-{seat}")

    def _file(self, force: Force) -> Path:
        return shelves.place(self._library.folder, shelves.FORCES, force.id)


def next_force_id(library: Library, battle: str, seat: int, force_id: str) -> str:
    """The force for a rematch: a ready one gives way to the copy that took this battle's results."""
    with suppress(CompanionError):
        if written := Results(library, battle, seat, force_id, lambda force: force).written():
            return library.force(written.after.id).id
    return force_id


def _read(path: Path) -> Written:
    try:
        document = up_to_date("results", msgspec.json.decode(read_bytes(path)), path.name)
        forces = {
            key: up_to_date("force", document.get(key), path.name, Force) for key in ("before", "after")
        }
        return msgspec.convert(document | forces, Written)
    except msgspec.DecodeError as error:
        raise CompanionError(tr("{name} is damaged: {why}", name=path.name, why=error)) from None


def changes(before: Force, after: Force) -> list[str]:
    """A line for each unit that differs."""
    now = {unit.id: unit for unit in after.units}
    lines = []
    for unit in before.units:
        name = unit.nickname or unit.name
        if (new := now.pop(unit.id, None)) is None:
            lines.append(
                tr("{name}: off the roster", name=name if unit.size == 1 else f"{name} ×{unit.size}")
            )
        elif parts := _unit_changes(unit, new):
            lines.append(f"{name}: {', '.join(parts)}")
    return lines + [
        tr("{name}: now an entry apart", name=unit.nickname or unit.name) for unit in now.values()
    ]


def _unit_changes(old: Unit, new: Unit) -> list[str]:
    parts = [tr("{n} of {size} left", n=new.size, size=old.size)] if new.size != old.size else []
    had = {rule.id: rule for rule in old.rules}
    for rule in new.rules:
        if had.pop(rule.id, None) != rule:
            parts.append(f"{rule.name} ({rule.text.rstrip('.')})" if rule.text else rule.name)
    parts += [tr("over his {rule}", rule=rule.name) for rule in had.values()]
    kept = {slug(name) for name in (*(weapon.name for weapon in new.weapons), *new.gear)}
    if lost := [
        name for name in (*(weapon.name for weapon in old.weapons), *old.gear) if slug(name) not in kept
    ]:
        parts.append(tr("loses {kit}", kit=listed(dict.fromkeys(lost))))
    return parts + [f"{name} {value}" for name, value in new.traits.items() if old.traits.get(name) != value]
