"""The names that The Old World adds to `ranked.stored`. Renaming one needs a migration."""

from companion.rules.playing.names import (
    Choice,
    Count,
    Dice,
    Flag,
    House,
    Names,
    Number,
    Offered,
    Toggle,
    Word,
)
from companion.rules.ranked import stored as ranked

declare = Names(ranked.declare)

# House rules
HIGHER_BANE = declare(House, "higher-armour-bane")
EARLY_RANKS = declare(House, "ranks-before-casualties")
LASTING_WOUNDS_FEED = declare(House, "lasting-wounds-feed")

# Marks
IN_TERRAIN = declare(Flag, "in_terrain")  # a quarter or more of the unit's models are in difficult terrain
VANGUARD = declare(Flag, "vanguard")  # on a unit that made the move; on the table once all had their chance
MASTER = declare(Word, "master")  # on a seat: the piece named as Master of the Dead, if it is not the General
FED = declare(Count, "fed")  # on a unit with The Hunger: the unsaved wounds that it has caused in this phase
CRUMBLING = declare(Flag, "crumbling")
HAS_CHARGED = declare(Flag, "has_charged")
TESTED = declare(Flag, "tested")

# Answers
COUNTER = declare(Dice, "counter")
CRUMBLE = declare(Dice, "crumble")
DANGEROUS = declare(Toggle, "dangerous")
DICE = declare(Number, "dice")
DIRGE = declare(Dice, "dirge")
FEATURES = declare(Number, "features")
FEED = declare(Dice, "feed")
HUNGER = declare.family(Dice, "{stem}.hunger")
INVOCATION = declare(Dice, "invocation")
MODELS = declare.family(Number, "{stem}.models")
MOMENTUM = declare.family(Number, "momentum.{unit}")
MOVE = declare.family(Choice, "move.{step}")
NONE = declare.family(Offered, "none.{step}")
RESERVE = declare.family(Offered, "reserve.{each}")
STAYS = declare(Toggle, "stays")
STUBBORN = declare.family(Offered, "stubborn.{unit}")
SWIFT = declare.family(Offered, "{stem}.swift")
TERROR = declare.family(Dice, "terror.{unit}")
WOUNDS = declare(Number, "wounds")
WOUNDS_DICE = declare(Dice, "wounds", again=True)
