"""Kill Team: the Shoot and the Fight."""
