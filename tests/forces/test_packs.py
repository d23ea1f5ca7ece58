"""Packs as TOML: those that ship, those that people type, and mangled ones."""

import random
import re
import unicodedata
from unittest.mock import patch

import pytest

from companion.forces.checks import check_force, check_pack
from companion.forces.packs import built_in, built_in_paths, built_in_quickly, pack_toml, parse_pack
from companion.rules.building.limits import problems
from companion.rules.building.recruit import catalogue, ready_force
from companion.rules.errors import CompanionError
from companion.rules.games import game
from tests.libraries import FROZEN, edited, harbour_watch

TEXT = (FROZEN / "pack-1.toml").read_text("utf-8")


@pytest.mark.parametrize("pack_id", built_in_paths())
def test_a_shipped_pack_holds_together_has_legal_forces_and_exports_whole(pack_id):
    pack = built_in(pack_id)
    check_pack(pack)
    assert (pack.id, pack.game) == (pack_id, built_in_paths()[pack_id].parent.name)
    for ready in pack.forces:
        assert problems(pack, ready_force(pack, ready)) == [], ready.name
    again = parse_pack(pack_toml(pack), "export.toml")
    assert catalogue(again) == catalogue(pack)
    assert (again.limits, again.forces, again.versions) == (pack.limits, pack.forces, pack.versions)


def test_an_export_leaves_out_a_later_change_to_what_was_removed():
    pack = harbour_watch(("forces", None), ("datacards/diver", None))
    assert parse_pack(pack_toml(pack), "export.toml").versions[0].changes == ()


def keys(change):
    return re.sub(
        r"\b(\w+)(?= = )", lambda found: found[1] if found[1] == "diver" else change(found[1]), TEXT
    )


TYPED = {
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16, big-endian and unmarked": TEXT.encode("utf-16-be"),
    "Windows line ends": TEXT.replace("\n", "\r\n"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "accents as separate marks": unicodedata.normalize("NFD", TEXT),
    "keys in capitals": keys(str.upper),
    "keys in small letters": keys(str.lower),
    "headings with capitals": TEXT.replace("[[datacards", "[[Datacards").replace("[[rules", "[[ RULES "),
    "fixed words with capitals": TEXT.replace('"ranged"', '"Ranged"').replace('"shooting"', '"Shooting"'),
    "kinds and games by name": TEXT.replace("strategy-ploy", "Strategy Ploy").replace(
        '"kill-team"', '"Kill Team"'
    ),
    "references with capitals": TEXT.replace('["boathook"]', '["Boathook"]').replace(
        '["sea-legs"]', '["Sea Legs"]'
    ),
    "copied from a chat": f"```toml\n{TEXT}```\n",
    "True": TEXT.replace("true", "True"),
    "tabs": TEXT.replace(" = ", "\t=\t"),
    "non-breaking spaces": TEXT.replace(" ", "\N{NO-BREAK SPACE}"),
    "spaces inside quotes": TEXT.replace('"Diver"', '"  Diver "').replace("Watch Captain", "Watch  Captain"),
    "curly quotes": re.sub(r'(?<=[ \[])"([^"\n]*)"', r"“\1”", TEXT),
    "curly inches": TEXT.replace("6\"'", "6”'").replace("8\"'", "8”'"),
    "numbers without quotes": re.sub(r'"(\d+)"', r"\1", TEXT),
    "numbers in quotes": TEXT.replace("most = 1", 'most = "1"').replace("format = 1", 'format = "1"'),
    "true in quotes": TEXT.replace("true", '"yes"'),
    "one word for a list": TEXT.replace('["boathook"]', '"boathook"'),
}


@pytest.mark.parametrize("how", TYPED)
def test_a_pack_reads_the_same_however_it_was_typed(how):
    data = TYPED[how] if isinstance(TYPED[how], bytes) else TYPED[how].encode()
    assert data != TEXT.encode()
    pack, clean = parse_pack(data, "typed.toml"), harbour_watch()
    assert pack == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name = "Diver"', 'name = "Diver', r"line \d+"),
        (
            'name = "Diver"',
            'nmae = "Diver"',
            "datacards › diver: “nmae” is not a known key. Did you mean “name”",
        ),
        ('name = "Diver"', "", "datacards › diver: “name” is missing"),
        ('name = "Diver"', 'name = "Diver"\nName = "Swimmer"', "given twice"),
        ('kind = "ranged"', 'kind = "thrown"', "weapons › harpoon › kind: .*thrown"),
        ('["boathook"]', '["boot"]', "Diver: there is no weapon called “boot”"),
        ('id = "diver"', 'id = "watchman"', "“watchman” is used twice"),
        ('"kill-team"', '"chess"', "no game called “chess”"),
        ('"kill-team-core"', '"mordheim-armoury"', "for another game"),
        ('gains = ["Balanced"]', 'gives = ["Balanced"]', "Sea Legs.*gives"),
        ('gains = ["Balanced"]', 'gains = ["Wobbly"]', "Sea Legs.*Wobbly"),
        ('Wounds = "14"', 'Wounds = "1400000"', "too large for Wounds"),
        ('"#176b70"', '"teal"', "not a colour"),
        ("diver = 2.0", "diver = nan", "limits › Operatives › weights: this must be a number"),
        ("format = 1", "format = 3", "newer version"),
        ("format = 1", "", "no format number"),
        ("datacards/diver/", "datacards/swimmer/", "names nothing"),
        ("format = 1", "format = 1\nx = " + "[" * 5000, "line \\d+ is nested more than 100 levels"),
    ],
)
def test_a_broken_pack_is_refused_with_its_name_and_the_cause(old, new, message):
    assert old in TEXT
    with pytest.raises(CompanionError, match=f"^watch.toml .*{message}"):
        parse_pack(TEXT.replace(old, new).encode(), "watch.toml")


