"""A finished pack or force, told as a reading."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from companion.forces.importers.outfit import Outfitter
from companion.forces.importers.report import Notes, Reading
from companion.forces.importers.shipped import KILL_TEAM, shipped
from companion.forces.importers.updates import updates
from companion.forces.misreadings import in_pack
from companion.forces.names import mended, tamed
from companion.forces.packs import with_includes
from companion.rules.building.force import Force, Rule, Unit, Weapon
from companion.rules.building.pack import Datacard, Options, Pack
from companion.rules.game import Game
from companion.rules.games import game
from companion.rules.words import listed, plural, slug, tr


def pack_reading(file: str, pack: Pack, notes: Notes) -> Reading:
    pack, faults = tamed(pack)
    for fault in faults.values():
        notes.check(mended(fault))
    for each in in_pack(pack):
        _misread(
            f"{each.owner.name}: {each.why}" if each.card not in (None, each.owner) else each.why,
            (each.card or each.owner).name,
            notes,
        )
    weapons = {(w.name, w.kind, w.rules, *w.stats.values()) for w in _weapons(pack)}
    for card in pack.datacards:
        if not card.stats and not any(c.stats for group in _groups(pack, card) for c in group.choices):
            _no_stats(card.name, notes)
    _not_applied(game(pack.game), _weapons(pack), pack.rules, notes)
    ploys = sum(rule.kind.endswith("ploy") for rule in pack.rules)
    equipment = sum(rule.kind == "equipment" for rule in pack.rules)
    counts = (
        plural(len(pack.datacards), "{n} datacard", "{n} datacards"),
        plural(len(weapons), "{n} weapon profile", "{n} weapon profiles"),
        plural(ploys, "{n} ploy", "{n} ploys") if ploys else "",
        plural(equipment, "{n} piece of equipment", "{n} pieces of equipment") if equipment else "",
    )
    pack = replace(pack, origin=pack.origin or file)
    summary = f"{listed(filter(None, counts))}."
    reading = replace(_reading(file, pack, summary, notes), pack=pack)
    if pack.game == KILL_TEAM and (ours := shipped(pack.game, pack.name)):
        return replace(reading, shipped=ours.id, updates=tuple(updates(with_includes(pack), ours)))
    return reading


def _reading(file: str, made: Pack | Force, summary: str, notes: Notes) -> Reading:
    return Reading(
        file, made.game, made.name, summary, notes.guessed, notes.not_understood, doubts=notes.doubts
    )


def force_reading(
    file: str, force: Force, outfitter: Outfitter, private: Notes, stated: float = 0
) -> Reading:
    """`stated` is the file's own total of points, if it has one.

    Only its private part tells of hidden models, or of the points that would give them away.
    """
    rules, notes = outfitter.game, outfitter.notes
    force, faults = tamed(force)
    for fault in faults.values():
        (private if outfitter.hides else notes).check(mended(fault))
    public = [unit for unit in force.units if not unit.hidden]
    hidden = [unit for unit in force.units if unit.hidden]
    _check_units(rules, public, force.rules, notes)
    _check_units(rules, hidden, (), private)
    models, points = sum(unit.size for unit in public), sum(unit.points for unit in force.units)
    total = f"{points} {rules.points_name}"
    if stated and abs(stated - points) >= 1:
        text = tr("The file says {stated:g} {points}, but its units add up to {total}.")
        differs = text.format(stated=stated, points=rules.points_name, total=points)
        if outfitter.hides:
            private.check(differs)
            differs = tr("The units do not add up to the file's own total. Both are with the hidden models.")
        notes.check(differs)
    counts = (
        plural(len(public), "{n} unit", "{n} units") if models > len(public) else "",
        plural(models, "{n} model", "{n} models"),
        total if points and not outfitter.hides else "",
    )
    heads = Counter(unit.name for unit in hidden for _ in range(unit.size))
    names = listed(name if count == 1 else f"{count} {name}" for name, count in heads.items())
    secret = (
        tr("Hidden, and kept out of the public battle: {names}.", names=names)
        if hidden
        else tr("No hidden models."),
        tr("The whole list is {total}.", total=total),
        *(str(doubt) for doubt in private.doubts if doubt not in notes.doubts),
        *(line for line in private.guessed if line not in notes.guessed),
        *(line for line in private.not_understood if line not in notes.not_understood),
    )
    summary = f"{listed(filter(None, counts))}."
    told = secret if outfitter.hides else None
    return replace(_reading(file, force, summary, notes), private=told, force=force)


def _groups(pack: Pack, card: Datacard) -> list[Options]:
    own = [group for group in card.options if isinstance(group, Options)]
    return own + [group for group in pack.options if group.id in card.options]


def _weapons(pack: Pack) -> list[Weapon]:
    groups = [*pack.options, *(g for card in pack.datacards for g in card.options if isinstance(g, Options))]
    kits = (*pack.datacards, *(choice for group in groups for choice in group.choices))
    return [*pack.weapons, *(each for kit in kits for each in kit.weapons if isinstance(each, Weapon))]


def _misread(why: str, unit: str, notes: Notes) -> None:
    notes.check(f"{tr('Not played as printed, on {names}.')} {why}", unit)


def _no_stats(name: str, notes: Notes) -> None:
    text = tr(
        "No stats were found for: {names}. Use File > Get community data and import this again, "
        "or enter them in the library."
    )
    notes.check(text, name)


def _check_units(rules: Game, units: Sequence[Unit], own: Iterable[Rule], notes: Notes) -> None:
    for unit in units:
        if not unit.profiles:
            _no_stats(unit.name, notes)
        for why in rules.misreadings(unit):
            _misread(why.removeprefix(f"{unit.name}: "), unit.name, notes)
    theirs = {rule.id: rule for unit in units for rule in (*unit.rules, *unit.glossary)}
    _not_applied(rules, [w for unit in units for w in unit.weapons], [*own, *theirs.values()], notes)


def _not_applied(rules: Game, weapons: Sequence[Weapon], own: Sequence[Rule], notes: Notes) -> None:
    notes.check(
        tr("No figures were found for: {names}. Use File > Get community data and import this again."),
        *(weapon.name for weapon in weapons if "?" in weapon.stats.values()),
    )
    notes.check(
        tr("These rules have other figures than the app applies, so check them in play: {names}."),
        *(rule.name for rule in own if rule.disputed),
    )
    glossary = [rule for rule in own if rule.kind == "weapon"]
    tags = [rules.explain(r.name, (r,)) for r in own if r.kind not in ("weapon", "reference")]
    tags += [rules.explain(name, glossary) for name in dict.fromkeys(n for w in weapons for n in w.rules)]
    names = {slug(tag.name): tag.name for tag in tags if not (tag.applied or tag.status == "partly")}
    names.pop(slug(tr("Figures not found")), None)
    notes.miss(tr("Kept as text, for you to apply by hand: {names}."), *names.values())
