"""Which cards a force gets, and what they say."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from companion.cards.deck import Deck
from companion.cards.options import PARTS
from companion.forces.library import Library
from companion.rules.building.force import Rule, Weapon
from companion.rules.building.recruit import recruit
from companion.rules.games import GAMES
from tests.proofs import PAPERS_MM, altered, chosen, laid_out, printed, text_of, words
from tests.scenes import Scene, ready

MIXED = "blades-of-khaine/mixed"
DEMOS = [force for listing in GAMES.values() for force in listing.demo]


def titles(force, **options):
    return [item.name for item in chosen(force, **options)]


def fronts(force, **options):
    return [words(spot.face) for page in laid_out(force, **options) for spot in page.spots]


@pytest.mark.parametrize("force", DEMOS)
def test_each_card_has_the_name_and_number_of_its_tile(force):
    scene = Scene(force, force)
    tiles = [piece.name for piece in scene.table.pieces(1)]
    assert titles(ready(force))[: len(tiles)] == tiles
    assert titles(Deck.of_seat(scene.table, 1, Path)) == tiles
    scene.close()


def test_an_operatives_card_has_only_its_loadout_with_all_that_play_needs():
    exarch = fronts(ready(MIXED))[0]
    assert "Triskele" in exarch and "Executioner" not in exarch and "Mirrorswords" not in exarch
    for wanted in (
        'Injured at 4: Move 5", Hit 4+',
        "Rending. With",
        "HOWLING BANSHEE",
        "28 mm",
        "v1.2, April 2025",
    ):
        assert wanted in exarch


def test_identical_models_can_share_a_card_and_keep_their_own_boxes():
    assert titles(ready(MIXED), share=True) == [
        "Howling Banshee Exarch #1",
        "Howling Banshee Warrior #2–3",
        "Striking Scorpion Warrior #4–6",
        "Dire Avenger Warrior #7–8",
    ]
    assert "#2 8 7 6 5 4 3 2 1 #3 8 7 6 5 4 3 2 1" in fronts(ready(MIXED), share=True)[1]


def test_a_nickname_or_one_different_item_keeps_a_model_on_its_own_card():
    team = ready(MIXED)
    plain = team.units[1]
    force = altered(team, plain, replace(plain, nickname="Ila"), replace(plain, gear=("Rune",)), plain)
    assert titles(force, share=True) == ["Howling Banshee Warrior #1, 4", "Ila", "Howling Banshee Warrior #3"]


def test_a_teams_own_weapon_rule_is_printed_however_little_room_there_is():
    team = ready(MIXED)
    rule = Rule("hex", "Hex", "The target counts its blessings. " * 80 + "Then it forgets them.", "weapon")
    staff = Weapon("staff", "Staff", "melee", {"Atk": "3", "Hit": "4+", "Dmg": "2/3"}, ("Hex",))
    witch = replace(team.units[1], weapons=(staff,), glossary=(rule,))
    assert " ".join(fronts(altered(team, witch), size="poker")).count("Then it forgets them.") == 1


def test_short_rules_replace_the_wording_of_rules_that_the_game_knows_and_no_others():
    army = ready("empire/muster")
    rules = (Rule("fear", "Fear", "A page about dread."), Rule("oath", "Oath", "A page about vows."))
    force = altered(army, replace(army.units[0], rules=rules))
    assert "Fear. A page about dread." in fronts(force)[0]
    (short,) = fronts(force, short_rules=True)
    assert "Fear. " in short and "dread" not in short and "Oath. A page about vows." in short


def test_ploys_techniques_and_the_equipment_taken_get_cards():
    team = ready(MIXED)
    taken, left, *_ = (rule for rule in team.rules if rule.kind == "equipment")
    cards = chosen(replace(team, equipment=(taken.id,)), parts=("rules",))
    kinds = [item.kind for item in cards]
    assert (kinds.count("Technique"), kinds.count("Equipment")) == (15, 1)
    assert {"Strategy ploy", "Firefight ploy"} <= set(kinds)
    assert left.name in titles(replace(team, equipment=()), parts=("rules",))
    shriek = next(item.card for item in cards if item.name == "Shriek-that-Kills")
    assert [stat.value for stat in shriek.weapons[0].stats] == ["6", "3+", "1/2"]


def test_a_regiment_has_every_stat_line_and_a_box_for_each_model():
    pack = Library(Path("no-library")).pack("empire")
    mounted = next(card for card in pack.datacards if "Knight" in card.name)
    knights = recruit(pack, mounted, ["champion"], size=8)
    assert [profile.role for profile in knights.profiles] == ["main", "mount", "champion"]
    card = " ".join(fronts(altered(ready("empire/muster"), knights)))
    for profile in knights.profiles:
        assert " ".join((profile.name, *profile.stats.values())) in card
    assert "Models 8 7 6 5 4 3 2 1" in card


def test_a_mordheim_hero_carries_his_lasting_injuries():
    band = ready("mercenaries/company")
    wound = Rule("old-wound", "Old battle wound", "He misses a battle on a 1.", "injury")
    captain = replace(band.units[0], rules=(*band.units[0].rules, wound))
    assert "Old battle wound: He misses a battle on a 1." in fronts(altered(band, captain))[0]


@pytest.mark.parametrize("paper", PAPERS_MM)
@pytest.mark.parametrize("force", DEMOS)
def test_the_force_sheet_and_the_reference_take_one_page_each(force, paper):
    roster, reference = fronts(ready(force), paper=paper, parts=("force-sheet", "reference"))
    assert all(title in roster for title in titles(ready(force), share=True))
    for topic in Deck.of_force(ready(force), Path).reference:
        assert topic.name in reference


def test_an_army_of_twenty_different_units_still_has_a_one_page_sheet():
    army = ready("empire/muster")
    units = (replace(army.units[n % len(army.units)], nickname=f"Company {n}.") for n in range(20))
    (sheet,) = fronts(altered(army, *units), parts=("force-sheet",))
    assert all(f"Company {n}." in sheet for n in range(20))


def test_tokens():
    (khaine,) = fronts(ready(MIXED), parts=("tokens",))
    assert min(khaine.count(order) for order in ("Engage", "Conceal")) >= 8
    for name in ("Injured", "Wraithbone Talisman", "Rune of Shielding", "Rune of Prophecy"):
        assert name in khaine
    assert "Tunnel marker" in fronts(ready("skaven/eshin"), parts=("tokens",))[0]


def test_the_opponents_copy_is_the_same_with_an_assassin_as_without():
    army = ready("dark-elves/raiders")
    open_army = altered(army, *(unit for unit in army.units if not unit.hidden))
    (assassin, *_) = (unit for unit in army.units if unit.hidden)
    scenes = [Scene(force, "empire/muster") for force in (army, open_army)]
    hiding, honest = (printed(Deck.of_seat(scene.table, 0, Path), parts=PARTS) for scene in scenes)
    assert [page.get_contents().get_data() for page in hiding.pages] == [
        page.get_contents().get_data() for page in honest.pages
    ]
    assert " pts" not in text_of(hiding)

    owners = fronts(Deck.of_owner(scenes[0].table, 0, altered(army, *open_army.units, assassin), Path))
    assert any(
        card.startswith(assassin.name) and "Owner's copy" in card and "#" not in card for card in owners
    )
    for scene in scenes:
        scene.close()


def test_the_force_sheet_keeps_both_meanings_of_a_rule_that_two_models_name_alike():
    team = ready(MIXED)
    medics = (
        replace(unit, nickname=name, rules=(Rule("medic", "Medic", text),))
        for unit, name, text in zip(team.units, ("Ash", "Elm"), ("Heals D3.", "Heals 2D3."), strict=False)
    )
    (sheet,) = fronts(altered(team, *medics), parts=("force-sheet",))
    assert "Medic (Ash). Heals D3." in sheet
    assert "Medic (Elm). Heals 2D3." in sheet


def test_the_force_sheet_says_what_a_ploy_costs_and_whose_a_technique_is():
    (sheet,) = fronts(ready(MIXED), parts=("force-sheet",))
    assert "Bladewind (1 CP)." in sheet
    assert "The Woe (Howling Banshee)." in sheet
    assert "Atk 6, Hit 3+, Dmg 1/2" in sheet  # Shriek-that-Kills


@pytest.mark.parametrize("secret", [False, True])
def test_a_battle_prints_the_equipment_taken_unless_that_is_a_secret(secret):
    team = ready(MIXED)
    taken, left, *_ = (rule for rule in team.rules if rule.kind == "equipment")
    scene = Scene(replace(team, equipment=(taken.id,)), team, **{"secret-teams": secret})
    names = [card.title for _, card in Deck.of_seat(scene.table, 0, Path).rule_cards]
    assert taken.name in names
    assert (left.name in names) == secret
