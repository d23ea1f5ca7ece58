"""TOML as people type it: curly quotes, any case, stray spaces, and numbers where a pack has text."""

import datetime
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any, get_args

import msgspec
from msgspec import inspect as shape
from msgspec.structs import replace

from companion.forces.checks import Fault
from companion.rules.building.force import Profile, Save, Weapon
from companion.rules.building.pack import Change, Choice, Datacard, Options, Pack, ReadyForce
from companion.rules.errors import CompanionError
from companion.rules.games import GAMES, game
from companion.rules.ranked.game import RankedGame
from companion.rules.words import slug, tr

_CLOSES = r"(?=[^\S\n]*(?:[\]}=#]|,[^\S\n]*(?:$|[\"'“”„‘’{#\]]|[\w-]+[^\S\n]*=)|$))"
_TOKENS = re.compile(
    r"""(?P<kept>\#[^\n]*|"{3}[\s\S]*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*')"""
    r"|[“”„]{3}(?P<long>[\s\S]{0,20000}?)[“”]{3}"
    rf"""|[“”„"](?P<double>(?:\\.|[^\\\n]){{0,5000}}?)[“”"]{_CLOSES}"""
    rf"|[‘’'](?P<single>.{{0,5000}}?)[‘’']{_CLOSES}"
    r"|(?P<truth>\b(?:True|TRUE|False|FALSE)\b)|(?P<space>[^\S\n]|[\u200b\ufeff])|(?P<minus>[−–])",
    re.MULTILINE,
)
_FENCED = re.compile(r"\s*```\w* *(\n.*)```\s*", re.DOTALL)  # as copied from a chat
NESTING = 100
# The reader's time and memory grow with the square of a dotted key's length.
_TOO_DEEP = re.compile(
    rf"""\.(?:[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.){{{NESTING}}}"""
    rf"""|[\[{{](?:[^\[\]{{}}]*+[\[{{]){{{NESTING}}}"""
)
_SAVES = {"sv": "save", "save": "save", "armour-save": "save", "ward": "ward", "ward-save": "ward"}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_MARKS = str.maketrans({"“": '"', "”": '"', "″": '"', "−": "-", "–": "-"})


def load_toml(text: str) -> dict[str, Any]:
    """Raises `tomllib.TOMLDecodeError`, with the line."""
    if deep := _TOO_DEEP.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise CompanionError(
            tr("line {line} is nested more than {most} levels deep.", line=line, most=NESTING)
        )
    text = unicodedata.normalize("NFC", text)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return tomllib.loads(_TOKENS.sub(_straightened, text))


def _straightened(found: re.Match[str]) -> str:
    kind = found.lastgroup or ""
    text = found[kind]
    if kind in ("long", "double"):
        quote = '"""' if kind == "long" else '"'
        return quote + re.sub(r'\\[“”"]|"', r'\\"', text) + quote
    if kind == "single":
        return msgspec.json.encode(text).decode()
    return {"truth": text.lower(), "space": " ", "minus": "-"}.get(kind, text)


@cache
def _shape(kind: type) -> shape.Type:
    return shape.type_info(kind)


def as_typed(value: Any, kind: type) -> Any:
    """A document with its keys and fixed words spelled as `kind` spells them. What is wrong stays wrong."""
    return _conform(value, _shape(kind))


def _conform(value: Any, kind: shape.Type) -> Any:
    if isinstance(kind, shape.Metadata):
        return _conform(value, kind.type)
    if isinstance(kind, shape.UnionType):
        tries = (_conform(value, each) for each in kind.types if _suits(value, each))
        return next(tries, value)
    if isinstance(kind, shape.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field.type for field in kind.fields}
        spelled = {_spelled(key, fields): item for key, item in value.items()}
        if len(spelled) < len(value):
            raise Fault(
                tr("A key is given twice among: {keys}.", keys=", ".join(value)), str(value.get("id", ""))
            )
        return {key: _conform(item, fields[key]) if key in fields else item for key, item in spelled.items()}
    if isinstance(kind, shape.CollectionType) and isinstance(value, list):
        return [_conform(item, kind.item_type) for item in value]
    if isinstance(kind, shape.CollectionType) and isinstance(value, str) and "," not in value:
        return [_conform(value, kind.item_type)] if value.strip() else []
    if isinstance(kind, shape.DictType) and isinstance(value, dict):
        return {_conform(key, kind.key_type): _conform(item, kind.value_type) for key, item in value.items()}
    if isinstance(kind, shape.BoolType) and isinstance(value, str):
        return _TRUTHS.get(slug(value), value)
    if isinstance(kind, shape.LiteralType) and isinstance(value, str):
        return _spelled(value, map(str, kind.values))
    if isinstance(kind, shape.StrType) and type(value) in (str, int, float, datetime.date):
        return re.sub(r"[^\S\n]+", " ", str(value)).strip()
    if isinstance(kind, shape.IntType) and isinstance(value, str):
        return int(value) if re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", value) else value
    return value


