"""Who stands in a scene on the command line: a datacard of a pack, or plain figures."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from companion.forces.find import find_force
from companion.forces.library import Library
from companion.rules.building.force import FORCE_FORMAT, Force, Profile, Unit, Weapon
from companion.rules.building.pack import Choice, Datacard, Pack
from companion.rules.building.recruit import options_of, recruit
from companion.rules.errors import CompanionError
from companion.rules.spelling import bare, closest
from companion.rules.words import listed, slug, tr

GAME = "kill-team"
_T = TypeVar("_T")


class Actor(Struct):
    force: Force  # with one unit for each datacard
    unit: Unit
    pack: Pack | None = None

    def choices(self) -> list[tuple[Choice, tuple[str, ...]]]:
        """Each choice of its datacard, with all that it would have taken with that one."""
        card = self._card()
        found = []
        for group in options_of(self.pack, card) if self.pack and card else ():
            rivals = {choice.id for choice in group.choices} if group.most == 1 else set()
            kept = tuple(each for each in self.unit.choices if each not in rivals)
            found += [(choice, tuple(dict.fromkeys((*kept, choice.id)))) for choice in group.choices]
        return found

    def having(self, choices: Sequence[str] | None) -> Unit:
        card = self._card()
        return recruit(self.pack, card, choices) if self.pack and card else self.unit

    def _card(self) -> Datacard | None:
        return (
            next((c for c in self.pack.datacards if c.id == self.unit.datacard), None) if self.pack else None
        )


def plain(name: str, stats: dict[str, str]) -> Actor:
    unit = Unit(slug(name), name, (Profile("main", name, {"APL": "2", "Move": '6"'} | stats),))
    return Actor(Force(FORCE_FORMAT, slug(name), GAME, name), unit)


def actor(library: Library, given: str) -> Actor:
    """From "PACK/DATACARD"."""
    source, slash, wanted = given.rpartition("/")
    if not (slash and source and wanted.strip()):
        raise CompanionError(
            tr("Write “{text}” as PACK/DATACARD, such as plague-marines/Fighter.", text=given[:80])
        )
    force = find_force(library, source)
    if force.game != GAME:
        raise CompanionError(tr("{name} is not a Kill Team.", name=force.name))
    pack = library.pack(force.id) if any(entry.id == force.id for entry in library.packs()) else None
    shared = (
        [word for word in force.units[0].keywords[:1] if all(word in u.keywords for u in force.units)]
        if force.units
        else []
    )
    team = {bare(word) for name in (force.name, *shared) for word in slug(name).split("-")}
    unit = one_of(force.units, wanted, lambda unit: unit.name, tr("datacard"), team)
    found = Actor(force, unit, pack)
    found.unit = found.having(None)
    return found


def one_of(
    items: Iterable[_T], wanted: str, name: Callable[[_T], str], what: str, spare: Iterable[str] = ()
) -> _T:
    """By its whole name, with or without the `spare` words, or else by a part that only one has."""
    named, left_out, text = {slug(name(item)): item for item in items}, set(spare), slug(wanted)

    def core(words: str) -> list[str]:
        return [word for word in words.split("-") if bare(word) not in left_out]

    tests: list[Callable[[str], bool]] = [
        lambda key: key == text,
        lambda key: core(key) == core(text),
        lambda key: f"-{text}-" in f"-{key}-",
        lambda key: bool(core(text)) and "-".join(core(text)) in key,
        lambda key: key == closest(text, named),
    ]
    found = next(filter(None, (list(filter(test, named)) for test in tests)), []) if text else []
    if len(found) == 1:
        return named[found[0]]
    told = {"what": what, "name": wanted[:80], "all": listed(name(named[key]) for key in found or named)}
    if found:
        raise CompanionError(tr("“{name}” could be more than one {what}: {all}.", **told))
    raise CompanionError(tr("There is no {what} called “{name}”. There are {all}.", **told))


def arm(shooter: Actor, wanted: str) -> Weapon:
    """One of its guns by name, from any loadout or equipment. It takes what it needs to have it."""
    own = [(weapon, shooter.unit.choices) for weapon in shooter.unit.weapons]
    others = [(w, taken) for _, taken in shooter.choices() for w in shooter.having(taken).weapons]
    lent = [(weapon, shooter.unit.choices) for weapon in shooter.force.armoury]
    guns = [each for each in reversed((*own, *others, *lent)) if each[0].kind == "ranged"]
    carried = [each for each in guns if each not in lent]
    try:
        weapon, taken = one_of(carried, wanted, lambda each: each[0].name, tr("ranged weapon"))
    except CompanionError:
        weapon, taken = one_of(guns, wanted, lambda each: each[0].name, tr("ranged weapon"))
    shooter.unit = shooter.having(taken)
    giving = [r.id for r in shooter.force.rules if r.kind == "equipment" and weapon.id in r.mentions]
    shooter.force = replace(shooter.force, equipment=(*shooter.force.equipment, *giving[:1]))
    return weapon
