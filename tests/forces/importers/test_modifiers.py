"""A catalogue's conditions and modifiers, with the meanings that New Recruit's documentation gives them."""

import pytest

from companion.forces.importers.document import Node
from companion.forces.importers.modifiers import changed
from tests.forces.importers import writing as w


def scout(*modifiers, options=()):
    line = w.profile("Operative", "Scout", '2|6"|5+|7', *modifiers)
    entry = w.entry("Scout", line, *options, kind="model")
    return {"a.cat": w.catalogue(w.KILL_TEAM, "A", entry)}


def is_a(name):
    return w.condition("instanceOf", name, "self")


@pytest.mark.parametrize(
    ("kind", "fields", "tests", "wounds"),
    [
        ("not", {}, ["scout"], "7"),
        ("not", {}, ["sniper"], "9"),
        ("not", {}, ["scout", "sniper"], "9"),
        ("not", {}, ["scout", "model"], "7"),
        ("count", {"min": 2}, ["scout", "model", "sniper"], "9"),
        ("count", {"min": 0, "max": 1}, ["scout", "model", "sniper"], "7"),
    ],
)
def test_a_group_of_conditions(desk, kind, fields, tests, wounds):
    group = w.element("conditionGroup", *map(is_a, tests), type=kind, **fields)
    assert w.built(desk.pack(scout(w.modifier("set", "wounds", 9, group))), "Scout").stats["Wounds"] == wounds


def test_a_set_comes_before_an_increment_wherever_it_is_listed(desk):
    files = scout(w.modifier("increment", "wounds", 1), w.modifier("set", "wounds", 9))
    assert w.built(desk.pack(files), "Scout").stats["Wounds"] == "10"


@pytest.mark.parametrize(("position", "result"), [("", "4/4"), ("2", "3/5"), ("-1", "3/5"), ("3", "3/4")])
def test_an_increment_may_pick_its_figure(position, result):
    assert changed("3/4", Node({"type": "increment", "value": "1", "position": position})) == result


def test_a_choice_gives_its_keyword_to_the_unit_above_it(desk):
    adds = w.element("modifier", type="add", field="category", value="medic", scope="root-entry")
    files = scout(options=[w.entry("Satchel", w.rule("Satchel"), w.limit("max", 1), adds)])
    files["a.cat"] = files["a.cat"].replace(
        "<selectionEntries>",
        '<categoryEntries><categoryEntry id="medic" name="Medic"/></categoryEntries><selectionEntries>',
        1,
    )
    pack = desk.pack(files)
    assert "MEDIC" in w.built(pack, "Scout", "Satchel").keywords
    assert "MEDIC" not in w.built(pack, "Scout").keywords


@pytest.mark.parametrize(
    "modifier",
    [
        w.element("modifier", type="increment", field="wounds", value=1, scope="parent", affects="profiles"),
        w.modifier("triangular", "money", 2),
        w.modifier("set", "money", 2, w.element("conditionGroup", is_a("scout"), type="greater")),
        w.modifier("set", "money", 2, w.element("localConditionGroup", is_a("scout"), type="atLeast")),
    ],
)
def test_a_modifier_that_is_not_applied_is_for_the_player_to_check(desk, modifier):
    reading = desk.read(scout(options=[w.entry("Tonic", w.cost(5), w.limit("max", 1), modifier)])).readings[0]
    assert [doubt.names for doubt in reading.doubts if "does not apply" in doubt.sentence] == [
        {"Tonic": "Scout"}
    ]
