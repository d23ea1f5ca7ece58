"""The names that a Kill Team battle stores. They are the save format: renaming one needs a migration.

In an answer, {side} is empty for the attacker and "their." for its enemy, after a further target's id.
"""

from typing import Any, Literal

from companion.rules.playing.names import (
    Choice,
    Count,
    Datum,
    Dice,
    Flag,
    House,
    Names,
    Number,
    Offered,
    Record,
    Toggle,
    Word,
    Words,
)

declare = Names()


@declare.record
class Luck(Record):
    kind: Literal["shot", "fight"]
    seat: int
    setup: dict[str, Any]  # a `Shot` or a `Fight`
    dealt: list[int]  # what the target and the attacker lost


# House rules
SECRET_TEAMS_RULE = declare(House, "secret-teams")
KILLZONE = declare(House, "killzone", str)
ONE_COMMAND_RE_ROLL = declare(House, "one-command-re-roll")
OWN_ACTIVATIONS = declare(House, "own-activations")

# The data of effects
TOKEN_DAMAGE = declare(Datum, "damage", int)  # format 1; the rule that gave the token deals it now
SMOKE = declare(Datum, "smoke")
ACTIVATIONS_LEFT = declare(Datum, "activations", int)
NO_DICE = declare(Datum, "no_dice")

# Marks. Those that start with a period's name are cleared when it ends.
LAST_WEAPON = {kind: declare(Word, kind) for kind in ("ranged", "melee")}
SCORED = {op: declare(Count, op) for op in ("crit", "tac")}
EXTRA_CP = declare.family(Count, "extra_cp.{turning_point}")  # format 1
CRIT_OP = declare(Word, "crit_op")  # its id; with none, the ops are plain counters
OPS_IN_PLAY = declare(Words, "ops")  # the ids of the crit op and of a revealed tac op
VP = declare(Words, "vp")  # each is "op|turning point|VP|reason"
KILL_OP_BY_HAND = declare(Count, "kill_by_hand")  # added to what the app counts
KILL_OP_AFTER = declare.family(Count, "kill.{turning_point}")
DEATHS = declare(Words, "deaths")  # each is "turning point|victim|killer", for a tac op that is revealed late
JOINT_MISSION = declare(Word, "joint_mission")  # its name
JOINT_DONE = declare(Count, "joint_done")  # 1 or 0, once the players have said
CATCHING_UP = declare(Flag, "catching_up")
CONTROL = declare.family(Word, "control.{turning_point}.{marker}")
INITIATIVE_CARDS = declare(Words, "cards")
ACTION_DEALT_BEFORE = declare(Count, "action.dealt_before")
ACTION_FALLEN = declare(Flag, "action.fallen")  # the rules have been told of its death
ACTION_STOPPED = declare(Word, "action.stopped")  # by this rule
ACTIVATION_BEGUN = declare(Flag, "activation.begun")
TOGETHER = declare(Words, "together")  # the operatives whose activations are open at once
ORDER_BEFORE = declare(Word, "order_before")  # as its last activation left it, if it has changed since
BANISHED = declare(Flag, "banished")
MUST_REVEAL = declare(Flag, "must_reveal")
ACTION_FIGHT_OVER = declare(Flag, "action.fight_over")
ACTIVATION_FOLLOWS = declare(Flag, "activation.follows")  # it kept its player's turn
ACTIVATION_OVER = declare(Flag, "activation.over")
ACTIVATION_VICTIM = declare(Word, "activation.victim")
ACTIVATION_WEAPONS = declare(Words, "activation.weapons")
COUNTS_AS_KILLED = declare(Flag, "killed")
FREE_ACTIONS = declare(Words, "free")  # each is one free action, as its choices with "|" between them
KEEPS_TURN = declare(Count, "keeps_turn")
WEAPONS_USED = declare(Words, "weapons")
ACTIVATION_AP = declare(Count, "activation.ap")
ACTIVATION_DONE = declare(Words, "activation.done")
ACTIVATION_HEAVY = declare(Word, "activation.heavy")
ACTIVATION_INTERRUPTED = declare(Flag, "activation.interrupted")
ACTIVATION_ORDER = declare(Flag, "activation.order")
ACTIVATION_PAID = declare(Words, "activation.paid")
ACTIVE = declare(Word, "active")
CARRYING = declare(Flag, "carrying")
CP = declare(Count, "cp")
DEALT = declare(Count, "dealt")
EQUIPMENT = declare(Words, "equipment")
EXPENDED = declare(Flag, "expended")
GUARD = declare(Flag, "guard")
HAS_SHOT = declare(Flag, "has_shot")
INITIATIVE = declare(Count, "initiative")
LIMITED = declare.family(Count, "limited.{weapon}")
ORDER = declare(Word, "order")
PASSES = declare(Count, "passes")
PRIMARY = declare(Word, "primary")
SECRET_TEAMS = declare(Flag, "secret_teams")
STARTING_SIZE = declare(Count, "starting_size")
STEP = declare(Word, "step")
TAC_OP = declare(Word, "tac_op")
TAKEN = declare(Count, "taken")
TURN = declare(Count, "turn")
TURNING_POINT = declare(Count, "turning_point")
TURNING_POINT_COUNTERACTED = declare(Flag, "turning-point.counteracted")
WOUNDS = declare(Count, "wounds")

