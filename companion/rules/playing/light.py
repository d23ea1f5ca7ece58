"""Light play: the players key only wounds, orders, CP and attacks, and the app assumes nothing else."""

from collections.abc import Sequence

from companion.rules.playing import stored as common
from companion.rules.playing.table import Table
from companion.rules.showing.views import HouseRule
from companion.rules.words import tr


def is_light(table: Table) -> bool:
    return bool(table.house_rule(common.LIGHT))


def guesses_turns(table: Table) -> bool:
    """Players who did key the start of this turn are taken to key the next one too."""
    return is_light(table) and not table.flag(common.TURN_KEYED)


def if_tracked(table: Table, warning: str) -> str:
    """For a warning that rests on moves, activations, phases or turns, which light play leaves out."""
    return "" if is_light(table) else warning


def with_light(house_rules: Sequence[HouseRule]) -> list[HouseRule]:
    """All that the players agree on: a game's house rules, after the option that every game has."""
    text = tr("Key only wounds, orders, CP and attacks. The app asks for no move, activation, phase or turn.")
    return [HouseRule(common.LIGHT, tr("Light play"), text), *house_rules]
