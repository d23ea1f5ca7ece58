"""Dice on their way into an action: typed by a player, or rolled by the app."""

import unicodedata
from collections.abc import Mapping
from typing import TYPE_CHECKING

from companion.rules.errors import CompanionError
from companion.rules.playing.table import Value
from companion.rules.showing.panel import Prompt
from companion.rules.words import tr

if TYPE_CHECKING:
    from random import Random


def read_faces(text: str) -> str:
    """ "6431", "6 4 3 1" and "6,4,3,1" are the same roll."""
    faces = "".join(c for c in unicodedata.normalize("NFKC", text) if not c.isspace() and c not in ",;")
    if wrong := next((c for c in faces if c not in "123456"), None):
        raise CompanionError(tr("A die shows 1 to 6, not “{typed}”.", typed=wrong))
    return faces


def with_face(answers: Mapping[str, Value], key: str, face: str, index: int | None = None) -> str:
    """A roll with one more die, or with the die at `index` corrected."""
    faces = str(answers.get(key) or "")
    index = len(faces) if index is None else min(index, len(faces))
    return faces[:index] + read_faces(face) + faces[index + 1 :]


def rolled(prompt: Prompt, answers: Mapping[str, Value], chance: "Random") -> tuple[str, Value] | None:
    """The app's own roll for a prompt, as a key and its answer. None if there is nothing to roll."""
    if prompt.roll_key:
        faces = str(answers.get(prompt.roll_key) or "")
        return prompt.roll_key, faces + "".join(chance.choices("123456", k=prompt.dice - len(faces)))
    if prompt.kind == "bearing":
        return prompt.key, chance.randrange(360)
    if die := [option.id for option in prompt.options for _ in range(option.chances)]:
        return prompt.key, chance.choice(die)
    return None
