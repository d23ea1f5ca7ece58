"""Joint Ops: which side the app plays, its force, and the mission that the players try."""

from itertools import cycle
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.rules.building.force import Force, Unit
from companion.rules.errors import CompanionError
from companion.rules.kill_team import stored
from companion.rules.kill_team.operative import standing, starting_wounds
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play
from companion.rules.playing.table import Table
from companion.rules.showing.panel import Option
from companion.rules.words import tr

MOST_OPERATIVES = 30


class Step(Struct, frozen=True):
    action: Literal["fight", "charge", "shoot", "fall-back", "reposition", "dash"]
    ask: str = ""  # what only the table can tell, beyond control range
    how: str = ""


class Behaviour(Struct, frozen=True):
    steps: tuple[Step, ...]
    engage: tuple[str, ...] = ()  # the actions that put it on Engage


class Mission(Struct, frozen=True):
    name: str
    wounds: int
    goal: str
    by_kills: bool = False


class Orders(Struct, frozen=True):
    """A pack's `data` for non-player operatives."""

    behaviours: dict[str, Behaviour]  # by keyword
    activation: str = ""
    targets: dict[str, str] = {}  # by action
    joint_missions: tuple[Mission, ...] = ()


def is_played_by_app(force: Force) -> bool:
    return "behaviours" in force.data


def orders(force: Force) -> Orders:
    try:
        return msgspec.convert(force.data, Orders)
    except msgspec.ValidationError as error:
        raise CompanionError(
            tr("The behaviours of {force} are not understood: {why}.", force=force.name, why=error)
        ) from None


def app_seat(table: Table) -> int | None:
    return next((seat.index for seat in reversed(table.seats) if is_played_by_app(seat.force)), None)


def wounds_of(force: Force) -> int:
    return sum(map(starting_wounds, force.units))


def to_budget(force: Force, budget: int) -> Force:
    """Its operatives in their order, again and again, leaving out any that would pass the budget."""
    units: list[Unit] = []
    smallest = min(map(starting_wounds, force.units), default=0)
    for unit in cycle(force.units):
        if budget < smallest or len(units) == MOST_OPERATIVES:
            break
        if starting_wounds(unit) <= budget:
            units.append(replace(unit, id=f"u{len(units) + 1}"))
            budget -= starting_wounds(unit)
    return replace(force, units=tuple(units))


def mission(table: Table) -> Mission | None:
    seat = app_seat(table)
    missions = orders(table.seats[seat].force).joint_missions if seat is not None else ()
    return next((each for each in missions if each.name == table.word(stored.JOINT_MISSION)), None)


def choose_mission(play: Play) -> None:
    seat = app_seat(play.table)
    if seat is None or not (missions := orders(play.table.seats[seat].force).joint_missions):
        raise CompanionError(tr("This battle has no Joint Ops mission."))
    play.at_once = True
    play.section(tr("The mission"))
    play.note(tr("Unconfirmed: the missions and their Wounds are from a summary."))
    options = [Option(each.name, each.name, tr("{n} Wounds", n=each.wounds)) for each in missions]
    name = play.choose(stored.JOINT_MISSION_CHOICE, tr("Which mission?"), options)
    play.table.set(stored.JOINT_MISSION, name)
    goal = next(each.goal for each in missions if each.name == name)
    play.say(tr("The mission is {name}. {goal}", name=name, goal=goal))


def completed(table: Table) -> bool:
    """Killing them all does it, unless the mission asks for something else or the players say otherwise."""
    if table.has(common.CONCEDED):
        return table.count(common.CONCEDED) == app_seat(table)
    chosen = mission(table)
    by_kills = (chosen is None or chosen.by_kills) and not standing(table, app_seat(table))
    return bool(table.count(stored.JOINT_DONE, by_kills))


def set_completed(play: Play) -> None:
    play.table.set(stored.JOINT_DONE, int(bool(int(play.args["value"]))))
    play.say(verdict(play.table) + ".")


def verdict(table: Table) -> str:
    return tr("The mission is complete") if completed(table) else tr("The mission has failed")
