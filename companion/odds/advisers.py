"""The games that have odds. A new one adds a line here and a module beside this file."""

from importlib import import_module

from companion.odds.adviser import Adviser
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.words import tr

# Imported on first use, with NumPy.
ADVISERS = {
    "kill-team": "kill_team.adviser",
    "warhammer-6": "ranked.adviser",
    "old-world": "ranked.adviser",
    "mordheim": "mordheim.adviser",
}


def adviser(game_id: str) -> Adviser:
    if game(game_id).id not in ADVISERS:
        raise CompanionError(tr("This game has no odds."))
    found: Adviser = import_module(f"companion.odds.{ADVISERS[game_id]}").ADVISER
    return found
