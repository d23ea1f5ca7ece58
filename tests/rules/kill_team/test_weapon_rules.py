"""Each universal weapon rule, each team's own, and the killzones, in a scene of its own."""

import pytest

from companion.rules.kill_team.weapon_rules import split_rules
from tests.kill_teams import Firefight, duel, operative, troopers


def shot(rules, target=None, **answers):
    return duel(operative(f"4,3+,3/4,{rules}"), target).shoot("0.1", "1.1", **answers)


def fought(rules, reply="4,4+,3/4", **answers):
    return duel(operative(blade=f"4,3+,3/4,{rules}"), operative(blade=reply)).fight("0.1", "1.1", **answers)


def test_accurate():
    assert shot("Accurate 1").dice("111").results[0] == "1 hit"
    assert shot("Accurate 1", accurate="0").dice("1111").results == ["no hits"]
    assert shot("Accurate 1", vantage="1").dice("11").results[0] == "2 hits"
    assert shot("Accurate 2", vantage="2").play.prompt.dice == 2


def test_balanced():
    scene = shot("Balanced").dice("1233").take("Balanced: the 1").dice("4")
    assert scene.results[0] == "3 hits"
    assert "Balanced" not in scene.available
    assert scene.dice("111").apply().cp(0) == 3


def test_blast_reaches_friends_and_the_shooter_without_a_new_injury_penalty():
    scene = shot('Blast 2"').dice("1111").take("Blast")
    assert {"0.1", "0.2", "1.2"} <= set(scene.options)
    scene.say("0.1").dice("6644", "111").take("Blast").say("0.2")
    assert scene.figure("0.2.hit") == "3+"
    scene.dice("3111", "111").apply()
    assert (scene.left("0.1"), scene.left("0.2")) == (0, 9)


def test_brutal():
    scene = fought("Brutal").dice("3311", "6411").say("strike-normal")
    assert scene.options == ["strike-critical", "strike-normal", "block-critical-0-1"]


def test_ceaseless_is_tied_to_one_number():
    scene = shot("Ceaseless").dice("1122").take("Ceaseless: the 1s").dice("33")
    assert "Ceaseless" not in scene.available
    assert scene.take("Command Re-roll").dice("3", "111").apply().cp(0) == 2
    assert scene.left("1.1") == 3


def test_devastating_cannot_be_saved():
    assert shot("Devastating 3").dice("6611", "666").damage == 6


def test_devastating_in_a_fight_can_end_it_before_any_strike():
    scene = fought("Devastating 6").dice("6611", "6666").apply()
    assert (scene.left("0.1"), scene.left("1.1")) == (12, 0)


def test_devastating_with_a_distance():
    scene = shot('1" Devastating 2').dice("6611", "666").take('1" Devastating 2').say("1.2").apply()
    assert (scene.left("1.1"), scene.left("1.2")) == (8, 8)
    assert '1" Devastating 2' not in shot('1" Devastating 2').dice("3311", "666").available


def test_heavy_in_either_order():
    scene = shot("Heavy").dice("1111").apply()
    assert "Heavy" in scene.button("0.1", "Dash").why_not
    assert "has moved" in scene.next().act("0.1", "dash").shoot("0.1", "1.1").warnings


def test_heavy_with_one_move_allowed():
    scene = shot("Heavy (Dash only)").dice("1111").apply()
    assert not scene.button("0.1", "Dash").why_not
    assert scene.button("0.1", "Reposition").why_not
    assert not scene.next().act("0.1", "dash").shoot("0.1", "1.1").warnings


@pytest.mark.parametrize(("face", "left"), [("1", 10), ("2", 8), ("3", 12)])
def test_hot(face, left):
    assert shot("Hot").dice("1111", face).apply().left("0.1") == left


def test_lethal_improves_only_successes():
    assert shot("Lethal 5+").dice("5431").results[0] == "1 critical, 2 hits"
    assert shot("Lethal 4+", hit=5).dice("6544").results[0] == "2 criticals"


def test_limited_counts_actions_and_not_targets():
    scene = shot('Limited 2,Torrent 1"').dice("1111").take("Torrent").say("1.2").dice("1111").apply()
    assert not scene.next().shoot("0.1", "1.1").warnings
    assert "used up" in scene.dice("1111").apply().next().shoot("0.1", "1.1").warnings


def test_piercing_comes_before_the_cover_save():
    assert shot("Piercing 1").dice("3111").play.prompt.dice == 2
    assert shot("Piercing 2", cover=True).dice("3311").damage == 3
    assert shot("Piercing 3", cover=True).dice("3311").damage == 6


def test_piercing_crits():
    assert shot("Piercing Crits 1").dice("3111").play.prompt.dice == 3
    assert shot("Piercing Crits 1").dice("6111").play.prompt.dice == 2
    assert shot("Piercing 1,Piercing Crits 2").dice("6111").play.prompt.dice == 1


def test_punishing():
    assert shot("Punishing").dice("6111").results[0] == "1 critical, 1 hit"
    assert shot("Punishing").dice("5111").results[0] == "1 hit"


