"""Which force an import becomes, which it replaces, and which a command line means."""

import io
import zipfile

import pytest

from companion.forces import backup
from companion.forces.find import find_force
from companion.forces.importers import batch
from companion.rules.errors import CompanionError
from tests.forces.importers import made_up
from tests.forces.importers import writing as w

LONG = "The Lamplighters of the Old Quarter"


def roster(name, wounds=7):
    scout = w.pick("Scout", w.profile("Operative", "Scout", f'2|6"|5+|{wounds}'), kind="model")
    return w.roster(w.KILL_TEAM, name, "Lamplighters", scout, id="same")


def saved(desk):
    forces = (desk.library.force(entry.id) for entry in desk.library.forces() if not entry.built_in)
    return sorted((force.name, force.units[0].stats["Wounds"]) for force in forces)


def test_a_list_saved_under_a_new_name_is_a_second_force(desk):
    desk.keep({"a.ros": roster(f"{LONG} v1")})
    for wounds in (8, 9):
        desk.keep({"b.ros": roster(f"{LONG} v2", wounds)})
    assert saved(desk) == [(f"{LONG} v1", "7"), (f"{LONG} v2", "9")]


def test_two_versions_in_one_import_are_both_kept_and_a_mere_copy_is_not(desk):
    desk.keep({"a.ros": roster("Watch"), "b.ros": roster("Watch", 8), "c.ros": roster("Watch")})
    assert saved(desk) == [("Watch", "7"), ("Watch", "8")]


def test_a_changed_list_replaces_itself_with_a_line_and_can_be_brought_back(desk):
    assert desk.keep({"a.ros": roster("Watch")}).notes == ()
    report = desk.keep({"a.ros": roster("Watch", 8)})
    assert report.notes[0].startswith("Watch replaced your earlier import of it.")
    assert saved(desk) == [("Watch", "8")]
    backup.undelete(desk.library.folder, backup.deleted(desk.library.folder)[0])
    assert saved(desk) == [("Watch", "7")]


def test_a_repository_brings_its_factions_and_not_other_peoples_lists(desk):
    plain = w.zipped(made_up.IMPORTS["kill-team-catalogue"] | {"lists/theirs.ros": roster("Theirs")})
    signed = io.BytesIO(plain)
    with zipfile.ZipFile(signed, "a") as archive:
        archive.comment = b"0123456789" * 4
    downloaded = batch.read(desk.put({"download.zip": plain}), desk.library, published=True)
    for report in (downloaded, desk.read({"main.zip": signed.getvalue()})):
        assert (len(report.packs), report.forces) == (1, [])
        assert report.refused[0].startswith("Other people's lists that came with the data: theirs.ros.")
    assert w.names(desk.read({"mine.zip": plain}).forces) == ["Theirs"]


def test_a_list_beside_its_data_is_found_by_its_name_or_its_file(desk):
    lists = {
        "a.ros": roster("Watch (#3)"),
        "b.ros": roster("Lamplighters", 8),
        "cut.ros": roster("Cut")[:400],
    }
    desk.put(made_up.IMPORTS["kill-team-catalogue"] | lists)

    def wounds(part):
        return [unit.stats["Wounds"] for unit in find_force(desk.library, f"{desk.folder}#{part}").units]

    assert (wounds("Watch (#3)"), wounds("lamplighters"), wounds("a.ros")) == (["7"], ["8"], ["7"])
    with pytest.raises(CompanionError, match=r"has no “Cut”.*\ncut\.ros is damaged"):
        wounds("Cut")
    desk.put({"c.ros": roster("Lamplighters", 9)})
    with pytest.raises(CompanionError, match=r"give one of these: b\.ros and c\.ros"):
        wounds("Lamplighters")
