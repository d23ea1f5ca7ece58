"""What the rules of the two ranked games compute for one input, with 20 units and 400 models a side."""

import random
import time
from statistics import median, quantiles

from companion.rules.games import GAMES
from companion.rules.playing.play import call
from tests.benchmarks.inputs import horde
from tests.random_player import respond
from tests.scenes import Scene

ACTIONS = 60


def timed(work, *args):
    began = time.process_time()
    work(*args)
    return (time.process_time() - began) * 1000


def views(battle):
    game, table = battle.game, battle.table
    piece = table.pieces()[0]
    tiles = [game.tile(table, each) for each in table.pieces()]
    sides = [game.side(table, seat) for seat in (0, 1)]
    card = game.card(table.seats[0].force, piece.unit, table, piece)
    return tiles, sides, card, game.banner(table), game.buttons(table, piece), game.due(table)


def measure(game):
    replays, redraws, chance = [], [], random.Random(game)
    for n in range(ACTIONS):
        if n % 15 == 0:
            battle = Scene(*map(horde, GAMES[game].demo)).battle
        piece = chance.choice([each for each in battle.table.pieces() if not each.word("fate")])
        battle.begin(call(chance.choice(["fight", "fight", "shoot"]), piece=piece.id))
        while battle.play:
            replays.append(timed(battle.replay, battle.draft))
            respond(battle, chance)
        redraws.append(timed(views, battle))
    return replays, redraws


def main():
    print("Processor time: median and 95th percentile. Target: about 3 ms of the 16 ms for an input.")
    for game in ("warhammer-6", "old-world"):
        for name, times in zip(("a die or a toggle", "every tile and button"), measure(game), strict=True):
            print(f"  {f'{game}, {name}':38}{median(times):6.1f} ms {quantiles(times, n=20)[-1]:6.1f} ms")


if __name__ == "__main__":
    main()
