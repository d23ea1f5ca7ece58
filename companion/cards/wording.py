"""The order and the grouping of rules, which cards, the force sheet and the phone's page have in common."""

import re
from collections.abc import Container, Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.cards.text import dotted
from companion.rules.showing.card import Card
from companion.rules.showing.panel import Tag
from companion.rules.words import tr

# These only order what is printed: a wrong guess moves a text, and never drops or changes it.
_ROLLS = re.compile(
    r"(?i)\b(re-?roll|roll|dice|d[36]\b|saves?\b|ward\b|to (hit|wound)|modifier|characteristic"
    r"|strikes? (first|last)|combat result|extra attack|armour piercing|killing blow|critical)"
    r"|[-+] ?[0-9]|[0-9]\+"
)
_PLAY = re.compile(
    r"(?i)[0-9]|\b(model|unit|operative|rule|phase|turn|test|mov|charg|attack|wound|spell|weapon|may\b|must\b|cannot)"
)
_LIST = 600  # letters; a longer text, such as a lore of spells, is looked up and not glanced at


def rolls_first(tags: Sequence[Tag], standard: Container[str], widespread: Container[str]) -> tuple[Tag, ...]:
    """What decides a roll leads: the unit's own (its magic items), then the army's, then the rulebook's."""

    def place(tag: Tag) -> tuple[bool, bool, bool, bool]:
        own = tag.name not in standard
        return own and len(tag.text) > _LIST, not _ROLLS.search(tag.text), not own, tag.name in widespread

    return tuple(replace(tag, text=flavour_last(tag.text)) for tag in sorted(tags, key=place))


def flavour_last(text: str) -> str:
    """An opening paragraph of story goes behind the rule that it introduces."""
    story, _, rule = text.partition("\n")
    told = (
        len(story) > 60 and story.rstrip().endswith(".") and not (_PLAY.search(story) or _ROLLS.search(story))
    )
    return f"{rule.strip()}\n{story}" if told and _ROLLS.search(rule) else text


def terms(card: Card) -> str:
    """What a ploy or the like costs, and who may use it."""
    costs = [f"{stat.value} {stat.label}" for line in card.profiles for stat in line.stats]
    return ", ".join([*costs, *(keyword.title() for keyword in card.keywords)])


class Family(Struct, frozen=True):
    """Rules that belong under one heading."""

    heading: str
    cards: tuple[Card, ...]
    places: tuple[int, ...]  # among the rules that it was made from
    named: bool = False  # the heading says who may use them

    def card(self, cards: Sequence[Card], subtitle: str = "") -> Card:
        """Some of them together. A limit that they all have is said once."""
        first = cards[0]
        notes = first.notes if all(card.notes == first.notes for card in cards) else ()
        rules = tuple(
            replace(card, notes=() if notes else card.notes, keywords=() if self.named else card.keywords)
            for card in cards
        )
        reminders = tuple(dict.fromkeys(tag for card in cards for tag in card.reminders))
        return Card(
            self.heading,
            subtitle,
            first.accent,
            reminders=reminders,
            notes=notes,
            footer=first.footer,
            rules=rules,
        )


def families(rules: Sequence[tuple[str, Card]]) -> list[Family]:
    """From each rule's kind and card. A kind is divided by who may use it, if each of them has several."""
    kinds: dict[str, dict[tuple[str, ...], list[int]]] = {}
    for index, (kind, card) in enumerate(rules):
        kinds.setdefault(kind, {}).setdefault(card.keywords, []).append(index)
    found = []
    for kind, users in kinds.items():
        if not all(len(places) > 2 for places in users.values()):
            users = {(): sorted(index for places in users.values() for index in places)}
        for who, places in users.items():
            heading = dotted(_heading(kind), ", ".join(who).title())
            found.append(Family(heading, tuple(rules[n][1] for n in places), tuple(places), bool(who)))
    return found


def kind_name(kind: str) -> str:
    return kind.replace("-", " ").capitalize()


def _heading(kind: str) -> str:
    return {
        "Strategy ploy": tr("Strategy ploys"),
        "Firefight ploy": tr("Firefight ploys"),
        "Ploy": tr("Ploys"),
        "Technique": tr("Techniques"),
        "Faction": tr("Faction rules"),
        "Option": tr("Faction rule options"),
        "Ability": tr("Rules"),
        "Action": tr("Actions"),
        "Equipment": tr("Equipment"),
        "Supply": tr("From equipment"),
    }.get(kind, kind)
