"""Mordheim: one warrior's attacks, through to the Injury rolls."""
