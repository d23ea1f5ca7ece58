"""The editor's form for each kind of entry: weapon, rule, profile, group of options and limit."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, get_args, get_type_hints

from msgspec.structs import replace
from PySide6.QtWidgets import QLayout

from companion.forces import blanks
from companion.forces.checks import MOST_POINTS
from companion.rules.building.editing import rules_of, swapped, weapons_of
from companion.rules.building.force import COMMAND_NAMES, POST_NAMES, Profile, Rule, Save, Weapon
from companion.rules.building.pack import Choice, Datacard, Limit, Options, Pack
from companion.rules.building.recruit import free_id, options_of
from companion.rules.games import game
from companion.rules.ranked.naming import book_of
from companion.rules.words import listed, plural, tr
from companion.ui import forms
from companion.ui.library.clauses import ClausesForm
from companion.ui.library.fields import Fields, Kind, Listing
from companion.ui.library.loadout import allowed_range
from companion.ui.library.spoken import spoken
from companion.ui.library.tick import ticks
from companion.ui.library.widgets import captioned, note, say, shares

Ids = Callable[[], Iterable[str]]


def weapons(
    game_id: str,
    taken: Ids,
    own: Callable[[], Sequence[Rule]],
    users: Callable[[], Sequence[Profile]] = tuple,
) -> Kind[Weapon]:
    """`own` are the force's weapon rules, and `users` the profiles that a weapon can be kept for."""
    rules = game(game_id)

    def form(fields: Fields[Weapon]) -> Sequence[forms.Part]:
        def judge() -> None:
            odd = [name for name in fields.value.rules if not rules.explain(name, own()).applied]
            say(unknown, tr("Shown, but not applied by the app: {names}.", names=listed(odd)) if odd else "")

        unknown = note()
        fields.watch(judge)
        kind = fields.choice("kind", tr("Kind"), (("ranged", tr("Ranged")), ("melee", tr("Melee"))))
        others = [(profile.id, profile.name) for profile in users()]
        user = (
            [(fields.choice("profile", tr("Used by"), [("", tr("The unit")), *others]), 1)] if others else []
        )
        return [
            shares((fields.text("name", tr("Weapon name")), 2), (kind, 1), *user),
            fields.stats(rules.weapon_labels, tr("Weapon")),
            fields.words("rules", tr("Weapon rules"), tr("As on the card, separated by commas")),
            unknown,
        ]

    return Kind(
        tr("Weapons"),
        tr("New weapon"),
        lambda weapon: (weapon.name, "   ".join(weapon.stats.values())),
        form,
        lambda: blanks.blank_weapon(game_id, taken()),
        rows=10,
    )


def rules(game_id: str, taken: Ids, kind: str = "ability") -> Kind[Rule]:
    """A new one is of that `kind`."""
    book = game(game_id)

    def form(fields: Fields[Rule]) -> Sequence[forms.Part]:
        def judge() -> None:
            rule = fields.value
            known = book.recognise(rule.counts_as or rule.name)
            text.setPlaceholderText(known.text if known else tr("What it does, in your own words"))
            if rule.text != text.toPlainText().strip():
                text.setPlainText(rule.text)
            if rule.counts_as and not known:
                say(verdict, tr("The game has no rule called “{name}”.", name=rule.counts_as), "warning")
            elif (tag := book.explain(rule.name, (rule,))).status == "table":
                say(verdict, tr("The app offers this rule, and it is played on the table."), "good")
            elif tag.status == "partly":
                say(verdict, tr("The app applies a part. Left to you: {what}", what=tag.left), "quiet")
            elif tag.applied:
                say(verdict, tr("The app applies this rule."), "good")
            else:
                say(verdict, tr("The app shows this rule, and the players apply it."), "quiet")

        verdict, text = note(), fields.paragraph("text", tr("Text"))
        kinds = dict.fromkeys((*blanks.rule_kinds(game_id), fields.value.kind))
        parts: list[forms.Part] = [
            shares(
                (fields.text("name", tr("Rule name")), 3),
                (fields.choice("kind", tr("Kind"), ((each, spoken(each)) for each in kinds)), 2),
                (fields.text("counts_as", tr("Counts as"), tr("A rule of the game")), 2),
            ),
            captioned(text),
            fields.text("wording", tr("Full wording"), tr("Paste the rule as printed, to settle disputes")),
            verdict,
        ]
        fields.watch(judge)
        return [*parts, ClausesForm(game_id, book.words, fields)] if book.words else parts

    return Kind(
        tr("Rules"),
        tr("New rule"),
        lambda rule: (rule.name, spoken(rule.kind)),
        form,
        lambda: Rule(free_id("rule", taken()), tr("New rule"), kind=kind),
    )


