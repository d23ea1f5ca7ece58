import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from companion.rules.games import GAMES, game
from tests.libraries import saved_copy
from tests.scenes import Scene

FIRST, SECOND = "Player 1's force", "Player 2's force"


@pytest.mark.parametrize("game_id", GAMES)
def test_a_battle_from_saved_forces_takes_at_most_six_inputs(player, game_id):
    for ready, name in zip(GAMES[game_id].demo, ("Ann's own", "Bo's own"), strict=True):
        saved_copy(player.library, ready, name)
    player.keys("n").click(GAMES[game_id].name).row(FIRST, "Bo's own").row(SECOND, "Ann's own").press("Enter")
    assert player.inputs <= 6
    assert [seat.force.name for seat in player.table.seats] == ["Bo's own", "Ann's own"]


def test_names_stay_text_and_the_next_battle_remembers_the_choices(player):
    player.keys("n").write("<b>Ann</b> & 李").fill("Player 2's name", "Bo")
    player.row(SECOND, "Striking Scorpions").choose("Player 2's version of the rules", "later").press("Enter")
    player.window.go_home()
    player.settle().keys("n").press("Enter")
    assert [seat.name for seat in player.table.seats] == ["<b>Ann</b> & 李", "Bo"]
    assert player["1.2"].unit.stats["Save"] == "3+"
    assert [seat.force.source.version for seat in player.table.seats] == ["v1.2", "later"]


def test_two_players_of_one_name_with_one_force_are_told_apart(player):
    player.keys("n").write("Sam").fill("Player 2's name", "Sam").row(SECOND, "Dire Avengers").press("Enter")
    assert [seat.name for seat in player.table.seats] == ["Sam", "Sam (2)"]


def test_a_house_rule_goes_with_the_battle(player):
    rule = next(rule for rule in game("mordheim").house_rules() if rule.default is False)
    player.keys("n").click("Mordheim").click(rule.name).press("Enter")
    assert player.table.house_rule(rule.id) is True


def test_the_picker_looks_the_same_whether_or_not_a_force_hides_assassins(player):
    force = saved_copy(player.library, "dark-elves/raiders", "Ann's army")
    seen = []
    for units in (force.units, tuple(unit for unit in force.units if not unit.hidden)):
        player.library.save_force(replace(force, units=units))
        player.keys("n").click("Warhammer 6th").row(FIRST, "Ann's army")
        texts = [(w.toolTip(), w.accessibleName(), w.accessibleDescription()) for w in player.shown(QWidget)]
        seen.append((len(units), texts, player.window.grab().toImage()))
        assert "Corsairs" not in player.words
        player.press("Esc")
    assert seen[0][0] > seen[1][0]
    assert seen[0][1:] == seen[1][1:]


def test_a_force_built_from_here_is_picked_and_plays_although_illegal(player):
    player.keys("n").click("Build a force").fill("Search", "khaine").press("Enter")
    player.row("Datacards to add", "Dire Avenger Warrior")
    player.click("Done")
    assert "can still be played" in player.words
    player.click("Start the battle")
    assert player.table.seats[0].force.name == "My Blades of Khaine"
    assert len(player.table.pieces(0)) == 1


def test_a_damaged_force_is_mentioned_and_the_others_still_play(player):
    force = saved_copy(player.library, "blades-of-khaine/mixed", "Broken")
    (player.library.folder / "forces" / f"{force.id}.json").write_text("{")
    assert "A file in the library cannot be read." in player.keys("n").words
    assert player.press("Enter").battle


def test_a_model_joins_in_mid_battle_with_the_loadout_chosen(player):
    player.window.play(Scene("blades-of-khaine/dire-avengers", "blades-of-khaine/mixed").battle)
    player.window.table.add_model.emit(1)
    player.settle().write("scorpion ex").click("Twin shuriken pistols").click("Add to the battle")
    assert len(player.table.pieces(1)) == 9
    added = player.table.pieces(1)[-1].unit
    assert [weapon.name for weapon in added.weapons] == ["Twin shuriken pistols", "Twin chainswords"]


def test_a_team_is_found_by_name_or_faction_and_then_comes_first(player):
    player.keys("n").fill("Search for Player 1's force", "chaos plag")
    assert player.rows(FIRST) == [("Plague Marines", "Chaos")]
    player.click("Start the battle")
    assert player.table.seats[0].force.name == "Plague Marines"
    player.window.go_home()
    assert player.settle().keys("n").rows(SECOND)[0] == ("Plague Marines", "recent")
