"""Importing in the window: the work in the background, its progress, and its report."""
