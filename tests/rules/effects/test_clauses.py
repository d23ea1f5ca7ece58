"""The engine: what is refused, how a status is worked out, and what 1.0.0's effects come to."""

import re
import tomllib
from pathlib import Path

import pytest
from msgspec.structs import replace

from companion.forces.packs import built_in, built_in_paths, parse_pack
from companion.rules.building.changes import fitted
from companion.rules.building.force import Rule
from companion.rules.building.pack import Change
from companion.rules.building.recruit import ready_force
from companion.rules.effects.reading import read
from companion.rules.effects.telling import sentence
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.kill_team.vocabulary import WORDS
from tests import clause_reference
from tests.kill_teams import Firefight, operative, troopers

EXAMPLES = re.findall(
    r"```toml\n(.*?)```", (Path(__file__).parents[3] / "docs/packs.md").read_text("utf-8"), re.S
)


def pack_with(clause, kind="faction"):
    rule = f'[[rules]]\nid = "odd"\nname = "Odd"\nkind = "{kind}"\nclauses = [{{ {clause} }}]\n'
    return parse_pack((EXAMPLES[0] + rule).encode(), "odd.toml")


def trooper_with(*rules):
    return troopers(replace(operative(), rules=rules))


def written(clause, kind="ability", **more):
    return Rule("odd", "Odd", kind=kind, clauses=tuple(tomllib.loads(f"c = [{clause}]")["c"]), **more)


@pytest.mark.parametrize(
    ("clause", "reason"),
    [
        (
            'on = "redy", do = [{ op = "count", counter = "cp" }]',
            "no window called “redy” here. Did you mean “ready”",
        ),
        ('do = [{ op = "damage", amount = 2 }]', "“damage” is not honoured in the window “always”"),
        (
            'on = "kill", do = [{ op = "gain", rules = "Severe" }]',
            "“gain” is not honoured in the window “kill”",
        ),
        ('on = "ready", do = [{ op = "heal", amount = 1 }]', "“ready” knows no “subject”"),
        ('on = "action", do = [{ op = "damage", amount = 1, on = "other" }]', "“action” knows no “other”"),
        ('on = "action", do = [{ op = "heal", amount = 1, on = "picked" }]', "knows no “picked”"),
        (
            'if.subject.role = "shot", do = [{ op = "modify", stat = "APL", by = 1 }]',
            "“modify APL” knows no “role”",
        ),
        ('if.ask = "Near", do = [{ op = "twice", actions = "shoot" }]', "“twice” knows no “ask”"),
        (
            'if.subject.role = "shooting", do = [{ op = "modify", stat = "Save", by = 1 }]',
            "nothing in that role",
        ),
        ('if.least.APL = 3, do = [{ op = "modify", stat = "APL", by = 1 }]', "cannot depend on itself"),
        ('do = [{ op = "modify", stat = "Hit", by = "D3" }]', "no dice are rolled"),
        ('on = "strike", if.least.fails = 1, do = [{ op = "prevent" }]', "no value called “fails”"),
        ('do = [{ op = "grant", weapon = "harpoon" }]', "no weapon called “harpoon”"),
        ('on = "gambit", do = [{ op = "count", counter = "luck" }]', "no counter called “luck”"),
        ('while = "angry", do = [{ op = "gain", rules = "Severe" }]', "nothing applies"),
        ('may = true, do = [{ op = "gain", rules = "Severe" }]', "no “may”"),
        ('do = [{ op = "through", rules = "odd" }]', "not applied itself"),
    ],
)
def test_a_clause_that_would_do_nothing_is_refused_with_its_rule_and_reason(clause, reason):
    with pytest.raises(CompanionError, match=f"Odd.*{reason}"):
        pack_with(clause)


@pytest.mark.parametrize(
    ("do", "status"),
    [
        ('{ op = "heal", amount = 1 }', "applied"),
        ('{ op = "heal", amount = 1 }, { op = "table", text = "Move it." }', "applied"),
        ('{ op = "table", text = "Move it." }', "table"),
        ('{ op = "pick", among = {}, then = [{ op = "table", text = "Move it." }] }', "table"),
        ('{ op = "heal", amount = 1 }, { op = "by-hand", text = "Roll." }', "partly"),
        ('{ op = "table", text = "Move it." }, { op = "by-hand", text = "Roll." }', "not-applied"),
        ("", "not-applied"),
    ],
)
def test_a_status_follows_from_the_operations(do, status):
    assert read(WORDS, written(f'{{ on = "action", do = [{do}] }}')).status == status


