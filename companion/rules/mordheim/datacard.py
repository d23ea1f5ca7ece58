"""A warrior's card, with his lasting injuries and, in a battle, his current stats."""

import re

from msgspec.structs import replace

from companion.rules.building.characteristics import LABELS
from companion.rules.building.force import Force, Unit
from companion.rules.effects.standing import on_itself, standing
from companion.rules.mordheim import roster, states, stats, stored, windows
from companion.rules.mordheim.arms import Arm
from companion.rules.mordheim.glossary import recognise
from companion.rules.mordheim.injuries import ADVANCE, INJURY
from companion.rules.mordheim.vocabulary import moment_of, party_of
from companion.rules.mordheim.warrior import NO_SAVE, warrior
from companion.rules.playing.derived import Derived
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.card import Card, Stat, StatLine, Track, WeaponLine
from companion.rules.words import tr

_LABELS = {label.lower(): label for label in LABELS}
_USERS = re.compile(r"(S|As user|User) ?([-+] ?[0-9])?", re.IGNORECASE)


def datacard(plain: Card, force: Force, unit: Unit, table: Table | None, fielded: Piece | None) -> Card:
    table, piece = (table, fielded) if table and fielded else stats.alone(force, unit)
    profiles = tuple(
        line if n else StatLine(line.name, _stats(table, piece, line))
        for n, line in enumerate(plain.profiles)
    )
    # A stat advance shows in the profile, and an injury in the notes.
    abilities = tuple(
        tag
        for tag, rule in zip(plain.abilities, unit.rules, strict=True)
        if rule.kind != INJURY and not (rule.kind == ADVANCE and rule.written)
    )
    brought = (recognise(rule.counts_as) for rule in unit.rules if rule.kind == INJURY and rule.counts_as)
    left = states.wounds_left(piece) if fielded else None
    track = Track(tr("Wounds"), max(left or 0, stats.stat(table, piece, "W").value), left)
    return replace(
        plain,
        title=piece.name if fielded else plain.title,
        profiles=profiles,
        weapons=tuple(
            _weapon(table, piece, line, arm)
            for line, arm in zip(plain.weapons, warrior(unit).arms, strict=True)
        ),
        abilities=abilities,
        reminders=tuple(dict.fromkeys((*filter(None, brought), *plain.reminders))),
        notes=(*_notes(unit, fielded is not None), *plain.notes, *_idle_shield(table, piece)),
        tracks=(track,) if unit.profiles else (),
    )


def _stats(table: Table, piece: Piece, line: StatLine) -> tuple[Stat, ...]:
    fighter, found = warrior(piece.unit), []
    for stat in line.stats:
        label = _LABELS.get(stat.label.lower())
        if label and stat.value.strip('"').isdecimal():
            now = stats.stat(table, piece, label)
            if label == "M" and states.this_turn(table, piece, stored.STOOD):
                why = now.becomes(0, tr("just stood up")).working()
                stat = Stat(stat.label, f"{now.value / 2:g}", why)
            elif now.reasons:
                stat = Stat(stat.label, str(now.value), now.working())
        found.append(stat)
    boons = stats.at_rest(table, piece, windows.ATTACK)
    save = stats.armour_save(piece, "shield" in fighter.gear, boons)
    if found and "sv" not in fighter.stats:
        working = save.working("+").replace(f"{NO_SAVE}+", tr("none"))
        found.append(Stat("Sv", f"{max(2, save.value)}+" if save.value < NO_SAVE else "–", working))
    if found and (ward := stats.ward(boons)) < NO_SAVE:
        found.append(Stat(tr("Ward"), f"{ward}+"))
    return tuple(found)


def _weapon(table: Table, piece: Piece, line: WeaponLine, arm: Arm) -> WeaponLine:
    """With the Strength and Range that it has in his hands, in place of "S+1"."""
    role = windows.SHOOTING if arm.ranged else windows.FIGHTING
    moment = moment_of(table, party_of(table, piece, arm, role, {"first-round": False, "charging": False}))
    boons = on_itself(boon for topic in (windows.PROFILE, windows.ATTACK) for boon in standing(moment, topic))
    own, inches = stats.stat(table, piece, "S", boons), stats.range_of(arm, boons)
    strength = Derived(own.printed + arm.bonus, max(1, own.value + arm.bonus), own.reasons)
    strength = stats.changed(strength if arm.own_strength is None else arm.own_strength, boons, "Weapon S")

    def now(stat: Stat) -> Stat:
        users = _USERS.fullmatch(stat.value) and warrior(piece.unit).stats.get("s") is not None
        if users or (stat.label == "S" and arm.own_strength and strength.reasons):
            return Stat(stat.label, str(strength.value), strength.working())
        if stat.label == "Range" and inches.reasons:
            return Stat(stat.label, f'{inches.value}"', inches.working('"'))
        return stat

    return replace(line, stats=tuple(map(now, line.stats)))


def _idle_shield(table: Table, piece: Piece) -> list[str]:
    hands = stats.ways_to_fight(table, piece)[0]
    if "shield" not in warrior(piece.unit).gear or hands.guard == "shield":
        return []
    return [tr("Sv counts his shield, which is no help in combat with: {hands}.", hands=hands.name)]


def _notes(unit: Unit, in_battle: bool) -> list[str]:
    notes = [
        f"{rule.name}: {rule.text}" if rule.text else rule.name for rule in unit.rules if rule.kind == INJURY
    ]
    if points := roster.experience(unit):
        notes.append(tr("Experience: {n}", n=points))
    if unit.size > 1 and not in_battle:
        notes.append(tr("A group of {n}", n=unit.size))
    return notes
