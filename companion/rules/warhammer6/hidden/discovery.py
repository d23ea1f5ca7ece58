"""The search for Shadowblade. It runs on the table option alone, whether he is there or not."""

from companion.rules.playing.play import Play
from companion.rules.playing.secrets import Private
from companion.rules.playing.table import Table
from companion.rules.ranked import stored as ranked
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.turns import active, turn
from companion.rules.showing.views import HouseRule
from companion.rules.warhammer6 import stored
from companion.rules.warhammer6.hidden.hosts import ENEMY, SHADOWBLADE, dark_elf_seats, kind_of, way_of
from companion.rules.words import plural, tr

DISCOVERY = "discovery"  # the reason for the hand-over


def option() -> HouseRule:
    text = tr(
        "Lets him hide in an enemy unit. The discovery die is then rolled in every enemy turn, "
        "whether he is there or not. It starts on against any Dark Elf army, since asking for it would tell."
    )
    return HouseRule(stored.MAY_BE_IN_PLAY, tr("Shadowblade may be in play"), text, True, remembered=False)


def start(table: Table) -> None:
    if not dark_elf_seats(table):
        table.agree(stored.MAY_BE_IN_PLAY, False)


def agreed(table: Table) -> bool:
    return bool(table.house_rule(stored.MAY_BE_IN_PLAY))


def sought(table: Table) -> list[int]:
    """The seats whose Shadowblade may be in play and has not appeared."""
    if not agreed(table):
        return []
    seats = dark_elf_seats(table) or [0, 1]
    return [seat for seat in seats if all(kind_of(p.unit) != SHADOWBLADE for p in table.pieces(seat))]


def roll_is_due(table: Table, seat: int) -> bool:
    """Players who skip the bar can pass over an enemy turn, so its die is still owed in the next."""
    return table.seats[seat].count(stored.SEARCHED) < _last_enemy_turn(table, seat)


def _last_enemy_turn(table: Table, seat: int) -> int:
    return turn(table) - (active(table) == seat)


def search(play: Play) -> None:
    owner, searcher = play.seat, play.table.seats[1 - play.seat.index]
    play.section(tr("{player}'s troops search their ranks"), player=searcher)
    play.tag(tr("Shadowblade may be in play"), tr("The die is rolled whether he is there or not."))
    play.label, play.at_once = tr("the discovery die"), True
    owner.set(stored.SEARCHED, _last_enemy_turn(play.table, owner.index))
    if play.offer(ranked.WAIVE, tr("Skip this"), hotkey="K"):
        play.say(tr("The players skip the discovery die."))
        return
    face = play.die(stored.DISCOVERY, tr("Discovery"), searcher.index, tr("found on a 1"))
    owner.set(stored.ALARM, face == 1 or None)
    if face == 1:
        play.say(tr("Discovery die: 1. {player} has to say whether anybody is found.", player=owner.name))
    else:
        play.say(tr("Discovery die: {face}. Nothing is noticed.", face=face))


def nobody_found(play: Play) -> None:
    seat, table = play.seat, play.table
    standing = (piece.id for piece in table.pieces(1 - seat.index) if not Regiment(table, piece).gone)
    seat.set(stored.DENIALS, (*seat.words(stored.DENIALS), " ".join(standing)))
    seat.set(stored.ALARM, None)
    play.say(tr("Nobody is found."))


def audit(private: Private) -> list[str]:
    seat = private.table.seats[private.seat]
    denials = [denial.split() for denial in seat.words(stored.DENIALS)]
    hosts = [s.data.get(ENEMY) for s in (*private.held, *private.revealed) if way_of(s) == ENEMY]
    if not denials:
        return []
    if untrue := sum(any(host in standing for host in hosts) for standing in denials):
        return [
            plural(
                untrue,
                "Warning: “nobody found” was said {n} time while Shadowblade was in an enemy unit.",
                "Warning: “nobody found” was said {n} times while Shadowblade was in an enemy unit.",
            )
        ]
    if private.aloud:
        return [tr("{player}'s “nobody found” could not be checked.", player=seat.name)]
    return [tr("Checked: every “nobody found” from {player} was true.", player=seat.name)]
