import pytest

from companion.rules.building.force import Weapon
from tests.armies import COMMAND, Unit, attacks, old_world, order

TROOPS, SKELETONS = Unit("state-troops", 20), Unit("skeleton-warriors", 20)
CROSSBOWS = Unit("state-missile-troops", 10, "crossbow")


def left(scene, piece_id):
    return scene.play.table.piece(piece_id).count("models")


# Armour Bane


def test_armour_bane_worsens_the_save_against_a_natural_six_alone():
    scene = old_world(CROSSBOWS, Unit("empire-knights")).shoot().say(5, 2, 1)
    assert scene.rolling == ("Armour", "1 die, 3+")
    assert scene.say(1).rolling == ("Armour, sixes", "2 dice, 5+")


@pytest.mark.parametrize(("higher", "save"), [(False, "6+"), (True, "5+")])
def test_armour_bane_on_model_and_weapon_adds_up(higher, save):
    unit = Unit("state-missile-troops", 10, "crossbow", rules=["Armour Bane (1)"])
    scene = old_world(unit, Unit("empire-knights"), **{"higher-armour-bane": higher}).shoot().say(1, 1)
    assert scene.rolling == ("Armour, sixes", f"1 die, {save}")


def test_sixes_are_not_asked_for_when_there_is_no_armour():
    assert old_world(CROSSBOWS, Unit("crypt-ghouls")).shoot().say(5).play.prompt.question.endswith("wounds?")


def test_a_rule_printed_for_the_mount_is_the_mounts_alone():
    knights = Unit("empire-knights", rules=["Armour Bane (1, Barded Warhorses only)"])
    unit = old_world(knights, TROOPS).unit("0.1")
    assert [unit.fighter(part).has("armour-bane") for part in ("", *unit.troop.mounts)] == [False, True]


# Poisoned Attacks


def test_poison_adds_two_to_the_wound_roll_of_a_shot():
    scene = old_world(
        Unit("state-missile-troops", 10, "crossbow", rules=["Poisoned Attacks"]), Unit("terrorgheist")
    )
    assert scene.shoot().say(2, 3).rolling == ("Poisoned", "2 dice, 4+")
    assert scene.say(0, 0).rolling == ("To wound", "3 dice, 6+")


def poisons(scene):
    return any(tag.name.startswith("Poisoned Attacks") for tag in scene.play.current.tags)


def test_poison_fails_when_the_attack_needs_seven():
    scene = old_world(
        Unit("state-missile-troops", 10, "crossbow", rules=["Poisoned Attacks"]), TROOPS
    ).shoot()
    assert poisons(scene.take("Moved")) and not poisons(scene.take("Long range"))
    scene = old_world(Unit("crypt-ghouls"), TROOPS).begin("modifier", piece="0.1").set("amount", "3").apply()
    assert scene.fight().figure("Hit").text == "6+" and not poisons(scene)


def test_poison_fails_on_automatic_hits_and_with_magic_weapons():
    assert not poisons(old_world(Unit("crypt-ghouls"), Unit("captain", WS=0)).fight())
    blade = Weapon("blade", "Runeblade", "melee", {"S": "S"}, ("Magic Weapon",))
    assert poisons(old_world(Unit("strigoi-ghoul-king"), Unit("captain")).fight())
    assert not poisons(old_world(Unit("strigoi-ghoul-king", weapons=[blade]), Unit("captain")).fight())


def test_poison_that_is_stated_for_combat_does_not_tip_a_shot():
    unit = Unit("state-missile-troops", 10, "crossbow", rules=["Poisoned Attacks (combat only)"])
    assert not poisons(old_world(unit, TROOPS).shoot()) and poisons(old_world(unit, TROOPS).fight())


def test_poison_cannot_wound_what_cannot_be_wounded():
    scene = old_world(Unit("crypt-ghouls"), Unit("captain", T=9, Ld=10)).fight().dice("11").say(6)
    assert scene.heading == "Captain #1 at Crypt Ghouls #1"


# Regeneration