def test_a_rule_with_no_text_and_a_datacard_with_no_stats_are_fine():
    pack = edited(harbour_watch(), ("rules/sea-legs/text", None), ("datacards/watchman/stats", None))
    force = catalogue(parse_pack(pack_toml(pack), "bare.toml"))
    assert "No stats were found" in game(force.game).card(force, force.units[1]).notes[0]


ODD = (
    *('""', '" "', "0", "-1", "999", "1e99", "inf", "true", "[]", "{}", '[""]', "[[]]", "[{}]", "2026-05-01"),
    *(
        "12:00:00",
        '"9999"',
        '"-"',
        '"0"',
        '"D6"',
        '"0/0"',
        '"²"',
        '"٣"',
        '"a/b"',
        '"{x}"',
        '"<b>李</b>"',
        "9" * 30,
    ),
)


def mangled(text, chance):
    for _ in range(chance.choice((1, 1, 1, 2, 5))):
        values = list(
            re.finditer(r"""(?<=[ \[])(?:"[^"\n]*"|'[^'\n]*'|\d+|true|\[[^\[\n]*\]|\{[^{\n]*\})""", text)
        )
        lines, way = text.split("\n"), chance.randrange(8)
        at = chance.randrange(len(lines))
        if way < 5 and values:
            spot = chance.choice(values)
            new = chance.choice(ODD) if way < 3 else chance.choice(values)[0]
            text = text[: spot.start()] + new + text[spot.end() :]
        elif way == 5:
            text = "\n".join(lines[:at] + lines[at + chance.randint(1, 4) :])
        elif way == 6:
            text = "\n".join([*lines[:at], chance.choice(lines), *lines[at:]])
        else:
            cut = chance.randrange(len(text) + 1)
            text = (
                text[:cut]
                + chance.choice("\"'“”‘’[]{}=,.#\\\n\0\ufeffé")
                + text[cut + chance.randint(0, 3) :]
            )
    return text


@pytest.mark.parametrize("source", ["pack-1", "blades-of-khaine", "dark-elves", "vampire-counts", "skaven"])
def test_a_mangled_pack_is_refused_clearly_or_can_be_used(source, runs):
    path = built_in_paths().get(source, FROZEN / "pack-1.toml")
    original, used = path.read_text("utf-8"), 0
    for seed in range(runs(15, 3000 if source == "pack-1" else 500)):
        try:
            pack = parse_pack(mangled(original, random.Random(seed)).encode(), "mangled.toml")
        except CompanionError as error:
            assert str(error).startswith("mangled.toml "), seed
            continue
        used += 1
        for force in (catalogue(pack), *(ready_force(pack, ready) for ready in pack.forces[:1])):
            check_force(force)
            problems(pack, force)
            for unit in force.units:
                assert game(pack.game).card(force, unit).title == (unit.nickname or unit.name), seed
        assert catalogue(parse_pack(pack_toml(pack), "again.toml")) == catalogue(pack), seed
    assert used


def test_a_shipped_pack_is_parsed_once_and_then_kept_until_it_changes(tmp_path):
    def launch():
        built_in_quickly.cache_clear()
        return built_in_quickly("blades-of-khaine", tmp_path)

    kept = tmp_path / "cache" / "blades-of-khaine.pack"
    assert launch() == launch() == built_in("blades-of-khaine")
    with patch("companion.forces.packs.built_in", side_effect=AssertionError("parsed again")):
        assert launch().name == "Blades of Khaine"
    whole = kept.read_bytes()
    for spoilt in (b"0" + whole, whole[:-9], whole.replace(b"Blades of Khaine", b"Blades of Chaine")):
        kept.write_bytes(spoilt)
        assert launch() == built_in("blades-of-khaine")


def test_a_ready_force_or_datacard_with_an_empty_name_goes_by_its_id():
    text = TEXT.replace('"Night shift"', '" "').replace('"Diver"', '""')
    pack = parse_pack(text.encode(), "nameless.toml")
    force = ready_force(pack, pack.forces[0])
    assert (force.name, force.units[2].name) == ("night-shift", "diver")
