"""What crashes, sync tools and failing disks do to a battle's files."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing, contextmanager

from companion.battle.savefile import journal_of

FRAME = 24 + 4096  # a journal has 32 bytes, and then frames of this size


def crashed(path, to):
    """The files as they would be left if the process died now."""
    shutil.copy(path, to)
    shutil.copy(journal_of(path), journal_of(to))
    return to


def as_version_1(path, to):
    """The same battle in the tables of version 1, crashed with all its events in the journal."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        events = db.execute("SELECT * FROM events").fetchall()
        body = json.dumps(json.loads(db.execute("SELECT body FROM header").fetchone()[0]) | {"format": 1})
        db.execute("UPDATE header SET body = ?, crc = ?", (body.encode(), zlib.crc32(body.encode())))
        db.execute("ALTER TABLE draft DROP COLUMN crc")
        db.execute("DELETE FROM events")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        db.executemany("INSERT INTO events VALUES (?, ?, ?)", events)
        return crashed(path, to)


def flip(path, at, bit=0):
    """In place, as a disk would."""
    with path.open("r+b") as file:
        file.seek(at)
        byte = file.read(1)[0]
        file.seek(at)
        file.write(bytes([byte ^ 1 << bit]))


def replace_by_copies(path):
    for each in (path, journal_of(path)):
        shutil.copy(each, copy := each.with_name("sync.tmp"))
        copy.replace(each)


@contextmanager
def full_disk():
    """No file of this process can grow or be made. Windows has no such limit."""
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def in_python(code, *arguments):
    command = [sys.executable, "-c", code, *map(os.fspath, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def is_locked(path):
    """As another process finds it."""
    code = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('SELECT * FROM draft')"
    return "locked" in in_python(code, path).stderr