def test_a_regenerated_wound_returns_before_the_model_is_removed_and_still_scores():
    scene = old_world(Unit("vampire-thrall"), Unit("captain", A=3, I=9)).fight("1.1", "0.1").say(3, 3)
    assert scene.rolling == ("Regeneration", "3 dice, 5+")
    scene.say(2).misses()
    assert scene.result(1)["Wounds"] == 3
    assert any(line.endswith("2 regenerated, 1 Wound lost, 1 left.") for line in scene.play.lines)
    assert any(line.startswith("Vampire Thrall #1 at") for line in scene.play.lines)


def test_ap_and_armour_modifiers_leave_regeneration_alone():
    scene = old_world(Unit("varghulf"), TROOPS).begin("modifier", piece="0.1").set("stat", "Save").apply()
    assert scene.begin("hits", piece="0.1").set("piercing", "4").say(1, 10, 1).rolling == (
        "Regeneration",
        "1 die, 5+",
    )


def test_the_flammable_do_not_regenerate_flames():
    scene = old_world(Unit("varghulf"), TROOPS).begin("hits", piece="0.1").take("Flaming").say(1, 10, 1, 0)
    assert scene.apply().unit("0.1").wounds_left() == 3


def test_a_cleaving_blow_allows_neither_armour_nor_regeneration_but_not_against_monsters():
    scene = old_world(Unit("grave-guard"), SKELETONS).fight().say(2, 2)
    assert left(scene, "1.1") == 18
    assert old_world(Unit("grave-guard"), Unit("varghulf")).fight().say(2, 2).rolling == (
        "Armour",
        "2 dice, 6+",
    )


def test_a_killing_blow_takes_every_wound_of_infantry():
    scene = (
        old_world(Unit("captain", rules=["Killing Blow"]), Unit("crypt-horrors")).fight().dice("11").say(1, 1)
    )
    assert left(scene, "1.1") == 2


# Who fights


def test_press_of_battle_adds_a_rank_unless_the_unit_charged_or_is_a_column():
    assert attacks(old_world(SKELETONS, TROOPS).fight()) == {"Skeleton Warriors #1": 5, "State Troops #1": 10}
    scene = old_world(SKELETONS, TROOPS).begin("reform", piece="1.1").say(4).apply()
    assert attacks(scene.fight())["State Troops #1"] == 4
    assert "Ranks" not in scene.result(1) and "Close Order" not in scene.result(1)


def test_spears_support_from_the_third_rank_and_strike_sooner_against_a_charge():
    spears = Unit("state-troops", 20, "thrusting-spear")
    scene = old_world(SKELETONS, spears).fight().put("Charge: Initiative +", 1)
    assert scene.play.current.notes[0] == "Initiative 4 (3, Thrusting spear) · Thrusting spear"
    assert attacks(scene)["State Troops #1"] == 15
    assert attacks(old_world(SKELETONS, spears).fight("1.1", "0.1"))["State Troops #1"] == 5


def test_models_out_of_contact_make_one_attack_and_fall_first():
    scene = old_world(Unit("crypt-ghouls"), Unit("captain")).fight("1.1", "0.1").dice("11")
    assert scene.say(2, 2, 0).figure("Attacks").value == 3 * 2 + 5


def test_equal_initiative_strikes_together():
    scene = old_world(Unit("captain"), Unit("captain")).fight(charged=False).say(2, 2, 0)
    assert (left(scene, "1.1"), scene.figure("Attacks").value) == (0, 2)
    assert scene.say(2, 2, 0).play.verdict.headline == "Nobody is left"


def test_a_charge_adds_up_to_three_initiative_or_four_in_the_flank():
    greatswords = Unit("greatswords")
    assert order(old_world(greatswords, Unit("captain", I=5)).fight())[0] == "Captain #1"
    scene = old_world(greatswords, Unit("captain")).charge(arc="flank").apply().fight()
    assert scene.play.current.notes[0].startswith("Initiative 5 (3, Strike Last, charge)")


