"""Text for players: translation, and names compared the way people spell them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from gettext import NullTranslations
from string import Formatter

_catalogue: NullTranslations | None = None


def use_catalogue(catalogue: NullTranslations | None) -> None:
    global _catalogue
    _catalogue = catalogue


def tr(text: str, /, **values: object) -> str:
    """Translate a literal, then fill in its {fields}. The values are never read as a template."""
    if _catalogue and text:
        text = _checked(_catalogue.gettext(text), text)
    return text.format(**values) if values else text


def later(text: str) -> str:
    """Marks a literal in a constant for translators. It goes through `tr` when it is shown."""
    return text


def plural(count: int, one: str, many: str, /, **values: object) -> str:
    """plural(2, "{n} hit", "{n} hits")"""
    text = one if count == 1 else many
    if _catalogue:
        text = _checked(_catalogue.ngettext(one, many, count), text, counted=True)
    return text.format(n=count, **values)


@lru_cache(maxsize=4096)
def _checked(translated: str, english: str, counted: bool = False) -> str:
    """English where the {fields} differ, so that a slip breaks no screen. A plural may do without {n}."""
    try:
        ours, theirs = (
            {part[1:] for part in Formatter().parse(t) if part[1] is not None} for t in (english, translated)
        )
    except ValueError:
        return english
    return (
        translated if translated and ours ^ theirs <= ({("n", "", None)} if counted else set()) else english
    )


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
