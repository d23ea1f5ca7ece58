"""The names that rules store, in every game. They are the save format: renaming one needs a migration.

In an answer, {at} leads to the window, and {clause} names the rule, the clause and who holds it.
"""

from companion.rules.playing.names import Choice, Count, Datum, Dice, Flag, Names, Offered, Toggle

declare = Names()

# Marks. Those that start with a period's name are cleared when it ends.
COUNTER = declare.family(Count, "counter.{seat}.{counter}")
ON_MARKER = declare.family(Count, "marker.{marker}.{seat}.{counter}")  # on the table; no seat if shared
USES = declare.family(Count, "{period}.use.{rule}")
GROUP_USED = declare.family(Flag, "activation.use.{group}")
SURCHARGE = declare.family(Count, "battle.dearer.{rule}")  # on its next use
WAY_TAKEN = declare.family(Flag, "battle.way.{rule}.{way}")

# The data of effects
RULE = declare(Datum, "rule", str)  # the id of the rule in force
LABEL = declare(Datum, "while", str)
SEAT = declare(Datum, "seat", int)  # whose rule it is, if not the bearer's
OWNER = declare(Datum, "by", str)  # the piece that put it in force
PART = declare(Datum, "part", str)  # of a unit, if it is not on all of it
CLAUSE = declare(Datum, "clause", str)  # as JSON, for a modifier made at the table
TOKEN = declare(Datum, "token", int)  # in format 1, the seat that gave it

# Answers
USE = declare.family(Offered, "{at}use.{clause}")
ASK = declare.family(Toggle, "{at}ask.{question}")
DISCOUNT = declare.family(Toggle, "{at}discount.{rule}.{on}")
ROLLED = declare.family(Dice, "{at}do.{path}:{term}")
PICKED = declare.family(Choice, "{at}do.{path}.pick.{n}")
ANOTHER = declare.family(Offered, "{at}do.{path}.more.{n}")
NOBODY = declare.family(Offered, "{at}do.{path}.nobody")
MARKER = declare.family(Choice, "{at}do.{path}.marker")
WAY = declare.family(Choice, "{at}do.{path}.way")
