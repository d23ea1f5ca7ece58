import json
import subprocess
import sys

import pytest

from companion.cli import main


@pytest.fixture
def odds(capsys):
    def ask(*words):
        assert main(["odds", *words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return ask


def test_a_shot_gives_its_mean_its_kill_and_its_distribution(odds):
    result = odds("shoot", "4,3+,3/4", "--save", "4", "--wounds", "8")
    assert (result["mean"], result["kill"]) == pytest.approx((1140913 / 279936, 17201 / 93312))
    assert len(result["distribution"]) == 9
    assert odds("shoot", "4,3+,3/4", "--save", "4+", "--wounds", "8", "--obscured")["kill"] == pytest.approx(
        2 / 81
    )
    assert odds("shoot", "1,2+,3/0", "--save", "6", "--wounds", "3", "--cover")["kill"] == 0


def test_a_fight_takes_the_attacker_first(odds):
    result = odds("fight", "1,4+,9/9", "5", "1,2+,9/9", "5")
    assert result["defender_incapacitated"] == pytest.approx(1 / 2)
    assert result["attacker_incapacitated"] == pytest.approx(1 / 2 * 5 / 6)


def test_a_fight_names_its_assumption_when_both_re_roll(odds):
    assert "re-rolls first" in odds("fight", "2,4+,3/4,Balanced", "5", "2,4+,3/4,Ceaseless", "5")["notes"][0]


@pytest.mark.parametrize(
    ("game", "attacker", "target", "flags", "mean"),
    [
        ("warhammer-6", "WS4 S3 A10", "WS3 T3 W1 Sv5+", (), 10 * 2 / 3 / 2 * 2 / 3),
        ("warhammer-6", "WS4 S4 A10", "WS3 T3 W1 Sv5+", (), 10 * 2 / 3 * 2 / 3 * 5 / 6),
        ("old-world", "WS4 S4 A10", "WS3 T3 W1 Sv5+", (), 10 * 2 / 3 * 2 / 3 * 2 / 3),
        (
            "old-world",
            "WS7 S3 A6",
            "WS3 T3 Sv4+",
            ("--ap", "1", "--ward", "5"),
            6 * 5 / 6 / 2 * 2 / 3 * 2 / 3,
        ),
        ("warhammer-6", "WS3 S3 A6", "WS3 T3 W1", ("--rules", "Poisoned Attacks"), 6 * (1 / 6 + 1 / 6)),
        ("old-world", "WS3 S3 A6", "WS3 T3 W1", ("--rules", "Poisoned Attacks"), 6 * (5 / 36 + 1 / 6)),
        ("warhammer-6", "WS3 S3 A4", "WS3 T3 W1", ("--rules", "Hatred"), 4 * 3 / 4 / 2),
        ("warhammer-6", "WS3 S3 A1", "WS3 T3 W3 Sv2+", ("--rules", "Killing Blow"), (3 / 6 + 2 / 36) / 2),
        ("old-world", "WS3 S3 A12", "WS3 T3 W1", ("--target-rules", "Regeneration (5+)"), 12 / 4 * 2 / 3),
        ("mordheim", "WS3 S3 A1", "WS3 T3 W1", (), (2 / 6 + 2 / 6) / 2),
        ("mordheim", "WS3 S3 A1", "WS3 T3 W1 Sv4+", (), (2 / 6 / 2 + 2 / 6 * 5 / 6) / 2),
    ],
)
def test_blows_follow_each_game_s_own_charts(odds, game, attacker, target, flags, mean):
    result = odds("combat", game, attacker, target, *flags)
    assert result["mean"] == pytest.approx(mean)
    assert sum(result["distribution"]) == pytest.approx(1)


def test_mordheim_also_gives_the_three_injuries(odds):
    result = odds("combat", "mordheim", "WS3 S3 A1", "WS3 T5 W1")
    assert [result[key] for key in ("knocked_down", "stunned", "out_of_action")] == pytest.approx(
        [1 / 36] * 3
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "required"),
        (("shoot", "4,3+", "--save", "4", "--wounds", "8"), "not a weapon"),
        (("shoot", "4,3+,3/4,Sparkly", "--save", "4", "--wounds", "8"), "Sparkly"),
        (("shoot", "4,3+,3/4", "--save", "9", "--wounds", "8"), "Save is 2 to 6"),
        (("shoot", "4,3+,3/4", "--save", "4", "--wounds", "0"), "Wounds is 1 to"),
        (("shoot", "20,3+,3/4", "--save", "4", "--wounds", "8"), "up to 12 dice"),
        (("fight", "9,3+,3/4", "8", "4,3+,3/4", "8"), "up to 8 dice"),
        (("fight", "4,3+,3/4", "8"), "required"),
        (("combat", "chess", "WS4 S3 A1", "WS3 T3"), "no game called"),
        (("combat", "kill-team", "WS4 S3 A1", "WS3 T3"), "odds shoot"),
        (("combat", "old-world", "WS4 A1", "WS3 T3"), "has no S"),
        (("combat", "old-world", "WS4 S3 A1 X9", "WS3 T3"), "X9"),
        (("combat", "old-world", "WS4 S3 A5000", "WS3 T3"), "up to 300 dice"),
        (("combat", "old-world", "WS4 S3 A1", "WS3 T3", "--rules", "Sparkly"), "Sparkly"),
        (("combat", "mordheim", "WS4 S3 A1", "WS3 T3", "--rules", "Sparkly"), "Sparkly"),
    ],
)
def test_bad_input_gets_one_plain_message(capsys, words, cause):
    assert main(["odds", *words]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_it_prints_for_people_and_needs_no_qt():
    script = "import sys; from companion.cli import main; main(sys.argv[1:]); print('PySide6' in sys.modules)"
    words = "odds", "shoot", "4,3+,3/4,Hot", "--save", "4", "--wounds", "8"
    lines = subprocess.run(
        [sys.executable, "-c", script, *words], capture_output=True, text=True
    ).stdout.splitlines()
    assert lines[1].split() == ["Incapacitated", "18.43%"]
    assert lines[-2:] == ["Left out: Hot.", "False"]
