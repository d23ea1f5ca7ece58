"""Editing a pack so that it still holds together: what names an entry follows it, or goes with it.

Each `swap` takes the old entry and the new one. With no old one it adds, and with no new one it removes.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from companion.rules.building.force import Profile, Rule, Weapon
from companion.rules.building.pack import Datacard, Kit, Options, Pack, ReadyForce
from companion.rules.building.recruit import by_id, free_id, options_of
from companion.rules.words import slug, tr

_T = TypeVar("_T")


def swapped(items: Sequence[_T], old: _T | None, new: _T | None) -> tuple[_T, ...]:
    """Of two equal entries, such as a pair of daggers, only the first is touched."""
    if old is not None and old not in items:
        return tuple(items)
    place = len(items) if old is None else items.index(old)
    return (*items[:place], *([] if new is None else [new]), *items[place + 1 :])


def kits_of(pack: Pack, card: Datacard) -> list[Kit]:
    return [card, *(choice for group in options_of(pack, card) for choice in group.choices)]


def weapons_of(pack: Pack, card: Datacard) -> list[Weapon]:
    """Every weapon that it can have, once each."""
    listed = (each for kit in kits_of(pack, card) for each in kit.weapons)
    return _once([by_id(pack.weapons, w, tr("weapon")) if isinstance(w, str) else w for w in listed])


def rules_of(pack: Pack, card: Datacard) -> list[Rule]:
    """One that it only names gets an id that is free in the pack, in case the player writes it out."""
    known = {rule.id: rule for rule in pack.rules}
    names = dict.fromkeys(name for kit in kits_of(pack, card) for name in kit.rules)
    return [
        known.get(name) or Rule(free_id(slug(name), known) if slug(name) in known else slug(name), name)
        for name in names
    ]


def profiles_of(pack: Pack, card: Datacard) -> list[Profile]:
    return _once([profile for kit in kits_of(pack, card) for profile in kit.profiles])


def swap_weapon(pack: Pack, card_id: str, old: Weapon | None, new: Weapon | None) -> Pack:
    """A change holds wherever the weapon is used. Adding and removing are for one datacard, or all."""
    if old is None:
        assert new
        pack = pack if new in pack.weapons else replace(pack, weapons=(*pack.weapons, new))
        return _appended(pack, card_id, "weapons", new.id)
    if new is not None:
        return _in_kits(replace(pack, weapons=swapped(pack.weapons, old, new)), "", "weapons", [old], new)
    pack = _in_kits(pack, card_id, "weapons", [old, old.id] if old in pack.weapons else [old], None)
    return pack if card_id else replace(pack, weapons=swapped(pack.weapons, old, None))


def swap_rule(pack: Pack, card_id: str, old: Rule | None, new: Rule | None) -> Pack:
    if old is None:
        assert new
        pack = pack if new in pack.rules else replace(pack, rules=(*pack.rules, new))
        return _appended(pack, card_id, "rules", new.id)
    if old not in pack.rules:
        pack = _in_kits(pack, card_id, "rules", [old.name], new.id if new else None)
        return replace(pack, rules=(*pack.rules, new)) if new else pack
    if new is None:
        pack = _in_kits(pack, card_id, "rules", [old.id], None)
        if card_id:
            return pack
    return _mended(replace(pack, rules=swapped(pack.rules, old, new)))


def swap_profile(pack: Pack, card_id: str, old: Profile | None, new: Profile | None) -> Pack:
    if old is None:
        return _appended(pack, card_id, "profiles", new)
    return _in_kits(pack, card_id, "profiles", [old], new)


def swap_group(pack: Pack, card_id: str, old: Options | None, new: Options | None) -> Pack:
    """What a choice now gives is no longer something that the datacard always has."""
    card = by_id(pack.datacards, card_id, tr("datacard"))
    if old and old not in card.options:
        groups = card.options if new else swapped(card.options, old.id, None)
        pack = replace(pack, options=swapped(pack.options, old, new)) if new else pack
    else:
        groups = swapped(card.options, old, new.id if new and new in pack.options else new)
    before, after = (group.choices if group else () for group in (old, new))
    kept: dict[str, Any] = {}
    for field in ("weapons", "rules") if old else ():
        was, now = ([each for c in choices for each in getattr(c, field)] for choices in (before, after))
        kept[field] = tuple(each for each in getattr(card, field) if each in was or each not in now)
    return swap_datacard(pack, card, replace(card, options=groups, **kept))


def swap_datacard(pack: Pack, old: Datacard | None, new: Datacard | None) -> Pack:
    return _mended(replace(pack, datacards=swapped(pack.datacards, old, new)))


def _appended(pack: Pack, card_id: str, field: str, entry: object) -> Pack:
    cards = (
        replace(card, **{field: (*getattr(card, field), entry)}) if card.id == card_id else card
        for card in pack.datacards
    )
    return replace(pack, datacards=tuple(cards))


def _in_kits(pack: Pack, card_id: str, field: str, old: Sequence[object], new: object) -> Pack:
    """In one datacard and its choices, or with no id in all. A shared group that one changes is copied."""

    def kit(item: Any) -> Any:
        entries = getattr(item, field)
        if not any(each in old for each in entries):
            return item
        entries = (new if each in old else each for each in entries)
        return replace(item, **{field: tuple(each for each in entries if each is not None)})

    def group(item: Options) -> Options:
        return replace(item, choices=tuple(map(kit, item.choices)))

    def card(item: Datacard) -> Any:
        groups = (
            listed if isinstance(listed, str) and (not card_id or group(whole) == whole) else group(whole)
            for listed, whole in zip(item.options, options_of(pack, item), strict=True)
        )
        return replace(kit(item), options=tuple(groups))

    cards = tuple(card(each) if card_id in ("", each.id) else each for each in pack.datacards)
    return replace(
        pack, datacards=cards, options=pack.options if card_id else tuple(map(group, pack.options))
    )


def _mended(pack: Pack) -> Pack:
    """The ready forces, without what the pack no longer has."""
    offered = {card.id: {kit.id for kit in kits_of(pack, card)[1:]} for card in pack.datacards}
    rules = {rule.id for rule in pack.rules}

    def only(ids: Sequence[str], known: set[str]) -> tuple[str, ...]:
        return tuple(each for each in ids if each in known)

    def ready(force: ReadyForce) -> ReadyForce:
        units = tuple(
            replace(unit, choices=unit.choices and only(unit.choices, offered[unit.datacard]))
            for unit in force.units
            if unit.datacard in offered
        )
        return replace(force, units=units, equipment=only(force.equipment, rules))

    return replace(pack, forces=tuple(map(ready, pack.forces)))


def _once(items: list[_T]) -> list[_T]:
    return [item for place, item in enumerate(items) if item not in items[:place]]
