"""One player's column: their name and counters, and a tile for each model or unit."""

from functools import partial

from msgspec import Struct

from companion.rules.playing.table import Piece
from companion.rules.showing.views import Badge, Gauge, Side, Tile, hand_over
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.sheet import Chip, Pips, Rect, Sheet, width_of
from companion.ui.table.controls import Controls

_LEAST_PITCH, _MOST_PITCH = 30, 82


class TileState(Struct, frozen=True):
    at: Rect
    tile: Tile
    outlined: bool
    aimed: bool
    faded: bool
    note: str  # the odds against it
    hint: str  # what those odds assume


def draw_head(controls: Controls, seat: int, side: Side, width: float, acting: bool) -> Sheet:
    sheet, c = Sheet(), theme.colours()
    name = controls.battle.table.seats[seat].name
    secrets = tr("{player}'s secrets", player=name)
    lock = Chip(f"lock:{seat}", "", partial(controls.begin, hand_over(seat)), icon="lock", name=secrets)
    sheet.chip(lock, Rect(width - 40, 4, 40, 36))
    x = width - 44
    for gauge in reversed(side.counters):
        x = _counter(sheet, controls, gauge, f"{seat}:{gauge.label}", name, x)
    left = sheet.icon("play", 4, 22, 14, c.seats[seat]) + 4 if acting else 6
    at = sheet.text(name, left, 21, 23, c.seats[seat], bold=True, room=x - left - 20)
    end = sheet.icon("chevron-down", at.right + 2, 23, 16, c.quiet)
    about = tr("{player}: rules and score", player=name)
    sheet.spot(f"seat:{seat}", Rect(0, 4, end + 2, 36), about, partial(controls.show_seat, seat), about)
    sheet.height = 46
    x = 6
    for n, badge in enumerate(side.badges):
        if x > 6 and x + width_of(badge.text, 15) + 19 > width:
            x, sheet.height = 6, sheet.height + 20
        x = _badge(sheet, controls, badge, f"side:{seat}:{n}", x, sheet.height + 8, width - x, 15, True) + 12
    sheet.height += 22 if side.badges else 0
    return sheet


def _counter(sheet: Sheet, controls: Controls, gauge: Gauge, key: str, player: str, right: float) -> float:
    """The figure, with a step up and a step down stacked beside it."""
    c = theme.colours()
    if gauge.call:
        right -= 22
        for icon, step, top, word in (("plus", 1, 2, tr("up")), ("minus", -1, 22, tr("down"))):
            sheet.icon(icon, right + 4, top + 10, 13, c.quiet)
            name = f"{player}: {gauge.label} {word}"
            stepped = partial(controls.set_gauge, gauge, gauge.value + step)
            sheet.spot(f"{icon}:{key}", Rect(right, top, 21, 20), name, stepped)
    figure = sheet.text(str(gauge.value), right - 1, 21, 28, theme.tone(gauge.tone), bold=True, align=1)
    left = sheet.text(gauge.label, figure.x - 4, 24, 14, c.quiet, align=1, room=70).x
    anchor = f"counter:{key}"
    pressed = partial(controls.edit_gauge, gauge, player, anchor) if gauge.call else controls.forget
    at = Rect(left - 3, 4, right - left + 3, 36)
    sheet.spot(anchor, at, f"{player}: {gauge.label} {gauge.value}", pressed, gauge.hint)
    return left - 6


