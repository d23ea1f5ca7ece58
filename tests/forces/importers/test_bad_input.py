import codecs
import json
import re
import unicodedata

import msgspec
import pytest

from companion.forces.importers import batch, bounds, document, links
from companion.rules.errors import CompanionError
from tests.forces.importers import made_up
from tests.forces.importers import writing as w
from tests.forces.importers.writing import names
from tests.libraries import FROZEN

ROSTER = made_up.NIGHT_SHIFT


def in_values(change):
    """Changes only what a person types: the texts, and not the syntax around them."""

    def vary(text):
        if text.startswith("<"):
            text = re.sub(r'(?<=[nN]ame=")[^"]+', lambda found: change(found[0]), text)
            return re.sub(r"(?<=>)[^<>\n]+(?=<)", lambda found: change(found[0]), text).encode()

        def walk(value):
            if isinstance(value, dict):
                return {key: walk(item) for key, item in value.items()}
            return (
                list(map(walk, value))
                if isinstance(value, list)
                else change(value)
                if isinstance(value, str)
                else value
            )

        return json.dumps(walk(json.loads(text)), ensure_ascii=False).encode()

    return vary


VARIATIONS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    "utf-16-be-bare": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank-lines": lambda text: f"\n\n {text}\n\n".encode(),
    "curly": in_values(lambda text: text.replace("'", "’").replace('"', "”")),
    "nbsp": in_values(lambda text: text.replace(" ", "\xa0")),
    "padded": in_values(lambda text: f" {text} "),
    "decomposed": in_values(lambda text: unicodedata.normalize("NFD", text)),
}


