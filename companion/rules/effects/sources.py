"""Which clauses are at the table: each team's, each model's, and those that were applied and still last."""

from collections.abc import Hashable, Iterable
from functools import lru_cache

import msgspec

from companion.rules.building.force import Rule, Unit
from companion.rules.effects import stored
from companion.rules.effects.clauses import STANDING, USED, Book, Clause, Counter
from companion.rules.effects.conditions import If
from companion.rules.effects.moment import Held, Moment
from companion.rules.effects.operations import NOTES, Cost, Modify
from companion.rules.effects.reading import read
from companion.rules.effects.vocabulary import PRICES, Vocabulary
from companion.rules.playing.table import Effect, Seat, Table
from companion.rules.words import slug

Entries = list[tuple[Book, int]]
Index = dict[str, Entries]  # by window, or for a standing clause by topic
REMINDERS = "reminders"  # the topic of standing clauses that only remind
_TEAMS_KEPT = 16


def topics(words: Vocabulary, clause: Clause) -> set[str]:
    if clause.on != STANDING:
        return {clause.on}
    found = {word.topic for op in clause.do for word in words.words_of(op)}
    found |= {PRICES for op in clause.do if isinstance(op, Cost)}
    return found | {REMINDERS for op in clause.do if isinstance(op, NOTES)}


def is_wide(condition: If) -> bool:
    """Whether it can be about somebody other than its owner."""
    side = condition.subject.side if condition.subject else ""
    return side not in ("", "self")


class Carried:
    """One datacard's rules."""

    def __init__(self, team: "Team", unit: Unit) -> None:
        self.unit = unit
        self.books = tuple(team.learn(rule) for rule in team.words.rules_of(unit))
        weapons = [team.learn(rule) for rule in unit.glossary]
        self.own = team.index(self.books)
        self.wide = {
            topic: found
            for topic, entries in self.own.items()
            if (found := [(book, n) for book, n in entries if is_wide(book.clauses[n].if_)])
        }
        self.team = team.index([*self.books, *weapons], team=True)


class Team:
    """What follows from a force and the battle's set-up alone. Every input asks for it many times."""

    def __init__(self, words: Vocabulary, table: Table, seat: Seat) -> None:
        self.words, self.force = words, seat.force
        self._house = {str(name): table.house_rule(name) for name in words.house}
        self.by_id: dict[str, Book] = {}
        self.counters: dict[str, Counter] = {}
        self.questions: dict[str, str] = {}  # the name under which each is answered
        self._lasting: dict[tuple[Book, str], Index] = {}
        self._carried: dict[int, Carried] = {}
        every = [self.learn(rule) for rule in words.rules_of_force(self.force)]
        every += [self.learn(rule) for rule in self.force.missions if words.in_play(seat, rule)]
        spare = [self.learn(rule) for rule in self.force.glossary]
        self.books = tuple(
            book
            for book in every
            if book.rule.kind not in words.dormant
            and words.in_play(seat, book.rule)
            and (not book.clauses or any(map(self._here, book.clauses)))
        )
        self.left_home = {c.id for book in every if not words.in_play(seat, book.rule) for c in book.counters}
        self.own = self.index(self.books)
        self.team = self.index([*self.books, *spare], team=True)
        for unit in self.force.reserves:
            self.of(unit)

    def learn(self, rule: Rule) -> Book:
        book = read(self.words, rule)
        self.by_id.setdefault(book.id, book)
        for counter in book.counters:
            self.counters.setdefault(counter.id, counter)
        return book

    def find(self, rule_id: str) -> Book | None:
        if rule_id not in self.by_id and (rule := self.words.own_rule(rule_id)):
            return read(self.words, rule)
        return self.by_id.get(rule_id)

    def _here(self, clause: Clause) -> bool:
        return all(self._house.get(name) == value for name, value in clause.if_.house.items())

    def index(self, books: Iterable[Book], label: str = "", team: bool = False) -> Index:
        found: Index = {}
        for book in books:
            for n, clause in enumerate(book.clauses):
                if clause.label == label and clause.team == team and self._here(clause):
                    for topic in topics(self.words, clause):
                        found.setdefault(topic, []).append((book, n))
        return found

    def of(self, unit: Unit) -> Carried:
        if (carried := self._carried.get(id(unit))) is None:
            carried = self._carried[id(unit)] = Carried(self, unit)
        return carried

    def lasting(self, book: Book, label: str) -> Index:
        """The clauses with this `while`. With none, those of a weapon rule or an option."""
        if (found := self._lasting.get((book, label))) is None:
            found = self._lasting[book, label] = self.index([book], label)
            if label == USED and book.rule.kind in self.words.dormant:
                for topic, entries in self.index([book]).items():
                    found.setdefault(topic, []).extend(entries)
        return found

    def weapon_rule(self, name: str) -> Book | None:
        wanted = slug(name)
        return next(
            (b for b in self.by_id.values() if b.rule.kind == "weapon" and slug(b.name) == wanted), None
        )


# Forces cannot be hashed. Each entry holds on to its own, so an id is never used again.
_teams: dict[Hashable, Team] = {}


