"""The names that Warhammer 6th adds to `ranked.stored`. Renaming one needs a migration."""

from companion.rules.playing.names import (
    Choice,
    Count,
    Dice,
    Flag,
    House,
    Names,
    Toggle,
    Words,
)
from companion.rules.ranked import stored as ranked

declare = Names(ranked.declare)

# House rules
DOUBLE_ONE = declare(House, "double-one-holds")
KILLING_BLOW_SCORES_ONE = declare(House, "killing-blow-scores-one")
MAY_BE_IN_PLAY = declare(House, "shadowblade")
ALWAYS_FIRST = declare(House, "shadowblade-strikes-first")

# Marks
SEARCHED = declare(Count, "searched")  # on a seat: the last turn for which the discovery die was rolled
ALARM = declare(Flag, "alarm")  # it showed a 1, and the owner has yet to answer
DENIALS = declare(Words, "denials")  # for each "nobody found", the ids of the enemy units then on the table
DEPLOYED = declare(Flag, "deployed")  # on a piece with Scouts that has its place on the table
DRUNK = declare(Flag, "potion_drunk")  # by the first release
HAS_FIRED = declare(Flag, "has_fired")  # by the first release

# Answers
SCOUT_CONDITION = declare.family(Toggle, "{condition}.{piece}")
DISCOVERY = declare(Dice, "discovery")
LARGE = declare(Toggle, "large")
OBSTACLE_CHOICE = declare(Choice, "obstacle")
ORDER = declare(Choice, "order")
WHERE = declare.family(Choice, "where.{piece}")
