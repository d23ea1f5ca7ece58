"""A unit's size and its choices among its datacard's options."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QWidget

from companion.forces.checks import MOST_MODELS
from companion.rules.building.force import Unit
from companion.rules.building.limits import most_of, spent
from companion.rules.building.pack import Choice, Options, Pack
from companion.rules.building.recruit import lacking, options_of
from companion.rules.building.refit import datacard_of, refit
from companion.rules.games import game
from companion.rules.words import plural, tr
from companion.ui import forms
from companion.ui.library.tick import Tick
from companion.ui.library.widgets import Combo, Number, Pane, button, captioned, note, priced, shares

_LONG = 7  # past this many choices or groups, those not taken are put away in a menu or behind a button


class Loadout(Pane):
    """Nothing here is refused: a choice past a limit is explained by the builder."""

    changed = Signal(object)  # the unit

    def __init__(self) -> None:
        super().__init__()
        self._pack: Pack | None = None
        self._points = ""
        self._headings: list[tuple[Options, QLabel]] = []
        self._groups: list[Options] = []
        self._unfolded = False
        self.unit = Unit("", "")

    def show_unit(self, pack: Pack | None, unit: Unit) -> None:
        self._unfolded = self._unfolded and unit.id == self.unit.id
        self._pack, self.unit, self._headings = pack, unit, []
        self._points = game(pack.game).points_name if pack else ""
        card = datacard_of(pack, unit)
        parts: list[forms.Part] = []
        if unit.size > 1 or (card and card.most != 1):
            size = Number(tr("Models"), unit.size, 1, MOST_MODELS, self._resize)
            allowed = allowed_range(card.least, card.most or None) if card else ""
            caption = " · ".join(filter(None, (tr("Models"), allowed)))
            parts.append(captioned(forms.row(size.stepper(), forms.STRETCH), caption))
        self._groups = options_of(pack, card) if pack and card else []
        offered = self._offered()
        every = self._unfolded or sum(not group.needs for group in offered) <= _LONG
        shown = [g for g in offered if every or g.on_card or g.least or g.needs or self._taken(g)]
        for group in shown:
            self._headings.append((group, heading := note()))
            parts.append(forms.column(heading, *self._group(group), spacing=2))
        if folded := len(offered) - len(shown):
            text = plural(folded, "One more group of options", "{n} more groups of options")
            parts.append(button(text, self._unfold, "chevron-down"))
        self.hold(*parts, spacing=12)
        self._count()

    def _offered(self) -> list[Options]:
        groups = self._groups
        return [
            group for group in groups if self._taken(group) or not lacking(group, groups, self.unit.choices)
        ]

    def _taken(self, group: Options) -> list[Choice]:
        return [choice for choice in group.choices if choice.id in self.unit.choices]

    def _unfold(self) -> None:
        self._unfolded = True
        self._show_again()

    def _show_again(self, focus: str = "") -> None:
        """`focus` names the control that keeps the keyboard."""
        scrolled = self.verticalScrollBar().value()
        self.show_unit(self._pack, self.unit)
        self.verticalScrollBar().setValue(scrolled)
        if focus:
            controls = (each for each in self.findChildren(QWidget) if each.isVisibleTo(self))
            next((each for each in controls if each.accessibleName() == focus), self).setFocus()

    def _one_of(self, group: Options) -> list[forms.Part]:
        def pick(choice_id: str, on: bool) -> None:
            self._pick(group, choice_id if on or group.least else "")
            for key, tick in ticks.items():
                tick.setChecked(key in self.unit.choices)

        ticks = {
            c.id: Tick(
                self._name(c),
                c.id in self.unit.choices,
                partial(pick, c.id),
                self._hint(c),
                one_of=bool(group.least),
            )
            for c in group.choices
        }
        return list(ticks.values())

    def _group(self, group: Options) -> list[forms.Part]:
        taken = self._taken(group)
        if group.most == 1 and len(group.choices) > 1 and len(taken) < 2:
            if len(group.choices) <= _LONG or len(self._groups) == 1:
                return self._one_of(group)
            nothing = [("", tr("None"))] if not (group.least and taken) else []
            options = nothing + [(choice.id, self._name(choice)) for choice in group.choices]
            return [
                Combo(group.name, partial(self._pick, group)).offer(options, taken[0].id if taken else "")
            ]
        if len(group.choices) <= _LONG:
            return [self._choice(group, choice) for choice in group.choices]
        rest = [(choice.id, self._name(choice)) for choice in group.choices if choice not in taken]
        menu = Combo(group.name, partial(self._add, group)).offer([("", tr("Add…")), *rest])
        return [*(self._choice(group, choice) for choice in taken), menu]

    def _choice(self, group: Options, choice: Choice) -> forms.Part:
        count, most = self.unit.choices.count(choice.id), most_of(group, choice)
        if most == 1 and count < 2:
            return Tick(self._name(choice), bool(count), partial(self._take, choice.id), self._hint(choice))
        number = Number(choice.name, count, 0, most, partial(self._take, choice.id))
        return shares((note(self._name(choice), ""), 1), (number.stepper(), 0))

    def _name(self, choice: Choice) -> str:
        name = priced(choice.name, choice.points + choice.unit_points, self._points)
        several = self._pack and (card := datacard_of(self._pack, self.unit)) and card.most != 1
        return tr("{choice} each", choice=name) if several and choice.points and self._points else name

    def _hint(self, choice: Choice) -> str:
        assert self._pack
        rules = [rule for rule in self._pack.rules if rule.id in choice.rules]
        names = [next((rule.name for rule in rules if rule.id == each), each) for each in choice.rules]
        texts = (game(self._pack.game).explain(name, rules).text for name in names)
        return "\n".join(filter(None, (choice.name, *texts)))

    def _pick(self, group: Options, choice_id: str) -> None:
        ids = {choice.id for choice in group.choices}
        self._choose([*(each for each in self.unit.choices if each not in ids), choice_id])

    def _take(self, choice_id: str, count: int) -> None:
        others = [each for each in self.unit.choices if each != choice_id]
        self._choose(others + [choice_id] * count)

    def _choose(self, choices: list[str]) -> None:
        """A choice's own options come and go with it."""
        for group in self._groups:
            if lacking(group, self._groups, choices) and not lacking(group, self._groups, self.unit.choices):
                choices = [each for each in choices if each not in {choice.id for choice in group.choices}]
        before, focus = self._offered(), self.focusWidget()
        name = focus.accessibleName() if focus and focus.hasFocus() else ""
        self._refit(choices, self.unit.size)
        if self._offered() != before:
            self._show_again(name)

    def _add(self, group: Options, choice_id: str) -> None:
        if choice_id:
            self._take(choice_id, 1)
            self._show_again(group.name)

    def _resize(self, size: int) -> None:
        self._refit(list(self.unit.choices), size)

    def _refit(self, choices: list[str], size: int) -> None:
        if self._pack and datacard_of(self._pack, self.unit):
            # In the datacard's order, so that the same choices always give the same unit.
            order = dict.fromkeys(choice.id for group in self._groups for choice in group.choices)
            ordered = [each for each in order for _ in range(choices.count(each))]
            self.unit = refit(self._pack, self.unit, ordered, size)
        else:
            self.unit = replace(self.unit, size=size)
        self._count()
        self.changed.emit(self.unit)

    def _count(self) -> None:
        for group, heading in self._headings:
            parts = [group.name]
            if group.most != 1 and (allowed := allowed_range(group.least, group.most)):
                parts.append(allowed)
            if group.budget is not None:
                used = spent(group, self.unit)
                parts.append(tr("{spent} of {all} {pts}", spent=used, all=group.budget, pts=self._points))
            heading.setText(" · ".join(parts))


def allowed_range(least: int, most: int | None) -> str:
    if most is None:
        return tr("{least} or more", least=least) if least else ""
    if least == most:
        return tr("exactly {n}", n=most)
    return tr("{least} to {most}", least=least, most=most) if least else tr("up to {most}", most=most)
