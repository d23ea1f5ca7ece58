"""Writes small BattleScribe files the way that app does, and reads them with the importer."""

import io
import json
import zipfile
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from companion.forces.importers import batch
from companion.forces.library import Library
from companion.forces.packs import with_includes
from companion.rules.building.recruit import options_of, recruit
from companion.rules.words import slug

KILL_TEAM, SIXTH = "c521-ad27-44df-f959", "6d8e-38d9-3c69-febf"
OLD_WORLD, MORDHEIM = "sys-31d1-bf57-53ea-ad55", "9481a749-7900-614b-1695-bdc2899069c1"
_COLUMNS = {
    "Operative": "APL,Move,Save,Wounds",
    "Weapons": "ATK,HIT,DMG,WR",
    "Profile": "Mv,WS,BS,S,T,W,I,A,Ld",
    "Model": "M,WS,BS,S,T,W,I,A,Ld",
    "Weapon": "Range,Strength,Special Rules",
    "Magic Weapons": "R,S,AP,Special Rules,Note",
    "Armour": "Saving Throw Modifier,Special rules",
    "Unit": "Troop Type",
    "H-t-h Weapon": "Str,Special",
    "Ranged Weapon": "Range,Str,Special",
}


def element(tag, *children, **fields):
    """Each child goes into the wrapper for its kind."""
    made = Element(
        tag, {key: str(value).lower() if value is True else str(value) for key, value in fields.items()}
    )
    for child in children:
        name = child.tag[:-1] + "ies" if child.tag.endswith("y") else child.tag + "s"
        name = f"shared{name[0].upper()}{name[1:]}" if child.attrib.pop("_shared", None) else name
        wrapper = made.find(name)
        (SubElement(made, name) if wrapper is None else wrapper).append(child)
    return made


def named(tag, name, *children, **fields):
    return element(tag, *children, **{"name": name, "id": slug(name)} | fields)


def shared(made):
    made.set("_shared", "true")
    return made


def profile(kind, name, values, *children):
    columns = []
    for label, value in zip(_COLUMNS.get(kind, "Description").split(","), values.split("|"), strict=True):
        columns.append(element("characteristic", name=label, typeId=slug(label)))
        columns[-1].text = value
    return named("profile", name, *columns, *children, typeName=kind, id=f"profile-{slug(name)}")


def rule(name, text=""):
    made = named("rule", name, id=f"rule-{slug(name)}")
    SubElement(made, "description").text = text
    return made


def limit(kind, value, scope="parent", **fields):
    return element(
        "constraint", **{"type": kind, "value": value, "scope": scope, "field": "selections"} | fields
    )


def exactly(count, scope="parent"):
    return limit("min", count, scope), limit("max", count, scope)


def cost(value, name="pts"):
    return element("cost", name=name, typeId="money", value=value)


def entry(name, *children, kind="upgrade", **fields):
    return named("selectionEntry", name, *children, type=kind, **fields)


def group(name, *children, **fields):
    return named("selectionEntryGroup", name, *children, **fields)


def link(name, *children, tag="entryLink", to=None, **fields):
    return named(tag, name, *children, targetId=to or slug(name), id=f"link-{slug(name)}", **fields)


def category(name, *children):
    return link(name, *children, tag="categoryLink")


def modifier(kind, field, value, *children):
    return element("modifier", *children, type=kind, field=field, value=value)


def condition(kind, child, scope, value=1):
    return element("condition", type=kind, childId=child, scope=scope, value=value, field="selections")


def pick(name, *children, kind="upgrade", number=1, **fields):
    return named("selection", name, *children, type=kind, number=number, **fields)


def tag(name):
    return named("category", name)


def xml(root):
    root.set("xmlns", f"http://www.battlescribe.net/schema/{root.tag}Schema")
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n' + tostring(root, encoding="unicode")


def system(game, name, *children):
    return xml(named("gameSystem", name, *children, id=game, battleScribeVersion="2.03"))


def catalogue(game, name, *children, **fields):
    return xml(named("catalogue", name, *children, gameSystemId=game, revision=3, **fields))


def roster(game, name, faction, *children, **fields):
    force = element("force", *children, name="Standard", catalogueName=faction, catalogueRevision=3)
    return xml(named("roster", name, force, gameSystemId=game, **fields))


def as_new_recruit(text):
    """The same tree as JSON: arrays for wrappers, typed numbers, and nothing where a value is empty."""
    from defusedxml.ElementTree import fromstring

    def convert(node):
        made = {
            key: int(value) if key in ("number", "value") and value.isdecimal() else value
            for key, value in node.attrib.items()
        }
        made |= {"$text": node.text} if node.text and node.text.strip() else {}
        for child in node:
            made[child.tag.rpartition("}")[2]] = [convert(each) for each in child] or child.text
        return made

    root = fromstring(text)
    return json.dumps({root.tag.rpartition("}")[2]: convert(root)}, indent=1, ensure_ascii=False)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


class Desk:
    """A player's folder of files, and their library."""

    def __init__(self, folder, home):
        self.folder = folder
        self.library = Library(home)

    def put(self, files):
        paths = [self.folder / name for name in files]
        for path, data in zip(paths, files.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data.encode() if isinstance(data, str) else data)
        return paths

    def read(self, files):
        return batch.read(self.put(files), self.library)

    def keep(self, files):
        return batch.keep(self.read(files), self.library)

    def pack(self, files):
        return with_includes(self.read(files).packs[0])

    def force(self, text):
        return self.read({"list": text}).forces[0]

    def stored(self):
        paths = self.library.folder.rglob("*")
        return {path: path.read_bytes() for path in paths if path.is_file() and path.name != "index.json"}


def called(items, name):
    found = [item for item in items if item.name == name]
    assert found, f"no {name!r} among {[item.name for item in items]}"
    return found[0]


def names(items):
    return [item.name for item in items]


def built(pack, name, *choices, size=None):
    """A unit from the builder, with the choices of these names or else the defaults."""
    card = called(pack.datacards, name)
    offered = [choice for each in options_of(pack, card) for choice in each.choices]
    return recruit(pack, card, [called(offered, each).id for each in choices] or None, size)
