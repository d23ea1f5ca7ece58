"""Shooting and close combat, as scenes. Unless a scene says otherwise, everyone is WS3, S3, T3."""

import pytest

from companion.rules.errors import CompanionError
from companion.rules.mordheim import attack
from tests.rules.mordheim.warbands import (
    badges,
    battle,
    end_turn,
    fight,
    figures,
    having,
    make,
    shot,
    state_of,
    warnings,
)


def asks(scene):
    return scene.play.prompt.question.partition(":")[0] if scene.play.prompt else None


@pytest.mark.parametrize(("own", "other", "score"), [(4, 3, 3), (3, 3, 4), (2, 4, 4), (2, 5, 5), (3, 0, 0)])
def test_to_hit(own, other, score):
    assert attack.to_hit(own, other) == score


def test_to_wound():
    assert [attack.to_wound(strength, 5) for strength in range(1, 9)] == [7, 6, 6, 5, 4, 3, 2, 2]


@pytest.mark.parametrize(
    ("weapon", "armour", "wound", "save"),
    [
        ("sword", "", "4+", "none"),
        ("sword", "shield", "4+", "6+"),
        ("sword", "light-armour shield", "4+", "5+"),
        ("sword", "gromril-armour", "4+", "4+"),
        ("sword", "buckler", "4+", "none"),
        ("sword", "heavy-armour shield halberd", "4+", "5+"),
        ("axe", "heavy-armour", "4+", "6+"),
        ("dagger", "", "4+", "6+"),
        ("dagger", "heavy-armour", "4+", "4+"),
        ("halberd", "heavy-armour", "3+", "6+"),
        ("morning-star", "heavy-armour", "3+", "6+"),
        ("flail", "gromril-armour", "2+", "6+"),
        ("double-handed-weapon", "heavy-armour", "2+", "none"),
    ],
)
def test_weapon_against_armour(weapon, armour, wound, save):
    scene = fight(f"warrior {weapon}", f"warrior {armour}", weapon)
    assert figures(scene)[2:] == [f"Wound {wound}", f"Save {save}"]


@pytest.mark.parametrize(
    ("shooter", "save"),
    [
        ("marksman bow", "3+"),
        ("marksman crossbow", "4+"),
        ("marksman pistol", "5+"),
        ("marksman handgun", "5+"),
        ("verminkin warplock-pistol", "6+"),
        ("assassin-adept sling", "4+"),
        ("black-skaven throwing-stars", "4+"),
    ],
)
def test_missiles_against_gromril_and_a_shield_that_a_halberd_does_not_spoil(shooter, save):
    assert figures(shot(shooter, "warrior gromril-armour shield halberd"))[-1] == f"Save {save}"


def test_a_strong_dagger_leaves_no_save_unless_the_players_agree():
    assert figures(fight("black-skaven", "warrior"))[-1] == "Save none"
    assert figures(fight("black-skaven", "warrior", **{"dagger-save": True}))[-1] == "Save 6+"


def test_a_flail_tires_after_the_first_round():
    scene = end_turn(fight("warrior flail", "warrior").dice("1").apply())
    assert "Wound 4+" in figures(scene.begin("fight", piece="0.1").defaults())


def test_two_weapons_are_thrown_together_and_wound_apart():
    scene = fight("warrior axe", "warrior light-armour")
    assert figures(scene) == [
        "Axe × 1",
        "Hit 4+",
        "Wound 4+",
        "Save none",
        "Dagger × 1",
        "Hit 4+",
        "Wound 4+",
        "Save 5+",
    ]
    scene.dice("34", "4", "5").apply()
    assert scene.log[-1].endswith("(to hit, axe 3; to hit, dagger 4; to wound, dagger 4; armour, dagger 5).")


def test_two_weapons_share_a_row_and_each_die_is_named():
    def rows(scene):
        return [
            (row.label, [(die.caption, die.face) for die in row.dice], row.summary)
            for row in scene.play.sections[0].rows
        ]

    scene = fight("warrior axe", "warrior")
    assert (asks(scene), rows(scene)) == ("To hit", [("To hit", [("Axe", None), ("Dagger", None)], "")])
    assert rows(scene.dice("45", "2")) == [
        ("To hit", [("Axe", 4), ("Dagger", 5)], "2 hits"),
        ("To wound", [("Axe", 2), ("Dagger", None)], ""),
    ]
    assert asks(scene.set("hit-all", "41")) is None