def tile_pitch(count: int, height: float) -> float:
    return max(_LEAST_PITCH, min(_MOST_PITCH, (height + 2) // max(1, count)))


def tile_rect(n: int, pitch: float, width: float) -> Rect:
    return Rect(0, n * pitch, width, pitch - (6 if pitch >= 60 else 3 if pitch >= 42 else 2))


def draw_tile(controls: Controls, piece: Piece, state: TileState) -> Sheet:
    sheet, c, at, tile = Sheet(), theme.colours(), state.at, state.tile
    dull = tile.gone or state.faded
    own = c.seats[piece.seat]
    ink, paint = (c.quiet, c.quiet) if dull else (c.text, own)
    edge = c.accent if state.aimed else own if state.outlined else c.line if dull else ""
    sheet.box(at, c.ground if dull else c.panel, edge, 8, 2 if state.outlined or state.aimed else 1)
    gauge = tile.gauge
    told = ", ".join(
        (piece.name, f"{gauge.label} {gauge.value}/{gauge.most}", *(b.text for b in tile.badges))
    )
    large, small = at.h >= 58, at.h < 38
    hints = [f"{badge.text}: {badge.hint}" for badge in tile.badges if badge.hint and not badge.call]
    tip = "\n".join(filter(None, ("" if large else told, *hints, state.hint)))
    told = ", ".join(filter(None, (told, state.note)))
    sheet.spot(f"tile:{piece.id}", at, told, partial(controls.press_tile, piece.id), tip)

    middle, disc = at.y + at.h / 2, 30 if large else 22 if small else 26
    left: float = 12 if large else 6
    sheet.box(Rect(left, round(middle - disc / 2), disc, disc), c.line if dull else own, radius=disc / 2)
    number_ink = c.text if dull else c.ground if c.ground < "#8" else c.panel
    sheet.text(
        str(piece.number), left + disc / 2, middle, 17 if large else 15, number_ink, bold=True, align=0.5
    )
    left += disc + (10 if large else 7)

    size = 44 if large else 23 if small else 31
    hurt = ink if dull else theme.tone(gauge.tone)
    most = sheet.text(
        f"/{gauge.most}", at.right - 10, middle + size * 0.2, 16 if large else 13, c.quiet, align=1
    )
    right = sheet.text(str(gauge.value), most.x - 1, middle - 1, size, hurt, bold=True, align=1).x - 8
    if gauge.call:
        anchor = f"gauge:{piece.id}"
        pressed = partial(controls.edit_gauge, gauge, piece.name, anchor)
        name = f"{piece.name}: {gauge.label}"
        sheet.spot(anchor, Rect(right, at.y + 1, at.right - right - 1, at.h - 2), name, pressed, gauge.hint)
    if tile.block and not small and tile.block.models:
        right = _block(sheet, tile, right, middle, at.h - 14, paint)
    name_room = right - left
    if state.note:
        level = middle + 4 if large else middle
        right = sheet.text(state.note, right, level, 17, c.accent_text, bold=True, align=1).x - 6

    badges = list(tile.badges)
    if second := tile.second:
        badges.insert(0, Badge(f"{second.label} {second.value}/{second.most}", "heart", second.tone))
    if small:
        name_at = sheet.text(tile.name, left, middle, 16, ink, bold=True, room=(right - left) * 0.58)
        left, lines = name_at.right + 8, [middle + 1]
    elif not large:
        sheet.text(tile.name, left, middle - 9, 16, ink, bold=True, room=right - left)
        lines = [middle + 10]
    else:
        sheet.text(tile.name, left, middle - at.h * 0.24, 18, ink, bold=True, room=name_room)
        lines = [middle + 2]
        if tile.block or (at.h >= 68 and _badges_width(badges, 15) > right - left):
            lines.append(middle + at.h * 0.27)
        elif gauge.most:
            cells = min(gauge.most, 40)
            bar = Rect(left, round(middle + at.h * 0.25), min(cells * 16, right - left), 5)
            lit = -(-max(0, gauge.value) * cells // gauge.most)
            sheet.shapes.append(
                Pips(bar, cells, min(cells, lit), cells, paint if gauge.tone == "plain" else hurt, c.line)
            )
    _badges(sheet, controls, piece, state, badges, Rect(left, 0, right - left, 0), lines, 15 if large else 14)
    for spot in sheet.spots[1:]:
        spot.pressed = partial(controls.press_on_tile, piece.id, spot.pressed)
    return sheet


def _block(sheet: Sheet, tile: Tile, right: float, middle: float, room: float, colour: str) -> float:
    assert tile.block
    models = min(tile.block.models, 200)
    across = max(1, min(tile.block.width, models))
    ranks = -(-models // across)
    cell = min(7.0, max(1.0, min(50 / across, room / ranks)))
    cell = float(int(cell)) if cell >= 3 else cell
    at = Rect(right - across * cell - 3, round(middle - ranks * cell / 2), across * cell, ranks * cell)
    sheet.shapes.append(Pips(at, models, models, across, colour, colour, tile.block.loose))
    return at.x - 6


def _badges_width(badges: list[Badge], size: int) -> float:
    return sum(width_of(badge.text, size) + (size + 3 if badge.icon else 0) + 9 for badge in badges) - 9


def _badges(
    sheet: Sheet,
    controls: Controls,
    piece: Piece,
    state: TileState,
    badges: list[Badge],
    span: Rect,
    lines: list[float],
    size: int,
) -> None:
    """Where the words do not all fit, the later badges keep only their icons."""
    second = state.tile.second
    worded = len(badges)
    while worded and len(lines) == 1:
        bare = [b if n < worded or not b.icon else Badge("", b.icon) for n, b in enumerate(badges)]
        if _badges_width(bare, size) <= span.w:
            break
        worded -= 1
    x, line = span.x, 0
    for n, badge in enumerate(badges):
        words = n < worded or not badge.icon
        if x > span.x and x + (_badges_width([badge], size) if words else size) > span.right + 1:
            if line + 1 == len(lines):
                sheet.text("…", x - 5, lines[line], size, theme.colours().quiet)
                return
            x, line = span.x, line + 1
        key, start = f"badge:{piece.id}:{n}", x
        x = _badge(
            sheet,
            controls,
            badge,
            key,
            x,
            lines[line],
            span.right - x,
            size,
            words,
        )
        if second and second.call and n == 0:
            anchor = f"second:{piece.id}"
            pressed = partial(controls.edit_gauge, second, piece.name, anchor)
            sheet.spot(
                anchor, Rect(start - 3, lines[line] - 10, x - start + 6, 20), badge.text, pressed, second.hint
            )
        x += 9


def _badge(
    sheet: Sheet,
    controls: Controls,
    badge: Badge,
    key: str,
    left: float,
    middle: float,
    room: float,
    size: int,
    words: bool,
) -> float:
    colour = theme.colours().quiet if badge.tone == "plain" else theme.tone(badge.tone)
    x = sheet.icon(badge.icon, left, middle, size, colour) if badge.icon else left - 3
    if words:
        x = sheet.text(badge.text, x + 3, middle, size, colour, room=left + room - x - 2).right
    if badge.call or (badge.hint and key.startswith("side")):
        pressed = partial(controls.begin, badge.call) if badge.call else controls.forget
        at = Rect(left - 3, middle - 10, x - left + 6, 20)
        sheet.spot(key, at, badge.text or badge.hint, pressed, badge.hint or badge.text)
    return x
