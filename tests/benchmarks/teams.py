"""With the two Kill Teams that have the most clauses: the rules' share of an input, and starting a battle."""

import gc
import os
import random
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from msgspec.structs import replace

from companion.forces.packs import built_in, without_includes
from companion.rules.building.recruit import ready_force
from companion.ui.app import open_window, settle_memory
from tests.benchmarks.inputs import time_inputs
from tests.random_player import finish, on_offer, respond
from tests.scenes import Scene
from tests.team_counts import TEAMS
from tests.window import Player


def busiest():
    def weight(team):
        pack = built_in(team)
        return sum(len(rule.clauses) for rule in pack.rules) * len(ready_force(pack, pack.forces[0]).units)

    return sorted(TEAMS, key=weight)[-2:]


def equipped(team):
    pack = built_in(team)
    kit = [rule.id for rule in without_includes(pack).rules if rule.kind == "equipment"]
    return replace(ready_force(pack, pack.forces[0]), equipment=tuple(kit[:4]))


def rules_share(forces):
    """One run of the action with the answers so far, which is what each input costs the rules."""
    chance, times = random.Random(1), []
    while len(times) < 2000:
        battle = Scene(*forces).battle
        for _ in range(60):
            finish(battle, chance)
            if attacks := [call for call in on_offer(battle, chance) if call.action in ("shoot", "fight")]:
                battle.begin(chance.choice(attacks))
            while battle.play:
                began = time.perf_counter()
                battle.replay(battle.draft)
                times.append((time.perf_counter() - began) * 1000)
                respond(battle, chance)
    print(f"  The rules: {median(times):.1f} ms, {quantiles(times, n=20)[-1]:.1f} ms (95th). Target: 3 ms.")


def timed(player, step):
    began = time.perf_counter()
    step()
    player.settle()
    return (time.perf_counter() - began) * 1000


def main():
    if "DISPLAY" not in os.environ:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    teams = busiest()
    print(f"{' against '.join(teams)}, with four pieces of equipment each.")
    built_in.cache_clear()
    gc.collect()
    with tempfile.TemporaryDirectory(dir=Path.home()) as folder:
        os.environ["COMPANION_HOME"] = folder
        player = Player(Path(folder), window=open_window())
        settle_memory()
        first, again = (timed(player, player.window.set_up) for _ in range(2))
        print(f"  The New battle page: {first:.0f} ms the first time, then {again:.0f} ms. Target: 50 ms.")
        began = time.perf_counter()
        forces = [equipped(team) for team in teams]
        print(f"  Reading both packs, as they are picked: {(time.perf_counter() - began) * 1000:.0f} ms.")
        took = timed(player, lambda: player.window.play(Scene(*forces, Path(folder, "b")).battle))
        print(f"  Starting: {took:.0f} ms. Target: 150 ms.")
        time_inputs(player, "Inputs")
        player.close()
    rules_share(forces)


if __name__ == "__main__":
    main()
