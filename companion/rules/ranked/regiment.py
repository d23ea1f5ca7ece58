"""A unit on the table, read from its marks and changed through them.

The marks that last:
  models, hurt, champion_hurt, machine_hurt, command   what is left of it; `starting` is its size at first
  width, formation, joined, company, waiting           how it stands
  fate, fleeing                                        "destroyed", "fled" off the table, or "lost" in hiding
  gone_in, fell_among, fell_at                         in which turn it went, beside whom, how strong
  lost_rules, dealt                                    the rules that it has lost; the Wounds it has caused
  engaged, flanks, rears, rounds, won, weapon, duel    its close combat
  owes, at_phase_end                                   the actions that the rules still demand of it
Those of one turn are listed in `turns`.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from msgspec.structs import replace

from companion.rules.games import game
from companion.rules.playing.names import Mark, Words
from companion.rules.playing.table import Piece, Table
from companion.rules.ranked import stored
from companion.rules.ranked.fighter import Fighter, as_printed
from companion.rules.ranked.troops import CHAMPION, MACHINE, Arm, troop_of
from companion.rules.showing.panel import Tag
from companion.rules.words import slug, tr

if TYPE_CHECKING:
    from companion.rules.ranked.game import RankedGame

_COMBAT_MARKS = (
    stored.ENGAGED,
    stored.FLANKS,
    stored.REARS,
    stored.ROUNDS,
    stored.WON,
    stored.WEAPON,
    stored.DUEL,
    stored.OBSTACLE,
)


class Shape(NamedTuple):
    bodies: int  # its models and joined characters
    width: int
    ranks: tuple[int, ...]


@lru_cache(maxsize=4096)
def _shape(bodies: int, width: int) -> Shape:
    width = min(bodies, max(1, width))
    return Shape(bodies, width, tuple(min(width, bodies - n) for n in range(0, bodies, max(1, width))))


@lru_cache(maxsize=1024)
def _kin(*names: str) -> str:
    return " ".join(map(slug, names))


def rules_for(table: Table) -> "RankedGame":
    return cast("RankedGame", game(table.game))


def house_rules_on(table: Table) -> frozenset[str]:
    return frozenset(
        key.removeprefix("house.") for key, on in table.marks.items() if on and key.startswith("house.")
    )


def regiments(table: Table, seat: int | None = None) -> list["Regiment"]:
    """Those still on the table."""
    return [Regiment(table, piece) for piece in table.pieces(seat) if not piece.has(stored.FATE)]


def lone_models(table: Table, seat: int) -> list["Regiment"]:
    """Those of them that could be a General or carry the Battle Standard."""
    return [Regiment(table, p) for p in table.pieces(seat) if p.unit.size == 1 and not p.has(stored.FATE)]


class Regiment:
    __slots__ = ("game", "id", "piece", "seat", "table", "troop")

    def __init__(self, table: Table, piece: Piece) -> None:
        self.table, self.piece, self.id, self.seat = table, piece, piece.id, piece.seat
        self.game = rules_for(table)
        self.troop = troop_of(self.game.book, piece.unit)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Regiment) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def name(self) -> str:
        return self.piece.name

    def has(self, rule: str) -> bool:
        return rule in self.troop.rules and rule not in self.piece.words(stored.LOST_RULES)

    def mostly_has(self, rule: str) -> bool:
        """Whether most of its models have a rule, joined characters included."""
        party = self.leader.party
        if len(party) == 1:
            return self.has(rule)
        return 2 * sum(each.models for each in party if each.has(rule)) > sum(each.models for each in party)

    def note(self, mark: Words, word: str) -> None:
        if word not in self.piece.words(mark):
            self.piece.set(mark, (*self.piece.words(mark), word))

    def forget(self, mark: Words, word: str) -> None:
        self.piece.set(mark, tuple(each for each in self.piece.words(mark) if each != word) or None)

    # Numbers

    @property
    def models(self) -> int:
        return self.piece.count(stored.MODELS)

    @property
    def starting(self) -> int:
        return self.piece.count(stored.STARTING, self.piece.unit.size)

    @property
    def single(self) -> bool:
        return self.piece.unit.size == 1

    @property
    def command(self) -> tuple[str, ...]:
        return self.piece.words(stored.COMMAND)

    @property
    def ordinary(self) -> int:
        return 0 if self.troop.character else max(0, self.models - len(self.command))

    @property
    def troopers(self) -> int:
        """Its models but the champion."""
        return self.models - (CHAMPION in self.command)

    @property
    def own_strength(self) -> int:
        return self.troop.strength(self.models, {part: self.wounds_left(part) for part in self.troop.pools})

    @property
    def strength(self) -> int:
        """Unit Strength, with its characters."""
        return sum(each.own_strength for each in self.party)

    @property
    def apart(self) -> list[str]:
        """Its machine, monster, chariot or handlers, while they can still be attacked."""
        return [part for part in self.troop.pools if self.wounds_left(part)]

    def strikers(self, part: str) -> int:
        """How many of a mount, crew or handler are left to strike, for each model or in all."""
        line = self.troop.lines[part]
        if line.pool:
            return -(-self.wounds_left(part) // line.stats["W"])
        wrecked = (
            any(self.troop.lines[each].role == "chariot" for each in self.troop.pools) and not self.apart
        )
        return 0 if wrecked else line.count

    @property
    def next_wounds(self) -> int:
        """What is left of the trooper who takes the next wound."""
        return self.troop.wounds - self.piece.count(stored.HURT)

    @property
    def _troopers_wounds(self) -> int:
        return self.troopers * self.troop.wounds - self.piece.count(stored.HURT)

    def wounds_left(self, part: str = "") -> int:
        """How many Wounds the attacks on that part can take away."""
        if self.gone or (part == CHAMPION and part not in self.command):
            return 0
        if part:
            return self.troop.wounds_of(part) - self.piece.count(stored.hurt_of(part))
        spills = self.game.wounds_reach_champion or not self.troopers
        return self._troopers_wounds + (self.wounds_left(CHAMPION) if spills else 0)

    # State

    @property
    def fate(self) -> str:
        return self.piece.word(stored.FATE)

    @property
    def gone(self) -> bool:
        return self.piece.has(stored.FATE)

    @property
    def fleeing(self) -> bool:
        return self.leader.piece.flag(stored.FLEEING)

    @property
    def charged(self) -> bool:
        return self.piece.flag(stored.CHARGED) or self.leader.piece.flag(stored.CHARGED)

    def did(self, mark: Mark) -> bool:
        return bool(self.leader.piece.marks.get(mark))

    @property
    def host(self) -> "Regiment | None":
        joined = self.piece.marks.get(stored.JOINED)
        return Regiment(self.table, self.table.piece(str(joined))) if joined else None

    @property
    def leader(self) -> "Regiment":
        """The unit that it moves with: its host, or itself."""
        return (self.host or self) if self.piece.has(stored.JOINED) else self

    @property
    def characters(self) -> list["Regiment"]:
        return [Regiment(self.table, self.table.piece(each)) for each in self.piece.words(stored.COMPANY)]

    @property
    def party(self) -> list["Regiment"]:
        return [self, *self.characters] if self.piece.has(stored.COMPANY) else [self]

    @property
    def enemies(self) -> list["Regiment"]:
        table, engaged = self.table, self.leader.piece.words(stored.ENGAGED)
        return [Regiment(table, piece) for piece in map(table.find, engaged) if piece] if engaged else []

    def arc(self, enemy: "Regiment") -> str:
        """Which of the enemy's sides it touches."""
        marks = self.leader.piece
        return (
            "flank"
            if enemy.id in marks.words(stored.FLANKS)
            else "rear"
            if enemy.id in marks.words(stored.REARS)
            else "front"
        )

    # Shape

    @property
    def formation(self) -> str:
        return self.piece.word(stored.FORMATION, "close")

    @property
    def loose(self) -> bool:
        return self.piece.marks.get(stored.FORMATION) == "skirmish"

    @property
    def shape(self) -> Shape:
        marks: dict[str, Any] = self.piece.marks
        bodies = marks.get(stored.MODELS, 0) + len(marks.get(stored.COMPANY, ()))
        return _shape(
            bodies, bodies if marks.get(stored.FORMATION) == "skirmish" else marks.get(stored.WIDTH, 1)
        )

    @property
    def bodies(self) -> int:
        return self.shape.bodies

    @property
    def width(self) -> int:
        return self.shape.width

    @property
    def depth(self) -> int:
        return len(self.shape.ranks)

    @property
    def in_front(self) -> list["Regiment"]:
        """The characters who stand in its front rank."""
        return [each for each in self.characters if not each.piece.flag(stored.WAITING)]

    def rank(self, number: int) -> int:
        """The models in a rank, the first being 1."""
        return sum(self.shape.ranks[number - 1 : number])

    def full_ranks(self) -> int:
        """The ranks behind the first that are wide enough to count."""
        least = self.troop.kind.per_rank
        return sum(models >= least for models in self.shape.ranks[1:6]) if least else 0

    # Fighting

    def weapon(self, part: str = "") -> Arm:
        usable = [
            arm
            for arm in self.troop.weapons(part=part)
            if "one-attack" not in arm.rules and self.game.can_wield(self, arm)
        ]
        if len(usable) > 1:
            chosen = self.piece.word(stored.WEAPON)
            return next((arm for arm in usable if arm.id == chosen), usable[0])
        return usable[0] if usable else Arm()

    def fighter(self, part: str = "") -> Fighter:
        game, troop, piece = self.game, self.troop, self.piece
        lost, first_round = piece.words(stored.LOST_RULES), not piece.marks.get(stored.ROUNDS)
        plain = as_printed(game.book, troop, part, game.mount_rules, lost, self.charged, first_round)
        effects = [e for e in self.table.effects(self.id) if e.data.get("part", part) == part]
        effects += (*game.states(self, part), *plain.effects)
        stats = dict(plain.stats) if effects else plain.stats
        for label in stats.keys() & {effect.stat for effect in effects} if effects else ():
            least, most = min(plain[label], label != "A"), max(plain[label], 10)
            stats[label] = stats[label].under(effects, label).within(least, most)
        unknown = troop.unknown
        for label in troop.lines.get(part, troop.lines[""]).random:
            if label != "M":
                unknown += (Tag(tr("Random {stat}", stat=label), "", False),)
        return replace(
            plain,
            stats=stats,
            weapon=self.weapon(part),
            effects=tuple(effects),
            unknown=unknown,
            kin=_kin(self.table.seats[self.seat].force.source.name, piece.unit.name, *piece.unit.keywords),
            afraid=self.did(stored.AFRAID),
        )

    # Changes

    def set_models(self, models: int) -> None:
        """The musician, then the standard bearer, then the champion are the last to fall."""
        if not models and not self.gone:
            self.remove("destroyed", slain=True)
        self.piece.set(stored.MODELS, models)
        self.piece.set(stored.COMMAND, self.command[:models] or None)
        if not self.troopers:
            self.piece.set(stored.HURT, None)

    def lose(self, wounds: int, part: str = "") -> int:
        """Take Wounds away, and return how many models they slew."""
        before, wounds = self.models, min(wounds, self.wounds_left(part))
        if wounds <= 0:
            return 0
        if not part:
            taken = min(wounds, self._troopers_wounds)
            dead, hurt = divmod(self.piece.count(stored.HURT) + taken, self.troop.wounds)
            self.piece.set(stored.HURT, hurt or None)
            self.set_models(before - dead)
            self.lose(wounds - taken, CHAMPION)
        elif wounds < self.wounds_left(part) or part not in (CHAMPION, MACHINE):
            self.piece.add(stored.hurt_of(part), wounds)
        elif part == MACHINE:
            self.remove("destroyed", slain=True)
        else:
            self.piece.set(stored.CHAMPION_HURT, None)
            self.forget(stored.COMMAND, CHAMPION)
            self.set_models(before - 1)
        return before - self.models

    def strike_off(self) -> None:
        """One ordinary model counts as killed before the battle."""
        if self.ordinary:
            self.piece.set(stored.STARTING, self.starting - 1)
            self.set_models(self.models - 1)

    def remove(self, fate: str, slain: bool = False) -> None:
        """Characters outlive a unit that is slain around them, and share any other fate."""
        if self.gone:
            return
        near = [*self.enemies, *([self.host] if self.host else [])]
        self.piece.set(stored.FELL_AMONG, tuple(each.id for each in near) or None)
        self.piece.set(stored.FELL_AT, self.strength)
        for character in self.characters:
            if slain:
                character.leave()
            else:
                character.remove(fate)
        self.disengage()
        self._step_out()
        for mark in (stored.FLEEING, stored.COMMAND, *map(stored.hurt_of, ("", CHAMPION, *self.troop.pools))):
            self.piece.set(mark, None)
        for mark in (stored.OWES, stored.AT_PHASE_END, stored.STRIKES_FIRST):
            self.piece.set(mark, None)
        self.piece.set(stored.MODELS, 0)
        self.piece.set(stored.FATE, fate)
        self.piece.set(stored.GONE_IN, self.table.count(stored.TURN))
        self.game.fallen(self, slain)

    def join(self, host: "Regiment") -> None:
        self.disengage()
        self._step_out()
        self.piece.set(stored.FLEEING, None)
        self.piece.set(stored.JOINED, host.id)
        host.note(stored.COMPANY, self.id)

    def _step_out(self) -> None:
        if host := self.host:
            host.forget(stored.COMPANY, self.id)
        for mark in (stored.JOINED, stored.WAITING):
            self.piece.set(mark, None)

    def leave(self) -> None:
        """A character goes on alone, still in its host's combat or flight."""
        host = self.host
        self._step_out()
        if host:
            for mark in (stored.FLEEING, stored.CHARGED, stored.INCHES, stored.MOVED, stored.MARCHED):
                if value := host.piece.marks.get(mark):
                    self.piece.marks[mark] = value
            for enemy in host.enemies:
                self.engage(enemy, host.arc(enemy))

    def engage(self, enemy: "Regiment", arc: str = "front") -> None:
        one, other = self.leader, enemy.leader
        one.note(stored.ENGAGED, other.id)
        other.note(stored.ENGAGED, one.id)
        for side in ("flank", "rear"):
            (one.note if arc == side else one.forget)(stored.ARCS[side], other.id)

    def disengage(self) -> None:
        for enemy in [] if self.host else self.enemies:
            self.part_from(enemy)
        self._stand_down()

    def part_from(self, enemy: "Regiment") -> None:
        for one, other in ((self, enemy), (enemy, self)):
            for mark in (stored.ENGAGED, stored.FLANKS, stored.REARS):
                one.forget(mark, other.id)
            if not one.piece.words(stored.ENGAGED):
                one._stand_down()

    def _stand_down(self) -> None:
        for each in self.party:
            for mark in _COMBAT_MARKS:
                each.piece.set(mark, None)

    def flee(self) -> None:
        self.leader.disengage()
        self.leader.piece.set(stored.FLEEING, True)
        self.leader.piece.set(stored.FLED, True)
