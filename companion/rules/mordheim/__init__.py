"""Mordheim: warbands, injuries, routs and the Tunnel Runners."""

from companion.rules.mordheim.game import Mordheim

GAME = Mordheim()
