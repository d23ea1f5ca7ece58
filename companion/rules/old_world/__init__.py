"""Warhammer: The Old World."""

from companion.rules.old_world.game import OldWorld

GAME = OldWorld()
