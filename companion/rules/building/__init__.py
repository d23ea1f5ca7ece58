"""Building a force: packs, datacards, units and their limits."""
