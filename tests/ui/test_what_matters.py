"""An attack mentions what bears on it, says what is left to the players, and puts the best offers first."""

import pytest
from msgspec.structs import replace

from companion.rules.building.force import Rule
from tests.kill_teams import AVENGERS, BANSHEES, MIXED, Firefight, operative, troopers


def with_ability(*rules):
    return troopers(replace(operative(), rules=rules))


def with_rule(rule):
    force = troopers()
    return replace(force, rules=(*force.rules, rule))


def test_an_ability_known_only_by_its_text_is_mentioned_where_it_could_matter(sit_down):
    team = with_ability(
        Rule("climber", "Climber", "It ignores the first inch of each climb."),
        Rule("duellist", "Duellist", "When it fights, one block stops two successes."),
        Rule("deadeye", "Deadeye", "When it shoots, it can re-roll one die."),
    )
    player = sit_down(Firefight(team))
    assert [tag.name for tag in player.keys("s1").play.sections[0].tags] == ["Deadeye"]
    assert "Deadeye (not applied)" in player.text
    assert "Duellist (not applied)" in player.press("Esc").keys("f1").text


def test_a_ploy_in_force_is_mentioned_though_the_app_does_not_apply_it(sit_down):
    ploy = Rule(
        "dig-in", "Dig In", "When a friend is shot, it can re-roll a defence die.", kind="strategy-ploy"
    )
    player = sit_down(Firefight(troopers(), with_rule(ploy)))
    assert "Dig In" not in [tag.name for tag in player.keys("s1").play.sections[0].tags]
    player.press("Esc").keys("e").click("Dig In")
    if player.play:
        player.press("Enter")
    assert "Dig In (not applied)" in player.tile("0.1").keys("s1").text
    assert "Dig In (not applied)" not in player.press("Esc").keys("f1").text


def test_the_part_of_a_rule_that_is_left_to_the_players_is_shown(sit_down):
    does = [{"op": "gain", "rules": ["Balanced"]}, {"op": "by-hand", "text": "Push the target 1 inch."}]
    rule = Rule(
        "shove", "Shove", "It pushes.", clauses=({"if": {"subject": {"role": "shooting"}}, "do": does},)
    )
    player = sit_down(Firefight(with_ability(rule))).keys("s1")
    assert "Shove, left to you: Push the target 1 inch." in player.text
    assert "Left to the players: Push the target 1 inch." in player.click("Shove").text
    assert "does not apply" not in player.text


@pytest.mark.parametrize(
    ("rule", "faces", "dice"),
    [("Piercing 1", "4411", 2), ("Piercing Crits 1", "6411", 2), ("Piercing Crits 1", "4411", 3)],
)
def test_the_defence_dice_in_the_header_are_those_rolled(sit_down, rule, faces, dice):
    player = sit_down(Firefight(troopers(operative(gun=f"4,3+,3/4,{rule}")))).keys(f"s 1 {faces}")
    assert (player.find("figure:pool").view.value, player.play.prompt.dice) == (str(dice), dice)
    assert player.click("figure:pool").keys("4").play.prompt.dice == 4


def test_re_rolls_come_first_and_what_cannot_be_taken_last(sit_down):
    player = sit_down(Firefight(BANSHEES, MIXED)).click("Bo: CP 3").click("number:0").keys("2 f 2 6411 6411")
    chips = [part.view for part in player.parts if part.view.key.startswith("offer:")]
    assert (chips[0].label, chips[0].detail) == ("Command Re-roll: the 1", "Ann, 1 CP")
    assert not any(chip.dim for chip in chips)
    assert "Command Re-roll" in player.click("more-offers").popup.actions()[-1].text() + player.text


def test_shoot_is_dashed_once_a_conceal_order_is_settled(sit_down):
    player = sit_down(Firefight(AVENGERS, MIXED)).keys("2")
    assert not player.find("Shoot").view.dim
    shoot = player.keys("aoo").find("Shoot").view
    assert shoot.dim and "Not while on a Conceal order." in shoot.tip


def test_the_log_is_still_there_after_an_envelope_and_an_undo(sit_down):
    player = (
        sit_down(Firefight(AVENGERS, MIXED))
        .keys("nq -")
        .press("Ctrl+1", "Ctrl+Enter", "Esc", "Esc", "Ctrl+Z")
    )
    assert "Turning point 2: Ann has initiative." in player.text
    assert player.window.page.stage.find("latest").height() >= 30
