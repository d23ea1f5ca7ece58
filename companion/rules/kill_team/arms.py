"""The weapons that an operative can pick from: its own, the team's grenades, and those a rule grants."""

from companion.rules.building.force import Weapon
from companion.rules.kill_team import stored, uses
from companion.rules.kill_team.activation import MOVES
from companion.rules.kill_team.operative import in_force, rules_of, supplies, weapon_rules
from companion.rules.playing.names import Choice
from companion.rules.playing.play import Play
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.panel import Option
from companion.rules.words import slug, tr


def family(weapon: Weapon) -> str:
    """What the profiles of one weapon share: "triskele" for "Triskele (throw)"."""
    return slug(weapon.name.partition("(")[0])


def _carried(table: Table, piece: Piece, kind: str) -> list[Weapon]:
    extra = {*supplies(table, piece.seat), *(held.effect.grants for held in in_force(table, piece))}
    carried = (*piece.unit.weapons, *(w for w in table.seats[piece.seat].force.armoury if w.id in extra))
    return list({weapon.id: weapon for weapon in carried if weapon.kind == kind}.values())


def weapons_of(table: Table, piece: Piece, kind: str) -> list[Weapon]:
    """The default first: the one that it used last, if that can be used again."""
    found = _carried(table, piece, kind)
    if len(found) > 1:
        found.sort(
            key=lambda w: (
                bool(why_not_weapon(table, piece, w)),
                w.id != piece.word(stored.LAST_WEAPON[kind]),
            )
        )
    return found


def has_weapon(table: Table, piece: Piece, kind: str) -> bool:
    if _carried(table, piece, kind):
        return True
    granted = {held.effect.grants for held in rules_of(table, piece)}
    return any(w.id in granted and w.kind == kind for w in table.seats[piece.seat].force.armoury)


def _is_supply(table: Table, piece: Piece, weapon: Weapon) -> bool:
    return weapon.id in supplies(table, piece.seat) and weapon not in piece.unit.weapons


def why_not_weapon(table: Table, piece: Piece, weapon: Weapon) -> str:
    if _is_supply(table, piece, weapon) and not uses.supplies_left(table, piece.seat, weapon.id):
        return tr("The team has none left.")
    universal, own = weapon_rules(piece.unit, weapon)
    for rule in universal:
        if rule.id == "limited" and piece.count(stored.LIMITED.of(family(weapon))) >= rule.x:
            return tr("{rule}: it is used up.", rule=rule.name)
        if rule.id == "heavy" and set(piece.words(stored.ACTIVATION_DONE)).intersection(MOVES) - {rule.only}:
            return tr("{rule}: it has moved in this activation.", rule=rule.name)
    for held in own:
        if held.effect.first_shoot_only and piece.flag(stored.HAS_SHOT):
            return tr("{rule}: only in its first Shoot of the battle.", rule=held.name)
    return ""


def pick_weapon(play: Play, piece: Piece, kind: str, key: Choice, hotkey: str) -> Weapon | None:
    table = play.table
    weapons = weapons_of(table, piece, kind)
    if len(weapons) < 2:
        return next(iter(weapons), None)
    options = [Option(w.id, w.name, _line(table, piece, w), why_not_weapon(table, piece, w)) for w in weapons]
    picked = play.select(key, "", options, hotkey=hotkey)
    return next(weapon for weapon in weapons if weapon.id == picked)


def granted_weapon(play: Play, piece: Piece, kind: str, unarmed: bool) -> Weapon | None:
    """One that an optional rule gives for this action."""
    armoury = {w.id: w for w in play.table.seats[piece.seat].force.armoury if w.kind == kind}
    for held in rules_of(play.table, piece):
        weapon = armoury.get(held.effect.grants)
        if weapon and held.effect.when == "attack":
            does = ", ".join(f"{label} {value}" for label, value in weapon.stats.items())
            if uses.offered(play, stored.USE.of("", held.rule.id), piece, held, does, unarmed):
                play.current.controls.clear()  # there is no other weapon to pick now
                return weapon
    return None


def stand_in(play: Play, piece: Piece, ranged: bool) -> Weapon:
    """The app never blocks an attack, even one that the datacard has no weapon for."""
    play.warn(tr("{piece} has no weapon for this. Click the numbers to set them.", piece=piece.name))
    stats = {"Atk": "4", "Hit": "4+", "Dmg": "2/3"}
    return Weapon("unlisted", tr("Unlisted weapon"), "ranged" if ranged else "melee", stats)


def use_weapon(play: Play, piece: Piece, weapon: Weapon) -> None:
    """One action is one use, however many targets it has."""
    table = play.table
    if problem := why_not_weapon(table, piece, weapon):
        play.warn(f"{weapon.name}. {problem}")
    if _is_supply(table, piece, weapon):
        table.seats[piece.seat].add(stored.USES["battle"].of(weapon.id))
    elif weapon in piece.unit.weapons:
        piece.set(stored.LAST_WEAPON[weapon.kind], weapon.id)
    for rule in weapon_rules(piece.unit, weapon)[0]:
        if rule.id == "limited":
            piece.add(stored.LIMITED.of(family(weapon)))
        if rule.id == "heavy" and table.word(stored.ACTIVE) == piece.id:
            piece.set(stored.ACTIVATION_HEAVY, rule.only)


def _line(table: Table, piece: Piece, weapon: Weapon) -> str:
    parts = [*(f"{label} {value}" for label, value in weapon.stats.items()), *weapon.rules]
    if _is_supply(table, piece, weapon):
        parts.append(tr("{n} left", n=uses.supplies_left(table, piece.seat, weapon.id)))
    return ", ".join(parts)