def test_the_manuals_examples_play():
    text = "\n".join(EXAMPLES[:5]).replace('["steady-hands"]', '["lantern", "thick-coat", "whistle"]')
    pack = parse_pack(text.encode(), "wardens.toml")
    scene = Firefight(ready_force(pack, pack.forces[0])).use("0.1", "whistle").say("0.2")
    assert scene.stats("0.2")["APL"] == "3 (2, Whistle)"
    scene.shoot("0.2", "1.1").take("Near the lantern").dice("1111").take("Balanced").dice("4", "111").apply()
    assert (scene.left("1.1"), scene.stats("1.1")["Move"]) == (9, '4" (6", Mire)')
    assert scene.shoot("1.2", "0.3").dice("3111", "111", "4").apply().left("0.3") == 7
    assert scene.next().stats("1.1")["Move"] == '6"'


def test_the_reference_is_as_the_code_has_it():
    assert clause_reference.PAGE.read_text(encoding="utf-8") == clause_reference.page()


def test_every_shipped_clause_reads_back_as_a_sentence():
    for pack in map(built_in, built_in_paths()):
        words = game(pack.game).words
        for rule in (rule for rule in pack.rules if rule.clauses):
            assert all(len(sentence(words, clause)) > 12 for clause in read(words, rule).clauses)
    resilient = next(rule for rule in built_in("blooded").rules if rule.id == "fortified")
    assert sentence(WORDS, read(WORDS, resilient).clauses[0]) == (
        "When an attack die damages it, if amount is 3 or more: roll D6, and on 5 or more amount -1."
    )


def test_a_token_belongs_to_the_player_who_gave_it():
    scene = Firefight("plague-marines/team", "plague-marines/team").use("0.2", "poisonous-miasma").say("1.3")
    assert "Poison" in scene.badges("1.3")
    assert "Poison" not in scene.badges("0.3")
    assert scene.begin("activate", piece="1.3").left("1.3") == 13
    scene.begin("counter", seat=0, piece="1.3", counter="poison", value=0)
    assert "Poison" not in scene.badges("1.3")


def test_a_late_toggle_loses_no_die_that_a_rule_asked_for():
    scene = Firefight("plague-marines/team").engage("0.4").shoot("1.1", "0.4").dice("3311", "111", "4", "1")
    assert scene.damage == 5
    assert scene.set("cover", True).damage == 2
    assert scene.set("cover", False).damage == 5


def test_rules_that_set_each_other_off_come_to_an_end():
    thorns = written('{ on = "damaged", do = [{ op = "damage", amount = 1, on = "other" }] }')
    scene = (
        Firefight(trooper_with(thorns), trooper_with(thorns)).shoot("0.1", "1.1").dice("3111", "111").apply()
    )
    assert (scene.left("0.1"), scene.left("1.1")) == (11, 8)


def test_a_rules_id_cannot_collide_with_the_games_own_marks():
    scene = Firefight(trooper_with(Rule("ap", "Appraise", kind="action"))).use("0.1", "ap")
    assert "1 AP left" in scene.badges("0.1")


def test_a_quick_modifier_gives_a_weapon_rule():
    scene = (
        Firefight()
        .begin("modifier", piece="0.1")
        .select("Changes", "A weapon rule")
        .select("Gives", "3")
        .apply()
    )
    assert "gain Punishing" in scene.log[-1]
    assert scene.shoot("0.1", "1.1").dice("6111").results[0] == "1 critical, 1 hit"


# Effects of format 1 that were accepted and then ignored


def old(kind="ability", **effect):
    return Firefight(trooper_with(Rule("old", "Old", "What it does.", kind, effect=effect)))


def test_an_action_gives_its_token():
    assert "Hex" in old("action", token="Hex").use("0.1", "old").say("1.2").badges("1.2")


def test_a_kill_deals_its_damage():
    scene = old(when="kill", damage="2").wounds("1.1", 3).shoot("0.1", "1.1").dice("3111", "111")
    assert scene.take("Old").say("1.2").apply().left("1.2") == 10


def test_an_aura_helps_an_attacker():
    scene = old(aura="Near", roles=["shooting"], gains=["Severe"]).shoot("0.2", "1.1").take("Near")
    assert scene.dice("3111").results[0] == "1 critical"


def test_a_discount_keeps_to_its_conditions():
    scene = old(discount=["fall-back"], self_is=["wounded"])
    assert "2 AP" in scene.button("0.1", "Fall Back").detail
    assert "2 AP" not in scene.wounds("0.1", 11).button("0.1", "Fall Back").detail


def test_an_effect_that_no_window_honours_is_not_called_applied():
    rule = Rule("old", "Old", effect={"roles": ["shot"], "twice": ["fight"]})
    assert not game("kill-team").explain("Old", (rule,)).applied


def test_a_correction_to_an_effect_takes_the_place_of_the_rules_clauses():
    change = Change("rules/exarch/effect", {"twice": ["shoot"]})
    pack, misfits = fitted(built_in("blades-of-khaine"), [change])
    exarch = next(rule for rule in pack.rules if rule.id == "exarch")
    assert (misfits, read(WORDS, exarch).clauses[0].do[0].actions) == ([], ("shoot",))
