"""One model as it stands at the moment of an attack."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.building.characteristics import LABELS
from companion.rules.playing.derived import Derived, printed
from companion.rules.playing.table import Effect
from companion.rules.ranked.book import NO_SAVE, Book, TroopType, amount
from companion.rules.ranked.troops import MACHINE, Arm, Troop, rules_of
from companion.rules.showing.panel import Tag
from companion.rules.words import slug


class Fighter(Struct, frozen=True):
    name: str
    stats: dict[str, Derived]
    kind: TroopType
    rules: dict[str, str] = {}
    weapon: Arm = Arm()
    gear: frozenset[str] = frozenset()
    armour: int = NO_SAVE  # before gear
    save: int = NO_SAVE  # at worst, whatever its gear comes to
    stated_ward: int = NO_SAVE
    effects: tuple[Effect, ...] = ()
    unknown: tuple[Tag, ...] = ()
    kin: str = ""  # the slugs of its army and keywords, which an enemy's Hatred may name
    machine: bool = False
    charged: bool = False
    first_round: bool = True
    afraid: bool = False

    def __getitem__(self, label: str) -> int:
        return self.stats[label].value

    def has(self, rule: str) -> bool:
        return rule in self.rules or rule in self.weapon.rules

    def parameter(self, rule: str) -> str:
        return self.weapon.rules.get(rule) or self.rules.get(rule, "")

    def figure(self, rule: str, default: int = 1) -> int:
        """The X of a rule, or 0 without the rule."""
        return amount(self.parameter(rule), default).typical if self.has(rule) else 0

    def hates(self, enemy: "Fighter") -> bool:
        named = [slug(part) for part in self.parameter("hatred").replace(" and ", ",").split(",")]
        # "High Elves" is also "High Elf".
        stems = [name.removesuffix("ves").removesuffix("s") for name in named]
        return self.has("hatred") and any(
            stem in ("", "everyone", "everything") or stem.split("-")[0] == "all" or stem in enemy.kin
            for stem in stems
        )

    @property
    def attacks(self) -> int:
        return self["A"] + self.figure("extra-attacks")

    @property
    def shielded(self) -> bool:
        """Whether a hand is free for its shield in close combat."""
        return "shield" in self.gear and "requires-two-hands" not in self.weapon.rules

    @property
    def ward(self) -> Derived:
        wards = [effect.amount for effect in self.effects if effect.stat == "ward save"]
        best = min([self.figure("ward-save", NO_SAVE) or NO_SAVE, self.stated_ward, *wards])
        return printed(best).under(self.effects, "Ward").within(2, NO_SAVE)

    def strength(self) -> Derived:
        arm, own = self.weapon, self.stats["S"]
        if arm.strength:
            return printed(arm.strength)
        idle = (bool(arm.rules.keys() & {"on-the-charge", "charge-bonus"}) and not self.charged) or (
            "first-round-only" in arm.rules and not self.first_round
        )
        return (own if idle else own.plus(arm.bonus, arm.name)).within(0, 10)

    def wielding(self, weapon: Arm) -> "Fighter":
        return replace(self, weapon=weapon)


@lru_cache(maxsize=1024)
def as_printed(
    book: Book,
    troop: Troop,
    part: str,
    shared: frozenset[str],
    lost: tuple[str, ...],
    charged: bool,
    first_round: bool,
) -> Fighter:
    """One line of a troop, with its own rules' effects listed but not yet counted.

    `shared` are the rules that a mount has from its rider, and `lost` those that the unit no longer has.
    """
    line, rider = troop.lines.get(part, troop.lines[""]), part not in troop.mounts
    folk = rider or line.role == "crew"
    rules = {rule: value for rule, value in troop.rules.items() if rule in shared}
    rules |= (troop.common if folk else {}) | troop.own.get(part, {})
    rules = {rule: value for rule, value in rules.items() if rule not in lost}
    effects: list[Effect] = []
    now = {"always": True, "charging": charged, "first-round": first_round}
    for name, boost in troop.boosts:
        if now[boost.when] and rider:
            effects += [Effect(name, "", stat=stat, amount=n) for stat, n in boost.stats.items()]
            effects.append(Effect(name, "", stat="ward save", amount=boost.ward))
            rules |= rules_of(book, boost.grants)
    return Fighter(
        name=line.name,
        stats={label: printed(figure) for label, figure in line.stats.items()},
        kind=book.types[0] if line.role == "handler" else troop.kind,
        rules=rules,
        gear=line.gear,
        armour=line.armour,
        save=line.save,
        stated_ward=line.ward,
        effects=tuple(effects),
        machine=part == MACHINE or (troop.kind.family == "machine" and line.inert),
        charged=charged,
        first_round=first_round,
    )


def bare(
    book: Book, stats: Mapping[str, int], rules: Iterable[str] = (), piercing: int = 0, ward: int = NO_SAVE
) -> Fighter:
    """A man-sized model on foot with no rules but those named. "Sv" is its save before Strength and AP."""
    names: Sequence[str] = [*rules, f"Ward Save ({ward}+)"] if ward < NO_SAVE else list(rules)
    known = rules_of(book, names)
    # Parry is nothing without a shield, which the stated save then includes.
    shield = "parry" in known and stats.get("Sv", NO_SAVE) < NO_SAVE
    return Fighter(
        name="",
        stats={label: printed(stats.get(label, int(label in ("W", "A")))) for label in LABELS},
        kind=book.types[0],
        rules=known,
        weapon=Arm(piercing=piercing, charge_piercing=piercing),
        gear=frozenset(["shield"] if shield else []),
        armour=stats.get("Sv", NO_SAVE) + shield,
    )
