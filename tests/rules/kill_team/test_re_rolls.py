"""When re-rolls are offered, and whose turn it is in a Fight."""

from tests.kill_teams import AVENGERS, MIXED, Firefight, duel, operative


def listed(scene):
    return [(offer.label, offer.detail) for offer in scene.play.offers if offer.listed and not offer.taken]


def to_re_roll(scene):
    return [row.label for part in scene.play.sections for row in part.rows if "re-roll" in row.note]


def both_with_misses():
    """Bo starts the fight, and Ann has initiative."""
    blade = operative(blade="4,4+,3/4,Relentless")
    return duel(blade, blade).fight("1.1", "0.1").dice("5521", "5521")


def test_re_rolls_in_a_fight_alternate_from_the_player_with_initiative():
    scene = both_with_misses()
    assert to_re_roll(scene) == ["Ann"]
    assert to_re_roll(scene.set("their.attack.reroll.3").dice("4")) == ["Bo"]
    assert to_re_roll(scene.set("attack.reroll.3").dice("4")) == ["Ann"]
    assert to_re_roll(scene.set("their.attack.reroll.2").dice("1")) == ["Bo"]
    assert to_re_roll(scene.set("attack.reroll.2").dice("1")) == []
    assert scene.warnings == ""


def test_a_re_roll_out_of_turn_counts_as_the_other_players_pass():
    scene = both_with_misses().set("attack.reroll.3").dice("4")
    assert scene.warnings == "Re-rolls alternate, so that one counts as a pass by Ann."
    assert to_re_roll(scene) == ["Ann"]
    assert scene.set("their.attack.reroll.3").dice("4").warnings == ""


def test_a_player_with_no_miss_is_passed_over_without_a_word():
    scene = duel(operative()).fight("1.1", "0.1").dice("5521", "5555")
    assert to_re_roll(scene) == ["Bo"]
    assert scene.take("Command Re-roll").dice("4").warnings == ""


def test_a_re_roll_after_the_first_strike_is_pointed_out():
    scene = both_with_misses().say("strike-normal")
    assert (to_re_roll(scene), scene.warnings) == ([], "")
    assert "before the first strike" in scene.set("their.attack.reroll.3").dice("4").warnings


def test_a_fighter_who_missed_with_every_die_is_still_offered_its_re_rolls():
    scene = duel(operative(blade="4,4+,3/4,Ceaseless")).fight("0.1", "1.1").dice("2221", "5511")
    assert scene.play.verdict
    assert ("Ceaseless: the 2s", "Ann, free re-roll") in listed(scene)


def test_a_shooter_is_still_offered_its_re_rolls_when_no_defence_die_is_rolled():
    scene = duel(operative(gun="4,3+,3/4,Balanced,Piercing 2")).shoot("0.1", "1.1", cover=True).dice("4411")
    assert scene.play.verdict
    assert ("Balanced: the 1", "Ann, free re-roll") in listed(scene)


def test_a_ploy_that_is_taken_late_still_shows_its_cost():
    scene = Firefight(AVENGERS, MIXED).shoot("0.2", "1.4").dice("4431", "521")
    assert ("Contempt", "1 CP") in listed(scene)


def test_a_rule_that_both_fighters_are_offered_names_its_player():
    scene = Firefight(AVENGERS, MIXED).fight("0.2", "1.7").dice("4411", "4411")
    assert [detail for label, detail in listed(scene) if label == "Wraithbone Talisman"] == [
        "Ann, one more hit",
        "Bo, one more hit",
    ]
    counted = scene.cancel().fight("0.2", "1.7", depth="counts").say(0, 2, 0, 2)
    assert ("Command Re-roll", "Bo pays · 1 CP") in listed(counted)
