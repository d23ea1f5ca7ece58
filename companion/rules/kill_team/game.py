"""Kill Team as the rest of the app sees it."""

from companion.rules.card import Card
from companion.rules.force import Force, Unit
from companion.rules.game import Game
from companion.rules.kill_team import datacard
from companion.rules.kill_team.operative import starting_wounds, wounds
from companion.rules.kill_team.vocabulary import RuleEffect
from companion.rules.kill_team.weapon_rules import read_rules
from companion.rules.panel import Option, Tag
from companion.rules.play import call
from companion.rules.table import Piece, Table
from companion.rules.views import Banner, Gauge, Score, Side, Tile


def set_wounds(play):
    play.piece.set("wounds", play.args["value"])
    play.say(f"{play.piece.name} has {play.args['value']} wounds.")


class KillTeam(Game):
    id = "kill-team"
    actions = {"wounds": set_wounds, "end": lambda play: play.table.set("over", True)}
    stat_labels = ("APL", "Move", "Save", "Wounds")
    weapon_labels = ("Atk", "Hit", "Dmg")
    modifiable = ("Hit", "Atk", "Dmg", "Save", "APL", "Move")
    vocabulary = RuleEffect

    def start(self, table):
        pass

    def muster(self, table, piece):
        piece.set("wounds", starting_wounds(piece.unit))
        piece.set("order", "conceal")

    def due(self, table):
        return None

    def house_rules(self):
        return ()

    def durations(self):
        return (Option("battle", "The battle"),)

    def banner(self, table):
        return Banner("Set-up")

    def side(self, table, seat):
        return Side()

    def tile(self, table, piece):
        return Tile(
            piece.unit.name,
            Gauge("Wounds", wounds(piece), starting_wounds(piece.unit), call("wounds", piece=piece.id)),
        )

    def buttons(self, table, piece):
        return ()

    def score(self, table):
        return Score("A draw")

    def progress(self, table):
        return {}

    def reference(self):
        return ()

    def card(self, force: Force, unit: Unit, table: Table | None = None, piece: Piece | None = None) -> Card:
        return datacard.finished(self.plain_card(force, unit), unit, table, piece)

    def recognise(self, name: str) -> Tag | None:
        rules = read_rules(name)
        return Tag(", ".join(r.name for r in rules), " ".join(r.text for r in rules)) if rules else None
