"""Sealing, looking, revealing and settling, in a game that has no secrets of its own."""

import re
from contextlib import closing

import pytest
from msgspec.structs import replace

from companion.battle import envelope
from companion.battle.report import clock_time
from companion.battle.seals import binding, seal_summary, settled
from companion.battle.start import open_battle
from companion.rules.errors import CompanionError
from companion.rules.playing.secrets import Field, Form, Secret, too_many
from tests import duel as duelling
from tests.hand_overs import Look, settle_both
from tests.secrecy import Twins, assert_unreadable, without_hidden

SEALED_AT = 1_800_000_000.0


@pytest.fixture(autouse=True)
def quick_pins(monkeypatch):
    """The envelope's own tests pay for the real thing."""
    monkeypatch.setattr(envelope, "_ARGON_MEMORY", 64 * 1024)


def ambushers():
    force = duelling.force()
    first, second, third = force.units
    return replace(force, units=(first, replace(second, name="Lurker", hidden=True), third))


def later(scene, minutes):
    now = SEALED_AT + 60 * minutes
    scene.battle.clock = lambda: now
    return clock_time(now)


@pytest.fixture
def sealed(duel, tmp_path):
    """Ann has sealed two notes under the PIN 1234."""
    with closing(duel(tmp_path / "evening.battle")) as scene:
        scene.code = (
            Look(scene, 0, "1234").add("note", text="the old well").add("note", text="the tower").seal().code
        )
        yield scene


def test_a_seal_gives_a_code_that_the_log_repeats(sealed):
    assert re.fullmatch(r"[0-9A-Z]{4}-[0-9A-Z]{4}", sealed.code)
    assert sealed.log[-1] == f"Ann seals Deployment: seal {sealed.code}."
    assert seal_summary(sealed.battle, 0) == f"Deployment at {clock_time(SEALED_AT)}: seal {sealed.code}"


def test_the_same_secret_sealed_twice_has_no_hash_in_common_so_guesses_cannot_be_tried(duel):
    hashes = []
    for scene in (duel(), duel()):
        Look(scene, 0).add("note", text="the well").seal()
        made = binding(scene.battle, 0)[0].hashes
        hashes += [made[at : at + 16] for at in range(0, len(made), 16)]
    assert len(set(hashes)) == 2 * 32


def test_a_reveal_opens_one_slot_alone_and_is_checked(sealed, tmp_path):
    later(sealed, 30)
    (shown,) = Look(sealed, 0, "1234").reveal("note").shown
    assert (shown.summary, shown.verified) == ("Note: the old well", True)
    assert shown.check == f"Checked: unchanged since {clock_time(SEALED_AT)} (seal {sealed.code})."
    assert sealed.log[-2:] == ["Ann reveals: Note: the old well.", shown.check]
    assert [secret.data["text"] for secret in Look(sealed, 0, "1234").opened.held] == ["the tower"]
    assert_unreadable(sealed.battle, tmp_path, "the tower")
    with pytest.raises(AssertionError, match="is readable"):
        assert_unreadable(sealed.battle, tmp_path, "the old well")


def test_a_wrong_pin_is_logged_and_changes_nothing_else(sealed):
    before = ([*sealed.log, "A wrong PIN was tried on Ann's envelope."], sealed.battle.file.envelope(0))
    with pytest.raises(CompanionError, match="not the PIN"):
        Look(sealed, 0, "4321")
    assert (sealed.log, sealed.battle.file.envelope(0)) == before


def test_nobody_can_look_unnoticed(duel):
    scene = duel()
    Look(scene, 1)
    assert scene.log == ["Bo's envelope is opened in private."]


def test_choosing_a_pin_leaves_no_trace_of_the_unlocked_envelope_on_the_disk(duel, tmp_path):
    with closing(duel(tmp_path / "evening.battle", ambushers())) as scene:
        body = scene.battle.file.envelope(0)[54:][:32]

        def on_disk():
            return any(body in path.read_bytes() for path in tmp_path.glob("evening.*"))

        assert on_disk()
        Look(scene, 0, "1234").leave()
        assert not on_disk()