@pytest.mark.parametrize("variation", VARIATIONS)
@pytest.mark.parametrize("kind", made_up.IMPORTS)
def test_an_ordinary_variation_reads_like_the_clean_file(desk, kind, variation):
    files = made_up.IMPORTS[kind]
    clean = desk.read(files)
    varied = desk.read({name: VARIATIONS[variation](text) for name, text in files.items()})
    assert msgspec.to_builtins(varied.readings) == msgspec.to_builtins(clean.readings)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (w.catalogue("3b7e-7dab-f79f-2e74", "Lamplighters"), "This is Kill Team 2021"),
        (w.system("3b7e-7dab-f79f-2e74", "Kill Team"), "This is Kill Team 2021"),
        (w.as_new_recruit(w.roster("a467-5f42-d24c-6e5b", "A", "B")), "This is Kill Team 2018"),
        (w.roster("1234", "A", "B", gameSystemName="Boat Race"), "This is Boat Race"),
        (w.system(w.MORDHEIM, "Gorkamorka"), "This is Gorkamorka"),
        (made_up.BUILDER_LIST.replace("the-old-world", "boat-race"), "This is a list for Boat Race"),
        ('[{"killteams": [{"fireteams": [{}]}]}]', "KTDash's older data"),
        ("", "is empty"),
        ("10 Spearmen, 90 pts", "plain text, which holds no stats. Export the list"),
        ("[b]My list[/b]\n10 Spearmen", "plain text, which holds no stats"),
        ('```json\n{"roster": {}}\n```', "a code fence around its data"),
        ("[500 pts] Spearmen", "plain text, which holds no stats"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "in no format that the app imports"),
        (w.roster("", "A", "B"), "names no game system.*Export it again"),
        ('{"roster": {"name": "A", "forces": []}}', "names no game system"),
        ((FROZEN / "force-1.json").read_bytes(), "the app's own stored files. Move a force with Back up"),
        ((FROZEN / "backup-1.zip").read_bytes(), "is a backup of a library. Use Restore"),
        (w.zipped({"mine/library-backup.json": "{}", "mine/forces/a.json": "{}"}), "Use Restore"),
        (ROSTER.replace("Night", "Nächt").encode("cp1252", "replace"), "not UTF-8 text: line 2 "),
        ('{"roster":\n{"name": "Nächt"}}'.encode("cp1252"), "not UTF-8 text: line 2 .*save it as UTF-8"),
        (ROSTER.encode("utf-16"), "not in the encoding that its first line declares"),
        (ROSTER.replace("UTF-8", "Klingon"), "declares an encoding that the app does not read"),
        (ROSTER.replace("UTF-8", "Shift_JIS"), "declares an encoding that the app does not read"),
        (ROSTER.replace('"Night Shift"', "“Night Shift”"), "damaged or cut short at line 2"),
        ('[{"a": ' * 51 + "1" + "}]" * 51, "nested more than 100 levels"),
        ('{"shopping": ["milk"]}', "in no format that the app imports"),
        ("<!DOCTYPE html><html>", "is a web page"),
        (ROSTER[:900], "damaged or cut short at line"),
        (made_up.KTDASH[:300], "damaged or cut short at line"),
        (w.zipped({"a.ros": ROSTER})[:200], "damaged zip"),
        (w.zipped({}), "empty zip"),
        (w.roster(w.KILL_TEAM, "Nobody", "Lamplighters"), "Nobody has no units"),
        (
            ROSTER.replace("<roster", '<!DOCTYPE r [<!ENTITY a "aaaa">]><roster', 1),
            "declares a document type",
        ),
        (ROSTER.replace("<forces>", "<a>" * 200 + "</a>" * 200 + "<forces>"), "nested more than 100 levels"),
        ("[" * 5000 + "]" * 5000, "nested more than 100 levels"),
        (w.zipped({"a": w.zipped({"b": w.zipped({"c": w.zipped({"d": ROSTER})})})}), "too many other zips"),
        (ROSTER.replace('number="2"', 'number="9999"'), "more than 500 units"),
        (ROSTER.replace(">12<", ">1234567<"), "too large for Wounds"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) and value[:1].isalpha() else "",
)
def test_a_refusal_names_its_cause_and_leaves_the_library_alone(desk, data, message):
    desk.keep({"good.ros": ROSTER})
    before = desk.stored()
    with pytest.raises(CompanionError, match=message):
        desk.keep({"bad.ros": data})
    assert desk.stored() == before


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("windows-1251", "Ночная смена"), ("ISO-8859-2", "Nocna straż"), ("cp1252", "Éclat")],
)
def test_xml_is_read_in_the_encoding_that_it_declares(desk, encoding, name):
    text = ROSTER.replace("UTF-8", encoding).replace("Night Shift", name)
    assert desk.force(text.encode(encoding, "xmlcharrefreplace")).name == name


def test_brackets_in_a_name_are_not_nesting(desk):
    name = '"' + "[" * 101 + "\\ Watch"
    text = w.as_new_recruit(ROSTER).replace('"Night Shift"', json.dumps(name))
    assert desk.force(text).name == name


def test_a_large_file_is_measured_before_it_is_parsed(desk, monkeypatch):
    monkeypatch.setattr(document, "_SMALL", 0)
    assert desk.force(ROSTER).name == "Night Shift"
    with pytest.raises(CompanionError, match="nested more than 100 levels"):
        desk.force(ROSTER.replace("<forces>", "& <a>" * 200))


def test_a_catalogue_for_another_game_is_named_by_the_system_beside_it(desk):
    desk.put({"boats.gst": w.system("1234", "Boat Race")})
    with pytest.raises(CompanionError, match="This is Boat Race"):
        desk.read({"crew.cat": w.catalogue("1234", "Crew")})


def test_a_missing_file_is_named(desk):
    with pytest.raises(CompanionError, match=r"Cannot read .*gone\.ros"):
        batch.read([desk.folder / "gone.ros"], desk.library)


def test_a_zip_is_refused_by_what_it_would_unpack_to(desk):
    with pytest.raises(CompanionError, match="the limit is 32 MB"):
        desk.read({"big.rosz": w.zipped({"a.ros": bytes(bounds.FILE_SIZE + 1)})})


