"""Rolling one batch of like attacks: hit, wound, armour, ward, Regeneration."""

from collections.abc import Sequence

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from companion.rules.playing.derived import Derived, printed
from companion.rules.playing.names import Dice, Number
from companion.rules.playing.play import Play, faces_from
from companion.rules.ranked import stored
from companion.rules.ranked.blows import (
    AUTOMATIC,
    BLOWS,
    CANNOT_HIT,
    CANNOT_WOUND,
    Attack,
    Blows,
    Toll,
    Underway,
)
from companion.rules.ranked.book import NO_SAVE, Amount
from companion.rules.ranked.fighter import Fighter
from companion.rules.ranked.regiment import rules_for
from companion.rules.ranked.target import Target
from companion.rules.showing.panel import Band, Row, Tag
from companion.rules.words import plural, tr


class Hits(Struct, frozen=True):
    plain: int = 0
    poisoned: int = 0


def told(row: Row) -> str:
    """The dice of a roll for the log, if they were entered as faces."""
    return "" if row.counted or not row.faces else f" ({' '.join(map(str, row.faces))})"


def roll_amount(
    play: Play, key: Dice, label: str, wanted: Amount, times: int = 1, seat: int | None = None
) -> int:
    if not wanted.dice or not times:
        return wanted.fixed * times
    detail = tr("D3: type the D6") if wanted.sides == 3 else ""
    row = play.roll(key, label, wanted.dice * times, seat=seat, detail=detail)
    total = wanted.total(row.faces) + wanted.fixed * (times - 1)
    row.summary = str(total)
    return total


def reasoned(
    play: Play,
    key: Number,
    label: str,
    number: Derived | int,
    suffix: str = "",
    *,
    least: int = 0,
    most: int,
    seat: int,
) -> int:
    """A figure whose working does not repeat it: "3+ (S4 v T3)"."""
    value = play.figure(key, label, number, suffix, least=least, most=most, seat=seat)
    shown = play.current.figures[-1]
    play.current.figures[-1] = replace(shown, working=shown.working.removeprefix(f"{value}{suffix}, "))
    return value


