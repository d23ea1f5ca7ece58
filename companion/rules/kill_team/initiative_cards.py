"""The cards that a player may spend on the roll for initiative."""

from companion.rules.kill_team import stored
from companion.rules.playing.names import Offered
from companion.rules.playing.play import Play
from companion.rules.playing.table import Seat
from companion.rules.words import tr

RE_ROLL = "re-roll"
_LAST_CARD = 3  # none is won in turning point 4


def names(player: Seat) -> list[str]:
    return [
        tr("Re-roll") if card == RE_ROLL else f"±{card}" for card in player.words(stored.INITIATIVE_CARDS)
    ]


def award(play: Play, loser: int, turning_point: int) -> None:
    player = play.table.seats[loser]
    if turning_point <= _LAST_CARD:
        player.set(stored.INITIATIVE_CARDS, (*player.words(stored.INITIATIVE_CARDS), str(turning_point)))
        play.say(tr("{player} loses the roll and gains the ±{n} card.", player=player.name, n=turning_point))


def play_cards(play: Play, results: list[int]) -> None:
    """They count in the order in which they are taken, since the Re-roll voids its player's earlier ones."""
    ways: dict[Offered, tuple[Seat, str, int]] = {}
    for player in play.table.seats:
        for card in player.words(stored.INITIATIVE_CARDS):
            for step in (0,) if card == RE_ROLL else (int(card), -int(card)):
                ways[stored.CARD.of(player.id, step)] = player, card, step
    taken = [Offered(key) for key, value in play.answers.items() if key in ways and value]
    for key in dict.fromkeys((*taken, *ways)):
        player, card, step = ways[key]
        label = tr("{player}: {card} card", player=player.name, card=f"{step:+}" if step else tr("Re-roll"))
        held = player.words(stored.INITIATIVE_CARDS)
        if card not in held or not play.offer(key, label, seat=player.index):
            continue
        player.set(stored.INITIATIVE_CARDS, tuple(each for each in held if each != card) or None)
        if step:
            results[player.index] += step
        else:
            results[player.index] = play.die(stored.CARD_DIE.of(player.id), label, player.index)
        now = tr("{first} to {second}", first=results[0], second=results[1])
        play.current.rows[-1].summary = now
        play.say(tr("{card}: the roll stands at {now}.", card=label, now=now))