def test_range_is_shown_and_never_asked():
    scene = shot('Range 8"')
    assert scene.tags == ['Range 8"']
    assert scene.play.prompt.kind == "faces"


def test_relentless():
    scene = (
        shot("Relentless")
        .dice("1213")
        .take("Relentless: every miss")
        .dice("333")
        .take("Relentless")
        .dice("6")
    )
    assert scene.results[0] == "1 critical, 3 hits"
    assert not scene.available & {"Relentless", "Command Re-roll"}


def test_rending_is_optional_and_once():
    assert shot("Rending").dice("6633").results[0] == "3 criticals, 1 hit"
    assert shot("Rending").dice("5533").results[0] == "4 hits"
    assert shot("Rending").dice("6311").take("Skip Rending").results[0] == "1 critical, 1 hit"
    weak = duel(operative("4,3+,5/3,Rending")).shoot("0.1", "1.1").dice("6311")
    assert weak.results[0] == "1 critical, 1 hit"
    assert weak.take("Use Rending").results[0] == "2 criticals"


def test_saturate():
    assert shot("Saturate", cover=True).dice("3111", "111").damage == 3


@pytest.mark.parametrize(("rule", "valid"), [("Rending", False), ("Seek", True), ("Seek Light", True)])
def test_seek_finds_a_concealed_target_which_keeps_its_cover_save(rule, valid):
    scene = duel(operative(f"4,3+,3/4,{rule}")).shoot("0.1", "1.2", cover=True)
    assert ("not a valid target" not in scene.warnings) == valid
    assert scene.dice("3111", "11").damage == 0


def test_severe():
    assert shot("Severe").dice("3311").results[0] == "1 critical, 1 hit"
    assert shot("Severe").dice("6311").results[0] == "1 critical, 1 hit"
    assert shot("Severe,Accurate 1").dice("111").results[0] == "1 critical"


def test_shock_works_once_and_takes_a_hit_before_a_critical():
    scene = fought("Shock").dice("6611", "6644").say("strike-critical")
    assert scene.results[1] == "2 criticals, 1 hit"
    scene.say("strike-normal", "strike-critical")
    assert [line for line in scene.play.lines if "Shock" in line] == [
        "Ann's Trooper #1 strikes with a critical for 4. Shock takes 1 hit."
    ]
    assert fought("Shock").dice("6311", "6611").say("strike-critical").results[1] == "1 critical"


def test_silent():
    assert shot("Silent").dice("1111").apply().badges("0.1")[0] == "Conceal"
    assert shot("Rending").dice("1111").apply().badges("0.1")[0] == "Engage"


def test_stun_needs_a_critical_but_no_damage():
    assert "Stunned" not in shot("Stun").dice("5511", "111").apply().badges("1.1")
    assert "Stunned" in shot("Stun").dice("6111", "666").apply().badges("1.1")
    assert "Stunned" in fought("Stun").dice("6111", "1111").apply().badges("1.1")


def test_torrent_targets_are_enemies_with_their_own_cover():
    scene = shot('Torrent 2"', cover=True).dice("3111", "11").take("Torrent")
    assert scene.options == ["1.2", "1.3", "1.4"]
    scene.say("1.2").dice("3111", "111").apply()
    assert (scene.left("1.1"), scene.left("1.2")) == (12, 9)
    assert not any("Torrent" in name for name in shot('Torrent 0"').dice("1111").available)


def test_vantage_gives_accurate_against_engage_and_a_better_cover_save_on_conceal():
    assert shot("Rending", vantage="2").play.prompt.dice == 2
    scene = duel(operative()).shoot("0.1", "1.2", cover=True, vantage="1").dice("6111")
    assert not scene.warnings
    assert scene.dice("1").results[1] == "2 saves"
    assert scene.set("cover-save", "1").set("their.defence", "11").results[1] == "1 critical"
    assert shot("Seek Light", cover=True, vantage="1").set("target", "1.2").dice("6111").play.prompt.dice == 2


def test_two_hits_cannot_block_a_critical_in_a_fight():
    assert fought("Psychic").dice("3311", "6111").options == ["strike-normal", "block-normal-0-0"]


def test_the_last_dice_can_be_wasted():
    scene = fought("Psychic").dice("3311", "1111")
    assert scene.damage == 6
    assert scene.take("Choose for the last dice").say("strike-normal", "block-normal-0-0").damage == 3


def test_the_default_in_a_fight_blocks_the_blow_that_would_kill():
    scene = duel(operative(blade="4,3+,3/4")).wounds("0.1", 3).fight("0.1", "1.1").dice("4411", "4111")
    assert scene.play.prompt.default == "block-normal-0-1"


# The weapon rules of single teams


def test_stun_is_told_in_a_word_beside_the_damage():
    verdict = shot("Stun").dice("6111", "111").play.verdict
    assert (verdict.headline, verdict.detail) == ("12 to 8 wounds, stunned", "critical 4")


def test_poison():
    scene = shot("Poison").dice("3111", "111").apply()
    assert "Poison" in scene.badges("1.1")
    assert scene.expend("1.1").left("1.1") == 8
    assert scene.next().shoot("0.1", "1.1").dice("3111", "111").apply().expend("1.1").left("1.1") == 4
    assert "Poison" not in shot("Poison,Devastating 1").dice("6111", "666").apply().badges("1.1")


