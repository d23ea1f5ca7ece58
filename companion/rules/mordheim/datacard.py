"""A warrior's card, with his lasting injuries and, in a battle, his current stats."""

import re

from msgspec.structs import replace

from companion.rules.building.characteristics import LABELS
from companion.rules.building.force import Unit
from companion.rules.mordheim import roster, states, stored
from companion.rules.mordheim.arms import Arm
from companion.rules.mordheim.attack import IMPOSSIBLE
from companion.rules.mordheim.glossary import recognise
from companion.rules.mordheim.injuries import ADVANCE, INJURY
from companion.rules.mordheim.warrior import NO_SAVE, Warrior, warrior
from companion.rules.playing.derived import Derived
from companion.rules.playing.table import Effect, Piece, Table
from companion.rules.showing.card import Card, Stat, StatLine, Track, WeaponLine
from companion.rules.words import tr

_LABELS = {label.lower(): label for label in LABELS}
_USERS = re.compile(r"(S|As user|User) ?([-+] ?[0-9])?", re.IGNORECASE)


def datacard(plain: Card, unit: Unit, table: Table | None, piece: Piece | None) -> Card:
    fighter = warrior(unit)
    effects = table.effects(piece.id) if table and piece else []
    slow = bool(table and piece and states.this_turn(table, piece, stored.STOOD))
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
    brought = (recognise(rule.counts_as) for rule in unit.rules if rule.kind == INJURY and rule.counts_as)
    left = states.wounds_left(piece) if piece else None
    track = Track(tr("Wounds"), max(left or 0, fighter.stat("W", effects).value), left)
    return replace(
        plain,
        title=piece.name if piece else plain.title,
        profiles=profiles,
        weapons=tuple(
            _weapon(line, arm, fighter, effects)
            for line, arm in zip(plain.weapons, fighter.arms, strict=True)
        ),
        abilities=abilities,
        reminders=tuple(dict.fromkeys((*filter(None, brought), *plain.reminders))),
        notes=(*_notes(unit, piece is not None), *plain.notes, *_idle_shield(fighter)),
        tracks=(track,) if unit.profiles else (),
    )


def _stats(fighter: Warrior, line: StatLine, effects: list[Effect], slow: bool) -> tuple[Stat, ...]:
    stats = []
    for stat in line.stats:
        label = _LABELS.get(stat.label.lower())
        if label and stat.value.strip('"').isdecimal():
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
    ward = min((ability.ward for _, ability in fighter.active()), default=IMPOSSIBLE)
    if stats and ward < IMPOSSIBLE:
        stats.append(Stat(tr("Ward"), f"{ward}+"))
    return tuple(stats)


def _weapon(line: WeaponLine, arm: Arm, fighter: Warrior, effects: list[Effect]) -> WeaponLine:
    """With the Strength that it has in his hands, in place of "S+1"."""
    if fighter.stats.get("s") is None:
        return line
    own = fighter.stat("S", effects)
    strength = Derived(own.printed + arm.bonus, max(1, own.value + arm.bonus), own.reasons)
    stats = (
        Stat(stat.label, str(strength.value), strength.working()) if _USERS.fullmatch(stat.value) else stat
        for stat in line.stats
    )
    return replace(line, stats=tuple(stats))


def _idle_shield(fighter: Warrior) -> list[str]:
    hands = fighter.hands[0]
    if "shield" not in fighter.gear or hands.guard == "shield":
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
