"""What rosters and catalogues both come down to: a tree of picks, each with its sheets."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from msgspec import Struct

from companion.forces.importers.document import TEXT, Node
from companion.rules.words import slug, tr

RULE = "rule"
GROUP = "group"
_MONEY = {"pts", "pt", "points", "gc", "gold", "gold-crowns"}


@lru_cache(maxsize=256)
def _slugs(*labels: str) -> frozenset[str]:
    return frozenset(map(slug, labels))


class Sheet(Struct, frozen=True):
    """A profile or a rule."""

    name: str
    type: str  # as a slug: "operative", "h-t-h-weapon", or RULE
    values: dict[str, str]
    # In a catalogue: the entries whose being taken changes it, and how it reads once some are.
    watches: frozenset[str] = frozenset()
    given: Callable[[Mapping[str, float]], "Sheet"] | None = None
    steps: frozenset[str] = (
        frozenset()
    )  # those of the entries that only add to its figures, or take from them

    @property
    def labels(self) -> frozenset[str]:
        return _slugs(*self.values)

    def get(self, *labels: str) -> str:
        """The first of these characteristics that it has, on one line. Labels are slugs."""
        return " ".join(self.prose(*labels).split())

    def prose(self, *labels: str) -> str:
        return next((value for label, value in self.values.items() if slug(label) in labels), "")

    @property
    def text(self) -> str:
        filled = {label: value for label, value in self.values.items() if value not in ("", "-")}
        if len(self.values) == 1:
            return "".join(filled.values())
        return "\n".join(f"{label}: {value}" for label, value in filled.items())


class Bound(Struct, frozen=True):
    least: int = 0
    most: int | None = None


class Pick(Struct):
    name: str
    kind: str = "upgrade"  # or unit, model, mount, crew, GROUP
    number: int = 1
    sheets: list[Sheet] = []
    keywords: list[str] = []
    cost: float = 0  # without its children
    group: str = ""  # the heading that it was listed under
    nickname: str = ""
    children: list["Pick"] = []
    totalled: bool = False  # its number is for all of its parent's models together, as in a roster
    # In a catalogue:
    entry: str = ""  # the id of the entry itself
    ids: frozenset[str] = frozenset()  # its own, its link's, its groups' and its categories'
    bound: Bound = Bound()  # within its parent
    usual: int = 0  # its minimum while nothing else is chosen
    in_force: Bound = Bound()
    budget: int | None = None
    cost_per_model: float = 0
    default: bool = False
    hidden: bool = False

    def everything(self) -> Iterator["Pick"]:
        yield self
        for child in self.children:
            yield from child.everything()


def profile_sheet(node: Node) -> Sheet:
    # Before schema 2.02 a value was an attribute, and the type had a longer name.
    values = {
        each.line("name"): each.prose(TEXT) or each.prose("value") for each in node.each("characteristics")
    }
    return Sheet(
        node.line("name"), slug(node["typeName"] or node["profileTypeName"]) or _type(values), values
    )


def _type(values: Mapping[str, str]) -> str:
    """The oldest files leave a profile's type to the game system, but its columns tell it too."""
    labels = set(map(slug, values))
    if labels & {"str", "strength"}:
        return "ranged-weapon" if "range" in labels else "weapon"
    return "armour" if labels & {"armor-save", "armour-save", "saving-throw-modifier"} else ""


def rule_sheet(node: Node) -> Sheet:
    return Sheet(node.line("name"), RULE, {"": node.prose("description")})


def noted(text: str) -> list[Sheet]:
    """What a player wrote on a line of their list."""
    return [Sheet(tr("Notes"), RULE, {"": text})] if text else []


def is_money(cost: Node) -> bool:
    return slug(cost["name"]) in _MONEY


def kind_of(node: Node) -> str:
    """New Recruit's mounts and crew are models with a subtype."""
    return node["subType"] if node["subType"] in ("mount", "crew") else node["type"].lower()
