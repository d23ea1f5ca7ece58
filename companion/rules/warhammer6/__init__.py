"""Warhammer Fantasy Battle, 6th edition."""

from companion.rules.warhammer6.game import Warhammer6

GAME = Warhammer6()
