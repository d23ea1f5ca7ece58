"""What a unit's names say of it, settled once on the way in: from an import, a typed pack or an old save."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar, get_args

from msgspec.structs import replace

from companion.rules.building.force import Command, Post, Profile, Save
from companion.rules.building.pack import Kit, Options, Pack
from companion.rules.games import GAMES, game
from companion.rules.ranked.book import GEAR, Book, amount, gear_id
from companion.rules.words import slug

_K = TypeVar("_K", bound=Kit)

_POSTS: dict[Post, str] = {
    "character": r"characters?|lords?|hero(es)?|named-characters?",
    "general": r"(the-|army-)?general",
    "battle-standard": r"(army-)?battle-standard(-bearer)?|bsb",
}
_COMMAND: dict[Command, str] = {
    "champion": "champion",
    "standard": "standard(-bearer)?",
    "musician": "musician",
}
_WITHIN = {
    "light-armour": r"light-armou?r",
    "heavy-armour": r"heavy-armou?r",
    "full-plate": r"full-plate|plate-armou?r",
    "shield": r"shields?",
    "barding": r"barding|barded",
    "thick-skinned": r"cold-ones?",
}
# Words that only stand for a field. "Lords" is also a heading that a list's limits count.
SPENT = re.compile("|".join(("character|wizard", *list(_POSTS.values())[1:], *_COMMAND.values())))
_TELLING = re.compile("|".join(("wizard", *_POSTS.values(), *_COMMAND.values())))
TRAITS = {"type": "troop_type", "armour": "armour", "wizard": "wizard"}


def book_of(game_id: str) -> Book | None:
    """None for a game that has no ranks."""
    book = getattr(game(game_id), "book", None) if game_id in GAMES else None
    return book if isinstance(book, Book) else None


def typed(book: Book, kit: _K, names: Mapping[str, str] | None = None) -> _K:
    """With the fields that its traits, keywords, gear and rules stand for. `names` are its rules', by id."""
    rules = ((names or {}).get(rule, rule) for rule in kit.rules)
    labels = set(map(slug, (*kit.gear, *kit.keywords, *rules)))
    labels = set(filter(_TELLING.fullmatch, labels))
    if not (labels or kit.traits or kit.gear or kit.profiles):
        return kit
    stated = kit.traits.get("type", "")
    posts = [*kit.posts, *(post for post, pattern in _POSTS.items() if _among(pattern, labels))]
    if "character" in stated.lower():
        posts.append("character")
    command = [*kit.command, *(role for role, pattern in _COMMAND.items() if _among(pattern, labels))]
    kind = book.troop_type(stated)
    return replace(
        kit,
        profiles=tuple(_part(book, profile) for profile in kit.profiles),
        gear=_gear(item for item in kit.gear if not SPENT.fullmatch(slug(item))),
        keywords=tuple(word for word in kit.keywords if not SPENT.fullmatch(slug(word))),
        traits={name: value for name, value in kit.traits.items() if name not in TRAITS},
        troop_type=kind.name if kind else kit.troop_type or stated,
        posts=tuple(dict.fromkeys(posts)),
        command=tuple(dict.fromkeys(command)),
        wizard=amount(kit.traits.get("wizard", ""), kit.wizard or int("wizard" in labels)).typical,
        armour=as_save(kit.traits.get("armour", "")) or kit.armour,
    )


def typed_pack(pack: Pack) -> Pack:
    if (book := book_of(pack.game)) is None:
        return pack
    names = {rule.id: rule.counts_as or rule.name for rule in pack.rules}

    def group(options: Options) -> Options:
        return replace(options, choices=tuple(typed(book, choice, names) for choice in options.choices))

    cards = (
        replace(
            typed(book, card, names),
            options=tuple(o if isinstance(o, str) else group(o) for o in card.options),
        )
        for card in pack.datacards
    )
    return replace(pack, datacards=tuple(cards), options=tuple(map(group, pack.options)))


def as_save(text: str) -> Save:
    """ "4" and "4+" alike. None for anything else."""
    return next((save for save in get_args(Save) if save == f"{text.strip().removesuffix('+')}+"), "")


def _among(pattern: str, labels: Iterable[str]) -> bool:
    return any(re.fullmatch(pattern, label) for label in labels)


def _within(name: str) -> list[str]:
    return [GEAR[item] for item, pattern in _WITHIN.items() if re.search(rf"\b({pattern})\b", slug(name))]


def _gear(items: Iterable[str]) -> tuple[str, ...]:
    """ "Heavy armour and shield" is two things."""
    return tuple(
        dict.fromkeys(each for item in items for each in (not gear_id(item) and _within(item)) or [item])
    )


def _part(book: Book, profile: Profile) -> Profile:
    """A steed's name may tell of its barding or its hide."""
    worn = [item for item in _within(profile.name) if gear_id(item) in book.steed_gear]
    if profile.role != "mount" or not worn:
        return profile
    return replace(profile, gear=tuple(dict.fromkeys((*profile.gear, *worn))))