def test_a_lance_and_a_halberd_bite_deeper_on_the_charge():
    scene = old_world(Unit("empire-knights", 5, "lance"), Unit("greatswords", I=1)).fight()
    assert (scene.figure("Wound").text, scene.figure("Save").text) == ("2+", "6+")
    assert scene.set("charged.0.1", False).figure("Wound").text == "4+"
    scene = old_world(Unit("state-troops", 20, "halberd"), Unit("greatswords")).fight()
    assert [scene.figure("Save").text, scene.set("charged.0.1", False).figure("Save").text] == ["6+", "5+"]


def test_a_flail_keeps_only_its_ap_after_the_charge():
    flails = Unit("state-troops", weapons=[Weapon("flail", "Flail", "melee")])
    scene = old_world(flails, Unit("empire-knights", I=1)).fight()
    assert scene.say(3).rolling == ("To wound", "3 dice, 2+") and "sixes" in scene.play.prompt.question
    scene.set("charged.0.1", False)
    assert (scene.figure("Wound").text, scene.figure("Save").text) == ("4+", "5+")
    assert "sixes" not in scene.play.prompt.question


def test_a_character_of_several_models_fights_from_inside_a_unit():
    scene = old_world([TROOPS, Unit("greatswords", 2, rules=["Character"])], TROOPS)
    assert attacks(scene.begin("join", piece="0.2").say("0.1").fight())["Greatswords #2"] == 2


def test_a_champion_with_better_skill_hits_on_his_own_score():
    scene = old_world(Unit("greatswords", 10, "champion"), Unit("empire-knights", I=1)).fight()
    assert scene.rolling == ("To hit", "4 dice, 4+")
    assert scene.say(1).rolling == ("Champion", "2 dice, 3+")


def test_a_terrorgheist_bites_once_claws_the_rest_and_stomps_last():
    scene = old_world(Unit("terrorgheist"), Unit("greatswords")).fight()
    assert attacks(scene) == {"Terrorgheist #1": 3, "Terrorgheist #1, Rancid maw": 1, "Greatswords #1": 10}
    assert (scene.dice("4").rolling, scene.figure("Save").text) == (("To wound", "4 dice, 2+"), "6+")


def test_multiple_wounds_are_wasted_beyond_one_model():
    scene = (
        old_world(Unit("crypt-horrors"), TROOPS).begin("hits", piece="0.1").set("multiple", "2").say(2, 10, 2)
    )
    assert scene.rolling == ("Regeneration", "3 dice, 6+")


def test_vermin_burst_from_a_slain_terrorgheist():
    scene = old_world(Unit("terrorgheist"), TROOPS).begin("wounds", piece="0.1", value=1).fight("1.1", "0.1")
    scene.say(1, 1, 0, 0).dice("5")
    assert (scene.heading, scene.rolling) == ("Infested: State Troops #1", ("To wound", "5 dice, 5+"))


def test_wolves_and_a_varghulf_hit_harder_in_the_turn_they_charge():
    scene = old_world([Unit("dire-wolves"), Unit("varghulf")], TROOPS)
    assert (scene.stat("0.1", "S"), scene.stat("0.2", "A")) == ("3", "4")
    scene.begin("charged", piece="0.1").begin("charged", piece="0.2")
    assert (scene.stat("0.1", "S"), scene.stat("0.2", "A")) == ("4", "5")


# The result


def test_massed_infantry_scores_once_for_the_stronger_side_if_it_has_infantry():
    scene = (
        old_world([TROOPS, TROOPS], Unit("empire-knights")).fight().take("Another unit").say("0.2").misses()
    )
    assert (scene.result(0)["Massed Infantry"], scene.result(0)["Close Order"]) == (1, 2)
    scene = old_world(Unit("state-troops", 10), Unit("empire-knights", 8)).fight().misses()
    assert "Massed Infantry" not in scene.result(0) | scene.result(1)


@pytest.mark.parametrize(("early", "ranks"), [(False, 2), (True, 3)])
def test_ranks_are_counted_after_casualties_and_a_horde_has_three(early, ranks):
    scene = (
        old_world(Unit("captain"), TROOPS, **{"ranks-before-casualties": early}).fight().say(1, 1, 0).misses()
    )
    assert scene.result(1)["Ranks"] == ranks


