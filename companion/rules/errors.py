"""The one error that players are meant to read."""


class CompanionError(Exception):
    """Names its cause in a plain sentence. Shown as it is, with no traceback, and nothing has changed."""
