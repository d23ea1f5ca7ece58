import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.battle.dice import read_faces, rolled, with_face
from companion.rules.errors import CompanionError
from companion.rules.showing.panel import Prompt


@pytest.mark.parametrize("typed", ["6431", "6 4 3 1", "6,4, 3;1", "６４３１", " 64\u00a031\n"])
def test_a_roll_can_be_written_in_several_ways(typed):
    assert read_faces(typed) == "6431"


@pytest.mark.parametrize("wrong", ["7", "0", "x", "-"])
def test_a_wrong_die_is_named(wrong):
    with pytest.raises(CompanionError, match=f"not “{wrong}”"):
        read_faces(f"64{wrong}1")


def test_a_corrected_die_leaves_the_others():
    assert with_face({"attack": "6431"}, "attack", "2", 1) == "6231"


def test_the_app_rolls_only_the_missing_dice_and_rolls_them_fairly():
    prompt = Prompt("faces", "attack", "", roll_key="attack", dice=6002)
    _, faces = rolled(prompt, {"attack": "66"}, random.Random(1))
    assert faces.startswith("66") and len(faces) == 6002
    assert all(900 < Counter(faces[2:])[face] < 1100 for face in "123456")


def test_any_typing_gives_faces_or_a_clear_error(runs):
    @settings(max_examples=runs(200, 150_000))
    @given(st.text() | st.text("0123456789 ,;½²①٣"))
    def reads(typed):
        try:
            faces = read_faces(typed)
        except CompanionError as error:
            assert "A die shows 1 to 6" in str(error)
        else:
            assert set(faces) <= set("123456")
            assert read_faces(faces) == faces

    reads()
