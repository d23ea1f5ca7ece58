"""The weapons that an operative can pick from: its own, the team's grenades, and those a rule grants."""

from msgspec.structs import replace

from companion.rules.building.force import Weapon
from companion.rules.effects import firing, uses
from companion.rules.effects.moment import Boon, Held, Moment, Party
from companion.rules.effects.operations import Grant, Right
from companion.rules.effects.standing import standing
from companion.rules.kill_team import stored, windows
from companion.rules.kill_team.footing import MOVES
from companion.rules.kill_team.operative import family, weapon_rules
from companion.rules.kill_team.vocabulary import WORDS, moment_of
from companion.rules.playing.names import Choice
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.panel import Option
from companion.rules.words import number_in, tr


def grants(table: Table, piece: Piece) -> dict[str, Boon]:
    """By the id of the weapon or action. Of two that give the same, the one with more uses left."""
    moment = moment_of(table, piece)
    found = [boon for boon in standing(moment, windows.GRANTS) if isinstance(boon.op, Grant)]
    found.sort(key=lambda boon: _plenty(boon.held, moment))
    return {boon.op.weapon or boon.op.lent: boon for boon in found if isinstance(boon.op, Grant)}


def _plenty(held: Held, moment: Moment) -> tuple[bool, bool, int]:
    """What comes back next turning point is used before what is gone for the battle."""
    left = uses.uses_left(held, moment)
    return left is None, bool(left) and held.clause.limit.per != uses.BATTLE, left or 0


def _carried(table: Table, piece: Piece, kind: str) -> list[Weapon]:
    armoury = [w for w in table.seats[piece.seat].force.armoury if w.kind == kind]
    extra = grants(table, piece) if armoury else {}
    carried = (*(w for w in piece.unit.weapons if w.kind == kind), *(w for w in armoury if w.id in extra))
    return list({weapon.id: weapon for weapon in carried}.values())


def _worth(weapon: Weapon) -> int:
    atk, hit = (number_in(weapon.stats.get(label, "")) or 0 for label in ("Atk", "Hit"))
    return atk * (7 - hit) * sum(number_in(each) or 0 for each in weapon.stats.get("Dmg", "").split("/"))


def weapons_of(table: Table, piece: Piece, kind: str) -> list[Weapon]:
    """The default first: the one that it used last, or else equipment that beats its own melee weapons."""
    found = _carried(table, piece, kind)
    if len(found) > 1:
        best = max((_worth(w) for w in piece.unit.weapons if w.kind == kind), default=0)
        last = piece.word(stored.LAST_WEAPON[kind])
        found.sort(
            key=lambda w: (
                bool(why_not_weapon(table, piece, w)),
                w.id != last,
                not (kind == "melee" and _worth(w) > best and uses_left(table, piece, w) is None),
            )
        )
    return found


def offered_weapons(moment: Moment, kind: str) -> list[tuple[Held, Moment, Weapon]]:
    """Those that an optional rule gives for one action."""
    assert moment.subject
    armoury = {w.id: w for w in moment.table.seats[moment.subject.piece.seat].force.armoury if w.kind == kind}
    return [
        (held, now, armoury[op.weapon])
        for held, now in firing.candidates(moment, "arm")
        for op in held.clause.do
        if isinstance(op, Grant) and op.weapon in armoury
    ]


def arming(table: Table, piece: Piece, role: str, play: Play | None = None, key: str = "") -> Moment:
    return Moment(WORDS, table, Party(piece, role), play=play, key=key)


def has_weapon(table: Table, piece: Piece, kind: str) -> bool:
    if any(weapon.kind == kind for weapon in piece.unit.weapons) or _carried(table, piece, kind):
        return True
    return bool(offered_weapons(arming(table, piece, "shooting" if kind == "ranged" else "fighting"), kind))


def _grant(table: Table, piece: Piece, weapon: Weapon) -> Held | None:
    boon = None if weapon in piece.unit.weapons else grants(table, piece).get(weapon.id)
    return boon.held if boon else None


def uses_left(table: Table, piece: Piece, weapon: Weapon) -> int | None:
    held = _grant(table, piece, weapon)
    return uses.uses_left(held, moment_of(table, piece)) if held else None