class Batch:
    """Shows an attack's figures in the current section, rolls it, and takes the casualties."""

    def __init__(self, play: Play, key: str, seat: int, target: Target) -> None:
        self.play, self.key, self.seat, self.target = play, key, seat, target
        self.story: list[str] = []

    def show(self, attack: Attack, attacker: Fighter, defender: Fighter) -> Blows:
        """The blows as the players leave them, for every figure can be set by hand."""
        play, blows, book = self.play, attack.blows, rules_for(self.play.table).book
        strange = [*attacker.unknown, *(Tag(name, "", False) for name in attacker.weapon.unknown)]
        for rule in attack.rules:
            owner = attacker if attacker.has(rule) else defender
            play.current.tags.append(book.tag(rule, owner.parameter(rule)))
        play.current.tags.extend(dict.fromkeys([*strange, *defender.unknown]))

        def score(name: str, label: str, most: int, mine: bool) -> int:
            value = attack.working.get(name) or printed(getattr(blows, name))
            seat = self.seat if mine else self.target.unit.seat
            result = reasoned(
                play, stored.SCORE.of(self.key, name), label, value, "+", least=2, most=most, seat=seat
            )
            if result == most:
                play.current.figures[-1] = replace(play.current.figures[-1], text=tr("none"))
            return result

        hit = score("hit", tr("Hit"), CANNOT_HIT, True) if blows.hit else AUTOMATIC
        wound = score("wound", tr("Wound"), CANNOT_WOUND, True)
        armour = score("armour", tr("Save"), NO_SAVE, False)
        ward, regeneration = blows.ward, blows.regeneration
        if ward < NO_SAVE or defender.unknown:
            ward = score("ward", tr("Ward"), NO_SAVE, False)
        if regeneration < NO_SAVE:
            regeneration = score("regeneration", tr("Regeneration"), NO_SAVE, False)
        reroll = hit if blows.reroll == blows.hit else blows.reroll
        if hit and (reroll or strange):
            again = play.toggle(stored.RE_ROLL_MISSES.of(self.key), tr("Re-roll misses"), bool(reroll))
            reroll = (reroll or hit) if again else 0
        poison = blows.poison
        if poison and wound != blows.wound:
            poison = CANNOT_WOUND if wound == CANNOT_WOUND else max(2, wound - 2)
        ignores_armour = blows.slays or "cleaving-blow" in attack.rules
        six_armour = NO_SAVE if ignores_armour else min(NO_SAVE, armour + blows.six_armour - blows.armour)
        return replace(
            blows,
            hit=hit,
            wound=wound,
            reroll=reroll if hit < CANNOT_HIT else 0,
            poison=poison if hit <= 6 else None,
            armour=armour,
            six_armour=six_armour,
            ward=ward,
            regeneration=regeneration,
            six_regeneration=regeneration if blows.six_regeneration < NO_SAVE else NO_SAVE,
        )

    def resolve(self, blows: Blows, others: Sequence[Blows] = ()) -> Toll:
        """`others` hit on their own scores, and then wound along with the rest."""
        play, room = self.play, self.target.wounds_left
        left_out = tuple(tag.name for tag in play.current.tags if not tag.applied)
        underway = Underway(self.key, self.seat, self.target.id, (blows, *others), room, left_out)
        play.facts[BLOWS] = underway
        if not blows.attacks and not others:
            toll = Toll()
        elif play.depth == "damage":
            toll = self._by_hand(blows)
        else:
            rolled = [self._hits(each, str(n or "")) for n, each in enumerate((blows, *others))]
            hits = Hits(sum(each.plain for each in rolled), sum(each.poisoned for each in rolled))
            unsaved = self._saves(blows, *self._wounds(blows, hits))
            toll = replace(self._losses(blows, *unsaved), unsaved=sum(unsaved))
        underway.toll = toll
        play.record(
            stored.Luck(seat=self.seat, blows=to_builtins([blows, *others]), room=room, caused=toll.lost)
        )
        return self._take(toll)

    def suffer(self, blows: Blows) -> Toll:
        """Each of the attacks is a wound already."""
        return self._take(self._losses(blows, *self._saves(blows, blows.attacks, 0)))

    def _take(self, toll: Toll) -> Toll:
        play, unit = self.play, self.target.unit
        toll = replace(toll, slain=unit.lose(toll.lost, self.target.part))
        if toll.slain and not unit.gone:
            unit.piece.add(stored.LOST_NOW, toll.slain)
        self.story.append(outcome(self.target, toll))
        play.current.summary = outcome(self.target, toll)
        return toll

    def _roll(self, step: Dice, label: str, dice: int, score: int, bands: Sequence[Band], mine: bool) -> Row:
        detail = plural(dice, "{n} die, {score}+", "{n} dice, {score}+", score=score)
        seat = self.seat if mine else self.target.unit.seat
        return self.play.roll(step, label, dice, bands, seat=seat, detail=detail)

    def _tell(self, row: Row, summary: str) -> None:
        row.summary = summary
        self.story.append(summary + told(row))

    def _by_hand(self, blows: Blows) -> Toll:
        room, seat = self.target.wounds_left, self.target.unit.seat
        most = min(99, (blows.attacks + 1) * blows.wounds)
        lost = self.play.count(stored.LOST.of(self.key), tr("Wounds lost"), max(most, 9), seat=seat)
        back = 0
        if blows.regeneration < NO_SAVE and lost:
            back = self.play.count(stored.BACK.of(self.key), tr("Of those, regenerated"), lost, 0, seat)
        return Toll(min(room, lost - back), back, max(0, lost - back - room), unsaved=lost)

    def _hits(self, blows: Blows, tag: str) -> Hits:
        if blows.hit == AUTOMATIC:
            return Hits(blows.attacks)
        label = tr("Champion") if tag else tr("To hit")
        first = self._to_hit(stored.HIT.of(self.key, tag), label, blows.attacks, blows.hit, blows)
        misses = blows.attacks - first.plain - first.poisoned
        if not blows.reroll:
            return first
        so_far = len(self.story)
        second = self._to_hit(stored.REROLL.of(self.key, tag), tr("Re-roll"), misses, blows.reroll, blows)
        if len(self.story) > so_far:
            self.story[so_far] = tr("re-rolled for {hits}", hits=self.story[so_far])
        return Hits(first.plain + second.plain, first.poisoned + second.poisoned)

    def _to_hit(self, step: Dice, label: str, dice: int, score: int, blows: Blows) -> Hits:
        if not dice or score >= CANNOT_HIT:
            return Hits()
        if score > 6:
            row = self._roll(step, label, dice, 6, [Band(tr("sixes"), (6,))], True)
            self._tell(row, plural(row.at_least(6), "{n} six", "{n} sixes"))
            return self._to_hit(
                stored.THEN.of(step), tr("Then"), row.at_least(6), score - 3, replace(blows, poison=None)
            )
        poison = blows.poison not in (None, blows.wound)
        row = self._roll(step, label, dice, score, _bands(score, poison, tr("hits"), tr("other hits")), True)
        poisoned = row.at_least(6) if poison else 0
        hits = plural(row.at_least(score), "{n} hit", "{n} hits")
        self._tell(row, tr("{hits}, {n} poisoned", hits=hits, n=poisoned) if poisoned else hits)
        return Hits(row.at_least(score) - poisoned, poisoned)

    def _wounds(self, blows: Blows, hits: Hits) -> tuple[int, int]:
        """The ordinary wounds, and the natural sixes where a rule cares for them."""
        plain = hits.poisoned if blows.poison == AUTOMATIC else 0
        rolls = [(stored.WOUND.of(self.key), tr("To wound"), hits.plain, blows.wound)]
        if blows.poison:
            rolls.insert(0, (stored.POISON.of(self.key), tr("Poisoned"), hits.poisoned, blows.poison))
        sixes = 0
        for step, label, dice, score in rolls:
            if dice and score < CANNOT_WOUND:
                bands = _bands(score, blows.sixes_matter, tr("wounds"), tr("other wounds"))
                row = self._roll(step, label, dice, score, bands, True)
                special = row.at_least(6) if blows.sixes_matter else 0
                plain, sixes = plain + row.at_least(score) - special, sixes + special
                wounds = plural(row.at_least(score), "{n} wound", "{n} wounds")
                if blows.slays and row.at_least(6) and (special or not row.counted):
                    wounds += ", " + plural(row.at_least(6), "{n} Killing Blow", "{n} Killing Blows")
                self._tell(row, wounds)
        return plain, sixes

    def _failing(self, step: Dice, label: str, dice: int, score: int, word: str) -> int:
        if not dice or score >= NO_SAVE:
            return dice
        row = self._roll(step, label, dice, score, [Band(word, faces_from(score))], False)
        self._tell(row, f"{row.at_least(score)} {word}")
        return dice - row.at_least(score)

    def _saves(self, blows: Blows, plain: int, sixes: int) -> tuple[int, int]:
        plain = self._failing(stored.ARMOUR_SAVE.of(self.key), tr("Armour"), plain, blows.armour, tr("saved"))
        sixes = self._failing(
            stored.ARMOUR6_SAVE.of(self.key), tr("Armour, sixes"), sixes, blows.six_armour, tr("saved")
        )
        if not replace(blows, six_armour=blows.armour).sixes_matter:
            plain, sixes = plain + sixes, 0
        plain = self._failing(stored.WARD_SAVE.of(self.key), tr("Ward"), plain, blows.ward, tr("warded"))
        return plain, self._failing(
            stored.WARD6_SAVE.of(self.key), tr("Ward, sixes"), sixes, blows.ward, tr("warded")
        )

    def _losses(self, blows: Blows, plain: int, sixes: int) -> Toll:
        room, each = self.target.wounds_left, blows.wounds
        rolled = sixes * (not blows.slays) + plain
        if not plain + sixes:
            return Toll()
        bites = [min(each, blows.multiple.fixed)] * rolled
        if blows.multiple.dice and each > 1:
            label = tr("Multiple Wounds")
            bites = [
                roll_amount(self.play, stored.MANY.of(self.key, n), label, blows.multiple, 1, self.seat)
                for n in range(rolled)
            ]
        elif blows.multiple.dice:
            bites = [1] * rolled
        taken, left = [], (room - 1) % each + 1
        for bite in [each] * (sixes * blows.slays) + bites:
            taken.append(min(bite, left))
            left = left - taken[-1] or each
        by_sixes, by_rest = sum(taken[:sixes]), sum(taken[sixes:])
        if blows.six_regeneration == blows.regeneration:
            by_rest, by_sixes = by_rest + by_sixes, 0
        kept = self._failing(
            stored.REGENERATION_SAVE.of(self.key),
            tr("Regeneration"),
            by_rest,
            blows.regeneration,
            tr("regenerated"),
        )
        total = kept + by_sixes
        spared = sum(bite - 1 for bite in taken[: sixes * blows.slays])
        return Toll(min(room, total), by_rest - kept, max(0, total - room), 0, max(0, min(spared, room - 1)))


def _bands(score: int, sixes: bool, plain: str, others: str) -> list[Band]:
    if not sixes:
        return [Band(plain, faces_from(score))]
    return [Band(tr("sixes"), (6,), "critical"), Band(others, faces_from(score, 6))]


def outcome(target: Target, toll: Toll) -> str:
    unit = target.unit
    if not toll.lost:
        return tr("no losses")
    if not target.wounds_left and (target.part or unit.single):
        return tr("slain")
    if target.part or unit.single:
        return plural(
            toll.lost, "{n} Wound lost, {left} left", "{n} Wounds lost, {left} left", left=target.wounds_left
        )
    slain = tr("{n} slain, {left} left", n=toll.slain, left=unit.models or tr("none"))
    wounds = plural(toll.lost, "{n} Wound lost", "{n} Wounds lost")
    return slain if unit.troop.wounds == 1 else f"{wounds}, {slain}"
