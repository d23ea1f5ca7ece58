import random
from collections import Counter

import pytest
from msgspec.structs import replace

from companion.odds.adviser import Matchup
from companion.odds.advisers import adviser
from companion.odds.ranked.blows import casualties, tolls, wounds_lost
from companion.odds.tables import grid, practice_table
from companion.rules.errors import CompanionError
from companion.rules.games import GAMES, game
from companion.rules.playing.play import call
from companion.rules.ranked.batch import Batch
from companion.rules.ranked.blows import Blows
from companion.rules.ranked.book import Amount
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.target import Target
from tests.armies import Unit, old_world, sixth
from tests.odds.walks import check_each_die, close, likely, replay, walk
from tests.scenes import ready

STRIKE, FIGHT = call("strike"), call("fight", piece="0.1")


@pytest.fixture
def striking(monkeypatch):
    """Gives a table on which STRIKE plays the real dice sequence of any blows, at three hurt models."""

    def use(blows, *others):
        def strike(play):
            Batch(play, "blows", 0, Target(Regiment(play.table, play.table.piece("1.1")))).resolve(
                blows, others
            )

        monkeypatch.setitem(game("warhammer-6").actions, STRIKE.action, strike)
        table = sixth(Unit("warriors", 10), Unit("halberdiers", 3, W=blows.wounds)).table
        table.piece("1.1").set("hurt", blows.wounds // 2)
        return table

    return use


def random_blows(chance, attacks):
    hit, armour, regeneration = (
        chance.choice((0, 3, 4, 4, 6, 8)),
        chance.choice((4, 7)),
        chance.choice((5, 7)),
    )
    return Blows(
        attacks,
        hit,
        chance.choice((2, 4, 6, 7)),
        reroll=chance.choice((0, 0, hit, 5)) if hit else 0,
        poison=chance.choice((None, None, 0, 2)) if 0 < hit <= 6 else None,
        armour=armour,
        six_armour=chance.choice((armour, 7)),
        ward=chance.choice((5, 7, 7)),
        regeneration=regeneration,
        six_regeneration=chance.choice((regeneration, 7)),
        slays=chance.random() < 0.3,
        multiple=chance.choice((Amount(1), Amount(1), Amount(2), Amount(0, 1, 3))),
        wounds=chance.choice((1, 2, 3)),
    )


def test_ten_plain_attacks_are_a_binomial():
    lost = wounds_lost([Blows(10, 3, 4, armour=5, six_armour=5)], 99)
    each = 2 / 3 * 1 / 2 * 2 / 3
    assert (lost[0], lost[1], lost[10]) == pytest.approx(
        ((1 - each) ** 10, 10 * each * (1 - each) ** 9, each**10)
    )


def test_wounds_make_casualties_a_model_at_a_time():
    # The first of three Ogres has one Wound left.
    assert list(casualties([0.1, 0.2, 0.3, 0.15, 0.25], 7, 3)) == pytest.approx([0.1, 0.65, 0.25])


def test_the_solver_matches_a_walk_through_the_real_dice(striking, runs):
    def toll(play):
        ended = play.facts["blows"].toll
        return ended and replace(ended, unsaved=0)

    chance = random.Random(9)
    for n in range(runs(20, 200)):
        blows = random_blows(chance, 1 + n % 2 if n % runs(99, 25) else 3 - runs(1, 0))
        batch = (
            [blows, replace(blows, attacks=1, hit=2)]
            if blows.attacks == 1 and blows.hit and n % 3
            else [blows]
        )
        table = striking(*batch)
        room = Regiment(table, table.piece("1.1")).wounds_left()
        walked, lost = walk(table, STRIKE, {}, toll), Counter()
        for each, share in walked.items():
            lost[each.lost] += share
        assert likely(tolls(batch, room)) == close(walked), batch
        assert likely(wounds_lost(batch, room)) == close(lost), batch


def test_the_odds_follow_each_die(striking, runs):
    chance, dice = random.Random(10), 0
    for _ in range(runs(25, 150)):
        dice += check_each_die(striking(random_blows(chance, 4)), STRIKE, {}, chance)
    assert dice > 40


def test_a_ward_die_counts_when_there_was_no_armour_to_roll(striking):
    table = striking(Blows(2, 0, 4, ward=5))
    play = replay(table, STRIKE, {"blows.wound": "44", "blows.ward": "1"})
    chances = adviser("warhammer-6").standing(table, play).forecast.spreads[0].chances
    assert likely(chances) == close({1: 1 / 3, 2: 2 / 3})


def test_half_a_count_tells_what_the_other_dice_are_not(striking):
    table = striking(Blows(2, 4, 4, poison=0))
    play = replay(table, STRIKE, {"depth": "counts", "blows.hit#2": 1})
    chances = adviser("warhammer-6").standing(table, play).forecast.spreads[0].chances
    assert likely(chances) == close({1: 4 / 5, 2: 2 / 5 * 1 / 2})


def test_three_hundred_attacks_sum_to_one_and_more_are_refused():
    blows = Blows(300, 4, 4, 4, 2, 5, 7, 6, 5, 7, True, Amount(0, 1, 3), 3)
    assert wounds_lost([blows], 900).sum() == pytest.approx(1, abs=1e-11)
    with pytest.raises(CompanionError, match="up to 300 dice, not 301"):
        wounds_lost([replace(blows, attacks=301)], 900)


ROUNDS = {
    "a charge": lambda: sixth(Unit("warriors", 2, S=4), Unit("halberdiers", 2, "musician")),
    "a roll-off": lambda: sixth(Unit("warriors", 1, I=3), Unit("halberdiers", 2)),
    "Regeneration and Unstable": lambda: old_world(
        Unit("skeleton-warriors", 1, Ld=7), Unit("state-troops", 2, I=2)
    ),
    "rolled Stomps": lambda: old_world(
        Unit("crypt-horrors", 1, A=1, rules=["Stomp Attacks (D3)"], without=["Stomp Attacks (1)"]),
        Unit("state-troops", 3, A=0, rules=["Immune to Psychology"]),
    ),
    "a Fear test": lambda: old_world(Unit("skeleton-warriors", 2, A=0), Unit("state-troops", 1, S=5)),
    "a charge with the Cry of War": lambda: sixth(
        Unit("warriors", 1, WS=3, rules=["Cry of War"]), Unit("halberdiers", 1)
    ),
    "a charge with Black Lotus": lambda: sixth(
        Unit("warriors", 1, S=4, rules=["Black Lotus"]), Unit("captain", A=2)
    ),
    "a charge with First Charge": lambda: old_world(
        Unit("crypt-ghouls", 1, A=2, rules=["First Charge"], without=["Poisoned Attacks"]),
        Unit("state-troops", 20, A=0, without=["Massed Infantry"]),
    ),
    "a challenge": lambda: sixth(Unit("noble", A=2, S=6), Unit("halberdiers", 4, "champion", A=0)),
    "Infested": lambda: old_world(
        Unit("skeleton-warriors", 1, I=1, rules=["Infested"]), Unit("state-troops", 1, Ld=10)
    ),
}


def how_it_ended(play):
    """Once the result is known: the winner, and the chance that the loser is gone or breaks."""
    if "nerve" in play.facts:
        loser, test = play.facts["nerve"]
        totals = [a + b for a in range(1, 7) for b in range(1, 7)]
        return 1 - int(loser[0]), sum(game(play.table.game).breaks(test, n) == "breaks" for n in totals) / 36
    if "round" in play.facts:
        return None
    units = [Regiment(play.table, piece) for piece in play.table.pieces()]
    if units[0].gone != units[1].gone:
        return int(units[0].gone), 1.0
    return next(((u.seat, 0.0) for u in units if u.piece.flag("won") and not u.gone), "draw")


@pytest.mark.parametrize("name", ROUNDS)
def test_a_round_matches_a_walk_through_the_real_combat(name):
    table, charged = ROUNDS[name]().table, name.startswith("a charge")
    given, walked = {"target": "1.1", "charged.0.1": charged, "challenge": name == "a challenge"}, Counter()
    first = replay(table, FIGHT, given).prompt.key
    assert first.startswith("tie.") == (name == "a roll-off")
    orders = [{first: "12"}, {first: "21"}] if name == "a roll-off" else [{}]
    for order in orders:
        walked.update(walk(table, FIGHT, given | order, how_it_ended))
    walked.pop("draw", None)
    wins = [sum(c for (winner, _), c in walked.items() if winner == n) / len(orders) for n in (0, 1)]
    breaks = [
        sum(c * share for (winner, share), c in walked.items() if winner == n) / len(orders) for n in (0, 1)
    ]
    odds, matchup = adviser(table.game), Matchup("0.1", "1.1", "melee", conditions={"charged": charged})
    forecasts = [odds.standing(table, replay(table, FIGHT, given)).forecast]
    for forecast in forecasts + [odds.forecast(table, matchup)] * (name != "a challenge"):
        assert [m.value for m in forecast.measures[:4]] == pytest.approx(
            [wins[0], breaks[0], wins[1], breaks[1]], abs=1e-9
        )
        assert not forecast.notes
    assert 0 < max(wins) < 1


def test_the_odds_follow_each_die_of_a_fear_test():
    def over(play):
        return "leadership" not in play.facts

    table = ROUNDS["a Fear test"]().table
    assert check_each_die(table, FIGHT, {"target": "1.1", "charged.0.1": False}, random.Random(1), over) == 2


@pytest.mark.parametrize(
    ("rule", "target"),
    [("Heart of Woe", Unit("halberdiers", 2)), ("Black Lotus", Unit("halberdiers", 2, W=2))],
)
def test_what_a_round_cannot_count_is_named(rule, target):
    table = sixth(Unit("warriors", 1, rules=[rule]), target).table
    forecast = adviser(table.game).forecast(table, Matchup("0.1", "1.1", "melee"))
    assert forecast.notes == (f"Left out: {rule}.",)


def test_the_odds_of_a_round_follow_each_die():
    table = sixth(Unit("warriors", 2, "champion"), Unit("halberdiers", 4)).table

    # With the last blow the figures turn to the Break test.
    def last(play):
        return len(play.records) == 1 and "wound" in play.prompt.key

    assert check_each_die(table, FIGHT, {"target": "1.1"}, random.Random(1), last) > 4


def test_the_heat_map_takes_the_deadlier_weapon_when_both_are_sure_to_lose():
    table = practice_table([ready(force) for force in GAMES["warhammer-6"].demo])
    noble, halberdiers = table.piece("0.4"), table.piece("1.1")
    for piece in table.pieces():
        if piece not in (noble, halberdiers):
            table.remove(piece)
    ((cell,),) = grid(table, 0, "melee", {}).cells
    assert cell.forecast.measures[0].value == 0
    assert cell.weapon == "Great weapon"
