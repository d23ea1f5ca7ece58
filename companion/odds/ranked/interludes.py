"""What is rolled around the blows of a round: Fear tests before them, vermin from a slain beast between.

The rules' own sequence is replayed with each answer that can make a difference.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from companion.odds.ranked.blows import wounds_lost
from companion.odds.so_far import FACES
from companion.odds.waiting import check
from companion.rules.playing import stored as common
from companion.rules.playing.play import Action, Play, run
from companion.rules.playing.table import Table, Value
from companion.rules.ranked import abilities, stored
from companion.rules.ranked.blows import BLOWS, Underway
from companion.rules.ranked.forecast import until_blows
from companion.rules.ranked.nerve import LEADERSHIP
from companion.rules.ranked.regiment import rules_for
from companion.rules.ranked.round import ROUND, Round
from companion.rules.showing.panel import Prompt

_Answers = Mapping[Any, Value]


def openings(table: Table, args: Mapping[str, Any], answers: _Answers) -> list[tuple[Round, float]]:
    """Each way that a combat can stand at its first blow, with its chance."""
    plays = _endings(until_blows, table, args, answers, 1.0)
    return [(round, chance) for play, chance in plays for round in rounds_in(play)]


def rounds_in(play: Play) -> tuple[Round, ...]:
    return play.facts.get(ROUND) or ()


def death_throes(round: Round, fallen: str) -> Iterator[tuple[Round, list[int], float]]:
    """Each way that they can go, with the Wounds that each seat loses to them, and its chance."""

    def throes(play: Play) -> None:
        twin = round.copy()
        twin.table, play.facts[ROUND] = play.table, (twin,)
        abilities.death_throes(play, twin[fallen])

    for play, chance in _endings(throes, round.table, {}, {common.DEPTH: "damage"}, 1.0):
        yield rounds_in(play)[0], losses_in(play), chance


def losses_in(play: Play) -> list[int]:
    """The Wounds that each seat has lost so far."""
    return [sum(r["caused"] for r in play.records if "blows" in r and r["seat"] != n) for n in (0, 1)]


def _endings(
    action: Action, table: Table, args: Mapping[str, Any], answers: _Answers, chance: float
) -> Iterator[tuple[Play, float]]:
    """It also ends at a question that only the table can answer."""
    check()
    play = run(action, table, args, answers)
    onward = _replies(play, play.prompt) if play.prompt else []
    if not onward:
        yield play, chance
    for reply, share in onward:
        yield from _endings(action, table, args, {**answers, **reply}, chance * share)


def _replies(play: Play, prompt: Prompt) -> list[tuple[_Answers, float]]:
    batch = play.facts.get(BLOWS)
    if isinstance(batch, Underway) and not batch.toll:
        lost = enumerate(wounds_lost(batch.blows, batch.room).tolist())
        return [
            ({stored.LOST.of(batch.key): n, stored.BACK.of(batch.key): 0}, share)
            for n, share in lost
            if share
        ]
    if prompt.kind != "faces":
        return []
    typed = tuple(play.rolls[prompt.roll_key][0].faces)
    rolls = [(*typed, *rest) for rest in product(FACES, repeat=prompt.dice - len(typed))]
    if test := play.facts.get(LEADERSHIP):
        needed, throw = test
        # A rule may care by how much its own test is failed.
        by = ".test" in prompt.roll_key
        totals, passes = map(throw.total, rolls), rules_for(play.table).passes
        failed = [0 if passes(total, needed) else total if by else 1 for total in totals]
        rolls = [rolls[failed.index(each)] for each in failed]
    return [
        ({prompt.roll_key: "".join(map(str, roll))}, n / len(rolls)) for roll, n in Counter(rolls).items()
    ]
