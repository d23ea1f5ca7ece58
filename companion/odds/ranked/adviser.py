"""The odds of the two games of ranked regiments, as the table and the Odds window show them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np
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
from companion.odds.chances import Floats, certain, mean
from companion.odds.ranked.blows import casualties, tolls, wounds_lost
from companion.odds.ranked.interludes import losses_in, openings, rounds_in
from companion.odds.ranked.result import break_chances
from companion.odds.ranked.round import Rolling, play_out
from companion.odds.so_far import UNTHROWN, throws
from companion.rules.errors import CompanionError
from companion.rules.games import game as rules_of
from companion.rules.playing.derived import printed
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.ranked import forecast as staging
from companion.rules.ranked import stored
from companion.rules.ranked.blows import BLOWS, Blows, Underway
from companion.rules.ranked.nerve import LEADERSHIP, NERVE
from companion.rules.ranked.regiment import rules_for
from companion.rules.ranked.result import outcome_name
from companion.rules.ranked.round import Round
from companion.rules.ranked.ruleset import Nerve, Throw
from companion.rules.ranked.unapplied import bearing
from companion.rules.showing.panel import Control, Option
from companion.rules.words import tr

_NEVER_RUNS_OUT = 10_000  # models


def _of_batch(lost: Floats, room: int, each: int, unknown: Iterable[str] = ()) -> Forecast:
    dead = casualties(lost, room, each)
    slain = Measure(tr("Mean models slain"), mean(dead), False, tr("slain"))
    wounds = Measure(tr("Mean Wounds lost"), mean(lost), False, tr("Wounds"))
    wiped = Measure(tr("All slain"), float(lost[room:].sum()), unit=tr("kill"))
    # Where models have several Wounds, the lines give the casualties.
    firsts = range((room - 1) % each + 1, min(room, len(lost)), each) if each > 1 else ()
    marks = [(at, tr("{n} slain", n=n)) for n, at in enumerate(firsts, 1)]
    marks += [(room, tr("all slain") if room > each else tr("slain"))] * (room < len(lost))
    return Forecast(
        tr("Wounds lost"),
        (Spread(tr("Target"), tuple(lost.tolist()), tuple(marks)),),
        (slain, wounds, Measure(tr("Any slain"), float(dead[1:].sum())), wiped),
        ((wounds.value,), (-wounds.value,)),
        left_out(unknown),
    )


def _of_round(
    starts: Sequence[tuple[Round, float]],
    seat: int,
    so_far: Sequence[int] = (0, 0),
    rolling: Rolling | None = None,
) -> Forecast:
    round, played = starts[0][0], play_out(starts, rolling)
    enemy, odds = 1 - seat, played.results
    own, theirs = (np.pad(played.lost[n], (so_far[n], 0)) for n in (seat, enemy))
    edge = odds.wins[seat] - odds.wins[enemy], odds.broken[enemy] - odds.broken[seat], mean(theirs)
    game, middling = rules_for(round.table), Nerve(printed(7), 3)
    can_fall_back = any(game.breaks(middling, total) == "falls-back" for total in range(2, 13))
    standard = (tr("Assumes that a Battle Standard is in range."),) * odds.rerolls
    return Forecast(
        tr("Wounds lost"),
        (Spread(tr("Target"), tuple(theirs.tolist())), Spread(tr("Attacker"), tuple(own.tolist()))),
        (
            Measure(tr("Attacker wins the round"), odds.wins[seat], unit=tr("win")),
            Measure(tr("Target breaks or dies"), odds.broken[enemy], unit=tr("break")),
            Measure(tr("Target wins the round"), odds.wins[enemy]),
            Measure(tr("Attacker breaks or dies"), odds.broken[seat]),
            *[Measure(tr("Target falls back"), odds.falls_back[enemy])] * can_fall_back,
            Measure(tr("Mean Wounds dealt"), mean(theirs), False),
        ),
        (edge, tuple(-each for each in edge)),
        (*_not_played(round), *standard),
    )


def _not_played(round: Round) -> tuple[str, ...]:
    alive = [unit for leader in round.company for unit in round.party(leader)]
    tags = [tag for unit in alive for tag in unit.troop.unknown]
    tags += [tag for unit in alive for part in ("", *unit.troop.mounts) for tag in unit.weapon(part).unknown]
    found = sorted(
        (each for side in (False, True) for each in bearing(tags, side, False)), key=lambda each: each[0]
    )
    return left_out([*(tag.name for _, tag in found), *round.unplayed()])


def _of_break_test(play: Play, unit: Piece, test: Nerve) -> Forecast:
    rolls = throws(play, f"break.{unit.id}")
    game = rules_for(play.table)
    test = replace(test, throw=Throw(test.throw.keep)) if ".again" in rolls else test
    chances = break_chances(game, test, thrown=rolls.get(".again") or rolls.get("", UNTHROWN))
    possible = dict.fromkeys(game.breaks(test, total) for total in range(2, 13))
    measures = [Measure(outcome_name(each), chances.get(each, 0.0)) for each in reversed(possible)]
    breaks = chances.get("breaks", 0.0)
    return Forecast(
        tr("Break test"),
        (Spread(tr("Target"), tuple(chances.get(each, 0.0) for each in possible)),),
        (replace(measures[0], unit=measures[0].label.lower()), *measures[1:]),
        ((breaks,), (-breaks,)),
        names=tuple(map(outcome_name, possible)),
    )


class RankedOdds(Adviser):
    def weapons(self, table: Table, piece: Piece, kind: Kind) -> Sequence[Option]:
        return staging.weapons_of(table, piece, kind)

    def conditions(self, kind: Kind) -> Sequence[Control]:
        if kind == "melee":
            return [replace(toggle("charged", tr("The attacker charged")), value=True)]
        cover = Option("0", tr("None")), Option("1", tr("-1 to hit")), Option("2", tr("-2 to hit"))
        return [
            toggle("long", tr("Long range")),
            toggle("moved", tr("Moved")),
            Control("select", "cover", tr("Cover"), "0", cover),
        ]

    def forecast(self, table: Table, matchup: Matchup) -> Forecast:
        attacker, target, given = (
            table.piece(matchup.attacker),
            table.piece(matchup.target),
            matchup.conditions,
        )
        if matchup.kind == "ranged":
            how = matchup.has("long"), matchup.has("moved"), int(str(given.get("cover", 0)))
            batch, room, unknown = staging.volley_between(table, attacker, target, matchup.weapon, *how)
            if batch:
                return _of_batch(wounds_lost(batch, room), room, batch[0].wounds, unknown)
        else:
            charged = bool(given.get("charged", True))
            combat = staging.combat_between(table, attacker, target, matchup.weapon, matchup.reply, charged)
            if starts := openings(*combat):
                return _of_round(starts, attacker.seat)
        raise CompanionError(tr("{unit} cannot make this attack.", unit=attacker.name))

    def between_profiles(self, game_id: str, asked: Profiles) -> Forecast:
        blows = staging.blows_from_stats(
            game_id, asked.attacker, asked.target, asked.rules, asked.target_rules, asked.piercing, asked.ward
        )
        room = _NEVER_RUNS_OUT * blows.wounds
        lost = wounds_lost([blows], room)
        tags = map(rules_of(game_id).recognise, (*asked.rules, *asked.target_rules))
        forecast = _of_batch(lost, room, blows.wounds, (tag.name for tag in tags if tag and not tag.applied))
        dead = Spread("casualties", tuple(casualties(lost, room, blows.wounds).tolist()))
        return replace(forecast, spreads=(*forecast.spreads, dead), measures=forecast.measures[:-1])

    def standing(self, table: Table, play: Play) -> Standing | None:
        batch, rounds = play.facts.get(BLOWS), rounds_in(play)
        if NERVE in play.facts:
            unit_id, test = play.facts[NERVE]
            unit = play.table.piece(unit_id)
            return Standing(_of_break_test(play, unit, test), 1 - unit.seat, unit_id)
        if rounds and LEADERSHIP in play.facts and not play.records:
            return self._in_round(play, openings(table, play.args, play.answers))
        if not isinstance(batch, Underway):
            return self._in_round(play, [(rounds[0], 1.0)]) if rounds else None
        so_far = throws(play, f"{batch.key}.")
        strike, aimed, _ = batch.key.partition(">")
        unknown = list(batch.left_out)
        if rounds and aimed and not play.answers.get(stored.SPLIT.of(strike)):
            # A round that is too large still has the odds of these blows.
            with suppress(CompanionError):
                rolling = Rolling(batch.target_id, tolls(batch.blows, batch.room, so_far))
                return self._in_round(play, [(rounds[0], 1.0)], rolling)
        if rounds:
            unknown.append(tr("the rest of the round"))
        lost = certain(batch.toll.lost, 0) if batch.toll else wounds_lost(batch.blows, batch.room, so_far)
        return Standing(
            _of_batch(lost, batch.room, batch.blows[0].wounds, unknown), batch.seat, batch.target_id
        )

    def _in_round(
        self, play: Play, starts: Sequence[tuple[Round, float]], rolling: Rolling | None = None
    ) -> Standing:
        seat = play.piece.seat
        forecast = _of_round(starts, seat, losses_in(play), rolling)
        return Standing(forecast, seat, str(play.answers.get(stored.TARGET, "")))

    def luck(self, record: Mapping[str, Any]) -> Sequence[Luck]:
        if "blows" not in record:
            return ()
        lost = wounds_lost(msgspec.convert(record["blows"], tuple[Blows, ...]), record["room"])
        return [Luck(record["seat"], mean(lost), record["caused"])]


ADVISER = RankedOdds()
