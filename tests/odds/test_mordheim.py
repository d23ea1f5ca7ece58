import random

import pytest
from msgspec.structs import replace

from companion.odds.advisers import adviser
from companion.odds.mordheim.adviser import state_chances
from companion.odds.mordheim.attack import Ending, endings
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.mordheim.attack import Attack, Blow
from companion.rules.mordheim.blows import Blows
from companion.rules.playing.play import call
from tests.odds.walks import check_each_die, close, first_of, likely, replay, walk
from tests.scenes import Scene

STRIKE = call("strike")


@pytest.fixture
def table():
    return Scene(*(first_of(force) for force in ("skaven/eshin", "mercenaries/company"))).table


@pytest.fixture
def striking(table, monkeypatch):
    """Makes STRIKE play the real dice sequence on any attack."""

    def use(attack):
        def strike(play):
            Blows(play, "", play.table.piece("0.1"), play.table.piece("1.1"), attack, "melee").strike("Blows")

        monkeypatch.setitem(game("mordheim").actions, STRIKE.action, strike)

    return use


def random_attack(chance, dice):
    def blow(count):
        hit = chance.choice((0, 3, 4, 5, 6))
        return Blow(
            "Sword",
            count,
            hit,
            chance.choice((2, 4, 5, 6, 7)),
            chance.choice((3, 6, 7, 7)),
            follow_up=chance.choice((0, 5)) if hit == 6 else 0,
            reroll=chance.random() < 0.3,
            poison=chance.random() < 0.4,
            parryable=chance.random() < 0.8,
            column=chance.choice(("normal", "concussion", "hard-to-kill")),
            injury_bonus=chance.choice((0, 0, 1)),
            critical_on=chance.choice((5, 6, 6, 7)),
            critical_bonus=chance.choice((0, 0, 1)),
            damage=chance.choice((1, 1, 2)) if dice == (1,) else 1,
        )

    state = chance.choice(("standing", "standing", "standing", "knocked-down", "stunned"))
    return Attack(
        tuple(map(blow, dice)),
        parries=chance.randrange(3),
        critical=chance.random() < 0.8,
        ward=chance.choice((5, 7, 7)),
        wounds_left=chance.choice((0, 1, 1, 2)),
        state=state,
        finishes=state == "knocked-down" and chance.random() < 0.5,
        helmet=chance.random() < 0.5,
        helmet_on=chance.choice((3, 4)),
        no_pain=chance.random() < 0.2,
        jumps_up=chance.random() < 0.2,
    )


def test_one_plain_blow():
    # Half hit. Of those a 4 or 5 makes one Injury roll, and a 6 makes two, with +2 a third of the time.
    chances = state_chances(endings(Attack((Blow("Dagger", 1, 4, 4),))))
    two_rolls = 2 / 3 * (1 - (2 / 3) ** 2) + 1 / 3 * (1 - (1 / 3) ** 2)
    assert chances["out"] == pytest.approx(1 / 2 * (2 / 6 * 1 / 3 + 1 / 6 * two_rolls))
    assert chances["knocked-down"] == pytest.approx(1 / 2 * (2 / 6 * 1 / 3 + 1 / 6 * 2 / 3 * 1 / 9))
    assert chances["standing"] == pytest.approx(3 / 4)


def test_the_solver_matches_a_walk_through_the_real_dice(table, striking, runs):
    def ended(play):
        progress = play.facts["progress"]
        return Ending(len(progress.unsaved), progress.state) if progress.step == "done" else None

    chance = random.Random(1)
    attacks = [random_attack(chance, (1,)) for _ in range(runs(8, 40))]
    for dice in [(2,), (1, 1)] * runs(1, 4):
        # Two dice with every later roll as well would take minutes to walk.
        attack = random_attack(chance, dice)
        blows = tuple(replace(blow, save=7, reroll=False, hit=max(5, blow.hit)) for blow in attack.blows)
        attacks.append(replace(attack, blows=blows, ward=7, helmet=False, parries=1, wounds_left=2))
    for attack in attacks:
        striking(attack)
        # A walk takes the order of dice not to count, so it throws each weapon's apart.
        walked = walk(
            table,
            STRIKE,
            {"hit.0": ""},
            ended,
            lambda key, parry=attack.parries: not (parry and "hit" in key),
        )
        assert likely(endings(attack)) == close(walked), attack
        assert sum(walked.values()) == pytest.approx(1)


def test_the_odds_follow_each_die(table, striking, runs):
    chance, dice = random.Random(2), 0
    for _ in range(runs(15, 200)):
        striking(random_attack(chance, chance.choice([(1,), (3,), (2, 1)])))
        dice += check_each_die(table, STRIKE, {}, chance)
    assert dice > 30


def test_a_counted_hit_may_be_any_face_for_the_parry(table, striking):
    striking(Attack((Blow("Sword", 1, 4, 2),), parries=1, critical=False))
    play = replay(table, STRIKE, {"depth": "counts", "hit.0#1": 1})
    stands = adviser("mordheim").standing(table, play).forecast.spreads[0].chances[0]
    parried = (2 / 6 + 1 / 6 + 0) / 3
    assert stands == pytest.approx(parried + (1 - parried) / 6)


def test_too_many_dice_are_refused():
    with pytest.raises(CompanionError, match="up to 20 dice, not 21"):
        endings(Attack((Blow("Sword", 21, 4, 4),)))
