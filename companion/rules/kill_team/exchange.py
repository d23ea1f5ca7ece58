"""A Fight's resolve step at the table: whose die it is, what it may do, and what that comes to."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.rules.effects import firing
from companion.rules.effects import operations as ops
from companion.rules.effects.moment import Held, Moment
from companion.rules.effects.running import Run
from companion.rules.kill_team import melee, stored
from companion.rules.kill_team.combatant import Combatant
from companion.rules.kill_team.dice import Pool
from companion.rules.kill_team.facts import Fight, Underway
from companion.rules.kill_team.harm import Harm
from companion.rules.kill_team.melee import Move
from companion.rules.kill_team.operative import named, wounds
from companion.rules.kill_team.throw import GRADES, Throw, hits_in, quieten
from companion.rules.playing.names import Choice
from companion.rules.showing.panel import Option
from companion.rules.words import plural, tr


class Exchange:
    def __init__(
        self,
        sides: Sequence[Combatant],
        throws: Sequence[Throw],
        setup: Fight,
        facts: Underway,
        pools: Sequence[Pool],
        harms: Sequence[Harm],
    ) -> None:
        self.play, self.sides, self.throws, self.facts = sides[0].play, sides, throws, facts
        self._setup, self.fighters = setup, setup.sides
        self.hands = [
            melee.opening_hand(self.fighters[n], pools[n], self.fighters[1 - n], pools[1 - n]) for n in (0, 1)
        ]
        self.dealt = [self.fighters[n].attack.devastating * pools[n].criticals for n in (0, 1)]
        self.hurt = [Pool(), Pool()]  # each side's dice that did damage
        self._harms = harms
        self._ended = self._again = False
        self._roll_offers = len(self.play.offers)
        self._shocks: list[tuple[Held, Moment] | None] = [None, None]  # paid for at the first critical strike
        self._shield_offered = [False, False]
        self._criticals, self._strikes, self._resolved = [0, 0], [0, 0], [0, 0]
        self._turn = 0
        self._steps = 0
        self._names = [named(self.play.table, side.piece) for side in sides]

    def resolve(self) -> None:
        for n, side in enumerate(self.sides):
            if self.dealt[n]:
                self.play.say(tr("Devastating: {piece} deals {n}.", piece=self._names[n], n=self.dealt[n]))
                self.dealt[n] = self._harms[n].deal(self.dealt[n])
            self._offer_shock(n, side)
        self._count_wounds()
        for n, side in enumerate(self.sides):
            useful = any(move.cancels.size for move in self._moves(n)) and not melee.is_over(*self.hands)
            if useful and side.uses_rule("first-block", tr("block first")):
                self._step(
                    n, stored.FIRST_BLOCK.of(n), [move for move in self._moves(n) if move.cancels.size], True
                )
            if (
                self.hands[n].dice
                and not melee.is_over(*self.hands)
                and side.uses_rule("first-die", tr("go first"))
            ):
                self._step(n, stored.FIRST_BLOCK.of(f"{n}.any"), self._moves(n))
        turn = self._setup.first
        while not melee.is_over(*self.hands) and not self._ended:
            if self.hands[turn].dice:
                self._steps += 1
                self._step(turn, stored.FIGHT_STEP.of(self._steps), self._moves(turn))
            turn, self._again = turn if self._again else 1 - turn, False
        for n, side in enumerate(self.sides):
            hand, strikes = self.hands[n], (melee.STRIKE_NORMAL, melee.STRIKE_CRITICAL)
            if not hand.wounds and hand.dice and self.hands[1 - n].wounds and side.has("last-strike"):
                self._make(n, strikes[hand.criticals > 0])
        self._show(turn)

    def _count_wounds(self) -> None:
        """A rule may have saved, healed or harmed either of them."""
        self.hands = [
            replace(hand, wounds=wounds(side.piece))
            for hand, side in zip(self.hands, self.sides, strict=True)
        ]

    def _moves(self, n: int) -> list[Move]:
        return melee.moves(self.fighters[n], self.fighters[1 - n], self.hands[n], self.hands[1 - n])

    def _show(self, turn: int, first_block: bool = False) -> None:
        facts = self.facts
        # The odds are told only of what is still to be used.
        a, b = (
            replace(
                fighter,
                ignore_normal=fighter.ignore_normal and not past,
                first_block=fighter.first_block and first_block and n > turn,
            )
            for n, (fighter, past) in enumerate(zip(self.fighters, self._shield_offered, strict=True))
        )
        facts.setup = replace(self._setup, sides=(a, b))
        facts.hands, facts.turn, facts.first_block = (self.hands[0], self.hands[1]), turn, first_block
        for throw, hand in zip(self.throws, self.hands, strict=True):
            left = Pool(hand.criticals, hand.normals)
            throw.row.summary = hits_in(left) if left.size else tr("no dice left")
            throw.row.note = plural(hand.wounds, "on {n} wound", "on {n} wounds")
        if self._roll_offers:
            self._guide_rerolls()

    def _guide_rerolls(self) -> None:
        """Re-rolls alternate from the player with initiative. One out of turn stands for the other's pass."""
        play, throws = self.play, self.throws
        due, passed_over = int(self.sides[0].piece.seat != play.table.count(stored.INITIATIVE)), None
        for n in (n for key in play.answers for n in (0, 1) if key in throws[n].taken):
            passed_over, due = None if n == due else due, 1 - n
        if passed_over is not None and throws[passed_over].tempted:
            player = self.sides[passed_over].player
            play.warn(tr("Re-rolls alternate, so that one counts as a pass by {player}.", player=player))
        if able := [throws[n] for n in (due, 1 - due) if throws[n].tempted]:
            able[0].row.note += " · " + tr("its turn to re-roll")

    def _step(self, n: int, key: Choice, moves: list[Move], first_block: bool = False) -> None:
        play, side = self.play, self.sides[n]
        by_hand = self.hands[1 - n].dice or self._by_hand(n)
        move = next((each for each in moves if by_hand and each.id == play.answers.get(key)), None)
        if move and self._roll_offers:
            # Once a player has chosen how to spend a die, the time for re-rolls is past.
            quieten(play, 0, self._roll_offers)
            self._roll_offers = 0
            self._warn_of_late_reroll(key)
        if move is None:
            useful = [each for each in moves if each.strike or each.cancels.size]
            move = melee.suggest(
                self.fighters[n], self.fighters[1 - n], self.hands[n], self.hands[1 - n], useful
            )
            if by_hand and len(moves) > 1:
                self._show(n, first_block)
        if by_hand and len(moves) > 1:
            question = tr("{piece}: strike or block?", piece=side.piece.name)
            if first_block:
                question = tr("{piece}: which block comes first?", piece=side.piece.name)
            play.choose(key, question, [self._option(n, each) for each in moves], move.id, side.piece.seat)
        self._make(n, move)

    def _warn_of_late_reroll(self, first_step: Choice) -> None:
        given = list(self.play.answers)
        later = set(given[given.index(first_step) :])
        if any(later.intersection(throw.taken) for throw in self.throws):
            self.play.warn(tr("Re-rolls come before the first strike or block."))

    def _by_hand(self, n: int) -> bool:
        """With nothing left to block, every die strikes, unless its owner would rather waste some."""
        key = stored.LAST_DICE_BY_HAND.of(n)
        if not any(offer.key == key for offer in self.play.offers):
            detail = tr("in place of striking with them all")
            self.play.offer(key, tr("Choose for the last dice"), detail, seat=self.sides[n].piece.seat)
        return bool(self.play.answers.get(key))

    def _option(self, n: int, move: Move) -> Option:
        damage = melee.damage_by(move, self.fighters[n])
        details = [tr("with a critical")] * move.critical
        details += [tr("kills")] * (damage >= self.hands[1 - n].wounds)
        if move.strike:
            label = tr("Strike for {n}", n=damage)
        else:
            label = (
                tr("Block {hits}", hits=hits_in(move.cancels)) if move.cancels.size else tr("Block nothing")
            )
            details += [tr("deals {n}", n=damage)] * bool(damage)
        return Option(move.id, label, ", ".join(details))

    def _make(self, n: int, move: Move) -> None:
        side, foe, me = self.sides[n], self.sides[1 - n], self.fighters[n]
        damage, critical, self._turn = melee.damage_by(move, me), move.critical, n
        self._resolved[n] += 1
        if move == melee.STRIKE_CRITICAL and (shock := self._shocks[n]):
            firing.take(*shock)
            self._shocks[n] = None
        theirs = self.hands[1 - n]
        self.hands[n], self.hands[1 - n] = melee.resolve(move, me, self.hands[n], theirs, True)
        lost = Pool(
            theirs.criticals - self.hands[1 - n].criticals, theirs.normals - self.hands[1 - n].normals
        )
        step = f".{self._resolved[n]}"
        if move.strike:
            self._strikes[n] += 1
            self._criticals[n] += move.critical
            values = self._fire(n, "strike", step, amount=damage, critical=int(critical))
            if bool(values["critical"]) != critical:
                critical = not critical
                values["amount"] += (me.attack.critical - me.attack.normal) * (1 if critical else -1)
            damage = max(0, values["amount"])
        # Any normal strike is as good to ignore as another, so the first one stands for them all.
        if move.strike and not critical and not self._shield_offered[1 - n]:
            self._shield_offered[1 - n] = True
            damage *= not foe.uses_rule("ignore-normal", tr("ignore {n} damage", n=damage))
        if move.strike:
            damage = foe.die_damage(damage, critical, step)
        said = len(self.play.lines)
        damage = self._harms[n].deal(damage)
        self.dealt[n] += damage
        if damage:
            self.hurt[n] = Pool(self.hurt[n].criticals + critical, self.hurt[n].normals + (not critical))
        self._tell(n, move, damage, lost)
        self.play.lines.insert(said, self.play.lines.pop())
        if move.strike:
            step = f".{self._criticals[n]}" if move.critical else f".n{self._strikes[n] - self._criticals[n]}"
            self._fire(n, "struck", step, amount=damage, critical=int(critical))
        else:
            self._fire(n, "blocked", step, critical=int(critical))
        self._ended |= side.piece.flag(stored.ACTION_FIGHT_OVER) or foe.piece.flag(stored.ACTION_FIGHT_OVER)
        self._count_wounds()

    def _fire(self, n: int, window: str, step: str, **values: int) -> dict[str, int]:
        mine, theirs = self.hands[n], self.hands[1 - n]
        values |= {
            "strikes": self._strikes[n],
            "critical_strikes": self._criticals[n],
            "resolved": self._resolved[n],
            "hit": self.fighters[n].attack.hit,
        }
        values |= {"criticals": mine.criticals, "normals": mine.normals}
        values |= {"their_criticals": theirs.criticals, "their_normals": theirs.normals}
        return self.sides[n].fire(window, step, self._in_hand, **values).values

    def _in_hand(self, run: Run, op: ops.Op) -> bool:
        """The operations on the dice that are still to be resolved."""
        if isinstance(op, ops.Set) and op.state == "strikes-again":
            self._again = True
        elif isinstance(op, ops.Dice):
            n = self._turn ^ (op.on == "other")
            hand = self.hands[n]
            held, was = [99, hand.normals, hand.criticals], GRADES[op.was or "fail"]
            moved = max(0, min(held[was], run.number(op.n)))
            held[was] -= moved
            held[GRADES[op.to]] += moved
            self.hands[n] = replace(hand, normals=held[1], criticals=held[2])
        else:
            return False
        return True

    def _tell(self, n: int, move: Move, damage: int, lost: Pool) -> None:
        caption = tr("dealt {n}", n=damage) if move.strike else tr("blocks")
        self.throws[n].restyle("critical" if move.critical else "hit", "spent", caption, unrolled=True)
        for look in ["critical"] * lost.criticals + ["hit"] * lost.normals:
            gone = "Shock" if move.strike else tr("blocked")
            self.throws[1 - n].restyle(
                "critical" if look == "critical" else "hit", "spent", gone, unrolled=True
            )
        told = {"piece": self._names[n], "die": tr("a critical") if move.critical else tr("a hit")}
        if move.strike:
            line = tr("{piece} strikes with {die} for {n}.", n=damage, **told)
            line += " " + tr("Shock takes {hits}.", hits=hits_in(lost)) if lost.size else ""
        else:
            line = tr("{piece} blocks {hits} with {die}.", hits=hits_in(lost), **told)
            line += " " + tr("That deals {n}.", n=damage) if damage else ""
        self.play.say(line)

    def _offer_shock(self, n: int, side: Combatant) -> None:
        hand = self.hands[n]
        for offer in side.optional("shock"):
            if (
                hand.criticals
                and self.hands[1 - n].dice
                and not hand.shock
                and firing.wanted(*offer, "Shock")
            ):
                self.hands[n], self._shocks[n] = replace(hand, shock=True), offer
                return
