"""One side of a Shoot or a Fight: its weapon, the rules that hold for it, and those on offer."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from companion.rules.building.force import Weapon
from companion.rules.effects import firing, uses
from companion.rules.effects import operations as ops
from companion.rules.effects import stored as effects
from companion.rules.effects.clauses import Book
from companion.rules.effects.conditions import If
from companion.rules.effects.moment import Boon, Held, Moment, Party
from companion.rules.effects.reading import read
from companion.rules.effects.running import Run
from companion.rules.effects.sources import REMINDERS, seat_of, sources, team_of
from companion.rules.effects.standing import degree, gathered, looks_at_rules, right
from companion.rules.kill_team import stored
from companion.rules.kill_team.bearing import could_bear
from companion.rules.kill_team.dice import MOST_DAMAGE, MOST_DICE, Attack, Pool, Rerolls, attack_with
from companion.rules.kill_team.operative import injured, own_rule, weapon_rules
from companion.rules.kill_team.stats import Modifiers
from companion.rules.kill_team.vocabulary import EVERY_RULE, WORDS
from companion.rules.kill_team.weapon_rules import WeaponRule, read_rules
from companion.rules.kill_team.windows import ATTACK
from companion.rules.playing.derived import Derived
from companion.rules.playing.names import Fact, Family, Number
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece
from companion.rules.showing.panel import Row
from companion.rules.words import slug, tr

# Windows in which a rule can change the dice or the damage once they are rolling.
MID_ATTACK = ("rolled", "retain", "strike", "struck", "blocked", "die-damage", "damage", "incapacitating")


def is_late(held: Held) -> bool:
    """Its offer waits for the moment at which it is of use."""
    rights = (op.to for op in held.clause.do if isinstance(op, ops.Right))
    return held.clause.may and any(WORDS.rights[name].late for name in rights if name in WORDS.rights)


class Combatant:
    """It is made before any damage lands, so that injury in mid-action changes no stat."""

    foe: "Combatant"

    def __init__(self, play: Play, piece: Piece, role: str, weapon: Weapon | None, key: str = "") -> None:
        self.play, self.piece, self.role, self.weapon = play, piece, role, weapon
        self.key = key  # starts the key of each of its answers
        self.party = WORDS.armed(play.table, piece, weapon, role)
        self.injured = injured(piece)
        self.printed = weapon_rules(piece.unit, weapon)[0] if weapon else []
        self.rules: list[WeaponRule] = list(self.printed)
        self.taken: list[Boon] = []  # from the rules that were used for this attack
        self.holding: list[Boon] = []  # from every clause that is about it, once gathered
        self.left_out: list[str] = []
        self.figures = (0, 0)  # its normal and critical damage
        self._own, self._having = list(self.party.own), set(self.party.having)
        self._late: list[tuple[Held, Moment]] | None = None
        self._declined: set[tuple[str, int, int, bool]] = set()
        self._rows: dict[str, Row] = {}
        self._spent: list[Held] = []

    def faces(self, foe: "Combatant") -> None:
        self.foe, foe.foe = foe, self

    @property
    def player(self) -> str:
        return self.play.table.seats[self.piece.seat].name

    @property
    def boons(self) -> list[Boon]:
        """All that bears on it, its enemy's rules too."""
        own = [boon for boon in self.holding if _on(boon.op) == "subject"]
        return own + [boon for boon in self.foe.holding if _on(boon.op) == "other"]

    def moment(self, step: str = "", **values: int) -> Moment:
        return Moment(
            WORDS, self.play.table, self.party, self.foe.party, self.play, self.key, step, values=values
        )

    def fire(
        self, window: str, step: str = "", handler: Callable[[Run, ops.Op], bool] | None = None, **values: int
    ) -> Moment:
        return firing.fire(replace(self.moment(step, **values), handler=handler), window)

    def has(self, name: str) -> bool:
        return bool(right(self.boons, name))

    def degree(self, name: str) -> list[int]:
        return degree(self.boons, name)

    def optional(self, name: str = "") -> list[tuple[Held, Moment]]:
        """The rights on offer, as things stood when the first was asked for."""
        if self._late is None:
            self._late = [each for each in firing.candidates(self.moment(), "attack") if is_late(each[0])]
        return [
            (held, moment)
            for held, moment in self._late
            if not name or any(isinstance(op, ops.Right) and op.to == name for op in held.clause.do)
        ]

    def uses_rule(self, name: str, does: str) -> str:
        """The rule that gives this right now: a standing one, or else one that is taken."""
        if found := right(self.boons, name):
            return found[0].name
        for held, moment in self.optional(name):
            if firing.wanted(held, moment, does, held.clause.usual):
                return held.book.name * firing.take(held, moment)
        return ""

    def open(self) -> None:
        """What is declared before any dice."""
        self.taken += firing.fire(self.moment(), "attack", is_late).taken

    def matters(self, op: ops.Op) -> bool:
        side = self if _on(op) == "subject" else self.foe
        words = [word for word in WORDS.words_of(op) if word.topic == ATTACK]
        if words and all(word.roles and side.role not in word.roles for word in words):
            return False
        if isinstance(op, ops.Lose) and EVERY_RULE not in op.rules:
            return any(
                not side.party.having.isdisjoint(WORDS.known(name) or {slug(name)}) for name in op.rules
            )
        if isinstance(op, ops.Ignore) and op.what == "injury":
            return self.injured and self.weapon is not None
        return not isinstance(op, ops.NOTES)

    def rearm(self) -> None:
        if self.weapon is None or not (
            changes := [b.op for b in self.boons if isinstance(b.op, ops.Gain | ops.Lose)]
        ):
            return
        gained = [name for op in changes if isinstance(op, ops.Gain) for name in op.rules]
        names = [name for op in changes if isinstance(op, ops.Lose) for name in op.rules]
        lost = {each for name in names for each in WORDS.known(name) or (slug(name),)}
        if EVERY_RULE in lost:
            lost |= {
                *self._having,
                *(rule.id for name in gained for rule in read_rules(name)),
                *map(slug, gained),
            }
        self.rules = [
            r for r in (*self.printed, *(r for n in gained for r in read_rules(n))) if r.id not in lost
        ]
        team = team_of(WORDS, self.play.table, self.piece.seat)
        lent = [book for name in gained if not read_rules(name) and (book := team.weapon_rule(name))]
        own = {book.id: book for book in (*lent, *self._own) if slug(book.name) not in lost}
        self.party.own = list(own.values())
        self.party.having = (
            (self._having - lost) | {r.id for r in self.rules} | {slug(b.name) for b in own.values()}
        )

    def modifiers(self) -> Modifiers:
        return Modifiers(self.boons, self.injured)

    def attack(self, assists: int = 0) -> Attack:
        """Show the weapon's figures, which the players may set, and its rules."""
        weapon, now = self.weapon, self.modifiers()
        assert weapon
        normal, critical = now.dmg(weapon)
        assists = 0 if self.has("unassisted") else assists + sum(self.degree("assisted"))
        label = "Atk" if self.role == "shooting" else f"{self.player}: Atk"
        attack = attack_with(
            self._figure(stored.ATK, label, now.atk(weapon), MOST_DICE),
            self._figure(stored.HIT, "Hit", now.hit(weapon, assists), 6, 2, "+"),
            self._figure(stored.NORMAL_DMG, "Dmg", normal, MOST_DAMAGE),
            self._figure(stored.CRITICAL_DMG, tr("Crit"), critical, MOST_DAMAGE),
            self.rules,
        )
        self.figures = attack.normal, attack.critical
        if self.foe.has("piercing-on-crits") and attack.piercing == 1:
            attack = replace(attack, piercing=0, piercing_crits=max(1, attack.piercing_crits))
        self._tag_weapon(weapon)
        self.tag_rules()

        def had(figure: int, stat: str) -> int:
            return max(0, now.on(figure, stat).value) if figure else 0

        if sixes := self.has("only-sixes"):
            attack = replace(attack, lethal=6, rending=False, severe=False)
        rerolls = replace(attack.rerolls, single=attack.rerolls.single + sum(self.degree("reroll")))
        return replace(
            attack,
            rerolls=Rerolls() if self.foe.has("no-rerolls") else rerolls,
            keep_fail=self.has("keep-fail"),
            piercing=had(attack.piercing, "Piercing"),
            piercing_crits=had(attack.piercing_crits, "Piercing"),
            devastating=had(attack.devastating, "Devastating"),
            lethal=now.on(attack.lethal, "Critical Hit").within(6 if sixes else 2, 7).value,
            shock=attack.shock or self.has("shock"),
            accurate_critical=self.has("accurate-critical") and not sixes,
        )

    def _figure(
        self, key: Family[Number], label: str, value: Derived, most: int, least: int = 0, suffix: str = ""
    ) -> int:
        """A number that was set by hand for the first target holds for the others too."""
        shooting, earlier = self.role == "shooting", self.play.answers.get(key.of(""))
        if shooting and self.key and isinstance(earlier, int) and earlier != value.value:
            value = value.becomes(earlier, tr("by hand")).within(least, most)
        seat = None if shooting else self.piece.seat
        return self.play.figure(key.of(self.key), label, value, suffix, least=least, most=most, seat=seat)

    def _tag_weapon(self, weapon: Weapon) -> None:
        for rule in dict.fromkeys(self.rules):
            self.play.tag(rule.name, rule.text)
        known = {slug(book.name) for book in self._own}
        for name in weapon.rules:
            own = own_rule(self.piece.unit, name)
            if slug(own.name if own else name) not in known and not read_rules(
                own.counts_as or name if own else name
            ):
                self.play.tag(name, own.text if own else "", applied=False)
                self.left_out.append(name)

    def tag_rules(self) -> None:
        """Name the rules that bear on this attack, and the abilities that the app cannot judge."""
        loose = replace(self.moment(), play=None, loose=True)
        bearing = [
            b.held.book for b in self.holding if b not in self.taken and b.held.book.rule.kind != "modifier"
        ]
        reminding = [
            held.book for held, _ in firing.candidates(loose, REMINDERS) if _in_attack(held.clause.if_)
        ]
        waiting = [
            held
            for window in MID_ATTACK
            for held, _ in firing.candidates(loose, window)
            if not held.clause.may
        ]
        unknown = [read(WORDS, rule) for rule in self.piece.unit.rules if not rule.written]
        books = [*self.party.own, *bearing, *reminding, *(held.book for held in waiting)]
        bearing = [
            book
            for book in (*unknown, *self._in_force())
            if book.rule.kind != "action" and could_bear(book.rule.told, self.role)
        ]
        for book in dict.fromkeys([*books, *bearing]):
            self._tag(book)
        self.left_out += [held.book.name for held in waiting]
        self.left_out += [
            b.name for b in self.boons if not all(word.in_odds for word in WORDS.words_of(b.op))
        ]

    def _in_force(self) -> list[Book]:
        """The ploys and the like that were used for it or its team, and that the app does not apply."""
        table, bearers = self.play.table, (self.piece.id, str(self.piece.seat))
        used = (
            team_of(WORDS, table, seat_of(effect)).find(str(effect.data.get(effects.RULE)))
            for effect in table.effects()
            if effect.on in bearers
        )
        return [book for book in used if book and book.status == "not-applied"]

    def _tag(self, book: Book) -> None:
        if all(tag.name != book.name for tag in self.play.current.tags):
            self.play.tag(book.name, book.rule.told, book.applied, book.left, book.status)
        if book.status in ("partly", "not-applied"):
            self.left_out.append(book.name)

    def defence_rerolls(self) -> Rerolls:
        if self.foe.has("no-defence-rerolls"):
            return Rerolls()
        return Rerolls(
            sum(self.degree("defence-reroll")), self.has("defence-ceaseless"), self.has("defence-relentless")
        )

    def die_damage(self, amount: int, critical: bool, step: str) -> int:
        """What one attack die inflicts on it. A rule passed up is not offered again for a like die."""
        if amount <= 0:
            return 0
        moment = self.moment(step, amount=amount, critical=int(critical), normal=int(not critical))
        moment.rows = self._rows

        def passed_up(held: Held) -> bool:
            which = (held.book.id, held.index, amount, critical)
            if held.clause.may and which in self._declined:
                return True
            if not self.play.answers.get(firing.offer_key(held, moment), held.clause.usual):
                self._declined.add(which)
            return held.clause.may and uses.uses_left(held, moment) == 0 and held in self._spent

        def regrade(run: Run, op: ops.Op) -> bool:
            """A die that stops being critical deals the other figure, and later rules see it so."""
            if not (isinstance(op, ops.Modify) and op.stat == "critical"):
                return False
            values, now = run.moment.values, bool(op.to)
            if now != bool(values["critical"]):
                values["amount"] += self.foe.figures[now] - self.foe.figures[not now]
                values |= {"critical": int(now), "normal": int(not now)}
            return True

        moment.handler = regrade
        self._spent += firing.fire(moment, "die-damage", passed_up).fired
        return max(0, moment.values["amount"])

    def remind_of_dice_rules(self) -> None:
        """When only the damage is entered, the rules that work on single dice are the players' to apply."""
        loose = replace(self.moment(), play=None, loose=True)
        for window in MID_ATTACK[:-2]:
            for held, moment in firing.candidates(loose, window):
                if not held.clause.may:
                    self.play.note(tr("Count {rule} in the damage.", rule=held.book.name))
                elif firing.wanted(
                    held, paying := replace(moment, play=self.play), tr("count it in the damage")
                ):
                    uses.spend(held, paying)


