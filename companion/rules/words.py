"""Text for players: translation, and names compared the way people spell them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

_catalogue: dict[str, str] = {}


def use_catalogue(catalogue: Mapping[str, str]) -> None:
    _catalogue.clear()
    _catalogue.update(catalogue)


def tr(text: str, /, **values: object) -> str:
    """Translate a literal, then fill in its {fields}. The values are never read as a template."""
    text = _catalogue.get(text, text)
    return text.format(**values) if values else text


def later(text: str) -> str:
    """Marks a literal in a constant for translators. It goes through `tr` when it is shown."""
    return text


def plural(count: int, one: str, many: str, /, **values: object) -> str:
    """plural(2, "{n} hit", "{n} hits")"""
    return tr(one if count == 1 else many, n=count, **values)


def listed(items: Iterable[str]) -> str:
    """A, B and C."""
    *first, last = list(items) or [""]
    return tr("{first} and {last}", first=", ".join(first), last=last) if first else last


@lru_cache(maxsize=8192)
def slug(name: str) -> str:
    """A name without case, accents or punctuation: "Éclat d’Or" gives "eclat-dor"."""
    letters = unicodedata.normalize("NFKD", re.sub("['’‘`´]", "", name)).casefold()
    return "-".join(re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c))))


@lru_cache(maxsize=1024)
def number_in(text: str) -> int | None:
    """The figure in a printed stat such as 3+, 7" or -1. A dash has none."""
    found = re.search(r"[-−–]?[0-9]{1,6}", text)
    return int(re.sub("[−–]", "-", found[0])) if found else None