def _suits(value: Any, kind: shape.Type) -> bool:
    if isinstance(value, dict):
        return isinstance(kind, shape.StructType | shape.DictType)
    if isinstance(value, list):
        return isinstance(kind, shape.CollectionType)
    if isinstance(value, str):
        return isinstance(kind, shape.StrType | shape.LiteralType | shape.IntType | shape.CollectionType)
    return False


def _spelled(word: str, known: Iterable[str]) -> str:
    known = list(known)
    return word if word in known else next((each for each in known if slug(each) == slug(word)), word)


def game_id(typed: str) -> str:
    return game(next((key for key, each in GAMES.items() if slug(typed) in (key, slug(each.name))), typed)).id


def tidied(pack: Pack) -> Pack:
    """Stats under the game's own labels, effects in its words, and references as their ids are spelled."""
    rules = game(pack.game)
    weapon_ids, rule_ids, group_ids, card_ids = (
        _Ids(item.id for item in items) for items in (pack.weapons, pack.rules, pack.options, pack.datacards)
    )
    groups = (*pack.options, *(g for c in pack.datacards for g in c.options if not isinstance(g, str)))
    choice_ids = _Ids(choice.id for each in groups for choice in each.choices)

    models, arms = rules.model_columns, rules.weapon_columns

    def with_stats(item: Any) -> Any:
        columns, step = arms if isinstance(item, Weapon) else models, isinstance(item, Choice | Profile)
        stats = dict(columns.respelled(label, value, step) for label, value in item.stats.items())
        if len(stats) < len(item.stats):
            text = tr(
                "{name}: a stat is given twice among {keys}.", name=item.name, keys=", ".join(item.stats)
            )
            raise Fault(text, item.id, "stats")
        if isinstance(rules, RankedGame) and not isinstance(item, Weapon):
            item = _with_saves(item, stats)
        if isinstance(item, Weapon):
            names = (name.translate(_MARKS) for name in item.rules)
            item = replace(item, rules=tuple(names))
        return replace(item, stats=stats)

    def kit(item: Choice | Datacard) -> Any:
        return replace(
            with_stats(item),
            name=item.name or item.id,
            profiles=tuple(map(with_stats, item.profiles)),
            weapons=tuple(weapon_ids[w] if isinstance(w, str) else with_stats(w) for w in item.weapons),
            rules=tuple(rule_ids[name] for name in item.rules),
        )

    def group(item: Options) -> Options:
        needs = tuple(choice_ids[each] for each in item.needs)
        return replace(item, choices=tuple(map(kit, item.choices)), needs=needs)

    def card(item: Datacard) -> Any:
        options = tuple(group_ids[each] if isinstance(each, str) else group(each) for each in item.options)
        return replace(kit(item), options=options)

    def ready(item: ReadyForce) -> ReadyForce:
        units = tuple(
            replace(
                u,
                datacard=card_ids[u.datacard],
                choices=u.choices and tuple(choice_ids[c] for c in u.choices),
            )
            for u in item.units
        )
        equipment = tuple(rule_ids[each] for each in item.equipment)
        return replace(item, name=item.name or item.id, units=units, equipment=equipment)

    def change(item: Change) -> Change:
        *path, label = item.path.split("/")
        if path[-1:] != ["stats"] or "effect" in path or item.value is None:
            return item
        label, value = (arms if "weapons" in path else models).respelled(
            label, str(item.value), "choices" in path
        )
        return Change("/".join((*path, label)), value)

    return replace(
        pack,
        datacards=tuple(map(card, pack.datacards)),
        weapons=tuple(map(with_stats, pack.weapons)),
        options=tuple(map(group, pack.options)),
        rules=tuple(
            replace(
                rule,
                kind=slug(rule.kind),
                effect=as_typed(rule.effect, old)
                if rule.effect and (old := rules.words and rules.words.format_1())
                else rule.effect,
            )
            for rule in pack.rules
        ),
        limits=tuple(
            replace(each, weights={card_ids[key]: n for key, n in each.weights.items()})
            for each in pack.limits
        ),
        forces=tuple(map(ready, pack.forces)),
        versions=tuple(replace(each, changes=tuple(map(change, each.changes))) for each in pack.versions),
    )


def _with_saves(item: Any, stats: dict[str, str]) -> Any:
    """Takes a save out of a regiment's stats, where some books print it, and into its own field."""
    for label in list(stats):
        field, score = _SAVES.get(slug(label)), f"{stats[label].removesuffix('+')}+"
        if field and not getattr(item, field) and score in (*get_args(Save), "-+"):
            item = replace(item, **{field: "" if score == "-+" else score})
            del stats[label]
    return item


class _Ids:
    def __init__(self, ids: Iterable[str]) -> None:
        self._exact = dict.fromkeys(ids)
        self._loose = {slug(each): each for each in self._exact}

    def __getitem__(self, typed: str) -> str:
        return typed if typed in self._exact else self._loose.get(slug(typed), typed)
