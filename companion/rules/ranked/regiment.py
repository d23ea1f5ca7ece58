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
from companion.rules.playing.table import Piece, Table
from companion.rules.ranked.fighter import Fighter, as_printed
from companion.rules.ranked.troops import CHAMPION, MACHINE, Arm, troop_of
from companion.rules.showing.panel import Tag
from companion.rules.words import slug, tr

if TYPE_CHECKING:
    from companion.rules.ranked.game import RankedGame

_COMBAT_MARKS = ("engaged", "flanks", "rears", "rounds", "won", "weapon", "duel", "obstacle")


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
    return [Regiment(table, piece) for piece in table.pieces(seat) if "fate" not in piece.marks]


def lone_models(table: Table, seat: int) -> list["Regiment"]:
    """Those of them that could be a General or carry the Battle Standard."""
    return [Regiment(table, p) for p in table.pieces(seat) if p.unit.size == 1 and "fate" not in p.marks]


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
        return rule in self.troop.rules and rule not in self.piece.words("lost_rules")

    def mostly_has(self, rule: str) -> bool:
        """Whether most of its models have a rule, joined characters included."""
        party = self.leader.party
        if len(party) == 1:
            return self.has(rule)
        return 2 * sum(each.models for each in party if each.has(rule)) > sum(each.models for each in party)

    def note(self, mark: str, word: str) -> None:
        if word not in self.piece.words(mark):
            self.piece.set(mark, (*self.piece.words(mark), word))

    def forget(self, mark: str, word: str) -> None:
        self.piece.set(mark, tuple(each for each in self.piece.words(mark) if each != word) or None)

    # Numbers

    @property
    def models(self) -> int:
        return self.piece.count("models")

    @property
    def starting(self) -> int:
        return self.piece.count("starting", self.piece.unit.size)

    @property
    def single(self) -> bool:
        return self.piece.unit.size == 1

    @property
    def command(self) -> tuple[str, ...]:
        return self.piece.words("command")

    @property
    def ordinary(self) -> int:
        return 0 if self.troop.character else max(0, self.models - len(self.command))

    @property
    def troopers(self) -> int:
        """Its models but the champion."""
        return self.models - (CHAMPION in self.command)

    @property
    def own_strength(self) -> int:
        return self.models * (self.troop.kind.strength or self.troop.wounds)

    @property
    def strength(self) -> int:
        """Unit Strength, with its characters."""
        return sum(each.own_strength for each in self.party)

    @property
    def next_wounds(self) -> int:
        """What is left of the trooper who takes the next wound."""
        return self.troop.wounds - self.piece.count("hurt")

    @property
    def _troopers_wounds(self) -> int:
        return self.troopers * self.troop.wounds - self.piece.count("hurt")

    def wounds_left(self, part: str = "") -> int:
        """How many Wounds the attacks on that part can take away."""
        if self.gone or (part == CHAMPION and part not in self.command):
            return 0
        if part:
            return self.troop.wounds_of(part) - self.piece.count(f"{part}_hurt")
        spills = self.game.wounds_reach_champion or not self.troopers
        return self._troopers_wounds + (self.wounds_left(CHAMPION) if spills else 0)

    # State

    @property
    def fate(self) -> str:
        return self.piece.word("fate")

    @property
    def gone(self) -> bool:
        return "fate" in self.piece.marks

    @property
    def fleeing(self) -> bool:
        return self.leader.piece.flag("fleeing")

    @property
    def charged(self) -> bool:
        return self.piece.flag("charged") or self.leader.piece.flag("charged")

    def did(self, mark: str) -> bool:
        return bool(self.leader.piece.marks.get(mark))

    @property
    def host(self) -> "Regiment | None":
        joined = self.piece.marks.get("joined")
        return Regiment(self.table, self.table.piece(str(joined))) if joined else None

    @property
    def leader(self) -> "Regiment":
        """The unit that it moves with: its host, or itself."""
        return (self.host or self) if "joined" in self.piece.marks else self

    @property
    def characters(self) -> list["Regiment"]:
        return [Regiment(self.table, self.table.piece(each)) for each in self.piece.words("company")]

    @property
    def party(self) -> list["Regiment"]:
        return [self, *self.characters] if "company" in self.piece.marks else [self]

    @property
    def enemies(self) -> list["Regiment"]:
        table, engaged = self.table, self.leader.piece.words("engaged")
        return [Regiment(table, piece) for piece in map(table.find, engaged) if piece] if engaged else []

    def arc(self, enemy: "Regiment") -> str:
        """Which of the enemy's sides it touches."""
        marks = self.leader.piece
        return (
            "flank"
            if enemy.id in marks.words("flanks")
            else "rear"
            if enemy.id in marks.words("rears")
            else "front"
        )

    # Shape

    @property
    def formation(self) -> str:
        return self.piece.word("formation", "close")

    @property
    def loose(self) -> bool:
        return self.piece.marks.get("formation") == "skirmish"

    @property
    def shape(self) -> Shape:
        marks: dict[str, Any] = self.piece.marks
        bodies = marks.get("models", 0) + len(marks.get("company", ()))
        return _shape(bodies, bodies if marks.get("formation") == "skirmish" else marks.get("width", 1))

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
        return [each for each in self.characters if not each.piece.flag("waiting")]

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
            chosen = self.piece.word("weapon")
            return next((arm for arm in usable if arm.id == chosen), usable[0])
        return usable[0] if usable else Arm()

    def fighter(self, part: str = "") -> Fighter:
        game, troop, piece = self.game, self.troop, self.piece
        lost, first_round = piece.words("lost_rules"), not piece.marks.get("rounds")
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
            afraid=self.did("afraid"),
        )

    # Changes

    def set_models(self, models: int) -> None:
        """The musician, then the standard bearer, then the champion are the last to fall."""
        if not models and not self.gone:
            self.remove("destroyed", slain=True)
        self.piece.set("models", models)
        self.piece.set("command", self.command[:models] or None)
        if not self.troopers:
            self.piece.set("hurt", None)

    def lose(self, wounds: int, part: str = "") -> int:
        """Take Wounds away, and return how many models they slew."""
        before, wounds = self.models, min(wounds, self.wounds_left(part))
        if wounds <= 0:
            return 0
        if not part:
            taken = min(wounds, self._troopers_wounds)
            dead, hurt = divmod(self.piece.count("hurt") + taken, self.troop.wounds)
            self.piece.set("hurt", hurt or None)
            self.set_models(before - dead)
            self.lose(wounds - taken, CHAMPION)
        elif wounds < self.wounds_left(part):
            self.piece.add(f"{part}_hurt", wounds)
        elif part == MACHINE:
            self.remove("destroyed", slain=True)
        else:
            self.piece.set("champion_hurt", None)
            self.forget("command", CHAMPION)
            self.set_models(before - 1)
        return before - self.models

    def strike_off(self) -> None:
        """One ordinary model counts as killed before the battle."""
        if self.ordinary:
            self.piece.set("starting", self.starting - 1)
            self.set_models(self.models - 1)

    def remove(self, fate: str, slain: bool = False) -> None:
        """Characters outlive a unit that is slain around them, and share any other fate."""
        if self.gone:
            return
        near = [*self.enemies, *([self.host] if self.host else [])]
        self.piece.set("fell_among", tuple(each.id for each in near) or None)
        self.piece.set("fell_at", self.strength)
        for character in self.characters:
            if slain:
                character.leave()
            else:
                character.remove(fate)
        self.disengage()
        self._step_out()
        for mark in ("fleeing", "hurt", "champion_hurt", "machine_hurt", "command"):
            self.piece.set(mark, None)
        for mark in ("owes", "at_phase_end", "strikes_first"):
            self.piece.set(mark, None)
        self.piece.set("models", 0)
        self.piece.set("fate", fate)
        self.piece.set("gone_in", self.table.count("turn"))
        self.game.fallen(self, slain)

    def join(self, host: "Regiment") -> None:
        self.disengage()
        self._step_out()
        self.piece.set("fleeing", None)
        self.piece.set("joined", host.id)
        host.note("company", self.id)

    def _step_out(self) -> None:
        if host := self.host:
            host.forget("company", self.id)
        for mark in ("joined", "waiting"):
            self.piece.set(mark, None)

    def leave(self) -> None:
        """A character goes on alone, still in its host's combat or flight."""
        host = self.host
        self._step_out()
        if host:
            for mark in ("fleeing", "charged", "inches", "moved", "marched"):
                self.piece.set(mark, host.piece.marks.get(mark) or self.piece.marks.get(mark))
            for enemy in host.enemies:
                self.engage(enemy, host.arc(enemy))

    def engage(self, enemy: "Regiment", arc: str = "front") -> None:
        one, other = self.leader, enemy.leader
        one.note("engaged", other.id)
        other.note("engaged", one.id)
        for side in ("flank", "rear"):
            (one.note if arc == side else one.forget)(f"{side}s", other.id)

    def disengage(self) -> None:
        for enemy in [] if self.host else self.enemies:
            self.part_from(enemy)
        self._stand_down()

    def part_from(self, enemy: "Regiment") -> None:
        for one, other in ((self, enemy), (enemy, self)):
            for mark in ("engaged", "flanks", "rears"):
                one.forget(mark, other.id)
            if not one.piece.words("engaged"):
                one._stand_down()

    def _stand_down(self) -> None:
        for each in self.party:
            for mark in _COMBAT_MARKS:
                each.piece.set(mark, None)

    def flee(self) -> None:
        self.leader.disengage()
        self.leader.piece.set("fleeing", True)
        self.leader.piece.set("fled", True)
