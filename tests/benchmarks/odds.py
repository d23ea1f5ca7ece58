"""The odds against their targets, and beside icepool. Run: python -m tests.benchmarks.odds

Cold means empty caches. Warm reuses the tables of dice, but never a result.
"""

import gc
import sys
import time
from functools import cache
from statistics import median

import icepool
from msgspec.structs import replace

from companion.odds.chances import mean
from companion.odds.kill_team.fight import fight
from companion.odds.kill_team.shoot import shoot
from companion.odds.ranked.blows import wounds_lost
from companion.odds.tables import grid, practice_table
from companion.rules.kill_team import dice, melee
from companion.rules.kill_team.dice import Defence, Pool, read_weapon
from companion.rules.kill_team.melee import Fighter
from companion.rules.ranked.blows import Blows
from companion.rules.ranked.book import Amount
from tests.scenes import ready

PLAIN = read_weapon("4,3+,3/4")
TARGET = Defence(3, 14)
# The case, then in ms: ktcalc at 8b7e2dd under Node 20 on another machine, and our cold and warm targets.
SHOTS = {
    "Plain shot": (PLAIN, 0.018, 0.2, 0.1),
    "Heavy shot": (read_weapon("6,3+,3/4,Ceaseless,Balanced,Rending"), 0.70, 12, 0.5),
}
FIGHTS = {
    "Plain fight": ((Fighter(PLAIN, 12), Fighter(PLAIN, 12)), 231, 8, 4),
    "Heavy fight": (
        (Fighter(read_weapon("5,3+,4/6,Ceaseless,Lethal 5+"), 9), Fighter(read_weapon("5,3+,4/5"), 14)),
        186,
        9,
        6,
    ),
}


def empty_caches():
    for name, module in list(sys.modules.items()):
        if name.startswith(
            ("companion.odds", "companion.rules.kill_team.dice", "companion.rules.kill_team.melee")
        ):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def milliseconds(solve, cold=False, runs=101):
    times = []
    gc.collect()
    for _ in range(runs):
        if cold:
            empty_caches()
        start = time.perf_counter()
        solve()
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


# The baseline. icepool has no way to choose re-rolls for what they lead to, so it re-rolls fails: the
# commonest failed face for Ceaseless, and then one more for Balanced. That is less work, and a lower result.


def icepool_roll(attack):
    def tally(face):
        grade = dice.classify(face, attack.hit, attack.lethal)
        return icepool.Vector((int(grade == dice.CRITICAL), int(grade == dice.NORMAL)))

    die = icepool.d6.map(tally)
    if attack.rerolls == dice.Rerolls():
        return attack.dice @ die

    def rerolled(faces):
        fails = [face for face in faces if dice.classify(face, attack.hit) == dice.FAIL]
        again = min(len(fails), max(map(fails.count, fails), default=0) + attack.rerolls.single)
        kept = sum(map(tally, faces), icepool.Vector((0, 0)))
        return again @ die + kept if again else kept

    return icepool.d6.pool(attack.dice).expand().map(rerolled, star=False)


def kept(attack, roll):
    return dice.retain(attack, dice.Roll(*roll, attack.dice - sum(roll)))[0]


def icepool_shot(attack):
    def damage(hits, saves):
        return min(TARGET.wounds, dice.shot_damage(attack, TARGET, kept(attack, hits), Pool(*saves)))

    return icepool.map(
        damage, icepool_roll(attack), icepool_roll(dice.Attack(3, TARGET.save, 0, 0)), star=False
    )


def icepool_fight(sides):
    @cache
    def best(turn, mine, theirs):
        if not theirs.wounds or not mine.wounds:
            return 1 if mine.wounds else -1
        if not mine.dice:
            return -best(1 - turn, theirs, mine) if theirs.dice else 0
        me, foe = sides[turn], sides[1 - turn]
        after = (melee.resolve(move, me, mine, theirs) for move in melee.moves(me, foe, mine, theirs))
        return max(-best(1 - turn, other, own) for own, other in after)

    def value(*rolls):
        return best(0, *(melee.Hand(side.wounds, *roll) for side, roll in zip(sides, rolls, strict=True)))

    return icepool.map(value, *(icepool_roll(side.attack) for side in sides), star=False)


def team_of_fourteen(force_id):
    """No two have the same wounds and weapons, so no cell of the heat map can borrow from another."""
    force = ready(force_id)
    units = []
    for n in range(14):
        unit = force.units[n % len(force.units)]
        profile = replace(unit.profiles[0], stats=unit.stats | {"Wounds": str(7 + n)})
        weapons = tuple(
            replace(w, stats=w.stats | {"Dmg": f"{2 + n % 4}/{5 + n // 4}"}) for w in unit.weapons
        )
        units.append(replace(unit, profiles=(profile,), weapons=weapons))
    return replace(force, units=tuple(units))


def against(figure, target):
    return f"{figure:8.3f} ({target:g}{'' if figure <= target else ', MISSED'})".ljust(24)


def main():
    print(
        f"{'ms':12}{'cold (target)':>17}{'warm (target)':>24}{'icepool':>16}{'ktcalc':>9}   ours / icepool's"
    )
    for name, (case, ktcalc, cold_target, warm_target) in (SHOTS | FIGHTS).items():
        if name in SHOTS:
            ours, theirs = (lambda a=case: mean(shoot(a, TARGET))), (lambda a=case: icepool_shot(a).mean())
        else:
            ours, theirs = (lambda s=case: fight(s).value), (lambda s=case: icepool_fight(s).mean())
        cold, warm = milliseconds(ours, cold=True), milliseconds(ours)
        baseline = milliseconds(theirs, runs=5)
        results = f"{ours():.6f} / {float(theirs()):.6f}"
        faster = f", {ktcalc / cold:.0f} times ktcalc's speed cold (20)" if name in FIGHTS else ""
        print(
            f"{name:14}{against(cold, cold_target)}{against(warm, warm_target)}"
            f"{baseline:7.1f}{ktcalc:9g}   {results}{faster}"
        )
    table = practice_table([team_of_fourteen("blades-of-khaine/mixed")] * 2)
    for name, kind, target in ("Shoot", "ranged", 1000), ("Fight", "melee", 2000):
        found = grid(table, 0, kind, {})
        size = f"{len(found.attackers)} by {len(found.targets)}"
        taken = milliseconds(lambda kind=kind: grid(table, 0, kind, {}), cold=True, runs=3)
        print(f"Heat map, {name}, {size}, cold: {against(taken, target)}")
    rerolls = Blows(100, 4, 4, reroll=4, poison=0, armour=5, six_armour=5, ward=6)
    everything = replace(
        rerolls, six_armour=7, regeneration=5, slays=True, multiple=Amount(0, 1, 3), wounds=3
    )
    for name, blows in ("re-rolls", rerolls), ("every rule at once", everything):
        taken = milliseconds(lambda blows=blows: wounds_lost([blows], 300), cold=True)
        print(f"100 attacks with {name}, cold: {against(taken, 10)}")


if __name__ == "__main__":
    main()
