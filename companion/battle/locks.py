"""A PIN also guards the saved force behind its envelope, whose hidden models are in the library too."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from companion.battle.envelope import Lock
from companion.forces.library import Library
from companion.storage.files import make_folder, write_bytes

DAYS = 7  # since the envelope was last opened: a battle may be given up, and its PIN forgotten


def lock_on(home: Path, force_id: str) -> Lock | None:
    path = _path(home, force_id)
    with suppress(OSError, msgspec.DecodeError):
        if time.time() - path.stat().st_mtime < DAYS * 24 * 3600:
            return msgspec.json.decode(path.read_bytes(), type=Lock)
    return None


def guard(library: Library, force_id: str, lock: Lock) -> None:
    """Whether the force hides anybody or not. Ready-made forces are known to all."""
    saved = any(entry.id == force_id for entry in library.saved_forces())
    if saved and lock_on(library.home, force_id) in (None, lock):
        path = _path(library.home, force_id)
        make_folder(path.parent)
        write_bytes(path, msgspec.json.encode(lock))


def release(library: Library, force_id: str, lock: Lock) -> None:
    if lock_on(library.home, force_id) == lock:
        with suppress(OSError):
            _path(library.home, force_id).unlink()


def _path(home: Path, force_id: str) -> Path:
    return home / "locks" / f"{hashlib.blake2b(force_id.encode(), digest_size=8).hexdigest()}.json"
