"""The games. A new one adds a line here, a folder beside this file and its packs."""

from functools import cache
from importlib import import_module

from msgspec import Struct

from companion.rules.effects import stored as effects
from companion.rules.errors import CompanionError
from companion.rules.game import Game
from companion.rules.playing import stored as common
from companion.rules.playing.names import Names
from companion.rules.words import later, tr


class Listing(Struct, frozen=True):
    name: str
    package: str  # imported on first use, so that a launch pays for one game only
    demo: tuple[str, str]  # two ready forces
    demo_name: str
    missions: str = ""  # the pack of those that a battle has, unless the players bring another
    demo_secret: str = later("Anything that you agree to keep secret can be sealed as a note.")


GAMES = {
    "kill-team": Listing(
        "Kill Team",
        "kill_team",
        ("blades-of-khaine/dire-avengers", "blades-of-khaine/mixed"),
        later("Dire Avengers against a mixed shrine"),
        "approved-ops-2025",
        demo_secret=later("Each player picks a tac op that the other must not see."),
    ),
    "warhammer-6": Listing(
        "Warhammer 6th edition",
        "warhammer6",
        ("dark-elves/raiders", "empire/muster"),
        later("Dark Elves against the Empire"),
        demo_secret=later("The Dark Elves have Assassins to hide before the battle."),
    ),
    "old-world": Listing(
        "The Old World",
        "old_world",
        ("vampire-counts/host", "empire-of-man/muster"),
        later("Vampire Counts against the Empire"),
    ),
    "mordheim": Listing(
        "Mordheim",
        "mordheim",
        ("skaven/eshin", "mercenaries/company"),
        later("Skaven against Mercenaries"),
        demo_secret=later("The Skaven mark in secret where their tunnel will come up."),
    ),
}


@cache
def game(game_id: str) -> Game:
    if game_id not in GAMES:
        raise CompanionError(
            tr("There is no game called “{id}”. The games are {all}.", id=game_id, all=", ".join(GAMES))
        )
    found: Game = import_module(f"companion.rules.{GAMES[game_id].package}").GAME
    return found


def stored_names(game_id: str) -> list[Names]:
    """Everything that a battle of this game may store: the list that a migration works from."""
    own: Names = import_module(f"companion.rules.{GAMES[game_id].package}.stored").declare
    return [common.declare, effects.declare, *filter(None, [own.base]), own]
