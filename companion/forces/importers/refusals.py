"""Why a file that the player chose is in no format that we read, and what to do instead."""

import re

from companion.rules.errors import CompanionError
from companion.rules.words import tr


def unknown(name: str, start: str) -> CompanionError:
    """`start` is how its text begins."""
    if not start.strip():
        text = tr("{name} is empty. Export or download it again.")
    elif start.startswith("SQLite format"):
        text = tr("{name} is no army list. If it is a saved battle, use File > Open.")
    elif re.search(r"(?i)<html|<!doctype html", start[:2000]):
        text = tr("{name} is a web page. Save the list or the raw file instead.")
    elif re.match(r'\{\s*"format"\s*:\s*[0-9]', start):
        text = tr(
            "{name} is one of the app's own stored files. Move a force with Back up and Restore, "
            "and a pack with Export, under Forces and cards."
        )
    elif re.match(r"(?:(?:```|//|#).*\n\s*)+[\[{<]", start[:2000]):
        text = tr("{name} has a comment or a code fence around its data. Remove that, or export it again.")
    elif not start.startswith(("{", "<", "%PDF")) and not is_json(start) and "\0" not in start:
        text = tr(
            "{name} is plain text, which holds no stats. Export the list from its builder "
            "as a .ros, .rosz or .json file. Only Old World Builder's text export is read."
        )
    else:
        text = tr(
            "{name} is in no format that the app imports. It reads BattleScribe and New Recruit rosters and "
            "catalogues, KTDash teams, Old World Builder lists and its own packs."
        )
    return CompanionError(text.format(name=name))


def is_json(start: str) -> bool:
    """A list from a forum starts with a bracket too: "[b]" or "[500 pts]"."""
    return bool(re.match(r'\{|\[\s*[\[{"\]]', start))