# Answers
NEW_TURNING_POINT = declare(Toggle, "new-turning-point")
TARGET = declare(Choice, "target")
FURTHER_TARGET = declare.family(Choice, "target.{n}")
WEAPON = declare(Choice, "weapon")
THEIR_WEAPON = declare(Choice, "their.weapon")
RULE_DICE = declare.family(Dice, "{side}roll.{rule}")  # format 1
OTHER = declare(Choice, "other")
ATK = declare.family(Number, "{side}atk")
HIT = declare.family(Number, "{side}hit")
NORMAL_DMG = declare.family(Number, "{side}normal")
CRITICAL_DMG = declare.family(Number, "{side}critical")
ATTACK = declare.family(Dice, "{side}attack")
DEFENCE = declare.family(Dice, "{side}defence")
FREE_REROLL = declare.family(Offered, "{roll}.reroll.{dice}")
PAID_REROLL = declare.family(Offered, "{roll}.command.{dice}")
AGAIN = declare.family(Dice, "{roll}.again.{dice}")
SKIP_RETENTION = declare.family(Offered, "{roll}.skip-{rule}")
USE_RETENTION = declare.family(Offered, "{roll}.use-{rule}")
FIRST_BLOCK = declare.family(Choice, "first-block.{n}")
FIGHT_STEP = declare.family(Choice, "step.{n}")
LAST_DICE_BY_HAND = declare.family(Offered, "by-hand.{n}")
MORE = declare.family(Offered, "more.{n}")
SPLASH = declare.family(Offered, "{side}splash.{n}")
SPLASHED = declare.family(Choice, "{splash}.piece")
STUN_DIE = declare.family(Dice, "{target}.die")
DAMAGE_DIE = declare(Dice, "damage")
DAMAGE = declare.family(Number, "{side}damage")
ROLL_OFF = declare.family(Dice, "roll.{seat}")
ACCURATE = declare.family(Choice, "{side}accurate")
APL = declare.family(Number, "{side}apl")
ASSISTS = declare.family(Choice, "{side}assists")
COVER = declare.family(Toggle, "{side}cover")
COVER_SAVE = declare.family(Choice, "{side}cover-save")
CRITICALS = declare.family(Choice, "{side}criticals")
D3 = declare(Dice, "d3")
FREE = declare.family(Choice, "{side}free.{rule}")
GIVEN = declare(Choice, "given")
HOLDER = declare(Choice, "holder")
HOT = declare(Dice, "hot")
INITIATIVE_CHOICE = declare(Choice, "initiative")
MOVE = declare(Choice, "move")
OBSCURED = declare.family(Toggle, "{side}obscured")
OP = declare(Choice, "op")
POOL = declare.family(Number, "{side}pool")
SAVE = declare.family(Number, "{side}save")
SIGN = declare.family(Choice, "sign.{seat_and_rule}")
SMOKE_DICE = declare.family(Dice, "smoke.{n}")
SMOKE_TOGGLE = declare.family(Toggle, "{side}smoke")
SPARE = declare(Offered, "spare")
STUNS = declare.family(Toggle, "{side}stuns")
TAKE_BACK = declare(Offered, "take-back")
TOTAL = declare.family(Number, "{side}total")
USER = declare(Choice, "user")
VANTAGE = declare.family(Choice, "{side}vantage")
WHO_CONTROLS = declare.family(Choice, "control.{turning_point}.{marker}.asked")
VP_SET = declare.family(Number, "vp.{seat}.{op}")
CARD = declare.family(Offered, "card.{seat}.{card}")
CARD_DIE = declare.family(Dice, "card.{seat}.die")
CRIT_OP_CHOICE = declare(Choice, "crit-op")
ON_MARKER = declare.family(Number, "on-marker.{seat}.{counter}")
CLEANSED = declare.family(Choice, "{at}cleansed")
THROUGH = declare.family(Offered, "{side}through.{criticals}.{normals}")

# Answers in Joint Ops
JOINT_MISSION_CHOICE = declare(Choice, "joint.mission")
NPO = declare(Choice, "npo")
NPO_ENGAGED = declare(Choice, "npo.engaged")
NPO_CAN = declare.family(Choice, "npo.can.{action}")
