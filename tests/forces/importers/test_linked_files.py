import json

import pytest
from msgspec.structs import replace

from companion.forces.importers import batch
from companion.forces.packs import built_in, pack_toml
from companion.rules.errors import CompanionError
from tests.forces.importers import made_up
from tests.forces.importers import writing as w
from tests.forces.importers.writing import built, names

MARSH = {"marsh.cat": made_up.MARSH_LORDS}
NEEDED = {"any name.cat": made_up.RELICS, "system.gst": made_up.OLD_WORLD_SYSTEM}


def test_linked_files_are_found_beside_it_by_id(desk):
    desk.put({"x.catz": w.zipped({"y.cat": made_up.RELICS}), "system.gst": made_up.OLD_WORLD_SYSTEM})
    assert "Reed Blade" in names(desk.pack(MARSH).weapons)


def test_linked_files_are_found_in_the_library_after_they_are_deleted(desk):
    desk.keep(NEEDED)
    for name in NEEDED:
        (desk.folder / name).unlink()
    assert "Reed Blade" in names(desk.pack(MARSH).weapons)


def test_a_file_beside_it_comes_before_the_librarys(desk):
    desk.keep({f"old/{name}": text for name, text in NEEDED.items()})
    desk.put({"new.cat": made_up.RELICS.replace('name="Reed Blade"', 'name="Rush Blade"')})
    assert "Rush Blade" in names(desk.pack(MARSH).weapons)


def test_missing_files_are_named(desk):
    missing = desk.read(MARSH).readings[0].notes[0]
    assert missing.endswith("beside it or in the library: Warhammer_Old_World.gst and Relics.cat.")


def test_a_catalogue_that_is_nothing_without_its_links_is_refused(desk):
    text = w.catalogue(w.OLD_WORLD, "Hollow", w.link("Mercenaries", tag="catalogueLink"), w.link("Pikes"))
    with pytest.raises(CompanionError, match=r"Mercenaries\.cat"):
        desk.read({"hollow.cat": text})


def test_links_are_transitive_and_may_offer_the_other_files_units(desk):
    allies = w.catalogue(
        w.OLD_WORLD, "Allies", w.link("Marsh Lords", tag="catalogueLink", importRootEntries=True)
    )
    desk.put(MARSH | NEEDED)
    pack = desk.pack({"allies.cat": allies})
    assert "Reed Blade" in names(built(pack, "Marsh Riders", "Reeve", "Reed Blade").weapons)


@pytest.mark.parametrize("packed", [False, True], ids=["folder", "zip"])
def test_a_repository_imports_what_is_ours_and_accounts_for_the_rest(desk, packed):
    old = w.catalogue("3b7e-7dab-f79f-2e74", "Old")
    others = {"README.md": "# Hello", "LICENSE": "Free.", "a.cat": old, "b.cat": old, ".github/x.json": "{"}
    files = {f"repo/{name}": text for name, text in (MARSH | NEEDED | others).items()}
    desk.put({"repo.zip": w.zipped(files)} if packed else files)
    report = batch.read([desk.folder / ("repo.zip" if packed else "repo")], desk.library)
    assert names(report.packs) == ["Marsh Lords"]
    assert sorted(report.passed_over) == ["LICENSE", "README.md"]
    assert [line.partition(". The app")[0] for line in report.refused] == [
        "a.cat, b.cat: This is Kill Team 2021"
    ]


def test_a_correction_survives_a_re_import(desk):
    files = made_up.IMPORTS["kill-team-catalogue"]
    pack = desk.library.pack(desk.keep(files).packs[0].id)
    warden = replace(pack.datacards[0], stats=pack.datacards[0].stats | {"Wounds": "13"})
    desk.library.save_pack(replace(pack, datacards=(warden, *pack.datacards[1:])))
    report = desk.keep(
        files | {"lamplighters.cat": made_up.LAMPLIGHTERS.replace(">12<", ">10<").replace(">7<", ">8<")}
    )
    assert [card.stats["Wounds"] for card in desk.library.pack(pack.id).datacards] == ["13", "8"]
    assert report.notes


def test_a_list_imported_again_replaces_itself_and_a_namesake_does_not(desk):
    for text in (
        made_up.NIGHT_SHIFT,
        made_up.NIGHT_SHIFT,
        made_up.NIGHT_SHIFT.replace('id="night-shift"', 'id="b"'),
    ):
        desk.keep({"a.ros": text})
    assert names(entry for entry in desk.library.forces() if not entry.built_in) == ["Night Shift"] * 2


@pytest.mark.parametrize("files", made_up.IMPORTS.values(), ids=made_up.IMPORTS)
def test_whatever_is_imported_can_be_read_back(desk, files):
    report = desk.keep(files)
    assert [desk.library.force(force.id) for force in report.forces] == report.forces
    assert [desk.library.pack(pack.id).datacards for pack in report.packs] == [
        p.datacards for p in report.packs
    ]
    assert report.packs or report.forces


def test_a_friends_pack_is_imported_beside_ours(desk):
    desk.keep({"gift.txt": pack_toml(built_in("skaven"))})
    assert [entry.built_in for entry in desk.library.packs() if entry.name == "Skaven"] == [True, False]


def test_a_json_catalogue_finds_its_system_and_libraries_beside_it(desk):
    def keys_last(text):
        ((kind, root),) = json.loads(w.as_new_recruit(text)).items()
        return json.dumps({kind: {"readme": "x" * 20_000} | dict(reversed(root.items()))})

    desk.put({"a.json": keys_last(made_up.RELICS), "b.json": keys_last(made_up.OLD_WORLD_SYSTEM)})
    reading = desk.read({"marsh.json": w.as_new_recruit(made_up.MARSH_LORDS)}).readings[0]
    assert "Reed Blade" in names(reading.pack.weapons)
    assert not any("not found beside it" in line for line in reading.notes)
