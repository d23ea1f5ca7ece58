"""One round of one combat: who touches whom, who strikes next, and with how many attacks.

It asks nothing, so the odds can copy it and play it forward.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from copy import copy

from msgspec.structs import replace

from companion.rules.playing.names import Fact
from companion.rules.playing.table import Table
from companion.rules.ranked import stored
from companion.rules.ranked.blows import Attack, Blows, Moment, Toll
from companion.rules.ranked.book import Amount
from companion.rules.ranked.fighter import Fighter
from companion.rules.ranked.fronts import fronts_of
from companion.rules.ranked.regiment import Regiment, house_rules_on, rules_for
from companion.rules.ranked.strikes import Cut, Kind, Line, Plan, Strike
from companion.rules.ranked.target import Target
from companion.rules.ranked.troops import CHAMPION, MUSICIAN
from companion.rules.words import plural, tr

Model = tuple[str, str]  # a piece's id and one of its parts
MOST_OVERKILL = 5


class Round:
    def __init__(self, table: Table, leaders: list[Regiment]) -> None:
        self.table, self.rules = table, rules_for(table).fighting
        self._units: dict[str, Regiment] = {}
        self.company = {unit.id: [each.id for each in unit.party] for unit in leaders}
        self.fronts = {(u.id, foe): front for u in leaders for foe, front in fronts_of(u).items()}
        self.ranks = {unit.id: self.rules.rank_bonus(unit) for unit in leaders}
        self.first_round = {unit.id for unit in leaders if not unit.piece.count(stored.ROUNDS)}
        self.house = house_rules_on(table)
        self.duel: tuple[Model, ...] = ()
        self.cuts: list[Cut] = []
        self.sheltered: set[str] = set()  # behind a defended obstacle
        self.momentum: dict[str, int] = {}  # what each charger's run is worth, by its game's rules
        self.casualties: Counter[tuple[str, str]] = Counter()  # by unit and the enemy that caused them
        self.scored = [
            sum(u.piece.count(stored.SHOT_DOWN) for u in leaders if u.seat != seat) for seat in (0, 1)
        ]
        self.overkill = [0, 0]
        self._queue: list[Strike] | None = None
        self._frozen: dict[Strike, Plan] = {}
        self._decided: tuple[int, ...] | None = None

    def __getitem__(self, piece_id: str) -> Regiment:
        if piece_id not in self._units:
            self._units[piece_id] = Regiment(self.table, self.table.piece(piece_id))
        return self._units[piece_id]

    @property
    def leaders(self) -> list[Regiment]:
        """The units that began it, without their characters."""
        return [self[each] for each in self.company]

    def party(self, leader: str) -> list[Regiment]:
        return [self[each] for each in self.company[leader] if not self[each].gone]

    def foes(self, leader: str) -> list[str]:
        """Those at its front first."""
        found = [foe for unit, foe in self.fronts if unit == leader]
        return sorted(found, key=lambda foe: self.fronts[leader, foe].side != "front")

    def leader_of(self, piece_id: str) -> str:
        return next(leader for leader, party in self.company.items() if piece_id in party)

    def standing(self, seat: int) -> list[Regiment]:
        """A side's units now. A character who outlives his unit is one of them."""
        alive = (unit for leader in self.company for unit in self.party(leader) if unit.seat == seat)
        return list(dict.fromkeys(unit.leader for unit in alive))

    def strength(self, seat: int) -> int:
        return sum(unit.strength for unit in self.standing(seat))

    # The order of blows

    @property
    def queue(self) -> list[Strike]:
        if self._queue is None:
            strikes = [strike for leader in self.company for strike in self._strikes(leader)]
            self._queue = sorted(strikes, key=lambda strike: (strike.order, strike.seat))
        return self._queue

    def _strikes(self, leader: str) -> list[Strike]:
        strikes, foes = [], self.foes(leader)
        for unit in (each for each in self.party(leader) if foes and not each.piece.flag(stored.WAITING)):
            # A lone model shares its attacks out, where a regiment has fighters for each enemy.
            for foe in foes[:1] if unit.single else foes:
                duel = (unit.id, "") in self.duel
                apart = CHAMPION in unit.command and foe == foes[0] and not self._blends(unit)
                led = CHAMPION in unit.command and foe == foes[0] and not apart
                parts = [(part, duel) for part in ("", *unit.troop.mounts)]
                if apart:
                    parts.append((CHAMPION, (unit.id, CHAMPION) in self.duel))
                for part, duelling in parts:
                    fighter = unit.fighter(part)
                    kinds: list[Kind] = ["blows"]
                    if any("one-attack" in arm.rules for arm in unit.troop.weapons(part=part)):
                        kinds.append("one-attack")
                    if not part and self.rules.automatic(self, unit, fighter, self[foe]):
                        kinds.append("automatic")
                    for kind in kinds:
                        order, when = self.rules.order(self, unit, fighter, kind, self[foe])
                        along = led and (part, kind) == ("", "blows")
                        strikes.append(
                            Strike(order, unit.seat, unit.id, part, kind, foe, when, duelling, along)
                        )
        return strikes

    def _blends(self, unit: Regiment) -> bool:
        """Whether a champion's blows can be rolled with his unit's."""
        champion, rest = unit.fighter(CHAMPION), unit.fighter()
        alike = all(champion[label] == rest[label] for label in ("S", "I")) and champion.weapon == rest.weapon
        return alike and (unit.id, CHAMPION) not in self.duel

    def _step(self) -> list[Strike]:
        return [strike for strike in self.queue if strike.order == self.queue[0].order]

    def tied(self) -> bool:
        """Whether both sides could strike now, and only one of them may."""
        step = self._step()
        if (
            self.rules.simultaneous
            or not step
            or step[0].order == self._decided
            or step[0].seat == step[-1].seat
        ):
            return False
        plans = (self._plan(strike) for strike in step)
        return (
            len({p.strike.seat for p in plans if p.attacks + p.champion_attacks and self.targets(p.strike)})
            == 2
        )

    def favour(self, seat: int) -> None:
        self._decided = self.queue[0].order
        self.queue.sort(key=lambda strike: (strike.order, strike.seat != seat))

    def upcoming(self) -> Plan | None:
        if not self.queue:
            return None
        if self.queue[0] not in self._frozen:
            step = self._step() if self.rules.simultaneous else self.queue[:1]
            self._frozen = {strike: self._plan(strike) for strike in step}
        return self._frozen[self.queue[0]]

    def advance(self) -> None:
        del self.queue[0]

    # Attacks

    def _plan(self, strike: Strike) -> Plan:
        unit, leader = self[strike.unit], self.leader_of(strike.unit)
        attacker, front = unit.fighter(strike.part), self.fronts[leader, strike.foe]
        if attacker.afraid and not self.rules.dreads(self, leader, strike.foe):
            attacker = replace(attacker, afraid=False)
        if unit.gone or (strike.part == CHAMPION and CHAMPION not in unit.command):
            return Plan(strike, attacker, 0)
        alone = unit.single or strike.part == CHAMPION or unit.id != leader
        at_hand = strike.duel or unit.id == leader or front.side != "rear"
        models = at_hand * (1 if strike.part == CHAMPION else unit.models)
        lines, lost = ([Line(models, True, "")], 0) if alone else self._survivors(strike, attacker)
        touching = sum(line.models for line in lines if line.full)
        leads = not alone and CHAMPION in unit.command and strike.foe == self.foes(leader)[0]
        if strike.kind == "automatic":
            arm, each = self.rules.automatic(self, unit, attacker, self[strike.foe]) or (
                attacker.weapon,
                Amount(),
            )
            bare = replace(
                attacker,
                weapon=arm,
                rules={k: v for k, v in attacker.rules.items() if k in self.rules.lasting},
            )
            return Plan(strike, bare, touching + leads, each=each)
        special = [arm for arm in unit.troop.weapons(part=strike.part) if "one-attack" in arm.rules]
        if strike.kind == "one-attack":
            attacker = attacker.wielding(special[0])
        most = 1 if strike.kind == "one-attack" else max(0, attacker.attacks - bool(special))
        attacks = sum(line.models * (most if line.full else min(1, most)) for line in lines)
        working = [*attacker.stats["A"].reasons]
        working += [
            f"{n.models} {n.name}" + (f" × {most}" if n.full and most != 1 else "")
            for n in lines
            if n.name and n.models
        ]
        if lost:
            working.append(plural(lost, "after {n} casualty", "after {n} casualties"))
        if strike.part in unit.troop.mounts:
            part = unit.troop.lines[strike.part]
            # Handlers are counted for the whole unit, and the rest for each of its models.
            count = unit.strikers(strike.part)
            attacks = (most if part.role == "handler" else attacks + leads * most) * count
            working += [f"{count} × {part.name}"] if count > 1 else []
        attacks = self._after_cuts(strike, strike.part, attacks, working)
        if not (strike.led and leads):
            return Plan(strike, attacker, attacks, tuple(working))
        champion = replace(unit.fighter(CHAMPION), afraid=attacker.afraid)
        his = self._after_cuts(strike, CHAMPION, champion.attacks if front.side != "rear" else 0, working)
        return Plan(strike, attacker, attacks, tuple(working), champion, his)

    def _survivors(self, strike: Strike, attacker: Fighter) -> tuple[list[Line], int]:
        """Each casualty is one fighter fewer."""
        unit, lines = self[strike.unit], []
        lost, alive = self.casualties[strike.unit, strike.foe], unit.troopers
        left, mount = lost, strike.part in unit.troop.mounts
        for line in self.rules.lines(unit, attacker, self.fronts[strike.unit, strike.foe], mount):
            fallen = min(left, line.models)
            models = min(alive, line.models - fallen)
            left, alive = left - fallen, alive - models
            lines.append(replace(line, models=models))
        return lines, lost

    def _after_cuts(self, strike: Strike, part: str, attacks: int, working: list[str]) -> int:
        for cut in self.cuts:
            faced = cut.foe == strike.foe or part == CHAMPION or self[strike.unit].single
            if attacks and faced and (cut.unit, cut.part, cut.kind) == (strike.unit, part, strike.kind):
                attacks -= 1
                working.append(cut.reason)
        return attacks

    def targets(self, strike: Strike) -> list[Target]:
        """The usual one first."""
        if strike.duel:
            found = [Target(self[unit], part) for unit, part in self.duel if self[unit].seat != strike.seat]
            return [target for target in found if target.wounds_left]
        leader = self.leader_of(strike.unit)
        found = []
        for foe in self.foes(leader) if self[strike.unit].single else [strike.foe]:
            for unit in (each for each in self.party(foe) if not each.piece.flag(stored.WAITING)):
                parts = [CHAMPION] if CHAMPION in unit.command and unit.troopers else []
                parts += unit.apart
                lone_duellist = not unit.troopers and (unit.id, CHAMPION) in self.duel
                found += [
                    Target(unit, p)
                    for p in ("", *parts)
                    if (unit.id, p) not in self.duel and not lone_duellist
                ]
        return found

    def attack(
        self, plan: Plan, attacker: Fighter, defender: Fighter, target: Target, attacks: int
    ) -> Attack:
        sheltered = self.leader_of(target.unit.id) in self.sheltered
        moment = Moment(automatic=plan.strike.kind == "automatic", obstacle=sheltered, house=self.house)
        return target.unit.game.attack(attacker, defender, attacks, moment)

    def count_losses(self, strike: Strike, target: Target, slain: int) -> None:
        if not target.part:
            self.casualties[target.unit.id, self.leader_of(strike.unit)] += slain

    def points(self, toll: Toll) -> int:
        return self.rules.points(self.table, toll)

    # The result

    def items(self, seat: int) -> dict[str, int]:
        """A side's combat result, by what each part is for."""
        items = {tr("Wounds"): self.scored[seat], tr("Overkill"): min(MOST_OVERKILL, self.overkill[seat])}
        return items | self.rules.bonuses(self, seat)

    def musician(self) -> int | None:
        """The side that alone has one."""
        seats = [seat for seat in (0, 1) if any(MUSICIAN in unit.command for unit in self.standing(seat))]
        return seats[0] if len(seats) == 1 else None

    # Playing it forward with the usual figures

    def copy(self) -> "Round":
        twin = copy(self)
        twin.table, twin._units, twin._queue = self.table.copy(), {}, list(self.queue)
        twin.casualties, twin.scored, twin.overkill = (
            Counter(self.casualties),
            [*self.scored],
            [*self.overkill],
        )
        return twin

    def key(self) -> Hashable:
        """All of its state but the score."""
        units = (self[each] for party in self.company.values() for each in party)
        left = tuple((unit.wounds_left(), unit.wounds_left(CHAMPION)) for unit in units)
        waiting = tuple(self._frozen[strike].attacks for strike in self.queue if strike in self._frozen)
        return tuple(self.queue), left, frozenset((+self.casualties).items()), waiting

    def upcoming_blows(self) -> tuple[tuple[Blows, ...], int] | None:
        """The next strike's, if it has any, and the Wounds that they can take. Random hits are typical."""
        plan = self.upcoming()
        if not (plan and plan.attacks + plan.champion_attacks and (targets := self.targets(plan.strike))):
            return None
        target, attacks = targets[0], plan.attacks * plan.each.typical
        defender = target.unit.fighter(target.part)
        batch = [self.attack(plan, plan.attacker, defender, target, attacks).blows]
        if plan.champion and plan.champion_attacks:
            batch.append(self.attack(plan, plan.champion, defender, target, plan.champion_attacks).blows)
        return tuple(batch), target.wounds_left

    def victor(self, totals: Sequence[int]) -> tuple[int | None, int]:
        """The winner and the margin, from each side's combat result."""
        lead, alive = totals[0] - totals[1], [seat for seat in (0, 1) if self.standing(seat)]
        if len(alive) < 2:
            return (alive[0] if alive else None), 0
        return (int(lead < 0), abs(lead)) if lead else (self.musician(), 1)


ROUND = Fact[tuple[Round, ...]]("round")