def team_of(words: Vocabulary, table: Table, seat: int) -> Team:
    player = table.seats[seat]
    key = (id(player.force), id(words), words.setting(player), *map(table.house_rule, words.house))
    if (team := _teams.get(key)) is None:
        if len(_teams) >= _TEAMS_KEPT:
            _teams.clear()
        team = _teams[key] = Team(words, table, player)
    return team


def whole_team(words: Vocabulary, table: Table, seat: int) -> Team:
    """Knowing the rules and counters of all its models."""
    team = team_of(words, table, seat)
    if (team, seat) not in table.line_up:
        table.line_up[team, seat] = [team.of(piece.unit) for piece in table.pieces(seat)]
    return team


def seat_of(effect: Effect) -> int:
    """Whose rule it is."""
    given = effect.data.get(stored.SEAT)
    return given if isinstance(given, int) else int(effect.on[0])


class _Holders:
    """Who has clauses of one topic, whatever state they are in."""

    def __init__(self, table: Table, teams: tuple[Team, Team], topic: str) -> None:
        self.everybody: list[tuple[str, Entries, Entries]] = []
        self._near: dict[str, list[tuple[str, Entries, Entries]]] = {}
        shared = [(seat, *entry) for seat, team in enumerate(teams) for entry in team.team.get(topic, ())]
        for piece in table.pieces():
            carried = teams[piece.seat].of(piece.unit)
            if own := carried.own.get(topic):
                self.everybody.append((piece.id, own, carried.wide.get(topic, [])))
            shared += [(piece.seat, *entry) for entry in carried.team.get(topic, ())]
        self.teams = [Held(b, n, seat) for seat, team in enumerate(teams) for b, n in team.own.get(topic, ())]
        self.teams += {(seat, book.id, n): Held(book, n, seat) for seat, book, n in shared}.values()

    def near(self, subject: str) -> list[tuple[str, Entries, Entries]]:
        """The subject, and those whose rules can be about others."""
        if subject not in self._near:
            self._near[subject] = [each for each in self.everybody if each[2] or each[0] == subject]
        return self._near[subject]


class _InForce:
    """One table's clauses by topic. Every input asks a hundred times, mostly for topics that have none."""

    def __init__(self, words: Vocabulary, table: Table) -> None:
        self.words = words
        self.teams = whole_team(words, table, 0), whole_team(words, table, 1)
        self.holders: dict[str, _Holders] = table.line_up.setdefault(self.teams, {})
        self.applied: dict[str, list[Held]] = {}
        for effect in table.effects():
            rule, seat = effect.data.get(stored.RULE), seat_of(effect)
            if isinstance(rule, str) and stored.CLAUSE not in effect.data:
                book, label = self.teams[seat].find(rule), str(effect.data.get(stored.LABEL, USED))
            else:
                stat = words.renamed.get(effect.stat, effect.stat)
                book, label = by_hand(effect.name, stat, effect.amount, effect.data.get(stored.CLAUSE)), ""
            bearer, part = table.find(effect.on), effect.data.get(stored.PART)
            part = part if isinstance(part, str) else None
            for topic, entries in self.teams[seat].lasting(book, label).items() if book else ():
                held = (Held(each, n, seat, bearer, int(effect.on[0]), part) for each, n in entries)
                self.applied.setdefault(topic, []).extend(held)


def sources(moment: Moment, topic: str) -> list[Held]:
    """In the order in which they run: the first player's, and of each the datacards' before the team's."""
    words, table, party = moment.words, moment.table, moment.subject
    index: _InForce | None = table.in_force
    if index is None or index.words is not words:
        index = table.in_force = _InForce(words, table)
    if (holders := index.holders.get(topic)) is None:
        holders = index.holders[topic] = _Holders(table, index.teams, topic)
    applied = index.applied.get(topic, ())
    subject = party.piece if party else None
    carriers = holders.everybody if subject is None else holders.near(subject.id)
    if not (carriers or holders.teams or applied or (party and party.own)):
        return []
    parties = subject, moment.other.piece if moment.other else None
    found: list[Held] = []
    for piece_id, own, wide in carriers:
        piece = table.piece(piece_id)
        if piece in parties or words.alive(piece):
            found += [
                Held(book, n, piece.seat, piece)
                for book, n in (wide if subject not in (None, piece) else own)
            ]
    found += holders.teams
    found += [
        held for held in applied if held.owner is None or held.owner in parties or words.alive(held.owner)
    ]
    for book in party.own if party else ():
        assert subject
        entries = index.teams[subject.seat].lasting(book, "").get(topic, ())
        found += [Held(book, n, subject.seat, subject) for book, n in entries]
    if len(found) > 1:
        first = words.first_seat(table)
        found.sort(key=lambda held: held.seat != first)
    return found


@lru_cache(maxsize=256)
def by_hand(name: str, stat: str, amount: int, clause: object) -> Book | None:
    """A modifier that a player made at the table, or one of the game's own, such as being stunned."""
    if isinstance(clause, str):
        made = msgspec.json.decode(clause, type=Clause)
    elif stat:
        made = Clause(do=(Modify(stat, amount),))
    else:
        return None
    return Book(Rule(f"modifier-{slug(name)}", name, kind="modifier"), (made,), (), "applied")