def test_a_sealed_secret_cannot_be_changed_or_removed_by_one_player(sealed):
    look = Look(sealed, 0, "1234")
    for change in (lambda: look.edit("note", text="the gate"), lambda: look.remove("note")):
        with pytest.raises(CompanionError, match="takes both players"):
            change()


def test_a_change_by_consent_is_logged_and_only_the_changed_slots_reveal_says_so(sealed):
    changed_at = later(sealed, 10)
    code = Look(sealed, 0, "1234", amending=True).edit("note", text="the gate").leave().code
    assert sealed.log[-2:] == [
        "Both players agree that Ann may change sealed secrets.",
        f"Ann seals again: seal {code}.",
    ]
    later(sealed, 20)
    changed, untouched = Look(sealed, 0, "1234").reveal("note", "note-2").shown
    assert changed.check == f"Checked: changed with both players' consent at {changed_at} (seal {code})."
    assert untouched.check == f"Checked: unchanged since {clock_time(SEALED_AT)} (seal {sealed.code})."


def test_a_crash_in_the_middle_of_a_change_leaves_the_old_seal_whole(sealed):
    Look(sealed, 0, "1234", amending=True).edit("note", text="the gate")
    (shown,) = Look(sealed, 0, "1234").reveal("note").shown
    assert (shown.summary, shown.verified) == ("Note: the old well", True)


def test_an_envelope_rewritten_outside_the_app_fails_its_check(duel):
    scene = duel()
    Look(scene, 0).add("note", text="the well").seal()
    contents, _ = envelope.unlock(scene.battle.file.envelope(0))
    (slot,) = contents.slots
    forged = slot.holding(replace(slot.secret, data={"text": "the gate"}))
    scene.battle.reseal({0: envelope.close(replace(contents, slots=(forged,)), None)})
    (shown,) = Look(scene, 0).reveal("note").shown
    assert (shown.verified, shown.check) == (False, "Warning: this does not match what was sealed.")
    assert settle_both(scene.begin("end"))[0].lines == ["Warning: Ann's envelope does not match its seal."]


def test_a_note_added_after_the_seal_is_dated_but_not_called_checked(sealed):
    written = later(sealed, 10)
    Look(sealed, 0, "1234").add("note", text="late").leave()
    later(sealed, 20)
    (shown,) = Look(sealed, 0, "1234").reveal("note-3").shown
    assert (shown.verified, shown.check) == (False, f"It is under no seal, but unchanged since {written}.")


def test_every_exit_seals_afresh_whether_anything_was_edited_or_not(sealed):
    look = Look(sealed, 0, "1234")
    before = sealed.battle.file.envelope(0)
    look.leave()
    assert sealed.battle.file.envelope(0)[-1000:] != before[-1000:]


@pytest.mark.parametrize("way_out", ["leave", "seal", "settle", "reveal"])
def test_no_secret_outlives_the_view(sealed, way_out):
    look = Look(sealed, 0, "1234")
    assert look.opened.has_pin
    getattr(look, way_out)(*["note"] * (way_out == "reveal"))
    assert not any(isinstance(kept, envelope.Contents) for kept in vars(look.opened).values())
    assert envelope._secret.cache_info().currsize == 0
    with pytest.raises(CompanionError, match="is shut"):
        look.form("note-2")


def test_a_draft_survives_a_crash_under_its_pin(duel, tmp_path):
    scene = duel(tmp_path / "evening.battle")
    Look(scene, 0, "1234").add("note", text="half a thoug")
    scene.close()
    with closing(open_battle(tmp_path / "evening.battle")) as battle:
        assert_unreadable(battle, tmp_path, "half a thoug")
        assert Look(battle, 0, "1234").form("note").summary == "Note: half a thoug"


