"""Mordheim as the rest of the app sees it."""

from collections.abc import Sequence

from companion.rules.card import Card
from companion.rules.force import Force, Unit
from companion.rules.game import Game
from companion.rules.mordheim import effects, glossary, states
from companion.rules.panel import Option, Tag
from companion.rules.play import Call
from companion.rules.table import Piece, Table
from companion.rules.views import Badge, Banner, Button, Gauge, HouseRule, Score, Side, Tile, Topic
from companion.rules.words import tr


class Mordheim(Game):
    id = "mordheim"
    actions = {}
    stat_labels = effects.LABELS
    weapon_labels = ("Range", "S")
    modifiable = ("Hit", "Wound", "Save", "Injury", *effects.LABELS)
    points_name = "gc"
    vocabulary = effects.Ability

    def start(self, table: Table) -> None:
        table.set("turn", 0)

    def muster(self, table: Table, piece: Piece) -> None:
        piece.set("wounds", states.stat(table, piece, "W").value)

    def due(self, table: Table) -> Call | None:
        return None

    def house_rules(self) -> Sequence[HouseRule]:
        return ()

    def durations(self) -> Sequence[Option]:
        return (Option("battle", tr("For the battle")),)

    def banner(self, table: Table) -> Banner:
        return Banner(tr("Set-up"))

    def side(self, table: Table, seat: int) -> Side:
        return Side()

    def tile(self, table: Table, piece: Piece) -> Tile:
        gauge = Gauge(tr("Wounds"), states.wounds_left(piece), states.stat(table, piece, "W").value)
        return Tile(piece.unit.name, gauge, (Badge(states.state_name(states.state(piece))),))

    def buttons(self, table: Table, piece: Piece) -> Sequence[Button]:
        return ()

    def score(self, table: Table) -> Score:
        return Score(tr("The battle is over"))

    def progress(self, table: Table) -> dict[str, tuple[int, int]]:
        return {}

    def card(self, force: Force, unit: Unit, table: Table | None = None, piece: Piece | None = None) -> Card:
        return self.plain_card(force, unit)

    def recognise(self, name: str) -> Tag | None:
        return glossary.recognise(name)

    def reference(self) -> Sequence[Topic]:
        return ()
