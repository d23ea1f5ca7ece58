"""The names that battles of every game store. They are the save format: renaming one needs a migration."""

from typing import Any

from companion.rules.playing.names import (
    Choice,
    Count,
    Datum,
    Flag,
    House,
    Names,
    Number,
    Record,
    Text,
    Words,
)

declare = Names()


@declare.record
class Committed(Record):
    commitments: dict[str, Any]  # a seat's `Commitments`


@declare.record
class Revealed(Record):
    revealed: str  # the token of a slot


@declare.record
class DeclaredAloud(Record):
    declared: dict[str, Any]  # its seat, kind and summary


# House rules
LIGHT = declare(House, "light")
CHESS_CLOCK = declare(House, "chess-clock", str)  # each player's minutes

# Marks on the table
OVER = declare(Flag, "over")
CONCEDED = declare(Count, "conceded")  # the seat that did
CLOCK_PAUSED = declare(Flag, "clock_paused")
ODDS = declare(Flag, "odds")  # they are shown
TURN_KEYED = declare(Flag, "turn_keyed")  # in light play, the players began this turn themselves

# Marks on a seat
SEALED = declare(Words, "sealed")  # the ids of its sealed rounds
SETTLED = declare(Flag, "settled")  # it has unlocked or declared at the end
OWES = declare(Flag, "owes")  # its half of a joint reveal waits for its PIN

# Answers
DEPTH = declare(Choice, "depth")
CLOSING_SCORE = declare.family(Number, "closing.{seat}.{n}")
MODIFIER_NAME = declare(Text, "name")
MODIFIER_STAT = declare(Choice, "stat")
MODIFIER_AMOUNT = declare(Choice, "amount")
MODIFIER_GIFT = declare.family(Choice, "gives.{heading}")
MODIFIER_UNTIL = declare(Choice, "until")

BY_HAND = declare(Datum, "by_hand")
