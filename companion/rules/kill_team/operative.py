"""An operative's state, and what is printed on its card."""

from companion.rules.building.force import Rule, Unit, Weapon
from companion.rules.kill_team import stored
from companion.rules.kill_team.dice import is_injured
from companion.rules.kill_team.weapon_rules import WeaponRule, read_rules
from companion.rules.playing.table import Piece, Seat, Table
from companion.rules.words import number_in, slug, tr


def stat_of(unit: Unit, label: str, otherwise: int) -> int:
    found = number_in(unit.stats.get(label, ""))
    return otherwise if found is None else max(0, found)


def starting_wounds(unit: Unit) -> int:
    return max(1, stat_of(unit, "Wounds", 1))


def wounds(piece: Piece) -> int:
    return piece.count(stored.WOUNDS)


def injured(piece: Piece) -> bool:
    return is_injured(wounds(piece), starting_wounds(piece.unit))


def standing(table: Table, seat: int | None = None) -> list[Piece]:
    return [piece for piece in table.pieces(seat) if wounds(piece)]


def chosen(table: Table, seat: int) -> list[Piece]:
    """The operatives selected for the battle, whatever became of them."""
    return table.pieces(seat)[: table.seats[seat].count(stored.STARTING_SIZE) or None]


def equipment_of(seat: Seat) -> tuple[str, ...]:
    return (*seat.force.equipment, *seat.words(stored.EQUIPMENT))


def named(table: Table, piece: Piece) -> str:
    """For the log, which has no colours to tell a mirror match apart."""
    twin = table.find(f"{1 - piece.seat}.{piece.number}")
    if twin is None or twin.name != piece.name:
        return piece.name
    return tr("{player}'s {piece}", player=table.seats[piece.seat].name, piece=piece.name)


def action_name(action: str) -> str:
    return {
        "reposition": tr("Reposition"),
        "dash": tr("Dash"),
        "charge": tr("Charge"),
        "fall-back": tr("Fall Back"),
        "shoot": tr("Shoot"),
        "fight": tr("Fight"),
        "pick-up": tr("Pick Up Marker"),
        "place": tr("Place Marker"),
        "mission": tr("Mission action"),
        "any": tr("action"),
    }.get(action) or action.replace("-", " ").capitalize()


def family(weapon: Weapon) -> str:
    """What the profiles of one weapon share: "triskele" for "Triskele (throw)"."""
    return slug(weapon.name.partition("(")[0])


def own_rule(unit: Unit, name: str) -> Rule | None:
    """What a name on a weapon means to this unit's team. Two teams may mean different things by one name."""
    if not unit.glossary:
        return None
    matches = [rule for rule in unit.glossary if f"{slug(name)}-".startswith(f"{slug(rule.name)}-")]
    return max(matches, key=lambda rule: len(rule.name), default=None)


def weapon_rules(unit: Unit, weapon: Weapon) -> tuple[list[WeaponRule], list[Rule]]:
    """A weapon's universal rules, and its team's own that have clauses."""
    universal: list[WeaponRule] = []
    own: list[Rule] = []
    for name in weapon.rules:
        rule = own_rule(unit, name)
        if rule and rule.written:
            own.append(rule)
        else:
            universal += read_rules(rule.counts_as or name if rule else name)
    return universal, own
