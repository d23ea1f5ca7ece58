"""Carrying secrets out of their envelopes and into the public game."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from msgspec import Struct

from companion.battle.battle import Battle
from companion.battle.envelope import Opening
from companion.battle.events import Event
from companion.battle.seals import check, recorded
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play
from companion.rules.playing.secrets import SEALED
from companion.rules.words import listed, tr

_WAITING: WeakKeyDictionary[Battle, dict[int, Sequence[Opening]]] = WeakKeyDictionary()


class Shown(Struct, frozen=True):
    """A reveal, for both players to read."""

    seat: int
    summary: str
    verified: bool
    check: str
    lines: tuple[str, ...]  # what follows from it


class Revealing:
    """One event that reveals any number of slots, of either seat."""

    def __init__(self, battle: Battle, reason: str = "") -> None:
        self.battle = battle
        self.play = Play(battle.table.copy(), {"reason": reason}, {})
        self.shown: list[Shown] = []

    def add(self, seat: int, opening: Opening, aloud: bool = False) -> None:
        play, summary = self.play, opening.summary.rstrip(".")
        player = play.table.seats[seat].name
        if aloud:
            verified, sentence = False, tr("Unverified: the envelope stayed shut.")
            play.say(tr("{player} declares aloud: {secret}.", player=player, secret=summary))
        else:
            verified, sentence = check(self.battle, seat, opening)
            play.say(tr("{player} reveals: {secret}.", player=player, secret=summary))
        play.say(sentence)
        said = len(play.lines)
        self.battle.game.secrets.reveal(play, seat, opening.slot.secret)
        play.record(common.Revealed(revealed=opening.slot.token))
        if aloud:
            play.record(
                common.DeclaredAloud(
                    declared={"seat": seat, "kind": opening.slot.secret.kind, "summary": summary}
                )
            )
        self.shown.append(Shown(seat, summary, verified, sentence, tuple(play.lines[said:])))

    def record(self, label: str = "") -> list[Shown]:
        battle, play = self.battle, self.play
        label = label or tr("the reveal of {what}", what=listed(each.summary for each in self.shown))
        delta = battle.table.changes_to(play.table)
        lines, records = tuple(play.lines), tuple(play.records)
        battle.record(Event("do", battle.clock(), label, lines, delta, records=records, reveal=True))
        return self.shown


def revealed_tokens(battle: Battle) -> set[str]:
    return set(recorded(battle.log, "revealed"))


def seen_tokens(battle: Battle) -> set[str]:
    """Those of undone reveals too: what the opponent has seen cannot be unseen."""
    return set(recorded(battle.file.events(), "revealed"))


def waiting(battle: Battle) -> dict[int, Sequence[Opening]]:
    """By seat, what is sealed and goes public once the other seat has sealed too.

    It must come out without its owner's PIN, so it is never written down: in a copy of the file
    the other player could seal anything, and read it.
    """
    return _WAITING.setdefault(battle, {})


def sealed_by_both(battle: Battle) -> set[str]:
    first, second = (set(seat.words(SEALED)) for seat in battle.table.seats)
    return first & second


def reveal_together(battle: Battle) -> list[Shown]:
    rounds = sealed_by_both(battle)
    ready = [
        (seat, opening)
        for seat, openings in sorted(waiting(battle).items())
        for opening in openings
        if opening.slot.secret.round in rounds
    ]
    seen = seen_tokens(battle) if ready else set()
    revealing = Revealing(battle)
    for seat, opening in ready:
        if opening.slot.token not in seen:
            revealing.add(seat, opening)
    return revealing.record(tr("the reveal of both players' choices")) if revealing.shown else []
