"""The text export, in its regular, compact, Markdown and simple forms."""

import re
from collections.abc import Iterator

from companion.forces.importers.document import as_number, clean
from companion.forces.importers.fantasy import comma_separated
from companion.forces.importers.old_world_builder.entries import SECTIONS, ArmyList, Entry, Option
from companion.forces.importers.old_world_builder.names import is_renegade, plain
from companion.forces.importers.report import Notes
from companion.forces.importers.systems import OtherGame
from companion.rules.building.characteristics import LABELS
from companion.rules.errors import CompanionError
from companion.rules.words import slug, tr

LONGEST = 200_000  # characters
_LINE = 4000
_FOOTER = re.compile(r'(?i)"Old World Builder"')
_SIGNS = re.compile(r"(?im)^\W{0,8}(Warhammer: The Old World, |\+\+ Core Units (\[\d+ pts\] )?\+\+)")
_GAME = re.compile(r"(?i)(Warhammer[^,]{0,40}|The Old World), (.*)")
_PRICED = re.compile(r"(.*?) ?\[ ?([0-9][0-9,. ]{0,9}) ?[^\W\d]{1,8}\.? ?\]")
_HEADING = re.compile(r"\+\+ ?(.*?) ?\+\+|### (.*)")
_FIGURE = re.compile(r" [^\s()\[\]]{1,4} ?\(((?:[^()]|\([^()]*\))*)\)")
_RULES = re.compile(r"(?i)Special Rules(?: \((.{1,80}?)\))?: ?(.*)")
_NOTE = re.compile(r"(?i)(?:Custom )?notes?\b:? ?(.*)")
_PAGE = re.compile(r" ?\[[^\[\]]{0,80}\bp(?:age|g)?\.? ?[0-9][^\[\]]{0,20}\]")
_BULLET = re.compile(r"[-–—•*·] ?")


def is_export(start: str) -> bool:
    text = clean(start)
    return not re.match(r'<|\{\s*"|\[\s*\{', text) and bool(_FOOTER.search(text) or _SIGNS.search(text))


def exported(text: str, file: str, notes: Notes) -> ArmyList:
    if len(text) > LONGEST or any(len(line) > _LINE for line in text.splitlines()):
        words = tr("{name} is too long for a list: the limit is {most:,} characters, and {line:,} in a line.")
        raise CompanionError(words.format(name=file, most=LONGEST, line=_LINE))
    lines = [_unquoted(line) for line in clean(text).splitlines()]
    lines = [line for line in lines if not re.fullmatch(r"```\w*|[-=—_]{3,}|—|\W*https://old-world\S*", line)]
    end = next((n for n, line in enumerate(lines) if _FOOTER.search(line)), len(lines))
    if sum(bool(_GAME.fullmatch(line)) for line in lines) > 1 or any(map(_FOOTER.search, lines[end + 1 :])):
        raise CompanionError(tr("{name} holds more than one list. Save each by itself.", name=file))
    army, body = _header(lines[:end], file)
    army.terse = not any(map(_HEADING.fullmatch, body))
    if army.terse:
        army.entries = [_simple(line) for line in body if line]
    else:
        army.entries = list(_entries(body, notes))
    if all(entry.total is None for entry in army.entries):
        notes.check(tr("This export hides points and magic items. Export the whole list to have them."))
    return army


def _unquoted(line: str) -> str:
    """As it is once a forum or a mail has carried it."""
    return " ".join(re.sub(r"(?i)\[/?(b|i|u|code|quote|spoiler)\]|\*\*", "", line).lstrip("> ").split())


def _priced(line: str) -> tuple[str, float | None]:
    found = _PRICED.fullmatch(line)
    return (found[1], as_number(re.sub(r" |[,.](?=[0-9]{3})", "", found[2]))) if found else (line, None)


def _header(lines: list[str], file: str) -> tuple[ArmyList, list[str]]:
    """The compact form has none."""
    for place, line in enumerate(lines):
        if _HEADING.fullmatch(line):
            return ArmyList("", "", "", []), lines[place:]
        if game := _GAME.fullmatch(line):
            if "old-world" not in slug(game[1]):
                raise OtherGame(file, tr("a list for {game}", game=game[1]))
            name, total = _priced(next(filter(None, reversed(lines[:place])), "").removeprefix("## "))
            army, *others = game[2].split(", ")
            composition = next(filter(is_renegade, others), others[0] if others else army)
            army = slug(army.replace("&", "and"))
            return ArmyList(name, army, slug(composition), [], total=total), lines[place + 1 :]
    return ArmyList("", "", "", []), lines


