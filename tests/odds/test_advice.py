"""What the table shows, for scenes that a player could check."""

import random

import pytest
from msgspec.structs import replace

from companion.odds.advice import advise
from companion.odds.adviser import Matchup, percent
from companion.odds.advisers import adviser
from companion.odds.tables import grid, luck_lines, practice_table
from companion.rules.games import GAMES
from tests import random_player
from tests.armies import Unit, old_world, sixth
from tests.odds.operatives import force_of, operative
from tests.scenes import Scene, ready

AVENGERS, MIXED = GAMES["kill-team"].demo


def advice(scene, selected=None):
    return advise(scene.table, scene.battle.draft, selected)


def figures(scene):
    return {measure.label: measure.value for measure in advice(scene).standing.forecast.measures}


def duel(first, second):
    return Scene(force_of(first), force_of(second))


def test_only_what_is_certain_reads_as_certain():
    assert [percent(p) for p in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_selecting_a_shooter_puts_its_chance_on_each_enemy_that_stands():
    scene = Scene(
        force_of(operative("4,3+,3/4", 8)),
        force_of(operative("1,6+,1/1", 8), *[operative("1,6+,1/1", 1, 5)] * 2),
    )
    scene["1.3"].set("wounds", 0)
    assert advice(scene, "0.1").tile_notes == {"1.1": "18% kill", "1.2": "84% kill"}


def test_picking_a_target_shows_each_one_s_chance_with_the_weapon_chosen():
    scene = Scene(AVENGERS, MIXED).begin("shoot", piece="0.2")
    catapult = advice(scene).tile_notes
    assert len(catapult) == 8
    assert (
        advice(scene.set("weapon", scene.play.sections[0].controls[0].options[1].id)).tile_notes != catapult
    )


def test_the_histogram_has_both_thresholds_and_ends_on_what_the_dice_did():
    scene = duel(operative("2,3+,3/4", 8), operative("1,6+,1/1", 9)).begin("shoot", piece="0.1").say("1.1")
    assert advice(scene).standing.forecast.spreads[0].thresholds == ((5, "injured"), (9, "incapacitated"))
    scene.dice("63", "111")
    assert figures(scene) == {"Incapacitated": 0, "Injured or worse": 1, "Mean damage": 7}


def test_each_re_roll_shows_its_worth_and_the_best_is_marked():
    scene = duel(operative("2,4+,3/3,Balanced", 8), operative("1,6+,1/1", 6)).begin("shoot", piece="0.1")
    scene.say("1.1").set("pool", 0).dice("51")
    found = advice(scene)
    assert found.worth["attack.reroll.1"] == "+50% kill, +1.5 damage"
    assert found.worth["attack.reroll.0"] == "−1.5 damage"
    assert found.best == {"attack.reroll.1"}


def test_an_attack_re_roll_is_not_weighed_once_saves_are_rolled():
    scene = duel(operative("2,4+,3/3,Balanced", 8), operative("1,6+,1/1", 6)).begin("shoot", piece="0.1")
    scene.say("1.1").dice("51", "111")
    assert not advice(scene).best


def test_contempt_is_worth_the_re_roll_that_it_forbids():
    scene = Scene(AVENGERS, MIXED).begin("shoot", piece="0.1").say("1.2").dice("6411")
    found = advice(scene)
    assert found.best == {"attack.reroll.all1", "their.use.contempt"}
    assert found.worth["their.use.contempt"] == found.worth["attack.reroll.all1"].replace("+", "−")


def test_the_block_that_saves_its_life_is_the_best_move():
    sword, maul = operative("1,3+,2/2", 4, kind="melee"), operative("1,3+,5/5", 8, kind="melee")
    scene = duel(sword, maul).begin("fight", piece="0.1").say("1.1").dice("4", "4")
    found = advice(scene)
    assert found.worth["step.1=strike-normal"] == "falls 0–6"
    assert found.worth["step.1=block-normal-0-1"] == "ends 4–8"
    assert found.best == {"step.1=block-normal-0-1"}


def test_mandiblasters_count_towards_the_damage():
    scene = Scene(AVENGERS, MIXED).begin("fight", piece="1.4").say("0.2")
    assert advice(scene).standing.forecast.spreads[0].chances[:2] == (0, 0)
    scene.battle.cancel()
    scene["0.2"].set("wounds", 2)
    assert adviser("kill-team").forecast(scene.table, Matchup("1.4", "0.2", "melee")).measures[0].value == 1


def test_what_is_left_out_is_named():
    scene = duel(operative("4,3+,3/4,Hot,Soul Drain", 8), operative("1,6+,1/1", 8))
    assert advice(scene, "0.1").tile_notes == {"1.1": "18% kill*"}
    (note,) = advice(scene.begin("shoot", piece="0.1").say("1.1")).standing.forecast.notes
    assert "Hot" in note and "Soul Drain" in note


def test_too_many_dice_get_a_refusal_in_place_of_the_chart():
    scene = Scene(AVENGERS, MIXED).begin("shoot", piece="0.1").say("1.2").set("atk", 20)
    assert advice(scene).refusal == "These odds are worked out for up to 12 dice, not 20."


@pytest.mark.parametrize(
    ("kind", "attacker", "target"),
    [("ranged", "0.1", "1.7"), ("melee", "1.2", "0.2"), ("melee", "1.4", "0.1")],
)
def test_each_optional_rule_of_the_team_helps_the_side_that_uses_it(kind, attacker, target):
    table, odds = practice_table([ready(AVENGERS), ready(MIXED)]), adviser("kill-team")
    plain = odds.forecast(table, Matchup(attacker, target, kind))
    extras = odds.extras(table, Matchup(attacker, target, kind))
    assert set(plain.optional) <= {extra.label.removeprefix("Target: ") for extra in extras}
    gains = {}
    for extra in extras:
        side = extra.label.startswith("Target")
        taken = odds.forecast(table, Matchup(attacker, target, kind, conditions={extra.key: True}))
        gains[extra.label] = round(taken.stakes[side][0] - plain.stakes[side][0], 9)
    # Here there is no enemy re-roll to forbid, no Ceaseless left to gain, and the Banshee goes first anyway.
    idle = {"Target: Contempt", "Khaine's Vengeance", "Scream-that-Steals"}
    assert all(gain > 0 or (name in idle and gain == 0) for name, gain in gains.items()), gains
    assert len(gains) > 5


def test_a_heat_map_takes_each_attacker_s_best_weapon_but_no_grenade():
    found = grid(practice_table([ready(MIXED), ready(AVENGERS)]), 0, "ranged", {})
    assert (len(found.attackers), len(found.targets)) == (8, 8)
    assert {cell.weapon for cell in found.cells[0]} == {"Shuriken pistol"}


def test_a_break_test_shows_its_chances_die_by_die():
    scene = sixth(Unit("warriors", 10), Unit("halberdiers", 5)).fight().set("depth", "damage").say(0, 0)
    # A rank and more Unit Strength win it by 2, so Ld 7 holds on 5 or less.
    assert figures(scene)["Breaks"] == pytest.approx(26 / 36)
    assert figures(scene.set(scene.play.prompt.roll_key, "2"))["Breaks"] == pytest.approx(1 / 2)


def test_luck_adds_up_what_was_dealt_and_what_was_expected_and_forgets_what_was_undone():
    scene = duel(operative("1,4+,3/3", 8), operative("1,2+,2/2", 9))
    for piece, target, face in ("0.1", "1.1", "5"), ("1.1", "0.1", "1"), ("0.1", "1.1", "6"):
        scene.begin("shoot", piece=piece).say(target).set("pool", 0).dice(face).apply()
    scene.battle.undo()
    luck = luck_lines("kill-team", scene.battle.log)
    assert luck.dealt == ([0, 3, 3], [0, 0, 0])
    assert luck.expected == ([0, 1.5, 1.5], pytest.approx([0, 0, 5 / 3]))


@pytest.mark.parametrize("game_id", GAMES)
def test_the_odds_keep_up_with_random_play(game_id, runs):
    # Small units, since a round between two large ones takes a good part of a second.
    forces = [
        replace(f, units=tuple(replace(u, size=min(u.size, runs(3, 8))) for u in f.units))
        for f in map(ready, GAMES[game_id].demo)
    ]
    scene, chance, charts = Scene(*forces), random.Random(11), 0
    battle = scene.battle
    attacks = ("shoot", "fight")
    for _ in range(runs(4, 30)):
        calls = [
            call
            for _ in range(9)
            for call in random_player.on_offer(battle, chance)
            if call.action in attacks
        ]
        if battle.over or not calls:
            break
        battle.begin(chance.choice(calls))
        while battle.play:
            if chance.random() < 0.3 and (standing := advice(scene).standing):
                charts += 1
                assert [sum(s.chances) for s in standing.forecast.spreads] == pytest.approx(
                    [1] * len(standing.forecast.spreads)
                )
            random_player.respond(battle, chance)
    assert charts
    luck = luck_lines(game_id, battle.log)
    assert luck.expected[0][-1] + luck.expected[1][-1] > 0


def test_a_fight_s_offers_speak_for_their_owners_and_own_up_to_no_gain():
    scene = Scene(AVENGERS, MIXED).begin("fight", piece="0.3").say("1.3").dice("2224", "6554")
    worth = advice(scene).worth
    # The Banshee blocks the one hit before it lands. With the Talisman she blocks the second.
    assert worth["their.use.scream-that-steals"] == "−2.0 taken"
    assert worth["use.wraithbone-talisman"] == "no gain"


def test_a_tile_s_hint_names_the_weapon_and_what_its_star_leaves_out():
    found = advice(sixth(Unit("warriors", 1, rules=["Heart of Woe"]), Unit("halberdiers", 2)), "0.1")
    assert found.tile_notes["1.1"].endswith("% win*")
    lines = found.tile_hints["1.1"].splitlines()
    assert lines[0].startswith("Attacked by Warriors #1, ") and lines[-1] == "Left out: Heart of Woe."


def test_only_the_old_world_has_a_chance_of_falling_back():
    sixth_edition = sixth(Unit("warriors", 5), Unit("halberdiers", 5))
    assert "Target falls back" not in figures(sixth_edition.fight())
    assert (
        figures(old_world(Unit("crypt-ghouls", 5), Unit("state-troops", 5)).fight())["Target falls back"] > 0
    )


def test_warriors_underground_have_no_figure_on_their_tiles():
    scene = Scene("mercenaries/company", "skaven/eshin")
    noted = advice(scene, "0.1").tile_notes
    assert {p.unit.name for p in scene.table.pieces(1) if p.id not in noted} == {"Gutter Runner"}
