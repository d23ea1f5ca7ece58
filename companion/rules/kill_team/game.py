"""Kill Team as the rest of the app sees it."""

from collections.abc import Sequence
from functools import partial

from companion.rules.building.force import Force, Rule, Unit
from companion.rules.effects import counters, uses
from companion.rules.game import Game
from companion.rules.kill_team import (
    actions,
    behaviour,
    buttons,
    datacard,
    ending,
    initiative,
    joint_ops,
    light,
    missions,
    objectives,
    score,
    screen,
    stored,
    team,
    turning_point,
)
from companion.rules.kill_team.choices import Choices, next_to_choose
from companion.rules.kill_team.fight import fight
from companion.rules.kill_team.operative import starting_wounds, wounds
from companion.rules.kill_team.ploys import by_player, use, why_not_now
from companion.rules.kill_team.shoot import shoot
from companion.rules.kill_team.vocabulary import WORDS
from companion.rules.kill_team.weapon_rules import number_fault, read_rules
from companion.rules.playing import stored as common
from companion.rules.playing.light import is_light
from companion.rules.playing.play import Call, call
from companion.rules.playing.table import Piece, Table
from companion.rules.showing.card import Card, Token
from companion.rules.showing.panel import Option, Tag
from companion.rules.showing.views import Banner, Button, HouseRule, Score, Side, Tile, Topic, hand_over
from companion.rules.words import tr

_MINUTES = ("30", "45", "60", "75", "90")


