"""Kill Team, 2024 edition."""

from companion.rules.kill_team.game import KillTeam

GAME = KillTeam()
