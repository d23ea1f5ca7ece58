"""A stat as people type it, as the dice read it, and why some cannot be played as they stand."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from companion.rules.words import later, listed, slug, tr


class Figure(Struct, frozen=True):
    also: str  # other labels for it, as slugs
    pattern: str  # of its value, without spaces; each group is a number from `least` to `most`
    like: str
    least: int = 0
    most: int = 10
    clean: str = ""  # the numbers as a card prints them; empty to leave the value as it was typed


_N = "([0-9]{1,6})"
_INCHES = rf"{_N}(?:\"|''|in|inch|inches)?"
_SCORE = rf"{_N}\+?"
_DICE = re.compile(r"(?i)(?:[1-9][0-9]?)?d[36](?:\+[0-9]{1,2})?")
_STEP = re.compile(r"\(?[-+][0-9]{1,2}\)?")
_NONE = ("-", "—", "n/a")
_MARKS = str.maketrans({"“": '"', "”": '"', "″": '"', "−": "-", "–": "-", "’": "'"})
_WHOLE = later("a whole number from {least} to {most}")
_ROLL = later("a score from {least}+ to {most}+")


def _whole(also: str, least: int = 0, most: int = 10) -> Figure:
    return Figure(also, _N, _WHOLE, least, most, "{}")


_ANY_RANGE = Figure("r range rng", ".*", "")
# By printed label. The limits are those that the dice keep to.
_OF_A_MODEL = {
    "APL": _whole("ap action-points action-point-limit", 0, 9),
    "Move": Figure("m mv movement", _INCHES, later("inches from {least} to {most}"), 0, 99, '{}"'),
    "Save": Figure("sv", _SCORE, _ROLL, 2, 6, "{}+"),
    "Wounds": _whole("w wound", 1, 999),
    "M": Figure("mv move movement", _INCHES, later("inches from {least} to {most}"), 0, 99, "{}"),
    "WS": _whole("weapon-skill"),
    "BS": _whole("ballistic-skill"),
    "S": _whole("str strength"),
    "T": _whole("toughness"),
    "W": _whole("wounds wound", 0, 99),
    "I": _whole("init initiative"),
    "A": _whole("atk att attacks attack", 0, 99),
    "Ld": _whole("l leadership", 0, 12),
    "Sv": Figure("save armour-save armor-save", _SCORE, _ROLL, 1, 6, "{}+"),
}
_OF_A_WEAPON = {
    "Atk": _whole("a att atks attacks attack", 1, 20),
    "Hit": Figure("bs ws bs-ws ws-bs to-hit", _SCORE, _ROLL, 2, 6, "{}+"),
    "Dmg": Figure(
        "d dam damage",
        rf"{_N}[-/,\\|]{_N}",
        later("normal and critical damage, such as 3/4, up to {most}"),
        0,
        99,
        "{}/{}",
    ),
    "R": _ANY_RANGE,
    "Range": _ANY_RANGE,
    "S": Figure(
        "str strength",
        rf"(?:s|user|asuser)|(?:s|user|asuser)?[-+]{_N}|(?:asuser)\([-+]{_N}\)|{_N}(?:\({_N}\))?",
        later("a Strength up to {most}, or S or S+1 for the user's"),
    ),
    "AP": Figure(
        "armour-piercing armor-piercing",
        rf"(?:-?{_N}|-)?(?:\((?:-?{_N}|-)\))?",
        later("a modifier such as -1, up to {most}"),
        0,
        9,
    ),
}
# A card with a dash for one of these would be played with a figure that it does not show.
_NEEDED = ("APL", "Save", "Wounds", "Atk", "Hit")


class Columns(Struct, frozen=True):
    """One game's stats, of a model or of a weapon."""

    labels: Sequence[str]
    weapon: bool = False
    rolled: Sequence[str] = ()  # those that may be dice
    optional: Sequence[str] = ()  # further labels that the game reads

    @property
    def _figures(self) -> Mapping[str, Figure]:
        return _OF_A_WEAPON if self.weapon else _OF_A_MODEL

    def spellings(self) -> dict[str, str]:
        """The printed label for each slug that means one."""
        labels = (*self.labels, *self.optional)
        known = [label for label in labels if label in self._figures]
        others = {word: label for label in known for word in self._figures[label].also.split()}
        return others | {slug(label): label for label in labels}

    def respelled(self, label: str, value: str, step: bool = False) -> tuple[str, str]:
        """As a card prints them. What is not understood stays as it is. A `step` may be "+1"."""
        label, value = self.spellings().get(slug(label), label), value.translate(_MARKS).strip()
        if step and _STEP.fullmatch(value.replace(" ", "").removesuffix('"')):
            return label, value.replace(" ", "").removesuffix('"')
        figure = self._figures.get(label)
        if figure and figure.clean and (numbers := _numbers(figure, value)):
            return label, figure.clean.format(*numbers)
        return label, value

    def faults(self, stats: Mapping[str, str], step: bool = False) -> Iterator[tuple[str, str]]:
        """Each label that the dice would not read as it stands, with a sentence that says why."""
        for label, value in stats.items():
            if label not in self.labels and label not in self.optional:
                yield label, self._unknown(label)
            elif not self.weapon and re.fullmatch(r"[0-9]{1,2} ?\(.{1,4}\)", value):
                text = tr("{label} is “{value}”, but only the first figure counts. Give one number.")
                yield label, text.format(label=label, value=value)
            elif label not in self._figures:
                continue  # a further game's own stat, of which nothing is known here
            elif not _playable(self._figures[label], label, value, step, label in self.rolled):
                figure = self._figures[label]
                like = tr(figure.like, least=figure.least, most=figure.most)
                yield label, tr("{label} is {like}, not “{value}”.", label=label, like=like, value=value[:30])

    def missing(self, given: Iterable[str]) -> str:
        """A sentence, unless nothing is. A weapon whose game gives it no dice of its own needs no stats."""
        given = set(given)
        lacking = [each for each in self.labels if each not in given]
        if not lacking or (self.weapon and "Atk" not in self.labels):
            return ""
        return tr("It has no {labels}.", labels=listed(lacking))

    def _unknown(self, label: str) -> str:
        from difflib import get_close_matches

        spellings = self.spellings()
        text = tr("“{label}” is none of {labels}.", label=label[:30], labels=listed(self.labels))
        near = get_close_matches(slug(label), spellings, 1)
        return " ".join((text, *(tr("Did you mean “{key}”?", key=spellings[each]) for each in near)))


def _numbers(figure: Figure, value: str) -> list[int] | None:
    plain = re.sub(r"(?<![0-9])\s|\s(?![0-9])", "", value.translate(_MARKS).lower())
    found = re.fullmatch(figure.pattern, plain, re.DOTALL)
    return [int(each) for each in found.groups() if each] if found else None


@lru_cache(maxsize=1024)
def _playable(figure: Figure, label: str, value: str, step: bool, rolled: bool) -> bool:
    if value.translate(_MARKS).lower() in _NONE or not value:
        return label not in _NEEDED and (bool(value) or label != "Dmg")
    if (step and _STEP.fullmatch(value)) or (rolled and _DICE.fullmatch(value)):
        return True
    numbers = _numbers(figure, value)
    # The dice split damage at its stroke, and only a typed pack has had its "3-4" respelled.
    stroke = label != "Dmg" or "/" in value
    return numbers is not None and stroke and all(figure.least <= n <= figure.most for n in numbers)
