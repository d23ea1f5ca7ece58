import json
import os
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.battle import envelope
from companion.battle.envelope import SIZE, SLOTS, Contents, close, first_envelope, new_lock, unlock
from companion.rules.errors import CompanionError
from companion.rules.playing.secrets import Secret


def note(text):
    return Secret("note", "note", "Note", data={"text": text})


def holding(*secrets):
    contents = Contents(os.urandom(32))
    for secret in secrets:
        contents = contents.adding(secret)
    return contents


@pytest.fixture(scope="module")
def key():
    return new_lock("1234")


@given(st.lists(st.text(max_size=60), max_size=SLOTS))
def test_an_envelope_is_the_same_size_whatever_it_holds_and_gives_it_all_back(texts):
    sealed = first_envelope([note(text) for text in texts])
    assert len(sealed) == 256 * 1024
    assert [slot.secret.data["text"] for slot in unlock(sealed)[0].slots] == texts


@pytest.mark.parametrize("locked", [False, True])
@pytest.mark.parametrize("secrets", [0, 3])
def test_an_envelope_is_noise_from_end_to_end_so_its_filling_cannot_be_measured(locked, secrets, key):
    sealed = close(holding(*[note("under the bridge " * 50)] * secrets), key if locked else None)
    assert len(sealed) == SIZE
    assert len(zlib.compress(sealed)) >= SIZE
    assert b"bridge" not in sealed


@pytest.mark.parametrize("locked", [False, True])
def test_closing_again_changes_every_part_so_that_two_saves_tell_nothing(locked, key):
    contents = holding(note("the well"))
    first, second = (close(contents, key if locked else None) for _ in range(2))
    assert all(first[at : at + 16] != second[at : at + 16] for at in range(64, SIZE, 16))


def test_only_the_pin_opens_a_locked_envelope(key):
    contents = holding(note("the well"))
    sealed = close(contents, key)
    assert envelope.has_pin(sealed)
    assert unlock(sealed, "1234")[0] == contents
    for wrong in ("1235", ""):
        with pytest.raises(CompanionError, match="not the PIN"):
            unlock(sealed, wrong)


def test_a_passphrase_opens_however_the_keyboard_composes_its_accents():
    sealed = close(holding(), new_lock("caf\u00e9 李"))
    assert unlock(sealed, "cafe\u0301 李")[0].slots == ()


def test_each_of_the_32_slots_has_its_own_salt_and_a_33rd_secret_is_refused():
    full = holding(*[note("x")] * 32)
    assert len({full.salt(slot.number) for slot in full.slots}) == 32
    assert len({slot.secret.id for slot in full.slots}) == 32
    with pytest.raises(CompanionError, match="at most 32 secrets"):
        full.adding(note("one more"))


def test_a_slots_number_does_not_tell_how_many_came_before_it():
    assert len({holding(note("only")).slots[0].number for _ in range(200)}) > 20


def test_more_than_an_envelope_holds_is_refused():
    with pytest.raises(CompanionError, match="more than an envelope can hold"):
        first_envelope([note(os.urandom(SIZE).hex())])


@pytest.mark.parametrize("at", [0, 5, 10, 100, SIZE // 2, SIZE - 1])
def test_a_damaged_envelope_is_not_taken_for_a_wrong_pin(at, key):
    sealed = bytearray(close(holding(note("the well")), key))
    sealed[at] ^= 1
    with pytest.raises(CompanionError, match="damaged"):
        unlock(bytes(sealed), "1234")


@pytest.mark.parametrize("length", [0, 3, 5, SIZE - 1])
def test_a_cut_envelope_is_damaged(length):
    with pytest.raises(CompanionError, match="damaged"):
        unlock(first_envelope([])[:length])


def test_an_envelope_from_a_newer_version_says_so():
    with pytest.raises(CompanionError, match="newer version"):
        unlock(b"TTCE\x03" + first_envelope([])[5:])


def test_an_envelope_built_from_the_documented_format_opens():
    """Format 1. This must open in every later version."""
    import hashlib

    from nacl.pwhash import argon2id
    from nacl.secret import SecretBox

    text = (
        b'{"seed":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=","slots":[{"number":7,"token":"00ff",'
        b'"secret":{"id":"note","kind":"note","title":"Note","data":{"text":"the well"}},"sealed":true}]}'
    )
    salt, seed = b"s" * 16, b"m" * 16

    def masked(text, size):
        padded = zlib.compress(text).ljust(size - 16, b"\0")
        return seed + bytes(a ^ b for a, b in zip(padded, hashlib.shake_256(seed).digest(size), strict=False))

    secret = argon2id.kdf(32, b"1234", salt, opslimit=2, memlimit=64 << 20)
    box = SecretBox(secret).encrypt(zlib.compress(text).ljust(196_582 - 40, b"\0"))
    for flag, body in ((b"\0", masked(text, 196_582)), (b"\1", bytes(box))):
        whole = b"TTCE\1" + flag + salt + masked(b"[]", 65_536) + body
        (slot,) = unlock(whole + zlib.crc32(whole).to_bytes(4), "1234")[0].slots
        assert (slot.number, slot.sealed, slot.secret) == (7, True, note("the well"))


def test_format_2_as_documented_opens_and_keeps_its_text_to_the_byte():
    from nacl.public import PrivateKey, SealedBox
    from nacl.pwhash import argon2id

    # A fresh encoding would leave the default round out, and no longer match the seal.
    text = '{"data":{"text":"the well"},"id":"","kind":"note","round":"deployment","title":"Note"}'
    slot = {"number": 7, "token": "00ff", "id": "note", "text": text, "format": 2, "sealed": True}
    packed = zlib.compress(json.dumps({"seed": "A" * 43 + "=", "slots": [slot]}).encode())
    public = PrivateKey(argon2id.kdf(32, b"1234", b"s" * 16, opslimit=2, memlimit=64 << 20)).public_key
    whole = (
        b"TTCE\2\1" + b"s" * 16 + bytes(public) + SealedBox(public).encrypt(packed.ljust(262_086 - 48, b"\0"))
    )
    (opened,) = unlock(close(*unlock(whole + zlib.crc32(whole).to_bytes(4), "1234")), "1234")[0].slots
    assert (opened.secret, opened.holding(note("the well")).text) == (note("the well"), text)
