"""Light play: only wounds, orders, CP and attacks are keyed."""

from random import Random

import pytest
from msgspec.structs import replace

from companion.battle.dice import rolled
from companion.rules.building.force import Rule
from companion.rules.games import GAMES
from tests.scenes import Scene, ready

AVENGERS, MIXED = GAMES["kill-team"].demo


def finish(scene, chance):
    """Plays the action out, and returns its warnings."""
    while scene.play and (prompt := scene.play.prompt):
        if prompt.roll_key:
            scene.set(*rolled(prompt, scene.battle.draft.answers, chance))
        elif prompt.default is not None:
            scene.set(prompt.key, prompt.default)
        else:
            scene.set(prompt.key, chance.choice(prompt.options).id if prompt.options else 0)
    warnings = [line for section in scene.play.sections for line in section.warnings] if scene.play else []
    if scene.play:
        scene.battle.apply()
    return warnings


def miss(scene, piece, target, action="shoot"):
    scene.begin(action, piece=piece).say(target)
    while scene.play.prompt:
        scene.dice("1" * scene.play.prompt.dice) if scene.play.prompt.dice else scene.defaults()
    return scene


def controls(scene):
    return {control.label: control.value for section in scene.play.sections for control in section.controls}


def buttons(scene, piece):
    return {button.label: button for button in scene.battle.game.buttons(scene.table, scene[piece])}


# What the attacks themselves have told the app, or the datacard does.
KEYED = (
    "in combat",
    "engaged unit",
    "no weapon",
    "standing enemy",
    "valid target",
    "used up",
    "other weapon",
    "began the combat",
)


@pytest.mark.parametrize("game", GAMES)
def test_attacks_in_any_order_bring_no_question_and_no_warning_about_what_was_not_keyed(game):
    def played(light):
        chance, scene, warnings, asked = Random(4), Scene(*GAMES[game].demo, light=light), [], 0
        for _ in range(40):
            rules, table = scene.battle.game, scene.table
            able = [p for p in table.pieces() if not rules.tile(table, p).gone]
            attacks = [
                b for p in able for b in rules.buttons(table, p) if b.call.action in ("shoot", "fight")
            ]
            if len({p.seat for p in able}) < 2:
                break
            attack = chance.choice(attacks)
            warnings += filter(None, [attack.why_not, *finish(scene.begin(attack.call), chance)])
            while scene.play:
                asked += 1
                finish(scene, chance)
        return [line for line in warnings if not any(word in line for word in KEYED)], asked

    assert played(True) == ([], 0)
    assert played(False) != ([], 0)


@pytest.mark.parametrize("game", GAMES)
def test_the_table_tells_nobody_to_act_and_has_no_button_for_a_move(game):
    scene = Scene(*GAMES[game].demo, light=True)
    rules, table = scene.battle.game, scene.table
    labels = {button.label for piece in table.pieces() for button in rules.buttons(table, piece)}
    assert "Fight" in labels
    assert not labels & {"Reposition", "Dash", "Activate", "Done", "Moved", "Marched", "Run"}
    banner = rules.banner(table)
    assert (banner.detail, banner.acting, any(b.on for b in banner.buttons)) == ("Light play", None, False)


def test_the_players_keep_their_own_cp():
    scene = Scene(AVENGERS, MIXED, light=True).begin("cp", seat=0, value=3)
    miss(miss(miss(scene, "0.1", "1.1").apply(), "1.1", "0.1").apply(), "0.1", "1.1").apply()
    assert [seat.marks["cp"] for seat in scene.table.seats] == [3, 2]


def test_an_operative_that_attacks_again_has_begun_a_turning_point_unless_it_counteracts():
    scene = miss(miss(Scene(AVENGERS, MIXED, light=True), "0.2", "1.1").apply(), "1.1", "0.1").apply()
    assert controls(miss(scene, "0.2", "1.1"))["New turning point"] is True
    assert scene.play.table.marks["turning_point"] == 2
    scene.set("new-turning-point", False).apply()
    assert scene.table.marks["turning_point"] == 1
    assert any("counteracts" in line for line in scene.log)


def test_once_turning_points_are_keyed_a_second_attack_is_a_counteraction():
    scene = Scene(AVENGERS, MIXED, light=True).begin("next").say("0")
    assert [seat.marks["cp"] for seat in scene.table.seats] == [3, 3]
    miss(miss(scene, "0.2", "1.1").apply(), "1.1", "0.1").apply()
    assert controls(miss(scene, "0.2", "1.1"))["New turning point"] is False


def test_a_gambit_after_an_attack_is_the_next_turning_points_and_lasts_through_it():
    scene = miss(Scene(AVENGERS, MIXED, light=True), "0.2", "1.1").apply()
    assert not buttons(scene, "0.2")["Forewarned"].why_not
    scene.begin(buttons(scene, "0.2")["Forewarned"].call)
    assert (scene.play, scene.table.marks["turning_point"], scene.table.seats[0].marks["cp"]) == (None, 2, 1)
    miss(scene, "0.2", "1.1").apply()
    assert buttons(scene, "0.2")["Forewarned"].on


def with_rule(**clause):
    force = ready(AVENGERS)
    rule = Rule("test", "Zeal", "More dice.", kind="faction", clauses=(clause,))
    return Scene(replace(force, rules=(rule,)), MIXED, light=True)


def test_a_rule_that_applies_after_a_move_gets_a_toggle():
    more = [{"op": "modify", "stat": "Atk", "by": 1}]
    scene = with_rule(do=more, **{"if": {"subject": {"did": "dash"}}}).begin("shoot", piece="0.2").say("1.1")
    assert (controls(scene)["After Dash"], scene.play.prompt.dice) == (False, 4)
    assert scene.take("After Dash").play.prompt.dice == 5


def test_a_rule_for_those_who_stood_still_can_be_switched_off():
    more, still = [{"op": "modify", "stat": "Atk", "by": 1}], {"subject": {"not": {"did": "dash"}}}
    scene = with_rule(do=more, **{"if": still}).begin("shoot", piece="0.2").say("1.1")
    assert scene.play.prompt.dice == 5
    assert scene.take("After Dash").play.prompt.dice == 4


def test_every_rule_of_a_full_game_has_its_button_without_a_turning_point():
    full, light = Scene(MIXED, AVENGERS).begin("next").say("0"), Scene(MIXED, AVENGERS, light=True)
    gambits = {b.label for b in full.battle.game.banner(full.table).buttons if b.call.action == "use"}
    full.begin("pass", seat=0).begin("pass", seat=1)
    for piece in full.table.pieces(0):
        usable = {
            b.label for b in buttons(full, piece.id).values() if b.call.action == "use" and not b.why_not
        }
        assert usable | gambits <= {b.label for b in buttons(light, piece.id).values() if not b.why_not}


def test_a_mordheim_charge_counts_for_one_round_though_nobody_ends_the_turn():
    scene = Scene(*GAMES["mordheim"].demo, light=True).begin("fight", piece="1.1").say("0.1")
    finish(scene.take("Charged"), Random(3))
    scene.begin("set-state", piece="0.1", state="standing")
    assert controls(scene.begin("fight", piece="1.1").say("0.1"))["Charged"] is False


def test_an_assassin_may_be_revealed_though_nobody_steps_through_the_phases():
    scene = Scene(*GAMES["warhammer-6"].demo, light=True)
    shooter = next(p.id for p in scene.table.pieces(1) if "Shoot" in buttons(scene, p.id))
    finish(scene.begin("shoot", piece=shooter), Random(1))
    assert any("may reveal" in button.label for button in scene.battle.game.banner(scene.table).buttons)
