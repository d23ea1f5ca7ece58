"""The library: finding, building and editing forces and packs."""
