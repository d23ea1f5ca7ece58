"""Short rules share a card: those of one kind, and of one sort of model where each sort has several."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import ceil

from companion.cards.deck import Item
from companion.cards.layout import fits_easily
from companion.cards.text import dotted
from companion.cards.wording import Family, families
from companion.rules.showing.card import Card

Shared = tuple[tuple[str, ...], Card]  # the keys of its items, and the card


def shared_cards(chosen: Iterable[Item], size: tuple[float, float]) -> Iterator[Shared]:
    """Every card that the items make, in their order."""
    rules: dict[int, list[Item]] = {}
    for item in chosen:
        if item.card and item.part == "rules":
            rules.setdefault(id(item.deck), []).append(item)
        elif item.card:
            yield (item.key,), item.card
    for members in rules.values():
        deck = members[0].deck
        about = dotted(deck.force.source.name, deck.mark)
        for family in families([(item.kind, item.card) for item in members if item.card]):
            keys = iter([members[index].key for index in family.places])
            for card in _packed(family, about, size):
                yield tuple(next(keys) for _ in card.rules or [card]), card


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
