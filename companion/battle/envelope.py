"""A seat's envelope: always there, and always the same size. docs/secrets.md describes the format."""

import hashlib
import os
import struct
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from companion.rules.building.force import Stored
from companion.rules.errors import CompanionError
from companion.rules.playing.secrets import Secret
from companion.rules.words import tr

SIZE = 256 * 1024
SLOTS = 32
FORMAT = 1

_MAGIC = b"TTCE"
_HEAD = struct.Struct(">4sB?16s")  # magic, format, whether it has a PIN, the PIN's salt
_NUMBER = struct.Struct(">I")
_FLAP = 64 * 1024
_BODY = SIZE - _HEAD.size - _FLAP - _NUMBER.size
_MASK_SEED = 16
_BOX_OVERHEAD = 40  # SecretBox's nonce and tag
_ARGON_PASSES, _ARGON_MEMORY = 2, 64 * 1024 * 1024

_T = TypeVar("_T")


class Slot(Stored, frozen=True):
    number: int  # drawn at random, so that a reveal says nothing of how many others there are
    token: str  # names the secret in the public log once it is revealed
    secret: Secret
    sealed: bool = False


class Contents(Stored, frozen=True):
    seed: bytes  # every slot's salt comes from this
    slots: tuple[Slot, ...] = ()

    def salt(self, number: int) -> bytes:
        return hashlib.blake2b(bytes([number]), key=self.seed, digest_size=16).digest()

    def adding(self, secret: Secret) -> "Contents":
        free = set(range(SLOTS)) - {slot.number for slot in self.slots}
        if not free:
            raise CompanionError(tr("An envelope holds at most {n} secrets.", n=SLOTS))
        taken = {slot.secret.id for slot in self.slots}
        names = (secret.id, *(f"{secret.id}-{n}" for n in range(2, SLOTS + 2)))
        secret = replace(secret, id=next(name for name in names if name not in taken))
        slot = Slot(min(free, key=lambda _: os.urandom(4)), os.urandom(8).hex(), secret)
        return replace(self, slots=(*self.slots, slot))


class Opening(Stored, frozen=True):
    """All that is needed to reveal one slot and check it, and nothing of the others."""

    slot: Slot
    salt: bytes
    summary: str


class Key(msgspec.Struct, frozen=True):
    salt: bytes
    secret: bytes


def first_envelope(secrets: Sequence[Secret]) -> bytes:
    """Concealed, not locked: a PIN is chosen at a hand-over."""
    contents = Contents(os.urandom(32))
    for secret in secrets:
        contents = contents.adding(secret)
    return close(contents, None)


def close(contents: Contents, key: Key | None, flap: Iterable[Opening] = ()) -> bytes:
    """The flap has what goes public once the other seat has sealed too. It must open without the PIN."""
    if key:
        from nacl.secret import SecretBox

        room = _BODY - _BOX_OVERHEAD
        body = bytes(SecretBox(key.secret).encrypt(_pack(contents, room).ljust(room, b"\0")))
    else:
        body = _mask(contents, _BODY)
    head = _HEAD.pack(_MAGIC, FORMAT, bool(key), key.salt if key else os.urandom(16))
    whole = head + _mask(tuple(flap), _FLAP) + body
    return whole + _NUMBER.pack(zlib.crc32(whole))


def has_pin(envelope: bytes) -> bool:
    return _parts(envelope)[0] is not None


def new_key(pin: str, salt: bytes | None = None) -> Key:
    from nacl.pwhash import argon2id

    salt = salt or os.urandom(16)
    typed = unicodedata.normalize("NFKC", pin).encode(errors="replace")
    return Key(salt, argon2id.kdf(32, typed, salt, opslimit=_ARGON_PASSES, memlimit=_ARGON_MEMORY))


def unlock(envelope: bytes, pin: str = "") -> tuple[Contents, Key | None]:
    salt, _, body = _parts(envelope)
    if salt is None:
        return _unmask(body, Contents), None
    from nacl.exceptions import CryptoError
    from nacl.secret import SecretBox

    key = new_key(pin, salt)
    try:
        return _unpack(SecretBox(key.secret).decrypt(body), Contents), key
    except CryptoError:
        raise CompanionError(tr("That is not the PIN of this envelope.")) from None


def under_flap(envelope: bytes) -> tuple[Opening, ...]:
    return _unmask(_parts(envelope)[1], tuple[Opening, ...])


def _parts(envelope: bytes) -> tuple[bytes | None, bytes, bytes]:
    """The PIN's salt if there is a PIN, the flap and the body."""
    if envelope.startswith(_MAGIC) and envelope[4:5] > bytes([FORMAT]):
        raise CompanionError(
            tr("This envelope was sealed by a newer version of the app. Update the app to open it.")
        )
    whole, checksum = envelope[: -_NUMBER.size], envelope[-_NUMBER.size :]
    if len(envelope) != SIZE or _NUMBER.pack(zlib.crc32(whole)) != checksum:
        raise _damaged()
    _, _, locked, salt = _HEAD.unpack_from(whole)
    return salt if locked else None, whole[_HEAD.size : _HEAD.size + _FLAP], whole[_HEAD.size + _FLAP :]


def _damaged() -> CompanionError:
    return CompanionError(tr("This envelope is damaged. Declare its secrets aloud to play on."))


def _pack(value: object, room: int) -> bytes:
    packed = zlib.compress(msgspec.json.encode(value))
    if len(packed) > room:
        raise CompanionError(tr("That is more than an envelope can hold."))
    return packed


def _unpack(padded: bytes, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(zlib.decompressobj().decompress(padded), type=kind)
    except (zlib.error, msgspec.DecodeError):
        raise _damaged() from None


def _mask(value: object, size: int) -> bytes:
    """Noise to the eye, whatever its length, but anyone who knows the format can read it."""
    seed, room = os.urandom(_MASK_SEED), size - _MASK_SEED
    packed = _pack(value, room)
    return seed + _xor(packed, seed) + os.urandom(room - len(packed))


def _unmask(masked: bytes, kind: type[_T]) -> _T:
    return _unpack(_xor(masked[_MASK_SEED:], masked[:_MASK_SEED]), kind)


def _xor(data: bytes, seed: bytes) -> bytes:
    stream = hashlib.shake_256(seed).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