def test_open_order_has_ranks_but_no_close_order_bonus_and_skirmishers_have_neither():
    scene = old_world(Unit("crypt-ghouls", 15), Unit("captain")).fight().dice("11").misses()
    assert scene.result(0) == {"Ranks": 2, "Massed Infantry": 1}
    scene.battle.cancel()
    scene.begin("reform", piece="0.1").choose("Formation", "Skirmish").apply()
    assert scene.fight().dice("11").misses().result(0) == {"Massed Infantry": 1}


def test_only_a_unit_with_the_rule_may_take_a_formation():
    scene = old_world([Unit("crypt-ghouls"), SKELETONS], TROOPS).begin("reform", piece="0.1")
    assert [option.label for option in scene.play.current.controls[0].options] == ["Open Order", "Skirmish"]
    assert not scene.begin("reform", piece="0.2").play.current.controls


@pytest.mark.parametrize(
    ("flanker", "victim", "ranks"),
    [
        ("dire-wolves", "state-troops", 0),
        ("dire-wolves", "grave-guard", 2),
        ("crypt-ghouls", "grave-guard", 0),
    ],
)
def test_a_flank_attack_disrupts_but_heavy_infantry_needs_strength_ten(flanker, victim, ranks):
    scene = old_world(Unit(flanker), Unit(victim)).charge(arc="flank").apply().fight().misses()
    assert (scene.result(0)["Flank"], scene.result(1).get("Ranks", 0)) == (1, ranks)


def test_skirmishers_do_not_disrupt_and_are_harder_to_shoot():
    scene = old_world(Unit("crypt-ghouls"), [TROOPS, CROSSBOWS])
    assert scene.shoot("1.2", "0.1").figure("Hit").value == 4
    scene.begin("reform", piece="0.1").choose("Formation", "Skirmish").apply()
    assert scene.shoot("1.2", "0.1").figure("Hit").value == 5
    assert scene.charge(arc="rear").apply().fight().misses().result(1)["Ranks"] == 3


def test_bestial_fury_gives_no_flank_away():
    assert "Flank" not in old_world(TROOPS, Unit("varghulf")).charge(
        arc="flank"
    ).apply().fight().misses().result(0)


def test_a_first_charge_disrupts_once():
    scene = old_world(Unit("empire-knights"), TROOPS).charge().apply().fight().misses()
    assert "Ranks" not in scene.result(1)
    scene = old_world(Unit("empire-knights"), TROOPS).charge(short=True).apply().charge().apply()
    assert scene.fight().misses().result(1)["Ranks"] == 3


def test_a_counter_charge_makes_both_units_chargers():
    scene = (
        old_world(Unit("varghulf"), Unit("empire-knights")).charge(reaction="counter").dice("11", "1").apply()
    )
    assert scene.fight().figure("Empire Knights #1, charge: Initiative +").value == 2


def test_wounds_from_standing_and_shooting_count():
    scene = old_world(Unit("crypt-ghouls"), CROSSBOWS).charge(reaction="shoot").say(3, 3, 1).apply()
    assert scene.fight().misses().result(1)["Wounds"] == 3


def test_both_standards_score():
    scene = old_world(
        [Unit("state-troops", 20, *COMMAND), Unit("captain", 1, "battle-standard")], Unit("captain")
    )
    result = scene.begin("join", piece="0.2").say("0.1").fight().misses().result(0)
    assert (result["Standard"], result["Battle Standard"]) == (1, 1)


# Nerve


def test_fear_of_a_stronger_enemy_stops_a_charge_or_spoils_the_aim():
    few = Unit("state-troops", 19)
    assert not old_world(few, SKELETONS).charge().dice("66").apply().unit("0.1").enemies
    assert old_world(few, SKELETONS).charge().dice("11").apply().fight().rolling == ("To hit", "5 dice, 3+")
    assert old_world(few, SKELETONS).fight().dice("66").rolling == ("To hit", "5 dice, 4+")


