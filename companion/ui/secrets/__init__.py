"""The hand-over: a cover, a private view, and what both players are told afterwards."""
