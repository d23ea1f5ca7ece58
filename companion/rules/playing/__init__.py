"""Playing a battle: the table, the action under way, and what every game shares."""
