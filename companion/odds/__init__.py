"""Exact solvers over the rules core."""
