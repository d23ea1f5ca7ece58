"""A seat's envelope: always there, and always the same size. docs/secrets.md describes the format."""

import hashlib
import os
import struct
import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.rules.building.force import Stored
from companion.rules.errors import CompanionError
from companion.rules.playing.secrets import Secret
from companion.rules.words import tr
from companion.storage.formats import VERSIONS, lifted

SIZE = 256 * 1024
SLOTS = 32
FORMAT = 2

_MAGIC = b"TTCE"
_HEAD = struct.Struct(">4sB?16s32s")  # magic, format, whether it has a PIN, and that PIN's lock
_NUMBER = struct.Struct(">I")
_BODY = SIZE - _HEAD.size - _NUMBER.size
_FIRST_FORMATS_BODY = 22 + 64 * 1024  # where it starts
_MASK_SEED = 16
_BOX_OVERHEAD = 48  # a sealed box's own key and tag
_ARGON_PASSES, _ARGON_MEMORY = 2, 64 * 1024 * 1024


class WrongPin(CompanionError):
    def __init__(self) -> None:
        super().__init__(tr("That is not the PIN of this envelope."))


class Slot(Stored, frozen=True):
    """As it is stored. Seals hash `text`, which only an edit rewrites, so a migration breaks none."""

    number: int  # drawn at random, so that a reveal says nothing of how many others there are
    token: str  # names the secret in the public log once it is revealed
    id: str
    text: str  # the secret as JSON, without its id, which could tell of others
    format: int  # that of battles when `text` was written
    sealed: bool = False
    game: str = ""  # for migrating the text; set whenever the envelope is unlocked

    @property
    def secret(self) -> Secret:
        return _secret(self.id, self.text, self.format, self.game)

    def holding(self, secret: Secret) -> "Slot":
        return self if secret == self.secret else replace(self, text=_text(secret), format=VERSIONS["battle"])


class Contents(Stored, frozen=True):
    seed: bytes  # every slot's salt comes from this
    slots: tuple[Slot, ...] = ()
    force: str = ""  # the id of the saved force that the first secrets came from

    def salt(self, number: int) -> bytes:
        return hashlib.blake2b(bytes([number]), key=self.seed, digest_size=16).digest()

    def adding(self, secret: Secret) -> "Contents":
        free = set(range(SLOTS)) - {slot.number for slot in self.slots}
        if not free:
            raise CompanionError(tr("An envelope holds at most {n} secrets.", n=SLOTS))
        taken = {slot.id for slot in self.slots}
        names = (secret.id, *(f"{secret.id}-{n}" for n in range(2, SLOTS + 2)))
        name = next(name for name in names if name not in taken)
        number = min(free, key=lambda _: os.urandom(4))
        slot = Slot(number, os.urandom(8).hex(), name, _text(secret), VERSIONS["battle"])
        return replace(self, slots=(*self.slots, slot))


class Opening(msgspec.Struct, frozen=True):
    """All that is needed to reveal one slot and check it, and nothing of the others."""

    slot: Slot
    salt: bytes
    summary: str


class Lock(Stored, frozen=True):
    """Shuts an envelope so that only its PIN opens it. It opens nothing itself, and so is no secret."""

    salt: bytes
    public: bytes

    def fits(self, pin: str) -> bool:
        return _lock(self.salt, _key(pin, self.salt)) == self


def new_lock(pin: str) -> Lock:
    salt = os.urandom(16)
    return _lock(salt, _key(pin, salt))


def first_envelope(secrets: Sequence[Secret], lock: Lock | None = None, force: str = "") -> bytes:
    """Without a lock it is only concealed, until a PIN is chosen at a hand-over."""
    contents = Contents(os.urandom(32), force=force)
    for secret in secrets:
        contents = contents.adding(secret)
    return close(contents, lock)


def close(contents: Contents, lock: Lock | None) -> bytes:
    if lock:
        from nacl.public import PublicKey, SealedBox

        room = _BODY - _BOX_OVERHEAD
        body = SealedBox(PublicKey(lock.public)).encrypt(_pack(contents, room).ljust(room, b"\0"))
    else:
        body = _mask(_pack(contents, _BODY - _MASK_SEED))
    shown = lock or Lock(os.urandom(16), os.urandom(32))
    whole = _HEAD.pack(_MAGIC, FORMAT, bool(lock), shown.salt, shown.public) + body
    return whole + _NUMBER.pack(zlib.crc32(whole))


