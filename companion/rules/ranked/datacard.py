"""A unit's datacard, as printed or as it stands in a battle."""

from collections.abc import Sequence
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
        profiles=_with_wards(regiment, unit.profiles, live),
        reminders=(*brought, *plain.reminders),
        notes=(*plain.notes, *_notes(regiment, live), *game.card_notes(regiment)),
        tracks=tuple(_tracks(regiment, live)),
    )


def figures(game: "RankedGame", force: Force, unit: Unit) -> Figures:
    """As it would stand on the table before a blow is struck."""
    table = Table(game.id, (Seat(0, "", force), Seat(1, "", force)))
    regiment = Regiment(table, game.enlist(table, 0, unit))
    fighter = regiment.fighter()
    close, shot = (_plus(game.armour(fighter, shooting).value) for shooting in (False, True))
    return Figures(regiment.own_strength, close, shot, _plus(fighter.ward.value), regiment.troop.kind.name)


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


def _part(unit: Regiment, profile: Profile) -> str | None:
    return next((key for key, line in unit.troop.lines.items() if line.id == profile.id), None)


def _with_wards(unit: Regiment, profiles: Sequence[Profile], live: bool) -> tuple[StatLine, ...]:
    """The stat lines. There is a column for the ward wherever one of them has one."""
    lines = tuple(_line(unit, profile, live) for profile in profiles)
    parts = (_part(unit, profile) for profile in profiles)
    wards = ["" if p is None or p in unit.troop.mounts else _plus(unit.fighter(p).ward.value) for p in parts]
    if not any(wards):
        return lines
    label = tr("Ward")
    return tuple(
        replace(line, stats=(*(stat for stat in line.stats if stat.label != label), Stat(label, ward or "-")))
        if ward or all(stat.label != label for stat in line.stats)
        else line
        for line, ward in zip(lines, wards, strict=True)
    )


def _line(unit: Regiment, profile: Profile, live: bool) -> StatLine:
    part = _part(unit, profile)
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


def _notes(unit: Regiment, live: bool) -> list[str]:
    notes = []
    close, shot = (unit.game.armour(unit.fighter(), shooting).value for shooting in (False, True))
    if shot != close:
        notes.append(
            tr("Save against shooting: {n}+.", n=shot) if shot < NO_SAVE else tr("No save against shooting.")
        )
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
