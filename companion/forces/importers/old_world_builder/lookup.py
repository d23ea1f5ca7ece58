"""The figures behind a list's names: from the army's imported catalogues, the rules index, or our packs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from companion.forces.importers.document import Node
from companion.forces.importers.old_world_builder.entries import ARMIES, Row
from companion.forces.importers.old_world_builder.names import Names, Words, plain, shown, words
from companion.forces.importers.old_world_builder.rows import TROOP_TYPES, has, parts_of, rows_in
from companion.forces.importers.outfit import without_brackets
from companion.forces.importers.report import Notes
from companion.rules.building.force import Profile, Rule, Weapon
from companion.rules.building.pack import Choice, Datacard, Kit, Pack
from companion.rules.building.recruit import options_of
from companion.rules.words import number_in, slug, tr

_RIDDEN = ("mount", "chariot")


class Shelf:
    """One pack's contents by name."""

    def __init__(self, pack: Pack, ours: bool = False) -> None:
        self.pack, self.ours = pack, ours
        self._weapons = {weapon.id: weapon for weapon in pack.weapons}
        self._rules = {rule.id: rule for rule in pack.rules}

    def weapons(self, *kits: Kit) -> list[Weapon]:
        found = (self._weapons.get(w) if isinstance(w, str) else w for kit in kits for w in kit.weapons)
        return list(filter(None, found))

    def rule(self, name: str) -> Rule:
        return self._rules.get(name) or Rule(slug(name), name)

    def glossary(self, weapon: Weapon) -> list[Rule]:
        """The pack's own rules that a weapon names."""
        names = {slug(name(each)) for each in weapon.rules for name in (str, without_brackets)}
        return [rule for name in sorted(names) if (rule := self._glossary.get(name))]

    @cached_property
    def _glossary(self) -> dict[str, Rule]:
        return {slug(rule.name): rule for rule in reversed(self.pack.rules) if rule.kind == "weapon"}

    def choices(self, card: Datacard) -> list[Choice]:
        return [choice for group in options_of(self.pack, card) for choice in group.choices]

    @cached_property
    def _choices(self) -> list[Choice]:
        return [choice for card in self.pack.datacards for choice in self.choices(card)]

    @cached_property
    def units(self) -> Names[Datacard | Choice]:
        return Names((without_brackets(card.name), card) for card in self.pack.datacards if card.stats)

    @cached_property
    def mounts(self) -> Names[Datacard | Choice]:
        return Names((without_brackets(each.name), each) for each in self._choices if is_mount(each))

    @cached_property
    def items(self) -> dict[Words, Choice]:
        return {plain(each.name): each for each in reversed(self._choices) if not each.profiles}

    @cached_property
    def arms(self) -> dict[Words, dict[str, Weapon]]:
        """Each with all its profiles."""
        found: dict[Words, dict[str, Weapon]] = {}
        for weapon in self.pack.weapons:
            found.setdefault(plain(weapon.name), {}).setdefault(weapon.name, weapon)
        return found

    @cached_property
    def texts(self) -> dict[str, str]:
        rules = [rule for rule in reversed(self.pack.rules) if rule.text]
        return {slug(name(r.name)): r.text for name in (without_brackets, str) for r in rules}


def is_mount(choice: Kit) -> bool:
    return bool(choice.profiles) and choice.profiles[0].role in _RIDDEN


class Found(Struct):
    """A unit or a mount."""

    lines: list[Profile] = []  # the main one first
    optional: list[Profile] = []  # those that an option brings
    troop_type: str = ""
    shelf: Shelf | None = None
    kit: Datacard | Choice | None = None  # its datacard on that shelf, or the choice of it as a mount
    disputed: dict[str, str] = {}  # by a line's id: the figures that the index gives otherwise

    @property
    def choices(self) -> list[Choice]:
        return self.shelf.choices(self.kit) if self.shelf and isinstance(self.kit, Datacard) else []


