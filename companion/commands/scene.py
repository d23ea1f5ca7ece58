"""A Shoot told on the command line, played by the same action as at the table."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.commands.cast import GAME, Actor
from companion.rules.effects import counters
from companion.rules.effects import operations as ops
from companion.rules.effects import stored as effects
from companion.rules.effects.clauses import Book, Clause, operations
from companion.rules.effects.conditions import If
from companion.rules.effects.matching import several
from companion.rules.effects.reading import read
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.kill_team import stored
from companion.rules.kill_team.vocabulary import MOST_CP, WORDS
from companion.rules.playing.play import Play, run
from companion.rules.playing.table import Effect, Piece, Seat, Table, Value
from companion.rules.showing.panel import Offer, Prompt
from companion.rules.spelling import closest
from companion.rules.words import plural, slug, tr

_FREE_REROLLS = ("balanced", "ceaseless", "relentless")
_POINTS = 2  # in a pool that a named rule spends on dice
_BEFOREHAND = ("start", "gambit", "any-time", "activation", "action")


class Wish(Struct, frozen=True):
    """What one `--use` names on one side."""

    seat: int
    book: Book
    way: str = ""  # a choice inside the rule
    counter: str = ""
    title: str = ""  # one of the rule's several offers


class Dice(Struct):
    attack: str
    defence: str
    further: str


def _books(actor: Actor) -> list[Book]:
    force = actor.force
    carried = (rule for unit in (actor.unit, *force.units) for rule in (*unit.rules, *unit.glossary))
    return list({rule.id: read(WORDS, rule) for rule in (*force.glossary, *carried, *force.rules)}.values())


def _ways(clauses: Sequence[Clause]) -> list[str]:
    return [slug(way.name) for op in operations(clauses) if isinstance(op, ops.Choose) for way in op.ways]


def _named(actor: Actor, seat: int) -> dict[str, Wish]:
    """A token comes before the rule of its name, and a rule before a choice or a pool of the same."""
    books = _books(actor)
    pools = ((b, c) for b in books for c in b.counters if c.shown and c.on == "team")
    found = {slug(pool.name): Wish(seat, book, counter=pool.id) for book, pool in pools}
    found |= {slug(c.title): Wish(seat, b, title=c.title) for b in books[::-1] for c in b.clauses if c.title}
    found |= {way: Wish(seat, book, way) for book in reversed(books) for way in _ways(book.clauses)}
    own_last = sorted(books, key=lambda book: (book.rule.kind == "equipment", book.rule in actor.unit.rules))
    found |= {key: Wish(seat, book) for book in own_last for key in (book.id, slug(book.name))}
    tokens = {
        slug(c.name): Wish(seat, b, counter=c.id)
        for b in books
        for c in b.counters
        if c.shown and c.on == "piece"
    }
    return found | tokens


def wishes(actors: Sequence[Actor], names: Sequence[str]) -> list[Wish]:
    """A loadout or a mark among them is taken at once."""
    found: list[Wish] = []
    for name in (name for name in names if slug(name) not in _FREE_REROLLS):
        matched = False
        for actor in actors:
            picks = {key: taken for c, taken in actor.choices() for key in (slug(c.id), slug(c.name))}
            if key := closest(name, picks):
                actor.unit, matched = actor.having(picks[key]), True
        sides = [_named(actor, seat) for seat, actor in enumerate(actors)]
        every = {key for side in sides for key in side}
        parts = [key for key in every if f"-{slug(name)}-" in f"-{key}-"]
        key = closest(name, every) or (
            min(parts, key=len) if len({_meant(sides, k) for k in parts}) == 1 else None
        )
        if not (key or matched):
            raise CompanionError(tr("Neither side has a rule or a choice called “{name}”.", name=name[:80]))
        found += [side[key] for side in sides if key in side]
    return found


def _meant(sides: Sequence[dict[str, Wish]], key: str) -> tuple[str, str]:
    return next((side[key].book.id, side[key].way) for side in sides if key in side)


def _conditions(condition: If) -> Iterator[If]:
    yield condition
    for inner in (*condition.any, *several(condition.not_)):
        yield from _conditions(inner)


class Scene:
    def __init__(
        self, actors: Sequence[Actor], wished: Sequence[Wish], dice: Dice, rerolls: Sequence[str]
    ) -> None:
        self.wished, self.dice, self.rerolls = wished, replace(dice), rerolls
        self.rules = rules = game(GAME)
        seats = []
        for seat, actor in enumerate(actors):
            kit = [
                wish.book.id for wish in wished if wish.seat == seat and wish.book.rule.kind == "equipment"
            ]
            force = replace(actor.force, units=(), equipment=(*actor.force.equipment, *kit))
            seats.append(Seat(seat, (tr("Attacker"), tr("Target"))[seat], force, {stored.CP: MOST_CP // 2}))
        self.table = Table(GAME, seats, {stored.TURNING_POINT: 2, stored.STEP: "firefight"})
        for seat, actor in enumerate(actors):
            rules.enlist(self.table, seat, actor.unit)
        for wish in wished:
            bearers = (unit for unit in actors[wish.seat].force.units if wish.book.rule in unit.rules)
            if self._user(wish) is None and (friend := next(bearers, None)):
                rules.enlist(self.table, wish.seat, friend)
        for piece in self.table.pieces():
            piece.set(stored.ORDER, "engage")

    def piece(self, seat: int) -> Piece:
        return self.table.piece(f"{seat}.1")

    def _user(self, wish: Wish) -> Piece | None:
        return next((p for p in self.table.pieces(wish.seat) if wish.book.rule in p.unit.rules), None)

    def prepare(self) -> None:
        """The target's side first, since the attacker's activation must not end before it shoots."""
        for wish in sorted(self.wished, key=lambda wish: -wish.seat):
            self._put_in_force(wish)
        for wish in self.wished:
            for clause in wish.book.clauses:
                who = clause.if_.subject
                if who and "conceal" in who.is_ and who.side != "enemy" and wish.seat == 1:
                    self.piece(1).set(stored.ORDER, "conceal")
                if clause.if_.other and "expended" in clause.if_.other.is_ and wish.seat == 0:
                    self.piece(1).set(stored.EXPENDED, True)

    def _put_in_force(self, wish: Wish) -> None:
        book, own = wish.book, self.piece(wish.seat)
        clauses = [clause for clause in book.clauses if wish.title in ("", clause.title)]
        spends = any(clause.may and clause.on == "retain" for clause in clauses)
        owed = {pool.id: _POINTS for pool in book.counters if spends and pool.on == "team" and pool.shown}
        owed |= {name: n for c in clauses for name, n in c.cost.items() if name not in ("cp", "ap")}
        for name, n in ({wish.counter: 1} if wish.counter else owed).items():
            counter = counters.counter_of(WORDS, self.table, wish.seat, name)
            on = (
                self.table.seats[wish.seat]
                if counter.on == "team"
                else self.piece(wish.seat ^ counter.hostile)
            )
            had = counters.count(WORDS, self.table, wish.seat, counter, on)
            counters.set_count(WORDS, self.table, wish.seat, counter, on, had + n)
        buttons = [
            n
            for n, clause in enumerate(book.clauses)
            if clause in clauses and clause.on in _BEFOREHAND and not clause.label
            if not wish.way or wish.way in _ways([clause])
        ]
        chosen_later = not wish.way and any(each.way and each.book is book for each in self.wished)
        if book.rule.kind == "option":
            self.table.begin_effect(Effect(book.name, own.id, data={effects.RULE: book.id}))
        elif buttons and not wish.counter and not chosen_later and not self._chosen_as_option(book):
            user = self._user(wish) or own
            args = {"piece": user.id, "rule": book.id, "clause": buttons[0]}
            self.table = self.play("use", args, {}, wish).table
            user = self.table.piece(user.id)
            user.set(stored.ACTIVATION_AP, None)
            if user.id != "0.1":
                self.table.set(stored.ACTIVE, None)

    def _chosen_as_option(self, book: Book) -> bool:
        return any(
            each.book.rule.kind == "option" and each.book.id in book.rule.mentions for each in self.wished
        )

    def play(
        self, action: str, args: dict[str, object], answers: dict[str, Value], wish: Wish | None = None
    ) -> Play:
        books = [each.book for each in self.wished]
        questions = {
            c.ask for book in books for clause in book.clauses for c in _conditions(clause.if_) if c.ask
        }
        while True:
            play = run(self.rules.actions[action], self.table, args, answers)
            toggles = (c for s in play.sections for c in s.controls if c.kind == "toggle")
            yes = [c.key for c in toggles if any(c.label.endswith(question) for question in questions)]
            yes += [offer.key for offer in play.offers if self._accepted(offer)]
            if key := next((key for key in yes if key not in answers), None):
                answers[key] = True
            elif play.prompt:
                answers[play.prompt.roll_key or play.prompt.key] = self._answer(play.prompt, wish)
            else:
                return play

    def _accepted(self, offer: Offer) -> bool:
        if offer.why_not or not offer.listed:
            return False
        name = slug(offer.label.partition(":")[0])
        own = [each for each in self.wished if slug(each.book.name) == name and each.seat == offer.seat]
        titles = tuple(each.title for each in own if each.title)
        wished = bool(own) and offer.label.endswith(titles or "")
        if ".reroll." in offer.key or ".command." in offer.key:
            free = ".reroll." in offer.key and "any" in self.rerolls
            return bool(self.dice.further) and (wished or free or name in self.rerolls)
        return wished and ".more." not in offer.key and not offer.key.endswith(".nobody")

    def _answer(self, prompt: Prompt, wish: Wish | None) -> Value:
        if prompt.kind == "faces":
            return self._faces(prompt)
        ids = [option.id for option in prompt.options]
        if prompt.kind == "piece":
            user = wish and self._user(wish)
            near = [f"{wish.seat}.1", f"{1 - wish.seat}.1"] if wish else []
            return next(
                (each for each in (*near, *ids) if each in ids and not (user and each == user.id)), ids[0]
            )
        chosen = [each.way for each in self.wished if each.way in ids]
        if wish and not chosen and prompt.default is None:
            told = {"rule": wish.book.name, "ways": ", ".join(option.label for option in prompt.options)}
            raise CompanionError(tr("{rule} needs a choice. Add --use with one of: {ways}.", **told))
        return chosen[0] if chosen else prompt.default or ids[0]

    def _faces(self, prompt: Prompt) -> str:
        dice, count = self.dice, prompt.dice
        main = {
            stored.ATTACK.of(""): ("--dice", dice.attack),
            stored.DEFENCE.of("their."): ("--saves", dice.defence),
        }
        for key, (flag, faces) in main.items():
            if prompt.roll_key == key and len(faces) != count:
                needs = plural(count, "{flag} needs {n} die here", "{flag} needs {n} dice here", flag=flag)
                raise CompanionError(tr("{needs}, not {given}.", needs=needs, given=len(faces)))
            if prompt.roll_key == key:
                return faces
        if prompt.roll_key == stored.HOT and not dice.further:
            return "6"  # it cannot change what the target suffers
        if len(dice.further) < count:
            raise CompanionError(tr("--rolls needs more dice. {question}.", question=prompt.question))
        faces, dice.further = dice.further[:count], dice.further[count:]
        return faces