def why_not_weapon(table: Table, piece: Piece, weapon: Weapon) -> str:
    if uses_left(table, piece, weapon) == 0:
        return tr("The team has none left.")
    for rule in weapon_rules(piece.unit, weapon)[0]:
        if rule.id == "limited" and piece.count(stored.LIMITED.of(family(weapon))) >= rule.x:
            return tr("{rule}: it is used up.", rule=rule.name)
        if rule.id == "heavy" and set(piece.words(stored.ACTIVATION_DONE)).intersection(MOVES) - {rule.only}:
            return tr("{rule}: it has moved in this activation.", rule=rule.name)
    for boon in standing(Moment(WORDS, table, WORDS.armed(table, piece, weapon)), windows.WEAPONS):
        return f"{boon.name}: {boon.held.book.rule.text}"
    return ""


def pick_weapon(play: Play, piece: Piece, kind: str, key: Choice, hotkey: str) -> Weapon | None:
    table = play.table
    weapons = weapons_of(table, piece, kind)
    if len(weapons) < 2:
        return next(iter(weapons), None)
    options = [Option(w.id, w.name, _line(table, piece, w), why_not_weapon(table, piece, w)) for w in weapons]
    picked = play.select(key, "", options, hotkey=hotkey)
    return next(weapon for weapon in weapons if weapon.id == picked)


def granted_weapon(moment: Moment, kind: str, unarmed: bool) -> Weapon | None:
    """Opens the window in which a weapon is picked, and returns the one that a rule gives in it."""
    assert moment.play
    firing.fire(moment, "arm", lambda held: any(isinstance(op, Grant | Right) for op in held.clause.do))
    for held, now, weapon in offered_weapons(moment, kind):
        does = ", ".join(f"{label} {value}" for label, value in weapon.stats.items())
        if firing.wanted(held, now, does, unarmed):
            firing.take(held, now)
            shown = moment.play.current.controls  # there is no other weapon to pick now
            shown[:] = [control for control in shown if control.key != f"{moment.key}{stored.WEAPON}"]
            return weapon
    return None


def retaliates_with_gun(moment: Moment) -> bool:
    assert moment.subject
    if not any(weapon.kind == "ranged" for weapon in moment.subject.piece.unit.weapons):
        return False
    able = firing.fire(
        replace(moment, taken=[]), "arm", lambda h: not any(isinstance(op, Right) for op in h.clause.do)
    )
    return any(isinstance(boon.op, Right) for boon in (*able.taken, *standing(moment, windows.GRANTS)))


def stand_in(play: Play, piece: Piece, ranged: bool) -> Weapon:
    """The app never blocks an attack, even one that the datacard has no weapon for."""
    play.warn(tr("{piece} has no weapon for this. Click the numbers to set them.", piece=piece.name))
    stats = {"Atk": "4", "Hit": "4+", "Dmg": "2/3"}
    return Weapon("unlisted", tr("Unlisted weapon"), "ranged" if ranged else "melee", stats)


def use_weapon(play: Play, piece: Piece, weapon: Weapon, problem: str) -> None:
    """One action is one use, however many targets it has."""
    table = play.table
    if problem:
        play.warn(f"{weapon.name}. {problem}")
    held = _grant(table, piece, weapon)
    if held and held.clause.limit.per:
        uses.tally(held, moment_of(table, piece))
    elif held or weapon in piece.unit.weapons:
        piece.set(stored.LAST_WEAPON[weapon.kind], weapon.id)
    for mark in (stored.WEAPONS_USED, stored.ACTIVATION_WEAPONS):
        piece.set(mark, tuple(dict.fromkeys((*piece.words(mark), weapon.id))))
    for rule in weapon_rules(piece.unit, weapon)[0]:
        if rule.id == "limited":
            piece.add(stored.LIMITED.of(family(weapon)))
        if rule.id == "heavy" and table.word(stored.ACTIVE) == piece.id:
            piece.set(stored.ACTIVATION_HEAVY, rule.only)


def _line(table: Table, piece: Piece, weapon: Weapon) -> str:
    parts = [*(f"{label} {value}" for label, value in weapon.stats.items()), *weapon.rules]
    if (left := uses_left(table, piece, weapon)) is not None:
        parts.append(tr("{n} left", n=left))
    return ", ".join(parts)
