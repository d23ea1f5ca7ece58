"""Which cards a force gets, and what they say."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from companion.cards.deck import Deck
from companion.cards.options import PARTS, PrintOptions
from companion.cards.pages import pages
from companion.forces.library import Library
from companion.rules.building.force import Rule, Weapon
from companion.rules.building.recruit import catalogue, recruit
from companion.rules.games import GAMES, game
from companion.rules.showing.card import Stat
from tests.proofs import PAPERS_MM, altered, chosen, laid_out, printed, text_of, words
from tests.scenes import Scene, ready

MIXED = "blades-of-khaine/mixed"
SCORPIONS = "blades-of-khaine/striking-scorpions"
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
    assert left.name not in [item.name for item in cards]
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
    assert "Medic (Ash · Howling Banshee Exarch #1). Heals D3." in sheet
    assert "Medic (Elm · Howling Banshee Warrior #2). Heals 2D3." in sheet


def test_the_force_sheet_says_what_a_ploy_costs_and_whose_a_technique_is():
    (sheet,) = fronts(ready(MIXED), parts=("force-sheet",))
    assert "Bladewind (1 CP)." in sheet
    banshees = sheet.partition("Techniques · Howling Banshee ")[2].partition("Techniques")[0]
    assert banshees.startswith("Once a turning point, or twice if") and "The Woe." in banshees
    assert sheet.index("Strategy ploys") < sheet.index("Forewarned") < sheet.index("Firefight ploys")
    assert "Atk 6, Hit 3+, Dmg 1/2" in sheet  # Shriek-that-Kills


@pytest.mark.parametrize("secret", [False, True])
def test_a_battle_prints_the_equipment_taken_unless_that_is_a_secret(secret):
    team = ready(MIXED)
    taken, left, *_ = (rule for rule in team.rules if rule.kind == "equipment")
    scene = Scene(replace(team, equipment=(taken.id,)), team, **{"secret-teams": secret})
    deck = Deck.of_seat(scene.table, 0, Path)
    names, spare = ([card.title for _, card in cards] for cards in (deck.rule_cards, deck.spare_cards))
    assert (taken.name in names, taken.name in spare) == (not secret, secret)
    assert left.name in spare and left.name not in names


def test_grenades_print_only_with_the_equipment_that_supplies_them():
    grenades = {"Smoke grenade", "Stun grenade"}
    assert grenades <= set(titles(ready(SCORPIONS), parts=("rules",)))
    assert not grenades & set(titles(ready(MIXED), parts=("rules",)))
    bare = chosen(replace(ready(SCORPIONS), equipment=()), parts=("rules",))
    assert {item.kind for item in bare} == {"Faction", "Technique", "Strategy ploy", "Firefight ploy"}


def test_a_whole_pack_prints_all_that_it_offers():
    pack = catalogue(Library(Path("no-library")).pack("blades-of-khaine"))
    assert {"Smoke grenade", "Ladders", "Rune of Prophecy", "The Woe"} <= set(titles(pack, parts=("rules",)))


def test_a_team_of_scorpions_prints_their_five_techniques_on_one_card():
    assert [item.kind for item in chosen(ready(SCORPIONS), parts=("rules",))].count("Technique") == 5
    (card,) = (card for card in fronts(ready(SCORPIONS), parts=("rules",)) if card.startswith("Techniques"))
    assert card.startswith("Techniques · Striking Scorpion")
    assert card.count("Once a turning point, or twice if the whole team is Striking Scorpion.") == 1
    assert "Strike and Fade." in card and "Merciless Strikes." in card


def test_the_blades_rules_take_seven_cards_and_a_single_ploy_keeps_its_own():
    headings = [card.partition(" Blades of Khaine")[0] for card in fronts(ready(MIXED), parts=("rules",))]
    aspects = ("Dire Avenger", "Howling Banshee", "Striking Scorpion")
    kinds = ["Strategy ploys", "Firefight ploys", "Equipment"]
    assert headings[0].startswith("Aspect Techniques")
    assert headings[1:] == [*(f"Techniques · {aspect}" for aspect in aspects), *kinds]
    one = [item for item in chosen(ready(MIXED), parts=("rules",)) if item.name == "Bladewind"]
    ((spot,),) = (page.spots for page in pages(one, PrintOptions()))
    assert words(spot.face).startswith("Bladewind")


def wordy_ploys(count):
    kinds = ("strategy-ploy", "firefight-ploy")
    return tuple(
        Rule(
            f"p{n}",
            f"Feint {n}",
            "The enemy looks the other way for a while. " * 22 + f"End{n}.",
            kinds[n % 2],
        )
        for n in range(count)
    )


def test_ploys_too_long_for_the_sheet_follow_overleaf_by_kind():
    front, back = fronts(replace(ready(MIXED), rules=wordy_ploys(16)), parts=("force-sheet",))
    assert "Howling Banshee Exarch #1" in front and "Feint" not in front
    order = ["Strategy ploys", "Feint 0 ", "End14.", "Firefight ploys", "Feint 1 ", "End15."]
    assert sorted(order, key=back.index) == order


def test_on_the_sheet_a_nickname_keeps_its_type_and_number():
    team = ready(MIXED)
    (sheet,) = fronts(
        altered(team, team.units[0], replace(team.units[1], nickname="Ila")), parts=("force-sheet",)
    )
    assert "Ila · Howling Banshee Warrior #2" in sheet
    assert fronts(altered(team, replace(team.units[1], nickname="Ila")))[0].startswith(
        "Ila Howling Banshee Warrior #1"
    )


def test_what_decides_a_roll_comes_before_flavour():
    army = ready("empire/muster")
    story = "He has hated the cold since he was a boy, and says so to all who will listen."
    rules = (
        Rule("proud", "Proud", "Nobody may join him."),
        Rule("hatred", "Hatred"),
        Rule("temper", "Temper", f"{story}\nHe has +1 Attack."),
        Rule("charm", "Lucky Charm", "Its bearer has a 5+ ward save."),
    )
    (card,) = fronts(altered(army, replace(army.units[0], rules=rules)))
    order = ["Temper. He has +1 Attack.", "He has hated", "Lucky Charm.", "Hatred.", "Proud."]
    assert sorted(order, key=card.index) == order


def test_an_imports_long_wording_of_a_standard_rule_gives_way_before_a_second_card():
    army = ready("empire/muster")
    rules = (Rule("fear", "Fear", "A page about dread. " * 150), Rule("oath", "Oath", "A line about vows."))
    (card,) = fronts(altered(army, replace(army.units[0], rules=rules)))
    assert f"Fear. {game(army.game).explain('Fear').text}" in card and "Oath. A line about vows." in card


def test_a_long_rule_of_the_whole_army_is_printed_once_where_that_saves_cards():
    army = ready("empire/muster")
    creed = Rule("creed", "Creed", "They hold the line whatever comes. " * 45 + "So it ends.")
    units = [replace(army.units[0], name=name, rules=(creed,)) for name in ("Ash", "Elm", "Oak")]
    *cards, shared = fronts(altered(army, *units))
    assert len(cards) == 3 and all("On the “Shared rules” card: Creed." in card for card in cards)
    assert shared.startswith("Shared rules") and creed.text in shared
    assert "So it ends." in " ".join(fronts(altered(army, units[0])))
    assert "Shared rules" not in " ".join(fronts(altered(army, units[0])))


@pytest.mark.parametrize(
    "force, rule",
    [
        ("empire/muster", Rule("ward", "5+ ward save")),
        ("mercenaries/company", Rule("charm", "Charm", effect={"ward": 5})),
    ],
)
def test_a_ward_is_in_the_stat_line(force, rule):
    army = ready(force)
    plain, warded = chosen(altered(army, army.units[0], replace(army.units[0], rules=(rule,))))
    assert warded.card.profiles[0].stats[-1] == Stat("Ward", "5+")
    assert "Ward" not in [stat.label for stat in plain.card.profiles[0].stats]


def test_a_pair_of_pistols_is_two_lines_but_a_rider_and_his_mount_share_one():
    army = ready("empire/muster")
    pistol, blade = Weapon("p", "Pistol", "ranged"), Weapon("h", "Hand weapon", "melee")
    unit = replace(army.units[0], weapons=(pistol, pistol, blade, replace(blade, profile="horse")))
    (item,) = chosen(altered(army, unit))
    assert [line.name for line in item.card.weapons] == ["Pistol", "Pistol", "Hand weapon"]


def test_a_partly_applied_rule_says_what_is_left_to_the_players():
    team = ready(MIXED)
    clause = {"on": "action", "do": [{"op": "by-hand", "text": "Moving the marker."}]}
    rule = Rule("dig", "Dig", "It digs.", "action", clauses=(clause,))
    force = replace(altered(team, replace(team.units[1], rules=(rule,))), rules=(replace(rule, id="ours"),))
    printed_cards = fronts(force, parts=("datacards", "rules", "force-sheet"))
    assert [card.count("Left to the players: Moving the marker.") for card in printed_cards] == [1, 1, 2]
