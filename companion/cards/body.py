"""The middle of a card: stat lines, weapons and the text of its rules.

The cards of a force have many parts in common, so those are laid out once. Nobody may change them.
"""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from companion.cards.flow import Group, Section
from companion.cards.grid import Column, Row, grid, sentences
from companion.cards.shapes import Ink, Line, Scale, Strip
from companion.cards.text import Run, caps, wrap
from companion.cards.wording import terms
from companion.rules.showing.card import Card, Stat, StatLine, WeaponLine, left_to_players
from companion.rules.showing.panel import Tag
from companion.rules.words import tr

NOT_APPLIED = "†"

_MOST_LABELS = 12  # stat lines with more between them get a table each


def with_working(stat: Stat) -> str:
    return f"{stat.value} ({stat.working})" if stat.working else stat.value


def _labels(lines: Sequence[StatLine | WeaponLine]) -> list[str]:
    """In the order of the line that has the most of them."""
    fullest_first = sorted(lines, key=lambda line: -len(line.stats))
    return list(dict.fromkeys(stat.label for line in fullest_first for stat in line.stats))


@lru_cache(maxsize=256)
def profile_tables(
    lines: tuple[StatLine, ...], width: float, scale: Scale, large: bool = True
) -> list[Section]:
    tables: dict[tuple[str, ...], list[StatLine]] = {}
    together = _labels(lines)
    for line in lines:
        labels = together if len(together) <= _MOST_LABELS else _labels([line])
        tables.setdefault(tuple(labels), []).append(line)
    return [
        section
        for labels, members in tables.items()
        for section in _profile_table(labels, members, len(lines) > 1, width, scale, large)
    ]


def _profile_table(
    labels: Sequence[str], lines: Sequence[StatLine], named: bool, width: float, scale: Scale, large: bool
) -> list[Section]:
    """With the largest figures that stand side by side; failing that, with each name above its line."""
    names = [[Run(line.name, True)] for line in lines]
    figures = []
    for line in lines:
        values = {s.label: Run(s.value, True, "changed" if s.working else "text") for s in line.stats}
        figures.append([[values.get(label) or Run("–", ink="quiet")] for label in labels])
    rows = [Row([name] * named + cells) for name, cells in zip(names, figures, strict=True)]
    for size in (1.15 if named else 1.55, 1) if large else (1,):
        columns = [Column("", False)] * named + [Column(caps(label), size=size) for label in labels]
        if columns and (table := grid(columns, rows, width, scale, 0.1, large)):
            return [table]
    if (
        named
        and labels
        and (table := grid(columns[1:], [Row(cells) for cells in figures], width, scale, 0.1, large))
    ):
        titles = (wrap(name, scale.small, width) for name in names)
        return [replace(table, groups=[[*a, *b] for a, b in zip(titles, table.groups, strict=True)])]
    return [sentences(columns, rows, width, scale)]


def workings(lines: Sequence[StatLine], width: float, scale: Scale) -> Section:
    """Why the stats in the band or the stat lines are not as printed."""
    runs: list[Run] = []
    for line in lines:
        for stat in line.stats:
            if stat.working:
                label = f"{line.name}: {stat.label}" if len(lines) > 1 else stat.label
                runs += [Run(" · ", ink="quiet")] if runs else []
                runs += [
                    Run(f"{label} {stat.value} ", True, "changed"),
                    Run(f"({stat.working})", ink="changed"),
                ]
    return Section([wrap(runs, scale.em, width)], before=0.35 * scale.em)


@lru_cache(maxsize=256)
def weapon_table(weapons: tuple[WeaponLine, ...], width: float, scale: Scale, padding: float) -> Section:
    labels = _labels(weapons)
    columns = [Column(caps(tr("Weapon")), False), *(Column(caps(label)) for label in labels)]
    rows = []
    for weapon in weapons:
        values = {stat.label: _figure(stat) for stat in weapon.stats}
        cells = [
            [Run(weapon.name, True)],
            *(values.get(label) or [Run("–", ink="quiet")] for label in labels),
        ]
        icon = "crosshair" if weapon.kind == "ranged" else "swords"
        rows.append(Row([*cells, rule_names(weapon.rules, scale)], icon))
    ruled = any(weapon.rules for weapon in weapons)
    columns.append(Column(caps(tr("Rules")) if ruled else "", False))
    return grid(columns, rows, width, scale, padding) or sentences(columns, rows, width, scale)


