"""A unit as the rules read it. Imports are untidy, so nothing here insists on a stat or a spelling."""

from collections.abc import Collection, Iterable
from contextlib import suppress

import msgspec

from companion.rules.building.force import Rule, Unit
from companion.rules.mordheim import stored
from companion.rules.mordheim.arms import Arm, Guard, Hands, holdings, read_arm, unarmed
from companion.rules.mordheim.effects import Ability
from companion.rules.mordheim.glossary import rule_id
from companion.rules.playing.derived import Derived, printed
from companion.rules.playing.table import Effect
from companion.rules.spelling import closest
from companion.rules.words import number_in, slug, tr

NO_SAVE = 7
ARMOUR = {
    "light-armour": 6,
    "toughened-leathers": 6,
    "heavy-armour": 5,
    "ithilmar-armour": 5,
    "gromril-armour": 4,
}
_GEAR = (*ARMOUR, "shield", "buckler", "helmet")
_GUARDS: tuple[Guard, ...] = ("shield", "buckler")
# An ordinary man stands in for a stat that is missing.
_ASSUMED = {"M": 4, "WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}


def gear_id(name: str) -> str:
    return closest(name.lower().replace("armor", "armour"), _GEAR) or ""


class Warrior:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.stats = {slug(label): number_in(value) for label, value in unit.stats.items()}
        self.keywords = {slug(word) for word in unit.keywords}
        self.gear = {gear_id(name) for name in unit.gear}
        self.rules = {rule_id(rule.counts_as or rule.name) for rule in unit.rules} - {""}
        self.abilities = [(rule.name, ability) for rule in unit.rules if (ability := ability_of(rule))]
        self.arms = [read_arm(weapon, unit.glossary) for weapon in unit.weapons]
        self.leader = "leader" in self.rules or "leader" in self.keywords
        self.hero = self.leader or bool(self.keywords & {"hero", "heroes"})
        self.helmet = "helmet" in self.gear or "avoid-stun" in self.rules
        self.hates = tuple(word for _, ability in self.abilities for word in ability.hates)
        self.hands = self._hands()

    def _hands(self) -> list[Hands]:
        one_handed = any(ability.one_handed for _, ability in self.abilities)
        beast = not self.hero and (
            "large" in self.rules
            or self.stats.get("bs") == 0
            or (self.stats.get("a") or 1) > 1
            or bool(self.keywords & {"animal", "animals"})
        )
        return holdings(self.arms, [g for g in _GUARDS if g in self.gear], one_handed) or unarmed(beast)

    @property
    def missiles(self) -> list[Arm]:
        return list({arm.id: arm for arm in self.arms if arm.ranged}.values())

    @property
    def armour(self) -> int:
        """The save of what he wears, without a shield."""
        stated = self.stats.get("sv") or number_in(self.unit.traits.get(stored.SAVE, "")) or NO_SAVE
        return min(stated, *(ARMOUR.get(item, NO_SAVE) for item in (*self.gear, "")))

    def armour_save(self, shield: bool, effects: Iterable[Effect] = (), moment: str = "") -> Derived:
        """Before the blow's Strength."""
        save = printed(self.armour - shield)
        for name, ability in self.active([moment]):
            save = save.plus(-ability.save, name)
        return save.under(effects, "Save")

    @property
    def fearless(self) -> bool:
        return bool(self.rules & {"fear", "immune-to-fear"})

    def active(self, moments: Collection[str] = (), arm: Arm | None = None) -> list[tuple[str, Ability]]:
        """The abilities that hold at these moments with this weapon, his own and the weapon's, by name."""
        named = {slug(name) for name in arm.printed} if arm else set()
        own = [(r.name, a) for r in self.unit.glossary if slug(r.name) in named and (a := ability_of(r))]
        return [
            (name, ability)
            for name, ability in (*self.abilities, *own)
            if (ability.when == "always" or ability.when in moments)
            and (not ability.weapon or (arm is not None and slug(ability.weapon) in arm.id))
        ]

    def stat(
        self,
        label: str,
        effects: Iterable[Effect] = (),
        moments: Collection[str] = (),
        arm: Arm | None = None,
    ) -> Derived:
        given = self.stats.get(label.lower())
        assumed = _ASSUMED[label]
        number = Derived(assumed, assumed, (tr("assumed"),)) if given is None else printed(given)
        for name, ability in self.active(moments, arm):
            number = number.plus(next((n for key, n in ability.stats.items() if key == label), 0), name)
        if label == "M" and {"heavy-armour", "shield"} <= self.gear and "used-to-armour" not in self.rules:
            number = number.plus(-1, tr("heavy armour and shield"))
        return number.under(effects, label).within(int(label == "W"), 99 if label in ("W", "A", "M") else 10)


def ability_of(rule: Rule) -> Ability | None:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(rule.effect, Ability) if rule.effect else None
    return None


_read: dict[int, Warrior] = {}


def warrior(unit: Unit) -> Warrior:
    """Every view asks after every input, and a unit never changes, so each is read once."""
    if id(unit) not in _read:
        if len(_read) > 500:
            _read.clear()
        _read[id(unit)] = Warrior(unit)
    return _read[id(unit)]