class Lookup:
    """`catalogues` loads each imported pack by its faction, as only the army's own are usually needed."""

    def __init__(
        self, catalogues: Mapping[str, Callable[[], Pack | None]], index: Node, ours: Sequence[Pack]
    ) -> None:
        self._catalogues = catalogues
        self._loaded: dict[str, Shelf | None] = {}
        self._kin: dict[str, list[str]] = {}
        self._ours = [Shelf(pack, True) for pack in ours]
        self._pages = index.lists
        rows = [(key, nodes[0]) for key, nodes in index.lists.items() if nodes and nodes[0].each("stats")]
        self._variants = {
            end: Names((key.removesuffix(end), node) for key, node in rows if key.endswith(end))
            for end in (" renegade", " mount")
        }
        # A Daemonic Mount is no variant of anything.
        variants = {f"{key} mount" for key, _ in rows}
        self._index = Names(row for row in rows if not (row[0] in variants or row[0].endswith(" renegade")))

    def shelves(self, army: str, foreign: bool = False) -> Iterator[Shelf]:
        """An army's catalogue and then those of its other army lists, or every other army's."""
        if army not in self._kin:
            self._kin[army] = [each for each in sorted(self._catalogues, key=len) if _is_of(each, army)]
        own = self._kin[army]
        for faction in (each for each in self._catalogues if each not in own) if foreign else own:
            if faction not in self._loaded:
                pack = self._catalogues[faction]()
                self._loaded[faction] = Shelf(pack) if pack else None
            if shelf := self._loaded[faction]:
                yield shelf

    def stores(self, army: str) -> Iterator[Shelf]:
        """Where an army's weapons, items and rules are. Without a catalogue of its own, any may have them."""
        yield from self.shelves(army, next(self.shelves(army), None) is None)
        yield from self._ours

    def is_magic(self, name: str) -> bool:
        pages = (self._pages.get(each + shown(name).lower(), ()) for each in ("", "the "))
        return any(page["url"].startswith("magic-item/") for found in pages for page in found)

    def may_be_ridden(self, name: str, army: str) -> bool:
        page = self._page(name, army, True)
        kind = TROOP_TYPES.get(page["troopType"], "") if page else ""
        # Shieldbearers and an Oathstone are infantry, and still carry a lord.
        carries = bool(page) and ("machine" not in kind and ("infantry" not in kind or _is_bonus(page)))
        return carries or self._shelved(name, army, [*self.shelves(army), *self._ours], True) is not None

    def is_unit(self, name: str, army: str, armed: bool) -> bool:
        """Whether a counted line of a text export is a detachment. Only those list their own equipment."""
        known = self._page(name, army, False) or self._shelved(name, army, self.shelves(army), False)
        return armed or bool(known)

    def army_with(self, names: Sequence[str]) -> str:
        """The army whose catalogue has most of these units, if that is most of them."""
        counts = {
            shelf.pack.name: sum(shelf.units.exact(without_brackets(name)) is not None for name in names)
            for shelf in (*self.shelves("", True), *self._ours)
        }
        best = max(counts, key=counts.__getitem__, default="")
        if not best or 2 * counts[best] < len(names):
            return ""
        known = (army for army in ARMIES if set(words(army)) <= set(words(best)))
        return next(known, slug(best))

    def find(
        self,
        printed: str,
        army: str,
        notes: Notes,
        mount: bool = False,
        renegade: bool = False,
        sure: bool = False,
    ) -> Found:
        """Within the army first. If `sure`, only what goes by that very name."""
        name = without_brackets(shown(printed))
        own = self._shelved(name, army, self.shelves(army), mount)
        variant = self._variants[" renegade"].exact(name) if renegade else None
        page = variant or self._page(printed, army, mount)
        if mount and page and not own:
            own = self._same_mount(name, _indexed(page, True), army)
        if own and page:
            return _compared(own, _indexed(page, mount), name, variant is not None, notes)
        ours = [shelf for shelf in self._ours if words(shelf.pack.id) == words(army)]
        mine = own or self._shelved(name, army, ours, mount)
        if mine and page:
            return _compared(mine, _indexed(page, mount), name, True, notes)
        if mine:
            notes.guess(_source(mine), name)
            return mine
        if page:
            notes.guess(tr("Stats from Old World Builder's index: {names}."), name)
            return _indexed(page, mount)
        return Found() if sure else self._guessed(name, army, mount, notes)

    def _same_mount(self, name: str, indexed: Found, army: str) -> Found | None:
        """Under the name of its stat line, or in another army that has it with the very same figures."""
        line = indexed.lines[0]
        for shelf in chain(self.shelves(army), self.shelves(army, True)):
            kit = shelf.mounts.exact(name) or shelf.mounts.exact(line.name)
            if kit and len(kit.profiles) == len(indexed.lines) and not _differences(kit.profiles[0], line):
                return _found(shelf, kit)
        return None

    def _guessed(self, name: str, army: str, mount: bool, notes: Notes) -> Found:
        similar = tr("Stats were taken from a similar name: {names}.")
        for shelf in self.shelves(army):
            if near := (shelf.mounts if mount else shelf.units).near(name):
                notes.check(similar, f"{name} ({near[0]})", unit=name)
                return _found(shelf, near[1])
        if page := self._index.near(name):
            notes.check(similar, f"{name} ({title(page[0])})", unit=name)
            return _indexed(page[1], mount)
        if (
            other := self._shelved(name, "", [*self.shelves(army, True), *self._ours], mount)
        ) and other.shelf:
            text = tr("Stats were taken from another army's unit of that name: {names}.")
            notes.check(text, f"{name} ({other.shelf.pack.name})", unit=name)
            return other
        return Found()

    def _shelved(self, name: str, army: str, shelves: Iterable[Shelf], mount: bool) -> Found | None:
        loose = None
        for shelf in shelves:
            known = shelf.mounts if mount else shelf.units
            if kit := known.exact(name):
                return _found(shelf, kit)
            if not loose and (kit := known.within(name, words(army))):
                loose = _found(shelf, kit)
        return loose

    def _page(self, printed: str, army: str, mount: bool) -> Node | None:
        name = without_brackets(printed)
        braces = printed.partition("{")[2].partition("}")[0]
        return (
            (self._variants[" mount"].exact(name) if mount else None)
            or (self._index.exact(f"{name} {braces}") if braces else None)
            or self._index.marked(name, words(army))
            or self._index.exact(name)
            or self._index.within(name, words(army))
        )


