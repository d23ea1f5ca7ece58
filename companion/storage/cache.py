"""Files that only save time. One that fails its checksum is thrown away."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from companion.rules.errors import CompanionError
from companion.storage.files import make_folder, write_bytes

_T = TypeVar("_T")


class _Cached(msgspec.Struct):
    crc: int
    body: msgspec.Raw


def recall(path: Path, shape: type[_T], stamp: str = "") -> _T | None:
    """None unless it is whole, and was remembered under the same stamp."""
    with suppress(OSError, ValueError, RecursionError):
        cached = msgspec.json.decode(path.read_bytes(), type=_Cached)
        if cached.crc == _checksum(cached.body, stamp):
            return msgspec.json.decode(cached.body, type=shape)
    return None


def remember(path: Path, value: object, stamp: str = "") -> None:
    body = msgspec.Raw(msgspec.json.encode(value))
    with suppress(CompanionError):
        make_folder(path.parent)
        write_bytes(path, msgspec.json.encode(_Cached(_checksum(body, stamp), body)))


def _checksum(body: msgspec.Raw, stamp: str) -> int:
    return zlib.crc32(body, zlib.crc32(stamp.encode()))
