"""A Fight's resolve step at the table: whose die it is, what it may do, and what that comes to."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.rules.kill_team import melee, stored, uses
from companion.rules.kill_team.combatant import Combatant
from companion.rules.kill_team.dice import Pool
from companion.rules.kill_team.facts import Fight, Underway
from companion.rules.kill_team.melee import Move
from companion.rules.kill_team.operative import Held, is_in, named, rules_of
from companion.rules.kill_team.throw import Throw, hits_in, quieten
from companion.rules.playing.names import Choice
from companion.rules.playing.table import Piece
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
    ) -> None:
        self.play, self.sides, self.throws, self.facts = sides[0].play, sides, throws, facts
        self._setup, self.fighters = setup, setup.sides
        self.hands = [
            melee.opening_hand(self.fighters[n], pools[n], self.fighters[1 - n], pools[1 - n]) for n in (0, 1)
        ]
        self.dealt = [self.fighters[n].attack.devastating * pools[n].criticals for n in (0, 1)]
        self.struck = [False, False]
        self.ended_by: tuple[Combatant, Held] | None = None
        self._roll_offers = len(self.play.offers)
        self._shocks: list[Held | None] = [None, None]  # taken, and paid for at the first critical strike
        self._shield_offered = [False, False]
        self._criticals = [0, 0]
        self._steps = 0
        self._names = [named(self.play.table, side.piece) for side in sides]

    def resolve(self) -> None:
        for n, side in enumerate(self.sides):
            if self.dealt[n]:
                self.play.say(tr("Devastating: {piece} deals {n}.", piece=self._names[n], n=self.dealt[n]))
            self._offer_shock(n, side)
        for n, side in enumerate(self.sides):
            useful = any(move.cancels.size for move in self._moves(n)) and not melee.is_over(*self.hands)
            if useful and side.uses_rule("first_block", tr("block first")):
                self._step(
                    n, stored.FIRST_BLOCK.of(n), [move for move in self._moves(n) if move.cancels.size], True
                )
        turn = self._setup.first
        while not melee.is_over(*self.hands) and not self.ended_by:
            if self.hands[turn].dice:
                self._steps += 1
                self._step(turn, stored.FIGHT_STEP.of(self._steps), self._moves(turn))
            turn = 1 - turn
        self._show(turn)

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
                question = tr("{piece}: strike or block?", piece=side.piece.name)
                if first_block:
                    question = tr("{piece}: which block comes first?", piece=side.piece.name)
                play.choose(
                    key, question, [self._option(n, each, moves) for each in moves], move.id, side.piece.seat
                )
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

    def _option(self, n: int, move: Move, among: list[Move]) -> Option:
        damage = melee.damage_by(move, self.fighters[n])
        details = [tr("with a critical")] * move.critical
        details += [tr("kills")] * (damage >= self.hands[1 - n].wounds)
        if move.strike:
            label, hotkey = tr("Strike for {n}", n=damage), "C" if move.critical else "S"
        else:
            label = (
                tr("Block {hits}", hits=hits_in(move.cancels)) if move.cancels.size else tr("Block nothing")
            )
            details += [tr("deals {n}", n=damage)] * bool(damage)
            blocks = [each for each in among if each.critical and not each.strike]
            hotkey = "XYQV"[blocks.index(move)] if move.critical else "B"
        return Option(move.id, label, ", ".join(details), hotkey=hotkey)

    def _make(self, n: int, move: Move) -> None:
        play, side, foe, me = self.play, self.sides[n], self.sides[1 - n], self.fighters[n]
        damage, theirs = melee.damage_by(move, me), self.hands[1 - n]
        if move == melee.STRIKE_CRITICAL and (shock := self._shocks[n]):
            uses.spend(play, side.piece.seat, shock, side.piece)
            self._shocks[n] = None
        ignored = False
        # Any normal strike is as good to ignore as another, so the first one stands for them all.
        if move == melee.STRIKE_NORMAL and not self._shield_offered[1 - n]:
            self._shield_offered[1 - n] = True
            ignored = bool(foe.uses_rule("ignore_normal", tr("ignore {n} damage", n=damage)))
        self.hands[n], self.hands[1 - n] = melee.resolve(move, me, self.hands[n], theirs, ignored)
        damage *= not ignored
        self.dealt[n] += damage
        self.struck[n] |= damage > 0
        lost = Pool(
            theirs.criticals - self.hands[1 - n].criticals, theirs.normals - self.hands[1 - n].normals
        )
        self._tell(n, move, damage, lost)
        if move == melee.STRIKE_CRITICAL:
            self._criticals[n] += 1
            self._offer_ending(n, side)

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
        for held in side.optional("critical-strike"):
            if "Shock" in held.effect.gains and hand.criticals and self.hands[1 - n].dice and not hand.shock:
                key, does = stored.USE.of(side.key, held.rule.id), "Shock"
                if uses.wanted(self.play, key, side.piece.seat, held, side.piece, does):
                    self.hands[n], self._shocks[n] = replace(hand, shock=True), held
                    return

    def _offer_ending(self, n: int, side: Combatant) -> None:
        """The enemy is judged as the strike leaves it, though its wounds are written only at the end."""
        enemy = Piece(side.enemy.placed, side.enemy.marks | {stored.WOUNDS: self.hands[1 - n].wounds})
        for held in rules_of(self.play.table, side.piece):
            effect = held.effect
            if not (effect.when == "critical-strike" and effect.ends_fight and is_in(enemy, effect.enemy_is)):
                continue
            does = tr("end the fight at critical strike {n}", n=self._criticals[n])
            fits = side.fits(replace(effect, enemy_is=()))
            if fits and side.offered(held, does, part=f".{self._criticals[n]}"):
                self.ended_by = (side, held)
                return
