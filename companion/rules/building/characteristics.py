"""The profile that Warhammer, The Old World and Mordheim have in common."""

from typing import Literal, get_args

Label = Literal["M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"]
LABELS: tuple[Label, ...] = get_args(Label)
