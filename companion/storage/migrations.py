"""The steps from each version to the next, and the walk that brings them to every stored part."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from companion.rules.building.changes import steps as path_of
from companion.rules.building.force import Force, Rule, Unit
from companion.rules.building.pack import Change, Pack
from companion.rules.ranked.lifting import to_parts, with_parts

Document = dict[str, Any]
Step = Callable[[Document, str], Document]


def _use_marks(delta: Document, game: str) -> Document:
    if game != "kill-team":
        return delta
    from companion.rules.kill_team.lift import lift_marks

    return lift_marks(delta)


# By the version that they start from, then by the name of a stored class: "Unit", "Rule", "Weapon",
# "Datacard", "Delta", "Call", "Event", "Draft", "Secret"... A step gets one of them as plain JSON,
# without the fields that were at their default, and the game's id. It returns the new one and leaves
# its argument alone. What a part holds is lifted before the part itself.
STEPS: dict[int, dict[str, list[Step]]] = {
    1: {
        "Unit": [with_parts],
        "Datacard": [with_parts],
        "Choice": [with_parts],
        "Change": [to_parts],
        "Delta": [_use_marks],
    },
}

_shape = cache(inspect.type_info)


@cache
def _fields(owner: type) -> dict[str, inspect.Type]:
    shape = _shape(owner)
    return {f.encode_name: f.type for f in shape.fields} if isinstance(shape, inspect.StructType) else {}


class Lift:
    """From one version to the next. What has not the expected shape is left for decoding to refuse."""

    def __init__(self, version: int, game: str) -> None:
        self._steps, self._game = STEPS.get(version, {}), game

    def whole(self, document: Any, shape: Any) -> Any:
        return self._part(document, _shape(shape)) if self._steps else document

    def _part(self, value: Any, shape: inspect.Type | None) -> Any:
        if isinstance(shape, inspect.UnionType):
            for each in shape.types:
                value = self._part(value, each)
        elif isinstance(value, dict) and isinstance(shape, inspect.StructType):
            return self._stored(value, shape.cls)
        elif isinstance(value, dict) and isinstance(shape, inspect.DictType):
            return {key: self._part(item, shape.value_type) for key, item in value.items()}
        elif isinstance(value, list | tuple) and isinstance(shape, inspect.CollectionType):
            return [self._part(item, shape.item_type) for item in value]
        elif isinstance(value, list | tuple) and isinstance(shape, inspect.TupleType):
            shapes = dict(enumerate(shape.item_types))
            return [self._part(item, shapes.get(n)) for n, item in enumerate(value)]
        return value

    def _stored(self, old: Document, owner: type) -> Document:
        fields, name = _fields(owner), owner.__name__
        new: Document = {
            k: v if isinstance(v, str | int) else self._part(v, fields.get(k)) for k, v in old.items()
        }
        try:
            # Three places hold units or rules without saying so in their type.
            if name == "Call" and new["action"] == "add-model":
                new["args"] = new["args"] | {"unit": self.whole(new["args"]["unit"], Unit)}
            elif name == "Delta" and self._game == "mordheim" and "marks" in new:
                new["marks"] = {on: self._gained(marks) for on, marks in new["marks"].items()}
            elif owner is Change and "value" in new:
                new["value"] = self._changed(path_of(Change(new["path"])), new["value"])
            for step in self._steps.get(name, ()):
                new = step(new, self._game)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise msgspec.ValidationError(f"Malformed `{name}`: {error!r}") from error
        return new

    def _gained(self, marks: Document) -> Document:
        """A warrior's new injuries and skills are rules, kept as JSON among his marks."""

        def rule(word: str) -> str:
            if not word.startswith('{"id":'):
                return word
            return msgspec.json.encode(self.whole(msgspec.json.decode(word), Rule)).decode()

        return {k: list(map(rule, v)) if isinstance(v, list) else v for k, v in marks.items()}

    def _changed(self, path: list[str], value: Any) -> Any:
        """A correction's value is whatever its path leads to in a pack or a force."""
        shape: inspect.Type | None = _shape(Pack if path[0] in _fields(Pack) else Force)
        for step in path:
            if isinstance(shape, inspect.UnionType):
                shape = next((each for each in shape.types if isinstance(each, inspect.StructType)), None)
            if isinstance(shape, inspect.StructType):
                if shape.cls is Rule and step == path[-1] == "effect":
                    return self.whole({"id": path[-2], "name": "", "effect": value}, Rule).get("effect")
                shape = _fields(shape.cls).get(step)
            else:
                shape = shape.item_type if isinstance(shape, inspect.CollectionType) else None
        return self._part(value, shape)
