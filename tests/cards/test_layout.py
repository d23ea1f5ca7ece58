"""Whatever a card says, all of it is printed, legibly and inside the card."""

from collections import Counter
from math import inf
from random import Random

import pytest
from msgspec.structs import replace

from companion.cards.layout import paper_faces, plain_back, screen_face
from companion.cards.options import CARD_SIZES
from companion.cards.shapes import Box, Face, Line, Placed, Strip, Text
from companion.cards.text import Run, wrap
from companion.rules.showing.card import Card, Stat, StatLine, Track, WeaponLine
from companion.rules.showing.panel import Tag
from tests.proofs import faults, missing, words

TAROT, POKER = CARD_SIZES["tarot"], CARD_SIZES["poker"]
SENTENCE = "It may move three inches after it shoots, if no enemy is near. "


def stats(**values):
    return tuple(Stat(label, value) for label, value in values.items())


RENDING = Tag("Rending", "With a critical, one hit turns critical.")
SCOUT = Card(
    "Scout #1",
    "Rangers",
    profiles=(StatLine("Scout", stats(APL="2", Move='6"', Save="4+", Wounds="9")),),
    weapons=(WeaponLine("Rifle", "ranged", stats(Atk="4", Hit="3+", Dmg="3/4"), (RENDING,)),),
    abilities=(Tag("Slip away", SENTENCE),),
    reminders=(RENDING,),
    tracks=(Track("Wounds", 9, hatched=4, caption='Injured at 4: Move 4", Hit 4+'),),
    keywords=("Ranger", "Scout"),
    footer="28 mm · v1, May 2025",
)


def wordy(sentences):
    return replace(SCOUT, abilities=(Tag("Slip away", SENTENCE * sentences),))


def body_size(face):
    return next(text.size for _, _, text in face.texts() if "three inches" in text.text)


def beneath(face, label):
    """The nearest text under the middle of a label."""
    x, y, head = next(each for each in face.texts() if each[2].text.lower() == label.lower())
    middle = x + head.width / 2
    under = [(top, t.text) for left, top, t in face.texts() if top > y and left <= middle <= left + t.width]
    return min(under)[1]


@pytest.mark.parametrize("size", CARD_SIZES.values())
def test_each_stat_stands_under_its_own_label(size):
    (face,) = paper_faces(SCOUT, *size)
    labels = ("APL", "Move", "Save", "Wounds", "Atk", "Hit", "Dmg")
    assert [beneath(face, label) for label in labels] == ["2", '6"', "4+", "9", "4", "3+", "3/4"]


def test_handlers_and_hounds_both_have_their_stat_line():
    lines = (StatLine("Handler", stats(M="5", WS="4", Ld="8")), StatLine("Hound", stats(M="7", WS="3")))
    (face,) = paper_faces(Card("Pack", profiles=lines), *POKER)
    assert "M WS Ld Handler 5 4 8 Hound 7 3 –" in words(face)


def test_a_rule_with_no_text_prints_its_name():
    (face,) = paper_faces(replace(SCOUT, abilities=(Tag("Stubborn"), Tag("Fear"))), *TAROT)
    assert "Stubborn, Fear" in words(face)


def test_wound_boxes_count_down_and_only_the_injured_range_is_hatched():
    (face,) = paper_faces(SCOUT, *TAROT)
    assert '9 8 7 6 5 4 3 2 1 Injured at 4: Move 4", Hit 4+' in words(face)
    shapes = [shape for part in face.parts for shape in part.strip.shapes]
    strokes = [s for s in shapes if isinstance(s, Line) and s.x != s.to_x and s.y != s.to_y]
    boxes = [s for s in shapes if isinstance(s, Box) and s.outline]
    hatched = [any(box.x <= stroke.x <= box.x + box.width for stroke in strokes) for box in boxes]
    assert hatched == [False] * 5 + [True] * 4


def test_a_wordy_card_shrinks_then_drops_its_reminders_then_goes_on_to_another():
    stages = []
    for count in range(1, 60):
        faces = paper_faces(wordy(count), *TAROT)
        assert not missing(wordy(count), faces)
        stages.append((len(faces), "one hit turns" in words(faces[0]), body_size(faces[0])))
    single = [(reminded, size) for count, reminded, size in stages if count == 1]
    assert [size for _, size in single] == sorted((size for _, size in single), reverse=True)
    assert single[0][0] and not single[-1][0]
    assert single[0][1] > single[-1][1]
    assert stages[-1][0] > 1


