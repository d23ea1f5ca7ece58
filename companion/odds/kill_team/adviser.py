"""Kill Team's odds as the table and the Odds window show them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from companion.odds.adviser import Adviser, Forecast, Kind, Luck, Matchup, Standing, toggle
from companion.odds.chances import Floats, certain, mean
from companion.odds.kill_team import forecasts, staging
from companion.odds.kill_team.exchange import Stance
from companion.odds.kill_team.fight import BEST_PLAY, FightOdds, fight, fight_on
from companion.odds.kill_team.rolls import Dice, attack_grades
from companion.odds.kill_team.shoot import save_grades, shoot
from companion.odds.rerolls import Roll
from companion.odds.so_far import FACES, throws
from companion.rules.effects.firing import offer_key
from companion.rules.errors import CompanionError
from companion.rules.kill_team import arms
from companion.rules.kill_team.dice import Pool, Rerolls
from companion.rules.kill_team.facts import ODDS, Fight, Rolling, Shot, Underway
from companion.rules.kill_team.operative import starting_wounds, wounds
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.panel import Control, Option
from companion.rules.words import tr

_STANCES = ("stance", "their.stance")


@lru_cache(maxsize=512)
def _shot(shot: Shot) -> Floats:
    return shoot(shot.attack, shot.defence)


@lru_cache(maxsize=512)
def _fought(setup: Fight, stances: tuple[Stance, Stance] = BEST_PLAY) -> FightOdds:
    return fight(setup.sides, setup.first, stances)


def _dice(play: Play, rolling: Rolling, grades: tuple[int, ...], rights: bool = True) -> Dice:
    """A roll that the sequence has moved on from stays as it is, and re-rolls are weighed against that."""
    left = rolling.left if rights and rolling.pool is None and not rolling.counted else Rerolls()
    dice = list(zip(rolling.faces, rolling.rerolled, strict=True))
    showing, final = (tuple(sorted(f for f, again in dice if f and again == was)) for was in (False, True))
    to_roll, possible = dice.count((None, False)), FACES
    if to_roll and play.prompt and play.prompt.kind == "count" and play.prompt.roll_key:
        counted = throws(play, play.prompt.roll_key)[""]
        if counted.possible != FACES:
            showing, possible, left = counted.faces, counted.possible, Rerolls()
            to_roll = len(dice) - len(showing)
    singles = len(dice) if left.relentless else left.single
    nameable = ((rolling.named,) if rolling.named else FACES) * left.ceaseless
    roll = Roll(grades, to_roll, singles, nameable, showing, final, dice.count((None, True)), possible)
    return Dice(rolling.kept, roll)


def _shot_so_far(play: Play, shot: Shot, now: Underway) -> Floats:
    if now.dealt:
        return certain(now.dealt[0], shot.defence.wounds)
    if not now.rolls:
        return _shot(shot)
    attack, *defence = now.rolls
    hits = _dice(play, attack, attack_grades(shot.attack)) if attack.pool is None else attack.pool
    saves = _dice(play, defence[0], save_grades(shot.defence)) if defence else None
    return shoot(shot.attack, shot.defence, hits, saves)


def _fight_so_far(play: Play, setup: Fight, now: Underway) -> FightOdds:
    sides = setup.sides
    if now.dealt:
        left = [
            certain(side.wounds - lost, side.wounds)
            for side, lost in zip(sides, now.dealt[::-1], strict=True)
        ]
        return FightOdds((left[0], left[1]))
    if now.hands:
        early = (now.first_block and now.turn == 0, now.first_block and now.turn == 1)
        return fight_on(sides, now.hands, setup.first if now.first_block else now.turn, early=early)
    if not now.rolls:
        return _fought(setup)
    # While one side re-rolls, the other's dice stay as they were when that re-roll was weighed.
    in_the_air = [(None, True) in zip(each.faces, each.rerolled, strict=True) for each in now.rolls]
    so_far: list[Dice | Pool | None] = [None, None]
    for n, rolling in enumerate(now.rolls):
        so_far[n] = _dice(play, rolling, attack_grades(sides[n].attack), in_the_air[n] or not any(in_the_air))
    return fight(sides, setup.first, so_far=so_far)


def _steps(now: Underway) -> int:
    """The dice that have been thrown, and those that have been spent since."""
    dice = (die for rolling in now.rolls for die in zip(rolling.faces, rolling.rerolled, strict=True))
    landed = sum(die != (None, False) for die in dice)
    if not now.hands:
        return landed
    return landed + sum(each.pool.size for each in now.rolls if each.pool) - sum(h.dice for h in now.hands)


def _with_optional(forecast: Forecast, names: Sequence[str]) -> Forecast:
    return replace(forecast, optional=tuple(dict.fromkeys(names)))


class KillTeamOdds(Adviser):
    def kind_name(self, kind: Kind) -> str:
        return tr("Shoot") if kind == "ranged" else tr("Fight")

    def weapons(self, table: Table, piece: Piece, kind: Kind) -> Sequence[Option]:
        if not wounds(piece):
            return ()
        rare = tr("limited")
        found = [
            Option(
                w.id,
                w.name,
                rare * (w not in piece.unit.weapons or bool(arms.why_not_weapon(table, piece, w))),
            )
            for w in arms.weapons_of(table, piece, kind)
        ]
        moment = arms.arming(table, piece, "shooting" if kind == "ranged" else "fighting")
        granted = [
            Option(offer_key(held, now), w.name, rare) for held, now, w in arms.offered_weapons(moment, kind)
        ]
        # With no weapon of its own, the action takes up a granted one.
        return found + granted if any(w.kind == kind for w in piece.unit.weapons) else granted + found

    def conditions(self, kind: Kind) -> Sequence[Control]:
        if kind == "ranged":
            return [toggle("cover", tr("In cover")), toggle("obscured", tr("Obscured"))]
        stances = (
            Option("best", tr("Best play")),
            Option("damage", tr("All-out damage")),
            Option("survival", tr("Survival")),
        )
        hint = tr(
            "Best play makes the most of the chance to incapacitate, less the chance to be incapacitated."
        )
        labels = tr("Attacker's stance"), tr("Target's stance")
        return [
            Control("select", key, label, "best", stances, hint=hint)
            for key, label in zip(_STANCES, labels, strict=True)
        ]

    def extras(self, table: Table, matchup: Matchup) -> Sequence[Control]:
        play = staging.stage(table, replace(matchup, conditions={}))
        controls = (control for section in play.sections for control in section.controls)
        asked = [(int(c.key.startswith("their.")), c.label, c.key) for c in controls if "ask." in c.key]
        asked += [(n, h.name, f"{staging.PLOY}{n}.{h.id}") for n, h in staging.lasting(table, matchup)]
        asked += [(n, held.name, key) for n, held, key in staging.unused(play)]
        asked.sort(key=lambda each: each[0])
        return [toggle(key, tr("Target: {rule}", rule=name) if n else name) for n, name, key in asked]

    def forecast(self, table: Table, matchup: Matchup) -> Forecast:
        play = staging.stage(table, matchup)
        pieces = table.piece(matchup.attacker), table.piece(matchup.target)
        now = play.facts.get(ODDS)
        if not isinstance(now, Underway):
            if wounds(play.table.piece(matchup.target)):
                raise CompanionError(tr("A rule needs a die of its own before this attack."))
            return forecasts.before_the_dice(
                matchup.kind, [(wounds(p), starting_wounds(p.unit)) for p in pieces]
            )
        setup, optional = now.setup, []
        # Whatever forbids re-rolls comes last, so that it forbids the bought ones too.
        for n, held, key in sorted(
            staging.unused(play), key=lambda each: "no-rerolls" in staging.rights_of(each[1])
        ):
            if matchup.has(key):
                setup = staging.with_rule(setup, n, staging.rights_of(held))
            else:
                optional.append(held.name)
        if isinstance(setup, Shot):
            return _with_optional(forecasts.of_shot(setup, _shot(setup), wounds(pieces[1])), optional)
        stances = cast(tuple[Stance, Stance], tuple(matchup.conditions.get(key, "best") for key in _STANCES))
        return _with_optional(
            forecasts.of_fight(setup, _fought(setup, stances), list(map(wounds, pieces))), optional
        )

    def standing(self, table: Table, play: Play) -> Standing | None:
        now = play.facts.get(ODDS)
        if not isinstance(now, Underway):
            return None
        setup, pieces = now.setup, [table.piece(each) for each in now.pieces]
        outlooks = ("", "")
        if isinstance(setup, Shot):
            forecast = forecasts.of_shot(setup, _shot_so_far(play, setup, now), wounds(pieces[1]))
        else:
            odds = _fight_so_far(play, setup, now)
            forecast = forecasts.of_fight(setup, odds, list(map(wounds, pieces)))
            outlooks = forecasts.outlooks(odds) if now.hands else outlooks
        if not now.dealt:
            offered = {offer.label for offer in play.offers if not offer.why_not}
            names = [
                held.name
                for _, held, _ in staging.unused(play)
                if not now.hands or held.name in offered or staging.bears_on_strikes(held)
            ]
            forecast = _with_optional(forecast, names)
        return Standing(forecast, pieces[0].seat, pieces[1].id, outlooks, _steps(now), bool(now.hands))

    def luck(self, record: Mapping[str, Any]) -> Sequence[Luck]:
        if record.get("kind") == "shot":
            return [
                Luck(record["seat"], mean(_shot(msgspec.convert(record["setup"], Shot))), record["dealt"][0])
            ]
        if record.get("kind") != "fight":
            return ()
        odds = _fought(msgspec.convert(record["setup"], Fight))
        return [Luck(record["seat"] ^ n, odds.mean_loss(1 - n), record["dealt"][n]) for n in (0, 1)]


ADVISER = KillTeamOdds()
