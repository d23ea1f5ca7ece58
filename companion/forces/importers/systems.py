"""Which game a BattleScribe file is for."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from companion.rules.errors import CompanionError
from companion.rules.games import GAMES
from companion.rules.words import listed, slug, tr


class System(Struct, frozen=True):
    game: str
    key: str  # ends the ids of its packs, since two data sets can have the same faction
    file: str  # the usual name of its game system file
    named: str  # a fork with an id of its own is known by a name like this


KILL_TEAM = System("kill-team", "imported", "2024 - Kill Team.gst", "kill-team-2024")
OLD_WORLD = System("old-world", "old-world", "Warhammer_Old_World.gst", "the-old-world")
_MORDHEIM = System("mordheim", "mordheim", "Mordheim.gst", "mordheim")
_OURS = {
    "c521-ad27-44df-f959": KILL_TEAM,
    "0d13-7737-ea86-4662": System(
        "warhammer-6",
        "6th-definitive",
        "Warhammer Fantasy Battles (6th definitive edition).gst",
        "warhammer.*6th-definitive",
    ),
    "6d8e-38d9-3c69-febf": System(
        "warhammer-6", "6th", "Warhammer Fantasy Battle 6th edition.gst", "warhammer-fantasy.*-6th"
    ),
    "31d1-bf57-53ea-ad55": OLD_WORLD,
    "9481a749-7900-614b-1695-bdc2899069c1": _MORDHEIM,
}
_OTHERS = {"3b7e-7dab-f79f-2e74": "Kill Team 2021", "a467-5f42-d24c-6e5b": "Kill Team 2018"}


def system_key(system_id: str) -> str:
    """New Recruit has at times put "sys-" before an id."""
    return system_id.strip().lower().removeprefix("sys-")


def system_of(file: str, system_id: str, system_name: str) -> System:
    key = system_key(system_id)
    if key in _OTHERS:
        raise OtherGame(file, _OTHERS[key])
    found = _OURS.get(key) or next((s for s in _OURS.values() if re.search(s.named, slug(system_name))), None)
    # Fan data for other games was started from a copy of Mordheim's, id and all.
    if found is _MORDHEIM and system_name and "mordheim" not in slug(system_name):
        found = None
    if found:
        return found
    if not system_name and not system_id:
        text = tr("{name} names no game system, so its game is unknown. Export it again from its builder.")
        raise CompanionError(text.format(name=file))
    raise OtherGame(file, system_name or tr("for a game with the id {id}", id=system_id), bool(system_name))


class OtherGame(CompanionError):
    def __init__(self, file: str, game: str, named: bool = True) -> None:
        ours = ["Kill Team 2024", *(each.name for key, each in GAMES.items() if key != KILL_TEAM.game)]
        text = tr("{name}: This is {game}. The app plays {ours}.", name=file, game=game, ours=listed(ours))
        super().__init__(text)
        self.file, self.game = file, game
        self.named = named  # otherwise its game system file may yet show it to be a fork of ours


def refusals(errors: Iterable[CompanionError]) -> list[str]:
    """A download has dozens of files of older editions, which share a line for each edition."""
    lines, files = [], defaultdict[str, list[str]](list)
    for error in errors:
        if isinstance(error, OtherGame):
            files[error.game].append(error.file)
        else:
            lines.append(str(error))
    return list(dict.fromkeys(lines)) + [
        str(OtherGame(", ".join(names), game)) for game, names in files.items()
    ]
