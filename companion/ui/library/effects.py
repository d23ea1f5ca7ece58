"""The form for a rule's effect, made from whatever words the game's vocabulary has."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from msgspec import inspect as shape
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from companion.forces.checks import check_effect
from companion.rules.building.force import Rule
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.words import tr
from companion.ui import forms, theme
from companion.ui.library.fields import Fields, split_words
from companion.ui.library.spoken import spoken
from companion.ui.library.tick import Tick
from companion.ui.library.widgets import Combo, Number, captioned, icon_button, line, note, say, shares

Changed = Callable[[Any], object]


class EffectForm(QWidget):
    """Words that the game would not understand stay in the form, with the reason, and out of the rule."""

    def __init__(self, game_id: str, rule: Fields[Rule]) -> None:
        super().__init__()
        self._game, self._rule = game(game_id), rule
        words = shape.type_info(self._game.vocabulary)
        assert isinstance(words, shape.StructType)
        self._words = {field.encode_name: field for field in words.fields}
        self._effect = dict(rule.value.effect)
        self._examples = self._game.effect_examples()
        self._rows: dict[str, QWidget] = {}
        self._list = forms.column(spacing=6)
        self.problem = note(role="warning")
        self._example = Combo(tr("Start from an example"), self._start_from)
        self._example.offer([("", tr("Start from an example…")), *((text, text) for text in self._examples)])
        self._word = Combo(tr("Add to the effect"), self._add)
        menus = shares((self._example, 1), (self._word, 1))
        self.setLayout(forms.column(captioned(menus, tr("Effect")), self._list, self.problem, spacing=6))
        self._example.setVisible(bool(self._examples))
        self._show()
        say(self.problem, "")

    def _show(self) -> None:
        for name in [name for name in self._rows if name not in self._effect]:
            self._rows[name].hide()
            self._rows.pop(name).deleteLater()
        for name, value in self._effect.items():
            if name not in self._rows and name in self._words:
                self._rows[name] = row = QWidget()
                title = spoken(name)
                label = note(title, "")
                label.setFixedWidth(theme.px(112))
                control = _control(title, self._words[name].type, value, partial(self._set, name))
                drop = icon_button("x", tr("Remove {word}", word=title), partial(self._set, name, None))
                row.setLayout(shares((label, 0), (control, 1), (drop, 0), spacing=6))
                row.setToolTip(forms.tooltip(_meaning(self._words[name].type)))
                self._list.addWidget(row)
        unused = sorted((name, spoken(name)) for name in self._words if name not in self._effect)
        self._word.offer([("", tr("Add to the effect…")), *unused])

    def _start_from(self, example: str) -> None:
        if example:
            self._effect = {}
            self._show()
            self._effect = dict(self._examples[example])
            self._example.setCurrentIndex(0)
            self._commit()
            if not self._rule.value.text:
                self._rule.set("text", f"{example.rstrip('.')}.")

    def _add(self, name: str) -> None:
        if name:
            default = _default(self._words[name])
            self._set(name, not default if isinstance(default, bool) else default)

    def _set(self, name: str, value: Any) -> None:
        self._effect = {key: each for key, each in (self._effect | {name: value}).items() if each is not None}
        self._commit()

    def _commit(self) -> None:
        self._show()
        try:
            check_effect(self._game.id, Rule("", self._rule.value.name, effect=self._effect))
        except CompanionError as error:
            say(self.problem, str(error))
        else:
            say(self.problem, "")
            self._rule.set("effect", self._effect)


def _default(field: shape.Field) -> Any:
    default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    plain = msgspec.json.decode(msgspec.json.encode(None if default is msgspec.NODEFAULT else default))
    return 0 if plain is None else plain


def _meaning(kind: shape.Type) -> str:
    described = kind.extra_json_schema if isinstance(kind, shape.Metadata) else None
    return tr((described or {}).get("description", ""))


def _control(name: str, kind: shape.Type, value: Any, changed: Changed) -> QWidget | QLayout:
    if isinstance(kind, shape.Metadata):
        return _control(name, kind.type, value, changed)
    if isinstance(kind, shape.UnionType):
        return _control(name, kind.types[0], value, changed)
    if isinstance(kind, shape.BoolType):
        box = Tick(tr("Yes"), bool(value), changed)
        box.setAccessibleName(name)
        return box
    if isinstance(kind, shape.IntType):
        least, most = -99 if kind.ge is None else kind.ge, 99 if kind.le is None else kind.le
        return forms.row(Number(name, value, least, most, changed), forms.STRETCH)
    if isinstance(kind, shape.LiteralType):
        known = {str(each): each for each in kind.values}
        options = ((key, spoken(key) if key else "–") for key in known)
        return Combo(name, lambda key: changed(known[key])).offer(options, str(value))
    if isinstance(kind, shape.CollectionType):
        if isinstance(kind.item_type, shape.LiteralType):
            return ticks({str(each): spoken(str(each)) for each in kind.item_type.values}, value, changed)
        hint = tr("Separated by commas")
        return line(name, ", ".join(map(str, value)), lambda text: changed(list(split_words(text))), hint)
    if isinstance(kind, shape.StructType):
        return _table(name, {f.encode_name: (f.type, _default(f)) for f in kind.fields}, value, changed, 2)
    if isinstance(kind, shape.DictType):
        keys = kind.key_type.values if isinstance(kind.key_type, shape.LiteralType) else value
        return _table(name, {str(key): (kind.value_type, 0) for key in keys}, value, changed, 4)
    return line(name, str(value), lambda text: changed(text.strip()))


def _table(
    name: str, parts: dict[str, tuple[shape.Type, Any]], value: Any, changed: Changed, across: int
) -> QLayout:
    now = dict(value)

    def put(key: str, entry: Any) -> None:
        now[key] = entry
        changed({each: now[each] for each in now if each not in parts or now[each] != parts[each][1]})

    grid = QGridLayout()
    for place, (key, (kind, default)) in enumerate(parts.items()):
        control = _control(f"{name}: {spoken(key)}", kind, now.get(key, default), partial(put, key))
        grid.addLayout(captioned(control, spoken(key)), *divmod(place, across))
    return grid


def ticks(options: dict[str, str], ticked: Any, changed: Changed, across: int = 3) -> QLayout:
    """Any number of the options. What was ticked and is not among them stays."""
    now = list(ticked)

    def tick(key: str, on: bool) -> None:
        now[:] = [each for each in now if each != key] + [key] * on
        changed(list(now))

    grid = QGridLayout()
    grid.setVerticalSpacing(theme.px(3))
    for place, (key, text) in enumerate(options.items()):
        grid.addWidget(Tick(text, key in now, partial(tick, key)), *divmod(place, across))
    for column in range(across):
        grid.setColumnStretch(column, 1)
    return grid
