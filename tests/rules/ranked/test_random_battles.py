from random import Random

import pytest

from companion.rules.ranked.regiment import Regiment
from tests.armies import every_unit
from tests.hand_overs import hand_over
from tests.random_player import play_out
from tests.scenes import Scene

ARMIES = {
    "warhammer-6": ("dark-elves/raiders", "empire/muster"),
    "old-world": ("vampire-counts/host", "empire-of-man/muster"),
}


def holds_together(table):
    for unit in (Regiment(table, piece) for piece in table.pieces()):
        assert 0 <= unit.models <= unit.piece.unit.size
        assert unit.gone == (unit.models == 0) == (unit.wounds_left() == 0)
        assert len(unit.command) <= unit.models
        assert 0 <= unit.piece.count("hurt") < unit.troop.wounds
        assert not (unit.host and unit.host.gone)
        for enemy in unit.enemies:
            assert enemy.seat != unit.seat and not enemy.gone and not enemy.host
            assert unit.leader in enemy.enemies


@pytest.mark.parametrize("game", ARMIES)
def test_a_random_player_finishes_every_battle(game, runs):
    for seed in range(runs(3, 200)):
        chance = Random(seed)
        ready = ARMIES[game]
        choices = [*ready, *(every_unit(force.split("/")[0], chance) for force in ready)]
        scene = Scene(chance.choice(choices), chance.choice(choices))
        for rule in scene.battle.game.house_rules():
            scene.begin("house-rule", rule=rule.id, value=chance.random() < 0.4)
        play_out(scene.battle, chance, holds_together, hand_over, most=100)
        scene.close()