def test_two_weapons_by_counts():
    scene = fight("warrior club", "warrior").set("depth", "counts").say(1, 1, 0, 1, 0, 0)
    assert [row.summary for row in scene.play.sections[0].rows[:4]] == [
        "1 hit",
        "1 hit",
        "1 wound",
        "No wound",
    ]
    assert state_of(scene.dice("2").apply(), "1.1") == "stunned"


def test_both_weapons_are_thrown_before_their_misses_are_re_rolled():
    scene = fight("clansman axe", "night-goblin").dice("15")
    assert asks(scene) == "Re-roll misses, Axe"
    assert asks(scene.dice("1")) == "To wound, Dagger"


@pytest.mark.parametrize(
    ("attacker", "attacks"),
    [
        ("warrior spear", ["Spear × 1"]),
        ("warrior sword shield", ["Sword × 1"]),
        ("black-skaven fighting-claws sword", ["Fighting Claws × 2"]),
        ("verminkin club club", ["Club × 2"]),
        ("black-skaven club weeping-blades", ["Weeping Blades × 2"]),
        (having("champion sword sword", "Frenzy"), ["Sword × 3"]),
        ("rat-ogre", ["Teeth and claws × 3"]),
        ("captain sword pistol", ["Sword × 1", "Pistol × 1"]),
        (having("champion sword", "Frenzy"), ["Sword × 2", "Dagger × 1"]),
        (having("champion sword halberd", one_handed=True), ["Sword × 1"]),
    ],
)
def test_attacks(attacker, attacks):
    assert [figure for figure in figures(fight(attacker, "warrior")) if "×" in figure] == attacks


def test_a_pistol_gives_its_attack_once_a_combat():
    scene = end_turn(fight("captain sword pistol", "warrior").dice("11"))
    assert "Dagger × 1" in figures(scene.begin("fight", piece="0.1").defaults())


def test_attacks_can_be_split():
    scene = fight("rat-ogre", "warrior x2").take("Split attacks").say("2", "1.2")
    scene.dice("44", "22", "15", "4", "2", "3").apply()
    assert state_of(scene, "1.1", "1.2") == ["out", "stunned"]


def test_a_parry_must_beat_the_best_hit_and_cancels_that_one():
    scene = fight("warrior axe", "warrior sword").dice("54")
    assert scene.play.sections[0].rows[-1].detail == "beat the 5"
    scene.dice("6")
    assert scene.play.sections[0].rows[-1].dice[0].caption == "Dagger"
    assert scene.set("parry.0", "5").play.sections[0].rows[-1].dice[0].caption == "Axe"


def test_a_6_cannot_be_parried():
    assert asks(fight("warrior", "warrior sword").dice("6")) == "To wound"


@pytest.mark.parametrize(
    ("defender", "then"),
    [
        ("black-skaven fighting-claws", "Parry re-roll"),
        ("warrior sword buckler", "Parry re-roll"),
        ("warrior buckler", "To wound"),
        ("warrior sword sword", "To wound"),
        ("clansman dwarf-axe", "To wound"),
        ("black-skaven weeping-blades", "To wound"),
    ],
)
def test_who_may_re_roll_a_failed_parry(defender, then):
    scene = fight("warrior", defender).dice("4")
    assert asks(scene) == "Parry"
    assert asks(scene.dice("1")) == then


def test_digging_claws_parry_as_fighting_claws_do():
    scene = make(battle("warrior", "gutter-runner", **{"open-marker": True}), "standing", "1.1", "1.2")
    scene.begin("fight", piece="0.1").say("1.1").dice("4", "4", "5")
    assert scene.play.verdict.headline == "No harm done"


def test_a_target_can_take_up_his_sword_to_parry():
    scene = fight("warrior", "warrior halberd sword").dice("4")
    assert asks(scene) == "To wound"
    guard = next(control for control in scene.play.sections[0].controls if control.label == "Target")
    assert asks(scene.set(guard.key, guard.options[1].id)) == "Parry"


def test_there_is_no_parry_against_twice_his_strength():
    assert asks(fight("black-skaven double-handed-weapon", "warrior sword").dice("4")) == "To wound"


