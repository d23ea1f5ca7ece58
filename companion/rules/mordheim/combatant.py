"""One side of an attack: the rules that hold for him, and those that he has taken for it."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.rules.effects import firing
from companion.rules.effects import operations as ops
from companion.rules.effects.clauses import Book
from companion.rules.effects.matching import weapon_fits
from companion.rules.effects.moment import Boon, Held, Moment, Party
from companion.rules.effects.sources import REMINDERS, sources, team_of
from companion.rules.effects.standing import gathered, looks_at_rules, on_itself
from companion.rules.mordheim import stats, windows
from companion.rules.mordheim.arms import Arm
from companion.rules.mordheim.vocabulary import WORDS, moment_of, party_of
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table

# Windows in which a rule can change an attack once the dice are rolling.
_MID_ATTACK = ("strike", "hit", "injury")


class Combatant:
    """Without a `play` nothing is asked or used, and `left_out` names the rules that wanted it."""

    def __init__(
        self,
        table: Table,
        piece: Piece,
        role: str,
        play: Play | None = None,
        key: str = "",
        now: dict[str, bool] | None = None,
    ) -> None:
        self.table, self.piece, self.role, self.play, self.key = table, piece, role, play, key
        self.now = now or {}
        self.taken: list[Boon] = []
        self.bearing: list[Book] = []
        self.left_out: list[str] = []

    def party(self, arm: Arm | None) -> Party:
        return party_of(self.table, self.piece, arm, self.role, self.now)

    def moment(self, own: Party, other: Party | None) -> Moment:
        return moment_of(self.table, own, self.play, self.key, other)

    def declare(self, arms: Sequence[Arm | None], other: Party | None) -> None:
        """What happens, or may be chosen, before any dice."""
        seen: list[Held] = []
        for arm in arms:
            moment = self.moment(self.party(arm), other)
            able = [held for held, _ in firing.candidates(moment, "attack")]
            if self.play:
                self.taken += firing.fire(moment, "attack", seen.__contains__).taken
            else:
                self.left_out += [held.book.name for held in able]
            seen += able

    def gather(self, own: Party, other: Party | None, last: bool) -> list[Boon]:
        """Clauses that look at a weapon's rules come `last`, once it has gained and lost what it will."""
        moment = self.moment(own, other)
        found = [] if last else [boon for boon in self.taken if _with_weapon(boon, moment)]
        for topic in (windows.PROFILE, windows.ATTACK):
            for held in [held for held in sources(moment, topic) if _is_last(held) == last]:
                if held.bearer < 0 and any(_same(boon.held, held) and _of(boon, topic) for boon in found):
                    continue
                boons = gathered(moment, [held], topic, self._matters)
                found += boons
                self.bearing += [held.book] * any(self._shown(boon) for boon in boons)
                self.left_out += [held.book.name] * bool(moment.questions)
                moment.questions.clear()
        self.left_out += [b.name for b in found if not all(word.in_odds for word in WORDS.words_of(b.op))]
        return found

    def look_ahead(self, own: Party, other: Party | None) -> None:
        """Note the rules that wait for the dice, and those that only remind."""
        loose = replace(self.moment(own, other), play=None, loose=True)
        for window in (
            _MID_ATTACK[:1] if self.role in (windows.FIGHTING, windows.SHOOTING) else _MID_ATTACK[1:]
        ):
            for held, _ in firing.candidates(loose, window):
                self.bearing.append(held.book)
                self.left_out.append(held.book.name)
        for held, _ in firing.candidates(loose, REMINDERS):
            condition = held.clause.if_
            about_attacks = (
                condition.weapon or condition.other or (condition.subject and condition.subject.role)
            )
            self.bearing += [held.book] * bool(about_attacks or held.book.status == "not-applied")
        self.bearing += own.own * (self.role in (windows.FIGHTING, windows.SHOOTING))

    def _matters(self, op: ops.Op) -> bool:
        """So that nothing is asked which could not change this attack."""
        mine = getattr(op, "on", "subject") == "subject"
        attacks = (self.role in (windows.FIGHTING, windows.SHOOTING)) == mine
        melee = self.role in (windows.FIGHTING, windows.DEFENDING)
        role = windows.ROLES[2 * (not melee) + (not attacks)]
        if (
            isinstance(op, ops.Modify)
            and op.stat in windows.STATS
            and windows.STATS[op.stat].topic == windows.PROFILE
        ):
            return op.stat in _READ[role]
        return not isinstance(op, ops.NOTES) and all(role in (w.roles or (role,)) for w in WORDS.words_of(op))

    def _shown(self, boon: Boon) -> bool:
        return boon.held.book.rule.kind not in ("modifier", "advance")


_READ = {
    windows.FIGHTING: ("WS", "S", "A"),
    windows.DEFENDING: ("WS", "T"),
    windows.SHOOTING: ("BS", "S"),
    windows.SHOT: ("T",),
}


def _same(first: Held, second: Held) -> bool:
    return (first.seat, first.book.id, first.index) == (second.seat, second.book.id, second.index)


def _of(boon: Boon, topic: str) -> bool:
    return any(word.topic == topic for word in WORDS.words_of(boon.op))


def _is_last(held: Held) -> bool:
    return looks_at_rules(held.clause.if_)


def _with_weapon(boon: Boon, moment: Moment) -> bool:
    """A rule that was taken for one weapon does nothing for the other."""
    wanted, party = boon.held.clause.if_.weapon, moment.subject
    assert party
    if boon.held.book.rule.kind == "weapon" and boon.held.book not in party.own:
        return False
    return wanted is None or weapon_fits(moment, party, wanted)


def meet(
    attacker: Combatant | None, arm: Arm, target: Combatant, guard: Arm | None
) -> tuple[Arm, list[Boon], list[Boon]]:
    """The weapon as it now is, and all that bears on the attacker and on his target."""
    theirs, own = target.party(guard), attacker.party(arm) if attacker else None
    given: list[Boon] = []
    received: list[Boon] = []
    now = arm
    for last in (False, True):
        first = attacker.gather(own, theirs, last) if attacker and own else []
        second = target.gather(theirs, own, last)
        given += on_itself(first) + [boon for boon in second if getattr(boon.op, "on", "") == "other"]
        received += on_itself(second) + [boon for boon in first if getattr(boon.op, "on", "") == "other"]
        now = stats.rearmed(arm, given)
        if attacker and own and now != arm:
            given += _lend(attacker, own, theirs, arm, now) if not last else []
    if attacker and own:
        attacker.look_ahead(own, theirs)
    target.look_ahead(theirs, own)
    return now, given, received


def _lend(attacker: Combatant, own: Party, theirs: Party, before: Arm, now: Arm) -> list[Boon]:
    """The pack's weapon rules that it has gained."""
    team = team_of(WORDS, attacker.table, attacker.piece.seat)
    lent = [book for name in now.rules - before.rules if (book := team.weapon_rule(name))]
    own.having, own.own = (own.having - before.rules) | now.rules, [*own.own, *lent]
    found = attacker.gather(own, theirs, False) if lent else []
    return [boon for boon in on_itself(found) if boon.held.book in lent]
