"""An attack's dice, from the roll to hit to the helmet, and what they do to the target."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from companion.rules.effects import firing
from companion.rules.effects.moment import Moment, Party
from companion.rules.effects.standing import right
from companion.rules.mordheim import attack as charts
from companion.rules.mordheim import states, stored
from companion.rules.mordheim.attack import AUTOMATIC, IMPOSSIBLE, Attack, Blow, Progress, Wound
from companion.rules.mordheim.setups import Setup
from companion.rules.mordheim.states import KNOCKED_DOWN, OUT, STANDING, STUNNED, state_name
from companion.rules.mordheim.vocabulary import moment_of
from companion.rules.playing.names import Dice, Fact
from companion.rules.playing.play import Play, faces_from
from companion.rules.playing.table import Piece
from companion.rules.showing.panel import Band, Die, Look, Option, Row
from companion.rules.words import plural, tr

_LOOKS: dict[str, Look] = {KNOCKED_DOWN: "plain", STUNNED: "hit", OUT: "critical"}


ATTACK, PROGRESS = Fact[Attack]("attack"), Fact[Progress]("progress")
STEM, TARGET = Fact[str]("key"), Fact[str]("target")


class Blows:
    """`key` keeps these dice apart from those at another target. `kind` is "melee", "ranged" or nothing."""

    def __init__(
        self,
        play: Play,
        key: str,
        attacker: Piece | None,
        target: Piece,
        attack: Attack,
        kind: str = "",
        setup: Setup | None = None,
        culprit: Piece | None = None,
    ) -> None:
        self.setup, self.culprit = setup, attacker or culprit
        self.play, self.key, self.attack, self.kind = play, key, attack, kind
        self.attacker, self.target = attacker, target
        self.seat = attacker.seat if attacker else None
        self.progress = Progress()
        self.told: list[str] = []  # the dice, for the log
        self.landed = 0  # hits, before any rule cancelled one
        self.replaced = False  # a weapon's own rule took the place of its roll to wound
        self._shared: dict[str, Row] = {}  # by label
        play.facts[ATTACK], play.facts[PROGRESS] = attack, self.progress
        play.facts[STEM], play.facts[TARGET] = key, target.id

    def strike(self, opening: str) -> None:
        """Roll it all, change the target, and say so after `opening`."""
        if charts.helpless(self.attack):
            self.play.note(tr("He is stunned, so he is put out of action without a die."))
        elif self.play.depth == "damage":
            self._by_result()
        else:
            self._hit()
            self._parry()
            self._land()
            self._wound()
            self._critical()
            self._save()
            self._injure()
        self._apply(opening)

    def injure(self, opening: str) -> None:
        """From unsaved wounds onwards."""
        blow = self.attack.blows[0]
        self.progress.unsaved = [Wound(blow.column, blow.injury_bonus)] * blow.dice
        self._injure()
        self._apply(opening)

    def _roll(
        self,
        key: Dice,
        label: str,
        dice: int,
        bands: Sequence[Band],
        detail: str,
        own: bool = True,
        into: Row | None = None,
    ) -> Row:
        seat = self.seat if own else self.target.seat
        row = self.play.roll(key, label, dice, bands, seat=seat, detail=detail, into=into)
        shown = [f"{t.value} {t.label}" for t in row.tallies] or [" ".join(map(str, row.faces))]
        self.told.append(f"{label.lower()} {', '.join(shown)}")
        return row

    def _weapon_roll(
        self, step: str, label: str, n: int, dice: int, bands: Sequence[Band], score: int, later: int = 0
    ) -> tuple[Row, Row]:
        """One weapon's dice, and the row that shows them.

        Two weapons are thrown together, so their faces share a row, with room for the `later` dice.
        """
        key, blows, own = (
            stored.WEAPON_ROLLS[step].of(self.key, n),
            self.attack.blows,
            not step.endswith(("save", "ward")),
        )
        if len(blows) == 1:
            row = self._roll(key, label, dice, bands, f"{score}+", own)
            return row, row
        named = tr("{roll}, {weapon}", roll=label, weapon=blows[n].weapon)
        if self.play.depth != "faces":
            row = self._roll(key, named, dice, bands, f"{score}+", own)
            return row, row
        if label not in self._shared:
            self._shared[label] = self.play.row(label, self.seat if own else self.target.seat)
        shared = self._shared[label]
        shared.detail = ", ".join(dict.fromkeys(filter(None, (shared.detail, f"{score}+"))))
        shared.summary, first = "", len(shared.dice)
        try:
            return self._roll(key, named, dice, bands, "", own, shared), shared
        finally:
            for die in shared.dice[first:]:
                die.caption = blows[n].weapon
            if self.play.prompt:
                shared.dice += [Die(None, "empty", blows[-1].weapon) for _ in range(later)]

    def _hit(self) -> None:
        blows = self.attack.blows
        hits = [[AUTOMATIC] * blow.dice if blow.hit == AUTOMATIC else [] for blow in blows]
        thrown = [blow.dice if AUTOMATIC < blow.hit < IMPOSSIBLE else 0 for blow in blows]
        self._throw("hit", tr("To hit"), thrown, hits)
        misses = [
            thrown[n] - len(hits[n]) if blow.reroll and thrown[n] else 0 for n, blow in enumerate(blows)
        ]
        cursed = [len(hits[n]) * bool(thrown[n] and self._has(n, "reroll-hits")) for n in range(len(blows))]
        hits = [[] if again else faces for faces, again in zip(hits, cursed, strict=True)]
        self._throw("rehit", tr("Re-roll misses"), misses, hits)
        self._throw("unhit", tr("Re-roll hits"), cursed, hits)
        for n, blow in enumerate(blows):
            if blow.follow_up and hits[n]:
                band = Band(tr("hits"), faces_from(blow.follow_up))
                row = self._roll(
                    stored.LONG_SHOT.of(self.key, n),
                    tr("Long shot"),
                    len(hits[n]),
                    [band],
                    f"{blow.follow_up}+",
                )
                del hits[n][row.at_least(blow.follow_up) :]
                row.summary = _hit_count(row)
        self.progress.hits = hits

    def _throw(self, step: str, label: str, dice: list[int], hits: list[list[int]]) -> None:
        """Roll so many dice for each weapon, and add those that hit to `hits`."""
        play, blows, key = self.play, self.attack.blows, stored.THROWN_TOGETHER.of(self.key, step)
        thrown = [n for n, count in enumerate(dice) if count]
        apart = any(stored.WEAPON_ROLLS[step].of(self.key, n) in play.answers for n in thrown)
        if len(thrown) > 1 and not apart and (play.depth == "faces" or key in play.answers):
            rolled = self._together(key, step, label, dice)
        else:
            rolled = {}
            for n in thrown:
                bands, later = _hit_bands(blows[n]), sum(dice[n + 1 :])
                row, shown = self._weapon_roll(step, label, n, dice[n], bands, blows[n].hit, later)
                shown.summary, rolled[n] = _hit_count(shown), row.faces
        for n, faces in rolled.items():
            hits[n] += [face for face in faces if charts.passes(blows[n].hit, face)]

    def _together(self, key: Dice, step: str, label: str, dice: list[int]) -> dict[int, list[int]]:
        """All his weapons in one throw, the main one first."""
        play, blows = self.play, self.attack.blows
        owners = [n for n, count in enumerate(dice) for _ in range(count)]
        scores = ", ".join(dict.fromkeys(f"{blows[n].hit}+" for n in owners))
        try:
            play.roll(key, label, len(owners), seat=self.seat, detail=scores)
        finally:
            row = play.current.rows[-1]
            rolled = {n: [f for m, f in zip(owners, row.faces, strict=False) if m == n] for n in owners}
            for n, die in zip(owners, row.dice, strict=True):
                looks = (band.look for band in _hit_bands(blows[n]) if die.face in band.faces)
                die.caption, die.look = blows[n].weapon, next(looks, "miss") if die.face else die.look
            for n, faces in rolled.items():  # the odds follow each weapon's dice
                play.rolls[stored.WEAPON_ROLLS[step].of(self.key, n)] = Row(label, faces=faces), ()
        row.summary = _hit_count(row)
        for n, faces in rolled.items():
            named = tr("{roll}, {weapon}", roll=label, weapon=blows[n].weapon)
            self.told.append(f"{named.lower()} {' '.join(map(str, faces))}")
        return rolled

    def _has(self, n: int, name: str) -> bool:
        aim = self.setup.aims[n] if self.setup else None
        return bool(aim and right(aim.received if "save" in name else aim.given, name))

    def _moments(self, n: int = 0, step: str = "", **values: int) -> tuple[Moment | None, Moment]:
        """The attacker's and the target's."""
        own, theirs = self.setup.parties(n) if self.setup else (None, Party(self.target))
        own = own or (Party(self.culprit) if self.culprit else None)
        play, table = self.play, self.play.table
        second = replace(moment_of(table, theirs, play, f"{self.key}their.", own), step=step, values=values)
        if own is None:
            return None, second
        return replace(moment_of(table, own, play, self.key, theirs), step=step, values=dict(values)), second

    def _land(self) -> None:
        """Rules that cancel a hit, or do something else with it."""
        hits, rows = self.progress.hits, dict[str, Row]()
        self.progress.step, self.landed = "wound", sum(map(len, hits))
        for n, faces in enumerate(hits):
            for place, face in enumerate(list(faces)):
                own, theirs = self._moments(n, f"@{n}.{place}")
                theirs.rows = rows
                if rule := firing.fire(theirs, "hit").outcome.get("prevent"):
                    self.told.append(tr("{rule} stops a hit", rule=rule))
                elif own and self.attacker and "prevent" in firing.fire(own, "strike").outcome:
                    self.replaced = True
                else:
                    continue
                faces.remove(face)

    def _parry(self) -> None:
        play, progress, target = self.play, self.progress, self.target
        progress.step = "parry"
        if (aimed := charts.parry_target(self.attack, progress.hits)) is None:
            return
        states.mark_turn(play.table, target, stored.PARRIED)
        place, best = aimed
        if best == 6:
            play.current.rows[-1].note = tr("a 6 cannot be parried")
            return
        if any(row.counted for row in play.current.rows):
            # A count does not tell which face the parry has to beat.
            parried = bool(
                play.count(stored.PARRIED_NUMBER.of(self.key), tr("Hits parried"), 1, 0, target.seat)
            )
            self.told += [tr("parried")] * parried
        else:
            parried = any(self._parries(attempt, best) for attempt in range(self.attack.parries))
        if parried:
            progress.hits[place].remove(best)

    def _parries(self, attempt: int, best: int) -> bool:
        label = tr("Parry re-roll") if attempt else tr("Parry")
        row = self._roll(
            stored.PARRY.of(self.key, attempt), label, 1, (), tr("beat the {n}", n=best), own=False
        )
        parried = charts.parries(best, row.faces[0])
        row.summary, row.dice[0].look = (tr("Parried"), "hit") if parried else (tr("Fails"), "miss")
        return parried

    def _wound(self) -> None:
        progress = self.progress
        progress.step = "wound"
        wounds: list[int] = []
        first: int | None = None
        for n, (blow, hits) in enumerate(zip(self.attack.blows, progress.hits, strict=True)):
            looks = self.attack.critical and first is None and charts.is_critical(blow, 6)
            count, critical = self._wounds_of(n, blow, hits, looks)
            wounds.append(count - critical)
            first = n if critical else first
        progress.wounds, progress.critical_blow = wounds, first

    def _wounds_of(self, n: int, blow: Blow, hits: list[int], looks: bool) -> tuple[int, bool]:
        """How many hits wound, and whether one of them is the critical, if he `looks` for one."""
        sure = sum(charts.poisons(blow, face) for face in hits)
        best = max(blow.critical_on, blow.wound)
        sixes = [Band(tr("sixes") if best == 6 else tr("criticals"), faces_from(best), "critical")] * looks
        count, rows = sure, []
        if len(hits) > sure and blow.wound < IMPOSSIBLE:
            bands = [*sixes, Band(tr("wounds"), faces_from(max(2, blow.wound), best if looks else 7))]
            others = zip(self.attack.blows[n + 1 :], self.progress.hits[n + 1 :], strict=True)
            later = sum(len(faces) for each, faces in others if each.wound < IMPOSSIBLE)
            row, shown = self._weapon_roll(
                "wound", tr("To wound"), n, len(hits) - sure, bands, blow.wound, later
            )
            rows.append(row)
            count += row.at_least(max(2, blow.wound))
            made = _successes(shown)
            shown.summary = plural(made, "{n} wound", "{n} wounds") if made else tr("No wound")
            if self._has(n, "reroll-wounds") and (failed := len(hits) - count):
                rows.append(
                    self._weapon_roll("rewound", tr("Re-roll to wound"), n, failed, bands, blow.wound)[0]
                )
                count += rows[-1].at_least(max(2, blow.wound))
        if sure and looks and not any(row.at_least(best) for row in rows):
            rows.append(
                self._roll(stored.VENOM.of(self.key, n), tr("Venom"), sure, sixes, tr("6 is critical"))
            )
            rows[-1].summary = plural(sure, "{n} wound", "{n} wounds")
        critical = next((row for row in rows if looks and row.at_least(best)), None)
        if critical:
            for place, die in enumerate(die for die in critical.dice if (die.face or 0) >= best):
                die.look = "hit" if place else "critical"
                die.caption = die.caption or ("" if place else tr("critical"))
        return count, critical is not None

    def _critical(self) -> None:
        progress, attack = self.progress, self.attack
        progress.step = "critical"
        if progress.critical_blow is None:
            return
        if self.attacker:
            states.mark_turn(self.play.table, self.attacker, stored.CRITICAL.of(self.kind))
        if attack.finishes and attack.blows[progress.critical_blow].save >= IMPOSSIBLE:
            progress.critical = charts.critical(1)  # no face could change the outcome
            return
        row = self._roll(stored.CRITICAL_HIT.of(self.key), tr("Critical hit"), 1, (), "")
        bonus = attack.blows[progress.critical_blow].critical_bonus
        progress.critical = hit = charts.critical(row.faces[0] + bonus)
        row.detail, row.summary = f"{bonus:+}" * bool(bonus), tr("The 6 is {n} wounds", n=hit.wounds)
        saves = hit.armour and attack.blows[progress.critical_blow].save < IMPOSSIBLE
        row.note = tr("one save for both") if saves else tr("no armour save")
        if hit.injury_bonus:
            row.note = tr("no armour save, +{n} to Injury", n=hit.injury_bonus)

    def _save(self) -> None:
        progress, blows = self.progress, self.attack.blows
        progress.step = "save"
        self._ward_off("save", tr("Armour"), [blow.save for blow in blows])
        progress.step = "ward"
        self._ward_off("ward", tr("Ward save"), [self.attack.ward] * len(blows))
        progress.unsaved = charts.unsaved_wounds(self.attack, progress)

    def _ward_off(self, step: str, label: str, scores: list[int]) -> None:
        progress = self.progress

        def saved(n: int, dice: int, critical: bool = False) -> int:
            score = max(2, scores[n])
            if not dice or score >= IMPOSSIBLE:
                return 0
            bands = [Band(tr("saved"), faces_from(score))]
            if critical:
                detail = tr("critical, {n}+", n=score)
                row = shown = self._roll(
                    stored.WEAPON_ROLLS[step].of(self.key, "critical"), label, dice, bands, detail, own=False
                )
            else:
                row, shown = self._weapon_roll(step, label, n, dice, bands, score)
            shown.summary = tr("{n} saved", n=_successes(shown)) if _successes(shown) else tr("Not saved")
            made = row.at_least(score)
            for name, again, count in (
                ("reroll-saves", "unsave", made),
                ("reroll-failed-saves", "resave", dice - made),
            ):
                if count and step == "save" and self._has(n, name):
                    key = stored.WEAPON_ROLLS[again].of(self.key, "critical" if critical else n)
                    second = self._roll(key, tr("Armour, again"), count, bands, f"{score}+", own=False)
                    made += second.at_least(score) - count * (again == "unsave")
            return made

        left = [count - saved(n, count) for n, count in enumerate(progress.wounds)]
        place, hit = progress.critical_blow, progress.critical
        allowed = hit is not None and (hit.armour or step == "ward")
        if place is not None and saved(place, int(allowed), critical=True):
            progress.critical_blow = None
        progress.wounds = left

    def _injure(self) -> None:
        progress, attack = self.progress, self.attack
        progress.step = "injury"
        rolls = list(charts.injury_rolls(attack, progress.unsaved))
        results: list[str] = []
        for wound in dict.fromkeys(rolls):
            if OUT not in results:
                results.append(self._injury(wound, rolls.count(wound)))
        progress.result, progress.step = charts.as_felt(attack, charts.worst(results)), "helmet"
        if progress.result != charts.worst(results):
            self.play.current.rows[-1].note = tr(
                "counts as {state}", state=state_name(progress.result).lower()
            )
        if charts.rolls_helmet(attack, progress.result):
            row = self._roll(
                stored.HELMET.of(self.key), tr("Helmet"), 1, (), f"{attack.helmet_on}+", own=False
            )
            progress.result = charts.after_helmet(attack, row.faces[0])
            row.summary = state_name(progress.result)
            row.dice[0].look = "miss" if progress.result == STUNNED else "hit"

    def _injury(self, wound: Wound, dice: int) -> str:
        gives = {face: charts.injury(wound.column, face + wound.bonus) for face in range(1, 7)}
        lowest = {result: face for face, result in reversed(gives.items())}
        names = {STUNNED: tr("stun"), OUT: tr("out")}
        detail = ", ".join(f"{name} {lowest[result]}+" for result, name in names.items() if result in lowest)
        row = self._roll(
            stored.INJURY.of(self.key, wound.column, wound.bonus), tr("Injury"), dice, (), detail
        )
        for die in row.dice:
            die.look = _LOOKS[gives[die.face or 1]]
        step, score = f"@{wound.column}.{wound.bonus}", max(row.faces) + wound.bonus
        moment = firing.fire(self._moments(0, step, score=score)[1], "injury")
        result = (
            STANDING if "prevent" in moment.outcome else charts.injury(wound.column, moment.values["score"])
        )
        row.summary, row.note = state_name(result), tr("the highest counts") if dice > 1 else ""
        return result

    def _by_result(self) -> None:
        play, attack, progress = self.play, self.attack, self.progress
        for name in attack.left_out:
            play.note(tr("Count {rule} in the result.", rule=name))
        most = max(9, 1 + sum(blow.dice for blow in attack.blows))
        count = play.count(stored.UNSAVED.of(self.key), tr("Unsaved wounds"), most, seat=self.seat)
        progress.unsaved, progress.step = [Wound(attack.blows[0].column, 0)] * count, "injury"
        if charts.injury_rolls(attack, progress.unsaved):
            keys = {KNOCKED_DOWN: "K", STUNNED: "T", OUT: "O"}
            options = [Option(state, state_name(state), hotkey=key) for state, key in keys.items()]
            question = tr("How does the Injury roll leave {name}?", name=self.target.name)
            progress.result = play.choose(stored.RESULT.of(self.key), question, options, seat=self.seat)
            play.select(stored.RESULT.of(self.key), tr("Injury"), options)

    def _apply(self, opening: str) -> None:
        play, attack, progress, target = self.play, self.attack, self.progress, self.target
        foes = target.words(stored.FOES)
        unsaved, before = len(progress.unsaved), states.wounds_left(target)
        progress.state, progress.step = charts.final_state(attack, unsaved, progress.result), "done"
        target.set(stored.WOUNDS, max(0, before - unsaved))
        # A rule that the attack set off may have done worse already.
        if progress.state != attack.state and progress.state == charts.worst(
            (progress.state, _felled(target))
        ):
            self._fell(progress.state)
        if self.attacker:
            made, state = msgspec.to_builtins(attack), progress.state
            play.record(stored.Luck(attack=made, kind="attack", seat=self.seat, unsaved=unsaved, state=state))
        outcome = self._outcome(before)
        dice = f" ({'; '.join(self.told)})" if self.told else ""
        play.label = play.label or opening
        play.say(f"{opening}: {outcome[0].lower()}{outcome[1:]}{dice}.")
        play.current.summary = outcome
        unit = plural(unsaved, "wound", "wounds")
        if not (self.replaced and play.verdict):
            play.conclude(outcome, target.name, *((str(unsaved), unit) if unsaved else ()))
        self._follow(unsaved, foes)

    def _follow(self, unsaved: int, were_fighting: tuple[str, ...]) -> None:
        play, target = self.play, self.target
        own, theirs = self._moments(amount=unsaved, hits=self.landed, unsaved=unsaved)
        if unsaved:
            # He bleeds on those whom he was fighting, even as he falls.
            foes = target.words(stored.FOES)
            target.set(stored.FOES, were_fighting or None)
            firing.fire(replace(theirs, step="@wounded"), "wounded")
            left = tuple(each for each in target.words(stored.FOES) if each in foes)
            target.set(stored.FOES, left or None)
        if self.progress.state == OUT != self.attack.state:
            taken_out(play, self.key, theirs.subject or target, own.subject if own else None)
        if own and self.attacker:
            for moment in (own, theirs):
                firing.fire(replace(moment, step="@end", outcome={}), "attack-end")

    def _fell(self, state: str) -> None:
        table, target = self.play.table, self.target
        states.set_state(table, target, state)
        if self.culprit and state == OUT:
            target.set(stored.TAKEN_BY, self.culprit.id if self.culprit.seat != target.seat else None)
        elif self.attacker and self.kind == "melee":
            target.set(stored.DOWNED_BY, self.attacker.id)
            states.mark_turn(table, target, stored.DOWNED)

    def _outcome(self, before: int) -> str:
        progress = self.progress
        if progress.state != self.attack.state:
            return state_name(progress.state)
        if progress.unsaved and progress.state != STANDING:
            return tr("Still {state}", state=state_name(progress.state).lower())
        if progress.unsaved:
            return tr("Down from {before} to {n} Wounds", before=before, n=states.wounds_left(self.target))
        return tr("A hit") if self.replaced else tr("A miss") if self.missed else tr("No harm done")

    @property
    def missed(self) -> bool:
        hits = self.progress.hits
        return (
            bool(hits)
            and not (self.landed or any(hits))
            and not any(r.seat != self.seat for r in self.play.current.rows)
        )


def taken_out(
    play: Play, key: str, victim: Piece | Party, culprit: Piece | Party | None, optional: bool = False
) -> None:
    """With `optional`, as when he is taken out by hand, every rule is only offered."""
    fallen, killer = (Party(each) if isinstance(each, Piece) else each for each in (victim, culprit))
    for window, subject, other in (("out-of-action", fallen, killer), ("kill", killer, fallen)):
        if subject:
            moment = moment_of(play.table, subject, play, f"{key}{window}.", other)
            firing.fire(replace(moment, optional=optional), window)


def resists(play: Play, piece: Piece, caster: Piece, prayer: bool = False) -> Moment:
    """What his rules make of a spell that would affect him."""
    moment = moment_of(play.table, piece, play, f"spell.{piece.id}.", Party(caster))
    firing.fire(moment := replace(moment, values={"prayer": int(prayer), "dispelled": 0}), "spell")
    if rule := moment.outcome.get("prevent"):
        play.say(tr("{rule}: {name} is untouched.", rule=rule, name=piece.name))
        play.note(play.lines[-1])
    return moment


def _felled(piece: Piece) -> str:
    return state if (state := states.state(piece)) in charts.SEVERITY else STANDING


def _hit_bands(blow: Blow) -> list[Band]:
    sixes = [Band(tr("sixes"), (6,), "critical")] * blow.poison
    return [*sixes, Band(tr("hits"), faces_from(max(2, blow.hit), 6 if blow.poison else 7))]


def _successes(row: Row) -> int:
    return sum(die.look != "miss" for die in row.dice) + sum(tally.value or 0 for tally in row.tallies)


def _hit_count(row: Row) -> str:
    return plural(_successes(row), "{n} hit", "{n} hits") if _successes(row) else tr("Missed")


def one_free_hit(attack: Attack) -> Attack:
    """What an opponent gets at a warrior who breaks away."""
    return replace(attack, blows=(replace(attack.blows[0], dice=1, hit=AUTOMATIC),), parries=0)