def test_an_operative_that_poison_kills_as_it_activates_is_warned_off_its_action():
    scene = shot("Poison").dice("3111", "111").apply().wounds("1.1", 1)
    assert scene.shoot("1.1", "0.1").warnings == "It is incapacitated as it activates."


def test_toxic_needs_the_token_from_before_the_action():
    scene = fought("Poison,Toxic").dice("3311", "1111").apply()
    assert scene.left("1.1") == 6
    assert scene.next().fight("0.1", "1.1").figure("normal") == "4 (3, Toxic)"


@pytest.mark.parametrize("rule", ["Shield", "Tangle", "Repress"])
def test_shield_tangle_and_repress_block_two(rule):
    scene = fought(rule).dice("6311", "6444")
    assert scene.options[2:] == ["block-critical-1-1", "block-critical-0-2", "block-normal-0-2"]
    assert scene.say("block-normal-0-2").results[1] == "1 critical, 1 hit"


def test_repress_retaliates_first():
    assert fought("Psychic", "4,4+,3/4,Repress").dice("3311", "4411").play.prompt.seat == 1


def test_riposte():
    assert fought("Riposte").dice("6111", "4111").say("block-critical-0-1").damage == 4
    assert fought("Riposte").dice("3111", "4111").say("block-normal-0-1").damage == 0


def test_salvo():
    scene = shot("Salvo").dice("1111").take("Salvo").say("1.3").dice("3111", "111")
    assert "Salvo" not in scene.available
    assert scene.apply().left("1.3") == 9


def test_concealed_position():
    scene = shot("Concealed Position")
    assert not scene.warnings
    assert "first Shoot" in scene.dice("1111").apply().next().shoot("0.1", "1.1").warnings


def test_soulstrike():
    assert shot("Soulstrike").dice("3333", "126").results[1] == "1 critical, 1 save"
    assert shot("Soulstrike", operative(apl=3)).dice("3333", "345").results[1] == "1 save"


def test_an_unknown_rule_is_shown_as_not_applied():
    assert [(tag.name, tag.applied) for tag in shot("Hexed,Psychic").play.sections[0].tags] == [
        ("Psychic", True),
        ("Hexed", False),
    ]


def test_rules_are_read_as_people_spell_them():
    assert split_rules("rng 8”, PrcCrit1; lethal5+ Rendng, Hexed") == (
        'Range 8"',
        "Piercing Crits 1",
        "Lethal 5+",
        "Rending",
        "Hexed",
    )


# Killzones


@pytest.mark.parametrize(
    ("rule", "lethal"),
    [('Blast 1"', True), ('Torrent 1"', True), ('1" Devastating 1', True), ("Devastating 1", False)],
)
def test_close_quarters(rule, lethal):
    gun = operative(f"4,3+,3/4,{rule}")
    assert ("Lethal 5+" in duel(gun, killzone="close-quarters").shoot("0.1", "1.1").tags) == lethal
    assert "Lethal 5+" not in duel(gun).shoot("0.1", "1.1").tags


def on_guard():
    scene = Firefight(troopers(operative("4,3+,3/4,Heavy")), killzone="close-quarters")
    return scene.act("0.1", "reposition").use("0.1", "guard")


def test_guard_counts_as_the_shoot_and_exists_only_in_close_quarters():
    scene = on_guard()
    assert "Guard" in scene.badges("0.1")
    assert "Shoot has been done" in scene.button("0.1", "Shoot").why_not
    assert Firefight().act("0.1", "dash").button("0.1", "Guard") is None


def test_guard_interrupts_once_without_ending_the_enemys_activation():
    scene = on_guard().use("0.2", "guard").act("1.1", "reposition").shoot("0.1", "1.1")
    assert not scene.warnings
    scene.dice("3111", "111").apply()
    assert "1 AP left" in scene.badges("1.1")
    assert "Guard" not in scene.badges("0.1")
    assert "Only one guard" in scene.button("0.2", "Shoot").why_not
    assert "has had its counteraction" in scene.expend_all(0).button("0.1", "Dash").why_not


def test_guard_lapses_with_a_change_of_order_or_of_turning_point():
    assert "Guard" not in on_guard().begin("order", piece="0.1").badges("0.1")
    assert "Guard" not in on_guard().next().badges("0.1")


def test_point_blank_shot():
    scene = on_guard().act("1.1", "charge").shoot("0.1", "1.1").take("Point-blank")
    assert scene.figure("hit") == "4+ (3+, Point-blank shot)"
    assert scene.dice("1111").apply().fight("1.1", "0.1").figure("their.atk") == "0"
    assert scene.dice("1111").apply().fight("1.2", "0.1").figure("their.atk") == "4"
    assert "Point-blank" not in scene.cancel().shoot("0.2", "1.1").controls


def test_stronghold():
    scene = Firefight(killzone="volkus").fight("0.1", "1.1").dice("4411", "4411")
    assert scene.play.prompt.seat == 0
    assert scene.take("Bo: Defends a stronghold").play.prompt.seat == 1