def test_only_the_first_enemy_to_hit_is_parried():
    scene = fight("warrior x3", "warrior sword").dice("1").apply()
    scene.begin("fight", piece="0.2").say("1.1").dice("4", "6").apply()
    assert asks(scene.begin("fight", piece="0.3").say("1.1").dice("4")) == "To wound"
    scene.battle.cancel()
    end_turn(scene).begin("fight", piece="0.3").say("1.1").dice("4")
    assert asks(scene) == "Parry"


def test_a_weak_critical_has_one_save_for_both_wounds():
    scene = fight("warrior sword", "warrior heavy-armour", "sword").dice("4", "6", "2", "5")
    assert scene.play.verdict.headline == "No harm done"
    assert scene.set("save.critical", "4").play.prompt.question == "Injury: roll 2 dice"


@pytest.mark.parametrize(
    ("critical", "state"), [("3", "stunned"), ("4", "stunned"), ("5", "out"), ("6", "out")]
)
def test_stronger_criticals_allow_no_save_and_the_strongest_add_2(critical, state):
    scene = fight("warrior", "warrior gromril-armour").dice("4", "6", critical, "13").apply()
    assert state_of(scene, "1.1") == state


def test_the_plus_2_is_for_the_criticals_own_wounds():
    scene = fight("black-skaven fighting-claws", "warrior").dice("33", "63", "6", "4", "12").apply()
    assert state_of(scene, "1.1") == "stunned"


def test_a_6_that_was_needed_is_no_critical():
    assert asks(fight("warrior sword", "rat-ogre", "sword").dice("4", "6")) is None


def test_one_critical_a_phase_and_shooting_has_its_own():
    scene = shot("champion bow sword", "warrior x3").dice("6", "6", "3", "11").apply()
    scene.begin("fight", piece="0.1").say("1.2").take("Split attacks").say("1.3")
    scene.dice("6", "6", "3", "11", "6", "6")
    assert asks(scene) == "Armour"


def test_weeping_blades_wound_on_a_6_to_hit_and_still_look_for_a_critical():
    scene = fight("black-skaven weeping-blades", "warrior").dice("61", "1")
    assert scene.play.prompt.question == "Injury: roll 1 die"
    assert asks(scene.set("venom.0", "6")) == "Critical hit"


def test_a_ward_save_follows_armour_and_ignores_strength():
    scene = fight("warrior flail", having("warrior gromril-armour", ward=5)).dice("4", "2", "1")
    assert asks(scene) == "Ward save"
    assert scene.dice("5").play.verdict.headline == "No harm done"


@pytest.mark.parametrize(
    ("weapon", "target", "results"),
    [("sword", "warrior", "KKSSOO"), ("club", "warrior", "KSSSOO"), ("club", "clansman", "KKSSSO")],
)
def test_injury_rolls(weapon, target, results):
    scene = fight(f"warrior {weapon}", target, weapon).dice("5", "5")
    key = scene.play.prompt.key
    assert "".join(scene.set(key, face).play.verdict.headline[0] for face in "123456") == results


@pytest.mark.parametrize(("helmet", "state"), [("3", "stunned"), ("4", "knocked-down")])
def test_a_helmet(helmet, state):
    scene = fight("warrior flail", "warrior helmet").dice("4", "2", "3", helmet).apply()
    assert state_of(scene, "1.1") == state


def test_injury_rolls_start_with_the_last_wound():
    scene = fight("rat-ogre", "rat-ogre").dice("441", "44").apply()
    assert (scene["1.1"].count("wounds"), state_of(scene, "1.1")) == (1, "standing")
    end_turn(scene).take("A Skaven Hero").apply()
    scene.begin("fight", piece="0.1").defaults().dice("444", "441", "12").apply()
    assert (scene["1.1"].count("wounds"), state_of(scene, "1.1")) == (0, "knocked-down")


def test_the_knocked_down_are_hit_without_a_roll_and_may_still_save():
    scene = make(battle("warrior", "warrior sword heavy-armour"), "knocked-down", "1.1")
    scene.begin("fight", piece="0.1").say("1.1").dice("4", "4")
    assert scene.play.verdict.headline == "No harm done"
    assert scene.set("save.0", "3").play.verdict.headline == "Out of action"


def test_the_stunned_are_taken_out_without_a_die():
    scene = (
        make(battle("warrior", "rat-ogre"), "stunned", "1.1").begin("fight", piece="0.1").say("1.1").apply()
    )
    assert state_of(scene, "1.1") == "out"


