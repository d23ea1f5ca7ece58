"""`companion odds`: a Shoot, a Fight, or one side's blows in the other games."""

import argparse
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from companion.commands.parser import add_json_flag, report
from companion.rules.errors import CompanionError
from companion.rules.kill_team.dice import Defence, read_figure, read_weapon
from companion.rules.kill_team.melee import Fighter
from companion.rules.words import tr

_WEAPON = 'as on its card: "4,3+,3/4,Rending,Lethal 5+"'
_STANCES = ("best", "damage", "survival")
_MOST_WOUNDS = 99
_BAR = 40
# The least and the most of each figure.
_ATTACKER = {"WS": (0, 10), "S": (1, 10), "A": (0, 9999)}
_TARGET = {"WS": (0, 10), "T": (1, 10), "W": (1, 20), "Sv": (1, 7), "S": (1, 10)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(required=True, metavar="{shoot,fight,combat}")

    def kind(name: str, does: str, solve: object) -> argparse.ArgumentParser:
        added = kinds.add_parser(name, help=does, description=does)
        added.set_defaults(solve=solve)
        add_json_flag(added)
        return added

    shoot = kind("shoot", "a Kill Team Shoot, with the best choices on both sides", _shoot)
    shoot.add_argument("weapon", metavar="WEAPON", help=_WEAPON)
    shoot.add_argument("--save", required=True, help="the target's Save, 2 to 6")
    shoot.add_argument("--wounds", required=True, help="the wounds that the target has left")
    shoot.add_argument("--cover", action="store_true", help="the target is in cover")
    shoot.add_argument("--obscured", action="store_true", help="the target is obscured")

    fight = kind("fight", "a Kill Team Fight, the attacker first", _fight)
    for side in ("attacker", "defender"):
        fight.add_argument(f"{side}_weapon", metavar="WEAPON", help=f"the {side}'s, {_WEAPON}")
        fight.add_argument(f"{side}_wounds", metavar="WOUNDS", help=f"the {side}'s")
        fight.add_argument(f"--{side}-stance", choices=_STANCES, default="best", help="what they play for")

    combat = kind("combat", "one side's blows at man-sized infantry, in a first round", _combat)
    combat.add_argument("game", metavar="GAME", help="warhammer-6, old-world or mordheim")
    combat.add_argument("attacker", metavar="ATTACKER", help='"WS4 S3 A10", where A is all of the attacks')
    combat.add_argument("target", metavar="TARGET", help='"WS3 T3 W1 Sv5+", with Sv before Strength and AP')
    combat.add_argument("--rules", default="", help="the attacker's special rules, with commas between")
    combat.add_argument("--target-rules", default="", help="the target's")
    combat.add_argument("--ap", default="0", help="worsens the save by this much")
    combat.add_argument("--ward", default="7", help="the target's ward save, 2 to 6")


def run(args: argparse.Namespace) -> int:
    result, lines = args.solve(args)
    return report(args, result, "\n".join(lines))


def _shoot(args: argparse.Namespace) -> tuple[dict[str, Any], list[str]]:
    attack, wounds = read_weapon(args.weapon), read_figure(args.wounds, "Wounds", 1, _MOST_WOUNDS)
    defence = Defence(
        read_figure(args.save.removesuffix("+"), "Save", 2, 6), wounds, args.cover, args.obscured
    )
    from companion.odds.kill_team.shoot import shoot

    result = _summary(shoot(attack, defence))
    result |= {"kill": result["distribution"][-1], "notes": _left_out(args.weapon)}
    figures = {tr("Mean damage"): f"{result['mean']:.2f}", tr("Incapacitated"): f"{result['kill']:.2%}"}
    return result, [*_figures(figures), *_bars(tr("Damage"), result["distribution"]), *result["notes"]]


def _fight(args: argparse.Namespace) -> tuple[dict[str, Any], list[str]]:
    attacker, defender = (
        Fighter(read_weapon(weapon), read_figure(wounds, "Wounds", 1, _MOST_WOUNDS))
        for weapon, wounds in (
            (args.attacker_weapon, args.attacker_wounds),
            (args.defender_weapon, args.defender_wounds),
        )
    )
    from companion.odds.kill_team.fight import fight

    odds = fight((attacker, defender), stances=(args.attacker_stance, args.defender_stance))
    notes = [*_left_out(args.attacker_weapon, args.defender_weapon), *odds.assumptions]
    result = {
        "attacker_incapacitated": odds.falls(0),
        "defender_incapacitated": odds.falls(1),
        "value": odds.value,
        "attacker_wounds_left": odds.left[0].tolist(),
        "defender_wounds_left": odds.left[1].tolist(),
        "notes": notes,
    }
    figures = {
        tr("Defender incapacitated"): f"{odds.falls(1):.2%}",
        tr("Attacker incapacitated"): f"{odds.falls(0):.2%}",
    }
    bars = _bars(tr("Defender's wounds left"), odds.left[1]) + _bars(
        tr("Attacker's wounds left"), odds.left[0]
    )
    return result, [*_figures(figures), *bars, *notes]


def _combat(args: argparse.Namespace) -> tuple[dict[str, Any], list[str]]:
    attacker = _stats(args.attacker, _ATTACKER, ("WS", "S", "A"), "WS4 S3 A10")
    target = {"W": 1, "Sv": 7} | _stats(args.target, _TARGET, ("WS", "T"), "WS3 T3 W1 Sv5+")
    piercing = read_figure(args.ap.lstrip("-"), "--ap", 0, 10)
    ward = read_figure(args.ward.removesuffix("+"), "--ward", 2, 7)
    from companion.odds.adviser import Profiles
    from companion.odds.advisers import adviser
    from companion.rules.games import game

    asked = Profiles(attacker, target, _names(args.rules), _names(args.target_rules), piercing, ward)
    advice, rules = adviser(args.game), game(args.game)
    faults = {name: rules.number_fault(name) for name in _names(f"{args.rules},{args.target_rules}")}
    for name, why in faults.items():
        if why and not rules.recognise(name):
            raise CompanionError(why)
    forecast = advice.between_profiles(args.game, asked)
    notes = [*forecast.notes, *filter(None, faults.values())]
    result = _summary(forecast.spreads[0].chances) | {"notes": notes}
    for spread in forecast.spreads[1:]:
        result[spread.name] = spread.chances
    result |= {each.key: each.value for each in forecast.measures if each.key}
    figures = {each.label: each.precise for each in forecast.measures}
    return result, [*_figures(figures), *_bars(forecast.across, forecast.spreads[0].chances), *notes]


def _stats(
    line: str, known: Mapping[str, tuple[int, int]], needed: Sequence[str], like: str
) -> dict[str, int]:
    """Figures that do not bear on the blows, such as Ld, may be there too."""
    labels = {label.casefold(): label for label in ("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Sv")}
    stats: dict[str, int] = {}
    for word in re.sub(r"(?<=[^\W\d])\s+(?=\d)", "", line).replace(",", " ").split():
        parts = re.fullmatch(r"([a-z]+)(?:([0-9]+)\+?|-)", word.casefold())
        label = labels.get(parts[1], "") if parts else ""
        if not parts or not label or label in stats:
            raise CompanionError(
                tr("“{word}” is not a new figure. Write them as {like}.", word=word, like=like)
            )
        stats[label] = read_figure(
            parts[2] or ("7" if label == "Sv" else "0"), label, *known.get(label, (0, 99))
        )
    for label in needed:
        if label not in stats:
            raise CompanionError(
                tr("“{line}” has no {label}. Write it as {like}.", line=line, label=label, like=like)
            )
    return stats


def _names(line: str) -> tuple[str, ...]:
    """A comma inside brackets belongs to its rule."""
    return tuple(filter(None, (name.strip() for name in re.split(r",(?![^(]*\))", line))))


def _left_out(*weapons: str) -> list[str]:
    from companion.odds.adviser import left_out
    from companion.rules.kill_team.weapon_rules import read_rules, split_rules

    names = [name for weapon in weapons for name in split_rules("".join(weapon.split(",", 3)[3:]))]
    beyond = ("hot", "blast", "torrent")  # they hurt someone other than the target
    return list(left_out(n for n in names if any(rule.id in beyond or rule.reach for rule in read_rules(n))))


def _summary(chances: Iterable[float]) -> dict[str, Any]:
    distribution = [min(1.0, float(chance)) for chance in chances]
    return {"mean": sum(n * chance for n, chance in enumerate(distribution)), "distribution": distribution}


def _figures(figures: Mapping[str, str]) -> list[str]:
    width = max(map(len, figures))
    return [f"{label:{width}}  {text:>7}" for label, text in figures.items()]


def _bars(title: str, chances: Iterable[float]) -> list[str]:
    """Results too rare to show are in the JSON."""
    shown = [(n, chance) for n, chance in enumerate(chances) if chance >= 0.00005]
    highest = max(chance for _, chance in shown)
    return ["", title, *(f"{n:4} {c:8.2%} {'#' * round(_BAR * c / highest)}".rstrip() for n, c in shown)]
