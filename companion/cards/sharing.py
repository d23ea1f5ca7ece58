"""Rules that share a card: short ones of one kind, and those that several units have."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import ceil

from msgspec.structs import replace

from companion.cards.deck import Deck, Item
from companion.cards.layout import fits_easily, paper_faces
from companion.cards.text import dotted
from companion.cards.wording import Family, families
from companion.rules.showing.card import Card
from companion.rules.showing.panel import Tag
from companion.rules.words import tr

Shared = tuple[tuple[str, ...], Card]  # the keys of its items, and the card


def shared_cards(chosen: Sequence[Item], size: tuple[float, float], two_sided: bool) -> Iterator[Shared]:
    """Every card that the items make, in their order."""
    for _, units in groupby((item for item in chosen if item.part == "datacards"), lambda item: item.deck):
        yield from _datacards(list(units), size, two_sided)
    rules: dict[Deck, list[Item]] = {}
    for item in (item for item in chosen if item.part == "rules"):
        rules.setdefault(item.deck, []).append(item)
    for deck, members in rules.items():
        about = dotted(deck.force.source.name, deck.mark)
        for family in families([(item.kind, item.card) for item in members if item.card]):
            keys = iter([members[index].key for index in family.places])
            for card in _packed(family, about, size):
                yield tuple(next(keys) for _ in card.rules or [card]), card


def _datacards(units: Sequence[Item], size: tuple[float, float], two_sided: bool) -> Iterator[Shared]:
    """Where it saves cards, rules that several of these units have are named, and printed once at the end."""
    cards = {item.key: item.card for item in units if item.card}
    holders = Counter(tag for card in cards.values() for tag in card.abilities if tag.name in card.widespread)
    # A name that two units mean different things by cannot be looked up.
    meanings = Counter(tag.name for tag in holders)
    widespread = {tag for tag, count in holders.items() if tag.text and count > 1 and meanings[tag.name] == 1}
    title = tr("Shared rules")

    def leaves(card: Card) -> int:
        return ceil(len(paper_faces(card, *size, two_sided)) / (1 + two_sided))

    def relieved(card: Card) -> Card | None:
        """Without those rules, if it is a card shorter then."""
        names = ", ".join(tag.name for tag in card.abilities if tag in widespread)
        if not names or leaves(card) == 1:
            return None
        where = tr("On the “{card}” card: {rules}.", card=title, rules=names)
        rest = tuple(tag for tag in card.abilities if tag not in widespread)
        shorter = replace(card, abilities=rest, notes=(*card.notes, where))
        return shorter if leaves(shorter) < leaves(card) else None

    moved: dict[Tag, None] = {}
    for key, card in cards.items():
        shorter = relieved(card)
        # The shared card is a card too, so it takes two units to gain by it.
        if shorter and (moved or any(relieved(other) for each, other in cards.items() if each != key)):
            moved |= dict.fromkeys(tag for tag in card.abilities if tag in widespread)
            card = shorter
        yield (key,), card
    if moved:
        deck = units[0].deck
        yield (), Card(title, dotted(deck.force.name, deck.mark), deck.force.accent, abilities=tuple(moved))


@lru_cache(maxsize=64)
def _packed(family: Family, about: str, size: tuple[float, float]) -> list[Card]:
    """As few cards as will do, filled about evenly."""

    def fits(cards: Sequence[Card]) -> bool:
        return len(cards) == 1 or fits_easily(family.card(cards, about), *size)

    def filled(most: int) -> list[list[Card]]:
        hands: list[list[Card]] = []
        for card in family.cards:
            if hands and len(hands[-1]) < most and fits([*hands[-1], card]):
                hands[-1].append(card)
            else:
                hands.append([card])
        return hands

    count = len(family.cards)
    fewest = [list(family.cards)] if count < 9 and fits(family.cards) else filled(count)
    hands = min(filled(ceil(count / len(fewest))), fewest, key=len) if len(fewest) > 1 else fewest
    return [family.card(hand, about) if len(hand) > 1 else hand[0] for hand in hands]
