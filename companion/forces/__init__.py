"""Packs, rosters, the player's library and the importers."""
