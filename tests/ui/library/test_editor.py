import pytest

from companion.forces.library import Library
from companion.forces.packs import read_pack
from companion.rules.building.recruit import catalogue
from companion.rules.games import GAMES
from tests.libraries import datacard, edited, files_of, harbour_watch, saved_copy
from tests.scenes import Scene

HOLDS = "What the library holds"


def own_pack(player):
    library = Library(player.library.home)
    (entry,) = [entry for entry in library.packs() if not entry.built_in]
    return library.pack(entry.id)


def write_pack(player, name, game_name):
    return player.keys("f").click("Write a pack").write(name).choose("Game", game_name).click("Start writing")


def test_a_team_from_nothing_whose_rule_works_at_the_table_and_goes_to_a_friend(player, tmp_path):
    write_pack(player, "Lamplighters", "Kill Team").write("Wick").fill("Wounds", "12").fill(
        "Keywords", "LAMP, LEADER"
    )
    assert player.card.startswith("Wick\nLamplighters") and "Wounds 12" in player.card
    player.tab("Weapons").click("New weapon").write("Flare gun").choose("Kind", "Ranged")
    player.fill("Weapon Atk", "2").fill("Weapon Hit", "3+").fill("Weapon Dmg", "3/5")
    assert "Flare gun: Atk 2, Hit 3+, Dmg 3/5" in player.card
    assert "not applied by the app: Dazzle" in player.fill("Weapon rules", "rending, Dazzle").words
    player.fill("Weapon rules", "").tab("Rules").click("New rule").write("Bright").fill(
        "Text", "Crits on a 5."
    )
    assert "Bright (not applied). Crits on a 5." in player.card
    player.click("New clause").choose("Add what it does", "Gain").fill("Gain: Rules", "Lethal 5+")
    assert "Always: gain Lethal 5+." in player.words and "Bright. Crits on a 5." in player.card
    player.choose("When", "In the Ready step")
    assert "“gain” is not honoured in the window “ready”" in player.words
    player.choose("When", "Always").choose("Add a condition", "It: role").click("Shooting")
    assert "Always, if it is shooting: gain Lethal 5+." in player.words and "not honoured" not in player.words
    player.click("Done").click("Export").file(tmp_path / "lamps.toml")
    assert catalogue(read_pack(tmp_path / "lamps.toml")) == catalogue(own_pack(player))

    player.click("Build from it").row("Datacards to add", "Wick").click("Done")
    team = player.library.force(player.library.saved_forces()[0].id)
    scene = Scene(team, "blades-of-khaine/dire-avengers")
    scene.begin("shoot", piece="0.1").say("1.2").dice("51", "111").apply()
    assert scene["1.2"].count("wounds") == 8 - 5


def test_a_loadout_and_a_limit_written_by_hand_reach_the_builder(player):
    write_pack(player, "Lamplighters", "Kill Team").write("Wick").tab("Weapons")
    player.click("New weapon").write("Pole").click("New weapon").write("Hook")
    player.tab("Options").click("New group").fill("At least", "1")
    player.click("New choice").write("With a pole").click("Pole")
    player.click("New choice").write("With a hook").click("Hook")
    player.row("Contents", "The whole pack").fill("Archetypes", "Recon, Security")
    player.tab("Limits").click("New limit").write("Crew").fill("At least", "3")
    player.click("Done").click("Build from it").row("Datacards to add", "Wick")
    assert "Pole" in player.card and "Hook" not in player.card
    assert "Hook" in player.click("With a hook").card and "Pole" not in player.card
    assert "Crew: 1 taken, at least 3 needed." in player.words
    assert "Recon and Security" in player.words


def test_a_correction_is_made_once_stays_through_an_import_and_can_be_taken_back(player):
    stale = harbour_watch(("datacards/diver/stats/Wounds", "20"))
    player.library.store([stale])
    force = saved_copy(player.library, "harbour-watch/night-shift", "Mine")
    player.keys("f").open("Diver").fill("Wounds", "18").press("Esc")
    assert "Wounds 18" in player.card and "one correction" in player.words
    player.library.store([stale])
    assert player.library.force(force.id).units[2].stats["Wounds"] == "18"
    assert player.click("Corrections").rows("Corrections") == [("diver › Wounds: 18", "")]
    player.click("Take it back").click("Close")
    assert "Wounds 20" in player.card


@pytest.mark.parametrize("game_id", ["warhammer-6", "old-world"])
def test_a_rule_of_ones_own_counts_as_one_of_the_games(player, game_id):
    write_pack(player, "Bog folk", GAMES[game_id].name).tab("Rules").click("New rule").write("Marsh venom")
    assert "no rule called “Poi”" in player.fill("Counts as", "Poi").words
    assert "The app applies this rule." in player.write("soned attacks").words
    player.click("Done")
    assert own_pack(player).rules[0].counts_as == "Poisoned attacks"


