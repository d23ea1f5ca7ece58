"""Every stat and numbered rule of a pack that the dice would not read as it stands."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from companion.rules.building.force import Rule, Weapon
from companion.rules.building.pack import Datacard, Kit, Options, Pack
from companion.rules.game import Game
from companion.rules.games import game
from companion.rules.words import slug


class Misreading(Struct, frozen=True):
    card: Kit | None  # the datacard that it is on, unless it is shared
    owner: Kit | Weapon | Rule
    word: str  # the label or the rule's name; empty if a stat is missing
    why: str


def in_pack(pack: Pack) -> Iterator[Misreading]:
    rules = game(pack.game)
    own = {slug(rule.name) for rule in pack.rules if rule.written or rule.counts_as}
    own |= {slug(rule.id) for rule in pack.rules}
    shared = {group.id: group for group in pack.options}
    for card in pack.datacards:
        groups = [shared.get(each) if isinstance(each, str) else each for each in card.options]
        chosen = {label for g in groups if g for choice in g.choices for label in choice.stats}
        inline = (choice for g in card.options if isinstance(g, Options) for choice in g.choices)
        for kit in (card, *inline):
            yield from _in_kit(rules, card, kit, own)
        if card.stats and (why := rules.model_columns.missing({*card.stats, *chosen})):
            yield Misreading(card, card, "", why)
    for group in pack.options:
        for choice in group.choices:
            yield from _in_kit(rules, None, choice, own)
    for weapon in pack.weapons:
        yield from _in_weapon(rules, None, weapon, own)
    for rule in pack.rules:
        if (rule.kind == "ability" or rule.counts_as) and not rule.written:
            yield from _in_names(rules, None, rule, [rule.counts_as or rule.name], set())


def _in_kit(rules: Game, card: Kit | None, kit: Kit, own: set[str]) -> Iterator[Misreading]:
    lines = [(kit.stats, not isinstance(kit, Datacard)), *((each.stats, True) for each in kit.profiles)]
    for stats, step in lines:
        for label, why in rules.model_columns.faults(stats, step):
            yield Misreading(card, kit, label, why)
    yield from _in_names(rules, card, kit, kit.rules, own)
    for weapon in kit.weapons:
        if isinstance(weapon, Weapon):
            yield from _in_weapon(rules, card, weapon, own)


def _in_weapon(rules: Game, card: Kit | None, weapon: Weapon, own: set[str]) -> Iterator[Misreading]:
    for label, why in rules.weapon_faults(weapon):
        yield Misreading(card, weapon, label, why)
    yield from _in_names(rules, card, weapon, weapon.rules, own)


def _in_names(
    rules: Game, card: Kit | None, owner: Kit | Weapon | Rule, names: Iterable[str], own: set[str]
) -> Iterator[Misreading]:
    for name in names:
        if slug(name) not in own and (why := rules.number_fault(name)):
            yield Misreading(card, owner, name, why)