def redirected(attacker: Combatant, target: Piece, role: str) -> Piece:
    """The target, or whoever a rule puts in its place."""
    play = attacker.play
    moment = Moment(WORDS, play.table, Party(target, role), attacker.party, play, "targeted.")
    if (found := play.table.find(firing.fire(moment, "targeted").outcome.get("redirect", ""))) is None:
        return target
    play.say(tr("{piece} becomes the target.", piece=WORDS.named(play.table, found)))
    play.note(play.lines[-1])
    return found


def end_sequence(
    sides: tuple[Combatant, Combatant],
    dealt: tuple[int, int],
    hurt: tuple[Pool, Pool],
    kept: tuple[Pool, Pool],
) -> None:
    """By side: the wounds that it took from its enemy, its dice that did damage, and those that it kept."""
    for n, side in enumerate(sides):
        side.fire(
            "attack-end",
            dealt=dealt[n],
            taken=dealt[1 - n],
            dice_hurt=hurt[n].size,
            criticals_hurt=hurt[n].criticals,
            criticals=kept[n].criticals,
            normals=kept[n].normals,
        )
    table = sides[0].play.table
    table.end_effects(lambda effect: effect.until == "sequence")
    uses.end_period(WORDS, table, "sequence")


def gather(sides: Sequence[Combatant]) -> None:
    """Settle which standing rules hold, asking what only the table can tell."""
    last: list[tuple[Combatant, Held]] = []
    for side in sides:
        moment = side.moment()
        every = sources(moment, ATTACK)
        last += [(side, held) for held in every if _judged_last(held)]
        first = [held for held in every if not _judged_last(held)]
        side.holding = [*side.taken, *gathered(moment, first, ATTACK, side.matters)]
    for side in sides:
        had = list(side.party.own)
        side.rearm()
        if lent := [book for book in side.party.own if book not in had]:
            last += [(side, held) for held in sources(side.moment(), ATTACK) if held.book in lent]
    for side, held in sorted(last, key=lambda each: not _loses(each[1])):
        same = (b.held for b in side.holding if b.held.bearer < 0)
        if not any((h.book.id, h.index, h.seat) == (held.book.id, held.index, held.seat) for h in same):
            side.holding += gathered(side.moment(), [held], ATTACK, side.matters)
            for each in sides:
                each.rearm()


def _loses(held: Held) -> bool:
    return any(isinstance(op, ops.Lose) for op in held.clause.do)


def _judged_last(held: Held) -> bool:
    return _loses(held) or looks_at_rules(held.clause.if_)


def _on(op: ops.Op) -> str:
    return getattr(op, "on", "subject")


def _in_attack(condition: If) -> bool:
    return bool(condition.weapon or condition.other or (condition.subject and condition.subject.role))


SIDES = Fact[tuple[Combatant, Combatant]]("sides")
