"""`companion show FORCE`: what the app understood."""

import argparse
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import asdict

from companion.commands.parser import add_json_flag, report
from companion.forces.find import find_force
from companion.forces.library import Library
from companion.rules.building.force import COMMAND_NAMES, Force, Profile, Rule, Unit, Weapon
from companion.rules.game import Game
from companion.rules.games import GAMES, game
from companion.rules.words import tr
from companion.storage.home import home


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "force",
        metavar="FORCE",
        help="a pack, a saved force, or any file that the app imports (FILE#NAME for one of many in it)",
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    force = find_force(Library(home()), args.force)
    rules = game(force.game)
    result = {
        "game": force.game,
        "name": force.name,
        "notes": force.notes,
        "units": _entries(rules, force),
        "rules": [_rule(rules, rule) for rule in force.rules],
    }
    return report(args, result, "\n".join(_lines(result, rules.points_name)))


def _entries(rules: Game, force: Force) -> list[dict[str, Any]]:
    """One for each line of a list. Its detachments, Fanatics or second war machine come "with" it."""
    entries: list[dict[str, Any]] = []
    by_id: dict[str, dict[str, Any]] = {}
    for unit in force.units:
        entry, host = _unit(rules, force, unit), by_id.get(unit.attached_to)
        (host["with"] if host else entries).append(entry)
        by_id[unit.id] = host or entry
    return entries


def _unit(rules: Game, force: Force, unit: Unit) -> dict[str, Any]:
    return {
        "name": unit.name,
        "nickname": unit.nickname,
        "size": unit.size,
        "points": unit.points,
        **asdict(rules.figures(force, unit)),
        "hidden": unit.hidden,
        "stats": unit.stats,
        "profiles": [_part(each, unit) for each in unit.profiles],
        "weapons": [_weapon(rules, unit, weapon) for weapon in unit.weapons],
        "gear": list(
            dict.fromkeys(
                (
                    *unit.gear,
                    *(
                        item
                        for part in unit.profiles
                        if part.role == "mount"
                        for item in part.gear
                        if item == "Barding"
                    ),
                    *(COMMAND_NAMES[role] for role in unit.command),
                )
            )
        ),
        "rules": [_rule(rules, rule) for rule in unit.rules],
        "keywords": unit.labels,
        "unconfirmed": unit.unconfirmed,
        "with": [],
    }


def _part(part: Profile, unit: Unit) -> dict[str, Any]:
    fellows = sum(each.count for each in unit.profiles if each.role == "fellow")
    count = max(unit.size - fellows, 0) if part.role == "main" else part.count
    return {"name": part.name, "role": part.role, "stats": part.stats, "count": count, "gear": part.gear}


def _weapon(rules: Game, unit: Unit, weapon: Weapon) -> dict[str, Any]:
    own = (*unit.glossary, *unit.rules)
    return {
        "name": weapon.name,
        "kind": weapon.kind,
        "stats": weapon.stats,
        "rules": weapon.rules,
        "not_applied": [name for name in weapon.rules if not rules.explain(name, own).applied],
    }


def _rule(rules: Game, rule: Rule) -> dict[str, Any]:
    tag = rules.explain(rule.name, (rule,))
    status = tag.status or ("applied" if tag.applied else "not-applied")
    shown = {
        "name": rule.name,
        "kind": rule.kind,
        "text": rule.told or tag.text,
        "applied": tag.applied,
        "status": status,
    }
    return shown | ({"left": tag.left} if tag.left else {})


def _lines(shown: dict[str, Any], points_name: str) -> Iterator[str]:
    yield f"{shown['name']} ({GAMES[shown['game']].name})"
    for unit in (each for entry in shown["units"] for each in (entry, *entry["with"])):
        facts = (
            unit["nickname"],
            unit["size"] > 1 and tr("{count} models", count=unit["size"]),
            unit["points"] and f"{unit['points']} {points_name}".strip(),
            unit["hidden"] and tr("hidden"),
        )
        yield ""
        yield ", ".join(filter(None, (unit["name"], *facts)))
        for profile in unit["profiles"]:
            name = f"{profile['name']}: " if len(unit["profiles"]) > 1 else ""
            count = f"{profile['count']} × " if name and profile["count"] > 1 else ""
            yield f"  {count}{name}{_stats(profile['stats'])}  {', '.join(profile['gear'])}".rstrip()
        if unit["troop_type"] and unit["profiles"]:
            yield "  " + ", ".join(_worked_out(unit))
        if not unit["profiles"]:
            yield "  " + tr("No stats were found.")
        for weapon in unit["weapons"]:
            named = ", ".join(_marked(name, name not in weapon["not_applied"]) for name in weapon["rules"])
            yield f"  {weapon['name']} ({weapon['kind']}): {_stats(weapon['stats'])}  {named}".rstrip(": ")
        yield from _list("  " + tr("Gear"), unit["gear"])
        yield from _list("  " + tr("Rules"), [_marked(r["name"], r["applied"]) for r in unit["rules"]])
        yield from _list("  " + tr("Unconfirmed"), unit["unconfirmed"])
    yield from _list("\n" + tr("Force rules"), [_marked(r["name"], r["applied"]) for r in shown["rules"]])
    if shown["notes"]:
        yield ""
        yield from shown["notes"]


def _worked_out(unit: dict[str, Any]) -> Iterator[str]:
    yield unit["troop_type"]
    yield tr("Unit Strength {n}", n=unit["unit_strength"])
    yield tr("save {save}", save=unit["save"]) if unit["save"] else tr("no save")
    if unit["save_against_shooting"] != unit["save"]:
        yield tr("{save} against shooting", save=unit["save_against_shooting"] or tr("none"))
    if unit["ward"]:
        yield tr("ward {save}", save=unit["ward"])


def _stats(stats: Mapping[str, str]) -> str:
    return "  ".join(f"{label} {value}" for label, value in stats.items())


def _marked(name: str, applied: bool) -> str:
    return name if applied else tr("{rule} [not applied]", rule=name)


def _list(title: str, names: list[str]) -> Iterator[str]:
    if names:
        yield f"{title}: {', '.join(names)}"
