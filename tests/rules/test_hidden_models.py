"""A hidden model with no rules of its own, as an imported list's Fanatics are."""

import pytest
from msgspec.structs import replace

from companion.forces.packs import built_in
from companion.rules.building.pack import Choice, Options
from companion.rules.playing.hidden_models import HiddenModelRules
from companion.rules.playing.secrets import Private
from tests.hand_overs import Look
from tests.libraries import datacard
from tests.scenes import Scene, ready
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


def test_barding_is_offered_in_private_only_with_its_horse_and_leaves_with_it():
    horse = Options("mount", "Mount", (Choice(id="horse", name="Horse"),))
    barding = Options("tack", "Tack", (Choice(id="barding", name="Barding"),), needs=("horse",))
    pack = built_in("dark-elves")
    spy = replace(datacard(pack, "assassin"), options=(horse, barding))
    rules = HiddenModelRules()
    private = Private(
        Scene("dark-elves/raiders", "empire/muster").table, 0, (), replace(pack, datacards=(spy,))
    )

    def choosing(**taken):
        secret = rules.additions(private)[0]
        data = secret.data | {f"options.{group}": ids for group, ids in taken.items()}
        secret = rules.settle(private, replace(secret, data=data))
        return "Tack" in [field.label for field in rules.form(private, secret).fields], secret.units[
            0
        ].choices

    assert choosing(mount=("horse",), tack=("barding",)) == (True, ("horse", "barding"))
    assert choosing(mount=(), tack=("barding",)) == (False, ())