@pytest.mark.parametrize("game_id", GAMES)
def test_the_editor_offers_only_what_a_window_honours(player, game_id):
    write_pack(player, "Bog folk", GAMES[game_id].name).tab("Rules").click("New rule").click("New clause")
    menu = player.named("Add what it does")
    offered = [menu.itemText(n) for n in range(menu.count())]
    assert "Modify" in offered and "Damage" not in offered
    player.choose("Add what it does", "Modify")
    assert "The app applies this rule." in player.words
    assert own_pack(player).rules[0].clauses[0]["do"][0]["op"] == "modify"


def test_a_players_own_medic_is_written_with_a_window_a_limit_and_a_pick(player):
    write_pack(player, "Lamplighters", "Kill Team").tab("Rules").click("New rule").write("Salve")
    player.click("New clause").choose("When", "As an action").choose("Limit", "Battle")
    player.choose("Add what it does", "Heal").fill("Heal: Amount", "D3+1")
    assert "As an action, for 1 AP, once each battle, if you wish: it regains D3+1 wounds." in player.words
    (clause,) = own_pack(player.click("Done")).rules[0].clauses
    assert clause == {"on": "action", "limit": {"per": "battle"}, "do": [{"op": "heal", "amount": "D3+1"}]}


def test_a_champion_among_the_options_can_be_corrected(player):
    player.keys("f").open("Corsairs").tab("Further profiles").fill("Profile WS", "5").click("Done")
    corsairs = player.library.force("dark-elves/raiders").units[1]
    assert [profile.stats["WS"] for profile in corsairs.profiles] == ["4", "5"]


def test_a_removed_datacard_comes_back_by_undo(player):
    player.keys("f").open("Dire Avenger Warrior").click("Remove the datacard")
    assert len(player.library.pack("blades-of-khaine").datacards) == 5
    player.press("Ctrl+Z").click("Done")
    assert files_of(player.library) == {}


def test_figures_that_cannot_be_are_refused_with_the_cause(player):
    player.keys("f").open("Dire Avenger Exarch").fill("Wounds", "123456")
    assert "Wounds 1234\n" in player.card
    player.fill("Wounds", "9").tab("Options").fill("At least", "3").press("Esc")
    assert "Loadout: most must be from 3" in player.message
    player.press("Esc", "Esc")
    assert datacard(player.library.pack("blades-of-khaine"), "dire-avenger-exarch").options[0].least == 1


def test_search_shows_source_and_date_and_the_card(player):
    player.keys("f").write("EXECUTIONER banshee").choose("Game", "Kill Team").click("Datacards")
    assert player.rows(HOLDS) == [
        ("Howling Banshee Exarch", "Datacard", "Kill Team", "Blades of Khaine", "v1.2, April 2025")
    ]
    assert "Executioner: Atk 5" in player.card
    assert "Nothing matches." in player.fill("Search", "zzz").press("Enter").words


def test_a_force_shows_no_hidden_model_until_it_is_opened(player):
    player.keys("f").row(HOLDS, "Dark Elf raiders")
    assert "Corsairs" in player.card and "Assassin" not in player.card


def test_delete_and_bring_back(player):
    saved_copy(player.library, "blades-of-khaine/mixed", "Mine")
    player.keys("f").row(HOLDS, "Mine").press("Del")
    assert player.library.saved_forces() == []
    player.click("Deleted").click("Bring it back").click("Close")
    assert player.rows(HOLDS)[0][0] == "Mine"


def test_a_damaged_file_says_why_and_can_be_put_aside(player):
    path = player.library.folder / "packs" / "mine.toml"
    path.parent.mkdir(parents=True)
    path.write_text('format = 1\nname = "Mine')
    assert "mine.toml is not a valid pack" in player.keys("f").words
    player.click("Delete")
    assert not path.exists() and "mine.toml" not in player.rows(HOLDS)[0]


def test_back_up_and_restore(player, tmp_path):
    force = saved_copy(player.library, "blades-of-khaine/mixed", "Mine")
    assert "One file is backed up" in player.keys("f").click("Back up").file(tmp_path / "copy.zip").words
    player.library.save_force(edited(force, ("name", "Spoilt")))
    assert "One file is restored" in player.click("Restore").file(tmp_path / "copy.zip").words
    assert player.rows(HOLDS)[0][0] == "Mine"
    (tmp_path / "other.zip").write_text("holiday plans")
    assert "not a library backup" in player.click("Restore").file(tmp_path / "other.zip").message
