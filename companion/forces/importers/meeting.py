"""An imported Kill Team meets the team that we ship: it gets our rules, and keeps its own models."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from companion.forces.importers.outfit import new_id, without_brackets
from companion.rules.building.force import Rule, Weapon
from companion.rules.building.pack import SOURCES, Datacard, Kit, Options, Pack
from companion.rules.building.recruit import UNIT_KINDS, options_of
from companion.rules.spelling import bare, closest
from companion.rules.words import slug

_K = TypeVar("_K", bound=Kit)
_MOST_OPTIONS = 2  # a card with more of a faction rule's options lists them, and has chosen none


def figures_in(text: str) -> str:
    """What a rule's wording comes to in numbers, whichever way it is phrased."""
    plain = re.sub(r"(?i)\b1(?=d[36])|\d ?AP\b", "", re.sub(r"[*_`^]|<[^>]+>", "", text))
    return " ".join(sorted(set(re.findall(r"\d+", plain))))


def twin_card(name: str, ours: Pack) -> Datacard | None:
    cards = {slug(card.name): card for card in ours.datacards} | {card.id: card for card in ours.datacards}
    team = {bare(word) for word in slug(ours.name).split("-")}

    def core(key: str) -> set[str]:
        return {word for word in map(bare, key.split("-")) if word not in team}

    wanted = slug(without_brackets(name))
    alike = [card for key, card in cards.items() if core(key) == core(wanted)]
    ending = {
        card.id: card
        for key, card in cards.items()
        if key.endswith(f"-{wanted}") or wanted.endswith(f"-{key}")
    }
    if key := closest(name, cards) or closest(wanted, cards):
        return cards[key]
    return alike[0] if alike else next(iter(ending.values())) if len(ending) == 1 else None


def _sort(rule: Rule) -> str:
    """A weapon rule never stands for an ability of the same name, nor a ploy for equipment."""
    return rule.kind if rule.kind in ("weapon", "equipment") else "ploy" if rule.kind.endswith("ploy") else ""


def twin_rule(rule: Rule, ours: Pack) -> Rule | None:
    name = without_brackets(rule.name) or rule.name
    other = ours.data.get(SOURCES, {}).get("names", {}).get(slug(name))
    for able in (
        [r for r in ours.rules if _sort(r) == _sort(rule)],
        [r for r in ours.rules if r.kind != "weapon"],
    ):
        named = {slug(without_brackets(each.name)): each for each in reversed(able)}
        if found := named.get(closest(name, named) or "") or next((r for r in able if r.id == other), None):
            return found
        if rule.kind == "weapon":
            break
    return None


def has_changed(rule: Rule, twin: Rule, ours: Pack) -> bool:
    """Whether its wording has other figures than any that our rule was written from."""
    known = ours.data.get(SOURCES, {}).get("figures", {}).get(twin.id)
    stated = rule.text and not rule.text.startswith("Atk ")
    return bool(known is not None and stated and figures_in(rule.text) not in known)


def _with_wording(twin: Rule, rule: Rule, ours: Pack) -> Rule:
    if twin.wording or not rule.text or rule.text == twin.text:
        return twin
    twin = replace(twin, wording=rule.text)
    if not (twin.clauses and has_changed(rule, twin, ours)):
        return twin
    return replace(twin, disputed=True)


def met(pack: Pack, ours: Pack) -> Pack:
    """A pack with no id is a roster's."""
    rules = {rule.id: rule for rule in ours.rules}
    ids: dict[str, str] = {}  # by the file's own id; none for a part of one of our rules
    parts = ours.data.get(SOURCES, {}).get("parts", ())
    spellings: dict[str, str] = {}
    for rule in pack.rules:
        a_part = slug(without_brackets(rule.name)) in parts
        if not a_part and (twin := twin_rule(rule, ours)):
            ids[rule.id], rules[twin.id] = twin.id, _with_wording(rules[twin.id], rule, ours)
            if rule.kind == "weapon" and slug(rule.name) != slug(twin.name):
                spellings[slug(rule.name)] = f"{twin.name}*"
        elif a_part or _only_grants_ours(rule, pack, ours):
            ids[rule.id] = ""
        else:
            ids[rule.id] = own = new_id(rule.id, rules)
            rules[own] = replace(rule, id=own)
    rules = {key: _disputed_with(rule, rules) for key, rule in rules.items()}
    twins = {card.id: twin_card(card.name, ours) for card in pack.datacards}
    cards = [_card(card, twins[card.id], ids, rules, ours) for card in pack.datacards]
    theirs = {twin.id: card_id for card_id, twin in reversed(twins.items()) if twin}
    if pack.id:
        named = {word for rule in ours.rules for word in rule.mentions}
        cards += [_whole(card, ours) for card in ours.datacards if card.id not in theirs and card.id in named]
        rules = {key: replace(rule, clauses=_renamed(rule.clauses, theirs)) for key, rule in rules.items()}
    weapons = {weapon.id: _spelled(weapon, spellings) for weapon in pack.weapons}
    granted = {word for rule in ours.rules for word in rule.mentions}
    return replace(
        pack,
        id=pack.id or ours.id,
        accent=pack.accent or ours.accent,
        datacards=tuple(cards),
        weapons=tuple(({w.id: w for w in ours.weapons if w.id in granted} | weapons).values()),
        options=tuple(_group(group, ids, rules) for group in pack.options),
        rules=tuple(rules.values()),
        limits=_limits(ours, theirs) if pack.id and len(theirs) == len(ours.datacards) else pack.limits,
        includes=tuple(dict.fromkeys(pack.includes + ours.includes)),
        data=pack.data | {key: value for key, value in ours.data.items() if key != SOURCES},
    )


