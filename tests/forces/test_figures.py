"""Stats, numbers in rules and names: read as they were meant, or refused, or played with a warning."""

import json

import pytest

from companion import cli
from companion.forces.library import Library
from companion.forces.packs import pack_toml, parse_pack
from companion.rules.building.recruit import catalogue
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.ranked.book import Amount, amount
from tests.forces.importers import writing as w
from tests.libraries import FROZEN

WARDENS = """format = 1
id = "wardens"
game = "kill-team"
name = "Wardens"
# Atk = "44" would be too many

[[datacards]]
id = "scout"
name = "Scout"
stats = { APL = "3", Move = '7"', Save = "6+", Wounds = "7" }
weapons = [{ id = "knife", name = "Knife", kind = "melee", stats = { Atk = "3", Hit = "3+", Dmg = "2/3" } }]

[[datacards]]
id = "warden"
name = "Warden"
stats = { APL = "2", Move = '6"', Save = "5+", Wounds = "9" }

[[datacards.weapons]]
id = "rifle"
name = "Rifle"
kind = "ranged"
stats = { Atk = "4", Hit = "4+", Dmg = "3/4" }
rules = ["Lethal 5+"]
"""
TROLLS = """format = 1
id = "trolls"
game = "old-world"
name = "Trolls"

[[datacards]]
id = "troll"
name = "Troll"
stats = { M = "6", WS = "3", BS = "1", S = "5", T = "4", W = "3", I = "2", A = "3", Ld = "4" }
rules = ["Regeneration (5+)"]

[[datacards.weapons]]
id = "club"
name = "Club"
kind = "melee"
stats = { S = "S+1", AP = "-1" }
rules = ["Multiple Wounds (2)"]
"""


def typed(old, new):
    text = WARDENS if old in WARDENS else TROLLS
    assert text.count(old) == 1
    return parse_pack(text.replace(old, new).encode(), "typed.toml")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(('"3/4"', f'"{each}"') for each in ("3-4", "3,4", "3 / 4", "3–4")),
        *(('Atk = "4",', f"{each} = 4,") for each in ("Attacks", "A", "ATK")),
        ('Wounds = "9"', 'W = "9"'),
        ('Hit = "4+"', 'BS = "4+"'),
        ('Hit = "4+"', "WS = 4"),
        ('Save = "5+"', 'Sv = "5+"'),
        ("Move = '6\"'", "M = 6"),
        ("Move = '6\"'", 'Movement = "6 inches"'),
        ('T = "4"', "Toughness = 4"),
        ('A = "3"', 'Attacks = "3"'),
        ('M = "6"', "Move = '6\"'"),
        ('S = "S+1"', 'Strength = "S+1"'),
    ],
)
def test_another_ordinary_spelling_means_the_same(old, new):
    assert typed(old, new) == typed(old, old)


def test_a_regiments_saves_may_stand_among_its_stats():
    (card,) = typed('Ld = "4"', 'Ld = "4", Sv = "5+", Ward = 6').datacards
    assert (card.save, card.ward, len(card.stats)) == ("5+", "6+", 9)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('Atk = "4",', 'Atk = "D6",', "line 22: Rifle: Atk is a whole number from 1 to 20, not “D6”."),
        ('Atk = "4",', 'Atk = "44",', "line 22: Rifle: Atk is a whole number from 1 to 20, not “44”."),
        ('Atk = "4",', 'Atk = "1 2",', "line 22: Rifle: Atk is a whole number"),
        ('Atk = "4",', "", "line 22: Rifle: It has no Atk."),
        ('Atk = "4",', 'Atk = "4", A = "5",', "line 22: Rifle: a stat is given twice"),
        ('Hit = "4+"', 'Hit = "44+"', "line 22: Rifle: Hit is a score from 2+ to 6+, not “44+”."),
        ('"3/4"', '"300/400"', "line 22: Rifle: Dmg is normal and critical damage"),
        ('"3/4"', '"3"', "line 22: Rifle: Dmg is normal and critical damage"),
        (
            'Wounds = "9"',
            'Wonuds = "9"',
            "line 16: Warden: “Wonuds” is none of APL, Move, Save and Wounds. Did",
        ),
        ('Wounds = "9"', 'Wonuds = "9"', "Did you mean “Wounds”?"),
        (', Wounds = "9"', "", "line 16: Warden: It has no Wounds."),
        ('Save = "5+"', 'Save = "-"', "line 16: Warden: Save is a score"),
        ("Lethal 5+", "Lethal 55+", "line 23: Rifle: “Lethal 55+” needs a whole number from 2 to 6"),
        ("Lethal 5+", "Devastating D3", "line 23: Rifle: “Devastating D3” needs a whole number"),
        ("Lethal 5+", "Piercing", "line 23: Rifle: “Piercing” needs a whole number"),
        ('"ranged"', '"rnaged"', "line 21: datacards › warden › weapons › rifle › kind: “rnaged” is not"),
        ('"ranged"', '"rnaged"', "Did you mean “ranged”?"),
        ('name = "Warden"\n', 'nmae = "Warden"\n', "line 15: datacards › warden: “nmae” is not a known key"),
        ('"Warden"', f'"{"W" * 121}"', "line 15: “WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW…” is too long for a name"),
        ('"Wardens"', r'"Marsh \u001b[2J"', "line 4: “Marsh [2J” has a control character"),
        ('T = "4"', 'T = "44"', "line 9: Troll: T is a whole number from 0 to 10, not “44”."),
        ('T = "4"', 'T = "4(5)"', "line 9: Troll: T is “4(5)”, but only the first figure counts."),
        ('T = "4"', 'T = "D6"', "line 9: Troll: T is a whole number"),
        ('A = "3"', 'A = "D66"', "line 9: Troll: A is a whole number"),
        ('"-1"', '"-12"', "line 16: Club: AP is a modifier"),
        ("(5+)", "(55+)", "line 10: Troll: “Regeneration (55+)” needs a number from 2 to 6"),
        (" (2)", " (D66)", "line 17: Club: “Multiple Wounds (D66)” needs a number"),
        (" (2)", "", "line 17: Club: “Multiple Wounds” needs a number"),
        ('id = "trolls"', "a." * 20_000 + "a = 1", "line 2 is nested more than 100 levels deep"),
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_refused_with_its_line(old, new, message):
    with pytest.raises(CompanionError) as refusal:
        typed(old, new)
    assert message in str(refusal.value)