class KillTeam(Game):
    id = "kill-team"
    actions = {
        "shoot": shoot,
        "fight": fight,
        "use": use,
        "act": actions.act,
        "activate": actions.activate,
        "expend": actions.expend,
        "ready": actions.make_ready,
        "order": actions.change_order,
        "leave-guard": actions.leave_guard,
        "no-free-action": actions.drop_free_actions,
        counters.SET_COUNTER: partial(counters.set_by_hand, WORDS),
        "wounds": actions.set_wounds,
        "cp": actions.set_cp,
        "op": score.set_op,
        "primary": score.name_primary,
        "next": initiative.next_turning_point,
        "end": ending.end,
        "crit-op": missions.choose_crit_op,
        "tac-op": missions.name_tac_op,
        "catch-up": missions.catch_up,
        "objective": partial(objectives.set_by_hand, WORDS),
        "behave": behaviour.behave,
        "joint-mission": joint_ops.choose_mission,
        "joint-done": joint_ops.set_completed,
        "pass": turning_point.pass_turn,
    }
    stat_labels = ("APL", "Move", "Save", "Wounds")
    weapon_labels = ("Atk", "Hit", "Dmg")
    modifiable = ("Hit", "Atk", "Dmg", "Save", "APL", "Move")
    secrets = Choices()
    words = WORDS

    def start(self, table: Table) -> None:
        # The envelopes are filled by now, so a later change of the house rule must change nothing.
        table.set(stored.SECRET_TEAMS, bool(table.house_rule(stored.SECRET_TEAMS_RULE)) or None)
        for seat in table.seats:
            seat.set(stored.CP, turning_point.STARTING_CP * (seat.index != self.app_seat(table)))
            seat.set(stored.STARTING_SIZE, len(table.pieces(seat.index)))

    def app_seat(self, table: Table) -> int | None:
        return joint_ops.app_seat(table)

    def budget(self, force: Force) -> int:
        return joint_ops.wounds_of(force) * joint_ops.is_played_by_app(force)

    def to_budget(self, force: Force, budget: int) -> Force:
        return joint_ops.to_budget(force, budget)

    def muster(self, table: Table, piece: Piece) -> None:
        piece.set(stored.WOUNDS, starting_wounds(piece.unit))
        piece.set(stored.ORDER, "conceal")

    def due(self, table: Table) -> Call | None:
        if (late := missions.newly_revealed(table)) is not None:
            return call("catch-up", seat=late)
        if table.flag(common.OVER):
            return None
        for player in table.seats:
            if player.flag(stored.MUST_REVEAL) and player.force.missions and not player.word(stored.TAC_OP):
                return call("tac-op", seat=player.index)
        if table.word(stored.STEP) == "scored":
            return call("next")
        if (chooser := next_to_choose(table)) is not None:
            return hand_over(chooser)
        for seat in (0, 1):
            for each in by_player(table, seat, ("start",)):
                if not (uses.times_used(each.held, each.moment) or why_not_now(each)):
                    return each.call
        return None

    def house_rules(self) -> Sequence[HouseRule]:
        killzones = (
            Option("open", tr("Open ground")),
            Option("close-quarters", tr("Close quarters")),
            Option("volkus", tr("Volkus")),
        )
        return (
            HouseRule(
                stored.SECRET_TEAMS_RULE,
                tr("Choose operatives and equipment in secret"),
                tr(
                    "As in the full rules. Each player takes the laptop, changes their force in private, "
                    "and both teams are revealed together. Set this before the battle starts."
                ),
            ),
            HouseRule(
                stored.KILLZONE,
                tr("Killzone"),
                tr("Close quarters (Gallowdark, Tomb World) adds Guard. Volkus adds strongholds."),
                "open",
                killzones,
            ),
            HouseRule(
                common.CHESS_CLOCK,
                tr("Chess clock"),
                tr("It runs for the player whose gambit or activation it is. Click it to pause."),
                "off",
                (Option("off", tr("Off")), *(Option(n, tr("{n} minutes each", n=n)) for n in _MINUTES)),
            ),
            HouseRule(
                stored.ONE_COMMAND_RE_ROLL,
                tr("One Command Re-roll for each roll"),
                tr("Otherwise a player may pay to re-roll several dice of one roll."),
            ),
            HouseRule(
                stored.OWN_ACTIVATIONS,
                tr("Techniques are limited in your own activations only"),
                tr("Otherwise a player uses one technique in each activation, the enemy's too."),
            ),
        )

    def durations(self) -> Sequence[Option]:
        return screen.durations()

    def banner(self, table: Table) -> Banner:
        full = screen.banner(table)
        return light.banner(table, full) if is_light(table) else full

    def side(self, table: Table, seat: int) -> Side:
        return screen.side(table, seat)

    def tile(self, table: Table, piece: Piece) -> Tile:
        full = screen.tile(table, piece)
        return light.tile(full) if is_light(table) else full

    def buttons(self, table: Table, piece: Piece) -> Sequence[Button]:
        full = buttons.piece_buttons(table, piece)
        return light.buttons(table, piece, full) if is_light(table) else full

    def seat_buttons(self, table: Table, seat: int) -> Sequence[Button]:
        return buttons.seat_buttons(table, seat)

    def score(self, table: Table) -> Score:
        return score.closing(table)

    def progress(self, table: Table) -> dict[str, tuple[int, int]]:
        if not (table.pieces() or table.flag(common.OVER)):
            return {}  # the teams are still in their envelopes
        left = {tr("Wounds"): (sum(map(wounds, table.pieces(0))), sum(map(wounds, table.pieces(1))))}
        scored = {"VP": (score.total(table, 0), score.total(table, 1))}
        return left | scored if self.app_seat(table) is None else left

    def card(self, force: Force, unit: Unit, table: Table | None = None, piece: Piece | None = None) -> Card:
        return datacard.finished(self.plain_card(force, unit), unit, table, piece)

    def rule_card(self, force: Force, rule: Rule) -> Card:
        return datacard.with_terms(super().rule_card(force, rule), rule)

    def recognise(self, name: str) -> Tag | None:
        rules = read_rules(name)
        return Tag(", ".join(r.name for r in rules), " ".join(r.text for r in rules)) if rules else None

    def number_fault(self, name: str) -> str:
        return number_fault(name)

    def reference(self) -> Sequence[Topic]:
        from companion.rules.kill_team.reference import topics

        return topics()

    def tokens(self, force: Force) -> Sequence[Token]:
        return team.tokens(force)

    def review(self, force: Force) -> tuple[list[str], list[str]]:
        broken, follows = team.review(force)
        return broken, follows + [tr("{n} Wounds in all.", n=self.budget(force))] * bool(self.budget(force))

    def printed_rules(self, force: Force) -> Sequence[Rule]:
        return team.printed_rules(force)
