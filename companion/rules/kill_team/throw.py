"""One roll of attack or defence dice at the table: typing it, re-rolling it and keeping its successes."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.effects import firing, uses
from companion.rules.effects import operations as ops
from companion.rules.effects.moment import Held, Moment
from companion.rules.effects.running import Run
from companion.rules.kill_team import dice, stored
from companion.rules.kill_team.combatant import Combatant
from companion.rules.kill_team.dice import CRITICAL, FAIL, NORMAL, Attack, Pool, Rerolls, Retention, Roll
from companion.rules.kill_team.facts import Rolling, Underway
from companion.rules.kill_team.windows import FACES
from companion.rules.playing.names import Offered
from companion.rules.playing.play import Play
from companion.rules.showing.panel import Band, Die, Look, Offer, Option, Row
from companion.rules.words import plural, tr

_LOOKS: tuple[Look, ...] = ("miss", "hit", "critical")
_NO_REROLLS = Rerolls()
_NO_DICE = Pool()
GRADES = {"fail": FAIL, "normal": NORMAL, "critical": CRITICAL}
Payer = tuple[Held, Moment]


class _Wish(Struct, frozen=True):
    """Dice that one offer re-rolls together."""

    name: str
    dice: tuple[int, ...]


class _Bill(Struct, frozen=True):
    """The terms of the next re-roll that is not free."""

    payer: Payer
    price: str
    why_not: str


def hits_in(pool: Pool) -> str:
    """ "2 criticals, 1 hit"."""
    return _told(pool, plural(pool.normals, "{n} hit", "{n} hits")) or tr("no hits")


def saves_in(pool: Pool) -> str:
    return _told(pool, plural(pool.normals, "{n} save", "{n} saves")) or tr("no saves")


def _told(pool: Pool, normals: str) -> str:
    criticals = plural(pool.criticals, "{n} critical", "{n} criticals")
    return ", ".join([criticals] * bool(pool.criticals) + [normals] * bool(pool.normals))


class Throw:
    def __init__(
        self, side: Combatant, facts: Underway, grade: Callable[[int], int], rerolls: Rerolls, kept: Pool
    ) -> None:
        self.side, self.play, self.grade, self.rerolls, self.kept = side, side.play, grade, rerolls, kept
        self.defends = side.role == "shot"
        self.key = (stored.DEFENCE if self.defends else stored.ATTACK).of(side.key)
        self.names = (
            (tr("fail"), tr("save"), tr("critical"))
            if self.defends
            else (tr("miss"), tr("hit"), tr("critical"))
        )
        self.facts = Rolling([], [], kept, rerolls)
        facts.rolls.append(self.facts)
        self.row = Row("")
        self.first: list[int] = []  # the faces before any re-roll
        self.live: list[Die] = []  # the rolled dice that stand
        self.taken: list[str] = []  # the keys of the re-rolls that were made
        self.tempted = False  # a miss can still be re-rolled
        self.forced: dict[int, int] = {}  # dice whose grade a rule has set, which cannot be re-rolled
        self._locked: set[int] = set()
        self.against: list[
            tuple[ops.Dice, int, str]
        ] = []  # what its rules do to the enemy's dice, and how often

    def throw(self, label: str, detail: str, count: int) -> None:
        play, kept = self.play, self.kept
        self.facts.rerolled = [False] * count
        caption, icon = (tr("cover save"), "brick-wall") if self.defends else (tr("Accurate"), "crosshair")
        grades = [CRITICAL] * kept.criticals + [NORMAL] * kept.normals
        unrolled = [Die(None, _LOOKS[grade], caption, icon) for grade in grades]
        seat = self.side.piece.seat
        try:
            play.roll(self.key, label, count, self._bands(), seat=seat, detail=detail, kept=unrolled)
        finally:
            # Also while the roll waits for more dice, so that the odds and the captions keep up.
            self.row = play.rolls[self.key][0]
            self.first = list(self.row.faces)
            self.facts.faces = [*self.first, *[None] * (count - len(self.first))]
            self.facts.counted = self.row.counted
            self.live = self._captioned(self.row.dice[kept.size :])

    def _bands(self) -> list[Band]:
        labels = {
            CRITICAL: tr("criticals"),
            NORMAL: tr("normal saves") if self.defends else tr("normal hits"),
        }
        return [
            Band(label, tuple(face for face in range(1, 7) if self.grade(face) == grade), _LOOKS[grade])
            for grade, label in labels.items()
        ]

    def _captioned(self, shown: list[Die]) -> list[Die]:
        for die in shown:
            die.caption = self.names[self.grade(die.face)] if die.face else " "
        return shown

    @property
    def roll(self) -> Roll:
        grades = [self.forced.get(n, self.grade(face or 1)) for n, face in enumerate(self.facts.faces)]
        if self.defends:
            return dice.roll_of(grades)
        return dice.roll_of([*grades, *[CRITICAL] * self.kept.criticals], self.kept.normals)

    def _values(self, pool: Pool, fails: int) -> dict[str, int]:
        faces = [] if self.row.counted else self.facts.faces
        shown = {name: faces.count(face) for face, name in enumerate(FACES, 1)}
        return shown | {"criticals": pool.criticals, "normals": pool.normals, "fails": fails}

    def _rolled(self) -> None:
        """The rules that act on the dice as they first fell."""
        roll = self.roll
        if not self.row.counted:
            self.side.fire(
                "rolled", "", self._force, **self._values(Pool(roll.criticals, roll.normals), roll.fails)
            )
            return
        for held, _ in firing.candidates(replace(self.side.moment(), loose=True), "rolled"):
            self.play.note(tr("{rule} needs the faces of the dice.", rule=held.name))

    def _force(self, run: Run, op: ops.Op) -> bool:
        if not isinstance(op, ops.Dice):
            return False
        grades = {n: self.grade(face) for n, face in enumerate(self.first) if n not in self.forced}
        if op.reroll:
            self._force_again(run, op, grades)
            return True
        able = [
            n
            for n, grade in grades.items()
            if (self.first[n] == op.face if op.face else grade == GRADES.get(op.was or ""))
        ]
        for n in able if op.face else able[: max(0, run.number(op.n))]:
            self.forced[n] = GRADES[op.to]
            if op.shows:
                face = self.first[n] = max(1, min(6, run.number(op.shows, part=f"shows{n}")))
                self.facts.faces[n], self.live[n].face, self.forced[n] = face, face, self.grade(face)
            self.live[n].look, self.live[n].caption = _LOOKS[self.forced[n]], self.names[self.forced[n]]
        return True

    def _force_again(self, run: Run, op: ops.Dice, grades: dict[int, int]) -> None:
        able = [
            n
            for n, grade in grades.items()
            if n not in self._locked
            and op.face in (0, self.first[n])
            and GRADES.get(op.was or "", grade) == grade
        ]
        if able := able[: run.number(op.n)] if op.was else able:
            self._locked.update(able)
            for n in able:
                self.facts.faces[n], self.facts.rerolled[n] = None, True
            self._roll_again(_Wish(run.held.book.id, tuple(able)))

    def suffer(self, pool: Pool, enemy: "Throw") -> Pool:
        """What the enemy's rules make of the successes that it kept."""
        held = [0, pool.normals, pool.criticals]
        for op, most, rule in enemy.against:
            was = self.grade(op.face) if op.face else GRADES[op.was or "fail"]
            for _ in range(min(held[was], self.shown.count(op.face) if op.face else most)):
                held[was] -= 1
                held[GRADES[op.to]] += op.to != "fail"
                look = "spent" if op.to == "fail" else _LOOKS[GRADES[op.to]]
                self.restyle(_LOOKS[was], look, rule.split()[-1], unrolled=True)
        return Pool(held[CRITICAL], held[NORMAL])

    @property
    def shown(self) -> list[int]:
        """None where counts were entered."""
        return [] if self.row.counted else [face or 0 for face in self.facts.faces]

    def keep(self, pool: Pool, theirs: Pool, their_faces: Sequence[int] = ()) -> Pool:
        """The rules that act on the dice once the re-rolls are over."""
        rolled = len(self.first) + self.kept.size
        held = [max(0, rolled - pool.size), pool.normals, pool.criticals]
        faces = self.shown
        failed = sorted(face for n, face in enumerate(faces) if self.forced.get(n, self.grade(face)) == FAIL)

        def regrade(run: Run, op: ops.Op) -> bool:
            if not isinstance(op, ops.Dice):
                return False
            if op.on == "other":
                self.against.append((op, run.number(op.n), run.name))
                return True
            was = self.grade(op.face) if op.face else GRADES.get(op.was or "")
            n = faces.count(op.face) if op.face else max(0, run.number(op.n))
            for _ in range(n if was is None else min(n, held[was])):
                if was is not None:
                    held[was] -= 1
                    look = "spent" if op.to == "fail" else _LOOKS[GRADES[op.to]]
                    self.restyle(_LOOKS[was], look, run.name.split()[-1], unrolled=True)
                held[GRADES[op.to]] += not (was == FAIL == GRADES[op.to])
            run.moment.values |= {"criticals": held[CRITICAL], "normals": held[NORMAL], "fails": held[FAIL]}
            return True

        values = self._values(pool, held[FAIL]) | {"failed_total": sum(failed[: held[FAIL]])}
        values |= {f"their_{name}": list(their_faces).count(face) for face, name in enumerate(FACES, 1)}
        for rule in (
            firing.candidates(replace(self.side.moment(), loose=True), "retain") if self.row.counted else ()
        ):
            if any(name in repr(rule[0].clause) for name in FACES):
                self.play.note(tr("{rule} needs the faces of the dice.", rule=rule[0].name))
        self.side.fire(
            "retain", "", regrade, their_criticals=theirs.criticals, their_normals=theirs.normals, **values
        )
        if faces and self.side.has("only-sixes") and (over := held[CRITICAL] - faces.count(6)) > 0:
            held[CRITICAL], held[NORMAL] = held[CRITICAL] - over, held[NORMAL] + over
        return Pool(held[CRITICAL], held[NORMAL])

    @property
    def told(self) -> str:
        """The dice, for the log."""
        if self.row.counted:
            counted = Pool(self.roll.criticals, self.roll.normals)
            parts = [saves_in(counted) if self.defends else hits_in(counted)]
        else:
            pairs = zip(self.first, self.facts.faces, self.facts.rerolled, strict=True)
            parts = [" ".join(f"{new} (was {old})" if again else str(old) for old, new, again in pairs)]
        unrolled = [die.caption for die in self.row.dice[: self.kept.size] if die.icon]
        return ", ".join(filter(None, (*unrolled, *parts))) or tr("no dice")

    # Re-rolls. Since no die is re-rolled twice, the first faces alone decide what is allowed.

    def reroll(self) -> None:
        self._rolled()
        foe, payers = self.side.foe, self.side.optional("paid-reroll")
        able = self.first and (self.rerolls != _NO_REROLLS or self._payer(payers))
        hostile = foe.piece.seat != self.side.piece.seat
        if not self.defends and foe.has("no-rerolled-ones"):
            self._locked |= {n for n, face in enumerate(self.first) if face == 1}
        bar = "no-defence-rerolls" if self.defends else "no-rerolls"
        if able and hostile and foe.uses_rule(bar, tr("no enemy re-rolls")):
            self.facts.left = Rerolls()
        elif self.row.counted:
            self.facts.left = Rerolls()
            self._pay_only(payers)
        else:
            for wish in self._grant(payers):
                self._roll_again(wish)

    def _payer(self, payers: Sequence[Payer]) -> Payer | None:
        """A team's own way to re-roll comes before one that costs CP."""
        able = [payer for payer in payers if not uses.why_not(*payer)]
        return min(able, key=lambda payer: payer[0].clause.cost.get("cp", 0), default=None)

    def _pay_only(self, payers: Sequence[Payer]) -> None:
        """Counts are entered after re-rolls, so all that is left to do is to pay for them."""
        most = 1 if self.play.table.house_rule(stored.ONE_COMMAND_RE_ROLL) else len(self.first)
        for n in range(most):
            if (payer := self._payer(payers)) is None:
                return
            held, moment = payer[0], replace(payer[1], step=f".{self.key}.{n}")
            if not firing.wanted(held, moment, tr("{player} pays", player=self.side.player)):
                return
            firing.take(held, moment)

    def _sources(self, wished: Sequence[int]) -> list[str]:
        """The free rule behind each re-roll, or "" where one must be paid for. As few as can be are paid."""
        if self.rerolls.relentless:
            return ["Relentless"] * len(wished)
        faces = [self.first[n] for n in wished]
        called = max(faces, key=faces.count, default=0) if self.rerolls.ceaseless else 0
        singles = iter(["Balanced"] * self.rerolls.single)
        return ["Ceaseless" if face == called else next(singles, "") for face in faces]

    def _wishes(self, spent: Sequence[int]) -> list[_Wish]:
        """Batches of misses first, then each die alone, the worst first."""
        left = sorted(
            set(range(len(self.first))) - {*spent, *self.forced, *self._locked},
            key=lambda n: (self.grade(self.first[n]), self.first[n]),
        )
        misses = tuple(n for n in left if self.grade(self.first[n]) == FAIL)
        batches = [_Wish("misses", misses)] if self.rerolls.relentless else []
        if self.rerolls.ceaseless and not batches:
            for face in range(1, 7):
                batches.append(_Wish(f"all{face}", tuple(n for n in misses if self.first[n] == face)))
        return [b for b in batches if len(b.dice) > 1] + [_Wish(str(n), (n,)) for n in left]

    def _grant(self, payers: Sequence[Payer]) -> list[_Wish]:
        granted: list[_Wish] = []
        spent: list[int] = []
        rerolls = stored.FREE_REROLL.of(self.key, ""), stored.PAID_REROLL.of(self.key, "")
        # An offer's key says whether it was free when it was taken. Either way it stays a wish for that die.
        for key, value in self.play.answers.items():
            if value is True and key.startswith(rerolls):
                wish = next((wish for wish in self._wishes(spent) if key.endswith(f".{wish.name}")), None)
                if wish and self._offer(
                    Offered(key), wish, self._source(wish, spent), self._bill(payers, spent), False
                ):
                    granted.append(wish)
                    spent += wish.dice
                    self.taken.append(key)
        shown: set[object] = set()
        bill = self._bill(payers, spent)
        for wish in self._wishes(spent):
            face, source = self.first[wish.dice[0]], self._source(wish, spent)
            key = (stored.FREE_REROLL if source else stored.PAID_REROLL).of(self.key, wish.name)
            kind, missed = (source, face * (source == "Ceaseless")), self.grade(face) == FAIL
            if not (source and self.play.answers.get(key)):
                self._offer(key, wish, source, bill, missed and kind not in shown)
            if source or len(wish.dice) == 1:
                shown.add(kind)
            self.tempted |= missed and bool(source or (bill and not bill.why_not))
        sources = self._sources(spent)
        self.facts.left = replace(self.rerolls, single=self.rerolls.single - sources.count("Balanced"))
        self.facts.named = self.first[spent[sources.index("Ceaseless")]] if "Ceaseless" in sources else 0
        for n in spent:
            self.facts.faces[n], self.facts.rerolled[n] = None, True
        return granted

    def _source(self, wish: _Wish, spent: Sequence[int]) -> str:
        if self.rerolls == _NO_REROLLS:
            return ""
        after = self._sources([*spent, *wish.dice])
        return "" if after.count("") > self._sources(spent).count("") else after[-1] or "Ceaseless"

    def _bill(self, payers: Sequence[Payer], spent: Sequence[int]) -> _Bill | None:
        if not payers:
            return None
        table, payer = self.play.table, self._payer(payers)
        why_not = "" if payer else uses.why_not(*payers[0])
        if table.house_rule(stored.ONE_COMMAND_RE_ROLL) and "" in self._sources(spent):
            why_not = tr("one for each roll")
        return _Bill(payer or payers[0], uses.price(*(payer or payers[0])), why_not)

    def _offer(self, key: Offered, wish: _Wish, source: str, bill: _Bill | None, listed: bool) -> bool:
        play, piece, face = self.play, self.side.piece, self.first[wish.dice[0]]
        bill = None if source else bill
        if not source and (bill is None or len(wish.dice) > 1):
            return False
        rule = bill.payer[0].name if bill else self._rule_name(source)
        if len(wish.dice) == 1:
            label = tr("{rule}: the {face}", rule=rule, face=face)
            self.live[wish.dice[0]].reroll = key
        elif source == "Relentless":
            label = tr("{rule}: every {miss}", rule=rule, miss=self.names[FAIL])
        else:
            label = tr("{rule}: the {face}s", rule=rule, face=face)
        for n in wish.dice if source else ():
            self.live[n].free_reroll = self.live[n].free_reroll or key
        taken = play.offer(
            key,
            label,
            ", ".join((self.side.player, bill.price if bill else tr("free re-roll"))),
            seat=piece.seat,
            why_not=bill.why_not if bill else "",
            hint=tr("To re-roll another die, click it and press R."),
            listed=listed,
        )
        if taken and bill:
            return firing.take(bill.payer[0], replace(bill.payer[1], step=f".{wish.name}"))
        return taken

    def _rule_name(self, source: str) -> str:
        """A weapon's re-rolls go by their own name, and any others by the rule that gives them."""
        if any(rule.name == source for rule in self.side.rules):
            return source
        rights = {"Balanced": ("reroll", "defence-reroll")}.get(source, (f"defence-{source.lower()}",))
        return next(
            (b.name for b in self.side.boons if isinstance(b.op, ops.Right) and b.op.to in rights), source
        )

    def _roll_again(self, wish: _Wish) -> None:
        for n in wish.dice:
            self.live[n].look, self.live[n].caption = "spent", tr("re-rolled")
        key, seat = stored.AGAIN.of(self.key, wish.name), self.side.piece.seat
        for n, face in zip(wish.dice, str(self.play.answers.get(key) or ""), strict=False):
            self.facts.faces[n] = int(face)
        again = self.play.roll(key, tr("Re-roll"), len(wish.dice), self._bands(), seat=seat, into=self.row)
        for n, die in zip(wish.dice, self._captioned(again.dice), strict=True):
            self.live[n] = die

    # Keeping successes

    def restyle(self, was: Look, now: Look, caption: str, unrolled: bool = False) -> None:
        """Show what became of one die. Counts have no dice to show it on."""
        alike = [die for die in self.live if die.look == was]
        alike.sort(
            key=lambda die: (die.caption not in self.names, (die.face or 0) * (1 if now == "spent" else -1))
        )
        if unrolled:
            alike += [die for die in self.row.dice if die.icon and die.look == was]
        if alike:
            alike[0].look, alike[0].caption = now, caption

    def keep_fail(self, rule: str) -> None:
        self.restyle("miss", "hit", rule.split()[-1])
        self.restyle("miss", "spent", tr("discarded"))

    def retain(
        self, attack: Attack, obscured: bool = False, theirs: Pool = _NO_DICE, their_faces: Sequence[int] = ()
    ) -> tuple[Attack, Pool]:
        """Returns the attack too, since a rule taken now becomes part of it."""
        roll, rescue = self.roll, ""
        if "keep-fail" in dice.retain(replace(attack, keep_fail=True), roll, obscured=obscured)[1]:
            rescue = self.side.uses_rule("keep-fail", tr("one more hit"))
        attack = replace(attack, keep_fail=bool(rescue))
        names: dict[Retention, str] = {"punishing": "Punishing", "rending": "Rending", "severe": "Severe"}
        wishes = list(dice.RETENTIONS)
        for rule, name in names.items():
            able = getattr(attack, rule) and rule in dice.retain(attack, roll, wishes, obscured)[1]
            if able and not self._wishes_for(attack, rule, name):
                wishes.remove(rule)
        pool, used = dice.retain(attack, roll, wishes, obscured)
        for rule in used:
            if rule == "keep-fail" and rescue:
                self.keep_fail(rescue)
            elif rule == "punishing":
                self.restyle("miss", "hit", names[rule])
            else:
                self.restyle("hit", "critical", names[rule], unrolled=True)
        notes = [tr("with {rule}", rule=names[rule]) for rule in used if rule in names and self.row.counted]
        if obscured:
            for _ in range(roll.criticals):
                self.restyle("critical", "hit", self.names[NORMAL])
            if self.side.has("obscured-no-discard"):
                pool = Pool(0, roll.criticals + roll.normals + roll.kept + ("keep-fail" in used))
                notes.append(tr("obscured: no criticals"))
            else:
                self.restyle("hit", "spent", tr("obscured"), unrolled=True)
                notes.append(tr("obscured: no criticals, one hit fewer"))
        pool = self.keep(pool, theirs, their_faces)
        pool = self.facts.pool = Pool(0, pool.size) if obscured else pool
        self.row.summary, self.row.note = hits_in(pool), ", ".join(notes)
        return attack, pool

    def _wishes_for(self, attack: Attack, rule: Retention, name: str) -> bool:
        """The offer is always the unusual choice."""
        usual = rule == "punishing" or dice.upgrade_pays(attack)
        label = tr("Skip {rule}", rule=name) if usual else tr("Use {rule}", rule=name)
        key = (stored.SKIP_RETENTION if usual else stored.USE_RETENTION).of(self.key, rule)
        return self.play.offer(key, label, seat=self.side.piece.seat, hotkey="I") != usual


def accurate_dice(side: Combatant, attack: Attack) -> int:
    options = [Option(str(n), tr("keep {n}", n=n)) for n in range(attack.accurate, -1, -1)]
    return int(side.play.select(stored.ACCURATE.of(side.key), "Accurate", options, hotkey="U"))


def attack_throw(side: Combatant, facts: Underway, attack: Attack, kept: int, label: str) -> Throw:
    grade = partial(dice.classify, score=attack.hit, lethal=attack.lethal)
    throw = Throw(side, facts, grade, attack.rerolls, dice.kept_by_accurate(attack, kept))
    throw.throw(label, side.weapon.name if side.weapon else "", attack.dice - kept)
    return throw


def quieten(play: Play, first: int = 0, last: int | None = None) -> None:
    """Offers whose moment is past give up their room. A forgotten rule can still be taken late."""
    play.offers[first:last] = map(_quiet, play.offers[first:last])


def _quiet(offer: Offer) -> Offer:
    if offer.taken or not offer.listed:
        return offer
    price = offer.detail.rpartition(" · ")[2]
    return replace(
        offer, detail=price * price.endswith(" CP"), listed="use." in offer.key and not offer.why_not
    )
