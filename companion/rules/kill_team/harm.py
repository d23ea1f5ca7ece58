"""Losing wounds. All harm comes through here, so that the rules that answer it always have their say."""

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.effects.firing import fire
from companion.rules.effects.moment import Moment, Party
from companion.rules.effects.operations import Op, Prevent
from companion.rules.effects.running import Run
from companion.rules.kill_team import stored
from companion.rules.kill_team.operative import injured, named, wounds
from companion.rules.kill_team.vocabulary import WORDS
from companion.rules.playing.play import Play
from companion.rules.playing.table import Effect, Piece
from companion.rules.words import plural, tr


class Harm(Struct):
    """What one attack or one rule does to one operative."""

    play: Play
    victim: Party
    by: Party | None
    key: str  # starts the victim's answers
    by_key: str = ""
    attack: bool = False
    by_hand: bool = False  # the players set the wounds, so nothing is forced on them
    lost: int = 0
    blows: int = 0
    counted_before: bool = False

    def __post_init__(self) -> None:
        self.counted_before = self.victim.piece.flag(stored.COUNTS_AS_KILLED)

    def _moment(self, amount: int, step: str = "") -> Moment:
        values = {"amount": amount, "attack": int(self.attack)}
        return Moment(
            WORDS,
            self.play.table,
            self.victim,
            self.by,
            self.play,
            self.key,
            step,
            values=values,
            optional=self.by_hand,
        )

    def deal(self, damage: int) -> int:
        """Returns the damage after the rules that change it."""
        piece, step = self.victim.piece, f".{self.blows}" * bool(self.blows)
        if damage <= 0 or not wounds(piece):
            return max(0, damage)
        self.blows += 1
        if not self.by_hand:
            damage = max(0, fire(self._moment(damage, step), "damage").values["amount"])
        self.write(min(damage, wounds(piece)))
        if not wounds(piece):
            self.last_chance(damage, step)
        return damage

    def last_chance(self, damage: int, step: str = "") -> None:
        fire(replace(self._moment(damage, step), handler=self._spare), "incapacitating")

    def _spare(self, _: Run, op: Op) -> bool:
        if isinstance(op, Prevent):
            self.write(-1)
        return False

    def write(self, lost: int) -> None:
        """With the closing tally."""
        piece = self.victim.piece
        if lost:
            self.lost += lost
            piece.add(stored.WOUNDS, -lost)
            piece.add(stored.TAKEN, lost)
            if self.by and self.by.piece.seat != piece.seat:
                self.by.piece.add(stored.DEALT, lost)

    def follow(self, was_standing: bool = True) -> None:
        """Once the damage is known: the rules that answer lost wounds, a death and a kill."""
        piece, by = self.victim.piece, self.by
        fell = was_standing and not wounds(piece)
        if self.lost > 0 and not self.by_hand:
            fire(self._moment(self.lost), "damaged")
        if piece.flag(stored.ACTION_FALLEN):
            return
        piece.set(stored.ACTION_FALLEN, fell or None)
        if fell and self.counted_before:
            fire(self._moment(self.lost), "incapacitated", lambda held: held.seat != piece.seat)
        elif fell or (piece.flag(stored.COUNTS_AS_KILLED) and not self.counted_before):
            table = self.play.table
            killer = by.piece.id if by and by.piece.seat != piece.seat else ""
            death = f"{table.count(stored.TURNING_POINT)}|{piece.id}|{killer}"
            table.set(stored.DEATHS, (*table.words(stored.DEATHS), death))
            # One that only counts as killed sets off its enemy's rules now, and its own when it really falls.
            moment = fire(
                self._moment(self.lost), "incapacitated", lambda held: not fell and held.seat == piece.seat
            )
            if by and by.piece.seat != piece.seat:
                by.piece.set(stored.ACTIVATION_VICTIM, piece.id)
                fire(
                    Moment(
                        WORDS, moment.table, by, self.victim, self.play, self.by_key, values=moment.values
                    ),
                    "kill",
                )


def change(piece: Piece, before: int) -> str:
    """ "8 to 1 wound, injured"."""
    now = wounds(piece)
    if now == before:
        text = plural(now, "still {n} wound", "still {n} wounds")
    else:
        text = plural(now, "{before} to {n} wound", "{before} to {n} wounds", before=before)
    state = tr("injured") if injured(piece) else "" if now else tr("incapacitated")
    return f"{text}, {state}" if state else text


def inflict(play: Play, victim: Party, damage: int, cause: str, by: Party | None, key: str) -> str:
    """Damage that no attack die deals. Returns its sentence in the log."""
    piece, said = victim.piece, len(play.lines)
    before, harm = wounds(piece), Harm(play, victim, by, f"{key}{piece.id}.", f"{key}{piece.id}.by.")
    told = {"cause": cause, "n": harm.deal(damage), "change": change(piece, before)}
    line = tr("{cause}: {piece} takes {n} damage ({change}).", piece=named(play.table, piece), **told)
    play.lines.insert(said, line)
    harm.follow(before > 0)
    return line


def stun(play: Play, piece: Piece) -> None:
    if wounds(piece):
        play.table.begin_effect(Effect(tr("Stunned"), piece.id, "next-activation", "APL", -1))
        line = tr(
            "{piece} is stunned: 1 APL less until its next activation ends.", piece=named(play.table, piece)
        )
        play.say(line)