def _is_of(faction: str, army: str) -> bool:
    """ "tomb-kings-royal-host" is one of the lists of "tomb-kings-of-khemri"."""
    theirs, wanted = words(faction), words(army)
    return bool(wanted) and (set(wanted) <= set(theirs) or theirs[:2] == wanted[:2])


def _is_bonus(page: Node | None) -> bool:
    return any("+" in row["W"] + row["T"] for row in (page.each("stats") if page else ()))


def title(key: str) -> str:
    return key[:1].upper() + key[1:]


def printed_in(rows: Sequence[Row], mount: bool = False) -> Found:
    return Found(*parts_of(rows, mount))


def _indexed(page: Node, mount: bool) -> Found:
    return Found(*parts_of(rows_in(page), mount), TROOP_TYPES.get(page["troopType"], ""))


def _source(found: Found) -> str:
    if found.shelf and found.shelf.ours:
        return tr("Stats from the app's own packs: {names}.")
    return tr("Stats from an imported catalogue: {names}.")


def _found(shelf: Shelf, kit: Datacard | Choice) -> Found:
    main = [Profile(kit.id, kit.name, kit.stats)] if isinstance(kit, Datacard) else []
    found = Found([*main, *kit.profiles], [], kit.troop_type, shelf, kit)
    # A character's mounts are looked up by themselves.
    regiment = isinstance(kit, Datacard) and kit.size > 1
    found.optional = [
        line for each in found.choices if regiment or not is_mount(each) for line in each.profiles
    ]
    return found


def _compared(own: Found, indexed: Found, name: str, overrules: bool, notes: Notes) -> Found:
    """A pack's unit with the lines that only the index has, and wherever the two disagree."""
    notes.guess(tr("Stats from Old World Builder's index: {names}.") if overrules else _source(own), name)
    theirs = [*indexed.lines, *indexed.optional]
    named = {plain(line.name): line for line in theirs}
    # The catalogue calls the main line after the unit.
    main = min(theirs, key=lambda line: len(_differences(own.lines[0], line, gaps=True)))
    mounted = any("+" in line.stats.get("W", "") for line in own.lines[1:])
    for lines in (own.lines, own.optional):
        for place, line in enumerate(lines):
            first = lines is own.lines and place == 0
            if (twin := main if first else named.get(plain(line.name))) is None:
                if line.role == "chariot" and has(line, "WS"):  # the index knows of no such mount
                    lines[place] = replace(line, role="other")
                continue
            if first:
                role = twin.role if line.role in _RIDDEN and twin.role in _RIDDEN else line.role
                line = replace(line, name=twin.name if line.role == "main" else line.name, role=role)
            elif line.role == "chariot":
                line = replace(line, role=twin.role if twin.role != "main" else "fellow")
            bonuses = {label: each for label, each in twin.stats.items() if each.startswith("(+")}
            stats = twin.stats if overrules else line.stats | bonuses
            lines[place] = line = replace(line, stats=stats, count=max(line.count, twin.count))
            if (differences := _differences(line, twin)) and not (first and mounted):
                own.disputed[line.id] = f"{line.name}: {', '.join(differences)}"
    have = {plain(line.name) for line in (*own.lines, *own.optional)}
    own.optional += [line for line in indexed.optional if plain(line.name) not in have]
    # A catalogue often leaves the troop type of a mount to be guessed.
    own.troop_type = indexed.troop_type or own.troop_type
    return own


def _differences(line: Profile, twin: Profile, gaps: bool = False) -> list[str]:
    """The twin's figures that differ. With `gaps`, so does a dash from a figure."""
    pairs = (
        (label, number_in(each), number_in(line.stats.get(label, ""))) for label, each in twin.stats.items()
    )
    return [f"{label} {twin.stats[label]}" for label, a, b in pairs if a != b and (gaps or (a and b))]
