"""How Old World Builder writes names, and which name elsewhere means the same."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from companion.forces.importers.outfit import without_brackets
from companion.rules.spelling import closest
from companion.rules.words import slug

Words = tuple[str, ...]
_T = TypeVar("_T")
_FILLERS = {"the", "of", "and", "a"}
_SINGULAR = {
    "men$": "man",
    "(?<=l)ves$": "f",
    "ies$": "ie",
    "y$": "ie",
    "(?<=ss|ch|sh)es$": "",
    "(?<!s)s$": "",
}


def shown(name: str) -> str:
    """Without the braces and stars that the builder keeps for itself."""
    return " ".join(re.sub(r"\{[^{}]*\}|\*", "", name).split())


def title_of(name: str) -> str:
    """The name in an id such as "empire-of-man"."""
    return " ".join(word if word in ("of", "and") else word.title() for word in slug(name).split("-"))


def is_renegade(composition: str) -> bool:
    """One of the players' own revisions of an army. The Renegade Crowns are an army like any other."""
    return "renegade" in slug(composition) and "crowns" not in slug(composition)


@lru_cache(maxsize=8192)
def words(name: str) -> Words:
    """Alike for singular and plural: "Repeater Crossbowmen" and "The Repeater Crossbowman"."""
    return tuple(_singular(word) for word in slug(name).split("-") if word and word not in _FILLERS)


@lru_cache(maxsize=8192)
def _singular(word: str) -> str:
    for ending, singular in _SINGULAR.items():
        if (found := re.sub(ending, singular, word)) != word:
            return found
    return {"dwarfen": "dwarf", "bretonnian": "bretonnia", "cathayan": "cathay"}.get(word, word)


def plain(name: str) -> Words:
    return words(without_brackets(name))


class Names(Generic[_T]):
    """Things by name, of which the first under a name counts."""

    def __init__(self, named: Iterable[tuple[str, _T]]) -> None:
        self._spelt: dict[str, _T] = {}
        self._known: dict[Words, tuple[str, _T]] = {}
        for name, thing in named:
            self._spelt.setdefault(slug(name), thing)
            self._known.setdefault(words(name), (name, thing))

    def exact(self, name: str) -> _T | None:
        """As it is spelt before its plural: a Skeleton Chariot is a mount, and Skeleton Chariots a unit."""
        found = self._known.get(words(name))
        return self._spelt.get(slug(name), found[1] if found else None)

    def within(self, name: str, army: Words) -> _T | None:
        """The name with or without words of its army's: "Empire Steam Tank", "Griffon {high elves}"."""
        wanted, ours = set(words(name)), set(army)
        alike = (set(key) for key in self._known if wanted ^ set(key) <= ours and wanted - ours)
        nested = [key for key in alike if key <= wanted or wanted <= key]
        return next((self._known[key][1] for key in self._known if nested == [set(key)]), None)

    def marked(self, name: str, army: Words) -> _T | None:
        """Where armies share a name, the index puts the army's after it: "engineer dwarfs"."""
        wanted = words(name)
        found = (
            key for key in self._longer(wanted) if key != wanted and set(key[len(wanted) :]) <= set(army)
        )
        return next((self._known[key][1] for key in found), None)

    def near(self, name: str) -> tuple[str, _T] | None:
        """With a slip in it, a title or an order after it, or one more word before it."""
        slugs: Mapping[str, Words] = {"-".join(key): key for key in self._known if key}
        if slip := closest("-".join(words(name)), slugs):
            return self._known[slugs[slip]]
        found = list(self._longer(words(name))) or list(self._shorter(words(name)))[:1]
        found = found or sorted(self._ending(words(name)), key=len)[:1]
        return self._known[found[0]] if len(found) == 1 else None

    def _longer(self, wanted: Words) -> Iterator[Words]:
        return (key for key in self._known if wanted and key[: len(wanted)] == wanted)

    def _ending(self, wanted: Words) -> Iterator[Words]:
        return (key for key in self._known if len(wanted) > 1 and key[1:] == wanted)

    def _shorter(self, wanted: Words) -> Iterator[Words]:
        return (wanted[:n] for n in range(min(len(wanted), 8), 1, -1) if wanted[:n] in self._known)
