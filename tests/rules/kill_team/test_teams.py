"""Every built-in team: its pack, its scenes, and that each rule is what makes its scene come out so."""

import json
from random import Random

import pytest
from msgspec.structs import replace

from companion.forces.packs import built_in, built_in_paths, parse_pack, without_includes
from companion.odds.adviser import KINDS, Matchup
from companion.odds.advisers import adviser
from companion.rules.building.limits import problems
from companion.rules.building.recruit import options_of, ready_force
from companion.rules.effects.clauses import operations
from companion.rules.effects.operations import OnTable, Through
from companion.rules.kill_team.choices import tac_ops
from companion.rules.kill_team.operative import own_rule, starting_wounds
from companion.rules.kill_team.weapon_rules import read_rules
from companion.rules.playing.play import call, run
from companion.rules.spelling import closest
from companion.rules.words import slug
from tests.hand_overs import Look, hand_over
from tests.random_player import finish, step
from tests.scenes import Scene
from tests.secrecy import Twins
from tests.team_counts import PACKS, PAGE, TEAMS, books, page
from tests.team_scenes import GAME, Stage, perform, scenes_of, without
from tests.told import Told, assert_all_play, unshown


def heading(book):
    return all(isinstance(op, Through) for op in operations(book.clauses))


@pytest.mark.parametrize("team", TEAMS)
def test_its_pack_is_whole_and_its_roster_legal(team):
    pack = parse_pack(built_in_paths()[team].read_bytes(), team)
    assert pack.date and pack.data["archetypes"] is not None and pack.forces
    assert [rule.id for rule in pack.rules if not rule.text] == []
    for ready in pack.forces:
        force = ready_force(pack, ready)
        assert problems(pack, force) == []
        assert problems(pack, replace(force, units=force.units[1:]))
        assert problems(pack, replace(force, units=(*force.units, force.units[-1])))
    named = {slug(rule.name) for rule in pack.rules if rule.kind == "weapon"}
    holder = replace(force.units[0], glossary=tuple(r for r in pack.rules if slug(r.name) in named))
    printed = {name for weapon in pack.weapons for name in weapon.rules}
    assert [name for name in printed if not (read_rules(name) or own_rule(holder, name))] == []
    kits = [kit for card in pack.datacards for group in options_of(pack, card) for kit in group.choices]
    carried = {name for kit in (*pack.datacards, *kits) for name in kit.rules}
    lent = {word for rule in pack.rules for word in rule.mentions}
    assert carried <= {rule.id for rule in pack.rules}
    unheld = [r.id for r in pack.rules if r.kind in ("ability", "action", "option") and r.written]
    assert [name for name in unheld if name not in carried | lent] == []


@pytest.mark.parametrize("team", PACKS)
def test_its_scenes(team):
    assert_all_play(scenes_of(team), perform)


@pytest.mark.parametrize("team", PACKS)
def test_removing_a_rule_changes_its_scene(team):
    applied = [book.id for book in books(team) if book.status in ("applied", "partly") and not heading(book)]
    assert (
        unshown(applied, scenes_of(team), lambda told, rule: perform(told, without(built_in(team), rule)))
        == []
    )


@pytest.mark.parametrize("team", TEAMS)
def test_a_rule_for_the_table_is_offered_paid_for_and_told(team):
    pack = built_in(team)
    for book in (book for book in books(team) if book.status == "table"):
        assert any(isinstance(op, OnTable) for op in operations(book.clauses))
        buttons = [
            clause for clause in book.clauses if clause.on in ("gambit", "any-time") and not clause.label
        ]
        if buttons and book.rule.kind.endswith("ploy"):
            stage = Stage(pack, Told(team, (book.id,), f"{pack.datacards[0].id} v Scout", ""))
            play = run(GAME.actions["use"], stage.table, call("use", seat=0, rule=book.id).args, {})
            assert play.table.seats[0].count("cp") == 3 - buttons[0].cost["cp"], book.name
            assert book.name in play.lines[0]


@pytest.mark.parametrize("team", TEAMS)
def test_it_has_every_rule_that_the_community_lists(team, shared):
    teams = json.loads((shared / "rules" / "kill-teams.json").read_text(encoding="utf-8"))["teams"]
    listed = next(each for each in teams if slug(each["name"]) == team)
    ours = {slug(book.name): book for book in books(team)}
    names = [name.rpartition("]")[2] for group in listed["rules"].values() for name in group]
    respelt = built_in(team).data.get("sources", {}).get("names", {})
    assert [name for name in names if slug(name) not in respelt and not closest(slug(name), ours)] == []


def sound(table):
    for piece in table.pieces():
        assert 0 <= piece.count("wounds") <= starting_wounds(piece.unit)
    assert all(seat.count("cp") >= 0 for seat in table.seats)


@pytest.mark.parametrize("team", TEAMS)
def test_random_play_against_other_teams_undoes_and_replays(team, runs):
    for round_ in range(runs(1, 4)):
        chance = Random(f"{team} {round_}")
        packs = built_in(team), built_in(chance.choice(TEAMS) if round_ != 1 else team)
        forces = [ready_force(pack, pack.forces[0]) for pack in packs]
        kits = [[rule.id for rule in without_includes(p).rules if rule.kind == "equipment"] for p in packs]
        battle = Scene(
            *(replace(f, equipment=tuple(kit[:4])) for f, kit in zip(forces, kits, strict=True))
        ).battle
        for _ in range(runs(40, 400)):
            before = battle.table.copy()
            steps = len(battle.log)
            step(battle, chance, hand_over)
            sound(battle.table)
            event = battle.log[-1] if len(battle.log) == steps + 1 else None
            if event and event.call and event.call.action in GAME.actions and chance.random() < 0.3:
                again = run(GAME.actions[event.call.action], before, event.call.args, event.answers)
                assert again.table == battle.table
                after = battle.table.copy()
                battle.undo(both_agree=True)
                assert battle.table == before
                battle.redo()
                assert battle.table == after
                finish(battle, chance)
            if battle.over:
                break
        battle.close()


def test_the_manual_has_the_true_counts():
    assert PAGE.read_text(encoding="utf-8") == page(), "python -m tests.team_counts"


@pytest.mark.parametrize("team", TEAMS)
def test_none_of_its_rules_gives_a_sealed_op_away(team, tmp_path, runs):
    forces = f"{team}/{built_in(team).forces[0].id}", "kommandos/team"
    ops = [option.id for option in tac_ops(Scene(*forces).table.seats[0].force, ())]
    with Twins(tmp_path, forces, forces) as twins:
        twins.both(lambda scene: finish(scene.battle, Random(team)))
        twins.apart(*(lambda scene, op=op: Look(scene, 0).edit("tac-op", op=op).seal() for op in ops[:2]))
        twins.play_on(seed=team, actions=runs(3, 80))


@pytest.mark.parametrize("team", TEAMS)
def test_its_operatives_have_odds_before_the_battle_begins(team, runs):
    table, odds = Scene(f"{team}/{built_in(team).forces[0].id}", "kommandos/team").table, adviser("kill-team")
    for piece in table.pieces(0)[: runs(1, 99)]:
        for kind in (kind for kind in KINDS if odds.usual_weapons(table, piece, kind)):
            assert sum(
                odds.forecast(table, Matchup(piece.id, "1.4", kind)).spreads[0].chances
            ) == pytest.approx(1)
