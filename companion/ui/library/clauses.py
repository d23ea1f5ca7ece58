"""The form for a rule's clauses. It offers what fits each clause's window, and reads the clause back."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, get_args

import msgspec
from msgspec import inspect as shape
from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QWidget

from companion.forces.checks import check_effect
from companion.rules.building.force import Rule
from companion.rules.effects import choices
from companion.rules.effects.clauses import STANDING, Clause
from companion.rules.effects.operations import Op, word_for
from companion.rules.effects.telling import sentence
from companion.rules.effects.vocabulary import Vocabulary
from companion.rules.errors import CompanionError
from companion.rules.words import slug, tr
from companion.ui import forms
from companion.ui.library.fields import Fields, split_words
from companion.ui.library.spoken import spoken
from companion.ui.library.tick import Tick, ticks
from companion.ui.library.widgets import (
    Combo,
    Holder,
    Number,
    button,
    captioned,
    icon_button,
    line,
    note,
    say,
    shares,
)

Plain = dict[str, Any]
_OPERATIONS = {word_for(kind): kind for kind in get_args(Op)}
_RARE = ("group", "badge", "stacks", "others", "by_enemy", "waits", "while", "else", "question")
_ACROSS = 3


class ClausesForm(QWidget):
    """What the game would not understand stays in the form, with the reason, and out of the rule."""

    def __init__(self, game_id: str, words: Vocabulary, rule: Fields[Rule]) -> None:
        super().__init__()
        self._game, self._words, self._rule = game_id, words, rule
        was = rule.value
        written = words.lift(was) if was.effect and not was.clauses else (was.clauses, was.counters)
        self._clauses, self._counters = msgspec.json.decode(msgspec.json.encode(written))
        self._sentences: list[QLabel] = []
        self._panels, self.problem = Holder(), note(role="warning")
        adding = forms.row(
            button(tr("New clause"), partial(self._add, self._clauses, {"do": []}), "plus"),
            button(
                tr("New token"),
                partial(self._add, self._counters, {"id": "token", "name": tr("Token")}),
                "plus",
            ),
            forms.STRETCH,
        )
        self.setLayout(forms.column(self._panels, self.problem, adding, spacing=6))
        self._show()
        say(self.problem, "")

    # Changes

    def _add(self, items: list[Plain], item: Plain) -> None:
        items.append(deepcopy(item))
        self._commit(anew=True)

    def _remove(self, items: list[Plain], place: int) -> None:
        del items[place]
        self._commit(anew=True)

    def _put(self, node: Plain, path: str, value: Any, anew: bool = False) -> None:
        """None takes the field away, and with it any table that is left empty."""
        _set(node, path.split("."), value)
        self._commit(anew)

    def _commit(self, anew: bool = False) -> None:
        self._show() if anew else self._read_back()
        clauses = tuple(deepcopy([clause for clause in self._clauses if clause.get("do")]))
        rule = replace(self._rule.value, effect={}, clauses=clauses, counters=tuple(deepcopy(self._counters)))
        try:
            check_effect(self._game, rule)
            self._rule.swap(self._rule.value, rule)
        except CompanionError as error:
            say(self.problem, str(error))
        else:
            say(self.problem, "")
            self._rule.set("clauses", clauses)

    def _read_back(self) -> None:
        for label, plain in zip(self._sentences, self._clauses, strict=True):
            try:
                clause = self._words.implied(self._rule.value, [msgspec.convert(plain, Clause)])[0]
            except msgspec.ValidationError:
                say(label, "")
            else:
                say(label, sentence(self._words, clause))

    # The form

    def _show(self) -> None:
        self._sentences = [note(role="") for _ in self._clauses]
        tokens = [self._token(n, counter) for n, counter in enumerate(self._counters)]
        self._panels.hold(*(self._clause(n, clause) for n, clause in enumerate(self._clauses)), *tokens)
        self._read_back()

    def _token(self, place: int, counter: Plain) -> QLayout:
        def rename(name: str) -> None:
            counter["id"] = slug(name)
            self._put(counter, "name", name.strip())

        on = Combo(tr("Held by"), partial(self._put, counter, "on"))
        return shares(
            (captioned(line(tr("Token"), counter["name"], rename)), 2),
            (
                captioned(
                    on.offer(
                        [("piece", tr("A model")), ("team", tr("The player"))], counter.get("on", "piece")
                    )
                ),
                1,
            ),
            (
                captioned(
                    Number(tr("Most"), counter.get("most", 99), 1, 99, partial(self._put, counter, "most"))
                ),
                1,
            ),
            (
                Tick(tr("On enemies"), counter.get("hostile", False), partial(self._put, counter, "hostile")),
                1,
            ),
            (icon_button("x", tr("Remove the token"), partial(self._remove, self._counters, place)), 0),
        )

    def _clause(self, place: int, clause: Plain) -> QWidget:
        words, window = self._words, clause.get("on", STANDING)
        moments = [(STANDING, tr("Always")), *((name, tr(each.text)) for name, each in words.windows.items())]
        when = Combo(tr("When"), lambda on: self._put(clause, "on", None if on == STANDING else on, True))
        drop = icon_button("x", tr("Remove the clause"), partial(self._remove, self._clauses, place))
        parts: list[forms.Part] = [
            shares((self._sentences[place], 1), (drop, 0)),
            captioned(when.offer(moments, window)),
        ]
        if window in words.windows:
            parts.append(self._terms(clause, window))
        parts += self._conditions(clause, "if", choices.conditions(words, window), window)
        return forms.panel(*parts, *self._deeds(clause.setdefault("do", []), window), spacing=6, margin=10)

    def _terms(self, clause: Plain, window: str) -> QLayout:
        limit, words = clause.get("limit", {}), self._words
        periods = [("", tr("No limit")), *((name, spoken(name)) for name in words.periods)]
        per = Combo(tr("Limit"), lambda name: self._put(clause, "limit.per", name or None))
        cost = self._words.implied(self._rule.value, [Clause(window)])[0].cost | clause.get("cost", {})
        prices = [
            captioned(
                Number(spoken(name), cost.get(name, 0), 0, 9, partial(self._put, clause, f"cost.{name}"))
            )
            for name in (*words.purse, *words.windows[window].costs)
        ]
        uses = Number(tr("Uses"), limit.get("uses", 1), 1, 99, partial(self._put, clause, "limit.uses"))
        may = Tick(tr("Optional"), clause.get("may", False), lambda on: self._put(clause, "may", on or None))
        parts: tuple[QWidget | QLayout, ...] = (
            captioned(per.offer(periods, limit.get("per", ""))),
            captioned(uses),
            *prices,
            may,
        )
        return shares(*((part, 1) for part in parts))

    def _conditions(self, node: Plain, field: str, paths: Sequence[str], window: str) -> list[forms.Part]:
        rows: list[forms.Part] = []
        for path in (path for path in paths if _get(node, f"{field}.{path}") is not None):
            whole, title = f"{field}.{path}", _title(path)
            drop = icon_button(
                "x", tr("Remove {word}", word=title), partial(self._put, node, whole, None, True)
            )
            control = self._condition(
                title, path.rpartition(".")[2], _get(node, whole), window, partial(self._put, node, whole)
            )
            rows.append(shares((captioned(control, title), 1), (drop, 0), spacing=6))

        def add(path: str) -> None:
            if path:
                empty = {"side": "friend", "kind": "ranged", "ask": tr("Near")}.get(
                    last := path.rpartition(".")[2]
                )
                self._put(
                    node, f"{field}.{path}", empty or ({} if last in ("has", "least", "most") else []), True
                )

        unused = [(path, _title(path)) for path in paths if _get(node, f"{field}.{path}") is None]
        return [*rows, Combo(tr("Add a condition"), add).offer([("", tr("Add a condition…")), *unused])]

    def _condition(
        self, title: str, field: str, value: Any, window: str, put: Callable[[Any], object]
    ) -> Any:
        known = ("ranged", "melee") if field == "kind" else choices.options(self._words, window, field)
        if field in ("side", "kind"):
            return Combo(title, put).offer([(each, spoken(each)) for each in known], value)
        if field in ("has", "least", "most"):
            text = ", ".join(f"{name} {n}" for name, n in value.items())
            return line(title, text, lambda typed: put(_bounds(typed)), tr("A name and a number: amount 3"))
        if field == "ask":
            return line(title, value, lambda typed: put(typed.strip()))
        return _words(title, value, known, put)

    def _deeds(self, do: list[Plain], window: str) -> list[forms.Part]:
        def add(op: str) -> None:
            if op:
                self._add(do, choices.blank(self._words, window, op))

        kinds = [(name := word_for(kind), spoken(name)) for kind in choices.operations(self._words, window)]
        adding = Combo(tr("Add what it does"), add).offer([("", tr("Add what it does…")), *kinds])
        return [*(self._deed(do, place, window) for place in range(len(do))), adding]

    def _deed(self, do: list[Plain], place: int, window: str) -> QWidget:
        op = do[place]
        kind, grid, nested = _OPERATIONS[op["op"]], QGridLayout(), list[forms.Part]()
        info = shape.type_info(kind)
        assert isinstance(info, shape.StructType)
        for field in info.fields:
            name = field.encode_name
            if name in ("then", "do") or (name == "else" and op.get(name)):
                inner = self._deeds(op.setdefault(name, []), STANDING if name == "do" else window)
                nested += [note(spoken(name)), *inner]
            elif name == "among":
                paths = ["side", "keyword", "not.keyword", "is", "has"]
                nested += self._conditions(op, name, paths, window)
            elif name == "if":
                nested += self._conditions(op, name, choices.conditions(self._words, window), window)
            elif name == "ways":
                nested += self._ways(op[name], window)
            elif name not in _RARE:
                grid.addLayout(
                    captioned(self._field(op, field, window), spoken(name)), *divmod(grid.count(), _ACROSS)
                )
        heading = note(spoken(op["op"]), "heading")
        heading.setToolTip(forms.tooltip(kind.__doc__ or ""))
        drop = icon_button("x", tr("Remove {word}", word=spoken(op["op"])), partial(self._remove, do, place))
        return forms.panel(shares((heading, 1), (drop, 0)), grid, *nested, spacing=6, margin=8)

    def _ways(self, ways: list[Plain], window: str) -> list[forms.Part]:
        parts: list[forms.Part] = []
        for place, way in enumerate(ways):
            drop = icon_button("x", tr("Remove the choice"), partial(self._remove, ways, place))
            parts.append(
                shares((line(tr("Choice"), way["name"], partial(self._put, way, "name")), 1), (drop, 0))
            )
            parts += self._deeds(way.setdefault("then", []), window)
        return [
            *parts,
            button(tr("Another choice"), partial(self._add, ways, {"name": tr("Choice")}), "plus"),
        ]

    def _field(self, op: Plain, field: shape.Field, window: str) -> Any:
        name = field.encode_name
        title, value, put = (
            f"{spoken(op['op'])}: {spoken(name)}",
            op.get(name, field.default),
            partial(self._put, op, name),
        )
        kinds = field.type.types if isinstance(field.type, shape.UnionType) else (field.type,)
        known = [str(v) for kind in kinds if isinstance(kind, shape.LiteralType) for v in kind.values]
        known = known or list(choices.options(self._words, window, name, op["op"]))
        if any(isinstance(kind, shape.CollectionType) for kind in kinds):
            return _words(title, value, known, put)
        if known:
            rights = self._words.rights if op["op"] == "right" and name == "to" else {}
            texts = {each: tr(rights[each].text, n="n") if each in rights else each for each in known}
            return Combo(title, put).offer([(key, spoken(text)) for key, text in texts.items()], str(value))
        if isinstance(value, bool):
            return Tick(title, value, put)
        numeric = any(isinstance(kind, shape.IntType) for kind in kinds)
        return line(
            title,
            "" if value is None else str(value),
            lambda typed: put(_amount(typed) if numeric else typed.strip()),
        )


def _words(title: str, value: Any, known: Sequence[str], put: Callable[[Any], object]) -> Any:
    now = [value] if isinstance(value, str) else list(value)
    if known:
        return ticks({each: spoken(each) for each in known}, now, put)
    return line(title, ", ".join(now), lambda typed: put(list(split_words(typed))), tr("Separated by commas"))


def _amount(typed: str) -> int | str | None:
    text = typed.strip()
    return (
        int(text)
        if text.lstrip("+-").isdecimal() and len(text) < 5 and text[1:2] not in ("+", "-")
        else text or None
    )


def _bounds(typed: str) -> Plain:
    pairs = (entry.partition(" ") for entry in split_words(typed))
    return {name: 1 if (n := _amount(rest)) is None else n for name, _, rest in pairs}


def _title(path: str) -> str:
    role, _, rest = path.partition(".")
    whose = {"subject": tr("It"), "other": tr("Its enemy"), "weapon": tr("Its weapon")}
    return f"{whose[role]}: {rest.replace('.', ' ')}" if role in whose else spoken(path.replace(".", " "))


def _get(node: Any, path: str) -> Any:
    for step in path.split("."):
        node = node.get(step) if isinstance(node, dict) else None
    return node


def _set(node: Plain, path: list[str], value: Any) -> None:
    step, *rest = path
    if rest and isinstance(inner := node.setdefault(step, {}), dict):
        _set(inner, rest, value)
        if not inner and step not in ("among",):
            del node[step]
    elif value is None:
        node.pop(step, None)
    elif not rest:
        node[step] = value