def regimental(fields: Fields[Any], game_id: str) -> list[forms.Part]:
    """What a unit or a datacard of a ranked game is, beside its stats."""
    if (book := book_of(game_id)) is None:
        return []
    names = dict.fromkeys((*(kind.name for kind in book.types), fields.value.troop_type))
    types = [("", tr("As its parts tell")), *((name, name) for name in names if name)]
    return [
        shares(
            (fields.choice("troop_type", tr("Troop type"), types), 1),
            (fields.number("wizard", tr("Wizard level"), 0, 4), 0),
            (fields.number("strength", tr("Unit Strength, or 0"), 0, 99), 0),
        ),
        shares(*_saves(fields)),
        *_standing(fields),
    ]


def _saves(fields: Fields[Any]) -> list[tuple[QLayout, int]]:
    saves = [(save, save or tr("None")) for save in get_args(Save)]
    titles = {"armour": tr("Armour value"), "save": tr("Save with all gear"), "ward": tr("Ward save")}
    return [(fields.choice(field, title, saves), 1) for field, title in titles.items()]


def _standing(fields: Fields[Any]) -> list[forms.Part]:
    def put(field: str, ticked: list[str]) -> None:
        fields.set(field, tuple(ticked))

    lists = (("posts", tr("Posts"), POST_NAMES), ("command", tr("Command models"), COMMAND_NAMES))
    return [
        captioned(ticks(names, getattr(fields.value, field), partial(put, field), 3), title)
        for field, title, names in lists
    ]


def profiles(game_id: str, taken: Ids, like: Callable[[], dict[str, str]]) -> Kind[Profile]:
    def form(fields: Fields[Profile]) -> Sequence[forms.Part]:
        role = fields.choice("role", tr("Role"), _options(Profile, "role"))
        return [
            shares((fields.text("name", tr("Profile name")), 2), (role, 1)),
            fields.stats(game(game_id).stat_labels, tr("Profile")),
            *(
                [
                    shares((fields.number("count", tr("How many"), 1, 999), 0), *_saves(fields)),
                    fields.words("gear", tr("Its own gear")),
                ]
                if book_of(game_id)
                else []
            ),
        ]

    return Kind(
        tr("Further profiles"),
        tr("New profile"),
        lambda profile: (profile.name, spoken(profile.role)),
        form,
        lambda: Profile(free_id("profile", taken()), tr("New profile"), like(), "other"),
    )


def groups(pack: Callable[[], Pack], card: Callable[[], Datacard]) -> Kind[Options]:
    def form(fields: Fields[Options]) -> Sequence[forms.Part]:
        def swap(old: Choice | None, new: Choice | None) -> None:
            fields.set("choices", swapped(fields.value.choices, old, new))

        budget = (
            [fields.ceiling("budget", tr("Budget"), MOST_POINTS)] if game(pack().game).points_name else []
        )
        numbers = (fields.number("least", tr("At least"), 0, 99), fields.ceiling("most", tr("At most"), 99))
        inner = Listing(_choices(pack, card, fields), lambda: fields.value.choices, swap, scrolls=False)
        shared = tr("Other datacards share this group, and change with it.")
        return [
            shares((fields.text("name", tr("Group name")), 1), *((each, 0) for each in (*numbers, *budget))),
            *([note(shared)] if fields.value in pack().options else []),
            inner,
        ]

    def blank() -> Options:
        taken = (group.id for group in (*pack().options, *options_of(pack(), card())))
        return Options(free_id("options", taken), tr("Loadout"), (), most=1)

    return Kind(
        tr("Groups of options"),
        tr("New group"),
        lambda group: (group.name, plural(len(group.choices), "{n} choice", "{n} choices")),
        form,
        blank,
    )


