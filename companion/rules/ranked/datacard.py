"""A unit's datacard, as printed or as it stands in a battle."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.rules.building.force import Force, Profile, Unit
from companion.rules.playing.table import Piece, Seat, Table
from companion.rules.ranked import stored
from companion.rules.ranked.book import NO_SAVE
from companion.rules.ranked.fighter import Fighter
from companion.rules.ranked.orders import command_names
from companion.rules.ranked.regiment import Regiment
from companion.rules.ranked.troops import CHAMPION, MACHINE, Troop
from companion.rules.showing.card import Card, Figures, Stat, StatLine, Track
from companion.rules.showing.panel import Tag
from companion.rules.words import listed, tr

if TYPE_CHECKING:
    from companion.rules.ranked.game import RankedGame


def card(game: "RankedGame", force: Force, unit: Unit, table: Table | None, piece: Piece | None) -> Card:
    plain, live = game.plain_card(force, unit), bool(table and piece)
    plain = replace(plain, title=piece.name) if piece else plain
    if not unit.profiles:
        models = Track(tr("Models"), unit.size, piece.count(stored.MODELS) if piece else None)
        return replace(plain, tracks=(models,) if unit.size > 1 else ())
    if table is None or piece is None:
        table = Table(game.id, (Seat(0, "", force), Seat(1, "", force)))
        piece = game.enlist(table, 0, unit)
    regiment = Regiment(table, piece)
    troop = regiment.troop
    brought = _brought(game, troop, plain.abilities)
    return replace(
        plain,
        subtitle=" · ".join(filter(None, (troop.kind.name, plain.subtitle))),
        profiles=tuple(_line(regiment, profile, live) for profile in unit.profiles),
        reminders=(*brought, *plain.reminders),
        notes=(*plain.notes, *_notes(regiment, live), *game.card_notes(regiment)),
        tracks=tuple(_tracks(regiment, live)),
    )


def figures(game: "RankedGame", force: Force, unit: Unit) -> Figures:
    """As it would stand on the table before a blow is struck."""
    table = Table(game.id, (Seat(0, "", force), Seat(1, "", force)))
    regiment = Regiment(table, game.enlist(table, 0, unit))
    fighter = regiment.fighter()
    return Figures(
        regiment.own_strength,
        *(
            _plus(save.value)
            for save in (game.armour(fighter, False), game.armour(fighter, True), fighter.ward)
        ),
        regiment.troop.kind.name,
    )


def _plus(save: int) -> str:
    return f"{save}+" if save < NO_SAVE else ""


def _brought(game: "RankedGame", troop: Troop, shown: tuple[Tag, ...]) -> list[Tag]:
    """The rules that come with its troop type or with another rule."""
    named = {found[0] for tag in shown if (found := game.book.read(tag.name))}
    return [game.book.tag(rule, value) for rule, value in troop.rules.items() if rule not in named]


def _save(unit: Regiment, fighter: Fighter) -> Stat:
    """In close combat, with the weapon that it would use."""
    save = unit.game.armour(fighter, False).value
    changes = [effect.name for effect in fighter.effects if effect.stat == "Save" and effect.amount]
    return Stat(tr("Save"), f"{save}+" if save < NO_SAVE else "-", ", ".join(changes))


def _line(unit: Regiment, profile: Profile, live: bool) -> StatLine:
    part = next((key for key, line in unit.troop.lines.items() if line.id == profile.id), None)
    fighter = unit.fighter(part or "")
    stats = []
    for label, text in profile.stats.items():
        now = fighter.stats.get(label) if live and part is not None else None
        if now and now.reasons and text.strip().isdecimal():
            stats.append(Stat(label, str(now.value), now.working()))
        else:
            stats.append(Stat(label, text))
    if tr("Save") not in profile.stats:
        ranked = part is not None and profile.role in ("main", CHAMPION, "fellow")
        own = ranked or (part in unit.troop.pools and part != MACHINE)
        stats.append(_save(unit, fighter) if own else Stat(tr("Save"), "-"))
    crew = part == "" and MACHINE in unit.troop.lines and profile.name == unit.piece.unit.name
    name = f"{profile.count} × {profile.name}" if profile.count > 1 else profile.name
    return StatLine(tr("Crew") if crew else name, tuple(stats))


def _other_saves(unit: Regiment, fighter: Fighter) -> list[str]:
    saves = []
    close, shot = (unit.game.armour(fighter, shooting).value for shooting in (False, True))
    if shot != close:
        saves.append(
            tr("{n}+ armour against shooting", n=shot) if shot < NO_SAVE else tr("none against shooting")
        )
    if fighter.ward.value < NO_SAVE:
        saves.append(tr("{n}+ ward", n=fighter.ward.value))
    return saves


def _notes(unit: Regiment, live: bool) -> list[str]:
    notes = []
    if saves := _other_saves(unit, unit.fighter()):
        notes.append(tr("Other saves: {saves}.", saves=listed(saves)))
    if MACHINE in unit.troop.lines and not unit.troop.weapons(ranged=True):
        notes.append(tr("Work out its shots on the table, and enter them with “Take hits” on the target."))
    if unit.troop.wizard:
        notes.append(tr("Level {n} Wizard.", n=unit.troop.wizard))
    if live and (lost := [command_names()[role] for role in unit.troop.command if role not in unit.command]):
        notes.append(tr("Lost: {command}.", command=listed(lost)))
    if live and (lost := [unit.game.book.name(rule) for rule in unit.piece.words(stored.LOST_RULES)]):
        notes.append(tr("No longer has {rules}.", rules=listed(lost)))
    if live and (company := unit.characters):
        notes.append(tr("Joined by {characters}.", characters=listed(each.name for each in company)))
    return notes


def _tracks(unit: Regiment, live: bool) -> list[Track]:
    wounds, tracks = unit.troop.wounds, []
    if unit.single:
        tracks.append(Track(tr("Wounds"), wounds, unit.wounds_left() if live else None))
    else:
        tracks.append(Track(tr("Models"), unit.starting, unit.models if live else None))
        if wounds > 1:
            left = unit.next_wounds if unit.troopers else unit.wounds_left(CHAMPION)
            tracks.append(
                Track(tr("Wounds"), wounds, left if live else None, caption=tr("of the next to fall"))
            )
    for part in unit.troop.pools:
        name, most = unit.troop.lines[part].name, unit.troop.wounds_of(part)
        tracks.append(Track(name, most, unit.wounds_left(part) if live else None))
    return tracks
