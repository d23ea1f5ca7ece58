"""Rows of boxes to cross off: wounds and casualties."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

from companion.cards.shapes import Box, Line, Scale, Shape, Strip, Text
from companion.cards.text import LEADING, Run, block, ems, natural_width, wrap
from companion.rules.showing.card import Track

MOST_BOXES = 200  # beyond this nobody crosses boxes off, and the number is printed
_LONGEST_LABEL = 0.3  # of the width; a longer one gets a line of its own


@lru_cache(maxsize=128)
def track_strips(every: tuple[Track, ...], width: float, scale: Scale, tight: bool = False) -> list[Strip]:
    """Short tracks stand side by side, and a long one runs on over several rows."""
    tracks = [track for track in every if track.boxes > 0]
    if not tracks:
        return []
    em, small = scale.em, scale.small
    named = len(tracks) > 1 or not tracks[0].hatched
    label = max(natural_width([Run(track.label, True)], small) for track in tracks) if named else 0
    beside = label <= width * _LONGEST_LABEL
    indent = label + 0.4 * em if label and beside else 0
    most = min(max(track.boxes for track in tracks), MOST_BOXES)
    least = max(1.3 * small, ems(str(most)) * small + 0.45 * small)
    largest = least if tight else 2 * em if len(tracks) < 3 and most > 3 else 1.45 * em
    side = max(least, min(largest, (width - indent) / most / 1.14))
    pitch = side * 1.14
    across = max(1, int((width - indent + pitch - side) / pitch + 1e-6))
    across = ceil(most / ceil(most / across))  # rows of one length, and no box left over on its own

    strips: list[Strip] = []
    x = width
    for track in tracks:
        name = [Run(track.label, True, "quiet")]
        if track.boxes > MOST_BOXES:
            figure = f" {track.boxes}" if track.left is None else f" {track.left}/{track.boxes}"
            strips += wrap([*name, Run(figure)], small, width)
            x = width
            continue
        if not beside:
            strips += wrap(name, small, width)
        if not beside or x + indent + most * pitch - (pitch - side) > width:
            strips.append(Strip(pitch, []))
            x = 0
        if indent:
            strips[-1].shapes.extend(block(name, small, indent, x, (pitch - small * LEADING) / 2).shapes)
        for index in range(track.boxes):
            if index and not index % across:
                strips.append(Strip(pitch, []))
            at = x + indent + index % across * pitch
            strips[-1].shapes.extend(_box(track, track.boxes - index, at, (pitch - side) / 2, side, scale))
        x += indent + min(most, across) * pitch + 0.7 * em
    return _with_captions(strips, tracks, x, width, scale)


def _caption(tracks: Sequence[Track]) -> list[Run]:
    words = " · ".join(dict.fromkeys(track.caption for track in tracks if track.caption))
    lead, colon, rest = words.partition(":")
    return [Run(lead + colon, True), Run(rest)] if colon else [Run(words)]


def captions(tracks: Sequence[Track], width: float, scale: Scale) -> list[Strip]:
    return wrap(_caption(tracks), scale.size(0.9), width)


def _with_captions(
    strips: list[Strip], tracks: Sequence[Track], x: float, width: float, scale: Scale
) -> list[Strip]:
    runs = _caption(tracks)
    size, last = scale.size(0.9), strips[-1]
    if width - x > 8 * size and (height := block(runs, size, width - x).height) <= last.height:
        last.shapes.extend(block(runs, size, width - x, x, (last.height - height) / 2).shapes)
        return strips
    return strips + captions(tracks, width, scale)


def _box(track: Track, number: int, x: float, y: float, side: float, scale: Scale) -> list[Shape]:
    lost = track.left is not None and number > track.left
    weight = scale.hairline * (1.4 if scale.screen else 1.7)
    shapes: list[Shape] = []
    if number <= track.hatched and not lost:
        near, far = side * 0.07, side * 0.93
        for step in (0, 0.3, 0.6):
            cut = side * step
            shapes.append(Line(x + near + cut, y + near, x + far, y + far - cut, side * 0.07))
            if step:
                shapes.append(Line(x + near, y + near + cut, x + far - cut, y + far, side * 0.07))
    shapes.append(Box(x, y, side, side, "line" if lost else "text", side * 0.14, weight))
    size = max(scale.small, min(scale.em, int(side * 0.55)))
    wide = ems(str(number)) * size
    at = x + (side - wide) / 2, y + (side - size) / 2
    shapes.append(Text(*at, wide, str(number), size, ink="line" if lost else "text"))
    if lost:
        near, far = side * 0.2, side * 0.8
        shapes.append(Line(x + near, y + near, x + far, y + far, weight * 1.3, "changed"))
        shapes.append(Line(x + near, y + far, x + far, y + near, weight * 1.3, "changed"))
    return shapes
