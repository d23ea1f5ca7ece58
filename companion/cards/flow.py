"""Pouring strips into columns, and on from one face to the next."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from companion.cards.shapes import Placed, Strip, stack, tall

Group = list[Strip]  # a paragraph or a row: kept together where it can be


class Section(Struct, frozen=True):
    groups: list[Group]
    gap: float = 0  # between groups
    before: float = 0  # above the section, unless it begins a face
    columns: int = 1
    pitch: float = 0  # from one column's left edge to the next one's
    heads: Group = []  # repeated wherever the section goes on
    keep: float = 0  # a group no taller than this is never split


class Poured(Struct):
    """What one face holds."""

    parts: list[Placed]
    height: float = 0


def pour(
    sections: Sequence[Section],
    first_room: float,
    later_room: Callable[[], float],
    even: bool = True,
    whole: bool = False,
) -> list[Poured]:
    """Columns are levelled where a section ends. A trial need not make the last ones `even`.

    With `whole`, a group that would run on to the next face begins there, unless it is the first on this one.
    """
    last = next((section for section in reversed(sections) if section.groups), None)
    faces, room = [Poured([])], first_room
    for section in sections:
        left = [group for group in section.groups if group]
        while left:
            face = faces[-1]
            top = face.height + section.before if face.parts else 0
            parts, height, rest = _fill(section, left, top, room - top)
            if not rest and section.columns > 1 and (even or section is not last):
                parts, height = _balance(section, left, top, parts, height)
            elif rest and whole and (done := len(left) - len(rest)):
                parts, height, _ = _fill(section, left[:done], top, room - top)
                parts, height = _balance(section, left[:done], top, parts, height)
                rest = left[done:]
            if not parts and not face.parts and len(faces) > 1:
                # Not even an empty face holds it whole.
                parts, height, rest = _fill(section, left, top, room, anywhere=True)
            if parts:
                face.parts += parts
                face.height = top + height
            if left := rest:
                faces.append(Poured([]))
                room = later_room()
    return faces


def least_height(sections: Sequence[Section]) -> float:
    """No pouring can make them shorter, so a size that cannot fit is passed over quickly."""
    return sum([sum(map(tall, section.groups)) / section.columns for section in sections])


def _fill(
    section: Section, groups: list[Group], top: float, room: float, anywhere: bool = False
) -> tuple[list[Placed], float, list[Group]]:
    """As much as the room takes: the parts, their height, and the groups left over."""
    parts: list[Placed] = []
    left = groups[::-1]
    height, heads = 0.0, tall(section.heads)
    for column in range(section.columns):
        x, y, fresh = column * section.pitch, heads, True
        while left:
            group = left[-1]
            start = y if fresh else y + section.gap
            count = _lines_that_fit(group, room - start, section.keep, anywhere and fresh)
            if not count:
                break
            if fresh and heads:
                parts += stack(x, top, section.heads)
            y, fresh = start, False
            for strip in group[:count]:
                parts.append(Placed(x, top + y, strip))
                y += strip.height
            height = max(height, y)
            if count < len(group):
                left[-1] = group[count:]
                break
            left.pop()
    return parts, height, left[::-1]


def _lines_that_fit(group: Group, room: float, keep: float, anywhere: bool) -> int:
    whole = tall(group)
    if whole <= room + 1e-6:
        return len(group)
    count = 0
    while (room := room - group[count].height) >= 0:
        count += 1
    if anywhere:
        return max(1, count)
    # No line is left alone at the foot or the head of a column.
    count = min(count, len(group) - 2)
    return count if count >= 2 and whole > keep else 0


def _balance(
    section: Section, groups: list[Group], top: float, parts: list[Placed], height: float
) -> tuple[list[Placed], float]:
    """The same groups in columns of about one height."""
    low = sum(map(tall, groups)) / section.columns
    # By halves: more room never leaves more over.
    high = height
    while high - low > 8:
        middle = (low + high) / 2
        even, even_height, rest = _fill(section, groups, top, middle)
        if rest:
            low = middle
        else:
            parts, height, high = even, even_height, min(even_height, middle)
    return parts, height
