"""Who may tunnel. Anything can be played: what the rules advise against gets a warning."""

from collections.abc import Sequence

from companion.rules.building.force import Force, Unit
from companion.rules.errors import CompanionError
from companion.rules.mordheim import scatter, stats
from companion.rules.mordheim.warrior import warrior
from companion.rules.words import listed, slug, tr

MOST_MODELS, TOO_MANY_WOUNDS = 4, 5
# Each race that digs, with the warriors that it sends.
_DIGGERS = {"skaven": "gutter-runner", "dwarf": "miner", "night-goblin": "goblin"}


def tunnels(unit: Unit) -> bool:
    return "tunnelling" in warrior(unit).rules


def warnings(force: Force, units: Sequence[Unit], unbalanced: bool = False) -> list[str]:
    """`unbalanced` is the switch that allows monsters and whole units. A unit can carry it as a keyword."""
    team = [unit for unit in units if tunnels(unit)]
    unbalanced = unbalanced or any("unbalanced" in warrior(unit).keywords for unit in team)
    found = [warning for unit in team for warning in _of_unit(force, unit, unbalanced)]
    if (models := sum(unit.size for unit in team)) > MOST_MODELS and not unbalanced:
        text = tr("{n} models tunnel. More than {most} need the switch for monsters and whole units.")
        found.append(text.format(n=models, most=MOST_MODELS))
    return list(dict.fromkeys(found))


def _of_unit(force: Force, unit: Unit, unbalanced: bool) -> list[str]:
    own = slug(" ".join((unit.name, *unit.keywords)))
    known = f"{own}-{slug(force.source.name)}"
    sends = next((kind for race, kind in _DIGGERS.items() if race in known), None)
    if "gutter-runner" in own:
        sends = "gutter-runner"
    wounds = stats.stat(*stats.alone(force, unit), "W").value
    beast = "large" in warrior(unit).rules or "monster" in own or "squig" in own
    found = []
    if "fanatic" in own:
        found.append(tr("{name}: Fanatics may not tunnel.", name=unit.name))
    if sends is None and not (unbalanced and (beast or wounds >= TOO_MANY_WOUNDS)):
        found.append(tr("{name}: only Skaven, Dwarfs and Night Goblins are meant to dig.", name=unit.name))
    if unbalanced:
        return found
    if wounds >= TOO_MANY_WOUNDS:
        text = tr(
            "{name} has {n} Wounds. From {limit}, tunnelling needs the switch for monsters and whole units."
        )
        found.append(text.format(name=unit.name, n=wounds, limit=TOO_MANY_WOUNDS))
    elif sends and (sends not in own or beast):
        text = tr("{name} is not a usual tunneller, and needs the switch for monsters and whole units.")
        found.append(text.format(name=unit.name))
    return found


def review(force: Force) -> tuple[list[str], list[str]]:
    team = list(dict.fromkeys(unit.name for unit in force.units if tunnels(unit)))
    if not team:
        return [], []
    notes = [
        tr("Starting underground: {names}. Tell your opponent before the battle.", names=listed(team)),
        tr("The emergence table is taken from Warhammer 6th edition. A house rule changes it."),
    ]
    if len(team) > 1:
        notes.append(tr("They share one marker and come up together."))
    problems = warnings(force, force.units)
    try:
        scatter.read_scores(str(force.data.get("emergence", scatter.SIXTH_EDITION)))
    except CompanionError as error:
        problems.append(str(error))
    return problems, notes
