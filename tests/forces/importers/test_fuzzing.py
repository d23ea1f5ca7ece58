"""Mangled files give a result that the app can use, or a clear error. With --full this takes minutes."""

import json
import random
from xml.etree.ElementTree import tostring

import pytest
from defusedxml.ElementTree import fromstring

from companion.forces.importers import batch
from companion.forces.packs import built_in, pack_toml, with_includes
from companion.rules.building.limits import problems
from companion.rules.building.recruit import catalogue
from companion.rules.errors import CompanionError
from companion.rules.games import game
from tests.forces.importers import made_up
from tests.forces.importers.writing import zipped
from tests.scenes import Scene

ODD = [
    *(
        "",
        " ",
        "-",
        "*",
        "0",
        "-1",
        "0.5",
        "1e9",
        "nan",
        "inf",
        "999",
        "9" * 5000,
        "²",
        "٣",
        "true",
        "()",
        "(",
        "{x}",
    ),
    *("unit", "model", "mount", "crew", "min", "max", "set", "multiply", "divide", "force", "hidden", "name"),
    *(
        "Assassin",
        "Fanatics",
        "Hand weapon",
        "Mounts",
        "Command",
        "2D6",
        "(+1)",
        "💀",
        "a," * 300,
        "語" * 300,
    ),
]
SEEDS = made_up.IMPORTS | {"pack": {"pack.toml": pack_toml(built_in("skaven")).decode()}}


def mangled_bytes(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at, span = chance.randrange(len(data) + 1), chance.choice((1, 1, 5, 200))
        elsewhere = chance.randrange(len(data) + 1)
        data[at : at + chance.choice((0, span))] = chance.choice(
            (b"", chance.randbytes(span), data[elsewhere : elsewhere + span], chance.choice(ODD).encode())
        )
    return bytes(data)


def mangled_xml(text, chance):
    root = fromstring(text)
    for _ in range(chance.randint(1, 8)):
        nodes = list(root.iter())
        node, other = chance.choice(nodes), chance.choice(nodes)
        value = chance.choice(chance.choice((ODD, list(other.attrib.values()) or ODD)))
        way = chance.randrange(6)
        if way < 2 and node.attrib:
            node.set(chance.choice(list(node.attrib)), value)
        elif way == 2 and node.attrib:
            del node.attrib[chance.choice(list(node.attrib))]
        elif way == 3 and len(node):
            node.remove(chance.choice(list(node)))
        elif way == 4:
            node.append(fromstring(tostring(chance.choice([*node, other]))))
        else:
            node.text = value
    return tostring(root)


def mangled_json(text, chance):
    root = json.loads(text)

    def places(value):
        keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
        return [each for key in keys for each in ((value, key), *places(value[key]))]

    for _ in range(chance.randint(1, 6)):
        if found := places(root):
            (parent, key), (other, other_key) = chance.choice(found), chance.choice(found)
            copy = json.loads(json.dumps(other[other_key]))
            parent[key] = chance.choice(
                (*chance.sample(ODD, 5), copy, copy, None, [], {}, [None, 1], -3, 1e300, True)
            )
            if chance.random() < 0.2:
                del parent[key]
    return json.dumps(root).encode()


def mangled(text, chance):
    way = chance.random()
    if way < 0.08:
        return mangled_bytes(zipped({"a": text}), chance)
    if way < 0.2 or text[0] not in "<[{":
        return mangled_bytes(text.encode(), chance)
    return mangled_xml(text, chance) if text[0] == "<" else mangled_json(text, chance)


def put_to_use(force, pack):
    rules = game(force.game)
    problems(pack, force)
    assert all(rules.card(force, unit).title for unit in force.units)
    if any(not unit.hidden for unit in force.units):
        table = Scene(force, force).table
        assert all(rules.tile(table, piece) for piece in table.pieces())


@pytest.mark.parametrize("kind", SEEDS)
def test_a_mangled_file_gives_a_result_or_a_clear_error(desk, runs, kind):
    outcomes = set()
    for seed in range(runs(20, 800)):
        chance = random.Random(f"{kind} {seed}")
        files = dict(SEEDS[kind])
        name = chance.choice([next(iter(files))] * 3 + list(files))
        files[name] = mangled(files[name], chance)
        try:
            try:
                report = desk.read(files)
            except CompanionError as error:
                assert str(error).strip()
                outcomes.add("refused")
                continue
            outcomes.add("read")
            for force in report.forces:
                put_to_use(force, None)
            for pack in map(with_includes, report.packs):
                put_to_use(catalogue(pack), pack)
            if seed % 10 == 0:
                batch.keep(report, desk.library)
        except Exception as error:
            error.add_note(f"seed {seed}; the mangled file is {desk.folder / name}")
            raise
    assert "read" in outcomes, "the mangling never got past the parser"
