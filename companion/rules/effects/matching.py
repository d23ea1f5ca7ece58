"""Whether a clause's conditions hold. One function judges them all, and says why not."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from companion.rules.building.force import Unit
from companion.rules.effects import stored
from companion.rules.effects.amounts import Term, terms
from companion.rules.effects.clauses import USED
from companion.rules.effects.conditions import ALWAYS, Amount, If, MarkerIs, WeaponIs, Who, Words, each
from companion.rules.effects.counters import count, counter_of, on_marker
from companion.rules.effects.moment import Held, Moment, Party
from companion.rules.effects.sources import seat_of, team_of
from companion.rules.playing.light import is_light
from companion.rules.playing.names import Count, House, Mark
from companion.rules.playing.table import Piece
from companion.rules.words import listed, slug, tr

_T = TypeVar("_T")
# In light play, what a condition needs and nobody keyed: a question, and the answer that meets it.
Doubts = list[tuple[str, bool]] | None


def several(found: _T | tuple[_T, ...]) -> tuple[_T, ...]:
    return found if isinstance(found, tuple) else (found,)


@lru_cache(maxsize=4096)
def _meet(wanted: Words, names: tuple[str, ...]) -> bool:
    return not set(map(slug, names)).isdisjoint(map(slug, each(wanted)))


def has_keyword(unit: Unit, keywords: Words) -> bool:
    return not keywords or _meet(keywords, unit.keywords)


def about(held: Held, moment: Moment) -> Moment | None:
    """The moment as this clause meets it, or none if it is not about anybody whom the clause could be."""
    condition = held.clause.if_
    if moment.subject is None:
        side = condition.subject.side if condition.subject else ""
        if moment.seat is not None and side != "any" and (moment.seat != held.seat) != (side == "enemy"):
            return None
        return replace(moment, subject=Party(held.owner)) if held.owner and side != "enemy" else moment
    piece, who = moment.subject.piece, condition.subject
    if held.part is not None and held.part != (moment.subject.part or "") and piece is held.owner:
        return None
    if held.clause.tags and not moment.words.reaches(moment.table, held, piece):
        return None
    if who and who.side:
        fits = on_side(held, moment, piece, who.side)
    elif held.owner:
        fits = piece is held.owner
    else:
        fits = piece.seat == (held.seat if held.bearer < 0 else held.bearer)
    return moment if fits and (who is None or is_kind(piece.unit, who)) else None


def on_side(held: Held, moment: Moment, piece: Piece, side: str, subject: Piece | None = None) -> bool:
    """A rule of the whole team has no owner, and its subject stands in for one."""
    owner = held.owner or subject
    itself = piece is owner
    if side in moment.words.sides:
        return moment.words.related(moment.table, owner, piece, side) if owner else piece.seat == held.seat
    if side in ("friend", "other-friend"):
        return piece.seat == held.seat and not (itself and side == "other-friend")
    if side == "enemy":
        return piece.seat != held.seat
    return itself if side == "self" else not itself if side == "other" else True


def is_kind(unit: Unit, who: Who) -> bool:
    """What never changes about a model."""
    if who.keyword and not _meet(who.keyword, unit.keywords):
        return False
    if who.datacard and not _meet(who.datacard, (unit.datacard, unit.name)):
        return False
    if who.rule and not any(rule.id in who.rule for rule in unit.rules):
        return False
    return not any(_only_kind(barred) and is_kind(unit, barred) for barred in several(who.not_))


def _only_kind(who: Who) -> bool:
    changing = (
        who.side or who.is_ or who.role or who.did or who.did_twice or who.only_did or who.has or who.under
    )
    return not (changing or who.with_ or who.kin or who.carries or who.used or who.ever_used or who.not_)


def holds(held: Held, moment: Moment) -> bool:
    return not why_not(held, moment, held.clause.if_)


def why_not(held: Held, moment: Moment, condition: If, asking: bool = True) -> str:
    """Empty if it holds. Without `asking`, what only the table can tell is taken to be so."""
    if condition is ALWAYS:
        return ""
    doubts: Doubts = [] if is_light(moment.table) else None
    problem = _why_not(held, moment, condition, asking, doubts)
    # An optional rule is offered on trust. One that applies by itself gets a toggle.
    if doubts and asking and not (problem or held.clause.may):
        met = all(_ask(held, moment, question) == answer for question, answer in doubts)
        return "" if met else tr("its conditions are not met")
    return problem


def provisos(held: Held, moment: Moment) -> str:
    """What an offer takes on trust in light play: "(after Charge)"."""
    doubts: Doubts = []
    if is_light(moment.table):
        _why_not(held, moment, held.clause.if_, False, doubts)
    said = [
        q[0].lower() + q[1:] if so else tr("not {state}", state=q[0].lower() + q[1:])
        for q, so in doubts or ()
    ]
    return f"({', '.join(said)})" if said else ""


def _ruled_out(problem: str, inner: Doubts, doubts: Doubts) -> bool:
    """For what must not be so. If only the players know, it becomes a doubt."""
    if inner and doubts is not None and not problem:
        doubts += [(question, not answer) for question, answer in inner[:1]]
    return not (problem or inner)


def _any_way(held: Held, moment: Moment, ways: Sequence[If], asking: bool, doubts: Doubts) -> bool:
    """A way that needs no question is tried first."""
    doubtful: Doubts = None
    for way in sorted(ways, key=asks):
        inner: Doubts = None if doubts is None else []
        if not _why_not(held, moment, way, asking, inner):
            if not inner:
                return True
            doubtful = doubtful or inner
    if doubtful and doubts is not None:
        doubts += doubtful
    return bool(doubtful)


def _why_not(held: Held, moment: Moment, condition: If, asking: bool, doubts: Doubts) -> str:
    c, no = condition, tr("its conditions are not met")
    if c.action and moment.action not in c.action and set(moment.tags).isdisjoint(c.action):
        return tr("only with {action}", action=_either(moment, c.action))
    if any(moment.table.house_rule(House(name)) != value for name, value in c.house.items()):
        return no
    if c.subject and moment.subject and (problem := _who(held, moment, moment.subject, c.subject, doubts)):
        return problem
    if c.subject and not moment.subject and replace(c.subject, side="") != Who():
        return no
    owner = _party(moment, held.owner) if held.owner else None
    for who, party in ((c.other, moment.other), (c.owner, owner), (c.picked, moment.picked)):
        if who and (problem := _who(held, moment, party, who, doubts) if party else no):
            return problem
    for weapon, party in ((c.weapon, moment.subject), (c.other_weapon, moment.other)):
        if weapon and not (party and weapon_fits(moment, party, weapon)):
            return tr("not with this weapon")
    if moment.loose:
        return ""
    if any(number(held, moment, name) < number(held, moment, n) for name, n in c.least.items()):
        return no
    if any(number(held, moment, name) > number(held, moment, n) for name, n in c.most.items()):
        return no
    if c.anyone and len(among(held, moment, c.anyone)) < c.how_many:
        return no
    if c.marker and not any(
        marker_fits(moment, held.seat, marker, c.marker)
        for marker in ([moment.marker] if moment.marker else moment.words.markers(moment.table))
    ):
        return tr("no marker is right for it")
    if c.in_force and not _under(held, moment, str(held.seat), c.in_force):
        return no
    for barred in several(c.not_):
        inner: Doubts = None if doubts is None else []
        if (asking or not asks(barred)) and _ruled_out(
            _why_not(held, moment, barred, asking, inner), inner, doubts
        ):
            return no
    if c.any and not _any_way(held, moment, c.any, asking, doubts):
        return no
    return no if c.ask and asking and not _ask(held, moment, c.ask) else ""


def asks(condition: If) -> bool:
    return bool(condition.ask) or any(map(asks, (*condition.any, *several(condition.not_))))


def _party(moment: Moment, piece: Piece) -> Party:
    known = (moment.subject, moment.other, moment.picked)
    return next((party for party in known if party and party.piece is piece), None) or Party(piece)


def _either(moment: Moment, actions: Words) -> str:
    return "/".join(map(moment.words.action_name, each(actions)))


def _as_keyed(moment: Moment, party: Party, who: Who, doubts: list[tuple[str, bool]]) -> Who:
    """Without what only the players know, which goes to `doubts`."""
    words, done = moment.words, moment.words.done(party.piece)

    def unkeyed(facts: Words) -> list[str]:
        return [f for f in each(facts) if f not in party.states and words.unkeyed(moment.table, party, f)]

    asked = [state.replace("-", " ").capitalize() for state in unkeyed(who.is_)]
    who = replace(who, is_=tuple(state for state in who.is_ if not unkeyed(state)))
    if unkeyed(who.did) and not any(action in who.did for action in done):
        asked.append(tr("After {action}", action=_either(moment, tuple(unkeyed(who.did)))))
        who = replace(who, did=())
    if unkeyed(who.did_twice):
        asked.append(tr("After {action} twice", action=_either(moment, who.did_twice)))
        who = replace(who, did_twice=())
    if unkeyed(who.only_did) and [a for a in done if not unkeyed(a)] == [
        a for a in who.only_did if not unkeyed(a)
    ]:
        asked.append(tr("After only {action}", action=listed(map(words.action_name, who.only_did))))
        who = replace(who, only_did=())
    own = moment.subject is None or moment.subject.piece is party.piece
    doubts += [(question if own else f"#{party.piece.number} {question}", True) for question in asked]
    return who


def _who(held: Held, moment: Moment, party: Party, who: Who, doubts: Doubts = None) -> str:
    words, table, piece = moment.words, moment.table, party.piece
    subject = moment.subject.piece if moment.subject else None
    if not on_side(held, moment, piece, who.side, subject) or not is_kind(piece.unit, who):
        return tr("not for this model")
    if doubts is not None:
        who = _as_keyed(moment, party, who, doubts)
    if who.role and party.role not in who.role:
        return tr("only while {state}", state="/".join(who.role))
    if not all(party.states[s] if s in party.states else words.is_in(table, party, s) for s in who.is_):
        return tr("only {state}", state=_states(who))
    if who.did and not any(action in who.did for action in words.done(piece)):
        return tr("only after {action}", action=_either(moment, who.did))
    if who.did_twice and not any(list(words.done(piece)).count(action) > 1 for action in who.did_twice):
        return tr("its conditions are not met")
    if who.only_did and tuple(words.done(piece)) != who.only_did:
        return tr("only after {action}", action=listed(map(words.action_name, who.only_did)))
    for name, least in who.has.items():
        if held_by(held, moment, party, name) < least:
            return tr("needs {n} {counter}", n=least, counter=counter_of(words, table, held.seat, name).name)
    if who.under and not _under(held, moment, piece.id, who.under):
        return tr("not for this model")
    if who.with_ and not any(words.has_rule(table, party, name) for name in who.with_):
        return tr("only with {action}", action="/".join(who.with_))
    if who.kin and not any(words.is_kin(table, piece, name) for name in who.kin):
        return tr("not for this model")
    carried = (words.armed(table, piece, weapon) for weapon in piece.unit.weapons)
    if who.carries and not any(weapon_fits(moment, armed, who.carries) for armed in carried):
        return tr("it has no weapon for this")
    for wanted, ever in ((who.used, False), (who.ever_used, True)):
        weapons = words.used(table, piece, ever) if wanted else ()
        if wanted and not any(weapon_fits(moment, words.armed(table, piece, w), wanted) for w in weapons):
            return tr("its conditions are not met")
    for barred in several(who.not_):
        inner: Doubts = None if doubts is None else []
        if _ruled_out(_who(held, moment, party, barred, inner), inner, doubts):
            return (
                tr("not {state}", state=_states(barred)) if barred.is_ else tr("its conditions are not met")
            )
    return ""


def _states(who: Who) -> str:
    orders = {"conceal": tr("on Conceal"), "engage": tr("on Engage")}
    return listed(
        orders.get(state) or tr("while {state}", state=state.replace("-", " ")) for state in who.is_
    )


def _under(held: Held, moment: Moment, bearer: str, rules: Words) -> bool:
    return any(
        seat_of(effect) == held.seat
        and (
            (rule := effect.data.get(stored.RULE)) in rules
            or f"{rule}/{effect.data.get(stored.LABEL, USED)}" in rules
        )
        for effect in moment.table.effects(bearer)
    )


def weapon_fits(moment: Moment, party: Party, wanted: WeaponIs) -> bool:
    if (weapon := party.weapon) is None:
        return False
    words = moment.words
    if wanted.name and not _meet(wanted.name, (weapon.name, weapon.name.partition("(")[0])):
        return False
    if wanted.word and not any(slug(word) in slug(weapon.name) for word in wanted.word):
        return False
    if wanted.having and all(party.having.isdisjoint(words.known(n) or {slug(n)}) for n in wanted.having):
        return False
    if wanted.kind not in ("", weapon.kind):
        return False
    if wanted.on_datacard is not None and (weapon in party.piece.unit.weapons) != wanted.on_datacard:
        return False
    if wanted.again is not None and (weapon in words.used(moment.table, party.piece, False)) != wanted.again:
        return False
    return not any(weapon_fits(moment, party, barred) for barred in several(wanted.not_))


def marker_fits(moment: Moment, seat: int, marker: str, wanted: MarkerIs) -> bool:
    """What the app knows is looked at first, since who controls a marker has to be asked."""
    words, table = moment.words, moment.table
    for name, least in wanted.has.items():
        if table.count(on_marker(marker, seat, counter_of(words, table, seat, name))) < least:
            return False
    if any(marker_fits(moment, seat, marker, barred) for barred in several(wanted.not_)):
        return False
    return all(words.marker_is(moment, seat, marker, state) for state in wanted.is_)


def among(held: Held, moment: Moment, who: Who) -> list[Piece]:
    """Casualties are left out unless the filter asks for a state that they are in."""
    return [
        piece
        for piece in moment.table.pieces()
        if (moment.words.alive(piece) or "incapacitated" in who.is_)
        and not _who(held, moment, _party(moment, piece), who)
        and (not held.clause.tags or moment.words.reaches(moment.table, held, piece))
    ]


def held_by(held: Held, moment: Moment, party: Party | None, name: str) -> int:
    words, table = moment.words, moment.table
    counter = counter_of(words, table, held.seat, name)
    if counter.on == "team":
        return count(words, table, held.seat, counter, table.seats[held.seat])
    if counter.on == "marker":
        return table.count(on_marker(moment.marker, held.seat, counter))
    if party is None:
        return 0
    return count(words, table, held.seat, counter, party.piece) + party.treated.get(f"{held.seat}.{name}", 0)


def number(held: Held, moment: Moment, amount: Amount, rolled: Sequence[int] = ()) -> int:
    """`rolled` has what each of its dice terms came to."""
    if isinstance(amount, int):
        return amount
    dice, total = iter(rolled), 0
    for term in terms(amount):
        value = next(dice, 0) if term.dice else _named(held, moment, term) if term.name else term.figure
        total += term.sign * ((value + 1) // 2 if term.halved else value)
    return total


def _named(held: Held, moment: Moment, term: Term) -> int:
    words, table, name = moment.words, moment.table, term.name
    if name in moment.values:
        return moment.values[name]
    if name in words.table_values:
        return table.count(Count(Mark(name)))
    if name in words.values:
        return words.value(held, moment, name)
    if name in ("friends", "enemies"):
        return sum(map(words.alive, table.pieces(held.seat ^ (name == "enemies"))))
    role, _, what = name.rpartition(".")
    if role == "enemy":
        return held_by(replace(held, seat=1 - held.seat), moment, None, what)
    owner = _party(moment, held.owner) if held.owner else None
    party = {"other": moment.other, "owner": owner, "picked": moment.picked}.get(role, moment.subject)
    if what in words.figures:
        return words.figure_of(table, party, what) if party else 0
    return held_by(held, moment, party, what)


def _ask(held: Held, moment: Moment, question: str) -> bool:
    """Clauses with the same question share a toggle."""
    play, subject = moment.play, moment.subject
    if play is None:
        moment.questions.append(question)
        moment.answers[question] = moment.words.told(subject, question, held.clause.usual)
        return question == moment.assumed or moment.answers[question]
    names = team_of(moment.words, moment.table, held.seat).questions
    if question not in names:
        first = next((c.if_.ask for c in held.book.clauses if c.if_.ask), "")
        names[question] = (
            held.book.id if question == first and _sole(held, moment, question) else slug(question)
        )
    foreign = f"@{held.seat}" * bool(subject is None or subject.piece.seat != held.seat)
    key = stored.ASK.of(moment.key, names[question] + foreign)
    usual = held.clause.usual and not held.clause.may
    if any(control.key == key for section in play.sections for control in section.controls):
        return bool(play.answers.get(key, usual))
    two_sided = subject and moment.other and moment.other.weapon and subject.weapon
    whose = subject.piece.seat if two_sided and subject else moment.seat
    label = question if whose is None else f"{moment.table.seats[whose].name}: {question}"
    label += f" ({moment.picked.piece.name})" if moment.picked else ""
    play.needs_a_look = True
    return play.toggle(key, label, usual, hint=f"{held.book.name}: {held.book.rule.told}")


def _sole(held: Held, moment: Moment, question: str) -> bool:
    """A question that one rule alone asks goes by that rule's id."""
    books = team_of(moment.words, moment.table, held.seat).by_id.values()
    return not any(
        book.id != held.book.id and any(c.if_.ask == question for c in book.clauses) for book in books
    )