def test_a_hidden_model_leaves_no_gap_and_arrives_with_the_next_number(duel):
    scene = duel(force=ambushers())
    assert [piece.name for piece in scene.table.pieces(0)] == ["Duellist #1", "Duellist #2"]
    Look(scene, 0).edit("Lurker", text="the hay").seal()
    Look(scene, 0).reveal("Lurker")
    assert (scene["0.3"].name, scene["0.3"].count("wounds")) == ("Lurker #3", 10)
    assert len(scene.table.pieces(1)) == 2


def lurking_among_namesakes(duel, attached_to=""):
    force = duelling.force()
    first, second, third = (replace(unit, name="Night Goblin", nickname="") for unit in force.units)
    return duel(
        force=replace(
            force, units=(first, replace(second, name="Fanatic", hidden=True, attached_to=attached_to), third)
        )
    )


def test_a_model_that_a_list_puts_in_one_of_two_like_regiments_is_sealed_in_that_one(duel):
    scene = lurking_among_namesakes(duel, attached_to="u2")
    Look(scene, 0).seal()
    (shown,) = Look(scene, 0).reveal("Fanatic").shown
    assert (shown.summary, shown.verified) == ("Fanatic, hidden in Night Goblin #2", True)


def test_a_host_that_is_only_written_down_is_questioned_if_two_units_have_that_name(duel):
    look = Look(lurking_among_namesakes(duel), 0).edit("Fanatic", text="night goblins")
    assert look.form("Fanatic").problems == (
        "More than one unit goes by that name. Choose the one that hides it.",
    )
    form = look.edit("Fanatic", text="", host="0.1").form("Fanatic")
    assert (form.summary, form.problems) == ("Fanatic, hidden in Night Goblin #1", ())


def test_undo_stops_at_a_reveal_and_going_past_it_is_logged(duel):
    scene = duel(force=ambushers())
    Look(scene, 0).seal()
    Look(scene, 0).reveal("Lurker")
    scene.begin("next").battle.undo()
    with pytest.raises(CompanionError, match="takes both players"):
        scene.battle.undo()
    assert scene.table.find("0.3")
    scene.battle.undo(both_agree=True)
    assert not scene.table.find("0.3")
    assert scene.log[-1] == "Both players agreed to undo a reveal: the reveal of Lurker."
    look = Look(scene, 0)
    assert look.form("Lurker").status == ("Its reveal was undone, so your opponent has seen it.",)
    assert look.reveal("Lurker").shown[0].verified


def test_undo_never_restores_an_older_envelope_or_takes_back_a_seal(duel):
    scene = duel().begin("next")
    Look(scene, 0).add("note", text="the well").seal()
    before = scene.battle.file.envelope(0)
    scene.battle.undo()
    assert (scene.table.count("bout"), scene.battle.undo_label) == (1, "")
    assert scene.battle.file.envelope(0) == before
    assert Look(scene, 0).opened.is_fixed("note")


def test_after_a_forgotten_pin_the_secret_is_declared_and_the_game_goes_on(sealed):
    before = sealed.battle.file.envelope(0)
    (shown,) = Look(sealed, 0, aloud=True).add("note", text="a well, I think").reveal("note").shown
    assert not shown.verified
    assert sealed.log[-2:] == [
        "Ann declares aloud: Note: a well, I think.",
        "Unverified: the envelope stayed shut.",
    ]
    assert sealed.battle.file.envelope(0) == before
    assert sealed.begin("next").table.count("bout") == 2


def test_a_round_can_be_passed_without_the_pin(duel):
    scene = duel()
    Look(scene, 0, "1234").leave()
    assert Look(scene, 0, aloud=True).seal().code == ""
    assert scene.log[-1] == "Ann passes Deployment without a seal."
    assert Look(scene, 0, aloud=True).opened.rounds == []


