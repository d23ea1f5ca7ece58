"""Widgets that are described as plain values and reused by key."""
