"""The universal weapon rules, read the way cards and community data spell them."""

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

from companion.rules.spelling import closest
from companion.rules.words import tr


class WeaponRule(Struct, frozen=True):
    id: str
    x: int = 0
    reach: int = 0  # the inches in front of Devastating
    only: str = ""  # the move that Heavy allows

    @property
    def name(self) -> str:
        return self.written(str(self.x))

    def written(self, x: str) -> str:
        name = _NAMES[self.id].format(x=x)
        if self.only:
            return f"{name} ({self.only.title()} only)"
        return f'{self.reach}" {name}' if self.reach else name

    @property
    def text(self) -> str:
        return self.explained(str(self.x))

    def explained(self, x: str) -> str:
        if self.only:
            return tr("No move but {move} in the same activation.", move=self.only.title())
        text = _texts()[self.id].format(x=x)
        if self.reach:
            text += " " + tr('Everyone the target can see within {n}" takes it too.', n=self.reach)
        return text


_NAMES = {
    "accurate": "Accurate {x}",
    "balanced": "Balanced",
    "blast": 'Blast {x}"',
    "brutal": "Brutal",
    "ceaseless": "Ceaseless",
    "devastating": "Devastating {x}",
    "heavy": "Heavy",
    "hot": "Hot",
    "lethal": "Lethal {x}+",
    "limited": "Limited {x}",
    "piercing": "Piercing {x}",
    "piercing-crits": "Piercing Crits {x}",
    "psychic": "Psychic",
    "punishing": "Punishing",
    "range": 'Range {x}"',
    "relentless": "Relentless",
    "rending": "Rending",
    "saturate": "Saturate",
    "seek": "Seek",
    "seek-light": "Seek Light",
    "severe": "Severe",
    "shock": "Shock",
    "silent": "Silent",
    "stun": "Stun",
    "torrent": 'Torrent {x}"',
}
UNIVERSAL = tuple(_NAMES)

_SHORT = {
    "accurate": "acc",
    "balanced": "bal",
    "brutal": "brut",
    "ceaseless": "ceas",
    "devastating": "dev",
    "heavy": "hvy haevy",
    "limited": "lim ltd",
    "piercing": "prc pcr pierce",
    "piercing-crits": "prccrit prccrits pcrcrit pcrcrits piercingcriticals piercingcritical",
    "punishing": "pun",
    "range": "rng rnage",
    "relentless": "rel",
    "rending": "rnd rend",
    "saturate": "sat",
    "seek-light": "seeklt",
    "severe": "sev",
    "silent": "sil",
    "torrent": "tor",
}
_SPELLINGS = {rule.replace("-", ""): rule for rule in _NAMES} | {
    short: rule for rule, shorts in _SHORT.items() for short in shorts.split()
}
_LONGEST = 60
_BOUNDS = {"lethal": (2, 6), "piercing": (1, 9), "piercing-crits": (1, 9), "accurate": (1, 20)}


def _texts() -> dict[str, str]:
    return {
        "accurate": tr("Keep up to {x} of the dice as hits without rolling them."),
        "balanced": tr("Re-roll one die."),
        "blast": tr('Also shoots everyone the target can see within {x}", friend or foe.'),
        "brutal": tr("Only criticals can block it."),
        "ceaseless": tr("Pick a number and re-roll any dice that show it."),
        "devastating": tr("Each critical deals {x} extra damage that cannot be saved."),
        "heavy": tr("No move in the same activation."),
        "hot": tr("Afterwards roll a die: below its Hit, the shooter takes double that roll."),
        "lethal": tr("Hits of {x} or more are critical."),
        "limited": tr("Uses in a battle: {x}."),
        "piercing": tr("Defence dice: {x} fewer."),
        "piercing-crits": tr("With a critical, defence dice: {x} fewer."),
        "psychic": tr("Does nothing itself, but some enemy rules stop it."),
        "punishing": tr("With a critical, one miss turns into a hit."),
        "range": tr('The target must be within {x}".'),
        "relentless": tr("Re-roll any dice."),
        "rending": tr("With a critical, one hit turns critical."),
        "saturate": tr("No cover save."),
        "seek": tr("Cover cannot hide a concealed target, but still gives its save."),
        "seek-light": tr("Light cover cannot hide a concealed target, but still gives its save."),
        "severe": tr("With no critical, one hit turns critical."),
        "shock": tr("Its first critical strike also removes an enemy hit, or failing that a critical."),
        "silent": tr("Can shoot on a Conceal order."),
        "stun": tr("With a critical, the target has 1 APL less from now until its next activation ends."),
        "torrent": tr('May also shoot other valid targets within {x}" of the first.'),
    }


@lru_cache(maxsize=2048)
def read_rules(printed: str) -> tuple[WeaponRule, ...]:
    """What one printed entry means: nothing if it is not universal, and two rules if a comma is missing."""
    text = " ".join(unicodedata.normalize("NFKC", printed).casefold().split())
    if len(text) > _LONGEST:
        return ()
    if rule := _one_rule(text):
        return (rule,)
    for gap in reversed(list(re.finditer(" ", text))):
        if (first := _one_rule(text[: gap.start()])) and (rest := read_rules(text[gap.end() :])):
            return (first, *rest)
    return ()


def split_rules(line: str) -> tuple[str, ...]:
    """A card's line of rules: the universal ones under their proper names, the others as they stand."""
    names: list[str] = []
    for entry in (entry.strip() for entry in re.split("[,;]", line)):
        if any(letter.isalnum() for letter in entry):
            names += [rule.name for rule in read_rules(entry)] or [entry]
    return tuple(names)


@lru_cache(maxsize=2048)
def number_fault(printed: str) -> str:
    """A sentence, if it is a universal rule but for its number."""
    letters = re.sub(r"\b[0-9]*d(?=[0-9])|[\W\d_]", "", printed[:_LONGEST].casefold())
    rule = _SPELLINGS.get(closest(letters, _SPELLINGS) or "")
    if rule is None or "{x}" not in _NAMES[rule] or read_rules(printed):
        return ""
    least, most = _BOUNDS.get(rule, (0, 99))
    text = tr("“{name}” needs a whole number from {least} to {most}, as in {like}.")
    return text.format(
        name=printed[:_LONGEST], least=least, most=most, like=_NAMES[rule].format(x=max(least, 1))
    )


def _one_rule(text: str) -> WeaponRule | None:
    parts = re.fullmatch(r"\W*([0-9]{0,2})([^0-9]+)([0-9]{0,2})\W*(?:in|inch|inches)?\W*", text)
    if not parts or re.search(r"\bd[0-9]", text):
        return None
    reach, letters, x = parts[1], re.sub(r"[\W_]", "", parts[2]), parts[3]
    if (heavy := re.fullmatch(r"(?:heavy|hvy)(dash|rep[a-z]{0,8}?)(?:only)?", letters)) and not (reach or x):
        return WeaponRule("heavy", only="dash" if heavy[1] == "dash" else "reposition")
    rule = _SPELLINGS.get(letters) or _SPELLINGS.get(closest(letters, _SPELLINGS) or "")
    if rule == "limited":
        x = x or "1"
    if rule is None or bool(x) != ("{x}" in _NAMES[rule]) or (reach and rule != "devastating"):
        return None
    least, most = _BOUNDS.get(rule, (0, 99))
    if x and not least <= int(x) <= most:
        return None
    return WeaponRule(rule, int(x or 0), int(reach or 0))
