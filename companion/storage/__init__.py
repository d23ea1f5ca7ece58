"""Where the player's data lives, and the versions of its formats."""
