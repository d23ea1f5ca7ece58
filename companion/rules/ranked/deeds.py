"""What the operations that change a unit mean in the ranked games."""

from collections.abc import Iterator

from companion.rules.effects import operations as ops
from companion.rules.effects.running import Run
from companion.rules.playing.play import faces_from
from companion.rules.ranked import healing, nerve, stored
from companion.rules.ranked.batch import Batch, told
from companion.rules.ranked.blows import AUTOMATIC, Blows
from companion.rules.ranked.hits import automatic_hits, caught_nearby, under_template
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.target import Target
from companion.rules.ranked.troops import Arm, rules_of
from companion.rules.showing.panel import Band
from companion.rules.words import plural, tr

_MOST = 300


def carry_out(run: Run, op: ops.Op) -> None:
    if (party := run.party(getattr(op, "on", "subject"))) is None:
        return
    unit = Regiment(run.play.table, party.piece)
    target = Target(unit, party.part if party.part in (*unit.apart, "champion") and party.part else "")
    if isinstance(op, ops.Hits):
        for each in _struck(run, op, target):
            _hits(run, op, each)
    elif unit.gone:
        return
    elif isinstance(op, ops.Test):
        _test(run, op, unit)
    elif isinstance(op, ops.Damage):
        _damage(run, op, target)
    elif isinstance(op, ops.Heal):
        wounds = max(0, run.number(op.amount, op.most))
        run.moment.values["healed"] = healing.restore(run.play, unit, wounds)
    elif isinstance(op, ops.Set):
        _set(run, op.state, unit)


def _heading(run: Run, unit: Regiment) -> None:
    section = run.play.section("{rule}: {unit}", rule=run.name, unit=unit.piece)
    section.tags.append(unit.game.explain(run.name, (run.held.book.rule,)))


def _struck(run: Run, op: ops.Hits, target: Target) -> Iterator[Target]:
    if op.around:
        yield from map(Target, caught_nearby(run.play, run.within, target.unit))
    elif target.wounds_left:
        yield target


def _hits(run: Run, op: ops.Hits, target: Target) -> None:
    play, unit, key = run.play, target.unit, f"{run.within}{target.id}"
    _heading(run, unit)
    if op.template:
        play.note(tr("Use the {size} template.", size=op.template))
        hits = under_template(play, key, unit, run.held.seat)
    else:
        hits = max(0, min(_MOST, run.number(op.amount, part=target.id)))
    strength = max(1, min(10, run.number(op.strength, part=f"{target.id}s"))) if op.strength else 0
    rules = rules_of(unit.game.book, op.rules)
    arm = Arm("hits", run.name, strength=strength, piercing=op.ap, charge_piercing=op.ap, rules=rules)
    spell = run.held.book.rule.kind == "spell"
    toll = automatic_hits(play, key, target, hits, arm, tuple(op.denies), spell)
    run.moment.values["dealt"] = run.moment.values.get("dealt", 0) + toll.lost
    if (owner := run.held.owner) and owner.seat != unit.seat and toll.lost:
        owner.add(stored.DEALT, toll.lost)


def _damage(run: Run, op: ops.Damage, target: Target) -> None:
    if (wounds := min(_MOST, run.number(op.amount, op.most))) > 0:
        unit = target.unit
        _heading(run, unit)
        batch = Batch(run.play, run.within, 1 - unit.seat, target)
        batch.suffer(Blows(wounds, AUTOMATIC, 2, wounds=unit.troop.wounds_of(target.part)))
        run.play.say(f"{run.name}, {target.name}: {batch.story[-1]}.")


def _test(run: Run, op: ops.Test, unit: Regiment) -> None:
    play, key = run.play, stored.TEST.of(run.within)
    if op.kind == "panic":
        nerve.panic(play, unit, key)
        failed = int(unit.did(stored.FAILED_PANIC))
    else:
        _heading(run, unit)
        section = play.current
        if op.kind == "rally":
            failed = int(not nerve.try_to_rally(play, key, unit.leader))
        elif op.stat == "Ld":
            own = nerve.own_leadership(unit) if op.own else None
            failed = nerve.test(play, key, run.name, unit, (op.by, run.name), figure=own)
        else:
            failed = _characteristic(run, op, unit)
        section.summary = tr("Failed") if failed else tr("Passed")
    run.moment.values["failed"] = failed
    run.branch("n" if failed else "y", op.otherwise if failed else op.then)


def _characteristic(run: Run, op: ops.Test, unit: Regiment) -> int:
    """A 1 always passes and a 6 always fails. Returns the number of failures."""
    play, kind, key = run.play, "characteristic", stored.TEST.of(run.within)
    boons = nerve.before_test(play, key, unit, kind)
    dice = unit.models if op.each else 1
    if certain := nerve.foregone(play, unit, boons):
        return dice * (certain == "fails")
    figure = nerve.adjusted(unit.fighter().stats[op.stat].plus(op.by, run.name), boons)
    needed = max(1, min(5, play.figure(stored.LD.of(key), op.stat, figure, most=10, seat=unit.seat)))
    bands, throw, label = [Band(tr("failures"), faces_from(needed + 1))], nerve.throw_of(boons), run.name
    failed = dice
    for step in (key, stored.AGAIN.of(key))[: 1 + bool(throw.again)]:
        if failed:
            detail = plural(failed, "{n} die, {most} or less", "{n} dice, {most} or less", most=needed)
            row = play.roll(step, label, failed, bands, seat=unit.seat, detail=detail)
            failed, label = row.at_least(needed + 1), tr("Re-roll")
            row.summary = tr("{n} failed", n=failed)
            play.say(f"{unit.name}, {run.name}{told(row)}: {row.summary}.")
    if failed:
        nerve.after_failure(play, key, unit, kind, failed)
    return failed


def _set(run: Run, state: str, unit: Regiment) -> None:
    play, marks = run.play, {"disrupted": stored.DISRUPTED, "moved": stored.MOVED, "charging": stored.CHARGED}
    if state == "slain":
        unit.remove("destroyed", slain=True)
        play.say(tr("{rule}: {unit} is slain.", rule=run.name, unit=unit.name))
    elif state == "fleeing":
        _heading(run, unit.leader)
        play.current.summary = outcome = nerve.take_flight(play, stored.TEST.of(run.within), unit.leader)
        play.say(f"{unit.leader.name}: {nerve.midway(outcome)}.")
    elif state == "shot":
        unit.piece.set(stored.SHOT, True)
    else:
        unit.leader.piece.set(marks[state], True)
