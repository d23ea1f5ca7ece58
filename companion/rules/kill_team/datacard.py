"""An operative's card, as printed or with its current stats."""

from msgspec.structs import replace

from companion.rules.building.force import Rule, Unit, Weapon
from companion.rules.effects.clauses import Clause
from companion.rules.effects.reading import read
from companion.rules.kill_team import windows
from companion.rules.kill_team.operative import starting_wounds, wounds
from companion.rules.kill_team.stats import Modifiers, apl, modifiers, on_card
from companion.rules.kill_team.vocabulary import WORDS, moment_of
from companion.rules.playing.derived import Derived
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.card import Card, Stat, StatLine, Track, WeaponLine
from companion.rules.words import number_in, tr


def finished(card: Card, unit: Unit, table: Table | None, piece: Piece | None) -> Card:
    """The plain card with its wound track, and in a battle with what has changed."""
    # Range says all that there is to say in its name.
    card = replace(card, reminders=tuple(tag for tag in card.reminders if not tag.name.startswith("Range ")))
    if not unit.profiles:
        return card
    boxes = starting_wounds(unit)
    hatched = (boxes - 1) // 2
    track = Track(tr("Wounds"), boxes, wounds(piece) if piece else None, hatched, _injury(unit, hatched))
    card = replace(card, tracks=(track,))
    if table is None or piece is None:
        return card
    changed = {
        "APL": (apl(table, piece), ""),
        "Move": (modifiers(moment_of(table, piece), windows.MOVE).move(unit), '"'),
        "Save": (on_card(table, piece).save(unit), "+"),
    }
    main = replace(card.profiles[0], stats=tuple(_current(stat, changed) for stat in card.profiles[0].stats))
    weapons = tuple(
        _weapon(line, w, on_card(table, piece, w)) for line, w in zip(card.weapons, unit.weapons, strict=True)
    )
    return replace(card, title=piece.name, profiles=(main, *card.profiles[1:]), weapons=weapons)


def with_terms(card: Card, rule: Rule) -> Card:
    """A ploy's, technique's or equipment's card, with its cost, its limit and who may use it."""
    offers = [each for each in read(WORDS, rule).clauses if each.may and not each.label]
    if not offers:
        return card
    clause, limit, users = offers[0], offers[0].limit, set(map(_users, offers))
    keywords = users.pop() if len(users) == 1 else ()
    stats = [Stat(name.upper(), str(clause.cost[name])) for name in ("cp", "ap") if name in clause.cost]
    period = {
        "activation": tr("an activation"),
        "turning-point": tr("a turning point"),
        "battle": tr("a battle"),
    }.get(limit.per)
    told = {"times": _times(limit.uses).capitalize(), "period": period}
    notes = []
    if period and limit.if_all and keywords:
        told |= {"more": _times(limit.if_all), "keyword": " or ".join(keywords).title()}
        notes.append(tr("{times} {period}, or {more} if the whole team is {keyword}.", **told))
    elif period and "{times} {period}".format(**told).lower() not in card.text.lower():
        notes.append(tr("{times} {period}.", **told))
    notes += [tr("One {group} in an activation.", group=limit.group)] * bool(limit.group)
    return replace(
        card,
        profiles=(StatLine("", tuple(stats)),) if stats else (),
        notes=(" ".join(notes),) if notes else (),
        keywords=keywords,
    )


def _users(clause: Clause) -> tuple[str, ...]:
    who = clause.if_.subject
    return tuple(who.keyword) if who and who.side not in ("enemy", "any") else ()


def _times(n: int) -> str:
    return {1: tr("once"), 2: tr("twice")}.get(n) or tr("{n} times", n=n)


def _injury(unit: Unit, at: int) -> str:
    if not at:
        return ""
    hurt = Modifiers(injured=True)
    hits = {hurt.hit(weapon).value for weapon in unit.weapons}
    hit = f"{hits.pop()}+" if len(hits) == 1 else tr("1 worse")
    return tr('Injured at {at}: Move {move}", Hit {hit}', at=at, move=hurt.move(unit).value, hit=hit)


def _current(stat: Stat, changed: dict[str, tuple[Derived, str]]) -> Stat:
    if stat.label not in changed or number_in(stat.value) is None:
        return stat
    value, suffix = changed[stat.label]
    return Stat(stat.label, f"{value.value}{suffix}", value.working(suffix)) if value.reasons else stat


def _weapon(line: WeaponLine, weapon: Weapon, now: Modifiers) -> WeaponLine:
    changed = {"Atk": (now.atk(weapon), ""), "Hit": (now.hit(weapon), "+")}
    normal, critical = now.dmg(weapon)
    reasons = dict.fromkeys(normal.reasons + critical.reasons)
    stats = (
        Stat(stat.label, f"{normal.value}/{critical.value}", ", ".join((stat.value, *reasons)))
        if stat.label == "Dmg" and reasons
        else _current(stat, changed)
        for stat in line.stats
    )
    return replace(line, stats=tuple(stats))
