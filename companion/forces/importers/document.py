"""XML and JSON as one kind of tree, in which a missing or mistyped field reads as empty."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any
from xml.parsers.expat import ErrorString, errors

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from companion.forces.importers import bounds
from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.storage.files import decode

TEXT = "$text"  # New Recruit's name for an element's own text
ITEMS = "$items"  # of a document that is a bare list

_SMALL = 4 * bounds.MEGABYTE  # XML that the parser itself refuses quickly enough
_PLAIN = str.maketrans(
    dict.fromkeys("\xa0\u2007\u2009\u202f\t", " ")
    | dict.fromkeys("‘’‛′", "'")
    | dict.fromkeys("“”„″", '"')
    | dict.fromkeys("\u200b\u200e\u200f\ufeff\xad", "")
)
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Node:
    __slots__ = ("fields", "lists")

    def __init__(self, fields: dict[str, str]) -> None:
        self.fields = fields
        self.lists: dict[str, list[Node]] = {}

    def __getitem__(self, key: str) -> str:
        return self.fields.get(key, "").strip()

    def __contains__(self, key: str) -> bool:
        return key in self.fields or key in self.lists

    def each(self, key: str) -> Sequence["Node"]:
        return self.lists.get(key, ())

    def one(self, key: str) -> "Node":
        return next(iter(self.each(key)), None) or Node({})

    def line(self, key: str) -> str:
        return " ".join(self.prose(key).split())

    def prose(self, key: str) -> str:
        return clean(self.fields.get(key, ""))

    def flag(self, key: str) -> bool:
        return self[key].lower() in ("true", "1")

    def number(self, key: str, default: float = 0) -> float:
        return as_number(self[key], default)

    def everything(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            for nodes in node.lists.values():
                waiting += nodes


def as_number(text: str, default: float = 0) -> float:
    try:
        value = float(text)
    except ValueError:
        return default
    return max(-1e6, min(value, 1e6)) if math.isfinite(value) else default


def clean(text: str) -> str:
    """The same text however it was typed: plain quotes and spaces, composed accents, no Markdown bold."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_PLAIN))
    if not text.isprintable():
        text = _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", " "))
        text = "\n".join(line.rstrip() for line in text.split("\n"))
    return text.replace("**", "").strip()


def is_xml(data: bytes) -> bool:
    """Past any byte-order mark and blank lines."""
    return data[:1000].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def parse_xml(data: bytes, name: str) -> Node:
    """A node that holds the root element under its name, as New Recruit's JSON does."""
    if len(data) > _SMALL:
        tags = data.replace(b"<?", b"").replace(b"<!", b"").replace(b"</", b"\1").replace(b"/>", b"\1")
        if b"\1" in tags:  # otherwise it is UTF-16, and the parser does the counting
            _measure(tags, b"<", b"\1", name)
    builder = _Builder(name)
    _feed(builder, data, name)
    return builder.nodes[0]


def xml_head(data: bytes) -> Node:
    """As `parse_xml`, with the root element alone. Empty if that cannot be read."""
    builder = _HeadBuilder("")
    with suppress(CompanionError):
        _feed(builder, data, "")
    return builder.nodes[0]


def _feed(builder: "_Builder", data: bytes, name: str) -> None:
    parser = DefusedXMLParser(target=object(), forbid_dtd=True)
    # Straight from expat, which keeps the defused handlers: an element tree in between triples the time.
    expat = parser.parser
    expat.ordered_attributes = False
    expat.DefaultHandlerExpand = expat.CommentHandler = expat.ProcessingInstructionHandler = None
    expat.StartElementHandler = builder.start
    expat.EndElementHandler = builder.end
    expat.CharacterDataHandler = builder.text.append
    data = data.lstrip()
    try:
        parser.feed(data)
        parser.close()
    except DefusedXmlException:
        text = tr("{name} declares a document type or entities, which no army list needs.", name=name)
        raise bounds.spoilt(text) from None
    except (LookupError, ValueError):
        text = tr("{name} declares an encoding that the app does not read. Export it again as UTF-8.")
        raise CompanionError(text.format(name=name)) from None
    except ParseError as error:
        line, why = error.position[0], ErrorString(error.code)
        if why == errors.XML_ERROR_INCORRECT_ENCODING:
            text = tr("{name} is not in the encoding that its first line declares. Save it again as UTF-8.")
            raise CompanionError(text.format(name=name)) from None
        if why == errors.XML_ERROR_INVALID_TOKEN and not data[expat.ErrorByteIndex :][:1].isascii():
            decode(data, name)  # names the cause, unless the fault is a curly quote or the like
        raise _damaged(name, line, why) from None


