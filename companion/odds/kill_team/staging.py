"""An attack that nobody has made yet: the real action, played up to its first die."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.odds.adviser import Matchup
from companion.rules.effects import firing, uses
from companion.rules.effects import operations as ops
from companion.rules.effects import stored as effects
from companion.rules.effects.clauses import USED, Book, Clause
from companion.rules.effects.matching import is_kind
from companion.rules.effects.moment import Held
from companion.rules.effects.sources import team_of
from companion.rules.games import game
from companion.rules.kill_team import stored
from companion.rules.kill_team.combatant import SIDES, is_late
from companion.rules.kill_team.dice import Rerolls
from companion.rules.kill_team.facts import ODDS, Fight, Shot
from companion.rules.kill_team.melee import Fighter
from companion.rules.kill_team.vocabulary import WORDS
from companion.rules.playing import stored as common
from companion.rules.playing.play import Play, run
from companion.rules.playing.table import Effect, Table, Value

GRANTED = "use."  # starts the id of a weapon that an optional rule gives, which is that offer's key
PLOY, RULE = "ploy.", "rule."  # start the keys of conditions that are not answers, before a side and an id
# What changes nothing about the dice or the damage to the target.
_AIMING = ("torrent", "blast", "seek", "range", "silent", "targets", "unseen", "no-retaliation")
ENDS = "ends"  # stands beside the rights, for a rule that ends a fight after a critical strike


def stage(table: Table, matchup: Matchup) -> Play:
    answers: dict[str, Value] = {common.DEPTH: "damage", stored.TARGET: matchup.target, **matchup.conditions}
    answers |= {stored.WEAPON: matchup.weapon, stored.THEIR_WEAPON: matchup.reply}
    if matchup.weapon.startswith(GRANTED):
        answers[matchup.weapon] = True
    ploys = [(n, book) for n, book in lasting(table, matchup) if matchup.has(f"{PLOY}{n}.{book.id}")]
    if ploys:
        table = table.copy()
    for n, book in ploys:
        own, enemy = (table.piece(each) for each in (matchup.attacker, matchup.target)[:: 1 - 2 * n])
        table.begin_effect(Effect(book.name, own.id, data={effects.RULE: book.id}))
        if any(clause.if_.other and "expended" in clause.if_.other.is_ for clause in book.clauses):
            enemy.set(stored.EXPENDED, True)
    action = game(table.game).actions["shoot" if matchup.kind == "ranged" else "fight"]
    play = run(action, table, {"piece": matchup.attacker}, answers)
    if ODDS not in play.facts and not table.count(stored.TURNING_POINT):
        # The first attack would begin the battle, and what the Ready step asks is no part of its odds.
        table = table.copy()
        table.set(stored.TURNING_POINT, 1)
        play = run(action, table, {"piece": matchup.attacker}, answers)
    return play


def lasting(table: Table, matchup: Matchup) -> Iterator[tuple[int, Book]]:
    """By side, the rules that are paid for beforehand and then bear on an attack of this kind."""
    roles = ("shooting", "shot") if matchup.kind == "ranged" else ("fighting", "retaliating")
    for n, piece in enumerate(map(table.piece, (matchup.attacker, matchup.target))):
        team = team_of(WORDS, table, piece.seat)
        options = [book for book in team.by_id.values() if book.rule.kind == "option"]
        for book in (*team.of(piece.unit).books, *team.books, *options):
            bought = book in options or any(clause.on in ("gambit", "action") for clause in book.clauses)
            for clause in book.clauses if bought else ():
                who = clause.if_.subject
                fits = who is None or (is_kind(piece.unit, who) and (not who.role or roles[n] in who.role))
                if (
                    clause.label == ("" if book in options else USED)
                    and fits
                    and _bears_at_once(clause, roles[n])
                ):
                    yield n, book
                    break


def _bears_at_once(clause: Clause, role: str) -> bool:
    def bears(op: ops.Op) -> bool:
        names = op.rules if isinstance(op, ops.Gain) else (op.to,) if isinstance(op, ops.Right) else ("",)
        words = WORDS.words_of(op)
        own = getattr(op, "on", "") == "other" or any(not word.roles or role in word.roles for word in words)
        return bool(words) and own and any(not name.casefold().startswith(_AIMING) for name in names)

    return any(isinstance(op, ops.Damage | ops.Treat) or bears(op) for op in clause.do)


def rights_of(held: Held) -> set[str]:
    ends = {ENDS for op in held.clause.do if isinstance(op, ops.End) and op.what == "fight"}
    return {op.to for op in held.clause.do if isinstance(op, ops.Right)} | ends


def bears_on_strikes(held: Held) -> bool:
    return not rights_of(held).isdisjoint(("ignore-normal", "shock", ENDS))


def unused(play: Play) -> Iterator[tuple[int, Held, str]]:
    """By side, the optional rules that could still change the dice or the damage, with a condition's key."""
    taken = {offer.label for offer in play.offers if offer.taken}
    for n, side in enumerate(play.facts.get(SIDES) or ()):
        loose = replace(side.moment(), play=None, loose=True)
        for window in ("attack", "struck") if side.role in ("fighting", "retaliating") else ("attack",):
            for held, moment in firing.candidates(loose, window):
                if not held.clause.may or held.name in taken or uses.why_not(held, moment):
                    continue
                if is_late(held) or ENDS in rights_of(held):
                    yield n, held, f"{RULE}{n}.{held.book.id}"
                elif window == "attack" and _bears_at_once(held.clause, side.role):
                    yield n, held, firing.offer_key(held, moment)


def with_rule(setup: Shot | Fight, n: int, rights: set[str]) -> Shot | Fight:
    """With a rule that the table offers in mid-attack, for side `n` to use when that pays."""
    if isinstance(setup, Fight):
        me, foe = setup.sides[:: 1 - 2 * n]
        first, second = (_fighting_with(me, rights), _hindered(foe, rights))[:: 1 - 2 * n]
        return replace(setup, sides=(first, second))
    was = setup.defence
    if n == 0:
        defence = replace(was, rerolls=Rerolls()) if "no-defence-rerolls" in rights else was
        return replace(setup, attack=_fighting_with(Fighter(setup.attack, 0), rights).attack, defence=defence)
    defence = replace(
        was,
        rerolls=replace(was.rerolls, single=was.rerolls.single + ("paid-reroll" in rights)),
        keep_fail=was.keep_fail or "keep-fail" in rights,
        ignore_normal=was.ignore_normal or "ignore-normal" in rights,
    )
    return replace(setup, attack=_hindered(Fighter(setup.attack, 0), rights).attack, defence=defence)


def _fighting_with(me: Fighter, rights: set[str]) -> Fighter:
    was = me.attack
    attack = replace(
        was,
        rerolls=replace(was.rerolls, single=was.rerolls.single + ("paid-reroll" in rights)),
        keep_fail=was.keep_fail or "keep-fail" in rights,
        shock=was.shock or "shock" in rights,
    )
    return replace(
        me,
        attack=attack,
        first_block=me.first_block or "first-block" in rights,
        ignore_normal=me.ignore_normal or "ignore-normal" in rights,
        may_end=me.may_end or ENDS in rights,
    )


def _hindered(foe: Fighter, rights: set[str]) -> Fighter:
    return replace(foe, attack=replace(foe.attack, rerolls=Rerolls())) if "no-rerolls" in rights else foe
