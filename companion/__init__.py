"""Tabletop Companion. Scripts use the command line or `companion.api`; every other module is internal."""

__version__ = "1.0.0"
