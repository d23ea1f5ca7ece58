"""One Kill Team from its catalogue and from KTDash, with no rule lost that either has."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from companion.forces.importers.outfit import new_id, without_brackets
from companion.forces.importers.shipped import shipped
from companion.rules.building.force import Rule
from companion.rules.building.pack import Datacard, Pack
from companion.rules.spelling import closest
from companion.rules.words import slug

KTDASH = "KTDash"  # the version of a pack that came from there alone
EXTRAS = "from_ktdash"  # in a pack's data: the ids of the rules that only KTDash has
_AN_OPERATIVES = ("ability", "action")
_ALIKE = 0.6  # the share of their words that two wordings of one rule have in common


def with_extras(pack: Pack, other: Pack) -> Pack:
    """A catalogue's team with the rules, archetypes and bases that `other` has from KTDash."""
    earlier = pack.data.get(EXTRAS, ())
    rules = {rule.id: _worded(rule, other) for rule in pack.rules if rule.id not in earlier}
    own = list(rules.values())
    weapons = {weapon.id: weapon for weapon in pack.weapons}
    cards = {slug(card.name): card for card in other.datacards}
    twins = {card.id: _twin(card, cards) for card in pack.datacards}
    carried = {each for twin in twins.values() if twin for each in twin.rules}
    added: dict[str, str] = {}
    for rule in _offered(other):
        if (rule.kind not in _AN_OPERATIVES or rule.id in carried) and not _among(rule, own):
            added[rule.id] = rule_id = new_id(rule.id, rules)
            rules[rule_id] = replace(rule, id=rule_id)
            for granted in (each for each in other.weapons if each.id in rule.mentions):
                weapons.setdefault(granted.id, granted)

    def joined(card: Datacard) -> Datacard:
        twin = twins[card.id] or card
        gained = (added[each] for each in twin.rules if each in added and twin is not card)
        kept = (each for each in card.rules if each not in earlier)
        return replace(card, base=card.base or twin.base, rules=(*kept, *gained))

    archetypes = {key: value for key, value in other.data.items() if key == "archetypes"}
    return replace(
        pack,
        datacards=tuple(map(joined, pack.datacards)),
        rules=tuple(rules.values()),
        weapons=tuple(weapons.values()),
        data=archetypes | pack.data | {EXTRAS: list(added.values())},
    )


def _offered(other: Pack) -> list[Rule]:
    """A team that we ship has its faction's rules from our own pack already."""
    whole = other.version == KTDASH and not shipped(other.game, other.name)
    extras = other.data.get(EXTRAS, ())
    return [rule for rule in other.rules if rule.id in extras or (whole and rule.kind != "weapon")]


def _twin(card: Datacard, cards: dict[str, Datacard]) -> Datacard | None:
    ending = [name for name in cards if name.endswith(f"-{slug(card.name)}")]
    return cards.get(closest(card.name, cards) or (ending[0] if len(ending) == 1 else ""))


def _among(rule: Rule, own: Iterable[Rule]) -> bool:
    """By its name or, since the two sources name some rules differently, by its wording."""
    if rule.kind.endswith("ploy") or rule.kind == "equipment":
        return bool(closest(rule.name, {slug(each.name) for each in own if each.kind not in _AN_OPERATIVES}))
    if closest(without_brackets(rule.name), {slug(without_brackets(each.name)) for each in own}):
        return True
    words = _words(rule.text)
    return any(len(words & theirs) > _ALIKE * len(words | theirs) for theirs in (_words(r.text) for r in own))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _worded(rule: Rule, other: Pack) -> Rule:
    """A catalogue may give a weapon's figures alone, without the terms on which it is used."""
    if rule.text and not rule.text.startswith("Atk "):
        return rule
    same = (each.text for each in other.rules if slug(each.name) == slug(rule.name))
    text = next(same, "")
    return replace(rule, text=text if rule.text in text else f"{text}\n{rule.text}".strip())
