"""A warrior's card, with his lasting injuries and, in a battle, his current stats."""

from msgspec.structs import replace

from companion.rules.card import Card, Stat, StatLine, Track
from companion.rules.force import Unit
from companion.rules.mordheim import roster, states
from companion.rules.mordheim.effects import LABELS
from companion.rules.mordheim.injuries import ADVANCE, INJURY
from companion.rules.mordheim.warrior import NO_SAVE, Warrior, warrior
from companion.rules.table import Effect, Piece, Table
from companion.rules.words import number_in, tr

_LABELS = {label.lower(): label for label in LABELS}


def datacard(plain: Card, unit: Unit, table: Table | None, piece: Piece | None) -> Card:
    fighter = warrior(unit)
    effects = table.effects(piece.id) if table and piece else []
    slow = bool(table and piece and states.this_turn(table, piece, "stood"))
    profiles = tuple(
        line if n else StatLine(line.name, _stats(fighter, line, effects, slow))
        for n, line in enumerate(plain.profiles)
    )
    # A stat advance shows in the profile, and an injury in the notes.
    abilities = tuple(
        tag
        for tag, rule in zip(plain.abilities, unit.rules, strict=True)
        if rule.kind != INJURY and not (rule.kind == ADVANCE and rule.effect)
    )
    left = states.wounds_left(piece) if piece else None
    track = Track(tr("Wounds"), max(left or 0, fighter.stat("W", effects).value), left)
    return replace(
        plain,
        title=piece.name if piece else plain.title,
        profiles=profiles,
        abilities=abilities,
        notes=(*_notes(unit, piece is not None), *plain.notes),
        tracks=(track,) if unit.profiles else (),
    )


def _stats(fighter: Warrior, line: StatLine, effects: list[Effect], slow: bool) -> tuple[Stat, ...]:
    stats = []
    for stat in line.stats:
        label = _LABELS.get(stat.label.lower())
        if label and stat.value.strip('"').isdecimal() and number_in(stat.value) is not None:
            now = fighter.stat(label, effects)
            if label == "M" and slow:
                why = now.becomes(0, tr("just stood up")).working()
                stat = Stat(stat.label, f"{now.value / 2:g}", why)
            elif now.reasons:
                stat = Stat(stat.label, str(now.value), now.working())
        stats.append(stat)
    save = fighter.armour_save("shield" in fighter.gear, effects)
    if stats and "sv" not in fighter.stats:
        working = save.working("+").replace(f"{NO_SAVE}+", tr("none"))
        stats.append(Stat("Sv", f"{max(2, save.value)}+" if save.value < NO_SAVE else "–", working))
    return tuple(stats)


def _notes(unit: Unit, in_battle: bool) -> list[str]:
    notes = [
        f"{rule.name}: {rule.text}" if rule.text else rule.name for rule in unit.rules if rule.kind == INJURY
    ]
    if points := roster.experience(unit):
        notes.append(tr("Experience: {n}", n=points))
    if unit.size > 1 and not in_battle:
        notes.append(tr("A group of {n}", n=unit.size))
    return notes