def _figure(stat: Stat) -> list[Run]:
    if not stat.working:
        return [Run(stat.value)]
    return [Run(f"{stat.value} ", True, "changed"), Run(f"({stat.working})", ink="changed")]


def _name(tag: Tag, scale: Scale) -> str:
    return tag.name + NOT_APPLIED * (scale.screen and not tag.applied)


def rule_names(tags: Sequence[Tag], scale: Scale, bold: bool = False) -> list[Run]:
    runs = []
    for index, tag in enumerate(tags, 1):
        # A short name such as "Lethal 5+" stays on one line.
        name = _name(tag, scale).replace(" ", "\xa0" if len(tag.name) <= 12 else " ")
        runs.append(Run(name + ", " * (index < len(tags)), bold, tag=tag if scale.screen else None))
    return runs


@lru_cache(maxsize=1024)
def paragraph(tag: Tag, width: float, scale: Scale, ink: Ink = "text") -> Group:
    stop = "" if tag.name.endswith((".", "!", "?", ":")) else "."
    lead = [Run(f"{_name(tag, scale)}{stop} ", True, ink, tag if scale.screen else None)] if tag.name else []
    left = [Run(f" {left_to_players(tag)}", ink="quiet")] if tag.left else []
    return wrap([*lead, Run(tag.text, ink=ink), *left], scale.size(0.94), width)


def rule_groups(card: Card, extra: Sequence[str], width: float, scale: Scale) -> list[Group]:
    """What is always printed: notes and abilities."""
    size = scale.size(0.94)
    reminders = {tag.name: tag for tag in card.reminders}
    bare = [reminders.get(tag.name, tag) for tag in card.abilities if not tag.text]
    return [
        *(wrap([Run(note)], size, width) for note in (*extra, *card.notes)),
        wrap(rule_names(bare, scale, True), size, width),
        *(paragraph(tag, width, scale) for tag in card.abilities if tag.text),
        *shared_rules(card, width, scale),
    ]


@lru_cache(maxsize=256)
def rule_entry(rule: Card, width: float, scale: Scale) -> Group:
    """A ploy or the like among others: its name, terms, text and limit, and any weapon that it grants."""
    cost = terms(rule)
    lead = [Run(f"{rule.title} ", True), Run(f"({cost}). ", True, "quiet")]
    stop = "" if rule.title.endswith((".", "!", "?", ":")) else "."
    runs = [*(lead if cost else [Run(f"{rule.title}{stop} ", True)]), Run(rule.text)]
    runs += [Run(f" {note}", ink="quiet") for note in (*rule.notes, *rule.caveats)]
    for weapon in rule.weapons:
        runs += [Run("\n"), *in_a_line(weapon)]
    return wrap(runs, scale.size(0.94), width)


def shared_rules(card: Card, width: float, scale: Scale) -> list[Group]:
    """With a line over each but the first."""
    line = Strip(0.24 * scale.em, [Line(0, 0, width, 0, scale.hairline)])
    return [
        [line] * bool(index or card.notes) + rule_entry(rule, width, scale)
        for index, rule in enumerate(card.rules)
    ]


def in_a_line(weapon: WeaponLine) -> list[Run]:
    facts = ", ".join([*(f"{s.label} {s.value}" for s in weapon.stats), *(tag.name for tag in weapon.rules)])
    return [Run(f"{weapon.name} ", True), Run(f"({facts}) " if facts else "")]


def useful_reminders(card: Card) -> list[Tag]:
    told = {word for tag in card.abilities if tag.text for word in (tag.name, tag.text)}
    return [tag for tag in card.reminders if tag.text and tag.name not in told and tag.text not in told]


def with_shorter_rules(card: Card) -> Card:
    shorter = {tag.name: tag for tag in card.shorter}
    abilities = tuple(shorter.get(tag.name, tag) for tag in card.abilities)
    return replace(card, abilities=abilities, shorter=())


def with_common_rules_named(card: Card) -> Card:
    """Their texts become reminders."""
    common = tuple(tag for tag in card.abilities if tag.name in card.common)
    abilities = tuple(replace(tag, text="") if tag in common else tag for tag in card.abilities)
    return replace(card, abilities=abilities, reminders=(*common, *card.reminders))