def test_terror_makes_the_charged_flee_and_shakes_the_beaten():
    assert old_world(Unit("varghulf"), TROOPS).charge().dice("66").heading == "Flight: State Troops #1"
    scene = old_world(Unit("varghulf"), CROSSBOWS).fight().say(5, 5).misses()
    assert scene.figure("Ld").working == "7, Terror"


def beaten(loser=CROSSBOWS):
    return old_world(Unit("state-troops", 15), loser).fight().misses()


def test_a_winner_follows_up_unless_it_holds_back():
    assert beaten().dice("11").apply().unit("0.1").enemies
    assert not beaten().dice("11").take("Try to hold back").dice("34").apply().unit("0.1").enemies


def test_catching_a_unit_that_fell_back_renews_the_combat_as_a_charge():
    scene = beaten().dice("34", "52", "32").apply().onward()
    assert scene.unit("0.1").enemies and scene.unit("0.1").charged and not scene.unit("1.1").fleeing
    assert not beaten().dice("34", "52", "22").apply().unit("0.1").enemies


def test_catching_a_broken_unit_destroys_it():
    assert beaten().dice("66", "34", "61").apply().unit("1.1").fate == "destroyed"


def test_more_than_twice_the_strength_turns_a_fall_back_into_a_break():
    scene = old_world(Unit("state-troops", 21), CROSSBOWS).fight().misses().dice("34", "66", "11").apply()
    assert scene.unit("1.1").fleeing


def test_the_stubborn_may_fall_back_in_place_of_their_first_test_only():
    scene = beaten(Unit("greatswords", 10)).take("Stubborn").dice("11", "66").apply()
    assert not [label for label in scene.fight().misses().offers if label.startswith("Stubborn")]


def test_swiftstride_may_add_a_die():
    scene = beaten(Unit("empire-knights")).dice("66")
    assert [scene.play.prompt.dice, scene.take("Swiftstride").play.prompt.dice] == [2, 3]


@pytest.mark.parametrize(
    ("models", "slain", "then"), [(20, 5, None), (20, 6, "Fall back"), (12, 4, "Flight")]
)
def test_panic_needs_more_than_a_quarter_and_routs_only_a_half_strength_unit(models, slain, then):
    scene = old_world(CROSSBOWS, TROOPS).begin("models", piece="1.1", value=models).shoot().say(slain, slain)
    assert (scene.play.prompt and scene.dice("66").rolling[0]) == then


@pytest.mark.parametrize(("models", "needs"), [(10, 7), (9, 6), (4, 2)])
def test_a_depleted_unit_rallies_less_easily(models, needs):
    scene = old_world(SKELETONS, TROOPS).begin("models", piece="1.1", value=models).begin("flee", piece="1.1")
    assert scene.begin("rally", piece="1.1").figure("Ld").value == needs


def test_volley_fire_adds_half_of_each_rear_rank_and_a_large_target_has_no_cover():
    archers = Unit("state-troops", 15, weapons=[Weapon("bow", "Warbow", "ranged")])
    scene = old_world(archers, [TROOPS, Unit("terrorgheist")])
    assert [scene.shoot().figure("Shots").value, scene.take("Moved").figure("Shots").value] == [11, 5]
    assert scene.shoot(target="1.2").figure("Shots").value == 13
    assert "Cover" not in [control.label for control in scene.play.current.controls]


def test_a_character_is_a_skirmisher_to_shooters_only_while_he_stands_alone():
    scene = old_world(
        [Unit("skeleton-warriors"), Unit("vampire-thrall")], Unit("state-missile-troops", 10, "crossbow")
    )
    assert scene.shoot("1.1", "0.2").figure("Hit").value == 5
    scene.battle.cancel()
    assert scene.begin("join", piece="0.2").say("0.1").shoot("1.1", "0.2").figure("Hit").value == 4


def test_stubborn_is_no_longer_offered_once_the_break_test_is_rolled():
    scene = old_world(Unit("state-troops", 20, "standard-bearer"), Unit("greatswords", 5)).fight().misses()
    assert "Stubborn: fall back without a test" in scene.offers
    assert "Stubborn: fall back without a test" not in scene.dice("66").offers