@pytest.mark.parametrize(
    ("bound", "value", "message"),
    [
        ("FILE_SIZE", 500, "too large"),
        ("ARCHIVE_SIZE", 500, "too large"),
        ("UNPACKED_SIZE", len(ROSTER) * 2, "All this, unpacked, is too large"),
        ("FILES", 2, "more than 2 files"),
        ("ELEMENTS", 10, "more than 10 elements"),
    ],
)
def test_each_bound_is_kept(desk, monkeypatch, bound, value, message):
    monkeypatch.setattr(bounds, bound, value)
    with pytest.raises(CompanionError, match=message):
        desk.read({"many.zip": w.zipped({f"{n}.ros": ROSTER for n in range(3)})})


def _operative(*children):
    return w.entry("Scout", w.profile("Operative", "Scout", '2|6"|5+|7'), *children, kind="model")


def test_circular_links_end(desk):
    loop = [w.shared(w.entry(a, w.link(b, *w.exactly(1)))) for a, b in (("Hen", "Egg"), ("Egg", "Hen"))]
    first = w.catalogue(w.KILL_TEAM, "A", w.link("B", tag="catalogueLink"), *loop, _operative(w.link("Hen")))
    second = w.catalogue(w.KILL_TEAM, "B", w.link("A", tag="catalogueLink", importRootEntries=True))
    reading = desk.read({"a.cat": first, "b.cat": second}).readings[0]
    assert names(reading.pack.datacards) == ["Scout"]
    assert "These entries contain themselves, and were followed once: Hen." in reading.not_understood


def test_links_that_multiply_are_refused(desk):
    levels = [w.shared(w.entry(f"L{n}", *(w.link(f"L{n + 1}") for _ in range(9)))) for n in range(12)]
    with pytest.raises(CompanionError, match="more entries than the app will follow"):
        desk.read({"a.cat": w.catalogue(w.KILL_TEAM, "A", *levels, _operative(w.link("L0")))})


def test_links_that_only_add_up_over_many_units_are_refused_before_any_is_built(desk, monkeypatch):
    monkeypatch.delattr(links.Resolver, "roots")
    levels = [w.shared(w.entry(f"L{n}", *(w.link(f"L{n + 1}") for _ in range(9)))) for n in range(3)]
    scouts = (_operative(w.link("L0")) for _ in range(300))
    with pytest.raises(CompanionError, match="more entries than the app will follow"):
        desk.read({"a.cat": w.catalogue(w.KILL_TEAM, "A", *levels, *scouts)})


def test_a_long_chain_of_links_is_refused(desk):
    levels = [w.shared(w.entry(f"L{n}", w.link(f"L{n + 1}"))) for n in range(500)]
    with pytest.raises(CompanionError, match="nested more than 100 levels"):
        desk.read({"a.cat": w.catalogue(w.KILL_TEAM, "A", *levels, _operative(w.link("L0")))})


def test_one_bad_file_does_not_stop_the_others(desk):
    report = desk.keep({"good.ros": ROSTER, "bad.ros": ROSTER[:900]})
    assert names(report.forces) == ["Night Shift"]
    assert report.refused[0].startswith("bad.ros is damaged")


def test_an_import_that_cannot_be_saved_in_full_saves_nothing(desk):
    desk.library.folder.mkdir(parents=True)
    (desk.library.folder / "sources").write_text("in the way")
    before = desk.stored()
    with pytest.raises(CompanionError, match="sources"):
        desk.keep(made_up.IMPORTS["kill-team-catalogue"])
    assert desk.stored() == before


def test_names_stay_text_and_never_become_paths(desk):
    name = "../../{names} <b>x</b> %s"
    text = w.catalogue(w.KILL_TEAM, name, _operative(w.rule(name, "{0}")))
    report = desk.keep({"a.zip": w.zipped({"../../a.cat": text, "/b.gst": made_up.KILL_TEAM_SYSTEM})})
    assert desk.library.pack(report.packs[0].id).name == name
    assert name in report.readings[0].not_understood[-1]
    outside = [
        p for p in desk.folder.parent.rglob("*") if p.is_file() and not p.is_relative_to(desk.library.folder)
    ]
    assert outside == [desk.folder / "a.zip"]
