"""What an import read, what the player should check, and what was guessed or not understood."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.building.force import Force, Unit, Weapon
from companion.rules.building.pack import Datacard, Options, Pack
from companion.rules.words import tr


class Doubt(Struct, frozen=True):
    """A figure that may be wrong at the table until the player has looked."""

    sentence: str
    names: dict[str, str] = {}  # as they fill its {names}, each with the name of the unit to correct

    def __str__(self) -> str:
        return self.sentence.replace("{names}", ", ".join(self.names))


class Notes:
    """Sentences that each gather names: `guess(tr("Taken as melee: {names}."), "Fists")`."""

    def __init__(self) -> None:
        self._doubted: dict[str, dict[str, str]] = {}
        self._guessed: dict[str, dict[str, None]] = {}
        self._missed: dict[str, dict[str, None]] = {}

    def check(self, sentence: str, *names: str, unit: str = "") -> None:
        """Leads the report. Each name is a link to the correction of `unit`, or of the unit so named."""
        self._doubted.setdefault(sentence, {}).update({name: unit or name for name in names})

    def guess(self, sentence: str, *names: str) -> None:
        self._guessed.setdefault(sentence, {}).update(dict.fromkeys(names))

    def miss(self, sentence: str, *names: str) -> None:
        self._missed.setdefault(sentence, {}).update(dict.fromkeys(names))

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return tuple(
            Doubt(sentence, dict(names))
            for sentence, names in self._doubted.items()
            if names or "{names}" not in sentence
        )

    @property
    def guessed(self) -> tuple[str, ...]:
        return _sentences(self._guessed)

    @property
    def not_understood(self) -> tuple[str, ...]:
        return _sentences(self._missed)


def _sentences(gathered: dict[str, dict[str, None]]) -> tuple[str, ...]:
    return tuple(
        sentence.replace("{names}", ", ".join(names))
        for sentence, names in gathered.items()
        if names or "{names}" not in sentence
    )


class Update(Struct, frozen=True):
    """A figure in which an import differs from a built-in team."""

    card: str  # our id
    told: str
    stats: dict[str, str] = {}
    weapon: Weapon | None = None  # under the id that ours has


class Reading(Struct, frozen=True):
    """One pack, one force, or one file that only serves others."""

    file: str
    game: str
    name: str
    summary: str
    guessed: tuple[str, ...] = ()
    not_understood: tuple[str, ...] = ()
    private: tuple[str, ...] | None = None  # on its hidden models; none if its game has no such thing
    pack: Pack | None = None
    force: Force | None = None
    doubts: tuple[Doubt, ...] = ()
    shipped: str = ""  # the id of our own pack for the same team
    updates: tuple[Update, ...] = ()  # where its figures differ from that pack's

    @property
    def notes(self) -> tuple[str, ...]:
        return (*map(str, self.doubts), *self.guessed, *self.not_understood, *(self.private or ()))

    def unit_called(self, name: str) -> str:
        """The id of the public unit or the datacard that has this name, or a part or a weapon of it."""
        units: list[Unit | Datacard] = [*self.pack.datacards] if self.pack else []
        units += (unit for unit in (self.force.units if self.force else ()) if not unit.hidden)
        shared = {weapon.id: weapon.name for weapon in (self.pack.weapons if self.pack else ())}

        def parts(unit: Unit | Datacard) -> Iterator[str]:
            groups = (each for each in getattr(unit, "options", ()) if isinstance(each, Options))
            for kit in (unit, *(choice for group in groups for choice in group.choices)):
                yield from (each.name for each in (kit, *kit.profiles))
                yield from (shared.get(w, "") if isinstance(w, str) else w.name for w in kit.weapons)

        named = (unit.id for unit in units if unit.name == name)
        return next(named, "") or next((unit.id for unit in units if name in parts(unit)), "")

    def after(self, earlier: "Reading") -> "Reading":
        """When two files of one import make the same pack or force."""
        note = tr("{file} has the same faction or list, and this file was read after it.", file=earlier.file)
        if self.pack and earlier.pack and self.pack.origin == earlier.pack.origin != self.file:
            return replace(
                self,
                file=f"{earlier.file}, {self.file}",
                doubts=earlier.doubts + tuple(each for each in self.doubts if each not in earlier.doubts),
                guessed=earlier.guessed + self.guessed,
                not_understood=tuple(dict.fromkeys(earlier.not_understood + self.not_understood)),
            )
        return replace(self, guessed=(note, *self.guessed))


class Report(Struct, frozen=True):
    readings: tuple[Reading, ...]
    refused: tuple[str, ...] = ()  # why each of these files was not imported
    passed_over: tuple[str, ...] = ()  # the files of a folder or zip that are no army data
    sources: dict[str, bytes] = {}  # by key: the files that later imports may need
    notes: tuple[str, ...] = ()  # the library's, on corrections

    @property
    def packs(self) -> list[Pack]:
        return [each.pack for each in self.readings if each.pack]

    @property
    def forces(self) -> list[Force]:
        return [each.force for each in self.readings if each.force]