def _disputed_with(rule: Rule, rules: Mapping[str, Rule]) -> Rule:
    """A rule that another one carries out is in doubt when that one is."""
    through = [op["rules"] for c in rule.clauses for op in c.get("do", ()) if op.get("op") == "through"]
    names = [name for each in through for name in ([each] if isinstance(each, str) else each)]
    return replace(rule, disputed=True) if any(rules[name].disputed for name in names) else rule


def _only_grants_ours(rule: Rule, pack: Pack, ours: Pack) -> bool:
    """A weapon that is on no datacard, and that one of our rules gives on its own terms."""
    given = {slug(w.name) for w in ours.weapons if any(w.id in each.mentions for each in ours.rules)}
    return rule.kind == "faction" and any(
        w.id in rule.mentions and slug(w.name) in given for w in pack.weapons
    )


def _spelled(weapon: Weapon, spellings: Mapping[str, str]) -> Weapon:
    return replace(weapon, rules=tuple(spellings.get(slug(name), name) for name in weapon.rules))


def _kit(kit: _K, ids: Mapping[str, str], rules: Mapping[str, Rule]) -> _K:
    """A rule of the whole team leaves the card, or it would count twice."""
    named = [new for name in kit.rules if (new := ids.get(name, name))]
    options = [name for name in named if name in rules and rules[name].kind == "option"]
    kept = [name for name in named if name not in rules or rules[name].kind in UNIT_KINDS]
    return replace(kit, rules=tuple(dict.fromkeys(kept + options * (len(options) <= _MOST_OPTIONS))))


def _group(group: Options, ids: Mapping[str, str], rules: Mapping[str, Rule]) -> Options:
    return replace(group, choices=tuple(_kit(choice, ids, rules) for choice in group.choices))


def _card(
    card: Datacard, twin: Datacard | None, ids: Mapping[str, str], rules: Mapping[str, Rule], ours: Pack
) -> Datacard:
    groups = tuple(each if isinstance(each, str) else _group(each, ids, rules) for each in card.options)
    card = replace(_kit(card, ids, rules), options=groups)
    if twin is None:
        return card
    spelled = {slug(word): word for word in twin.keywords}
    keywords = [spelled.get(closest(word, spelled) or "", word) for word in card.keywords]
    # What our datacard says of a choice, such as a mark's keyword, comes with its rule.
    chosen = [c for group in options_of(ours, twin) for c in group.choices if set(c.rules) & set(card.rules)]
    keywords += [*twin.keywords, *(word for choice in chosen for word in choice.keywords)]
    return replace(
        card,
        name=card.name if without_brackets(card.name) != card.name else twin.name,
        rules=tuple(dict.fromkeys((*twin.rules, *card.rules))),
        keywords=tuple(dict.fromkeys(keywords)),
        base=card.base or twin.base,
    )


def _whole(card: Datacard, ours: Pack) -> Datacard:
    """One of ours, with its weapons written out."""
    weapons = {weapon.id: weapon for weapon in ours.weapons}

    def armed(kit: _K) -> _K:
        return replace(kit, weapons=tuple(weapons[w] if isinstance(w, str) else w for w in kit.weapons))

    groups = (replace(g, choices=tuple(map(armed, g.choices))) for g in options_of(ours, card))
    return replace(armed(card), options=tuple(groups))


def _renamed(value: Any, cards: Mapping[str, str], naming: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(each, cards, key == "datacard") for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_renamed(each, cards, naming) for each in value)
    return cards.get(value, value) if naming else value


def _limits(ours: Pack, cards: Mapping[str, str]) -> tuple[Any, ...]:
    def renamed(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(
            cards.get(card, card) + slash + rest for card, slash, rest in (n.partition("/") for n in names)
        )

    return tuple(
        replace(
            limit,
            among=renamed(limit.among),
            weights=dict(zip(renamed(limit.weights), limit.weights.values(), strict=True)),
        )
        for limit in ours.limits
    )
