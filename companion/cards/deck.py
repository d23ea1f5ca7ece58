"""All that can be printed for a force, or for one side of a battle."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from companion.cards.options import Part, PrintOptions
from companion.cards.painter import picture
from companion.rules.card import Card
from companion.rules.force import Force, Rule, Unit
from companion.rules.games import game
from companion.rules.panel import Tag
from companion.rules.table import Piece, Placed, Table
from companion.rules.words import tr

Photos = Callable[[str], Path]


class Deck:
    """`numbers` are those of the units' tiles; a unit with no tile has 0."""

    def __init__(
        self, force: Force, numbers: Sequence[int], photos: Photos, owner: str = "", mark: str = ""
    ) -> None:
        self.force, self.owner, self.mark = force, owner, mark
        self.game = game(force.game)
        self._numbers, self._photos = numbers, photos
        self.numbered = any(numbers)  # a force to field, and not a whole pack

    @classmethod
    def of_force(cls, force: Force, photos: Photos, owner_copy: bool = False) -> "Deck":
        """Hidden units too. They get no number, so that the others have the ones of their tiles."""
        whole_pack = force.id == force.source.pack and all(unit.id == unit.datacard for unit in force.units)
        count = iter(range(1, len(force.units) + 1))
        numbers = [0 if whole_pack or unit.hidden else next(count) for unit in force.units]
        return cls(force, numbers, photos, mark=tr("Owner's copy") if owner_copy else "")

    @classmethod
    def of_seat(cls, table: Table, seat: int, photos: Photos) -> "Deck":
        """The opponent's copy: it is made from the public table alone, and shows no points."""
        pieces, player = table.pieces(seat), table.seats[seat]
        units = tuple(replace(piece.unit, points=0) for piece in pieces)
        force = replace(player.force, units=units, equipment=())
        return cls(force, [piece.number for piece in pieces], photos, player.name)

    @cached_property
    def _printed(self) -> list[Card]:
        return [self.game.card(self.force, unit) for unit in self.force.units]

    def datacards(self, share: bool, photos: bool) -> dict[str, Card]:
        """By the index of their first unit."""
        alike: dict[object, list[int]] = {}
        for index, card in enumerate(self._printed):
            plain = share and self._numbers[index] and not self.force.units[index].nickname
            alike.setdefault(card if plain else index, []).append(index)
        return {str(members[0]): self._datacard(members, photos) for members in alike.values()}

    def _datacard(self, members: list[int], photos: bool) -> Card:
        card, unit = self._printed[members[0]], self.force.units[members[0]]
        numbers = [self._numbers[index] for index in members]
        if len(members) > 1:
            tracks = tuple(
                replace(track, label=f"#{number} {track.label}" if len(card.tracks) > 1 else f"#{number}")
                for number in numbers
                for track in card.tracks
            )
            card = replace(card, title=f"{unit.name} #{_ranges(numbers)}", tracks=tracks)
        elif numbers[0]:
            card = replace(card, title=Piece(Placed(0, numbers[0], unit)).name)
        photo = str(self._photos(card.photo)) if photos and card.photo else ""
        return replace(
            card,
            subtitle=_dotted(card.subtitle, self.mark),
            photo=photo if photo and not picture(photo).isNull() else "",
        )

    @cached_property
    def rule_cards(self) -> dict[str, Card]:
        """Ploys, techniques and the like. Of equipment, what was taken or else all that is on offer."""
        taken = self.force.equipment
        return {
            str(index): self._rule_card(rule)
            for index, rule in enumerate(self.force.rules)
            if rule.text and not (taken and rule.kind == "equipment" and rule.id not in taken)
        }

    def _rule_card(self, rule: Rule) -> Card:
        granted = tuple(weapon for weapon in self.force.armoury if repr(weapon.id) in repr(rule.effect))
        armed = self.game.plain_card(self.force, Unit(rule.id, rule.name, weapons=granted))
        kind = rule.kind.replace("-", " ").capitalize()
        subtitle = _dotted(kind, self.force.source.name, self.mark)
        return replace(armed, subtitle=subtitle, abilities=(Tag("", rule.text),), notes=())


class Item(Struct, frozen=True):
    """One line in the choice of what to print."""

    key: str
    part: Part
    name: str
    deck: Deck
    card: Card | None = None  # none for a sheet


def items(decks: Sequence[Deck], options: PrintOptions) -> list[Item]:
    found: list[Item] = []
    for side, deck in enumerate(decks):
        whose = f"{deck.owner}: " if len(decks) > 1 else ""
        groups: dict[Part, dict[str, Card]] = {
            "datacards": deck.datacards(options.share, options.photos),
            "rules": deck.rule_cards,
        }
        for part, cards in groups.items():
            found += [Item(f"{side}/{part}/{k}", part, whose + c.title, deck, c) for k, c in cards.items()]
        if deck.force.units:
            found.append(Item(f"{side}/force-sheet", "force-sheet", whose + tr("Force sheet"), deck))
        if deck.game.tokens(deck.force):
            found.append(Item(f"{side}/tokens", "tokens", whose + tr("Tokens"), deck))
    if any(topic.on_sheet for topic in decks[0].game.reference()):
        found.append(Item("reference", "reference", tr("Rules reference"), decks[0]))
    return found


def _dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _ranges(numbers: Iterable[int]) -> str:
    """2, 3, 4 and 7 give "2–4, 7"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
