"""Odds on screen. Nothing here is imported until odds are switched on or a chart opens."""
