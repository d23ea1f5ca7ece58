"""The Blades of Khaine pack, the reference, and a new team made of data alone."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from companion.forces.packs import built_in, read_pack
from companion.rules.building.limits import problems
from companion.rules.building.recruit import catalogue, options_of, ready_force
from companion.rules.errors import CompanionError
from companion.rules.games import game
from tests.kill_teams import AVENGERS, BANSHEES, MIXED, SCORPIONS, Firefight, team
from tests.scenes import ready

PACK, GAME = built_in("blades-of-khaine"), game("kill-team")
PACK_PAGE = (Path(__file__).parents[3] / "docs" / "packs.md").read_text(encoding="utf-8")


def table_rows(text):
    return [
        [cell.strip() for cell in line.strip("|").split("|")]
        for line in text.splitlines()
        if line[:2] == "| "
    ]


def test_every_figure_matches_the_reference(shared):
    text = (shared / "rules" / "blades-of-khaine.md").read_text(encoding="utf-8")
    cards = text[text.index("## 2.") : text.index("## 3.")]
    for unit in catalogue(PACK).units:
        row = next(row for row in table_rows(cards) if row[0] == unit.name)
        assert [*unit.stats.values(), unit.base, ", ".join(unit.keywords[3:])] == row[1:7]
        assert [rule.name for rule in unit.rules] == row[7].replace(" (if taken)", "").split(", ")
        weapons = table_rows(cards.split(f"### {unit.name}")[1].split("###")[0])[1:]
        ours = [[w.name, w.kind.title(), *w.stats.values(), ", ".join(w.rules) or "-"] for w in unit.weapons]
        assert sorted(ours) == sorted(weapons)


def test_the_pack_is_whole():
    kinds = [rule.kind for rule in PACK.rules if rule not in built_in("kill-team-core").rules]
    counts = [
        kinds.count(kind) for kind in ("ability", "technique", "strategy-ploy", "firefight-ploy", "equipment")
    ]
    assert counts == [5, 15, 4, 4, 4]
    assert sum(len(group.choices) for card in PACK.datacards for group in options_of(PACK, card)) == 14


@pytest.mark.parametrize(
    ("force_id", "archetypes"),
    [
        (AVENGERS, "Seek & Destroy and Security"),
        (BANSHEES, "Seek & Destroy and Recon"),
        (SCORPIONS, "Seek & Destroy and Infiltration"),
        (MIXED, "Seek & Destroy, Recon and Infiltration"),
    ],
)
def test_the_ready_teams_are_legal_and_have_their_archetypes(force_id, archetypes):
    assert problems(PACK, ready(force_id)) == []
    assert GAME.review(ready(force_id))[1][0] == f"Archetypes: {archetypes}."


def test_an_illegal_team_is_explained_and_still_plays():
    force = team(AVENGERS, equipment=["frag-grenades", "krak-grenades", "mines", "ladders", "razor-wire"])
    force = replace(force, units=force.units[1:])
    assert [problem.partition(":")[0] for problem in problems(PACK, force)] == [
        "Exarchs",
        "Equipment",
        "Explosive grenades",
    ]
    assert Firefight(force).shoot("0.1", "1.1").dice("3111", "111").damage == 3


def test_the_later_version_is_dated_and_marks_what_is_unconfirmed():
    def scorpion(version):
        force = ready(SCORPIONS, version)
        card = GAME.card(force, force.units[1])
        return force.units[1].stats["Save"], card.footer, card.caveats

    assert scorpion("") == ("4+", "28 mm · v1.2, April 2025", ())
    assert scorpion("later") == ("3+", "28 mm · later, April 2026", ("Unconfirmed: Save.",))


def test_every_rule_on_a_card_explains_itself():
    force = catalogue(PACK)
    cards = [GAME.card(force, unit) for unit in force.units]
    tags = [tag for card in cards for tag in (*card.abilities, *(t for w in card.weapons for t in w.rules))]
    assert all(tag.text and tag.applied for tag in tags)


def test_the_reference_has_what_only_the_table_can_judge():
    names = {topic.name for topic in GAME.reference()}
    assert {"Visible", "Control range", "Climbing and dropping", "Precedence", "Lethal x+"} <= names


def example_team(tmp_path, text=None):
    """The team that docs/packs.md gives as its example."""
    path = tmp_path / "wardens.toml"
    path.write_text(text or re.search(r"```toml\n(.*?)```", PACK_PAGE, re.DOTALL)[1], encoding="utf-8")
    pack = read_pack(path)
    return ready_force(pack, pack.forces[0])


def test_a_new_team_with_three_new_rules_is_one_toml_file(tmp_path):
    scene = Firefight(example_team(tmp_path)).use(0, "cull-the-weak").wounds("1.2", 11).wounds("0.1", 4)
    hurt = scene.stats("0.1")
    assert "Injured" in scene.badges("0.1")
    assert (hurt["Move"], hurt["Marsh rifle Hit"]) == ('4" (6", injured)', "4+")

    assert scene.shoot("0.1", "1.1").dice("4411").results[0] == "2 hits"
    assert scene.set("target", "1.2").results[0] == "1 critical, 1 hit"

    scene.cancel().shoot("1.1", "0.2").take("Sink into the Reeds")
    assert (scene.figure("hit"), scene.figure("save")) == ("4+ (3+, Sink into the Reeds)", "5+")
    assert scene.dice("1111").apply().cp(0) == 1
    assert scene.shoot("1.2", "0.2").why_not("Sink into the Reeds") == "used this turning point"


@pytest.mark.parametrize(("good", "bad"), [("other.is", "other.iz"), ('["Severe"]', '["Spiteful"]')])
def test_a_word_outside_the_vocabulary_is_refused_by_name(tmp_path, good, bad):
    text = re.search(r"```toml\n(.*?)```", PACK_PAGE, re.DOTALL)[1].replace(good, bad)
    with pytest.raises(CompanionError, match=bad.strip('["]').removeprefix("other.")):
        example_team(tmp_path, text)


@pytest.mark.parametrize(
    ("rule_id", "terms"),
    [
        ("rune-of-shielding", "Once a battle."),
        (
            "acrobatic",
            "Once a turning point, or twice if the whole team is Howling Banshee. "
            "One Aspect Technique in an activation.",
        ),
    ],
)
def test_a_rules_card_states_its_limit(rule_id, terms):
    rule = next(rule for rule in PACK.rules if rule.id == rule_id)
    card = GAME.rule_card(catalogue(PACK), rule)
    assert " ".join((card.text, *card.notes)).count(terms.removesuffix(".")) == 1
