"""Rules as data, for every game: what a pack may say, and the engine that plays it."""
