"""A battle stores nothing but what its game declares, with the declared types."""

import random
import re
import shutil
from contextlib import closing
from functools import cache
from pathlib import Path

import msgspec
import pytest

from companion.battle.start import open_battle
from companion.rules.games import GAMES, stored_names
from companion.rules.playing import names
from companion.rules.playing.names import Choice, Count, Dice, Flag, Names, Number, Offered, Text, Toggle
from companion.rules.playing.play import Play, run
from companion.rules.words import tr
from tests.random_player import play_out
from tests.scenes import Scene

ROOT = Path(__file__).parents[2]
QUESTIONS = {
    "roll": Dice,
    "toggle": Toggle,
    "offer": Offered,
    "text": Text,
    **dict.fromkeys(("select", "choose", "pick"), Choice),
    **dict.fromkeys(("figure", "count", "bearing"), Number),
}


@cache
def declarations(game, place, name):
    every = (each for module in stored_names(game) for each in module.declared)
    return [each for each in every if each.place == place and each.covers(name)]


def is_declared(game, place, name, value):
    if place == "mark" and name.startswith("house."):
        place, name = "house rule", name.removeprefix("house.")
    if place == "answer" and (counted := re.fullmatch(r"(.*)#\d", name)):
        return type(value) is int and is_declared(game, place, counted[1], "")
    return any(value is None or type(value) is each.holds for each in declarations(game, place, name))


def is_record(game, record):
    kinds = (kind for module in stored_names(game) for kind in module.records)
    return any(msgspec.convert(record, kind) for kind in kinds if record.keys() == kind.__required_keys__)


def undeclared(battle):
    table, game = battle.table, battle.table.game
    held = [("mark", owner.marks) for owner in (table, *table.seats, *table.pieces())]
    held += [("trait", piece.unit.traits) for piece in table.pieces()]
    for event in battle.log:
        held += [("mark", marks) for marks in event.delta.marks.values()]
        held += [("effect", effect.data) for effect in event.delta.effects.values() if effect]
        held.append(("answer", event.answers))
    found = [(place, *item) for place, values in held for item in values.items()]
    records = [record for event in battle.log for record in event.records]
    return [each for each in found if not is_declared(game, *each)] + [
        record for record in records if not is_record(game, record)
    ]


@pytest.fixture
def asked(monkeypatch):
    """The key and kind of every question, answered or not. No run may ask one key as two kinds."""
    every = set()

    def watch(method, kind):
        def question(play, key, *args, **more):
            assert vars(play).setdefault("kinds", {}).setdefault(key, kind) is kind, key
            every.add((key, kind))
            return method(play, key, *args, **more)

        return question

    for name, kind in QUESTIONS.items():
        monkeypatch.setattr(Play, name, watch(getattr(Play, name), kind))
    return every


@pytest.mark.parametrize("game", GAMES)
def test_random_play_stores_only_declared_names(game, asked, runs):
    for seed in range(runs(2, 20)):
        battle = Scene(*GAMES[game].demo).battle
        play_out(battle, random.Random(seed), most=120)
        assert undeclared(battle) == []
    assert len(asked) > 20
    assert [
        (key, kind)
        for key, kind in asked
        if all(d.kind is not kind for d in declarations(game, "answer", key))
    ] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/frozen/*.battle")), ids=lambda path: path.stem)
def test_frozen_battles_hold_only_declared_names(path, tmp_path):
    with closing(open_battle(Path(shutil.copy(path, tmp_path)))) as battle:
        assert battle.log
        assert undeclared(battle) == []


def test_a_misspelt_mark_and_a_wrong_type_are_found():
    battle = Scene(*GAMES["kill-team"].demo).battle
    battle.table.piece("0.1").marks |= {"wuonds": 3, "guard": 1}
    assert undeclared(battle) == [("mark", "wuonds", 3), ("mark", "guard", 1)]


def test_an_offer_and_a_roll_cannot_share_a_name():
    declare = Names()
    declare(Offered, "luck")
    declare(Flag, "luck")
    with pytest.raises(ValueError, match="The answer 'luck' is declared twice"):
        declare(Dice, "luck")


def test_a_family_makes_plain_strings():
    name = Names().family(Count, "counter.{seat}.{id}").of(1, "100%")
    assert msgspec.json.encode(name) == b'"counter.1.100%"'


def test_the_manuals_rule_re_rolls_a_die_once():
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    example = re.search(r"## Adding a rule.*?```python\n(.*?)```", manual, re.DOTALL)[1]

    def lucky(play):
        given = {"play": play, "piece": play.piece, "row": play.roll("hit", "Hit", 1), "bands": ()}
        exec(example, {**vars(names), "declare": Names(), "tr": tr, **given})

    table, answers = Scene(*GAMES["kill-team"].demo).table, {"hit": "1", "luck": True, "luck.die": "6"}
    play = run(lucky, table, {"piece": "0.1"}, answers)
    assert [die.face for die in play.current.rows[0].dice] == [1, 6]
    assert run(lucky, play.table, {"piece": "0.1"}, answers).offers == []
