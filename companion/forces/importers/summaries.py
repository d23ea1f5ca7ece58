"""A finished pack or force, told as a reading."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from companion.forces.importers.outfit import Outfitter
from companion.forces.importers.report import Notes, Reading
from companion.forces.packs import with_includes
from companion.rules.force import Force, Rule, Unit
from companion.rules.game import Game
from companion.rules.games import game
from companion.rules.pack import Pack
from companion.rules.recruit import catalogue
from companion.rules.words import listed, plural, tr


def pack_reading(file: str, pack: Pack, notes: Notes) -> Reading:
    whole = catalogue(with_includes(pack))
    own = [rule for rule in pack.rules if rule.kind not in ("weapon", "reference")]
    _not_applied(game(pack.game), whole.units, own, notes)
    weapons = {(w.name, w.kind, w.rules, *w.stats.values()) for unit in whole.units for w in unit.weapons}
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
    return Reading(file, pack.game, pack.name, summary, notes.guessed, notes.not_understood, pack=pack)


def force_reading(file: str, force: Force, outfitter: Outfitter, private: Notes) -> Reading:
    """Only its private part tells of hidden models, or of the points that would give them away."""
    rules, notes = outfitter.game, outfitter.notes
    public = [unit for unit in force.units if not unit.hidden]
    hidden = [unit for unit in force.units if unit.hidden]
    _not_applied(rules, public, force.rules, notes)
    _not_applied(rules, hidden, (), private)
    models, points = sum(unit.size for unit in public), sum(unit.points for unit in force.units)
    total = f"{points} {rules.points_name}"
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
        *private.guessed,
        *private.not_understood,
    )
    summary = f"{listed(filter(None, counts))}."
    told = secret if outfitter.hides else None
    return Reading(
        file, force.game, force.name, summary, notes.guessed, notes.not_understood, told, force=force
    )


def _not_applied(game: Game, units: Iterable[Unit], own: Iterable[Rule], notes: Notes) -> None:
    """Note what will not be played as it stands."""
    rules = dict.fromkeys(rule.name for rule in own if not game.explain(rule.name, (rule,)).applied)
    for unit in units:
        if not unit.profiles:
            notes.miss(tr("No stats were found for: {names}. Enter them in the library."), unit.name)
        notes.miss(
            tr("No figures were found for: {names}. Import the game's catalogues, and then this list again."),
            *(weapon.name for weapon in unit.weapons if "?" in weapon.stats.values()),
        )
        rules |= {rule.name: None for rule in unit.rules if not game.explain(rule.name, (rule,)).applied}
        printed = (name for weapon in unit.weapons for name in weapon.rules)
        rules |= {name: None for name in printed if not game.explain(name, unit.glossary).applied}
    notes.miss(tr("Kept as text, for you to apply by hand: {names}."), *rules)