def test_a_card_that_goes_on_says_so_and_the_next_one_says_whose_it_is():
    front, more = paper_faces(wordy(35), *TAROT)
    assert "continued" in words(front)
    assert words(more).startswith("Scout #1 2 of 2")
    assert "9 8 7 6 5 4 3 2 1" in words(front)
    assert "continued" not in words(paper_faces(SCOUT, *TAROT)[0])


def test_with_a_back_to_use_the_text_stays_larger_and_keeps_its_reminders():
    card = next(wordy(n) for n in range(60) if "one hit turns" not in words(paper_faces(wordy(n), *TAROT)[0]))
    (alone,) = paper_faces(card, *TAROT)
    front, back = paper_faces(card, *TAROT, True)
    assert "see the back" in words(front)
    assert "one hit turns" in words(back)
    assert body_size(front) > body_size(alone)


def test_weapons_stay_on_the_front_where_smaller_text_allows_it():
    card = replace(wordy(4), weapons=SCOUT.weapons * 7)
    front, back = paper_faces(card, *POKER, True)
    assert (words(front).count("Rifle"), words(back).count("Rifle")) == (7, 0)


def test_rules_from_the_rulebook_are_cut_to_their_names_to_save_a_second_card():
    rules = tuple(Tag(f"Rule {n}", SENTENCE * 3) for n in range(10))
    card = replace(SCOUT, abilities=(*SCOUT.abilities, *rules))
    assert len(paper_faces(card, *TAROT)) == 2
    (face,) = paper_faces(replace(card, common=tuple(rule.name for rule in rules)), *TAROT)
    assert ", ".join(rule.name for rule in rules) in words(face)
    assert f"Slip away. {SENTENCE}" in words(face)


def test_a_ploy_is_set_larger_than_an_ability():
    (ploy,) = paper_faces(Card("Slip away", "Firefight ploy", text=SENTENCE), *TAROT)
    assert body_size(ploy) > 1.3 * body_size(paper_faces(SCOUT, *TAROT)[0])


def test_a_name_too_long_for_the_band_is_printed_whole_below_it():
    name = "Grand Warlock of the Seven Towers and Keeper of the Lesser Keys " * 3 + "Esq"
    faces = paper_faces(replace(SCOUT, title=name), *POKER)
    assert name in words(faces[0])


def test_a_crowded_card_with_no_name_keeps_its_subtitle_in_the_band():
    faces = paper_faces(Card("", "Rangers", abilities=wordy(60).abilities), *POKER)
    assert not faults(faces[0])


def test_a_hebrew_rule_begins_at_the_right():
    (face,) = paper_faces(replace(SCOUT, abilities=(Tag("חמקן", "זז אחרי הירי"),)), *TAROT)
    places = {text.text: x for x, _, text in face.texts()}
    assert places["חמקן."] > places["זז אחרי הירי"]


def lines_of(text, width=300):
    return [[shape.text for shape in line.shapes] for line in wrap([Run(text)], 30, width)]


def test_chinese_wraps_between_characters_but_never_before_its_punctuation():
    text = "射击之后，可以移动三寸。" * 6
    for width in range(100, 400, 15):
        lines = [text for (text,) in lines_of(text, width)]
        assert "".join(lines) == text and len(lines) > 1
        assert not [line for line in lines if line[0] in "，。"]


def test_a_hebrew_name_does_not_turn_an_english_rule_round():
    (line,) = wrap([Run("חמקן. ", True), Run("It moves "), Run("3 inches.")], 30, 1000)
    assert [shape.text for shape in sorted(line.shapes, key=lambda shape: shape.x)] == [
        "חמקן.",
        "It moves",
        "3 inches.",
    ]
    assert [shape.backwards for shape in line.shapes] == [True, False, False]


def test_a_long_hebrew_name_has_its_first_words_on_the_first_line():
    name = "אביר הדרקון השחור של הצפון הרחוק"
    lines = [text for (text,) in lines_of(name, 200)]
    assert " ".join(lines) == name and len(lines) > 1


def test_a_symbol_beyond_the_basic_plane_does_not_shift_the_breaks():
    assert lines_of("🐉🐉 Red\nGreen 🐉\nBlue", 1000) == [["🐉🐉 Red"], ["Green 🐉"], ["Blue"]]