def test_one_attacker_cannot_down_and_finish_in_one_phase_but_can_in_the_next():
    scene = fight("warrior spear", "warrior").dice("4", "4", "3").apply()
    assert asks(scene.begin("fight", piece="0.1").defaults()) == "To hit"
    scene.battle.cancel()
    assert asks(end_turn(scene).begin("fight", piece="0.1").defaults()) == "To wound"


def test_a_standing_enemy_keeps_him_from_the_fallen():
    scene = battle("warrior", "warrior x2").begin("charge", piece="0.1").say("1.1").apply()
    make(scene, "stunned", "1.2").begin("fight", piece="0.1").say("1.2")
    assert "may not attack one who is down" in warnings(scene)


def test_a_shot_at_the_stunned_is_rolled_and_never_improves_him():
    scene = make(battle("marksman bow", "warrior"), "stunned", "1.1")
    scene.begin("shoot", piece="0.1").say("1.1").dice("4", "4", "1").apply()
    assert state_of(scene, "1.1") == "stunned"


def test_hatred_re_rolls_misses_in_the_first_round_only():
    scene = fight("clansman", "night-goblin").dice("2")
    assert asks(scene) == "Re-roll misses"
    end_turn(scene.dice("1").apply()).begin("fight", piece="0.1").defaults().dice("2")
    assert scene.play.verdict.headline == "A miss"
    assert asks(fight("clansman", "warrior").dice("2")) is None


def test_the_players_can_say_that_an_enemy_is_hated():
    assert asks(fight("clansman", "warrior").dice("2").take("Hates him")) == "Re-roll misses"


def test_a_swordsman_re_rolls_his_sword_on_a_charge():
    assert fight("swordsman sword", "warrior").dice("11").play is None
    assert (
        fight("swordsman sword", "warrior").take("Charged").dice("11", "1").play.verdict.headline == "A miss"
    )


def test_shooting_modifiers_show_their_working():
    scene = shot("captain bow", "rat-ogre").take("In cover").take("Over half range").take("Moved")
    hit = scene.play.sections[0].figures[1]
    assert (hit.text, hit.working) == ("5+", "3+, cover, long range, moved, large target")


def test_a_shot_that_needs_7_misses_unless_the_players_allow_it():
    assert shot("youngblood bow", "warrior").take("In cover").take("Moved").play.verdict.headline == "A miss"
    scene = shot("youngblood bow", "warrior", **{"long-shots": True}).take("In cover").take("Moved")
    assert asks(scene.dice("6", "4")) == "To wound"


def test_a_sling_fires_twice_when_near_and_still():
    scene = shot("verminkin sling", "warrior").take("Two shots")
    assert figures(scene)[:2] == ["Sling × 2", "Hit 5+"]
    assert figures(scene.take("Moved"))[:2] == ["Sling × 1", "Hit 5+"]


def test_thrown_weapons_ask_only_about_cover():
    assert [c.label for c in shot("verminkin throwing-stars", "warrior").play.sections[0].controls] == [
        "In cover"
    ]


def test_fighting_claws_rule_out_a_sling():
    assert "no other weapon" in warnings(shot("black-skaven fighting-claws sling", "warrior"))


@pytest.mark.parametrize(("weapon", "warned"), [("bow", True), ("pistol", False)])
def test_one_hand_cannot_draw_a_bow(weapon, warned):
    assert ("one hand" in warnings(shot(having(f"champion {weapon}", one_handed=True), "warrior"))) == warned


@pytest.mark.parametrize("action", ["shoot", "charge"])
def test_players_who_forgot_to_end_the_turn_are_told(action):
    scene = battle("warrior", "marksman bow").begin(action, piece="1.1").say("0.1")
    assert warnings(scene) == "It is still Ann's turn."


def test_a_crossbow_that_moved_is_warned_of():
    assert "cannot move and fire" in warnings(shot("marksman crossbow", "warrior").take("Moved"))


@pytest.mark.parametrize(
    ("weapon", "loading"), [("pistol", True), ("handgun", True), ("pair-of-pistols", False)]
)
def test_guns_fire_every_other_turn(weapon, loading):
    scene = end_turn(shot(f"marksman {weapon}", "warrior").dice("1").apply(), 2)
    assert ("still being loaded" in warnings(scene.begin("shoot", piece="0.1").say("1.1"))) == loading
    scene.battle.cancel()
    assert not warnings(end_turn(scene, 2).begin("shoot", piece="0.1").say("1.1"))