def has_pin(envelope: bytes) -> bool:
    return _parts(envelope)[1] is not None


def lock_of(envelope: bytes) -> Lock | None:
    """Format 1 has none to show, even under a PIN."""
    version, lock, _ = _parts(envelope)
    return lock if version > 1 else None


def unlock(envelope: bytes, pin: str = "", game: str = "") -> tuple[Contents, Lock | None]:
    version, lock, body = _parts(envelope)
    if lock:
        from nacl.exceptions import CryptoError
        from nacl.public import PrivateKey, SealedBox
        from nacl.secret import SecretBox

        key = _key(pin, lock.salt)
        try:
            packed = (SecretBox(key) if version == 1 else SealedBox(PrivateKey(key))).decrypt(body)
        except CryptoError:
            raise WrongPin from None
        lock = _lock(lock.salt, key)
    else:
        packed = _xor(body[_MASK_SEED:], body[:_MASK_SEED])
    try:
        document = msgspec.json.decode(zlib.decompressobj().decompress(packed))
        contents = msgspec.convert(_with_texts(document) if version == 1 else document, Contents)
        contents = replace(contents, slots=tuple(replace(slot, game=game) for slot in contents.slots))
        if any(slot.format > VERSIONS["battle"] for slot in contents.slots):
            raise _newer()
        for slot in contents.slots:
            _secret(slot.id, slot.text, slot.format, slot.game)
    except (zlib.error, msgspec.DecodeError, LookupError, TypeError):
        raise _damaged() from None
    finally:
        forget()
    return contents, lock


def forget() -> None:
    """Drop every secret that was read from its text."""
    _secret.cache_clear()


@lru_cache(maxsize=2 * SLOTS)  # a private view asks for each one at every keystroke
def _secret(name: str, text: str, version: int, game: str) -> Secret:
    document = lifted(msgspec.json.decode(text), Secret, version, game)
    return msgspec.convert(document | {"id": name}, Secret)


def _text(secret: Secret) -> str:
    return msgspec.json.encode(replace(secret, id=""), order="sorted").decode()


def _with_texts(document: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept each secret as an object, and hashed it with its keys sorted."""
    for slot in document.get("slots", ()):
        secret = slot.pop("secret")
        text = msgspec.json.encode(secret | {"id": ""}, order="sorted").decode()
        slot |= {"id": secret["id"], "text": text, "format": 1}
    return document


def _key(pin: str, salt: bytes) -> bytes:
    from nacl.pwhash import argon2id

    typed = unicodedata.normalize("NFKC", pin).encode(errors="replace")
    return argon2id.kdf(32, typed, salt, opslimit=_ARGON_PASSES, memlimit=_ARGON_MEMORY)


def _lock(salt: bytes, key: bytes) -> Lock:
    from nacl.public import PrivateKey

    return Lock(salt, bytes(PrivateKey(key).public_key))


def _parts(envelope: bytes) -> tuple[int, Lock | None, bytes]:
    """The format, the lock if there is a PIN, and the body."""
    if envelope.startswith(_MAGIC) and envelope[4:5] > bytes([FORMAT]):
        raise _newer()
    whole, checksum = envelope[: -_NUMBER.size], envelope[-_NUMBER.size :]
    if len(envelope) != SIZE or _NUMBER.pack(zlib.crc32(whole)) != checksum:
        raise _damaged()
    _, version, locked, salt, public = _HEAD.unpack_from(whole)
    body = whole[_FIRST_FORMATS_BODY if version == 1 else _HEAD.size :]
    return version, Lock(salt, public) if locked else None, body


def _damaged() -> CompanionError:
    return CompanionError(tr("This envelope is damaged. Declare its secrets aloud to play on."))


def _newer() -> CompanionError:
    return CompanionError(
        tr("This envelope was sealed by a newer version of the app. Update the app to open it.")
    )


def _pack(contents: Contents, room: int) -> bytes:
    packed = zlib.compress(msgspec.json.encode(contents))
    if len(packed) > room:
        raise CompanionError(tr("That is more than an envelope can hold."))
    return packed


def _mask(packed: bytes) -> bytes:
    """Noise to the eye, whatever its length, but anyone who knows the format can read it."""
    seed = os.urandom(_MASK_SEED)
    return seed + _xor(packed, seed) + os.urandom(_BODY - _MASK_SEED - len(packed))


def _xor(data: bytes, seed: bytes) -> bytes:
    stream = hashlib.shake_256(seed).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
