"""Two real Old World Builder lists, from the drop to the dice."""

from companion.forces.importers import batch
from tests.armies import Field
from tests.ui.importing.test_flow import drop, page


def test_two_real_lists_are_imported_and_fight_a_round(sit_down, qtbot, desk, shared):
    data = shared / "community" / "old-world"
    batch.keep(batch.read([data / "Dark Elves.cat", data / "Vampire Counts.cat"], desk.library), desk.library)
    lists = shared / "samples" / "old-world-builder" / "lists"
    player = drop(sit_down(), [lists / "dark-elves.owb.json", lists / "vampire-counts.owb.json"])
    qtbot.waitUntil(lambda: not player.front.busy, timeout=60_000)
    assert "10 units and 60 models" in page(player.settle())
    player.press("Enter")
    forces = [desk.library.force(each.id) for each in desk.library.forces() if not each.built_in]
    elves, dead = sorted(forces, key=lambda force: force.source.name)
    player = sit_down(Field(elves, dead)).tile("0.1").keys("f").tile("1.1")
    # A lance against the higher Toughness of the Mortis Engine, and the better Regeneration of its rider.
    assert "S6 v T5" in player.text and "Regeneration 5+" in " ".join(player.text.split())
    while player.play.prompt:
        player.press("Space")
    assert any("Black Dragon at Master Necromancer" in line for line in player.press("Enter").log)
