"""The folder that holds all of a player's data."""

import os
from pathlib import Path


def home() -> Path:
    if moved := os.environ.get("COMPANION_HOME"):
        return Path(moved)
    from platformdirs import user_data_path

    return user_data_path("tabletop-companion", appauthor=False)


def resource(*parts: str) -> Path:
    """A file that ships with the app."""
    package = Path(__file__).parent.parent
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)