def _measure(data: bytes, opening: bytes, closing: bytes, name: str) -> None:
    """Refuses what is too deep or has too many parts, before any of it is built."""
    steps = data.translate(
        bytes.maketrans(opening + closing, b"\1" * len(opening) + b"\xff" * len(closing)),
        _all_but(opening + closing),
    )
    if max(accumulate(memoryview(steps[: 2 * bounds.ELEMENTS]).cast("b")), default=0) > bounds.NESTING:
        raise bounds.too_deep(name)
    if steps.count(1) > bounds.ELEMENTS:
        raise bounds.too_many_elements(name)


def _all_but(kept: bytes) -> bytes:
    return bytes(range(256)).translate(None, kept)


class _Builder:
    """BattleScribe's elements alternate: an item, a wrapper or text field in it, the items in that."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.nodes = [Node({})]
        self.wrappers: list[str] = []
        self.text: list[str] = []
        self.depth = 0
        self.count = 0

    def start(self, tag: str, fields: dict[str, str]) -> None:
        self.depth += 1
        self.count += 1
        if self.depth > bounds.NESTING:
            raise bounds.too_deep(self.name)
        if self.count > bounds.ELEMENTS:
            raise bounds.too_many_elements(self.name)
        self.text.clear()
        if self.depth % 2 == 0:
            self.wrappers.append(tag.rpartition("}")[2])
            return
        node = Node(fields)
        key = self.wrappers[-1] if self.wrappers else tag.rpartition("}")[2]
        self.nodes[-1].lists.setdefault(key, []).append(node)
        self.nodes.append(node)

    def end(self, tag: str) -> None:
        node, key = (self.nodes.pop(), TEXT) if self.depth % 2 else (self.nodes[-1], self.wrappers.pop())
        self.depth -= 1
        if self.text:
            if not (text := "".join(self.text)).isspace():
                node.fields[key] = text
            self.text.clear()


class _HeadBuilder(_Builder):
    def start(self, tag: str, fields: dict[str, str]) -> None:
        super().start(tag, fields)
        raise CompanionError


def parse_json(data: bytes, name: str) -> Node:
    text = decode(data, name).strip("\ufeff \t\n\xa0\0\x1a")
    syntax = _syntax(text)
    _measure(syntax, b"[{", b"]}", name)
    if syntax.count(b",") - syntax.count(b":") > bounds.ELEMENTS:
        raise bounds.too_many_elements(name)
    try:
        document = json.loads(text, strict=False, parse_int=str, parse_float=_figure, parse_constant=str)
    except json.JSONDecodeError as error:
        raise _damaged(name, error.lineno, error.msg.lower().removesuffix(" at")) from None
    return _node(document)


def _syntax(text: str) -> bytes:
    """JSON's brackets, commas and colons, less those inside strings."""
    marks = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _all_but(b'"[]{},:'))
    marks, inside, outside = marks.replace(b'""', b""), 0, []
    for start in range(0, len(marks), 2**16):  # a piece at a time, to bound the memory
        parts = marks[start : start + 2**16].split(b'"')
        outside.append(b"".join(parts[inside::2]))
        inside = (inside + len(parts) - 1) % 2
    return b"".join(outside)


def _figure(text: str) -> str:
    return re.sub(r"\.0+$", "", text)


def _node(value: Any) -> Node:
    if isinstance(value, list):
        value = {ITEMS: value}
    elif not isinstance(value, dict):
        value = {TEXT: value}
    node = Node({})
    for key, item in value.items():
        if isinstance(item, str | bool):
            node.fields[key] = str(item)
        elif item is not None:
            items = item if isinstance(item, list) else [item]
            node.lists[key] = [_node(each) for each in items if each is not None]
    return node


def as_json(node: Node) -> dict[str, Any]:
    """What `parse_json` reads back as the same node."""
    return node.fields | {key: [as_json(each) for each in nodes] for key, nodes in node.lists.items()}


def _damaged(name: str, line: int, why: str) -> CompanionError:
    text = tr("{name} is damaged or cut short at line {line}: {why}.", name=name, line=line, why=why)
    return bounds.spoilt(text)