def test_a_horde_has_a_box_for_every_model():
    faces = paper_faces(replace(SCOUT, tracks=(Track("Models", 80),)), *POKER)
    numbers = " ".join(map(words, faces)).split()
    assert all(str(number) in numbers for number in range(1, 81))
    assert not [fault for face in faces for fault in faults(face)]


def test_the_proof_reader_finds_what_it_looks_for():
    shapes = [
        Text(50, 50, 0, "Overlapping", 30),
        Text(100, 60, 0, "words", 30),
        Text(1150, 300, 0, "Outside", 30),
        Text(50, 400, 0, "Tiny", 21),
    ]
    face = Face(*TAROT, [Placed(0, 0, Strip(0, shapes))])
    assert faults(face) == [
        "'Tiny' is too small",
        "'Outside' is off the card",
        "'Overlapping' overlaps 'words'",
    ]
    assert "Rifle" in missing(SCOUT, [face])


WORDS = [
    "a",
    "Rifle",
    "Lethal 5+",
    "<b>&</b>",
    "Éclat",
    "李小龍",
    "Дракон",
    "תנין",
    "\n",
    "  ",
    "W" * 45,
    SENTENCE,
]
FIGURES = ["", "3", "4+", "2D6+10", '12"/24"', "As the user, or 10 against walls"]
LABELS = ["M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "APL", "Move", "Unit strength", "Special"]


def odd_card(seed):
    chance = Random(seed)

    def few(make, most):
        return tuple(make() for _ in range(chance.choice((0, 1, chance.randint(0, most)))))

    def text(most=4):
        return " ".join(few(lambda: chance.choice(WORDS), most))

    def line():
        return tuple(
            Stat(label, chance.choice(FIGURES)) for label in chance.sample(LABELS, chance.randint(0, 13))
        )

    return Card(
        title=text(8),
        subtitle=text(),
        profiles=few(lambda: StatLine(text(), line()), 6),
        weapons=few(lambda: WeaponLine(text(), "melee", line(), few(lambda: Tag(text()), 6)), 10),
        abilities=few(lambda: Tag(text(), text(80)), 8),
        reminders=few(lambda: Tag(text(), text(40)), 4),
        notes=few(text, 3),
        caveats=few(text, 1),
        tracks=few(lambda: Track(text(), chance.randint(0, 250), None, chance.randint(0, 9), text()), 3),
        keywords=few(text, 8),
        footer=text(),
        photo=chance.choice(("", "model.png")),
        text=chance.choice(("", text(80))),
    )


@pytest.mark.parametrize("size", CARD_SIZES.values(), ids=CARD_SIZES)
def test_nothing_is_ever_clipped(size, runs):
    for seed in range(runs(30, 600)):
        card = odd_card(seed)
        faces = paper_faces(card, *size, bool(seed % 2))
        found = [fault for face in (*faces, plain_back(card, *size)) for fault in faults(face)]
        assert found + missing(card, faces) == [], seed


def test_nor_on_screen_at_any_width(runs):
    for seed in range(runs(30, 600)):
        card = odd_card(seed)
        face = screen_face(card, Random(seed).randint(240, 1200), 18, 300 if seed % 2 else inf)
        assert faults(face, margin=0, smallest=12) + missing(card, [face]) == [], seed


def test_a_rule_that_the_front_cannot_finish_begins_on_the_back():
    rules = tuple(Tag(name, SENTENCE * 6 + f"So ends {name}.") for name in ("Ash", "Elm", "Oak", "Yew"))
    front, back = map(words, paper_faces(replace(SCOUT, abilities=rules), *TAROT, True))
    assert "Ash. It" in front and "Yew. It" in back
    for rule in rules:
        assert any(f"{rule.name}. {rule.text}" in face for face in (front, back))


@pytest.mark.parametrize("boxes", range(14, 42))
def test_boxes_that_run_on_make_rows_of_about_one_length(boxes):
    (face,) = paper_faces(replace(SCOUT, tracks=(Track("Models", boxes),), profiles=()), *POKER)
    rows = Counter(y for _, y, text in face.texts() if text.text.isdigit()).most_common()
    lengths = [count for y, count in rows if y > POKER[1] / 2]
    assert sum(lengths) == boxes
    assert max(lengths) - min(lengths) < len(lengths)