def test_at_the_end_one_seat_unlocks_and_the_other_declares(sealed):
    sealed.begin("end")
    assert not settled(sealed.battle, 0)
    outcome = Look(sealed, 0, "1234").settle()
    assert [shown.summary for shown in outcome.shown] == ["Note: the old well", "Note: the tower"]
    assert outcome.lines == [f"Ann's envelope matches seal {sealed.code}."]
    assert (settled(sealed.battle, 0), settled(sealed.battle, 1)) == (True, False)
    assert Look(sealed, 1, aloud=True).settle().lines == [
        "Unverified: Bo declared without opening the envelope."
    ]
    assert settled(sealed.battle, 1)


def test_a_choice_whose_round_has_not_come_is_neither_at_hand_nor_shown_at_the_end(duel):
    scene = duel()
    look = Look(scene, 0).add("note", text="the well")
    look.opened.add(Secret("plan", "plan", "Plan", round="later"))
    assert [secret.id for secret in look.opened.at_hand] == ["note"]
    look.seal()
    assert [shown.summary for shown in settle_both(scene.begin("end"))[0].shown] == ["Note: the well"]


def test_more_choices_than_a_field_allows_are_a_problem():
    form = Form("Kit", (Field("many", "kit", most=2),))
    assert too_many(form, Secret("kit", "kit", "Kit", data={"kit": ("a", "b")})) == []
    assert too_many(form, Secret("kit", "kit", "Kit", data={"kit": ("a", "b", "c")})) == [
        "3 are chosen, and 2 is the most."
    ]


def test_nothing_new_can_be_slipped_in_at_the_end(duel):
    assert Look(duel().begin("end"), 0).opened.additions() == []


def test_a_secret_too_large_for_the_envelope_is_refused_and_the_draft_is_kept(duel):
    from random import Random

    look = Look(duel(), 0).add("note", text="the well")
    with pytest.raises(CompanionError, match="more than an envelope can hold"):
        look.edit("note", text=Random(1).randbytes(300_000).hex())
    assert look.form("note").summary == "Note: the well"


def test_a_damaged_envelope_holds_neither_player_up(duel):
    scene = duel()
    scene.battle.reseal({0: b"torn"})
    with pytest.raises(CompanionError, match="Declare its secrets aloud"):
        Look(scene, 0)
    assert Look(scene, 1).seal().code
    assert Look(scene, 0, aloud=True).add("note", text="the well").reveal("note").shown


@pytest.fixture
def twins(duel, tmp_path):
    plain = without_hidden(ambushers())
    with Twins(tmp_path, (ambushers(), plain), (plain, plain)) as made:
        yield made


def test_two_battles_that_differ_only_in_their_secrets_look_the_same(twins, themed):
    twins.apart(
        lambda scene: (
            Look(scene, 0).edit("Lurker", text="in the hay").add("note", text="<b>a feint</b>").seal()
        ),
        lambda scene: Look(scene, 0).seal(),
    )
    twins.both(lambda scene: Look(scene, 1).seal())
    assert twins.play_on(seed=1, actions=30)
    twins.compare_screens().assert_unreadable("Lurker", "in the hay", "a feint")


def test_the_test_of_secrecy_notices_a_reveal(twins):
    with pytest.raises(AssertionError, match="Lurker"):
        twins.apart(lambda scene: Look(scene, 0).reveal("Lurker"), lambda scene: Look(scene, 0).leave())


def test_the_test_of_secrecy_notices_a_tooltip_that_tells(twins, themed, monkeypatch):
    from companion.ui.secrets.cover import Cover

    build = Cover.__init__

    def telling(cover, battle, library, seat, *rest):
        build(cover, battle, library, seat, *rest)
        cover.setToolTip(f"{len(envelope.unlock(battle.file.envelope(seat))[0].slots)} secrets")

    monkeypatch.setattr(Cover, "__init__", telling)
    with pytest.raises(AssertionError, match="cover 0: widgets"):
        twins.compare_screens()
