"""Import every list and catalogue in some folders, and check what must always hold.

    python -m tests.sweep FOLDER...

Each folder that holds data is read as one import. It prints its counts, and fails on any fault.
"""

import json
import sys
import zipfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from companion.forces.importers import batch
from companion.forces.library import Library
from companion.forces.packs import with_includes
from companion.rules.building.characteristics import LABELS
from companion.rules.building.recruit import force_of, recruit
from companion.rules.errors import CompanionError
from companion.rules.games import game
from companion.rules.words import slug

MONEY = ("pts", "points", "gc")


def roster_in(path):
    """A BattleScribe roster as plain dictionaries, read without the importer. None for any other file."""
    if path.suffix == ".json":
        document = json.loads(path.read_bytes())
        return document.get("roster") if isinstance(document, dict) else None
    if path.suffix == ".rosz":
        with zipfile.ZipFile(path) as archive:
            return _plain(ElementTree.fromstring(archive.read(archive.namelist()[0])))
    return _plain(ElementTree.parse(path).getroot()) if path.suffix == ".ros" else None


def _plain(element):
    return element.attrib | {each.tag.rpartition("}")[2]: list(map(_plain, each)) for each in element}


def _below(node, key):
    for each in node.get(key, ()):
        yield each
        yield from _below(each, key)


def models_written(roster):
    """The models of a roster's innermost model entries, which leaves out wrappers such as "2 chariots"."""
    picks = [pick for force in _below(roster, "forces") for pick in _below(force, "selections")]
    return sum(
        int(pick["number"])
        for pick in picks
        if pick["type"] == "model"
        and not pick.get("subType")
        and not any(
            each["type"] == "model" and not each.get("subType") for each in _below(pick, "selections")
        )
    )


def models_read(unit):
    """With every part that a file may write as a model."""
    aboard = sum(part.count for part in unit.profiles if part.role in ("crew", "mount", "chariot"))
    return unit.size * (1 + aboard) + sum(p.count for p in unit.profiles if p.role in ("machine", "handler"))


def unit_faults(rules, force, unit, notes):
    if any(slug(rule.name) == "none" for rule in unit.rules):
        yield "has a rule named None"
    rules.figures(force, unit)
    whole = unit.profiles and all(unit.stats.get(label) for label in rules.stat_labels)
    if whole and rules.stat_labels == LABELS:
        figured = [{k for k, v in part.stats.items() if any(map(str.isdigit, v))} for part in unit.profiles]
        whole = {"WS", "T", "W"} <= set().union(*figured)
    if not whole and unit.name not in notes:
        yield "has no full stat line, and no note"


def roster_faults(roster, force, notes):
    stated = sum(float(cost["value"]) for cost in roster.get("costs", ()) if cost["name"].strip() in MONEY)
    points = sum(unit.points for unit in force.units)
    if stated and abs(points - stated) >= 1:
        yield "points", f"{points} points for the file's {stated:g}", "The file says" in notes
    written, most = models_written(roster), sum(map(models_read, force.units))
    if written > most:
        yield "models", f"{most} models for the file's {written}", False


def sweep(folder, counts):
    files = sorted(path for path in folder.iterdir() if path.is_file() and path.suffix != ".md")
    if not files:
        return
    with TemporaryDirectory() as home:
        try:
            report = batch.read(files, Library(Path(home)))
        except CompanionError:
            counts["files refused"] += len(files)
            return
    counts["files refused"] += len(report.refused)
    for reading in report.readings:
        notes, rules = "\n".join(reading.notes), game(reading.game)
        if reading.pack:
            pack = with_includes(reading.pack)
            force = force_of(pack, "", "", [recruit(pack, card) for card in pack.datacards])
        elif (force := reading.force) is None:
            continue
        counts["packs" if reading.pack else "forces"] += 1
        counts["datacards" if reading.pack else "units"] += len(force.units)
        counts["without stats, with a note"] += sum(not unit.profiles for unit in force.units)
        for unit in force.units:
            yield from (f"{reading.file}: {unit.name} {f}" for f in unit_faults(rules, force, unit, notes))
        path = folder / Path(reading.file).name
        if reading.force and path.is_file() and (roster := roster_in(path)):
            counts["rosters added up"] += 1
            for what, fault, noted in roster_faults(roster, force, notes):
                if noted:
                    counts[f"{what} that differ, with a note"] += 1
                else:
                    yield f"{reading.file}: {fault}"


def main(roots):
    counts, faults = Counter(), []
    for root in map(Path, roots):
        for folder in sorted({path.parent for path in root.rglob("*") if path.is_file()}):
            faults += sweep(folder, counts)
    print(*faults, *(f"{n} {what}" for what, n in counts.items()), f"{len(faults)} faults", sep="\n")
    return 1 if faults or not counts["packs"] + counts["forces"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