def _head(line: str, section: str, total: float | None) -> Entry:
    sized = re.fullmatch(r"([0-9]{1,7})x? (.+)", line)
    return Entry(sized[2] if sized else line, section, int(sized[1]) if sized else 0, total=total)


def _simple(line: str) -> Entry:
    """ "20 State Troops, Halberds, Full Command - 135"."""
    priced = re.fullmatch(r"(.*) [-–—] ([0-9]{1,6}(?:\.[0-9]+)?)", line)
    name, _, options = (priced[1] if priced else line).partition(", ")
    entry = _head(name, "", as_number(priced[2]) if priced else None)
    entry.options = _options(options)
    return entry


def _entries(lines: list[str], notes: Notes) -> Iterator[Entry]:
    markdown = any(line.startswith("### ") for line in lines)
    priced = any(_priced(line)[1] is not None for line in lines)
    section, blocks, apart = "", list[tuple[Entry, list[str]]](), True
    for line in lines:
        if heading := _HEADING.fullmatch(line):
            title = slug(heading[1] or heading[2] or "")
            section, apart = next((each for each in SECTIONS if title.startswith(each)), ""), True
            continue
        bulleted = _BULLET.match(line)
        name, total = _priced(line[bulleted.end() :] if bulleted and markdown else line)
        if priced:
            starts = total is not None
        elif markdown:
            starts = bool(bulleted) and not re.match(r"#|__", name) and not _figures(name)
        else:
            detail = bulleted or line.startswith("(") or _figures(line) or _RULES.match(line)
            starts = apart and bool(line) and not detail
        if starts:
            blocks.append((_head(name, section, total), []))
        elif line and blocks:
            blocks[-1][1].append(line)
        elif line:
            notes.check(tr("These lines belong to no unit, and are left out: {names}."), line[:80])
        apart = not line
    for entry, details in blocks:
        _read_details(entry, details)
        yield entry


def _figures(line: str) -> list[str]:
    """In any language, the nine come in the same order."""
    found = _FIGURE.findall(f" {line.rpartition(']')[2]}")
    return found if len(found) == len(LABELS) else []


def _read_details(entry: Entry, lines: list[str]) -> None:
    options, noting, rules = [], False, dict[tuple[str, ...], list[str]]()
    for line in lines:
        line = re.sub(r"^(-# ?)?([-–—•*·] ?)?", "", line)
        if line.startswith("__"):
            line = line.replace("__ *", " ").strip("_*")
        if figures := _figures(line):
            if line.startswith("[") and any(map(str.strip, figures)):
                entry.rows.append((line[1:].rpartition("]")[0], dict(zip(LABELS, figures, strict=True))))
        elif found := _RULES.fullmatch(line):
            rules[plain(found[1] or "")] = comma_separated(found[2])
        elif (note := _NOTE.fullmatch(line)) or noting:
            entry.note, noting = f"{entry.note}\n{note[1] if note else line}".strip(), True
        else:
            options.append(line[1:-1] if line.startswith("(") and line.endswith(")") else line)
    # The regular form starts a line at every comma, even at one in brackets.
    entry.options, entry.rules = _options(", ".join(options)), rules.get(())
    for option in entry.options:
        option.rules = rules.get(plain(option.printed) or ("",), [])


def _options(text: str) -> list[Option]:
    return [_option(each) for each in _split(_PAGE.sub("", text), ",")]


def _option(text: str) -> Option:
    """ "2x Fanatics [Fanatic ball & chain]", or "Standard bearer [War Banner + Rampaging Banner]"."""
    name, _, inside = text.partition("[")
    option = _counted(name.strip())
    option.options = [_counted(each) for each in _split(inside.removesuffix("]").replace(" + ", ","), ",")]
    return option


def _counted(text: str) -> Option:
    counted = re.fullmatch(r"([0-9]{1,7})x? (.+)", text)
    return Option(counted[2], count=int(counted[1])) if counted else Option(text)


def _split(text: str, mark: str) -> list[str]:
    parts, depth = [""], 0
    for piece in text.split(mark):
        parts[-1] += piece
        depth = max(depth + sum(map(piece.count, "([")) - sum(map(piece.count, ")]")), 0)
        if depth:
            parts[-1] += ", " if not piece.endswith(" ") else ","
        else:
            parts.append("")
    return [" ".join(part.split()).rstrip(",") for part in parts if part.strip()]
