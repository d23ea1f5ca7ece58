"""Mordheim's odds as the table and the Odds window show them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.odds.adviser import (
    Adviser,
    Forecast,
    Kind,
    Luck,
    Matchup,
    Measure,
    Profiles,
    Spread,
    Standing,
    left_out,
    toggle,
)
from companion.odds.chances import Floats, gather, mean
from companion.odds.mordheim.attack import Ending, Ways, endings
from companion.odds.so_far import throws
from companion.rules.mordheim import setups, states, stats
from companion.rules.mordheim.attack import SEVERITY, Attack, Progress
from companion.rules.mordheim.blows import ATTACK, PROGRESS, STEM, TARGET
from companion.rules.mordheim.states import KNOCKED_DOWN, OUT, STUNNED, state_name
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.panel import Control, Option
from companion.rules.words import tr

_from_the_start = lru_cache(maxsize=512)(endings)


def unsaved_wounds(ways: Ways[Ending]) -> Floats:
    return gather([ending.unsaved for ending in ways], list(ways.values()))


def state_chances(ways: Ways[Ending]) -> dict[str, float]:
    return {state: sum((c for ending, c in ways.items() if ending.state == state), 0.0) for state in SEVERITY}


def _forecast(attack: Attack, ways: Ways[Ending]) -> Forecast:
    chances = state_chances(ways)
    out = Measure(state_name(OUT), chances[OUT], unit=tr("out"), key="out_of_action")
    wounds = Measure(tr("Mean unsaved wounds"), mean(unsaved_wounds(ways)), False, tr("wounds"))
    down = [
        Measure(state_name(state), chances[state], key=state.replace("-", "_"))
        for state in (STUNNED, KNOCKED_DOWN)
    ]
    return Forecast(
        tr("The target afterwards"),
        (Spread(tr("Target"), tuple(chances.values())),),
        (out, *down, wounds),
        ((out.value, wounds.value), (-out.value, -wounds.value)),
        left_out(attack.left_out),
        tuple(map(state_name, SEVERITY)),
    )


class MordheimOdds(Adviser):
    def is_mutual(self, kind: Kind) -> bool:
        return False

    def weapons(self, table: Table, piece: Piece, kind: Kind) -> Sequence[Option]:
        if states.state(piece) not in states.ON_TABLE:
            return ()
        ways = stats.ways_to_fight(table, piece) if kind == "melee" else stats.missiles(table, piece)
        return [Option(way.id, way.name) for way in ways]

    def in_reach(self, piece: Piece) -> bool:
        return states.state(piece) in states.ON_TABLE

    def conditions(self, kind: Kind) -> Sequence[Control]:
        if kind == "melee":
            return [toggle("charged", tr("Charged"))]
        return [
            toggle("cover", tr("In cover")),
            toggle("long", tr("Long range")),
            toggle("moved", tr("Moved")),
        ]

    def forecast(self, table: Table, matchup: Matchup) -> Forecast:
        attacker, target = table.piece(matchup.attacker), table.piece(matchup.target)
        if matchup.kind == "melee":
            how = setups.usual_melee(table, attacker, target)
            hands = next(
                (way for way in stats.ways_to_fight(table, attacker) if way.id == matchup.weapon), how.hands
            )
            how = replace(how, charged=True, first_round=True) if matchup.has("charged") else how
            attack = setups.foreseen(table, attacker, target, replace(how, hands=hands))
        else:
            missiles = stats.missiles(table, attacker)
            arm = next((each for each in missiles if each.id == matchup.weapon), missiles[0])
            shot = setups.Shot(arm, matchup.has("cover"), matchup.has("long"), matchup.has("moved"))
            attack = setups.foreseen(table, attacker, target, shot)
        return _forecast(attack, _from_the_start(attack))

    def between_profiles(self, game_id: str, asked: Profiles) -> Forecast:
        attacker, target = ({k: str(v) for k, v in each.items()} for each in (asked.attacker, asked.target))
        attack = setups.attack_from_stats(
            attacker, target, asked.rules, asked.target_rules, asked.piercing, asked.ward
        )
        ways = endings(attack)
        spread = Spread(tr("Target"), tuple(unsaved_wounds(ways).tolist()))
        return replace(_forecast(attack, ways), across=tr("Unsaved wounds"), spreads=(spread,), names=())

    def standing(self, table: Table, play: Play) -> Standing | None:
        facts = play.facts
        attack, progress = facts.get(ATTACK), facts.get(PROGRESS)
        if not (isinstance(attack, Attack) and isinstance(progress, Progress)):
            return None
        ways = endings(attack, progress, throws(play, facts[STEM]))
        target = facts[TARGET]
        return Standing(_forecast(attack, ways), 1 - play.table.piece(target).seat, target)

    def luck(self, record: Mapping[str, Any]) -> Sequence[Luck]:
        if "attack" not in record:
            return ()
        ways = _from_the_start(msgspec.convert(record["attack"], Attack))
        return [Luck(record["seat"], mean(unsaved_wounds(ways)), record["unsaved"])]


ADVISER = MordheimOdds()
