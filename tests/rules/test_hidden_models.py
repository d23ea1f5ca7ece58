"""A hidden model with no rules of its own, as an imported list's Fanatics are."""

import pytest
from msgspec.structs import replace

from tests.hand_overs import Look
from tests.scenes import ready
from tests.secrecy import Twins, without_hidden


@pytest.mark.parametrize("armies", [("empire/muster",) * 2, ("empire-of-man/muster", "vampire-counts/host")])
def test_fanatics_are_secret_through_a_battle_and_come_out_as_a_unit(armies, tmp_path, runs):
    force, enemy = map(ready, armies)
    fanatics = replace(
        force.units[0], id="fanatics", name="Fanatics", nickname="", size=3, datacard="", hidden=True
    )
    force = replace(force, units=(fanatics, *force.units))
    with Twins(tmp_path, (force, enemy), (without_hidden(force), enemy)) as twins:
        twins.apart(
            lambda s: Look(s, 0).edit("Fanatics", text="the left wing").seal(), lambda s: Look(s, 0).seal()
        )
        twins.both(lambda scene: Look(scene, 1).seal())
        assert twins.play_on(seed=1, actions=runs(15, 150))
        twins.assert_unreadable("Fanatics", "the left wing")
        scene = twins.scenes[0]
        (shown,) = Look(scene, 0).reveal("Fanatics").shown
        assert (shown.summary, shown.verified) == ("Fanatics: the left wing", True)
        last = scene.table.pieces(0)[-1]
        assert (last.unit.name, last.count("models")) == ("Fanatics", 3)
