"""Under the datacard: the rules that the selected model will be offered when their moment comes."""

from collections.abc import Sequence

from companion.rules.effects.at_hand import at_hand
from companion.rules.showing.panel import Tag
from companion.rules.showing.views import Button
from companion.ui.kit.base import do
from companion.ui.kit.chips import Chip
from companion.ui.table.controls import Controls


def chips(controls: Controls, buttons: Sequence[Button]) -> list[Chip]:
    """Leaves out the rules that have one of these `buttons`. A click reads the rule."""
    table, words = controls.battle.table, controls.battle.game.words
    piece = table.find(controls.selected)
    if not (words and piece and words.alive(piece)):
        return []
    pressable = {button.call.args.get("rule") for button in buttons}
    return [
        Chip(
            key := f"at-hand:{each.book.id}",
            do(
                controls.read,
                key,
                Tag(each.book.name, each.book.rule.told, each.book.status != "not-applied"),
            ),
            each.book.name,
            detail=each.why_not or each.terms,
            dim=bool(each.why_not),
            size=15,
            shape="flat",
            tip=each.book.rule.told,
        )
        for each in at_hand(words, table, piece)
        if each.book.id not in pressable
    ]
