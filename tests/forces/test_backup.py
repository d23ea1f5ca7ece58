import zipfile

import pytest

from companion.forces import backup
from companion.forces.library import Library
from companion.rules.errors import CompanionError
from tests.libraries import edited, files_of, harbour_watch, saved_copy


@pytest.fixture
def library(home):
    library = Library(home)
    library.store([harbour_watch()], beside={library.folder / "sources" / "system.zip": b"linked"})
    library.save_pack(edited(library.pack("harbour-watch"), ("name", "The Watch")))
    library.add_photo(b"a picture", ".jpg")
    saved_copy(library, "harbour-watch/night-shift", "Éclat 李")
    return library


@pytest.fixture
def copy(library, tmp_path):
    assert backup.back_up(library.folder, tmp_path / "copy.zip") == 5
    return tmp_path / "copy.zip"


def test_a_backup_gives_another_machine_the_same_library(library, copy, tmp_path):
    other = Library(tmp_path / "other")
    assert backup.restore(other.folder, copy) == 5
    assert files_of(other) == files_of(library)
    assert backup.restore(other.folder, copy) == 0


def test_a_restore_loses_nothing_made_since_the_backup(library, copy):
    newer = saved_copy(library, "harbour-watch/night-shift", "Newer")
    library.save_pack(edited(library.pack("harbour-watch"), ("name", "Renamed since")))
    backup.restore(library.folder, copy)
    assert library.pack("harbour-watch").name == "The Watch"
    assert library.force(newer.id).name == "Newer"
    backup.undelete(library.folder, backup.deleted(library.folder)[0])
    assert library.pack("harbour-watch").name == "Renamed since"


def rewritten(path, name, data):
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()} | {name: data}
    with zipfile.ZipFile(path, "w") as archive:
        for each, content in members.items():
            archive.writestr(each, content)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-300]), "not a library backup, or is damaged"),
        (lambda path: path.write_text("holiday plans"), "not a library backup"),
        (lambda path: path.unlink(), "Cannot read"),
        (lambda path: rewritten(path, backup.LABEL, '{"format": 2}'), "newer version"),
        (lambda path: rewritten(path, "../settings.json", "{}"), "no part of a library"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(copy, tmp_path, damage, message):
    damage(copy)
    other = Library(tmp_path / "other")
    with pytest.raises(CompanionError, match=message):
        backup.restore(other.folder, copy)
    assert not other.home.exists()


def test_a_backup_that_cannot_be_written_says_where(library, tmp_path):
    with pytest.raises(CompanionError, match=r"Cannot write .*gone"):
        backup.back_up(library.folder, tmp_path / "gone" / "copy.zip")