def _choices(pack: Callable[[], Pack], card: Callable[[], Datacard], group: Fields[Options]) -> Kind[Choice]:
    book = game(pack().game)

    def form(fields: Fields[Choice]) -> Sequence[forms.Part]:
        def put(field: str, ids: list[str]) -> None:
            fields.set(field, tuple(ids))

        # What the datacard always has, or the group gives. Its other groups may hold hundreds more.
        near = replace(card(), options=(group.value,))
        arms = {w.id: w.name for w in weapons_of(pack(), near) if w in pack().weapons}
        gifts = {r.id if r in pack().rules else r.name: r.name for r in rules_of(pack(), near)}
        parts: list[forms.Part] = [
            shares((fields.text("name", tr("Choice name")), 1), *((p, 0) for p in prices(fields, book.id)))
        ]
        parts.append(fields.flag("default", tr("Taken unless the player says otherwise")))
        for field, title, options in (
            ("weapons", tr("Gives weapons"), arms),
            ("rules", tr("Gives rules"), gifts),
        ):
            if options:
                parts.append(
                    captioned(ticks(options, getattr(fields.value, field), partial(put, field), 2), title)
                )
        return [
            *parts,
            shares(
                (fields.words("gear", tr("Gives gear")), 1),
                (fields.words("keywords", tr("Gives keywords")), 1),
            ),
            *(_standing(fields) if book_of(book.id) else []),
            fields.words("removes", tr("Replaces"), tr("Weapons, rules or gear, by name")),
            captioned(
                fields.stats(book.stat_labels, tr("Choice")),
                tr("Sets these stats, or adds to them if signed, as in +1"),
            ),
        ]

    def blank() -> Choice:
        every = (*pack().options, *options_of(pack(), card()))
        return Choice(id=free_id("choice", (c.id for g in every for c in g.choices)), name=tr("New choice"))

    def cells(choice: Choice) -> tuple[str, str]:
        points = choice.points + choice.unit_points
        return choice.name, f"{points} {book.points_name}" if points else ""

    return Kind(tr("Choices"), tr("New choice"), cells, form, blank)


def prices(fields: Fields[Choice] | Fields[Datacard], game_id: str) -> list[QLayout]:
    if not (unit := game(game_id).points_name):
        return []
    return [
        fields.number("points", tr("{pts} a model", pts=unit), 0, MOST_POINTS),
        fields.number("unit_points", tr("{pts} a unit", pts=unit), 0, MOST_POINTS),
    ]


def limits(taken: Ids) -> Kind[Limit]:
    def form(fields: Fields[Limit]) -> Sequence[forms.Part]:
        return [
            fields.text("name", tr("Limit name")),
            shares(
                (fields.choice("counts", tr("Counts"), _options(Limit, "counts")), 1),
                (fields.number("least", tr("At least"), 0, MOST_POINTS), 0),
                (fields.ceiling("most", tr("At most"), MOST_POINTS), 0),
            ),
            fields.words(
                "among", tr("Only those with one of these keywords"), tr("Empty for the whole force")
            ),
        ]

    def blank() -> Limit:
        return Limit(tr("Limit {n}", n=len(list(taken())) + 1))

    return Kind(
        tr("Limits"),
        tr("New limit"),
        lambda limit: (limit.name, allowed_range(limit.least, limit.most)),
        form,
        blank,
    )


def _options(entry: type, field: str) -> list[tuple[str, str]]:
    return [(each, spoken(each)) for each in get_args(get_type_hints(entry)[field])]
