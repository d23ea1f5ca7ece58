"""Brute force: every way that a real action can go, with no solver involved."""

from collections import Counter, defaultdict
from itertools import combinations_with_replacement
from math import factorial, prod

import pytest
from msgspec.structs import replace

from companion.odds.advisers import adviser
from companion.rules.games import game
from companion.rules.playing.play import run
from tests.scenes import ready

FACES = (1, 2, 3, 4, 5, 6)


def first_of(force_id):
    """A force of one, which is quick to copy."""
    force = ready(force_id)
    return replace(force, units=force.units[:1])


_last = {}


def replay(table, call, answers):
    """A walk asks several things of one position, so the last is kept."""
    asked = table, game(table.game).actions[call.action], call, list(answers.items())
    if not (_last and _last["asked"][0] is table and _last["asked"][1:] == asked[1:]):
        _last.update(asked=asked, play=run(asked[1], table, call.args, answers))
    return _last["play"]


def throws_of(play, by_band):
    """Each way that the dice being asked for can fall, with its chance. Their order does not count."""
    prompt = play.prompt
    bands = [band.faces for band in play.rolls[prompt.roll_key][1]] if by_band else []
    rest = tuple(face for face in FACES if not any(face in band for band in bands))
    kinds = [kind for kind in (*bands, rest) if kind] if bands else [(face,) for face in FACES]
    for fallen in combinations_with_replacement(kinds, prompt.dice):
        orders = factorial(prompt.dice) // prod(map(factorial, Counter(fallen).values()))
        yield "".join(str(kind[0]) for kind in fallen), orders * prod(len(kind) / 6 for kind in fallen)


def walk(table, call, answers, result, by_band=lambda key: True):
    """The chance of each `result(play)`, taking the default at every choice. A result of None goes on."""
    found = defaultdict(float)

    def visit(answers, chance):
        play = replay(table, call, answers)
        prompt = play.prompt
        if (ended := result(play)) is not None:
            found[ended] += chance
        elif prompt.kind == "faces":
            for faces, share in throws_of(play, by_band(prompt.key)):
                visit(answers | {prompt.roll_key: faces}, chance * share)
        else:
            assert prompt.default is not None, prompt
            visit(answers | {prompt.key: prompt.default}, chance)

    visit({"depth": "faces"} | answers, 1.0)
    return found


def after_rerolls(table, call, answers, roll, worth):
    """Kill Team's free re-rolls of a roll, one die at a time, for the highest array from `worth`."""
    ways = [worth(answers)]
    for offer in replay(table, call, answers).offers:
        rolled, _, die = offer.key.partition(".reroll.")
        if rolled == roll and die.isdecimal() and not offer.taken:
            taken = answers | {offer.key: True}
            play = replay(table, call, taken)
            again = ((taken | {play.prompt.roll_key: face}, share) for face, share in throws_of(play, True))
            ways.append(sum(share * after_rerolls(table, call, each, roll, worth) for each, share in again))
    return max(ways, key=lambda way: tuple(way.round(11)))


def close(chances):
    """For comparing a distribution, as a list or a mapping, to 1e-9."""
    return pytest.approx(likely(chances), abs=1e-9)


def likely(chances):
    pairs = chances.items() if hasattr(chances, "items") else enumerate(chances)
    return {result: float(chance) for result, chance in pairs if chance > 1e-13}


def figures(table, call, answers):
    """Every number of the odds that the table shows at this point of an action."""
    standing = adviser(table.game).standing(table, replay(table, call, answers))
    forecast = standing.forecast
    shown = {(s.name, n): chance for s in forecast.spreads for n, chance in enumerate(s.chances)}
    return Counter(shown | {measure.label: measure.value for measure in forecast.measures})


def check_each_die(table, call, answers, chance, until=lambda play: False):
    """Type random dice to the end. Before each, the odds must be the average of the odds after it."""
    answers, checked = {"depth": "faces"} | answers, 0
    while (play := replay(table, call, answers)).prompt and not until(play):
        prompt = play.prompt
        if prompt.kind != "faces":
            answers[prompt.key] = prompt.default
            continue
        onward = [answers | {prompt.roll_key: answers.get(prompt.roll_key, "") + str(face)} for face in FACES]
        after = [figures(table, call, each) for each in onward]
        average = {key: sum(each[key] for each in after) / 6 for key in set().union(*after)}
        assert likely(figures(table, call, answers)) == close(average), answers
        answers, checked = chance.choices(onward, (1, 1, 1, 2, 2, 3))[0], checked + 1
    return checked