def test_shooting_after_a_run_and_into_a_combat_is_warned_of_and_allowed():
    scene = battle("marksman bow x2", "warrior").begin("charge", piece="0.2").say("1.1").apply()
    scene.begin("run", piece="0.1").begin("shoot", piece="0.1").say("1.1")
    assert "ran this turn" in warnings(scene) and "nobody may shoot into one" in warnings(scene)
    assert asks(scene) == "To hit"


def test_nobody_underground_or_out_can_be_attacked():
    scene = make(battle("warrior", ["gutter-runner", "verminkin"], **{"open-marker": True}), "out", "1.3")
    with pytest.raises(CompanionError, match="No enemy is left"):
        scene.begin("fight", piece="0.1")


def test_a_late_toggle_keeps_the_dice():
    scene = shot("marksman bow", "warrior").dice("4", "4", "5").take("In cover")
    assert scene.play.verdict.headline == "A miss"
    assert scene.set("cover", False).play.verdict.headline == "Out of action"


def test_any_figure_can_be_set_and_an_unknown_rule_is_marked():
    scene = (
        fight(having("warrior", "Mighty Blow"), "warrior")
        .set("0.dice", 3)
        .set("0.wound-on", 2)
        .set("0.save-on", 7)
    )
    assert [(tag.name, tag.applied) for tag in scene.play.sections[0].tags][-1] == ("Mighty Blow", False)
    assert scene.dice("441", "21").play.prompt.question == "Injury: roll 1 die"


def test_by_counts():
    scene = fight("rat-ogre", "warrior sword").set("depth", "counts")
    scene.say(3, 1, 0, 2).dice("13").apply()  # hits, parried, sixes, other wounds
    assert state_of(scene, "1.1") == "stunned"


def test_by_the_result_alone():
    scene = fight("warrior", "warrior").set("depth", "damage").say(1, "out").apply()
    assert (state_of(scene, "1.1"), scene["1.1"].word("taken_by")) == ("out", "0.1")


def test_hits_from_a_spell_cause_no_critical():
    scene = battle("warrior", "warrior heavy-armour").begin("hits", piece="1.1").say(2, 4)
    assert figures(scene) == ["Wound 3+", "Save 6+"]
    assert state_of(scene.dice("62", "5", "4").apply(), "1.1") == "stunned"


def test_a_fall_ignores_armour():
    scene = (
        battle("warrior gromril-armour", "warrior")
        .begin("fall", piece="0.1")
        .say(4)
        .dice("3", "32", "1")
        .apply()
    )
    assert badges(scene, "0.1") == ["Knocked down"]


def test_the_order_of_blows():
    scene = battle(
        "clansman x2", ["black-skaven", "warrior spear", "champion double-handed-weapon", "captain"]
    )
    end_turn(make(scene, "knocked-down", "1.1"))
    for enemy in ("1.3", "1.1", "1.2", "1.4"):
        scene.begin("strike-order", piece=enemy).say("0.1").apply()
    scene.begin("charge", piece="0.2").say("1.4").apply().begin("strike-order", piece="0.1")
    assert scene.play.sections[0].notes == [
        "1. Warrior #2 (Spear, I3)",
        "2. Clansman #2 (charged, I2)",
        "3. Captain #4 (I4)",
        "4. Clansman #1 (I2)",
        "5. Champion #3 (Double-handed weapon, I3)",
        "6. Black Skaven #1 (just stood up, I5)",
    ]


def test_a_double_handed_weapon_strikes_last_even_on_a_charge():
    scene = battle("champion double-handed-weapon", "clansman").begin("charge", piece="0.1").say("1.1")
    assert scene.play.verdict.detail == "Clansman #1 will strike first."


def test_a_tie_is_rolled_off_until_it_breaks():
    scene = battle("warrior", "verminkin").begin("modifier", piece="0.1").set("stat", "I").apply()
    scene.begin("strike-order", piece="0.1").say("1.1").dice("3", "3", "2", "5").apply()
    assert "Verminkin #1 (I4) strikes before him" in warnings(scene.begin("fight", piece="0.1").defaults())


def test_the_next_to_strike_is_selected_unless_he_is_down():
    scene = fight("warrior spear", "warrior").dice("4", "1")
    assert scene.play.select_next == "1.1"
    assert scene.set("wound.0", "4").dice("1").play.select_next == ""
