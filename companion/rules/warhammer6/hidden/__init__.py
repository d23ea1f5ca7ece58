"""Hidden Assassins, Shadowblade and Scouts. All but `SECRETS` works from the public table alone."""

from companion.rules.playing.play import Action
from companion.rules.warhammer6.hidden.discovery import nobody_found, search, start
from companion.rules.warhammer6.hidden.private import Assassins
from companion.rules.warhammer6.hidden.prompts import (
    badges,
    banner_buttons,
    before_combat,
    buttons,
    due,
    house_rules,
    reminders,
    topics,
)
from companion.rules.warhammer6.hidden.reveal import step_up
from companion.rules.warhammer6.hidden.scouts import deploy_scouts

__all__ = [
    "ACTIONS",
    "SECRETS",
    "badges",
    "banner_buttons",
    "before_combat",
    "buttons",
    "due",
    "house_rules",
    "reminders",
    "start",
    "topics",
]

SECRETS = Assassins()
ACTIONS: dict[str, Action] = {
    "discovery": search,
    "nobody-found": nobody_found,
    "scouts": deploy_scouts,
    "step-up": step_up,
}
