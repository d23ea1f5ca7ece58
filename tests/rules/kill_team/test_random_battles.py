"""Seeded random play, and properties of the dice."""

from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from companion.battle.start import open_battle
from companion.rules.kill_team import dice
from companion.rules.kill_team.dice import Attack, Pool
from companion.rules.kill_team.operative import starting_wounds
from companion.rules.kill_team.stats import apl as apl_of
from companion.rules.kill_team.weapon_rules import UNIVERSAL, WeaponRule
from companion.rules.playing.play import Call, run
from tests.hand_overs import hand_over
from tests.kill_teams import AVENGERS, BANSHEES, MIXED, SCORPIONS, duel, operative, team, troopers
from tests.random_player import finish, play_out, step
from tests.scenes import Scene

RULES = [WeaponRule(rule, 5 if rule == "lethal" else 1).name for rule in UNIVERSAL]
RULES += [
    '1" Devastating 2',
    "Poison",
    "Toxic",
    "Shield",
    "Repress",
    "Riposte",
    "Salvo",
    "Soulstrike",
    "Hexed",
]


def any_operative(chance):
    def line():
        figures = (
            f"{chance.randint(0, 6)},{chance.randint(2, 6)}+,{chance.randint(0, 5)}/{chance.randint(0, 7)}"
        )
        return ",".join([figures, *chance.sample(RULES, chance.randint(0, 5))])

    return operative(line(), line(), chance.randint(2, 6), chance.randint(1, 18), chance.randint(1, 3))


def any_team(chance):
    force = team(chance.choice([AVENGERS, BANSHEES, SCORPIONS, MIXED]), version=chance.choice(["", "later"]))
    if chance.random() < 0.3:
        force = troopers(*(any_operative(chance) for _ in range(6)))
    equipment = chance.sample([rule.id for rule in force.rules if rule.kind == "equipment"], 4)
    return replace(force, equipment=tuple(equipment))


def check(table):
    for piece in table.pieces():
        assert 0 <= piece.count("wounds") <= starting_wounds(piece.unit)
        assert piece.count("taken") == starting_wounds(piece.unit) - piece.count("wounds")
        assert piece.word("order") in ("engage", "conceal")
        apl = apl_of(table, piece)
        assert abs(apl.value - apl.printed) <= 1
    for seat in table.seats:
        assert seat.count("cp") >= 0
        assert 0 <= seat.count("crit") <= 6
        assert 0 <= seat.count("tac") <= 6
    if acting := table.find(table.word("active")):
        assert acting.count("wounds")
        assert not acting.flag("expended")
    assert table.count("turning_point") <= 4


@pytest.mark.parametrize("batch", range(5))
def test_random_battles_end_and_reload_to_the_same_state(runs, tmp_path, batch):
    for seed in range(batch, runs(5, 200), 5):
        chance, path = Random(seed), tmp_path / f"{seed}.battle"
        rules = {"killzone": chance.choice(["open", "close-quarters", "volkus"])}
        rules |= {
            name: chance.random() < 0.2 for name in ("secret-teams", "one-command-re-roll", "own-activations")
        }
        scene = Scene(any_team(chance), any_team(chance), path, **rules)
        battle = scene.battle
        while not battle.over:
            # Left alone, the random player hurries through the turning points.
            for _ in range(12):
                if not battle.over and not battle.due() and (pieces := battle.table.pieces()):
                    attack = chance.choice(["shoot", "fight", "activate"])
                    battle.begin(Call(attack, {"piece": chance.choice(pieces).id}))
                    finish(battle, chance)
                    check(battle.table)
            for _ in range(10):
                if not battle.over:
                    step(battle, chance, hand_over)
                    check(battle.table)
        assert all(0 <= points <= 21 for points in battle.game.progress(battle.table)["VP"])
        scene.close()
        reopened = open_battle(path)
        assert reopened.table == battle.table, seed
        reopened.close()
        path.unlink()


def test_undo_then_redo_changes_nothing_in_a_whole_battle(runs):
    for seed in range(runs(2, 20)):
        chance = Random(seed)
        battle = Scene(any_team(chance), any_team(chance)).battle
        play_out(battle, chance, check, hand_over)
        end, undone = battle.table.copy(), 0
        while battle.undo_label:
            battle.undo()
            undone += 1
        assert battle.table == next(battle.history())
        for _ in range(undone):
            battle.redo()
        assert battle.table == end


@given(st.integers(), st.sampled_from(["shoot", "fight"]))
def test_any_attack_ends_and_replays_to_the_same_state(seed, action):
    chance = Random(seed)
    battle = duel(any_operative(chance), any_operative(chance)).battle
    before = battle.table.copy()
    battle.begin(Call(action, {"piece": "0.1"}))
    finish(battle, chance)
    check(battle.table)
    event = battle.log[-1]
    assert run(battle.game.actions[action], before, event.call.args, event.answers).table == battle.table


@given(*[st.integers(0, 3)] * 4, st.integers(0, 6), st.integers(0, 6))
def test_the_default_allocation_is_the_least_damage(criticals, hits, critical_saves, saves, normal, critical):
    """Against every way to put each save on each attack die."""
    attacks, defences = [2] * criticals + [1] * hits, ([2] * critical_saves + [1] * saves)[:4]
    least = min(
        sum(
            critical if grade == 2 else normal
            for n, grade in enumerate(attacks)
            if sum(save for save, place in zip(defences, places, strict=True) if place == n) < grade
        )
        for places in product(range(len(attacks) + 1), repeat=len(defences))
    )
    attack, kept = Attack(6, 3, normal, critical), Pool(defences.count(2), defences.count(1))
    assert dice.damage_of(attack, dice.allocate(attack, Pool(criticals, hits), kept)) == least