def test_one_stray_byte_is_refused_and_garbles_nothing():
    with pytest.raises(CompanionError, match=r"a\.toml is not UTF-8 text: line 15 "):
        parse_pack(WARDENS.replace("Scout", "Éclat").encode().replace(b'"Warden"', b'"W\xe4rden"'), "a.toml")


def test_dice_in_a_rule_are_read_whole_or_not_at_all():
    book = game("old-world").book
    assert amount(book.read("Multiple Wounds (12D6)")[1]) == Amount(0, 12, 6)
    assert amount(book.read("Multiple Wounds D3+10")[1]) == Amount(10, 1, 3)
    assert book.read("Armour Bane (2, Unicorn only)") == ("armour-bane", "2, Unicorn only")
    for name in ("Multiple Wounds (D66)", "Multiple Wounds (lots)", "Armour Bane (D3)", "9+ ward save"):
        assert not game("old-world").explain(name).applied, name
    assert game("old-world").explain("Multiple Shots (D3)").applied


def test_the_command_line_reads_or_refuses_a_number_in_a_rule(capsys):
    def odds(rule):
        code = cli.main(["odds", "combat", "old-world", "WS4 S4 A1", "WS3 T4 W12", "--rules", rule, "--json"])
        return code, capsys.readouterr()

    # 3+ to hit and 4+ to wound, and then 7 on average.
    assert json.loads(odds("Multiple Wounds (2D6)")[1].out)["mean"] == pytest.approx(7 / 3)
    assert "not 12" in odds("Multiple Wounds (12D6)")[1].err
    code, output = odds("Multiple Wounds (D66)")
    assert code and "“Multiple Wounds (D66)” needs a number" in output.err


def test_an_import_keeps_such_a_figure_and_leads_with_it(tmp_path, home):
    gun = w.profile("Weapons", "⌖ Gun", "D6|4+|3/4|Lethal 55+")
    scout = w.pick("S" * 300, w.profile("Operative", "Scout", '2|6"|5+|7'), gun, kind="model")
    (reading,) = w.Desk(tmp_path, home).read({"a.ros": w.roster(w.KILL_TEAM, "A", "B", scout)}).readings
    (unit,) = reading.force.units
    assert unit.name == "S" * 119 + "…"
    assert "too long for a name" in reading.notes[0]
    assert [line.replace(unit.name, "S") for line in reading.notes[1:3]] == [
        "Not played as printed, on S. Gun: Atk is a whole number from 1 to 20, not “D6”.",
        "Not played as printed, on S. Gun: “Lethal 55+” needs a whole number from 2 to 6, as in Lethal 2+.",
    ]


@pytest.mark.parametrize("kind", ["pack", "force"])
def test_what_the_first_release_stored_with_such_values_opens_with_a_warning(home, kind):
    text = (FROZEN / f"{kind}-1.json").read_text("utf-8").replace('"Wounds"', '"W"')
    document = json.loads(text) | {"name": "Watch\x1b" + "h" * 300}
    (home / "library" / f"{kind}s").mkdir(parents=True)
    (home / "library" / f"{kind}s" / "old.json").write_text(json.dumps(document))
    library = Library(home)
    force = catalogue(library.pack("old")) if kind == "pack" else library.force("old")
    assert force.name == "Watch" + "h" * 114 + "…"
    assert "too long for a name" in force.notes[-1]
    notes = " ".join(game(force.game).card(force, force.units[0]).notes)
    assert "Not played as printed." in notes and "“W” is none of APL, Move, Save and Wounds" in notes


def test_an_export_of_an_import_comes_in_with_its_oddities(tmp_path, home):
    desk = w.Desk(tmp_path, home)
    scout = w.entry("Scout", w.profile("Operative", "Scout", '2|6"|5+|D6'), kind="model")
    exported = pack_toml(desk.pack({"a.cat": w.catalogue(w.KILL_TEAM, "A", scout)}))
    assert "Wounds is a whole number" in desk.read({"a.toml": exported}).readings[0].notes[0]
