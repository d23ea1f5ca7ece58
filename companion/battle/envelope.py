"""A seat's envelope: always there, and always the same size."""

import zlib
from collections.abc import Sequence

import msgspec

from companion.rules.secrets import Secret

SIZE = 256 * 1024


def first_envelope(secrets: Sequence[Secret]) -> bytes:
    """Concealed, not locked: a PIN is chosen at the first hand-over."""
    return zlib.compress(msgspec.json.encode(secrets)).ljust(SIZE, b"\0")
